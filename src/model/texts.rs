//! The numbers that stand for texts.

use super::FastSet;
use crate::base::text::Text;
use std::ops::Deref;

/// A text's code is its index. A cell of data shares the code of another spelling of itself, if there is only one such.
/// A cell with a date or time shares the code of any text for the same moment.
#[derive(Clone, Debug, Default)]
pub struct Texts {
    texts: FastSet<Text>,
    /// The codes of the texts that spell a moment, but are neither dated cells nor in ISO form.
    loose: Vec<usize>,
}

impl Texts {
    pub fn code(&self, text: &Text) -> Option<i64> {
        let loose = self.loose.iter().map(|code| (*code, &self.texts[*code]));
        // Two cells stay apart if a column has both spellings.
        let may_share = |code: &usize| {
            let both = [text, &self.texts[*code]];
            both.iter().any(|text| text.column().is_none()) || both.iter().all(|text| text.twin().is_none())
        };
        let code = self.texts.get_index_of(text).or_else(|| text.only_other_spelling(&self.texts).filter(may_share));
        let code = code.or_else(|| text.find_same_moment(|text| self.texts.get_full(text), loose));
        code.map(|code| code as i64)
    }

    pub fn add(&mut self, text: &Text) -> i64 {
        if let Some(code) = self.code(text) {
            // A dated cell takes over from its ISO text, so that other spellings find it too.
            if text.moment().is_some() && self.texts[code as usize].moment().is_none() && self.texts.contains(text) {
                self.texts.replace(text.clone());
            }
            return code;
        }
        if text.is_loose_moment() {
            self.loose.push(self.texts.len());
        }
        self.texts.insert_full(text.clone()).0 as i64
    }
}

impl Deref for Texts {
    type Target = FastSet<Text>;

    fn deref(&self) -> &FastSet<Text> {
        &self.texts
    }
}
