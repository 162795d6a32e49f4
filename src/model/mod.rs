//! A puzzle with every loop unrolled: variables, ground terms, and where each constraint instance came from.
//!
//! Terms are over integers only. A truth is 0 or 1, a text is its place in `Model::texts`, and a decimal is an
//! integer with a denominator that `compile` has multiplied out.

mod automaton;
mod builder;
mod check;
mod domain;
mod globals;
mod hint;
mod interval;
mod keys;
mod lists;
mod matrix;
mod meaning;
mod region;
mod set;
mod submodel;
mod term;
mod terms;
mod texts;
mod variants;

pub use automaton::Automaton;
pub use builder::{Builder, Declared};
pub use check::{Cone, FinalCheck};
pub use domain::{Domain, LARGEST_VALUE};
pub use globals::{Edge, Global, Regular, Stretch, Task, run_lengths};
pub use hint::{Hint, ValueChoice, VariableChoice};
pub use interval::Interval;
pub use keys::{Key, Keys, Progression};
pub use lists::{Case, Lists};
pub use matrix::Matrix;
pub use meaning::{UNDEFINED, value_of};
pub use region::{Board, RegionSum};
pub use set::IntSet;
pub use submodel::Submodels;
pub use term::{Arithmetic, Gather, Kind, Member, Node, Relation, Symbolic, TermId, VarId};
pub use terms::Terms;
pub use texts::Texts;

use crate::base::decimal::Rational;
use crate::base::source::Span;
use crate::base::text::Text;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub type FastSet<T> = IndexSet<T, FxBuildHasher>;

/// A part of the search space: each variable named takes a value from its set.
pub type Cube = Vec<(VarId, IntSet)>;

/// The cube with one variable held to a set as well.
pub fn narrowed(mut cube: Cube, variable: VarId, set: IntSet) -> Cube {
    match cube.iter_mut().find(|(known, _)| *known == variable) {
        Some((_, old)) => *old = old.intersection(&set),
        None => cube.push((variable, set)),
    }
    cube
}

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub terms: Terms,
    /// The declared arrays of variables, in file order.
    pub arrays: Vec<Array>,
    /// For each variable, the index of its array in `arrays`.
    pub owners: Vec<u32>,
    pub texts: Texts,
    pub lists: Vec<Lists>,
    /// The truths that make the variables of lists into lists. They always hold, and no explanation names them.
    pub axioms: Vec<TermId>,
    pub constraints: Vec<Constraint>,
    /// The ground constraints, in file order, without those that are the constant true.
    pub instances: Vec<Instance>,
    /// The soft instances, which may be false at a cost. Also in file order, and without those that are the constant
    /// true.
    pub wishes: Vec<Wish>,
    /// Whether the puzzle has wishes at all, even if `wishes` is empty because every instance is the constant true.
    pub has_wishes: bool,
    /// By rank: a later one only breaks ties. A search for the best minimises the first.
    pub objectives: Vec<Objective>,
    /// The stages of the modeller's search order.
    pub hints: Vec<Hint>,
    /// Values to try first.
    pub guess: Vec<(VarId, i64)>,
}

/// One declared name: a single variable if it has no axes.
#[derive(Clone, Debug)]
pub struct Array {
    pub name: Text,
    /// The array's position in the file, by which `Model::arrays` is sorted.
    pub rank: usize,
    pub hidden: bool,
    pub axes: Vec<(Keys, usize)>,
    /// The array's variables, which are consecutive, with the last axis varying fastest.
    pub variables: std::ops::Range<VarId>,
    pub kind: Kind,
    pub domain: Domain,
}

/// One expression under `[constraints]` or `[wishes]`.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub name: Text,
    /// If the entry is an array of expressions, this one's position in it, from 1.
    pub item: Option<usize>,
    pub span: Span,
    pub loop_names: Vec<Text>,
    /// How many instances it made, counting those that are constant and true.
    pub made: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Instance {
    pub term: TermId,
    pub constraint: u32,
    /// Where the front end keeps the values of the loop names.
    pub bindings: u32,
}

/// Something that a puzzle may have its own words for.
#[derive(Clone, Copy)]
pub enum Topic<'t> {
    Variable(VarId),
    /// A variable's value, by its code.
    Value(VarId, i64),
    Instance(Instance),
    /// That an instance rules out these values by itself.
    Alone(Instance, &'t str),
    /// The rule that an instance belongs to, as a sentence for the puzzle's reader.
    Rule(Instance),
}

#[derive(Clone, Copy, Debug)]
pub struct Wish {
    pub instance: Instance,
    /// What it costs if it is false. A number that is never negative.
    pub cost: Symbolic,
}

#[derive(Clone, Debug)]
pub struct Objective {
    /// The expression, as a person is shown it.
    pub name: Text,
    /// Smaller is better. The objective as written is this divided by `divisor`.
    pub cost: TermId,
    /// The truth that the cost is defined, unless it always is.
    pub defined: Option<TermId>,
    /// Negative for `maximize`.
    pub divisor: i64,
}

impl Objective {
    pub fn as_written(&self, cost: i128) -> Rational {
        Rational::new(cost, self.divisor.into())
    }
}

impl Model {
    pub fn variable_count(&self) -> usize {
        self.owners.len()
    }

    /// The cost of the first rank.
    pub fn cost(&self) -> Option<TermId> {
        self.objectives.first().map(|objective| objective.cost)
    }

    /// The truths that say that each cost is defined. An assignment that makes one of them false is not a solution.
    pub fn costs_defined(&self) -> impl Iterator<Item = TermId> {
        self.objectives.iter().filter_map(|objective| objective.defined)
    }

    /// What must hold besides the instances.
    pub fn premises(&self) -> impl Iterator<Item = TermId> {
        self.axioms.iter().copied().chain(self.costs_defined())
    }

    /// Some costs, from the first rank on, as their objectives are written.
    pub fn as_written(&self, costs: &[i128]) -> Vec<Rational> {
        self.objectives.iter().zip(costs).map(|(objective, cost)| objective.as_written(*cost)).collect()
    }

    pub fn array_of(&self, variable: VarId) -> &Array {
        &self.arrays[self.owners[variable] as usize]
    }

    pub fn is_visible(&self, variable: VarId) -> bool {
        !self.array_of(variable).hidden
    }

    pub fn visible_arrays(&self) -> impl Iterator<Item = &Array> {
        self.arrays.iter().filter(|array| !array.hidden)
    }

    pub fn visible_variables(&self) -> impl Iterator<Item = VarId> {
        self.visible_arrays().flat_map(|array| array.variables.clone())
    }

    /// File order, hidden variables last.
    pub fn variables_in_order(&self) -> Vec<VarId> {
        let hidden = self.arrays.iter().filter(|array| array.hidden).flat_map(|array| array.variables.clone());
        self.visible_variables().chain(hidden).collect()
    }

    /// The variables that an instance speaks of, by its place in `instances`.
    pub fn scope_of(&self, instance: usize) -> Vec<VarId> {
        Cone::of(&self.terms, self.instances[instance].term).variables
    }

    pub fn constraint_of(&self, instance: Instance) -> &Constraint {
        &self.constraints[instance.constraint as usize]
    }

    /// `cell[1, 2]`, `house['Ann']` or `x`.
    pub fn variable_name(&self, variable: VarId) -> String {
        let array = self.array_of(variable);
        let plain = || subscripted(&array.name, array.keys_of(variable));
        self.lists_owning(variable).map_or_else(plain, |lists| lists.variable_name(variable))
    }

    /// The keys by which a person knows a variable. The successor of a list's value goes by that value.
    pub fn shown_keys(&self, variable: VarId) -> Vec<Key> {
        match self.lists_owning(variable) {
            Some(lists) => vec![lists.values.key(variable - self.array_of(variable).variables.start)],
            None => self.array_of(variable).keys_of(variable),
        }
    }
}

fn subscripted(name: &str, keys: Vec<Key>) -> String {
    let keys = Vec::from_iter(keys.iter().map(Key::written));
    if keys.is_empty() { name.into() } else { format!("{name}[{}]", keys.join(", ")) }
}

/// The keys of the cell at a place, where the last axis varies fastest.
fn keys_at(axes: &[(Keys, usize)], mut place: usize) -> Vec<Key> {
    let mut keys = Vec::new();
    for (axis, length) in axes.iter().rev() {
        keys.push(axis.key(place % length));
        place /= length;
    }
    keys.reverse();
    keys
}

impl Array {
    /// Whether each value is its own code.
    pub fn is_integer(&self) -> bool {
        self.kind == Kind::Number && self.domain.scale == 1
    }

    pub fn keys_of(&self, variable: VarId) -> Vec<Key> {
        keys_at(&self.axes, variable - self.variables.start)
    }

    pub fn variable_at(&self, keys: &[Key]) -> Option<VarId> {
        let place = self
            .axes
            .iter()
            .zip(keys)
            .try_fold(0, |place, ((axis, length), key)| Some(place * length + axis.place(key, *length)?))?;
        (keys.len() == self.axes.len()).then_some(self.variables.start + place)
    }
}
