//! How hard a puzzle is for a person. Most of the effort goes into finding a move, so what counts is how few easy ones
//! there are among the open variables. A move is easy if it needs a look at one value only.

use super::Steps;
use super::argument::Argument;
use super::pencil::{Ground, Pencil};
use super::rounds::{WEIGHT_OF_AN_INSTANCE, weight};
use crate::model::VarId;
use rustc_hash::{FxHashMap, FxHashSet};

/// With no easy move in sight, a person does not look for ever before trying something harder.
const LEAST_EASE_IN_SIGHT: f64 = 0.3;
/// How many times harder it is to notice a move that needs a look at all values, than one that needs a look at one.
const COST_OF_MANY_VALUES: f64 = 10.0;
/// The effort that is rated 1.
const UNIT_OF_EFFORT: f64 = 60.0;

/// How many different values the glimpses are about.
fn values_glimpsed(argument: &Argument) -> usize {
    argument.glimpses.iter().flat_map(|(_, marks)| marks).map(|mark| mark.value).collect::<FxHashSet<_>>().len().max(1)
}

/// The effort of the pencil marks that must be made before the argument applies.
fn groundwork(pencil: &Pencil, argument: &Argument) -> usize {
    let findings = argument.from.iter().filter_map(|claim| pencil.findings_of(*claim).first());
    let weights = findings.map(|finding| match &pencil.findings[*finding].ground {
        Ground::Glance(_) => WEIGHT_OF_AN_INSTANCE * pencil.findings[*finding].round,
        Ground::Trial(core) => weight(core),
    });
    weights.sum()
}

/// How much effort the argument takes to follow, once it has been pointed out.
pub fn length(pencil: &Pencil, argument: &Argument) -> usize {
    let glimpses = argument.glimpses.iter().filter(|(instance, _)| !argument.by.contains(instance));
    let instances = argument.by.len() + glimpses.count();
    let claims = argument.from.len() + argument.glimpses.iter().map(|(_, marks)| marks.len()).sum::<usize>();
    WEIGHT_OF_AN_INSTANCE * instances + claims + 2 * values_glimpsed(argument) + 2 * groundwork(pencil, argument)
}

/// How readily a person notices the argument, from 0 to 1.
fn ease(pencil: &Pencil, argument: &Argument) -> f64 {
    let claims = if argument.is_trial { argument.from.len() } else { 0 };
    let load = WEIGHT_OF_AN_INSTANCE * argument.by.len() + claims + groundwork(pencil, argument);
    (WEIGHT_OF_AN_INSTANCE as f64 / load as f64).powi(2)
        / (values_glimpsed(argument) as f64).powi(2).min(COST_OF_MANY_VALUES)
}

impl Steps {
    /// Rates the puzzle by playing it from the start as an average solver would. That solver notices each available
    /// move at a rate equal to its ease, and so does not always take the easiest. The rating is logarithmic in the
    /// total effort. `None` if stopped.
    pub fn difficulty(&mut self) -> Option<f64> {
        // The rating is the same whether or not the steps have been gone through before.
        self.told.clone_from(&self.start);
        self.trials.clear();
        self.prover = None;
        self.find_lines();
        let mut noticed: FxHashMap<VarId, f64> = FxHashMap::default();
        let mut effort = 0.0;
        while !self.is_filled_in() {
            if let Some((step, looked_at)) = self.sweep().filter(|_| !self.settings.stop.is_due()) {
                effort += (looked_at * WEIGHT_OF_AN_INSTANCE + step.gives.len()) as f64;
                step.gives.iter().for_each(|claim| self.told[claim.variable] = vec![claim.value]);
                continue;
            }
            let (pencil, arguments) = self.moves(true)?;
            let mut moves: Vec<(f64, Argument)> =
                arguments.into_iter().map(|argument| (ease(&pencil, &argument), argument)).collect();
            moves.sort_by(|a, b| a.1.gives.cmp(&b.1.gives).then(b.0.total_cmp(&a.0)));
            moves.dedup_by_key(|(_, argument)| argument.gives[0]);
            let wait = |(ease, argument): &(f64, Argument)| {
                (1.0 - noticed.get(&argument.gives[0].variable).unwrap_or(&0.0)) / ease
            };
            let Some(first) = moves.iter().min_by(|a, b| wait(a).total_cmp(&wait(b))) else { break };
            let waited = wait(first);
            for (ease, argument) in &moves {
                *noticed.entry(argument.gives[0].variable).or_default() += waited * ease;
            }
            let open = self.told.iter().filter(|values| values.len() > 1).count() as f64;
            effort += open / (LEAST_EASE_IN_SIGHT + moves.iter().map(|(ease, _)| ease).sum::<f64>()) + 1.0 / first.0;
            for claim in first.1.from.iter().chain(&first.1.gives) {
                self.told[claim.variable].retain(|value| claim.allows(*value));
            }
        }
        Some((100.0 * (1.0 + effort / UNIT_OF_EFFORT).log2()).round() / 100.0)
    }
}
