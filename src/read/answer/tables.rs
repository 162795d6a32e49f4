//! An answer as the tables that `--csv` and `--xlsx` write: which cells belong to which array. Every filled cell is a
//! variable's, a title, part of what `solve` writes beside the variables, or a stray.

use super::cells::{Entries, places};
use super::list_tables::WrittenList;
use super::vocabulary::{Cell, Vocabulary};
use super::{AS_SHOWN, Answer, CHANGES_MADE, SUMMARY, WISHES_MISSED, add_misfit, misfit};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text::Text;
use crate::model::{Array, Keys, Model};
use crate::read::document::Row;

const REPORTS: [&str; 3] = [SUMMARY, WISHES_MISSED, CHANGES_MADE];
/// Workbooks of format 1 have one of these columns in a report. No row of such a report looks like a variable's header.
const KEYS_IN_ONE_CELL: [&str; 2] = ["Instance", "Keys"];

/// What the rows that follow belong to.
enum Table<'r> {
    /// No table is open. Each row is a name and a value, a title, or the header of a table.
    Singles,
    /// A table of one-dimensional arrays: the array, if any, of each column after the keys, and the header row.
    Columns(Vec<Option<usize>>, &'r Row),
    /// A two-dimensional slice: the array, the leading keys from the title, and the header row with the last axis's
    /// keys.
    Grid(usize, Vec<Cell<'r>>, &'r Row),
    /// A row for each list: their place in `Model::lists`, and the leading keys from the title.
    Lists(usize, Vec<Cell<'r>>),
    /// A variable's only list, as a column.
    List(usize),
    /// A table that describes the solution. Its rows may start with a variable's name, so only a gap ends it.
    Report,
    /// Any other table that holds no variable.
    Other,
}

struct Reader<'r> {
    model: &'r Model,
    /// The names of what `solve` writes beside the variables.
    beside: Vec<Text>,
    /// The cells read so far, for each array.
    entries: Vec<Entries<'r>>,
    /// The same for each of `Model::lists`.
    lists: Vec<Vec<WrittenList<'r>>>,
    /// Lone cells, which are titles if a table comes under them.
    titles: Vec<Cell<'r>>,
    strays: Vec<Diagnostic>,
    /// Whether the rows under a `[display]` entry at most two cells wide belong to that entry, or are further single
    /// values. The layout does not tell, so `read` tries the second reading if the first misses a variable.
    is_narrow_entry_a_table: bool,
}

pub fn read(file: &str, rows: &[Row], model: &Model, shown: &[Text]) -> Result<Answer> {
    let mut reader = Reader::of(rows, model, shown, true);
    if reader.lacks_single_variable() {
        reader = Reader::of(rows, model, shown, false);
    }
    if reader.entries.iter().all(|entries| entries.values.is_empty()) && reader.lists.iter().all(Vec::is_empty) {
        return Err(misfit(format!("`{file}` has no table that names a variable")).help(
            "`--csv` writes `[display]` in place of the variables; \
             save the answer with `--xlsx` or `--json`, which keep them",
        ));
    }
    let mut answer = Answer { strays: reader.strays, ..Answer::empty(model) };
    for (array, entries) in model.arrays.iter().zip(&reader.entries).filter(|(_, entries)| !entries.values.is_empty()) {
        answer.take_cells(model, array, entries)?;
    }
    for (lists, written) in model.lists.iter().zip(&reader.lists).filter(|(_, written)| !written.is_empty()) {
        answer.take_written_lists(model, lists, written)?;
    }
    Ok(answer)
}

/// The name and the keys of a title such as `cube[1][a]`.
fn split_title(title: &str) -> (&str, Vec<&str>) {
    let parts = title.strip_suffix(']').and_then(|rest| rest.split_once('['));
    parts.map_or((title, Vec::new()), |(name, keys)| (name, keys.split("][").collect()))
}

/// The names that a title may stand for: the title, and its prefix before each `[`. A name under `[display]` may itself
/// hold a bracket.
fn names_in(title: &str) -> impl Iterator<Item = &str> {
    title.match_indices('[').map(|(at, _)| &title[..at]).chain([title])
}

fn is_key(axis: &(Keys, usize), cell: Cell<'_>) -> bool {
    matches!(places(axis, &[cell]).as_deref(), Ok([Some(_)]))
}

impl<'r> Reader<'r> {
    fn of(rows: &'r [Row], model: &'r Model, shown: &[Text], is_narrow_entry_a_table: bool) -> Self {
        let blank = |array: &Array| Entries { keys: vec![Vec::new(); array.axes.len()], values: Vec::new() };
        let mut beside = shown.to_vec();
        beside.extend(REPORTS.map(Text::from));
        for array in &model.arrays {
            beside.push(format!("{}{AS_SHOWN}", array.name).as_str().into());
            // An array without keys is written too, though it has no value to read.
            beside.extend(array.variables.is_empty().then(|| array.name.clone()));
        }
        let entries = model.arrays.iter().map(blank).collect();
        let lists = model.lists.iter().map(|_| Vec::new()).collect();
        let mut reader =
            Reader { model, beside, entries, lists, titles: Vec::new(), strays: Vec::new(), is_narrow_entry_a_table };
        for sheet in rows.chunk_by(|above, below| above.span.source == below.span.source) {
            reader.read_sheet(sheet);
        }
        reader
    }

    fn read_sheet(&mut self, rows: &'r [Row]) {
        let mut table = Table::Singles;
        for row in rows {
            let may_begin = row.follows_gap || self.names_variable(row);
            if matches!(table, Table::Singles) || may_begin && !self.goes_on(&table, row) {
                table = self.begin(row);
            } else {
                self.add_row(&table, row);
            }
        }
        for cell in std::mem::take(&mut self.titles) {
            self.add_stray(cell);
        }
    }

    fn lacks_single_variable(&self) -> bool {
        let mut arrays = self.model.arrays.iter().zip(&self.entries);
        arrays.any(|(array, entries)| array.axes.is_empty() && !array.hidden && entries.values.is_empty())
    }

    fn array_named(&self, name: &str, axes: usize) -> Option<usize> {
        let name = Text::from(name);
        let fits = |array: &Array| array.axes.len() == axes && self.model.lists_of(array).is_none();
        let arrays = || self.model.arrays.iter().enumerate().filter(|(_, array)| fits(array));
        let is_shown = self.beside.contains(&name);
        let in_any_case = || arrays().find(|(_, array)| !is_shown && array.name.to_lowercase() == name.to_lowercase());
        arrays().find(|(_, array)| array.name == name).or_else(in_any_case).map(|(place, _)| place)
    }

    fn lists_named(&self, name: &str, axes: usize) -> Option<usize> {
        let name = Text::from(name);
        let is_named =
            |own: &Text| *own == name || !self.beside.contains(&name) && own.to_lowercase() == name.to_lowercase();
        self.model.lists.iter().position(|lists| lists.axes.len() == axes && is_named(&lists.name))
    }

    fn is_variable(&self, name: &str) -> bool {
        let name = Text::from(name).to_lowercase();
        self.model.arrays.iter().any(|array| array.name.to_lowercase() == name)
    }

    /// Whether a row would begin a variable's table.
    fn names_variable(&self, row: &Row) -> bool {
        let title = row.text(0);
        self.is_variable(split_title(title).0) || title.is_empty() && self.has_variable_column(row)
    }

    fn has_variable_column(&self, header: &Row) -> bool {
        (1..header.reach()).any(|column| self.array_named(header.text(column), 1).is_some())
            || self.lists_named(header.text(1), 0).is_some()
    }

    /// Whether `solve` writes a table or a column of this title beside the variables, however it has been respelt.
    fn is_beside(&self, (title, span): Cell<'_>) -> bool {
        let known = Vocabulary::of(&self.beside);
        names_in(title).any(|name| matches!(known.places(&[(name, span)]).as_deref(), Ok([Some(_)])))
    }

    fn add_stray(&mut self, (name, span): Cell<'_>) {
        let (bare, _) = split_title(name);
        let is_variable = self.is_variable(bare);
        add_misfit(&mut self.strays, || {
            if is_variable {
                let stray = misfit(format!("`{bare}` has another shape than this table"));
                return stray.at(span, "cannot be read").help("lay it out as `--xlsx` does");
            }
            let known = Vec::from_iter(self.model.visible_arrays().map(|array| &*array.name));
            let stray = misfit(format!("the answer has `{name}`, which is not a variable"));
            stray.at(span, "rename it, or delete it").suggest(bare, &known, "variables")
        });
    }

    /// Reports each filled cell of the row whose column has no name, according to `has_name`.
    fn refuse_nameless_cells(&mut self, row: &Row, has_name: impl Fn(usize) -> bool) {
        for column in (1..row.reach()).filter(|column| !has_name(*column) && !row.text(*column).is_empty()) {
            let (text, span) = row.cell(column);
            add_misfit(&mut self.strays, || {
                let stray = misfit(format!("`{text}` is the value of no variable"));
                stray.at(span, "its column has no name").help("move it into the table, or delete it")
            });
        }
    }

    /// Whether a row that names a variable can only be a header. The name is not enough, since a row under
    /// a `[display]` entry may start with one too.
    fn is_header(&self, row: &Row) -> bool {
        let has_key = |array: usize| is_key(&self.model.arrays[array].axes[1], row.cell(1));
        row.text(0).is_empty() || self.array_named(row.text(0), 2).is_some_and(has_key)
    }

    /// Whether a row that could begin a table belongs to the one above it.
    fn goes_on(&self, table: &Table<'_>, row: &Row) -> bool {
        let axis = match table {
            Table::Columns(arrays, _) if let Some(array) = arrays.iter().flatten().next() => {
                &self.model.arrays[*array].axes[0]
            }
            Table::Grid(array, keys, _) => &self.model.arrays[*array].axes[keys.len()],
            Table::Lists(lists, keys) => &self.model.lists[*lists].axes[keys.len()],
            Table::Report => return !row.follows_gap && !row.text(0).is_empty(),
            Table::List(_) => return !self.names_variable(row) && !self.is_beside(row.cell(0)),
            _ => return !row.follows_gap && !self.is_header(row),
        };
        let name = row.text(0).split('[').next().unwrap_or_default();
        let is_name =
            self.beside.iter().chain(self.model.arrays.iter().map(|array| &array.name)).any(|it| &**it == name);
        !(row.follows_gap && is_name) && is_key(axis, row.cell(0))
    }

    /// Reads a row that may be a header, and returns the table that the following rows belong to.
    fn begin(&mut self, row: &'r Row) -> Table<'r> {
        let first @ (title, span) = row.cell(0);
        let (name, keys) = split_title(title);
        let is_exactly_beside = names_in(title).any(|name| self.beside.contains(&name.into()));
        let table = if let Some(array) = self.array_named(name, keys.len() + 2).filter(|_| row.reach() > 1) {
            Table::Grid(array, keys.into_iter().map(|key| (key, span)).collect(), row)
        } else if let Some(lists) = self.lists_named(name, keys.len() + 1) {
            Table::Lists(lists, keys.into_iter().map(|key| (key, span)).collect())
        } else if let Some(lists) = self.lists_named(title, 0).filter(|_| row.reach() > 1) {
            self.lists[lists].push(WrittenList::in_row(Vec::new(), row));
            Table::Singles
        } else if let Some(lists) = self.lists_named(row.text(1), 0).filter(|_| row.reach() == 2 && !is_exactly_beside)
        {
            self.lists[lists].push(WrittenList { keys: Vec::new(), values: Vec::new(), numbers: Vec::new() });
            Table::List(lists)
        } else if REPORTS.contains(&title) && !KEYS_IN_ONE_CELL.contains(&row.text(1)) {
            Table::Report
        } else if let Some(array) = self.array_named(title, 0) {
            self.entries[array].values.push(row.cell(1));
            self.refuse_nameless_cells(row, |column| column == 1);
            Table::Singles
        } else if title.is_empty() || !is_exactly_beside && self.has_variable_column(row) {
            // The corner cell is usually empty, but someone may have given the column of keys a name.
            Table::Columns((1..row.reach()).map(|column| self.array_of_column(row.cell(column))).collect(), row)
        } else if self.is_beside(first) {
            if row.reach() > 2 || self.is_narrow_entry_a_table { Table::Other } else { Table::Singles }
        } else if row.reach() == 1 {
            self.titles.push(first);
            return Table::Singles;
        } else {
            self.add_stray(first);
            if row.reach() > 2 { Table::Other } else { Table::Singles }
        };
        self.pass_titles();
        table
    }

    /// Discards the pending titles, now that a table has begun. A variable's name with lone cells under it is not a
    /// title but a column of values without keys, so it is reported.
    fn pass_titles(&mut self) {
        let titles = std::mem::take(&mut self.titles);
        if let Some(name) = titles.iter().rev().skip(1).find(|(title, _)| self.is_variable(title)) {
            self.add_stray(*name);
        }
    }

    fn array_of_column(&mut self, header: Cell<'_>) -> Option<usize> {
        let array = self.array_named(header.0, 1);
        if array.is_none() && !header.0.is_empty() && !self.is_beside(header) {
            self.add_stray(header);
        }
        array
    }

    fn add_row(&mut self, table: &Table<'r>, row: &'r Row) {
        let mut add = |array: usize, keys: &[Cell<'r>], value| {
            let entries = &mut self.entries[array];
            entries.values.push(value);
            for (axis, key) in entries.keys.iter_mut().zip(keys) {
                axis.push(*key);
            }
        };
        let header = match table {
            Table::Columns(arrays, header) => {
                for (array, column) in arrays.iter().zip(1..).filter_map(|(array, column)| Some(((*array)?, column))) {
                    add(array, &[row.cell(0)], row.cell(column));
                }
                header
            }
            Table::Grid(array, keys, header) => {
                for column in (1..header.reach()).filter(|column| !header.text(*column).is_empty()) {
                    add(*array, &[keys.as_slice(), &[row.cell(0), header.cell(column)]].concat(), row.cell(column));
                }
                header
            }
            Table::Lists(lists, keys) => {
                return self.lists[*lists].push(WrittenList::in_row([keys.as_slice(), &[row.cell(0)]].concat(), row));
            }
            Table::List(lists) => {
                if let Some(list) = self.lists[*lists].last_mut().filter(|_| !row.text(1).is_empty()) {
                    list.numbers.push(row.cell(0));
                    list.values.push(row.cell(1));
                }
                return self.refuse_nameless_cells(row, |column| column == 1);
            }
            Table::Singles | Table::Report | Table::Other => return,
        };
        self.refuse_nameless_cells(row, |column| !header.text(column).is_empty());
    }
}
