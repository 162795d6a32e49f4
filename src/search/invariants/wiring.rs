//! Chooses the gates for a problem.

use super::gate::{Edge, Gate, Node, UNFILLED};
use super::{InvariantGraph, NOT_BROKEN};
use crate::model::{Arithmetic, Gather, Member, Node as Term, Relation, TermId, VarId};
use crate::search::analyse::{Definition, LinearForm, Problem, Rule, Supports, named_value};

/// No value, and no sum of a gate, is further from zero, so the difference of two fits.
const LARGEST: i128 = 1 << 61;
const MOST_NODES: usize = 3_000_000;
/// Size limits: the range of a `Gate::Asked` variable, the entries of one table, and the entries of all the tables or
/// of all the tallies.
const WIDEST_ASKED: i64 = 4096;
const LARGEST_TABLE: i128 = 1 << 14;
const MOST_ENTRIES: usize = 8_000_000;
const UNWIRED: u32 = u32::MAX;

/// How the graph treats the cost.
#[derive(Clone, Copy)]
pub enum Cost {
    Ignored,
    Measured(TermId),
    /// Measured, and held below a bound by rules.
    Limited(TermId),
}

/// `low <= constant + sum of factor * node <= high`, or with `inside` false, the opposite.
struct Range {
    edges: Vec<Edge>,
    low: i64,
    high: i64,
    inside: bool,
}

struct Wirer<'p> {
    problem: &'p Problem,
    supports: Supports,
    graph: InvariantGraph,
}

impl InvariantGraph {
    /// Builds the graph, with each input at its least value. `None` if the problem, or some number in it, is too large.
    pub fn new(problem: &Problem, cost: Cost, definitions: &[Definition]) -> Option<InvariantGraph> {
        let terms = &problem.model.terms;
        if problem.rules.len() > MOST_NODES {
            return None;
        }
        let graph = InvariantGraph {
            model: problem.model.clone(),
            inputs: problem.roots(),
            nodes: Vec::new(),
            users: Vec::new(),
            operands: Vec::new(),
            askers: Vec::new(),
            places: vec![UNWIRED; terms.count()],
            reach: Vec::new(),
            tables: Vec::new(),
            tallies: Vec::new(),
            first_rule: usize::MAX,
            ceilings: 0,
            cost: None,
            agenda: Vec::new(),
            waiting: 0,
            changes: Vec::new(),
            moved_tallies: Vec::new(),
            added_penalty: 0.0,
            weights: Vec::new(),
            broken_places: Vec::new(),
            surcharges: Vec::new(),
            broken: Vec::new(),
            work: 0,
        };
        let mut wirer = Wirer { problem, supports: Supports::of(terms), graph };
        wirer.add_variables()?;
        for definition in definitions {
            wirer.define(definition)?;
        }
        let mut rules = problem.rules.iter().map(|rule| wirer.rule(rule)).collect::<Option<Vec<_>>>()?;
        if let Cost::Measured(term) | Cost::Limited(term) = cost {
            wirer.graph.cost = Some(wirer.term(term).filter(|_| !terms.bounds(term).partial)? as usize);
        }
        if let Cost::Limited(term) = cost {
            let ceilings = wirer.ceilings(term)?;
            wirer.graph.ceilings = ceilings.len();
            let no_limit = Gate::Distance { low: i64::MIN, high: i64::MAX };
            rules.extend(ceilings.into_iter().map(|node| (no_limit, vec![Edge { node, factor: 1 }])));
        }
        wirer.add_rules(rules);
        Some(wirer.finish())
    }
}

fn fitted(number: i128) -> Option<i64> {
    (number.abs() <= LARGEST).then_some(number as i64)
}

impl Wirer<'_> {
    /// Adds a node and returns its index. Its input starts as `constant` plus the contributions of its edges.
    fn add(&mut self, gate: Gate, edges: Vec<Edge>, constant: i64, reach: (i64, i64)) -> u32 {
        let graph = &mut self.graph;
        let mut input = constant;
        let mut depth = 0;
        for edge in &edges {
            let operand = &graph.nodes[edge.node as usize];
            depth = depth.max(operand.depth + 1);
            if let Gate::Repeats = gate {
                let tally = &mut graph.tallies[(edge.factor + operand.value) as usize];
                input += i64::from(*tally > 0);
                *tally += 1;
            } else {
                input = input.wrapping_add(edge.factor.wrapping_mul(operand.value));
            }
        }
        let place = graph.nodes.len();
        graph.nodes.push(Node { gate, input, value: 0, depth, users: 0..0, is_waiting: false });
        graph.nodes[place].value = graph.output(place);
        graph.operands.push(edges);
        graph.reach.push(reach);
        place as u32
    }

    fn add_variables(&mut self) -> Option<()> {
        let Problem { domains, aliases, .. } = self.problem;
        for domain in domains.iter() {
            let reach = (fitted(domain.min().into())?, fitted(domain.max().into())?);
            self.add(Gate::Sum, Vec::new(), domain.min(), reach);
        }
        for (variable, alias) in aliases.iter().enumerate().filter(|(variable, alias)| alias.root != *variable) {
            self.feed(variable, Edge { node: alias.root as u32, factor: alias.sign }, alias.offset);
        }
        Some(())
    }

    /// Computes a defined variable from its equation, clamped to its domain. The equation stays a rule, which is broken
    /// whenever the clamping takes effect.
    fn define(&mut self, Definition { variable, parts, constant }: &Definition) -> Option<()> {
        let (least, greatest) = LinearForm::reach(parts, &self.problem.model.terms)?;
        fitted(least).and(fitted(greatest))?;
        let (low, high) = self.graph.reach[*variable];
        let edges = self.edges(parts.iter().copied())?;
        let node = self.add(Gate::Clamp { low, high }, edges, fitted(*constant)?, (low, high));
        self.feed(*variable, Edge { node, factor: 1 }, 0);
        Some(())
    }

    /// Makes a variable follow another node, as `factor * node + offset`. No node may have read the variable yet.
    fn feed(&mut self, variable: VarId, edge: Edge, offset: i64) {
        let Node { value, depth, .. } = self.graph.nodes[edge.node as usize];
        let node = &mut self.graph.nodes[variable];
        node.value = edge.factor * value + offset;
        node.input = node.value;
        node.depth = depth + 1;
        self.graph.operands[variable].push(edge);
    }

    fn term(&mut self, term: TermId) -> Option<u32> {
        if self.graph.places[term.index()] == UNWIRED {
            self.graph.places[term.index()] = crate::base::stack::with_stack(|| self.new_term(term))?;
        }
        Some(self.graph.places[term.index()])
    }

    fn new_term(&mut self, term: TermId) -> Option<u32> {
        let terms = &self.problem.model.terms;
        let bounds = Some(terms.bounds(term)).filter(|_| self.graph.nodes.len() < MOST_NODES)?;
        let reach = if bounds.is_empty() { (0, 0) } else { (fitted(bounds.low)?, fitted(bounds.high)?) };
        let mut operands = Vec::new();
        terms[term].each_operand(|operand| operands.push(operand));
        let is_total = operands.iter().all(|operand| !terms.bounds(*operand).partial);
        let (gate, edges, constant) = match terms[term] {
            Term::Variable(variable) => return Some(variable as u32),
            Term::Constant(_) => (Gate::Sum, Vec::new(), reach.0),
            _ if let Some(wired) = self.answer(term).or_else(|| self.table(term)) => wired,
            Term::Sum(ref parts) if is_total => {
                (Gate::Sum, self.edges(parts.iter().map(|(factor, part)| ((*factor).into(), *part)))?, 0)
            }
            Term::Not(inner) => (Gate::Sum, self.edges([(-1, inner)])?, 1),
            Term::Abs(inner) if is_total => (Gate::Abs, self.edges([(1, inner)])?, 0),
            Term::Arithmetic(Arithmetic::Multiply, a, b) if is_total => {
                (Gate::Product(self.term(a)?, self.term(b)?), self.edges([(0, a), (0, b)])?, 0)
            }
            Term::Gather(Gather::CountDistinct, ref members) if let Some(node) = self.repeats(members) => {
                (Gate::Sum, vec![Edge { node, factor: -1 }], members.len() as i64)
            }
            _ if let Some(Range { edges, low, high, inside }) = self.range(term) => {
                (Gate::Between { low, high, inside }, edges, 0)
            }
            ref node => {
                let work = match node {
                    Term::Element(..) | Term::If(..) => 4,
                    Term::Table(_, rows) => rows.len() / 2,
                    _ => 3 * operands.len(),
                };
                let edges = self.edges(operands.into_iter().map(|operand| (0, operand)))?;
                (Gate::General { term, work: work as u32 }, edges, 0)
            }
        };
        Some(self.add(gate, edges, constant, reach))
    }

    fn edges(&mut self, parts: impl IntoIterator<Item = (i128, TermId)>) -> Option<Vec<Edge>> {
        parts.into_iter().map(|(factor, term)| Some(Edge { node: self.term(term)?, factor: fitted(factor)? })).collect()
    }

    fn answer(&mut self, term: TermId) -> Option<(Gate, Vec<Edge>, i64)> {
        let (variable, value, relation) = named_value(&self.problem.model.terms, term)?;
        let graph = &mut self.graph;
        let (low, high) = graph.reach[variable];
        let value = fitted(value).filter(|value| (low..=high).contains(value) && high - low < WIDEST_ASKED)?;
        let node = &mut graph.nodes[variable];
        let first = if let Gate::Asked { first } = node.gate { first } else { graph.askers.len() as i64 - low };
        let length = graph.askers.len().max((first + high + 1) as usize);
        (length <= MOST_ENTRIES / 4).then(|| graph.askers.resize(length, Vec::new()))?;
        node.gate = Gate::Asked { first };
        let has_value = node.value == value;
        graph.askers[(first + value) as usize].push(graph.nodes.len() as u32);
        let gate = Gate::Answer { value, is_equal: relation == Relation::Equal };
        Some((gate, vec![Edge { node: variable as u32, factor: 0 }], has_value.into()))
    }

    fn table(&mut self, term: TermId) -> Option<(Gate, Vec<Edge>, i64)> {
        let variables = self.supports.of_compound(&self.problem.model.terms, term)?;
        let mut edges = Vec::new();
        let mut first = self.graph.tables.len() as i64;
        let mut size = 1;
        for variable in variables {
            let (low, high) = self.graph.reach[variable];
            edges.push(Edge { node: variable as u32, factor: size });
            first = first.wrapping_sub(low.wrapping_mul(size));
            size = Some(i128::from(size) * i128::from(high - low + 1)).filter(|size| *size <= LARGEST_TABLE)? as i64;
        }
        let length = Some(self.graph.tables.len() + size as usize).filter(|length| *length <= MOST_ENTRIES)?;
        self.graph.tables.resize(length, UNFILLED);
        Some((Gate::Table(term), edges, first))
    }

    /// Reads a truth as a test of whether a weighted sum of nodes lies in a range, if it is one.
    fn range(&mut self, term: TermId) -> Option<Range> {
        let terms = &self.problem.model.terms;
        let is_total = |term: &TermId| !terms.bounds(*term).partial;
        let (edges, low, high, inside) = match &terms[term] {
            Term::Compare(relation, a, b) if is_total(a) && is_total(b) => {
                let (low, high) = match relation {
                    Relation::Equal | Relation::NotEqual => (0, 0),
                    Relation::Less => (i64::MIN, -1),
                    Relation::AtMost => (i64::MIN, 0),
                };
                (self.edges([(1, *a), (-1, *b)])?, low, high, *relation != Relation::NotEqual)
            }
            Term::Within(inner, set) if is_total(inner) && set.runs().len() == 1 => {
                (self.edges([(1, *inner)])?, set.min(), set.max(), true)
            }
            Term::All(parts) => (self.edges(parts.iter().map(|part| (1, *part)))?, parts.len() as i64, i64::MAX, true),
            Term::Any(parts) => (self.edges(parts.iter().map(|part| (1, *part)))?, i64::MIN, 0, false),
            Term::Gather(Gather::AllDifferent, members) => {
                (vec![Edge { node: self.repeats(members)?, factor: 1 }], i64::MIN, 0, true)
            }
            _ => return None,
        };
        Some(Range { edges, low, high, inside })
    }

    fn repeats(&mut self, members: &[Member]) -> Option<u32> {
        let terms = &self.problem.model.terms;
        let is_plain = |member: &Member| member.when == TermId::TRUE && !terms.bounds(member.value).partial;
        members.iter().all(is_plain).then_some(())?;
        let edges = self.edges(members.iter().map(|member| (0, member.value)))?;
        let edges = self.tallied(edges)?;
        Some(self.add(Gate::Repeats, edges, 0, (0, members.len() as i64)))
    }

    /// Allocates the tallies of a `Gate::Repeats`. Each edge's factor comes in as the member's offset, and goes out as
    /// the index of its tally for the value 0.
    fn tallied(&mut self, mut edges: Vec<Edge>) -> Option<Vec<Edge>> {
        let graph = &mut self.graph;
        let low = edges.iter().map(|edge| graph.reach[edge.node as usize].0 + edge.factor).min()?;
        let high = edges.iter().map(|edge| graph.reach[edge.node as usize].1 + edge.factor).max()?;
        let first = graph.tallies.len();
        let length = usize::try_from(i128::from(high) - i128::from(low)).ok()?.checked_add(first + 1)?;
        (length <= MOST_ENTRIES).then(|| graph.tallies.resize(length, 0))?;
        for edge in &mut edges {
            edge.factor += first as i64 - low;
        }
        Some(edges)
    }

    fn rule(&mut self, rule: &Rule) -> Option<(Gate, Vec<Edge>)> {
        let edge = |variable: VarId, factor: i64| Some(Edge { node: variable as u32, factor: fitted(factor.into())? });
        let terms = &self.problem.model.terms;
        Some(match rule {
            Rule::Differ { a, b, offset } => {
                (Gate::Between { low: *offset, high: *offset, inside: true }, vec![edge(*a, 1)?, edge(*b, -1)?])
            }
            Rule::Distinct(members) => {
                let edges = members.iter().map(|(variable, offset)| edge(*variable, *offset)).collect::<Option<_>>()?;
                (Gate::Repeats, self.tallied(edges)?)
            }
            Rule::Linear { parts, low, high } => {
                let (least, greatest) = LinearForm::reach(parts, terms)?;
                fitted(least).and(fitted(greatest))?;
                (Gate::Distance { low: fitted(*low)?, high: fitted(*high)? }, self.edges(parts.iter().copied())?)
            }
            Rule::Other(term, holds) => {
                match self.supports.of_compound(terms, *term).map_or_else(|| self.range(*term), |_| None) {
                    Some(Range { edges, low, high, inside }) if inside == *holds => {
                        (Gate::Distance { low, high }, edges)
                    }
                    Some(Range { edges, low, high, .. }) => (Gate::Between { low, high, inside: true }, edges),
                    None => (Gate::Distance { low: (*holds).into(), high: (*holds).into() }, self.edges([(1, *term)])?),
                }
            }
        })
    }

    /// The nodes that must each stay below a bound on the cost. A maximum has one for each member, so that a search
    /// sees progress before the last of them comes down.
    fn ceilings(&mut self, cost: TermId) -> Option<Vec<u32>> {
        let terms = &self.problem.model.terms;
        match &terms[cost] {
            Term::Gather(Gather::Max, members) if members.iter().all(|member| member.when == TermId::TRUE) => {
                members.iter().map(|member| self.term(member.value)).collect()
            }
            _ => Some(vec![self.term(cost)?]),
        }
    }

    /// Adds a node for each rule. Its first weight is the inverse of its typical factor, so that changing a typical
    /// operand by 1 changes the penalty by about 1.
    fn add_rules(&mut self, rules: Vec<(Gate, Vec<Edge>)>) {
        self.graph.first_rule = self.graph.nodes.len();
        for (gate, edges) in rules {
            let step = if let Gate::Distance { .. } = gate { self.step(&edges) } else { 1.0 };
            let node = self.add(gate, edges, 0, (0, i64::MAX));
            self.graph.weights.push(1.0 / step);
            let is_equation = matches!(gate, Gate::Distance { low, high } if low == high);
            self.graph.surcharges.push(if is_equation { step - 1.0 } else { 0.0 });
            self.graph.broken_places.push(NOT_BROKEN);
            self.graph.changes.push(super::Change { node, input: 0, value: 0 });
        }
        self.graph.keep();
    }

    /// The mean magnitude of the edges' factors. If the only edge comes from a sum, that sum's edges are used instead.
    fn step(&self, edges: &[Edge]) -> f64 {
        let edges = match *edges {
            [only] if matches!(self.graph.nodes[only.node as usize].gate, Gate::Sum) => {
                &self.graph.operands[only.node as usize]
            }
            _ => edges,
        };
        (edges.iter().map(|edge| edge.factor.abs() as f64).sum::<f64>() / edges.len().max(1) as f64).max(1.0)
    }

    /// Builds the edges from each node to its users, and drops the inputs that are fixed or computed.
    fn finish(self) -> InvariantGraph {
        let mut graph = self.graph;
        let InvariantGraph { nodes, operands, users, reach, inputs, .. } = &mut graph;
        inputs.retain(|variable| operands[*variable].is_empty() && reach[*variable].0 < reach[*variable].1);
        let is_fed: Vec<bool> = nodes.iter().map(|node| !matches!(node.gate, Gate::Answer { .. })).collect();
        let is_constant = |edge: &Edge| {
            operands[edge.node as usize].is_empty() && reach[edge.node as usize].0 == reach[edge.node as usize].1
        };
        let edges = || {
            let fed = operands.iter().zip(0u32..).filter(|(_, user)| is_fed[*user as usize]);
            fed.flat_map(|(edges, user)| edges.iter().map(move |edge| (user, edge)))
                .filter(|(_, edge)| !is_constant(edge))
        };
        for (_, edge) in edges() {
            nodes[edge.node as usize].users.end += 1;
        }
        let mut count = 0;
        for node in nodes.iter_mut() {
            let length = node.users.end;
            node.users = count..count;
            count += length;
        }
        users.resize(count as usize, Edge::default());
        for (user, edge) in edges() {
            let end = &mut nodes[edge.node as usize].users.end;
            users[*end as usize] = Edge { node: user, factor: edge.factor };
            *end += 1;
        }
        let deepest = nodes.iter().map(|node| node.depth).max().unwrap_or(0);
        graph.agenda.resize(deepest as usize + 1, Vec::new());
        graph
    }
}
