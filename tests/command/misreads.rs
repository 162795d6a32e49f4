//! Data as people really have it gives the right value, or else a message that names the cause.

use crate::Folder;
use serde_json::{Value as Json, json};

/// The last line of `solve eval`, with the data as `d`. `settings` are keys for its entry, each after a comma.
fn eval_with(settings: &str, file: &str, data: &str, expression: &str) -> Json {
    let folder = Folder::new();
    let puzzle = format!("files.d = {{ path = '{file}'{settings} }}\nvariables.x = '0..0'\nallow.unused = true");
    folder.write(file, data).write("p.toml", puzzle);
    serde_json::from_slice(&folder.command("eval p.toml --json").arg(expression).output().unwrap().stdout).unwrap()
}

fn eval(file: &str, data: &str, expression: &str) -> Json {
    eval_with("", file, data, expression)
}

/// The messages and help of the errors and warnings.
fn complaints(last: &Json) -> String {
    let found = last["diagnostics"].as_array().into_iter().flatten().filter(|found| found["severity"] != "note");
    found.map(|found| format!("{} {}\n", found["message"], found["help"])).collect()
}

const SUM: &str = "sum(r.Amount for r in d)";
const EARLIER: &str = "[a.Id for a in d, b in d if a.At < b.At]";

#[test]
fn what_can_be_read_one_way_is_read_without_a_warning() {
    for (sheet, expression, value) in [
        ("Id,Amount,Fee\nA,\"-900\",\"0,50\"\nB,\"2.100\",\"1,25\"\n", SUM, json!(1200)),
        ("Id,Amount\nA,\"-7,25\"\nB,\"2.100,5\"\n", SUM, json!(2093.25)),
        ("Id,Amount,Days\nA,2.100,\"1,2\"\nB,0.5,\"3,4\"\n", "[r.Days for r in d]", json!(["1,2", "3,4"])),
        ("Id;Amount\nA;1’234.50\nB;50.00\n", SUM, json!(1284.5)),
        ("Id,Amount\nA,\"₹1,23,456.00\"\nB,₹50.00\n", SUM, json!(123_506)),
        ("Name,2024,2025\nAl,3,4\nBo,5,6\n", "len(d)", json!(2)),
        ("Id,Amount,Note\n1,5,a\n2,6,b\n3,7,\n", "len(d)", json!(3)),
        ("Id,Amount,Note\nA,5,\"two\nlines\"\n", "d[1].Note", json!("two\nlines")),
        ("Rota,March,Ward\r\rName,Amount,Days\rA,3,4\rB,5,6\r", SUM, json!(8)),
        ("History\nFrom 2019.01.01\nMade 10:00\nAccount;Kind;Amount\n111;Move;30000\n", SUM, json!(30_000)),
        ("Id,At\nA,10:30\nB,9:00\n", EARLIER, json!(["B"])),
        ("Id,At\nA,1:30 PM\nB,9:00 AM\n", EARLIER, json!(["B"])),
        ("Id,At\nA,02/04/2026\nB,20/03/2026\n", EARLIER, json!(["B"])),
        ("Id,At,Due\nA,02/04/2026,20/05/2026\nB,03/01/2026,21/05/2026\n", EARLIER, json!(["B"])),
        ("Id,At\nA,2026-03-20T09:00Z\nB,2026-03-20T09:30+01:00\n", EARLIER, json!(["B"])),
        ("Id,At\nA,Zoe\nB,Al\n", EARLIER, json!(["B"])),
        ("Id,At\nA,R9\nB,R10\n", EARLIER, json!(["B"])),
        ("Id,At\nA,20.03.2026\nB,02.04.2026\n", "[r.Id for r in d if r.At > '2026-03-25']", json!(["B"])),
        (
            "Id,At\nA,20/03/2026\nB,02/04/2026\n",
            "[d[2].At == t for t in ['2026-04-02', '02/04/2026', '2/4/26']]",
            json!([true, true, true]),
        ),
        (
            "Id,At\nA,2026-03-20 00:00:00\nB,2026-03-21 00:00:00\n",
            "[r.Id for r in d if r.At > '2026-03-20']",
            json!(["B"]),
        ),
        ("At\n10:30\n9:00\n09:00:00\n", "sorted(unique([r.At for r in d]))", json!(["9:00", "10:30"])),
        ("At\n09:00\n", "[table([('9:00', 1)])[d[1].At], table([(d[1].At, 2)])['9 AM']]", json!([1, 2])),
        (
            "Id,Who\nA,x\nB,y\nC,x\n",
            "[[r.Id for r in g] for g in groups(d, [r.Who for r in d])]",
            json!([["A", "C"], ["B"]]),
        ),
    ] {
        let last = eval("d.csv", sheet, expression);
        assert_eq!((&last["value"], complaints(&last).as_str()), (&value, ""), "{sheet}");
    }
    let graph = eval("d.col", "p edge 3 2\nd 2 L2\nv 1 0.5 0.5\nx SEED 3\ne 1 2\ne 2 3\n", "len(d.edges)");
    assert_eq!(graph["value"], 2);
}

fn assert_reads(file: &str, cases: &[(&str, &str, Json)]) {
    for (data, expression, value) in cases {
        let last = eval(file, data, expression);
        assert_eq!((&last["value"], complaints(&last).as_str()), (value, ""), "{data} {expression}");
    }
}

fn assert_refused(file: &str, cases: &[(&str, &str, &str)]) {
    for (data, expression, cause) in cases {
        let last = eval(file, data, expression);
        assert!(last["status"] == "error" && complaints(&last).contains(cause), "{data} {expression}\n{last}");
    }
}

#[test]
fn sure_totals_and_repeated_headers_are_left_out_with_a_note() {
    for (sheet, rows) in [
        ("Id;Day;Amount\nA;1;10\nB;2;25\nC;3;7\nSumme;;42\n", "1 row of totals"),
        ("Id,Amount\nA,10\nB,25\nSubtotal,35\nC,3\nD,4\nSubtotal,7\nGrand total:,42\n", "3 rows of totals"),
        ("Id,Amount\nA,30\n\nID,AMOUNT\nB,12\n", "1 row of a repeated header"),
        ("Sales\nId,Amount\nA,30\nC,0\nSales\nId,Amount\nB,12\n", "2 rows of a repeated header"),
        ("Sales,March\n\nId,Amount\nA,30\nB,12\n", "1 row above the header"),
    ] {
        let last = eval("d.csv", sheet, SUM);
        assert_eq!((&last["value"], complaints(&last).as_str()), (&json!(42), ""), "{sheet}");
        assert!(last["diagnostics"].to_string().contains(&format!("left out {rows}")), "{sheet}\n{last}");
    }
}

#[test]
fn rows_that_are_plainly_data_are_kept() {
    let three = |sheet| (sheet, "len(d)", json!(3));
    assert_reads(
        "d.csv",
        &[
            three("Name,Grade,Hours\nAl,1,30\nSoma,5,20\nCy,1,12\n"),
            three("Name,Hours\nAl,30\nBo,20\nSuma,37\n"),
            three("```csv\nItem,Weight\na,1\nb,5\nc,3\n```\n"),
            three("Name,Senior\nAl,Senior\nBo,\nMax,\n"),
            three("Item,Weight\na,10\nb,20\nc,30\n"),
            three("Film,Year\nTotal Recall,1990\nAlien,1979\nDim sum,1985\n"),
            three("Name,Avoid\nAl,Bo\nBo,\nMaria de la Cruz,\n"),
            three("Name,Level\nCy,n/a\nAl,2\nBo,1\n"),
            three("Name,Team\n\nAl,Red\n\nBo,Blue\n\nCy,Green\n"),
            three("Name,Hours\n\nAl,1\nBo,5\n\nCy,2\n"),
        ],
    );
}

#[test]
fn a_row_that_may_be_a_header_a_total_or_a_footer_is_an_error() {
    let counted = |sheet, cause| (sheet, "len(d)", cause);
    assert_refused(
        "d.csv",
        &[
            counted("2023-01-02,Shop,15,200\n2023-01-03,Pay,10,210\n", "looks like data"),
            counted("Ann,day\nBo,night\nCy,day\n", "looks like data"),
            counted("Report,March 2026\nName,Amount\nAnn,5\nBo,6\n", "`header = 2`"),
            counted("Customer:,Acme\nDate:,2026-01-01\n,\nName,Amount\nAnn,5\n", "`header = 4`"),
            counted("Name,Hours\n,-\nAl,1\n", "two rows that may be its header"),
            counted("Name,Partner\nAl,Bo\n\nPartner,Name\nEd,Flo\n", "two rows that may be its header"),
            counted("Name,Hours\nAl,8:00\nBo,7:30\nTotal hours,15:30\n", "may be a total"),
            counted("Name,Hours\nAl,8:00\nBo,7:30\n,15:30\n", "may be a total"),
            counted("Item,Amount\nTotal spend,12\nRent,5\nFood,7\n", "may be a total"),
            counted("Item,Amount\nRent,5\nFood,7\nBalance due,12\n", "may be a total"),
            counted("Amount\n512.10\n77.35\n\n589.45\n", "may be a total"),
            counted("Name,Age\nAl,30\nBo,90\n\nMin,30\nMax,90\n", "may be a total"),
            counted("Name,Age\nAl,30\nBo,90\n(2 rows)\n", "may be a footer"),
            counted(
                "Day,Item,Amount\n2026-01-01,a,5\n2026-01-31,b,7\n2026-01-31,Total,13\n",
                "delete it from the file",
            ),
            counted("Team,Amount\nRed,5\nRed Total,5\nBlue,7\nBlue Total,7\nTotal,12\n", r#"Blue Total\", \"Total"#),
            counted("Days\nMon; Tue\n", "put it in quotes"),
            counted("Name,Team\n\nAl,Red\nBo,Blue\n", "two rows that may be its header"),
            counted("Name,Weight,Price\n,kg,EUR\nAl,1,2\nBo,3,4\n", "two rows that may be its header"),
            counted("Name,Hours\nAl,1\nBo,2\n\nRoom,Seats\nHall,50\n", "two rows that may be its header"),
            counted("Amount,Name\n3,\"Al\n4,Bo\n5,\"Cy\"\n6,Di\n", "never closed"),
            counted("Amount,Name\n3,\"Al\n4,Bo\n5,Cy\"\n6,Di\n", "look like the next rows"),
            counted("Id,Day,Amount\nA,1,10\nB,2,25\nC,3,7\nKokku,,42\n", "may be a total"),
            counted("Name,Hours\nAl,30\nBo,20\nSoma,50\n", "may be a total"),
            counted("Item,Amount\na,3.33\nb,3.33\nc,3.33\nTotal,10.00\n", "may be a total"),
            counted("Item,Amount\nTotal,10\na,4\nb,6\n", "may be a total"),
            counted("Name,Amount\nAnn,100\nBo,50\n,150\n", "may be a total"),
            counted("Name,Amount\nAnn,100\nBo,50\nAverage,75\n", "may be a total"),
            counted("Day,Kind,Amount\n2026-01-01,a,4\n2026-01-02,b,6\n2026-01-31,Total,10\n", "may be a total"),
            counted("Id,Kind,Amount\nA,Buy,30\nB,Sell,12\n\n\n\"For your own use.\"\nSaved today\n", "may be a footer"),
            counted("Id,Amount\nA,30\nB,12\nTotal,42\nThank you,\n", "may be a footer"),
            counted("Id,Amount\nA,30\nB,12\nPrinted on Monday,\n", "may be a footer"),
            counted("Name,Avoid\nAl,Bo\nBo,Cy\n\nCy,\nDi,\n", "may be a footer"),
        ],
    );
}

#[test]
fn a_cell_in_doubt_stops_only_what_reads_it() {
    for (cells, cause) in [
        (["#N/A", "5"], "holds the error `#N/A`"),
        (["5", "〃"], "may stand for the cell above"),
        (["2.100", "900"], "may be a decimal, or a number in the thousands"),
        (["2.100 €", "1.250 €"], "may be a decimal"),
        (["12%", "15"], "mixes units"),
        (["$12", "€15"], "mixes units"),
        (["2026-01-07", "46030"], "lost its format"),
    ] {
        let sheet = &format!("Id,Odd,Amount\nA,{},30\nB,{},12\n", cells[0], cells[1]);
        assert_reads("d.csv", &[(sheet, SUM, json!(42))]);
        let readers = ["d", "[r.Odd == 'x' for r in d]", "count_distinct(d[.., 'Odd'])", "len(unique(d))"];
        assert_refused("d.csv", &readers.map(|expression| (sheet.as_str(), expression, cause)));
    }
}

#[test]
fn a_cell_matches_its_only_other_spelling() {
    let sheet = "Name,Nights\nAl\u{a0} Ng,yes\nO’Neil,NO\n";
    assert_reads(
        "d.csv",
        &[
            (sheet, "[r.Name for r in d if r.Nights == 'Yes']", json!(["Al Ng"])),
            (sheet, "[r.nights in ['No'] for r in d]", json!([false, true])),
            (sheet, "get(table([(\"o'neil\", 1)]), d[2].Name, 0)", json!(1)),
            (sheet, "key_of(['YES', 'yes'], d[1].Nights)", json!(2)),
            (sheet, "unique([d[1].Nights, 'Yes'])", json!(["yes"])),
            (sheet, "degree([(d[1].Nights, 'b')], 'Yes')", json!(1)),
            (sheet, "loop([(d[1].Nights, 'b', true), ('b', 'c', true), ('c', 'Yes', true)])", json!(true)),
            ("Id,On\na,TRUE\nb,\n", "count(r.On for r in d if r.On != '')", json!(1)),
            (sheet, "'yes' == 'Yes'", json!(false)),
            ("Id,Days\n1,mon/TUE\n", "'Tue' in split(d[1].Days, '/')", json!(true)),
        ],
    );
    let both = "Name,Nights\nAl,No\nBo,no\nCy,Yes\n";
    assert_reads("d.csv", &[(both, "count(r.Nights == 'Yes' for r in d)", json!(1))]);
    assert_refused(
        "d.csv",
        &[
            (both, "count(r.Nights == 'No' for r in d)", "has both 'No' and 'no'"),
            (both, "count_distinct(r.Nights for r in d)", "has both"),
            (both, "len(groups(d, d[.., 'Nights']))", "has both"),
            (sheet, "[d[1].Nights == k for k in ['yes', 'YES']]", "matches both"),
            (sheet, "get(table([('Yes', 1), ('YES', 2)]), d[1].Nights, 0)", "has no key"),
            ("Name\nAl Jr.\n", "d[1].Name == 'Al Jr'", "full stop"),
        ],
    );
}

#[test]
fn texts_that_hold_dates_or_numbers_have_no_order() {
    let ordered = |sheet, cause| (sheet, EARLIER, cause);
    assert_refused(
        "d.csv",
        &[
            ordered("Id,At\nA,02/04/2026\nB,03/01/2026\n", "dates = "),
            ordered("Id,At\nA,20/03/2026\nB,TBD\nC,21/03/2026\n", "as dates or times"),
            ordered("Id,At\nA,2026-03-20\nB,\n", "an empty cell has no order"),
            ordered("Id,At\nA,Mar 28\nB,Apr 3\n", "not as dates"),
            ordered("Id,At\nA,28/03\nB,03/04\n", "not as numbers"),
            ordered("Id,At\nA,Mon\nB,Fri\n", "not as days or months"),
            ordered("Id,At\nA,Week 9\nB,Week 10\n", "not as numbers"),
            ordered("Id,At\nA,CHF900\nB,CHF1200\n", "not as numbers"),
            ordered("Id,At\nA,Q4/25\nB,Q1/26\n", "not as numbers"),
            ordered("Id,At\nA,900 g\nB,1 kg\n", "not as numbers"),
            ordered("Id,At\nA,Q2 2025\nB,Q1 2026\n", "not as numbers"),
            ordered("Id,At\nA,100\nB,20\nC,N/A\n", "because of the cell 'N/A'"),
            ("At\n02/04/2026\n03/01/2026\n", "sorted(d[.., 'At'])", "two ways"),
        ],
    );
    assert_reads(
        "d.csv",
        &[
            ("Id,At\nA,03/04/2026\nB,01/02/2026\n", EARLIER, json!(["B"])),
            ("Id,At\nA,12%\nB,7.5%\n", EARLIER, json!(["B"])),
            ("Id,At\nA,160:00\nB,37:30\n", EARLIER, json!(["B"])),
            ("Id,At\nA,2026-04\nB,2026-03\n", EARLIER, json!(["B"])),
            ("Name\nMay\nApril\nZoe\nAl\nBo\n", "sorted(d[.., 'Name'])[2]", json!("April")),
            ("Id\n1\n", "sorted(['10:30', '9:00'])", json!(["9:00", "10:30"])),
        ],
    );
}

#[test]
fn what_may_be_equal_under_another_reading_is_an_error() {
    assert_refused(
        "d.csv",
        &[
            ("At\n02/04/2026\n", "d[1].At == '2026-04-02'", "two ways"),
            ("At\n02/04/2026\n", "get(table([('2026-04-02', 1)]), d[1].At, 0)", "two ways"),
            ("At\n15/01/15\n15/01/20\n", "date(d[2].At)", "two ways"),
            ("At\n20/03/2026\n31/04/2026\n", "d[2].At == '2026-04-30'", "as dates or times"),
            ("At\nMar 28\n", "d[1].At == '2026-03-28'", "as dates or times"),
            ("At\n46030\n", "d[1].At == '2026-01-08'", "lost its format"),
            ("At\n46030\n", "d[1].At < '2026-01-08'", "lost its format"),
            ("Id,Level\nA,2\nB,-\n", "d[1].Level == 2", "because of the cell '-'"),
            ("Id,Level\nA,2\nB,-\n", "d[1].Level in 1..3", "because of the cell '-'"),
            ("Id,Level\nA,2\nB,-\n", "get([5, 6], d[1].Level, 0)", "because of the cell '-'"),
            ("Id,Level\nA,2\nB,-\n", "unique([2, d[1].Level])", "because of the cell '-'"),
            ("Id,Level\nA,2\nB,-\n", "degree([(1, 2)], d[1].Level)", "because of the cell '-'"),
            ("Share\n12%\n", "d[1].Share == '12%'", "0.12"),
            ("Code\n1.1\n1.10\n", "d[1].Code == d[2].Code", "two codes"),
            ("Code\n1.1\n1.10\n", "count_distinct(d[.., 'Code'])", "two codes"),
        ],
    );
    assert_reads("d.csv", &[("Amount\n1.1\n1.10\n", SUM, json!(2.2))]);
}

#[test]
fn two_spellings_of_a_number_are_in_doubt_where_variables_choose_and_compare_them() {
    let folder = Folder::new();
    folder.write("d.csv", "Code\n1.1\n1.10\n2.5\n");
    let write = |rule: &str| {
        let start = "files.d = 'd.csv'\nvariables.x = { index = '1..2', domain = '1..3' }";
        folder.write("p.toml", format!("{start}\nconstraints.rule = '{rule}'"));
    };
    for rule in [
        "d[x[1]].Code != d[x[2]].Code",
        "d[x[1]].Code == d[1].Code",
        "d[x[1]].Code in [d[2].Code, 7]",
        "[[a.Code for a in d] for b in d][x[1], x[2]] == d[2].Code",
        "all_different(d[row].Code for row in x)",
        "count_distinct(d[row].Code for row in 1..3 if x[1] != row) == 2",
        "(if x[1] == 1 then d[1].Code else 0) == d[2].Code",
    ] {
        write(rule);
        folder.assert_refuses("p.toml", "two codes");
    }
    for (rule, count) in [("d[x[1]].Code + d[x[2]].Code == 2.2", "4"), ("d[x[1]].Code == d[3].Code", "3")] {
        write(rule);
        assert_eq!(folder.last("p.toml --count")["count"], count, "{rule}");
    }
}

#[test]
fn settings_settle_what_the_file_cannot() {
    for (settings, sheet, expression, value) in [
        ("header = 3", "Customer:,Acme\r\n\r\nId,Amount\r\nA,5\r\n", SUM, json!(5)),
        ("header = 2", "sep=;\r\nA;B\r\nId;Amount\r\nA;5\r\n", SUM, json!(5)),
        ("header = 1", "Ann,day\nBo,night\nCy,day\n", "len(d)", json!(2)),
        ("header = false", "5,3\n6\n", "d", json!([[5, 3], [6, ""]])),
        ("skip = []", "Name,Amount\nAl,30\nBo,20\nTotal,50\n", SUM, json!(100)),
        ("skip = ['total', 'Printed on']", "Id,Amount\n,TOTAL:\nTotally,4\nPrinted on Monday\n", SUM, json!(4)),
        ("dates = 'mdy'", "On\n02/04/2026\n", "d[1].On == '2026-02-04'", json!(true)),
        ("dates = 'ymd'", "On\n26.04.02\n", "date(d[1].On)", json!("2026-04-02")),
        ("decimal = ','", "Id,Amount\nA,12.400\nB,850\n", SUM, json!(13_250)),
        ("decimal = '.'", "Id;Amount\nA;12.400\nB;850\n", SUM, json!(862.4)),
        ("text = ['code']", "Code\n1.1\n1.10\na\nA\n", "count_distinct(d[.., 'Code'])", json!(4)),
        ("text = 'Code'", "Code\nWeek 9\nWeek 10\n", "d[2].Code < d[1].Code", json!(true)),
        ("empty = ['-', '#n/a']", "Amount\n2\n-\n#N/A\n", "d[.., 'Amount']", json!([2, "", ""])),
    ] {
        let last = eval_with(&format!(", {settings}"), "d.csv", sheet, expression);
        assert_eq!((&last["value"], last.get("diagnostics")), (&value, None), "{settings}");
    }
    for (settings, cause) in [
        ("headers = 1", "did you mean `header`"),
        ("header = 0", "the number of a row"),
        ("header = 2", "row 2, which is empty"),
        ("dates = 'iso'", "dmy"),
        ("decimal = ';'", "cannot be"),
        ("text = ['Amont']", "did you mean `Amount`"),
    ] {
        let last = eval_with(&format!(", {settings}"), "d.csv", "Id,Amount\n\nA,1\n", SUM);
        assert!(complaints(&last).contains(cause), "{settings}\n{last}");
    }
}

#[test]
fn json_rows_follow_the_rules_of_a_sheet() {
    let stamps = r#"[{"At": "2026-10-25T02:30:00+02:00"}, {"At": "2026-10-25T02:10:00+01:00"}]"#;
    let total = r#"[{"Id": "a", "Amount": 40}, {"Id": "b", "Amount": 2}, {"Id": "Total", "Amount": 42}]"#;
    assert_reads(
        "d.json",
        &[
            (stamps, "d[1].At < d[2].At", json!(true)),
            (total, SUM, json!(42)),
            (&format!(r#"{{"rows": {total}}}"#), "len(d.rows)", json!(2)),
            (
                r#"{"staff": [{"Nights": "yes", "Id": "7"}]}"#,
                "[d.staff[1].nights == 'Yes', d.staff[1].Id]",
                json!([true, "7"]),
            ),
        ],
    );
    assert_refused(
        "d.json",
        &[
            (r#"{"a": 1, "a": 2}"#, "d.a", "'a' comes a second time"),
            (r#"[{"To": null}]"#, "d[1].To < '2026-01-01'", "no order"),
            (r#"[{"Id": "7"}]"#, "d[1].Id == 7", "equals no number"),
            (&"[".repeat(200), "d", "not valid JSON"),
            (&("[".repeat(200) + &"]".repeat(200)), "d", "nested"),
        ],
    );
}

#[test]
fn a_graph_has_as_many_edges_as_it_declares() {
    let two = |graph| (graph, "len(d.edges)", json!(2));
    let both_ways = "p edge 3 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n";
    assert_reads(
        "d.clq",
        &[two("p edge 3 4\ne 1 2\ne 2 3\n"), two(both_ways), two("p edge 3 3\ne 1 2\ne 3 3\ne 2 3\n")],
    );
    assert_refused(
        "d.col",
        &[("p edge 3 3\ne 1 2\ne 2 3\n", "d", "declares 3 edges"), ("p edge 3 1\ne 1 2\ne 2 3\n", "d", "lists 2")],
    );
}

#[test]
fn a_grid_has_one_reading() {
    assert_reads(
        "d.txt",
        &[
            ("1 2 | 3 4\n----+----\n3 4 | 1 2", "len(grid(d))", json!(2)),
            ("12 34\n34 12\n21 43\n43 21", "grid(d, 4)[2]", json!([3, 4, 1, 2])),
            ("12|34\n-----\n34|12", "grid(d, 4)[2]", json!([3, 4, 1, 2])),
            ("12 34\n34 12", "grid(d, 2)[2]", json!([34, 12])),
        ],
    );
    assert_refused(
        "d.txt",
        &[
            ("+ - + -\n. . . .", "grid(d)", "may be a rule"),
            ("1..\n..\n2...", "grid(d, 3)", "this line has 2 cells"),
            ("12 34\n34 12", "grid(d, 4)", "groups of digits"),
        ],
    );
}

#[test]
fn a_slip_that_voids_a_rule_is_an_error_with_its_fix() {
    assert_refused(
        "d.txt",
        &[
            ("", "'9:00' == '09:00'", "minutes("),
            ("", "'09:30' + 45", "minutes("),
            ("", "'T' + 3", "text("),
            ("", "2027-01-18", "'2027-01-18'"),
            ("", "count([true, false], true)", "one more truth"),
            ("", "[k for k in 9..1]", "by -1"),
            ("", "[k for k in [1..9]]", "write `1..9`"),
            ("", "'a' in table([('a', 1)])", "in keys("),
            ("", "all_different(x)", "inside the brackets"),
            ("1.\n.2", "[k == '1' for k in flat(grid(d))]", "without quotes"),
        ],
    );
    let folder = Folder::new();
    let puzzle = "variables.x = '1..3'\ndefine.small = 'x < 3'\nconstraints.c = 'x > 1'\n";
    folder.write("p.toml", puzzle).assert_refuses("p.toml", "move it to `[constraints]`");
    assert_eq!(folder.write("p.toml", format!("{puzzle}allow.unused = 'small'")).last("p.toml --count")["count"], "2");
    folder.write("p.toml", "use = 'sudoku'\nparams.givens = '1'").assert_refuses("p.toml", "did you mean `given`");
}

#[test]
fn a_sheet_with_a_value_outside_the_domain_is_an_error_that_can_be_allowed() {
    let folder = Folder::new();
    let puzzle = "files.w = 'w.csv'\nvariables.shift = { index = ['Al', 'Bo'], domain = ['night', 'off'] }\n\
                  constraints.never = 'shift[r.Name] != r.Never for r in w'\n";
    folder.write("p.toml", puzzle).write("w.csv", "Name,Never\nAl,nights\nBo,of\nBo,Off\nBo,\n");
    let found = complaints(&folder.last("p.toml"));
    assert!(found.contains("did you mean `night`") && found.contains("did you mean `off`"), "{found}");
    assert_eq!(found.lines().count(), 2);
    for (allowed, lines) in [("true", 0), ("'w'", 0), ("['never']", 0), ("'shift'", 2), ("'nevre'", 3)] {
        folder.write("p.toml", format!("{puzzle}allow.never-equal = {allowed}"));
        assert_eq!(complaints(&folder.last("p.toml")).lines().count(), lines, "{allowed}");
    }
}

#[test]
fn a_variable_over_moments_keeps_its_spelling_and_meets_other_spellings() {
    let folder = Folder::new();
    folder.write("slots.csv", "At\n9:00\n1:30 PM\n").write("answer.json", r#"{"talk": "1:30 PM", "lunch": "13:30"}"#).write(
        "p.toml",
        "files.slots = 'slots.csv'\nvariables.talk = '[s.At for s in slots]'\nvariables.lunch = ['12:00', '13:30']\n\
         constraints.c = [\"talk != '09:00'\", 'talk == lunch']",
    );
    assert_eq!(folder.json("p.toml --unique")[0]["solution"], json!({ "talk": "1:30 PM", "lunch": "13:30" }));
    assert_eq!(folder.last("verify p.toml answer.json")["status"], "valid");
}

#[test]
fn no_part_of_a_cell_can_be_run_as_a_formula() {
    let folder = Folder::new();
    let out = folder.write("p.toml", "variables.x = ['a;=3;-4; @b']").solve("p.toml --csv").out;
    assert_eq!(out.trim_end(), "x,a;'=3;-4;' @b");
}

#[test]
fn the_seed_chooses_among_the_clues_that_can_go_together() {
    let folder = Folder::new();
    folder.write("p.toml", "variables.x = '0..1'\nconstraints.clues = 'x * k == k for k in 1..6'");
    let kept: std::collections::BTreeSet<String> =
        (0..8).map(|seed| folder.last(&format!("spare p.toml clues --seed {seed}"))["together"].to_string()).collect();
    assert!(kept.len() > 1);
}

#[test]
fn a_cell_that_may_be_a_list_does_not_settle_the_decimal_mark_of_other_columns() {
    let last = eval("d.csv", "Name,Days,Amount\nAnn,\"1,2\",\"1,200\"\nBob,3,950\n", SUM);
    assert!(complaints(&last).contains("in column 'Amount' may be a decimal"), "{last}");
}

#[test]
fn a_cell_in_doubt_is_caught_however_it_meets_a_variable() {
    let folder = Folder::new();
    let variables = "files.d = 'd.csv'\nallow.unused = true\nvariables.i = 'keys(d)'\nvariables.s = ['night', 'off']\n\
                     variables.x = \"dates('2027-01-11', '2027-01-12')\"";
    for (sheet, rule, cause) in [
        ("At\n12/01/2027\n", "(i, x) not in [(1, d[1].At)]", "two ways"),
        ("At\n12/01/2027\n", "all_different([x, d[1].At])", "two ways"),
        ("At\n12/01/2027\n", "d[i].At != '2027-01-12'", "two ways"),
        ("Shift\nnights\n", "(i, s) not in [(1, d[1].Shift)]", "did you mean `night`"),
        ("Shift\nnights\noff\n", "d[i].Shift != s", "did you mean `night`"),
        ("Shift\nDay\nday\n", "d[i].Shift == 'Day'", "has both"),
    ] {
        folder.write("d.csv", sheet).write("p.toml", format!("{variables}\nconstraints.c = \"{rule}\""));
        folder.assert_refuses("p.toml", cause);
    }
}

#[test]
fn a_decimal_in_a_pattern_is_not_read_as_three_values() {
    let folder = Folder::new();
    let write = |rule: &str| {
        let variables = "variables.x = { index = '1..3', domain = '[1, 1.5, 5]' }";
        folder.write("p.toml", format!("{variables}\nconstraints.rule = \"{rule}\""))
    };
    write("matches(x, '1.5')").assert_refuses("p.toml", "no decimals");
    assert_eq!(write("matches(x, '1 . 5')").last("p.toml --count")["count"], "3");
    assert_eq!(write("matches([10 * v for v in x], '15+')").last("p.toml --count")["count"], "1");
}
