//! Telling the titles and the header of a table from its first row of numbers.

use std::collections::HashSet;
use std::path::Path;

use super::Contents;
use super::rows::{Row, Rows, is_bare_bits, is_value};
use crate::numbers::number;
use crate::text::quote;
use crate::{Error, Result};

/// Headings that mark a column as labels even when its cells are numbers.
pub(super) const LABEL_HEADINGS: [&str; 11] =
    ["#", "label", "name", "id", "index", "class", "pattern", "city", "node", "no", "unnamed: 0"];

/// What a second row of headings has below the heading of the labels.
const SECOND_CORNERS: [&str; 8] =
    ["unit", "units", "text", "string", "str", "from", "to", "origin"];

/// A row that counts this far is a header, whatever is below it.
const UNMISTAKABLE_COUNT: usize = 16;

/// Among whole numbers no larger than this, `0,1` is just another row.
const SMALL: f64 = 10.0;

pub(super) fn first_row_of_numbers(
    path: &Path,
    Rows { rows, comment, .. }: &Rows<'_>,
    contents: Contents,
) -> Result<usize> {
    let last = rows.last().ok_or_else(|| Error::new(path, "the file is empty"))?;
    // A title that ends in a number looks like a labelled row, but it is short and has a header below it.
    let is_title = |index: usize| {
        rows[index].width < last.width
            && !is_value(rows[index].cell(0))
            && rows.get(index + 1).is_some_and(|next| is_heading(next, last))
    };
    let is_data = |&index: &usize| {
        (!is_heading(&rows[index], last) && !is_title(index))
            || (index > 0 && is_faulty_data(&rows[index - 1], &rows[index], last))
    };
    let Some(start) = (0..rows.len()).find(is_data) else {
        let advice = if contents == Contents::Patterns {
            "; write patterns with 0 and 1, or for a list of words add --words"
        } else {
            ""
        };
        let word = quote(last.words().next().unwrap_or_default());
        let message = format!("{word} is not a number, and no row of numbers follows{advice}");
        return Err(Error::at(path, last.line, message));
    };
    let is_header =
        |row: &Row<'_>| row.width > 1 && (row.width..=row.width + 1).contains(&last.width);
    let is_headed = rows[..start]
        .iter()
        .chain(comment.as_ref().filter(|comment| comment.width == last.width))
        .any(is_header);
    let counted = numbers_the_columns(&rows[start..], contents, is_headed).ok_or_else(|| {
        let cause = "this row could be data, or the column numbers that pandas writes; delete it, or write its 0 as 0.0";
        Error::at(path, rows[start].line, cause)
    })?;
    Ok(start + usize::from(counted))
}

/// Whether a row above the numbers is a title or a header, as opposed to numbers with a typo or a long label.
fn is_heading(row: &Row<'_>, last: &Row<'_>) -> bool {
    // Numbers with another separator than the rest are one long word, but no title.
    let parts = || row.cell(0).split([' ', '\t', ',', ';']).filter(|part| !part.is_empty());
    if row.width == 1 && last.width > 1 && parts().count() == last.width && parts().all(is_value) {
        return false;
    }
    let mistyped_bits =
        |bits: &str| is_bare_bits(bits) && bits.len() == last.cell(last.width - 1).len();
    if row.cells().all(|cell| cell.is_empty() || !is_value(cell)) {
        return !(row.width == last.width
            && row.width <= 2
            && mistyped_bits(row.cell(row.width - 1)));
    }
    let (words, usual) = (row.words().count(), last.words().count());
    let few_numbers = row.width - words < last.width - usual;
    let starts_with_word = |row: &Row<'_>| !is_value(row.cell(0));
    few_numbers
        && ((words > usual + 1 && 2 * words > row.width)
            || (row.width != last.width
                && starts_with_word(row)
                && (words > usual || !starts_with_word(last))))
}

/// Below a complete header, only units or another header may come before the data;
/// a row such as `Bonn,,` must not pass for them.
fn is_faulty_data(above: &Row<'_>, row: &Row<'_>, last: &Row<'_>) -> bool {
    let complete =
        above.width >= last.width.max(2) && above.cells().skip(1).all(|cell| !is_value(cell));
    let corner = row.cell(0).to_lowercase();
    let has_label = !is_value(last.cell(0))
        && corner.starts_with(char::is_alphabetic)
        && !LABEL_HEADINGS.iter().chain(&SECOND_CORNERS).any(|name| *name == corner);
    let has_digits = row
        .cells()
        .any(|cell| cell.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()));
    let names: HashSet<&str> = row.cells().filter(|cell| !cell.is_empty()).collect();
    complete && ((has_label && names.len() < last.width) || has_digits)
}

/// Whether the first row is a header of `0, 1, 2, …` or `1, 2, 3, …`, as pandas writes; none if it is in doubt.
fn numbers_the_columns(rows: &[Row<'_>], contents: Contents, is_headed: bool) -> Option<bool> {
    let [first, rest @ ..] = rows else { return Some(false) };
    let blank_corner = first.cell(0).is_empty();
    let corner = blank_corner || LABEL_HEADINGS.contains(&first.cell(0).to_lowercase().as_str());
    let count = first.width - usize::from(corner);
    let counts_from = |from: usize| {
        first.cells().skip(corner.into()).zip(from..).all(|(cell, index)| cell.parse() == Ok(index))
    };
    if rest.is_empty() || !(counts_from(0) || counts_from(1)) {
        return Some(false);
    }
    let cells = || rest.iter().flat_map(Row::cells);
    let cannot_be_data = match contents {
        Contents::Patterns => {
            let is_bit = |cell| number(cell).is_none_or(|value| [-1.0, 0.0, 1.0].contains(&value));
            count >= UNMISTAKABLE_COUNT || (count > 2 && (corner || cells().all(is_bit)))
        }
        _ if is_headed && !corner => false,
        Contents::Edges => false,
        Contents::Numbers => rest.len() > 1 && rest.len() == count,
        // Two or three columns may be coordinates, which have no zero diagonal.
        Contents::Distances => {
            let is_blank = |(index, row): (usize, &Row<'_>)| {
                number(row.cell(index)).is_none_or(|value| value == 0.0)
            };
            rest.len() > 1
                && rest.len() == count
                && (corner || count > 3 || rest.iter().enumerate().all(is_blank))
        }
    };
    let numbered_rows =
        || rest.iter().zip(0_usize..).all(|(row, index)| row.cell(0).parse() == Ok(index));
    if cannot_be_data || (blank_corner && numbered_rows()) {
        return Some(true);
    }
    if corner
        || is_headed
        || contents == Contents::Edges
        || count < 2
        || !counts_from(0)
        || (contents != Contents::Patterns && rows.len() == count)
    {
        return Some(false);
    }
    // pandas gives every real a point, and would have written a row of data as 0.0, 1.0.
    let is_real = |cell: &str| cell.contains(['.', ',', 'e']) && is_value(cell);
    let is_large = |cell: &str| number(cell).is_some_and(|value| value.abs() > SMALL);
    let all_real = cells().all(is_real);
    if all_real && (count > 3 || cells().any(|cell| cell.ends_with(".0"))) {
        return Some(true);
    }
    (!(all_real || cells().any(is_large) || (count > 2 && cells().any(is_real)))).then_some(false)
}
