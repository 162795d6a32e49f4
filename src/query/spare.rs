//! The instances that a unique puzzle can do without.

use super::Settings;
use super::selectors::{Allowance, Selectors, Trial};
use crate::base::budget::Budget;
use crate::model::Model;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use std::sync::Arc;

pub struct Spare {
    /// The instances that can each be removed alone, with the solution still unique. In file order.
    pub alone: Vec<usize>,
    /// A maximal set of instances that can all be removed together.
    pub together: Vec<usize>,
    pub candidates: usize,
}

/// Finds the redundant instances of the constraint with this name. `solution` must be the puzzle's only solution.
/// `None` if stopped.
pub fn spare(model: &Arc<Model>, constraint: &str, solution: &[i64], settings: &Settings) -> Option<Spare> {
    let (mut clues, rules): (Vec<usize>, Vec<usize>) = (0..model.instances.len())
        .partition(|instance| &*model.constraint_of(model.instances[*instance]).name == constraint);
    // Which set can go together depends on the order in which they are tried.
    if let Some(seed) = settings.seed {
        clues.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
    }
    let mut selectors = Selectors::of_instances(model, &clues, &Vec::new(), settings);
    for rule in &rules {
        selectors.lowering.require(model.instances[*rule].term);
    }
    selectors.forbid(solution);

    // A set of clues keeps the puzzle unique exactly when it clashes with there being another solution.
    let mut allowance = Allowance { stop: &settings.stop, budget: Budget::UNLIMITED };
    let Trial::Clash(mut kept) = selectors.try_out(&clues, &mut allowance)? else { return None };
    if !selectors.extract_mus(&[], &mut kept, &mut allowance, |_, _, _, _| {}) {
        return None;
    }
    kept.sort_unstable();
    clues.sort_unstable();
    let together: Vec<usize> = clues.iter().copied().filter(|clue| kept.binary_search(clue).is_err()).collect();
    let mut alone = together.clone();
    for clue in kept {
        let kept_too = clues.iter().filter(|other| **other != clue && together.binary_search(other).is_err());
        let others = Vec::from_iter(together.iter().chain(kept_too).copied());
        if let Trial::Clash(_) = selectors.try_out(&others, &mut allowance)? {
            alone.push(clue);
        }
    }
    alone.sort_unstable();
    Some(Spare { alone, together, candidates: clues.len() })
}
