//! What an output may replace, and how.

use crate::setting::LATIN;
use crate::{Folder, SOLVE};
use std::fs;
use std::io::{Cursor, Read, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

/// It would take years, so a refusal shows that no search was made.
const ENDLESS: &str = "puzzles/queens8.toml --set n=40 --all";

/// Each command ends where its path comes, and has the ending of that path.
const WRITERS: [(&str, &str); 10] = [
    ("p.toml --xlsx", "xlsx"),
    ("p.toml --svg", "svg"),
    ("p.toml --blank --svg", "svg"),
    ("forced p.toml --svg", "svg"),
    ("hint puzzles/sudoku.toml --svg", "svg"),
    ("tree p.toml -o", "svg"),
    ("tree p.toml -o", "dot"),
    ("tree p.toml -o", "html"),
    ("make p.toml -o", "html"),
    ("make p.toml -o", "toml"),
];

fn with_puzzle() -> Folder {
    let folder = Folder::new();
    folder.write("p.toml", LATIN);
    folder
}

impl Folder {
    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// `$0` is the command.
    fn shell(&self, script: &str) -> Option<i32> {
        Command::new("sh").args(["-c", script, SOLVE]).current_dir(self.path("")).output().unwrap().status.code()
    }

    #[track_caller]
    fn assert_spares(&self, name: &str, words: &str, cause: &str) {
        let before = self.bytes(name);
        self.assert_refuses(words, cause);
        assert!(self.bytes(name) == before, "`{words}` has changed `{name}`");
    }
}

#[test]
fn an_output_replaces_its_own_kind_or_an_empty_file_and_nothing_else() {
    let folder = with_puzzle();
    for (words, ending) in WRITERS {
        let name = format!("out.{ending}");
        let words = format!("{words} {name}");
        for foreign in ["my notes".into(), LATIN.into(), folder.bytes("puzzles/ward.xlsx")] {
            folder.write(&name, foreign).assert_spares(&name, &words, "will not be written over");
        }
        folder.write(&name, "");
        assert_eq!([folder.solve(&words).exit, folder.solve(&words).exit], [Some(0); 2], "{words}");
        assert!(!folder.bytes(&name).is_empty(), "{words}");
    }
    folder.assert_spares("out.html", "p.toml --svg out.html", "is not an SVG picture");
    folder.assert_spares("out.toml", "p.toml --xlsx out.toml", "is not a workbook");
    folder.assert_spares("out.xlsx", "make p.toml -o out.xlsx", "is not a puzzle");
    folder.write("drawn.svg", "\u{feff}<?xml version='1.0'?>\n<!-- By hand -->\n<svg/>");
    assert_eq!(folder.solve("p.toml --svg drawn.svg").exit, Some(0));
}

#[test]
fn a_workbook_or_a_puzzle_that_was_edited_is_spared() {
    let folder = with_puzzle();
    folder.solve("make p.toml -o a.toml");
    folder.solve("make a.toml -o b.toml --seed 1");
    assert_eq!(folder.read("b.toml").matches("has the digest").count(), 1);
    let made = folder.read("b.toml");
    for edited in [made.replace("No digit", "No number"), made + "title = 'Mine'\n"] {
        folder.write("b.toml", edited).assert_spares("b.toml", "make p.toml -o b.toml", "as `solve` wrote it");
    }

    // A program that edits one part of the archive may keep all else, its comment included.
    folder.solve("p.toml --xlsx a.xlsx");
    let mut old = zip::ZipArchive::new(Cursor::new(folder.bytes("a.xlsx"))).unwrap();
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    new.set_raw_comment(old.comment().into()).unwrap();
    for place in 0..old.len() {
        let mut part = old.by_index(place).unwrap();
        let mut text = String::new();
        part.read_to_string(&mut text).unwrap();
        new.start_file(part.name().unwrap(), zip::write::SimpleFileOptions::default()).unwrap();
        new.write_all(text.replace(">cell<", ">Cell<").as_bytes()).unwrap();
    }
    folder.write("a.xlsx", new.finish().unwrap().into_inner());
    folder.assert_spares("a.xlsx", "p.toml --xlsx a.xlsx", "as `solve` wrote it");
    assert_eq!(folder.last("verify p.toml a.xlsx")["open"], 0);
}

#[test]
fn a_workbook_that_is_edited_during_the_search_is_spared() {
    let folder = Folder::new();
    let mut command = folder.command("puzzles/queens8.toml --set n=11 --all --xlsx a.xlsx");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // The pipe fills long before the end, so the search waits here.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    folder.write("a.xlsx", "mine");
    assert_eq!((child.wait_with_output().unwrap().status.code(), folder.read("a.xlsx")), (Some(2), "mine".into()));
}

#[test]
fn a_file_that_is_read_or_named_is_spared() {
    let folder = with_puzzle();
    folder.solve("p.toml --xlsx a.xlsx");
    folder.solve("make p.toml -o made.toml");
    symlink("a.xlsx", folder.path("link.xlsx")).unwrap();
    folder.write("d.csv", "a,b\n1,2").write("a.json", "{}").write("uses.toml", "use = 'made.toml'");
    folder.write("names.toml", "use = 'p.toml'\nfiles.last = 'a.xlsx#cell'");
    folder.write("renames.toml", "use = 'names.toml'\nfiles.last = 'd.csv'");
    for (name, words) in [
        ("a.json", "hint p.toml a.json --svg a.json"),
        ("a.xlsx", "hint p.toml a.xlsx#cell --svg a.xlsx"),
        ("a.xlsx", "p.toml --near a.xlsx --xlsx ./puzzles/../a.xlsx"),
        ("a.xlsx", "p.toml --start a.xlsx --xlsx link.xlsx"),
        ("a.xlsx", "names.toml --file last=d.csv --xlsx a.xlsx"),
        ("a.xlsx", "renames.toml --xlsx a.xlsx"),
        ("made.toml", "make made.toml -o made.toml"),
        ("made.toml", "make uses.toml -o made.toml"),
    ] {
        folder.assert_spares(name, words, "is an input");
    }
    assert_eq!(folder.shell("$0 make - -o made.toml < made.toml"), Some(2));
}

#[test]
fn a_refusal_comes_before_the_search() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("--svg no/such.svg", "no such folder"),
        ("--svg puzzles", "is a directory"),
        ("--xlsx new/", "is a directory"),
        ("--xlsx puzzles/ward.xlsx", "will not be written over"),
        ("--svg both --xlsx ./both", "two flags"),
        ("--svg both --checkpoint both", "two flags"),
    ] {
        folder.assert_refuses(&format!("{ENDLESS} {flags}"), cause);
    }
}

#[test]
fn a_write_that_fails_leaves_the_old_file_and_no_other() {
    let folder = with_puzzle();
    let names = || folder.path("").read_dir().unwrap().count();
    for (words, ending) in WRITERS {
        let name = format!("out.{ending}");
        folder.solve(&format!("{words} {name}"));
        let before = (folder.bytes(&name), names());
        assert_eq!(folder.shell(&format!("trap '' XFSZ; ulimit -f 0; $0 {words} {name}")), Some(2), "{words}");
        assert!((folder.bytes(&name), names()) == before, "{words}");
    }
    assert_eq!(folder.shell("trap '' XFSZ; ulimit -f 0; $0 new sudoku"), Some(2));
    assert!(!folder.path("sudoku.toml").exists());
}

#[test]
fn an_output_keeps_its_mode_and_its_link() {
    let folder = with_puzzle();
    symlink("puzzles/real.svg", folder.path("link.svg")).unwrap();
    folder.solve("p.toml --blank --svg link.svg");
    let blank = folder.read("puzzles/real.svg");
    fs::set_permissions(folder.path("link.svg"), PermissionsExt::from_mode(0o640)).unwrap();
    folder.solve("p.toml --svg link.svg");
    assert!(folder.path("link.svg").is_symlink() && folder.read("puzzles/real.svg") != blank);
    assert_eq!(folder.path("puzzles/real.svg").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_stream_is_written_to_and_not_replaced() {
    let folder = with_puzzle();
    folder.solve("p.toml --blank --svg a.svg");
    let picture = folder.read("a.svg");
    assert_eq!(folder.solve("p.toml --blank --svg /dev/stdout").out, picture);
    assert_eq!(folder.solve("p.toml --svg /dev/null --xlsx /dev/null").exit, Some(0));
    for script in [
        "{ echo above; $0 p.toml --blank --svg /dev/stdout; } > got",
        "echo above > got; $0 p.toml --blank --svg /dev/fd/3 3>> got",
        "mkfifo pipe; echo above > got; cat pipe >> got & $0 p.toml --blank --svg pipe; wait",
    ] {
        assert_eq!((folder.shell(script), folder.read("got")), (Some(0), format!("above\n{picture}")), "{script}");
    }
}
