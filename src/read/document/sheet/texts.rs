//! Gathers the facts about a column of texts that its cells carry with them, as a `Column`.

use crate::base::moment::{self, Moment, Orders};
use crate::base::source::Span;
use crate::base::text::{Column, Text, folded};
use crate::read::document::file_entry::Settings;
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::sync::Arc;

const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];

/// Replaces each run of spaces and no-break spaces with one space.
pub fn evenly_spaced(cell: &str) -> Cow<'_, str> {
    if !cell.contains(NO_BREAK_SPACES) && !cell.contains("  ") {
        return cell.into();
    }
    let words = cell.split(|c| c == ' ' || NO_BREAK_SPACES.contains(&c)).filter(|word| !word.is_empty());
    Vec::from_iter(words).join(" ").into()
}

/// Whether a text is what a spreadsheet shows for a formula that fails, such as `#N/A` or `#DIV/0!`.
pub fn formula_error(cell: &str) -> bool {
    let Some(name) = cell.strip_prefix('#') else { return false };
    let is_shouted = name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase);
    ["N/A", "NV", "N/D", "N/B"].contains(&name) || is_shouted && name.ends_with(['!', '?'])
}

/// The orders that its dates may have, if at least half of a column's filled cells are dates or times. A `TBD` among
/// them does not stop the others from being dates.
pub fn orders_of(cells: &[&str], settings: &Settings) -> Option<Orders> {
    let moments: Vec<&str> = cells.iter().copied().filter(|cell| Moment::is_spelled_by(cell)).collect();
    (!moments.is_empty() && 2 * moments.len() >= cells.len())
        .then(|| settings.dates.map_or_else(|| moment::settle(&moments), |order| [order].into_iter().collect()))
}

/// The facts about a column, from its filled cells.
pub fn column(name: &str, cells: &[(&str, Option<Span>)], settings: &Settings) -> Column {
    let column = Column { name: name.into(), entry: settings.entry.clone(), ..Column::default() };
    if settings.is_text(name) {
        return Column { is_exact: true, ..column };
    }
    let mut distinct = FxHashSet::default();
    let mut spellings = FxHashMap::default();
    let mut twins = FxHashMap::default();
    for (cell, span) in cells.iter().filter(|(cell, _)| distinct.insert(*cell)) {
        let (first, first_span) = *spellings.entry(folded(cell)).or_insert((cell, span));
        if first != cell {
            let pair = [(first, first_span), (cell, span)].map(|(cell, span)| Text::new(&evenly_spaced(cell), *span));
            twins.extend((pair[0] != pair[1]).then(|| (folded(&pair[0]), pair)));
        }
    }
    let is_calendar_word = |cell: &&str| cell.len() < 10 && moment::is_calendar_word(cell.trim_end_matches('.'));
    let holds_calendar_words =
        distinct.len() < 40 && 2 * distinct.iter().copied().filter(is_calendar_word).count() > distinct.len();
    Column { twins, holds_calendar_words, ..column }
}

/// The `Column` for the strings under one key in a JSON array of objects.
pub fn json_column(name: &str, cells: &[(&str, Option<Span>)], settings: &Settings) -> Arc<Column> {
    let column = column(name, cells, settings);
    let orders = orders_of(&Vec::from_iter(cells.iter().map(|(cell, _)| *cell)), settings).filter(|_| !column.is_exact);
    Arc::new(Column { orders: orders.unwrap_or_default(), ..column })
}

/// If the column names are dates, as in a rota, makes them dated cells. A second spelling of the same day is left as it
/// is, so that the names stay distinct.
pub fn date_the_names(columns: &mut [(usize, Text)], settings: &Settings) {
    let names = Vec::from_iter(columns.iter().map(|(_, name)| &**name));
    let Some(orders) = orders_of(&names, settings) else { return };
    let column = Arc::new(Column { entry: settings.entry.clone(), orders, ..Column::default() });
    let mut seen = FxHashSet::from_iter(columns.iter().map(|(_, name)| name.clone()));
    for (_, name) in columns {
        let dated = Text::cell(name, name.origin(), Some(&column));
        if dated == *name || seen.insert(dated.clone()) {
            *name = dated;
        }
    }
}
