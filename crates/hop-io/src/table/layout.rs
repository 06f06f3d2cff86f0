//! Telling a table's titles, header, labels and totals from its numbers.

use std::ops::Range;
use std::path::Path;

use super::Contents;
use super::rows::{Row, Rows, is_value};
use crate::text::{number, quote};
use crate::{Error, Result};

/// Headings that mark a column as labels even when its cells are numbers.
const LABEL_HEADINGS: [&str; 11] =
    ["#", "label", "name", "id", "index", "class", "pattern", "city", "node", "no", "unnamed: 0"];

/// A row that counts this far is a header, whatever is below it.
const UNMISTAKABLE_COUNT: usize = 16;

pub(super) struct Layout<'a> {
    pub(super) body: &'a [Row],
    /// The columns of numbers.
    pub(super) columns: Range<usize>,
    /// For each of those, the words above it in lower case, if there is a header.
    pub(super) headings: Option<Vec<String>>,
    pub(super) label_column: Option<usize>,
}

impl<'a> Layout<'a> {
    pub(super) fn of(
        path: &Path,
        Rows { rows, comment, .. }: &'a Rows,
        contents: Contents,
    ) -> Result<Self> {
        let (above, body) = rows.split_at(first_row_of_numbers(path, rows, contents)?);
        let width = body[0].width();
        // An empty diagonal takes the last cell of the last row with it.
        let blank_diagonal =
            contents == Contents::Distances && body[0].cells.iter().take(2).any(str::is_empty);
        let expected = |index: usize| {
            width - usize::from(blank_diagonal && index > 0 && index + 1 == body.len())
        };
        if let Some((_, row)) =
            body.iter().enumerate().find(|(index, row)| row.width() != expected(*index))
        {
            return Err(Error::at(
                path,
                row.line,
                format!("{} cells, but line {} has {width}", row.width(), body[0].line),
            ));
        }

        let header: Vec<Vec<String>> =
            above.iter().filter_map(|row| headings(row, width)).collect();
        let remark =
            comment.as_ref().and_then(|row| headings(row, width)).filter(|_| header.is_empty());
        let is_label = |column: usize| {
            let named =
                |headings: &Vec<String>| LABEL_HEADINGS.contains(&headings[column].as_str());
            let unnamed = |headings: &Vec<String>| headings[column].is_empty();
            2 * body.iter().filter(|row| !is_value(row.cell(column))).count() > body.len()
                || header.iter().any(named)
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
        // Of several label columns, the one with words says more than the one with row numbers.
        let filled = (0..columns.start)
            .chain(columns.end..width)
            .filter(|&column| body.iter().any(|row| !row.cell(column).is_empty()));
        let label_column = filled.min_by_key(|&column| is_value(body[0].cell(column)));

        let header: Vec<_> = header.iter().chain(&remark).collect();
        let heading = |column: usize| {
            header.iter().map(|headings| headings[column].as_str()).collect::<Vec<_>>().join(" ")
        };
        let headings = (!header.is_empty()).then(|| columns.clone().map(heading).collect());
        Ok(Self {
            body: label_column.map_or(body, |labels| without_total(body, labels, columns.start)),
            columns,
            headings,
            label_column,
        })
    }
}

fn first_row_of_numbers(path: &Path, rows: &[Row], contents: Contents) -> Result<usize> {
    let last = rows.last().ok_or_else(|| Error::new(path, "the file is empty"))?;
    // A title that ends in a number looks like a labelled row, but it is short and has a header below it.
    let is_title = |index: usize| {
        rows[index].width() < last.width()
            && !is_value(rows[index].cell(0))
            && rows.get(index + 1).is_some_and(|next| is_heading(next, last))
    };
    let Some(start) =
        (0..rows.len()).find(|&index| !is_heading(&rows[index], last) && !is_title(index))
    else {
        let advice =
            if contents == Contents::Patterns { "; for a list of words, add --words" } else { "" };
        return Err(Error::at(
            path,
            last.line,
            format!(
                "{} is not a number, and no row of numbers follows{advice}",
                quote(last.words().next().unwrap_or_default())
            ),
        ));
    };
    Ok(start + usize::from(numbers_the_columns(&rows[start..], contents)))
}

/// Whether a row above the numbers is a title or a header, as opposed to numbers with a typo or a long label.
fn is_heading(row: &Row, last: &Row) -> bool {
    if row.cells.iter().all(|cell| cell.is_empty() || !is_value(cell)) {
        return true;
    }
    let (words, usual) = (row.words().count(), last.words().count());
    let few_numbers = row.width() - words < last.width() - usual;
    let starts_with_word = |row: &Row| !is_value(row.cell(0));
    few_numbers
        && ((words > usual + 1 && 2 * words > row.width())
            || (row.width() != last.width()
                && starts_with_word(row)
                && (words > usual || !starts_with_word(last))))
}

/// Whether the first row is a header of `0, 1, 2, …` or `1, 2, 3, …`, as pandas writes.
fn numbers_the_columns(rows: &[Row], contents: Contents) -> bool {
    let [first, rest @ ..] = rows else { return false };
    let blank_corner = first.cell(0).is_empty();
    let corner = blank_corner || LABEL_HEADINGS.contains(&first.cell(0).to_lowercase().as_str());
    let numbers = || first.cells.iter().skip(corner.into());
    let counts = [0, 1].iter().any(|&from| {
        numbers().zip(from..).all(|(cell, index): (_, usize)| cell.parse() == Ok(index))
    });
    let only_bits = || {
        rest.iter()
            .flat_map(|row| &row.cells)
            .all(|cell| number(cell).is_none_or(|value| [-1.0, 0.0, 1.0].contains(&value)))
    };
    let cannot_be_data = || match contents {
        Contents::Patterns => {
            numbers().count() >= UNMISTAKABLE_COUNT
                || (numbers().count() > 2 && (corner || only_bits()))
        }
        Contents::Numbers | Contents::Distances => {
            rest.len() > 1 && rest.len() == numbers().count()
        }
    };
    let numbered_rows =
        || rest.iter().zip(0_usize..).all(|(row, index)| row.cell(0).parse() == Ok(index));
    !rest.is_empty() && counts && ((blank_corner && numbered_rows()) || cannot_be_data())
}

/// A header as wide as the rows. R quotes its headings, and leaves out that of the label column.
fn headings(row: &Row, width: usize) -> Option<Vec<String>> {
    let missing = width
        .checked_sub(row.width())
        .filter(|&missing| missing == 0 || (missing == 1 && row.width() > 1 && row.quoted))?;
    Some(std::iter::repeat_n("", missing).chain(&row.cells).map(str::to_lowercase).collect())
}

/// Leaves out a last row that is labelled as the total, and is.
fn without_total(body: &[Row], labels: usize, column: usize) -> &[Row] {
    let [rest @ .., last] = body else { return body };
    let value = |row: &Row| number(row.cell(column)).unwrap_or(f64::NAN);
    let is_named = ["total", "sum"].iter().any(|name| last.cell(labels).eq_ignore_ascii_case(name));
    let adds_up =
        || (rest.iter().map(value).sum::<f64>() - value(last)).abs() <= 1e-6 * value(last).abs();
    if rest.len() > 1 && is_named && adds_up() { rest } else { body }
}
