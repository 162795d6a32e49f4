//! Random puzzle files, small enough for brute force. Each family has the structure that some searcher looks for.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::ops::RangeInclusive;

pub struct Dice(pub Xoshiro256PlusPlus);

const RELATIONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];
pub const DOMAINS: [&str; 9] =
    ["0..3", "1..4", "-2..1", "[-3, 0, 2, 3]", "[4, 1, 2]", "0..1", "1..7 by 2", "[2]", "[0, 1, 200, 10**12]"];

/// `N` stands for a number, `T` for a truth, `V` for a variable, `R` for a relation and `K` for a small constant.
const NUMBERS: [&str; 24] = [
    "(N + N)",
    "(N - N)",
    "(K * N)",
    "(N * N)",
    "(N // N)",
    "(N % N)",
    "abs(N)",
    "(V ** (N % 3 - (T)))",
    "min(N, N)",
    "max(N, N, N)",
    "(if T then N else N)",
    "x[N]",
    "[K, K, K, N][N]",
    "[[K, K], [K, K]][V, N]",
    "[[K, K, K], [K, K, K], [K, K, K]][N, V]",
    "count(T, T, T)",
    "count_distinct(N, N, N)",
    "sum(v for v in x if v R N)",
    "max(v for v in x if v R K)",
    "key_of(x, V)",
    "(V + K)",
    "(V - V)",
    "product(v + K for v in x if v R V)",
    "sum(x)",
];
pub const TRUTHS: &[&str] = &[
    "N R N",
    "N R N",
    "N R K",
    "V R V",
    "V R N R N",
    "not (T)",
    "(T) and (T)",
    "(T) or (T)",
    "(T) -> (T)",
    "(T) <-> (T)",
    "N in [K, K, K]",
    "N in K..N",
    "(V, N) in [(K, K), (K, K), (K, K), (K, K)]",
    "(V, V, V) not in [(K, K, K), (K, K, K)]",
    "all_different(V, N, N)",
    "all_different(5 * V + V, 5 * V + V, N)",
    "[K, K, V, K, K, K, V, K, K][4 * p + V] R N",
    "abs(V - V) R K",
    "all_different(v + K for v in x if v R V)",
    "[V, N] R [N, V]",
    "V / V R K / 2",
    "0.5 * N R N",
    "circuit(x)",
    "subcircuit(x + [y])",
    "matches([p, T, q, T, p], 'true{1,2} (false+ | true .)* [^true]?')",
    "matches([V, N, V, 1, 2], '(1 | [^1 2] 2?)* 2 .*')",
    "runs([T, T, p, q, T]) == [1 + K % 2, 1]",
    "connected([[p, T, q], [T, T, T]])",
    "connected([T, p, q, T], [(1, 2, T), (2, 3), (3, 4, T), (1, 4, T)])",
    "loop([(1, 2, p), (2, 3, T), (3, 1, q), (3, 4, T), (4, 1, T), (4, 5, T), (5, 4, T)])",
    "path([(1, 2, p), (2, 3, T), (3, 1, q), (3, 4, T), (4, 2, T)], 1, 3 + K % 2)",
    "leading([p, T, q]) R N",
    "region_size([[p, T, q], [T, T, p]])[1, 1 + K % 3] R N",
    "region_size([x[1..2], [x[3], y]]) == [x[1..2], [x[3], y]]",
    "region_sum([[p, T], [T, q]], [[N, K], [V, p]])[2, 1] R N",
    "sum(region_sum([x, [y, V, K]], [[1, 0, 2], [K % 2, 1, 0]])) R N + 8",
    "joined([x, [y, V, N]], (1, 1), (2, 2 + K % 2))",
    "no_overlap(x, [V, 1, K % 3])",
    "no_overlap([V, N, V], [N, 2, 1], [p, T, q])",
    "no_overlap(x, [2, V, 1], [y, V, K], [V, 2, 1 + p])",
    "no_overlap(x, [2, 1, 2])",
    "no_overlap([v % 2 for v in x], [1, 1 + p, 1], [y % 2, p, q], [2 - p, 1, 1])",
    "cumulative([V, V, N], [2, V, 1], [1, 2, V], N)",
    "mood == 'a' <-> (T)",
];

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn roll(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.0.random_range(range)
    }

    pub fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.0.random_range(0..options.len())]
    }

    pub fn fill(&mut self, template: &str, depth: u32) -> String {
        let piece = |letter| match letter {
            'K' => format!("({})", self.roll(-1..=4)),
            'R' => self.pick(&RELATIONS[usize::from(template == "V R N R N") * 2..]).into(),
            'V' => self.pick(&["x[1]", "x[2]", "x[3]", "y"]).into(),
            'N' | 'T' => {
                let is_leaf = depth == 0 || self.roll(0..=2) == 0;
                let options: &[_] = match (letter, is_leaf) {
                    ('N', true) => &["V", "V", "V", "K"],
                    ('N', false) => &NUMBERS,
                    (_, true) => &["p", "q", "not p", "V R K", "V R V"],
                    _ => TRUTHS,
                };
                let inner = self.pick(options);
                self.fill(inner, depth.saturating_sub(1))
            }
            _ => letter.to_string(),
        };
        template.chars().map(piece).collect()
    }

    /// The variables that the templates use.
    pub fn variables(&mut self) -> String {
        let x = self.pick(&DOMAINS);
        let y = self.pick(&DOMAINS);
        let hidden = [self.roll(0..=3) == 0, self.roll(0..=3) == 0];
        format!(
            "y = {{ domain = '{y}', hidden = {} }}\n\
             x = {{ index = '1..3', domain = '{x}' }}\n\
             p = 'bool'\n\
             q = {{ domain = 'bool', hidden = {} }}\n\
             mood = ['b', 'a']",
            hidden[0], hidden[1]
        )
    }

    /// Rules from templates in which `A`, `B` and `C` are different members of the array `x`.
    fn over_array(&mut self, size: i64, templates: &[&'static str], rules: RangeInclusive<i64>) -> Vec<String> {
        let count = self.roll(rules);
        let rule = |_| {
            let a = self.roll(0..=size - 1);
            let b = self.roll(1..=size - 2);
            let places = [a, a + b, a + self.roll(b + 1..=size - 1)].map(|place| format!("x[{}]", place % size + 1));
            let template =
                self.pick(templates).replace('A', &places[0]).replace('B', &places[1]).replace('C', &places[2]);
            self.fill(&template, 0)
        };
        (0..count).map(rule).collect()
    }
}

pub fn file(variables: &str, rules: &[String], objective: &str) -> String {
    let (clues, others) = rules.split_at(rules.len() * 2 / 3);
    format!("[variables]\n{variables}\n[constraints]\nclues = {clues:#?}\nothers = {others:#?}\n[goal]\n{objective}")
}

/// A puzzle with a cost, whose first three and last three variables no rule ties together. Some rules seem to, but for
/// values that others rule out.
pub fn in_parts(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let templates = ["A != B + K", "A + B + C R K + 4", "A == 1 or B + C > 3", "A * B != K", "all_different(A, B, C)"];
    let mut rules = dice.over_array(3, &templates, 1..=2);
    rules.extend(dice.over_array(3, &templates, 1..=2).iter().map(|rule| rule.replace("x[", "x[3 + ")));
    rules.push(dice.fill("count(v == 0 for v in x) R K % 3", 0));
    rules.push(dice.pick(&["v != 0 for v in x[1..3]", "v != 0 for v in x[4..6]", "x[1] != 0"]).into());
    let cost = dice.fill("K * x[1] + abs(x[2] - x[3]) - K * (x[4] > 1) + x[5] * x[6] + K", 0);
    let goal = format!("{} = {cost:?}", dice.pick(&["minimize", "maximize"]));
    file("x = { index = '1..6', domain = '0..3' }", &rules, &goal)
}

pub fn random(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let array = |size: i64, domain: &str| format!("x = {{ index = '1..{size}', domain = '{domain}' }}");
    let sense = dice.pick(&["minimize", "maximize"]);
    let (variables, rules, objective) = match dice.roll(0..=11) {
        0..3 => (
            dice.variables(),
            (0..dice.roll(1..=4)).map(|_| dice.fill("T", 2 + seed as u32 % 2)).collect(),
            dice.fill("N", 2),
        ),
        3 => {
            let (size, domain) =
                [(7, "1..3"), (5, "1..5"), (6, "[5, 0, 2, 1]"), (9, "1..2")][dice.roll(0..=3) as usize];
            let labels = [
                "A != B",
                "A != B",
                "A != B",
                "A != B",
                "A != B",
                "all_different(A, B, C)",
                "A == B or A == C",
                "A != B or B != C",
                "count_distinct(A, B, h) <= 2",
                "A != h",
            ];
            let kinds = dice.roll(3..=10) as usize;
            let variables = format!("{}\nh = {{ domain = '{domain}', hidden = true }}", array(size, domain));
            let variables = if kinds > 8 { variables } else { array(size, domain) };
            (
                variables,
                dice.over_array(size, &labels[..kinds], 2..=14),
                dice.pick(&["max(x)", "count_distinct(x)", "x[1] + x[2]"]).into(),
            )
        }
        4 => {
            let pairs = [
                "abs(A - B) != K",
                "abs(A - B) != K",
                "A != B + K",
                "A + K R B",
                "A + B R K + 4",
                "A * B % 3 != K",
                "A != K",
                "A == B + K",
                "x[i] + i <= x[j] or x[j] + 1 + (K > 2) <= x[i] for (i, j) in pairs(1..3)",
                "all_different(x[1..3]) and max(x[1..3]) - min(x[1..3]) R 2",
                "cumulative([v % 3 for v in x[1..3]] + [A % 2], [2, 2, 2, 3], [1, 2, 1, 1 + K % 2], 3 + K % 2)",
            ];
            let (size, domain) = [(5, "1..5"), (4, "0..6"), (3, "-9..9"), (3, "1..20")][dice.roll(0..=3) as usize];
            let kinds = dice.roll(1..=15).min(11) as usize;
            let mut rules = dice.over_array(size, &pairs[..kinds], 1..=7);
            rules.push(
                dice.pick(&["all_different(x)", "all_different(x)", "all_different(v + i for (i, v) in items(x))"])
                    .into(),
            );
            (array(size, domain), rules, dice.fill("K * x[1] + K * x[2] - x[3]", 0))
        }
        5 => {
            let sums = [
                "A + B + C R K + 5",
                "K * A + K * B - C R K",
                "all_different(A - B, B - C, C)",
                "all_different(A + B, 2 * C, K - A)",
                "all_different(abs(A - B), abs(B - C), abs(C - K))",
                "A + B + 2 * C != K + 6",
                "A + B == C + K",
                "all_different(x)",
                "all_different(x) and A + B + C == K + 7",
                "all_different(A, B) and A + B == C + K",
                "all_different(9 * A + B, 9 * C - x[1], 7) and abs(A - C) * abs(B - x[1]) R K",
                "all_different(A - 20 * B, C, 5) and A * B + K R C * C",
            ];
            let (size, domain) =
                [(5, "1..5"), (4, "[-4, -1, 0, 1, 4, 90]"), (6, "0..3"), (3, "-7..7")][dice.roll(0..=3) as usize];
            (array(size, domain), dice.over_array(size, &sums, 1..=5), dice.fill("K * x[1] + K * x[2] - x[3]", 0))
        }
        6 => {
            let groups = [
                "A + B + C == 1",
                "count(A, B, C) == 1",
                "count(A, B) == 1",
                "A + B + C <= 1",
                "count(x[2..7]) == 1",
                "not A or not B",
                "A -> B",
                "A",
                "A or B or C",
            ];
            let kinds = dice.roll(2..=9) as usize;
            (
                array(11, "bool"),
                dice.over_array(11, &groups[..kinds], 2..=8),
                "sum(i * v for (i, v) in items(x))".into(),
            )
        }
        7 => {
            let links = [
                "A != B + K",
                "A + B + C R K + 7",
                "A < 3 -> B + C R 6",
                "A == 1 or B == 2 or A + C > 7",
                "max(A, B, C) R 4",
                "(A > 2) * B + C R 5",
            ];
            let mut rules = dice.over_array(5, &links, 0..=2);
            rules.push(
                dice.pick(&[
                    "circuit(x)",
                    "circuit(x)",
                    "subcircuit(x)",
                    "all_different(x)",
                    "count(v > 3 for v in x) == 2",
                ])
                .into(),
            );
            let prices: Vec<Vec<i64>> = (0..5).map(|_| (0..5).map(|_| dice.roll(-20..=99)).collect()).collect();
            let paid = format!("{prices:?}[i, v] for (i, v) in items(x)");
            let cost = dice.pick(&["sum(P)", "sum(P)", "max(P) - min(P)", "abs(sum(P) - 150)"]).replace('P', &paid);
            return file(&array(5, "1..5"), &rules, &format!("{sense} = {cost:?}"));
        }
        8 => {
            let bins = [
                "sum(i for (i, v) in items(x) if v == b) <= K + 7 for b in 1..3",
                "count(v == b for v in x) in 1..K + 1 for b in 1..3",
                "A == b -> B != b or C == b for b in 1..3",
                "A != B",
                "count(v == b for v in x) == x[b] for b in 1..3",
                "count(v == b for v in x) <= K + 1 for b in 1..2",
                "A == b -> B != b % 3 + 1 for b in 1..3",
                "A == b -> B != 3 - b for b in 1..2",
            ];
            let kinds = dice.roll(2..=8) as usize;
            let loads = "max(sum(i for (i, v) in items(x) if v == b) for b in 1..3)";
            let room = "max(9 - sum(i for (i, v) in items(x) if v == b) for b in 1..3)";
            let cost = dice.pick(&["max(x)", "count_distinct(x)", loads, room, "count(v == 1 for v in x)"]);
            (array(6, "1..3"), dice.over_array(6, &bins[..kinds], 1..=3), cost.into())
        }
        10 => {
            let shapes = [
                "region_size(x) == x",
                "region_size(x)[1, 1 + K % 3] == 2 + K % 3",
                "region_size(x)[2, 2] <= 3",
                "x[r, c] == 1 or region_sum(x, [[1, 0, 0], [0, 0, 1]])[r, c] == 1 for r in 1..2, c in 1..3",
                "region_sum(x, x)[2, 1] R 4",
                "not joined(x, (1, 1), (2, 3))",
                "max(region_size(x)) R 3",
                "x[1, 2] R x[2, 2]",
            ];
            let rules = (0..dice.roll(1..=3)).map(|_| dice.pick(&shapes)).collect::<Vec<_>>();
            let variables = "x = { index = '1..2, 1..3', domain = '1..4' }".to_owned();
            (variables, rules.into_iter().map(|rule| dice.fill(rule, 0)).collect(), "sum(region_size(x))".into())
        }
        9 => {
            let bits = [
                "not (x[u] and x[v]) for (u, v) in pairs([1, 3 + K, 8, 9])",
                "not (A and B)",
                "A + B <= 1",
                "(A + B + C) % 2 == 1",
                "(A + 3 * B - C + 2 * x[1] + K) % 2 != 0",
                "not ((A + (B or C) + x[9]) % 2 == 1)",
            ];
            let first = dice.roll(0..=3) as usize;
            let cost = dice.pick(&["count(x)", "sum(i // 3 * v for (i, v) in items(x))"]);
            (array(9, "bool"), dice.over_array(9, &bits[first..first + 3], 2..=9), cost.into())
        }
        _ => {
            let (size, domain, scale) =
                [(11, "bool", 9), (10, "bool", 1_000_000_007), (5, "-1..3", 20)][dice.roll(0..=2) as usize];
            let weights: Vec<i64> = (0..size).map(|_| dice.roll(-scale / 3..=scale)).collect();
            let target: i64 = weights.iter().filter(|_| dice.roll(0..=1) == 0).sum();
            let mut rules = dice.over_array(size, &["A + B <= 1", "A == 1", "A + B + C >= 1"], 0..=2);
            rules.push(format!(
                "sum(w * v for (w, v) in zip({weights:?}, x)) {} {target}",
                dice.pick(&["==", "==", "<=", ">"])
            ));
            (array(size, domain), rules, "sum(x)".into())
        }
    };
    let goal = match dice.roll(0..=8) {
        0..2 => format!("{sense} = {objective:?}"),
        2 => {
            let mut ranks =
                [objective, "flat(x)[2] - flat(x)[1]".into(), "count(v == flat(x)[3] for v in flat(x))".into()];
            ranks.rotate_left(dice.roll(0..=2) as usize);
            format!("{sense} = {ranks:?}")
        }
        _ => String::new(),
    };
    file(&variables, &rules, &goal)
}
