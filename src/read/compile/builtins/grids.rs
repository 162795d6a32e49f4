//! The functions that read a grid from a text, and that pick cells from one.

use super::collections::{lists, size, zip};
use crate::base::decimal;
use crate::base::diagnostic::{Code, counted};
use crate::base::source::{Span, offset_in, shortened};
use crate::base::text::{Text, row_and_column};
use crate::model::Keys;
use crate::read::compile::evaluator::Evaluator;
use crate::read::compile::faults::{Evaluated, Fault};
use crate::read::compile::grid_text::{GridText, characters};
use crate::read::value::Value;

fn cell(text: &str, origin: Option<Span>) -> Value {
    let digits = text.strip_prefix('-').unwrap_or(text);
    match text.as_bytes() {
        [digit @ b'0'..=b'9'] => Value::Integer((digit - b'0').into()),
        _ if digits.bytes().all(|byte| byte.is_ascii_digit())
            && let Some(number) = decimal::parse(text) =>
        {
            Value::number(number)
        }
        _ => Value::Text(Text::new(text, origin)),
    }
}

pub fn chars(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let text = evaluator.text(&given[0])?;
    evaluator.reserve(text.len())?;
    evaluator.list(characters(text).map(|character| cell(character, text.origin())).collect())
}

pub fn grid(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let text = evaluator.text(&given[0])?;
    evaluator.reserve(text.len())?;
    let mut written = GridText::of(text);
    let fault = |evaluator: &Evaluator<'_>, code, message, part: &str| {
        let place = places_in_source(evaluator, text, &[part]).map(|places| places[0]);
        evaluator.fault(code, message, "in this grid").at(place, "here")
    };
    let mut rows = written.rows();
    if let Some(width) = given.get(1) {
        let width = size(evaluator, width)?;
        let help = "a cell is missing or extra; mark an empty cell with `.`";
        written.drop_dashed_rules(width);
        if let Some(odd) = written.uneven_line(width) {
            let message =
                format!("this line has {}, but a row has {width}", counted(written.rows()[odd].len(), "cell"));
            return Err(fault(evaluator, Code::WrongSize, message, written.lines[odd]).help(help).into());
        }
        let cells = written.cells_in_rows_of(width).ok_or_else(|| {
            let message = format!("the groups of digits in this grid may be numbers, or cells in rows of {width}");
            fault(evaluator, Code::OddData, message, text).help("put a space between every two cells")
        })?;
        if cells.len() % width != 0 {
            let message = format!("{} do not fill rows of {width}", counted(cells.len(), "cell"));
            return Err(fault(evaluator, Code::WrongSize, message, text).help(help).into());
        }
        rows = cells.chunks(width).map(<[&str]>::to_vec).collect();
    } else if let Some(odd) = rows.iter().position(|row| row.len() != rows[0].len()) {
        let message =
            format!("row {} has {}, but row 1 has {}", odd + 1, counted(rows[odd].len(), "cell"), rows[0].len());
        let split = if written.is_spaced { "at spaces, since some line has them" } else { "into single characters" };
        let help = format!("the row is `{}`; rows are split {split}", shortened(written.lines[odd], 60));
        return Err(fault(evaluator, Code::WrongSize, message, written.lines[odd]).help(help).into());
    }
    if let Some(rule) = written.rule_like_a_row(rows.first().map(Vec::len)) {
        let message = format!("the line `{}` may be a rule between rows, or a row", shortened(rule, 60));
        let help = "delete it if it is a rule; if it is a row, write its cells with other signs, such as `p` and `m`";
        evaluator.report(Some(fault(evaluator, Code::OddData, message, rule).help(help)));
    }
    grid_of_cells(evaluator, text, &rows)
}

/// `rows` are slices of `text`.
fn grid_of_cells(evaluator: &mut Evaluator<'_>, text: &Text, rows: &[Vec<&str>]) -> Evaluated<Value> {
    let places = evaluator.trail.as_ref().and_then(|_| places_in_source(evaluator, text, &rows.concat()));
    let mut places = places.map(Vec::into_iter);
    // Most cells of a puzzle are the same blank, so reuse the last text rather than allocate it again.
    let mut last_text: Option<Text> = None;
    let mut read_cell = |word: &&str| match last_text.as_ref().filter(|last| ***last == **word) {
        Some(last) => Value::Text(last.clone()),
        None => {
            let value = cell(word, text.origin());
            if let Value::Text(text) = &value {
                last_text = Some(text.clone());
            }
            value
        }
    };
    let mut made = Vec::with_capacity(rows.len());
    for row in rows {
        let places = places.as_mut().map(|places| places.take(row.len()).collect());
        let row = evaluator.keyed(Keys::LIST, row.iter().map(&mut read_cell).collect())?;
        made.push(row.written_at(None, places).into());
    }
    Ok(evaluator.keyed(Keys::LIST, made)?.written_at(text.origin(), None).into())
}

/// The source spans of `parts`, which are slices of `text` in order. Escapes and line ends may differ in the source, so
/// each line is searched for in turn. A part that is not found gets the span of the whole text.
fn places_in_source(evaluator: &Evaluator<'_>, text: &Text, parts: &[&str]) -> Option<Vec<Span>> {
    let whole = text.origin()?;
    let source = evaluator.sources.text(whole);
    let mut lines = text.split('\n');
    // The bytes of the current line in the text, and where it starts in the source.
    let (mut line, mut found) = (0..0, Some(0));
    let place = |part: &&str| {
        while offset_in(text, part) >= line.end
            && let Some(next) = lines.next()
        {
            found = found.and_then(|start| Some(start + line.len() + source[start + line.len()..].find(next)?));
            line = offset_in(text, next)..offset_in(text, next) + next.len();
        }
        let start = found.filter(|_| offset_in(text, part) + part.len() <= line.end);
        let start = start.map(|start| whole.bytes().start + start + offset_in(text, part).saturating_sub(line.start));
        start.map_or(whole, |start| whole.source.span(start..start + part.len()))
    };
    Some(parts.iter().map(place).collect())
}

pub fn cells(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let grid = evaluator.collection(&given[0])?;
    let mut triples = Vec::new();
    for (row_key, row) in grid.entries() {
        let row = evaluator.collection(&row)?;
        evaluator.check_length(triples.len().saturating_add(row.len()))?;
        for (place, (column_key, value)) in row.entries().enumerate() {
            let triple = evaluator.keyed(Keys::LIST, vec![row_key.clone().into(), column_key.into(), value])?;
            triples.push(triple.written_at(row.origin_at(place), None).into());
        }
    }
    evaluator.list(triples)
}

pub fn columns(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let rows = evaluator.values(&given[0])?;
    zip(evaluator, &rows)
}

pub fn rows(evaluator: &mut Evaluator<'_>, grid: &Value) -> Evaluated<Vec<Vec<Value>>> {
    let mut rows = Vec::new();
    for row in evaluator.values(grid)? {
        evaluator.reserve(evaluator.collection(&row)?.len())?;
        rows.push(evaluator.values(&row)?);
    }
    Ok(rows)
}

/// The rows, which must be of one length, and that length.
pub fn even_rows(evaluator: &mut Evaluator<'_>, grid: &Value) -> Evaluated<(Vec<Vec<Value>>, usize)> {
    let rows = rows(evaluator, grid)?;
    let columns = rows.first().map_or(0, Vec::len);
    if rows.iter().any(|row| row.len() != columns) {
        return Err(evaluator.wrong_size("the rows of this grid differ in length".into()));
    }
    Ok((rows, columns))
}

/// The cells of some rows in `width` columns from `left`, in reading order.
fn patch(band: &[Vec<Value>], left: usize, width: usize) -> Vec<Value> {
    band.iter().flat_map(|row| &row[left..left + width]).cloned().collect()
}

/// `windows` of a grid.
pub fn patches(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let (rows, columns) = even_rows(evaluator, &given[0])?;
    let height = size(evaluator, &given[1])?;
    let width = size(evaluator, &given[2])?;
    let lefts = 0..(columns + 1).saturating_sub(width);
    let count = rows.windows(height).len() * lefts.len();
    evaluator.afford(count.saturating_mul(height).saturating_mul(width))?;
    let patches = rows.windows(height).flat_map(|band| lefts.clone().map(move |left| patch(band, left, width)));
    lists(evaluator, count, patches)
}

pub fn blocks(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let (rows, columns) = even_rows(evaluator, &given[0])?;
    let height = size(evaluator, &given[1])?;
    let width = size(evaluator, &given[2])?;
    if rows.len() % height != 0 || columns % width != 0 {
        let message = format!("blocks of {height} by {width} do not tile a grid of {} by {columns}", rows.len());
        return Err(evaluator.wrong_size(message));
    }
    let lefts = (0..columns).step_by(width);
    let blocks = rows.chunks(height).flat_map(|band| lefts.clone().map(move |left| patch(band, left, width)));
    lists(evaluator, rows.len() / height * (columns / width), blocks)
}

pub fn neighbours(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    beside(evaluator, given, &[(-1, 0), (0, -1), (0, 1), (1, 0)])
}

pub fn around(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    beside(evaluator, given, &[(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)])
}

/// The place, from 0, of a key in a collection. `owner` names the collection in the error.
pub fn place_of_key(evaluator: &Evaluator<'_>, owner: &str, within: &Value, key: &Value) -> Evaluated<usize> {
    let collection = evaluator.collection(within)?;
    let key = evaluator.key(key)?;
    collection.place(&key).ok_or_else(|| evaluator.missing_key(owner, collection, &key))
}

/// The row and the column, from 0, of the cell with these keys.
pub fn place_in(evaluator: &Evaluator<'_>, grid: &Value, row: &Value, column: &Value) -> Evaluated<(usize, usize)> {
    let row = place_of_key(evaluator, "the grid", grid, row)?;
    Ok((row, place_of_key(evaluator, "a row of the grid", &evaluator.collection(grid)?.get(row), column)?))
}

/// The position and value of the cell one step from `(row, column)`, unless that is off the grid.
fn step_from(
    evaluator: &Evaluator<'_>,
    grid: &Value,
    (row, column): (usize, usize),
    (down, right): (isize, isize),
) -> Evaluated<Option<((usize, usize), Value)>> {
    let rows = evaluator.collection(grid)?;
    let Some(row) = row.checked_add_signed(down).filter(|row| *row < rows.len()) else { return Ok(None) };
    let cells = rows.get(row);
    let cells = evaluator.collection(&cells)?;
    let column = column.checked_add_signed(right).filter(|column| *column < cells.len());
    Ok(column.map(|column| ((row, column), cells.get(column))))
}

fn beside(evaluator: &mut Evaluator<'_>, given: &[Value], steps: &[(isize, isize)]) -> Evaluated<Value> {
    let place = place_in(evaluator, &given[0], &given[1], &given[2])?;
    let mut found = Vec::new();
    for step in steps {
        found.extend(step_from(evaluator, &given[0], place, *step)?.map(|(_, cell)| cell));
    }
    evaluator.list(found)
}

pub fn ray(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let mut place = place_in(evaluator, &given[0], &given[1], &given[2])?;
    let length =
        |value| Ok::<_, Fault>(isize::try_from(evaluator.integer(value, "a direction")?).unwrap_or(isize::MAX));
    let step = (length(&given[3])?, length(&given[4])?);
    if step == (0, 0) {
        return Err(evaluator.undefined("a ray in the direction (0, 0) goes nowhere"));
    }
    let mut found = Vec::new();
    while let Some((next, cell)) = step_from(evaluator, &given[0], place, step)? {
        evaluator.check_length(found.len())?;
        place = next;
        found.push(cell);
    }
    evaluator.list(found)
}

pub fn places(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let text = evaluator.text(&given[0])?;
    evaluator.spend(text.len())?;
    let mut found = Vec::new();
    for word in text.split(|c: char| c.is_whitespace() || ",;-".contains(c)).filter(|word| !word.is_empty()) {
        let Some([row, column]) = row_and_column(word) else {
            let error = evaluator.fault(Code::BadData, format!("`{}` is not a place", shortened(word, 30)), "here");
            return Err(error.at(text.origin(), "the text").help("write a row and a column, as in `r1c2 r2c2`").into());
        };
        found.push(vec![Value::Integer(row), Value::Integer(column)]);
    }
    lists(evaluator, found.len(), found.into_iter())
}
