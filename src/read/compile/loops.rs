//! Loops and their patterns.

use super::evaluator::Evaluator;
use super::faults::{Evaluated, describe};
use super::forecast::Forecast;
use crate::base::diagnostic::{Code, Diagnostic, counted};
use crate::base::source::Span;
use crate::base::stack::with_stack;
use crate::model::TermId;
use crate::read::syntax::{Clause, Expr, Loop, Pattern};
use crate::read::value::{ListView, Value};

const FIXED_LENGTH: &str =
    "a list has a fixed length: put the loop straight into `sum`, `count`, `all`, `any`, `min` or `max`";

/// Called for each binding, with the truth under which it counts.
pub type Visit<'v, 'p> = &'v mut dyn FnMut(&mut Evaluator<'p>, TermId) -> Evaluated<()>;

impl<'p> Evaluator<'p> {
    /// `on_variables` says whether a condition may depend on variables here.
    pub fn each_binding(
        &mut self,
        clauses: &[Clause],
        when: TermId,
        on_variables: bool,
        visit: Visit<'_, 'p>,
    ) -> Evaluated<()> {
        match clauses.split_first() {
            None => visit(self, when),
            Some((Clause::If(condition), rest)) => match self.eval_truth(condition)? {
                TermId::FALSE => Ok(()),
                TermId::TRUE => self.each_binding(rest, when, on_variables, visit),
                truth if on_variables => {
                    let when = self.all([when, truth])?;
                    self.each_binding(rest, when, on_variables, visit)
                }
                _ => Err(self.not_constant("the condition of a list").map(|error| error.help(FIXED_LENGTH))),
            },
            Some((Clause::For(pattern, source), rest)) => with_stack(|| {
                let value = self.eval(source)?;
                if let Some(view) = value.as_list_view() {
                    if !on_variables {
                        return Err(self.not_constant("the length of a list").map(|error| error.help(FIXED_LENGTH)));
                    }
                    return self.each_list_item(pattern, view, &mut |this, is_there| {
                        let when = this.all([when, is_there])?;
                        this.each_binding(rest, when, on_variables, visit)
                    });
                }
                let condition = if let [Clause::If(condition), ..] = rest { Some(condition) } else { None };
                self.each_item(pattern, (source.span, value), condition, &mut |this| {
                    this.each_binding(rest, when, on_variables, visit)
                })
            }),
        }
    }

    fn each_list_item(&mut self, pattern: &Pattern, view: &ListView, body: Visit<'_, 'p>) -> Evaluated<()> {
        let slot = self.locals.len();
        let items = self.list_items(view)?;
        self.list_memory.loops += 1;
        let done = items.into_iter().try_for_each(|(item, is_there)| {
            let done = self.bind(pattern, item).and_then(|()| body(self, is_there));
            let done = done.map_err(|fault| Some(self.in_loop(fault?, pattern, slot, None)));
            self.locals.truncate(slot);
            done
        });
        self.list_memory.loops -= 1;
        done
    }

    /// Items that are sure to fail `condition` may be passed over.
    fn each_item(
        &mut self,
        pattern: &Pattern,
        (source, value): (Span, Value),
        condition: Option<&Expr>,
        body: &mut impl FnMut(&mut Self) -> Evaluated<()>,
    ) -> Evaluated<()> {
        let collection = self.collection(&value)?;
        let joined = condition.and_then(|condition| self.joined(pattern, &value, condition));
        let length = joined.as_ref().map_or(collection.len(), Vec::len);
        self.afford(length.saturating_mul(2))?;
        let slot = self.locals.len();
        let mut forecast = Forecast::new(length);
        let trail = self.trail.as_ref().map_or(0, Vec::len);
        for turn in 0..length {
            let place = joined.as_ref().map_or(turn, |places| places[turn]);
            let item = collection.get(place);
            let origin = item.as_collection().and_then(|row| row.origin);
            if let Some(places) = &mut self.trail {
                places.truncate(trail);
                places.extend(origin.or(collection.origin_at(place)));
            }
            let done = self.bind(pattern, item).and_then(|()| body(self));
            let done = done.map_err(|fault| Some(self.in_loop(fault?, pattern, slot, origin)));
            self.locals.truncate(slot);
            done?;
            if (turn + 1).is_power_of_two() {
                self.here = source;
                self.check_usage(forecast.after(turn + 1, self.usage()))?;
            }
        }
        // Of a loop that has run to its end, the last item is no more to blame than any other.
        self.trail.iter_mut().for_each(|places| places.truncate(trail));
        Ok(())
    }

    /// Adds the loop's values to an error, and the row that it has reached, unless the error shows data already.
    #[cold]
    fn in_loop(&self, error: Diagnostic, pattern: &Pattern, slot: usize, row: Option<Span>) -> Diagnostic {
        let error = self.with_bindings(error, pattern.names(), slot);
        let points_at_data = error.labels.len() > 1 || error.code == Code::Limit;
        error.at(row.filter(|_| !points_at_data), "with this data")
    }

    pub fn bind(&mut self, pattern: &Pattern, value: Value) -> Evaluated<()> {
        self.spend(1)?;
        let Pattern::Several(span, parts) = pattern else {
            self.locals.push(value);
            return Ok(());
        };
        let Some(collection) = value.as_collection().filter(|collection| collection.len() == parts.len()) else {
            self.here = *span;
            let message =
                format!("this pattern takes {}, but meets {}", counted(parts.len(), "value"), describe(&value));
            let help = "each name needs its own range, as in `i in 1..n, j in 1..n`; \
                        `items(c)` gives (key, value), and `cells(g)` gives (row, column, value)";
            return Err(self.fault(Code::WrongSize, message, "does not fit").help(help).into());
        };
        for (part, item) in parts.iter().zip(collection.values()) {
            self.bind(part, item)?;
        }
        Ok(())
    }

    pub fn comprehension(&mut self, looped: &Loop, span: Span) -> Evaluated<Value> {
        let mut values = Vec::new();
        self.each_binding(&looped.clauses, TermId::TRUE, false, &mut |this, _| {
            values.push(this.eval_entry(&looped.body)?);
            this.check_length(values.len())
        })?;
        self.here = span;
        self.list(values)
    }
}
