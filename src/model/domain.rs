//! A variable's values as declared, in their order.

use super::{FastSet, IntSet, Progression};
use crate::base::text::Text;
use std::sync::Arc;

/// No variable's value is further from zero, so that the sum or difference of two fits in 64 bits.
pub const LARGEST_VALUE: i64 = 4 * 10i64.pow(18);

#[derive(Clone, Debug)]
pub struct Domain {
    order: Order,
    /// The same values, sorted.
    pub set: IntSet,
    /// For a domain of texts, each one as this domain spells it, in order. Another domain may spell the same moment
    /// differently.
    spellings: Arc<[Text]>,
    /// A number is its code divided by this. It is above 1 only where a decimal is listed.
    pub scale: i64,
}

#[derive(Clone, Debug)]
enum Order {
    Range(Progression),
    Listed(Arc<FastSet<i64>>),
}

impl Domain {
    pub fn range(range: Progression) -> Self {
        Domain { order: Order::Range(range), set: IntSet::progression(range), spellings: [].into(), scale: 1 }
    }

    pub fn listed(values: FastSet<i64>) -> Self {
        Domain {
            set: values.iter().copied().collect(),
            order: Order::Listed(Arc::new(values)),
            spellings: [].into(),
            scale: 1,
        }
    }

    /// Numerators over one denominator.
    pub fn of_decimals(numerators: FastSet<i64>, scale: i64) -> Self {
        Domain { scale, ..Domain::listed(numerators) }
    }

    /// Texts with their codes. Of two with one code, the first counts.
    pub fn of_texts(mut texts: Vec<(i64, Text)>) -> Self {
        let mut codes = FastSet::default();
        texts.retain(|(code, _)| codes.insert(*code));
        Domain { spellings: texts.into_iter().map(|(_, text)| text).collect(), ..Domain::listed(codes) }
    }

    pub fn spellings(&self) -> &[Text] {
        &self.spellings
    }

    pub fn spelling(&self, code: i64) -> Option<&Text> {
        self.spellings.get(self.position(code)?)
    }

    pub fn size(&self) -> usize {
        match &self.order {
            Order::Range(range) => range.length,
            Order::Listed(values) => values.len(),
        }
    }

    pub fn value(&self, place: usize) -> i64 {
        match &self.order {
            Order::Range(range) => range.get(place),
            Order::Listed(values) => values[place],
        }
    }

    pub fn values(&self) -> impl Iterator<Item = i64> {
        (0..self.size()).map(|place| self.value(place))
    }

    pub fn position(&self, value: i64) -> Option<usize> {
        match &self.order {
            Order::Range(range) => range.position(value),
            Order::Listed(values) => values.get_index_of(&value),
        }
    }
}
