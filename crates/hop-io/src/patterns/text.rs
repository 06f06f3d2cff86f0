//! Patterns in text: a table, stacked grids, arrays in brackets, or drawings.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use hop_memory::{Origin, Size, are_column_names};
use ndarray::Array2;

use super::drawing::Pen;
use super::item::{About, Place, Sink, check_size, numbered};
use super::options::Expected;
use super::paragraphs::{Paragraph, captions, paragraphs};
use super::signs;
use crate::brackets::{self, has_brackets, sheet_of};
use crate::error::{Error, Remedy, Result};
use crate::input::Input;
use crate::note::Part;
use crate::numbers::{is_bare_bits, is_number};
use crate::paths::stem;
use crate::printable::quote;
use crate::reader::Reader;
use crate::table::{Contents, Sheet, Table, read_table};
use crate::text::{is_comment, lines};

/// A lone column with more values than this is one pattern, since one neuron has only two states.
const LONGEST_LIST_OF_NEURONS: usize = 3;

/// A grid that is wider than this many times its height is a table with blank lines, and no picture.
const WIDEST_PICTURE: usize = 4;

/// Rows of values, which may make one pattern each or several together.
struct Grid {
    values: Array2<f64>,
    /// The line of each row.
    lines: Vec<usize>,
    /// A label for each row, or for each picture if there are pictures.
    labels: Option<Vec<String>>,
    /// The rows of each picture, if the text shows where they end.
    picture_height: Option<usize>,
    origin: Option<Origin>,
    columns: Option<Arc<[String]>>,
}

pub(super) fn read(input: Input<'_>, expected: Expected, sink: &mut Sink<'_>) -> Result<()> {
    let Input { path, reader, .. } = input;
    let text = input.into_text()?;
    let grids = if has_brackets(&text) {
        in_brackets(path, &text, reader)?
    } else if let Some(pen) = Pen::of(&text) {
        drawn(path, &text, pen, expected, reader)?
    } else {
        let text = signs::as_numbers(&text).unwrap_or(text);
        vec![stacked_or_table(path, &text, expected, reader)?]
    };
    let lengths: Vec<usize> = grids.iter().map(|grid| grid.pattern_length(expected)).collect();
    let count = grids.iter().zip(&lengths).map(|(grid, length)| grid.values.len() / length).sum();
    let shared_path: Arc<Path> = path.into();
    let name = stem(path);
    let mut index = 0;
    for (grid, length) in grids.into_iter().zip(lengths) {
        check_size(path, count, length, reader)?;
        let size = grid.picture_size().filter(|size| size.area() == length);
        let width = grid.values.ncols();
        if length != width {
            let shape = size.map_or(format!("{length} values"), |size| size.to_string());
            let patterns = if count == 1 { "one pattern" } else { "patterns" };
            reader.note(path, Part::Whole, format!("{patterns} of {shape}"));
        }
        let own_count = grid.values.len() / length;
        let mut labels =
            grid.labels.filter(|labels| labels.len() == own_count).into_iter().flatten();
        let values = grid.values.as_slice().expect("grids are built in C order");
        for (own_index, values) in values.chunks(length).enumerate() {
            let label = labels.next().unwrap_or_else(|| numbered(&name, index, count));
            let place = Place::Lines { first: grid.lines[own_index * length / width], width };
            let path = shared_path.clone();
            let origin = grid.origin;
            let columns = grid.columns.clone().filter(|names| names.len() == length);
            sink(About { label, path, place, size, length, origin, columns }, values)?;
            index += 1;
        }
    }
    Ok(())
}

impl Grid {
    fn of_table(path: &Path, sheet: &Sheet, reader: &Reader) -> Result<Self> {
        read_table(path, sheet, Contents::Patterns, reader, |table| {
            Ok(Self {
                values: values_of(table).map_err(|error| explain_blanks(error, table))?,
                lines: table.body.iter().map(|row| row.line).collect(),
                labels: table.labels(),
                picture_height: None,
                origin: Some(Origin::Numbers),
                columns: names_of(table),
            })
        })
    }

    fn picture_size(&self) -> Option<Size> {
        Some(Size { width: self.values.ncols() as u32, height: self.picture_height? as u32 })
    }

    fn pattern_length(&self, expected: Expected) -> usize {
        let (rows, columns) = self.values.dim();
        let has_row_labels = self.labels.is_some() && self.picture_height.is_none();
        if has_row_labels || expected.neurons == Some(columns) {
            return columns;
        }
        let height = self.picture_height.unwrap_or(rows);
        match expected.pattern_length(height, columns) {
            length if length != columns => length,
            _ if self.picture_height.is_some() => height * columns,
            1 if rows > LONGEST_LIST_OF_NEURONS => rows,
            _ => columns,
        }
    }
}

/// The headings of a table's values, if they are names.
fn names_of(table: &Table<'_>) -> Option<Arc<[String]>> {
    let heading = |column| table.headings(column).find(|name| !name.is_empty()).map(String::from);
    let names: Vec<String> =
        table.value_columns().into_iter().map(heading).collect::<Option<_>>()?;
    are_column_names(&names).then(|| names.into())
}

/// A picture in a spreadsheet often has a blank background, but a blank may as well be missing data.
fn explain_blanks(mut error: Error, table: &Table<'_>) -> Error {
    let columns = table.value_columns();
    let mut faulty = table.body.iter().filter(|row| Some(row.line) == error.line);
    if faulty.any(|row| columns.iter().any(|&column| row.cell(column).is_empty())) {
        error.message += "; fill blank cells with 0, or in a cue with ? if they are unknown";
    }
    error
}

/// A table's values, with one for each character if its cells are bare bits such as `0110`.
fn values_of(table: &Table<'_>) -> Result<Array2<f64>> {
    let columns = table.value_columns();
    let [column] = columns[..] else { return table.values_in(&columns) };
    let Some(length) = table.column(column).find(|cell| is_bare_bits(cell)).map(str::len) else {
        return table.values_in(&columns);
    };
    if let Some(odd) = table.body.iter().find(|row| row.cell(column).len() != length) {
        let bits = odd.cell(column).chars().count();
        return Err(Error::at(
            table.path,
            odd.line,
            format!("{bits} bits, but other lines have {length}"),
        ));
    }
    table.fill(length, |_, row, place| match row.cell(column).as_bytes()[place] {
        bit @ (b'0' | b'1') => Ok(f64::from(bit - b'0')),
        b'+' => Ok(1.0),
        b'-' => Ok(-1.0),
        b'?' => Ok(f64::NAN),
        _ => {
            let symbol = quote(row.cell(column).get(place..=place).unwrap_or("\u{fffd}"));
            Err(Error::at(
                table.path,
                row.line,
                format!("{symbol} in column {} is not a bit", place + 1),
            ))
        }
    })
}

/// Flat arrays are the rows of one table. Of several arrays with rows, each is a picture.
fn in_brackets(path: &Path, text: &str, reader: &Reader) -> Result<Vec<Grid>> {
    let groups = brackets::groups(path, text, reader)?;
    let names: Option<Vec<String>> = groups.iter().map(|group| group.name.clone()).collect();
    // The matrices of a stack share one name, which then tells none of them apart.
    let names = names.filter(|names| names.iter().collect::<HashSet<_>>().len() == names.len());
    if groups.len() == 1 || groups.iter().all(|group| group.rows.len() == 1) {
        let grid = Grid::of_table(path, &sheet_of(groups), reader)?;
        let names = names.filter(|names| names.len() == grid.lines.len() && names.len() > 1);
        return Ok(vec![Grid { labels: names.or(grid.labels), ..grid }]);
    }
    let mut names = names.into_iter().flatten();
    let mut grids = Vec::new();
    for group in groups {
        let grid = Grid::of_table(path, &sheet_of(vec![group]), reader)?;
        let labels = names.next().map(|name| vec![name]);
        grids.push(Grid { labels, picture_height: Some(grid.lines.len()), ..grid });
    }
    Ok(grids)
}

fn drawn(
    path: &Path,
    text: &str,
    pen: Pen,
    expected: Expected,
    reader: &Reader,
) -> Result<Vec<Grid>> {
    let paragraphs = pen.paragraphs(path, text, reader)?;
    let width = pen.width(&paragraphs, expected.size);
    let mut labels = captions(&paragraphs).into_iter().flatten();
    let mut grids = Vec::new();
    for paragraph in &paragraphs {
        let height = paragraph.rows.len();
        grids.push(Grid {
            values: pen.values(path, paragraph, width)?,
            lines: (paragraph.line..paragraph.line + height).collect(),
            labels: labels.next().map(|label| vec![label]),
            picture_height: Some(height),
            origin: None,
            columns: None,
        });
    }
    Ok(grids)
}

/// A table, or grids of one height with blank lines or captions between them.
fn stacked_or_table(path: &Path, text: &str, expected: Expected, reader: &Reader) -> Result<Grid> {
    let table = |text: &str| Grid::of_table(path, &Sheet::split(path, text, reader)?, reader);
    // Among longer rows, a lone digit is the caption of a picture of that digit.
    let is_long =
        |line: &str| words_in(line).nth(1).is_some() || (line.len() > 2 && is_bare_bits(line));
    let has_long_rows = text.trim_end().lines().next_back().is_some_and(is_long);
    let is_row = |line: &str| starts_with_number(line) && (line.trim().len() > 1 || !has_long_rows);
    let Some(paragraphs) = stacked_grids(text, is_row) else { return table(text) };
    let height = paragraphs[0].rows.len();
    let labels = captions(&paragraphs);
    let mut rows_alone = String::new();
    for (number, line) in (1..).zip(text.lines()) {
        if is_row(line) {
            rows_alone.push_str(line);
        } else if !line.trim_matches([' ', '\t', ',', ';']).is_empty() {
            reader.note(path, Part::Line(number), "a caption");
        }
        rows_alone.push('\n');
    }
    let grid = table(&rows_alone)?;
    let (rows, width) = grid.values.dim();
    let is_whole = rows == height * paragraphs.len() && grid.labels.is_none();
    let is_known = labels.is_some() || expected.neurons.is_some();
    if is_whole && is_known {
        return Ok(Grid { labels, picture_height: Some(height), ..grid });
    }
    if is_whole && width <= WIDEST_PICTURE * height {
        let message = "each grid between blank lines could be one pattern, or each of its rows";
        return Err(Error::new(path, message).settled_by(Remedy::Grid { width, height }));
    }
    Ok(grid)
}

/// The grids of a text that holds nothing else but their captions.
fn stacked_grids(text: &str, is_row: impl Fn(&str) -> bool) -> Option<Vec<Paragraph<'_>>> {
    // A line with several numbers is a row with a label, and no caption.
    let is_labelled_row = |line: &str| {
        let mut numbers = words_in(line).filter(|word| is_number(word));
        !is_comment(line)
            && numbers.next().is_some_and(|first| first.len() > 2 || numbers.next().is_some())
    };
    if lines(text).any(|(_, line)| !starts_with_number(line) && is_labelled_row(line)) {
        return None;
    }
    let paragraphs = paragraphs(text, is_row);
    let [first, _, ..] = &paragraphs[..] else { return None };
    let height = first.rows.len();
    let are_alike = paragraphs.iter().all(|paragraph| paragraph.rows.len() == height);
    (height > 1 && are_alike).then_some(paragraphs)
}

fn words_in(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', ',', ';', '|', '"']).filter(|word| !word.is_empty())
}

fn starts_with_number(line: &str) -> bool {
    words_in(line).next().is_some_and(is_number)
}
