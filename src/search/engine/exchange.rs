//! Clause sharing: engines that began with the same variables and constraints pass each other their short nogoods.

use super::Engine;
use super::fact::Fact;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

/// A nogood with more glue or more facts is not shared, since it seldom helps a search in another part of the tree.
const MOST_GLUE: u32 = 4;
const MOST_FACTS: usize = 24;
/// The most nogoods that the board holds. An engine that falls further behind misses the oldest.
const MOST_KEPT: usize = 20_000;

#[derive(Default)]
pub struct Exchange(Mutex<Board>);

#[derive(Default)]
struct Board {
    posts: VecDeque<Post>,
    dropped: usize,
    members: usize,
}

struct Post {
    sender: usize,
    glue: u32,
    clause: Box<[Fact]>,
}

pub struct Membership {
    exchange: Arc<Exchange>,
    number: usize,
    /// The number of variables that all members have in common. A nogood over any later variable is not shared.
    common: usize,
    /// How many posts this member has read or missed, counting those since dropped from the board.
    seen: usize,
}

impl Membership {
    pub fn offer(&self, clause: &[Fact], glue: u32) {
        if glue <= MOST_GLUE
            && clause.len() <= MOST_FACTS
            && clause.iter().all(|fact| fact.view.variable() < self.common)
        {
            let mut board = self.exchange.0.lock().expect("no thread panics");
            board.posts.push_back(Post { sender: self.number, glue, clause: clause.into() });
            if board.posts.len() > MOST_KEPT {
                board.posts.pop_front();
                board.dropped += 1;
            }
        }
    }
}

impl Engine {
    /// Starts sharing nogoods through `exchange`. Every member must have been built by the same steps up to here, so
    /// that variables mean the same in each. Afterwards it may add only constraints that hold in all the solutions that
    /// are still wanted.
    pub fn join(&mut self, exchange: &Arc<Exchange>) {
        let mut board = exchange.0.lock().expect("no thread panics");
        board.members += 1;
        let common = self.store.variable_count();
        self.membership = Some(Membership { exchange: exchange.clone(), number: board.members, common, seen: 0 });
    }

    /// At the root, in an engine with a relaxation: shares the variables that have been fixed, as unit clauses. The
    /// other engines could not derive them as cheaply.
    pub(super) fn share_fixings(&self) {
        if let Some(membership) =
            self.membership.as_ref().filter(|_| self.has_lp_branching() && self.statistics.nodes > 0)
        {
            for event in self.store.trail.iter().filter(|event| self.store.fixed(event.fact.as_int()).is_some()) {
                membership.offer(&[event.fact], 1);
            }
        }
    }

    /// Adds the nogoods that other members have posted since the last call, which backtracks to the root if there are
    /// any. Returns their total length.
    pub(super) fn import(&mut self) -> usize {
        let Some(own) = &mut self.membership else { return 0 };
        let board = own.exchange.0.lock().expect("no thread panics");
        let unseen = board.posts.range(own.seen.saturating_sub(board.dropped)..);
        let news: Vec<_> =
            unseen.filter(|post| post.sender != own.number).map(|post| (post.clause.clone(), post.glue)).collect();
        own.seen = board.dropped + board.posts.len();
        drop(board);
        for (clause, glue) in &news {
            self.add_at_root(clause.iter().copied(), *glue);
        }
        news.iter().map(|(clause, _)| clause.len()).sum()
    }
}
