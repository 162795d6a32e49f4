//! Presolve: the normal form that the searchers start from, and the detection of structure that they can use.

mod aliases;
mod bounds;
mod cliques;
mod components;
mod cycles;
mod definitions;
mod exclusions;
mod floor;
mod followers;
mod form;
mod interchange;
mod normalise;
mod reflection;
mod relabelling;
mod rows;
mod schedule;
mod shifted_cliques;
mod tabulate;
pub mod tallies;
mod tour;
mod union_find;

pub use aliases::Alias;
pub use cliques::Graph;
pub use components::{components, costed_components};
pub use definitions::{Definition, definitions};
pub use exclusions::{exclusive_pairs, exclusive_partition, exclusive_sets};
pub use floor::floor;
pub use followers::{Follower, Limit, followers};
pub use form::{LinearForm, difference_range};
pub use interchange::{Interchange, interchanges};
pub use normalise::unary_cube;
pub use reflection::is_mirror_symmetric;
pub use relabelling::named_value;
pub use rows::{Row, rows};
pub use schedule::{Amount, ScheduleShape, Scheduling, Usage};
pub use tabulate::RuleTest;
pub use tour::{Dimension, FORBIDDEN, Leg, Precedence, Spelling, TourShape, Window};
pub use union_find::UnionFind;

use crate::base::budget::Stop;
use crate::model::{Cone, Cube, Gather, IntSet, Model, Node, TermId, VarId};
use crate::search::tuning::Tuning;
use std::sync::Arc;

/// A model, or an independent part of one, with the same solutions in simpler terms.
#[derive(Clone)]
pub struct Problem {
    pub model: Arc<Model>,
    /// The problem's variables, the visible ones first.
    pub variables: Vec<VarId>,
    pub rules: Vec<Rule>,
    /// The domain of every variable of the model. Constraints on a single variable are mostly folded in here, and are
    /// then not in `rules`.
    pub domains: Arc<Vec<IntSet>>,
    /// The alias of every variable of the model. The rules imply the aliases, so a searcher may ignore them.
    pub aliases: Arc<Vec<Alias>>,
    /// Whether analysis has shown that there is no solution. The other fields then mean nothing.
    pub is_contradictory: bool,
    /// Setting a searcher up ends early once this is due. The searcher must then be dropped, unused.
    pub stop: Stop,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// `a != b + offset`.
    Differ { a: VarId, b: VarId, offset: i64 },
    /// No two of `variable + offset` are equal.
    Distinct(Vec<(VarId, i64)>),
    /// `low <= sum of factor * term <= high`. No term is a sum, or ever undefined.
    Linear { parts: Vec<(i128, TermId)>, low: i128, high: i128 },
    /// Any other constraint: a truth, and the value that it must have.
    Other(TermId, bool),
}

impl Problem {
    pub fn new(model: Arc<Model>, tuning: &Tuning) -> Problem {
        let mut problem = normalise::normalise(&model);
        let steps: [&dyn Fn(&mut Problem); 5] = [
            &|problem| shifted_cliques::gather(problem, tuning),
            &cliques::add_tight_cliques,
            &Problem::narrow_domains,
            &aliases::find,
            &cycles::refute,
        ];
        for step in steps {
            if !problem.is_contradictory {
                step(&mut problem);
            }
        }
        problem
    }

    /// Repeats the steps that narrow domains, since each may give the other more to do. Two sums can narrow each other
    /// one value at a time, so the rounds are limited.
    fn narrow_domains(&mut self) {
        const MOST_ROUNDS: usize = 8;
        for round in 0..MOST_ROUNDS {
            let has_changed = normalise::strike_fixed_values(self) | bounds::tighten(self, round % 2 == 1);
            if !has_changed || self.is_contradictory {
                return;
            }
        }
    }

    /// The variables with their declared domains, and no rule.
    pub fn unconstrained(model: Arc<Model>) -> Problem {
        let variables = 0..model.variable_count();
        Problem {
            variables: model.variables_in_order(),
            rules: Vec::new(),
            domains: Arc::new(variables.clone().map(|variable| model.array_of(variable).domain.set.clone()).collect()),
            aliases: Arc::new(variables.map(Alias::itself).collect()),
            is_contradictory: false,
            stop: Stop::default(),
            model,
        }
    }

    /// A copy with no variable and no rule, from which to build a subproblem.
    pub fn emptied(&self) -> Problem {
        Problem {
            model: self.model.clone(),
            variables: Vec::new(),
            rules: Vec::new(),
            domains: self.domains.clone(),
            aliases: self.aliases.clone(),
            is_contradictory: false,
            stop: self.stop.clone(),
        }
    }

    /// The same variables, under other rules.
    pub fn with_rules(&self, rules: Vec<Rule>) -> Problem {
        Problem { rules, variables: self.variables.clone(), ..self.emptied() }
    }

    /// The same rules, with the domains restricted to a cube. An alias's domain may then no longer match its root's.
    pub fn within(&self, cube: &Cube) -> Problem {
        let mut problem = self.clone();
        for (variable, set) in cube {
            problem.restrict(*variable, set);
        }
        problem
    }

    /// The problem with `cost <= bound` added, for a cost that is a sum or a maximum. `None` if the bound cannot be
    /// stated, or empties a domain. An alias's domain may then no longer match its root's.
    pub fn at_most(&self, cost: TermId, bound: i128) -> Option<Problem> {
        let terms = &self.model.terms;
        let LinearForm { parts, constant } =
            LinearForm::of(terms, &[(1, cost)]).filter(|_| !terms.bounds(cost).partial)?;
        let mut problem = self.clone();
        match *parts {
            [(factor @ 1.., only)] if let Node::Gather(Gather::Max, members) = &terms[only] => {
                let allowed = IntSet::between(i64::MIN, (bound - constant).div_euclid(factor).try_into().ok()?);
                for member in members {
                    problem
                        .restrict(terms.as_variable(member.value).filter(|_| member.when == TermId::TRUE)?, &allowed);
                }
            }
            [] => return None,
            _ => problem.rules.push(Rule::Linear {
                low: LinearForm::reach(&parts, terms)?.0.min(bound - constant),
                high: bound - constant,
                parts,
            }),
        }
        (!problem.is_contradictory).then_some(problem)
    }

    pub fn visible(&self) -> &[VarId] {
        &self.variables[..self.variables.partition_point(|variable| self.model.is_visible(*variable))]
    }

    /// Whether a variable is no alias of another.
    pub fn is_root(&self, variable: VarId) -> bool {
        self.aliases[variable].root == variable
    }

    /// Whether a variable is a root, and its domain has no holes.
    fn is_plain_range(&self, variable: VarId) -> bool {
        let domain = &self.domains[variable];
        self.is_root(variable) && domain.size() == domain.max().abs_diff(domain.min()) + 1
    }

    /// How far from zero a variable's value can be.
    fn magnitude(&self, variable: VarId) -> i128 {
        self.domains[variable].max().max(-self.domains[variable].min()).into()
    }

    pub fn roots(&self) -> Vec<VarId> {
        self.variables.iter().copied().filter(|variable| self.is_root(*variable)).collect()
    }

    pub fn has_hidden(&self) -> bool {
        self.visible().len() < self.variables.len()
    }

    /// The variables of a rule, once each, rising.
    pub fn scope(&self, rule: &Rule) -> Vec<VarId> {
        let mut scope = match rule {
            Rule::Differ { a, b, .. } => vec![*a, *b],
            Rule::Distinct(members) => members.iter().map(|(variable, _)| *variable).collect(),
            Rule::Linear { parts, .. } => self.variables_of(parts).collect(),
            Rule::Other(term, _) => self.variables_of(&[(1, *term)]).collect(),
        };
        scope.sort_unstable();
        scope.dedup();
        scope
    }

    /// Whether a rule has at most `most` variables. It is quicker than `scope` for one that has many.
    pub fn is_narrow(&self, rule: &Rule, most: usize) -> bool {
        match rule {
            Rule::Linear { parts, .. } => Cone::is_narrow(&self.model.terms, parts.iter().map(|(_, term)| *term), most),
            Rule::Other(term, _) => Cone::is_narrow(&self.model.terms, [*term].into_iter(), most),
            _ => self.scope(rule).len() <= most,
        }
    }

    /// The variables inside the parts of a sum. One may come more than once.
    pub fn variables_of(&self, parts: &[(i128, TermId)]) -> impl Iterator<Item = VarId> {
        let terms = &self.model.terms;
        parts.iter().flat_map(|(_, term)| {
            terms.as_variable(*term).map_or_else(|| Cone::of(terms, *term).variables, |variable| vec![variable])
        })
    }

    /// The sorted members of each `all_different` of plain variables that the problem's model requires, if the problem
    /// is the whole of it.
    pub fn required_all_different(&self) -> Vec<Vec<VarId>> {
        let is_whole = self.variables.len() == self.domains.len();
        let truths = self.model.instances.iter().filter(|_| is_whole).map(|instance| instance.term);
        let plain = |rule: Rule| {
            let Rule::Distinct(mut members) = rule else { return None };
            members.sort_unstable();
            members.into_iter().map(|(variable, offset)| (offset == 0).then_some(variable)).collect()
        };
        normalise::requiring(&self.model, truths).rules.into_iter().filter_map(plain).collect()
    }

    /// The values that some member of a `Distinct` can take.
    pub fn union(&self, members: &[(VarId, i64)]) -> IntSet {
        let runs = members.iter().flat_map(|(variable, offset)| {
            self.domains[*variable].runs().iter().map(move |(low, high)| (low + offset, high + offset))
        });
        IntSet::from_runs(runs.collect())
    }

    fn restrict(&mut self, variable: VarId, allowed: &IntSet) {
        let domain = &mut Arc::make_mut(&mut self.domains)[variable];
        *domain = domain.intersection(allowed);
        self.is_contradictory |= domain.is_empty();
    }
}
