//! Puzzles to print from a browser, with their answers at the back.

use super::terminal::in_html;
use serde::{Deserialize, Serialize};

/// One puzzle of a booklet. `blank` and `answer` are SVG, and `label` says how hard it is.
#[derive(Clone, Serialize, Deserialize)]
pub struct Leaf {
    pub title: String,
    pub rules: String,
    pub blank: String,
    pub answer: String,
    pub label: String,
}

/// Puzzles that follow each other and share a title and rules have one heading.
pub fn page(leaves: &[Leaf]) -> String {
    let figure = |number: usize, label: &str, svg: &str| {
        format!("<figure><figcaption>{number}<small>{}</small></figcaption>\n{svg}</figure>\n", in_html(label))
    };
    let chapters = Vec::from_iter(leaves.chunk_by(|a, b| (&a.title, &a.rules) == (&b.title, &b.rules)));
    let title = if let [only] = *chapters { in_html(&only[0].title) } else { "Puzzles".into() };
    let mut numbers = 1..;
    let chapter = |leaves: &&[Leaf]| {
        let figures =
            leaves.iter().zip(numbers.by_ref()).map(|(leaf, number)| figure(number, &leaf.label, &leaf.blank));
        let [title, rules] = [&leaves[0].title, &leaves[0].rules].map(|text| in_html(text));
        let class = if leaves.len() == 1 { "single" } else { "several" };
        format!(
            "<article class=\"{class}\">\n<header><h1>{title}</h1>\n<p>{rules}</p></header>\n{}</article>\n",
            String::from_iter(figures)
        )
    };
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>{title}</title>\n<style>\n{}</style>\n<main>\n{}</main>\n\
         <section>\n<h2>Answers</h2>\n<div>\n{}</div>\n</section>\n</html>\n",
        include_str!("booklet.css"),
        String::from_iter(chapters.iter().map(chapter)),
        String::from_iter((1..).zip(leaves).map(|(number, leaf)| figure(number, &leaf.title, &leaf.answer))),
    )
}
