//! Files as people save them read like clean ones.

use crate::Folder;

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

fn as_saved(text: &str) -> [Vec<u8>; 4] {
    let windows = text.replace('\n', "\r\n");
    [format!("\u{feff}{windows}").into(), utf16(&windows), text.trim_end().into(), format!("\n\n{text}\n\n").into()]
}

#[test]
fn puzzles_and_their_data_survive_windows() {
    let folder = Folder::new();
    for (puzzle, file) in [
        ("sudoku", "sudoku.toml"),
        ("korean", "korean.toml"),
        ("pentominoes", "pentominoes.toml"),
        ("seating", "guests.csv"),
        ("chromatic", "chvatal.col"),
    ] {
        let (words, file) = (format!("puzzles/{puzzle}.toml --threads 1"), format!("puzzles/{file}"));
        let clean = folder.json(&words);
        for saved in as_saved(&folder.read(&file)) {
            assert_eq!(folder.write(&file, saved).json(&words), clean, "{file}");
        }
    }
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    let folder = Folder::new();
    folder.write("p.toml", "files.rows = 'rows.CSV'\nvariables.x = '0..1'");
    for sheet in [
        "Name,Amount\nAnn,1021.7\nBo,-45.5\n",
        "Name;Amount\r\nAnn;1021,70\r\n;\r\nBo;-45,50\r\n",
        "Name\tAmount\nAnn\t1021.70\nBo\t-45.50",
        "Open invoices,\n,\nName,Amount\nAnn,\"$1,021.70\"\nBo,($45.50)\n",
        "sep=;\n Name ; Amount \n Ann ; 1021.7 \n Bo ; -45.5 \n",
    ] {
        let rows = folder.write("rows.CSV", sheet).last("eval p.toml rows");
        assert_eq!(
            rows["value"].to_string(),
            r#"[{"Name":"Ann","Amount":1021.7},{"Name":"Bo","Amount":-45.5}]"#,
            "{sheet}"
        );
    }
}

#[test]
fn a_batch_answers_in_order_and_goes_on_after_a_bad_line() {
    let folder = Folder::new();
    let sizes: Vec<usize> = (0..300).map(|line| [9, 1, 6, 3][line % 4]).collect();
    let text: String = sizes.iter().map(|size| format!("{size}\n")).chain(["\neight\n4\n".into()]).collect();
    for saved in as_saved(&text).into_iter().take(3) {
        let words = "puzzles/queens8.toml --count --threads 3 --each n=sizes.txt";
        let lines = folder.write("sizes.txt", saved).json(words);
        for ((line, size), number) in lines.iter().zip(&sizes).zip(1..) {
            assert_eq!(
                (&line["line"], &line["count"]),
                (&number.into(), &["", "1", "", "0", "", "", "4", "", "", "352"][*size].into())
            );
        }
        assert_eq!(
            (&lines[300]["status"], &lines[300]["line"], &lines[301]["count"]),
            (&"error".into(), &302.into(), &"2".into())
        );
        assert_eq!(folder.solve(words).exit, Some(2));
    }
}
