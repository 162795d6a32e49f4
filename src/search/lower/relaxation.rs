//! Restates what it can of the rules as rows of a linear relaxation. Leaving a rule out only makes the relaxation
//! weaker.

use super::linear::LinearExpr;
use super::{Lowering, with_stack};
use crate::base::budget::Stop;
use crate::model::{Arithmetic, Cone, Gather, Global, Model, Node, Relation, TermId, UNDEFINED, VarId};
use crate::search::analyse::{LinearForm, Problem, Rule, difference_range, exclusive_sets, named_value};
use crate::search::engine::{Fact, Int};
use crate::search::propagators::{Relaxation, Row, Tour};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::rc::Rc;
use std::sync::Arc;

const MOST_TERMS: usize = 1_000_000;
const MOST_COLUMNS: usize = 300_000;
const MOST_WORK: usize = 20_000_000;
/// The most values of a variable that get a column each.
const MOST_VALUES: u64 = 128;
const NO_BOUND: i128 = 1 << 125;

/// Whether a model has sums that are long enough, and few enough, for a relaxation to be worth a try.
pub fn suits_relaxation(model: &Model) -> bool {
    let is_long_sum = |term| matches!(&model.terms[term], Node::Sum(parts) if parts.len() > 3);
    model.terms.count() <= MOST_TERMS && model.terms.ids().any(is_long_sum)
}

impl Lowering {
    /// Whether a relaxation was asked for. It may have had no rows, or have been switched off since.
    pub fn is_relaxed(&self) -> bool {
        self.is_relaxed
    }

    /// Adds the relaxation of the problem that this lowers.
    pub fn relaxed(mut self, problem: &Problem, cost: Option<TermId>) -> Self {
        let terms: FxHashMap<VarId, TermId> =
            self.model.terms.ids().filter_map(|term| Some((self.model.terms.as_variable(term)?, term))).collect();
        let at_most_one = |set: Vec<VarId>| Rule::Linear {
            parts: set.iter().map(|variable| (1, terms[variable])).collect(),
            low: 0,
            high: 1,
        };
        let implied: Vec<Rule> = exclusive_sets(problem).into_iter().map(at_most_one).collect();
        self.stop = problem.stop.clone();
        self.relax(implied.iter().chain(&problem.rules).map(|rule| (Fact::TRUE, rule)), cost);
        self.stop = Stop::default();
        self
    }

    /// Adds the relaxation of rules that have been posted already, each under its guard. The engine then uses LP
    /// branching.
    pub fn relax<'r>(&mut self, rules: impl Iterator<Item = (Fact, &'r Rule)>, cost: Option<TermId>) {
        self.is_relaxed = true;
        let mut relaxer = Relaxer {
            model: self.model.clone(),
            lowering: self,
            columns: IndexSet::default(),
            rows: Vec::new(),
            tours: Vec::new(),
            sums: FxHashMap::default(),
            spelled_out: IndexMap::default(),
            work_left: MOST_WORK,
        };
        for (guard, rule) in rules {
            relaxer.add_rule(When { guard, unless: None }, rule);
        }
        let cost = cost.and_then(|cost| Some((relaxer.sum(&[(1, cost)])?, relaxer.lowering.number(cost)?)));
        let objective = cost.and_then(|(sum, cost)| {
            Some((relaxer.row(Fact::TRUE, &sum.negated(), (-NO_BOUND, NO_BOUND))?, sum.constant, cost))
        });
        relaxer.link_values();
        let Relaxer { columns, rows, tours, .. } = relaxer;
        let mut columns = Vec::from_iter(columns);
        let objective = objective.map(|(mut row, constant, cost)| {
            row.parts.push((columns.len(), 1));
            columns.push(cost);
            Row { bounds: (constant as i64, constant as i64), reach: (constant as i64, constant as i64), ..row }
        });
        if !rows.is_empty() && columns.len() <= MOST_COLUMNS {
            let relaxation = Relaxation::new(columns, rows, tours, objective, &self.engine.store);
            self.engine.add_lp_branching(relaxation);
        }
    }
}

/// The conditions under which a row applies. The row is ignored until `guard` holds. `unless` is a 0-1 expression that
/// lifts the row when it is 1, by a big-M term.
#[derive(Clone, Copy)]
struct When<'s> {
    guard: Fact,
    unless: Option<&'s LinearExpr>,
}

const ALWAYS: When<'_> = When { guard: Fact::TRUE, unless: None };

/// Each value of a small number, with a number that is 1 if it has that value and 0 if not.
type Values = Rc<[(i64, Int)]>;

struct Relaxer<'l> {
    lowering: &'l mut Lowering,
    model: Arc<Model>,
    columns: IndexSet<Int, FxBuildHasher>,
    rows: Vec<Row>,
    tours: Vec<Tour>,
    /// The linear expression made for each term, which equals the term wherever that is defined.
    sums: FxHashMap<TermId, Option<LinearExpr>>,
    /// The variables that have a column for each value.
    spelled_out: IndexMap<usize, (Int, Values), FxBuildHasher>,
    work_left: usize,
}

impl Relaxer<'_> {
    fn spend(&mut self, work: usize) -> Option<()> {
        self.work_left = self.work_left.checked_sub(work).filter(|_| !self.lowering.is_stopped(work / 8))?;
        Some(())
    }

    fn combined<'s>(
        &mut self,
        sums: impl IntoIterator<Item = (i128, &'s LinearExpr)>,
        constant: i128,
    ) -> Option<LinearExpr> {
        let mut parts = vec![(constant, Int::constant(1))];
        for (times, sum) in sums {
            self.spend(10 * sum.parts.len() + 10)?;
            for (factor, int) in sum.parts.iter().copied().chain([(sum.constant, Int::constant(1))]) {
                parts.push((factor.checked_mul(times)?, int));
            }
        }
        self.lowering.sum_of(parts)
    }

    fn row(&mut self, guard: Fact, sum: &LinearExpr, (low, high): (i128, i128)) -> Option<Row> {
        let size = |(factor, int): &(i128, Int)| {
            factor.abs() * self.lowering.bounds(*int).1.max(-self.lowering.bounds(*int).0)
        };
        let size =
            Some(sum.parts.iter().map(size).sum::<i128>() + sum.constant.abs()).filter(|size| *size < Row::LARGEST)?;
        let shifted = |bound: i128| (bound.clamp(sum.low, sum.high) - sum.constant) as i64;
        let parts = sum.parts.iter().map(|(factor, int)| (self.columns.insert_full(*int).0, *factor as i64)).collect();
        Some(Row::new(guard, parts, (shifted(low), shifted(high)), (shifted(sum.low), shifted(sum.high)), size))
    }

    fn between(&mut self, when: When<'_>, sum: &LinearExpr, low: i128, high: i128) -> Option<()> {
        if let Some(unless) = when.unless {
            for (sum, low) in [(sum, low), (&sum.negated(), -high)].into_iter().filter(|(sum, low)| sum.low < *low) {
                let eased = self.combined([(1, sum), (low - sum.low, unless)], 0)?;
                self.between(When { unless: None, ..when }, &eased, low, NO_BOUND)?;
            }
        } else if !sum.parts.is_empty() && (sum.low < low || high < sum.high) {
            let row = self.row(when.guard, sum, (low, high))?;
            self.rows.push(row);
        }
        Some(())
    }

    fn add_rule(&mut self, when: When<'_>, rule: &Rule) -> Option<()> {
        match rule {
            Rule::Differ { .. } => None,
            Rule::Distinct(members) => {
                let members: Vec<_> =
                    members.iter().map(|(variable, offset)| self.lowering.variable(*variable) + *offset).collect();
                self.all_different(when, &members)
            }
            Rule::Linear { parts, low, high } => self.sum(parts).and_then(|sum| self.between(when, &sum, *low, *high)),
            Rule::Other(term, holds) => self.require(when, *term, *holds),
        }
    }

    fn require(&mut self, when: When<'_>, term: TermId, holds: bool) -> Option<()> {
        self.spend(10)?;
        if let Some(truth) = self.by_value(term) {
            return self.between(when, &truth, holds.into(), holds.into());
        }
        let model = self.model.clone();
        let is_total = |term: &TermId| !model.terms.bounds(*term).partial;
        match (&model.terms[term], holds) {
            (Node::Not(inner), _) => with_stack(|| self.require(when, *inner, !holds)),
            (Node::All(parts), true) | (Node::Any(parts), false) => {
                for part in parts {
                    with_stack(|| self.require(when, *part, holds));
                }
                Some(())
            }
            (Node::All(parts), false) | (Node::Any(parts), true) => {
                let count = self.sum(&Vec::from_iter(parts.iter().map(|part| (1, *part))))?;
                if holds {
                    self.between(when, &count, 1, NO_BOUND)
                } else {
                    self.between(when, &count, -NO_BOUND, parts.len() as i128 - 1)
                }
            }
            (Node::Compare(relation, a, b), _) if holds || is_total(a) && is_total(b) => {
                let (low, high) = difference_range(*relation, holds, NO_BOUND)?;
                self.sum(&[(1, *a), (-1, *b)]).and_then(|gap| self.between(when, &gap, low, high))
            }
            (Node::Within(inner, set), true) if !set.is_empty() => {
                self.sum(&[(1, *inner)]).and_then(|sum| self.between(when, &sum, set.min().into(), set.max().into()))
            }
            (Node::Gather(Gather::AllDifferent, members), true) => {
                let plain = members
                    .iter()
                    .filter(|member| member.when == TermId::TRUE)
                    .filter_map(|member| model.terms.as_variable(member.value));
                let members: Vec<_> = plain.map(|variable| self.lowering.variable(variable)).collect();
                self.all_different(when, &members)
            }
            (Node::Global(global), true) if let Global::Circuit { keys, next, may_skip: false } = &**global => {
                self.circuit(when, keys, next)
            }
            _ => None,
        }
    }

    fn all_different(&mut self, when: When<'_>, members: &[Int]) -> Option<()> {
        let mut literals: Vec<(i128, Int)> = Vec::new();
        for member in members {
            literals.extend(self.values(*member)?.iter().map(|&(value, has)| (value.into(), has)));
        }
        literals.sort_unstable();
        let by_value = || literals.chunk_by(|a, b| a.0 == b.0);
        let least = i128::from(by_value().count() == members.len());
        for takers in by_value() {
            self.between(when, &self.lowering.sum_of(takers.iter().map(|(_, has)| (1, *has)))?, least, 1)?;
        }
        Some(())
    }

    fn circuit(&mut self, when: When<'_>, keys: &[i64], next: &[TermId]) -> Option<()> {
        let next: Vec<Int> = next.iter().map(|next| self.lowering.number(*next)).collect::<Option<_>>()?;
        self.all_different(when, &next).filter(|_| when.unless.is_none() && keys.len() as u64 <= MOST_VALUES)?;
        let mut arcs = Vec::new();
        for (from, next) in next.into_iter().enumerate() {
            for &(value, has) in &*self.values(next)? {
                let (bare, sign, _) = has.parts();
                let to = keys.iter().position(|key| *key == value);
                if let Some(to) = to.filter(|to| *to != from && self.lowering.bounds(bare) == (0, 1)) {
                    arcs.push(([from, to], self.columns.insert_full(bare).0, sign < 0));
                }
            }
        }
        self.tours.push(Tour { guard: when.guard, nodes: keys.len(), arcs });
        Some(())
    }

    fn values(&mut self, int: Int) -> Option<Values> {
        if let Some((_, values)) = self.spelled_out.get(&int.variable()).filter(|(known, _)| *known == int) {
            return Some(values.clone());
        }
        let literals = self.lowering.literals(int, MOST_VALUES)?;
        self.spend(literals.len())?;
        let values: Values = literals.into_iter().map(|(value, fact)| (value, self.lowering.indicator(fact))).collect();
        self.spelled_out.entry(int.variable()).or_insert_with(|| (int, values.clone()));
        Some(values)
    }

    /// For each variable with value columns, adds rows that say that exactly one of them is 1, and that the variable,
    /// if it is a column too, equals the chosen value.
    fn link_values(&mut self) {
        for (int, values) in std::mem::take(&mut self.spelled_out).into_values() {
            let count = self.lowering.sum_of(values.iter().map(|(_, has)| (1, *has)));
            count.and_then(|count| self.between(ALWAYS, &count, 1, 1));
            let value = values.iter().map(|(value, has)| (i128::from(*value), *has));
            let gap = self.lowering.sum_of(value.chain([(-1, int)])).filter(|_| self.columns.contains(&int.parts().0));
            gap.and_then(|gap| self.between(ALWAYS, &gap, 0, 0));
        }
    }

    /// A term over one small variable, as the sum of its result for each value times that value's column.
    fn by_value(&mut self, term: TermId) -> Option<LinearExpr> {
        let model = self.model.clone();
        self.spend(1)?;
        if let Some((variable, value, Relation::Equal)) = named_value(&model.terms, term) {
            let values = self.values(self.lowering.variable(variable))?;
            let has = values.iter().find(|(own, _)| i128::from(*own) == value);
            return self.lowering.sum_of(has.map(|(_, has)| (1, *has)));
        }
        let cone = Cone::of(&model.terms, term);
        self.work_left = self.work_left.saturating_sub(cone.work);
        let [variable] = *cone.variables else { return None };
        let values = self.values(self.lowering.variable(variable))?;
        self.spend(cone.work * values.len() / 4)?;
        let mut scratch = Vec::new();
        let result = |(value, has)| match cone.value(&model.terms, &mut scratch, |_| value) {
            UNDEFINED => (0, has),
            result => (result, has),
        };
        let mut results: Vec<(i128, Int)> = values.iter().copied().map(result).collect();
        results.sort_unstable();
        // The value columns add up to 1, so any constant can be taken out. Taking the median makes the factors small,
        // and zeroes them if most results are equal.
        let median = results.get(results.len() / 2)?.0;
        self.lowering
            .sum_of(results.into_iter().map(|(result, has)| (result - median, has)).chain([(median, Int::constant(1))]))
    }

    fn sum(&mut self, parts: &[(i128, TermId)]) -> Option<LinearExpr> {
        let form = LinearForm::of(&self.model.terms, parts)?;
        let mut sums = Vec::new();
        for (factor, term) in form.parts {
            if !self.sums.contains_key(&term) {
                let sum = with_stack(|| self.new_sum(term));
                self.sums.insert(term, sum);
            }
            sums.push((factor, self.sums[&term].clone()?));
        }
        self.combined(sums.iter().map(|(factor, sum)| (*factor, sum)), form.constant)
    }

    fn new_sum(&mut self, term: TermId) -> Option<LinearExpr> {
        let terms = &self.model.clone().terms;
        if let Some(sum) = terms.as_variable(term).is_none().then(|| self.by_value(term)).flatten() {
            return Some(sum);
        }
        if let Node::If(condition, a, b) = terms[term]
            && let Some((a, b)) = terms.as_constant(a).zip(terms.as_constant(b))
        {
            return self.sum(&[(a - b, condition), (b, TermId::TRUE)]);
        }
        // No row would tie an element term to its options, so it is not worth lowering for the relaxation alone.
        if matches!(terms[term], Node::Element(..) | Node::Lookup(..)) && !self.lowering.numbers.contains_key(&term) {
            return None;
        }
        let own = self.lowering.number(term)?;
        let own = self.lowering.sum_of([(1, own)])?;
        if !terms.bounds(term).partial {
            self.define(term, &own);
        }
        Some(own)
    }

    /// Adds rows that tie `own`, the column of a nonlinear term, to the term's operands.
    fn define(&mut self, term: TermId, own: &LinearExpr) -> Option<()> {
        let terms = &self.model.clone().terms;
        let is_truth = |term: TermId| terms.bounds(term).low >= 0 && terms.bounds(term).high <= 1;
        match terms[term] {
            Node::If(condition, a, b) => self.choose(own, condition, [b, a]),
            Node::Arithmetic(Arithmetic::Multiply, a, b) if is_truth(a) => self.choose(own, a, [TermId::FALSE, b]),
            Node::Arithmetic(Arithmetic::Multiply, a, b) if is_truth(b) => self.choose(own, b, [TermId::FALSE, a]),
            Node::Abs(inner) => {
                self.exceed(own, 1, (1, inner))?;
                self.exceed(own, 1, (-1, inner))
            }
            Node::Gather(gather @ (Gather::Min | Gather::Max), ref members) => {
                let sign = if gather == Gather::Max { 1 } else { -1 };
                for member in members.iter().filter(|member| member.when == TermId::TRUE) {
                    self.exceed(own, sign, (sign, member.value))?;
                }
                Some(())
            }
            Node::All(_) | Node::Any(_) | Node::Compare(..) | Node::Within(..) => {
                let opposite = self.combined([(-1, own)], 1)?;
                self.require(When { unless: Some(own), ..ALWAYS }, term, false);
                self.require(When { unless: Some(&opposite), ..ALWAYS }, term, true)
            }
            _ => None,
        }
    }

    /// `sign * own >= factor * term`.
    fn exceed(&mut self, own: &LinearExpr, sign: i128, other: (i128, TermId)) -> Option<()> {
        let other = self.sum(&[other])?;
        let gap = self.combined([(sign, own), (-1, &other)], 0)?;
        self.between(ALWAYS, &gap, 0, NO_BOUND)
    }

    /// Adds rows that make `own` equal the first option if `chooser` is 0, and the second if it is 1.
    fn choose(&mut self, own: &LinearExpr, chooser: TermId, options: [TermId; 2]) -> Option<()> {
        for (option, sign) in options.into_iter().zip([1, -1]) {
            let unless = self.sum(&[(sign, chooser), (i128::from(sign < 0), TermId::TRUE)])?;
            let option = self.sum(&[(1, option)])?;
            let gap = self.combined([(1, own), (-1, &option)], 0)?;
            self.between(When { unless: Some(&unless), ..ALWAYS }, &gap, 0, 0)?;
        }
        Some(())
    }
}
