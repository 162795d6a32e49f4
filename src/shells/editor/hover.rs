//! What a name stands for, in Markdown.

use super::{Analysis, touches};
use crate::base::diagnostic::counted;
use crate::base::source::Span;
use crate::read::compile::{Role, Target};
use crate::show::render::explain::{domain, shape_of_lists};
use crate::show::render::inventory::shape;
use crate::show::render::terminal::printable_lines;

/// Indents a text as a Markdown code block, so that nothing in it is taken for markup.
fn verbatim(text: &str) -> String {
    printable_lines(text).lines().map(|line| format!("    {line}\n")).collect()
}

/// The examples and notes that the reference has for a function.
pub fn function_help(usage: &str) -> String {
    let call = &usage[..=usage.find('(').unwrap_or(0)];
    let rows = include_str!("../../../docs/functions.md")
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.strip_suffix('|'));
    let help = |row: &str| {
        let cells: Vec<&str> = row.split(" |").map(str::trim).collect();
        format!("\n`{} is {}. {}\n", cells[0], cells[1], cells.get(2).unwrap_or(&""))
    };
    verbatim(usage) + &rows.filter(|row| row.starts_with(call)).map(help).collect::<String>()
}

impl Analysis<'_> {
    pub fn hover(&self, offset: usize) -> Option<(Span, String)> {
        match self.name_at(offset) {
            Some((span, Target::BuiltIn(usage))) => Some((span, function_help(usage))),
            Some((span, Target::Global(global))) => Some((span, verbatim(&self.describe(global)))),
            _ => {
                let entry = self.program.rule_entries.iter().find(|entry| touches(entry.span, offset))?;
                let constraints =
                    self.inspection?.model.constraints.iter().filter(|constraint| entry.span.contains(constraint.span));
                let made: usize = constraints.map(|constraint| constraint.made).sum();
                Some((entry.span, verbatim(&format!("{}: {}", entry.key, counted(made, "instance")))))
            }
        }
    }

    pub(super) fn describe(&self, global: usize) -> String {
        let info = &self.program.names()[global];
        let known =
            self.inspection.and_then(|inspection| Some((&inspection.model, inspection.values[global].as_ref()?)));
        match known {
            Some((model, _)) if let Some(lists) = model.lists.iter().find(|lists| lists.name == *info.name) => {
                format!("{}: {}", info.name, shape_of_lists(lists))
            }
            Some((model, _))
                if let Some(array) =
                    model.arrays.iter().find(|array| info.role == Role::Variable && array.name == *info.name) =>
            {
                let lengths: Vec<String> = array.axes.iter().map(|(_, length)| length.to_string()).collect();
                let size = if lengths.is_empty() {
                    "a variable".into()
                } else {
                    format!("{} variables", lengths.join(" by "))
                };
                let hidden = if array.hidden { ", hidden" } else { "" };
                format!("{}: {size} in {}{hidden}", info.name, domain(model, array))
            }
            Some((_, value)) if value.is_constant() => {
                let length = value.as_collection().map(|items| format!("\n{}", counted(items.len(), "value")));
                format!("{} = {value}{}", info.name, length.unwrap_or_default())
            }
            Some((model, value)) => format!("{}: {}", info.name, shape(model, value)),
            None => info
                .body
                .map_or(info.usage.clone(), |body| format!("{} = {}", info.usage, self.program.sources.text(body))),
        }
    }
}
