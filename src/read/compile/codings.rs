//! `[link]`: how a site codes a genre's clues, and the expressions between its parts and the params.

use super::display::Scoped;
use super::evaluator::Evaluator;
use super::grid_text::laid_out;
use super::ground::Grounded;
use super::program::{Program, entries};
use crate::base::budget::Stop;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::source::Sources;
use crate::read::document::{Expressions, SiteTable};
use crate::read::link::{Scheme, Site};
use crate::read::syntax::{Meaning, Name};
use crate::read::value::Value;

/// One file's entry for one site.
pub struct Coding {
    pub site: Site,
    pub scheme: Scheme,
    write: Vec<Scoped>,
    read: Vec<(String, Scoped)>,
}

impl Coding {
    pub(super) fn expressions(&mut self) -> impl Iterator<Item = &mut Scoped> {
        self.write.iter_mut().chain(self.read.iter_mut().map(|(_, scoped)| scoped))
    }
}

fn value_of(scoped: &Scoped, locals: Vec<Value>, evaluator: &mut Evaluator<'_>) -> Result<Value> {
    let lost = || Diagnostic::new(Code::Unsupported, "this puzzle has replaced a name that its genre's `[link]` needs");
    evaluator.constant_of(scoped.expr.as_ref().ok_or_else(lost)?, locals)
}

impl Program {
    pub(super) fn take_coding(&mut self, site: Site, table: Option<SiteTable>) {
        let Some(SiteTable { names, codes, write, read, ignores, .. }) = table else { return };
        let [names, kinds] = [&names, &codes].map(|texts| texts.as_ref().map(Expressions::texts).unwrap_or_default());
        let scheme = Scheme { names, codes: kinds, ignores: ignores.unwrap_or_default() };
        let parts = write.iter().flat_map(Expressions::items);
        let write =
            Vec::from_iter(parts.map(|(_, part)| Scoped { names: Vec::new(), expr: self.expression(Some(part)) }));
        if let Err(error) = scheme.check(site, write.len()) {
            let place = codes.iter().flat_map(Expressions::items).next().map(|(_, code)| code.span);
            return self.diagnostics.push(error.at(place, "in this `[link]`"));
        }
        let read = entries(read).map(|(param, value)| {
            let part = Name { text: "part".into(), span: param.span, meaning: Meaning::Unknown };
            (param.text, Scoped { names: vec![part], expr: self.expression(value.as_ref()) })
        });
        let read = read.collect();
        self.codings.push(Coding { site, scheme, write, read });
    }

    /// What each part of a link to this puzzle holds.
    pub fn parts_of(&self, coding: &Coding, grounded: &Grounded, sources: &Sources) -> Result<Vec<Value>> {
        let stop = Stop::default();
        let mut evaluator = Evaluator::new(self, sources, grounded.constants.clone(), &stop);
        coding.write.iter().map(|part| value_of(part, Vec::new(), &mut evaluator)).collect()
    }

    /// The params for what the parts of a link hold. Rows of cells become a text if the param is one.
    pub fn params_from(&self, coding: &Coding, parts: Vec<Value>) -> Result<Vec<(String, Value)>> {
        let (stop, parts) = (Stop::default(), Value::list(parts));
        let mut evaluator = self.evaluator_with(&[], &self.sources, &stop);
        let param = |(name, scoped): &(String, Scoped)| {
            let value = value_of(scoped, vec![parts.clone()], &mut evaluator)?;
            let is_text = matches!(self.param_value(self.param(name)?), Value::Text(_));
            let Some(rows) = value.as_collection().filter(|_| is_text) else { return Ok((name.clone(), value)) };
            let rows = Vec::from_iter(rows.values().map(|row| row.leaves()));
            let cells = Vec::from_iter(rows.iter().flatten().map(Value::plain));
            Ok((name.clone(), Value::Text(laid_out(rows.iter().map(Vec::len), &cells).as_str().into())))
        };
        coding.read.iter().map(param).collect()
    }
}
