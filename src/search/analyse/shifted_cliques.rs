//! Replaces a great many `a != b + offset` by the few `all_different` that they spell out.

use super::{Problem, Rule};
use crate::model::VarId;
use crate::search::tuning::Tuning;

/// The most look-ups for each rule of the problem, which keeps the time linear.
const LOOKS_FOR_EACH: usize = 3;
/// With larger offsets, a member's value might leave the range of a variable.
const MODEST: i64 = 1 << 30;

/// `a != other + offset`, in the list of `a`, which is the earlier variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Link {
    other: u32,
    offset: i32,
}

fn link_of(problem: &Problem, rule: &Rule) -> Option<(VarId, Link)> {
    let Rule::Differ { a, b, offset } = *rule else { return None };
    let is_modest = |variable: VarId| problem.magnitude(variable) < MODEST.into();
    let offset = if a < b { offset } else { -offset };
    (offset.abs() < MODEST && is_modest(a) && is_modest(b))
        .then(|| (a.min(b), Link { other: a.max(b) as u32, offset: offset as i32 }))
}

pub fn gather(problem: &mut Problem, tuning: &Tuning) {
    if problem.rules.len() < tuning.fewest_rules_to_gather {
        return;
    }
    let mut links = vec![Vec::new(); problem.domains.len()];
    for (variable, link) in problem.rules.iter().filter_map(|rule| link_of(problem, rule)) {
        links[variable].push(link);
    }
    for list in &mut links {
        list.sort_unstable();
        list.dedup();
    }
    let mut is_covered: Vec<Vec<bool>> = links.iter().map(|list| vec![false; list.len()]).collect();
    let mut looks_left = LOOKS_FOR_EACH * problem.rules.len();
    let mut cliques = Vec::new();
    for (first, list) in links.iter().enumerate() {
        for seed in 0..(list.len() + 2).saturating_sub(tuning.smallest_gathered_clique) {
            if is_covered[first][seed] || looks_left == 0 {
                continue;
            }
            let mut members = vec![Link { other: first as u32, offset: 0 }];
            let mut used: Vec<(u32, u32)> = Vec::new();
            for candidate in &list[seed..] {
                let find = |member: &Link| {
                    let wanted = Link { other: candidate.other, offset: candidate.offset - member.offset };
                    Some((member.other, links[member.other as usize].binary_search(&wanted).ok()? as u32))
                };
                let before = used.len();
                used.extend(members.iter().map_while(find));
                looks_left = looks_left.saturating_sub(used.len() - before + 1);
                if used.len() - before == members.len() { members.push(*candidate) } else { used.truncate(before) }
            }
            if members.len() >= tuning.smallest_gathered_clique {
                for (variable, place) in used {
                    is_covered[variable as usize][place as usize] = true;
                }
                cliques.push(Rule::Distinct(
                    members.iter().map(|link| (link.other as usize, link.offset.into())).collect(),
                ));
            }
        }
    }
    if !cliques.is_empty() {
        let is_gathered = |(variable, link): (VarId, Link)| {
            links[variable].binary_search(&link).is_ok_and(|place| is_covered[variable][place])
        };
        let mut rules = std::mem::take(&mut problem.rules);
        rules.retain(|rule| !link_of(problem, rule).is_some_and(is_gathered));
        rules.extend(cliques);
        rules.shrink_to_fit();
        problem.rules = rules;
    }
}
