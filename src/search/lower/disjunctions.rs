//! A `no_overlap` in its natural spelling: `a + 3 <= b or b + 5 <= a`, or `abs(a - b) >= 3`, for each pair of tasks.
//!
//! Each such rule gets one precedence literal, and each clique of them a propagator that sees an overloaded window.

use super::Lowering;
use crate::model::{Node, TermId, Terms, VarId};
use crate::search::analyse::{Graph, LinearForm, Problem, Rule};
use crate::search::engine::Fact;
use rustc_hash::FxHashMap;

const FEWEST_TASKS: usize = 3;
/// No lag is longer, so that their sum is far from overflowing.
const LONGEST: i128 = 1 << 40;

/// `a + lag <= b`, as `(a, b, lag)`.
type Order = (VarId, VarId, i64);

/// The order that makes a form at most 0, if it has a positive lag.
fn order(terms: &Terms, form: LinearForm) -> Option<Order> {
    let ([(1, a), (-1, b)] | [(-1, b), (1, a)]) = *form.parts else { return None };
    let lag = Some(form.constant).filter(|lag| (1..LONGEST).contains(lag))?;
    Some((terms.as_variable(a)?, terms.as_variable(b)?, lag as i64))
}

/// The two orders of a rule that keeps two tasks apart.
fn orders(problem: &Problem, rule: &Rule) -> Option<[Order; 2]> {
    let (terms, &Rule::Other(term, true)) = (&problem.model.terms, rule) else { return None };
    let forms = match &terms[term] {
        Node::Any(parts) => <[TermId; 2]>::try_from(&**parts).ok()?.map(|part| LinearForm::excess(terms, part)),
        _ => {
            let LinearForm { parts, constant } = LinearForm::excess(terms, term)?;
            let [(-1, distance)] = *parts else { return None };
            let Node::Abs(difference) = terms[distance] else { return None };
            [1, -1].map(|sign| LinearForm::of(terms, &[(sign, difference), (constant, TermId::TRUE)]))
        }
    };
    let [first, second] = forms.map(|form| order(terms, form?));
    let (first, second) = first.zip(second)?;
    ((first.0, first.1) == (second.1, second.0)).then_some([first, second])
}

impl Lowering {
    /// Lowers a rule that keeps two tasks apart. `None` for any other.
    pub(super) fn disjunction(&mut self, problem: &Problem, rule: &Rule) -> Option<()> {
        let orders = orders(problem, rule)?;
        let is_first = self.engine.new_truth();
        for (holds, (a, b, lag)) in [is_first, !is_first].into_iter().zip(orders) {
            let overrun = self.sum_of([(1, self.variable(a)), (-1, self.variable(b))])?;
            self.sum_at_most(holds, &overrun, (-lag).into());
            self.starts.insert(self.variable(a).variable());
        }
        Some(())
    }

    /// In a clique, a task is as long as its least lag to another member.
    pub(super) fn add_machines(&mut self, problem: &Problem) {
        let pairs = problem.rules.iter().filter_map(|rule| orders(problem, rule)).flatten();
        let lags: FxHashMap<(VarId, VarId), i64> = pairs.map(|(a, b, lag)| ((a, b), lag)).collect();
        let Some(mut graph) = Graph::of_edges(problem.domains.len(), lags.keys().copied()) else { return };
        for clique in graph.cover(|_, _| true).into_iter().filter(|clique| clique.len() >= FEWEST_TASKS) {
            let length = |a: &VarId| clique.iter().filter_map(|b| lags.get(&(*a, *b))).min().copied();
            let tasks = Vec::from_iter(clique.iter().filter_map(|a| Some((self.variable(*a), length(a)?))));
            self.find_edges(Fact::TRUE, &tasks);
        }
    }
}
