//! The table of predicates: FlatZinc's integer and Boolean built-ins, and the globals that the solver's library passes
//! on.

use super::argument::{Argument, Reification, unsupported_floats, unsupported_sets};
use super::arithmetic::{abs, compare, element, equivalent, gather, power, sum, truncated};
use crate::base::diagnostic::{Code, Diagnostic, Result, nearest};
use crate::base::source::Span;
use crate::model::{
    Arithmetic, Automaton, Builder, Edge, Gather, Global, IntSet, Node, Regular, Relation, Stretch, Task, TermId,
};
use Relation::{AtMost, Equal, Less, NotEqual};
use std::sync::Arc;

pub struct Predicate {
    pub name: &'static str,
    /// A letter for each argument: `i` an integer, `b` a Boolean, `k` a constant integer, `c` a constant of either
    /// kind, `s` a constant set. A capital is an array.
    pub signature: &'static str,
    /// Checks that the lengths of the array arguments are consistent.
    pub fits: fn(&[Argument]) -> bool,
    /// For a function, the index of the result argument, which must equal `term`. For a test, `None`, and `term` is the
    /// truth of the call.
    pub result: Option<usize>,
    pub term: Make,
}

/// Builds a predicate's term. `None` if a value could be too large to hold.
type Make = fn(&mut Builder, &Call<'_>) -> Option<TermId>;

/// The arguments as they were written, and the terms of each. There are no terms for a function's result, a set, or an
/// array whose letter is `K` or `C`.
pub struct Call<'c> {
    pub arguments: &'c [Argument],
    pub terms: Vec<Vec<TermId>>,
}

impl Call<'_> {
    fn one(&self, place: usize) -> TermId {
        self.terms[place][0]
    }

    fn two(&self) -> [TermId; 2] {
        [self.one(0), self.one(1)]
    }

    fn constants(&self, place: usize) -> impl Iterator<Item = i64> {
        self.arguments[place].items().iter().map(|item| match item {
            Argument::Truth(truth) => i64::from(*truth),
            item => item.as_integer().expect("the signature was checked"),
        })
    }

    fn constant(&self, place: usize) -> i64 {
        self.arguments[place].as_integer().expect("the signature was checked")
    }

    fn set(&self, place: usize) -> &IntSet {
        self.arguments[place].as_set().expect("the signature was checked")
    }
}

const fn test(name: &'static str, signature: &'static str, term: Make) -> Predicate {
    Predicate { name, signature, fits: |_| true, result: None, term }
}

/// A predicate whose last argument is the result.
const fn function(name: &'static str, signature: &'static str, term: Make) -> Predicate {
    Predicate { result: Some(signature.len() - 1), ..test(name, signature, term) }
}

const fn result_first(name: &'static str, signature: &'static str, term: Make) -> Predicate {
    Predicate { result: Some(0), ..test(name, signature, term) }
}

/// Requires all the predicate's arrays to have the same length.
const fn zipped(predicate: Predicate) -> Predicate {
    Predicate { fits: are_of_one_length, ..predicate }
}

fn are_of_one_length(arguments: &[Argument]) -> bool {
    arguments
        .iter()
        .all(|argument| !matches!(argument, Argument::Array(_)) || argument.items().len() == arguments[0].items().len())
}

static PREDICATES: &[Predicate] = &[
    function("int_eq", "ii", |_, it| Some(it.one(0))),
    test("int_ne", "ii", |model, it| compare(model, NotEqual, it.one(0), it.one(1))),
    test("int_le", "ii", |model, it| compare(model, AtMost, it.one(0), it.one(1))),
    test("int_lt", "ii", |model, it| compare(model, Less, it.one(0), it.one(1))),
    test("int_ge", "ii", |model, it| compare(model, AtMost, it.one(1), it.one(0))),
    test("int_gt", "ii", |model, it| compare(model, Less, it.one(1), it.one(0))),
    zipped(test("int_lin_eq", "KIi", |model, it| linear(model, Equal, it))),
    zipped(test("int_lin_ne", "KIi", |model, it| linear(model, NotEqual, it))),
    zipped(test("int_lin_le", "KIi", |model, it| linear(model, AtMost, it))),
    test("set_in", "is", |model, it| model.term(Node::Within(it.one(0), Arc::new(it.set(1).clone())))),
    function("int_abs", "ii", |model, it| abs(model, it.one(0))),
    function("int_plus", "iii", |model, it| sum(model, it.two().map(|term| (1, term)))),
    function("int_times", "iii", |model, it| model.term(Node::Arithmetic(Arithmetic::Multiply, it.one(0), it.one(1)))),
    function("int_div", "iii", |model, it| truncated(model, Arithmetic::FloorDivide, it.one(0), it.one(1))),
    function("int_mod", "iii", |model, it| truncated(model, Arithmetic::Remainder, it.one(0), it.one(1))),
    function("int_pow", "iii", |model, it| power(model, it.one(0), it.one(1))),
    function("int_pow_fixed", "iki", |model, it| power(model, it.one(0), it.one(1))),
    function("int_max", "iii", |model, it| gather(model, Gather::Max, &it.two())),
    function("int_min", "iii", |model, it| gather(model, Gather::Min, &it.two())),
    result_first("array_int_maximum", "iI", |model, it| gather(model, Gather::Max, &it.terms[1])),
    result_first("array_int_minimum", "iI", |model, it| gather(model, Gather::Min, &it.terms[1])),
    function("array_int_element", "iIi", pick),
    function("array_var_int_element", "iIi", pick),
    function("array_bool_element", "iBb", pick),
    function("array_var_bool_element", "iBb", pick),
    function("bool2int", "bi", |_, it| Some(it.one(0))),
    function("bool_eq", "bb", |_, it| Some(it.one(0))),
    function("bool_not", "bb", |model, it| Some(model.not(it.one(0)))),
    function("bool_ne", "bb", |model, it| Some(model.not(it.one(0)))),
    test("bool_le", "bb", |model, it| Some(clause(model, &it.terms[1], &it.terms[0]))),
    test("bool_lt", "bb", |model, it| {
        let converse = clause(model, &it.terms[0], &it.terms[1]);
        Some(model.not(converse))
    }),
    test("bool_clause", "BB", |model, it| Some(clause(model, &it.terms[0], &it.terms[1]))),
    zipped(test("bool_lin_eq", "KBi", |model, it| linear(model, Equal, it))),
    zipped(test("bool_lin_le", "KBi", |model, it| linear(model, AtMost, it))),
    // With one more argument, these are their own reified forms. See `REIFY_THEMSELVES`.
    test("bool_and", "bb", |model, it| Some(model.all(it.two()))),
    test("bool_or", "bb", |model, it| Some(model.any(it.two()))),
    test("bool_xor", "bb", |model, it| equivalent(model, it.one(0), it.one(1)).map(|same| model.not(same))),
    test("array_bool_and", "B", |model, it| Some(model.all(it.terms[0].iter().copied()))),
    test("array_bool_or", "B", |model, it| Some(model.any(it.terms[0].iter().copied()))),
    test("array_bool_xor", "B", |model, it| {
        let count = sum(model, it.terms[0].iter().map(|truth| (1, *truth)))?;
        let two = model.constant(2);
        let parity = model.term(Node::Arithmetic(Arithmetic::Remainder, count, two))?;
        compare(model, Equal, parity, TermId::TRUE)
    }),
    test("solve_all_different", "I", |model, it| gather(model, Gather::AllDifferent, &it.terms[0])),
    function("solve_count_distinct", "Ii", |model, it| gather(model, Gather::CountDistinct, &it.terms[0])),
    Predicate { fits: has_whole_rows, ..test("solve_table_int", "IK", table) },
    Predicate { fits: has_whole_rows, ..test("solve_table_bool", "BC", table) },
    test("solve_circuit", "Ik", |model, it| circuit(model, it, false)),
    test("solve_subcircuit", "Ik", |model, it| circuit(model, it, true)),
    zipped(test("solve_cumulative", "IIIi", cumulative)),
    zipped(test("solve_diffn", "IIII", rectangles)),
    Predicate { fits: is_automaton, ..test("solve_regular", "IkKK", regular) },
    Predicate { fits: is_graph, ..test("solve_connected", "KKBB", connected) },
];

const REIFY_THEMSELVES: [&str; 5] = ["bool_and", "bool_or", "bool_xor", "array_bool_and", "array_bool_or"];

/// The predicates and forms that a name may stand for. The caller picks one by the number of arguments.
pub fn called(name: &str, span: Span) -> Result<Vec<(&'static Predicate, Reification)>> {
    let endings = [("", Reification::Plain), ("_reif", Reification::Reified), ("_imp", Reification::HalfReified)];
    for (ending, form) in endings {
        if let Some(predicate) = PREDICATES.iter().find(|predicate| Some(predicate.name) == name.strip_suffix(ending)) {
            let reified = REIFY_THEMSELVES.contains(&name).then_some((predicate, Reification::Reified));
            return Ok(reified.into_iter().chain([(predicate, form)]).collect());
        }
    }
    if name.contains("float") {
        return Err(unsupported_floats(span));
    }
    if name.starts_with("set_") || name.ends_with("set_element") {
        return Err(unsupported_sets(span));
    }
    let error = Diagnostic::new(Code::UnknownName, format!("unknown predicate `{name}`")).at(span, "called here");
    Err(match nearest(name, PREDICATES.iter().map(|predicate| predicate.name)) {
        Some(near) => error.help(format!("did you mean `{near}`?")),
        None => error.help("the model may have been flattened for another solver: use `minizinc --solver solve`"),
    })
}

fn linear(model: &mut Builder, relation: Relation, call: &Call<'_>) -> Option<TermId> {
    let parts: Vec<_> = call.constants(0).zip(call.terms[1].iter().copied()).collect();
    // Turn `a - b` against 0 into a direct comparison of `a` and `b`, the form that the analysis recognises best.
    if let ([(1, a), (-1, b)] | [(-1, b), (1, a)], TermId::FALSE) = (parts.as_slice(), call.one(2)) {
        return compare(model, relation, *a, *b);
    }
    let sum = sum(model, parts)?;
    compare(model, relation, sum, call.one(2))
}

fn pick(model: &mut Builder, call: &Call<'_>) -> Option<TermId> {
    element(model, call.one(0), 1, &call.terms[1])
}

fn clause(model: &mut Builder, positive: &[TermId], negative: &[TermId]) -> TermId {
    let negated: Vec<TermId> = negative.iter().map(|truth| model.not(*truth)).collect();
    model.any(positive.iter().copied().chain(negated))
}

fn has_whole_rows(arguments: &[Argument]) -> bool {
    arguments[1].items().len().checked_rem(arguments[0].items().len()) == Some(0)
}

fn table(model: &mut Builder, call: &Call<'_>) -> Option<TermId> {
    model.term(Node::Table(call.terms[0].as_slice().into(), Arc::new(call.constants(1).collect())))
}

fn global(model: &mut Builder, global: Global) -> Option<TermId> {
    model.term(Node::Global(Box::new(global)))
}

fn cumulative(model: &mut Builder, call: &Call<'_>) -> Option<TermId> {
    let terms = &call.terms;
    let task = |place: usize| Task { start: terms[0][place], length: terms[1][place], need: terms[2][place] };
    global(model, Global::Cumulative { tasks: (0..terms[0].len()).map(task).collect(), capacity: call.one(3) })
}

fn rectangles(model: &mut Builder, call: &Call<'_>) -> Option<TermId> {
    let terms = &call.terms;
    let side = |axis: usize, place: usize| Stretch { start: terms[axis][place], length: terms[axis + 2][place] };
    global(model, Global::Rectangles((0..terms[0].len()).map(|place| [side(0, place), side(1, place)]).collect()))
}

/// Checks the arguments of `solve_regular`: the cells, the number of symbols, the transition table and the final
/// states. States count from 1, which is the start, and 0 stands for failure.
fn is_automaton(arguments: &[Argument]) -> bool {
    let moves = arguments[2].items();
    let symbols = arguments[1].as_integer().and_then(|symbols| usize::try_from(symbols).ok());
    let Some(symbols @ 1..) = symbols else { return false };
    let states = moves.len() / symbols;
    let is_state = |state: &Argument| state.as_integer().is_some_and(|state| (0..=states as i64).contains(&state));
    states > 0 && states * symbols == moves.len() && moves.iter().chain(arguments[3].items()).all(is_state)
}

fn regular(model: &mut Builder, call: &Call<'_>) -> Option<TermId> {
    let symbols = call.constant(1);
    let moves: Vec<i64> = call.constants(2).collect();
    let failed = moves.len() / symbols as usize;
    let state = |state: &i64| if *state == 0 { failed } else { *state as usize - 1 };
    let mut next: Vec<Vec<usize>> =
        moves.chunks(symbols as usize).map(|row| row.iter().map(state).chain([failed]).collect()).collect();
    next.push(vec![failed; symbols as usize + 1]);
    let mut accepts = vec![false; next.len()];
    for last in call.constants(3).filter(|last| *last > 0) {
        accepts[state(&last)] = true;
    }
    let automaton = Arc::new(Automaton { next, accepts });
    global(model, Global::Regular(Regular { cells: call.terms[0].clone(), codes: (1..=symbols).collect(), automaton }))
}

fn circuit(model: &mut Builder, call: &Call<'_>, may_skip: bool) -> Option<TermId> {
    let keys =
        (0..call.terms[0].len() as i64).map(|place| call.constant(1).checked_add(place)).collect::<Option<_>>()?;
    global(model, Global::Circuit { keys, next: call.terms[0].clone(), may_skip })
}

/// Checks the arguments of `solve_connected`: the two arrays of edge ends, counted from 1, then a Boolean for each
/// node, and one for each edge.
fn is_graph(arguments: &[Argument]) -> bool {
    let is_node =
        |end: &Argument| end.as_integer().is_some_and(|end| (1..=arguments[2].items().len() as i64).contains(&end));
    arguments[..2]
        .iter()
        .all(|ends| ends.items().len() == arguments[3].items().len() && ends.items().iter().all(is_node))
}

fn connected(model: &mut Builder, call: &Call<'_>) -> Option<TermId> {
    let ends = call.constants(0).zip(call.constants(1)).map(|(from, to)| [from as usize - 1, to as usize - 1]);
    let edges = ends
        .zip(&call.terms[3])
        .map(|(ends, present)| Edge { ends, present: *present })
        .filter(|edge| edge.ends[0] != edge.ends[1]);
    global(model, Global::Connected { on: call.terms[2].clone(), edges: edges.collect() })
}
