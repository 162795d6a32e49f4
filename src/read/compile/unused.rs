//! Names that nothing uses. Most are harmless, but some show that a rule or some data has not reached the puzzle.

use super::builtins::BUILT_INS;
use super::program::{Definition, Global, Program};
use crate::base::diagnostic::{Code, Diagnostic, nearest};
use crate::base::source::{SourceId, Span};
use crate::read::syntax::{Expr, ExprKind, Meaning, Name, Operator};

/// The built-in functions that give a truth.
const RULES: [&str; 11] = [
    "all",
    "any",
    "all_different",
    "matches",
    "circuit",
    "subcircuit",
    "connected",
    "loop",
    "path",
    "no_overlap",
    "cumulative",
];

/// Reports the globals that are not `used`. `needs` lists the globals that each one mentions.
pub fn report(program: &mut Program, used: &[bool], needs: &[Vec<(usize, Span)>]) {
    let mut found = Vec::new();
    for (place, global) in program.globals.iter().enumerate().filter(|(place, _)| !used[*place]) {
        let (what, help) = match global.definition {
            Definition::Variable(Some(declaration)) if !program.declarations[declaration].hidden => {
                ("variable", "it may take any value, and so multiplies the number of solutions")
            }
            Definition::Variable(_) => continue,
            // A file that is used may offer more than is needed.
            _ if !is_own(global) => continue,
            Definition::Param(_) => ("param", "use it or delete it"),
            Definition::File(_) => ("file", "use it or delete it"),
            Definition::Define(_) | Definition::Function(..) => ("define", "use it or delete it"),
        };
        let warning = Diagnostic::new(Code::Unused, format!("nothing uses the {what} `{}`", global.name.text));
        let warning = warning.at(global.name.span, "never used").help(help);
        if !program.allows(&warning) {
            let is_rule = || is_rule(global) && reaches_variable(program, place, needs);
            found.push(
                replaces_nothing(program, global).or_else(|| is_rule().then(|| no_rule(global))).unwrap_or(warning),
            );
        }
    }
    program.diagnostics.append(&mut found);
}

fn is_own(global: &Global) -> bool {
    global.name.span.source == SourceId::default()
}

/// The error for an unused name that was probably meant to replace data of a used file. With the name misspelt, that
/// file's own example would silently be solved instead.
fn replaces_nothing(program: &Program, global: &Global) -> Option<Diagnostic> {
    let name = &*global.name.text;
    let others = program.globals.iter().filter(|other| !is_own(other));
    let offered = Vec::from_iter(others.filter(|other| other.definition.is_data()).map(|other| &*other.name.text));
    let is_meant_to = global.definition.is_data() || nearest(name, offered.iter().copied()).is_some();
    (is_meant_to && !offered.is_empty() && !matches!(global.definition, Definition::Variable(_))).then(|| {
        Diagnostic::new(Code::Misplaced, format!("`{name}` replaces nothing, and nothing uses it"))
            .at(global.name.span, "the files that are used have no such name")
            .suggest(name, &offered, "params and files that they have")
    })
}

fn no_rule(global: &Global) -> Diagnostic {
    Diagnostic::new(Code::Misplaced, format!("`{}` reads as a rule, but nothing uses it", global.name.text))
        .at(global.name.span, "a define binds nothing by itself")
        .help("move it to `[constraints]`, or delete it")
}

fn is_rule(global: &Global) -> bool {
    matches!(&global.definition, Definition::Define(Some(body)) if is_truth(body))
}

fn is_truth(expr: &Expr) -> bool {
    match &expr.form {
        ExprKind::Comparison(..) => true,
        ExprKind::Not(operand) => is_truth(operand),
        ExprKind::Chain(_, rest) => {
            matches!(rest[0].0, Operator::And | Operator::Or | Operator::Implies | Operator::Iff)
        }
        ExprKind::Call(Name { meaning: Meaning::BuiltIn(place), .. }, _) => RULES.contains(&BUILT_INS[*place].name()),
        _ => false,
    }
}

fn reaches_variable(program: &Program, start: usize, needs: &[Vec<(usize, Span)>]) -> bool {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut todo = vec![start];
    while let Some(global) = todo.pop() {
        if matches!(program.globals[global].definition, Definition::Variable(_)) {
            return true;
        }
        todo.extend(needs[global].iter().map(|(needed, _)| *needed).filter(|needed| seen.insert(*needed)));
    }
    false
}
