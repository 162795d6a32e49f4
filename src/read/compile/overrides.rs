//! What the command line changes in a puzzle file.

use super::data::to_value;
use super::faults::describe_kind;
use super::program::{Applies, Definition, Program};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::source::{Quoted, Sources, shortened};
use crate::base::text::Text;
use crate::model::Kind;
use crate::read::document;
use crate::read::syntax;
use crate::read::value::Value;
use std::path::{Path, PathBuf};

/// The name of the constraint that `--assume` adds.
pub const ASSUMPTIONS: &str = "--assume";

#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub params: Vec<(String, String)>,
    pub files: Vec<(String, PathBuf)>,
    pub without: Vec<String>,
    pub assume: Vec<String>,
    /// The answer files of `--near`, to keep close to, and of `--start`, a first guess.
    pub near: Option<PathBuf>,
    pub start: Option<PathBuf>,
    /// The flag that replaces the file's goal.
    pub mode_flag: Option<&'static str>,
    /// Only the best solutions count, so the ranks are needed whatever the mode is.
    pub best: bool,
    pub question: Option<String>,
}

impl Overrides {
    pub(super) fn file(&self, name: &str) -> Option<&Path> {
        let (_, path) = self.files.iter().rfind(|(given, _)| Text::from(given.as_str()) == name.into())?;
        Some(path)
    }

    pub(super) fn check_files(&self, known: Vec<&str>, diagnostics: &mut Vec<Diagnostic>) {
        for (name, _) in &self.files {
            if !known.iter().any(|known| Text::from(*known) == name.as_str().into()) {
                let error =
                    Diagnostic::new(Code::BadFlag, format!("`--file {name}`: the puzzle has no file called `{name}`"));
                diagnostics.push(error.suggest(name, &known, "names under `[files]`"));
            }
        }
    }
}

fn kind_of_param(value: &Value) -> &'static str {
    value.kind().map_or("an array or table", describe_kind)
}

impl Program {
    pub(super) fn apply(&mut self, overrides: &Overrides) {
        for (name, written) in &overrides.params {
            let mut sources = std::mem::take(&mut self.sources);
            let read = self.param(name).and_then(|param| Ok((param, self.read_param(param, written, &mut sources)?)));
            self.sources = sources;
            if let Some((param, value)) = self.reported(read) {
                self.globals[param].definition = Definition::Param(Some(value));
            }
        }
        for name in &overrides.without {
            let known = self.constraint_named(name);
            if let Some(name) = self.reported(known) {
                for rule in self.rules.iter_mut().filter(|rule| rule.name == name) {
                    rule.applies = Applies::Never;
                }
            }
        }
        for (item, text) in (1..).zip(&overrides.assume) {
            let quoted = Quoted::whole(self.sources.add(ASSUMPTIONS, text), text);
            self.add_rule(ASSUMPTIONS, (overrides.assume.len() > 1).then_some(item), &quoted);
        }
        if let Some(text) = &overrides.question {
            let quoted = Quoted::whole(self.sources.add("<expression>", text), text);
            self.question = self.reported(syntax::constraint(&quoted)).map(|(expr, _)| expr);
        }
        self.settle_goal(overrides);
    }

    /// Like `constraint_named`, but fails for a wish.
    pub fn hard_constraint_named(&self, name: &str) -> Result<Text> {
        let name = self.constraint_named(name)?;
        if self.rules.iter().any(|rule| rule.name == name && rule.cost.is_some()) {
            return Err(Diagnostic::new(Code::BadFlag, format!("`{name}` is a wish, so it rules no solution out")));
        }
        Ok(name)
    }

    /// Checks that a constraint or a wish has this name, and returns the name as a `Text`.
    fn constraint_named(&self, name: &str) -> Result<Text> {
        let name = Text::from(name);
        let named = self.rules.iter().filter(|rule| !matches!(rule.applies, Applies::WhenDrawing));
        if named.clone().any(|rule| rule.name == name) {
            return Ok(name);
        }
        let mut known: Vec<&str> = named.map(|rule| &*rule.name).collect();
        known.dedup();
        let error = Diagnostic::new(Code::BadFlag, format!("the puzzle has no constraint called `{name}`"));
        Err(error.suggest(&name, &known, "constraints"))
    }

    /// The index of a param among the globals.
    pub fn param(&self, name: &str) -> Result<usize> {
        let name = Text::from(name);
        let error = Diagnostic::new(Code::BadFlag, format!("the puzzle has no param called `{name}`"));
        let Some(place) = self.globals.iter().position(|global| global.name.text == name) else {
            let params = self.globals.iter().filter(|global| matches!(global.definition, Definition::Param(_)));
            return Err(error.suggest(&name, &Vec::from_iter(params.map(|global| &*global.name.text)), "params"));
        };
        Err(error.help(match self.globals[place].definition {
            Definition::Param(_) => return Ok(place),
            Definition::File(_) => format!("`{name}` is a file: use `--file {name}=PATH`"),
            Definition::Variable(_) => format!("`{name}` is a variable: use `--assume \"{name} == ...\"`"),
            _ => format!("`{name}` is a define, and only what is under `[params]` can be set"),
        }))
    }

    /// A new value for a param: TOML, or bare text where the param is text.
    pub fn read_param(&self, param: usize, written: &str, sources: &mut Sources) -> Result<Value> {
        let name = &self.globals[param].name.text;
        let Definition::Param(Some(old)) = &self.globals[param].definition else { return Ok(Value::Undefined) };
        let is_text = old.kind() == Some(Kind::Text);
        let source = sources.add(format!("--set {name}"), written.trim());
        let bare = || Ok(Value::Text(Text::new(written, Some(source.span(0..written.trim().len())))));
        if is_text && !written.starts_with(['"', '\'']) {
            return bare();
        }
        match document::read_value(sources, source).transpose()?.map(to_value) {
            Some(new) if kind_of_param(&new) == kind_of_param(old) => Ok(new),
            _ if is_text => bare(),
            _ => {
                let message =
                    format!("`{name}` is {}, so it cannot be set to `{}`", kind_of_param(old), shortened(written, 60));
                let help = "a value is written as in TOML: `12`, `true`, `[1, 2, 3]`, `['a', 'b']`, `{ a = 1 }`";
                Err(Diagnostic::new(Code::BadFlag, message).help(help))
            }
        }
    }
}
