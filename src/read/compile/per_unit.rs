//! Wishes that cost so much for each unit by which they are missed.

use super::evaluator::Evaluator;
use super::faults::Evaluated;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::model::{Gather, TermId};
use crate::read::syntax::{Comparator, Expr, ExprKind, Operator};
use crate::read::value::Value;

/// The comparisons that a rule comes to, each as `(a, comparator, b)`. A range gives one for each end, in
/// which `In` stands for `>=` between integers.
pub fn comparisons(rule: &Expr) -> Result<Vec<(&Expr, Comparator, &Expr)>> {
    let refuse = |label: &str| {
        let error = Diagnostic::new(Code::BadWish, "`per_unit` needs one comparison of numbers, or `x in a..b`");
        Err(error.at(rule.span, label).help("for any other rule, give a `cost`; a condition goes in the loop's `if`"))
    };
    let ExprKind::Comparison(left, rest) = &rule.form else { return refuse("this is no comparison") };
    match &rest[..] {
        [(Comparator::In, Expr { form: ExprKind::Range { first, last, step: None }, .. })] => {
            Ok(vec![(left, Comparator::In, first), (last, Comparator::In, left)])
        }
        [(Comparator::NotEqual | Comparator::In | Comparator::NotIn, _)] => refuse("this is not missed by an amount"),
        [(comparator, right)] => Ok(vec![(left, *comparator, right)]),
        _ => refuse("this is a chain: make a wish of each link"),
    }
}

impl Evaluator<'_> {
    /// By how much a rule that `comparisons` accepts is missed.
    pub fn shortfall(&mut self, rule: &Expr) -> Evaluated<Value> {
        let mut amounts = vec![(Value::Integer(0), TermId::TRUE)];
        for (left, comparator, right) in comparisons(rule)? {
            let (a, b) = (self.eval(left)?, self.eval(right)?);
            self.here = rule.span;
            let is_strict = matches!(comparator, Comparator::Less | Comparator::Greater);
            for side in [&a, &b].into_iter().filter(|_| is_strict || comparator == Comparator::In) {
                self.integer_term(side, "with `per_unit`, this comparison")?;
            }
            let [high, low] = if matches!(comparator, Comparator::Less | Comparator::AtMost) { [a, b] } else { [b, a] };
            let gap = self.arithmetic(Operator::Subtract, &high, &low)?;
            if comparator == Comparator::Equal {
                return self.abs(&gap);
            }
            let amount = self.arithmetic(Operator::Subtract, &gap, &Value::Integer(-i64::from(is_strict)))?;
            amounts.push((amount, TermId::TRUE));
        }
        self.gather(Gather::Max, &amounts)
    }
}
