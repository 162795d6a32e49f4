//! Models that ask another question about the same variables and terms.

use super::{
    Builder, Constraint, Hint, Instance, Kind, Model, Node, Objective, Relation, Symbolic, TermId, ValueChoice, VarId,
    VariableChoice, Wish,
};
use crate::base::source::Span;

impl Model {
    /// The model in which the first `costs.len()` objectives are bounded by `costs`, and only the later ones are left
    /// to optimise.
    pub fn held_to(&self, costs: &[i128]) -> Model {
        let mut rest = self.clone();
        let held: Vec<Objective> = rest.objectives.drain(..costs.len()).collect();
        let mut builder = Builder::from(rest);
        for (objective, cost) in held.into_iter().zip(costs) {
            let limit = builder.constant(*cost);
            let is_within = builder.truth(Node::Compare(Relation::AtMost, objective.cost, limit));
            builder.constraint(objective.name, None, Span::default(), Vec::new());
            builder.instance(is_within);
        }
        builder.finish()
    }

    /// The same puzzle, with a search that keeps each value of the guess for as long as it can.
    pub fn led_by_guess(&self) -> Model {
        let mut builder = Builder::from(Model { guess: Vec::new(), ..self.clone() });
        let is_kept = |&(variable, code): &(VarId, i64)| {
            let sides = (builder.variable(variable), builder.constant(code.into()));
            builder.truth(Node::Compare(Relation::Equal, sides.0, sides.1))
        };
        let terms = self.guess.iter().map(is_kept).collect();
        builder.set_hints(vec![Hint { terms, variable: VariableChoice::InOrder, value: ValueChoice::Greatest }]);
        builder.finish()
    }

    /// The model whose only wishes are the instances of some constraints, and whose only aim is to miss few of them.
    pub fn relaxed(&self, may_go: impl Fn(&Constraint) -> bool) -> Model {
        let (soft, instances): (Vec<Instance>, _) =
            self.instances.iter().partition(|instance| may_go(self.constraint_of(**instance)));
        let cost = Symbolic { term: TermId::TRUE, kind: Kind::Number, scale: 1, fractional: false };
        let wishes = soft.iter().map(|&instance| Wish { instance, cost }).collect();
        let mut builder =
            Builder::from(Model { instances, wishes, has_wishes: true, objectives: Vec::new(), ..self.clone() });
        // The objectives go, but an assignment for which one is undefined is still ruled out.
        for objective in &self.objectives {
            if let Some(is_defined) = objective.defined {
                builder.constraint(objective.name.clone(), None, Span::default(), Vec::new());
                builder.instance(is_defined);
            }
        }
        let missed = soft.iter().map(|instance| (1, builder.not(instance.term))).collect();
        let cost = builder.term(Node::Sum(missed)).expect("a count is never large");
        builder.add_objective(Objective { name: "missed()".into(), cost, defined: None, divisor: 1 });
        builder.finish()
    }
}
