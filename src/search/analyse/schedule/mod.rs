//! Reads a problem as a schedule: tasks that wait for each other, and resources that they share. Lengths, needs and
//! lags may depend on other variables, such as a choice of machine. What does not fit is left over as a smaller problem.

mod times;

use super::{LinearForm, Problem, Rule};
use crate::model::{Gather, Global, IntSet, Node, TermId, Terms, VarId};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use times::{Moment, Times};

/// No time or amount is further from zero, so that no sum of them along a schedule overflows.
const LARGEST: i128 = 1 << 38;

/// A number that does not depend on any time, by its place in `ScheduleShape::amounts`.
pub type Amount = u32;

#[derive(Default)]
pub struct ScheduleShape {
    pub tasks: Vec<Task>,
    pub amounts: Vec<LinearForm>,
    pub resources: Vec<Resource>,
    /// The cost includes this times the latest of the tasks' `ends`. It is 0 if there are none.
    pub makespan_factor: i64,
    /// Variables that are a task's start plus an amount.
    pub derived: Vec<(VarId, u32, Amount)>,
}

pub struct Task {
    /// A task that starts at a constant has none.
    pub variable: Option<VarId>,
    /// The starts that its variable allows.
    pub starts: IntSet,
    /// It starts no earlier than each release and no later than each deadline.
    pub releases: Vec<Amount>,
    pub deadlines: Vec<Amount>,
    /// Its start plus each of these counts towards the makespan.
    pub ends: Vec<Amount>,
    /// The tasks that it starts at least a lag after, and those that start at least a lag after it. No lag is negative.
    pub links: [Vec<(u32, Amount)>; 2],
    pub usages: Vec<Usage>,
    pub pairs: Vec<Pair>,
}

impl Task {
    fn new(variable: Option<VarId>, starts: IntSet) -> Task {
        let [releases, deadlines, ends] = [const { Vec::new() }; 3];
        Task {
            variable,
            starts,
            releases,
            deadlines,
            ends,
            links: Default::default(),
            usages: Vec::new(),
            pairs: Vec::new(),
        }
    }
}

pub struct Resource {
    pub capacity: Amount,
    /// Whether it takes one task at a time.
    pub is_machine: bool,
}

/// A task takes `need` of a resource for `length`, from `offset` after its start.
#[derive(Clone, Copy)]
pub struct Usage {
    pub resource: u32,
    pub offset: Amount,
    pub length: Amount,
    pub need: Amount,
}

/// Unless `excuse` is positive, a task starts `lags[0]` or more after the other, or the other `lags[1]` or more after it.
#[derive(Clone, Copy)]
pub struct Pair {
    pub other: u32,
    pub lags: [Amount; 2],
    pub excuse: Amount,
}

/// A schedule, and the rules and the part of the cost that it does not cover.
pub struct Scheduling {
    pub shape: ScheduleShape,
    pub rest: Problem,
    pub rest_of_cost: LinearForm,
}

struct Reader<'p> {
    problem: &'p Problem,
    times: Times,
    shape: ScheduleShape,
    known_amounts: FxHashMap<(Vec<(i128, TermId)>, i128), Amount>,
}

impl Scheduling {
    /// `None` unless some resource is shared, and the tasks can be put in an order of precedence.
    pub fn of(problem: &Problem, cost: &LinearForm) -> Option<Scheduling> {
        let times = Times::of(problem)?;
        let mut reader =
            Reader { problem, times, shape: ScheduleShape::default(), known_amounts: FxHashMap::default() };
        reader.add_tasks()?;
        let rules = Vec::from_iter(problem.rules.iter().filter(|rule| reader.add_rule(rule).is_none()).cloned());
        let parts = cost.parts.iter().copied().filter(|part| reader.add_makespan(*part).is_none()).collect();
        let shape = reader.shape;
        let is_shared = !shape.resources.is_empty() || shape.tasks.iter().any(|task| !task.pairs.is_empty());
        (is_shared && shape.in_order(0, |_| 0).len() == shape.tasks.len()).then(|| Scheduling {
            shape,
            rest: problem.with_rules(rules),
            rest_of_cost: LinearForm { parts, constant: cost.constant },
        })
    }
}

impl ScheduleShape {
    /// The tasks in an order of precedence, or with a `side` of 1 in the reverse of one. Of those that could come next,
    /// the one with the least key does. Tasks that wait for each other in a circle are missing.
    pub fn in_order(&self, side: usize, key: impl Fn(u32) -> i64) -> Vec<u32> {
        let mut waiting = Vec::from_iter(self.tasks.iter().map(|task| task.links[side].len()));
        let entry = |task: u32| Reverse((key(task), task));
        let free = (0..self.tasks.len() as u32).filter(|task| waiting[*task as usize] == 0);
        let mut ready = BinaryHeap::from_iter(free.map(entry));
        let mut order = Vec::with_capacity(self.tasks.len());
        while let Some(Reverse((_, task))) = ready.pop() {
            order.push(task);
            for (later, _) in &self.tasks[task as usize].links[1 - side] {
                waiting[*later as usize] -= 1;
                ready.extend((waiting[*later as usize] == 0).then(|| entry(*later)));
            }
        }
        order
    }

    /// The variables whose values follow from the schedule.
    pub fn variables(&self) -> Vec<VarId> {
        self.tasks.iter().filter_map(|task| task.variable).chain(self.derived.iter().map(|it| it.0)).collect()
    }
}

fn constant(value: impl Into<i128>) -> LinearForm {
    LinearForm { parts: Vec::new(), constant: value.into() }
}

impl Reader<'_> {
    fn add_tasks(&mut self) -> Option<()> {
        for &variable in &self.times.starts {
            (self.problem.magnitude(variable) < LARGEST).then_some(())?;
            self.shape.tasks.push(Task::new(Some(variable), self.problem.domains[variable].clone()));
        }
        for (variable, Moment { task, lag }) in self.times.derived.clone() {
            let domain = &self.problem.domains[variable];
            let [release, deadline] = [domain.min(), domain.max()].map(|end| constant(end).plus(-1, &lag));
            let [release, deadline, lag] = [self.amount(release)?, self.amount(deadline)?, self.amount(lag)?];
            self.shape.tasks[task as usize].releases.push(release);
            self.shape.tasks[task as usize].deadlines.push(deadline);
            self.shape.derived.push((variable, task, lag));
        }
        Some(())
    }

    /// The least value of a form, if it is always defined, free of times and not too large.
    fn least(&self, form: &LinearForm) -> Option<i128> {
        let terms = &self.problem.model.terms;
        let is_plain = |(_, term): &(i128, TermId)| !terms.bounds(*term).partial && !self.times.is_read_by(*term);
        let (low, high) = LinearForm::reach(&form.parts, terms).filter(|_| form.parts.iter().all(is_plain))?;
        ((low + form.constant).abs().max((high + form.constant).abs()) < LARGEST).then_some(low + form.constant)
    }

    fn amount(&mut self, form: LinearForm) -> Option<Amount> {
        self.least(&form)?;
        let fresh = self.shape.amounts.len() as Amount;
        let amount = *self.known_amounts.entry((form.parts.clone(), form.constant)).or_insert(fresh);
        self.shape.amounts.extend((amount == fresh).then_some(form));
        Some(amount)
    }

    fn form(&self, parts: &[(i128, TermId)]) -> Option<LinearForm> {
        let terms = &self.problem.model.terms;
        LinearForm::of(terms, parts).filter(|_| parts.iter().all(|(_, term)| !terms.bounds(*term).partial))
    }

    /// A length, a need or a capacity, which must never be negative.
    fn size(&mut self, term: TermId) -> Option<Amount> {
        self.amount(self.form(&[(1, term)]).filter(|form| self.least(form) >= Some(0))?)
    }

    /// A term as a task's start plus an amount. A constant becomes a task of its own.
    fn moment(&mut self, term: TermId) -> Option<(u32, Amount)> {
        let (starts, lag) = self.times.split(&self.form(&[(1, term)])?, self.problem);
        match *starts {
            [(task, 1)] => Some((task, self.amount(lag)?)),
            [] if lag.parts.is_empty() => {
                let lag = self.amount(lag)?;
                self.shape.tasks.push(Task::new(None, IntSet::single(0)));
                Some((self.shape.tasks.len() as u32 - 1, lag))
            }
            _ => None,
        }
    }

    /// Says whether every schedule now keeps the rule. A rule that is only partly understood still guides the tasks.
    fn add_rule(&mut self, rule: &Rule) -> Option<()> {
        let terms = &self.problem.model.terms;
        match rule {
            Rule::Linear { parts, low, high } => {
                let (least, most) = LinearForm::reach(parts, terms)?;
                let sum = LinearForm { parts: parts.clone(), constant: 0 };
                let sides =
                    [(*high < most, constant(-high).plus(1, &sum)), (least < *low, constant(*low).plus(-1, &sum))];
                let missed = sides.iter().filter(|(applies, form)| *applies && self.at_most_zero(form).is_none());
                (missed.count() == 0).then_some(())
            }
            Rule::Other(term, true) => match &terms[*term] {
                Node::Global(global) if let Global::Cumulative { tasks, capacity } = &**global => {
                    self.add_resource(tasks, *capacity)
                }
                Node::Any(_) => self.add_pair(*term),
                _ => None,
            },
            _ => None,
        }
    }

    fn at_most_zero(&mut self, form: &LinearForm) -> Option<()> {
        let (starts, lag) = self.times.split(form, self.problem);
        match *starts {
            [] if lag.parts.is_empty() => (lag.constant <= 0).then_some(())?,
            [(task, -1)] => self.amount(lag).map(|release| self.shape.tasks[task as usize].releases.push(release))?,
            [(task, 1)] => {
                let deadline = self.amount(constant(0).plus(-1, &lag))?;
                self.shape.tasks[task as usize].deadlines.push(deadline);
            }
            _ => {
                let ([first, second], lag) = self.precedence(form).filter(|(_, lag)| self.least(lag) >= Some(0))?;
                let lag = self.amount(lag)?;
                self.shape.tasks[second as usize].links[0].push((first, lag));
                self.shape.tasks[first as usize].links[1].push((second, lag));
            }
        }
        Some(())
    }

    /// `form <= 0` as two tasks, of which the second starts at least a lag after the first.
    fn precedence(&self, form: &LinearForm) -> Option<([u32; 2], LinearForm)> {
        let (starts, lag) = self.times.split(form, self.problem);
        let ([(first, 1), (second, -1)] | [(second, -1), (first, 1)]) = *starts else { return None };
        Some(([first, second], lag))
    }

    fn add_resource(&mut self, tasks: &[crate::model::Task], capacity: TermId) -> Option<()> {
        let resource = self.shape.resources.len() as u32;
        let mut usages = Vec::new();
        for task in tasks {
            let (own, offset) = self.moment(task.start)?;
            let usage = Usage { resource, offset, length: self.size(task.length)?, need: self.size(task.need)? };
            usages.extend((task.need != TermId::FALSE).then_some((own, usage)));
        }
        // A task's usages are fitted one by one, so two of them must not meet on one resource.
        usages.sort_by_key(|(task, _)| *task);
        usages.windows(2).all(|pair| pair[0].0 != pair[1].0).then_some(())?;
        let is_machine =
            capacity == TermId::TRUE && tasks.iter().all(|it| self.problem.model.terms.bounds(it.need).high <= 1);
        let capacity = self.size(capacity)?;
        self.shape.resources.push(Resource { capacity, is_machine });
        usages.into_iter().for_each(|(task, usage)| self.shape.tasks[task as usize].usages.push(usage));
        Some(())
    }

    /// `a + lag <= b or b + lag <= a`, with any other ways out that read no time.
    fn add_pair(&mut self, term: TermId) -> Option<()> {
        let terms = &self.problem.model.terms;
        let (orders, excuses): (Vec<_>, Vec<_>) =
            alternatives(terms, term).into_iter().partition(|it| self.times.is_read_by(*it));
        let [one, other] = *orders else { return None };
        let [one, other] = [one, other].map(|order| self.precedence(&LinearForm::excess(terms, order)?));
        let (([a, b], a_first), (reversed, b_first)) = one.zip(other)?;
        (reversed == [b, a]).then_some(())?;
        let excuse = self.amount(self.form(&Vec::from_iter(excuses.into_iter().map(|truth| (1, truth))))?)?;
        let (a_first, b_first) = (self.amount(a_first)?, self.amount(b_first)?);
        self.shape.tasks[a as usize].pairs.push(Pair { other: b, lags: [b_first, a_first], excuse });
        self.shape.tasks[b as usize].pairs.push(Pair { other: a, lags: [a_first, b_first], excuse });
        Some(())
    }

    /// Takes over a part of the cost that is the latest of some times. A single time counts if nothing waits for it and
    /// it uses nothing, as with a variable for the makespan.
    fn add_makespan(&mut self, (factor, term): (i128, TermId)) -> Option<()> {
        (self.shape.makespan_factor == 0 && (1..1 << 20).contains(&factor) && self.times.is_read_by(term))
            .then_some(())?;
        let ends: Vec<_> = match &self.problem.model.terms[term] {
            Node::Gather(Gather::Max, members) if members.iter().all(|member| member.when == TermId::TRUE) => {
                members.iter().map(|member| self.moment(member.value)).collect::<Option<_>>()?
            }
            _ => {
                let end = self.moment(term)?;
                let task = &self.shape.tasks[end.0 as usize];
                (task.usages.is_empty() && task.links[1].is_empty() && task.links[0].len() > 1).then(|| vec![end])?
            }
        };
        ends.into_iter().for_each(|(task, lag)| self.shape.tasks[task as usize].ends.push(lag));
        self.shape.makespan_factor = factor as i64;
        Some(())
    }
}

/// The parts of a disjunction, with those of any disjunction directly inside it.
fn alternatives(terms: &Terms, term: TermId) -> Vec<TermId> {
    let parts = |term: TermId| if let Node::Any(parts) = &terms[term] { parts.to_vec() } else { vec![term] };
    parts(term).into_iter().flat_map(parts).collect()
}
