//! A choice among numbers: a variable key, or an `if`.

use super::Lowering;
use super::values::{FEW, MANY};
use crate::model::{IntSet, Matrix, Node, TermId};
use crate::search::analyse::LinearForm;
use crate::search::engine::{Fact, Int, LIMIT};
use crate::search::propagators::{Element, Lookup};
use std::sync::Arc;

/// `compare_element` applies if the other side has at most this many values. Comparing each option with it then takes
/// half the clauses of a variable for the result, and no propagator.
const MOST_VALUES_COMPARED: u64 = 8;

impl Lowering {
    /// A number that equals the option whose fact holds. Exactly one of the facts must hold in any solution.
    pub(super) fn select(&mut self, mut options: Vec<(Fact, Int)>) -> Option<Int> {
        const MOST_CLAUSES: u64 = 20_000;
        options.retain(|(chosen, _)| !self.engine.store.always_holds(!*chosen));
        if options.iter().all(|(_, option)| *option == options[0].1) {
            return Some(options.first().map_or(Int::constant(0), |(_, only)| *only));
        }
        let values = self.union(options.iter().map(|(_, option)| *option));
        let are_constants = options.iter().all(|(_, option)| self.size(*option) == 1);
        let most = self.most_worth_encoding(options.iter().map(|(_, option)| *option));
        let clauses = values.size().saturating_mul(options.len() as u64);
        let is_small = values.size() <= most && clauses <= MOST_CLAUSES.min(self.option_clauses_left);
        let result = self.new_within(&if is_small || are_constants {
            values
        } else {
            IntSet::between(values.min(), values.max())
        });
        if are_constants && self.encode(result, MANY) {
            let value = |option: Int| self.engine.store.root_bounds(option).0;
            let mut by_value: Vec<(i64, Fact)> =
                options.iter().map(|(chosen, option)| (value(*option), *chosen)).collect();
            by_value.sort_unstable();
            for alike in by_value.chunk_by(|a, b| a.0 == b.0) {
                let has_value = self.engine.store.equals(result, alike[0].0);
                self.tie(has_value, alike.iter().map(|(_, chosen)| *chosen).collect());
            }
            return Some(result);
        }
        if is_small {
            self.option_clauses_left -= clauses;
            for (chosen, option) in &options {
                self.equal_by_value(*chosen, result, *option, FEW);
            }
        }
        self.engine.add_propagator(Fact::TRUE, Element::new(result, options));
        Some(result)
    }

    /// A number that equals the option listed under the key's value. If none is, the term is undefined, and the number
    /// takes an arbitrary value.
    pub(super) fn element(&mut self, key: Int, options: Vec<(i64, Int)>) -> Option<Int> {
        self.encode(key, MANY.min(4 * options.len() as u64));
        let keys = self.value_set(key);
        let mut choices: Vec<_> = options.iter().map(|(code, option)| (self.is(key, *code), *option)).collect();
        if options.iter().filter(|(code, _)| keys.contains((*code).into())).count() as u64 != keys.size() {
            let is_missing = self.all_of(choices.iter().map(|(chosen, _)| !*chosen));
            choices.push((is_missing, Int::constant(self.engine.store.root_bounds(options.first()?.1).0)));
        }
        self.select(choices)
    }

    /// A number that equals a matrix's cell. A small matrix is spelled out as a choice among rows, which propagates far
    /// better but takes clauses for every cell.
    pub(super) fn lookup(&mut self, [row, column]: [TermId; 2], matrix: &Arc<Matrix>) -> Option<Int> {
        let keys = [self.number(row)?, self.number(column)?];
        let fits = |cell: i64| (-LIMIT..=LIMIT).contains(&cell);
        if matrix.cells.len() > self.tuning.largest_spelled_matrix || !fits(matrix.least) || !fits(matrix.most) {
            let result = self.new_int(matrix.least.into(), matrix.most.into())?;
            self.engine.add_propagator(Fact::TRUE, Lookup { result, keys, matrix: matrix.clone() });
            return Some(result);
        }
        let mut rows = Vec::new();
        for (place, code) in matrix.keys[0].iter().enumerate() {
            let cells = matrix.row(place).iter().map(|cell| Int::constant(*cell));
            rows.push((*code, self.element(keys[1], matrix.keys[1].iter().copied().zip(cells).collect())?));
        }
        self.element(keys[0], rows)
    }

    /// Posts `guard -> form == 0`, or `!= 0`, without a variable for the element term in `form`. It applies if `form`
    /// is that term against a number with few values, and leaves definedness to the caller. Each option is compared
    /// under the literal that selects it, so `a[b[i]] == i` becomes one binary clause for each option.
    pub(super) fn compare_element(&mut self, guard: Fact, form: &LinearForm, is_equal: bool) -> Option<()> {
        let model = self.model.clone();
        let is_new_element = |(factor, term): &&(i128, TermId)| {
            factor.abs() == 1 && matches!(model.terms[*term], Node::Element(..)) && !self.numbers.contains_key(term)
        };
        let &(sign, element) = form.parts.iter().find(is_new_element).filter(|_| form.parts.len() <= 2)?;
        let Node::Element(key, options) = &model.terms[element] else { return None };
        let rest = form.parts.iter().filter(|(_, term)| *term != element).map(|(factor, term)| (-sign * factor, *term));
        let rest = self.sum(&Vec::from_iter(rest.chain([(-sign * form.constant, TermId::TRUE)])))?;
        let other = self.total(&rest).filter(|other| self.size(*other) <= MOST_VALUES_COMPARED)?;
        let key = self.number_by_value(*key)?;
        self.encode(key, MANY.min(4 * options.len() as u64));
        let values = self.literals(other, FEW)?;
        for (code, option) in options {
            let chosen = self.is(key, *code);
            if self.engine.store.always_holds(!chosen) {
                continue;
            }
            let option = self.number(*option)?;
            for (value, has_value) in &values {
                let agrees = self.is(option, *value);
                self.engine.add_clause([!guard, !chosen, !*has_value, if is_equal { agrees } else { !agrees }]);
            }
        }
        Some(())
    }
}
