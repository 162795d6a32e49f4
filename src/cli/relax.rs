//! `solve relax`.

use super::console::{Console, Exit, Handled};
use super::flags::Question;
use super::printer::Printer;
use super::stepping;
use crate::api::subject::Subject;
use crate::compile::ASSUMPTIONS;
use crate::diagnostic::{Result, counted};
use crate::query::{Mode, Status};
use crate::render::verdict::Verdict;
use crate::source::Text;
use std::sync::Arc;

pub fn run(question: &Question, names: &[String], console: &mut Console<'_>) -> Handled {
    let (program, mut grounded, settings) = question.load(console)?;
    let names: Vec<Text> = names.iter().map(|name| program.hard_constraint_named(name)).collect::<Result<_>>()?;
    let may_go = |name: &Text| if names.is_empty() { &**name != ASSUMPTIONS } else { names.contains(name) };
    grounded.model = Arc::new(grounded.model.relaxed(|constraint| may_go(&constraint.name)));

    let subject = Subject { program: &program, grounded: &grounded, sources: &program.sources };
    let mut printer = Printer::new(subject, Mode::Best, &settings.stop, console);
    let outcome = stepping::run(&grounded.model, Mode::Best, &settings, &mut printer).and_then(|report| {
        let has_served_its_reader = printer.has_served_its_reader();
        printer.finish()?;
        Ok((report, has_served_its_reader))
    });
    let outcome = outcome.and_then(|(report, has_served_its_reader)| {
        let verdict = Verdict::of(&grounded.model, Mode::Best, &report);
        let sentence = match (verdict.status, report.costs.first()) {
            (Status::Optimal, Some(0)) => "There is a solution as it stands, so nothing need go.".into(),
            (Status::Optimal, Some(count)) => {
                format!("There is a solution without {}, and none without fewer.", counted(count, "instance"))
            }
            (Status::Unsatisfiable, _) => "There is no solution even without all of those.".into(),
            _ => verdict.sentence(None),
        };
        let exit = console.finish(verdict.status, verdict.fields(), &sentence)?;
        Ok(if has_served_its_reader { Exit::Yes } else { exit })
    });
    Ok(console.conclude(outcome, &program.sources))
}
