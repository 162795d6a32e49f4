//! How good a solution is, in its author's terms: its ranks, the wishes that it misses and the changes that it makes.

use super::explain::details;
use super::json::{self, Fields, fields};
use super::terminal::{Paint, padding, printable, width};
use super::words::{Words, joined};
use crate::base::decimal::{self, Rational};
use crate::base::diagnostic::{counted, grouped};
use crate::base::text::Text;
use crate::model::{Cone, Lists, Model, VarId};
use crate::read::value::{Annotated, Evaluation, Missed, Value};

/// A list for a person is cut short. JSON and the workbook have it all.
const MOST_LINES: usize = 40;

pub struct Standing<'m> {
    model: &'m Annotated,
    /// The name and value of each objective, by rank.
    pub objectives: Vec<(Text, Rational)>,
    /// `None` if the puzzle has no wishes.
    pub missed: Option<Vec<Missed>>,
    /// `None` unless there is an earlier answer.
    pub changes: Option<Vec<Change>>,
}

pub struct Change {
    /// For a value of a list, its successor. `from` and `to` are then as `Lists::described` gives them.
    pub variable: VarId,
    from: Value,
    to: Value,
}

impl Change {
    /// The value before and after. Where a list's value stood is put in words, such as `Red, after Mill Lane`.
    pub fn sides(&self, model: &Model) -> [Value; 2] {
        [&self.from, &self.to].map(|side| {
            let Some(record) = side.as_collection() else { return side.clone() };
            let mut words = Vec::new();
            if let [list, before] = &Vec::from_iter(record.values())[..] {
                words.extend(list.as_collection().into_iter().flat_map(|keys| keys.values()).map(|key| key.plain()));
                let is_first = *before == Value::Undefined;
                words.push(if is_first { "first".into() } else { format!("after {}", before.plain()) });
            }
            let name = &model.array_of(self.variable).name;
            Value::Text(if words.is_empty() { format!("not in {name}") } else { words.join(", ") }.as_str().into())
        })
    }
}

impl<'m> Standing<'m> {
    /// `costs` is empty where the ranks were not optimised.
    pub fn of(model: &'m Annotated, assignment: &[i64], costs: &[i128]) -> Self {
        let ranks = model.objectives.iter().zip(costs);
        let objectives = ranks.map(|(rank, cost)| (rank.name.clone(), rank.as_written(*cost))).collect();
        let missed = model.has_wishes.then(|| Evaluation::of(model, assignment).missed());
        let placings =
            model.lists.iter().filter(|_| model.earlier.is_some()).map(|lists| (lists, lists.placings(assignment)));
        let placings = Vec::from_iter(placings);
        let change = |(variable, from): &(VarId, Value)| {
            if let Some((lists, placings)) = placings.iter().find(|(lists, _)| lists.owns(*variable)) {
                let placing = placings[variable - lists.next.start];
                let to = lists.described(placing.map(|(list, before)| (list, before.map(|node| lists.value(node)))));
                return (*from != to).then(|| Change { variable: *variable, from: from.clone(), to });
            }
            let code = assignment[*variable];
            let is_kept = model.encode(*variable, from) == Some(code);
            (!is_kept).then(|| Change { variable: *variable, from: from.clone(), to: model.meaning(*variable, code) })
        };
        let changes = model.earlier.as_ref().map(|earlier| earlier.iter().filter_map(change).collect());
        Standing { model, objectives, missed, changes }
    }

    /// Keeps only the missed wishes that are false however the partial answer `given` is completed.
    pub fn keep_what_is_settled_by(&mut self, given: &[Option<i64>]) {
        let mut scratch = Vec::new();
        if let Some(missed) = &mut self.missed {
            missed.retain(|missed| {
                Cone::of(&self.model.terms, missed.instance.term)
                    .is_false(self.model, &mut scratch, |variable| given[variable])
            });
        }
    }

    pub fn values(&self) -> Vec<Rational> {
        self.objectives.iter().map(|(_, value)| *value).collect()
    }

    pub fn fields(&self) -> Fields {
        let mut fields = json::objectives(&self.values());
        fields.extend(self.missed.as_ref().map(|missed| ("missed".into(), json::missed(self.model, missed))));
        let change = |Change { variable, from, to }: &Change| {
            let mut fields = json::variable(self.model, *variable);
            fields.extend(fields! { "from": json::value(from), "to": json::value(to) });
            fields
        };
        fields.extend(self.changes.as_ref().map(|changes| ("changes".into(), changes.iter().map(change).collect())));
        fields
    }

    /// A paragraph for each part that has something to say.
    pub fn text(&self, words: &Words<'_>, paint: Paint) -> String {
        let mut text = String::new();
        if let Some(missed) = self.missed.as_ref().filter(|missed| !missed.is_empty()) {
            let has_costs = missed.iter().any(|missed| missed.cost != Value::Integer(1));
            let line = |Missed { instance, cost }: &Missed| {
                let cost = if has_costs { format!("costs {cost}") } else { String::new() };
                let wish = self.model.constraint_of(*instance);
                let item = wish.item.map(|item| format!("item {item}")).unwrap_or_default();
                vec![wish.name.to_string(), joined(&[&item, &details(words, *instance)], ", "), cost]
            };
            let heading = format!("Missed: {}", counted(missed.len(), "instance"));
            text += &paragraph(&heading, missed.iter().map(line), paint);
        }
        if let Some(changes) = &self.changes {
            let line = |change @ Change { variable, .. }: &Change| {
                let [from, to] = change.sides(self.model);
                let in_list = |lists: &Lists| format!("{} in {}", lists.value(variable - lists.next.start), lists.name);
                let name = self.model.lists_owning(*variable).map_or_else(|| words.variable(*variable), in_list);
                vec![name, from.plain(), format!("→ {}", to.plain())]
            };
            let heading = format!("Changed: {}", counted(changes.len(), "variable"));
            text += &paragraph(&heading, changes.iter().map(line), paint);
        }
        text + &self.ranks(paint)
    }

    /// Nothing unless there are several.
    pub fn ranks(&self, paint: Paint) -> String {
        let line = |(name, value): &(Text, Rational)| vec![name.to_string(), decimal::exact(value)];
        if self.objectives.len() > 1 {
            paragraph("By rank", self.objectives.iter().map(line), paint)
        } else {
            String::new()
        }
    }
}

fn paragraph(heading: &str, lines: impl ExactSizeIterator<Item = Vec<String>>, paint: Paint) -> String {
    let more = lines.len().saturating_sub(MOST_LINES);
    let lines: Vec<Vec<String>> =
        lines.take(MOST_LINES).map(|cells| cells.iter().map(|cell| printable(cell).into_owned()).collect()).collect();
    let column_width = |column: usize| lines.iter().map(|cells| width(&cells[column])).max().unwrap_or(0);
    let mut text = paint.styled(Paint::BOLD, heading) + "\n";
    for cells in &lines {
        let shown = cells.iter().enumerate().filter(|(column, _)| column_width(*column) > 0);
        let line: String =
            shown.map(|(column, cell)| format!("  {cell}{}", padding(cell, column_width(column)))).collect();
        text += line.trim_end();
        text += "\n";
    }
    if more > 0 {
        text += &format!("  and {} more, which `--json` and `--xlsx` list\n", grouped(more));
    }
    text + "\n"
}
