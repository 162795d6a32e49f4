//! Width, colour, and users' text made safe to print.

use crate::base::text::on_one_line;
use anstyle::Style;
use std::borrow::Cow;
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

/// Lists and tables wrap at this column.
pub const LINE_WIDTH: usize = 100;

/// Whether a character could move the cursor, reorder a line or make XML ill-formed.
pub fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// The text with each unsafe character spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let spell = |character: char| {
        if is_unsafe(character) { character.escape_default().to_string() } else { character.to_string() }
    };
    if text.contains(is_unsafe) { text.chars().map(spell).collect() } else { text.into() }
}

/// Like `printable`, but line breaks stay.
pub fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// A text as one line in an HTML element.
pub fn in_html(text: &str) -> String {
    printable(&on_one_line(text)).replace('&', "&amp;").replace('<', "&lt;")
}

/// JSON for a script element. With every `<` escaped, no text can end the element or open a comment in it.
pub fn in_script(data: &serde_json::Value) -> String {
    data.to_string().replace('<', "\\u003c")
}

pub fn width(text: &str) -> usize {
    text.width()
}

/// The spaces that pad `text` to a width of `columns`.
pub fn padding(text: &str, columns: usize) -> String {
    " ".repeat(columns.saturating_sub(width(text)))
}

/// Cuts columns of these widths into bands that each fit on a line after `lead` characters, and are about equally long.
pub fn bands(lead: usize, widths: &[usize]) -> Vec<Range<usize>> {
    let cut = |most: usize| {
        let mut bands: Vec<Range<usize>> = Vec::new();
        let mut used = 0;
        for (column, width) in widths.iter().enumerate() {
            match bands.last_mut().filter(|band| band.len() < most && used + width <= LINE_WIDTH) {
                Some(band) => band.end += 1,
                None => {
                    bands.push(column..column + 1);
                    used = lead;
                }
            }
            used += width;
        }
        bands
    };
    let fewest = cut(usize::MAX);
    let even = cut(widths.len().div_ceil(fewest.len().max(1)));
    if even.len() == fewest.len() { even } else { fewest }
}

/// Lines of items after `lead`, each line indented to where the first item starts.
pub fn wrapped(lead: &str, items: impl IntoIterator<Item = String>, separator: &str) -> String {
    let indent = width(lead).min(LINE_WIDTH / 3);
    let mut text = lead.to_owned();
    let mut column = width(lead);
    for (place, item) in items.into_iter().enumerate() {
        if place > 0 && column + separator.len() + width(&item) > LINE_WIDTH {
            text.truncate(text.trim_end().len());
            text += &format!("{}\n{}", separator.trim_end(), " ".repeat(indent));
            column = indent;
        } else if place > 0 {
            text += separator;
            column += separator.len();
        }
        column += width(&item);
        text += &item;
    }
    text.truncate(text.trim_end().len());
    text
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Paint {
    pub has_colour: bool,
}

impl Paint {
    pub const BOLD: Style = Style::new().bold();
    pub const DIM: Style = Style::new().dimmed();
    pub const GOOD: Style = anstyle::AnsiColor::Green.on_default().bold();
    pub const BAD: Style = anstyle::AnsiColor::Red.on_default();

    pub fn styled(self, style: Style, text: &str) -> String {
        if self.has_colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }
}
