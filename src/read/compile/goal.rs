//! Decides what to search for, from the file's `[goal]`, its wishes and the flags.

use super::overrides::Overrides;
use super::program::Program;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::Span;
use crate::read::document::{self, Find, Placed};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    #[default]
    Unstated,
    Find(Find),
    Minimize,
    Maximize,
}

/// Which aims become ranks of the lexicographic objective.
#[derive(Clone, Copy, Default)]
pub(super) struct Heeded {
    pub objectives: bool,
    pub wishes: bool,
    pub changes: bool,
}

impl Program {
    pub(super) fn take_goal(&mut self, document::Goal { find, minimize, maximize, .. }: document::Goal) {
        let stated = [
            find.map(|Placed(span, find)| (span, Goal::Find(find))),
            minimize.as_ref().map(|Placed(span, _)| (*span, Goal::Minimize)),
            maximize.as_ref().map(|Placed(span, _)| (*span, Goal::Maximize)),
        ];
        match *stated.into_iter().flatten().collect::<Vec<_>>() {
            [] => {}
            [(span, goal)] => {
                self.goal = goal;
                self.goal_span = Some(span);
            }
            [(first, _), (second, _), ..] => self.diagnostics.push(two_goals(first, second)),
        }
        let Some(Placed(span, ranks)) = minimize.or(maximize) else { return };
        self.objectives = ranks.items().into_iter().map(|(_, quoted)| self.expression(Some(quoted))).collect();
        if self.objectives.is_empty() {
            let error = Diagnostic::new(Code::WrongShape, "this goal has no objective").at(span, "an empty array");
            self.diagnostics.push(error.help("list an expression for each aim, the most important first"));
        }
    }

    pub(super) fn settle_goal(&mut self, overrides: &Overrides) {
        let has_wishes = self.rules.iter().any(|rule| rule.cost.is_some());
        let is_near = overrides.near.is_some();
        let has_ranks = has_wishes || is_near || !self.objectives.is_empty();
        match (overrides.mode_flag, self.goal) {
            (Some(flag), _) if !overrides.best => {
                self.goal = Goal::Unstated;
                if has_ranks {
                    let ignored = match (self.objectives.is_empty(), has_wishes) {
                        (false, _) => "objective is",
                        (true, true) => "wishes are",
                        (true, false) => "number of changes is",
                    };
                    let message = format!("`{flag}` replaces the goal, so the {ignored} ignored");
                    let note = Diagnostic::new(Code::GoalReplaced, message);
                    self.diagnostics.push(note.help("with `--best`, only the best solutions count"));
                }
            }
            (_, Goal::Find(_)) if !overrides.best => {
                self.diagnostics.extend(has_wishes.then(|| idle_wishes(self.goal_span)));
                if is_near {
                    self.heeded.changes = true;
                    self.goal = Goal::Minimize;
                }
            }
            _ if has_ranks => {
                self.heeded = Heeded { objectives: true, wishes: true, changes: true };
                if self.goal == Goal::Unstated {
                    self.goal = Goal::Minimize;
                }
            }
            _ if overrides.best => {
                let error = Diagnostic::new(Code::BadFlag, "`--best` needs something that makes a solution better");
                self.diagnostics.push(error.help("add `minimize` or `maximize` under `[goal]`, or some `[wishes]`"));
            }
            _ => {}
        }
    }
}

fn two_goals(first: Span, second: Span) -> Diagnostic {
    Diagnostic::new(Code::WrongShape, "a puzzle has one goal")
        .at(second, "one goal")
        .at(first, "another")
        .help("keep one of `find`, `minimize` and `maximize`; several aims go in an array, the most important first")
}

fn idle_wishes(goal: Option<Span>) -> Diagnostic {
    Diagnostic::new(Code::IdleWishes, "the wishes bind nothing under `find`")
        .at(goal, "any solution will do")
        .help("delete `find` to miss as few as can be, or run with `--best`")
}
