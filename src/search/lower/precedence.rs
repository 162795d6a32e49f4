//! Value precedence (Law and Lee, 2004), which breaks the symmetry of interchangeable values. A value may be used only
//! once the value before it has been, so of the solutions that differ only by a permutation of the values, one remains.

use super::Lowering;
use crate::model::{Gather, Node, TermId, Terms, VarId};
use crate::search::analyse::Interchange;
use crate::search::engine::{Fact, Int};
use rustc_hash::{FxHashMap, FxHashSet};

/// Only the first this many variables are constrained. By then every value has been used, or soon will be.
const MOST_ORDERED: usize = 200;

/// With many values, fewer variables are ordered.
const MOST_CLAUSES: usize = 20_000;

fn counts_by_member(terms: &Terms) -> FxHashMap<VarId, Vec<TermId>> {
    let mut counts: FxHashMap<VarId, Vec<TermId>> = FxHashMap::default();
    for term in terms.ids() {
        if let Node::Gather(Gather::CountDistinct, members) = &terms[term] {
            for variable in members.iter().filter_map(|member| terms.as_variable(member.value)) {
                counts.entry(variable).or_default().push(term);
            }
        }
    }
    counts
}

impl Lowering {
    /// The `count_distinct` terms whose members include all the interchange's variables. Under value precedence, using
    /// the k-th value implies that such a count is at least k.
    fn counts_of_values(&mut self, interchange: &Interchange) -> Vec<Int> {
        let terms = &self.model.clone().terms;
        let by_member = self.counts_by_member.get_or_insert_with(|| counts_by_member(terms));
        let candidates = by_member.get(&interchange.variables[0]).cloned().unwrap_or_default();
        let has_all = |term: &TermId| {
            let Node::Gather(Gather::CountDistinct, members) = &terms[*term] else { return false };
            let present = members.iter().filter(|member| member.when == TermId::TRUE);
            let variables: FxHashSet<VarId> = present.filter_map(|member| terms.as_variable(member.value)).collect();
            variables.len() == members.len()
                && variables.iter().all(|variable| self.variables.contains_key(variable))
                && interchange.variables.iter().all(|variable| variables.contains(variable))
        };
        let counts: Vec<TermId> = candidates.into_iter().filter(has_all).collect();
        counts.into_iter().filter_map(|count| self.number(count)).collect()
    }

    /// Fixes the clique to the first values. Among the other variables, in order, each further value may be used only
    /// after the value before it.
    pub fn order_values(&mut self, interchange: &Interchange) {
        let (clique, rest) = interchange.variables.split_at(interchange.clique);
        let Some((taken, fresh)) = interchange.values.split_at_checked(clique.len()) else {
            return self.engine.add_clause([]);
        };
        for (variable, value) in clique.iter().zip(taken) {
            let has_value = self.is(self.variable(*variable), *value);
            self.engine.add_clause([has_value]);
        }
        let counts = self.counts_of_values(interchange);
        let mut is_used = vec![Fact::FALSE; fresh.len().saturating_sub(1)];
        for variable in rest.iter().take(MOST_ORDERED.min(MOST_CLAUSES / (fresh.len() + 1))) {
            let int = self.variable(*variable);
            for (place, pair) in fresh.windows(2).enumerate() {
                let [takes_earlier, takes_later] = [self.is(int, pair[0]), self.is(int, pair[1])];
                self.engine.add_clause([!takes_later, is_used[place]]);
                for count in &counts {
                    self.engine.add_clause([!takes_later, count.at_least((taken.len() + place + 2) as i64)]);
                }
                is_used[place] = self.any_of([is_used[place], takes_earlier]);
            }
        }
    }
}
