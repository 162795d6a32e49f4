//! Undoes the repetition in rules that treat the lists alike.
//!
//! A loop over each list in turn says of a value "if it is in the first list, then this", "if it is in the second, then
//! this", and so on. Where *this* is the same for every list, the cases become one. So the model grows with the values,
//! and not with the values times the lists.

use crate::base::decimal;
use crate::model::{Case, IntSet, Kind, Node, TermId, VarId, value_of};
use crate::read::compile::evaluator::Evaluator;
use crate::read::compile::faults::Evaluated;
use crate::read::value::Value;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::Hash;

/// An instance that holds only in some case, and waits for those of the other lists.
pub struct Pending {
    pub when: TermId,
    pub holds: TermId,
    /// For a wish.
    pub cost: Option<Value>,
    pub locals: Vec<Value>,
}

impl Evaluator<'_> {
    /// Groups cases that have the same key and conditions. For each group that has every list once, gives the truth
    /// that one of its cases holds, and the places of its members.
    fn complete_groups<K: Hash + Eq>(
        &mut self,
        cases: impl Iterator<Item = Option<(Case, K)>>,
    ) -> Evaluated<Vec<(TermId, Vec<usize>)>> {
        let mut groups: IndexMap<_, Vec<(usize, usize)>, FxBuildHasher> = IndexMap::default();
        for (place, case) in cases.enumerate() {
            if let Some((Case { variable, list, conditions }, key)) = case {
                groups.entry((variable, conditions, key)).or_default().push((list, place));
            }
        }
        let mut complete = Vec::new();
        for ((variable, conditions, _), mut members) in groups {
            let lists = self.model.lists_owning(variable).expect("a case is about a list").clone();
            members.sort_unstable();
            if members.iter().map(|(list, _)| *list).eq(0..lists.count()) {
                let in_any = if lists.labels.contains(&variable) {
                    self.model.is_listed(&lists, variable - lists.labels.start)
                } else {
                    self.model.is_within(variable, IntSet::between(lists.head(0) as i64, lists.next.len() as i64 - 1))
                };
                let when = self.all([in_any].into_iter().chain(conditions))?;
                complete.push((when, members.into_iter().map(|(_, place)| place).collect()));
            }
        }
        Ok(complete)
    }

    /// In a merged instance, a loop name that differed between the lists has no one value.
    pub fn merge_instances(&mut self, pending: Vec<Pending>) -> Evaluated<Vec<Pending>> {
        let case = |it: &Pending| Some((self.model.case_of(it.when)?, (it.holds, it.cost.clone())));
        let cases = Vec::from_iter(pending.iter().map(case));
        let mut pending = Vec::from_iter(pending.into_iter().map(Some));
        for (when, places) in self.complete_groups(cases.into_iter())? {
            let mut members = places.iter().filter_map(|place| pending[*place].take());
            let mut merged = Pending { when, ..members.next().expect("there is a list") };
            for member in members {
                for (own, _) in merged.locals.iter_mut().zip(member.locals).filter(|(own, other)| **own != *other) {
                    *own = Value::term(when, Kind::Truth);
                }
            }
            pending[places[0]] = Some(merged);
        }
        Ok(pending.into_iter().flatten().collect())
    }

    /// The term of a sum in a puzzle with lists.
    pub fn sum_over_lists(&mut self, parts: Vec<(i64, TermId)>) -> Evaluated<TermId> {
        let parts = self.merge_parts(parts)?;
        let parts = self.fuse_arcs(parts)?;
        let has_case =
            |(_, part): &(i64, TermId)| self.list_memory.sums.contains(part) || self.model.case_in_sum(*part).is_some();
        let has_case = parts.iter().any(has_case);
        let sum = if let [(1, only)] = *parts { only } else { self.node(Node::Sum(parts.into()))? };
        if has_case && matches!(self.model.terms[sum], Node::Sum(_)) {
            self.list_memory.sums.insert(sum);
        }
        Ok(sum)
    }

    fn merge_parts(&mut self, parts: Vec<(i64, TermId)>) -> Evaluated<Vec<(i64, TermId)>> {
        let (mut todo, mut flat) = (Vec::from_iter(parts.iter().rev().copied()), Vec::new());
        while let Some((factor, part)) = todo.pop() {
            self.spend(2)?;
            let scaled =
                |(own, inner): &(i64, TermId)| Some((own.checked_mul(factor).filter(|it| *it > i64::MIN)?, *inner));
            match &self.model.terms[part] {
                Node::Sum(inner)
                    if self.list_memory.sums.contains(&part)
                        && let Some(inner) = inner.iter().rev().map(scaled).collect::<Option<Vec<_>>>() =>
                {
                    todo.extend(inner)
                }
                _ => flat.push((factor, part)),
            }
        }
        let cases = Vec::from_iter(flat.iter().map(|(_, part)| self.model.case_in_sum(*part)));
        let values = Vec::from_iter(cases.iter().map(|case| case.as_ref().map(|(_, value)| *value)));
        let groups = self.complete_groups(cases.into_iter())?;
        if groups.is_empty() {
            return Ok(parts);
        }
        // A part that is written with a factor of 0 stays, since it may be undefined.
        let were_zero = FxHashSet::from_iter(flat.iter().filter(|part| part.0 == 0).map(|part| part.1));
        // Where the lists have different rates, what they have in common is merged and the rest stays with each.
        for (when, places) in groups {
            let common =
                places.iter().map(|place| flat[*place].0).min_by_key(|factor| factor.unsigned_abs()).unwrap_or(0);
            if common != 0 && places.iter().all(|place| flat[*place].0.signum() == common.signum()) {
                places.iter().for_each(|place| flat[*place].0 -= common);
                flat.push(match (when, values[places[0]].expect("it is a case")) {
                    (TermId::TRUE, only) | (only, TermId::TRUE) => (common, only),
                    (when, value) => (common, self.node(Node::If(when, value, TermId::FALSE))?),
                });
            }
        }
        flat.retain(|part| part.0 != 0 || were_zero.contains(&part.1));
        Ok(flat)
    }

    /// The successor that a part reads, if it is a plain test of it, or a constant that it picks if such a test holds.
    /// The truth says that it is the latter.
    fn successor_read_by(&self, part: TermId) -> Option<(VarId, bool)> {
        let terms = &self.model.terms;
        let is_successor = |variable: &VarId| self.model.lists.iter().any(|lists| lists.next.contains(variable));
        match &terms[part] {
            Node::Within(tested, _) => Some((terms.as_variable(*tested).filter(is_successor)?, false)),
            Node::Compare(_, tested, code) if terms.as_constant(*code).is_some() => {
                Some((terms.as_variable(*tested).filter(is_successor)?, false))
            }
            Node::If(when, value, TermId::FALSE) if let Node::Element(key, options) = &terms[*value] => {
                let (variable, _) = self.successor_read_by(*when).filter(|(_, is_choice)| !is_choice)?;
                let is_table =
                    !terms.bounds(*value).partial && options.iter().all(|it| terms.as_constant(it.1).is_some());
                (is_table && terms.as_variable(*key) == Some(variable)).then_some((variable, true))
            }
            _ => None,
        }
    }

    /// Adds up, into one table, all that the arc out of a node costs. That is the form which bounds a tour best.
    fn fuse_arcs(&mut self, parts: Vec<(i64, TermId)>) -> Evaluated<Vec<(i64, TermId)>> {
        let reads = Vec::from_iter(parts.iter().map(|(_, part)| self.successor_read_by(*part)));
        let chosen = reads.iter().flatten().filter(|(_, is_choice)| *is_choice);
        let mut tables: IndexMap<_, _, FxBuildHasher> = chosen.map(|(variable, _)| (*variable, Vec::new())).collect();
        let mut kept = Vec::new();
        for ((factor, part), read) in parts.into_iter().zip(reads) {
            let Some((variable, table)) = read.and_then(|(variable, _)| Some((variable, tables.get_mut(&variable)?)))
            else {
                kept.push((factor, part));
                continue;
            };
            table.resize(self.model.array_of(variable).domain.size(), 0i128);
            self.spend(table.len() / 4)?;
            for (code, total) in (0..).zip(table) {
                let added = self.value_at(part, code).checked_mul(factor.into());
                let sum = added.and_then(|added| added.checked_add(*total));
                *total = sum.filter(|sum| sum.abs() <= decimal::LARGEST).ok_or_else(|| self.too_large())?;
            }
        }
        for (variable, table) in tables {
            let options = (0..).zip(table).map(|(code, total)| (code, self.constant(total))).collect();
            let key = self.model.variable(variable);
            kept.push((1, self.node(Node::Element(key, options))?));
        }
        Ok(kept)
    }

    /// The value of a part that `successor_read_by` accepts.
    fn value_at(&self, part: TermId, code: i64) -> i128 {
        value_of(&self.model.terms[part], |operand| self.value_at(operand, code), |_| code)
    }
}
