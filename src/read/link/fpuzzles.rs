//! The format of f-puzzles, which SudokuPad reads too: JSON with a field for each kind of clue, packed by lz-string.
//!
//! Reading a part takes its entries out of the JSON. Whatever is left at the end is a rule that nothing has stated.

use super::{Scheme, blank, damaged, in_rows, natural, rows, text, too_large, unstated};
use crate::base::diagnostic::{Result, counted};
use crate::base::text::row_and_column;
use crate::model::FastSet;
use crate::read::value::Value;
use indexmap::IndexMap;
use serde_json::{Map, Value as Json, json};

/// `docs/links.md` says what each holds.
pub const CODES: [&str; 9] = ["givens", "flag", "listed", "lines", "arrows", "pairs", "cages", "outside", "diagonals"];

/// lz-string can unpack to the square of its length, so this keeps a payload within about 100 MB. The largest puzzles
/// that people publish have a third as many letters.
const LONGEST_PAYLOAD: usize = 20_000;
const LONGEST_SIDE: usize = 32;
/// Fields that state no rule.
const REMARKS: [&str; 8] =
    ["size", "title", "author", "ruleset", "solution", "disabledlogic", "truecandidatesoptions", "highlightConflicts"];
/// How an address may respell the letters of base 64. The padding is dropped.
const ESCAPES: [(&str, &str); 8] =
    [("%2B", "+"), ("%2b", "+"), ("%20", "+"), (" ", "+"), ("%2F", "/"), ("%2f", "/"), ("%3D", ""), ("%3d", "")];
const DIRECTIONS: [(&str, [i64; 2]); 4] = [("UL", [-1, -1]), ("UR", [-1, 1]), ("DL", [1, -1]), ("DR", [1, 1])];

/// A code, and the word after it.
pub fn split(code: &str) -> (&str, &str) {
    code.split_once(' ').unwrap_or((code, ""))
}

pub struct Payload {
    fields: Map<String, Json>,
    size: usize,
    /// The lines that have been read, which the puzzle may also have as plain drawings.
    lines: Vec<Json>,
}

fn is_empty(value: &Json) -> bool {
    [Json::Null, json!(false), json!(""), json!([])].contains(value)
}

/// `R1C2` as (1, 2). Clues outside the grid lie in row or column 0, or beyond the last.
fn place(cell: &Json) -> Option<[usize; 2]> {
    row_and_column(cell.as_str()?)
}

fn places_text(cells: &Json) -> Option<Value> {
    let names = cells.as_array()?.iter().map(|cell| place(cell).map(|[row, column]| format!("r{row}c{column}")));
    Some(text(&names.collect::<Option<Vec<_>>>()?.join(" ")))
}

fn number_or_blank(value: &Json) -> Option<Value> {
    if is_empty(value) {
        Some(blank())
    } else {
        value.as_i64().or_else(|| value.as_str()?.trim().parse().ok()).map(Value::Integer)
    }
}

/// The box that f-puzzles gives a cell unless it says otherwise. Boxes are as near to square as they can be.
fn usual_box(size: usize, row: usize, column: usize) -> usize {
    let height = (1..=size.isqrt()).rfind(|height| size.is_multiple_of(*height)).unwrap_or(1);
    row / height * height + column / (size / height)
}

impl Payload {
    /// `None` if the link is not of this format.
    pub fn read(link: &str) -> Option<Result<Payload>> {
        // Every payload starts with `{"`, which packs to these letters.
        let start = ["load=N4", "fpuzzlesN4", "fpuzN4"].iter().find_map(|lead| Some(link.find(lead)? + lead.len() - 2));
        let packed = link[start.or(link.starts_with("N4").then_some(0))?..].split(['?', '&', '#']).next()?;
        let packed = ESCAPES.iter().fold(packed.to_owned(), |packed, (escape, letter)| packed.replace(escape, letter));
        if packed.len() > LONGEST_PAYLOAD {
            return Some(Err(too_large(&counted(LONGEST_PAYLOAD, "character"))));
        }
        let unpacked = lz_str::decompress_from_base64(packed.trim_end_matches(['=', '.']));
        let fields =
            unpacked.and_then(|units| serde_json::from_str::<Map<_, _>>(&String::from_utf16_lossy(&units)).ok());
        let Some(fields) = fields else { return Some(Err(damaged("it does not unpack"))) };
        Some(match fields.get("grid").and_then(Json::as_array).map(Vec::len) {
            Some(size @ 1..=LONGEST_SIDE) => Ok(Payload { fields, size, lines: Vec::new() }),
            Some(1..) => Err(too_large(&format!("{LONGEST_SIDE} rows"))),
            _ => Err(damaged("it has no grid")),
        })
    }

    pub fn remark(&self, field: &str) -> Option<&str> {
        self.fields.get(field)?.as_str().filter(|text| !text.trim().is_empty())
    }

    /// Whether any part of a scheme has something to read.
    pub fn has(&self, scheme: &Scheme) -> bool {
        scheme.names.iter().zip(&scheme.codes).any(|(name, code)| match (self.fields.get(name), split(code)) {
            (Some(Json::Array(words)), ("listed", word)) => words.contains(&word.into()),
            (field, _) => field.is_some_and(|field| !is_empty(field)),
        })
    }

    /// What each part holds.
    pub fn parts(&mut self, scheme: &Scheme) -> Result<Vec<Value>> {
        let part = |(name, code): (&String, &String)| {
            let part = if code == "givens" { self.givens(name)? } else { self.part(name, code) };
            part.ok_or_else(|| unstated(&format!("this kind of `{name}`")))
        };
        scheme.names.iter().zip(&scheme.codes).map(part).collect()
    }

    /// Fails if anything is left that may be a rule. A drawing counts, since it stands for a rule in the setter's words.
    pub fn check_all_is_read(mut self) -> Result<()> {
        let lines = std::mem::take(&mut self.lines);
        self.take("line", |drawing| {
            drawing["lines"].as_array().is_some_and(|own| own.iter().all(|it| lines.contains(it)))
        });
        // SudokuPad keeps remarks of its own as cages with no cells. Some of them switch a rule on.
        let is_remark = |text: &str| ["solution:", "title:", "author:", "msg"].iter().any(|it| text.starts_with(it));
        self.take("cage", |cage| is_empty(&cage["cells"]) && cage["value"].as_str().is_none_or(is_remark));
        let left = self.fields.iter().find(|(name, value)| !REMARKS.contains(&name.as_str()) && !is_empty(value));
        left.map_or(Ok(()), |(name, _)| Err(unstated(&format!("`{name}`"))))
    }

    fn take(&mut self, name: &str, is_taken: impl Fn(&Json) -> bool) -> Vec<Json> {
        let entries = self.fields.get_mut(name).and_then(Json::as_array_mut);
        entries.map(|entries| entries.extract_if(.., |entry| is_taken(entry)).collect()).unwrap_or_default()
    }

    fn givens(&mut self, name: &str) -> Result<Option<Value>> {
        let mut digits = Vec::new();
        for (row, cells) in self.take(name, |_| true).iter().enumerate() {
            let Some(cells) = cells.as_array().filter(|cells| cells.len() == self.size) else { return Ok(None) };
            for (column, cell) in cells.iter().enumerate() {
                if cell.get("region").is_some_and(|region| *region != json!(usual_box(self.size, row, column))) {
                    return Err(unstated("regions other than boxes"));
                }
                if !is_empty(&cell["c"]) || !is_empty(&cell["cArray"]) {
                    return Err(unstated("coloured cells"));
                }
                if !is_empty(&cell["givenPencilMarks"]) {
                    return Err(unstated("given pencil marks"));
                }
                digits.push(if cell["given"] == true { number_or_blank(&cell["value"]) } else { Some(blank()) });
            }
        }
        let digits: Option<Vec<Value>> = digits.into_iter().collect();
        Ok(digits.filter(|digits| digits.iter().all(|it| natural(it) != Some(0))).map(|it| in_rows(&it, self.size)))
    }

    fn part(&mut self, name: &str, code: &str) -> Option<Value> {
        let lines_of = |entries: Vec<Json>| {
            Some(entries.iter().map(|entry| entry["lines"].as_array().cloned()).collect::<Option<Vec<_>>>()?.concat())
        };
        let as_texts = |lines: &[Json]| lines.iter().map(places_text).collect::<Option<_>>().map(Value::list);
        match split(code) {
            ("flag", _) => Some(Value::Truth(self.fields.remove(name).is_some_and(|flag| !is_empty(&flag)))),
            ("listed", word) => Some(Value::Truth(!self.take(name, |entry| entry == word).is_empty())),
            ("lines", _) => {
                let lines = lines_of(self.take(name, |entry| is_empty(&entry["value"])))?;
                self.lines.extend_from_slice(&lines);
                as_texts(&lines)
            }
            ("arrows", _) => {
                let starts_at_bulb = |arrow: &Json| {
                    let lines = arrow["lines"].as_array().filter(|lines| !lines.is_empty());
                    lines.is_some_and(|lines| lines.iter().all(|line| arrow["cells"] == json!([line[0]])))
                };
                as_texts(&lines_of(self.take(name, starts_at_bulb))?)
            }
            ("pairs", word) => {
                let is_usual = word.parse::<u32>().is_ok();
                let pairs = self.take(name, |pair| pair["value"] == word || is_usual && is_empty(&pair["value"]));
                as_texts(&Vec::from_iter(pairs.iter().map(|pair| pair["cells"].clone())))
            }
            ("cages", _) => self.cages(name),
            ("outside", _) => {
                let mut sides = [vec![blank(); self.size], vec![blank(); self.size]];
                for clue in self.take(name, |_| true) {
                    let [row, column] = place(&clue["cell"])?;
                    let (side, line) = match [row, column].map(|at| (1..=self.size).contains(&at)) {
                        [false, true] => (0, column),
                        [true, false] => (1, row),
                        _ => return None,
                    };
                    let old = sides[side].get_mut(line.checked_sub(1)?).filter(|old| **old == blank())?;
                    *old = number_or_blank(&clue["value"])?;
                }
                Some(Value::list(sides.map(Value::list).into()))
            }
            _ => {
                let diagonal = |clue: &Json| {
                    let (_, step) = DIRECTIONS.iter().find(|(name, _)| clue["direction"] == *name)?;
                    let [row, column] = place(&clue["cell"])?.map(|at| at.min(LONGEST_SIDE + 1) as i64);
                    let first = text(&format!("r{}c{}", row + step[0], column + step[1]));
                    let is_on_diagonal = |(cell, distance): (&Json, i64)| {
                        place(cell).map(|at| at.map(|it| it as i64))
                            == Some([row + distance * step[0], column + distance * step[1]])
                    };
                    clue["cells"].as_array().into_iter().flatten().zip(1..).all(is_on_diagonal).then_some(())?;
                    let [down, right] = step.map(Value::Integer);
                    Some(Value::list(vec![first, down, right, number_or_blank(&clue["value"])?]))
                };
                self.take(name, |_| true).iter().map(diagonal).collect::<Option<_>>().map(Value::list)
            }
        }
    }

    /// (labels, totals), with the cages numbered in reading order. No cell may lie in two.
    fn cages(&mut self, name: &str) -> Option<Value> {
        let (cages, size) = (self.take(name, |_| true), self.size);
        let mut owners = vec![None; size * size];
        for (number, cage) in cages.iter().enumerate() {
            for cell in cage["cells"].as_array()? {
                let [row, column] = place(cell).filter(|place| place.iter().all(|at| (1..=size).contains(at)))?;
                owners[(row - 1) * size + column - 1].replace(number).is_none().then_some(())?;
            }
        }
        let mut order = FastSet::default();
        let mut label = |cage: usize| Value::Integer(order.insert_full(cage).0 as i64 + 1);
        let labels = Vec::from_iter(owners.into_iter().map(|owner| owner.map_or_else(blank, &mut label)));
        let totals = order.iter().map(|cage| number_or_blank(&cages[*cage]["value"])).collect::<Option<_>>()?;
        Some(Value::list(vec![in_rows(&labels, size), Value::list(totals)]))
    }
}

pub fn write(files: &[(&Scheme, Vec<Value>)], title: &str, rules: &str) -> Option<String> {
    let mut fields = Map::from_iter([("title".to_owned(), title.into()), ("ruleset".to_owned(), rules.into())]);
    for (scheme, parts) in files {
        for ((name, code), part) in scheme.names.iter().zip(&scheme.codes).zip(parts) {
            write_part(&mut fields, name, code, part)?;
        }
    }
    fields.retain(|_, value| !is_empty(value));
    let packed = lz_str::compress_to_base64(Json::Object(fields).to_string().as_str());
    Some(format!("https://sudokupad.app/fpuz{}", packed.replace('+', "%2B").replace('/', "%2F").replace('=', "")))
}

fn cell_names(places: &Value) -> Json {
    let names = places.plain().to_uppercase();
    names.split(|letter: char| !letter.is_alphanumeric()).filter(|name| !name.is_empty()).collect()
}

fn with_value(mut entry: Json, value: &Value) -> Json {
    if let Some(number) = natural(value) {
        entry["value"] = number.to_string().into();
    }
    entry
}

/// A grid of blanks, unless givens have been written.
fn set_size(fields: &mut Map<String, Json>, size: usize) {
    fields.insert("size".into(), size.into());
    fields.entry("grid").or_insert_with(|| json!(vec![vec![json!({}); size]; size]));
}

fn add(fields: &mut Map<String, Json>, name: &str, entries: impl IntoIterator<Item = Json>) -> Option<()> {
    fields.entry(name).or_insert(json!([])).as_array_mut().map(|known| known.extend(entries))
}

fn write_part(fields: &mut Map<String, Json>, name: &str, code: &str, part: &Value) -> Option<()> {
    let lines = || Some(part.items()?.into_iter().map(|line| cell_names(&line)));
    match split(code) {
        ("givens", _) => {
            let cell =
                |digit: &Value| natural(digit).map_or(json!({}), |digit| json!({ "value": digit, "given": true }));
            let rows = rows(part)?;
            set_size(fields, rows.len());
            fields.insert(name.into(), rows.iter().map(|row| Json::from_iter(row.iter().map(cell))).collect());
            Some(())
        }
        ("flag", _) => {
            fields.insert(name.into(), (*part == Value::Truth(true)).into());
            Some(())
        }
        ("listed", word) => add(fields, name, (*part == Value::Truth(true)).then(|| word.into())),
        ("lines", colour) => {
            // SudokuPad does not draw the lines that f-puzzles only knows by an extension.
            let drawing = |line| json!({ "lines": [line], "outlineC": colour, "width": 0.35, "isNewConstraint": true });
            add(fields, "line", lines()?.filter(|_| !colour.is_empty()).map(drawing))?;
            add(fields, name, lines()?.map(|line| json!({ "lines": [line] })))
        }
        ("arrows", _) => add(fields, name, lines()?.map(|line| json!({ "cells": [line[0]], "lines": [line] }))),
        ("pairs", word) if word.parse::<u32>().is_ok() => {
            add(fields, name, lines()?.map(|pair| json!({ "cells": pair })))
        }
        ("pairs", word) => add(fields, name, lines()?.map(|pair| json!({ "cells": pair, "value": word }))),
        ("cages", _) => {
            let [labels, totals] = &part.items()?[..] else { return None };
            let labels = rows(labels)?;
            set_size(fields, labels.len());
            let mut cages: IndexMap<&Value, Vec<String>> = IndexMap::new();
            for (row, labels) in (1..).zip(&labels) {
                for (column, label) in (1..).zip(labels).filter(|(_, label)| **label != blank()) {
                    cages.entry(label).or_default().push(format!("R{row}C{column}"));
                }
            }
            let cage = |(cells, total): (Vec<String>, Value)| with_value(json!({ "cells": cells }), &total);
            add(fields, name, cages.into_values().zip(totals.items()?).map(cage))
        }
        ("outside", _) => {
            let [above, left] = &rows(part)?[..] else { return None };
            let above = (1..).zip(above).map(|(column, clue)| (format!("R0C{column}"), clue));
            let clues = above.chain((1..).zip(left).map(|(row, clue)| (format!("R{row}C0"), clue)));
            let clues = clues.filter(|(_, clue)| **clue != blank());
            add(fields, name, clues.map(|(cell, clue)| with_value(json!({ "cell": cell }), clue)))
        }
        _ => {
            let size = fields.get("size")?.as_i64()?;
            let diagonal = |clue: &Vec<Value>| {
                let [first, Value::Integer(down), Value::Integer(right), total] = &clue[..] else { return None };
                let (direction, _) = DIRECTIONS.iter().find(|(_, step)| *step == [*down, *right])?;
                let [row, column] = place(&cell_names(first)[0])?.map(|at| at.min(LONGEST_SIDE) as i64);
                let at = |steps: i64| [row + steps * down, column + steps * right];
                let named = |[row, column]: [i64; 2]| format!("R{row}C{column}");
                let cells = (0..).map(at).take_while(|place| place.iter().all(|at| (1..=size).contains(at))).map(named);
                let entry = json!({ "cell": named(at(-1)), "direction": direction, "cells": Json::from_iter(cells) });
                Some(with_value(entry, total))
            };
            add(fields, name, rows(part)?.iter().map(diagonal).collect::<Option<Vec<_>>>()?)
        }
    }
}
