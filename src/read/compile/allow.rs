//! `[allow]`: switches off the slips, warnings and notes that the author intends.

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::{Quoted, Span};
use crate::base::text::Text;
use crate::read::document::{Allowed, NamedEntry};

#[derive(Default)]
pub struct Allowances {
    allowances: Vec<Allowance>,
    /// Each name that was written, for an editor's rename.
    pub names: Vec<Quoted>,
}

struct Allowance {
    code: Code,
    /// The entry in which the code is allowed, or `None` for anywhere.
    within: Option<Span>,
}

impl Allowances {
    /// `entries` gives the span of each named entry in the puzzle, and of any data file that the entry stands for.
    pub fn new(
        section: Vec<(Quoted, Option<Allowed>)>,
        entries: &[NamedEntry],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let (mut allowances, mut all_names) = (Vec::new(), Vec::new());
        for (key, allowed) in section {
            let Some(code) = code_named(&key, diagnostics) else { continue };
            let names = match allowed {
                Some(Allowed::Everywhere(true)) => {
                    allowances.push(Allowance { code, within: None });
                    continue;
                }
                Some(Allowed::One(name)) => vec![name],
                Some(Allowed::Several(names)) => names,
                Some(Allowed::Everywhere(false)) | None => continue,
            };
            all_names.extend(names.iter().cloned());
            for name in names {
                let before = allowances.len();
                let named = entries.iter().filter(|entry| is_called(entry, &name.text));
                allowances.extend(named.map(|entry| Allowance { code, within: Some(entry.span) }));
                if allowances.len() == before {
                    let known: Vec<&str> = entries.iter().map(|entry| entry.key.as_str()).collect();
                    let error =
                        Diagnostic::new(Code::UnknownName, format!("nothing in this puzzle is called `{}`", name.text));
                    diagnostics.push(error.at(name.span, "no such entry").suggest(&name.text, &known, "names"));
                }
            }
        }
        Allowances { allowances, names: all_names }
    }

    /// Whether the diagnostic's code is allowed everywhere, or in an entry that one of its labels points into.
    pub fn cover(&self, diagnostic: &Diagnostic) -> bool {
        let points_into = |entry: Span| diagnostic.labels.iter().any(|(label, _)| entry.contains(*label));
        self.allowances
            .iter()
            .any(|allowance| allowance.code == diagnostic.code && allowance.within.is_none_or(points_into))
    }
}

fn code_named(key: &Quoted, diagnostics: &mut Vec<Diagnostic>) -> Option<Code> {
    let allowable = || Code::ALL.iter().copied().filter(|code| code.can_be_allowed());
    let code = allowable().find(|code| code.name() == key.text);
    if code.is_none() {
        let error = Diagnostic::new(Code::UnknownKey, format!("`{}` is not the code of a slip or a warning", key.text));
        let known = Vec::from_iter(allowable().map(Code::name));
        diagnostics.push(error.at(key.span, "cannot be allowed").suggest(&key.text, &known, "codes"));
    }
    code
}

fn is_called(entry: &NamedEntry, name: &str) -> bool {
    entry.names().chain([entry.key.as_str().into()]).any(|own| own == Text::from(name))
}
