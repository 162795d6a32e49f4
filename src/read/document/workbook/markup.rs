//! What calamine does not tell of a workbook, read from its XML: merged cells, hidden rows, percentages, and whether
//! its formulas have been calculated.

use crate::read::document::sheet::Merge;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashSet;
use std::io::{BufReader, Cursor};
use std::ops::Range;
use zip::ZipArchive;

#[derive(Default)]
pub struct Markup {
    pub merges: Vec<Merge>,
    /// Ranges of row numbers, in ascending order.
    pub hidden_rows: Vec<Range<usize>>,
    /// Whether the program that wrote the file left its formulas uncalculated. It may have saved a 0 for each.
    pub needs_recalculation: bool,
    /// The cells that are formatted as percentages, in reading order, as ranges of row numbers and of columns.
    percentages: Vec<(Range<usize>, Range<usize>)>,
}

impl Markup {
    /// `row` and `column` count from 0.
    pub fn is_percentage(&self, row: u32, column: u32) -> bool {
        let (row, column) = (row as usize + 1, column as usize);
        let is_before = |(rows, columns): &(Range<usize>, Range<usize>)| {
            rows.end <= row || rows.start <= row && columns.end <= column
        };
        let next = self.percentages.get(self.percentages.partition_point(is_before));
        next.is_some_and(|(rows, columns)| rows.contains(&row) && columns.contains(&column))
    }
}

/// Visits each opening tag of one part of the archive, by its name without a namespace.
fn each_tag(archive: &[u8], part: &str, mut visit: impl FnMut(&str, &BytesStart<'_>)) -> Option<()> {
    let mut archive = ZipArchive::new(Cursor::new(archive)).ok()?;
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_name(part).ok()?));
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer).ok()? {
            Event::Start(tag) | Event::Empty(tag) => visit(tag.local_name().as_ref(), &tag),
            Event::Eof => return Some(()),
            _ => {}
        }
        buffer.clear();
    }
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    let found = tag.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

fn count(tag: &BytesStart<'_>, name: &str) -> Option<usize> {
    attribute(tag, name)?.parse::<u32>().ok().map(|count| count as usize)
}

fn is_set(tag: &BytesStart<'_>, name: &str) -> bool {
    attribute(tag, name).is_some_and(|value| value == "1" || value == "true")
}

/// Reads the markup of an xlsx sheet, except the merged cells, which calamine provides. Finds nothing if the archive's
/// parts have unusual names.
pub fn of_xlsx(archive: &[u8], sheet: &str) -> Markup {
    let mut markup = Markup::default();
    let (mut id, mut target) = (None, None);
    each_tag(archive, "xl/workbook.xml", |name, tag| match name {
        "calcPr" => markup.needs_recalculation = is_set(tag, "fullCalcOnLoad"),
        "sheet" if attribute(tag, "name").as_deref() == Some(sheet) => id = attribute(tag, "id"),
        _ => {}
    });
    each_tag(archive, "xl/_rels/workbook.xml.rels", |name, tag| {
        if name == "Relationship" && attribute(tag, "Id") == id {
            target = attribute(tag, "Target");
        }
    });
    let Some(target) = target else { return markup };
    let part = target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), str::to_owned);
    let percent_styles = percent_styles(archive);
    let has_percentages = percent_styles.contains(&true);
    let (mut row, mut column) = (0, 0);
    each_tag(archive, &part, |name, tag| match name {
        "row" => {
            (row, column) = (count(tag, "r").unwrap_or(row + 1), 0);
            markup.hidden_rows.extend(is_set(tag, "hidden").then_some(row..row + 1));
        }
        "c" if has_percentages => {
            let letters =
                attribute(tag, "r").unwrap_or_default().into_bytes().into_iter().take_while(u8::is_ascii_uppercase);
            let named = letters.take(3).fold(0, |column, letter| 26 * column + usize::from(letter - b'A') + 1);
            column = if named > 0 { named } else { column + 1 };
            let is_percentage = percent_styles.get(count(tag, "s").unwrap_or(0)) == Some(&true);
            markup.percentages.extend(is_percentage.then_some((row..row + 1, column - 1..column)));
        }
        _ => {}
    });
    markup
}

/// For each style of a cell, whether it shows a percentage.
fn percent_styles(archive: &[u8]) -> Vec<bool> {
    // These two are built in: `0%` and `0.00%`.
    let mut formats = FxHashSet::from_iter([9, 10]);
    let (mut styles, mut is_of_cells) = (Vec::new(), false);
    each_tag(archive, "xl/styles.xml", |name, tag| match name {
        "numFmt" if attribute(tag, "formatCode").is_some_and(|code| code.ends_with('%') && !code.ends_with("\\%")) => {
            formats.extend(count(tag, "numFmtId"));
        }
        "cellXfs" | "cellStyleXfs" => is_of_cells = name == "cellXfs",
        "xf" if is_of_cells => styles.push(count(tag, "numFmtId").is_some_and(|id| formats.contains(&id))),
        _ => {}
    });
    styles
}

/// Reads the markup of an ods sheet. Rows and cells have no addresses in this format, so they are counted.
pub fn of_ods(archive: &[u8], sheet: &str) -> Markup {
    let mut markup = Markup::default();
    let (mut is_inside, mut rows, mut column) = (false, 1..1usize, 0usize);
    each_tag(archive, "content.xml", |name, tag| match name {
        "table" => (is_inside, rows) = (attribute(tag, "name").as_deref() == Some(sheet), 1..1),
        "table-row" if is_inside => {
            (rows, column) = (rows.end..rows.end.saturating_add(count(tag, "number-rows-repeated").unwrap_or(1)), 0);
            let is_hidden = attribute(tag, "visibility").is_some_and(|visibility| visibility != "visible");
            markup.hidden_rows.extend(is_hidden.then(|| rows.clone()));
        }
        "table-cell" | "covered-table-cell" if is_inside => {
            let [down, across] =
                ["number-rows-spanned", "number-columns-spanned"].map(|it| count(tag, it).unwrap_or(1));
            if down > 1 || across > 1 {
                let rows = rows.start..rows.start.saturating_add(down.max(1));
                markup.merges.push(Merge { rows, columns: column..column.saturating_add(across.max(1)) });
            }
            let columns = column..column.saturating_add(count(tag, "number-columns-repeated").unwrap_or(1));
            column = columns.end;
            let is_percentage = attribute(tag, "value-type").as_deref() == Some("percentage");
            markup.percentages.extend(is_percentage.then(|| (rows.clone(), columns)));
        }
        _ => {}
    });
    markup
}
