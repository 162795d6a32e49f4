//! Keys and slices.

use super::choice::Chooser;
use super::evaluator::{DEEPEST_COLLECTION, Evaluator};
use super::faults::{Evaluated, describe_kind};
use super::texts::is_unsettled;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::model::{Key, Keys, Kind, Progression, Symbolic};
use crate::read::syntax::{Expr, ExprKind, Subscript};
use crate::read::value::{Collection, Value};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

enum Selector {
    One(Value),
    Slice(Progression),
    WholeAxis,
}

struct Step {
    selector: Selector,
    /// The text that stands for what is indexed, and that text with the brackets of this step.
    owner: Span,
    whole: Span,
}

/// The key of the first step if it depends on variables, and those of the other steps if they are constants.
fn second_key(steps: &[Step]) -> Option<(Symbolic, Vec<Value>)> {
    let (Step { selector: Selector::One(Value::Term(key)), .. }, rest) = steps.split_first()? else { return None };
    let constant = |step: &Step| match &step.selector {
        Selector::One(key) if key.is_constant() => Some(key.clone()),
        _ => None,
    };
    Some((*key, rest.iter().map(constant).collect::<Option<_>>()?))
}

impl Evaluator<'_> {
    pub fn indexed(&mut self, base: &Expr, subscripts: &[Subscript]) -> Evaluated<Value> {
        let mut value = self.eval(base)?;
        let mut owner = base.span;
        let mut steps: SmallVec<[Step; 2]> = SmallVec::new();
        for subscript in subscripts {
            // `c[k].name` is `c[k, 'name']`, so that a variable key picks among that field alone. A slice ends
            // the run, since the next brackets apply to the slice as a whole.
            if steps.len() > DEEPEST_COLLECTION || steps.iter().any(|step| !matches!(step.selector, Selector::One(_))) {
                value = self.select(&value, &std::mem::take(&mut steps), None)?;
            }
            let whole = base.span.to(subscript.span);
            let step = |selector| Step { selector, owner, whole };
            for key in &subscript.keys {
                if matches!(key.form, ExprKind::WholeAxis) {
                    steps.push(step(Selector::WholeAxis));
                    continue;
                }
                match self.eval(key)? {
                    Value::Collection(path) => match path.as_range() {
                        Some(range) => steps.push(step(Selector::Slice(range))),
                        None => {
                            steps.extend(path.values().take(2 * DEEPEST_COLLECTION).map(|key| step(Selector::One(key))))
                        }
                    },
                    single => steps.push(step(Selector::One(single))),
                }
            }
            owner = whole;
        }
        self.select(&value, &steps, None)
    }

    /// `outer` is the step that gave `value`.
    fn select(&mut self, value: &Value, steps: &[Step], outer: Option<&Step>) -> Evaluated<Value> {
        let Some((step, rest)) = steps.split_first() else { return Ok(value.clone()) };
        self.here = step.whole;
        if let (Some(view), Selector::One(key)) = (value.as_list(), &step.selector) {
            let found = self.value_in_list(view, key)?;
            return self.select(&found, rest, Some(step));
        }
        let Some(collection) = value.as_collection() else {
            let error = self.wrong_kind("a collection", value);
            return Err(if value.kind().is_some() {
                error.map(|error| error.help("only a collection takes a key"))
            } else {
                error
            });
        };
        let mut lookup = |this: &mut Self, key: Key| match collection.place(&key) {
            Some(place) => {
                this.note_read(|| collection.origin_at(place));
                this.select(&collection.get(place), rest, Some(step))
            }
            None => {
                let is_row = outer.is_some_and(|outer| outer.whole == step.whole);
                let owner = format!("{}`{}`", if is_row { "a row of " } else { "" }, this.sources.excerpt(step.owner));
                this.here = step.whole;
                Err(this.missing_key(&owner, collection, &key))
            }
        };
        let (keys, values) = match &step.selector {
            Selector::One(Value::Term(key)) => {
                let mut pick = |this: &mut Self| this.pick(collection, *key, step.whole, &mut lookup);
                return match (value, second_key(rest)) {
                    (Value::Collection(table), Some((second, field))) => {
                        self.lookup(table, [*key, second], field, pick)
                    }
                    _ => pick(self),
                };
            }
            Selector::One(key) => return lookup(self, self.key(key)?),
            Selector::Slice(range) => {
                self.check_length(range.length.min(collection.len()))?;
                let values = (0..range.length).map(|place| lookup(self, Key::Integer(range.get(place))));
                (Keys::LIST, values.collect::<Evaluated<_>>()?)
            }
            Selector::WholeAxis => {
                self.check_length(collection.len())?;
                (collection.keys.clone(), collection.each_key().map(|key| lookup(self, key)).collect::<Evaluated<_>>()?)
            }
        };
        self.derived_from(collection, keys, values)
    }

    /// The value under a key that depends on variables.
    pub fn pick(
        &mut self,
        collection: &Collection,
        key: Symbolic,
        span: Span,
        lookup: &mut dyn FnMut(&mut Self, Key) -> Evaluated<Value>,
    ) -> Evaluated<Value> {
        if self.is_picked_from_nothing(&Value::Term(key)) {
            return Ok(Value::Term(key));
        }
        if key.kind == Kind::Truth {
            let error = self.fault(Code::WrongKind, "a truth is never a key", "indexed by a truth");
            return Err(error.help("write `if p then c[2] else c[1]`").into());
        }
        if key.kind == Kind::Number {
            self.integer_term(&Value::Term(key), "a key")?;
        }
        self.reserve(collection.len())?;
        let mut coded = Vec::with_capacity(collection.len());
        for own in collection.each_key() {
            let code = match (&own, key.kind) {
                (Key::Integer(integer), Kind::Number) => *integer,
                (Key::Text(text), Kind::Text) if is_unsettled(text) => self.code_of(text),
                (Key::Text(text), Kind::Text) => self.model.code_of(text),
                _ => {
                    let (kind, own) = (describe_kind(key.kind), Value::from(own));
                    let message = format!("this key is {kind}, but the collection has the key {own}");
                    return Err(self.fault(Code::WrongKind, message, "keys of another kind").into());
                }
            };
            coded.push((code, own));
        }
        if let Some(variable) = self.model.terms.as_variable(key.term) {
            let domain = &self.model.array_of(variable).domain;
            if coded.iter().any(|(code, _)| domain.position(*code).is_some()) {
                coded.retain(|(code, _)| domain.position(*code).is_some());
            }
        }
        if key.kind == Kind::Text {
            // Two keys may be spellings of one value, which then takes the one that a constant key would find.
            let mut seen = FxHashSet::default();
            coded.retain(|(code, _)| seen.insert(*code));
            for (code, own) in &mut coded {
                let found = collection.place(&Key::Text(self.model.texts[*code as usize].clone()));
                *own = found.map_or(own.clone(), |place| collection.keys.key(place));
            }
        }
        let (codes, keys): (Vec<i64>, Vec<Key>) = coded.into_iter().unzip();
        let options = keys.into_iter().map(|key| lookup(self, key)).collect::<Evaluated<_>>()?;
        self.here = span;
        self.choose(&Chooser::Key(key.term, codes), options)
    }
}
