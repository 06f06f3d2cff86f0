//! Cutting text into rows of cells.

use std::path::Path;

use hop_core::check;
use rayon::prelude::*;

use crate::error::{Error, InFile, Result};
use crate::numbers::{Cell, is_number};
use crate::reader::Reader;
use crate::text::{count, delimiter, is_comment, longest_line, pieces};

/// The bytes that a cell takes with its value.
const CELL_BYTES: usize = 16;
/// The bytes that a row takes in the layouts that are tried.
const ROW_BYTES: usize = 160;
/// The bytes that splitting a line takes for each byte of it.
const LINE_BYTES: usize = 12;

/// The rows of a text that are not empty. A space as the delimiter stands for any run of spaces and tabs.
pub(crate) struct Sheet {
    pub(crate) rows: Vec<Row>,
    pub(crate) delimiter: u8,
}

pub(crate) struct Row {
    pub(crate) line: usize,
    pub(crate) starts_quoted: bool,
    /// The cells end to end.
    text: Box<str>,
    /// Where the first cell starts, and then where each cell ends.
    bounds: Vec<u32>,
}

impl Sheet {
    pub(crate) fn split(path: &Path, text: &str, reader: &Reader) -> Result<Self> {
        let delimiter = delimiter(text);
        let lines = count(text, b'\n');
        let longest = longest_line(text);
        check::at_most("bytes in one line", longest, u32::MAX as usize).in_file(path)?;
        let cells = count(text, delimiter) + lines;
        let bytes = 3 * text.len() + CELL_BYTES * cells + ROW_BYTES * lines + LINE_BYTES * longest;
        reader.allow(path, "reading this table", bytes as u64)?;
        let split = |(line, piece)| split_piece(path, piece, line, delimiter);
        let mut rows = Vec::with_capacity(lines);
        for piece in pieces(text).into_par_iter().map(split).collect::<Vec<_>>() {
            rows.extend(piece?);
        }
        Ok(Self { rows, delimiter })
    }
}

fn split_piece(path: &Path, text: &str, first_line: usize, delimiter: u8) -> Result<Vec<Row>> {
    let text = &if delimiter == b' ' { text.replace('\t', " ") } else { text.to_owned() };
    let mut settings = csv::ReaderBuilder::new();
    settings.has_headers(false).flexible(true).delimiter(delimiter);
    let mut records = settings.from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let mut rows = Vec::new();
    let mut start = 0;
    while records.read_record(&mut record).in_file(path)? {
        let end = records.position();
        let source = text[start..end.byte() as usize].trim_start_matches('\n');
        let breaks = count(source, b'\n');
        let line = first_line + end.line() as usize - 1 - breaks;
        start = end.byte() as usize;
        // An open quote takes in the lines after it, whose numbers would then be lost.
        let mut later = record.as_slice().lines().skip(1);
        if breaks > 1 && later.any(|line| line.split(char::from(delimiter)).any(is_number)) {
            return Err(Error::at(path, line, "a quote opens here, and is not closed"));
        }
        let lengths = record.as_byte_record().iter().map(<[u8]>::len);
        let lengths = lengths.filter(|&length| length > 0 || delimiter != b' ');
        let row = Row::new(line, record.as_slice(), lengths);
        if row.filled() > 0 {
            rows.push(Row { starts_quoted: source.starts_with('"'), ..row });
        }
    }
    Ok(rows)
}

impl Row {
    /// A row whose cells have these lengths, and are end to end in `text`.
    pub(crate) fn new(line: usize, text: &str, lengths: impl Iterator<Item = usize>) -> Self {
        let mut bounds = Vec::with_capacity(1 + lengths.size_hint().1.unwrap_or(0));
        let mut end = 0;
        bounds.push(end);
        for length in lengths {
            end += length as u32;
            bounds.push(end);
        }
        Self { line, starts_quoted: false, text: text.into(), bounds }
    }

    /// The number of cells, with the empty ones at the end.
    pub(crate) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The number of cells up to the last that is not empty.
    pub(crate) fn filled(&self) -> usize {
        (0..self.len()).rfind(|&column| !self.cell(column).is_empty()).map_or(0, |last| last + 1)
    }

    pub(crate) fn has_width(&self, width: usize) -> bool {
        self.filled() <= width && width <= self.len()
    }

    /// A cell as it was written. One past the end is empty.
    #[inline]
    pub(crate) fn bytes(&self, column: usize) -> &[u8] {
        let Some(&[start, end]) = self.bounds.get(column..column + 2) else { return &[] };
        &self.text.as_bytes()[start as usize..end as usize]
    }

    /// A cell without the spaces around it. One past the end is empty.
    #[inline]
    pub(crate) fn cell(&self, column: usize) -> &str {
        let Some(&[start, end]) = self.bounds.get(column..column + 2) else { return "" };
        let cell = &self.text[start as usize..end as usize];
        match cell.as_bytes() {
            [b'-' | b'0'..=b'9', .., b'0'..=b'9'] => cell,
            // The csv crate leaves the quotes on a cell that starts with a space.
            [b' ', ..] => cell.trim().trim_matches('"'),
            _ => cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'),
        }
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.filled()).map(move |column| self.cell(column))
    }

    /// Whether the row starts as a comment does. It may still be data with such a label.
    pub(crate) fn is_marked(&self) -> bool {
        is_comment(self.cell(0)) && Cell::of(self.cell(0)) != Cell::Missing
    }

    /// The error for a row that is not as wide as the others.
    pub(crate) fn wrong_width(&self, path: &Path, width: usize) -> Error {
        let cells = if self.len() == 1 { "1 cell".into() } else { format!("{} cells", self.len()) };
        Error::at(path, self.line, format!("it has {cells}, but other rows have {width}"))
    }
}
