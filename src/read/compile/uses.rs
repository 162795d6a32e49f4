//! `use`: finds the files whose parts come before a puzzle's own.

use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::base::files::{Files, simplified};
use crate::base::source::{Quoted, SourceId, Sources};
use crate::base::text::{Text, on_one_line};
use crate::read::document::{self, Cost, Entries, Expressions, NamedEntry, Placed, PuzzleFile, Wish};
use crate::read::gallery;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};

/// This limit also ends a cycle through a symbolic link to a folder, which comparing paths cannot detect.
const MOST_FILES: usize = 200;

pub struct Layer {
    pub file: PuzzleFile,
    /// What its data files are relative to.
    pub folder: PathBuf,
    pub replaced: Replaced,
    /// The indices of the layers that it uses, directly or not.
    uses: FxHashSet<usize>,
}

/// The names that later files define, in each of the two namespaces: values, and constraints with wishes.
#[derive(Clone, Default)]
pub struct Replaced {
    pub values: FxHashSet<Text>,
    pub rules: FxHashSet<Text>,
}

pub fn places<T>(section: &Option<Entries<T>>) -> &[NamedEntry] {
    section.as_ref().map_or(&[], |entries| &entries.places)
}

/// The entries that name a param, a file, a define or some variables.
pub fn value_entries(file: &PuzzleFile) -> impl Iterator<Item = &NamedEntry> {
    [places(&file.params), places(&file.files), places(&file.define), places(&file.variables)].into_iter().flatten()
}

pub fn rule_entries(file: &PuzzleFile) -> impl Iterator<Item = &NamedEntry> {
    places(&file.constraints).iter().chain(places(&file.wishes))
}

struct Loader<'l> {
    files: &'l dyn Files,
    sources: &'l mut Sources,
    diagnostics: &'l mut Vec<Diagnostic>,
    /// The files that are being read, outermost first.
    open: Vec<PathBuf>,
    /// The index in `layers` of each file that has been read.
    done: FxHashMap<PathBuf, usize>,
    layers: Vec<Layer>,
}

enum Used {
    Already(usize),
    New(SourceId, PathBuf),
}

/// Reads the puzzle in `source` and every file that it uses. Each layer follows those that it uses, so the puzzle comes
/// last. `None` after an error, since a missing file would leave many names unknown.
pub fn layers(
    files: &dyn Files,
    source: SourceId,
    path: &Path,
    sources: &mut Sources,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<Layer>> {
    let mut loader =
        Loader { files, sources, diagnostics, open: Vec::new(), done: FxHashMap::default(), layers: Vec::new() };
    loader.read(source, path)?;
    loader.diagnostics.extend(rival_rules(&loader.layers));
    let mut later = Replaced::default();
    for Layer { file, replaced, .. } in loader.layers.iter_mut().skip(1).rev() {
        *replaced = later.clone();
        later.values.extend(value_entries(file).flat_map(NamedEntry::names));
        later.rules.extend(rule_entries(file).map(|entry| Text::from(entry.key.as_str())));
    }
    loader.layers[0].replaced = later;
    Some(loader.layers)
}

impl Loader<'_> {
    /// Reads a file, after those that it uses. Returns the index of its layer.
    fn read(&mut self, source: SourceId, path: &Path) -> Option<usize> {
        let file = document::read_puzzle(self.sources, source, self.diagnostics)?;
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        self.open.push(simplified(path));
        let mut uses = FxHashSet::default();
        for (_, name) in file.r#use.iter().flat_map(|names| names.items()) {
            let used = match self.open_used(name, &folder).map_err(|error| self.diagnostics.push(error)).ok()? {
                Used::Already(place) => place,
                Used::New(source, path) => self.read(source, &path)?,
            };
            uses.extend(self.layers[used].uses.iter().copied().chain([used]));
        }
        self.done.insert(self.open.pop()?, self.layers.len());
        self.layers.push(Layer { file, folder, replaced: Replaced::default(), uses });
        Some(self.layers.len() - 1)
    }

    fn open_used(&mut self, name: &Quoted, folder: &Path) -> Result<Used> {
        let path =
            if name.text.to_ascii_lowercase().ends_with(".toml") { folder.join(&name.text) } else { in_gallery(name)? };
        let simple = simplified(&path);
        if let Some(start) = self.open.iter().position(|open| *open == simple) {
            let circle = self.open[start..].iter().chain([&simple]).map(|path| format!("`{}`", path.display()));
            let error = Diagnostic::new(Code::Recursion, format!("`{}` uses itself", simple.display()));
            return Err(error.at(name.span, "this closes the circle").help(Vec::from_iter(circle).join(" uses ")));
        }
        if let Some(place) = self.done.get(&simple) {
            return Ok(Used::Already(*place));
        }
        if self.done.len() + self.open.len() > MOST_FILES {
            let error =
                Diagnostic::new(Code::Limit, format!("this puzzle uses more than {}", counted(MOST_FILES, "file")));
            return Err(error.at(name.span, "past the limit"));
        }
        Ok(Used::New(document::read_source(self.files, &path, Some(name.span), self.sources)?, path))
    }
}

fn in_gallery(name: &Quoted) -> Result<PathBuf> {
    let known: Vec<&str> = gallery::puzzles().map(|(name, _)| name).collect();
    if !known.contains(&name.text.as_str()) {
        let error = Diagnostic::new(Code::UnknownName, format!("the gallery has no `{}`", name.text));
        let error = error.at(name.locate(0..name.text.len()), "a file of your own would end in .toml");
        return Err(error.suggest(&name.text, &known, "puzzles"));
    }
    Ok(Path::new(gallery::FOLDER).join(format!("{}.toml", name.text)))
}

/// The puzzle's own description, or else those of the used files, joined without repeating a sentence.
pub fn description(layers: &[Layer]) -> Option<String> {
    let (own, used) = layers.split_last()?;
    own.file.description.clone().or_else(|| {
        let mut descriptions = used.iter().filter_map(|layer| layer.file.description.as_deref());
        let mut whole = descriptions.next()?.to_owned();
        for sentence in descriptions.flat_map(|description| description.split_inclusive(". ")).map(str::trim) {
            if !whole.contains(sentence) {
                whole = format!("{} {sentence}", whole.trim_end());
            }
        }
        Some(whole)
    })
}

/// A file's constraints and wishes, each with its wording.
fn worded_rules(file: &PuzzleFile) -> impl Iterator<Item = (&Quoted, Vec<String>)> {
    let words = |rule: Option<&Expressions>| {
        let items = rule.into_iter().flat_map(Expressions::items);
        Vec::from_iter(items.map(|(_, item)| on_one_line(&item.text)))
    };
    let wish = move |wish: &Option<Wish>| {
        let (rule, cost, per_unit) = match wish {
            Some(Wish::Table(table)) => (table.rule.as_ref(), table.cost.as_ref(), table.per_unit.as_ref()),
            Some(Wish::Rule(rule)) => (Some(rule), None, None),
            None => (None, None, None),
        };
        let cost = match cost.or(per_unit) {
            Some(Cost::Expression(cost)) => cost.text.clone(),
            Some(Cost::Number(Placed(_, cost))) => cost.to_string(),
            None => "1".into(),
        };
        [words(rule), vec![format!("costs {cost}{}", if per_unit.is_some() { " per unit" } else { "" })]].concat()
    };
    let constraints =
        file.constraints.iter().flat_map(|it| &it.values).map(move |(key, rule)| (key, words(rule.as_ref())));
    constraints.chain(file.wishes.iter().flat_map(|it| &it.values).map(move |(key, rule)| (key, wish(rule))))
}

/// Reports different rules of one name in two files of which neither uses the other. A file may replace a rule of one
/// that it uses, but between unrelated files a rule would be dropped by accident.
fn rival_rules(layers: &[Layer]) -> Vec<Diagnostic> {
    struct Given<'l> {
        layer: usize,
        key: &'l Quoted,
        wording: Vec<String>,
    }
    let mut standing: IndexMap<Text, Vec<Given<'_>>> = IndexMap::new();
    for (place, layer) in layers.iter().enumerate() {
        for (key, wording) in worded_rules(&layer.file) {
            let rivals = standing.entry(key.text.as_str().into()).or_default();
            rivals.retain(|earlier| earlier.layer != place && !layer.uses.contains(&earlier.layer));
            rivals.push(Given { layer: place, key, wording });
        }
    }
    let clash = |rivals: &Vec<Given<'_>>| {
        let last = rivals.last()?;
        let earlier = rivals.iter().find(|earlier| earlier.wording != last.wording)?;
        let message = format!("two files that are used together give different rules called `{}`", last.key.text);
        let error = Diagnostic::new(Code::DuplicateName, message).at(last.key.span, "this one");
        let help = "rename one to keep both, or give that name in the file that uses them";
        Some(error.at(earlier.key.span, "and this one").help(help))
    };
    standing.values().filter_map(clash).collect()
}
