//! The clues that one solution shows, and the params that any choice of them gives.

use super::grid_text::{GridText, laid_out, refilled};
use crate::base::decimal;
use crate::base::diagnostic::counted;
use crate::base::text::Text;
use crate::read::value::{Collection, Value};

pub(super) const BLANK: &str = ".";

/// Values for some params, each with its index among the globals.
pub type Params = Vec<(usize, Value)>;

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

impl Symmetry {
    /// The row and the column, from 0, of a cell's partner in a grid of this size.
    pub(crate) fn image(self, [row, column]: [usize; 2], [height, width]: [usize; 2]) -> [usize; 2] {
        match self {
            Symmetry::None => [row, column],
            Symmetry::Turn => [height - 1 - row, width - 1 - column],
            Symmetry::Mirror => [row, width - 1 - column],
        }
    }
}

/// The clues are numbered through the params in reading order.
#[derive(Clone)]
pub struct Clues {
    pub(super) sheets: Vec<Sheet>,
}

/// The clues of one param.
#[derive(Clone)]
pub(super) struct Sheet {
    pub param: usize,
    /// If the param is a text, that text with every cell blank.
    pub template: Option<Text>,
    pub shown: Value,
    pub leaves: Vec<Value>,
    pub is_kept: bool,
    /// A random layout has decided which cells are blank.
    pub is_pattern: bool,
    /// It is a random layout, with nothing from the solution.
    pub is_layout: bool,
}

/// A value shaped like `shape`, whose leaves are taken in turn from `next`.
pub(super) fn reshaped(shape: &Value, next: &mut impl FnMut() -> Value) -> Value {
    match shape.as_collection() {
        Some(items) => {
            Collection::keyed(items.keys.clone(), items.values().map(|item| reshaped(&item, next)).collect()).into()
        }
        None => next(),
    }
}

pub(super) fn is_blank(value: &Value) -> bool {
    matches!(value, Value::Text(text) if &**text == BLANK)
}

impl Sheet {
    pub fn misfit(&self) -> Option<String> {
        let is_word = |leaf: &Value| match leaf {
            Value::Text(text) => !text.is_empty() && !text.contains(|c: char| c.is_whitespace() || c == '|'),
            other => matches!(other, Value::Integer(_)),
        };
        let is_endless = |leaf: &Value| leaf.as_number().is_some_and(|number| decimal::finite(&number).is_none());
        let cells = self.template.as_ref().map(|text| GridText::of(text).rows().concat().len());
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

    pub fn whole(&self) -> Value {
        self.value(&vec![true; self.leaves.len()])
    }

    fn value(&self, is_shown: &[bool]) -> Value {
        let mut leaves = self.leaves.iter().zip(is_shown).map(|(leaf, is_shown)| is_shown.then_some(leaf));
        let Some(template) = &self.template else {
            return reshaped(&self.shown, &mut || {
                leaves.next().flatten().cloned().unwrap_or_else(|| Value::Text(BLANK.into()))
            });
        };
        let cells: Vec<String> = leaves.map(|leaf| leaf.map_or(BLANK.into(), Value::plain)).collect();
        let text = if template.trim().is_empty() {
            laid_out(self.row_lengths().into_iter(), &cells)
        } else {
            refilled(template, &cells)
        };
        Value::Text(text.as_str().into())
    }

    /// The number of clues in each row. Clues that come as a flat list take their rows from the text that they fill.
    fn row_lengths(&self) -> Vec<usize> {
        match (self.shown.as_collection().filter(|rows| rows.depth() > 1), &self.template) {
            (Some(rows), _) => rows.values().map(|row| row.leaves().len()).collect(),
            (None, Some(text)) if !text.trim().is_empty() => GridText::of(text).rows().iter().map(Vec::len).collect(),
            (None, _) => vec![self.leaves.len()],
        }
    }

    /// For each clue, the index of its image under the symmetry.
    fn partners(&self, symmetry: Symmetry) -> Vec<usize> {
        let mut clues = 0..;
        let mut rows =
            Vec::from_iter(self.row_lengths().into_iter().map(|length| Vec::from_iter(clues.by_ref().take(length))));
        // A first row and a first column that have no blank only head the lines, and are no part of the pattern.
        let is_filled = |clue: &usize| !is_blank(&self.leaves[*clue]);
        if self.is_pattern && rows[0].iter().chain(rows.iter().filter_map(|row| row.first())).all(is_filled) {
            rows = rows[1..].iter().map(|row| row.iter().skip(1).copied().collect()).collect();
        }
        let mut partners = Vec::from_iter(0..self.leaves.len());
        let stretches = match symmetry {
            Symmetry::None => Vec::new(),
            Symmetry::Turn => vec![rows.concat()],
            Symmetry::Mirror => rows,
        };
        for (clue, partner) in stretches.iter().flat_map(|stretch| stretch.iter().zip(stretch.iter().rev())) {
            partners[*clue] = *partner;
        }
        partners
    }
}

impl Clues {
    pub fn is_like(&self, other: &Clues) -> bool {
        self.sheets.iter().zip(&other.sheets).all(|(own, other)| own.leaves == other.leaves)
    }

    pub fn may_be_blanked(&self) -> bool {
        self.sheets.iter().any(|sheet| !sheet.is_kept)
    }

    /// A kept param that makes the symmetry impossible: one of its clues has a blank for its partner, or every param is
    /// kept and nothing in the drawing has heeded the symmetry. `has_paired` says that a rule has.
    pub fn against(&self, symmetry: Symmetry, has_paired: bool) -> Option<usize> {
        let is_lopsided = |sheet: &Sheet| {
            let mut pairs = sheet.leaves.iter().zip(sheet.partners(symmetry));
            pairs.any(|(own, partner)| is_blank(own) != is_blank(&sheet.leaves[partner]))
        };
        let is_heedless = |sheet: &Sheet| sheet.is_kept && !sheet.is_pattern && !sheet.is_layout;
        let has_no_choice = symmetry != Symmetry::None && !has_paired && self.sheets.iter().all(is_heedless);
        self.sheets.iter().find(|sheet| sheet.is_kept && (has_no_choice || is_lopsided(sheet))).map(|sheet| sheet.param)
    }

    /// A param that is a grid, and whose clues come in another number of rows.
    pub fn without_rows(&self, rows: usize) -> Option<usize> {
        let differs = |sheet: &&Sheet| sheet.template.is_some() && sheet.row_lengths().len() != rows;
        self.sheets.iter().find(differs).map(|sheet| sheet.param)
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

    pub fn params(&self, mut is_shown: &[bool]) -> Params {
        let param = |sheet: &Sheet| {
            (sheet.param, sheet.value(is_shown.split_off(..sheet.leaves.len()).expect("there is one for each clue")))
        };
        self.sheets.iter().map(param).collect()
    }
}
