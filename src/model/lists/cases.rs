//! Recognises the truths that say which list a value is in. A loop over a list puts one on each of its bindings.

use crate::model::{Model, Node, Relation, TermId, VarId};
use smallvec::SmallVec;

/// A truth that holds only if a value is in a certain list: by its label, or because that list's end follows it.
pub struct Case {
    /// The label, or the successor.
    pub variable: VarId,
    pub list: usize,
    /// What must hold besides.
    pub conditions: SmallVec<[TermId; 2]>,
}

impl Model {
    pub fn case_of(&self, truth: TermId) -> Option<Case> {
        match &self.terms[truth] {
            Node::Compare(Relation::Equal, a, b) => {
                let (variable, code) =
                    (self.terms.as_variable(*a)?, usize::try_from(self.terms.as_constant(*b)?).ok()?);
                let lists = self.lists_owning(variable).filter(|lists| !lists.labels.is_empty())?;
                let is_successor = (lists.next.start..lists.next.start + lists.value_count).contains(&variable);
                let list = if is_successor && (lists.value_count..lists.next.len()).contains(&code) {
                    lists.ending_at(code)
                } else {
                    Some(code).filter(|code| lists.labels.contains(&variable) && *code < lists.count())?
                };
                Some(Case { variable, list, conditions: SmallVec::new() })
            }
            // A loop joins each further condition to those before it, so the case comes first.
            Node::All(parts) if parts.len() == 2 && self.nesting(truth) <= Self::MOST_CONDITIONS => {
                let mut case = self.case_of(parts[0])?;
                case.conditions.push(parts[1]);
                Some(case)
            }
            _ => None,
        }
    }

    const MOST_CONDITIONS: usize = 8;

    fn nesting(&self, truth: TermId) -> usize {
        let first =
            |truth: &TermId| if let Node::All(parts) = &self.terms[*truth] { parts.first().copied() } else { None };
        std::iter::successors(first(&truth), first).take(Self::MOST_CONDITIONS + 1).count()
    }

    /// A part of a sum that counts only in some case, and its value then.
    pub fn case_in_sum(&self, part: TermId) -> Option<(Case, TermId)> {
        match self.terms[part] {
            Node::If(when, value, TermId::FALSE) => Some((self.case_of(when)?, value)),
            _ => Some((self.case_of(part)?, TermId::TRUE)),
        }
    }
}
