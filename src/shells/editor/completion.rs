//! What may come next in an expression.

use super::Analysis;
use super::colours::{is_in_name, tokens};
use super::hover::function_help;
use crate::model::{FastSet, Key};
use crate::read::compile::{Role, built_in_usages};
use crate::read::document::expression_strings;
use crate::read::syntax::RESERVED;
use crate::read::value::{Collection, Value};

/// The limit on suggestions of one kind. More would be no help, and slow to send.
const MOST_TEXTS: usize = 2000;

pub struct Suggestion {
    pub label: String,
    /// One of `KINDS`.
    pub kind: &'static str,
    pub detail: String,
    /// In Markdown.
    pub help: Option<String>,
}

fn plain(label: String, kind: &'static str) -> Suggestion {
    Suggestion { label, kind, detail: String::new(), help: None }
}

fn text_keys(items: &Collection) -> impl Iterator<Item = String> {
    items.each_key().take(MOST_TEXTS).filter(|key| matches!(key, Key::Text(_))).map(|key| key.to_string())
}

impl Analysis<'_> {
    /// The offset at which the word being typed starts, and the suggestions for it. `text` may be newer than the
    /// analysis.
    pub fn completions(&self, text: &str, offset: usize) -> (usize, Vec<Suggestion>) {
        let Some(string) =
            expression_strings(text).into_iter().find(|string| (string.start..=string.end).contains(&offset))
        else {
            return (offset, Vec::new());
        };
        let word = text[..offset].trim_end_matches(is_in_name).len();
        let is_open_text = |bytes: &str| bytes.len() == 1 || !bytes.ends_with(&bytes[..1]);
        match tokens(text, string.start..offset).pop() {
            Some(token)
                if token.kind == "string" && token.bytes.end == offset && is_open_text(&text[token.bytes.clone()]) =>
            {
                (token.bytes.start + 1, self.texts().into_iter().map(|text| plain(text, "string")).collect())
            }
            _ if let Some(before) = text[..word].strip_suffix('.').filter(|before| !before.ends_with('.')) => {
                let keys = self.keys_after(&before[before.trim_end_matches(is_in_name).len()..]).into_iter();
                (word, keys.filter(|key| key.chars().all(is_in_name)).map(|key| plain(key, "property")).collect())
            }
            _ => {
                let others = tokens(text, string)
                    .into_iter()
                    .filter(|token| token.kind == "variable" && token.bytes.start != word);
                (word, self.names(others.map(|token| &text[token.bytes]).collect()))
            }
        }
    }

    fn values(&self) -> impl Iterator<Item = &Value> {
        self.inspection.iter().flat_map(|inspection| inspection.values.iter().flatten())
    }

    /// The keys to suggest after `name.`. A global gives its own keys. A loop name is most likely a row, so it gets the
    /// columns of every sheet.
    fn keys_after(&self, name: &str) -> FastSet<String> {
        let global = self.program.names().iter().position(|info| **info.name == *name);
        if let Some(items) = global.and_then(|global| self.inspection?.values[global].as_ref()?.as_collection()) {
            return text_keys(items).collect();
        }
        let first_rows = self.values().filter_map(|value| value.as_collection()?.values().next());
        first_rows
            .flat_map(|row| row.as_collection().map(|row| Vec::from_iter(text_keys(row))).unwrap_or_default())
            .collect()
    }

    /// The suggestions inside quotes: the values of domains, then the names of wishes, keys and columns.
    fn texts(&self) -> FastSet<String> {
        let arrays = self.inspection.iter().flat_map(|inspection| &inspection.model.arrays);
        let values = arrays.flat_map(|array| array.domain.spellings()).map(|text| text.to_string());
        let wishes = self.inspection.iter().flat_map(|inspection| {
            let model = &inspection.model;
            model.wishes.iter().map(|wish| model.constraint_of(wish.instance).name.to_string()).collect::<FastSet<_>>()
        });
        let keys = self.values().filter_map(Value::as_collection).flat_map(text_keys);
        values.chain(wishes).chain(keys).chain(self.keys_after("")).take(MOST_TEXTS).collect()
    }

    /// The names to suggest. `words` are the other names in the same expression, which include its loop names.
    fn names(&self, mut words: FastSet<&str>) -> Vec<Suggestion> {
        let mut suggestions = Vec::new();
        for (global, info) in self.program.names().into_iter().enumerate().take(MOST_TEXTS) {
            words.shift_remove(&**info.name);
            let kind = if info.role == Role::Function { "function" } else { "variable" };
            let detail = self.describe(global).lines().next().unwrap_or_default().to_owned();
            suggestions.push(Suggestion { detail, ..plain(info.name.to_string(), kind) });
        }
        suggestions.extend(words.into_iter().map(|word| plain(word.into(), "variable")));
        for usage in built_in_usages() {
            let name = usage.split('(').next().unwrap_or_default();
            let help = Some(function_help(usage));
            suggestions.push(Suggestion { label: name.into(), kind: "function", detail: usage.into(), help });
        }
        suggestions.extend(RESERVED.map(|word| plain(word.into(), "keyword")));
        suggestions
    }
}
