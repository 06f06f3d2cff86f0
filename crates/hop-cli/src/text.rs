//! Numbers and aligned tables for the terminal.

use std::ops::Range;

use hop_io::printable;
use unicode_width::UnicodeWidthStr;

/// The most rows of a long table that are shown: about a tall screen.
pub const MAX_ROWS: usize = 64;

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

pub fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.1} ms", seconds * 1e3) } else { format!("{seconds:.2} s") }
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

/// Adds spaces up to a width in terminal columns.
pub fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// Names and values, in two columns.
pub fn facts(rows: &[(&str, String)]) -> String {
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    rows.iter().map(|(name, value)| format!("{name:width$}  {}\n", printable(value))).collect()
}

/// A table of up to [`MAX_ROWS`] rows, in which columns of numbers are aligned to the right.
pub fn table(header: &[&str], rows: impl ExactSizeIterator<Item = Vec<String>>) -> String {
    table_of(header, rows, MAX_ROWS)
}

/// A [`table`] with another limit on its rows.
pub fn table_of(
    header: &[&str],
    rows: impl ExactSizeIterator<Item = Vec<String>>,
    most_rows: usize,
) -> String {
    let hidden = rows.len().saturating_sub(most_rows);
    let mut cells: Vec<Vec<String>> = vec![header.iter().map(|name| printable(name)).collect()];
    for row in rows.take(most_rows) {
        cells.push(row.iter().map(|cell| printable(cell)).collect());
    }
    for column in 0..header.len() {
        let width = cells.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let holds_numbers = cells[1..].iter().all(|row| is_numeric(&row[column]));
        for row in &mut cells {
            let cell = &mut row[column];
            *cell = if holds_numbers { format!("{cell:>width$}") } else { pad(cell, width) };
        }
    }
    let mut text: String =
        cells.iter().map(|row| format!("{}\n", row.join("  ").trim_end())).collect();
    if hidden > 0 {
        text += &format!("… and {hidden} more; --json lists them all\n");
    }
    text
}

/// A number, a percentage, or the dash that stands for none.
fn is_numeric(cell: &str) -> bool {
    cell == "-" || cell.trim_end_matches('%').parse::<f64>().is_ok()
}
