//! What calamine does not tell of a workbook, read from its XML: merged cells, hidden rows, the units of numbers, and
//! whether its formulas have been calculated.

use crate::read::document::figures;
use crate::read::document::sheet::{Merge, Unit};
use indexmap::IndexSet;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashMap;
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
    /// The cells whose format shows a unit, in reading order, as ranges of row numbers and of columns.
    units: Vec<(Range<usize>, Range<usize>, Unit)>,
    currencies: IndexSet<String>,
}

impl Markup {
    /// `row` and `column` count from 0.
    pub fn unit_of(&self, row: u32, column: u32) -> Option<Unit> {
        let (row, column) = (row as usize + 1, column as usize);
        let is_before = |(rows, columns, _): &(Range<usize>, Range<usize>, Unit)| {
            rows.end <= row || rows.start <= row && columns.end <= column
        };
        let (rows, columns, unit) = self.units.get(self.units.partition_point(is_before))?;
        (rows.contains(&row) && columns.contains(&column)).then_some(*unit)
    }

    fn currency(&mut self, name: String) -> Unit {
        Unit::Currency(u16::try_from(self.currencies.insert_full(name).0).unwrap_or(u16::MAX))
    }

    /// For each style of a cell in an xlsx file, the unit that it shows.
    fn units_of_styles(&mut self, archive: &[u8]) -> Vec<Option<Unit>> {
        // These two are built in: `0%` and `0.00%`.
        let mut formats = FxHashMap::from_iter([(9, Unit::Percent), (10, Unit::Percent)]);
        let (mut styles, mut is_of_cells) = (Vec::new(), false);
        each_tag(archive, "xl/styles.xml", |name, tag| match name {
            "numFmt" if let Some(code) = attribute(tag, "formatCode") => {
                let is_percentage = code.ends_with('%') && !code.ends_with("\\%");
                let unit =
                    if is_percentage { Some(Unit::Percent) } else { currency_in(&code).map(|it| self.currency(it)) };
                formats.extend(count(tag, "numFmtId").zip(unit));
            }
            "cellXfs" | "cellStyleXfs" => is_of_cells = name == "cellXfs",
            "xf" if is_of_cells => styles.push(count(tag, "numFmtId").and_then(|id| formats.get(&id).copied())),
            _ => {}
        });
        styles
    }
}

/// The currency that a number format shows. It may stand in a tag before a locale, as in `[$€-407]`, where `[$-407]` has
/// none. In `_€` the sign is not shown, but leaves a space of its width.
fn currency_in(format: &str) -> Option<String> {
    let (untagged, tagged) = match format.split_once("[$") {
        Some((before, rest)) => (before, rest.split(['-', ']']).next().filter(|name| !name.is_empty())),
        None => (format, None),
    };
    let mut shown = untagged.split('_').enumerate().flat_map(|(place, part)| part.chars().skip(usize::from(place > 0)));
    tagged.map(String::from).or_else(|| shown.find(|sign| figures::CURRENCIES.contains(sign)).map(String::from))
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
    let units = markup.units_of_styles(archive);
    let has_units = units.iter().any(Option::is_some);
    let (mut row, mut column) = (0, 0);
    each_tag(archive, &part, |name, tag| match name {
        "row" => {
            (row, column) = (count(tag, "r").unwrap_or(row + 1), 0);
            markup.hidden_rows.extend(is_set(tag, "hidden").then_some(row..row + 1));
        }
        "c" if has_units => {
            let letters =
                attribute(tag, "r").unwrap_or_default().into_bytes().into_iter().take_while(u8::is_ascii_uppercase);
            let named = letters.take(3).fold(0, |column, letter| 26 * column + usize::from(letter - b'A') + 1);
            column = if named > 0 { named } else { column + 1 };
            let unit = units.get(count(tag, "s").unwrap_or(0)).copied().flatten();
            markup.units.extend(unit.map(|unit| (row..row + 1, column - 1..column, unit)));
        }
        _ => {}
    });
    markup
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
            let unit = match attribute(tag, "value-type").as_deref() {
                Some("percentage") => Some(Unit::Percent),
                Some("currency") => attribute(tag, "currency").map(|name| markup.currency(name)),
                _ => None,
            };
            markup.units.extend(unit.map(|unit| (rows.clone(), columns, unit)));
        }
        _ => {}
    });
    markup
}
