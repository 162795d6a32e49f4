//! The terms that depend on one or two variables only, and so can be replaced by a table.

use crate::model::{Node, TermId, Terms, VarId};

/// A term that takes more steps to work out from its variables is not worth a table, or too deep for a recursion.
const MOST_STEPS: u8 = 60;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Support {
    /// The term's variables in rising order, padded with `NONE`.
    variables: [u32; 2],
    /// The steps that evaluating the term takes. It is set above `MOST_STEPS` if the term has more than two variables.
    steps: u8,
}

pub struct Supports(Vec<Support>);

impl Supports {
    pub fn of(terms: &Terms) -> Supports {
        let mut supports: Vec<Support> = Vec::with_capacity(terms.count());
        for term in terms.ids() {
            let own = terms.as_variable(term).map_or(NONE, |variable| variable as u32);
            let mut support = Support { variables: [own, NONE], steps: 1 };
            let mut longest = 0;
            terms[term].each_operand(|operand| {
                let operand = supports[operand.index()];
                longest = longest.max(operand.steps);
                support.steps = support.steps.saturating_add(operand.steps);
            });
            // Evaluating an element term reads only one of its options.
            if let Node::Element(key, _) = terms[term] {
                support.steps = supports[key.index()].steps.saturating_add(longest).saturating_add(1);
            }
            terms[term].each_operand(|operand| support.join(supports[operand.index()]));
            supports.push(support);
        }
        Supports(supports)
    }

    /// The variables of a term that has one or two, and is more than one operation on them.
    pub fn of_compound(&self, terms: &Terms, term: TermId) -> Option<impl Iterator<Item = VarId> + use<>> {
        let Support { variables, steps } = self.0[term.index()];
        let is_compound = match &terms[term] {
            Node::Element(..) | Node::Table(..) => true,
            Node::Sum(_) | Node::Not(_) => false,
            _ => steps > 3,
        };
        let variables = variables.into_iter().filter(|variable| *variable != NONE).map(|variable| variable as usize);
        (is_compound && steps <= MOST_STEPS).then_some(variables)
    }
}

impl Support {
    fn join(&mut self, other: Support) {
        for variable in other.variables {
            match self.variables {
                [first, second] if variable == NONE || variable == first || variable == second => {}
                [first, NONE] => self.variables = [first.min(variable), first.max(variable)],
                _ => self.steps = u8::MAX,
            }
        }
    }
}
