//! Chores that only yield when their sums are added up, at a size that brute force cannot reach.

use crate::Folder;

fn prices(n: usize) -> Vec<Vec<usize>> {
    (0..n).map(|row| (0..n).map(|column| (row * n + column + 3).pow(3) % 997).collect()).collect()
}

fn optimum(prices: &[Vec<usize>], rule: &str) -> String {
    let text = format!(
        "params.price = {prices:?}\nvariables.x = {{ index = 'keys(price)', domain = 'keys(price)' }}\n\
         constraints.rule = '{rule}'\ngoal.minimize = 'sum(price[i, x[i]] for i in keys(x))'"
    );
    let last = Folder::new().write("p.toml", text).last("p.toml");
    assert_eq!(last["status"], "optimal");
    last["objective"].to_string()
}

#[test]
fn an_assignment_agrees_with_a_table_over_subsets() {
    let n = 18;
    let prices = prices(18);
    let mut least = vec![0; 1 << n];
    for set in 1..1usize << n {
        let last_takes = |job: usize| least[set ^ 1 << job] + prices[set.count_ones() as usize - 1][job];
        least[set] = (0..n).filter(|job| set >> job & 1 == 1).map(last_takes).min().unwrap();
    }
    assert_eq!(optimum(&prices, "all_different(x)"), least[(1 << n) - 1].to_string());
}

#[test]
fn a_tour_agrees_with_a_table_over_subsets() {
    let n = 16;
    let mut prices = prices(16);
    (0..n).for_each(|a| (0..a).for_each(|b| prices[a][b] = prices[b][a]));
    // By the towns visited since leaving town 0, and the last of them.
    let mut least = vec![vec![usize::MAX / 2; n]; 1 << n];
    least[0][0] = 0;
    for set in 1..1usize << n {
        for last in (0..n).filter(|town| set >> town & 1 == 1) {
            least[set][last] =
                (0..n).map(|before| least[set ^ 1 << last][before] + prices[before][last]).min().unwrap();
        }
    }
    assert_eq!(optimum(&prices, "circuit(x)"), least[(1 << n) - 1][0].to_string());
}

#[test]
fn an_understaffed_rota_is_explained() {
    // The days need 84 shifts and the staff can work 81, so every instance is part of the reason.
    let text = "variables.on = { index = '1..9, 1..14', domain = 'bool' }\n[constraints]\n\
                cover = 'count(on[.., day]) >= 6 for day in 1..14'\nrest = 'count(on[who]) <= 9 for who in 1..9'";
    let last = Folder::new().write("p.toml", text).last("why p.toml");
    assert_eq!(last["conflict"].as_array().map(Vec::len), Some(14 + 9));
}

#[test]
fn a_cycle_of_precedences_is_refuted_however_wide_the_domains() {
    let text = "variables.t = { index = '1..3', domain = '0..10**15' }\nvariables.p = 'bool'\n[constraints]\n\
                chain = 't[1] < t[2] and t[2] < t[3]'\nback = ['p -> t[3] < t[1]', 'not p -> t[3] < t[2]']";
    assert_eq!(Folder::new().write("p.toml", text).last("p.toml")["status"], "unsatisfiable");
}

#[test]
fn distances_that_overload_a_window_are_refuted_without_search() {
    let text = "variables.t = { index = '1..20', domain = '0..1899' }\n\
                constraints.apart = 'abs(t[i] - t[j]) >= 100 for i in 1..20, j in 1..20 if i < j'";
    let last = Folder::new().write("p.toml", text).last("p.toml --threads 1 --stats");
    assert!(last["status"] == "unsatisfiable" && last["stats"]["conflicts"].as_u64().unwrap() < 100, "{last}");
}
