//! Short nogoods, passed among engines that began with the same variables and constraints.

use super::Engine;
use super::fact::Fact;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

/// A nogood that spans more levels, or has more facts, seldom helps a search that is elsewhere.
const MOST_GLUE: u32 = 4;
const MOST_FACTS: usize = 24;
/// An engine that falls further behind misses the oldest.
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
    /// The variables that all members have.
    common: usize,
    /// How many posts it has seen, the dropped ones too.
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
    /// Every member must have been built by the same steps up to here, and may add only what holds in all the
    /// solutions that are still wanted.
    pub fn join(&mut self, exchange: &Arc<Exchange>) {
        let mut board = exchange.0.lock().expect("no thread panics");
        board.members += 1;
        let common = self.store.variable_count();
        self.membership = Some(Membership { exchange: exchange.clone(), number: board.members, common, seen: 0 });
    }

    /// At the root. What a relaxation has fixed, no other engine could find out so cheaply.
    pub(super) fn share_fixings(&self) {
        if let Some(membership) =
            self.membership.as_ref().filter(|_| self.has_lp_branching() && self.statistics.nodes > 0)
        {
            for event in self.store.trail.iter().filter(|event| self.store.fixed(event.fact.as_int()).is_some()) {
                membership.offer(&[event.fact], 1);
            }
        }
    }

    /// Takes in what the others have posted, and says how many facts that was.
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
