//! Renames a name in all the puzzles that share it through `use`.

use super::{path_of_source, reads};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Quoted, Source, SourceId, Span};
use crate::read::compile::{Program, Target};
use crate::read::document::expression_strings;
use crate::read::gallery;
use crate::read::syntax;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub struct Edit<'p> {
    pub source: &'p Source,
    pub bytes: Range<usize>,
    pub text: String,
}

/// A file and an offset. Unlike a span, it means the same in every program.
type Place = (PathBuf, u32);

fn place(program: &Program, span: Span) -> Place {
    (path_of_source(program.sources.get(span.source)), span.start)
}

/// The edits that give `name` to what stands at `offset` in `file`, or why that cannot be done.
pub fn rename<'p>(programs: &[&'p Program], file: &Path, offset: usize, name: &str) -> Result<Vec<Edit<'p>>, String> {
    let head = syntax::head(&Quoted::whole(SourceId::default(), name));
    if !head.is_ok_and(|(head, parameters)| *head.text == *name && parameters.is_none()) {
        return Err(format!("`{name}` cannot be a name"));
    }
    let occurrences = || programs.iter().flat_map(|&program| program.occurrences.iter().map(move |it| (program, it)));
    let (program, (_, target)) = occurrences()
        .find(|(program, (span, _))| {
            (span.start as usize..=span.end as usize).contains(&offset) && place(program, *span).0 == file
        })
        .ok_or("there is no name here")?;

    // Spread the rename to a fixed point: any other program that has a name at an edited place renames that name too.
    let mut edits = BTreeMap::from_iter(edits_in(program, *target, name)?);
    let mut others = programs.to_vec();
    while let Some((at, target)) = others.iter().enumerate().find_map(|(at, other)| {
        let shared = other.occurrences.iter().find(|(span, _)| edits.contains_key(&place(other, *span)))?;
        Some((at, shared.1))
    }) {
        edits.extend(edits_in(others.remove(at), target, name)?);
    }

    let edited: FxHashSet<&PathBuf> = edits.keys().map(|(path, _)| path).collect();
    for program in programs.iter().filter(|program| edited.iter().any(|path| reads(program, path))) {
        // A file of rules may have errors on its own, since it can leave names to the puzzles that use it.
        let own = path_of_source(program.sources.get(SourceId::default()));
        let is_used = programs.iter().filter(|other| reads(other, &own)).count() > 1;
        if !is_used && program.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(format!("mend the errors in {} first, since they may hide a use of this name", own.display()));
        }
    }
    Ok(edits.into_values().collect())
}

fn edits_in<'p>(program: &'p Program, target: Target, name: &str) -> Result<Vec<(Place, Edit<'p>)>, String> {
    let sources = &program.sources;
    let spans = Vec::from_iter(program.occurrences.iter().filter(|(_, own)| *own == target).map(|(span, _)| *span));
    let is_in_gallery = |span: &Span| sources.get(span.source).name.starts_with(gallery::FOLDER);
    if matches!(target, Target::BuiltIn(_)) || spans.iter().any(is_in_gallery) {
        return Err("only a name that is declared and used in your own files can be renamed".into());
    }
    let mut strings = FxHashMap::default();
    for span in &spans {
        strings.entry(span.source).or_insert_with(|| expression_strings(&sources.get(span.source).text));
    }
    // The entry that a span belongs to, identified by its expression string. A key belongs to the string after it,
    // since a function's parameters are declared in its key.
    let entry = |span: Span| {
        let strings = strings.get(&span.source)?;
        Some((span.source, strings.get(strings.partition_point(|string| string.end < span.start as usize))?))
    };
    let entries: FxHashSet<_> = spans.iter().filter_map(|span| entry(*span)).collect();
    let is_local = |target: Target| matches!(target, Target::Local(_));
    let clashes = |(span, other): &(Span, Target)| {
        let shares_an_entry = entry(*span).is_some_and(|entry| entries.contains(&entry));
        sources.text(*span) == name && (shares_an_entry || !is_local(target) && !is_local(*other))
    };
    if program.occurrences.iter().any(clashes) {
        return Err(format!("`{name}` is in use already"));
    }
    let edit = |&span: &Span| {
        let source = sources.get(span.source);
        let is_in_string = entry(span).is_some_and(|(_, string)| string.contains(&(span.start as usize)));
        let is_key = !is_in_string && source.text[span.end as usize..].trim_start().starts_with(['=', ']', '.']);
        // TOML allows bare keys only in ASCII.
        let text = if is_key && !name.is_ascii() { format!("\"{name}\"") } else { name.to_owned() };
        (place(program, span), Edit { source, bytes: span.bytes(), text })
    };
    Ok(spans.iter().map(edit).collect())
}
