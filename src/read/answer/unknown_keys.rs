//! The keys that an answer has for one array, and that the array lacks.

use super::{Answer, add_misfit};
use crate::base::diagnostic::Diagnostic;
use crate::base::moment::Moment;
use crate::model::{Array, Key};

#[derive(Default)]
pub struct UnknownKeys {
    misfits: Vec<Diagnostic>,
    /// Whether some key cannot just be outdated: it belongs to another axis, or is not a date on an axis of dates.
    is_any_misplaced: bool,
}

impl UnknownKeys {
    pub fn add(&mut self, array: &Array, axis: usize, key: &str, misfit: impl FnOnce() -> Diagnostic) {
        let (own_keys, length) = &array.axes[axis];
        let holds_dates = *length > 0 && Moment::is_spelled_by(&own_keys.key(0).to_string());
        let read = Key::read(&key.into());
        let is_on_another_axis = array.axes.iter().any(|(keys, length)| keys.place(&read, *length).is_some());
        self.is_any_misplaced |= is_on_another_axis || holds_dates && !Moment::is_spelled_by(key);
        add_misfit(&mut self.misfits, misfit);
    }

    /// Adds the diagnostics to the answer. If no cell was matched and a key is misplaced, then the axes are swapped or
    /// the dates unreadable. The whole array would be lost, so that is reported as a stray.
    pub fn hand_to(self, answer: &mut Answer, has_known_cell: bool) {
        if has_known_cell || !self.is_any_misplaced {
            answer.unknown_keys.extend(self.misfits);
        } else if let Some(mut first) = self.misfits.into_iter().next() {
            first.message += ", and none of its values has a place";
            answer.strays.push(first);
        }
    }
}
