//! Telling a table's comments, titles and headings from its rows of data.

use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use super::contents::{Contents, Table};
use super::sheet::{Row, Sheet};
use crate::error::{Error, Remedy, Result};
use crate::headings::{in_comment, may_follow_a_header, names_labels};
use crate::note::Part;
use crate::numbers::{Cell, is_number};
use crate::printable::quote;
use crate::reader::{LabelColumn, Reader};

/// The last rows, from which the shape is judged. A fault in another is found when it is read.
const SAMPLE: usize = 200;

/// What the rows of data look like.
struct Shape<'a> {
    example: &'a Row,
    width: usize,
    /// The columns between those of words at either side.
    values: Range<usize>,
}

/// The layout in which every row of numbers is data.
pub(super) fn outline<'a>(
    path: &'a Path,
    sheet: &'a Sheet,
    contents: Contents,
    reader: &Reader,
) -> Result<Table<'a>> {
    let rows = &sheet.rows;
    let shape = Shape::of(rows).ok_or_else(|| no_numbers(path, rows, contents))?;
    let mut table = Table {
        path,
        contents,
        delimiter: sheet.delimiter,
        width: shape.width,
        values: shape.values.clone(),
        titles: Vec::new(),
        header: Vec::new(),
        remark: Vec::new(),
        body: Vec::new(),
        labels: None,
        notes: Vec::new(),
        has_decimal_commas: OnceLock::new(),
    };
    for (index, row) in rows.iter().enumerate() {
        let has_header = !table.header.is_empty();
        if row.is_marked() && !shape.has_marked_label(path, row, reader)? {
            table.note(Part::Line(row.line), "a comment");
            if table.body.is_empty() && !has_header {
                table.remark = in_comment(row.cells(), shape.width);
            }
        } else if !table.body.is_empty() || shape.is_data(row, rows.get(index + 1), has_header) {
            table.body.push(row);
        } else if !shape.is_header(row) {
            table.note(Part::Line(row.line), if has_header { "units" } else { "a title" });
            table.titles.push(row);
        } else if reader.header() == Some(false) {
            table.body.push(row);
        } else {
            table.add_header(row);
        }
    }
    Ok(table)
}

impl<'a> Shape<'a> {
    fn of(rows: &'a [Row]) -> Option<Self> {
        let numeric = rows.iter().rev().filter(|row| row.cells().any(is_number));
        let mut sample: Vec<&'a Row> = numeric.take(SAMPLE).collect();
        if sample.iter().any(|row| !row.is_marked()) {
            sample.retain(|row| !row.is_marked());
        }
        let frequency = |length| sample.iter().filter(|row| row.len() == length).count();
        let usual =
            sample.iter().map(|row| row.len()).max_by_key(|&length| (frequency(length), length))?;
        sample.retain(|row| row.len() == usual);
        let width = rows.iter().filter(|row| row.len() == usual).map(Row::filled).max()?;
        let holds_words = |&column: &usize| {
            let count =
                |kind| sample.iter().filter(|row| Cell::of(row.cell(column)) == kind).count();
            count(Cell::Word) > count(Cell::Number) || count(Cell::Blank) == sample.len()
        };
        let start = (0..width - 1).take_while(holds_words).count();
        let end = width - (start + 1..width).rev().take_while(holds_words).count();
        Some(Self { example: sample[0], width, values: start..end })
    }

    /// A row's cells in the columns where the example has numbers.
    fn numeric_cells(&self, row: &'a Row) -> impl Iterator<Item = &'a str> + Clone {
        let columns = self.values.clone().filter(|&column| is_number(self.example.cell(column)));
        columns.map(move |column| row.cell(column))
    }

    /// Whether a row that starts like a comment is data with a label such as `#12`.
    fn has_marked_label(&self, path: &Path, row: &'a Row, reader: &Reader) -> Result<bool> {
        let starts_with_number = is_number(self.example.cell(0));
        let has_labels = !starts_with_number || reader.labels() == Some(&LabelColumn::Number(1));
        let mut values = self.numeric_cells(row).skip(usize::from(starts_with_number));
        let fits = has_labels && row.has_width(self.width) && values.all(is_number);
        let is_numbered = matches!(row.cell(0).as_bytes(), [b'#', b'0'..=b'9', ..]);
        let is_plainly_a_label = is_numbered || row.starts_quoted || self.example.is_marked();
        if !fits || is_plainly_a_label || reader.labels().is_some() {
            return Ok(fits);
        }
        let message = format!("{} could be a label, or a comment to delete", quote(row.cell(0)));
        Err(Error::at(path, row.line, message).settled_by(Remedy::KeepRow(1)))
    }

    /// Whether a row above all data so far is data, even with a fault, and no title or header.
    fn is_data(&self, row: &'a Row, next: Option<&'a Row>, has_header: bool) -> bool {
        let is_word = |cell: &str| Cell::of(cell) == Cell::Word;
        let is_above_header = next.is_some_and(|next| self.numeric_cells(next).all(is_word));
        if is_above_header && !has_header && row.filled() < self.width {
            return false;
        }
        let has_label = self.values.start > 0 && is_word(row.cell(0));
        if !row.has_width(self.width) {
            // A row with another delimiter than the rest is one long word, but no title.
            let parts = row.cells().flat_map(|cell| cell.split([' ', '\t', ',', ';']));
            let is_row = parts.filter(|part| is_number(part)).count() >= self.values.len().max(2);
            return is_row || is_number(row.cell(0)) || (has_label && row.cells().any(is_number));
        }
        let words: Vec<&str> = self.numeric_cells(row).filter(|cell| is_word(cell)).collect();
        let is_value = |cell: &&str| matches!(Cell::of(cell), Cell::Number | Cell::Missing);
        let values = self.numeric_cells(row).filter(is_value).count();
        if values > 0 {
            let names_only_labels =
                !words.is_empty() && words.iter().all(|word| names_labels(word));
            return has_header || (words.len() <= values && !names_only_labels);
        }
        // In a matrix with blanks, this row may have its numbers in other columns than the example.
        let kinds = |row: &'a Row| self.values.clone().map(|column| Cell::of(row.cell(column)));
        if kinds(self.example).any(|kind| kind == Cell::Blank)
            && kinds(row).any(|kind| kind == Cell::Number)
            && kinds(row).all(|kind| kind != Cell::Word)
        {
            return true;
        }
        let has_faulty_number = words.iter().any(|word| word.starts_with(char::is_numeric));
        let has_second_header = row.cells().any(may_follow_a_header);
        (has_faulty_number && (has_header || self.values.len() == 1))
            || (has_header && has_label && !has_second_header)
    }

    /// Whether a row that is no data names each column of numbers.
    fn is_header(&self, row: &'a Row) -> bool {
        if row.len() + 1 == self.width {
            // R, and pandas when it prints, leave out the heading of the labels.
            return row.len() > 1 && (row.starts_quoted || self.values.start > 0);
        }
        let is_title = row.filled() == 1 && self.width > 1;
        let unnamed = self.numeric_cells(row).filter(|cell| Cell::of(cell) == Cell::Blank).count();
        !is_title && unnamed <= usize::from(row.cell(0).is_empty())
    }
}

fn no_numbers(path: &Path, rows: &[Row], contents: Contents) -> Error {
    let last = rows.iter().rfind(|row| !row.is_marked());
    let Some(last) = last else { return Error::new(path, "the file is empty") };
    let word = quote(last.cell(last.filled() - 1));
    let error = Error::at(path, last.line, format!("{word} is not a number, and no row has one"));
    if contents == Contents::Patterns { error.with_remedy(Remedy::Words) } else { error }
}
