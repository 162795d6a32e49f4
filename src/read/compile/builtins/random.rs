//! The functions from which `solve make` draws a layout.

use super::grids::even_rows;
use crate::base::diagnostic::Code;
use crate::model::FastSet;
use crate::read::compile::Dice;
use crate::read::compile::evaluator::Evaluator;
use crate::read::compile::faults::Evaluated;
use crate::read::value::Value;

/// `random` is below this.
const SIDES: u64 = 1_000_000;

fn dice<'e>(evaluator: &Evaluator<'e>) -> Evaluated<&'e Dice> {
    evaluator.dice.ok_or_else(|| {
        let error = evaluator.fault(Code::NotConstant, "a puzzle's rules cannot be random", "here");
        Some(error.help("this works only in `layout` and `shows`, under `[clues]`"))
    })
}

pub fn random(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let integer = |place: usize| given.get(place).map_or(Ok(0), |value| evaluator.integer(value, "a row or a column"));
    Ok(Value::Integer((dice(evaluator)?.value([integer(0)?, integer(1)?], integer(2)?) % SIDES) as i64))
}

/// Cuts a grid into rooms, as Kruskal's method makes a maze: the walls between cells come in a random order, and each
/// falls if a room beside it is still too small, and the joint room would not be too large or hold too many *seeds*. A
/// seed is a true cell, or cells with one number that hang together.
pub fn random_rooms(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let dice = dice(evaluator)?;
    let (rows, width) = even_rows(evaluator, &given[0])?;
    let [least, most] = [1, 2].map(|place| evaluator.integer(&given[place], "the size of a room"));
    let (least, most) = (least?, most?);
    let most_seeds = given.get(3).map_or(Ok(i64::MAX), |value| evaluator.integer(value, "a number of seeds"))?;
    let cells = rows.concat();
    evaluator.reserve(4 * cells.len())?;

    let mut walls = Vec::new();
    for cell in 0..cells.len() {
        let die = [cell / width, cell % width].map(|place| place as i64 + 1);
        walls.extend((cell % width + 1 < width).then(|| (dice.value(die, -1), cell, cell + 1)));
        walls.extend((cell + width < cells.len()).then(|| (dice.value(die, -2), cell, cell + width)));
    }
    let is_number = |cell: usize| matches!(cells[cell], Value::Integer(_));
    let is_in_seed = |a: usize, b: usize| is_number(a) && cells[a] == cells[b];
    walls.sort_unstable_by_key(|(throw, a, b)| (!is_in_seed(*a, *b), *throw, *a));
    let mut room_of = Vec::from_iter(0..cells.len());
    let mut members = Vec::from_iter((0..cells.len()).map(|cell| vec![cell]));
    let mut seeds =
        Vec::from_iter((0..cells.len()).map(|cell| i64::from(is_number(cell) || cells[cell] == Value::Truth(true))));
    for (_, a, b) in walls {
        let mut pair = [room_of[a], room_of[b]];
        pair.sort_by_key(|room| members[*room].len());
        let ([small, large], sizes) = (pair, pair.map(|room| members[room].len() as i64));
        let may_join = sizes[0] < least && sizes[0] + sizes[1] <= most && seeds[small] + seeds[large] <= most_seeds;
        if small != large && (may_join || is_in_seed(a, b)) {
            seeds[large] += seeds[small] - i64::from(is_in_seed(a, b));
            for cell in std::mem::take(&mut members[small]) {
                room_of[cell] = large;
                members[large].push(cell);
            }
        }
    }
    let mut rooms = FastSet::default();
    let labels = Vec::from_iter(room_of.iter().map(|room| Value::Integer(rooms.insert_full(*room).0 as i64 + 1)));
    Ok(Value::list(labels.chunks(width.max(1)).map(|row| Value::list(row.to_vec())).collect()))
}
