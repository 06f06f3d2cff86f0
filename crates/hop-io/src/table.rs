//! Tables of numbers as people and spreadsheets save them.

use std::path::Path;

use csv::StringRecord;
use ndarray::Array2;

use crate::text::{AMBIGUOUS, is_ambiguous, number, quote, raw_lines};
use crate::{Error, Result};

/// Headings that mark a column as labels even when its cells are numbers.
const LABEL_HEADINGS: [&str; 12] = [
    "",
    "#",
    "label",
    "name",
    "id",
    "index",
    "class",
    "pattern",
    "city",
    "node",
    "no",
    "unnamed: 0",
];

/// What spreadsheets and statistics packages write for a missing number.
const MISSING: [&str; 7] = ["na", "n/a", "#n/a", "null", "none", "#div/0!", "#value!"];

/// What the caller expects, which settles the cases that the text alone leaves open.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contents {
    /// `?` is allowed, and a lone `0110` is four values.
    Patterns,
    /// Plain numbers.
    Numbers,
    /// Numbers, with anything at all on the diagonal of a square table.
    Distances,
}

/// A parsed table. An unknown value (`?`) is NaN.
#[derive(Debug)]
pub(crate) struct Table {
    pub(crate) values: Array2<f64>,
    /// The heading of each column of values, in lower case, if there is a header.
    pub(crate) headings: Option<Vec<String>>,
    pub(crate) labels: Option<Vec<String>>,
    /// The line of each row.
    pub(crate) lines: Vec<usize>,
}

struct Row {
    line: usize,
    cells: StringRecord,
    quoted: bool,
}

impl Table {
    pub(crate) fn parse(path: &Path, text: &str, contents: Contents) -> Result<Self> {
        let (rows, delimiter) = split(text);
        let last = rows.last().ok_or_else(|| Error::new(path, "the file is empty"))?;
        // A title that ends in a number looks like a labelled row, but it is short and has a header below it.
        let is_title = |index: usize| {
            rows[index].cells.len() < last.cells.len()
                && !is_value(&rows[index].cells[0])
                && rows.get(index + 1).is_some_and(|next| is_heading(next, last))
        };
        let start =
            (0..rows.len()).find(|&index| !is_heading(&rows[index], last) && !is_title(index));
        let start = start.ok_or_else(|| {
            Error::at(
                path,
                last.line,
                format!(
                    "{} is not a number; for a list of words, add --words",
                    quote(first_word(last).unwrap_or_default())
                ),
            )
        })?;
        let start = start + usize::from(numbers_the_columns(&rows[start..], contents));
        let (above, body) = rows.split_at(start);
        let width = body[0].cells.len();
        // An empty last cell of a diagonal has been trimmed away.
        let corner_blank = |row: &Row| {
            contents == Contents::Distances
                && row.line == last.line
                && row.cells.len() + 1 == width
                && body[0].cells.iter().take(2).any(str::is_empty)
        };
        if let Some(row) = body.iter().find(|row| row.cells.len() != width && !corner_blank(row)) {
            let message =
                format!("{} cells, but line {} has {width}", row.cells.len(), body[0].line);
            return Err(Error::at(path, row.line, message));
        }
        let headings = above.last().and_then(|row| headings(row, width));
        let is_label = |column: usize| {
            let words =
                body.iter().filter(|row| !is_value(row.cells.get(column).unwrap_or(""))).count();
            2 * words > body.len()
                || headings
                    .as_ref()
                    .is_some_and(|headings| LABEL_HEADINGS.contains(&headings[column].as_str()))
        };
        let mut columns = 0..width;
        while columns.len() > 1 && is_label(columns.start) {
            columns.start += 1;
        }
        while columns.len() > 1 && is_label(columns.end - 1) {
            columns.end -= 1;
        }
        // Of several label columns, the one with words says more than the one with row numbers.
        let label_columns = (0..columns.start).chain(columns.end..width);
        let label_column = label_columns.min_by_key(|&column| {
            body[0].cells[column].is_empty() || is_value(&body[0].cells[column])
        });

        let is_bare =
            |cell: &str| cell.len() > 1 && cell.bytes().all(|byte| b"01?".contains(&byte));
        let bare = contents == Contents::Patterns
            && columns.len() == 1
            && is_bare(&body[0].cells[columns.start]);
        let length = if bare { body[0].cells[columns.start].len() } else { columns.len() };
        let sure_of_commas = delimiter == Some(b';')
            || body
                .iter()
                .flat_map(|row| &row.cells)
                .any(|cell| cell.contains(',') && !is_ambiguous(cell) && is_value(cell));
        let junk_diagonal = contents == Contents::Distances && body.len() == length && length > 2;
        let mut values = Vec::new();
        for (diagonal, row) in (columns.start..).zip(body) {
            let mut push = |column: usize, cell: &str| {
                let value = value(cell, contents, sure_of_commas).or_else(|cause| {
                    if junk_diagonal && column == diagonal { Ok(0.0) } else { Err(cause) }
                });
                value.map(|value| values.push(value)).map_err(|cause| {
                    Error::at(
                        path,
                        row.line,
                        format!("{} in column {} {cause}", quote(cell), column + 1),
                    )
                })
            };
            let first = &row.cells[columns.start];
            if !bare {
                columns
                    .clone()
                    .try_for_each(|column| push(column, row.cells.get(column).unwrap_or("")))?;
            } else if first.chars().count() == length {
                first
                    .split_inclusive(|_| true)
                    .enumerate()
                    .try_for_each(|(column, symbol)| push(column, symbol))?;
            } else {
                return Err(Error::at(
                    path,
                    row.line,
                    format!(
                        "{} bits, but line {} has {length}",
                        first.chars().count(),
                        body[0].line
                    ),
                ));
            }
        }
        Ok(Self {
            values: Array2::from_shape_vec((body.len(), length), values)
                .map_err(|error| Error::new(path, error))?,
            headings: headings.map(|headings| headings[columns].to_vec()),
            labels: label_column.map(|column| {
                body.iter().map(|row| row.cells.get(column).unwrap_or("").to_owned()).collect()
            }),
            lines: body.iter().map(|row| row.line).collect(),
        })
    }
}

/// Cuts the text into cells, without comments, empty rows, or empty columns at either side.
fn split(text: &str) -> (Vec<Row>, Option<u8>) {
    let is_skipped = |line: &str| {
        line.is_empty()
            || ["#", "%", "//", "sep="]
                .iter()
                .any(|mark| line.trim_start_matches('"').starts_with(mark))
    };
    let lines: Vec<_> = raw_lines(text).filter(|(_, line)| !is_skipped(line.trim())).collect();
    let sample = &lines[lines.len().saturating_sub(20)..];
    let divides = |line: &str, mark: u8| {
        line.trim().split('"').step_by(2).any(|unquoted| unquoted.as_bytes().contains(&mark))
    };
    let delimiter = [b';', b'\t', b'|', b','].into_iter().find(|&mark| {
        sample.last().is_some_and(|(_, line)| divides(line, mark))
            && 2 * sample.iter().filter(|(_, line)| divides(line, mark)).count() >= sample.len()
    });
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter.unwrap_or(b' '))
        .from_reader(std::io::Cursor::new(&b""[..]));
    let mut record = StringRecord::new();
    let mut cut = |line| -> StringRecord {
        *reader.get_mut() = std::io::Cursor::new(str::as_bytes(line));
        // Rewinding clears the parser, so that a stray quote cannot swallow the next line.
        if reader
            .seek_raw(std::io::SeekFrom::Start(0), csv::Position::new())
            .and_then(|()| reader.read_record(&mut record))
            .is_err()
        {
            record.clear();
        }
        let cells = record.iter().map(|cell| {
            cell.trim_matches(|c: char| c.is_whitespace() || "[]\"\u{feff}".contains(c))
        });
        let mut cells: StringRecord =
            cells.filter(|cell| delimiter.is_some() || !cell.is_empty()).collect();
        cells.truncate(cells.len() - cells.iter().rev().take_while(|cell| cell.is_empty()).count());
        cells
    };
    let mut rows: Vec<Row> = lines
        .iter()
        .map(|&(line, text)| Row { line, cells: cut(text), quoted: text.starts_with('"') })
        .filter(|row| !row.cells.is_empty())
        .collect();
    let margin = rows
        .iter()
        .map(|row| row.cells.iter().take_while(|cell| cell.is_empty()).count())
        .min()
        .unwrap_or(0);
    if margin > 0 {
        rows.iter_mut().for_each(|row| row.cells = row.cells.iter().skip(margin).collect());
    }
    (rows, delimiter)
}

fn first_word(row: &Row) -> Option<&str> {
    row.cells.iter().find(|cell| !is_value(cell))
}

/// Whether a row above the numbers is a title or a header, as opposed to numbers with a typo.
fn is_heading(row: &Row, last: &Row) -> bool {
    let words = |row: &Row| row.cells.iter().filter(|cell| !is_value(cell)).count();
    let (count, usual) = (words(row), words(last));
    let starts_with_word = |row: &Row| !is_value(&row.cells[0]);
    row.cells.iter().all(|cell| cell.is_empty() || !is_value(cell))
        || (count > usual + 1 && 2 * count >= row.cells.len())
        || (row.cells.len() != last.cells.len()
            && starts_with_word(row)
            && (count > usual || !starts_with_word(last)))
}

/// Whether the first row is a header of `0, 1, 2, …` or `1, 2, 3, …`, as pandas writes.
fn numbers_the_columns(rows: &[Row], contents: Contents) -> bool {
    let [first, rest @ ..] = rows else { return false };
    let corner = LABEL_HEADINGS.contains(&first.cells[0].to_lowercase().as_str());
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
        Contents::Patterns => numbers().count() > 2 && only_bits(),
        Contents::Numbers | Contents::Distances => {
            rest.len() > 1 && rest.len() == first.cells.len()
        }
    };
    !rest.is_empty() && counts && (corner || cannot_be_data())
}

/// A header as wide as the rows. R quotes its headings, and leaves out that of the label column.
fn headings(row: &Row, width: usize) -> Option<Vec<String>> {
    let missing = width
        .checked_sub(row.cells.len())
        .filter(|&missing| missing == 0 || (missing == 1 && row.cells.len() > 1 && row.quoted))?;
    Some(std::iter::repeat_n("", missing).chain(&row.cells).map(str::to_lowercase).collect())
}

fn is_value(cell: &str) -> bool {
    let is_any = |words: &[&str]| words.iter().any(|word| cell.eq_ignore_ascii_case(word));
    cell.bytes().all(|byte| b"01?".contains(&byte))
        || number(cell).is_some()
        || is_any(&["true", "false"])
        || is_any(&MISSING)
}

fn value(
    cell: &str,
    contents: Contents,
    sure_of_commas: bool,
) -> std::result::Result<f64, &'static str> {
    match cell {
        "0" => return Ok(0.0),
        "1" => return Ok(1.0),
        "?" if contents == Contents::Patterns => return Ok(f64::NAN),
        "" => return Err("is empty"),
        _ => {}
    }
    match number(cell) {
        Some(_) if !sure_of_commas && is_ambiguous(cell) => Err(AMBIGUOUS),
        Some(value) if value.is_finite() => Ok(value),
        Some(_) => Err("is not a finite number"),
        None if cell.eq_ignore_ascii_case("true") => Ok(1.0),
        None if cell.eq_ignore_ascii_case("false") => Ok(0.0),
        None => Err("is not a number"),
    }
}
