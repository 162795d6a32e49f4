//! `[clues]`: the params that `make` fills, with a random layout and with what a solution shows.

use super::clue_sheets::{BLANK, Clues, Params, Sheet, is_blank, reshaped};
use super::dice::Dice;
use super::display::Filled;
use super::grid_text::{GridText, laid_out, refilled};
use super::ground::Grounded;
use super::outline::Target;
use super::program::{Applies, Definition, Program};
use crate::base::budget::Stop;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::source::{Quoted, SourceId};
use crate::base::text::Text;
use crate::read::document::{Clue, ClueTable, Expressions, Line};
use crate::read::syntax::Expr;
use crate::read::value::Value;

pub(super) struct ClueParam {
    param: usize,
    shows: Option<Expr>,
    layout: Option<Expr>,
    good: Vec<Option<Expr>>,
    per: Option<Line>,
    is_kept: bool,
}

impl ClueParam {
    pub fn expressions(&mut self) -> impl Iterator<Item = &mut Option<Expr>> {
        [&mut self.shows, &mut self.layout].into_iter().chain(&mut self.good)
    }
}

impl Program {
    pub(super) fn take_clues(&mut self, key: &Quoted, clue: Option<Clue>) {
        let table = match clue {
            Some(Clue::Table(table)) => *table,
            Some(Clue::Shows(shows)) => ClueTable { shows: Some(shows), ..ClueTable::default() },
            None => return,
        };
        let Some(param) = self.param_of_clues(key) else { return };
        self.occurrences.push((key.locate(0..key.text.len()), Target::Global(param)));
        for (_, name) in table.without.iter().flat_map(Expressions::items) {
            let known = self.hard_constraint_named(&name.text).map_err(|mut error| {
                error.code = Code::UnknownName;
                error.at(name.span, "no such constraint")
            });
            // A later file may have made a wish of what a used file names.
            let name = if key.span.source == SourceId::default() { self.reported(known) } else { known.ok() };
            for rule in self.rules.iter_mut().filter(|rule| Some(&rule.name) == name.as_ref()) {
                rule.applies = Applies::UnlessDrawing;
            }
        }
        for (item, quoted) in table.assume.iter().flat_map(Expressions::items) {
            self.add_rule("assume", item, quoted).applies = Applies::WhenDrawing;
        }
        let [shows, layout] = [&table.shows, &table.layout].map(|quoted| self.expression(quoted.as_ref()));
        let good =
            table.good.iter().flat_map(Expressions::items).map(|(_, rule)| self.expression(Some(rule))).collect();
        let is_kept = table.keep.unwrap_or(false) || table.layout.is_some();
        self.clue_params.push(ClueParam { param, shows, layout, good, per: table.per, is_kept });
    }

    /// The param that a key of `[clues]` names. A bad key is an error only in the main file, because a used file may
    /// have clues for a param that a later file has replaced with something else.
    fn param_of_clues(&mut self, key: &Quoted) -> Option<usize> {
        let found = self.param(&key.text).ok().filter(|param| match &self.globals[*param].definition {
            Definition::Param(Some(value)) => matches!(value, Value::Text(_) | Value::Collection(_)),
            _ => true,
        });
        if found.is_none() && key.span.source == SourceId::default() {
            let error = Diagnostic::new(Code::UnknownName, format!("`{}` is no param that could hold clues", key.text));
            let params = self.globals.iter().filter(|global| {
                matches!(global.definition, Definition::Param(Some(Value::Text(_) | Value::Collection(_))))
            });
            let known = Vec::from_iter(params.map(|global| &*global.name.text));
            let error = error.at(key.span, "needs a text or an array");
            self.diagnostics.push(error.suggest(&key.text, &known, "params like that"));
        }
        found
    }

    pub fn has_clues(&self) -> bool {
        !self.clue_params.is_empty()
    }

    pub fn param_name(&self, param: usize) -> &Text {
        &self.globals[param].name.text
    }

    pub(super) fn param_value(&self, param: usize) -> &Value {
        match &self.globals[param].definition {
            Definition::Param(Some(value)) => value,
            _ => &Value::Undefined,
        }
    }

    /// The params that are to be filled, each with all its clues blanked, and at `size` if there is one. A layout that
    /// is given is not among them, unless a new one is wanted or there is nothing else to fill.
    pub fn blank_params(&self, size: Option<[usize; 2]>, wants_layout: bool) -> Params {
        let keeps_layouts = !wants_layout && size.is_none() && self.clue_params.iter().any(|it| it.shows.is_some());
        let blanks = |count: usize| vec![BLANK.to_owned(); count];
        let blank = |clues: &ClueParam| {
            let old = self.param_value(clues.param);
            let blank = match (old, size, clues.per) {
                (Value::Text(_), Some([rows, columns]), _) => {
                    Value::Text(laid_out(std::iter::repeat_n(columns, rows), &blanks(rows * columns)).as_str().into())
                }
                (Value::Text(text), None, _) => {
                    Value::Text(refilled(text, &blanks(GridText::of(text).rows().concat().len())).as_str().into())
                }
                (_, Some([length, _]), Some(Line::Row)) | (_, Some([_, length]), Some(Line::Column)) => {
                    Value::list(vec![Value::Text(BLANK.into()); length])
                }
                _ => reshaped(old, &mut || Value::Text(BLANK.into())),
            };
            (!keeps_layouts || clues.shows.is_some() || blank == *old).then_some((clues.param, blank))
        };
        self.clue_params.iter().filter_map(blank).collect()
    }

    fn filling<'p>(&'p self, params: &'p Params) -> impl Iterator<Item = (&'p ClueParam, &'p Value)> {
        params.iter().filter_map(|(param, value)| Some((self.clue_params.iter().find(|it| it.param == *param)?, value)))
    }

    /// The rows and columns of the first grid among the params.
    pub fn size_of_grid(blanks: &Params) -> Option<[usize; 2]> {
        blanks.iter().find_map(|(_, value)| {
            let Value::Text(text) = value else { return None };
            let rows = GridText::of(text).rows();
            Some([rows.len(), rows.first()?.len()])
        })
    }

    /// The params while a solution is drawn: blank, but for the layouts.
    pub fn laid_out(&self, blanks: &Params, dice: &Dice) -> Result<Params> {
        let stop = Stop::default();
        let mut evaluator = self.evaluator_with(blanks, &self.sources, &stop);
        evaluator.dice = Some(dice);
        let param = |(clues, blank): (&ClueParam, &Value)| {
            let Some(layout) = &clues.layout else { return Ok((clues.param, blank.clone())) };
            Ok((clues.param, self.sheet(clues, blank, layout, evaluator.constant_of(layout, Vec::new())?)?.whole()))
        };
        self.filling(blanks).map(param).collect()
    }

    /// The clues that a solution shows. `drawing` was grounded with the params that `laid_out` gave for the first of the
    /// dice, and `shows` reads the second.
    pub fn clues_of(&self, blanks: &Params, drawing: &Grounded, solution: &[i64], dice: [&Dice; 2]) -> Result<Clues> {
        let stop = Stop::default();
        let mut before = self.evaluator_with(blanks, &self.sources, &stop);
        let mut after = self.evaluator_on(drawing, &self.sources, Filled::Wholly(solution), &stop);
        [before.dice, after.dice] = dice.map(Some);
        let sheet = |(clues, blank): (&ClueParam, &Value)| {
            let (expr, evaluator) = match (&clues.shows, &clues.layout) {
                (Some(shows), _) => (shows, &mut after),
                (None, layout) => (layout.as_ref().expect("there is one or the other"), &mut before),
            };
            self.sheet(clues, blank, expr, evaluator.constant_of(expr, Vec::new())?)
        };
        Ok(Clues { sheets: self.filling(blanks).map(sheet).collect::<Result<_>>()? })
    }

    fn sheet(&self, clues: &ClueParam, blank: &Value, expr: &Expr, shown: Value) -> Result<Sheet> {
        let template = if let Value::Text(text) = blank { Some(text.clone()) } else { None };
        let leaves = shown.leaves();
        let is_pattern = clues.layout.is_some() && leaves.iter().any(is_blank);
        let (param, is_kept, is_layout) = (clues.param, clues.is_kept, clues.shows.is_none());
        let sheet = Sheet { param, template, leaves, shown, is_kept, is_pattern, is_layout };
        let Some(cause) = sheet.misfit() else { return Ok(sheet) };
        let message = format!("these clues do not fit `{}`: {cause}", self.param_name(param));
        Err(Diagnostic::new(Code::WrongShape, message).at(expr.span, format!("this is {}", sheet.shown)))
    }

    /// How many of the rules under `good` a puzzle with these params breaks.
    pub fn flaws(&self, params: &Params) -> Result<usize> {
        let stop = Stop::default();
        let mut evaluator = self.evaluator_with(params, &self.sources, &stop);
        let is_broken = |rule: &Expr| match evaluator.constant_of(rule, Vec::new())? {
            Value::Truth(holds) => Ok(usize::from(!holds)),
            other => {
                Err(Diagnostic::new(Code::WrongKind, "`good` needs a truth").at(rule.span, format!("this is {other}")))
            }
        };
        self.clue_params.iter().flat_map(|clues| clues.good.iter().flatten()).map(is_broken).sum()
    }
}
