//! Numbers and names, as figures and reports write them.

use std::ops::Range;

use hop_io::printable;

/// The most names in a list, so that it stays on about one line.
const MAX_NAMES: usize = 10;

/// The significant digits of a number, which are as many as an `f32` holds.
const SIGNIFICANT_DIGITS: f64 = 7.0;

/// The sizes that are short enough to write without an exponent.
const PLAIN_SIZES: Range<f64> = 1e-4..1e15;

/// A number with at most seven significant digits, and a whole number in full.
pub fn number(value: f64) -> String {
    if value == 0.0 {
        return "0".into();
    }
    if !PLAIN_SIZES.contains(&value.abs()) {
        return format!("{value:.4e}");
    }
    let whole_digits = value.abs().log10().floor() + 1.0;
    // There is always a point, so that the zeros of a whole number are not trimmed.
    let decimals = (SIGNIFICANT_DIGITS - whole_digits).max(1.0) as usize;
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').into()
}

/// The nearest number that has this many significant digits.
pub fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().expect("a formatted number parses")
}

/// A share as a percentage, to one decimal.
pub fn percent(share: f64) -> String {
    format!("{}%", number((share * 1000.0).round() / 10.0))
}

/// "1 pattern", "2 patterns".
pub fn count(count: usize, noun: &str) -> String {
    if count == 1 { format!("1 {noun}") } else { format!("{count} {noun}s") }
}

/// The first few of some names.
pub fn some_of<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let mut names = names.into_iter();
    let first: Vec<&str> = names.by_ref().take(MAX_NAMES).map(String::as_str).collect();
    let shown = printable(&first.join(", "));
    match names.count() {
        0 => shown,
        hidden => format!("{shown} and {hidden} more"),
    }
}
