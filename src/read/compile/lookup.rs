//! Constants under two variable keys, as in `dist[a, b]`. The first such term is built as a choice among choices. If
//! all its options turn out to be constants, they become one `Matrix`, which later terms on the same table share.

use super::evaluator::Evaluator;
use super::faults::Evaluated;
use crate::model::{Matrix, Node, Symbolic, TermId};
use crate::read::value::{Collection, Value};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// All that decides which matrix a lookup reads.
#[derive(PartialEq, Eq, Hash)]
pub struct Site {
    address: usize,
    /// Each key without its term. For a plain variable, also its array, whose domain limits the keys that are read.
    keys: [(Symbolic, Option<u32>); 2],
    /// The constant keys that follow, as in `legs[a, b].Minutes`.
    field: Vec<Value>,
}

pub struct KnownMatrix {
    /// Keeps the address in the `Site` from being used again.
    _table: Arc<Collection>,
    matrix: Arc<Matrix>,
    like: Symbolic,
}

pub type Matrices = FxHashMap<Site, KnownMatrix>;

impl Evaluator<'_> {
    /// The value of `table` under two variable keys and then `field`. `spell_out` builds it option by option.
    pub fn lookup(
        &mut self,
        table: &Arc<Collection>,
        keys: [Symbolic; 2],
        field: Vec<Value>,
        spell_out: impl FnOnce(&mut Self) -> Evaluated<Value>,
    ) -> Evaluated<Value> {
        let described = |key: Symbolic| {
            let array = self.model.terms.as_variable(key.term).map(|variable| self.model.owners[variable]);
            (Symbolic { term: TermId::FALSE, ..key }, array)
        };
        let site = Site { address: Arc::as_ptr(table) as usize, keys: keys.map(described), field };
        let keys = keys.map(|key| key.term);
        let (matrix, like) = match self.matrices.get(&site) {
            Some(known) => (known.matrix.clone(), known.like),
            None => {
                let spelled = spell_out(self)?;
                let Value::Term(like) = spelled else { return Ok(spelled) };
                let Some(matrix) = self.as_matrix(like.term, keys).map(Arc::new) else { return Ok(spelled) };
                self.matrices.insert(site, KnownMatrix { _table: table.clone(), matrix: matrix.clone(), like });
                (matrix, like)
            }
        };
        let found = Value::Term(Symbolic { term: self.node(Node::Lookup(keys, matrix))?, ..like });
        self.note_chosen_twins(&found, &[Value::Term(like)]);
        Ok(found)
    }

    /// The matrix of a term that picks a row by one key and then a constant by the other, if the rows have the same
    /// keys.
    fn as_matrix(&self, term: TermId, [row_key, column_key]: [TermId; 2]) -> Option<Matrix> {
        let terms = &self.model.terms;
        let options = |term: TermId, key: TermId| match &terms[term] {
            Node::Element(own, options) if *own == key => Some(options),
            _ => None,
        };
        let codes = |options: &[(i64, TermId)]| Vec::from_iter(options.iter().map(|(code, _)| *code));
        let rows = options(term, row_key)?;
        let columns = codes(options(rows.first()?.1, column_key)?);
        let mut cells = Vec::new();
        for (_, row) in rows {
            for (_, cell) in options(*row, column_key).filter(|row| codes(row) == columns)? {
                cells.push(terms.as_constant(*cell)?.try_into().ok()?);
            }
        }
        Matrix::new([codes(rows), columns], cells)
    }
}
