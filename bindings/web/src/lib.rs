//! The WebAssembly binding of `shells::bridge`, for the playground's worker. An error is thrown as a list of
//! diagnostics in JSON.

use js_sys::{Function, Uint8Array};
use puzzle_solve::{Error, Options, bridge};
use std::path::PathBuf;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

fn thrown(error: Error) -> String {
    bridge::diagnostics(error.diagnostics())
}

fn files(names: Vec<String>, contents: &[Uint8Array]) -> Vec<(PathBuf, Vec<u8>)> {
    names.into_iter().map(Into::into).zip(contents.iter().map(Uint8Array::to_vec)).collect()
}

/// Turns a panic into a JavaScript `Error` with its message, so a bare trap can only mean that memory has run out.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

#[wasm_bindgen]
pub struct Puzzle(puzzle_solve::Puzzle);

#[wasm_bindgen]
impl Puzzle {
    /// `names` and `contents` are those of the data files. `near` is an `Attempt` in JSON.
    #[wasm_bindgen(constructor)]
    pub fn new(
        name: &str,
        text: &str,
        names: Vec<String>,
        contents: Vec<Uint8Array>,
        near: Option<String>,
    ) -> Result<Puzzle, String> {
        let mut loader = bridge::in_memory(name, text, files(names, &contents));
        if let Some(near) = near {
            loader = loader.near(bridge::attempt(&near).map_err(thrown)?);
        }
        loader.load().map(Puzzle).map_err(thrown)
    }

    pub fn diagnostics(&self) -> String {
        bridge::diagnostics(self.0.diagnostics())
    }

    pub fn facts(&self) -> String {
        bridge::facts(&self.0)
    }

    pub fn show(&self, form: &str, ticket: &str) -> Result<Vec<u8>, String> {
        bridge::show(&self.0, form, ticket).map_err(thrown)
    }

    /// `listener` is called with each event, and must not throw. To stop the search, end the worker.
    pub fn ask(&self, question: &str, seed: Option<u32>, listener: &Function) -> Result<(), String> {
        let options = seed.map_or_else(Options::default, |seed| Options::default().seed(seed.into()));
        let mut tell = |event: String| drop(listener.call1(&JsValue::NULL, &event.into()));
        bridge::ask(&self.0, question, &options, &mut tell).map_err(thrown)
    }
}

#[wasm_bindgen(js_name = pathsRead)]
pub fn paths_read(name: &str, text: &str, names: Vec<String>, contents: Vec<Uint8Array>) -> String {
    bridge::paths_read(name, text, &files(names, &contents))
}

#[wasm_bindgen]
pub fn assist(name: &str, text: &str, names: Vec<String>, contents: Vec<Uint8Array>, offset: usize) -> String {
    bridge::assist(name, text, &files(names, &contents), offset)
}

#[wasm_bindgen(js_name = importLink)]
pub fn import_link(link: &str) -> Result<String, String> {
    puzzle_solve::import(link).map_err(thrown)
}

#[wasm_bindgen]
pub fn booklet(leaves: &str) -> Result<String, String> {
    bridge::booklet(leaves).map_err(thrown)
}

#[wasm_bindgen]
pub fn colours(text: &str) -> String {
    bridge::colours(text)
}

#[wasm_bindgen]
pub fn examples() -> String {
    bridge::examples()
}

#[wasm_bindgen(js_name = exampleFile)]
pub fn example_file(name: &str) -> Option<Vec<u8>> {
    bridge::example_file(name).map(Vec::from)
}
