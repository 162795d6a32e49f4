//! Gives every name its meaning, and reports what is wrong whether or not evaluation would reach it.

use super::builtins::{self, BUILT_INS};
use super::clues::ClueParam;
use super::codings::Coding;
use super::display::Scoped;
use super::outline::Target;
use super::program::{Definition, Global, Program, Written};
use super::slips::bare_date;
use super::unused;
use super::words::Phrasing;
use crate::base::diagnostic::{Code, Diagnostic, counted, nearest};
use crate::base::source::{SourceId, Span};
use crate::base::stack::with_stack;
use crate::base::text::Text;
use crate::read::syntax::{Clause, Expr, ExprKind, Meaning, Name, Slots};
use rustc_hash::FxHashMap;

/// With `quiet`, unknown names are not reported, since an error that explains them already has been.
pub fn resolve(program: &mut Program, quiet: bool) {
    let mut resolver = Resolver { quiet, ..Resolver::default() };
    for global in &program.globals {
        resolver.declare(global);
    }
    let mut declared_with = Vec::new();
    for declaration in &mut program.declarations {
        for written in declaration.axes.iter_mut().chain([&mut declaration.domain]) {
            if let Written::Expression(expr) = written {
                resolver.root(expr, &[]);
            }
        }
        declared_with.push(std::mem::take(&mut resolver.mentions));
    }
    let mut needs = Vec::new();
    for global in &mut program.globals {
        match &mut global.definition {
            Definition::Define(body) => resolver.root(body, &[]),
            Definition::Function(parameters, body) => resolver.root(body, parameters),
            Definition::Variable(Some(declaration)) => resolver.mentions = declared_with[*declaration].clone(),
            _ => {}
        }
        needs.push(std::mem::take(&mut resolver.mentions));
    }
    for rule in program.rules.iter_mut().chain(&mut program.checks) {
        let loop_names: Vec<Name> = rule.loop_names().into_iter().cloned().collect();
        if let Some(cost) = rule.cost.as_mut().filter(|_| rule.expr.is_some()) {
            resolver.locals = loop_names;
            resolver.whole(cost);
        }
        resolver.root(&mut rule.expr, &[]);
    }
    let shown = program.display.iter_mut().chain(&mut program.picture).map(|(_, expr)| expr);
    let shown = shown.chain(program.clue_params.iter_mut().flat_map(ClueParam::expressions));
    for expr in program.objectives.iter_mut().chain([&mut program.question]).chain(shown) {
        resolver.root(expr, &[]);
    }
    let phrases = program.phrasings.iter_mut().flat_map(Phrasing::templates);
    for Scoped { names, expr } in phrases.chain(program.codings.iter_mut().flat_map(Coding::expressions)) {
        // A used file's words and links are extras, which fall away if this file has replaced what they mention.
        let is_extra = expr.as_ref().is_some_and(|expr| expr.span.source != SourceId::default());
        let errors = resolver.diagnostics.len();
        resolver.locals.clone_from(names);
        resolver.whole(expr);
        if is_extra {
            resolver.diagnostics.truncate(errors);
        }
    }

    program.diagnostics.append(&mut resolver.diagnostics);
    program.occurrences.append(&mut resolver.occurrences);
    report_cycles(program, &needs);
    if !program.diagnostics.iter().any(|found| found.is_error() && !program.allows(found)) {
        let mut used = vec![false; program.globals.len()];
        for (global, _) in needs.iter().flatten().chain(&resolver.mentions) {
            used[*global] = true;
        }
        unused::report(program, &used, &needs);
    }
}

struct Known {
    name: Name,
    /// The parameters of a function.
    parameters: Option<Vec<Text>>,
}

#[derive(Default)]
struct Resolver {
    quiet: bool,
    globals: Vec<Known>,
    places: FxHashMap<Text, usize>,
    locals: Vec<Name>,
    /// The locals that the present expression has read so far.
    reads: Slots,
    occurrences: Vec<(Span, Target)>,
    /// The loop names that have gone out of scope in this expression.
    ended: Vec<Name>,
    mentions: Vec<(usize, Span)>,
    diagnostics: Vec<Diagnostic>,
}

fn twice(name: &Name, earlier: Span) -> Diagnostic {
    Diagnostic::new(Code::DuplicateName, format!("`{}` is declared twice", name.text))
        .at(name.span, "here")
        .at(earlier, "and here")
}

impl Resolver {
    /// Each error searches for a near name, so a file that is wrong throughout must not go on for ever.
    const MOST_ERRORS: usize = 200;

    fn declare(&mut self, global: &Global) {
        let earlier = *self.places.entry(global.name.text.clone()).or_insert(self.globals.len());
        if let Some(earlier) = self.globals.get(earlier) {
            let help = "params, files, defines and variables share one set of names: rename one";
            self.diagnostics.push(twice(&global.name, earlier.name.span).help(help));
        }
        let parameters = match &global.definition {
            Definition::Function(names, _) => Some(names.iter().map(|name| name.text.clone()).collect()),
            _ => None,
        };
        self.occurrences.push((global.name.span, Target::Global(self.globals.len())));
        self.globals.push(Known { name: global.name.clone(), parameters });
    }

    fn root(&mut self, root: &mut Option<Expr>, parameters: &[Name]) {
        self.locals.clear();
        self.bind(parameters.iter().collect());
        self.whole(root);
    }

    /// Resolves a whole expression among the present locals, and discards it if a name in it has no meaning.
    fn whole(&mut self, root: &mut Option<Expr>) {
        self.ended.clear();
        if root.as_mut().is_some_and(|expr| !self.expr(expr)) {
            *root = None;
        }
    }

    fn bind(&mut self, names: Vec<&Name>) {
        let mut seen = FxHashMap::default();
        for name in names {
            if let Some(earlier) = seen.insert(&name.text, name.span).filter(|_| &*name.text != "_") {
                self.diagnostics.push(twice(name, earlier).help("give each its own name, or `_` if it is not needed"));
            }
            self.occurrences.push((name.span, Target::Local(name.span)));
            self.locals.push(name.clone());
        }
    }

    fn each<'e>(&mut self, exprs: impl IntoIterator<Item = &'e mut Expr>) -> bool {
        exprs.into_iter().map(|expr| self.expr(expr)).filter(|resolved| !resolved).count() == 0
    }

    fn expr(&mut self, expr: &mut Expr) -> bool {
        let around = std::mem::take(&mut self.reads);
        let is_resolved = self.parts(expr);
        expr.reads = Slots(self.reads.0 & Slots::first(self.locals.len()).0);
        self.reads = Slots(around.0 | expr.reads.0);
        is_resolved
    }

    fn parts(&mut self, expr: &mut Expr) -> bool {
        with_stack(|| match &mut expr.form {
            ExprKind::Number(_) | ExprKind::Truth(_) | ExprKind::Text(_) | ExprKind::WholeAxis => true,
            ExprKind::Name(name) => self.value_name(name),
            ExprKind::List(items) => self.each(items),
            ExprKind::Call(name, arguments) => {
                self.function_name(name, arguments.len(), expr.span) & self.each(arguments)
            }
            ExprKind::Index(base, subscripts) => {
                self.expr(base) & self.each(subscripts.iter_mut().flat_map(|at| &mut at.keys))
            }
            ExprKind::Negative(operand) | ExprKind::Not(operand) => self.expr(operand),
            ExprKind::Chain(first, rest) => {
                self.diagnostics.extend(bare_date(first, rest));
                self.expr(first) & self.each(rest.iter_mut().map(|(_, operand)| operand))
            }
            ExprKind::Comparison(first, rest) => {
                self.expr(first) & self.each(rest.iter_mut().map(|(_, operand)| operand))
            }
            ExprKind::Range { first, last, step } => {
                self.expr(first) & self.expr(last) & self.each(step.as_deref_mut())
            }
            ExprKind::If(parts) => self.each(parts.iter_mut()),
            ExprKind::Loop(looped) => {
                let outer = self.locals.len();
                let mut resolved = true;
                for clause in &mut looped.clauses {
                    let (Clause::For(_, expr) | Clause::If(expr)) = clause;
                    resolved &= self.expr(expr);
                    if let Clause::For(pattern, _) = clause {
                        self.bind(pattern.names());
                    }
                }
                resolved &= self.expr(&mut looped.body);
                self.ended.extend(self.locals.drain(outer..));
                resolved
            }
        })
    }

    fn refuse(&mut self, error: impl FnOnce(&Self) -> Diagnostic) -> bool {
        if self.diagnostics.len() < Self::MOST_ERRORS {
            let error = error(self);
            self.diagnostics.extend(Some(error).filter(|error| !self.quiet || error.code != Code::UnknownName));
        }
        false
    }

    fn mention(&mut self, global: usize, span: Span) {
        self.mentions.push((global, span));
        self.occurrences.push((span, Target::Global(global)));
    }

    fn value_name(&mut self, name: &mut Name) -> bool {
        let local = self.locals.iter().rposition(|local| local.text == name.text).filter(|_| &*name.text != "_");
        match (local, self.places.get(&name.text)) {
            (Some(slot), _) => {
                name.meaning = Meaning::Local(slot);
                self.reads.0 |= Slots::only(slot).0;
                self.occurrences.push((name.span, Target::Local(self.locals[slot].span)));
            }
            (None, Some(&global)) if self.globals[global].parameters.is_none() => {
                name.meaning = Meaning::Global(global);
                self.mention(global, name.span);
            }
            _ => return self.refuse(|this| this.unknown_value(name)),
        }
        true
    }

    fn unknown_value(&self, name: &Name) -> Diagnostic {
        let text = &*name.text;
        let error = Diagnostic::new(Code::UnknownName, format!("unknown name `{text}`")).at(name.span, "not declared");
        let values = self.globals.iter().filter(|known| known.parameters.is_none()).map(|known| &*known.name.text);
        let known = self.locals.iter().map(|local| &*local.text).chain(values).chain(["true", "false", "bool"]);
        if let Some(ended) = self.ended.iter().rfind(|ended| ended.text == name.text) {
            error.at(ended.span, "declared for this loop only").help(format!("`{text}` means nothing outside its loop"))
        } else if self.places.contains_key(&name.text) || builtins::find(text).is_some() {
            error.help(format!("`{text}` is a function: write `{text}(...)`"))
        } else if let Some(near) = nearest(text, known) {
            error.did_you_mean(text, near)
        } else if ["int", "integer", "number", "float", "real"].contains(&text) {
            error.help("a domain lists its values or is a range, such as `0..1000`")
        } else if ["i", "j", "k"].contains(&text) {
            error.help(format!("to go through several values, add a loop at the end: `for {text} in 1..n`"))
        } else {
            error.help(format!(
                "declare it under `[params]`, `[define]` or `[variables]`; a text needs quotes: `'{text}'`"
            ))
        }
    }

    fn function_name(&mut self, name: &mut Name, given: usize, call: Span) -> bool {
        let own =
            self.places.get(&name.text).and_then(|&global| Some((global, self.globals[global].parameters.as_ref()?)));
        let (allowed, usage) = if let Some((global, parameters)) = own {
            let names: Vec<&str> = parameters.iter().map(|name| &**name).collect();
            let signature = (names.len()..=names.len(), format!("{}({})", name.text, names.join(", ")));
            name.meaning = Meaning::Global(global);
            self.mention(global, name.span);
            signature
        } else if let Some(place) = builtins::find(&name.text) {
            name.meaning = Meaning::BuiltIn(place);
            self.occurrences.push((name.span, Target::BuiltIn(BUILT_INS[place].usage)));
            (BUILT_INS[place].arguments.clone(), BUILT_INS[place].usage.to_owned())
        } else {
            return self.refuse(|this| this.unknown_function(name));
        };
        allowed.contains(&given)
            || self.refuse(|_| {
                let wanted = match (*allowed.start(), *allowed.end()) {
                    (least, usize::MAX) => format!("at least {}", counted(least, "argument")),
                    (least, most) if least == most => counted(least, "argument"),
                    (least, most) if most == least + 1 => format!("{least} or {most} arguments"),
                    (least, most) => format!("{least} to {most} arguments"),
                };
                Diagnostic::new(Code::ArgumentCount, format!("`{}` takes {wanted}", name.text))
                    .at(call, format!("{given} given"))
                    .help(format!("write `{usage}`"))
            })
    }

    fn unknown_function(&self, name: &Name) -> Diagnostic {
        let text = &*name.text;
        let error =
            Diagnostic::new(Code::UnknownName, format!("unknown function `{text}`")).at(name.span, "not a function");
        let own = self.globals.iter().filter(|known| known.parameters.is_some()).map(|known| &*known.name.text);
        if self.places.contains_key(&name.text) || self.locals.iter().any(|local| local.text == name.text) {
            error.help(format!("keys go in square brackets: `{text}[...]`; a product needs `*`"))
        } else if let Some(ours) = builtins::habit(text) {
            error.help(format!("write {ours}"))
        } else if let Some(near) = nearest(text, own.chain(BUILT_INS.iter().map(|built_in| built_in.name()))) {
            error.did_you_mean(text, near)
        } else {
            error.help(format!("declare it under `[define]`: `\"{text}(a, b)\" = \"...\"`"))
        }
    }
}

/// Reports each cycle of names that need one another, and discards a member of it so that evaluation ends.
fn report_cycles(program: &mut Program, needs: &[Vec<(usize, Span)>]) {
    let mut visited = vec![false; needs.len()];
    let mut on_path = vec![false; needs.len()];
    for start in 0..needs.len() {
        let mut path = vec![(start, needs[start].iter())];
        while let Some((global, rest)) = path.last_mut() {
            visited[*global] = true;
            on_path[*global] = true;
            match rest.next() {
                Some(&(needed, span)) if on_path[needed] => {
                    let circle = path.iter().map(|(global, _)| *global).skip_while(|global| *global != needed);
                    let quoted = |global: usize| format!("`{}`", program.globals[global].name.text);
                    let chain = Vec::from_iter(circle.take(8).chain([needed]).map(quoted));
                    let error = Diagnostic::new(Code::Recursion, format!("{} is defined in terms of itself", chain[0]));
                    let help = format!("{}; there is no recursion, so use a loop or a variable", chain.join(" needs "));
                    program.diagnostics.push(error.at(span, "this closes the circle").help(help));
                    match &mut program.globals[needed].definition {
                        Definition::Define(body) | Definition::Function(_, body) => *body = None,
                        definition => *definition = Definition::Variable(None),
                    }
                }
                Some(&(needed, _)) if !visited[needed] => path.push((needed, needs[needed].iter())),
                Some(_) => {}
                None => {
                    on_path[*global] = false;
                    path.pop();
                }
            }
        }
    }
}
