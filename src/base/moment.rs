//! Dates, times and timestamps, in the spellings that sheets have.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::cmp::Ordering;
use std::fmt;

/// No spelling is longer, so a long text is turned away at once.
const LONGEST: usize = 64;
/// As in spreadsheets, a two-digit year up to this one is 20xx, and a later one is 19xx.
const LAST_SHORT_YEAR: i16 = 29;
/// A spreadsheet stores a date as its count of days from 1900. These are the counts from 1954 to 2119.
pub const SERIAL_DAYS: std::ops::Range<i128> = 20_000..80_000;

/// How a date that is all digits is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Dmy,
    Mdy,
    Ymd,
}

/// The orders that are still possible.
pub type Orders = SmallVec<[Order; 3]>;

pub const ORDERS: [Order; 3] = [Order::Dmy, Order::Mdy, Order::Ymd];

impl Order {
    pub const NAMES: [&str; 3] = ["dmy", "mdy", "ymd"];

    pub fn named(name: &str) -> Option<Order> {
        Order::NAMES.iter().position(|known| name.eq_ignore_ascii_case(known)).map(|place| ORDERS[place])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    /// `None` for a time of day.
    pub date: Option<Date>,
    /// The time since midnight. Without a date it may pass 24 hours, as the end of a night shift does.
    pub clock: SignedDuration,
    /// The offset from UTC, if the text gave one.
    offset: Option<SignedDuration>,
}

impl Moment {
    /// The order matters only to a date that does not start with four digits and has no month's name.
    pub fn read(text: &str, order: Order) -> Option<Moment> {
        let is_one_word = text.bytes().all(|byte| byte.is_ascii_alphanumeric()) && !text.ends_with(['m', 'M']);
        if text.len() > LONGEST || is_one_word || !text.bytes().any(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let text = text.trim().to_lowercase();
        let (date, time) = split_before_time(&text);
        // `2026-03-20 09:00-12:00` is a time slot, not a time with an offset. A program that writes an offset also
        // writes a `T`, or seconds.
        let follows_t = text[..text.len() - time.len()].ends_with('t');
        if time.split_once('-').is_some_and(|(start, _)| !follows_t && start.matches(':').count() < 2) {
            return None;
        }
        let (clock, offset) = if time.is_empty() { (SignedDuration::ZERO, None) } else { read_time(time)? };
        if date.is_empty() {
            return offset.is_none().then_some(Moment { date: None, clock, offset });
        }
        let date = read_date(date, order).filter(|_| clock.as_hours() < 100)?;
        // A clock or an offset could carry the last year past the end of the calendar.
        let is_in_calendar = date.year() < Date::MAX.year() || clock.is_zero() && offset.is_none();
        is_in_calendar.then_some(Moment { date: Some(date), clock, offset })
    }

    /// The moment, if all of the orders that can read the text agree on it.
    pub fn read_in(text: &str, orders: &[Order]) -> Option<Moment> {
        let orders = if depends_on_order(text) { orders } else { orders.get(..1)? };
        let mut readings = orders.iter().filter_map(|order| Moment::read(text, *order));
        readings.next().filter(|first| readings.all(|other| other == *first))
    }

    /// Whether some order can read the text.
    pub fn is_spelled_by(text: &str) -> bool {
        let orders = if depends_on_order(text) { &ORDERS } else { &ORDERS[..1] };
        orders.iter().any(|order| fits(text, *order))
    }

    /// The serial number under which a spreadsheet stores this date.
    pub fn serial_day(self) -> Option<i128> {
        Some((self.date?.duration_since(jiff::civil::date(1899, 12, 30)).as_hours() / 24).into())
    }

    pub fn has_offset(self) -> bool {
        self.offset.is_some()
    }

    fn on_the_wall(self) -> Option<DateTime> {
        self.date.unwrap_or_default().to_datetime(Time::midnight()).checked_add(self.clock).ok()
    }

    /// The moment in UTC. One without an offset is taken to be in UTC already.
    pub fn in_utc(self) -> Option<DateTime> {
        self.on_the_wall()?.checked_sub(self.offset.unwrap_or_default()).ok()
    }

    /// `None` if only one of the two has a date. Offsets count only where both have one.
    pub fn compare(self, other: Moment) -> Option<Ordering> {
        match (self.offset, other.offset) {
            _ if self.date.is_some() != other.date.is_some() => None,
            (Some(_), Some(_)) => Some(self.in_utc().cmp(&other.in_utc())),
            _ => Some(self.on_the_wall().cmp(&other.on_the_wall())),
        }
    }
}

/// The ISO text, which is the same for equal moments. A date at midnight with no offset is written as the date alone.
impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let utc = self.in_utc().ok_or(fmt::Error)?;
        match (self.date, self.offset) {
            (None, _) => {
                write!(f, "{:02}:{:02}", self.clock.as_hours(), utc.minute())?;
                let has_seconds = utc.second() != 0 || utc.subsec_nanosecond() != 0;
                if has_seconds { write!(f, "{}", utc.strftime(":%S%.f")) } else { Ok(()) }
            }
            (_, Some(_)) => write!(f, "{utc}Z"),
            _ if utc.time() == Time::midnight() => utc.date().fmt(f),
            _ => utc.fmt(f),
        }
    }
}

/// The orders that fit every date in a column. If the cells contradict each other, both `Dmy` and `Mdy` stay open.
pub fn settle(cells: &[&str]) -> Orders {
    const YEAR_LAST: [Order; 2] = [Order::Dmy, Order::Mdy];
    let is_telling = |cell: &&str| depends_on_order(cell) && YEAR_LAST.iter().any(|order| fits(cell, *order));
    let cells: FxHashSet<&str> = cells.iter().copied().filter(is_telling).collect();
    let fits_all = |order: &Order| cells.iter().all(|cell| fits(cell, *order));
    let mut orders: Orders = YEAR_LAST.into_iter().filter(fits_all).collect();
    let Some(&first) = orders.first() else { return YEAR_LAST.into_iter().collect() };
    // Dates with dots put the day first.
    if cells.iter().any(|cell| cell.get(1..3).is_some_and(|start| start.contains('.'))) {
        orders.truncate(1);
    }
    // Where only the last part varies, as in `15/01/15` and `15/01/20`, that part may as well be the day.
    let dates: FxHashSet<Date> = cells.iter().filter_map(|cell| Moment::read(cell, first)?.date).collect();
    let days: FxHashSet<(i8, i8)> = dates.iter().map(|date| (date.month(), date.day())).collect();
    if dates.len() > 1 && days.len() == 1 && fits_all(&Order::Ymd) {
        orders.push(Order::Ymd);
    }
    orders
}

fn fits(text: &str, order: Order) -> bool {
    Moment::read(text, order).is_some()
}

/// Whether a word is the English name of a month or a weekday, in full or cut short.
pub fn is_calendar_word(word: &str) -> bool {
    let word = word.to_lowercase();
    month_named(&word).is_some() || is_weekday(&word) || ["tues", "thur", "thurs"].contains(&&*word)
}

pub fn depends_on_order(text: &str) -> bool {
    !text.as_bytes().get(..4).is_some_and(|start| start.iter().all(u8::is_ascii_digit))
}

/// The time starts with the digits before the first colon, or before a closing AM or PM.
fn split_before_time(text: &str) -> (&str, &str) {
    let hours_end = text.find(':').or_else(|| Some(without_meridiem(text)?.0.len()));
    let Some(hours_end) = hours_end else { return (text, "") };
    let (date, time) = text.split_at(text[..hours_end].trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let date = date.strip_suffix('t').unwrap_or(date).trim_end();
    (date.strip_suffix(" at").unwrap_or(date).trim_end_matches(','), time)
}

/// The text without its closing AM or PM, and the hours that this suffix adds.
fn without_meridiem(text: &str) -> Option<(&str, i64)> {
    let endings = [("am", 0), ("a.m.", 0), ("pm", 12), ("p.m.", 12)];
    endings.into_iter().find_map(|(ending, hours)| Some((text.strip_suffix(ending)?.trim_end(), hours)))
}

fn digits(text: &str, widths: std::ops::RangeInclusive<usize>) -> Option<i64> {
    (widths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())).then(|| text.parse().ok())?
}

/// Reads the time since midnight, and the UTC offset if there is one.
fn read_time(text: &str) -> Option<(SignedDuration, Option<SignedDuration>)> {
    let (text, offset) = match (text.strip_suffix('z').or(text.strip_suffix("utc")), text.find(['+', '-'])) {
        (Some(text), _) => (text, Some(SignedDuration::ZERO)),
        (None, Some(sign)) => (&text[..sign], Some(read_offset(&text[sign..])?)),
        (None, None) => (text, None),
    };
    let meridiem = without_meridiem(text.trim_end());
    let text = meridiem.map_or(text.trim_end(), |(rest, _)| rest);
    let (hours, rest) = text.split_once(':').unwrap_or((text, "00"));
    let hours = match (digits(hours, 1..=5)?, meridiem) {
        (hours @ 1..=12, Some((_, added))) => hours % 12 + added,
        (hours, None) => hours,
        _ => return None,
    };
    digits(rest.get(..2)?, 2..=2)?;
    let within_hour =
        Time::strptime(if rest.len() == 2 { "%H:%M" } else { "%H:%M:%S%.f" }, format!("00:{rest}")).ok()?;
    Some((SignedDuration::from_hours(hours) + within_hour.duration_since(Time::midnight()), offset))
}

/// `+01`, `+0100` or `-05:30`. No zone is more than 14 hours out.
fn read_offset(text: &str) -> Option<SignedDuration> {
    let hours = digits(text.get(1..3)?, 2..=2).filter(|hours| *hours <= 14)?;
    let minutes = match text[3..].trim_start_matches(':') {
        "" => 0,
        minutes => digits(minutes, 2..=2).filter(|minutes| minutes % 15 == 0 && *minutes < 60)?,
    };
    Some(SignedDuration::from_mins((60 * hours + minutes) * if text.starts_with('-') { -1 } else { 1 }))
}

fn is_weekday(word: &str) -> bool {
    ["%a", "%A"].iter().any(|format| strtime::parse(format, word).is_ok())
}

fn month_named(word: &str) -> Option<i64> {
    let word = if word == "sept" { "sep" } else { word };
    ["%b", "%B"].iter().find_map(|format| strtime::parse(format, word).ok()?.month()).map(i64::from)
}

fn read_date(text: &str, order: Order) -> Option<Date> {
    let is_mark = |c: char| c.is_whitespace() || "/.-,年月日년월일".contains(c);
    let mut words: SmallVec<[&str; 4]> = text.split(is_mark).filter(|word| !word.is_empty()).collect();
    if words.len() == 4 && is_weekday(words[0]) {
        words.remove(0);
    }
    let [first, second, third] = *words else { return None };
    let day = |word: &str| {
        digits(["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word), 1..=2)
    };
    let is_word = |word: &str| word.starts_with(char::is_alphabetic);
    let (year, month, day) = if is_word(first) {
        (third, month_named(first)?, day(second)?)
    } else if is_word(second) {
        let (year, date) =
            if first.len() == 4 && !first.ends_with(char::is_alphabetic) { (first, third) } else { (third, first) };
        (year, month_named(second)?, day(date)?)
    } else {
        // Versions such as `1.2.10`, and lists such as `1, 2, 10`, are no dates.
        let has_full_year = first.len() == 4 || third.len() == 4;
        let is_dated_by_marks =
            text.contains(['/', '-', '.', '年', '년']) && !text.contains(',') || text.starts_with(char::is_alphabetic);
        let is_padded = words.iter().all(|word| word.len() == 2);
        if !is_dated_by_marks || !(has_full_year || is_padded || text.contains(['/', '年', '년'])) {
            return None;
        }
        let (year, month, day) = match order {
            _ if first.len() == 4 || text.contains(['年', '년']) => (first, second, third),
            Order::Ymd => (first, second, third),
            Order::Dmy => (third, second, first),
            Order::Mdy => (third, first, second),
        };
        (year, digits(month, 1..=2)?, digits(day, 1..=2)?)
    };
    let year = match (year.len(), digits(year, 2..=4)? as i16) {
        (4, year) => year,
        (2, year) => year + if year <= LAST_SHORT_YEAR { 2000 } else { 1900 },
        _ => return None,
    };
    Date::new(year, month as i8, day as i8).ok()
}
