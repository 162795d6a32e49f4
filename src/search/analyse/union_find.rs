//! Disjoint sets of variables.

pub struct UnionFind(Vec<usize>);

impl UnionFind {
    pub fn new(count: usize) -> Self {
        UnionFind((0..count).collect())
    }

    /// The representative of a member's set, which is its least member.
    pub fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, members: impl IntoIterator<Item = usize>) {
        let mut members = members.into_iter();
        let Some(first) = members.next() else { return };
        for member in members {
            let (a, b) = (self.root(first), self.root(member));
            self.0[a.max(b)] = a.min(b);
        }
    }
}
