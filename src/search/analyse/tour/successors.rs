//! A tour that is stated with `circuit`. A rule or a part of the cost that reads one node's successor is evaluated for
//! each arc out of that node, so it does not matter how it is phrased.

use super::precedences::Timing;
use super::supposing::{Range, Supposing};
use super::{Dimension, FEWEST_NODES, FORBIDDEN, Leg, MOST_NODES, Spelling, Total, TourShape, Window, arc_cost};
use crate::model::{Global, Key, Lists, Node, Relation, TermId, VarId};
use crate::search::analyse::normalise::requiring;
use crate::search::analyse::{LinearForm, Problem, Rule, named_value};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// The steps of partial evaluation for one tour: about a second.
const MOST_STEPS: usize = 100_000_000;
const MOST_TOTALS: usize = 4;
/// The legs of all the dimensions together, which take 24 bytes each.
pub(super) const MOST_LEGS: usize = 8_000_000;
pub(super) const WIDEST: i128 = 1 << 29;

/// Whose successors a term reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reads {
    Nobody,
    One(u32),
    Several,
}

impl Reads {
    fn and(self, other: Reads) -> Reads {
        match (self, other) {
            (Reads::Nobody, reads) | (reads, Reads::Nobody) => reads,
            _ if self == other => self,
            _ => Reads::Several,
        }
    }
}

/// What a rule asks if one arc is taken.
enum Demand {
    Never,
    /// The array of a dimension, and a leg with the rule's limits and no others.
    Leg(u32, Leg),
}

pub(super) struct Reader<'p> {
    pub(super) problem: &'p Problem,
    pub(super) next: Vec<VarId>,
    codes: Vec<i64>,
    pub(super) reads: Vec<Reads>,
    /// The node whose successor's variable has these keys. A dimension's variables are matched to nodes by their keys.
    by_keys: FxHashMap<Vec<Key>, usize>,
    known_nodes: FxHashMap<VarId, Option<usize>>,
    pub(super) is_allowed: Vec<bool>,
    /// By array. Each has the rules that it stands for.
    dimensions: IndexMap<u32, (Dimension, Vec<usize>), FxBuildHasher>,
    steps_left: usize,
}

pub fn shape(problem: &Problem, cost: &LinearForm) -> Option<TourShape> {
    let (circuit, mut reader) =
        problem.rules.iter().enumerate().find_map(|(at, it)| Some((at, Reader::new(problem, it)?)))?;
    let nodes = reader.next.len();
    let mut costs = vec![0; nodes * nodes];
    let parts = cost.parts.iter().copied().filter(|part| reader.add_amounts(&mut costs, *part).is_none()).collect();
    let mut totals = Vec::new();
    let mut is_left = vec![false; problem.rules.len()];
    let lists = problem.model.lists_owning(reader.next[0]);
    let axioms = lists.map(|lists| axioms(problem, lists)).unwrap_or_default();
    for (place, rule) in problem.rules.iter().enumerate().filter(|(at, rule)| *at != circuit && !axioms.contains(*rule))
    {
        match (totals.len() < MOST_TOTALS).then(|| reader.total(rule)).flatten() {
            Some(total) => totals.push(total),
            None => is_left[place] = !reader.is_implied(rule) && reader.add_rule(place, rule).is_none(),
        }
    }
    let mut dimensions = Vec::new();
    for (mut dimension, rules) in std::mem::take(&mut reader.dimensions).into_values() {
        dimension.is_reset = (0..nodes).map(|node| reader.is_reset(&dimension, node)).collect();
        if dimension.is_reset.contains(&true) {
            dimensions.push(dimension);
        } else {
            rules.into_iter().for_each(|rule| is_left[rule] = true);
        }
    }
    let mut timing = Timing::default();
    if let Some(lists) = lists {
        let taken = dimensions.iter().flat_map(|dimension| dimension.variables.iter().flatten().copied()).collect();
        timing = reader.timing(&mut is_left, &taken);
        dimensions.extend(reader.sums_over_lists(lists, &mut is_left));
        dimensions.extend(reader.restrictions(lists));
    }
    for (cost, _) in costs.iter_mut().zip(&reader.is_allowed).filter(|(_, is_allowed)| !**is_allowed) {
        *cost = FORBIDDEN;
    }
    let rules = problem.rules.iter().zip(is_left).filter(|(_, is_left)| *is_left).map(|(rule, _)| rule.clone());
    Some(TourShape {
        nodes,
        spelling: Spelling::Successors { next: reader.next, codes: reader.codes },
        costs,
        totals,
        dimensions,
        lists: lists.cloned(),
        timing,
        rest: problem.with_rules(rules.collect()),
        rest_of_cost: LinearForm { parts, constant: cost.constant },
    })
}

/// The rules that only make the tour into lists. They hold by themselves while the heads keep their order.
fn axioms(problem: &Problem, lists: &Lists) -> FxHashSet<Rule> {
    let mut rules = requiring(&problem.model, problem.model.axioms.iter().copied()).rules;
    rules.retain(|rule| problem.scope(rule).first().is_some_and(|variable| lists.owns(*variable)));
    rules.into_iter().collect()
}

fn overlap(a: Window, b: Window) -> Window {
    (a.0.max(b.0), a.1.min(b.1))
}

impl<'p> Reader<'p> {
    fn new(problem: &'p Problem, rule: &Rule) -> Option<Self> {
        let (model, terms) = (&problem.model, &problem.model.terms);
        let Rule::Other(term, true) = rule else { return None };
        let Node::Global(global) = &terms[*term] else { return None };
        let Global::Circuit { keys: codes, next, may_skip } = &**global else { return None };
        let root = |term: &TermId| terms.as_variable(*term).filter(|variable| problem.is_root(*variable));
        let next: Vec<VarId> = next.iter().map(root).collect::<Option<_>>()?;
        let node_of = FxHashMap::from_iter(next.iter().copied().zip(0..));
        (node_of.len() == next.len() && (FEWEST_NODES..=MOST_NODES).contains(&next.len())).then_some(())?;
        let mut reads: Vec<Reads> = Vec::with_capacity(terms.count());
        for term in terms.ids() {
            let mut own =
                terms.as_variable(term).and_then(|it| node_of.get(&it)).map_or(Reads::Nobody, |it| Reads::One(*it));
            terms[term].each_operand(|operand| own = own.and(reads[operand.index()]));
            reads.push(own);
        }
        let keyed = model.lists_owning(next[0]).map_or(next.len(), |lists| lists.value_count);
        let arcs = (0..next.len()).flat_map(|a| (0..next.len()).map(move |b| (a, b)));
        Some(Reader {
            problem,
            reads,
            by_keys: next[..keyed].iter().map(|variable| model.shown_keys(*variable)).zip(0..).collect(),
            known_nodes: FxHashMap::default(),
            is_allowed: arcs
                .map(|(a, b)| (*may_skip || a != b) && problem.domains[next[a]].contains(codes[b].into()))
                .collect(),
            dimensions: IndexMap::default(),
            steps_left: MOST_STEPS,
            codes: codes.clone(),
            next,
        })
    }

    /// Evaluates something for each allowed arc out of a node, to each of `targets`.
    pub(super) fn each_arc<T>(
        &mut self,
        from: usize,
        targets: std::ops::Range<usize>,
        mut evaluate: impl FnMut(&mut Supposing<'_>) -> Option<T>,
    ) -> Option<Vec<(usize, T)>> {
        let mut supposing =
            Supposing { problem: self.problem, variable: self.next[from], value: 0, steps_left: self.steps_left };
        let result = |to: usize| {
            supposing.value = self.codes[to];
            Some((to, evaluate(&mut supposing)?))
        };
        let results = targets.filter(|to| self.is_allowed[from * self.next.len() + to]).map(result).collect();
        self.steps_left = supposing.steps_left;
        results
    }

    /// Adds a part of a sum to the amounts of the arcs, if it depends on one successor and nothing else.
    fn add_amounts(&mut self, amounts: &mut [i64], (factor, term): (i128, TermId)) -> Option<()> {
        let Reads::One(from) = self.reads[term.index()] else { return None };
        let (from, nodes) = (from as usize, self.next.len());
        let added = self.each_arc(from, 0..nodes, |supposing| supposing.constant(term)?.checked_mul(factor))?;
        let row = &mut amounts[from * nodes..];
        let sums = added.into_iter().map(|(to, amount)| Some((to, arc_cost(amount.checked_add(row[to].into())?)?)));
        sums.collect::<Option<Vec<_>>>()?.into_iter().for_each(|(to, sum)| row[to] = sum);
        Some(())
    }

    /// A sum over the arcs of most nodes.
    fn total(&mut self, rule: &Rule) -> Option<Total> {
        let Rule::Linear { parts, low, high } = rule else { return None };
        let nodes = self.next.len();
        let reads_one = |(_, term): &(i128, TermId)| matches!(self.reads[term.index()], Reads::One(_));
        (2 * parts.len() >= nodes && parts.iter().all(reads_one)).then_some(())?;
        let mut amounts = vec![0; nodes * nodes];
        parts.iter().try_for_each(|part| self.add_amounts(&mut amounts, *part))?;
        let [low, high] = [low, high].map(|end| (*end).clamp((-FORBIDDEN).into(), FORBIDDEN.into()) as i64);
        Some(Total { amounts, low, high })
    }

    /// Whether the rule only says that some successors differ, as they do in any tour.
    fn is_implied(&self, rule: &Rule) -> bool {
        matches!(rule, Rule::Distinct(members) if members.iter().all(|(it, offset)| *offset == 0 && self.next.contains(it)))
    }

    /// Takes over a rule that reads one successor, if on each arc it only limits the dimensions at the arc's ends.
    fn add_rule(&mut self, place: usize, rule: &Rule) -> Option<()> {
        let reads = match rule {
            Rule::Linear { parts, .. } => parts.iter().map(|(_, term)| self.reads[term.index()]).reduce(Reads::and)?,
            Rule::Other(term, _) => self.reads[term.index()],
            Rule::Differ { .. } | Rule::Distinct(_) => return None,
        };
        let Reads::One(from) = reads else { return None };
        let (from, nodes) = (from as usize, self.next.len());
        let ranges = self.ranges_by_arc(from, rule)?;
        let mut demands = Vec::new();
        for (to, ranges) in ranges {
            for range in ranges {
                demands.extend(self.demand([from, to], range)?.map(|demand| (from * nodes + to, demand)));
            }
        }
        for (arc, demand) in demands {
            let Demand::Leg(array, limits) = demand else {
                self.is_allowed[arc] = false;
                continue;
            };
            let (dimension, rules) = &mut self.dimensions[&array];
            let Leg { before, rise, after } = dimension.legs[arc];
            let met = [(before, limits.before), (rise, limits.rise), (after, limits.after)].map(|(a, b)| overlap(a, b));
            if met.iter().all(|(low, high)| low <= high) {
                dimension.legs[arc] = Leg { before: met[0], rise: met[1], after: met[2] };
            } else {
                self.is_allowed[arc] = false;
            }
            if rules.last() != Some(&place) {
                rules.push(place);
            }
        }
        Some(())
    }

    /// What a rule that reads the successor of `from` asks, for each node that may follow.
    pub(super) fn ranges_by_arc(&mut self, from: usize, rule: &Rule) -> Option<Vec<(usize, Vec<Range>)>> {
        let targets = self.only_target(from, rule).map_or(0..self.next.len(), |to| to..to + 1);
        self.each_arc(from, targets, |supposing| {
            let mut ranges = Vec::new();
            supposing.rule(rule, &mut ranges).map(|()| ranges)
        })
    }

    /// For a rule such as `next[a] == b -> ...`, the one node to which it says anything.
    fn only_target(&self, from: usize, rule: &Rule) -> Option<usize> {
        let terms = &self.problem.model.terms;
        let Rule::Other(term, true) = rule else { return None };
        let Node::Any(parts) = &terms[*term] else { return None };
        let unless = |part: &TermId| match (&terms[*part], named_value(terms, *part)) {
            (_, Some((variable, value, Relation::NotEqual))) => Some((variable, value)),
            (Node::Not(inner), _) if let Some((variable, value, Relation::Equal)) = named_value(terms, *inner) => {
                Some((variable, value))
            }
            _ => None,
        };
        let (_, value) = parts.iter().filter_map(unless).find(|(variable, _)| *variable == self.next[from])?;
        self.codes.iter().position(|code| i128::from(*code) == value)
    }

    /// `Some(None)` if the range always holds, and `None` if it is of no form that a leg can state.
    fn demand(&mut self, [from, to]: [usize; 2], Range { sum, low, high }: Range) -> Option<Option<Demand>> {
        let (low, high) = (low - sum.constant, high - sum.constant);
        let window = |sign: i128| {
            let ends = if sign > 0 { [low, high] } else { [-high, -low] };
            let [low, high] = ends.map(|end| end.clamp(Leg::FREE.0.into(), Leg::FREE.1.into()) as i32);
            (low, high)
        };
        let free = Leg { before: Leg::FREE, rise: Leg::FREE, after: Leg::FREE };
        let owners = &self.problem.model.owners;
        let (variable, leg) = match *sum.parts {
            [] => return Some((low > 0 || high < 0).then_some(Demand::Never)),
            [(only, sign @ (1 | -1))] => match self.node_of(only)? {
                node if node == to => (only, Leg { after: window(sign), ..free }),
                node if node == from => (only, Leg { before: window(sign), ..free }),
                _ => return None,
            },
            [(a, sign @ (1 | -1)), (b, other)] if other == -sign && owners[a] == owners[b] => {
                match [self.node_of(a)?, self.node_of(b)?] {
                    ends if ends == [to, from] => (a, Leg { rise: window(sign), ..free }),
                    ends if ends == [from, to] => (a, Leg { rise: window(-sign), ..free }),
                    _ => return None,
                }
            }
            _ => return None,
        };
        if !self.dimensions.contains_key(&owners[variable]) {
            let dimension = self.new_dimension(variable)?;
            self.dimensions.insert(owners[variable], (dimension, Vec::new()));
        }
        Some(Some(Demand::Leg(owners[variable], leg)))
    }

    fn node_of(&mut self, variable: VarId) -> Option<usize> {
        self.problem.model.lists_owning(variable).is_none().then_some(())?;
        let keys = || self.problem.model.array_of(variable).keys_of(variable);
        *self.known_nodes.entry(variable).or_insert_with(|| self.by_keys.get(&keys()).copied())
    }

    /// The dimension of a variable's array, with no limits yet but the domains.
    fn new_dimension(&mut self, member: VarId) -> Option<Dimension> {
        let (problem, nodes) = (self.problem, self.next.len());
        ((self.dimensions.len() + 1) * nodes * nodes <= MOST_LEGS).then_some(())?;
        let mut variables = vec![None; nodes];
        let mut windows = vec![(0, 0); nodes];
        for variable in problem.model.array_of(member).variables.clone() {
            let Some(node) = self.node_of(variable) else { continue };
            (problem.is_plain_range(variable) && problem.magnitude(variable) < WIDEST).then_some(())?;
            let domain = &problem.domains[variable];
            (variables[node], windows[node]) = (Some(variable), (domain.min() as i32, domain.max() as i32));
        }
        let legs = windows
            .iter()
            .flat_map(|before| windows.iter().map(|after| Leg { before: *before, rise: Leg::FREE, after: *after }));
        Some(Dimension { variables, legs: legs.collect(), is_reset: Vec::new(), allowed: Vec::new() })
    }

    /// Whether a node is always on the tour, and what comes after it does not depend on what came before.
    fn is_reset(&self, dimension: &Dimension, node: usize) -> bool {
        let nodes = self.next.len();
        let is_cut = |arc: usize| !self.is_allowed[arc] || dimension.legs[arc].rise == Leg::FREE;
        let is_fixed = dimension.variables[node].is_none_or(|it| self.problem.domains[it].size() == 1);
        let cuts = |first: usize, stride: usize| (0..nodes).all(|other| is_cut(first + other * stride));
        !self.is_allowed[node * nodes + node] && (is_fixed || cuts(node * nodes, 1) || cuts(node, nodes))
    }
}
