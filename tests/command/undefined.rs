//! Corners of the language where a value is undefined, or has no kind of its own.

use crate::Folder;

/// Asserts how many solutions each rule has by itself.
fn assert_counts(variables: &str, rules: &[(&str, &str)]) {
    let folder = Folder::new();
    for (rule, count) in rules {
        folder.write("p.toml", format!("variables = {{ {variables} }}\nconstraints.rule = \"{rule}\""));
        assert_eq!(folder.last("p.toml --count")["count"], *count, "{rule}");
    }
}

#[test]
fn a_variable_key_finds_nothing_in_an_empty_collection() {
    assert_counts(
        "'row, k' = '1..2'",
        &[
            ("[[], [7]][row, k] <= 3", "0"),
            ("[[], [7]][row, k] == 7", "1"),
            ("not [[], [7]][row, k] == 7", "3"),
            ("row - 1 == [p for p in [5, 6] if p > 9][k]", "0"),
            ("[[], ['a', 'b']][row, k] != 'a'", "1"),
            ("[[], ['a', 'b']][1, k] != 'a' or row == 1", "2"),
            ("not [[], [true, false]][row, k]", "3"),
            ("[[], [true]][1, k] or row == 1", "2"),
            ("[[], [(1, 2), (3, 4)]][row, k][2] == 4", "1"),
            ("[[], []][row, k] == 0 or k == 1", "2"),
            ("(if row == 1 then [][k] else 'a') == 'a'", "2"),
            ("sum([][k] for _ in 1..2 if row == 1) == 0", "2"),
            ("not any([][k + i] for i in 0..1)", "4"),
            ("count([][k], row == 1) == 1 and not all([][k], true)", "2"),
            ("row == 1 or table([('a', 1)])[[][k]] == 1", "2"),
            ("row == 1 or 1 in [][k] or 1 not in [][k]", "2"),
            ("([][k] -> row == 1) and (if [][k] then 1 else 2) == k", "2"),
        ],
    );
}

#[test]
fn in_is_false_where_a_value_joined_to_a_list_is_undefined() {
    assert_counts(
        "x = '0..1', r = { lists = [1], optional = true }",
        &[("5 not in r + [2 // x]", "2"), ("1 in [2 // x] + r", "1")],
    );
}

#[test]
fn a_division_by_a_variable_may_stand_before_in() {
    assert_counts(
        "x = '0..3', y = '0..2'",
        &[
            ("x / y in [0.5, 1]", "3"),
            ("x / y not in [0.5, 1]", "5"),
            ("x / y in 0..1", "4"),
            ("x / y not in 0..1", "4"),
            ("x / y in 1..3 by 2", "3"),
            ("x / y in 1..y", "2"),
            ("x / y in [k / 2 for k in 3..400]", "3"),
            ("(2 // x) / y not in [1]", "4"),
        ],
    );
}

#[test]
fn true_is_1_among_constants_too() {
    assert_counts(
        "x = '1..2'",
        &[("region_size([[true, 1]])[1, 1] == x and x == 2", "1"), ("degree([(true, 2)], 1) == x", "1")],
    );
}
