//! The page on which a reader solves a puzzle. It knows no variable and no rule: only the places on the picture where
//! something may be drawn, what may be drawn there, and what is drawn there in the answer.

use super::hex;
use super::picture::{Look, Picture, Pieces, Place};
use super::terminal::{in_html, in_script, printable};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::model::FastSet;
use indexmap::IndexMap;
use serde_json::{Value as Json, json};
use std::mem::discriminant;

pub struct Board {
    blank: Picture,
    /// What the blank puzzle shows already.
    printed: Pieces,
    /// The *sites*: each place that a reader fills in, with the choices there.
    sites: IndexMap<Place, FastSet<Look>>,
    /// For each site, the index of the right choice. `None` where nothing is to be drawn.
    answer: Vec<Option<usize>>,
    hints: Vec<Json>,
    /// The sites that the hints so far have settled.
    settled: FastSet<usize>,
}

impl Board {
    pub fn new(blank: Picture) -> Board {
        let printed = Pieces::of(&blank);
        Board {
            blank,
            printed,
            sites: IndexMap::new(),
            answer: Vec::new(),
            hints: Vec::new(),
            settled: FastSet::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sites.is_empty()
    }

    pub fn add_choices(&mut self, pieces: &Pieces) {
        for (place, look) in pieces.drawn.difference(&self.printed.drawn) {
            self.sites.entry(*place).or_default().insert(look.clone());
        }
    }

    /// Fails if the answer has something that the reader could not choose, as when a cell shows two variables at once.
    pub fn set_answer(&mut self, pieces: &Pieces) -> Result<()> {
        self.sites.sort_unstable_keys();
        let is_missing = |(place, look): &(Place, Look)| {
            let is_offered = |looks: &FastSet<Look>| looks.iter().any(|it| discriminant(it) == discriminant(look));
            self.sites.get(place).is_some_and(|looks| is_offered(looks) && !looks.contains(look))
        };
        if pieces.drawn.difference(&self.printed.drawn).any(is_missing) {
            let error = Diagnostic::new(Code::Unsupported, "a reader could not fill this picture in");
            return Err(error.help("under `[picture]`, let each cell or edge show one variable"));
        }
        let right = |(place, looks): (&Place, &FastSet<Look>)| {
            looks.iter().position(|look| pieces.drawn.contains(&(*place, look.clone())))
        };
        self.answer = self.sites.iter().map(right).collect();
        Ok(())
    }

    /// `picture` is the puzzle after the step, with the step's places pointed out.
    pub fn add_hint(&mut self, paragraphs: Vec<String>, picture: &Picture) {
        let pieces = Pieces::of(picture);
        let is_settled = |(site, ([from, to], looks)): &(usize, (&Place, &FastSet<Look>))| match self.answer[*site] {
            Some(right) => pieces.drawn.contains(&([*from, *to], looks[right].clone())),
            None => looks.len() == 1 && pieces.conclusions.contains(&[0, 1].map(|axis| (from[axis] + to[axis]) / 2)),
        };
        let sites = self.sites.iter().enumerate().filter(|(site, _)| !self.settled.contains(site));
        let sites = Vec::from_iter(sites.filter(is_settled).map(|(site, _)| site));
        self.settled.extend(&sites);
        let text = Vec::from_iter(paragraphs.iter().map(|paragraph| printable(paragraph)));
        self.hints.push(json!({ "text": text, "sites": sites, "premises": pieces.premises, "causes": pieces.causes }));
    }
}

pub fn page(board: &Board, title: &str, rules: &str) -> String {
    let (svg, first_cell) = board.blank.svg_and_first_cell().expect("a board with sites is a grid");
    let sites = board.sites.iter().map(|(ends, looks)| json!({ "ends": ends, "looks": Vec::from_iter(looks) }));
    // The answer and the hints are scrambled, so that a glance at the page's source spoils nothing.
    let secrets = json!({ "answer": board.answer, "hints": board.hints }).to_string();
    let secrets = hex(secrets.bytes().zip((0..=u8::MAX).cycle()).map(|(byte, key)| byte ^ key));
    let data = json!({ "firstCell": first_cell, "sites": Json::from_iter(sites), "secrets": secrets });
    let script = concat!(include_str!("board.js"), include_str!("game.js"), include_str!("input.js"));
    let data = in_script(&data);
    let [title, rules] = [title, rules].map(in_html);
    format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        title = title,
        rules = rules,
        svg = svg,
        data = data,
        script = script
    )
}
