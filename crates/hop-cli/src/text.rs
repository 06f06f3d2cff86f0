//! Numbers and aligned tables for the terminal.

use hop_io::printable;
use unicode_width::UnicodeWidthStr;

/// The most rows of a long table that are shown.
pub const MAX_ROWS: usize = 64;

/// A number with at most seven significant digits, and a whole number in full.
pub fn number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size if !(1e-4..1e15).contains(&size) => format!("{value:.4e}"),
        size => {
            let digits = format!("{value:.*}", (6.0 - size.log10().floor()).max(1.0) as usize);
            digits.trim_end_matches('0').trim_end_matches('.').into()
        }
    }
}

pub fn percent(share: f64) -> String {
    format!("{}%", number((share * 1000.0).round() / 10.0))
}

pub fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.1} ms", seconds * 1e3) } else { format!("{seconds:.2} s") }
}

/// "1 pattern", "2 patterns".
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few of some names.
pub fn some_of<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let names: Vec<_> = names.into_iter().map(String::as_str).collect();
    let rest =
        if names.len() > 10 { format!(" and {} more", names.len() - 10) } else { String::new() };
    printable(&names[..names.len().min(10)].join(", ")) + &rest
}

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

pub fn table_of(
    header: &[&str],
    rows: impl ExactSizeIterator<Item = Vec<String>>,
    most: usize,
) -> String {
    let hidden = rows.len().saturating_sub(most);
    let header = header.iter().map(|name| name.to_string()).collect();
    let rows: Vec<Vec<String>> = std::iter::once(header)
        .chain(rows.take(most))
        .map(|row| row.iter().map(|cell| printable(cell)).collect())
        .collect();
    let mut lines = vec![String::new(); rows.len()];
    for column in 0..rows[0].len() {
        let width = rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let numeric = rows[1..].iter().all(|row| {
            row[column] == "-" || row[column].trim_end_matches('%').parse::<f64>().is_ok()
        });
        for (line, row) in lines.iter_mut().zip(&rows) {
            *line += &if numeric {
                format!("{:>width$}  ", row[column])
            } else {
                pad(&row[column], width + 2)
            };
        }
    }
    if hidden > 0 {
        lines.push(format!("… and {hidden} more; --json lists them all"));
    }
    lines.iter().map(|line| line.trim_end().to_owned() + "\n").collect()
}
