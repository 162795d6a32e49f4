//! Why a node is pruned: which comparisons of the instance fail, and by what figures.

use super::figures::Figures;
use crate::base::decimal::exact;
use crate::base::diagnostic::counted;
use crate::base::source::{Sources, shortened};
use crate::base::text::on_one_line;
use crate::model::{FastSet, Instance, Model, Node, TermId};
use crate::read::value::{Comparison, Comparisons, Demand, Side, Value};

/// More would not fit beside the tree.
const MOST_CASES: usize = 4;
const LONGEST_SIDE: usize = 80;

/// The Boolean terms that a reason for these instances may mention.
pub fn truths_in(model: &Model, instances: impl Iterator<Item = Instance>) -> FastSet<TermId> {
    let mut truths: FastSet<TermId> = instances.map(|instance| instance.term).collect();
    let mut next = 0;
    while let Some(&truth) = truths.get_index(next) {
        if let node @ (Node::Not(_) | Node::All(_) | Node::Any(_) | Node::If(..)) = &model.terms[truth] {
            node.each_operand(|part| truths.extend([part]));
        }
        next += 1;
    }
    truths.retain(|truth| truth.as_truth().is_none());
    truths
}

pub struct Reasoner<'r> {
    pub figures: Figures<'r>,
    pub sources: &'r Sources,
    pub comparisons: &'r Comparisons,
}

/// One way for an instance to hold: a Boolean term, and the value that it would need. At a pruned node the term has the
/// opposite value.
type Case = (TermId, bool);

impl Reasoner<'_> {
    /// Explains why an instance is false. `None` unless that comes down to some comparison of numbers.
    pub fn reason(&self, instance: Instance) -> Option<String> {
        let cases = self.cases(instance.term);
        let modal = if cases.len() == 1 { "must" } else { "would have to" };
        let told = cases.iter().filter_map(|case| self.failure(instance, *case, modal));
        let mut lines: Vec<String> = told.take(MOST_CASES).collect();
        if cases.len() == 1 || lines.is_empty() {
            return lines.pop();
        }
        if cases.len() > lines.len() {
            lines.push(format!("And {}.", counted(cases.len() - lines.len(), "other case")));
        }
        Some(format!("One of {} must hold, and each fails.\n• {}", counted(cases.len(), "case"), lines.join("\n• ")))
    }

    /// Splits a false term into the cases that could have made it true. An `or` has a case for each part. One false
    /// part is enough to fail an `and`, so only the first is followed.
    fn cases(&self, root: TermId) -> Vec<Case> {
        let is = |truth: TermId, value: bool| self.figures.is_certainly(truth, value);
        let mut cases = Vec::new();
        let mut seen = FastSet::default();
        let mut open = vec![(root, true)];
        while let Some(case @ (truth, wanted)) = open.pop() {
            if !seen.insert(case) {
                continue;
            }
            match (&self.figures.model.terms[truth], wanted) {
                _ if self.comparisons.get(&truth).is_some_and(|ways| !ways.is_empty()) => cases.push(case),
                (Node::Not(inner), _) => open.push((*inner, !wanted)),
                (Node::All(parts), true) | (Node::Any(parts), false) => {
                    open.extend(parts.iter().find(|part| is(**part, !wanted)).map(|part| (*part, wanted)));
                }
                (Node::Any(parts), true) | (Node::All(parts), false) => {
                    open.extend(parts.iter().rev().map(|part| (*part, wanted)));
                }
                (Node::If(condition, then, _), _) if is(*condition, true) => open.push((*then, wanted)),
                (Node::If(condition, _, otherwise), _) if is(*condition, false) => open.push((*otherwise, wanted)),
                _ => cases.push(case),
            }
        }
        cases
    }

    fn failure(&self, instance: Instance, (truth, wanted): Case, modal: &str) -> Option<String> {
        let ways = self.comparisons.get(&truth)?;
        let own = ways.iter().find(|way| way.constraint == instance.constraint as usize);
        let Comparison { left, demand, right, .. } = own.or(ways.first())?;
        let demand = if wanted { *demand } else { demand.negated() };
        // Make the side that is not constant the subject, since that is what is too much or too little.
        let sentence = if left.value.is_constant() {
            self.sentence(right, demand.mirrored()?, left, modal)?
        } else {
            self.sentence(left, demand, right, modal)?
        };
        // Point out each local name that `wording` could not replace, since the reader might take it for a variable of
        // the same name.
        let unspelt = left.locals.iter().chain(&right.locals);
        let unspelt = unspelt.filter(|(_, value)| !value.is_constant() && self.spelling(value).is_none());
        let names: FastSet<&str> = unspelt.map(|(span, _)| self.sources.text(*span)).collect();
        let remark = |name| format!(" Here `{name}` is a loop's name or a function's argument.");
        Some(sentence + &String::from_iter(names.into_iter().map(remark)))
    }

    fn sentence(&self, subject: &Side, demand: Demand, target: &Side, modal: &str) -> Option<String> {
        if let Some(side) = [subject, target].into_iter().find(|side| self.figures.is_undefined(&side.value)) {
            return Some(format!("`{}` has no value.", self.wording(side)));
        }
        let own = self.figures.reach(&subject.value)?;
        let other = match demand {
            Demand::In | Demand::NotIn => self.figures.hull(target.value.as_collection()?)?,
            _ => self.figures.reach(&target.value)?,
        };
        let (is_too_much, is_too_little) = match demand {
            Demand::Less | Demand::AtMost => (true, false),
            Demand::Greater | Demand::AtLeast => (false, true),
            Demand::Equal | Demand::In => (own.low > other.high, own.high < other.low),
            Demand::NotEqual | Demand::NotIn => (false, false),
        };
        let standing = match self.figures.so_far(&subject.value).filter(|_| own.low < own.high) {
            Some(so_far) => format!("is {} so far, and {}", exact(&so_far), own.predicate()),
            None => own.predicate(),
        };
        let fault = match (is_too_much, is_too_little) {
            (true, _) => format!("is too much: it {standing}"),
            (_, true) => format!("is too little: it {standing}"),
            _ => standing,
        };
        let name = self.wording(target);
        let goal = match demand {
            Demand::In if is_too_much => format!("`{name}`, and so at most {}", exact(&other.high)),
            Demand::In if is_too_little => format!("`{name}`, and so at least {}", exact(&other.low)),
            Demand::In | Demand::NotIn => format!("`{name}`"),
            _ if name == exact(&other.low) => name,
            _ => format!("`{name}`, which {}", other.predicate()),
        };
        Some(format!("`{}` {fault}, but {modal} {} {goal}.", self.wording(subject), verb(demand)))
    }

    /// The source text of a side, with its local names replaced by their values: `x[2]` for `x[i]`.
    fn wording(&self, side: &Side) -> String {
        let mut text = self.sources.text(side.span).to_owned();
        for (span, value) in side.locals.iter().rev() {
            let Some(instead) = self.spelling(value) else { continue };
            let start = (span.start - side.span.start) as usize;
            text.replace_range(start..start + span.bytes().len(), &instead);
        }
        shortened(&on_one_line(&text), LONGEST_SIDE)
    }

    /// The text to put in place of a local name. Only a single constant or a single variable has one.
    fn spelling(&self, value: &Value) -> Option<String> {
        let model = self.figures.model;
        match value {
            Value::Term(symbolic) => Some(model.variable_name(model.terms.as_variable(symbolic.term)?)),
            Value::Collection(_) | Value::Restricted(_) | Value::Undefined | Value::InDoubt(_) => None,
            _ if value.as_number().is_some() && value.to_string().contains(['-', '/']) => Some(format!("({value})")),
            _ => Some(value.to_string()),
        }
    }
}

fn verb(demand: Demand) -> &'static str {
    match demand {
        Demand::Equal => "equal",
        Demand::NotEqual => "differ from",
        Demand::Less => "be less than",
        Demand::AtMost => "be at most",
        Demand::Greater => "be more than",
        Demand::AtLeast => "be at least",
        Demand::In => "be in",
        Demand::NotIn => "be outside",
    }
}
