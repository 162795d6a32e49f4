//! `[words]`: what a player calls a variable, its values, and the instances of a rule. A phrase is evaluated only when
//! it is to be shown.

use super::display::Scoped;
use super::evaluator::Evaluator;
use super::ground::Grounded;
use super::outline::Target;
use super::program::{Definition, Program, entries};
use super::uses::Replaced;
use crate::base::budget::Stop;
use crate::base::diagnostic::{Code, Diagnostic, counted};
use crate::base::source::{Quoted, SourceId, Sources};
use crate::base::text::Text;
use crate::model::{Instance, Model, Topic};
use crate::read::document::{Entries, Expressions, Words, WordsTable};
use crate::read::syntax::{self, Expr, Meaning, Name};
use crate::read::value::{Collection, Value};

pub(super) struct Phrasing {
    subject: Subject,
    name: Scoped,
    values: Vec<String>,
    alone: Option<Scoped>,
    rule: Option<Scoped>,
}

#[derive(PartialEq)]
enum Subject {
    Variable(Text),
    /// A constraint or a wish, and which of its expressions.
    Rule(Text, Option<usize>),
}

impl Phrasing {
    pub fn templates(&mut self) -> impl Iterator<Item = &mut Scoped> {
        [&mut self.name].into_iter().chain(&mut self.alone).chain(&mut self.rule)
    }
}

impl Program {
    /// Takes the words of one file, once its variables and rules are there. Words for what a later file replaces are
    /// left out, since their loop names may no longer exist.
    pub(super) fn take_words(&mut self, section: Option<Entries<Words>>, replaced: &Replaced) {
        for (key, words) in entries(section) {
            let table = match words {
                Some(Words::Table(table)) => table,
                Some(Words::Name(name)) => WordsTable { name: Some(name), ..WordsTable::default() },
                None => continue,
            };
            let name = Text::from(key.text.as_str());
            let stray = |message| Diagnostic::new(Code::WrongShape, message).at(key.span, "in these words");
            if self.rules.iter().any(|rule| rule.name == name) {
                if table.values.is_some() {
                    self.diagnostics.push(stray("`values` is only for a variable"));
                } else {
                    self.take_words_of_rule(&name, &table);
                }
            } else if replaced.rules.contains(&name) {
                continue;
            } else if table.alone.is_some() || table.rule.is_some() {
                self.diagnostics.push(stray("`alone` and `rule` are only for a rule"));
            } else {
                self.take_words_of_variable(key, &table, replaced);
            }
        }
    }

    fn template(&mut self, quoted: &Quoted, names: Vec<Name>) -> Scoped {
        Scoped { names, expr: self.reported(syntax::template(quoted)) }
    }

    fn take_words_of_rule(&mut self, name: &Text, table: &WordsTable) {
        let phrases = table.name.as_ref().map(Expressions::items).unwrap_or_default();
        let rules = self.rules.iter().filter(|rule| rule.name == *name && rule.expr.is_some());
        let rules =
            Vec::from_iter(rules.map(|rule| (rule.item, Vec::from_iter(rule.loop_names().into_iter().cloned()))));
        for (item, names) in rules {
            let Some((_, phrase)) = phrases.iter().find(|(own, _)| own.is_none() || *own == item) else { continue };
            let alone = table.alone.as_ref().map(|alone| {
                let value = Name { text: "value".into(), span: alone.span, meaning: Meaning::Unknown };
                self.template(alone, [&names[..], &[value]].concat())
            });
            let rule = table.rule.as_ref().map(|rule| self.template(rule, Vec::new()));
            let (subject, name) = (Subject::Rule(name.clone(), item), self.template(phrase, names));
            self.phrasings.push(Phrasing { subject, name, values: Vec::new(), alone, rule });
        }
    }

    fn take_words_of_variable(&mut self, mut key: Quoted, table: &WordsTable, replaced: &Replaced) {
        // `cell[r, c]` has the shape of a function's head.
        key.text = key.text.replace('[', "(").replace(']', ")");
        let head = syntax::head(&key).ok();
        if head.as_ref().is_some_and(|(name, _)| replaced.values.contains(&name.text)) {
            return;
        }
        let found = head.and_then(|(name, keys)| {
            let global = self.globals.iter().position(|global| global.name.text == name.text)?;
            let Definition::Variable(declaration) = self.globals[global].definition else { return None };
            Some((name, keys.unwrap_or_default(), global, declaration))
        });
        let Some((name, keys, global, declaration)) = found else {
            let variables = self.globals.iter().filter(|global| matches!(global.definition, Definition::Variable(_)));
            let known = variables.map(|global| &*global.name.text).chain(self.rules.iter().map(|rule| &*rule.name));
            let word = key.text.split('(').next().unwrap_or_default();
            let error = Diagnostic::new(Code::UnknownName, format!("`{word}` is no variable, constraint or wish"));
            let error = error.at(key.span, "words for what?").suggest(word, &Vec::from_iter(known), "names");
            return self.diagnostics.push(error);
        };
        self.occurrences.push((name.span, Target::Global(global)));
        let axes = declaration.map_or(keys.len(), |declaration| self.declarations[declaration].axes.len());
        if axes != keys.len() {
            let error = Diagnostic::new(Code::ArgumentCount, format!("`{}` has {}", name.text, counted(axes, "key")));
            return self.diagnostics.push(error.at(key.span, "here").help("name each key, as in `\"cell[r, c]\"`"));
        }
        let Some((_, phrase)) = table.name.iter().flat_map(Expressions::items).next() else { return };
        let values = table.values.as_ref().map(Expressions::texts).unwrap_or_default();
        let (subject, name) = (Subject::Variable(name.text), self.template(phrase, keys));
        self.phrasings.push(Phrasing { subject, name, values, alone: None, rule: None });
    }

    fn phrasing(&self, model: &Model, topic: Topic<'_>) -> Option<&Phrasing> {
        let subject = match topic {
            Topic::Variable(variable) | Topic::Value(variable, _) if model.lists_owning(variable).is_some() => {
                return None;
            }
            Topic::Variable(variable) | Topic::Value(variable, _) => {
                Subject::Variable(model.array_of(variable).name.clone())
            }
            Topic::Instance(instance) | Topic::Alone(instance, _) | Topic::Rule(instance) => {
                let constraint = model.constraint_of(instance);
                Subject::Rule(constraint.name.clone(), constraint.item)
            }
        };
        self.phrasings.iter().rfind(|phrasing| phrasing.subject == subject)
    }

    /// The template for a topic, and the values of its local names.
    fn filled_template(&self, model: &Model, bindings: &[Value], topic: Topic<'_>) -> Option<(&Expr, Vec<Value>)> {
        let phrasing = self.phrasing(model, topic)?;
        let loop_values =
            |instance: Instance| bindings[instance.bindings as usize..][..phrasing.name.names.len()].iter().cloned();
        let (template, locals) = match topic {
            Topic::Variable(variable) => {
                (&phrasing.name, model.array_of(variable).keys_of(variable).into_iter().map(Value::from).collect())
            }
            Topic::Value(..) => return None,
            Topic::Rule(_) => (phrasing.rule.as_ref()?, Vec::new()),
            Topic::Instance(instance) => (&phrasing.name, loop_values(instance).collect()),
            Topic::Alone(instance, values) => {
                (phrasing.alone.as_ref()?, loop_values(instance).chain([Value::Text(values.into())]).collect())
            }
        };
        Some((template.expr.as_ref()?, locals))
    }

    /// The file's words for a topic. `None` if it has none, or if they cannot be evaluated for this one.
    pub fn phrase(&self, grounded: &Grounded, sources: &Sources, topic: Topic<'_>) -> Option<String> {
        let model = &grounded.model;
        if let Topic::Value(variable, code) = topic {
            let place = model.array_of(variable).domain.position(code)?;
            return self.phrasing(model, topic)?.values.get(place).cloned();
        }
        let (template, locals) = self.filled_template(model, &model.bindings, topic)?;
        let stop = Stop::default();
        let mut evaluator = Evaluator::new(self, sources, grounded.constants.clone(), &stop);
        // A loop value that depends on variables names terms of the grounded model, which this evaluator lacks.
        let locals = locals.into_iter().map(|local| if local.is_constant() { local } else { Value::Undefined });
        let parts = evaluator.constant_of(template, locals.collect()).ok()?;
        let is_defined = |parts: &&Collection| parts.values().all(|part| part != Value::Undefined);
        Some(parts.as_collection().filter(is_defined)?.values().map(|part| part.plain()).collect())
    }
}

impl Evaluator<'_> {
    /// Evaluates each of the puzzle's own phrases once, so that a mistake in it is an error and does not go unseen.
    pub(super) fn try_words(&mut self) {
        let program = self.program;
        let is_own = |template: &Expr| template.span.source == SourceId::default();
        for array in self.model.arrays.iter().filter(|array| !array.variables.is_empty()) {
            let Some(phrasing) = program.phrasing(&self.model, Topic::Variable(array.variables.start)) else {
                continue;
            };
            let (given, wanted) = (phrasing.values.len(), array.domain.size());
            if let Some(name) = phrasing.name.expr.as_ref().filter(|name| is_own(name) && given > 0 && given != wanted)
            {
                let message = format!("`{}` has {}, but words for {given}", array.name, counted(wanted, "value"));
                let error = Diagnostic::new(Code::WrongSize, message).at(name.span, "in these words");
                self.diagnostics.push(error.help("`values` lists a word for each value of the domain, in its order"));
            }
        }
        if !program.phrasings.iter().any(|phrasing| phrasing.name.expr.as_ref().is_some_and(is_own)) {
            return;
        }
        let variables =
            self.model.arrays.iter().filter_map(|array| array.variables.clone().next()).map(Topic::Variable);
        let wishes = self.model.wishes.chunk_by(|a, b| a.instance.constraint == b.instance.constraint);
        let instances = self.model.instances.chunk_by(|a, b| a.constraint == b.constraint).map(|alike| alike[0]);
        let of_rule = |first| [Topic::Instance(first), Topic::Alone(first, ""), Topic::Rule(first)];
        let topics = variables.chain(instances.chain(wishes.map(|alike| alike[0].instance)).flat_map(of_rule));
        let trials =
            Vec::from_iter(topics.filter_map(|topic| program.filled_template(&self.model, &self.bindings, topic)));
        for (template, locals) in trials.into_iter().filter(|(template, _)| is_own(template)) {
            self.locals = locals;
            self.attempt(|this| match this.eval(template)?.is_constant() {
                true => Ok(()),
                false => Err(this.not_constant("a phrase").map(|error| error.help("name only keys and data in it"))),
            });
            self.locals.clear();
        }
    }
}
