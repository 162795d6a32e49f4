//! `[clues]`: the params that hold a puzzle's clues, filled from a solution and blanked one by one.

use super::display::Filled;
use super::grid_text::{GridText, laid_out, refilled};
use super::ground::Grounded;
use super::outline::Target;
use super::program::{Applies, Definition, Program};
use crate::base::budget::Stop;
use crate::base::decimal;
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::base::source::{Quoted, SourceId, Span};
use crate::base::text::Text;
use crate::model::{Collection, Value};
use crate::read::document::{Clue, ClueTable, Expressions};

const BLANK: &str = ".";

/// A param that holds clues. Its expression has the same index in `Program::shown_clues`.
pub(super) struct ClueParam {
    param: usize,
    is_kept: bool,
}

/// Which clues of a new puzzle are shown or blanked in pairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Symmetry {
    /// Each stands alone.
    #[default]
    None,
    /// Those that a half turn swaps.
    Turn,
    /// Those that mirror each other, left and right.
    Mirror,
}

/// All the clues that one solution shows, numbered through the params in reading order.
pub struct Clues {
    sheets: Vec<Sheet>,
}

struct Sheet {
    param: usize,
    /// The param as it was written, if it is a text.
    layout: Option<Text>,
    shown: Value,
    leaves: Vec<Value>,
    is_kept: bool,
}

fn leaves(value: &Value) -> Vec<Value> {
    value
        .as_collection()
        .map_or_else(|| vec![value.clone()], |items| items.values().flat_map(|item| leaves(&item)).collect())
}

/// A value shaped like `shape`, whose leaves are taken in turn from `next`.
fn reshaped(shape: &Value, next: &mut impl FnMut() -> Value) -> Value {
    match shape.as_collection() {
        Some(items) => {
            Collection::keyed(items.keys.clone(), items.values().map(|item| reshaped(&item, next)).collect()).into()
        }
        None => next(),
    }
}

fn is_blank(value: &Value) -> bool {
    matches!(value, Value::Text(text) if &**text == BLANK)
}

impl Program {
    pub(super) fn take_clues(&mut self, key: &Quoted, clue: Option<Clue>) {
        let table = match clue {
            Some(Clue::Table(table)) => table,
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
            let name = self.reported(known);
            for rule in self.rules.iter_mut().filter(|rule| Some(&rule.name) == name.as_ref()) {
                rule.applies = Applies::UnlessDrawing;
            }
        }
        for (item, quoted) in table.assume.iter().flat_map(Expressions::items) {
            self.add_rule("assume", item, quoted, None).applies = Applies::WhenDrawing;
        }
        let shows = self.expression(table.shows.as_ref());
        self.shown_clues.push((key.text.as_str().into(), shows));
        self.clue_params.push(ClueParam { param, is_kept: table.keep.unwrap_or(false) });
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
            self.diagnostics.push(error.at(key.span, "needs a text or an array").suggest(
                &key.text,
                &known,
                "params like that",
            ));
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

    /// Each param that holds clues, with all its clues blanked.
    pub fn blank_params(&self) -> Vec<(usize, Value)> {
        let blank = |ClueParam { param, .. }: &ClueParam| match self.param_value(*param) {
            Value::Text(text) => {
                let cells = vec![BLANK.to_owned(); GridText::of(text).rows().concat().len()];
                (*param, Value::Text(refilled(text, &cells).as_str().into()))
            }
            array => (*param, reshaped(array, &mut || Value::Text(BLANK.into()))),
        };
        self.clue_params.iter().map(blank).collect()
    }

    /// The clues that a solution shows. `None` if the evaluation was stopped.
    pub fn clues_of(&self, grounded: &Grounded, solution: &[i64], stop: &Stop) -> Option<Result<Clues>> {
        let shown = self.show(&self.shown_clues, grounded, &self.sources, Filled::Wholly(solution), stop)?;
        let sheet = |(source, (_, span, shown)): (&ClueParam, (Text, Span, Value))| {
            let layout = if let Value::Text(text) = self.param_value(source.param) { Some(text.clone()) } else { None };
            let sheet = Sheet { param: source.param, layout, leaves: leaves(&shown), shown, is_kept: source.is_kept };
            match sheet.misfit() {
                Some(cause) => {
                    let message = format!("these clues do not fit `{}`: {cause}", self.param_name(source.param));
                    Err(Diagnostic::new(Code::WrongShape, message).at(span, format!("this is {}", sheet.shown)))
                }
                None => Ok(sheet),
            }
        };
        Some(shown.and_then(|shown| {
            Ok(Clues { sheets: self.clue_params.iter().zip(shown.entries).map(sheet).collect::<Result<_>>()? })
        }))
    }
}

impl Sheet {
    fn misfit(&self) -> Option<String> {
        let is_word = |leaf: &Value| match leaf {
            Value::Text(text) => !text.is_empty() && !text.contains(|c: char| c.is_whitespace() || c == '|'),
            other => matches!(other, Value::Integer(_)),
        };
        let is_endless = |leaf: &Value| leaf.as_number().is_some_and(|number| decimal::finite(&number).is_none());
        let cells = self.layout.as_ref().map(|text| GridText::of(text).rows().concat().len());
        match cells {
            _ if self.shown.as_collection().is_none() => Some("they are a single value".into()),
            _ if self.leaves.contains(&Value::Undefined) => Some("one is undefined".into()),
            Some(cells @ 1..) if cells != self.leaves.len() => {
                Some(format!("it has {}, and they are {}", counted(cells, "cell"), self.leaves.len()))
            }
            Some(_) => self
                .leaves
                .iter()
                .find(|leaf| !is_word(leaf))
                .map(|leaf| format!("a cell holds an integer or a word, not {leaf}")),
            None => {
                self.leaves.iter().find(|leaf| is_endless(leaf)).map(|leaf| format!("no decimal is exactly {leaf}"))
            }
        }
    }

    fn value(&self, is_shown: &[bool]) -> Value {
        let mut leaves = self.leaves.iter().zip(is_shown).map(|(leaf, is_shown)| is_shown.then_some(leaf));
        let Some(layout) = &self.layout else {
            return reshaped(&self.shown, &mut || {
                leaves.next().flatten().cloned().unwrap_or_else(|| Value::Text(BLANK.into()))
            });
        };
        let cells: Vec<String> = leaves.map(|leaf| leaf.map_or(BLANK.into(), Value::plain)).collect();
        let text = if layout.trim().is_empty() {
            laid_out(self.row_lengths().into_iter(), &cells)
        } else {
            refilled(layout, &cells)
        };
        Value::Text(text.as_str().into())
    }

    /// The number of clues in each row. Clues that come as a flat list take their rows from the text that they fill.
    fn row_lengths(&self) -> Vec<usize> {
        match (self.shown.as_collection().filter(|rows| rows.depth() > 1), &self.layout) {
            (Some(rows), _) => rows.values().map(|row| leaves(&row).len()).collect(),
            (None, Some(text)) if !text.trim().is_empty() => GridText::of(text).rows().iter().map(Vec::len).collect(),
            (None, _) => vec![self.leaves.len()],
        }
    }

    /// For each clue, the index of its image under the symmetry.
    fn partners(&self, symmetry: Symmetry) -> Vec<usize> {
        let mut partners: Vec<usize> = (0..self.leaves.len()).collect();
        let stretches = match symmetry {
            Symmetry::None => Vec::new(),
            Symmetry::Turn => vec![partners.len()],
            Symmetry::Mirror => self.row_lengths(),
        };
        let mut start = 0;
        for length in stretches {
            partners[start..start + length].reverse();
            start += length;
        }
        partners
    }
}

impl Clues {
    /// A param with `keep = true` that makes the symmetry impossible: one of its clues has a blank for its partner, or
    /// every param is kept and so there are no clues to choose among.
    pub fn against(&self, symmetry: Symmetry) -> Option<usize> {
        let is_lopsided = |sheet: &Sheet| {
            let mut pairs = sheet.leaves.iter().zip(sheet.partners(symmetry));
            pairs.any(|(own, partner)| is_blank(own) != is_blank(&sheet.leaves[partner]))
        };
        let has_no_choice = symmetry != Symmetry::None && self.sheets.iter().all(|sheet| sheet.is_kept);
        self.sheets.iter().find(|sheet| sheet.is_kept && (has_no_choice || is_lopsided(sheet))).map(|sheet| sheet.param)
    }

    /// Returns which clues to show at first, which leaves out any whose partner is blank, and the groups of clues that
    /// may be blanked. Each group is a clue and its partner.
    pub fn arranged(&self, symmetry: Symmetry) -> (Vec<bool>, Vec<Vec<usize>>) {
        let (mut is_shown, mut groups) = (Vec::new(), Vec::new());
        for sheet in &self.sheets {
            let first = is_shown.len();
            for (own, partner) in sheet.partners(symmetry).into_iter().enumerate() {
                let are_clues = !is_blank(&sheet.leaves[own]) && !is_blank(&sheet.leaves[partner]);
                is_shown.push(are_clues || sheet.is_kept);
                if are_clues && !sheet.is_kept && own <= partner {
                    groups.push(vec![first + own, first + partner]);
                }
            }
        }
        (is_shown, groups)
    }

    pub fn params(&self, mut is_shown: &[bool]) -> Vec<(usize, Value)> {
        let param = |sheet: &Sheet| {
            (sheet.param, sheet.value(is_shown.split_off(..sheet.leaves.len()).expect("there is one for each clue")))
        };
        self.sheets.iter().map(param).collect()
    }
}
