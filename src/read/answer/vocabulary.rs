//! Finds keys and values again after a spreadsheet, or a person, has respelt them.

use super::misfit;
use crate::base::diagnostic::Result;
use crate::base::moment::{self, Moment, ORDERS};
use crate::base::source::Span;
use crate::base::text::{Text, on_one_line};
use rustc_hash::FxHashMap;

pub type Cell<'r> = (&'r str, Span);

/// Maps each way to spell some texts to the text's index. The index is `None` where a spelling fits two texts.
#[derive(Default)]
pub struct Vocabulary {
    exact: FxHashMap<String, usize>,
    in_any_case: FxHashMap<String, Option<usize>>,
    moments: FxHashMap<String, Option<usize>>,
}

/// One spelling for texts that differ only by letter case, by spaces, or by the escapes of `--csv`.
pub fn loosely(text: &str) -> String {
    on_one_line(&Text::from(unescaped(text).as_str())).to_lowercase()
}

/// Undoes the escapes, such as `\t` and `\u{1b}`, that `--csv` writes for characters that could upset a terminal.
fn unescaped(text: &str) -> String {
    fn escape(after_backslash: &str) -> Option<(char, &str)> {
        match after_backslash.split_at_checked(1)? {
            ("t", rest) => Some(('\t', rest)),
            ("r", rest) => Some(('\r', rest)),
            ("u", rest) => {
                let (digits, rest) = rest.strip_prefix('{')?.split_once('}')?;
                Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest))
            }
            _ => None,
        }
    }
    let mut pieces = text.split('\\');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (character, rest) = escape(piece).unwrap_or(('\\', piece));
        plain.push(character);
        plain += rest;
    }
    plain
}

impl Vocabulary {
    pub fn of(words: &[Text]) -> Vocabulary {
        let spelled: Vec<&str> = words.iter().map(|word| &**word).filter(|word| Moment::is_spelled_by(word)).collect();
        let orders = moment::settle(&spelled);
        let mut vocabulary = Vocabulary::default();
        for (place, word) in words.iter().enumerate() {
            let add = |places: &mut FxHashMap<_, _>, spelling: String| {
                places.entry(spelling).and_modify(|only| *only = None).or_insert(Some(place));
            };
            vocabulary.exact.insert(word.to_string(), place);
            add(&mut vocabulary.in_any_case, loosely(word));
            if let Some(moment) = word.moment().or_else(|| Moment::read_in(word, &orders)) {
                add(&mut vocabulary.moments, moment.to_string());
            }
        }
        vocabulary
    }

    /// The index of the word that a cell spells. Allows for what `--csv` adds: escapes, and an apostrophe before
    /// whatever a spreadsheet would take for a formula.
    fn spelled_by(&self, cell: &str) -> Option<usize> {
        if let Some(place) = self.exact.get(cell) {
            return Some(*place);
        }
        let bare: String =
            cell.split_inclusive([';', '\n']).map(|piece| piece.strip_prefix('\'').unwrap_or(piece)).collect();
        let in_any_case = |text: &str| *self.in_any_case.get(&loosely(text))?;
        let exact = self.exact.get(&bare).or_else(|| self.exact.get(&unescaped(&bare)));
        exact.copied().or_else(|| in_any_case(cell)).or_else(|| in_any_case(&bare))
    }

    /// The index of the word for each cell. All dates are read in one order: the one that matches the most cells.
    pub fn places(&self, cells: &[Cell<'_>]) -> Result<Vec<Option<usize>>> {
        let spelled: Vec<Option<usize>> = cells.iter().map(|(cell, _)| self.spelled_by(cell)).collect();
        if self.moments.is_empty() || !spelled.contains(&None) {
            return Ok(spelled);
        }
        // If a spreadsheet has reformatted the dates, even one that matches a word exactly may mean another day. So
        // read all the cells again in each order.
        let mut readings = ORDERS.map(|order| {
            let place = |((cell, _), spelled): (&Cell<'_>, &Option<usize>)| match Moment::read(cell, order) {
                Some(moment) => self.moments.get(&moment.to_string()).copied().unwrap_or(None),
                None => spelled.filter(|_| !Moment::is_spelled_by(cell)),
            };
            cells.iter().zip(&spelled).map(place).collect::<Vec<_>>()
        });
        let known = |places: &[Option<usize>]| places.iter().flatten().count();
        readings.sort_by_cached_key(|places| known(places));
        let [_, second, best] = readings;
        if known(&spelled) >= known(&best) {
            return Ok(spelled);
        }
        match (0..cells.len()).find(|place| known(&second) == known(&best) && second[*place] != best[*place]) {
            Some(place) => Err(misfit(format!("the date `{}` can be read two ways", cells[place].0))
                .at(cells[place].1, "is the day or the month first?")
                .help("save it as a workbook, or with dates like `2026-03-20`")),
            None => Ok(best),
        }
    }
}
