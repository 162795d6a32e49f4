//! Texts and names.

use super::Span;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;

/// A text in NFC that remembers where it was written. The place has no part in comparisons.
#[derive(Clone, Debug)]
pub struct Text(Arc<Written>);

#[derive(Debug)]
struct Written {
    text: Box<str>,
    origin: Option<Span>,
    culprit: Option<Text>,
}

impl Text {
    pub fn new(text: &str, origin: Option<Span>) -> Self {
        Self::blaming(text, origin, None)
    }

    /// A cell that would be a number, were it not for the `culprit` in its column.
    pub fn blaming(text: &str, origin: Option<Span>, culprit: Option<Text>) -> Self {
        let text = if text.is_ascii() { text.into() } else { text.nfc().collect() };
        Text(Arc::new(Written { text, origin, culprit }))
    }

    pub fn origin(&self) -> Option<Span> {
        self.0.origin
    }

    pub fn culprit(&self) -> Option<&Text> {
        self.0.culprit.as_ref()
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Text::new(text, None)
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0.text
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Text {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}
