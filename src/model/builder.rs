//! The one way to make a model, for any front end.

use super::{
    Array, Constraint, Domain, Hint, Instance, IntSet, Keys, Kind, Model, Node, Objective, Progression, Symbolic,
    TermId, VarId, Wish,
};
use crate::base::source::Span;
use crate::base::text::Text;
use smallvec::SmallVec;
use std::ops::Deref;

/// What has been built so far can be read as a `Model`.
#[derive(Default)]
pub struct Builder {
    pub(super) model: Model,
}

/// A name for some variables with one domain: one for each combination of keys.
pub struct Declared {
    pub name: Text,
    pub rank: usize,
    pub hidden: bool,
    pub axes: Vec<(Keys, usize)>,
    pub kind: Kind,
    pub domain: Domain,
}

impl Deref for Builder {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.model
    }
}

impl From<Model> for Builder {
    fn from(model: Model) -> Builder {
        Builder { model }
    }
}

impl Builder {
    /// A builder with no variable or constraint yet, but with another model's terms and texts under the same ids.
    pub fn with_terms_of(model: &Model) -> Builder {
        Builder { model: Model { terms: model.terms.clone(), texts: model.texts.clone(), ..Model::default() } }
    }

    /// Declares an array of variables. The domain must not be empty, unless an axis is.
    pub fn declare(&mut self, Declared { name, rank, hidden, axes, kind, domain }: Declared) -> &Array {
        let first = self.variable_count();
        let count = if axes.iter().any(|(_, length)| *length == 0) {
            0
        } else {
            axes.iter().map(|(_, length)| length).product()
        };
        let place = self.arrays.len();
        self.model.owners.resize(first + count, place as u32);
        self.model.arrays.push(Array { name, rank, hidden, axes, variables: first..first + count, kind, domain });
        &self.arrays[place]
    }

    /// Adds one variable, for a front end that keeps its own names. It joins the previous variable's array if that is
    /// nameless and has the same kind, visibility and domain.
    pub fn nameless_variable(&mut self, values: &IntSet, kind: Kind, hidden: bool) -> TermId {
        let is_listed = values.runs().len() > 1 && values.size() <= IntSet::LONGEST_SPELLED_OUT as u64;
        let hull = if values.is_empty() { IntSet::single(0) } else { IntSet::between(values.min(), values.max()) };
        let declared = if is_listed { values } else { &hull };
        let variable = self.variable_count();
        match self.model.arrays.last_mut() {
            Some(last)
                if last.name.is_empty()
                    && last.kind == kind
                    && last.hidden == hidden
                    && last.domain.set == *declared =>
            {
                last.variables.end += 1;
                last.axes[0].1 += 1;
                self.model.owners.push(self.model.arrays.len() as u32 - 1);
            }
            _ => {
                let range = Progression { first: hull.min(), step: 1, length: hull.size() as usize };
                let domain = if is_listed { Domain::listed(values.values().collect()) } else { Domain::range(range) };
                self.declare(Declared { name: "".into(), rank: 0, hidden, axes: vec![(Keys::LIST, 1)], kind, domain });
            }
        }
        let term = self.variable(variable);
        if declared != values {
            let is_within = self.is_within(variable, values.clone());
            self.instance(is_within);
        }
        term
    }

    pub fn variable(&mut self, variable: VarId) -> TermId {
        let values = &self.array_of(variable).domain.set;
        let (low, high) = (values.min(), values.max());
        self.model.terms.variable(variable, low, high)
    }

    pub fn constant(&mut self, value: i128) -> TermId {
        self.model.terms.constant(value)
    }

    /// The number that stands for a text.
    pub fn code_of(&mut self, text: &Text) -> i64 {
        self.model.texts.add(text)
    }

    /// `None` if some value of the term could be too large to hold.
    pub fn term(&mut self, node: Node) -> Option<TermId> {
        self.model.terms.add(node)
    }

    pub fn truth(&mut self, node: Node) -> TermId {
        self.term(node).expect("a truth is never large")
    }

    pub fn not(&mut self, truth: TermId) -> TermId {
        match (truth.as_truth(), &self.terms[truth]) {
            (Some(constant), _) => TermId::of_truth(!constant),
            (None, Node::Not(inner)) => *inner,
            _ => self.truth(Node::Not(truth)),
        }
    }

    /// The conjunction of some truths. True constants are dropped. A false constant does not make the whole a constant
    /// unless it is the only part, since the puzzle language does no algebraic simplification.
    pub fn all(&mut self, truths: impl IntoIterator<Item = TermId>) -> TermId {
        self.junction(truths, TermId::TRUE, Node::All)
    }

    pub fn any(&mut self, truths: impl IntoIterator<Item = TermId>) -> TermId {
        self.junction(truths, TermId::FALSE, Node::Any)
    }

    fn junction(
        &mut self,
        truths: impl IntoIterator<Item = TermId>,
        neutral: TermId,
        node: fn(Box<[TermId]>) -> Node,
    ) -> TermId {
        let mut parts: SmallVec<[TermId; 4]> = truths.into_iter().filter(|part| *part != neutral).collect();
        parts.dedup();
        match *parts {
            [] => neutral,
            [only] => only,
            _ => self.truth(node(parts.into_boxed_slice())),
        }
    }

    /// Begins the constraint to which later instances belong.
    pub fn constraint(&mut self, name: Text, item: Option<usize>, span: Span, loop_names: Vec<Text>) {
        self.model.constraints.push(Constraint { name, item, span, loop_names, made: 0 });
    }

    /// Adds an instance to the constraint that was begun last, which has no loop names.
    pub fn instance(&mut self, truth: TermId) {
        self.instance_with(truth, 0);
    }

    /// Like `instance`, for a constraint with a loop. `bindings` is where the caller keeps the loop's values.
    pub fn instance_with(&mut self, truth: TermId, bindings: u32) {
        let instance = self.record(truth, bindings);
        self.model.instances.extend(instance);
    }

    pub fn note_wishes(&mut self) {
        self.model.has_wishes = true;
    }

    /// Like `instance_with`, for one that may be false at a cost.
    pub fn wish(&mut self, truth: TermId, cost: Symbolic, bindings: u32) {
        let instance = self.record(truth, bindings);
        self.model.wishes.extend(instance.map(|instance| Wish { instance, cost }));
    }

    fn record(&mut self, truth: TermId, bindings: u32) -> Option<Instance> {
        let constraint = self.constraints.len() - 1;
        self.model.constraints[constraint].made += 1;
        (truth != TermId::TRUE).then_some(Instance { term: truth, constraint: constraint as u32, bindings })
    }

    /// Adds an objective, which only breaks the ties of those added before it.
    pub fn add_objective(&mut self, objective: Objective) {
        self.model.objectives.push(objective);
    }

    pub fn set_guess(&mut self, guess: Vec<(VarId, i64)>) {
        self.model.guess = guess;
    }

    pub fn set_hints(&mut self, hints: Vec<Hint>) {
        self.model.hints = hints;
    }

    /// Names may be declared as they are first needed, but a model has them in file order.
    pub fn finish(self) -> Model {
        let mut model = self.model;
        model.arrays.sort_by_cached_key(|array| array.rank);
        for (place, array) in model.arrays.iter().enumerate() {
            model.owners[array.variables.clone()].fill(place as u32);
        }
        model
    }
}
