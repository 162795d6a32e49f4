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
        let words = format!("puzzles/{puzzle}.toml --threads 1");
        let file = format!("puzzles/{file}");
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
        "Report,March 2026\n\nName,Amount\nAnn,1021.7\nBo,-45.5\n",
        "Name, Amount\n\n\"Ann\", \"1021.7\"\n Bo, -45.5\n",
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
fn a_doubtful_file_gets_a_message_that_names_the_cause() {
    let folder = Folder::new();
    folder.write("p.toml", "files.d = 'd.csv'\nvariables.x = '0..1'\nconstraints.c = 'x < len(d)'");
    for (name, text, cause) in [
        ("d.csv", "Ann,5\nBo,6\nCy,7\n", "looks like data"),
        ("d.csv", "Name,Shift\nAnn,day,new\nBo,night,old\nCy,day,new\n", "the header has 2"),
        ("d.csv", "Name,Amount\nAnn,100\nTotal due,100\nThank you,\n", "may be a total"),
        ("d.csv", "Name, Amount\nAnn, \"1,250.50\"\n", "a space stands before this quote"),
        ("d.col", "p edge 4 5\ne 1 2\ne 2 3\n", "declares 5 edges, but lists 2"),
        ("d.col", "p edge 4 2\ne 1 2 e 2 3\n", "more than one edge"),
    ] {
        let run = folder.write(name, text).solve(&format!("p.toml --file d={name}"));
        assert!(run.err.contains(cause), "{text}\n{}", run.err);
    }
    for (name, text) in [
        ("d.csv", "Name\nAnn\nBo\n"),
        ("d.csv", ",Team\nAnn,red\nBo,blue\n"),
        ("d.csv", "Shop,2025,2026\nAnn,1,2\nBo,3,4\n"),
        ("d.tsv", "Last, First\tAmount\nAnn, B\t3\nBo, C\t $-   \n"),
    ] {
        let answer = folder.write(name, text).last(&format!("eval p.toml len(d) --file d={name}"));
        assert_eq!((&answer["value"], answer.get("diagnostics")), (&2.into(), None), "{text}");
    }
}

#[test]
fn columns_are_found_in_any_case_and_dates_in_any_spelling() {
    let folder = Folder::new();
    let words = "puzzles/invoices.toml --count";
    let clean = folder.json(words);
    let sheet = folder.read("puzzles/invoices.csv");
    assert_eq!(
        folder
            .write("puzzles/invoices.csv", sheet.replacen("Invoice,Date,Amount", "INVOICE,date,AMOUNT", 1))
            .json(words),
        clean
    );
    for date in ["8.1.2026", "8 Jan 2026", "\"January 8, 2026\"", "2026/01/08", "2026-1-8"] {
        assert_eq!(
            folder.write("puzzles/invoices.csv", sheet.replace("2026-01-08", date)).json(words),
            clean,
            "{date}"
        );
    }
    for date in ["08/01/2026", "1/8/26"] {
        let run = folder.write("puzzles/invoices.csv", sheet.replace("2026-01-08", date)).solve(words);
        assert!(run.err.contains("can be read two ways") && run.err.contains("invoices.csv:2:"), "{date}\n{}", run.err);
    }
}

#[test]
fn an_input_is_never_written_over() {
    let folder = Folder::new();
    folder.assert_refuses("puzzles/invoices.toml --svg ./puzzles/invoices.csv", "is an input");
    folder.assert_refuses("puzzles/invoices.toml --svg nowhere/a.svg", "no such folder");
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
