//! Arranges named values as tables, for text, CSV and pictures alike.

use crate::base::text::Text;
use crate::read::value::{Collection, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableShape {
    /// A row for each single value.
    Singles,
    /// A column for each collection, and a row for each of the keys that they share.
    Columns,
    Grid,
    /// Rows whose keys differ.
    Ragged,
    /// In a workbook: a row for each record, under a header that can filter them.
    Records,
    /// In a workbook: a row for each fact about the answer.
    Facts,
}

pub struct Table {
    pub form: TableShape,
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<(String, Vec<Value>)>,
    /// Whether the keys of the rows, and of a grid's columns, are worth showing, because they are more than positions.
    pub has_row_keys: bool,
    pub has_column_keys: bool,
    pub is_array: bool,
}

impl Table {
    fn new(form: TableShape, title: &str) -> Table {
        Table {
            form,
            title: title.into(),
            header: Vec::new(),
            rows: Vec::new(),
            has_row_keys: true,
            has_column_keys: false,
            is_array: false,
        }
    }

    /// A table of records. `title` also heads the column of keys, and `header` names the other columns.
    pub fn listing(title: &str, header: &[&str], rows: Vec<(String, Vec<Value>)>) -> Table {
        let header = header.iter().map(|name| name.to_string()).collect();
        Table { header, rows, has_column_keys: true, ..Table::new(TableShape::Records, title) }
    }

    pub fn summary(title: &str, rows: Vec<(String, Vec<Value>)>) -> Table {
        Table { rows, ..Table::new(TableShape::Facts, title) }
    }

    pub fn cells(&self) -> impl Iterator<Item = &Value> {
        self.rows.iter().flat_map(|(_, cells)| cells)
    }

    pub fn is_of_truths(&self) -> bool {
        self.cells().next().is_some() && self.cells().all(|cell| matches!(cell, Value::Truth(_)))
    }
}

/// A value in one cell, in full.
pub fn inline(value: &Value) -> String {
    let Some(items) = value.as_collection() else { return value.plain() };
    let item = |(key, item)| if items.keys.is_list() { inline(&item) } else { format!("{key}: {}", inline(&item)) };
    format!("[{}]", items.entries().map(item).collect::<Vec<_>>().join(", "))
}

pub fn tables(entries: &[(Text, Value)]) -> Vec<Table> {
    let mut tables = Vec::new();
    for (name, value) in entries {
        add(&mut tables, name, value);
    }
    tables
}

fn has_rows(items: &Collection) -> bool {
    !items.is_empty() && items.values().all(|item| item.as_collection().is_some())
}

/// Whether each item is a table in its own right.
fn has_tables(items: &Collection) -> bool {
    has_rows(items) && items.get(0).as_collection().is_some_and(|row| has_rows(row) && row.is_array == items.is_array)
}

fn add(tables: &mut Vec<Table>, name: &str, value: &Value) {
    match value.as_collection().filter(|items| !items.is_empty()) {
        None => {
            if tables.last().is_none_or(|last| last.form != TableShape::Singles) {
                tables.push(Table::new(TableShape::Singles, ""));
            }
            tables.last_mut().expect("there is one now").rows.push((name.into(), vec![value.clone()]));
        }
        Some(items) if has_tables(items) => {
            for (key, item) in items.entries() {
                add(tables, &format!("{name}[{key}]"), &item);
            }
        }
        Some(items) if has_rows(items) => tables.push(rows(name, items)),
        Some(items) => add_column(tables, name, items),
    }
}

fn add_column(tables: &mut Vec<Table>, name: &str, items: &Collection) {
    let keys: Vec<String> = items.each_key().map(|key| key.to_string()).collect();
    let has_row_keys = items.is_array || !items.keys.is_list();
    let joins = |last: &Table| {
        last.form == TableShape::Columns
            && last.has_row_keys
            && has_row_keys
            && last.rows.iter().map(|(key, _)| key).eq(&keys)
    };
    if !tables.last().is_some_and(joins) {
        let rows = keys.into_iter().map(|key| (key, Vec::new())).collect();
        tables.push(Table { rows, has_row_keys, is_array: items.is_array, ..Table::new(TableShape::Columns, "") });
    }
    let table = tables.last_mut().expect("there is one now");
    table.header.push(name.into());
    for ((_, cells), item) in table.rows.iter_mut().zip(items.values()) {
        cells.push(item);
    }
}

fn rows(name: &str, items: &Collection) -> Table {
    let values: Vec<Value> = items.values().collect();
    let rows: Vec<&Collection> = values.iter().filter_map(Value::as_collection).collect();
    // The rows of an array are arrays too, unless they are list variables.
    let are_lists = items.is_array && !rows[0].is_array;
    let is_grid = !are_lists && !rows[0].is_empty() && rows.iter().all(|row| row.has_keys_of(rows[0]));
    let is_keyed = !items.keys.is_list() || !rows[0].keys.is_list();
    Table {
        header: if is_grid { rows[0].each_key().map(|key| key.to_string()).collect() } else { Vec::new() },
        rows: items.each_key().zip(&rows).map(|(key, row)| (key.to_string(), row.values().collect())).collect(),
        has_row_keys: !items.keys.is_list() || items.is_array && is_keyed || !is_grid,
        has_column_keys: is_grid && (!rows[0].keys.is_list() || items.is_array && is_keyed),
        is_array: items.is_array,
        ..Table::new(if is_grid { TableShape::Grid } else { TableShape::Ragged }, name)
    }
}
