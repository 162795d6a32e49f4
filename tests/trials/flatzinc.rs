//! Random FlatZinc, against the meanings that the specification gives and not against our model of them.

use super::puzzles::Dice;
use super::{tiny, trial_count};
use crate::base::source::Sources;
use crate::query::{Mode, Settings, run};
use crate::read::flatzinc;
use rand::RngExt;
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;

const NAMES: [&str; 7] = ["a", "b", "c", "d", "p", "q", "r"];
const INTEGERS: usize = 4;

/// Whether a predicate holds, given each argument's values. A Boolean is 0 or 1.
type Meaning = fn(&[Vec<i64>]) -> bool;

fn dot(it: &[Vec<i64>]) -> i64 {
    it[0].iter().zip(&it[1]).map(|(factor, value)| factor * value).sum()
}

fn element(it: &[Vec<i64>]) -> bool {
    usize::try_from(it[0][0] - 1).is_ok_and(|place| it[1].get(place) == Some(&it[2][0]))
}

fn power(it: &[Vec<i64>]) -> bool {
    let power = it[0][0].pow(it[1][0].unsigned_abs() as u32);
    (if it[1][0] < 0 { 1i64.checked_div(power) } else { Some(power) }) == Some(it[2][0])
}

fn distinct(values: &[i64]) -> i64 {
    BTreeSet::from_iter(values).len() as i64
}

/// The letters are those of the table of predicates. Every array has three members.
const MEANINGS: &[(&str, &str, Meaning)] = &[
    ("int_eq", "ii", |it| it[0] == it[1]),
    ("int_ne", "ii", |it| it[0] != it[1]),
    ("int_le", "ii", |it| it[0] <= it[1]),
    ("int_lt", "ii", |it| it[0] < it[1]),
    ("int_lin_eq", "KIk", |it| dot(it) == it[2][0]),
    ("int_lin_ne", "KIk", |it| dot(it) != it[2][0]),
    ("int_lin_le", "KIk", |it| dot(it) <= it[2][0]),
    ("set_in", "is", |it| it[1].contains(&it[0][0])),
    ("int_abs", "ii", |it| it[0][0].abs() == it[1][0]),
    ("int_plus", "iii", |it| it[0][0] + it[1][0] == it[2][0]),
    ("int_times", "iii", |it| it[0][0] * it[1][0] == it[2][0]),
    ("int_div", "iii", |it| it[0][0].checked_div(it[1][0]) == Some(it[2][0])),
    ("int_mod", "iii", |it| it[0][0].checked_rem(it[1][0]) == Some(it[2][0])),
    ("int_pow", "iii", power),
    ("int_pow_fixed", "iki", power),
    ("int_max", "iii", |it| it[0][0].max(it[1][0]) == it[2][0]),
    ("int_min", "iii", |it| it[0][0].min(it[1][0]) == it[2][0]),
    ("array_int_maximum", "iI", |it| it[1].iter().max() == it[0].first()),
    ("array_int_minimum", "iI", |it| it[1].iter().min() == it[0].first()),
    ("array_int_element", "iKi", element),
    ("array_var_int_element", "iIi", element),
    ("array_var_bool_element", "iBb", element),
    ("bool2int", "bi", |it| it[0] == it[1]),
    ("bool_eq", "bb", |it| it[0] == it[1]),
    ("bool_not", "bb", |it| it[0] != it[1]),
    ("bool_le", "bb", |it| it[0] <= it[1]),
    ("bool_lt", "bb", |it| it[0] < it[1]),
    ("bool_clause", "BB", |it| it[0].contains(&1) || it[1].contains(&0)),
    ("bool_lin_eq", "KBi", |it| dot(it) == it[2][0]),
    ("bool_lin_le", "KBk", |it| dot(it) <= it[2][0]),
    ("bool_and", "bb", |it| it[0][0] + it[1][0] == 2),
    ("bool_or", "bb", |it| it[0][0] + it[1][0] > 0),
    ("bool_xor", "bb", |it| it[0] != it[1]),
    ("array_bool_and", "B", |it| !it[0].contains(&0)),
    ("array_bool_or", "B", |it| it[0].contains(&1)),
    ("array_bool_xor", "B", |it| it[0].iter().sum::<i64>() % 2 == 1),
    ("solve_all_different", "I", |it| distinct(&it[0]) == 3),
    ("solve_count_distinct", "Ii", |it| distinct(&it[0]) == it[1][0]),
    ("solve_table_int", "IK", |it| it[0] == it[1]),
];

struct Constraint {
    name: String,
    /// As in the JSON form.
    arguments: Vec<Json>,
    defines: Option<String>,
    meaning: Meaning,
}

impl Constraint {
    fn random(Dice(random): &mut Dice) -> Constraint {
        let (name, signature, meaning) = MEANINGS[random.random_range(0..MEANINGS.len())];
        let ending = ["", "_reif", "_reif", "_imp"][random.random_range(0..4)];
        let mut single = |letter: char| match (letter, random.random_range(0..5)) {
            ('i', 1..) => json!(NAMES[random.random_range(0..INTEGERS)]),
            ('b', 1..) => json!(NAMES[random.random_range(INTEGERS..NAMES.len())]),
            ('b', _) => json!(random.random_bool(0.5)),
            ('s', _) => json!({ "set": [[random.random_range(-3..0), 0], [2, random.random_range(2..4)]] }),
            _ => json!(random.random_range(-2..=3)),
        };
        let letters = signature.chars().chain((!ending.is_empty()).then_some('b'));
        let argument = |letter: char| {
            if letter.is_uppercase() {
                (0..3).map(|_| single(letter.to_ascii_lowercase())).collect()
            } else {
                single(letter)
            }
        };
        let arguments: Vec<Json> = letters.map(argument).collect();
        // A wrong `defines_var` annotation must do no harm, so it may name any variable.
        let defines = arguments
            .iter()
            .rev()
            .flat_map(members)
            .filter_map(Json::as_str)
            .nth(random.random_range(0..4) / 3)
            .map(String::from);
        Constraint { name: format!("{name}{ending}"), arguments, defines, meaning }
    }

    fn holds(&self, values: &[i64]) -> bool {
        let value = |json: &Json| match json {
            Json::String(name) => values[NAMES.iter().position(|known| known == name).expect("a name")],
            _ => json.as_i64().unwrap_or(i64::from(*json == true)),
        };
        let argument =
            |json: &Json| if json.is_object() { set_members(json) } else { members(json).iter().map(value).collect() };
        let mut arguments: Vec<Vec<i64>> = self.arguments.iter().map(argument).collect();
        match self.name.rsplit('_').next() {
            Some("reif") => (arguments.pop() == Some(vec![1])) == (self.meaning)(&arguments),
            Some("imp") => arguments.pop() == Some(vec![0]) || (self.meaning)(&arguments),
            _ => (self.meaning)(&arguments),
        }
    }

    fn text(&self) -> String {
        let argument = |json: &Json| {
            if json.is_object() {
                format!("{:?}", BTreeSet::from_iter(set_members(json)))
            } else {
                json.to_string().replace('"', "")
            }
        };
        let defines = self.defines.as_ref().map(|name| format!(" :: defines_var({name})")).unwrap_or_default();
        format!(
            "constraint {}({}){defines};\n",
            self.name,
            Vec::from_iter(self.arguments.iter().map(argument)).join(", ")
        )
    }
}

fn members(json: &Json) -> &[Json] {
    json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice)
}

fn set_members(set: &Json) -> Vec<i64> {
    let ranges: Vec<(i64, i64)> = serde_json::from_value(set["set"].clone()).expect("ranges");
    ranges.into_iter().flat_map(|(low, high)| low..=high).collect()
}

/// The first two integers and the first Boolean are output, and the second integer is the objective if there is one.
fn files(domains: &[Vec<i64>], constraints: &[Constraint], method: &str, search: [&str; 2]) -> [String; 2] {
    let mut text = String::new();
    let mut variables = serde_json::Map::new();
    for (place, (name, domain)) in NAMES.iter().zip(domains).enumerate() {
        let kind = if place < INTEGERS { format!("{:?}", BTreeSet::from_iter(domain)) } else { "bool".into() };
        text += &format!("var {kind}: {name}{};\n", if ["a", "b", "p"].contains(name) { " :: output_var" } else { "" });
        let ranges = Vec::from_iter(domain.iter().map(|value| [value, value]));
        variables
            .insert((*name).into(), json!({ "type": if place < INTEGERS { "int" } else { "bool" }, "domain": ranges }));
    }
    text.extend(constraints.iter().map(Constraint::text));
    text += &format!(
        "solve :: int_search([d, c, a], {}, {}, complete) {method}{};",
        search[0],
        search[1],
        if method == "satisfy" { "" } else { " b" }
    );
    let calls = Vec::from_iter(
        constraints.iter().map(|call| json!({ "id": call.name, "args": call.arguments, "defines": call.defines })),
    );
    let search = json!({ "id": "int_search", "args": [["d", "c", "a"], search[0], search[1], "complete"] });
    let solve = json!({ "method": method, "objective": "b", "ann": [search] });
    [
        text,
        json!({ "variables": variables, "constraints": calls, "output": ["a", "b", "p"], "solve": solve }).to_string(),
    ]
}

fn solutions(domains: &[Vec<i64>], constraints: &[Constraint]) -> Vec<Vec<i64>> {
    let mut all = vec![Vec::new()];
    for domain in domains {
        all = all
            .iter()
            .flat_map(|start: &Vec<i64>| domain.iter().map(move |value| [start.as_slice(), &[*value]].concat()))
            .collect();
    }
    all.retain(|values| constraints.iter().all(|constraint| constraint.holds(values)));
    all
}

#[test]
fn flatzinc_means_what_its_specification_says() {
    for seed in 0..trial_count() {
        let mut dice = Dice::new(seed);
        let constraints: Vec<Constraint> = (0..=seed % 4).map(|_| Constraint::random(&mut dice)).collect();
        let mut domain = |place| {
            if place < INTEGERS {
                (-3..=4).filter(|value| *value == 1 || dice.0.random_bool(0.5)).collect()
            } else {
                vec![0, 1]
            }
        };
        let domains: Vec<Vec<i64>> = (0..NAMES.len()).map(&mut domain).collect();
        let method = ["satisfy", "minimize", "satisfy", "maximize", "satisfy"][seed as usize % 5];
        let search = [
            ["input_order", "first_fail", "anti_first_fail", "smallest", "largest", "dom_w_deg"]
                [dice.0.random_range(0..6)],
            [
                "indomain_min",
                "indomain_max",
                "indomain_split",
                "indomain_reverse_split",
                "indomain_median",
                "indomain_random",
            ][dice.0.random_range(0..6)],
        ];
        let truth = solutions(&domains, &constraints);
        let shown = |values: &Vec<i64>| {
            format!("a = {};\nb = {};\np = {};\n----------\n", values[0], values[1], values[INTEGERS] == 1)
        };
        let expected: BTreeSet<String> = truth.iter().map(shown).collect();
        for file in files(&domains, &constraints, method, search) {
            let mut sources = Sources::default();
            let source = sources.add("trial", file.as_str());
            let read = flatzinc::read(&sources, source, true).unwrap_or_else(|error| panic!("{file}\n{error:?}"));
            let mode = if method == "satisfy" { Mode::All } else { Mode::Best };
            let mut found = Vec::new();
            let report =
                run(&read.model, mode, &Settings { is_free: seed % 3 == 0, ..tiny() }, &mut found).expect("no error");
            let mut found: Vec<String> =
                found.iter().map(|assignment| read.shown.solution(&read.model, assignment)).collect();
            found.sort();
            if mode == Mode::All {
                assert_eq!(found, Vec::from_iter(expected.iter().cloned()), "{file}");
            } else {
                let sign = if method == "maximize" { -1 } else { 1 };
                assert_eq!(
                    report.costs.first().copied(),
                    truth.iter().map(|values| i128::from(sign * values[1])).min(),
                    "{file}"
                );
                assert!(found.iter().all(|solution| expected.contains(solution)), "{file}");
            }
        }
    }
}
