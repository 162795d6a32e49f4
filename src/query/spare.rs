//! The instances that a unique puzzle can do without.

use super::Settings;
use super::selection::{Allowance, Selection, Trial};
use crate::budget::Budget;
use crate::model::{IntSet, Model};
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
    let mut selection = Selection::new(model, &clues, &Vec::new(), settings);
    let lowering = &mut selection.lowering;
    for rule in &rules {
        lowering.require(model.instances[*rule].term);
    }
    let same = lowering
        .facts_of(&model.visible_variables().map(|variable| (variable, IntSet::single(solution[variable]))).collect());
    lowering.engine.add_clause(same.into_iter().map(|fact| !fact));

    // A set of clues keeps the puzzle unique exactly when it clashes with there being another solution.
    let mut allowance = Allowance { stop: &settings.stop, budget: Budget::UNLIMITED };
    let Trial::Clash(mut kept) = selection.try_out(&clues, &mut allowance)? else { return None };
    if !selection.extract_mus(&mut kept, &mut allowance, |_, _, _, _| {}) {
        return None;
    }
    kept.sort_unstable();
    clues.sort_unstable();
    let together: Vec<usize> = clues.iter().copied().filter(|clue| kept.binary_search(clue).is_err()).collect();
    let mut alone = together.clone();
    for clue in kept {
        let others: Vec<usize> = together
            .iter()
            .chain(clues.iter().filter(|other| together.binary_search(other).is_err()))
            .copied()
            .filter(|other| *other != clue)
            .collect();
        if let Trial::Clash(_) = selection.try_out(&others, &mut allowance)? {
            alone.push(clue);
        }
    }
    alone.sort_unstable();
    Some(Spare { alone, together, candidates: clues.len() })
}
