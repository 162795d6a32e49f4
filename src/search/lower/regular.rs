//! An automaton unrolled into clauses, with a truth for each state and each move at each cell. Unit propagation then
//! removes every value that lies on no accepted word (Quimper and Walsh, 2007), and nogoods can speak of states.

use super::Lowering;
use crate::model::{IntSet, Regular, TermId};
use crate::search::engine::Fact;
use std::collections::{BTreeMap, BTreeSet};

/// The transitions at one cell: for each pair of states `(from, to)`, the symbols that lead from one to the other.
type Layer = BTreeMap<(usize, usize), Vec<usize>>;

impl Lowering {
    /// `guard -> the automaton accepts`, or with `holds` false that it does not.
    pub(super) fn regular(&mut self, guard: Fact, regular: &Regular, holds: bool) -> Option<()> {
        let symbols: Vec<Vec<Fact>> =
            regular.cells.iter().map(|cell| self.symbols(*cell, &regular.codes)).collect::<Option<_>>()?;
        let Some(layers) = self.layers(regular, &symbols, holds)? else {
            self.engine.add_clause([!guard]);
            return Some(());
        };
        let mut states = BTreeMap::from([(0, guard)]);
        for (layer, symbols) in layers.iter().zip(&symbols) {
            states = self.moves(guard, layer, symbols, &states);
        }
        Some(())
    }

    /// For each symbol of the automaton, the fact that the cell shows it. The last symbol stands for every value that
    /// is not in `codes`.
    fn symbols(&mut self, cell: TermId, codes: &[i64]) -> Option<Vec<Fact>> {
        let cell = self.number(cell)?;
        let mut facts: Vec<Fact> = codes.iter().map(|code| self.is(cell, *code)).collect();
        let others = self.value_set(cell).intersection(&IntSet::from_iter(codes.iter().copied()).complement());
        facts.push(match others.only() {
            _ if others.is_empty() => Fact::FALSE,
            Some(only) => self.is(cell, only),
            None => !self.any_of(facts.clone()),
        });
        Some(facts)
    }

    /// For each cell, the transitions that lie on some accepted word, or with `holds` false on some rejected one.
    /// `Some(None)` if there is no such word, and `None` if there are too many transitions.
    fn layers(&mut self, regular: &Regular, symbols: &[Vec<Fact>], holds: bool) -> Option<Option<Vec<Layer>>> {
        let mut layers: Vec<Layer> = Vec::new();
        let mut reached = BTreeSet::from([0]);
        for facts in symbols {
            let mut layer = Layer::new();
            for symbol in (0..facts.len()).filter(|symbol| !self.engine.store.always_holds(!facts[*symbol])) {
                for &state in &reached {
                    layer.entry((state, regular.automaton.next[state][symbol])).or_default().push(symbol);
                }
            }
            self.literals_left = self.literals_left.checked_sub(layer.len() + reached.len())?;
            reached = layer.keys().map(|(_, to)| *to).collect();
            layers.push(layer);
        }
        reached.retain(|state| regular.automaton.accepts[*state] == holds);
        for layer in layers.iter_mut().rev() {
            layer.retain(|(_, to), _| reached.contains(to));
            reached = layer.keys().map(|(from, _)| *from).collect();
        }
        Some((!reached.is_empty()).then_some(layers))
    }

    /// Posts the transitions of one cell. Takes a fact for each state before the cell, and returns one for each state
    /// after it.
    fn moves(
        &mut self,
        guard: Fact,
        layer: &Layer,
        symbols: &[Fact],
        before: &BTreeMap<usize, Fact>,
    ) -> BTreeMap<usize, Fact> {
        let mut leaving: BTreeMap<usize, Vec<Fact>> = BTreeMap::new();
        let mut entering: BTreeMap<usize, Vec<Fact>> = BTreeMap::new();
        let mut supports = vec![Vec::new(); symbols.len()];
        for (&(from, to), labels) in layer {
            let is_only_way = layer.range((from, 0)..(from + 1, 0)).count() == 1;
            let taken = if is_only_way { before[&from] } else { self.engine.new_truth() };
            self.engine.add_clause(labels.iter().map(|symbol| symbols[*symbol]).chain([!taken]));
            for &symbol in labels {
                supports[symbol].push(taken);
            }
            if !is_only_way {
                self.engine.add_clause([!taken, before[&from]]);
                leaving.entry(from).or_default().push(taken);
            }
            entering.entry(to).or_default().push(taken);
        }
        for (state, moves) in leaving {
            self.engine.add_clause(moves.into_iter().chain([!before[&state]]));
        }
        for (symbol, moves) in symbols.iter().zip(supports) {
            self.engine.add_clause(moves.into_iter().chain([!guard, !*symbol]));
        }
        entering.into_iter().map(|(state, moves)| (state, self.any_of(moves))).collect()
    }
}
