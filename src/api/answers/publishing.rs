//! A puzzle for its readers: as a link, as a page to play on, and in a booklet.

use super::{Answered, Asking};
use crate::api::import::{imported, is_known};
use crate::api::outcome::Findings;
use crate::api::walkthrough::Walkthrough;
use crate::api::{Error, Outcome, Site, Status};
use crate::base::diagnostic::{Code, Diagnostic, counted};
use crate::base::text::on_one_line;
use crate::model::{Array, FastSet, Instance, Model};
use crate::query::{self, Mode, Steps};
use crate::read::compile::Variation;
use crate::read::link;
use crate::show::render::json::fields;
use crate::show::render::picture::Pieces;
use crate::show::render::play;

/// A larger puzzle is played without hints, since each one needs a picture of the whole grid.
const MOST_VARIABLES_WITH_HINTS: usize = 3000;

impl Asking<'_> {
    pub(super) fn link(&self, site: Site) -> Answered {
        let subject = self.puzzle.subject();
        let codings = subject.program.codings.iter().filter(|coding| coding.site == site);
        let parts =
            codings.map(|it| Ok((&it.scheme, subject.program.parts_of(it, subject.grounded, subject.sources)?)));
        let parts: Vec<_> = parts.collect::<Result<_, _>>().map_err(|error| subject.error(error))?;
        if parts.is_empty() {
            let message = format!("this puzzle does not say how {} codes its clues", site.name());
            let help = format!("`use` a gallery puzzle that the site has, or add `[link.{}]`", site.key());
            return Err(Diagnostic::new(Code::Unsupported, message).help(help).into());
        }
        let address = link::write(site, &parts, subject.title(), &on_one_line(&subject.rules()))?;
        self.check_link(&address, site)?;
        Ok(Outcome::new(Status::Valid, address.as_str()).with(fields! { "link": address }))
    }

    /// Reads a link back, and fails unless it has the very rules of this puzzle. A genre that only the puzzle's own file
    /// knows cannot be read back, and is taken on trust.
    fn check_link(&self, address: &str, site: Site) -> Result<(), Error> {
        let (subject, model) = (self.puzzle.subject(), self.model());
        if subject.program.codings.iter().any(|coding| coding.site == site && !is_known(coding)) {
            return Ok(());
        }
        let (_, twin) = imported(address)?;
        let program = twin.subject().program;
        let alongside = Variation { alongside: Some(model), ..Variation::default() };
        let twin = program.ground(alongside, &program.sources, &self.settings.stop, &mut Vec::new());
        let twin = twin.map_err(|_| Error::stop())?.model;
        let lacking = |own: &Model, other: &Model| -> Option<Instance> {
            let truths: FastSet<_> = other.instances.iter().map(|instance| instance.term).collect();
            own.instances.iter().copied().find(|instance| !truths.contains(&instance.term))
        };
        let error = |message: String| Diagnostic::new(Code::Unsupported, message);
        let is_in_twin = |own: &Array| {
            let is_alike = |other: &Array| other.variables == own.variables && other.domain.set == own.domain.set;
            twin.arrays.iter().any(is_alike)
        };
        if let Some(own) = model.arrays.iter().find(|own| !is_in_twin(own)) {
            return Err(error(format!("a link to {} cannot hold the variable `{}`", site.name(), own.name)).into());
        }
        if let Some(own) = lacking(model, &twin).map(|instance| model.constraint_of(instance)) {
            let error = error(format!("a link to {} cannot hold the rule `{}`", site.name(), own.name));
            return Err(subject.error(error.at(own.span, "the site would leave this out")));
        }
        match lacking(&twin, model).map(|instance| twin.constraint_of(instance)) {
            Some(extra) => Err(error(format!("{} would add the rule `{}`", site.name(), extra.name)).into()),
            None => Ok(()),
        }
    }

    /// The one solution, and the steps to it. Halts unless there is just one.
    fn solved_by_steps(&self) -> Answered<(Vec<i64>, Steps)> {
        let model = &self.puzzle.model_for(Mode::Unique);
        let (verdict, mut solutions) = self.search(model, Mode::Unique)?;
        let (query::Status::Unique, Some(solution)) = (verdict.status, solutions.pop()) else {
            let mut outcome = Outcome::of_verdict(&verdict);
            outcome.sentence += " A puzzle for readers must have just one.";
            return Err(outcome.into());
        };
        let steps = Steps::new(model, &vec![None; solution.len()], &solution, false, &self.settings)?;
        Ok((solution, steps))
    }

    pub(super) fn booklet(&self) -> Answered {
        let (solution, mut steps) = self.solved_by_steps()?;
        let difficulty = steps.difficulty().ok_or(super::Halt::Stopped)?;
        let leaf = self.puzzle.subject().leaf(&solution, format!("difficulty {difficulty}"))?;
        let outcome = Outcome::new(Status::Unique, "").with(fields! { "difficulty": difficulty });
        Ok(outcome.finding(self.puzzle, Findings::Leaf(leaf)))
    }

    pub(super) fn play(&self) -> Answered {
        let subject = self.puzzle.subject();
        let in_file = |error| subject.error(error);
        let mut board = subject.board().map_err(in_file)?;
        let (solution, steps) = self.solved_by_steps()?;
        let answer = subject.sketch(&Vec::from_iter(solution.iter().copied().map(Some))).map_err(in_file)?;
        board.set_answer(&Pieces::of(&answer)).map_err(in_file)?;

        let mut walkthrough = Walkthrough::new(subject, &vec![None; solution.len()]);
        for step in steps.take(if solution.len() <= MOST_VARIABLES_WITH_HINTS { usize::MAX } else { 0 }) {
            walkthrough.follow(&step);
            if walkthrough.deductions > 0 {
                board.add_hint(walkthrough.paragraphs(&step), &walkthrough.picture(&step).map_err(in_file)?);
            }
        }
        let remark = match self.settings.stop.is_due() {
            true => format!("Time ran out, so the page has only {}.", counted(walkthrough.deductions, "hint")),
            false => String::new(),
        };
        let page = play::page(&board, subject.title(), &subject.rules());
        Ok(Outcome::new(Status::Unique, remark).finding(self.puzzle, Findings::Page(page)))
    }
}
