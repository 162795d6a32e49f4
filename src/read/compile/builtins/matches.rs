//! `matches`: what the values in a pattern mean for the members that it is matched against.

use crate::base::decimal;
use crate::base::diagnostic::{Code, Diagnostic, counted};
use crate::base::source::Span;
use crate::base::text::Text;
use crate::model::{Global, Kind, Regular, Symbolic, TermId};
use crate::read::compile::evaluator::Evaluator;
use crate::read::compile::faults::{Evaluated, Fault};
use crate::read::compile::pattern::{self, Flaw, MOST_STATES, MOST_VALUES, Pattern};
use crate::read::value::Value;
use std::ops::Range;
use std::rc::Rc;

pub fn matches(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let members = evaluator.values(&given[0])?;
    let text = evaluator.text(&given[1])?;
    let pattern = evaluator.pattern(text)?;
    let alike = evaluator.alike(members.iter())?;
    let is_decimal = |three: &[u8]| three[0].is_ascii_digit() && three[1] == b'.' && three[2].is_ascii_digit();
    if alike.like.fractional
        && let Some(at) = text.as_bytes().windows(3).position(is_decimal)
    {
        let error = Diagnostic::new(Code::Syntax, "a pattern has no decimals, and `.` stands for any value");
        let help = "match whole numbers, as in `matches([10 * v for v in x], '15')`, or put spaces round the `.`";
        return Err(error.at(evaluator.place_in(text, at..at + 3), "one value, or three?").help(help).into());
    }
    let mut codes = Vec::new();
    for (written, bytes) in &pattern.values {
        let value = read(written, alike.like.kind);
        let code = evaluator.code_among(&value, alike.like);
        let may_be_taken = |code: &i64| alike.terms.iter().any(|term| evaluator.may_take(*term, *code));
        // If the members are constants, as in a display, a value that none of them has is not an error. One without a
        // code gets a dummy code that matches nothing.
        let code = match code.filter(may_be_taken) {
            None if given[0].is_constant() => code.unwrap_or(i64::MIN + codes.len() as i64),
            None => return Err(evaluator.unknown_value(&value, &alike.terms, evaluator.place_in(text, bytes.clone()))),
            Some(code) => code,
        };
        if codes.contains(&code) {
            let error = Diagnostic::new(Code::Syntax, format!("this pattern spells {value} in two ways"));
            let place = evaluator.place_in(text, bytes.clone());
            return Err(error.at(place, "the second").help("keep to one spelling").into());
        }
        codes.push(code);
    }
    let regular = Regular { cells: alike.terms, codes, automaton: pattern.automaton.clone() };
    evaluator.global_truth(Global::Regular(regular)).map(Value::truth)
}

/// Reads a value of a pattern for members of this kind. Among texts, `1` and `true` are words like any other.
fn read(written: &str, kind: Kind) -> Value {
    match (written.strip_prefix(['\'', '"']), kind) {
        (Some(quoted), _) => Value::Text(quoted[..quoted.len() - 1].into()),
        (None, Kind::Number | Kind::Truth) if let Ok(truth) = written.parse() => Value::Truth(truth),
        (None, Kind::Number | Kind::Truth) if let Some(number) = decimal::parse(written) => Value::number(number),
        (None, _) => Value::Text(written.into()),
    }
}

impl Evaluator<'_> {
    fn pattern(&mut self, text: &Text) -> Evaluated<Rc<Pattern>> {
        if let Some(known) = self.patterns.get(text) {
            return Ok(known.clone());
        }
        let pattern = Rc::new(pattern::compile(text).map_err(|flaw| self.flawed_pattern(text, flaw))?);
        let states = pattern.automaton.next.len();
        self.spend(states * states.max(100) + 100 * text.len())?;
        self.patterns.insert(text.clone(), pattern.clone());
        Ok(pattern)
    }

    fn flawed_pattern(&self, text: &Text, flaw: Flaw) -> Fault {
        let too_large = |what: String| {
            let error = Diagnostic::new(Code::Limit, format!("this pattern needs more than {what}"));
            error.at(self.place_of(text), "too large").help("split it into several `matches`, which must all hold")
        };
        Some(match flaw {
            Flaw::Syntax(what, bytes) => {
                Diagnostic::new(Code::Syntax, what).at(self.place_in(text, bytes), "here").help(
                    "a pattern has values or `.` apart by spaces, \
                     with `|`, `( )`, `[a b]`, `[^a b]`, `*`, `+`, `?` and `{2,5}`",
                )
            }
            Flaw::TooManyValues => too_large(counted(MOST_VALUES, "different value")),
            Flaw::TooManyStates => too_large(counted(MOST_STATES, "state")),
        })
    }

    /// The span of some bytes of a text. If the source spells the text differently, the span of the whole text.
    fn place_in(&self, text: &Text, bytes: Range<usize>) -> Span {
        let whole = self.place_of(text);
        let start = whole.bytes().start;
        if self.sources.text(whole) == &**text {
            whole.source.span(start + bytes.start..start + bytes.end)
        } else {
            whole
        }
    }

    /// The integer that encodes a constant among terms of the same kind and scale as `like`.
    fn code_among(&mut self, value: &Value, like: Symbolic) -> Option<i64> {
        match (value, like.kind) {
            (Value::Text(text), Kind::Text) => Some(self.code_of(text)),
            (_, Kind::Text) => None,
            _ => i64::try_from(value.as_number()?.to_integer()).ok()?.checked_mul(like.scale),
        }
    }

    fn may_take(&self, term: TermId, code: i64) -> bool {
        match self.model.terms.as_variable(term) {
            Some(variable) => self.model.array_of(variable).domain.position(code).is_some(),
            None => self.model.terms.bounds(term).contains(code.into()),
        }
    }

    fn unknown_value(&self, value: &Value, members: &[TermId], place: Span) -> Fault {
        let error =
            Diagnostic::new(Code::UnknownText, format!("none of these can be {value}")).at(place, "in no domain");
        let Some(variable) = members.iter().find_map(|term| self.model.terms.as_variable(*term)) else {
            return Some(error);
        };
        let array = self.model.array_of(variable);
        let known = Vec::from_iter(array.domain.values().take(1000).map(|code| self.model.decode(array, code).plain()));
        Some(error.suggest(&value.plain(), &known, "values"))
    }
}
