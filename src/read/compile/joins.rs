//! Hash indexes for `for o in orders if o.Customer == c.Id` and for `x in list`, which would otherwise compare every
//! pair of two sheets.
//!
//! An index only narrows the candidates, and `==` still decides. So it must keep every value that could be equal, and
//! every one that is near enough for a diagnostic.

use super::evaluator::Evaluator;
use super::memo::Same;
use crate::base::source::Span;
use crate::base::text::folded;
use crate::model::Keys;
use crate::read::syntax::{Comparator, Expr, ExprKind, Operator, Pattern, Slots};
use crate::read::value::{Collection, Value};
use rustc_hash::FxHashMap;
use std::mem::{Discriminant, discriminant};

/// A shorter collection is as quickly scanned.
const SHORTEST_INDEXED: usize = 24;

/// Values of one variant can be equal only if their buckets are. A `Word` is never mistaken for any other variant, but
/// the others may be for each other.
#[derive(PartialEq, Eq, Hash)]
enum Bucket {
    Word(String),
    /// A text with a digit in it.
    Code(String),
    Integer(i64),
    /// A cell that is a date or a time, with no offset.
    Moment(jiff::civil::DateTime),
}

impl Bucket {
    fn of(value: &Value) -> Option<Bucket> {
        match value {
            Value::Integer(integer) => Some(Bucket::Integer(*integer)),
            Value::Text(text) if let Some(moment) = text.moment() => {
                moment.in_utc().filter(|_| !moment.has_offset()).map(Bucket::Moment)
            }
            Value::Text(text) if text.readings().is_empty() => {
                let spelling = folded(text.trim_end_matches('.')).trim_end_matches(['.', ' ']).to_owned();
                Some(if spelling.contains(char::is_numeric) { Bucket::Code(spelling) } else { Bucket::Word(spelling) })
            }
            _ => None,
        }
    }

    fn variant(&self) -> Option<Discriminant<Bucket>> {
        (!matches!(self, Bucket::Word(_))).then(|| discriminant(self))
    }
}

#[derive(Default)]
struct Index {
    places: FxHashMap<Bucket, Vec<usize>>,
    /// The one variant that it has besides words.
    variant: Option<Discriminant<Bucket>>,
}

impl Index {
    fn new(keys: impl Iterator<Item = Option<Value>>) -> Option<Index> {
        let mut index = Index::default();
        for (place, key) in keys.enumerate() {
            let bucket = Bucket::of(&key?).filter(|bucket| index.suits(bucket))?;
            index.variant = index.variant.or(bucket.variant());
            index.places.entry(bucket).or_default().push(place);
        }
        Some(index)
    }

    fn suits(&self, bucket: &Bucket) -> bool {
        self.variant.zip(bucket.variant()).is_none_or(|(own, other)| own == other)
    }

    /// If there is no candidate, the first place stands in, so that a mistake in the comparison is still reported.
    fn candidates(&self, sought: &Value) -> Option<Vec<usize>> {
        let bucket = Bucket::of(sought).filter(|bucket| self.suits(bucket))?;
        Some(self.places.get(&bucket).map_or_else(|| vec![0], Vec::clone))
    }
}

/// The collection that a comparison searched last. It is indexed when it comes a second time.
pub struct Searched {
    collection: Same,
    /// `None` until the second search, and `Some(None)` if the collection cannot be indexed.
    index: Option<Option<Index>>,
}

/// Where a collection is searched: at a `==`, by its address, or at an `in`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Site {
    Join(usize),
    Membership(Span),
}

pub type Indexes = FxHashMap<Site, Searched>;

/// Whether evaluating an expression out of turn reports nothing.
fn is_quiet(expr: &Expr) -> bool {
    match &expr.form {
        ExprKind::Number(_) | ExprKind::Text(_) | ExprKind::Name(_) => true,
        ExprKind::Index(base, subscripts) => is_quiet(base) && subscripts.iter().flat_map(|it| &it.keys).all(is_quiet),
        ExprKind::Chain(first, rest) => is_quiet(first) && rest.iter().all(|(_, operand)| is_quiet(operand)),
        _ => false,
    }
}

fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    match &condition.form {
        ExprKind::Chain(first, rest) if rest[0].0 == Operator::And => {
            [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect()
        }
        _ => vec![condition],
    }
}

impl Evaluator<'_> {
    /// The places of the items that may pass a condition, in order. `None` if all may.
    pub fn joined(&mut self, pattern: &Pattern, source: &Value, condition: &Expr) -> Option<Vec<usize>> {
        self.is_worth_indexing(source).then_some(())?;
        let outer = Slots::first(self.locals.len() - self.frame);
        let of_conjunct = |conjunct: &Expr| {
            let ExprKind::Comparison(left, rest) = &conjunct.form else { return None };
            let [(Comparator::Equal, right)] = &rest[..] else { return None };
            let (own, other) = if outer.covers(right.reads) { (&**left, right) } else { (right, &**left) };
            let is_join = !outer.meets(own.reads) && outer.covers(other.reads) && is_quiet(own) && is_quiet(other);
            let sought = is_join.then(|| self.eval(other).ok())??;
            self.candidates(Site::Join(std::ptr::from_ref(conjunct) as usize), source, &sought, |this, item| {
                let slot = this.locals.len();
                let key = this.bind(pattern, item).and_then(|()| this.eval(own));
                this.locals.truncate(slot);
                key.ok()
            })
        };
        conjuncts(condition).into_iter().filter_map(of_conjunct).min_by_key(Vec::len)
    }

    /// The values of a list that may equal `item`. `None` if all may.
    pub fn possible_equals(&mut self, item: &Value, list: &Value) -> Option<Collection> {
        let options = list.as_collection().filter(|it| matches!(it.keys, Keys::From(_)) && it.as_range().is_none())?;
        (options.is_constant() && self.is_worth_indexing(list)).then_some(())?;
        let places = self.candidates(Site::Membership(self.here), list, item, |_, option| Some(option))?;
        Some(Collection::list(places.into_iter().map(|place| options.get(place)).collect()))
    }

    fn is_worth_indexing(&self, source: &Value) -> bool {
        self.trail.is_none() && source.as_collection().is_some_and(|items| items.len() >= SHORTEST_INDEXED)
    }

    fn candidates(
        &mut self,
        site: Site,
        source: &Value,
        sought: &Value,
        mut key_of: impl FnMut(&mut Self, Value) -> Option<Value>,
    ) -> Option<Vec<usize>> {
        let (items, collection) = (source.as_collection()?, Same(source.clone()));
        let is_same_range = |last: &Value| {
            items.as_range().is_some() && last.as_collection().and_then(Collection::as_range) == items.as_range()
        };
        let is_same = |last: &Searched| last.collection == collection || is_same_range(&last.collection.0);
        let last = self.indexes.remove(&site).filter(is_same);
        let here = self.here;
        let index = last.map(|last| {
            last.index
                .unwrap_or_else(|| Index::new(items.values().map(|item| self.spend(8).ok().and(key_of(self, item)))))
        });
        self.here = here;
        let places = index.iter().flatten().find_map(|index| index.candidates(sought));
        self.indexes.insert(site, Searched { collection, index });
        places
    }
}
