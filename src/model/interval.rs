//! What can be said of a term while variables stand for their bounds: interval arithmetic for numbers, and so
//! three-valued logic for truths.

use super::meaning::{self, UNDEFINED};
use super::{Arithmetic, Gather, Matrix, Member, Node, Relation, TermId};
use crate::base::decimal::LARGEST;
use smallvec::SmallVec;

/// Empty, with `low > high`, where the term is certainly undefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
    /// The term may be undefined.
    pub partial: bool,
    /// Every variable in the term is assigned, and so the interval is exact.
    settled: bool,
}

impl Interval {
    const EMPTY: Interval = Interval { low: 1, high: 0, partial: true, settled: false };

    pub fn point(value: i128) -> Self {
        Interval { low: value, high: value, partial: false, settled: true }
    }

    pub fn unassigned(low: i64, high: i64) -> Self {
        Interval::between(low.into(), high.into(), false)
    }

    fn between(low: i128, high: i128, partial: bool) -> Self {
        Interval { low, high, partial, settled: false }
    }

    fn truth(certain: bool, possible: bool) -> Self {
        Interval::between((certain && possible).into(), possible.into(), false)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    fn is_only(self, value: i128) -> bool {
        self.low == value && self.high == value && !self.partial
    }

    fn hull(self, other: Interval) -> Interval {
        let partial = self.partial || other.partial;
        match (self.is_empty(), other.is_empty()) {
            (true, _) => Interval::between(other.low, other.high, partial),
            (_, true) => Interval::between(self.low, self.high, partial),
            _ => Interval::between(self.low.min(other.low), self.high.max(other.high), partial),
        }
    }

    /// The hull of some values. `None` if one could not be worked out.
    fn spanning(values: impl Iterator<Item = Option<i128>>, partial: bool) -> Option<Interval> {
        let mut hull = Interval::EMPTY;
        for value in values {
            hull = hull.hull(Interval::point(value?));
        }
        Some(Interval { partial, ..hull })
    }
}

/// The bounds of a node, given those of its operands. `None` if a value could pass `LARGEST`. The node must not be a
/// variable.
pub fn of(node: &Node, get: impl Fn(TermId) -> Interval) -> Option<Interval> {
    let bounds = estimate(node, &get).filter(|bounds| -LARGEST <= bounds.low && bounds.high <= LARGEST)?;
    let mut settled = true;
    node.each_operand(|operand| settled &= get(operand).settled);
    if !settled || bounds.is_only(bounds.low) {
        return Some(Interval { settled, ..bounds });
    }
    let exact = |operand| Some(get(operand)).filter(|bounds| !bounds.is_empty()).map_or(UNDEFINED, |bounds| bounds.low);
    Some(match meaning::value_of(node, exact, |_| 0) {
        UNDEFINED => Interval { settled, ..Interval::EMPTY },
        value => Interval::point(value),
    })
}

fn estimate(node: &Node, get: &impl Fn(TermId) -> Interval) -> Option<Interval> {
    let certain = |term: &TermId| get(*term).low == 1;
    let possible = |term: &TermId| get(*term).high == 1;
    Some(match node {
        Node::Constant(value) => Interval::point(*value),
        Node::Variable(_) => return None,
        Node::Sum(parts) => sum(parts, get)?,
        Node::Arithmetic(operator, a, b) => arithmetic(*operator, get(*a), get(*b))?,
        Node::Abs(a) => match get(*a) {
            a if a.is_empty() => Interval::EMPTY,
            a => Interval::between(a.low.max(-a.high).max(0), a.high.max(-a.low), a.partial),
        },
        Node::If(condition, a, _) if certain(condition) => get(*a),
        Node::If(condition, _, b) if !possible(condition) => get(*b),
        Node::If(_, a, b) => get(*a).hull(get(*b)),
        Node::Element(key, options) => {
            let key = get(*key);
            let from = options.partition_point(|option| i128::from(option.0) < key.low);
            let reached = &options[from..options.partition_point(|option| i128::from(option.0) <= key.high).max(from)];
            let hull = reached.iter().map(|option| get(option.1)).reduce(Interval::hull).unwrap_or(Interval::EMPTY);
            Interval::between(
                hull.low,
                hull.high,
                hull.partial || key.partial || key.high - key.low >= reached.len() as i128,
            )
        }
        Node::Lookup(keys, matrix) => lookup(matrix, keys.map(get)),
        Node::Gather(gather, members) => gathered(*gather, members, get),
        Node::RegionSum(sum) if sum.operands().any(|term| get(term).is_empty()) => Interval::EMPTY,
        Node::RegionSum(sum) => {
            let (low, high) = sum.bounds(get)?;
            Interval::between(low, high, sum.operands().any(|term| get(term).partial))
        }
        Node::Compare(relation, a, b) => compare(*relation, get(*a), get(*b)),
        Node::Not(a) => Interval::truth(!possible(a), !certain(a)),
        Node::All(parts) => Interval::truth(parts.iter().all(certain), parts.iter().all(possible)),
        Node::Any(parts) => Interval::truth(parts.iter().any(certain), parts.iter().any(possible)),
        Node::Defined(a) => Interval::truth(!get(*a).partial, !get(*a).is_empty()),
        Node::Within(a, set) => {
            let a = get(*a);
            let run = set.run_from(a.low).filter(|run| !a.is_empty() && i128::from(run.0) <= a.high);
            let covers = |(low, high): (i64, i64)| i128::from(low) <= a.low && a.high <= i128::from(high);
            Interval::truth(!a.partial && run.is_some_and(covers), run.is_some())
        }
        Node::Table(columns, rows) => {
            let fits =
                |row: &[i64]| row.iter().zip(columns).all(|(cell, column)| get(*column).contains((*cell).into()));
            Interval::truth(false, rows.chunks(columns.len()).any(fits))
        }
        Node::Global(_) => Interval::truth(false, true),
    })
}

fn sum(parts: &[(i64, TermId)], get: &impl Fn(TermId) -> Interval) -> Option<Interval> {
    let mut total = Interval::between(0, 0, false);
    for &(factor, part) in parts {
        let part = get(part);
        if part.is_empty() {
            return Some(Interval::EMPTY);
        }
        let (a, b) = match factor {
            1 => (part.low, part.high),
            -1 => (-part.low, -part.high),
            _ => (part.low.checked_mul(factor.into())?, part.high.checked_mul(factor.into())?),
        };
        total.low = total.low.checked_add(a.min(b)).filter(|low| *low >= -LARGEST)?;
        total.high = total.high.checked_add(a.max(b)).filter(|high| *high <= LARGEST)?;
        total.partial |= part.partial;
    }
    Some(total)
}

fn lookup(matrix: &Matrix, keys: [Interval; 2]) -> Interval {
    let places = [0, 1].map(|axis| matrix.places(axis, keys[axis].low..=keys[axis].high));
    let may_miss = |axis: usize| keys[axis].partial || keys[axis].high - keys[axis].low >= places[axis].len() as i128;
    let partial = may_miss(0) || may_miss(1);
    let span = matrix.span(places);
    span.map_or(Interval::EMPTY, |(least, most)| Interval::between(least.into(), most.into(), partial))
}

fn arithmetic(operator: Arithmetic, a: Interval, b: Interval) -> Option<Interval> {
    if a.is_empty() || b.is_empty() {
        return Some(Interval::EMPTY);
    }
    let partial = a.partial || b.partial;
    // The extremes lie among these values of the operands.
    let corners = |xs: &[i128], ys: &[i128], is_defined: fn(i128) -> bool, partial| {
        let ys = ys.iter().filter(|y| b.contains(**y) && is_defined(**y));
        let pairs = ys.flat_map(|y| xs.iter().filter(|x| a.contains(**x)).map(move |x| (*x, *y)));
        Interval::spanning(pairs.map(|(x, y)| meaning::arithmetic(operator, x, y)), partial)
    };
    let ends = [a.low, a.high];
    match operator {
        Arithmetic::Multiply => corners(&ends, &[b.low, b.high], |_| true, partial),
        Arithmetic::FloorDivide => corners(&ends, &[b.low, b.high, -1, 1], |y| y != 0, partial || b.contains(0)),
        Arithmetic::Power => {
            let least = b.low.max(0);
            corners(&[a.low, a.high, 0], &[least, least + 1, b.high - 1, b.high], |y| y >= 0, partial || b.low < 0)
        }
        Arithmetic::Remainder => {
            let quotient = |x| meaning::arithmetic(Arithmetic::FloorDivide, x, b.low);
            if b.low == b.high && quotient(a.low) == quotient(a.high) {
                return corners(&ends, &[b.low], |y| y != 0, partial || b.low == 0);
            }
            let high = if a.low >= 0 { a.high.min(b.high - 1) } else { b.high - 1 };
            Some(Interval::between((b.low + 1).min(0), high.max(0), partial || b.contains(0)))
        }
    }
}

fn compare(relation: Relation, a: Interval, b: Interval) -> Interval {
    let apart = a.high < b.low || b.high < a.low;
    let same = a.low == b.high && a.high == b.low;
    let (certain, possible) = match relation {
        Relation::Equal => (same, !apart),
        Relation::NotEqual => (apart, !same),
        Relation::Less => (a.high < b.low, a.low < b.high),
        Relation::AtMost => (a.high <= b.low, a.low <= b.high),
    };
    Interval::truth(certain && !a.partial && !b.partial, possible && !a.is_empty() && !b.is_empty())
}

fn gathered(gather: Gather, members: &[Member], get: &impl Fn(TermId) -> Interval) -> Interval {
    let certain = || members.iter().filter(|member| get(member.when).low == 1).map(|member| get(member.value));
    let possible = || members.iter().filter(|member| get(member.when).high == 1).map(|member| get(member.value));
    let is_undefined = certain().any(Interval::is_empty);
    if gather == Gather::AllDifferent {
        let mut assigned: SmallVec<[i128; 32]> =
            certain().filter(|value| value.settled).map(|value| value.low).collect();
        assigned.sort_unstable();
        return Interval::truth(false, !is_undefined && assigned.windows(2).all(|pair| pair[0] != pair[1]));
    }
    let hull = possible().reduce(Interval::hull).unwrap_or(Interval::EMPTY);
    let partial = hull.partial || certain().next().is_none();
    match gather {
        _ if is_undefined => Interval::EMPTY,
        Gather::Min => {
            Interval::between(hull.low, certain().map(|value| value.high).min().unwrap_or(hull.high), partial)
        }
        Gather::Max => {
            Interval::between(certain().map(|value| value.low).max().unwrap_or(hull.low), hull.high, partial)
        }
        _ => {
            let most = (possible().count() as i128).min(hull.high - hull.low + 1);
            Interval::between(certain().next().is_some().into(), most, possible().any(|value| value.partial))
        }
    }
}
