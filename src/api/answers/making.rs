//! Making new puzzles. This is asked of a `Draft`, since the rules need not be unrolled with the file's own clues.

use crate::api::maker::{Maker, Unmade};
use crate::api::update::Listener;
use crate::api::{Draft, Error, Made, Options, Outcome, Status, Update, Wanted};
use crate::base::diagnostic::{Code, counted};
use crate::show::render::json::fields;

impl Draft {
    pub fn make(&self, wanted: &Wanted, options: &Options, listener: Listener<'_>) -> Result<Outcome, Error> {
        let program = self.program();
        let (mut count, mut why_not, mut difficulty) = (0, String::new(), None);
        let made = Maker::new(program, wanted, options.has_time_limit(), &options.settings()).and_then(|mut maker| {
            while count < wanted.n {
                let made = maker.make().inspect_err(|_| why_not = maker.why_not())?;
                (count, difficulty) = (count + 1, made.difficulty);
                if listener(Update::Made(&Made { draft: self, made: &made })).is_break() {
                    break;
                }
            }
            Ok(())
        });
        let puzzles = counted(count, "puzzle");
        let outcome = match made {
            Ok(()) if count == 1 => {
                let rating =
                    difficulty.map(|difficulty| format!(" The difficulty is {difficulty}.")).unwrap_or_default();
                Outcome::new(Status::Solved, format!("Made a puzzle with one solution.{rating}"))
            }
            Ok(()) => Outcome::new(Status::Solved, format!("Made {puzzles}, each with one solution.")),
            Err(Unmade::Unsatisfiable) => Outcome::new(
                Status::Unsatisfiable,
                "The rules have no solution even with no clues, so there is no puzzle to make.",
            ),
            Err(Unmade::Stopped) => Outcome::new(Status::Stopped, format!("Stopped after making {puzzles}.{why_not}")),
            Err(Unmade::Faulty(mut errors)) => {
                let is_misfit = |code| [Code::WrongSize, Code::WrongShape, Code::FailedCheck].contains(&code);
                let has_size = wanted.size.is_some() && program.has_clues();
                if let Some(error) = errors.last_mut().filter(|it| has_size && is_misfit(it.code)) {
                    *error = error.clone().help("if a param sets this genre's size, change that and ask for no size");
                }
                return Err(Error::new(&errors, &program.sources));
            }
        };
        Ok(outcome.with(fields! { "count": count.to_string() }))
    }
}
