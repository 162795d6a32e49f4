//! The protocol's places: URIs for paths, and lines with UTF-16 columns for byte offsets.

use super::document::Documents;
use crate::base::files::simplified;
use crate::base::source::{Source, Span};
use crate::read::gallery;
use crate::shells::editor::{Analysis, path_of_source};
use fluent_uri::Iri;
use fluent_uri::pct_enc::{EString, encoder};
use gen_lsp_types::{Location, Position, Range, Uri};
use rustc_hash::FxHashMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

/// The path of a URI. A buffer that is not a local file keeps its URI as its name.
pub fn path_of(Uri(uri): &Uri) -> PathBuf {
    // RFC 3986 forbids these in a path, but editors that follow the WHATWG standard leave them bare.
    let strict = uri.replace('[', "%5B").replace(']', "%5D").replace('^', "%5E").replace('|', "%7C");
    let is_local = |iri: &Iri<&str>| {
        let host = iri.authority().map_or("", |authority| authority.host());
        iri.scheme().as_str().eq_ignore_ascii_case("file")
            && (host.is_empty() || host.eq_ignore_ascii_case("localhost"))
    };
    let Some(iri) = Iri::parse(strict.as_str()).ok().filter(is_local) else { return uri.into() };
    let path = iri.path().decode().to_string_lossy();
    simplified(Path::new(if cfg!(windows) { path.trim_start_matches('/') } else { &path }))
}

fn uri_of(path: &Path) -> Uri {
    let mut encoded = EString::<encoder::Path>::new();
    encoded.encode_str::<encoder::Path>(path.to_string_lossy().replace(MAIN_SEPARATOR, "/").trim_start_matches('/'));
    Uri(format!("file:///{encoded}"))
}

/// Turns bytes of source files into locations. It finds each file's URI and lines once.
pub struct Locator<'a> {
    documents: &'a Documents,
    files: FxHashMap<&'a str, (Uri, Lines<'a>)>,
}

impl<'a> Locator<'a> {
    pub fn new(documents: &'a Documents) -> Self {
        Locator { documents, files: FxHashMap::default() }
    }

    /// `None` for what an editor cannot open: a workbook, or a puzzle of the built-in gallery.
    pub fn locate(&mut self, source: &'a Source, bytes: std::ops::Range<usize>) -> Option<Location> {
        if source.sheet.is_some() || source.name.starts_with(gallery::FOLDER) {
            return None;
        }
        let (uri, lines) = self.files.entry(&source.name).or_insert_with(|| {
            // An editor may compare URIs as plain texts, so an open file keeps the editor's spelling.
            let path = path_of_source(source);
            let open = self.documents.iter().find(|(_, document)| document.path == path);
            (open.map_or_else(|| uri_of(&path), |(uri, _)| uri.clone()), Lines::of(&source.text))
        });
        Some(Location::new(uri.clone(), lines.range(bytes)))
    }

    pub fn span(&mut self, analysis: Analysis<'a>, span: Span) -> Option<Location> {
        self.locate(analysis.program.sources.get(span.source), span.bytes())
    }
}

pub struct Lines<'t> {
    text: &'t str,
    starts: Vec<usize>,
}

impl<'t> Lines<'t> {
    pub fn of(text: &'t str) -> Self {
        let is_line_end = |&(at, end): &(usize, &str)| end == "\n" || !text[at + 1..].starts_with('\n');
        let later = text.match_indices(['\n', '\r']).filter(is_line_end).map(|(at, _)| at + 1);
        Lines { text, starts: [0].into_iter().chain(later).collect() }
    }

    /// The line that holds an offset, and the offset at which that line starts.
    pub fn line_of(&self, offset: usize) -> (usize, usize) {
        let line = self.starts.partition_point(|start| *start <= offset) - 1;
        (line, self.starts[line])
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        let position = |offset: usize| {
            let offset = self.text.floor_char_boundary(offset);
            let (line, start) = self.line_of(offset);
            Position::new(line as u32, self.text[start..offset].encode_utf16().count() as u32)
        };
        Range::new(position(bytes.start), position(bytes.end))
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let line = self.text[start..].split(['\n', '\r']).next().unwrap_or_default();
        let mut offset_of_each_unit =
            line.char_indices().flat_map(|(at, character)| std::iter::repeat_n(at, character.len_utf16()));
        start + offset_of_each_unit.nth(position.character as usize).unwrap_or(line.len())
    }
}
