//! Detects interchangeable values: values that are mere labels, so that permuting them turns any solution into another.

use super::cliques::Graph;
use super::relabelling::{named_value, treats_values_alike};
use super::union_find::UnionFind;
use super::{LinearForm, Problem, Rule};
use crate::model::{Gather, Member, Node, Relation, TermId, Terms, VarId};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

/// With more values, the clauses that break the symmetry cost more than they save.
const MOST_VALUES: u64 = 1000;
/// Testing whether named values are treated alike reads every term three times, for each family.
const MOST_TERMS_RELABELLED: usize = 300_000;
/// A large clique is nearly always found from one of the best-connected variables.
const MOST_CLIQUE_SEEDS: usize = 500;

/// Variables whose common values can be permuted freely.
pub struct Interchange {
    /// The visible variables: a clique of `!=` first, and then the rest by falling degree.
    pub variables: Vec<VarId>,
    /// The size of the clique at the start of `variables`. At least 1.
    pub clique: usize,
    /// The common values, in the order in which they are to be first used. `interchanges` gives them in rising order.
    pub values: Vec<i64>,
}

struct Survey<'t> {
    terms: &'t Terms,
    /// The *families*: variables that are compared with each other, and so must have their values permuted together.
    sets: UnionFind,
    /// Variables whose numeric value matters, as in arithmetic, which rules out symmetry for their family.
    is_pinned: Vec<bool>,
    /// Variables that are compared with constants.
    has_named_values: Vec<bool>,
    seen: FxHashSet<TermId>,
}

impl Survey<'_> {
    fn variables_of(&self, members: &[Member]) -> Option<Vec<VarId>> {
        members.iter().map(|member| self.terms.as_variable(member.value)).collect()
    }

    fn visit(&mut self, root: TermId) {
        let mut todo = vec![root];
        while let Some(term) = todo.pop() {
            match &self.terms[term] {
                Node::Variable(variable) => self.is_pinned[*variable] = true,
                _ if !self.seen.insert(term) => {}
                _ if let Some((variable, ..)) = named_value(self.terms, term) => self.has_named_values[variable] = true,
                Node::Compare(Relation::Equal | Relation::NotEqual, a, b)
                    if let Some((a, b)) = self.terms.as_variable(*a).zip(self.terms.as_variable(*b)) =>
                {
                    self.sets.join([a, b]);
                }
                Node::Gather(Gather::AllDifferent | Gather::CountDistinct, members)
                    if let Some(variables) = self.variables_of(members) =>
                {
                    self.sets.join(variables);
                    todo.extend(members.iter().map(|member| member.when));
                }
                node => node.each_operand(|operand| todo.push(operand)),
            }
        }
    }

    fn visit_rule(&mut self, rule: &Rule) {
        match rule {
            Rule::Differ { a, b, offset: 0 } => self.sets.join([*a, *b]),
            Rule::Differ { a, b, .. } => {
                for variable in [a, b] {
                    self.is_pinned[*variable] = true;
                }
            }
            Rule::Distinct(members) if members.iter().all(|member| member.1 == members[0].1) => {
                self.sets.join(members.iter().map(|member| member.0));
            }
            Rule::Distinct(members) => {
                for (variable, _) in members {
                    self.is_pinned[*variable] = true;
                }
            }
            Rule::Linear { parts, low: 0, high: 0 }
                if let [(1, a), (-1, b)] = **parts
                    && let Some((a, b)) = self.terms.as_variable(a).zip(self.terms.as_variable(b)) =>
            {
                self.sets.join([a, b]);
            }
            Rule::Linear { parts, .. } => {
                for (_, term) in parts {
                    self.visit(*term);
                }
            }
            Rule::Other(term, _) => self.visit(*term),
        }
    }

    /// If the cost is the maximum of some variables, those variables. They may still be interchangeable, since
    /// relabelling a solution to use the least values can only lower that cost.
    fn maximised(&self, cost: TermId) -> Option<Vec<VarId>> {
        let [(1.., only)] =
            *LinearForm::of(self.terms, &[(1, cost)]).filter(|_| !self.terms.bounds(cost).partial)?.parts
        else {
            return None;
        };
        let Node::Gather(Gather::Max, members) = &self.terms[only] else { return None };
        self.variables_of(members).filter(|_| members.iter().all(|member| member.when == TermId::TRUE))
    }
}

/// Finds the families of variables with interchangeable values. With a `cost`, some optimal solution uses the values of
/// each in rising order.
pub fn interchanges(problem: &Problem, cost: Option<TermId>) -> Vec<Interchange> {
    let count = problem.domains.len();
    let mut survey = Survey {
        terms: &problem.model.terms,
        sets: UnionFind::new(count),
        is_pinned: vec![false; count],
        has_named_values: vec![false; count],
        seen: FxHashSet::default(),
    };
    for rule in &problem.rules {
        survey.visit_rule(rule);
    }
    let maximised: FxHashSet<VarId> = cost.and_then(|cost| survey.maximised(cost)).into_iter().flatten().collect();
    let cost = cost.filter(|_| maximised.is_empty());
    if let Some(cost) = cost {
        survey.visit(cost);
    }
    let mut first_named = FxHashMap::default();
    for &variable in problem.variables.iter().filter(|variable| survey.has_named_values[**variable]) {
        survey.sets.join([variable, *first_named.entry(&problem.domains[variable]).or_insert(variable)]);
    }
    let mut families: IndexMap<VarId, Vec<VarId>> = IndexMap::new();
    for variable in &problem.variables {
        families.entry(survey.sets.root(*variable)).or_default().push(*variable);
    }
    let is_free = |family: &Vec<VarId>| {
        let first = family[0];
        let domain = &problem.domains[family[0]];
        let is_alike = |variable: &VarId| {
            problem.domains[*variable] == *domain && maximised.contains(variable) == maximised.contains(&first)
        };
        family.len() > 1
            && problem.model.is_visible(first)
            && (2..=MOST_VALUES).contains(&domain.size())
            && family.iter().all(|variable| !survey.is_pinned[*variable] && is_alike(variable))
    };
    let mut tests = 0..MOST_TERMS_RELABELLED / problem.model.terms.count();
    let mut names_no_value = |family: &Vec<VarId>| {
        !family.iter().any(|variable| survey.has_named_values[*variable])
            || tests.next().is_some() && treats_values_alike(problem, family, cost)
    };
    families.retain(|_, family| is_free(family) && names_no_value(family));
    if families.is_empty() {
        return Vec::new();
    }
    let mut cliques: FxHashMap<VarId, Vec<VarId>> = FxHashMap::default();
    for rule in &problem.rules {
        if let Rule::Distinct(members) = rule {
            let visible: Vec<_> =
                members.iter().map(|member| member.0).filter(|variable| problem.model.is_visible(*variable)).collect();
            let best = cliques.entry(survey.sets.root(members[0].0)).or_default();
            if visible.len() > best.len() {
                *best = visible;
            }
        }
    }
    let mut graph = Graph::of(problem);
    let arrange = |(root, family)| arrange(problem, family, cliques.remove(&root).unwrap_or_default(), graph.as_mut());
    families.into_iter().map(arrange).collect()
}

fn arrange(
    problem: &Problem,
    mut family: Vec<VarId>,
    mut clique: Vec<VarId>,
    graph: Option<&mut Graph>,
) -> Interchange {
    let is_visible = |variable| problem.model.is_visible(variable);
    family.retain(|variable| is_visible(*variable));
    let values: Vec<i64> = problem.domains[family[0]].values().collect();
    if let Some(graph) = graph {
        family.sort_by_cached_key(|variable| std::cmp::Reverse(graph.neighbours[*variable].len()));
        let weight = |graph: &Graph, clique: &[VarId]| {
            (clique.len(), clique.iter().map(|member| graph.neighbours[*member].len()).sum::<usize>())
        };
        for seed in family.iter().take(MOST_CLIQUE_SEEDS) {
            let grown = if graph.is_tired() { Vec::new() } else { graph.grow(&[*seed], is_visible) };
            if weight(graph, &grown) > weight(graph, &clique) {
                clique = grown;
            }
        }
    }
    let in_clique: FxHashSet<VarId> = clique.iter().copied().collect();
    family.retain(|variable| !in_clique.contains(variable));
    Interchange { clique: clique.len().max(1), variables: [clique, family].concat(), values }
}
