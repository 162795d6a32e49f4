//! Some questions go through the variables' values one by one, which would mean nothing to a reader for a list.

use super::{Options, Question};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::model::Model;

pub const AS_ARRAY: &str = "state the order as an array with a variable for each place, under `all_different`";

pub fn check_question(model: &Model, question: &Question, options: &Options) -> Result<()> {
    let (what, help) = match question {
        Question::Forced { .. } => ("what is forced", "to test one fact, assume its opposite and solve"),
        Question::Steps(_) | Question::Hint(_) | Question::Play | Question::Booklet => {
            ("a solution by steps", AS_ARRAY)
        }
        Question::Tree(_) | Question::Estimate(_) => ("the textbook's tree", AS_ARRAY),
        _ if options.settings().plain => ("the textbook's method", AS_ARRAY),
        _ => return Ok(()),
    };
    refuse_lists(model, what, help)
}

pub fn refuse_lists(model: &Model, what: &str, help: &str) -> Result<()> {
    let Some(lists) = model.lists.first() else { return Ok(()) };
    let message = format!("`{}` is a list, and {what} has a meaning only for variables with a `domain`", lists.name);
    Err(Diagnostic::new(Code::Unsupported, message).help(help))
}
