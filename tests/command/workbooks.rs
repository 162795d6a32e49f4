//! Workbooks as data.

use crate::Folder;
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet};
use serde_json::{Value as Json, json};
use std::io::{Cursor, Write};

fn folder_with_workbook() -> Folder {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Leave").unwrap();
    sheet.write(0, 0, "Leave for January").unwrap();
    sheet.write_row(2, 0, ["Name", "From", "At", "Pay", "Code", "Sum"]).unwrap();
    for (row, name, pay) in [(3, "Al", 2.125), (4, "Bo", 0.1)] {
        let formats = ["dd/mm/yyyy", "h:mm AM/PM"].map(|layout| Format::new().set_num_format(layout));
        sheet.write(row, 0, name).unwrap().write(row, 3, pay).unwrap().write(row, 4, "1,50").unwrap();
        sheet.write_with_format(row, 1, ExcelDateTime::from_ymd(2027, 1, row as u8).unwrap(), &formats[0]).unwrap();
        sheet.write_with_format(row, 2, ExcelDateTime::from_hms(9, 30, 0).unwrap(), &formats[1]).unwrap();
        sheet.write(row, 5, Formula::new("=1+1").set_result("2")).unwrap();
    }
    let sheet = workbook.add_worksheet().set_name("Flawed").unwrap();
    sheet.write(0, 27, "Pay").unwrap().write(1, 27, Formula::new("=1/0").set_result("#DIV/0!")).unwrap();
    let folder = Folder::new();
    folder.write("w.XLSX", workbook.save_to_buffer().unwrap());
    folder.write("p.toml", "files.d = 'w.XLSX#leave'\nvariables.x = { domain = '1..1', hidden = true }");
    folder
}

#[test]
fn cells_are_read_by_their_kind() {
    let row = json!({"Name": "Al", "From": "2027-01-03", "At": "09:30", "Pay": 2.125, "Code": "1,50", "Sum": 2});
    assert_eq!(folder_with_workbook().last("eval p.toml d[1]")["value"], row);
}

#[test]
fn a_fault_is_shown_by_sheet_and_cell() {
    let error = &folder_with_workbook().last("eval p.toml d --file d=w.XLSX#Flawed")["diagnostics"][0];
    assert_eq!((&error["sheet"], &error["cell"]), (&json!("Flawed"), &json!("AB2")));
    folder_with_workbook().assert_refuses("eval p.toml d[2].Name+1", "w.XLSX#Leave:A5");
}

#[test]
fn a_workbook_that_cannot_be_read_is_refused_with_the_cause() {
    let folder = folder_with_workbook();
    let whole = std::fs::read(folder.path("w.XLSX")).unwrap();
    folder.write("cut.xlsx", &whole[..whole.len() / 2]).write("text.ods", "a,b").write("text.xls", "a,b");
    let mut wide = Workbook::new();
    wide.add_worksheet().write_column(0, 16_000, 0..400).unwrap();
    folder.write("wide.xlsx", wide.save_to_buffer().unwrap());
    for (file, cause) in [
        ("w.XLSX", "`Leave` and `Flawed`"),
        ("w.XLSX#Laeve", "did you mean `Leave`"),
        ("cut.xlsx", "damaged"),
        ("text.ods", "damaged"),
        ("text.xls", "damaged"),
        ("wide.xlsx", "more than 5,000,000 cells"),
    ] {
        folder.assert_refuses(&format!("check p.toml --file d={file}"), cause);
    }
    folder.assert_refuses("p.toml --xlsx w.XLSX", "is an input");
}

/// The last line of `solve eval`, with the workbook as `d`.
fn eval(file: &str, workbook: &[u8], expression: &str) -> Json {
    let folder = Folder::new();
    folder
        .write(file, workbook)
        .write("p.toml", format!("files.d = '{file}'\nvariables.x = '0..0'\nallow.unused = true"));
    serde_json::from_slice(&folder.command("eval p.toml --json").arg(expression).output().unwrap().stdout).unwrap()
}

/// Al, Bo and Cy, with the columns `Team` and `Hours` left to fill.
fn staff(fill: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["Name", "Team", "Hours"]).unwrap().write_column(1, 0, ["Al", "Bo", "Cy"]).unwrap();
    fill(sheet);
    workbook.add_worksheet().set_hidden(true).write(0, 0, "Lists for the menus").unwrap();
    workbook.save_to_buffer().unwrap()
}

fn message(last: &Json) -> &str {
    last["diagnostics"][0]["message"].as_str().unwrap_or_default()
}

#[test]
fn merged_cells_each_hold_the_value_unless_it_is_a_number() {
    let workbook = staff(|sheet| {
        sheet.merge_range(1, 1, 3, 1, "Red", &Format::new()).unwrap();
        sheet.merge_range(1, 2, 2, 2, "", &Format::new()).unwrap().write(1, 2, 8).unwrap().write(3, 2, 5).unwrap();
    });
    assert_eq!(eval("w.xlsm", &workbook, "d[.., 'Team'] + [d[3].Hours]")["value"], json!(["Red", "Red", "Red", 5]));
    assert!(message(&eval("w.xlsx", &workbook, "d[1].Hours + 1")).contains("merged cells"));

    let with_heading = staff(|sheet| _ = sheet.merge_range(2, 0, 2, 2, "Nights", &Format::new()).unwrap());
    assert_eq!(message(&eval("w.xlsx", &with_heading, "len(d)")), "this row may be a heading");
}

#[test]
fn numbers_and_times_are_what_a_spreadsheet_shows() {
    let workbook = staff(|sheet| {
        sheet.write_column(1, 2, [3.0 * 1.1, 2.125, 4.0]).unwrap();
        sheet.write_with_format(1, 1, 1.25, &Format::new().set_num_format("h:mm")).unwrap();
    });
    assert_eq!(eval("w.xlsx", &workbook, "d[.., 'Hours'] + [d[1].Team]")["value"], json!([3.3, 2.125, 4, "30:00"]));
}

#[test]
fn a_formula_that_was_never_calculated_is_an_error_where_it_is_read() {
    let workbook = staff(|sheet| _ = sheet.write(1, 2, Formula::new("=2*4")).unwrap());
    assert_eq!(eval("w.xlsx", &workbook, "len(d)")["value"], 3);
    assert!(message(&eval("w.xlsx", &workbook, "d[1].Hours > 0")).contains("has not been calculated"));
}

#[test]
fn hidden_rows_are_read_with_a_note() {
    let last = eval("w.xlsx", &staff(|sheet| _ = sheet.set_row_hidden(2).unwrap()), "len(d)");
    assert_eq!((&last["value"], &last["diagnostics"][0]["cell"]), (&json!(3), &json!("A3")));
    assert_eq!(message(&last), "this sheet hides 1 row");
}

#[test]
fn an_open_document_sheet_has_merged_cells_and_hidden_rows_too() {
    let cell = |text: &str, more: &str| {
        format!(r#"<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>"#)
    };
    let rows = [
        ("", cell("Name", "") + &cell("Team", "")),
        ("", cell("Al", "") + &cell("Red", r#"table:number-rows-spanned="2""#)),
        (r#"table:visibility="filter""#, cell("Bo", "") + "<table:covered-table-cell/>"),
    ];
    let rows = rows.map(|(more, cells)| format!("<table:table-row {more}>{cells}</table:table-row>")).concat();
    let content = format!(
        r#"<office:document-content><table:table table:name="S">{rows}</table:table></office:document-content>"#
    );
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (part, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ] {
        archive.start_file(part, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    let last = eval("w.ods", archive.finish().unwrap().get_ref(), "d[.., 'Team']");
    assert_eq!((&last["value"], message(&last)), (&json!(["Red", "Red"]), "this sheet hides 1 row"));
}

#[test]
fn what_only_a_workbook_knows_of_a_cell_counts_too() {
    let percent = Format::new().set_num_format("0%");
    let mixed = staff(|sheet| _ = sheet.write_with_format(1, 2, 0.12, &percent).unwrap().write(2, 2, 15).unwrap());
    assert!(message(&eval("w.xlsx", &mixed, "d[1].Hours + 1")).contains("mixes units"));

    for (formats, is_mixed) in [
        ([r##""$"#,##0.00"##, "[$€-407]#,##0.00"], true),
        (["[$CHF] 0", "[$SEK] 0"], true),
        ([r##"#,##0.00\ "€""##, "[$€-407]#,##0.00"], false),
        (["[$£-809]0", "[$-409]0"], false),
        (["[$£-809]0", r"#,##0.00\ _€"], false),
    ] {
        let priced = staff(|sheet| {
            for (row, format) in (1..).zip(formats) {
                sheet.write_with_format(row, 2, 5, &Format::new().set_num_format(format)).unwrap();
            }
        });
        let last = eval("w.xlsx", &priced, "d[1].Hours + d[2].Hours");
        assert!(if is_mixed { message(&last).contains("currency formats") } else { last["value"] == 10 }, "{last}");
    }

    let summed = staff(|sheet| {
        sheet.write_column(1, 2, [10, 20]).unwrap().write(3, 2, Formula::new("=SUM(C2:C3)").set_result("30")).unwrap();
    });
    assert_eq!(message(&eval("w.xlsx", &summed, "len(d)")), "this row may be a total");

    let annotated = staff(|sheet| _ = sheet.write(2, 5, "ask Bo").unwrap());
    assert_eq!(eval("w.xlsx", &annotated, "d[2]")["value"], json!({ "Name": "Bo", "Team": "", "Hours": "" }));
}
