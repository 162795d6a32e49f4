//! Search annotations, as hints. One that is not known is passed over, as the specification allows.

use super::argument::Argument;
use crate::model::{Hint, TermId, ValueChoice, VariableChoice};

pub fn hints(annotations: &[Argument], terms_of: &mut impl FnMut(&Argument) -> Vec<TermId>, into: &mut Vec<Hint>) {
    for (name, arguments) in annotations.iter().filter_map(Argument::as_annotation) {
        match (name, arguments) {
            ("seq_search", [steps]) => hints(steps.items(), terms_of, into),
            ("int_search" | "bool_search", [variables, variable, value, ..]) => {
                into.push(Hint {
                    terms: terms_of(variables),
                    variable: variable_choice(word(variable)),
                    value: value_choice(word(value)),
                });
            }
            _ => {}
        }
    }
}

fn word(argument: &Argument) -> &str {
    argument.as_annotation().map_or("", |(name, _)| name)
}

fn variable_choice(name: &str) -> VariableChoice {
    match name {
        "first_fail" | "most_constrained" => VariableChoice::FewestValues,
        "anti_first_fail" => VariableChoice::MostValues,
        "smallest" => VariableChoice::Smallest,
        "largest" => VariableChoice::Largest,
        "dom_w_deg" | "occurrence" | "impact" => VariableChoice::WeightedDegree,
        _ => VariableChoice::InOrder,
    }
}

fn value_choice(name: &str) -> ValueChoice {
    match name {
        "indomain_max" | "outdomain_min" => ValueChoice::Greatest,
        "indomain_split" | "indomain_interval" => ValueChoice::LowerHalf,
        "indomain_reverse_split" => ValueChoice::UpperHalf,
        "indomain_middle" | "indomain_median" => ValueChoice::Middle,
        "indomain_random" | "indomain_split_random" => ValueChoice::Random,
        _ => ValueChoice::Least,
    }
}
