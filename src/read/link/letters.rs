//! How puzz.link spells a row of cells in letters. Reading gives `None` at a letter that the code lacks, or at an early
//! end. Writing gives `None` for a value that the code cannot hold. A clue with no number is `'?'`.

use super::{blank, natural, text};
use crate::read::value::Value;
use std::str::Chars;

pub fn no_list() -> Value {
    Value::list(Vec::new())
}

fn letter(digit: u32) -> Option<char> {
    char::from_digit(digit, 36)
}

fn digits(letters: &mut Chars<'_>, count: usize, base: u32) -> Option<i64> {
    (0..count).try_fold(0, |number, _| Some(number * i64::from(base) + i64::from(letters.next()?.to_digit(base)?)))
}

/// A code in which one letter stands for a run of blanks: `first_run` for one blank, the next letter for two, up to `z`.
pub struct Sparse {
    first_run: char,
    /// `'.'`, or the empty list where the clues are lists.
    blank: fn() -> Value,
    /// Reads the cells that start at a letter.
    read: fn(char, &mut Chars<'_>) -> Option<Vec<Value>>,
    /// Writes the first of some cells, which is no blank. Says how many cells that has covered.
    write: fn(&[Value]) -> Option<(String, usize)>,
}

impl Sparse {
    pub fn read(&self, letters: &mut Chars<'_>, count: usize) -> Option<Vec<Value>> {
        let mut cells = Vec::new();
        while cells.len() < count {
            match letters.next()? {
                run if (self.first_run..='z').contains(&run) => {
                    cells.resize(cells.len() + 1 + run as usize - self.first_run as usize, (self.blank)());
                }
                other => cells.extend((self.read)(other, letters)?),
            }
        }
        cells.truncate(count);
        Some(cells)
    }

    pub fn write(&self, mut cells: &[Value]) -> Option<String> {
        let mut letters = String::new();
        while !cells.is_empty() {
            let run = cells.iter().zip(self.first_run..='z').take_while(|(cell, _)| **cell == (self.blank)());
            let (next, covered) = match run.zip(1..).last() {
                Some(((_, letter), length)) => (letter.into(), length),
                None => (self.write)(cells)?,
            };
            letters += &next;
            cells = &cells[covered.min(cells.len())..];
        }
        Some(letters)
    }
}

/// Hexadecimal, with a sign before a number of two or three digits.
pub const NUMBERS: Sparse = Sparse {
    first_run: 'g',
    blank,
    read: |first, letters| {
        Some(vec![match first {
            '.' => text("?"),
            '-' => Value::Integer(digits(letters, 2, 16)?),
            '+' => Value::Integer(digits(letters, 3, 16)?),
            _ => Value::Integer(first.to_digit(16)?.into()),
        }])
    },
    write: |cells| match natural(&cells[0]) {
        Some(number @ 0..16) => Some((format!("{number:x}"), 1)),
        Some(number @ 16..256) => Some((format!("-{number:x}"), 1)),
        Some(number @ 256..4096) => Some((format!("+{number:x}"), 1)),
        _ => (cells[0] == text("?")).then(|| (".".into(), 1)),
    },
};

/// 0 to 4. Adding 5 or 10 says that one or two blanks follow.
pub const SMALL_NUMBERS: Sparse = Sparse {
    first_run: 'g',
    blank,
    read: |first, _| {
        let Some(digit) = first.to_digit(15) else { return (first == '.').then(|| vec![text("?")]) };
        Some([vec![Value::Integer((digit % 5).into())], vec![blank(); digit as usize / 5]].concat())
    },
    write: |cells| {
        let Some(number @ 0..5) = natural(&cells[0]) else { return (cells[0] == text("?")).then(|| (".".into(), 1)) };
        let blanks = (1..3).take_while(|next| cells.get(*next).is_none_or(|cell| *cell == blank())).count();
        Some((letter(number + 5 * blanks as u32)?.into(), 1 + blanks))
    },
};

/// Each clue is (direction, number). The directions 1 to 4 are up, down, left and right, and 0 is none.
pub const ARROWS: Sparse = Sparse {
    first_run: 'a',
    blank: no_list,
    read: |first, letters| {
        let (direction, number) = match first.to_digit(10) {
            None => (0, (first == '+').then(|| text("?"))?),
            Some(direction @ 0..5) if letters.as_str().starts_with('.') => {
                (direction, letters.next().map(|_| text("?"))?)
            }
            Some(direction) => (direction % 5, Value::Integer(digits(letters, 1 + direction as usize / 5, 16)?)),
        };
        Some(vec![Value::list(vec![Value::Integer(direction.into()), number])])
    },
    write: |cells| {
        let [direction, number] = &cells[0].items()?[..] else { return None };
        let direction = natural(direction).filter(|direction| *direction < 5)?;
        match natural(number) {
            None => Some((format!("{direction}."), 1)),
            Some(number @ 0..256) => Some((format!("{}{number:x}", direction + 5 * u32::from(number >= 16)), 1)),
            _ => None,
        }
    },
};

/// Each clue is (across, down), with 0 for a half that has no total.
pub const TOTALS: Sparse = Sparse {
    first_run: 'k',
    blank: no_list,
    read: |first, letters| {
        let (down, across) = if first == '.' { (0, 0) } else { (read_total(first)?, read_total(letters.next()?)?) };
        Some(vec![Value::list(vec![Value::Integer(across), Value::Integer(down)])])
    },
    write: |cells| match &cells[0].items()?[..] {
        [Value::Integer(0), Value::Integer(0)] => Some((".".into(), 1)),
        [across, down] => Some((String::from_iter([write_total(down)?, write_total(across)?]), 1)),
        _ => None,
    },
};

/// One letter: up to 19 in base 36, and capitals from 20.
pub fn read_total(letter: char) -> Option<i64> {
    match letter {
        '-' | '.' => Some(0),
        'A'..='Z' => Some(i64::from(letter.to_digit(36)?) + 10),
        _ => letter.to_digit(20).map(i64::from),
    }
}

pub fn write_total(total: &Value) -> Option<char> {
    match natural(total)? {
        total @ 0..20 => letter(total),
        total => letter(total - 10).map(|letter| letter.to_ascii_uppercase()),
    }
}

/// A letter for every cell, in base 36.
pub fn read_dense(letters: &mut Chars<'_>, count: usize) -> Option<Vec<Value>> {
    let cell = |_| match letters.next()? {
        '.' => Some(blank()),
        '@' | '%' => Some(text("?")),
        '-' => digits(letters, 2, 36).map(Value::Integer),
        digit => Some(Value::Integer(digit.to_digit(36)?.into())),
    };
    (0..count).map(cell).collect()
}

pub fn write_dense(cells: &[Value]) -> Option<String> {
    let cell = |cell: &Value| match natural(cell)? {
        number @ 0..36 => letter(number).map(String::from),
        number => Some(String::from_iter(['-', letter(number / 36)?, letter(number % 36)?])),
    };
    cells.iter().map(cell).collect()
}

/// Digits in `base`, with `width` of them packed into each letter.
pub struct Packed {
    base: u32,
    width: u32,
}

pub const BITS: Packed = Packed { base: 2, width: 5 };
pub const TRITS: Packed = Packed { base: 3, width: 3 };

impl Packed {
    fn weights(&self) -> impl Iterator<Item = u32> {
        (0..self.width).rev().map(|power| self.base.pow(power))
    }

    pub fn read(&self, letters: &mut Chars<'_>, count: usize) -> Option<Vec<u32>> {
        let mut digits = Vec::new();
        while digits.len() < count {
            let packed = letters.next()?.to_digit(self.base.pow(self.width))?;
            digits.extend(self.weights().map(|weight| packed / weight % self.base));
        }
        digits.truncate(count);
        Some(digits)
    }

    pub fn write(&self, digits: &[u32]) -> Option<String> {
        let packed =
            |digits: &[u32]| letter(digits.iter().zip(self.weights()).map(|(digit, weight)| digit * weight).sum());
        if digits.iter().any(|digit| *digit >= self.base) {
            return None;
        }
        digits.chunks(self.width as usize).map(packed).collect()
    }
}

/// Each letter is one cell and up to 17 unmarked ones after it. It is below `i` if that first cell is marked.
const LONGEST_GAP: usize = 17;

pub fn read_marks(letters: &mut Chars<'_>, count: usize) -> Option<Vec<Value>> {
    let mut cells = Vec::new();
    while cells.len() < count {
        let digit = letters.next()?.to_digit(36)? as usize;
        cells.push(Value::Truth(digit <= LONGEST_GAP));
        cells.resize(cells.len() + digit % (LONGEST_GAP + 1), Value::Truth(false));
    }
    cells.truncate(count);
    Some(cells)
}

pub fn write_marks(mut cells: &[Value]) -> Option<String> {
    let mut letters = String::new();
    while let [first, rest @ ..] = cells {
        let gap = rest.iter().take(LONGEST_GAP).take_while(|cell| **cell != Value::Truth(true)).count();
        letters.push(letter((gap + if *first == Value::Truth(true) { 0 } else { LONGEST_GAP + 1 }) as u32)?);
        cells = &rest[gap..];
    }
    Some(letters)
}
