//! The functions from which `solve make` draws a layout.

use super::collections::lists;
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
        Some(error.help("this works only under `[clues]`"))
    })
}

pub fn random(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let integer = |place: usize| given.get(place).map_or(Ok(0), |value| evaluator.integer(value, "a row or a column"));
    Ok(Value::Integer((dice(evaluator)?.value([integer(0)?, integer(1)?], integer(2)?) % SIDES) as i64))
}

/// The grid with each cell replaced by its partner under the symmetry.
pub fn paired(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let dice = dice(evaluator)?;
    dice.has_paired.set(true);
    let (rows, width) = even_rows(evaluator, &given[0])?;
    let partner = |cell| {
        let [row, column] = dice.symmetry.image(cell, [rows.len(), width]);
        rows[row][column].clone()
    };
    let image = (0..rows.len()).map(|row| (0..width).map(|column| partner([row, column])).collect());
    lists(evaluator, rows.len(), image)
}

/// Cells, gathered into rooms.
struct Rooms {
    room_of: Vec<usize>,
    /// By room, its cells and its number of seeds.
    members: Vec<Vec<usize>>,
    seeds: Vec<i64>,
}

impl Rooms {
    /// The rooms that would be one with the first wall's, if both walls fell.
    fn beside(&self, [own, other]: [[usize; 2]; 2]) -> Vec<usize> {
        let [mut own, other] = [own, other].map(|wall| Vec::from(wall.map(|cell| self.room_of[cell])));
        if other.iter().any(|room| own.contains(room)) {
            own.extend(other);
        }
        own.sort_unstable();
        own.dedup();
        own
    }

    /// `shared_seeds` is 1 if the wall runs through a seed, and otherwise 0.
    fn join(&mut self, wall: [usize; 2], shared_seeds: i64) {
        let [a, b] = wall.map(|cell| self.room_of[cell]);
        let (small, large) = if self.members[a].len() <= self.members[b].len() { (a, b) } else { (b, a) };
        if small != large {
            self.seeds[large] += self.seeds[small] - shared_seeds;
            for cell in std::mem::take(&mut self.members[small]) {
                self.room_of[cell] = large;
                self.members[large].push(cell);
            }
        }
    }
}

/// Cuts a grid into rooms, as Kruskal's method makes a maze: the walls between cells come in a random order, and each
/// falls if a room beside it is still too small, and the joint room would not be too large or hold too many *seeds*. A
/// seed is a true cell, or cells with one number that hang together. If the seeds keep to the symmetry, a wall falls
/// only together with its image.
pub fn random_rooms(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let dice = dice(evaluator)?;
    let (rows, width) = even_rows(evaluator, &given[0])?;
    let least = evaluator.integer(&given[1], "the size of a room")?;
    let most = evaluator.integer(&given[2], "the size of a room")?;
    let most_seeds = given.get(3).map_or(Ok(i64::MAX), |value| evaluator.integer(value, "a number of seeds"))?;
    let cells = rows.concat();
    evaluator.reserve(4 * cells.len())?;

    let is_number = |cell: usize| matches!(cells[cell], Value::Integer(_));
    let is_in_seed = |[a, b]: [usize; 2]| is_number(a) && cells[a] == cells[b];
    let seeds =
        Vec::from_iter((0..cells.len()).map(|cell| i64::from(is_number(cell) || cells[cell] == Value::Truth(true))));
    let image = |cell: usize| {
        let [row, column] = dice.symmetry.image([cell / width, cell % width], [rows.len(), width]);
        row * width + column
    };
    let is_symmetric = (0..cells.len()).all(|cell| seeds[cell] == seeds[image(cell)]);
    let has_seeds = seeds.contains(&1);
    let mut walls = Vec::new();
    for cell in 0..cells.len() {
        let die = [cell / width, cell % width].map(|place| place as i64 + 1);
        walls.extend((cell % width + 1 < width).then(|| (dice.value(die, -1), [cell, cell + 1])));
        walls.extend((cell + width < cells.len()).then(|| (dice.value(die, -2), [cell, cell + width])));
    }
    walls.sort_unstable_by_key(|(throw, wall)| (!is_in_seed(*wall), *throw, *wall));

    let members = Vec::from_iter((0..cells.len()).map(|cell| vec![cell]));
    let mut rooms = Rooms { room_of: Vec::from_iter(0..cells.len()), members, seeds };
    for (_, wall) in walls {
        let twin = if is_symmetric { wall.map(image) } else { wall };
        let beside = rooms.beside([wall, twin]);
        let sizes = || beside.iter().map(|room| rooms.members[*room].len() as i64);
        let seeds: i64 = beside.iter().map(|room| rooms.seeds[*room]).sum();
        // A room that is its own image could later join a seed only together with that seed's image.
        let is_stranded = has_seeds && seeds == 0 && twin != wall && beside.contains(&rooms.room_of[twin[0]]);
        if is_in_seed(wall) {
            rooms.join(wall, 1);
        } else if sizes().min() < Some(least) && sizes().sum::<i64>() <= most && seeds <= most_seeds && !is_stranded {
            rooms.join(wall, 0);
            rooms.join(twin, 0);
        }
    }
    let mut labels = FastSet::default();
    let labels =
        Vec::from_iter(rooms.room_of.iter().map(|room| Value::Integer(labels.insert_full(*room).0 as i64 + 1)));
    Ok(Value::list(labels.chunks(width.max(1)).map(|row| Value::list(row.to_vec())).collect()))
}
