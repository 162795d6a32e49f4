//! Errors, warnings and notes, as plain data.

use crate::base::source::Span;
use std::ops::{Deref, DerefMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(PartialEq)]
enum Class {
    Error,
    /// Valid but probably a mistake. It is an error unless `[allow]` says that it is intended.
    Slip,
    Warning,
    Note,
    /// A note that is part of an answer.
    Finding,
}

macro_rules! codes {
    ($($class:ident { $($code:ident = $name:literal,)* })*) => {
        /// Scripts match on these names, so a released one never changes. `docs/diagnostics.md` explains each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code { $($($code,)*)* }

        impl Code {
            pub const ALL: &[Code] = &[$($(Code::$code,)*)*];

            pub fn name(self) -> &'static str {
                match self { $($(Code::$code => $name,)*)* }
            }

            fn class(self) -> Class {
                match self { $($(Code::$code)|* => Class::$class,)* }
            }
        }
    };
}

impl Code {
    pub fn severity(self) -> Severity {
        match self.class() {
            Class::Error | Class::Slip => Severity::Error,
            Class::Warning => Severity::Warning,
            Class::Note | Class::Finding => Severity::Note,
        }
    }

    pub fn can_be_allowed(self) -> bool {
        ![Class::Error, Class::Finding].contains(&self.class())
    }
}

codes! {
    Error {
        Toml = "toml",
        UnknownKey = "unknown-key",
        WrongShape = "wrong-shape",
        Syntax = "syntax",
        BadName = "bad-name",
        UnknownName = "unknown-name",
        DuplicateName = "duplicate-name",
        Recursion = "recursion",
        ArgumentCount = "argument-count",
        WrongKind = "wrong-kind",
        WrongSize = "wrong-size",
        NotConstant = "not-constant",
        MissingKey = "missing-key",
        Undefined = "undefined",
        BadDomain = "bad-domain",
        BadWish = "bad-wish",
        UnknownText = "unknown-text",
        TooLarge = "too-large",
        Limit = "limit",
        CannotRead = "cannot-read",
        CannotWrite = "cannot-write",
        BadData = "bad-data",
        BadFlag = "bad-flag",
        BadAnswer = "bad-answer",
        BadCheckpoint = "bad-checkpoint",
        BadPart = "bad-part",
        Unsupported = "unsupported",
        Internal = "internal",
    }
    Slip {
        FailedCheck = "failed-check",
        OddData = "odd-data",
        NeverEqual = "never-equal",
        AlwaysTrue = "always-true",
        BareDate = "bare-date",
        ExtraTruth = "extra-truth",
        KeyNotValue = "key-not-value",
        QuotedRange = "quoted-range",
        NestedRange = "nested-range",
        FallingRange = "falling-range",
        Misplaced = "misplaced",
    }
    Warning {
        NoInstance = "no-instance",
        AlwaysFalse = "always-false",
        Unused = "unused",
        IdleWishes = "idle-wishes",
        StrayAnswer = "stray-answer",
    }
    Note {
        GoalReplaced = "goal-replaced",
        TitleSkipped = "title-skipped",
        RowSkipped = "row-skipped",
        HiddenRows = "hidden-rows",
        UndefinedDisplay = "undefined-display",
    }
    Finding {
        DisplayStopped = "display-stopped",
        Conflict = "conflict",
        Broken = "broken",
    }
}

#[derive(Clone, Debug)]
pub struct Details {
    pub code: Code,
    pub message: String,
    /// The first is the main label.
    pub labels: Vec<(Span, String)>,
    pub help: Option<String>,
    /// A misspelt word in one of the labels, and what it was most likely meant to be.
    pub fix: Option<(String, String)>,
    /// The loop names and arguments that led here, outermost first, as `i = 8`.
    pub bindings: Vec<String>,
}

/// Boxed, so that a `Result` stays small on the path without errors.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

pub type Result<T> = std::result::Result<T, Diagnostic>;

impl Diagnostic {
    #[cold]
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        let message = message.into();
        Diagnostic(Box::new(Details { code, message, labels: Vec::new(), help: None, fix: None, bindings: Vec::new() }))
    }

    pub fn bug(message: &str) -> Self {
        Diagnostic::new(Code::Internal, message).help("this is a bug in solve: please report it, with the puzzle file")
    }

    pub fn at(mut self, span: impl Into<Option<Span>>, label: impl Into<String>) -> Self {
        self.labels.extend(span.into().map(|span| (span, label.into())));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn did_you_mean(mut self, word: &str, near: &str) -> Self {
        self.fix = Some((word.into(), near.into()));
        self.help(format!("did you mean `{near}`?"))
    }

    /// Adds help for a misspelt `word`: the nearest of `known`, or else a list of them all, which it calls `plural`.
    pub fn suggest<S: AsRef<str>>(self, word: &str, known: &[S], plural: &str) -> Self {
        match nearest(word, known.iter().map(AsRef::as_ref)) {
            Some(near) => self.did_you_mean(word, near),
            None if known.is_empty() => self.help(format!("there are no {plural}")),
            None => {
                self.help(format!("the {plural} are {}", listed(known.iter().map(|k| format!("`{}`", k.as_ref())))))
            }
        }
    }

    pub fn is_error(&self) -> bool {
        self.code.severity() == Severity::Error
    }

    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|(span, _)| *span)
    }

    /// The message with the loop values.
    pub fn headline(&self) -> String {
        match self.bindings.as_slice() {
            [] => self.message.clone(),
            bindings => format!("{} ({})", self.message, bindings.join(", ")),
        }
    }
}

impl Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

/// The diagnostics to show: errors first, and otherwise in file order. Their number is capped, because rendering each
/// one scans its source.
pub fn most_pressing(found: &[Diagnostic]) -> Vec<&Diagnostic> {
    const MOST: usize = 200;
    let mut found: Vec<&Diagnostic> = found.iter().collect();
    found.sort_by_key(|diagnostic| (!diagnostic.is_error(), diagnostic.span()));
    found.truncate(MOST);
    found
}

/// The known word that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_WORD: usize = 100;
    const MOST_TRIED: usize = 5000;
    let lower = word.to_lowercase();
    let length = word.chars().count();
    let allowed = if length == 1 { 0 } else { (length + 1) / 3 };
    known
        .into_iter()
        .take(MOST_TRIED)
        .filter(|known| length <= LONGEST_WORD && known.chars().count().abs_diff(length) <= allowed)
        .map(|known| (strsim::osa_distance(&lower, &known.to_lowercase()), known))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, known)| known)
}

/// `a, b and c`, cut short after a dozen.
pub fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    const MOST: usize = 12;
    let more = items.len().saturating_sub(MOST);
    let mut items: Vec<String> = items.take(MOST).collect();
    let last = if more > 0 { Some(format!("{more} more")) } else { items.pop() }.unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// `1 row`, `12,000 rows`.
pub fn counted(count: impl ToString, noun: &str) -> String {
    let digits = count.to_string();
    format!("{} {noun}{}", grouped(&digits), if digits == "1" { "" } else { "s" })
}

/// A whole number with commas between its thousands.
pub fn grouped(count: impl ToString) -> String {
    let digits = count.to_string();
    let mut text = String::new();
    for (place, digit) in digits.char_indices() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}
