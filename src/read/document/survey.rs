//! A quick look at a TOML file that may be half typed: whether it is a puzzle, and where its expressions are.

use super::layout::PuzzleFile;
use super::reader::Toml;
use std::ops::Range;
use toml::de::{DeTable, DeValue};

/// Whether most of the top-level keys are parts of a puzzle. `[variables]` alone proves nothing, since other tools have
/// one too.
pub fn is_puzzle(text: &str) -> bool {
    let (table, _) = DeTable::parse_recoverable(text);
    let parts = PuzzleFile::keys();
    let (known, strange): (Vec<&str>, Vec<&str>) =
        table.get_ref().keys().map(|key| &**key.get_ref()).partition(|key| parts.contains(key));
    known.len() > strange.len() && known.iter().any(|key| ["variables", "use", "constraints"].contains(key))
}

/// The bytes between the quotes of each string that holds an expression, in order.
pub fn expression_strings(text: &str) -> Vec<Range<usize>> {
    let mut strings = Vec::new();
    for (part, value) in DeTable::parse_recoverable(text).0.get_ref() {
        if ["checks", "define", "variables", "constraints", "wishes", "goal", "display", "picture", "clues"]
            .contains(&&**part.get_ref())
        {
            collect(value, part.get_ref(), &mut strings);
        }
    }
    let inside = |string: Range<usize>| {
        let written = &text[string.clone()];
        let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| written.starts_with(quote))?;
        let closing = if written[quote.len()..].ends_with(quote) { quote.len() } else { 0 };
        Some(string.start + quote.len()..string.end - closing)
    };
    strings.sort_by_cached_key(|string| string.start);
    strings.into_iter().filter_map(inside).collect()
}

/// Collects the strings inside a value. Arrays under `[variables]` are skipped, as they list values and not
/// expressions.
fn collect(value: &Toml<'_>, part: &str, strings: &mut Vec<Range<usize>>) {
    match value.get_ref() {
        DeValue::String(_) => strings.push(value.span()),
        DeValue::Array(items) if part != "variables" => {
            for item in items.iter() {
                collect(item, part, strings);
            }
        }
        DeValue::Table(table) => {
            for (key, item) in table {
                if !matches!((part, &**key.get_ref()), ("goal", "find") | ("clues", "without" | "per")) {
                    collect(item, part, strings);
                }
            }
        }
        _ => {}
    }
}
