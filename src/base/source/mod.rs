//! The files that a run has read, and places in them.

mod quoted;

pub use quoted::Quoted;

use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceId(u32);

impl SourceId {
    pub fn span(self, bytes: Range<usize>) -> Span {
        Span { source: self, start: bytes.start as u32, end: bytes.end as u32 }
    }
}

/// A range of bytes in one source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub source: SourceId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    pub fn contains(self, inner: Span) -> bool {
        self.source == inner.source && self.start <= inner.start && inner.end <= self.end
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A decoded file without its byte-order mark, or the value of a flag.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// The sheet's name, if this is a sheet of a workbook. `text` then has a line for each row, with `CELL_BORDER`
    /// between cells.
    pub sheet: Option<String>,
}

pub const CELL_BORDER: char = '│';

impl Source {
    /// The name of the cell at a byte offset, such as `B7`, if this is a sheet.
    pub fn cell(&self, offset: usize) -> Option<String> {
        self.sheet.as_ref()?;
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let column = before.rsplit('\n').next()?.matches(CELL_BORDER).count();
        let letters = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1));
        let letters: Vec<char> = letters.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
        Some(format!("{}{}", String::from_iter(letters.iter().rev()), self.position(offset).0))
    }

    /// `rota.toml:7:2`, or `ward.xlsx#Leave:B7`.
    pub fn address(&self, offset: usize) -> String {
        let (line, column) = self.position(offset);
        match self.sheet.as_ref().zip(self.cell(offset)) {
            Some((sheet, cell)) => format!("{}#{sheet}:{cell}", self.name),
            None => format!("{}:{line}:{column}", self.name),
        }
    }

    /// The line and the column in code points, both from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Arc<Source>>);

impl Sources {
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> SourceId {
        self.push(Source { name: name.into(), text: text.into(), sheet: None })
    }

    pub fn push(&mut self, source: Source) -> SourceId {
        self.0.push(Arc::new(source));
        SourceId(self.0.len() as u32 - 1)
    }

    /// The whole of the source that was added last.
    pub fn latest(&self) -> Option<Span> {
        Some(SourceId(self.0.len().checked_sub(1)? as u32).span(0..self.0.last()?.text.len()))
    }

    /// In the order added.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Source> {
        self.0.iter().map(|source| &**source)
    }

    pub fn get(&self, id: SourceId) -> &Source {
        &self.0[id.0 as usize]
    }

    pub fn text(&self, span: Span) -> &str {
        self.get(span.source).text.get(span.bytes()).unwrap_or_default()
    }

    /// The text of a span on one line, shortened to fit in a sentence.
    pub fn excerpt(&self, span: Span) -> String {
        let words: Vec<&str> = self.text(span).split_whitespace().take(40).collect();
        shortened(&words.join(" "), 60)
    }
}

pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

/// Where `part`, which is a slice of `text`, starts in it.
pub fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
