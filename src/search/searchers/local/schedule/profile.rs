//! The load on one resource over time, as a step function.

/// Each step is a time, and the load from then until the next. The first lies before any task.
#[derive(Clone)]
pub struct Profile(Vec<(i64, i64)>);

impl Default for Profile {
    fn default() -> Self {
        Profile(vec![(i64::MIN, 0)])
    }
}

impl Profile {
    pub fn clear(&mut self) {
        self.0.truncate(1);
    }

    /// The earliest time, from `start` on, at which the load stays at most `room` for `length`. `room` is not negative.
    pub fn fit(&self, mut start: i64, length: i64, room: i64, work: &mut usize) -> i64 {
        let first = self.step_at(start);
        let mut step = first;
        while step + 1 < self.0.len() && self.0[step].0 < start + length {
            if self.0[step].1 > room {
                start = self.0[step + 1].0;
            }
            step += 1;
        }
        *work += 4 + (step - first) / 2;
        start
    }

    pub fn add(&mut self, start: i64, length: i64, need: i64) {
        let mut step = self.step_at(start);
        if self.0[step].0 < start {
            self.0.insert(step + 1, (start, self.0[step].1));
            step += 1;
        }
        while self.0[step].0 < start + length {
            if self.0.get(step + 1).is_none_or(|(next, _)| *next > start + length) {
                self.0.insert(step + 1, (start + length, self.0[step].1));
            }
            self.0[step].1 += need;
            step += 1;
        }
    }

    fn step_at(&self, time: i64) -> usize {
        self.0.partition_point(|(own, _)| *own <= time) - 1
    }
}
