//! Which variables are times. The starts of tasks on a resource are, and so is any variable that a rule puts a lag
//! before or after a time.

use super::{alternatives, constant};
use crate::model::{Global, Node, TermId, VarId};
use crate::search::analyse::{LinearForm, Problem, Rule};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A variable with fewer values is taken for a choice, unless a resource has it as a start.
const FEWEST_VALUES: u64 = 4;

/// A task's start plus a lag.
#[derive(Clone)]
pub struct Moment {
    pub task: u32,
    pub lag: LinearForm,
}

#[derive(Default)]
pub struct Times {
    /// Each task's variable.
    pub starts: Vec<VarId>,
    /// The times that an equation ties to a start, such as ends.
    pub derived: Vec<(VarId, Moment)>,
    /// Every time, in the order in which it was found.
    found: Vec<VarId>,
    moments: FxHashMap<VarId, Moment>,
    /// By term.
    is_read: Vec<bool>,
}

impl Times {
    /// `None` if there is none.
    pub fn of(problem: &Problem) -> Option<Times> {
        let terms = &problem.model.terms;
        let mut times = Times::default();
        for rule in &problem.rules {
            seeds(problem, rule).into_iter().flatten().for_each(|variable| times.add_start(problem, variable));
        }
        (!times.starts.is_empty()).then_some(())?;
        let mut rules_of: FxHashMap<VarId, Vec<&Rule>> = FxHashMap::default();
        for rule in &problem.rules {
            let Rule::Linear { parts, .. } = rule else { continue };
            for variable in parts.iter().filter_map(|(_, term)| terms.as_variable(*term)) {
                rules_of.entry(problem.aliases[variable].root).or_default().push(rule);
            }
        }
        // Equations go first, or an end would be taken for the start of a task of its own.
        let (mut tied, mut linked) = (0, 0);
        while linked < times.found.len() {
            let takes_equations = tied < times.found.len();
            let next = if takes_equations { &mut tied } else { &mut linked };
            for rule in rules_of.get(&times.found[*next]).into_iter().flatten() {
                times.grow(problem, rule, takes_equations);
            }
            *next += 1;
        }
        for term in terms.ids() {
            let mut is_read =
                terms.as_variable(term).is_some_and(|it| times.moments.contains_key(&problem.aliases[it].root));
            terms[term].each_operand(|operand| is_read |= times.is_read[operand.index()]);
            times.is_read.push(is_read);
        }
        Some(times)
    }

    pub fn is_read_by(&self, term: TermId) -> bool {
        self.is_read[term.index()]
    }

    fn add_start(&mut self, problem: &Problem, variable: VarId) {
        let root = problem.aliases[variable].root;
        if problem.domains[root].step() == 1 && !self.moments.contains_key(&root) {
            self.moments.insert(root, Moment { task: self.starts.len() as u32, lag: constant(0) });
            self.starts.push(root);
            self.found.push(root);
        }
    }

    /// If a rule has one time, then the widest variable on its other side is a time too.
    fn grow(&mut self, problem: &Problem, rule: &Rule, takes_equations: bool) -> Option<()> {
        let Rule::Linear { parts, low, high } = rule else { return None };
        ((low == high) == takes_equations).then_some(())?;
        let (starts, rest) = self.split(&LinearForm { parts: parts.clone(), constant: -low }, problem);
        let [(task, sign @ (1 | -1))] = *starts else { return None };
        let (variable, own) =
            widest(problem, &rest, -sign).filter(|it| problem.domains[it.0].size() >= FEWEST_VALUES)?;
        let domain = &problem.domains[variable];
        if !takes_equations {
            self.add_start(problem, variable);
        } else if problem.is_root(variable) && domain.step() == 1 && domain.runs().len() == 1 {
            let others = rest.parts.iter().copied().filter(|(_, term)| *term != own).collect();
            let moment =
                Moment { task, lag: constant(0).plus(sign, &LinearForm { parts: others, constant: rest.constant }) };
            self.moments.insert(variable, moment.clone());
            self.derived.push((variable, moment));
            self.found.push(variable);
        }
        Some(())
    }

    /// A form as some tasks' starts, each with its factor, and the rest.
    pub fn split(&self, form: &LinearForm, problem: &Problem) -> (SmallVec<[(u32, i128); 2]>, LinearForm) {
        let mut starts = SmallVec::<[(u32, i128); 2]>::new();
        let mut rest = constant(form.constant);
        for &(factor, term) in &form.parts {
            let alias = problem.model.terms.as_variable(term).map(|variable| problem.aliases[variable]);
            let moment = alias.and_then(|alias| Some((alias, self.moments.get(&alias.root)?)));
            // A long sum of times is no precedence, and the times that stay in the rest say so.
            let Some((alias, Moment { task, lag })) = moment.filter(|_| starts.len() <= 2 && factor.abs() == 1) else {
                rest.parts.push((factor, term));
                continue;
            };
            rest.constant += factor * i128::from(alias.offset);
            let factor = factor * i128::from(alias.sign);
            rest.constant += factor * lag.constant;
            rest.parts.extend(lag.parts.iter().map(|(inner, term)| (factor * inner, *term)));
            match starts.iter_mut().find(|(known, _)| known == task) {
                Some((_, known)) => *known += factor,
                None => starts.push((*task, factor)),
            }
        }
        starts.retain(|(_, factor)| *factor != 0);
        (starts, constant(0).plus(1, &rest))
    }
}

/// Of the variables with this factor in a form, the one with the most values, and its term.
fn widest(problem: &Problem, form: &LinearForm, factor: i128) -> Option<(VarId, TermId)> {
    let variables = form.parts.iter().filter(|(own, _)| *own == factor);
    let variables = variables.filter_map(|(_, term)| Some((problem.model.terms.as_variable(*term)?, *term)));
    variables.max_by_key(|(variable, _)| problem.model.array_of(*variable).domain.size())
}

/// The starts of the tasks that a rule keeps apart.
fn seeds(problem: &Problem, rule: &Rule) -> Option<Vec<VarId>> {
    let terms = &problem.model.terms;
    let Rule::Other(term, true) = rule else { return None };
    match &terms[*term] {
        Node::Global(global) if let Global::Cumulative { tasks, .. } = &**global => {
            let start = |term: TermId| Some(widest(problem, &LinearForm::of(terms, &[(1, term)])?, 1)?.0);
            Some(tasks.iter().filter_map(|task| start(task.start)).collect())
        }
        Node::Any(parts) if parts.len() <= 4 => {
            let ends = |order: TermId| {
                let form = LinearForm::excess(terms, order)?;
                Some([widest(problem, &form, 1)?.0, widest(problem, &form, -1)?.0])
            };
            let [[a, b], reversed] = *Vec::from_iter(alternatives(terms, *term).into_iter().filter_map(ends)) else {
                return None;
            };
            let is_wide = |variable: &VarId| problem.domains[*variable].size() >= FEWEST_VALUES;
            (reversed == [b, a] && reversed.iter().any(is_wide)).then(|| vec![a, b])
        }
        _ => None,
    }
}
