//! Whether turning every domain end for end maps solutions to solutions, as mirroring a board does.

use super::{LinearForm, Problem, Rule};
use crate::model::{Gather, Node, TermId, VarId};
use rustc_hash::FxHashSet;

/// Variables with offsets that must all differ, in a form that does not depend on how they were written.
type Signature = Vec<(VarId, i128)>;

pub fn is_mirror_symmetric(problem: &Problem) -> bool {
    // The reflection maps a value `v` to `ends - v`.
    let ends =
        |variable: VarId| i128::from(problem.domains[variable].min()) + i128::from(problem.domains[variable].max());
    let is_symmetric =
        |variable: &VarId| problem.domains[*variable].mapped(-1, ends(*variable) as i64) == problem.domains[*variable];
    if !problem.variables.iter().all(is_symmetric) {
        return false;
    }
    let terms = &problem.model.terms;
    // The reflection maps a sum of variables `s` to `sum_ends - s`.
    let sum_ends = |parts: &[(i128, TermId)]| {
        parts.iter().try_fold(0i128, |total, (factor, term)| {
            total.checked_add(factor.checked_mul(ends(terms.as_variable(*term)?))?)
        })
    };
    let mut signatures: FxHashSet<Signature> = FxHashSet::default();
    for rule in &problem.rules {
        match rule {
            Rule::Differ { a, b, offset } => {
                signatures.insert(signature(problem, &[(*a, 0), (*b, *offset)]));
            }
            Rule::Distinct(members) => {
                signatures.insert(signature(problem, members));
            }
            Rule::Linear { parts, low, high } if sum_ends(parts) == Some(low + high) => {}
            Rule::Other(term, _) if let Node::Gather(Gather::AllDifferent, members) = &terms[*term] => {
                let member_ends = members.iter().map(|member| {
                    let form = LinearForm::of(terms, &[(1, member.value)])
                        .filter(|_| member.when == TermId::TRUE && !terms.bounds(member.value).partial)?;
                    sum_ends(&form.parts)?.checked_add(2 * form.constant)
                });
                if member_ends.reduce(|a, b| a.filter(|_| a == b)).flatten().is_none() {
                    return false;
                }
            }
            _ => return false,
        }
    }
    let mirrored = |signature: &Signature| {
        canonical(signature.iter().map(|&(variable, offset)| (variable, -offset - ends(variable))).collect())
    };
    signatures.iter().all(|signature| signatures.contains(&mirrored(signature)))
}

fn signature(problem: &Problem, members: &[(VarId, i64)]) -> Signature {
    let rooted = |&(variable, offset): &(VarId, i64)| match problem.aliases[variable] {
        alias if alias.sign == 1 => (alias.root, i128::from(offset) + i128::from(alias.offset)),
        _ => (variable, offset.into()),
    };
    canonical(members.iter().map(rooted).collect())
}

fn canonical(mut members: Signature) -> Signature {
    members.sort_unstable();
    let base = members[0].1;
    for (_, offset) in &mut members {
        *offset -= base;
    }
    members
}
