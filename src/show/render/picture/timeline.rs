//! Tasks along a time axis, as SVG.

use super::Timeline;
use crate::show::render::drawing::{Drawing, FAINT, INK, colour, label, line, rectangle, text_width, widest};

const WIDTH: f64 = 720.0;
const LANE: f64 = 34.0;
/// Leaves each tick room for its label.
const MOST_TICKS: u8 = 16;

/// The least of 1, 2, 5, 10, 20 and so on that covers `span` with few enough ticks.
fn time_between_ticks(span: f64) -> f64 {
    let power = 10f64.powf((span / f64::from(MOST_TICKS)).log10().floor().max(0.0));
    let candidates = [power, 2.0 * power, 5.0 * power];
    candidates.into_iter().find(|tick| span / tick <= MOST_TICKS.into()).unwrap_or(10.0 * power)
}

/// Like `time_between_ticks`, in steps that suit a clock.
fn minutes_between_ticks(span: f64) -> f64 {
    let tick = [1.0, 5.0, 10.0, 15.0, 30.0].into_iter().find(|tick| span / tick <= MOST_TICKS.into());
    tick.unwrap_or_else(|| 60.0 * time_between_ticks(span / 60.0))
}

impl Timeline {
    /// Gives tasks that overlap in a row separate lanes. Returns each task's lane, and the number of lanes in each row.
    fn lanes(&self) -> (Vec<usize>, Vec<usize>) {
        let mut order: Vec<usize> = (0..self.tasks.len()).collect();
        order.sort_by(|a, b| self.tasks[*a].start.total_cmp(&self.tasks[*b].start));
        let mut lanes = vec![0; order.len()];
        let mut free_from = vec![Vec::new(); self.rows.len()];
        for place in order {
            let task = &self.tasks[place];
            let ends = &mut free_from[task.row];
            lanes[place] = ends.iter().position(|end| *end <= task.start).unwrap_or(ends.len());
            ends.resize(ends.len().max(lanes[place] + 1), 0.0);
            ends[lanes[place]] = task.start + task.length;
        }
        (lanes, free_from.iter().map(Vec::len).collect())
    }

    pub(super) fn draw(&self, drawing: &mut Drawing) {
        let first = self.tasks.iter().map(|task| task.start).reduce(f64::min).unwrap_or(0.0);
        let span = self.tasks.iter().map(|task| task.start + task.length - first).fold(1.0, f64::max);
        let left = widest(&self.rows, 14.0) + 12.0;
        let x = |time: f64| left + (time - first) / span * WIDTH;
        let (lanes, lanes_in_row) = self.lanes();
        let mut tops = Vec::new();
        let mut bottom = 0.0;
        for (row, count) in self.rows.iter().zip(lanes_in_row) {
            tops.push(bottom);
            drawing.add(label(row, (left - 12.0, bottom + count as f64 * LANE / 2.0), 14.0).set("text-anchor", "end"));
            bottom += count as f64 * LANE + 6.0;
        }
        let tick = if self.has_clock { minutes_between_ticks(span) } else { time_between_ticks(span) };
        let times = (0..=MOST_TICKS).map(|count| ((first / tick).ceil() + f64::from(count)) * tick);
        for time in times.filter(|time| *time <= first + span) {
            drawing.add(line((x(time), 0.0), (x(time), bottom), FAINT, 0.7));
            let text = if self.has_clock {
                format!("{:02}:{:02}", (time / 60.0).floor(), time % 60.0)
            } else {
                time.to_string()
            };
            drawing.add(label(&text, (x(time), bottom + 12.0), 12.0));
        }
        for (task, lane) in self.tasks.iter().zip(lanes) {
            let top = tops[task.row] + lane as f64 * LANE + 3.0;
            let length = task.length / span * WIDTH;
            let bar = rectangle((x(task.start), top), (length, LANE - 6.0), &colour(task.label));
            drawing.add(bar.set("stroke", INK).set("rx", 3));
            let text = &self.labels[task.label];
            if text_width(text, 12.0) < length {
                drawing.add(label(text, (x(task.start) + length / 2.0, top + LANE / 2.0 - 3.0), 12.0));
            }
        }
        drawing.reach((left + WIDTH + 8.0, bottom + 20.0));
        drawing.add_legend(self.labels.iter().enumerate());
    }
}
