//! Variable and value selection.
//!
//! The variable is chosen by activity, by dom/wdeg or by a fixed search, as the `Strategy` says. Auxiliary variables
//! that are still open after that are fixed in order of creation. The strategies that learn mostly try a remembered
//! value first: that of the best solution, or else the target phase, or else the saved phase. So a restart or a
//! backjump does not lose the parts of the assignment that worked.

use super::Engine;
use super::activity::Activity;
use super::fact::{Fact, Int, View};
use super::fixed_search::Stage;
use super::schedule::Strategy;
use super::store::Store;
use crate::base::budget::Budget;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// An unencoded variable with a wider range is bisected, instead of being tried value by value.
const WIDEST_TRIED_IN_TURN: i64 = 32;

/// Scanning every variable for each decision makes one descent quadratic. So a decision scans only this many divided by
/// the number of variables, and at least `FEWEST_LOOKS`.
const MOST_LOOKS_IN_A_DIVE: usize = 50_000_000;
const FEWEST_LOOKS: usize = 8;
/// In a variable's weight, this many constraints count as much as one failure. So the degree breaks ties at the start,
/// and failures soon outweigh it.
const CONSTRAINTS_FOR_A_FAILURE: f32 = 16.0;

pub struct Brancher {
    pub activity: Activity,
    pub stages: Vec<Stage>,
    /// The puzzle's own variables, as opposed to auxiliary ones. Those before `Cursor::decision_variables` are fixed.
    decision_variables: Vec<u32>,
    /// The weighted degree of each variable (Boussemart and others, 2004): its constraints, plus the failures that it
    /// took part in.
    weights: Vec<f32>,
    /// The value that each variable last had (phase saving).
    saved: Vec<i64>,
    /// The values of the best solution so far, which override `target_phase` and `saved`. Empty until there is one.
    guide: Vec<i64>,
    /// The values on the longest recent trail without a conflict (target phases; Biere and Fleury, 2020). `longest` is
    /// the length of that trail.
    target_phase: Vec<Option<i64>>,
    pub longest: usize,
    cursor: Cursor,
    /// The cursor at the start of each level.
    cursors: Vec<Cursor>,
    random: Xoshiro256PlusPlus,
    pub shuffles: bool,
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    decision_variables: usize,
    /// Every variable before this one is fixed.
    variables: usize,
}

fn bare(variable: usize) -> Int {
    Int { view: View::of(variable), offset: 0 }
}

impl Brancher {
    pub fn new(seed: Option<u64>) -> Self {
        Brancher {
            activity: Activity::default(),
            stages: Vec::new(),
            decision_variables: Vec::new(),
            weights: Vec::new(),
            saved: Vec::new(),
            guide: Vec::new(),
            target_phase: Vec::new(),
            longest: 0,
            cursor: Cursor::default(),
            cursors: Vec::new(),
            random: Xoshiro256PlusPlus::seed_from_u64(seed.unwrap_or(0)),
            shuffles: seed.is_some(),
        }
    }

    pub fn add_variable(&mut self, low: i64) {
        self.activity.add_variable();
        self.weights.push(1.0);
        self.saved.push(low);
        self.target_phase.push(None);
    }

    pub fn add_degree(&mut self, variable: usize, degree: f32) {
        self.weights[variable] += degree / CONSTRAINTS_FOR_A_FAILURE;
    }

    pub fn weight(&self, variable: usize) -> f32 {
        self.weights[variable]
    }

    pub fn random_between(&mut self, low: i64, high: i64) -> i64 {
        self.random.random_range(low..=high)
    }

    pub fn blame(&mut self, variable: usize) {
        self.weights[variable] += 1.0;
    }

    pub fn note_conflict(&mut self, store: &Store) {
        let length = store.levels.last().map_or(0, |level| level.trail);
        if length > self.longest {
            self.longest = length;
            for variable in store.trail[..length].iter().map(|event| event.fact.view.variable()) {
                self.target_phase[variable] = store.fixed(bare(variable)).or(self.target_phase[variable]);
            }
        }
    }

    pub fn open_level(&mut self) {
        self.cursors.push(self.cursor);
    }

    pub fn return_to(&mut self, level: usize) {
        self.cursor = self.cursors[level];
        self.cursors.truncate(level);
    }

    #[inline]
    pub fn undo(&mut self, fact: Fact, was_fixed: bool) {
        let variable = fact.view.variable();
        if was_fixed {
            self.saved[variable] = if fact.view.is_negated() { -fact.bound } else { fact.bound };
        }
        self.activity.restore(variable);
    }

    /// The next decision, or `None` once every variable is fixed.
    pub fn next(&mut self, store: &Store, strategy: Strategy, budget: &mut Budget) -> Option<Fact> {
        if strategy == Strategy::FixedSearch {
            return self.next_fixed_decision(store, budget).or_else(|| self.next(store, Strategy::Activity, budget));
        }
        if strategy == Strategy::Activity {
            while let Some(variable) = self.activity.top() {
                budget.spend(4);
                if store.fixed(bare(variable)).is_none() {
                    return Some(self.towards(store, variable, self.remembered(variable)));
                }
                self.activity.pop();
            }
        }
        if let Some(variable) = self.most_constrained(store, budget) {
            let is_guided = variable < self.guide.len();
            return Some(match strategy {
                Strategy::Activity if store.encoding(variable).is_none() => {
                    bare(variable).at_most(store.low(bare(variable)))
                }
                _ if is_guided || strategy == Strategy::DomWdeg => {
                    self.towards(store, variable, self.remembered(variable))
                }
                _ => self.fresh(store, variable),
            });
        }
        let start = self.cursor.variables;
        let open = (start..store.variable_count()).find(|variable| store.fixed(bare(*variable)).is_none());
        self.cursor.variables = open.unwrap_or(store.variable_count());
        budget.spend((self.cursor.variables - start) / 8);
        open.map(|variable| self.least(store, variable))
    }

    fn remembered(&self, variable: usize) -> i64 {
        self.guide.get(variable).copied().or(self.target_phase[variable]).unwrap_or(self.saved[variable])
    }

    /// dom/wdeg: the open decision variable with the least ratio of domain size to weighted degree. It is the likeliest
    /// to fail, and failing early keeps the tree small. In a very large puzzle only a window of the open variables is
    /// scanned.
    fn most_constrained(&mut self, store: &Store, budget: &mut Budget) -> Option<usize> {
        let window = (MOST_LOOKS_IN_A_DIVE / self.decision_variables.len().max(1)).max(FEWEST_LOOKS);
        let mut best: Option<(f32, usize)> = None;
        let start = self.cursor.decision_variables;
        let mut place = start;
        while place < self.decision_variables.len() && place - self.cursor.decision_variables < window {
            let variable = self.decision_variables[place] as usize;
            let span = store.high(bare(variable)) - store.low(bare(variable));
            if span == 0 {
                self.decision_variables.swap(place, self.cursor.decision_variables);
                self.cursor.decision_variables += 1;
            } else {
                let size = store.encoding(variable).map_or((span + 1) as f32, |encoding| encoding.left as f32);
                let score = (size / self.weights[variable], variable);
                best = Some(best.filter(|best| *best < score).unwrap_or(score));
            }
            place += 1;
        }
        budget.spend((place - start) / 3);
        best.map(|(_, variable)| variable)
    }

    fn least(&self, store: &Store, variable: usize) -> Fact {
        let low = store.low(bare(variable));
        let high = store.high(bare(variable));
        let bound =
            bare(variable).at_most(if high - low > WIDEST_TRIED_IN_TURN { low + (high - low) / 2 } else { low });
        store.own_encoding(variable).and_then(|encoding| encoding.possible(store).next()).unwrap_or(bound)
    }

    fn fresh(&mut self, store: &Store, variable: usize) -> Fact {
        if !self.shuffles {
            return self.least(store, variable);
        }
        if let Some(encoding) = store.own_encoding(variable) {
            let place = self.random.random_range(0..encoding.left as usize);
            return encoding.possible(store).nth(place).expect("`left` counts the possible values");
        }
        let low = store.low(bare(variable));
        let high = store.high(bare(variable));
        let lower_half = bare(variable).at_most(low + (high - low) / 2);
        if self.random.random() { lower_half } else { !lower_half }
    }

    /// A decision that moves the variable towards `value`. If `value` is ruled out, an encoded variable takes its least
    /// value instead, and any other its nearest bound.
    pub fn towards(&self, store: &Store, variable: usize, value: i64) -> Fact {
        let int = bare(variable);
        if store.own_encoding(variable).is_some() {
            return Some(store.equals(int, value))
                .filter(|literal| !store.fails(*literal))
                .unwrap_or_else(|| self.least(store, variable));
        }
        let low = store.low(int);
        let high = store.high(int);
        if value < high { int.at_most(value.max(low)) } else { int.at_least(high) }
    }
}

impl Engine {
    /// Marks a decision variable. With `by_activity` it also enters the activity heap, unless it is encoded, in which
    /// case its value literals are there already. Without, a search by activity fixes it only after everything in the
    /// heap.
    pub fn branch_on(&mut self, int: Int, by_activity: bool) {
        self.schedule.has_wide_domains |= self.store.high(int) - self.store.low(int) > 1;
        self.brancher.decision_variables.push(int.variable() as u32);
        if by_activity && self.store.encoding(int.variable()).is_none() {
            self.brancher.activity.enrol(int.variable());
        }
    }

    /// Solution-based phase saving (Demirović, Chu and Stuckey, 2018): later decisions try the present values first,
    /// since a better solution often lies near a good one.
    pub fn follow_solution(&mut self) {
        self.brancher.guide = self.store.lower.iter().step_by(2).copied().collect();
    }

    /// Sets the saved phase of the fact's variable, so that the search tries to make the fact true first.
    pub fn prefer(&mut self, fact: Fact) {
        self.brancher.target_phase[fact.view.variable()] = None;
        self.brancher.saved[fact.view.variable()] = if fact.view.is_negated() { -fact.bound } else { fact.bound };
    }
}
