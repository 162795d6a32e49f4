//! Solutions, as the specification has them printed.

use super::argument::Argument;
use super::file::File;
use crate::model::{IntSet, Model, TermId};
use crate::read::value::Evaluation;
use std::fmt::Write;

/// The output items, with gaps for the values.
pub struct Shown {
    gaps: Vec<Gap>,
    end: String,
}

struct Gap {
    before: String,
    term: TermId,
    is_truth: bool,
}

impl Shown {
    pub(super) fn new(file: &File, terms_of: &mut impl FnMut(&Argument) -> Vec<TermId>) -> Shown {
        let mut gaps = Vec::new();
        let mut text = String::new();
        for output in &file.outputs {
            let range = |axis: &IntSet| {
                if axis.is_empty() { "1..0, ".into() } else { format!("{}..{}, ", axis.min(), axis.max()) }
            };
            let ranges: String = output.axes.iter().map(range).collect();
            let (opening, closing) = match &output.value {
                Argument::Array(_) if output.axes.is_empty() => ("[".into(), "]"),
                Argument::Array(_) => (format!("array{}d({ranges}[", output.axes.len()), "])"),
                _ => (String::new(), ""),
            };
            text += &format!("{} = {opening}", output.name);
            for (place, (item, term)) in output.value.items().iter().zip(terms_of(&output.value)).enumerate() {
                text += if place > 0 { ", " } else { "" };
                let is_truth = match item {
                    Argument::Variable(variable) => file.variables[*variable].is_truth,
                    _ => matches!(item, Argument::Truth(_)),
                };
                gaps.push(Gap { before: std::mem::take(&mut text), term, is_truth });
            }
            text += &format!("{closing};\n");
        }
        Shown { gaps, end: text + "----------\n" }
    }

    pub fn solution(&self, model: &Model, assignment: &[i64]) -> String {
        let needed = self.gaps.iter().map(|gap| gap.term.index() + 1).max().unwrap_or(0);
        let evaluation = Evaluation::of_first(needed, model, assignment);
        let mut text = String::new();
        for gap in &self.gaps {
            let value = evaluation.value(gap.term);
            let written = if gap.is_truth {
                write!(text, "{}{}", gap.before, value == 1)
            } else {
                write!(text, "{}{value}", gap.before)
            };
            written.expect("a string takes any text");
        }
        text + &self.end
    }
}
