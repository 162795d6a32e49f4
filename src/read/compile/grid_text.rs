//! The cells of a grid that is written as text.

use crate::base::source::offset_in;

pub struct GridText<'t> {
    /// `lines` are the rows. `rules` are the lines that only divide rows, as `---+---` does.
    pub lines: Vec<&'t str>,
    pub rules: Vec<&'t str>,
    /// Whether spaces separate the cells. Otherwise each character is a cell.
    pub is_spaced: bool,
}

pub fn characters(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|_| true)
}

impl<'t> GridText<'t> {
    pub fn of(text: &'t str) -> Self {
        let is_rule = |line: &&str| line.contains('+') && line.chars().all(|c| "-=+|".contains(c) || c.is_whitespace());
        let (rules, lines): (Vec<&str>, Vec<&str>) =
            text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).partition(is_rule);
        let is_spaced =
            lines.iter().flat_map(|line| line.split('|')).any(|part| part.trim().contains(char::is_whitespace));
        GridText { lines, rules, is_spaced }
    }

    /// Each cell is a slice of the text.
    pub fn rows(&self) -> Vec<Vec<&'t str>> {
        let row = |line: &&'t str| {
            let words = line.split(|c: char| c == '|' || c.is_whitespace()).filter(|word| !word.is_empty());
            if self.is_spaced { words.collect() } else { words.flat_map(characters).collect() }
        };
        self.lines.iter().map(row).collect()
    }

    /// Drops the lines of dashes, except those that could be whole rows of `-` cells in a grid of this width.
    pub fn drop_dashed_rules(&mut self, width: usize) {
        let is_dashed = |line: &str| line.len() > 1 && line.chars().all(|c| "-=".contains(c));
        let is_spaced = self.is_spaced;
        self.lines.retain(|line| !is_dashed(line) || !is_spaced && line.len() % width == 0);
    }

    /// The first line that breaks the pattern, where the cells are to fill rows of `width`. Lines may hold whole rows,
    /// or all be of one length but for a shorter last one. Any other would shift the cells after it.
    pub fn uneven_line(&self, width: usize) -> Option<usize> {
        let lengths = Vec::from_iter(self.rows().iter().map(Vec::len));
        let (last, others) = lengths.split_last()?;
        let is_wrapped = others.iter().all(|length| *length == others[0] && length >= last);
        lengths.iter().position(|length| length % width != 0).filter(|_| !is_wrapped)
    }

    /// All the cells, for a grid whose width is known. `100 042 800` may be three numbers or nine cells. It is nine
    /// cells if only that reading makes a square. The result is `None` if neither does, and each line would be a row of
    /// single characters.
    pub fn cells_in_rows_of(&self, width: usize) -> Option<Vec<&'t str>> {
        let rows = self.rows();
        let words = rows.concat();
        let singles = Vec::from_iter(words.iter().copied().flat_map(characters));
        let is_grouped = words.iter().all(|word| word.len() > 1 && word.len() == words[0].len());
        if !is_grouped || words.is_empty() || rows.iter().all(|row| row.len() == width) {
            return Some(words);
        }
        let is_square = |cells: &[&str]| Some(cells.len()) == width.checked_mul(width);
        let lines_fit = rows.iter().all(|row| row.len() * words[0].len() == width);
        match (is_square(&words), is_square(&singles)) {
            (false, true) => Some(singles),
            (false, false) if lines_fit => None,
            _ => Some(words),
        }
    }

    /// A rule that would also pass for a row of this length, as `+ - + -` does.
    pub fn rule_like_a_row(&self, length: Option<usize>) -> Option<&'t str> {
        self.rules.iter().copied().find(|rule| {
            let cells = if self.is_spaced { rule.split_whitespace().count() } else { rule.len() };
            let has_lone_signs = !self.is_spaced || rule.split_whitespace().all(|cell| cell.len() == 1);
            length.is_none_or(|length| has_lone_signs && !rule.contains('|') && cells == length)
        })
    }
}

/// The text with its cells replaced, one for one. The layout is kept unless a new cell is wider than the old one.
pub fn refilled(text: &str, cells: &[String]) -> String {
    let rows = GridText::of(text).rows();
    if rows.iter().flatten().zip(cells).any(|(old, new)| new.chars().count() > old.chars().count()) {
        return laid_out(rows.iter().map(Vec::len), cells);
    }
    let mut filled = String::with_capacity(text.len());
    let mut done = 0;
    for (old, new) in rows.iter().flatten().zip(cells) {
        let start = offset_in(text, old);
        filled += &text[done..start];
        filled.extend(std::iter::repeat_n(' ', old.chars().count() - new.chars().count()));
        filled += new;
        done = start + old.len();
    }
    filled + &text[done..]
}

/// Lays out cells in rows of these lengths, with the columns aligned.
pub fn laid_out(lengths: impl Iterator<Item = usize>, cells: &[String]) -> String {
    let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
    let mut cells = cells.iter().map(|cell| format!("{cell:>width$}"));
    lengths.map(|length| cells.by_ref().take(length).collect::<Vec<_>>().join(" ") + "\n").collect()
}
