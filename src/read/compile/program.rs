//! A puzzle file with its data read and its expressions parsed.

use super::allow::Allowances;
use super::clues::ClueParam;
use super::codings::Coding;
use super::data::to_value;
use super::goal::{Goal, Heeded};
use super::outline::Target;
use super::overrides::Overrides;
use super::per_unit::comparisons;
use super::resolve;
use super::uses::{self, Layer, Replaced, places, rule_entries, value_entries};
use super::words::Phrasing;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::files::Files;
use crate::base::source::{Quoted, SourceId, Sources, Span};
use crate::base::text::Text;
use crate::read::answer::AnswerFile;
use crate::read::document::{
    self, Cost, DataFile, Entries, Expressions, NamedEntry, Placed, Shape, Values, VariableTable,
};
use crate::read::gallery::{self, WithGallery};
use crate::read::link::Site;
use crate::read::syntax::{self, Clause, Expr, ExprKind, Name};
use crate::read::value::Value;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};

/// Wherever an `Option` of an expression or value is `None`, an error has been reported.
#[derive(Default)]
pub struct Program {
    pub sources: Sources,
    /// What was wrong or odd before any evaluation.
    pub diagnostics: Vec<Diagnostic>,
    /// Every name in the files that has a meaning, declarations included.
    pub occurrences: Vec<(Span, Target)>,
    /// Each entry under `[constraints]` and `[wishes]`.
    pub rule_entries: Vec<NamedEntry>,
    /// Every path under `[files]`, whether or not another has taken its place.
    pub named_files: Vec<PathBuf>,
    pub title: Option<String>,
    pub description: Option<String>,
    pub goal: Goal,
    pub(super) goal_span: Option<Span>,
    pub(super) heeded: Heeded,
    /// How many of the first sources are files that affect the answer. Later ones, such as `--start`, do not.
    files_read: usize,
    pub(super) allowances: Allowances,
    pub(super) globals: Vec<Global>,
    pub(super) declarations: Vec<Declaration>,
    pub(super) rules: Vec<Rule>,
    /// The rules under `[checks]`. The name of each is its message.
    pub(super) checks: Vec<Rule>,
    /// The objectives, the most important first.
    pub(super) objectives: Vec<Option<Expr>>,
    pub(super) display: Vec<(Text, Option<Expr>)>,
    pub(super) picture: Vec<(Text, Option<Expr>)>,
    pub(super) clue_params: Vec<ClueParam>,
    pub(super) phrasings: Vec<Phrasing>,
    pub codings: Vec<Coding>,
    pub(super) near: Option<AnswerFile>,
    pub(super) start: Option<AnswerFile>,
    /// The expression that `solve eval` asks about.
    pub(super) question: Option<Expr>,
}

pub(super) struct Global {
    pub name: Name,
    pub definition: Definition,
}

pub(super) enum Definition {
    Param(Option<Value>),
    File(Option<Value>),
    Define(Option<Expr>),
    Function(Vec<Name>, Option<Expr>),
    /// An index into `declarations`. Several names may share one.
    Variable(Option<usize>),
}

impl Definition {
    pub fn is_data(&self) -> bool {
        matches!(self, Definition::Param(_) | Definition::File(_))
    }
}

pub(super) struct Declaration {
    pub axes: Vec<Written>,
    /// For lists, their values.
    pub domain: Written,
    pub is_lists: bool,
    pub is_optional: bool,
    pub hidden: bool,
}

/// A domain or an axis.
pub(super) enum Written {
    Expression(Option<Expr>),
    Listed(Span, Value),
}

/// One expression under `[constraints]`, `[wishes]` or `[checks]`.
pub(super) struct Rule {
    pub name: Text,
    pub item: Option<usize>,
    pub expr: Option<Expr>,
    /// Whether `expr` is a loop without brackets, which makes an instance for each binding.
    pub is_loop: bool,
    pub applies: Applies,
    /// `Some` for a wish: what a false instance costs. The inner `None` follows an error.
    pub cost: Option<Option<Expr>>,
    /// Whether that cost is for each unit by which the instance is missed.
    pub is_per_unit: bool,
}

/// When a rule is in force. *Drawing* is the search, in `make`, for a random solution to build a puzzle from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Applies {
    Always,
    /// Switched off by `--without`.
    Never,
    WhenDrawing,
    UnlessDrawing,
}

impl Rule {
    pub fn is_active(&self, is_drawing: bool) -> bool {
        match self.applies {
            Applies::Always => true,
            Applies::Never => false,
            Applies::WhenDrawing => is_drawing,
            Applies::UnlessDrawing => !is_drawing,
        }
    }

    /// The body of the rule and its loop clauses. Each binding of the clauses makes one instance.
    pub fn unrolled(&self) -> Option<(&Expr, &[Clause])> {
        let expr = self.expr.as_ref()?;
        Some(match &expr.form {
            ExprKind::Loop(looped) if self.is_loop => (&looped.body, &looped.clauses),
            _ => (expr, &[]),
        })
    }

    pub fn loop_names(&self) -> Vec<&Name> {
        let mut names = Vec::new();
        for clause in self.unrolled().map_or(&[][..], |(_, clauses)| clauses) {
            if let Clause::For(pattern, _) = clause {
                names.extend(pattern.names());
            }
        }
        names
    }
}

pub(super) fn entries<T>(section: Option<Entries<T>>) -> impl Iterator<Item = (Quoted, Option<T>)> {
    section.into_iter().flat_map(|entries| entries.values)
}

/// The entries of a section that no later file replaces.
fn kept<T>(section: Option<Entries<T>>, replaced: &FxHashSet<Text>) -> impl Iterator<Item = (Quoted, Option<T>)> {
    entries(section).filter(|(key, _)| !replaced.contains(&key.text.as_str().into()))
}

fn shared_names(constraints: &[NamedEntry], wishes: &[NamedEntry]) -> Vec<Diagnostic> {
    let taken: FxHashMap<Text, Span> =
        constraints.iter().map(|entry| (entry.key.as_str().into(), entry.span)).collect();
    let clash = |wish: &NamedEntry| {
        let error = Diagnostic::new(Code::DuplicateName, format!("`{}` is both a constraint and a wish", wish.key));
        let error = error.at(wish.span, "the wish").at(*taken.get(&wish.key.as_str().into())?, "the constraint");
        Some(error.help("they share one set of names: rename one"))
    };
    wishes.iter().filter_map(clash).collect()
}

impl Program {
    /// Fails only if the puzzle file cannot be read. What is wrong in it goes to `diagnostics`.
    pub fn open(files: &dyn Files, path: &Path, overrides: &Overrides) -> Result<Program> {
        let mut sources = Sources::default();
        let source = document::read_source(files, path, None, &mut sources)?;
        Ok(Program::load(files, sources, source, path, overrides))
    }

    /// Reads `text` as if it were the file at `path`, as for an editor's unsaved buffer.
    pub fn unsaved(files: &dyn Files, path: &Path, text: &str, overrides: &Overrides) -> Program {
        let mut sources = Sources::default();
        let source = sources.add(path.display().to_string(), text);
        Program::load(files, sources, source, path, overrides)
    }

    /// Reads a puzzle from text. Data files are relative to the working directory.
    pub fn parse(files: &dyn Files, text: &str, overrides: &Overrides) -> Program {
        let mut sources = Sources::default();
        let source = sources.add("<puzzle>", text.trim_start_matches('\u{feff}'));
        Program::load(files, sources, source, Path::new(""), overrides)
    }

    /// Reads the puzzle in `source`, which stands at `path`.
    fn load(files: &dyn Files, sources: Sources, source: SourceId, path: &Path, overrides: &Overrides) -> Program {
        let files = &WithGallery(files);
        let mut program = Program { sources, ..Program::default() };
        if let Some(layers) = uses::layers(files, source, path, &mut program.sources, &mut program.diagnostics) {
            // The names under a misspelt heading are missing. Resolve quietly then, or every use of them would be one
            // more error.
            let lost_names = layers.iter().any(|layer| layer.file.has_unknown_key);
            let has_variables = layers.iter().any(|layer| layer.file.variables.is_some());
            if !has_variables && program.diagnostics.is_empty() {
                let error = Diagnostic::new(Code::WrongShape, "this puzzle has no `[variables]`");
                let help = "add `[variables]`, and under it a line such as `x = \"1..9\"`";
                program.diagnostics.push(error.at(source.span(0..0), "nothing to solve for").help(help));
            }
            let quiet = lost_names || !has_variables;
            program.take(layers, files, overrides);
            program.near = program.open_answer(files, &overrides.near);
            program.files_read = program.sources.iter().len();
            program.start = program.open_answer(files, &overrides.start);
            program.apply(overrides);
            resolve::resolve(&mut program, quiet);
            program.diagnostics.retain(|diagnostic| !program.allowances.cover(diagnostic));
        }
        program
    }

    /// The text of the puzzle file, and then of each file that it names. The gallery is left out, since its wording may
    /// change from one release to the next.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        let read = self.sources.iter().take(self.files_read);
        read.filter(|source| !source.name.starts_with(gallery::FOLDER)).map(|source| source.text.as_str())
    }

    /// Whether a text is the whole value of a param.
    pub(super) fn is_param(&self, text: &Text) -> bool {
        let is_it = |value: &Value| matches!(value, Value::Text(own) if own == text && own.origin() == text.origin());
        self.globals.iter().any(|global| matches!(&global.definition, Definition::Param(Some(value)) if is_it(value)))
    }

    /// The names under `[display]`.
    pub fn shown_names(&self) -> Vec<Text> {
        self.display.iter().map(|(name, _)| name.clone()).collect()
    }

    pub fn has_display(&self) -> bool {
        !self.display.is_empty()
    }

    pub(super) fn reported<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.diagnostics.push(error)).ok()
    }

    pub(super) fn expression(&mut self, quoted: Option<&Quoted>) -> Option<Expr> {
        self.reported(syntax::expression(quoted?))
    }

    fn take(&mut self, layers: Vec<Layer>, files: &dyn Files, overrides: &Overrides) {
        let data_files = layers.iter().flat_map(|layer| {
            places(&layer.file.files).iter().filter(|entry| !layer.replaced.values.contains(&entry.key.as_str().into()))
        });
        overrides.check_files(data_files.map(|entry| entry.key.as_str()).collect(), &mut self.diagnostics);
        let mut named_entries = Vec::new();
        let mut goal = None;
        let mut allowed = Vec::new();
        // In these, a later file's entry replaces an earlier one of the same key, and keeps its position.
        let (mut display, mut picture) = (IndexMap::new(), IndexMap::new());
        let (mut checks, mut clues) = (IndexMap::new(), IndexMap::new());
        self.description = uses::description(&layers);
        for Layer { file, folder, replaced, .. } in layers {
            named_entries.extend(value_entries(&file).chain(rule_entries(&file)).cloned());
            named_entries.extend_from_slice(places(&file.display));
            named_entries.extend_from_slice(places(&file.checks));
            self.rule_entries.extend(rule_entries(&file).cloned());
            self.diagnostics.extend(shared_names(places(&file.constraints), places(&file.wishes)));

            self.title = file.title.or(self.title.take());
            goal = file.goal.or(goal);
            for (key, data) in kept(file.params, &replaced.values) {
                self.add_data(&key, Definition::Param(data.map(to_value)));
            }
            let named = file.files.iter().flat_map(|entries| &entries.values).filter_map(|(_, entry)| entry.as_ref());
            self.named_files.extend(named.map(|entry| folder.join(&entry.path().text)));
            for (key, entry) in kept(file.files, &replaced.values) {
                named_entries.extend(self.add_file(&key, entry, &folder, files, overrides));
            }
            checks.extend(entries(file.checks).map(|(key, check)| (key.text, check)));
            for (key, body) in entries(file.define) {
                self.add_define(&key, body, &replaced);
            }
            for (key, variable) in entries(file.variables) {
                self.add_variables(&key, variable, &replaced);
            }
            for (key, constraint) in kept(file.constraints, &replaced.rules) {
                for (item, quoted) in constraint.iter().flat_map(Expressions::items) {
                    self.add_rule(&key.text, item, quoted);
                }
            }
            for (key, wish) in kept(file.wishes, &replaced.rules) {
                self.add_wish(&key, wish);
            }
            display.extend(entries(file.display).map(|(key, body)| (Text::from(key.text.as_str()), body)));
            for (key, quoted) in file.picture.iter().flat_map(document::Picture::layers) {
                // Marks add up over the files, and any other layer takes the place of an earlier one.
                let mark = document::MARK_KEYS.contains(&key).then(|| quoted.text.clone());
                picture.insert((key, mark), quoted.clone());
            }
            clues.extend(entries(file.clues).map(|(key, clue)| (key.text.clone(), (key, clue))));
            self.take_words(file.words, &replaced);
            if let Some(link) = file.link {
                self.take_coding(Site::PuzzLink, link.puzzlink);
                self.take_coding(Site::SudokuPad, link.sudokupad);
            }
            allowed.extend(entries(file.allow));
        }
        self.take_goal(goal.unwrap_or_default());
        self.display = display.into_iter().map(|(key, body)| (key, self.expression(body.as_ref()))).collect();
        self.take_picture(&Vec::from_iter(picture.into_iter().map(|((key, _), quoted)| (key, quoted))));
        for (message, check) in checks {
            for (item, quoted) in check.iter().flat_map(Expressions::items) {
                let check = self.rule(&message, item, Some(quoted));
                self.checks.push(check);
            }
        }
        for (key, clue) in clues.into_values() {
            self.take_clues(&key, clue);
        }
        self.allowances = Allowances::new(allowed, &named_entries, &mut self.diagnostics);
        for name in &self.allowances.names {
            let global = self.globals.iter().position(|global| *global.name.text == *name.text);
            self.occurrences.extend(global.map(|global| (name.locate(0..name.text.len()), Target::Global(global))));
        }
    }

    /// Whether `[allow]` switches it off.
    pub fn allows(&self, diagnostic: &Diagnostic) -> bool {
        self.allowances.cover(diagnostic)
    }

    /// Reads an entry of `[files]`. Returns its name with the span of the whole data file, for `[allow]`.
    fn add_file(
        &mut self,
        key: &Quoted,
        entry: Option<DataFile>,
        folder: &Path,
        files: &dyn Files,
        overrides: &Overrides,
    ) -> Option<NamedEntry> {
        let data = entry.and_then(|entry| {
            let (path, span) = match overrides.file(&key.text) {
                Some(path) => (path.to_owned(), None),
                None => (folder.join(&entry.path().text), Some(entry.path().span)),
            };
            let settings = entry.into_settings(&key.text);
            document::read_data(files, &path, span, &settings, &mut self.sources, &mut self.diagnostics)
        });
        let span = self.sources.latest().filter(|_| data.is_some());
        self.add_data(key, Definition::File(data.map(to_value)));
        Some(NamedEntry { key: key.text.clone(), span: span? })
    }

    fn add_define(&mut self, key: &Quoted, body: Option<Quoted>, replaced: &Replaced) {
        let body = self.expression(body.as_ref());
        if let Some((name, parameters)) = self.reported(syntax::head(key))
            && !replaced.values.contains(&name.text)
        {
            let definition = match parameters {
                Some(parameters) => Definition::Function(parameters, body),
                None => Definition::Define(body),
            };
            self.globals.push(Global { name, definition });
        }
    }

    fn add_variables(&mut self, key: &Quoted, variable: Option<document::Variable>, replaced: &Replaced) {
        let mut names = self.reported(syntax::names(key)).unwrap_or_default();
        names.retain(|name| !replaced.values.contains(&name.text));
        let declaration = variable.filter(|_| !names.is_empty()).and_then(|variable| self.add_declaration(variable));
        self.globals
            .extend(names.into_iter().map(|name| Global { name, definition: Definition::Variable(declaration) }));
    }

    fn add_data(&mut self, key: &Quoted, definition: Definition) {
        match self.reported(syntax::head(key)) {
            Some((name, None)) => self.globals.push(Global { name, definition }),
            Some(_) => self.diagnostics.push(
                Diagnostic::new(Code::BadName, "data takes no arguments")
                    .at(key.span, "a function")
                    .help("move it to `[define]`"),
            ),
            None => {}
        }
    }

    fn add_declaration(&mut self, variable: document::Variable) -> Option<usize> {
        let table = match variable {
            document::Variable::Domain(domain) => VariableTable { domain: Some(domain), ..VariableTable::default() },
            document::Variable::Table(table) => table,
        };
        let (is_lists, is_optional) = (table.lists.is_some(), table.optional.is_some_and(|optional| optional.1));
        let (index, domain, hidden) = (table.index, table.domain.or(table.lists)?, table.hidden.unwrap_or(false));
        let axes = match index {
            Some(Values::Expression(quoted)) => match self.reported(syntax::axes(&quoted)) {
                Some(axes) => axes.into_iter().map(|axis| Written::Expression(Some(axis))).collect(),
                None => vec![Written::Expression(None)],
            },
            listed => listed.into_iter().map(|values| self.written(values)).collect(),
        };
        let domain = self.written(domain);
        self.declarations.push(Declaration { axes, domain, is_lists, is_optional, hidden });
        Some(self.declarations.len() - 1)
    }

    fn written(&mut self, values: Values) -> Written {
        let data = match values {
            Values::Expression(quoted) => return Written::Expression(self.expression(Some(&quoted))),
            Values::Listed(data) => data,
        };
        let span = data.span.expect("TOML data has a place");
        if let Shape::List(items) = &data.shape
            && let Some(Shape::Text(text)) = items.first().map(|item| &item.shape)
            && items
                .iter()
                .all(|item| matches!(&item.shape, Shape::Text(text) if text.contains("..") && !text.starts_with('.')))
        {
            let error = Diagnostic::new(Code::QuotedRange, format!("this array lists the text '{text}', not a range"));
            self.diagnostics
                .push(error.at(span, "an array lists values").help(format!("drop the brackets: `\"{text}\"`")));
        }
        Written::Listed(span, to_value(data))
    }

    pub(super) fn add_rule(&mut self, name: &str, item: Option<usize>, quoted: &Quoted) -> &mut Rule {
        let rule = self.rule(name, item, Some(quoted));
        self.rules.push_mut(rule)
    }

    fn rule(&mut self, name: &str, item: Option<usize>, quoted: Option<&Quoted>) -> Rule {
        let (expr, is_loop) = quoted.and_then(|quoted| self.reported(syntax::constraint(quoted))).unzip();
        let is_loop = is_loop.unwrap_or(false);
        Rule { name: name.into(), item, expr, is_loop, applies: Applies::Always, cost: None, is_per_unit: false }
    }

    fn add_wish(&mut self, key: &Quoted, wish: Option<document::Wish>) {
        let (rule, is_per_unit, cost) = match wish {
            Some(document::Wish::Rule(rule)) => (Some(rule), false, None),
            Some(document::Wish::Table(table)) => (table.rule, table.per_unit.is_some(), table.cost.or(table.per_unit)),
            None => {
                // The wish has an error. Register its name anyway, so that `missed` of it does not give a second one.
                let broken = self.rule(&key.text, None, None);
                return self.rules.push(Rule { cost: Some(None), ..broken });
            }
        };
        let number = |span, number| Some(Expr::new(span, ExprKind::Number(Box::new(number))));
        let cost = match cost {
            Some(Cost::Expression(quoted)) => self.expression(Some(&quoted)),
            Some(Cost::Number(Placed(span, cost))) => number(span, cost),
            None => number(key.span, 1.into()),
        };
        for (item, quoted) in rule.iter().flat_map(Expressions::items) {
            let wish = self.add_rule(&key.text, item, quoted);
            wish.cost = Some(cost.clone());
            wish.is_per_unit = is_per_unit;
            if let Some(error) = wish.unrolled().filter(|_| is_per_unit).and_then(|it| comparisons(it.0).err()) {
                wish.expr = None;
                self.diagnostics.push(error);
            }
        }
    }

    fn take_picture(&mut self, layers: &[(&str, Quoted)]) {
        let family = |key| match key {
            "nodes" | "edges" => "a graph",
            "points" | "globe" | "routes" => "a map",
            "tasks" => "a timeline",
            _ => "a grid",
        };
        if let Some([(a, first), (b, second)]) = layers.windows(2).find(|pair| family(pair[0].0) != family(pair[1].0)) {
            self.diagnostics.push(
                Diagnostic::new(Code::WrongShape, "a picture is a grid, a graph, a map or a timeline, not two of them")
                    .at(second.span, format!("draws {}", family(b)))
                    .at(first.span, format!("draws {}", family(a))),
            );
        }
        self.picture = layers.iter().map(|(key, quoted)| (Text::from(*key), self.expression(Some(quoted)))).collect();
    }
}
