//! Truths, and whether numbers are defined.

use super::{Lowering, with_stack};
use crate::model::{Arithmetic, Gather, Global, IntSet, Node, Relation, TermId};
use crate::search::analyse::LinearForm;
use crate::search::engine::Fact;
use smallvec::SmallVec;

fn constant(holds: bool) -> Fact {
    if holds { Fact::TRUE } else { Fact::FALSE }
}

impl Lowering {
    /// `guard -> the truth has the value holds`.
    pub fn post(&mut self, guard: Fact, term: TermId, holds: bool) {
        let bounds = self.model.terms.bounds(term);
        if bounds.low == bounds.high {
            return self.engine.add_clause([!guard, constant((bounds.low == 1) == holds)]);
        }
        if with_stack(|| self.try_post(guard, term, holds)).is_none() {
            self.check(guard, vec![term], Box::new(move |values| values[0].contains(holds.into())));
        }
    }

    /// `None` if the truth has no lowering of its own. Anything that was posted before giving up is implied by the
    /// truth, so it does no harm.
    fn try_post(&mut self, guard: Fact, term: TermId, holds: bool) -> Option<()> {
        let model = self.model.clone();
        match (&model.terms[term], holds) {
            (Node::Not(inner), _) => self.post(guard, *inner, !holds),
            (Node::All(parts), true) | (Node::Any(parts), false) => {
                for part in parts {
                    self.post(guard, *part, holds);
                }
            }
            (Node::All(parts), false) | (Node::Any(parts), true) => {
                let facts: SmallVec<[Fact; 8]> = parts.iter().map(|part| self.implying(*part, holds)).collect();
                self.engine.add_clause(facts.into_iter().chain([!guard]));
            }
            (Node::If(condition, a, b), _) => {
                let condition = self.truth(*condition);
                let a = self.truth_is(*a, holds);
                let b = self.truth_is(*b, holds);
                for [x, y] in [[!condition, a], [condition, b], [a, b]] {
                    self.engine.add_clause([!guard, x, y]);
                }
            }
            (Node::Compare(relation, a, b), _) => {
                let guard = self.once_defined(guard, &[*a, *b], holds);
                self.compare(guard, *relation, *a, *b, holds)?;
            }
            (Node::Within(inner, set), _) => {
                let guard = self.once_defined(guard, &[*inner], holds);
                self.post_within(guard, *inner, set, holds)?;
            }
            (Node::Table(columns, rows), _) => {
                let guard = self.once_defined(guard, columns, holds);
                self.table(guard, columns, rows, holds)?;
            }
            (Node::Gather(_, members), _) => self.post_all_different(guard, members, holds)?,
            (Node::Global(global), true) => {
                self.once_defined(guard, &global.operands(), true);
                self.global(guard, global)?;
            }
            (Node::Global(global), false) if let Global::Regular(regular) = &**global => {
                let guard = self.once_defined(guard, &regular.cells, false);
                self.regular(guard, regular, false)?;
            }
            (Node::Variable(_) | Node::Defined(_), _) => {
                let fact = self.truth_is(term, holds);
                self.engine.add_clause([!guard, fact]);
            }
            _ => return None,
        }
        Some(())
    }

    /// A comparison or constraint is true only if its numbers are defined. With `holds`, this posts that they are,
    /// under the guard. Without, it adds their being defined to the guard. Returns the guard under which to constrain
    /// their values.
    fn once_defined(&mut self, guard: Fact, numbers: &[TermId], holds: bool) -> Fact {
        let defined: SmallVec<[Fact; 4]> = numbers.iter().map(|number| self.defined(*number)).collect();
        if !holds {
            return self.all_of(defined.into_iter().chain([guard]));
        }
        for fact in defined {
            self.engine.add_clause([!guard, fact]);
        }
        guard
    }

    fn compare(&mut self, guard: Fact, relation: Relation, a: TermId, b: TermId, holds: bool) -> Option<()> {
        if matches!(relation, Relation::Equal | Relation::NotEqual)
            && let Some(form) = LinearForm::of(&self.model.terms, &[(1, a), (-1, b)])
            && self.compare_element(guard, &form, (relation == Relation::Equal) == holds).is_some()
        {
            return Some(());
        }
        let sum = self.sum(&[(1, a), (-1, b)])?;
        match (relation, holds) {
            (Relation::Equal, true) | (Relation::NotEqual, false) => match self.as_pair(&sum, 0) {
                Some((a, b)) if sum.parts.len() == 1 => {
                    let fact = self.same(a, b);
                    self.engine.add_clause([!guard, fact]);
                }
                _ => self.between(guard, &sum, 0, 0),
            },
            (Relation::Equal | Relation::NotEqual, _) => match self.as_pair(&sum, 0) {
                Some((a, b)) => self.unequal(guard, a, b),
                None => self.sum_is_not(guard, &sum, 0),
            },
            (_, true) => self.sum_at_most(guard, &sum, -i128::from(relation == Relation::Less)),
            (_, false) => self.sum_at_least(guard, &sum, i128::from(relation == Relation::AtMost)),
        }
        Some(())
    }

    fn post_within(&mut self, guard: Fact, inner: TermId, set: &IntSet, holds: bool) -> Option<()> {
        if let ([(low, high)], true) = (set.runs(), holds) {
            let sum = self.sum(&[(1, inner)])?;
            self.between(guard, &sum, (*low).into(), (*high).into());
        } else {
            let int = self.number(inner)?;
            let set = if holds { set.clone() } else { set.complement() };
            self.keep_within(guard, int, &set);
            if let Some(literals) = self.literals(int, super::values::FEW) {
                let inside = literals.into_iter().filter(|(value, _)| set.contains((*value).into()));
                self.engine.add_clause(inside.map(|(_, fact)| fact).chain([!guard]));
            }
        }
        Some(())
    }

    /// A fact that implies that a term has this truth. A clause needs no more of its parts, so a costly one is lowered in
    /// that one direction (half reification), unless it already has a fact that means the same as it.
    fn implying(&mut self, term: TermId, holds: bool) -> Fact {
        let terms = &self.model.terms;
        let is_compound = match &terms[term] {
            Node::Compare(_, a, b) => LinearForm::of(terms, &[(1, *a), (-1, *b)]).is_some_and(|it| it.parts.len() > 2),
            Node::All(_) | Node::Any(_) | Node::Global(_) | Node::Gather(..) | Node::Table(..) => true,
            _ => false,
        };
        if !is_compound || self.truths.contains_key(&term) {
            return self.truth_is(term, holds);
        }
        if let Some(fact) = self.halves.get(&(term, holds)) {
            return *fact;
        }
        let fact = self.engine.new_truth();
        self.post(fact, term, holds);
        self.halves.insert((term, holds), fact);
        fact
    }

    fn truth_is(&mut self, term: TermId, holds: bool) -> Fact {
        if holds { self.truth(term) } else { !self.truth(term) }
    }

    /// Reifies a truth: returns a fact that holds exactly when it does.
    pub(super) fn truth(&mut self, term: TermId) -> Fact {
        if let Some(fact) = self.truths.get(&term) {
            return *fact;
        }
        let fact = with_stack(|| self.direct_truth(term)).unwrap_or_else(|| {
            let fact = self.engine.new_truth();
            self.post(fact, term, true);
            self.post(!fact, term, false);
            fact
        });
        self.truths.insert(term, fact);
        fact
    }

    fn direct_truth(&mut self, term: TermId) -> Option<Fact> {
        let model = self.model.clone();
        let bounds = model.terms.bounds(term);
        Some(match &model.terms[term] {
            _ if bounds.low == bounds.high => constant(bounds.low == 1),
            Node::Variable(variable) => self.variable(*variable).at_least(1),
            Node::Not(inner) => !self.truth(*inner),
            Node::Defined(inner) => self.defined(*inner),
            Node::Compare(relation, a, b) => {
                let sum = self.sum(&[(1, *a), (-1, *b)])?;
                let holds = match relation {
                    Relation::Less => self.is_at_most(&sum, -1),
                    Relation::AtMost => self.is_at_most(&sum, 0),
                    _ => {
                        let equal = match self.as_pair(&sum, 0) {
                            Some((a, b)) => self.same(a, b),
                            None => {
                                let sides = [self.is_at_most(&sum, 0), !self.is_at_most(&sum, -1)];
                                self.all_of(sides)
                            }
                        };
                        if *relation == Relation::Equal { equal } else { !equal }
                    }
                };
                let facts = [holds, self.defined(*a), self.defined(*b)];
                self.all_of(facts)
            }
            _ => return None,
        })
    }

    /// The fact that all of these hold.
    pub(super) fn all_of(&mut self, facts: impl IntoIterator<Item = Fact>) -> Fact {
        let store = &self.engine.store;
        let facts: SmallVec<[Fact; 4]> = facts.into_iter().filter(|fact| !store.always_holds(*fact)).collect();
        self.conjunction(&facts)
    }

    fn conjunction(&mut self, facts: &[Fact]) -> Fact {
        match *facts {
            _ if facts.iter().any(|fact| self.engine.store.always_holds(!*fact)) => Fact::FALSE,
            [] => Fact::TRUE,
            [only] => only,
            _ => {
                let all = self.engine.new_truth();
                for fact in facts {
                    self.engine.add_clause([!all, *fact]);
                }
                self.engine.add_clause(facts.iter().map(|fact| !*fact).chain([all]));
                all
            }
        }
    }

    pub(super) fn any_of(&mut self, facts: impl IntoIterator<Item = Fact>) -> Fact {
        !self.all_of(facts.into_iter().map(|fact| !fact))
    }

    /// The fact that a number is defined.
    pub(super) fn defined(&mut self, term: TermId) -> Fact {
        let bounds = self.model.terms.bounds(term);
        match self.definedness.get(&term) {
            _ if !bounds.partial => return Fact::TRUE,
            _ if bounds.is_empty() => return Fact::FALSE,
            Some(fact) => return *fact,
            None => {}
        }
        let fact = match with_stack(|| self.conditions(term)) {
            Some(conditions) => self.all_of(conditions),
            None => {
                let fact = self.engine.new_truth();
                self.check(fact, vec![term], Box::new(|values| !values[0].is_empty()));
                self.check(!fact, vec![term], Box::new(|values| values[0].partial));
                fact
            }
        };
        self.definedness.insert(term, fact);
        fact
    }

    /// What must hold for a number to be defined.
    fn conditions(&mut self, term: TermId) -> Option<Vec<Fact>> {
        let model = self.model.clone();
        // Each of these numbers must be defined when its fact holds.
        let mut needed: Vec<(Fact, TermId)> = Vec::new();
        let mut facts = Vec::new();
        match &model.terms[term] {
            Node::If(condition, a, b) => {
                let condition = self.truth(*condition);
                needed.extend([(condition, *a), (!condition, *b)]);
            }
            Node::Element(key, options) => {
                needed.push((Fact::TRUE, *key));
                let key = self.number_by_value(*key)?;
                facts = self.within(key, &options.iter().map(|(code, _)| *code).collect());
                let partial = options.iter().filter(|(_, option)| model.terms.bounds(*option).partial);
                needed.extend(partial.map(|(code, option)| (self.is(key, *code), *option)));
            }
            Node::Lookup(keys, matrix) => {
                for (key, known) in keys.iter().zip(&matrix.keys) {
                    needed.push((Fact::TRUE, *key));
                    let key = self.number(*key)?;
                    facts.extend(self.within(key, &known.iter().copied().collect()));
                }
            }
            Node::Gather(gather, members) => {
                needed.extend(members.iter().map(|member| (self.truth(member.when), member.value)));
                if *gather != Gather::CountDistinct {
                    facts.push(self.any_of(needed.iter().map(|(when, _)| *when)));
                }
            }
            node => {
                node.each_operand(|operand| needed.push((Fact::TRUE, operand)));
                match node {
                    Node::Arithmetic(Arithmetic::FloorDivide | Arithmetic::Remainder, _, divisor) => {
                        let divisor = self.number(*divisor)?;
                        facts.push(!self.is(divisor, 0));
                    }
                    Node::Arithmetic(Arithmetic::Power, _, exponent) => facts.push(self.number(*exponent)?.at_least(0)),
                    _ => {}
                }
            }
        }
        for (when, number) in needed {
            let defined = self.defined(number);
            facts.push(self.any_of([!when, defined]));
        }
        Some(facts)
    }
}
