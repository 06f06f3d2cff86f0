//! Telling a table's labels and totals from its numbers.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use super::Contents;
use super::header::{LABEL_HEADINGS, first_row_of_numbers};
use super::rows::{Row, Rows, is_value};
use crate::numbers::number;
use crate::{Error, Result};

pub(crate) const LATITUDE: [&str; 2] = ["lat", "latitude"];
pub(crate) const LONGITUDE: [&str; 4] = ["lon", "lng", "long", "longitude"];

pub(super) struct Layout {
    /// The rows of numbers.
    pub(super) body: Range<usize>,
    /// The columns of numbers.
    pub(super) columns: Range<usize>,
    /// For each of those, the words above it in lower case; empty if there is no header.
    pub(super) headings: Vec<String>,
    pub(super) label_column: Option<usize>,
}

impl Layout {
    pub(super) fn of(path: &Path, all: &Rows<'_>, contents: Contents) -> Result<Self> {
        let Rows { rows, comment, .. } = all;
        let (above, body) = rows.split_at(first_row_of_numbers(path, all, contents)?);
        // A blank diagonal may take the last cell of the last row with it.
        let blank_diagonal = contents == Contents::Distances
            && body.len() > 1
            && body[0].cells().take(2).any(str::is_empty);
        let short_last = blank_diagonal && body[body.len() - 1].width + 1 == body[0].width;
        let width = common_width(path, &body[..body.len() - usize::from(short_last)])?;
        let header: Vec<Vec<String>> =
            above.iter().filter_map(|row| headings(row, &body[0], width)).collect();
        let remark = comment
            .as_ref()
            .and_then(|row| headings(row, &body[0], width))
            .filter(|_| header.is_empty());
        if let Some(row) =
            above.iter().rfind(|row| header.is_empty() && last_of_degrees(row).is_some())
        {
            let message = format!(
                "the header has {} cells, but line {} has {width}",
                row.width, body[0].line
            );
            return Err(Error::at(path, row.line, message));
        }
        let is_label = |column: usize| {
            let named =
                |headings: &Vec<String>| LABEL_HEADINGS.contains(&headings[column].as_str());
            let unnamed = |headings: &Vec<String>| headings[column].is_empty();
            holds_words(body, column)
                || (contents != Contents::Edges && header.iter().any(named))
                || (!header.is_empty() && header.iter().all(unnamed))
                || remark.as_ref().is_some_and(unnamed)
        };
        let mut columns = 0..width;
        while columns.len() > 1 && is_label(columns.start) {
            columns.start += 1;
        }
        while columns.len() > 1 && is_label(columns.end - 1) {
            columns.end -= 1;
        }
        // Of several label columns, words say more than row numbers, and names more than their groups.
        let cells = |column: usize| body.iter().take(1000).map(move |row| row.cell(column));
        let is_name = |column: usize| {
            header
                .iter()
                .any(|headings| ["name", "city", "label"].contains(&headings[column].as_str()))
        };
        let label_column = (0..columns.start)
            .chain(columns.end..width)
            .filter(|&column| cells(column).any(|cell| !cell.is_empty()))
            .min_by_key(|&column| {
                let distinct = cells(column).collect::<HashSet<_>>().len();
                (is_value(body[0].cell(column)), !is_name(column), std::cmp::Reverse(distinct))
            });

        let header: Vec<_> = header.iter().chain(&remark).collect();
        let heading = |column: usize| {
            header.iter().map(|headings| headings[column].as_str()).collect::<Vec<_>>().join(" ")
        };
        let headings = columns.clone().filter(|_| !header.is_empty()).map(heading).collect();
        let total = label_column.is_some_and(|labels| ends_in_total(body, labels, columns.start));
        Ok(Self {
            body: above.len()..rows.len() - usize::from(total),
            columns,
            headings,
            label_column,
        })
    }
}

/// The width that every row has, if its empty cells at the end are counted as needed.
fn common_width(path: &Path, body: &[Row<'_>]) -> Result<usize> {
    let (mut widest, mut shortest) = (&body[0], &body[0]);
    let room = |row: &Row<'_>| row.width + row.padding;
    for row in body {
        let clash = [(row.width > room(shortest), shortest), (room(row) < widest.width, widest)];
        if let Some((_, other)) = clash.into_iter().find(|(clashes, _)| *clashes) {
            let message =
                format!("it has {} cells, but line {} has {}", room(row), other.line, room(other));
            return Err(Error::at(path, row.line, message.replace("has 1 cells", "has 1 cell")));
        }
        widest = if row.width > widest.width { row } else { widest };
        shortest = if room(row) < room(shortest) { row } else { shortest };
    }
    Ok(widest.width)
}

/// Most cells are words; or some are, and the rest could be, as `Nan` is both a name and a missing number.
fn holds_words(body: &[Row<'_>], column: usize) -> bool {
    let cells = || body.iter().map(|row| row.cell(column));
    let words = cells().filter(|cell| !is_value(cell)).count();
    let could_be_word = |cell: &str| {
        cell.starts_with(char::is_alphabetic) && !["true", "false"].contains(&&*cell.to_lowercase())
    };
    2 * words > body.len()
        || (words > 0 && cells().all(|cell| !is_value(cell) || could_be_word(cell)))
}

/// A header as wide as the rows. R quotes its headings, and leaves out that of the label column.
fn headings(row: &Row<'_>, below: &Row<'_>, width: usize) -> Option<Vec<String>> {
    let missing =
        usize::from(row.width + 1 == width && row.width > 1 && row.quoted && row.padding == 0);
    let cells = std::iter::repeat_n("", missing)
        .chain(row.cells())
        .chain(std::iter::repeat(""))
        .take(width);
    // Columns of notes may lack their heading or their cells, and degrees must not be taken for a plane.
    let has_degrees =
        row.width + row.padding >= width && last_of_degrees(row).is_some_and(|last| last < width);
    let labels_last = row.width + 1 == width && row.padding > 0 && !is_value(below.cell(width - 1));
    (has_degrees
        || labels_last
        || (width..=below.width + below.padding).contains(&(row.width + missing)))
    .then(|| cells.map(str::to_lowercase).collect())
}

/// The later of the columns of latitude and longitude, if a row names both.
fn last_of_degrees(row: &Row<'_>) -> Option<usize> {
    let place = |names| row.cells().position(|cell| mentions(&cell.to_lowercase(), names));
    Some(place(&LATITUDE[..])?.max(place(&LONGITUDE[..])?))
}

/// Whether a heading has one of these words. A long one may end a word, as in `decimallatitude`.
pub(super) fn mentions(heading: &str, names: &[&str]) -> bool {
    let is_name = |word: &str| {
        names.iter().any(|name| word == *name || (name.len() > 6 && word.ends_with(name)))
    };
    heading.split(|c: char| !c.is_alphabetic()).any(is_name)
}

/// Whether the last row is labelled as the total, and is.
fn ends_in_total(body: &[Row<'_>], labels: usize, column: usize) -> bool {
    let [rest @ .., last] = body else { return false };
    let value = |row: &Row<'_>| number(row.cell(column)).unwrap_or(f64::NAN);
    rest.len() > 1
        && ["total", "sum"].iter().any(|name| last.cell(labels).eq_ignore_ascii_case(name))
        && (rest.iter().map(value).sum::<f64>() - value(last)).abs() <= 1e-6 * value(last).abs()
}
