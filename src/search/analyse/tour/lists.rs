//! What a tour needs to know when it is that of a list variable: which list each node is in, and sums over one list.

use super::successors::{MOST_LEGS, Reader, Reads, WIDEST};
use super::supposing::Supposing;
use super::{Dimension, Leg, Window};
use crate::model::{Case, IntSet, Lists, Relation, TermId, VarId};
use crate::search::analyse::{Rule, named_value};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::ops::Range;

/// Further kinds of sum are left to the invariant graph.
const MOST_SUMS: usize = 4;
const ANYWHERE: Window = (-WIDEST as i32, WIDEST as i32);

/// The parts of a sum that count for the values in one list, each with its node, factor, conditions and value. Rules
/// on different lists are alike if they have the same.
type Body = Vec<(usize, i128, Vec<TermId>, TermId)>;

/// A rule that limits a sum over one list.
struct Limit {
    rule: usize,
    list: usize,
    /// What the arcs out of the list's head add, and those into its end, by the node at their other end.
    first: Vec<i128>,
    last: Vec<i128>,
    low: i128,
    high: i128,
}

/// A dimension without variables that starts afresh at each head, where it is 0. `leg` is asked for all other arcs.
fn dimension(lists: &Lists, allowed: Vec<IntSet>, leg: impl Fn(usize, usize) -> Leg) -> Dimension {
    let nodes = lists.next.len();
    Dimension {
        variables: vec![None; nodes],
        legs: (0..nodes * nodes).map(|arc| leg(arc / nodes, arc % nodes)).collect(),
        is_reset: (0..nodes).map(|node| node >= lists.value_count).collect(),
        allowed,
    }
}

/// The leg of an arc that adds `amount`. At the end of a list, the total must lie in `limits`.
fn adding(lists: &Lists, [from, to]: [usize; 2], amount: i128, (low, high): (i128, i128)) -> Leg {
    let window = |low: i128, high: i128| (low.clamp(-WIDEST, WIDEST) as i32, high.clamp(-WIDEST, WIDEST) as i32);
    match [from, to].map(|node| node < lists.value_count) {
        [true, true] if from != to => Leg { before: ANYWHERE, rise: window(amount, amount), after: ANYWHERE },
        [true, false] => Leg { before: window(low - amount, high - amount), rise: Leg::FREE, after: (0, 0) },
        [false, true] => Leg { before: (0, 0), rise: Leg::FREE, after: window(amount, amount) },
        _ => Leg { before: (0, 0), rise: Leg::FREE, after: (0, 0) },
    }
}

impl Reader<'_> {
    /// The dimensions that hold the labels and the positions to their domains, where rules have narrowed those.
    pub(super) fn restrictions(&mut self, lists: &Lists) -> Vec<Dimension> {
        let mut dimensions = Vec::new();
        if let Some(allowed) = self.narrowed(&lists.labels, lists.count()) {
            let label = |from: usize| from.saturating_sub(lists.value_count) as i128;
            dimensions
                .push(dimension(lists, allowed, |from, to| adding(lists, [from, to], label(from), (-WIDEST, WIDEST))));
        }
        if let Some(allowed) = self.narrowed(&lists.positions, 0) {
            dimensions.push(dimension(lists, allowed, |from, to| adding(lists, [from, to], 1, (-WIDEST, WIDEST))));
        }
        dimensions
    }

    /// The domains of one variable for each value, if any is narrower than declared. A value whose domain lacks
    /// `absent` may then not be left out.
    fn narrowed(&mut self, variables: &Range<VarId>, absent: usize) -> Option<Vec<IntSet>> {
        let domains = &self.problem.domains[variables.clone()];
        let declared = self.problem.model.array_of(variables.clone().next()?).domain.size() as u64;
        for (node, domain) in domains.iter().enumerate() {
            self.is_allowed[node * (self.next.len() + 1)] &= domain.contains(absent as i128);
        }
        let lacks_more = |domain: &IntSet| domain.size() + u64::from(!domain.contains(absent as i128)) < declared;
        let is_absence_declared = (absent as u64) < declared;
        let is_narrowed =
            |domain: &IntSet| if is_absence_declared { lacks_more(domain) } else { domain.size() < declared };
        domains.iter().any(is_narrowed).then(|| domains.to_vec())
    }

    /// Takes over the rules that limit a sum over one list, such as its load or its length. Each kind of sum becomes a
    /// dimension.
    pub(super) fn sums_over_lists(&mut self, lists: &Lists, is_left: &mut [bool]) -> Vec<Dimension> {
        let mut kinds: IndexMap<Body, Vec<Limit>, FxBuildHasher> = IndexMap::default();
        for rule in (0..is_left.len()).filter(|rule| is_left[*rule]) {
            if let Some((body, limit)) = self.limit(lists, rule) {
                kinds.entry(body).or_default().push(limit);
            }
        }
        let mut dimensions = Vec::new();
        for (body, limits) in kinds.into_iter().take(MOST_SUMS.min(MOST_LEGS / self.next.len().pow(2))) {
            // A second rule on a list joins the first if it differs only in its bounds.
            let mut by_list: Vec<Option<Limit>> = (0..lists.count()).map(|_| None).collect();
            let mut taken = Vec::new();
            for limit in limits {
                let rule = limit.rule;
                match &mut by_list[limit.list] {
                    Some(known) if (&known.first, &known.last) != (&limit.first, &limit.last) => continue,
                    Some(known) => (known.low, known.high) = (known.low.max(limit.low), known.high.min(limit.high)),
                    none => *none = Some(limit),
                }
                taken.push(rule);
            }
            if let Some(dimension) = self.dimension_of_sum(lists, &body, &by_list) {
                dimensions.push(dimension);
                taken.into_iter().for_each(|rule| is_left[rule] = false);
            }
        }
        dimensions
    }

    fn limit(&mut self, lists: &Lists, rule: usize) -> Option<(Body, Limit)> {
        let (problem, nodes) = (self.problem, self.next.len());
        let Rule::Linear { parts, low, high } = &problem.rules[rule] else { return None };
        let labelled =
            |part: TermId| problem.model.case_in_sum(part).filter(|(it, _)| lists.labels.contains(&it.variable));
        let list = parts.iter().find_map(|(_, part)| labelled(*part))?.0.list;
        let mut limit = Limit { rule, list, first: vec![0; nodes], last: vec![0; nodes], low: *low, high: *high };
        let mut body = Body::new();
        for &(factor, part) in parts {
            if let Some((Case { variable, list: own, conditions }, value)) = labelled(part) {
                (own == list).then_some(())?;
                body.push((variable - lists.labels.start, factor, conditions.to_vec(), value));
                continue;
            }
            let Reads::One(from) = self.reads[part.index()] else { return None };
            let targets = match named_value(&problem.model.terms, part) {
                Some((_, to, Relation::Equal)) if (0..nodes as i128).contains(&to) => to as usize..to as usize + 1,
                _ => 0..nodes,
            };
            for (to, amount) in self.each_arc(from as usize, targets, |it| it.constant(part)?.checked_mul(factor))? {
                (amount.abs() < WIDEST).then_some(())?;
                match amount {
                    0 => {}
                    _ if from as usize == lists.head(list) => limit.first[to] += amount,
                    _ if to == lists.end(list) && (from as usize) < lists.value_count => {
                        limit.last[from as usize] += amount
                    }
                    _ => return None,
                }
            }
        }
        body.sort_unstable();
        // A rule is scaled so that its first factor is positive, and which part comes first differs between lists.
        if body[0].1 < 0 {
            body.iter_mut().for_each(|part| part.1 *= -1);
            limit.first.iter_mut().chain(&mut limit.last).for_each(|amount| *amount *= -1);
            (limit.low, limit.high) = (-limit.high, -limit.low);
        }
        Some((body, limit))
    }

    fn dimension_of_sum(&mut self, lists: &Lists, body: &Body, limits: &[Option<Limit>]) -> Option<Dimension> {
        let nodes = self.next.len();
        let mut amounts = vec![0i64; nodes * nodes];
        for (node, factor, conditions, value) in body {
            let amount = |supposing: &mut Supposing<'_>| {
                let holds = conditions.iter().try_fold(1, |holds, it| Some(holds * supposing.constant(*it)?))?;
                if holds == 0 { Some(0) } else { supposing.constant(*value)?.checked_mul(*factor) }
            };
            for (to, amount) in self.each_arc(*node, 0..nodes, amount)? {
                amounts[node * nodes + to] += i64::from(i32::try_from(amount).ok()?);
            }
        }
        let limit = |list: usize| limits[list].as_ref();
        let amount = |from: usize, to: usize| match (from.checked_sub(lists.value_count), to >= lists.value_count) {
            (Some(list), _) => limit(list).map_or(0, |limit| limit.first[to]),
            (None, is_end) => {
                let last = is_end.then(|| limit(lists.ending_at(to))).flatten().map_or(0, |limit| limit.last[from]);
                i128::from(amounts[from * nodes + to]) + last
            }
        };
        let greatest = |from: usize| (0..nodes).map(|to| amount(from, to).abs()).max().unwrap_or(0);
        ((0..nodes).map(greatest).sum::<i128>() < WIDEST).then_some(())?;
        limits.iter().flatten().all(|limit| limit.low <= limit.high).then_some(())?;
        for Limit { list, first, low, high, .. } in limits.iter().flatten() {
            let end = lists.end(*list);
            self.is_allowed[lists.head(*list) * nodes + end] &= (low..=high).contains(&&first[end]);
        }
        let window = |to: usize| (to >= lists.value_count).then(|| limit(lists.ending_at(to))).flatten();
        let window = |to: usize| window(to).map_or((-2 * WIDEST, 2 * WIDEST), |limit| (limit.low, limit.high));
        Some(dimension(lists, Vec::new(), |from, to| adding(lists, [from, to], amount(from, to), window(to))))
    }
}
