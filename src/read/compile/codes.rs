//! Constant texts that are compared with variables. Each is interned as an integer code, and the model compares only
//! codes. So the checks for misspellings and ambiguous dates, which `texts` makes for each comparison of constants, are
//! made here over all the interned texts.

use super::evaluator::Evaluator;
use super::texts::{advice_on_order, file_of, has_digit, is_unsettled, may_be_one_moment};
use crate::base::diagnostic::{Code, Diagnostic, nearest};
use crate::base::source::Span;
use crate::base::text::Text;
use crate::model::Key;

/// The most cells to check for a misspelling. Each check searches for a similar value, and a few are enough to show
/// what is wrong with a column.
const MOST_LOOKED_AT: usize = 2000;

impl Evaluator<'_> {
    pub fn code_of(&mut self, text: &Text) -> i64 {
        let known = &self.model.texts;
        if let Some(other) = text.other_spellings(known).next().filter(|_| !known.contains(text)) {
            // Called only for its error, which is raised if a column has both spellings.
            self.are_one_spelling(text, &self.model.texts[other].clone());
        }
        if text.column().is_some() {
            self.coded_cells.entry(text.clone()).or_insert(self.here);
        }
        self.model.code_of(text)
    }

    /// Reports the first interned cell that may be meant as another interned text: an ambiguous date or a misspelling.
    pub fn report_doubtful_cells(&mut self) {
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            return;
        }
        let cells = std::mem::take(&mut self.coded_cells);
        let unsettled = cells.iter().find_map(|(cell, met_at)| self.may_be_another_date(cell, *met_at));
        let strangers = cells.iter().filter(|(cell, _)| !self.is_value_or_key(cell)).take(MOST_LOOKED_AT);
        let misspelt = strangers.filter_map(|(cell, met_at)| self.may_be_misspelt(cell, *met_at));
        let found = unsettled.into_iter().chain(misspelt).find(|found| !self.program.allows(found));
        self.report(found);
    }

    fn may_be_another_date(&self, cell: &Text, met_at: Span) -> Option<Diagnostic> {
        let others = cell.readings().iter().filter(|_| is_unsettled(cell));
        let mut others = others.filter_map(|(_, moment)| self.model.texts.get(&Text::from(&*moment.to_string())));
        others.find(|other| may_be_one_moment(cell, other))?;
        let error = Diagnostic::new(Code::OddData, format!("the date '{cell}' can be read two ways"));
        let error = error.at(cell.origin(), "which is the day, and which the month?").at(met_at, "compared here");
        Some(error.help(advice_on_order(cell)))
    }

    fn may_be_misspelt(&self, cell: &Text, met_at: Span) -> Option<Diagnostic> {
        if !cell.contains(char::is_alphabetic) || has_digit(cell) || cell.is_exact() {
            return None;
        }
        // Ignore values from the cell's own file, which may well hold two similar names.
        self.model.arrays.iter().find_map(|array| {
            let values = array.domain.spellings().iter().filter(|value| file_of(value) != file_of(cell));
            let near = nearest(cell, values.map(|value| &**value))?;
            let error = Diagnostic::new(Code::NeverEqual, format!("`{}` can never be '{cell}'", array.name));
            Some(error.at(cell.origin(), "not in its domain").at(met_at, "compared here").did_you_mean(cell, near))
        })
    }

    /// Whether some variable can take it, or some array has it on an axis.
    pub fn is_value_or_key(&self, text: &Text) -> bool {
        let (code, key) = (self.model.texts.code(text), Key::Text(text.clone()));
        self.model.arrays.iter().any(|array| {
            code.is_some_and(|code| array.domain.spelling(code).is_some())
                || array.axes.iter().any(|(keys, length)| keys.place(&key, *length).is_some())
        })
    }
}
