//! Compiles the pattern of `matches` to a DFA. The syntax is in `grammar/pattern.pest`. Each value that the pattern
//! mentions is a symbol, and one more symbol stands for all other values. Symbols are encoded as bytes, so that
//! `regex-automata` can do the construction.

use crate::model::Automaton;
use indexmap::{IndexMap, IndexSet};
use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::Pair;
use regex_automata::dfa::{Automaton as _, StartKind, dense};
use regex_automata::nfa::thompson;
use regex_automata::{Anchored, MatchKind};
use regex_syntax::hir::{Class, ClassBytes, ClassBytesRange, Hir, Repetition};
use std::ops::Range;
use std::sync::Arc;

pub const MOST_STATES: usize = 5000;
pub const MOST_VALUES: usize = 255;
const DEEPEST: usize = 50;
/// The memory limit for each stage of the construction. It is reached in a fraction of a second.
const MOST_BYTES: usize = 16 << 20;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/pattern.pest"]
struct Grammar;

pub struct Pattern {
    /// For each symbol, its value as written, and the bytes where that first appears.
    pub values: Vec<(String, Range<usize>)>,
    pub automaton: Arc<Automaton>,
}

pub enum Flaw {
    /// What is wrong, and at which bytes.
    Syntax(&'static str, Range<usize>),
    TooManyValues,
    TooManyStates,
}

pub fn compile(text: &str) -> Result<Pattern, Flaw> {
    check_nesting(text)?;
    let mut parts = Grammar::parse(Rule::whole, text).map_err(|error| {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        let what = if at == text.len() { "this pattern stops short" } else { "this cannot stand here in a pattern" };
        Flaw::Syntax(what, at..text.ceil_char_boundary(at + 1))
    })?;
    let choice = parts.next().and_then(|whole| whole.into_inner().next()).expect("the grammar starts with a choice");
    let mut symbols = Symbols::default();
    let expression = symbols.expression(choice)?;
    let automaton = determinise(&expression, symbols.0.len() + 1).ok_or(Flaw::TooManyStates)?;
    let values = symbols.0.into_values().map(|bytes| (text[bytes.clone()].to_owned(), bytes)).collect();
    Ok(Pattern { values, automaton: Arc::new(automaton.minimal()) })
}

/// Limits the nesting before parsing, since the parser is recursive and could overflow the stack.
fn check_nesting(text: &str) -> Result<(), Flaw> {
    let mut depth = 0usize;
    for (at, bracket) in text.match_indices(['(', ')']) {
        depth = if bracket == "(" { depth + 1 } else { depth.saturating_sub(1) };
        if depth > DEEPEST {
            return Err(Flaw::Syntax("this pattern is nested too deeply", at..at + 1));
        }
    }
    Ok(())
}

#[derive(Default)]
struct Symbols(IndexMap<String, Range<usize>>);

impl Symbols {
    fn class(&mut self, values: Vec<Pair<'_, Rule>>) -> Result<ClassBytes, Flaw> {
        let mut class = ClassBytes::empty();
        for value in values {
            let entry = self.0.entry(value.as_str().to_owned());
            if entry.index() >= MOST_VALUES {
                return Err(Flaw::TooManyValues);
            }
            let symbol = entry.index() as u8;
            entry.or_insert(bytes_of(&value));
            class.push(ClassBytesRange::new(symbol, symbol));
        }
        Ok(class)
    }

    fn expression(&mut self, part: Pair<'_, Rule>) -> Result<Hir, Flaw> {
        let rule = part.as_rule();
        let mut inner: Vec<_> = part.clone().into_inner().collect();
        Ok(match rule {
            Rule::choice | Rule::sequence => {
                let parts = inner.into_iter().map(|part| self.expression(part)).collect::<Result<_, _>>()?;
                if rule == Rule::choice { Hir::alternation(parts) } else { Hir::concat(parts) }
            }
            Rule::repeated => {
                let (min, max) = inner.get(1).map_or(Ok((1, Some(1))), times)?;
                let sub = Box::new(self.expression(inner.swap_remove(0))?);
                Hir::repetition(Repetition { min, max, greedy: true, sub })
            }
            Rule::any | Rule::excluded => {
                let mut class = self.class(inner)?;
                class.negate();
                Hir::class(Class::Bytes(class))
            }
            Rule::included => Hir::class(Class::Bytes(self.class(inner)?)),
            _ => Hir::class(Class::Bytes(self.class(vec![part])?)),
        })
    }
}

fn bytes_of(part: &Pair<'_, Rule>) -> Range<usize> {
    part.as_span().start()..part.as_span().end()
}

/// The least and the greatest count of a repetition. `None` means unbounded.
fn times(repeat: &Pair<'_, Rule>) -> Result<(u32, Option<u32>), Flaw> {
    let count = |count: &Pair<'_, Rule>| {
        count.as_str().parse::<u32>().ok().filter(|count| *count as usize <= MOST_STATES).ok_or(Flaw::TooManyStates)
    };
    let range = match (repeat.as_rule(), &*repeat.clone().into_inner().collect::<Vec<_>>()) {
        (_, [exactly]) => (count(exactly)?, Some(count(exactly)?)),
        (_, [least, _]) => (count(least)?, None),
        (_, [least, _, most]) => (count(least)?, Some(count(most)?)),
        (Rule::star, _) => (0, None),
        (Rule::plus, _) => (1, None),
        _ => (0, Some(1)),
    };
    if range.1.is_some_and(|most| most < range.0) {
        return Err(Flaw::Syntax("the least number of times comes first", bytes_of(repeat)));
    }
    Ok(range)
}

/// Builds the DFA. `None` if it exceeds `MOST_BYTES` or `MOST_STATES`.
fn determinise(expression: &Hir, symbols: usize) -> Option<Automaton> {
    let config = thompson::Config::new()
        .utf8(false)
        .which_captures(thompson::WhichCaptures::None)
        .nfa_size_limit(Some(MOST_BYTES));
    let nfa = thompson::Compiler::new().configure(config).build_from_hir(expression).ok()?;
    let config = dense::Config::new()
        .match_kind(MatchKind::All)
        .start_kind(StartKind::Anchored)
        .dfa_size_limit(Some(MOST_BYTES))
        .determinize_size_limit(Some(MOST_BYTES));
    let dfa = dense::Builder::new().configure(config).build_from_nfa(&nfa).ok()?;

    let mut states = IndexSet::from([dfa.universal_start_state(Anchored::Yes)?]);
    let mut automaton = Automaton::default();
    while let Some(&state) = states.get_index(automaton.next.len()) {
        let next = (0..symbols).map(|symbol| states.insert_full(dfa.next_state(state, symbol as u8)).0);
        automaton.next.push(next.collect());
        // `regex-automata` delays matches by one byte, so step over the end of the input before asking.
        automaton.accepts.push(dfa.is_match_state(dfa.next_eoi_state(state)));
        if states.len() > MOST_STATES {
            return None;
        }
    }
    Some(automaton)
}
