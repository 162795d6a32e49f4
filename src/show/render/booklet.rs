//! Puzzles to print from a browser, with their answers at the back.

use super::terminal::printable;

/// One puzzle of a booklet. `blank` and `answer` are SVG.
pub struct Leaf {
    pub blank: String,
    pub answer: String,
    pub difficulty: Option<f64>,
}

pub fn page(title: &str, rules: &str, leaves: &[Leaf]) -> String {
    let [title, rules] = [title, &rules.split_whitespace().collect::<Vec<_>>().join(" ")]
        .map(|text| printable(text).replace('&', "&amp;").replace('<', "&lt;"));
    let figures = |picture: fn(&Leaf) -> (&str, Option<f64>)| -> String {
        let figure = |(number, leaf): (usize, &Leaf)| {
            let (svg, difficulty) = picture(leaf);
            let rating =
                difficulty.map(|difficulty| format!("<small>difficulty {difficulty}</small>")).unwrap_or_default();
            format!("<figure><figcaption>{number}{rating}</figcaption>\n{svg}</figure>\n")
        };
        (1..).zip(leaves).map(figure).collect()
    };
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>{title}</title>\n<style>\n{}</style>\n<h1>{title}</h1>\n<p>{rules}</p>\n<main>\n{}</main>\n\
         <section>\n<h2>Answers</h2>\n<div>\n{}</div>\n</section>\n</html>\n",
        include_str!("booklet.css"),
        figures(|leaf| (&leaf.blank, leaf.difficulty)),
        figures(|leaf| (&leaf.answer, None)),
    )
}
