//! The model that is left when most variables keep their values in an assignment. It has only the terms that depend on
//! a free variable, so making it, and searching it, costs little however large the whole model is.

use super::{
    Arithmetic, Builder, Declared, Gather, IntSet, Keys, Member, Model, Node, Objective, TermId, UNDEFINED, VarId,
    value_of,
};
use crate::base::source::Span;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::sync::Arc;

/// What is worked out once for all the submodels of a model.
pub struct Submodels {
    model: Arc<Model>,
    /// The terms that read each term, side by side. Those of a term start at its entry in `first_users`.
    users: Vec<TermId>,
    first_users: Vec<u32>,
    variable_terms: Vec<Option<TermId>>,
    is_required: Vec<bool>,
}

struct Rewriter<'v> {
    builder: Builder,
    value: &'v dyn Fn(TermId) -> i128,
    /// What each term that depends on a free variable has become.
    images: FxHashMap<TermId, TermId>,
}

impl Submodels {
    pub fn new(model: &Arc<Model>) -> Self {
        let (terms, used) = (&model.terms, model.used_terms());
        let mut first_users = vec![0; terms.count() + 1];
        let mut variable_terms = vec![None; model.variable_count()];
        for &term in &used {
            terms[term].each_operand(|operand| first_users[operand.index()] += 1);
            if let Some(variable) = terms.as_variable(term) {
                variable_terms[variable] = Some(term);
            }
        }
        (1..first_users.len()).for_each(|place| first_users[place] += first_users[place - 1]);
        let mut users = vec![TermId::FALSE; first_users[terms.count()] as usize];
        for &term in &used {
            terms[term].each_operand(|operand| {
                first_users[operand.index()] -= 1;
                users[first_users[operand.index()] as usize] = term;
            });
        }
        let mut is_required = vec![false; terms.count()];
        let required = model.instances.iter().map(|instance| &instance.term).chain(&model.axioms);
        required.for_each(|truth| is_required[truth.index()] = true);
        Submodels { model: model.clone(), users, first_users, variable_terms, is_required }
    }

    pub fn users(&self, term: TermId) -> &[TermId] {
        &self.users[self.first_users[term.index()] as usize..self.first_users[term.index() + 1] as usize]
    }

    /// `None` if no rule or cost reads the variable.
    pub fn term_of(&self, variable: VarId) -> Option<TermId> {
        self.variable_terms[variable]
    }

    /// Turns the values of the terms under the assignment `old` into those under `new`, and gives the work that this
    /// took. Both `values` and `old` are empty at first.
    pub fn update(&self, values: &mut Vec<i128>, old: &[i64], new: &[i64]) -> usize {
        let terms = &self.model.terms;
        let evaluate = |term: TermId, values: &[i128]| value_of(&terms[term], |it| values[it.index()], |it| new[it]);
        if values.is_empty() {
            terms.ids().for_each(|term| values.push(evaluate(term, values)));
            return self.users.len() + terms.count();
        }
        let changed = (0..new.len()).filter(|variable| old[*variable] != new[*variable]);
        let mut todo = BTreeSet::from_iter(changed.filter_map(|variable| self.term_of(variable)));
        let mut work = new.len() / 8;
        while let Some(term) = todo.pop_first() {
            terms[term].each_operand(|_| work += 1);
            let value = evaluate(term, values);
            if std::mem::replace(&mut values[term.index()], value) != value {
                work += 3 * self.users(term).len();
                todo.extend(self.users(term));
            }
        }
        work
    }

    /// The submodel whose variables are `free`, which must be rising, and the operands that were read to make it. `value`
    /// gives each term under the assignment. The instances that read no free variable are taken to hold.
    pub fn of(&self, free: &[VarId], value: &dyn Fn(TermId) -> i128) -> (Model, usize) {
        let model = &*self.model;
        let mut rewriter = Rewriter { builder: Builder::default(), value, images: FxHashMap::default() };
        rewriter.declare(model, free);
        rewriter.builder.constraint("".into(), None, Span::default(), Vec::new());
        let mut todo = BinaryHeap::from_iter(free.iter().filter_map(|variable| self.term_of(*variable)).map(Reverse));
        let mut work = 0;
        while let Some(Reverse(term)) = todo.pop() {
            let image = match model.terms.as_variable(term) {
                Some(variable) => rewriter.builder.variable(free.partition_point(|other| *other < variable)),
                None => rewriter.rewrite(&model.terms[term]),
            };
            model.terms[term].each_operand(|_| work += 1);
            if self.is_required[term.index()] {
                rewriter.builder.instance(image);
            }
            // A term that has folded to the value that it had is as good as one that reads no free variable.
            if rewriter.builder.terms.as_constant(image) != Some(value(term)) {
                rewriter.images.insert(term, image);
                let is_new = |user: &&TermId| rewriter.images.insert(**user, TermId::FALSE).is_none();
                todo.extend(self.users(term).iter().filter(is_new).copied().map(Reverse));
            } else {
                rewriter.images.remove(&term);
            }
        }
        for objective in &model.objectives {
            let cost = rewriter.image(objective.cost);
            let defined = rewriter.builder.terms.bounds(cost).partial.then(|| rewriter.add(Node::Defined(cost)));
            rewriter.builder.add_objective(Objective { cost, defined, ..objective.clone() });
        }
        (rewriter.builder.finish(), work)
    }
}

impl Rewriter<'_> {
    fn declare(&mut self, model: &Model, free: &[VarId]) {
        for alike in free.chunk_by(|a, b| model.owners[*a] == model.owners[*b]) {
            let array = model.array_of(alike[0]);
            self.builder.declare(Declared {
                name: array.name.clone(),
                rank: array.rank,
                hidden: array.hidden,
                axes: vec![(Keys::LIST, alike.len())],
                kind: array.kind,
                domain: array.domain.clone(),
            });
        }
    }

    fn image(&mut self, term: TermId) -> TermId {
        self.images.get(&term).copied().unwrap_or_else(|| match (self.value)(term) {
            UNDEFINED => self.undefined(),
            value => self.builder.constant(value),
        })
    }

    fn undefined(&mut self) -> TermId {
        self.add(Node::Arithmetic(Arithmetic::FloorDivide, TermId::TRUE, TermId::FALSE))
    }

    fn constant(&self, image: TermId) -> Option<i128> {
        self.builder.terms.as_constant(image)
    }

    fn add(&mut self, node: Node) -> TermId {
        let term = self.builder.term(node).expect("fixing variables makes no term larger");
        let bounds = self.builder.terms.bounds(term);
        if bounds.low == bounds.high && !bounds.partial { self.builder.constant(bounds.low) } else { term }
    }

    fn rewrite(&mut self, node: &Node) -> TermId {
        match node {
            Node::Sum(parts) => return self.sum(parts),
            Node::Element(key, options) if !self.images.contains_key(key) => {
                let place = options.binary_search_by_key(&(self.value)(*key), |(code, _)| (*code).into());
                return if let Ok(place) = place { self.image(options[place].1) } else { self.undefined() };
            }
            _ => {}
        }
        match node.with_operands(&mut |operand| self.image(operand)) {
            Node::All(parts) if parts.contains(&TermId::FALSE) => TermId::FALSE,
            Node::Any(parts) if parts.contains(&TermId::TRUE) => TermId::TRUE,
            Node::All(parts) => self.builder.all(parts),
            Node::Any(parts) => self.builder.any(parts),
            Node::Not(inner) => self.builder.not(inner),
            Node::If(TermId::TRUE, chosen, _) | Node::If(TermId::FALSE, _, chosen) => chosen,
            Node::Lookup(keys, matrix)
                if let Some(fixed) = (0..2).find(|side| self.constant(keys[*side]).is_some()) =>
            {
                let own = self.constant(keys[fixed]).unwrap_or(0);
                let cell =
                    |code: i64| if fixed == 0 { matrix.get(own, code.into()) } else { matrix.get(code.into(), own) };
                let option = |code: &i64| Some((*code, self.builder.constant(cell(*code)?.into())));
                let options: Box<[_]> = matrix.keys[1 - fixed].iter().filter_map(option).collect();
                if options.is_empty() { self.undefined() } else { self.add(Node::Element(keys[1 - fixed], options)) }
            }
            Node::Gather(gather, members) => self.gather(gather, &members),
            node => self.add(node),
        }
    }

    fn sum(&mut self, parts: &[(i64, TermId)]) -> TermId {
        let (mut open, mut constant) = (Vec::new(), 0);
        for &(factor, part) in parts {
            let image = self.images.get(&part).copied();
            match image.map_or(Some((self.value)(part)), |image| self.constant(image)) {
                Some(UNDEFINED) => return self.undefined(),
                Some(value) => constant += i128::from(factor) * value,
                None => open.extend(image.map(|image| (factor, image))),
            }
        }
        if constant != 0 || open.is_empty() {
            open.push((1, self.builder.constant(constant)));
        }
        if let [(1, only)] = *open { only } else { self.add(Node::Sum(open.into())) }
    }

    /// The constant members of a maximum or a minimum become one. Those of an `all_different` become values that the
    /// others must avoid.
    fn gather(&mut self, gather: Gather, members: &[Member]) -> TermId {
        let (mut open, mut fixed) = (Vec::new(), Vec::new());
        for member in members.iter().filter(|member| member.when != TermId::FALSE) {
            let value = self.constant(member.value).and_then(|value| i32::try_from(value).ok());
            match value.filter(|_| member.when == TermId::TRUE) {
                Some(value) => fixed.push(i64::from(value)),
                None => open.push(*member),
            }
        }
        let taken = IntSet::from_iter(fixed.iter().copied());
        let kept = match gather {
            _ if fixed.is_empty() => Vec::new(),
            Gather::Min => vec![taken.min()],
            Gather::Max => vec![taken.max()],
            Gather::CountDistinct => taken.values().collect(),
            Gather::AllDifferent if taken.size() < fixed.len() as u64 => return TermId::FALSE,
            Gather::AllDifferent => {
                let taken = Arc::new(taken);
                let mut parts = vec![self.add(Node::Gather(gather, open.clone().into()))];
                for member in open {
                    let is_taken = self.add(Node::Within(member.value, taken.clone()));
                    let clashes = self.builder.all([member.when, is_taken]);
                    parts.push(self.builder.not(clashes));
                }
                return self.builder.all(parts);
            }
        };
        open.extend(
            kept.into_iter().map(|value| Member { value: self.builder.constant(value.into()), when: TermId::TRUE }),
        );
        self.add(Node::Gather(gather, open.into()))
    }
}
