//! Orders in which to sweep the variables. A good one keeps few rules half decided at any time.

/// Some orders to choose from, given the variables of each rule. Variables are numbered from 0.
pub fn candidates(variables: usize, scopes: &[Vec<usize>]) -> [Vec<usize>; 3] {
    let mut rules_of = vec![Vec::new(); variables];
    for (rule, scope) in scopes.iter().enumerate() {
        for variable in scope {
            rules_of[*variable].push(rule);
        }
    }
    // Start from where another breadth-first search ends, at the rim of the constraint graph. That keeps the levels
    // narrow, as in Cuthill-McKee ordering.
    let rim = breadth_first(0, scopes, &rules_of).last().copied().unwrap_or(0);
    [(0..variables).collect(), by_first_mention(variables, scopes), breadth_first(rim, scopes, &rules_of)]
}

/// An order in the making, which takes each variable once.
struct Order {
    placed: Vec<usize>,
    is_placed: Vec<bool>,
}

impl Order {
    fn new(variables: usize) -> Order {
        Order { placed: Vec::new(), is_placed: vec![false; variables] }
    }

    fn place(&mut self, variable: usize) {
        if !self.is_placed[variable] {
            self.is_placed[variable] = true;
            self.placed.push(variable);
        }
    }
}

/// The variables in the order in which the rules first mention them. Those that are in no rule come last.
fn by_first_mention(variables: usize, scopes: &[Vec<usize>]) -> Vec<usize> {
    let mut order = Order::new(variables);
    for variable in scopes.iter().flatten().copied().chain(0..variables) {
        order.place(variable);
    }
    order.placed
}

fn breadth_first(start: usize, scopes: &[Vec<usize>], rules_of: &[Vec<usize>]) -> Vec<usize> {
    let mut order = Order::new(rules_of.len());
    let mut is_opened = vec![false; scopes.len()];
    let mut next = 0;
    for seed in (start..rules_of.len()).chain(0..start) {
        order.place(seed);
        while let Some(&variable) = order.placed.get(next) {
            next += 1;
            for &rule in &rules_of[variable] {
                if !is_opened[rule] {
                    is_opened[rule] = true;
                    for &neighbour in &scopes[rule] {
                        order.place(neighbour);
                    }
                }
            }
        }
    }
    order.placed
}
