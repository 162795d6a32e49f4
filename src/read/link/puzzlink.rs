//! The addresses of puzz.link and the other sites that run pzprjs: `…?genre/options/columns/rows/parts`.

use super::letters::{self, ARROWS, BITS, NUMBERS, SMALL_NUMBERS, TOTALS, TRITS};
use super::{Scheme, blank, damaged, in_rows, natural, rows, too_large, unstated};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::model::FastSet;
use crate::read::value::Value;
use std::str::Chars;

/// `docs/links.md` says what each holds.
pub const CODES: [&str; 14] = [
    "numbers",
    "numbers if any",
    "small numbers",
    "every number",
    "circles",
    "marks",
    "arrows",
    "totals",
    "rooms",
    "room numbers",
    "columns and rows",
    "four sides",
    "runs",
    "count",
];

/// The site's own limit.
const LONGEST_SIDE: usize = 300;

pub struct Address {
    pub genre: String,
    options: String,
    board: Board,
    body: String,
}

#[derive(Clone)]
struct Board {
    height: usize,
    width: usize,
    /// For each cell, its room, numbered in reading order. Filled by the part that has the rooms.
    rooms: Vec<usize>,
}

impl Address {
    pub fn read(link: &str) -> Result<Address> {
        let Some((_, query)) = link.split_once('?').filter(|(_, query)| query.contains('/')) else {
            let error =
                Diagnostic::new(Code::BadData, "this is no link of puzz.link, and holds no puzzle of f-puzzles");
            return Err(error.help("a short link only names its puzzle, and solve asks no host: give the long one"));
        };
        let query = query.split('#').next().unwrap_or_default();
        // Settings such as `type=editor` may stand before the puzzle, and a tracker's after it.
        let mut words = query.split('&').find(|part| part.contains('/')).unwrap_or_default().split('/').peekable();
        let genre = words.next().unwrap_or_default().trim_end_matches("_edit").trim_end_matches("_play").to_lowercase();
        if let Some(variant) = words.next_if(|word| word.starts_with("v:")) {
            return Err(unstated(&format!("the variant `{variant}`")));
        }
        let options = words.next_if(|word| word.starts_with(char::is_alphabetic)).unwrap_or_default().to_owned();
        let mut side = || match words.next().and_then(|word| word.parse().ok()) {
            Some(length @ 1..=LONGEST_SIDE) => Ok(length),
            Some(1..) => Err(too_large(&format!("{LONGEST_SIDE} rows and columns"))),
            _ => Err(damaged("it does not give the grid's size")),
        };
        let (width, height) = (side()?, side()?);
        let body = Vec::from_iter(words).join("/").trim_end_matches('/').replace("%40", "@").replace("%2B", "+");
        Ok(Address { genre, options, board: Board { height, width, rooms: Vec::new() }, body })
    }

    /// What each part holds.
    pub fn parts(&self, scheme: &Scheme) -> Result<Vec<Value>> {
        if let Some(option) = self.options.chars().find(|option| !scheme.ignores.contains(*option)) {
            return Err(unstated(&format!("the option `{option}` of {}", self.genre)));
        }
        let (mut board, mut letters) = (self.board.clone(), self.body.chars());
        let parts: Option<Vec<Value>> = scheme.codes.iter().map(|code| board.read(code, &mut letters)).collect();
        match (parts, letters.as_str()) {
            // A full stop after a link is the end of a sentence.
            (Some(parts), "" | ".") => Ok(parts),
            (Some(_), _) => Err(unstated("more than the clues, such as borders or holes")),
            (None, "") => Err(damaged("it ends before its clues do")),
            (None, _) => Err(damaged("it has letters that are no clues of its genre")),
        }
    }
}

pub fn write(scheme: &Scheme, parts: &[Value]) -> Option<String> {
    let coded = || scheme.codes.iter().zip(parts);
    let (height, width) = coded().find_map(|(code, part)| size_of(code, part))?;
    let mut board = Board { height, width, rooms: Vec::new() };
    let body: String = coded().map(|(code, part)| board.write(code, part)).collect::<Option<_>>()?;
    Some(format!("https://puzz.link/p?{}/{width}/{height}/{body}", scheme.names[0]))
}

fn size_of(code: &str, part: &Value) -> Option<(usize, usize)> {
    let rows = rows(part)?;
    let size = match code {
        "columns and rows" | "runs" => (rows.get(1)?.len(), rows[0].len()),
        "four sides" => (rows.get(2)?.len(), rows[0].len()),
        "totals" => (rows.len().checked_sub(1)?, rows[0].len().checked_sub(1)?),
        _ => (rows.len(), rows.first()?.len()),
    };
    (size.0 > 0 && size.1 > 0).then_some(size)
}

impl Board {
    fn read(&mut self, code: &str, letters: &mut Chars<'_>) -> Option<Value> {
        let Board { height, width, .. } = *self;
        let count = height * width;
        let cells = match code {
            "numbers if any" if letters.as_str().is_empty() => vec![blank(); count],
            "numbers" | "numbers if any" => NUMBERS.read(letters, count)?,
            "small numbers" => SMALL_NUMBERS.read(letters, count)?,
            "every number" => letters::read_dense(letters, count)?,
            "circles" => TRITS.read(letters, count)?.into_iter().map(|kind| Value::Integer(kind.into())).collect(),
            "marks" => letters::read_marks(letters, count)?,
            "arrows" => ARROWS.read(letters, count)?,
            "totals" => return self.read_totals(letters),
            "rooms" => self.read_rooms(letters)?,
            "room numbers" => {
                let mut numbers = NUMBERS.read(letters, self.rooms.iter().max()? + 1)?;
                self.rooms.iter().map(|room| std::mem::replace(&mut numbers[*room], blank())).collect()
            }
            "columns and rows" => return read_sides(letters, &[width, height]),
            "four sides" => return read_sides(letters, &[width, width, height, height]),
            "runs" => return self.read_runs(letters),
            _ => {
                let (count, rest) = letters.as_str().split_once('/')?;
                *letters = rest.chars();
                return count.parse().ok().map(Value::Integer);
            }
        };
        Some(in_rows(&cells, width))
    }

    fn write(&mut self, code: &str, part: &Value) -> Option<String> {
        let cells = || Some(rows(part)?.concat());
        match code {
            "numbers if any" if cells()?.iter().all(|cell| *cell == blank()) => Some(String::new()),
            "numbers" | "numbers if any" | "columns and rows" | "four sides" => NUMBERS.write(&cells()?),
            "small numbers" => SMALL_NUMBERS.write(&cells()?),
            "every number" => letters::write_dense(&cells()?),
            "circles" => TRITS.write(&cells()?.iter().map(natural).collect::<Option<Vec<_>>>()?),
            "marks" => letters::write_marks(&cells()?),
            "arrows" => ARROWS.write(&cells()?),
            "totals" => write_totals(&rows(part)?),
            "rooms" => self.write_rooms(&cells()?),
            "room numbers" => {
                let mut numbers = vec![blank(); self.rooms.iter().max()? + 1];
                for (room, cell) in self.rooms.iter().zip(cells()?).filter(|(_, cell)| *cell != blank()) {
                    numbers[*room] = cell;
                }
                NUMBERS.write(&numbers)
            }
            "runs" => self.write_runs(&rows(part)?),
            _ => Some(format!("{}/", natural(part)?)),
        }
    }

    /// The pairs of cells that a wall may stand between: those side by side, and then those one above the other.
    fn neighbours(&self) -> [Vec<(usize, usize)>; 2] {
        let (count, width) = (self.height * self.width, self.width);
        let beside = (0..count).filter(|cell| (cell + 1) % width != 0).map(|cell| (cell, cell + 1));
        [beside.collect(), (0..count - width).map(|cell| (cell, cell + width)).collect()]
    }

    /// Numbers the rooms that some pairs of cells with no wall between them make.
    fn find_rooms(&mut self, open: impl Iterator<Item = (usize, usize)>) {
        let mut beside = vec![Vec::new(); self.height * self.width];
        for (a, b) in open {
            beside[a].push(b);
            beside[b].push(a);
        }
        let mut firsts = vec![None; beside.len()];
        for first in 0..beside.len() {
            let mut reached = vec![first];
            while let Some(cell) = reached.pop() {
                firsts[cell].get_or_insert(first);
                reached.append(&mut beside[cell]);
            }
        }
        let mut rooms = FastSet::default();
        self.rooms = firsts.into_iter().map(|first| rooms.insert_full(first).0).collect();
    }

    fn read_rooms(&mut self, letters: &mut Chars<'_>) -> Option<Vec<Value>> {
        let pairs = self.neighbours();
        let walls = [BITS.read(letters, pairs[0].len())?, BITS.read(letters, pairs[1].len())?].concat();
        let walls = || pairs.iter().flatten().copied().zip(walls.iter().map(|wall| *wall == 1));
        self.find_rooms(walls().filter(|(_, is_wall)| !is_wall).map(|(pair, _)| pair));
        // Labels cannot state a wall that has one room on both sides.
        let are_sound = walls().all(|((a, b), is_wall)| is_wall == (self.rooms[a] != self.rooms[b]));
        are_sound.then(|| self.rooms.iter().map(|room| Value::Integer(*room as i64 + 1)).collect())
    }

    fn write_rooms(&mut self, labels: &[Value]) -> Option<String> {
        let pairs = self.neighbours();
        (labels.len() == self.height * self.width).then_some(())?;
        self.find_rooms(pairs.iter().flatten().copied().filter(|(a, b)| labels[*a] == labels[*b]));
        let walls = |pairs: &Vec<(usize, usize)>| {
            Vec::from_iter(pairs.iter().map(|(a, b)| u32::from(labels[*a] != labels[*b])))
        };
        pairs.iter().map(|pairs| BITS.write(&walls(pairs))).collect()
    }

    /// A line has room for as many runs as could fit in it. They are listed from the grid outwards.
    fn room_for_runs(&self) -> [(usize, usize); 2] {
        [(self.width, self.height.div_ceil(2)), (self.height, self.width.div_ceil(2))]
    }

    fn read_runs(&self, letters: &mut Chars<'_>) -> Option<Value> {
        let sides = self.room_for_runs();
        let numbers = NUMBERS.read(letters, sides.iter().map(|(lines, room)| lines * room).sum())?;
        let mut numbers = numbers.as_slice();
        let runs = |line: &[Value]| Value::list(line.iter().rev().filter(|run| **run != blank()).cloned().collect());
        let side = |(lines, room): (usize, usize)| {
            Some(Value::list(numbers.split_off(..lines * room)?.chunks(room).map(runs).collect()))
        };
        sides.into_iter().map(side).collect::<Option<_>>().map(Value::list)
    }

    fn write_runs(&self, sides: &[Vec<Value>]) -> Option<String> {
        let mut numbers = Vec::new();
        for (lines, (_, room)) in sides.iter().zip(self.room_for_runs()) {
            for line in lines {
                let runs = line.items().filter(|runs| runs.len() <= room)?;
                numbers.extend(runs.into_iter().rev().chain(std::iter::repeat(blank())).take(room));
            }
        }
        NUMBERS.write(&numbers)
    }

    /// The site's grid lacks the first row and column of clues. After its cells come the totals of those, for each line
    /// that starts with a white cell.
    fn read_totals(&self, letters: &mut Chars<'_>) -> Option<Value> {
        let cells = TOTALS.read(letters, self.height * self.width)?;
        let clue = |across, down| Value::list(vec![Value::Integer(across), Value::Integer(down)]);
        let mut before =
            |first: &Value| if *first == letters::no_list() { letters::read_total(letters.next()?) } else { Some(0) };
        let mut whole = vec![clue(0, 0)];
        for first in &cells[..self.width] {
            whole.push(clue(0, before(first)?));
        }
        for row in cells.chunks(self.width) {
            whole.push(clue(before(&row[0])?, 0));
            whole.extend_from_slice(row);
        }
        Some(in_rows(&whole, self.width + 1))
    }
}

fn read_sides(letters: &mut Chars<'_>, lengths: &[usize]) -> Option<Value> {
    let mut numbers = NUMBERS.read(letters, lengths.iter().sum())?.into_iter();
    Some(Value::list(lengths.iter().map(|length| Value::list(numbers.by_ref().take(*length).collect())).collect()))
}

fn write_totals(rows: &[Vec<Value>]) -> Option<String> {
    let inner = Vec::from_iter(rows[1..].iter().flat_map(|row| row.iter().skip(1).cloned()));
    let above = rows[0].iter().zip(&rows[1]).skip(1).map(|(clue, first)| (clue, Some(first), 1));
    let left = rows[1..].iter().filter_map(|row| Some((row.first()?, row.get(1), 0)));
    let heads = above.chain(left).filter(|(_, first, _)| *first == Some(&letters::no_list()));
    let heads: Option<String> = heads.map(|(clue, _, half)| letters::write_total(clue.items()?.get(half)?)).collect();
    Some(TOTALS.write(&inner)? + &heads?)
}
