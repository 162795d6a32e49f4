//! A puzzle file written again with other params. Its layout and comments stay.

use super::overrides::Overrides;
use super::program::Program;
use crate::base::decimal;
use crate::base::source::SourceId;
use crate::base::text::Text;
use crate::read::value::Value;
use std::path::{Path, PathBuf};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike};

pub fn as_toml(value: &Value) -> toml_edit::Value {
    match value {
        Value::Integer(integer) => (*integer).into(),
        Value::Truth(truth) => (*truth).into(),
        // A number that cannot be a TOML number is written as a text, so that the file fails to load rather than being
        // misread.
        Value::Rational(number) => decimal::exact(number).parse().unwrap_or_else(|_| value.plain().into()),
        Value::Collection(items) if items.keys.is_list() => {
            Array::from_iter(items.values().map(|item| as_toml(&item))).into()
        }
        Value::Collection(items) => {
            InlineTable::from_iter(items.entries().map(|(key, item)| (key.to_string(), as_toml(&item)))).into()
        }
        _ => value.plain().into(),
    }
}

fn part<'d>(document: &'d mut DocumentMut, name: &str) -> &'d mut dyn TableLike {
    document.entry(name).or_insert_with(toml_edit::table).as_table_like_mut().expect("the puzzle has been read")
}

/// Sets an entry, keeping any comment above it.
fn set(table: &mut dyn TableLike, name: &str, value: impl Into<toml_edit::Value>) {
    *table.entry(name).or_insert(Item::None) = toml_edit::value(value);
}

/// An entry of `[files]` is a path, or a table that has one.
fn path_of(entry: &mut Item) -> Option<&mut toml_edit::Value> {
    if entry.is_table_like() { entry.get_mut("path")?.as_value_mut() } else { entry.as_value_mut() }
}

/// Replaces a path, keeping the comments around it.
fn respell(written: &mut toml_edit::Value, path: &Path) {
    let decor = written.decor().clone();
    *written = path.display().to_string().into();
    *written.decor_mut() = decor;
}

/// The paths of the files that are used, and of the data files.
fn paths(document: &mut DocumentMut) -> Vec<&mut toml_edit::Value> {
    let is_path =
        |used: &&mut toml_edit::Value| used.as_str().is_some_and(|name| name.to_lowercase().ends_with(".toml"));
    let mut paths = Vec::new();
    for (key, item) in document.iter_mut() {
        match (key.get(), item) {
            ("use", Item::Value(toml_edit::Value::Array(used))) => paths.extend(used.iter_mut().filter(is_path)),
            ("use", used) => paths.extend(used.as_value_mut().filter(is_path)),
            ("files", files) => {
                let entries = files.as_table_like_mut().into_iter().flat_map(|files| files.iter_mut());
                paths.extend(entries.filter_map(|(_, entry)| path_of(entry)));
            }
            _ => {}
        }
    }
    paths
}

impl Program {
    fn document(&self, source: SourceId) -> DocumentMut {
        self.sources.get(source).text.parse().expect("the puzzle has been read")
    }

    /// An entry of `[files]`, if it is a table that says how to read the data. It may be in a file that is used.
    fn file_table(&self, name: &str) -> Option<InlineTable> {
        let name = Text::from(name);
        let global = self.globals.iter().find(|global| global.name.text == name)?;
        let document = self.document(global.name.span.source);
        let (_, entry) = document.get("files")?.as_table_like()?.iter().find(|(key, _)| Text::from(*key) == name)?;
        entry.clone().into_table().ok().map(Table::into_inline_table)
    }

    /// The puzzle file with `params` set. The overrides are written in too, since the clues depend on them. `moved`
    /// rewrites each of the puzzle's own paths for the new file. The paths of the `overrides` are written as they are.
    pub fn rewritten(
        &self,
        params: &[(usize, Value)],
        overrides: &Overrides,
        moved: &dyn Fn(&Path) -> PathBuf,
    ) -> String {
        let mut document = self.document(SourceId::default());
        for written in paths(&mut document) {
            respell(written, &moved(Path::new(written.as_str().unwrap_or_default())));
        }
        let flagged = overrides.params.iter().filter_map(|(name, _)| self.param(name).ok());
        let flagged = flagged.map(|param| (param, self.param_value(param)));
        for (param, value) in flagged.chain(params.iter().map(|(param, value)| (*param, value))) {
            set(part(&mut document, "params"), self.param_name(param), as_toml(value));
        }
        for (name, path) in &overrides.files {
            let (files, path) = (part(&mut document, "files"), path.display().to_string());
            match self.file_table(name) {
                Some(mut table) => {
                    set(&mut table, "path", path);
                    set(files, name, table);
                }
                None => set(files, name, path),
            }
        }
        for name in &overrides.without {
            let section = if self.hard_constraint_named(name).is_ok() { "constraints" } else { "wishes" };
            set(part(&mut document, section), name, "true");
        }
        if !overrides.assume.is_empty() {
            let is_free = |name: &String| self.rules.iter().all(|rule| *rule.name != **name);
            let name = (1..).map(|number| format!("assumed_{number}")).find(is_free).expect("there is no end of them");
            set(part(&mut document, "constraints"), &name, Array::from_iter(&overrides.assume));
        }
        document.to_string()
    }
}
