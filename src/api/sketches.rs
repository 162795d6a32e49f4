//! Pictures of a puzzle before its solution: as it is handed out, to play on, with what is forced, and as a tree.

use super::subject::Subject;
use super::{Error, Viewer};
use crate::base::budget::Stop;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::model::Kind;
use crate::query;
use crate::read::value::Value;
use crate::show::render::booklet::Leaf;
use crate::show::render::picture::{Picture, Pieces, read_partial};
use crate::show::render::play::Board;
use crate::show::render::tables::tables;
use crate::show::render::terminal::Paint;
use crate::show::render::text;
use crate::show::render::tree::TreeView;

impl Subject<'_> {
    pub fn title(&self) -> &str {
        self.program.title.as_deref().unwrap_or("A puzzle")
    }

    pub fn tree_page(&self, view: &TreeView<'_>) -> String {
        let mut viewer = Viewer::of(*self, Stop::default());
        let comparisons = self.program.comparisons(view.truths_that_prune());
        view.page(self.sources, &comparisons, &mut |solution| {
            Some(text::tables(&tables(&viewer.display(solution).ok()??), &[], Paint::default()))
        })
    }

    /// The picture of a partial assignment.
    pub fn sketch(&self, given: &[Option<i64>]) -> Result<Picture> {
        if self.program.has_picture() {
            return read_partial(&self.program.partial_picture(self.grounded, self.sources, given)?.entries);
        }
        let model = &self.grounded.model;
        let cell =
            |variable: usize| given[variable].map_or(Value::Text("".into()), |code| model.meaning(variable, code));
        let shown = |array| {
            model.lists_of(array).map_or_else(|| array.shaped(cell), |it| it.shaped(|_| Value::Text("".into())))
        };
        let entries = Vec::from_iter(model.visible_arrays().map(|array| (array.name.clone(), shown(array))));
        Ok(Picture::of_tables(&tables(&entries)))
    }

    /// The picture of the unsolved puzzle. No search is made, so it cannot give away any of the answer.
    pub fn blank(&self) -> Result<Picture> {
        let model = &self.grounded.model;
        let shows_clues = self.program.marks_givens() || !self.program.has_picture();
        let mut picture =
            self.sketch(&if shows_clues { query::handed_out(model) } else { vec![None; model.variable_count()] })?;
        picture.keep_only_what_is_given();
        Ok(picture)
    }

    /// The blank puzzle with its title and its rules.
    pub fn handout(&self) -> Result<String> {
        Ok(self.blank()?.page(self.title(), &self.rules()))
    }

    pub fn leaf(&self, solution: &[i64], label: String) -> std::result::Result<Leaf, Error> {
        Ok(Leaf {
            title: self.title().into(),
            rules: self.rules(),
            blank: self.blank().map_err(|error| self.error(error))?.svg(self.title()),
            answer: Viewer::of(*self, Stop::default()).svg_of(solution)?,
            label,
        })
    }

    /// The blank puzzle, with all that a reader could write on it. That is found by giving a whole array each of its
    /// values in turn, and seeing what the picture gains.
    pub fn board(&self) -> Result<Board> {
        /// A reader chooses among the values on a keypad.
        const MOST_VALUES: usize = 100;
        let model = &self.grounded.model;
        let clues = query::handed_out(model);
        let mut board = Board::new(self.blank()?);
        for array in
            model.visible_arrays().filter(|array| self.program.has_picture() && array.domain.size() <= MOST_VALUES)
        {
            for value in array.domain.values() {
                let mut given = clues.clone();
                for variable in array.variables.clone() {
                    given[variable].get_or_insert(value);
                }
                board.add_choices(&Pieces::of(&self.sketch(&given)?));
            }
        }
        if board.is_empty() {
            let error =
                Diagnostic::new(Code::Unsupported, "this puzzle has nothing that a reader could fill in on a grid");
            return Err(error.help("its `[picture]` must show the variables as what cells hold, or as lines or fences"));
        }
        Ok(board)
    }

    /// `values` lists what each variable may take. A single value fills its cell, and several go in the cell's corner.
    pub fn forced_picture(&self, values: &[Vec<i64>]) -> Result<String> {
        let model = &self.grounded.model;
        let given: Vec<_> = values.iter().map(|values| if let [only] = **values { Some(only) } else { None }).collect();
        let mut picture = self.sketch(&given)?;
        for variable in model.visible_variables().filter(|variable| given[*variable].is_none()) {
            let open = if model.array_of(variable).kind == Kind::Truth {
                "?".into()
            } else {
                self.in_a_corner(variable, &values[variable])
            };
            picture.point_out(model, variable, None, &open, false);
        }
        Ok(picture.svg(self.title()))
    }

    pub(super) fn in_a_corner(&self, variable: usize, codes: &[i64]) -> String {
        let words: Vec<String> =
            codes.iter().map(|code| self.grounded.model.meaning(variable, *code).plain()).collect();
        words.join(if words.iter().all(|word| word.chars().count() == 1) { "" } else { " " })
    }
}
