//! Numbers, amounts and dates, as people write them.

use crate::base::decimal::{self, Rational};
use crate::base::moment::{Moment, settle};
use crate::read::document::figures::{self, Mark};

#[test]
fn decimals_survive_the_round_trip() {
    for (text, written) in [("1_000", "1000"), ("-.50", "-0.5"), ("2.5e-3", "0.0025"), ("+1E2", "100"), (".0", "0")] {
        assert_eq!(decimal::exact(&decimal::parse(text).unwrap()), written);
    }
    assert_eq!(decimal::exact(&Rational::new(-1, 3)), "-1/3");
}

#[test]
fn other_texts_are_refused() {
    for text in ["", ".", "-", "nan", "1.2.3", ".-5", "1e999", "340282366920938463463374607431768211457"] {
        assert_eq!(decimal::parse(text), None, "{text}");
    }
}

fn written(cell: &str, mark: Mark) -> Option<String> {
    figures::read(cell, mark).map(|number| decimal::exact(&number))
}

#[test]
fn amounts_are_read_as_saved() {
    for (cell, number) in [
        ("-12.5", "-12.5"),
        (".5", "0.5"),
        ("３０", "30"),
        ("7.5 %", "0.075"),
        ("$1,021.70", "1021.7"),
        ("($45.50)", "-45.5"),
        ("1’234.50", "1234.5"),
        ("₹1,23,456.00", "123456"),
    ] {
        assert_eq!(written(cell, Mark::Point).as_deref(), Some(number));
    }
    for (cell, number) in
        [("1021,70", "1021.7"), ("1.021,70 €", "1021.7"), ("1 021,7-", "-1021.7"), ("1,5E+03", "1500")]
    {
        assert_eq!(written(cell, Mark::Comma).as_deref(), Some(number));
    }
}

#[test]
fn codes_and_dates_stay_text() {
    for cell in ["007", "1,21", "2026-09-02", "1E5", "%", "-", "$", "1.", "1_000", "0,125", "--1"] {
        assert_eq!(written(cell, Mark::Point), None, "{cell}");
    }
}

fn iso(column: &[&str]) -> Option<String> {
    Moment::read_in(column[0], &settle(column)).map(|moment| moment.to_string())
}

#[test]
fn spellings_of_one_moment_agree() {
    for date in [
        "2026-03-20",
        "2026/3/20",
        "20/03/2026",
        "3/20/2026",
        "20.3.2026",
        "20 Mar 2026",
        "20-Mar-26",
        "Friday, March 20th, 2026",
        "Fri 20/03/2026",
        "2026. 3. 20.",
        "2026年3月20日",
        "2026-03-20 00:00:00",
        "20/03/2026 12:00 AM",
        "2026-03-19T24:00",
    ] {
        assert_eq!(iso(&[date]).as_deref(), Some("2026-03-20"), "{date}");
    }
    for time in ["13:00", "13:00:00", "1:00 PM", "1pm", "01:00\u{202f}p.m."] {
        assert_eq!(iso(&[time]).as_deref(), Some("13:00"), "{time}");
    }
    assert_eq!(iso(&["2026-03-20T00:30:00.5+01:00"]).as_deref(), Some("2026-03-19T23:30:00.5Z"));
    for stamp in ["2026-03-20T09:00-05:00", "2026-03-20 09:00:00-05:00"] {
        assert_eq!(iso(&[stamp]).as_deref(), Some("2026-03-20T14:00:00Z"), "{stamp}");
    }
    assert_eq!(iso(&["160:00:00"]).as_deref(), Some("160:00"));
}

#[test]
fn a_column_settles_the_order() {
    assert_eq!(iso(&["02/04/2026", "03/01/2026"]), None);
    assert_eq!(iso(&["02/04/2026", "20/03/2026"]).as_deref(), Some("2026-04-02"));
    assert_eq!(iso(&["02/04/26", "03/20/26"]).as_deref(), Some("2026-02-04"));
    assert_eq!(iso(&["02.04.2026"]).as_deref(), Some("2026-04-02"));
}

#[test]
fn a_year_of_two_digits_comes_last() {
    assert_eq!(iso(&["15/11/25", "15/12/25", "15/01/26"]).as_deref(), Some("2025-11-15"));
    assert_eq!(iso(&["14/03/65", "22/07/92"]).as_deref(), Some("1965-03-14"));
    assert_eq!(iso(&["15/01/26", "31/02/26"]).as_deref(), Some("2026-01-15"));
    assert_eq!(iso(&["26년 4월 2일"]).as_deref(), Some("2026-04-02"));
    assert_eq!(iso(&["15/01/20", "15/01/15", "15/01/26"]), None);
}

#[test]
fn other_texts_are_no_moments() {
    for text in [
        "",
        "12",
        "1.2.10",
        "1, 2, 10",
        "10 11 12",
        "2026-02-30",
        "9:60",
        "9:5",
        "13 PM",
        "9:00-17:00",
        "9:00-12:00",
        "2026-03-20 09:00-12:00",
        "A:1",
        "é:é1",
        "Room 9:00",
    ] {
        assert!(!Moment::is_spelled_by(text), "{text}");
    }
}
