//! Numbers as spreadsheets save them.

use crate::base::decimal::{self, Rational};
use crate::base::text::folded;

pub const CURRENCIES: [char; 7] = ['$', '€', '£', '¥', '₩', '₹', '￦'];
const GROUP_SPACES: [char; 6] = [' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '’'];

/// The decimal mark. Whichever character is not the mark may group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

pub fn read(cell: &str, mark: Mark) -> Option<Rational> {
    if cell.starts_with(char::is_alphabetic) {
        return None;
    }
    // An East Asian keyboard types full-width digits.
    if cell.contains(|c| ('０'..='９').contains(&c)) {
        return read(&folded(cell), mark);
    }
    if let Some(percentage) = cell.strip_suffix('%').filter(|rest| !rest.ends_with('%')) {
        return decimal::multiply(&read(percentage, mark)?, &Rational::new(1, 100));
    }
    let (point, grouper) = if mark == Mark::Point { ('.', ',') } else { (',', '.') };
    let (negative, figure) = split_sign(cell);
    // The accounting format shows zero as `$ -`.
    if figure.is_empty() && cell.contains('-') && cell.contains(CURRENCIES) {
        return Some(0.into());
    }
    // A spreadsheet signs its exponents, which tells `1E+5` from a code such as `1E5`.
    let exponent_at = figure.find(['e', 'E']).filter(|at| figure[at + 1..].starts_with(['+', '-']));
    let (figure, exponent) = figure.split_at(exponent_at.unwrap_or(figure.len()));
    let (whole, fraction) = figure.split_once(point).unwrap_or((figure, ""));
    let groups: Vec<&str> = whole.split(|c| c == grouper || GROUP_SPACES.contains(&c)).collect();
    let grouped_well = match groups.as_slice() {
        [first, middle @ .., last] => {
            // India groups in twos above the thousands.
            let is_grouped_by =
                |size: usize| (1..=size).contains(&first.len()) && middle.iter().all(|group| group.len() == size);
            last.len() == 3 && !first.starts_with('0') && (is_grouped_by(3) || whole.contains(',') && is_grouped_by(2))
        }
        _ => true,
    };
    let digits = groups.concat();
    let is_code = digits.len() > 1 && digits.starts_with('0');
    let all_digits = digits.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    if !grouped_well || is_code || !all_digits || figure.ends_with(point) {
        return None;
    }
    decimal::parse(&format!("{}{digits}.{fraction}{exponent}", if negative { "-" } else { "" }))
}

/// The number that a cell spells under either mark. For callers to whom the choice of mark does not matter.
pub fn number(cell: &str) -> Option<Rational> {
    readings(cell).next()
}

/// What a cell may mean, under each mark.
pub fn readings(cell: &str) -> impl Iterator<Item = Rational> {
    [Mark::Point, Mark::Comma].into_iter().filter_map(|mark| read(cell, mark))
}

pub fn sheet_integer(cell: &str) -> Option<Rational> {
    read(cell, Mark::Point).filter(|number| number.is_integer() && !cell.contains(['.', '%']))
}

pub fn currency(cell: &str) -> Option<char> {
    cell.chars().find(|sign| CURRENCIES.contains(sign))
}

fn split_sign(cell: &str) -> (bool, &str) {
    fn bare(text: &str) -> &str {
        text.trim_matches(|c: char| c.is_whitespace() || CURRENCIES.contains(&c))
    }
    let cell = bare(cell);
    let bracketed = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    match bracketed.or_else(|| cell.strip_prefix(['-', '−'])).or_else(|| cell.strip_suffix('-')) {
        Some(figure) => (true, bare(figure)),
        None => (false, bare(cell.strip_prefix('+').unwrap_or(cell))),
    }
}
