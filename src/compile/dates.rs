//! Dates are texts, and only in ISO form do they compare as dates. A spreadsheet often saves them in another.

use super::evaluator::Evaluator;
use crate::diagnostic::Code;
use crate::source::Text;

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// The mark between the parts of a date that starts like `2026-03-09`.
fn mark_after_year(text: &str) -> Option<u8> {
    let date = text.as_bytes().get(..10)?;
    let is_padded = [0, 1, 2, 3, 5, 6, 8, 9].iter().all(|place| date[*place].is_ascii_digit());
    (is_padded && date[4] == date[7] && b"-/.".contains(&date[4])).then_some(date[4])
}

fn is_date(text: &str) -> bool {
    let is_number = |part: &str| matches!(part.len(), 1 | 2 | 4) && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_month =
        |part: &str| MONTHS.iter().any(|month| part.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(month)));
    let mut parts = text.split(['/', '.', '-', ' ', ',']).filter(|part| !part.is_empty());
    let [Some(a), Some(b), Some(c)] = [(); 3].map(|()| parts.next()) else { return false };
    let is_unlike_a_version = a.len() == 4 || c.len() == 4 || text.contains('/');
    is_number(c)
        && (is_number(a) && (is_month(b) || is_number(b) && is_unlike_a_version) || is_month(a) && is_number(b))
}

impl Evaluator<'_> {
    /// Warns where two dates, compared as texts, may give another answer than the calendar does.
    pub fn check_dates(&mut self, a: &Text, b: &Text, is_equality: bool) {
        let marks = [mark_after_year(a), mark_after_year(b)];
        let is_sound = marks[0] == marks[1] && (is_equality || marks[0].is_some());
        if is_sound || !is_date(a) || !is_date(b) {
            return;
        }
        let odd = if marks[0] == Some(b'-') { b } else { a };
        let message = format!("'{a}' and '{b}' are compared letter by letter, not as dates");
        let warning = self.fault(Code::OddData, message, "compared here").at(odd.origin(), "not an ISO date");
        self.report(Some(
            warning.help("save dates as `2026-03-20`; in a spreadsheet, give the column the format YYYY-MM-DD"),
        ));
    }
}
