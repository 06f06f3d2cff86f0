//! Trying each whole layout that a table could have.

use std::collections::HashSet;
use std::path::Path;

use super::contents::{Contents, Table};
use super::outline::outline;
use super::sheet::Sheet;
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::headings::{may_name_labels, names_labels};
use crate::note::Part;
use crate::numbers::{Cell, counts_from, number, whole};
use crate::reader::{LabelColumn, Reader};

/// What the caller made of a layout that fits, and the parts that it does not take as data.
type Fit<T> = (T, Vec<(Part, &'static str)>);

/// What a first row of numbers may be.
#[derive(PartialEq)]
enum FirstRow {
    Data,
    /// It is a header or a count only if it cannot be data.
    LikelyData,
    Either,
    Header,
}

/// Reads a table in the one layout that `interpret` accepts, and notes what was not data.
pub(crate) fn read_table<T>(
    path: &Path,
    sheet: &Sheet,
    contents: Contents,
    reader: &Reader,
    interpret: impl Fn(&Table<'_>) -> Result<T>,
) -> Result<T> {
    let table = outline(path, sheet, contents, reader)?;
    let attempt = |table| with_each_label_column(table, reader, &interpret);
    let first_row = match reader.header() {
        _ if !table.header.is_empty() || table.body.len() < 2 => FirstRow::Data,
        Some(true) => FirstRow::Header,
        Some(false) => FirstRow::Data,
        None => judge_first_row(&table),
    };
    let (result, notes) = match first_row {
        FirstRow::Data => attempt(table)?,
        FirstRow::Header => attempt(table.with_first_row_as_header())?,
        _ => match attempt(table.clone()) {
            as_data if first_row == FirstRow::LikelyData && !is_wrong(&as_data) => as_data?,
            as_data => {
                let doubt =
                    Error::at(path, table.body[0].line, "this row could be data or a header");
                let as_header = attempt(table.with_first_row_as_header());
                only_fit(as_data, as_header, doubt.settled_by(Remedy::Header))?
            }
        },
    };
    for (part, taken_as) in notes {
        reader.note(path, part, taken_as);
    }
    Ok(result)
}

/// The one of two readings that fits. If neither does, the fault of the one that read further.
fn only_fit<T>(first: Result<T>, second: Result<T>, question: Error) -> Result<T> {
    let line = |reading: &Result<T>| reading.as_ref().err().and_then(|error| error.line);
    match (is_wrong(&first), is_wrong(&second)) {
        (false, false) => Err(question),
        (true, false) => second,
        (true, true) if line(&first).is_some() && line(&second) > line(&first) => second,
        _ => first,
    }
}

/// A reading that only raises another question may still be right.
fn is_wrong<T>(reading: &Result<T>) -> bool {
    reading.as_ref().is_err_and(|error| error.kind != ErrorKind::Ambiguous)
}

fn judge_first_row(table: &Table<'_>) -> FirstRow {
    let first = table.body[0];
    let below = &table.body[1..];
    match first.cells().take(3).map(whole).collect::<Vec<_>>()[..] {
        [Some(rows)] if rows == below.len() => return FirstRow::LikelyData,
        [Some(rows), columns] if rows == below.len() && columns == Some(table.values.len()) => {
            return FirstRow::Either;
        }
        _ => {}
    }
    let has_corner = first.cell(0).is_empty() || names_labels(first.cell(0));
    let columns = table.values.start.max(has_corner.into())..table.values.end;
    let names = columns.clone().map(|column| first.cell(column));
    let numbers: Option<Vec<usize>> = names.clone().map(|name| name.parse().ok()).collect();
    let rises =
        numbers.as_ref().is_some_and(|numbers| numbers.is_sorted_by(|left, right| left < right));
    // A blank corner is on the diagonal of a matrix if the next cell of that is blank too.
    let is_blank_corner = first.cell(0).is_empty() && Cell::of(below[0].cell(1)) != Cell::Blank;
    let names_rows = || {
        // Bits that repeat name nothing, though the first column has the same two.
        let distinct: HashSet<_> = names.clone().collect();
        distinct.len() == columns.len() && distinct == table.column(0).skip(1).collect()
    };
    let heads_labels = is_blank_corner || first.cells().any(names_labels);
    if (is_blank_corner && rises) || (has_corner && heads_labels && names_rows()) {
        return FirstRow::Header;
    }
    let Some(numbers) = numbers.filter(|_| rises && columns.len() > 1) else {
        return FirstRow::Data;
    };
    let count = numbers.len();
    let mut cells = below.iter().flat_map(|row| columns.clone().map(|column| row.cell(column)));
    let all_real = cells.clone().all(|cell| cell.contains(['.', ',', 'e']));
    // pandas gives every real a point, so it would have written a row of data as 0.0,1.0.
    let is_pandas = all_real && (count > 3 || cells.any(|cell| cell.ends_with(".0")));
    // No row of bits counts to 2, and no row of grey levels to 256.
    let counts_past =
        |top: usize| count > top + 1 && table.largest(columns.clone(), 1) <= top as f64;
    let are_years = numbers[0] >= 1800
        && numbers[count - 1] < 2200
        && number(below[0].cell(columns.start)) < Some(1800.0);
    let is_labelled_pair = count == 2 && table.values.len() < table.width && !heads_labels;
    let could_be_matrix = table.contents == Contents::Numbers || count == 2;
    match counts_from(names) {
        _ if table.delimiter == b' ' || (table.is_hollow() && could_be_matrix) => FirstRow::Data,
        Some(0)
            if is_pandas || counts_past(1) || counts_past(255) || (heads_labels && count > 2) =>
        {
            FirstRow::Header
        }
        Some(0) if !is_labelled_pair => FirstRow::Either,
        Some(_) if count > 3 => FirstRow::Either,
        _ if heads_labels || are_years || (all_real && count > 2) => FirstRow::Either,
        Some(0 | 1) => FirstRow::LikelyData,
        _ => FirstRow::Data,
    }
}

/// Tries the table with and without a column of numbers that may be labels.
fn with_each_label_column<'a, T>(
    mut table: Table<'a>,
    reader: &Reader,
    interpret: &impl Fn(&Table<'_>) -> Result<T>,
) -> Result<Fit<T>> {
    let attempt = |table: Table<'a>, labels| {
        let table = table.finished(labels, reader.labels().is_some())?;
        Ok((interpret(&table)?, table.notes))
    };
    if reader.labels() == Some(&LabelColumn::None) {
        return attempt(Table { values: 0..table.width, ..table }, None);
    }
    table.set_aside_named_labels();
    if let Some(labels) = reader.labels() {
        let column = (0..table.width).find(|&column| labels.names(column, table.headings(column)));
        let column = column.ok_or_else(|| Error::new(table.path, "there is no such column"))?;
        return attempt(table, Some(column));
    }
    let Some(column) = doubtful_column(&table) else { return attempt(table, None) };
    let doubt = Error::new(table.path, format!("column {} could hold labels or data", column + 1));
    let question = doubt.settled_by(Remedy::Labels(column + 1));
    only_fit(attempt(table.clone(), None), attempt(table, Some(column)), question)
}

/// A first or last column of a table of patterns that looks like row numbers or classes.
fn doubtful_column(table: &Table<'_>) -> Option<usize> {
    if table.contents != Contents::Patterns || table.values.len() < 2 {
        return None;
    }
    let pixels = table.values.len() - 1;
    let is_square_image =
        table.header.is_empty() && pixels >= 25 && pixels.isqrt().pow(2) == pixels;
    [table.values.start, table.values.end - 1].into_iter().find(|&column| {
        let is_index =
            column == 0 && table.body.len() > 2 && counts_from(table.column(0)).is_some();
        let is_named = table.headings(column).any(may_name_labels);
        // Classes are small whole numbers, on another scale than the pixels beside them.
        let is_class = is_square_image && {
            let largest = table.largest(column..column + 1, 0);
            let brightest = || table.largest(table.values.start + 1..table.values.end - 1, 0);
            (2.0..100.0).contains(&largest) && !(1.5..1.5 * largest).contains(&brightest())
        };
        (is_index || is_named || is_class) && table.column(column).all(|cell| whole(cell).is_some())
    })
}
