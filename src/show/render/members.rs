//! What each member of the portfolio has cost and found.

use super::json::fields;
use crate::base::diagnostic::grouped;
use crate::query::{Account, Accounts};
use serde_json::Value as Json;

pub fn json(accounts: &Accounts) -> Json {
    let member = |account: &Account| {
        Json::Object(fields! {
            "name": account.member,
            "work": account.work,
            "setup_seconds": account.setup.as_secs_f64(),
            "search_seconds": account.searching.as_secs_f64(),
            "nodes": account.statistics.nodes,
            "conflicts": account.statistics.conflicts,
            "found": account.found.to_string(),
        })
    };
    accounts.iter().map(member).collect()
}

/// A line for each member in what `json` gave.
pub fn lines(members: &Json) -> impl Iterator<Item = String> {
    members.as_array().into_iter().flatten().map(|member| {
        let [name, found] = ["name", "found"].map(|field| member[field].as_str().unwrap_or_default());
        let [setup, search] = ["setup_seconds", "search_seconds"].map(|it| member[it].as_f64().unwrap_or(0.0) * 1e3);
        let (work, found) = (grouped(&member["work"]), grouped(found));
        format!("{name:<18} {work:>13} work in {search:>7.1} ms {setup:>6.1} ms to set up {found:>7} found")
    })
}
