//! What calamine does not tell of a workbook, read from its XML: merged cells, hidden rows, and whether its formulas
//! have been calculated.

use crate::document::sheet::Merge;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use std::io::{BufReader, Cursor};
use std::ops::Range;
use zip::ZipArchive;

#[derive(Default)]
pub struct Markup {
    pub merges: Vec<Merge>,
    /// By their numbers, in order.
    pub hidden_rows: Vec<Range<usize>>,
    /// The program that wrote it left the formulas to the spreadsheet, and may have saved a 0 for each.
    pub needs_recalculation: bool,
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

/// calamine gives the merged cells of this format. Nothing is found in a workbook whose parts have unusual names.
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
    let mut row = 0;
    each_tag(archive, &part, |name, tag| {
        if name == "row" {
            row = count(tag, "r").unwrap_or(row + 1);
            markup.hidden_rows.extend(is_set(tag, "hidden").then_some(row..row + 1));
        }
    });
    markup
}

/// Rows and cells have no addresses in this format, so they are counted.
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
            column = column.saturating_add(count(tag, "number-columns-repeated").unwrap_or(1));
        }
        _ => {}
    });
    markup
}
