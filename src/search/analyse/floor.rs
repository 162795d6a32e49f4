//! The least that a cost can be, as far as that can be read off its parts without a search.

use super::{LinearForm, Problem, rows, tallies};
use crate::model::{Gather, Member, Node, TermId, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

/// `None` if the numbers are too large.
pub fn floor(problem: &Problem, cost: &LinearForm) -> Option<i128> {
    let terms = &problem.model.terms;
    LinearForm::reach(&cost.parts, terms)?;
    let mut parts = cost.parts.clone();
    cancel_spreads(problem, &mut parts);
    let mut total = cost.constant;
    // At most one truth of a row adds to the cost.
    let place_of =
        FxHashMap::from_iter(parts.iter().zip(0..).filter_map(|(it, place)| Some((terms.as_variable(it.1)?, place))));
    for row in if place_of.is_empty() { Vec::new() } else { rows(problem) } {
        let take = |truth: &VarId| place_of.get(truth).map_or(0, |place: &usize| std::mem::take(&mut parts[*place].0));
        total += row.truths.iter().map(take).chain((!row.is_exact).then_some(0)).min()?;
    }
    let least = |(factor, term): (i128, TermId)| {
        let (low, high) = reach(problem, term, cost.parts.len() <= 4);
        factor * if factor > 0 { low } else { high }
    };
    Some(total + parts.into_iter().map(least).sum::<i128>())
}

fn sure_values(members: &[Member]) -> impl Iterator<Item = TermId> {
    members.iter().filter(|member| member.when == TermId::TRUE).map(|member| member.value)
}

/// A maximum less a minimum is not negative if they share a member, so such a pair is taken out.
fn cancel_spreads(problem: &Problem, parts: &mut [(i128, TermId)]) {
    let members_of = |wanted: Gather, term: TermId| match &problem.model.terms[term] {
        Node::Gather(gather, members) if *gather == wanted => &members[..],
        _ => &[],
    };
    let mut maxima = FxHashMap::default();
    for (place, (_, term)) in parts.iter().enumerate().filter(|(_, (factor, _))| *factor > 0) {
        maxima.extend(sure_values(members_of(Gather::Max, *term)).map(|value| (value, place)));
    }
    for minimum in 0..parts.len() {
        if let Some(&maximum) = sure_values(members_of(Gather::Min, parts[minimum].1)).find_map(|it| maxima.get(&it)) {
            let common = parts[maximum].0.min(-parts[minimum].0).max(0);
            parts[maximum].0 -= common;
            parts[minimum].0 += common;
        }
    }
}

/// A term's bounds over the problem's domains. Looking for a packing reads every rule, so the caller must allow it.
fn reach(problem: &Problem, term: TermId, may_pack: bool) -> (i128, i128) {
    let terms = &problem.model.terms;
    let declared = terms.bounds(term);
    let own = match &terms[term] {
        Node::Variable(variable) => {
            Some((problem.domains[*variable].min().into(), problem.domains[*variable].max().into()))
        }
        Node::Element(key, options) if let Some(key) = terms.as_variable(*key) => {
            let possible = options.iter().filter(|(code, _)| problem.domains[key].contains((*code).into()));
            let bounds = possible.map(|(_, option)| terms.bounds(*option)).filter(|bounds| !bounds.is_empty());
            bounds.map(|bounds| (bounds.low, bounds.high)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        }
        Node::Gather(gather @ (Gather::Max | Gather::CountDistinct), members) if may_pack => {
            packed(problem, *gather, members)
                .map(|least| (least.clamp(declared.low, declared.high.max(declared.low)), declared.high))
        }
        _ => None,
    };
    own.unwrap_or((declared.low, declared.high))
}

/// If some members are items that must fit into the bins that their values name, the last bin that their total size
/// needs, or the number of bins.
fn packed(problem: &Problem, gather: Gather, members: &[Member]) -> Option<i128> {
    let members = FxHashSet::from_iter(sure_values(members).filter_map(|value| problem.model.terms.as_variable(value)));
    let needed = |(items, tallies): (Vec<(VarId, i128)>, Vec<tallies::Tally>)| {
        let is_packing = items.iter().all(|(item, size)| *size > 0 && members.contains(item));
        let bins = tallies::one_for_each_value(problem, &items, tallies).filter(|_| is_packing)?;
        let mut bins: Vec<_> =
            bins.iter().map(|bin| bin.rest.is_empty().then_some((bin.value, bin.high))).collect::<Option<_>>()?;
        if gather == Gather::CountDistinct {
            bins.sort_by_key(|(_, room)| -room);
            bins.iter_mut().zip(1..).for_each(|((value, _), count)| *value = count);
        }
        let mut left: i128 = items.iter().map(|(_, size)| size).sum();
        let is_last = |(_, room): &(i128, i128)| {
            left -= room;
            left <= 0
        };
        Some(bins.into_iter().find(is_last)?.0)
    };
    tallies::of_rules(problem).into_iter().filter_map(needed).max()
}
