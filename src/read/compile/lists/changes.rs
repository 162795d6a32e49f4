//! What `--near` counts in lists: the values that have another list, or another value before them.

use crate::model::{Lists, TermId, VarId};
use crate::read::answer::GivenLists;
use crate::read::compile::evaluator::Evaluator;
use crate::read::compile::faults::Evaluated;
use crate::read::value::Value;

impl Evaluator<'_> {
    /// For each value that the earlier answer speaks of: its successor's variable, where it stood, and the truth that
    /// it has moved.
    pub fn moves_from(&mut self, lists: &Lists, given: &GivenLists) -> Evaluated<Vec<(VarId, Value, TermId)>> {
        let mut moves = Vec::new();
        for (node, variable) in lists.next.clone().take(lists.value_count).enumerate() {
            let placing = given.placings[node].clone();
            let has_moved = match &placing {
                None if lists.is_optional && given.is_whole => self.model.is_listed(lists, node),
                None => continue,
                Some((list, before)) => {
                    let source = before.as_ref().map_or(Some(lists.head(*list)), |before| lists.node_of(before));
                    let source = source.filter(|source| *source != node);
                    let follows = source.map_or(TermId::FALSE, |it| self.model.has_code(lists.next.start + it, node));
                    let is_here =
                        if lists.labels.is_empty() { TermId::TRUE } else { self.holds_node(lists, *list, node) };
                    let has_stayed = self.all([follows, is_here])?;
                    self.not(has_stayed)?
                }
            };
            moves.push((variable, lists.described(placing), has_moved));
        }
        Ok(moves)
    }
}
