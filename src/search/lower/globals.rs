//! Dispatches each global constraint to its lowering. Those of `runs`, `circuit`, `connected` and `loop` are here.

use super::Lowering;
use super::values::MANY;
use crate::model::{Edge, Global, TermId};
use crate::search::engine::{Fact, Int};
use crate::search::propagators::{Circuit, Connected, Link, OneLoop, Reach, Throttled};
use rustc_hash::FxHashMap;

const MOST_POINTS_UNTHROTTLED: usize = 2000;

impl Lowering {
    /// `guard -> global`, given that its operands are defined.
    pub(super) fn global(&mut self, guard: Fact, global: &Global) -> Option<()> {
        match global {
            Global::Runs { cells, lengths } => self.runs(guard, cells, lengths)?,
            Global::Regular(regular) => self.regular(guard, regular, true)?,
            Global::Circuit { keys, next, may_skip } => self.circuit(guard, keys, next, *may_skip)?,
            Global::Connected { on, edges } => {
                let on = on.iter().map(|on| self.truth(*on)).collect::<Vec<_>>();
                let edges = self.edges(edges);
                let links = Link::of(on.len(), &edges);
                self.engine.add_propagator(guard, Connected::new(on, links));
            }
            Global::Loop { points, edges } => self.single_loop(guard, *points, edges)?,
            Global::Cumulative { tasks, capacity } => self.cumulative(guard, tasks, *capacity)?,
            Global::Rectangles(rectangles) => self.rectangles(guard, rectangles)?,
        }
        Some(())
    }

    fn edges(&mut self, edges: &[Edge]) -> Vec<([usize; 2], Fact)> {
        edges.iter().map(|edge| (edge.ends, self.truth(edge.present))).collect()
    }

    /// An automaton unrolled into clauses, with a truth for each state that a cell can be in. Unit propagation then
    /// finds every cell that the line alone decides, and nogoods can speak of states, which keeps them short.
    fn runs(&mut self, guard: Fact, cells: &[TermId], lengths: &[usize]) -> Option<()> {
        // The automaton's states are the positions in the tightest form of the line: the runs with one blank between
        // them and one at each end. A blank may repeat, and the outer ones may be left out.
        let needed = lengths.iter().sum::<usize>() + lengths.len();
        let Some(slack) = (cells.len() + 1).checked_sub(needed) else {
            self.engine.add_clause([!guard]);
            return Some(());
        };
        self.literals_left = self.literals_left.checked_sub(cells.len() * (slack + 1).min(needed + 1))?;
        let pattern: Vec<bool> =
            lengths.iter().flat_map(|length| std::iter::repeat_n(true, *length).chain([false])).collect();
        let is_inked = |state: usize| state > 0 && pattern[state - 1];
        let band = |cell: usize| (cell + 1).saturating_sub(slack)..=(cell + 1).min(needed);
        let mut states: Vec<Vec<Fact>> = Vec::new();
        for cell in 0..cells.len() {
            // Within a run one state leads to the next and to no other, so they share a truth.
            let truth = |state: usize| match states.last().filter(|_| is_inked(state) && is_inked(state - 1)) {
                Some(before) => before[state - 1 - band(cell - 1).start()],
                None => self.engine.new_truth(),
            };
            states.push(band(cell).map(truth).collect());
        }
        let at = |cell: usize, state: usize| {
            if band(cell).contains(&state) { states[cell][state - band(cell).start()] } else { Fact::FALSE }
        };
        for (cell, term) in cells.iter().enumerate() {
            let ink = self.truth(*term);
            let shows = |inked: bool| if inked { ink } else { !ink };
            for state in band(cell) {
                let stay = |other: usize| if is_inked(state) { Fact::FALSE } else { at(other, state) };
                self.engine.add_clause([!at(cell, state), shows(is_inked(state))]);
                if cell + 1 < cells.len() {
                    self.engine.add_clause([!at(cell, state), stay(cell + 1), at(cell + 1, state + 1)]);
                }
                if cell > 0 {
                    self.engine.add_clause([!at(cell, state), stay(cell - 1), at(cell - 1, state.wrapping_sub(1))]);
                }
            }
            for inked in [false, true] {
                let alike = band(cell).filter(|state| is_inked(*state) == inked).map(|state| at(cell, state));
                self.engine.add_clause(alike.chain([!guard, !shows(inked)]));
            }
        }
        Some(())
    }

    fn circuit(&mut self, guard: Fact, keys: &[i64], next: &[TermId], may_skip: bool) -> Option<()> {
        let next: Vec<Int> = next.iter().map(|next| self.number(*next)).collect::<Option<_>>()?;
        let nodes: FxHashMap<i64, usize> = keys.iter().copied().zip(0..).collect();
        let mut out = Vec::new();
        for (from, next) in next.iter().enumerate() {
            let leads_on = |key: &i64| nodes.get(key).copied().filter(|to| *to != from || may_skip || keys.len() == 1);
            let possible = self.value_set(*next);
            let targets: Vec<i64> =
                if possible.size() < keys.len() as u64 { possible.values().collect() } else { keys.to_vec() };
            let targets: Vec<(i64, usize)> =
                targets.into_iter().filter_map(|key| Some((key, leads_on(&key)?))).collect();
            if !self.encode(*next, MANY) {
                self.literals_left = self.literals_left.checked_sub(targets.len())?;
            }
            self.keep_within(guard, *next, &targets.iter().map(|(key, _)| *key).collect());
            out.push(targets.into_iter().map(|(key, to)| (to, self.is(*next, key))).collect::<Vec<_>>());
        }
        let mut entering = vec![vec![!guard]; keys.len()];
        for (to, arc) in out.iter().flatten() {
            entering[*to].push(*arc);
        }
        for arcs in entering {
            (!self.is_stopped(arcs.len())).then_some(())?;
            let count = self.count_of(arcs[1..].iter().copied())?;
            self.sum_at_most(guard, &count, 1);
            self.engine.add_clause(arcs);
        }
        let mut skips = vec![Fact::FALSE; keys.len()];
        for (node, arcs) in out.iter_mut().enumerate().filter(|_| may_skip) {
            skips[node] = arcs.extract_if(.., |(to, _)| *to == node).next().map_or(Fact::FALSE, |(_, stays)| stays);
        }
        self.engine.add_propagator(guard, Circuit::new(&out, skips.clone(), guard == Fact::TRUE));
        self.engine.add_propagator(guard, Throttled::new(Reach::new(out, skips)));
        Some(())
    }

    fn single_loop(&mut self, guard: Fact, points: usize, edges: &[Edge]) -> Option<()> {
        let edges = self.edges(edges);
        self.engine.add_clause(edges.iter().map(|(_, present)| *present).chain([!guard]));
        let links = Link::of(points, &edges);
        for links in &links {
            for own in links {
                let others = links.iter().filter(|other| other.edge != own.edge).map(|other| other.present);
                self.engine.add_clause(others.chain([!own.present, !guard]));
            }
            let degree = self.count_of(links.iter().map(|link| link.present))?;
            self.sum_at_most(guard, &degree, 2);
        }
        let on = links.iter().map(|links| self.any_of(links.iter().map(|link| link.present))).collect();
        self.engine.add_propagator(guard, OneLoop::new(points, edges));
        let connected = Connected::new(on, links);
        // It is redundant here, and each run reads the whole graph.
        if points > MOST_POINTS_UNTHROTTLED {
            self.engine.add_propagator(guard, Throttled::new(connected));
        } else {
            self.engine.add_propagator(guard, connected);
        }
        Some(())
    }
}
