//! Aligned tables for the terminal.

use hop_io::printable;
pub use hop_plot::text::{count, number, percent, rounded, some_of};
use unicode_width::UnicodeWidthStr;

/// The most rows of a long table that are shown: about a tall screen.
pub const MAX_ROWS: usize = 64;

pub fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.1} ms", seconds * 1e3) } else { format!("{seconds:.2} s") }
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
