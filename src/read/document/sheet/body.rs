//! Tells a sheet's data from the headers and totals among it, and from the remarks below it.

use super::rows::{Row, is_value};
use super::totals::{self, Sums, Verdict};
use super::{bad, left_out};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::text::{Text, folded};
use crate::read::document::file_entry::Settings;
use indexmap::IndexSet;

/// A footer is looked for among this many rows at the end.
const LONGEST_FOOTER: usize = 20;
/// Words that start a footer, as in `Printed on Monday`.
const FOOTER_STARTS: [&str; 10] =
    ["created", "end of", "exported", "generated", "note", "notes", "page", "printed", "source", "updated"];
const MOST_WORDS_IN_A_NAME: usize = 5;

/// For each row below the header, whether it is left out. A row that might be either data or a total or footer is an
/// error.
pub fn rows_left_out(
    header: Option<&Row>,
    titles: &[Row],
    rows: &[Row],
    settings: &Settings,
    notes: &mut Vec<Diagnostic>,
) -> Result<Vec<bool>> {
    // A report that was printed in pages has its titles again above each header.
    let mut is_left_out = vec![false; rows.len()];
    for place in (0..rows.len()).filter(|place| header.is_some_and(|header| rows[*place].repeats(header))) {
        let above = rows[..place].iter().rev().zip(titles.iter().rev()).take_while(|(row, title)| row.repeats(title));
        let titles = if settings.skip.is_none() { above.count() } else { 0 };
        is_left_out[place - titles..=place].fill(true);
    }
    let (repeats, others): (Vec<_>, Vec<_>) = rows.iter().enumerate().partition(|(place, _)| is_left_out[*place]);
    notes.extend(left_out(Code::RowSkipped, "of a repeated header", &Vec::from_iter(repeats.iter().map(|it| it.1))));

    if let Some(starts) = &settings.skip {
        for (place, row) in others {
            let label = folded(&Text::from(row.label()));
            is_left_out[place] = starts.iter().any(|start| starts_with_words(&label, start));
        }
        return Ok(is_left_out);
    }
    let (mut data, mut totals, mut doubtful) = (Vec::new(), Vec::new(), Vec::new());
    let mut sums = Sums::default();
    for (rank, &(place, row)) in others.iter().enumerate() {
        let ends_block = others.get(rank + 1).is_none_or(|(_, next)| next.follows_gap);
        match sums.judge(row, &data, ends_block) {
            Verdict::Data if row.is_banner => doubtful.push((row, "a heading")),
            Verdict::Data if data.is_empty() && totals::is_total_of(row, others[rank + 1..].iter().map(|it| it.1)) => {
                doubtful.push((row, "a total"));
            }
            Verdict::Data => data.push(row),
            Verdict::Doubtful => doubtful.push((row, "a total")),
            Verdict::Total => {
                is_left_out[place] = true;
                totals.push(row);
            }
        }
    }
    let last_total = totals.iter().chain(doubtful.iter().map(|(row, _)| row)).max_by_key(|row| row.number).copied();
    let footers = footers(&data, last_total);
    data.retain(|row| footers.binary_search_by_key(&row.number, |footer| footer.number).is_err());
    doubtful.extend(footers.into_iter().map(|row| (row, "a footer")));
    if let Some(&(row, kind)) = doubtful.iter().min_by_key(|(row, _)| row.number) {
        let to_skip = Vec::from_iter(doubtful.iter().map(|(row, _)| *row).chain(totals));
        let error = bad(format!("this row may be {kind}")).at(row.span, format!("data, or {kind}?"));
        return Err(error.help(advice_on_skipping(&to_skip, &data, settings)));
    }
    notes.extend(left_out(Code::RowSkipped, "of totals", &totals));
    Ok(is_left_out)
}

/// Whether `text` starts with `start`, up to a word boundary. Both must be folded.
fn starts_with_words(text: &str, start: &str) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric();
    text.strip_prefix(start).is_some_and(|rest| !(rest.starts_with(is_in_word) && start.ends_with(is_in_word)))
}

/// The help that suggests a `skip` setting. That setting turns off the detection of totals, so it must cover all of
/// `rows`. It must also match no row of `data`.
fn advice_on_skipping(rows: &[&Row], data: &[&Row], settings: &Settings) -> String {
    const MOST_LISTED: usize = 20;
    let start = |row: &&Row| Vec::from_iter(row.label().split_whitespace().take(2)).join(" ");
    let starts = Vec::from_iter(IndexSet::<String>::from_iter(rows.iter().map(start)));
    let hits_data = || {
        let starts = Vec::from_iter(starts.iter().map(|start| folded(start)));
        data.iter().map(|row| folded(row.label())).any(|label| starts.iter().any(|it| starts_with_words(&label, it)))
    };
    let such_rows = if rows.len() == 1 { "it" } else { "it and the others like it" };
    if starts.len() > MOST_LISTED || hits_data() {
        return format!("delete {such_rows} from the file; to keep every row, {}", settings.entry.advice("skip = []"));
    }
    let advice = settings.entry.advice(&format!("skip = {starts:?}"));
    format!("to leave out {such_rows}, {advice}; `skip = []` keeps every row")
}

/// The rows that are unlike the data, and stand where a footer or a heading would.
fn footers<'r>(data: &[&'r Row], last_total: Option<&Row>) -> Vec<&'r Row> {
    let is_lone = |row: &Row| row.filled().count() == 1;
    let is_rare = |is_it: &dyn Fn(&Row) -> bool| 2 * data.iter().filter(|row| is_it(row)).count() <= data.len();
    let tail = data.len().saturating_sub(LONGEST_FOOTER).max(1);

    // A footer block starts after an empty row or a total, and leaves empty a column that all rows above it fill.
    let are_gaps_rare = is_rare(&|row| row.follows_gap);
    let is_set_apart = |place: &usize| {
        let follows_total =
            last_total.is_some_and(|it| (data[place - 1].number..data[*place].number).contains(&it.number));
        follows_total || data[*place].follows_gap && are_gaps_rare
    };
    let is_sparse_from = |place: &usize| {
        let (above, below) = data.split_at(*place);
        let is_dropped =
            |column| above.iter().all(|row| row.is_filled(column)) && !below.iter().any(|row| row.is_filled(column));
        (0..above[0].reach()).any(is_dropped)
    };
    let apart = (tail..data.len()).filter(is_set_apart).find(is_sparse_from);

    let is_remark = |row: &Row| reads_as_remark(row.label());
    let are_remarks_rare = !data.iter().any(|row| row.filled().count() > 2 && is_remark(row)) && is_rare(&is_remark);
    let are_labels_values = data.iter().filter(|row| !is_lone(row)).all(|row| is_value(row.label()));
    let (are_lone_rare, has_full_rows) = (is_rare(&is_lone), data.iter().any(|row| row.filled().count() > 2));
    let is_odd = |&place: &usize| {
        let row = data[place];
        let is_caption = row.filled().count() == 2 && row.label().ends_with(':');
        let is_heading = are_lone_rare && has_full_rows && row.follows_gap && are_gaps_rare;
        let breaks_column = are_lone_rare && are_labels_values && !is_value(row.label());
        is_lone(row) && (is_heading || breaks_column)
            || place >= tail && are_remarks_rare && (is_caption || is_lone(row) && is_remark(row))
    };
    (0..data.len())
        .filter(|place| apart.is_some_and(|first| *place >= first) || is_odd(place))
        .map(|it| data[it])
        .collect()
}

/// Whether a cell reads as a sentence or a caption, and not as a name.
fn reads_as_remark(cell: &str) -> bool {
    let starts_as_footer =
        || cell.contains(' ') && FOOTER_STARTS.iter().any(|start| starts_with_words(&folded(cell), start));
    // A count of rows, as in `(3 rows)`.
    let words = Vec::from_iter(cell.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(2));
    let counts_rows = matches!(*words, [count, "row" | "rows" | "records"] if count.parse::<usize>().is_ok());
    counts_rows
        || cell.starts_with(['*', '©']) && cell.len() > 3
        || cell.starts_with("# ")
        || cell.ends_with(':')
        || cell.contains(": ")
        || cell.split(' ').count() > MOST_WORDS_IN_A_NAME
        || starts_as_footer()
}
