//! The signal of each variable: a choice, a truth in a row, an alias, or a follower that is computed from others.

use super::{Design, Wirer, fitted};
use crate::model::{IntSet, VarId};
use crate::search::analyse::{Follower, Limit, Row};
use crate::search::invariants::gate::Gate;
use crate::search::invariants::signal::{Shape, Signal};
use num_integer::Integer;

/// A follower that has no signal yet.
pub enum Following<'p> {
    Waiting(&'p Follower),
    /// Its limits are being wired. If one of them reads it, it cannot be computed, and stays a choice.
    Underway,
}

impl<'p> Wirer<'p> {
    pub fn add_variables(&mut self, design: &Design<'p>) -> Option<()> {
        let problem = self.problem;
        let count = problem.domains.len();
        self.graph.variables = (0..count as u32).map(Signal::of).collect();
        self.graph.domains = vec![IntSet::from_runs(Vec::new()); count];
        for variable in problem.roots() {
            self.graph.domains[variable] = problem.domains[variable].clone();
        }
        for row in design.rows {
            self.add_row(row);
        }
        // A constant signal reads the first node, so there must be one.
        for variable in 0..count.max(1) {
            let domain = self.graph.domains.get(variable).filter(|domain| !domain.is_empty());
            let (low, high) = domain.map_or((0, 0), |domain| (domain.min(), domain.max()));
            self.add(Gate::Sum, Vec::new(), low, (fitted(low.into())?, fitted(high.into())?))?;
        }
        self.followers = design.followers.iter().map(|it| (it.variable, Following::Waiting(it))).collect();
        for &variable in &problem.variables {
            self.graph.variables[variable] = self.variable(variable)?;
        }
        self.graph.choices = (0..count).filter(|choice| self.graph.domains[*choice].size() > 1).collect();
        Some(())
    }

    /// Past the row's last place lies the value for which no truth holds.
    fn add_row(&mut self, Row { truths, is_exact }: &Row) {
        let choice = truths[0];
        let possible = (0..truths.len()).filter(|place| self.problem.domains[truths[*place]].max() == 1);
        let values = possible.chain((!is_exact).then_some(truths.len())).map(|place| place as i64).collect();
        for (place, &truth) in truths.iter().enumerate() {
            self.graph.domains[truth] = IntSet::from_runs(Vec::new());
            self.graph.variables[truth] = match self.problem.domains[truth].max() {
                0 => Signal::constant(0),
                _ => Signal::shaped(choice as u32, Shape::Is(place as i32)),
            };
        }
        self.graph.domains[choice] = values;
        self.graph.rows.insert(choice, truths.clone());
    }

    pub fn variable(&mut self, variable: VarId) -> Option<Signal> {
        let alias = self.problem.aliases[variable];
        if let Some(only) = self.problem.domains[variable].only() {
            return Some(Signal::constant(fitted(only.into())?));
        }
        if alias.root != variable {
            let root = self.variable(alias.root)?;
            return self.sum(&[(alias.sign.into(), root)], alias.offset.into());
        }
        if let Some(Following::Waiting(follower)) = self.followers.remove(&variable) {
            self.followers.insert(variable, Following::Underway);
            let computed = self.follow(follower)?;
            if self.followers.remove(&variable).is_some() {
                self.graph.variables[variable] = computed;
                self.graph.domains[variable] = IntSet::single(self.graph.chosen(variable));
            }
        }
        Some(self.graph.variables[variable])
    }

    /// The tightest value that a follower's limits allow, clamped to its domain. The limits stay rules, which are
    /// broken whenever the clamping takes effect.
    fn follow(&mut self, Follower { variable, sign, limits }: &Follower) -> Option<Signal> {
        let (low, high) = self.graph.reach[*variable];
        let (least, most) = if *sign > 0 { (low, high) } else { (-high, -low) };
        let mut members = vec![Signal::constant(least)];
        for Limit { form, divisor } in limits {
            let (total, divisor) = (self.form(form)?, fitted(*divisor)?);
            let divided = move |value: i64| Integer::div_ceil(&value, &divisor);
            let (low, high) = self.graph.reach_of(total);
            members.push(if divisor == 1 {
                total
            } else {
                self.applied(total, (divided(low), divided(high)), divided)?
            });
        }
        let raised = self.extreme(1, &members)?;
        let clamped = self.extreme(-1, &[raised, Signal::constant(most)])?;
        self.sum(&[((*sign).into(), clamped)], 0)
    }
}
