//! The rules that a series of puzzles has in common. Setting a search up takes longer than solving a small puzzle, so
//! the packed searcher is laid out once for those rules, and each puzzle's clues only rule values out.

use super::{Account, Mode, Report, Search, Settings};
use crate::base::budget::{Budget, Step};
use crate::model::{FinalCheck, Model};
use crate::search::analyse::{Problem, unary_cube};
use crate::search::searchers::{Packed, Searcher};
use std::sync::Arc;

pub struct CommonRules {
    model: Arc<Model>,
    packed: Packed,
}

impl CommonRules {
    /// `None` unless the packed searcher suits the rules, and may run.
    pub fn of(model: &Arc<Model>, settings: &Settings) -> Option<CommonRules> {
        if settings.plain || settings.switched_off.contains(&"packed") {
            return None;
        }
        let problem = Some(Problem::new(model.clone(), &settings.tuning)).filter(|it| !it.is_contradictory)?;
        Some(CommonRules { model: model.clone(), packed: Packed::new(&problem, settings.seed)? })
    }

    /// A finished search, for a model that extends the common one. `None` if it adds more than clues, or
    /// takes longer than the portfolio's first round. An ordinary search then starts afresh.
    pub fn settle(&self, model: &Arc<Model>, mode: Mode, settings: &Settings) -> Option<Search> {
        let wanted = mode.wanted().filter(|_| settings.resume.is_none() && !settings.keeps_frontier)?;
        let (common, clues) = model.instances.split_at_checked(self.model.instances.len())?;
        let is_common = common.iter().zip(&self.model.instances).all(|(own, other)| own.term == other.term);
        if !is_common || model.premises().next().is_some() || settings.stop.is_due() {
            return None;
        }
        let mut packed = self.packed.clone();
        packed.start(&unary_cube(model, clues.iter().map(|clue| clue.term))?);

        let granted = Budget::new(settings.tuning.first_round);
        let (mut budget, mut check) = (granted, FinalCheck::new(model));
        let (mut solutions, mut report) = (Vec::new(), Report { methods: vec![packed.name()], ..Report::default() });
        while (solutions.len() as u64) < wanted && !report.is_exhaustive {
            let mut assignment = vec![0; model.variable_count()];
            match packed.next(&mut budget, &mut assignment).ok()? {
                // The ordinary search reports a solution that fails the check.
                Step::Solution => solutions.push(check.accepts(&assignment).then_some(assignment)?),
                Step::Exhausted => report.is_exhaustive = true,
                Step::Paused => return None,
            }
            budget.spend(model.variable_count());
        }
        report.count = solutions.len().into();
        let (work, found) = (budget.spent_since(granted) as u64, report.count.clone());
        let account = Account { member: "packed", work, found, statistics: packed.statistics(), ..Account::default() };
        report.accounts.add([account]);
        Some(Search::finished(solutions, report))
    }
}
