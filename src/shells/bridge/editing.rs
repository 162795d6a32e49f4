//! What the playground's editor asks. Its offsets count UTF-16 units.

use crate::api::dropped;
use crate::base::budget::Stop;
use crate::shells::editor::{self, Analysis, Suggestion};
use serde_json::{Value as Json, json};
use std::path::PathBuf;

/// The start, end and kind of each token in an expression, counted in UTF-16 units.
pub fn colours(text: &str) -> String {
    let (mut bytes, mut units) = (0, 0);
    let mut advance = |to: usize| {
        units += text[std::mem::replace(&mut bytes, to)..to].encode_utf16().count();
        units
    };
    let token = |token: editor::Token| json!([advance(token.bytes.start), advance(token.bytes.end), token.kind]);
    Json::from_iter(editor::colours(text).into_iter().map(token)).to_string()
}

/// At an offset: the `hover` of the name there, and the `suggestions` for the word that `starts` before it.
pub fn assist(name: &str, text: &str, files: &[(PathBuf, Vec<u8>)], offset: usize) -> String {
    let mut units = 0;
    let is_reached = |(_, letter): &(usize, char)| {
        units += letter.len_utf16();
        units > offset
    };
    let offset = text.char_indices().find(is_reached).map_or(text.len(), |(at, _)| at);
    let program = dropped::program(name, text, files);
    let inspection = program.inspect(&Stop::default());
    let analysis = Analysis { program: &program, inspection: inspection.as_ref() };
    let (start, suggestions) = analysis.completions(text, offset);
    let suggestion =
        |it: Suggestion| json!({ "label": it.label, "type": it.kind, "detail": it.detail, "info": it.help });
    json!({
        "hover": analysis.hover(offset).map(|(_, hover)| hover),
        "starts": text[..start].encode_utf16().count(),
        "suggestions": Json::from_iter(suggestions.into_iter().map(suggestion)),
    })
    .to_string()
}
