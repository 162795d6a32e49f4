//! Users' text stays text in everything that is written.

use crate::gallery::shortcut;
use crate::{Folder, files_in, project};

const HOSTILE: &str = r#"
title = "<t>\u001b[2J"
[variables]
x = { index = ["=1+1", "a\"b\\N&lt;"], domain = ["</script><b>", "@cmd\u001b]0;\u0007\u202e"] }
[constraints]
"<i>\u001b" = "all_different(x)"
"#;

#[test]
fn markup_and_escapes_are_shown_and_never_obeyed() {
    let folder = Folder::new();
    folder.write("p.toml", HOSTILE);
    let runs = [
        "p.toml --unique --svg a.svg",
        "tree p.toml",
        "forced p.toml",
        "check p.toml",
        "p.toml --csv",
        "tree p.toml -o b.svg",
        "tree p.toml -o c.html",
        "tree p.toml -o d.dot",
    ];
    let printed = runs.map(|words| folder.solve(words)).map(|run| run.out + &run.err);
    let [solution, tree, page, dot] = ["a.svg", "b.svg", "c.html", "d.dot"].map(|name| folder.read(name));
    for text in printed.iter().chain([&solution, &tree, &dot]) {
        assert!(!text.contains(['\u{1b}', '\u{7}', '\u{202e}']), "{text}");
    }
    for markup in [&solution, &tree, &page] {
        assert!(!markup.contains("<b>") && !markup.contains("<i>") && !markup.contains("<t>"));
    }
    assert!(solution.contains("&lt;/script&gt;&lt;b&gt;") && dot.contains(r#"a\"b\\N&amp;lt;"#));
    assert!(printed[4].contains("\n'=1+1,") && printed[4].contains(",'@cmd"), "{}", printed[4]);
}

#[test]
fn a_picture_of_the_wrong_shape_is_explained() {
    let folder = Folder::new();
    for (picture, cause) in [
        ("grid = 'x'", "needs rows of cells"),
        ("grid = '[x]'\nshade = '[x, x]'", "needs 1 row of 2 cells"),
        ("grid = '[x]'\nlines = '[((1, 1), (2, 1))]'", "in the grid"),
        ("fences = '[]'", "beside it"),
        ("nodes = 'x'\nedges = '[(1, 3)]'", "pairs of keys"),
        ("points = 'x'", "(x, y) for each point"),
        ("globe = '[x]'\nroutes = '[1, 2]'", "a list of keys of `globe`"),
        ("tasks = '[(1, 2)]'", "(row, start, length, label)"),
    ] {
        folder
            .write("p.toml", format!("variables.x = {{ index = '1..2', domain = '1..2' }}\n[picture]\n{picture}"))
            .assert_refuses("p.toml --svg p.svg", cause);
    }
}

#[test]
fn the_pictures_in_the_docs_are_current() {
    let folder = Folder::new();
    let gallery =
        files_in("puzzles", ".toml").into_iter().map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned());
    let trees =
        [("queens", "queens8.toml --set n=4"), ("subset_sum", "subset_sum.toml"), ("coloring", "coloring.toml")];
    let solutions = gallery.map(|name| (format!("puzzles/{name}.toml {} --threads 1 --svg", shortcut(&name)), name));
    for (words, name) in
        solutions.chain(trees.map(|(name, words)| (format!("tree puzzles/{words} -o"), format!("tree_{name}"))))
    {
        folder.solve(&format!("{words} {name}.svg"));
        let shipped = snapbox::Data::read_from(
            &project(&format!("docs/pictures/{name}.svg")),
            Some(snapbox::data::DataFormat::Text),
        );
        snapbox::assert_data_eq!(folder.read(&format!("{name}.svg")), shipped.raw());
    }
}

#[test]
fn an_unsolved_puzzle_is_drawn_even_if_its_picture_has_only_borders() {
    let folder = Folder::new();
    let puzzle = "variables.x = { index = '1..2, 1..2', domain = '1..2' }\n\
                  constraints.rule = 'x[r, c] == r for r in 1..2, c in 1..2'";
    for layer in ["regions", "cages"] {
        folder.write("p.toml", format!("{puzzle}\npicture.{layer} = 'x'"));
        assert_eq!(folder.solve("booklet p.toml -o b.html").exit, Some(0), "{layer}");
        assert!(folder.read("b.html").contains("<svg"), "{layer}");
        assert_eq!(folder.solve("hint p.toml --svg h.svg").exit, Some(0), "{layer}");
    }
}
