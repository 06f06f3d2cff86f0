//! Cutting text into rows of cells.

use std::borrow::Cow;
use std::io::{Cursor, SeekFrom};

use csv::StringRecord;

use crate::text::{number, raw_lines};

/// What spreadsheets and statistics packages write for a missing number.
const MISSING: [&str; 8] = ["na", "n/a", "#n/a", "null", "none", "#div/0!", "#value!", "#ref!"];

/// The last lines, from which the delimiter is judged, since titles come first.
const SAMPLE: usize = 20;

/// The most lines that one quoted cell may span.
const TALLEST_CELL: usize = 8;

pub(super) struct Row {
    pub(super) line: usize,
    pub(super) cells: StringRecord,
    pub(super) quoted: bool,
}

impl Row {
    /// Empty cells at the end of a row are not kept.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or("")
    }

    pub(super) fn width(&self) -> usize {
        self.cells.len()
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().filter(|cell| !is_value(cell))
    }
}

/// Whether a cell is meant as a number, even a missing or unknown one.
pub(super) fn is_value(cell: &str) -> bool {
    cell.bytes().all(|byte| b"01?".contains(&byte))
        || number(cell).is_some()
        || ["true", "false"].iter().chain(&MISSING).any(|word| cell.eq_ignore_ascii_case(word))
}

pub(super) struct Rows {
    /// Without comments, empty rows, or empty columns at either side.
    pub(super) rows: Vec<Row>,
    /// The last comment above the rows, which may be their header, as NumPy writes it.
    pub(super) comment: Option<Row>,
    pub(super) delimiter: Option<u8>,
}

impl Rows {
    pub(super) fn of(text: &str) -> Self {
        let all: Vec<_> = raw_lines(text).filter(|(_, line)| !line.trim().is_empty()).collect();
        let comment = all.iter().take_while(|(_, line)| is_comment(line)).last();
        let lines =
            join_quoted(all.iter().copied().filter(|(_, line)| !is_comment(line)).collect());
        let delimiter = delimiter(&lines[lines.len().saturating_sub(SAMPLE)..]);

        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter.unwrap_or(b' '))
            .from_reader(Cursor::new(&b""[..]));
        let mut record = StringRecord::new();
        let mut cut = |line, text| {
            *reader.get_mut() = Cursor::new(str::as_bytes(text));
            // Rewinding clears the parser, so that a stray quote cannot swallow the next line.
            if reader
                .seek_raw(SeekFrom::Start(0), csv::Position::new())
                .and_then(|()| reader.read_record(&mut record))
                .is_err()
            {
                record.clear();
            }
            let cells = record.iter().map(|cell| {
                cell.trim_matches(|c: char| {
                    c.is_whitespace() || matches!(c, '[' | ']' | '"' | '\u{feff}')
                })
            });
            let mut cells: StringRecord =
                cells.filter(|cell| delimiter.is_some() || !cell.is_empty()).collect();
            cells.truncate(
                cells.len() - cells.iter().rev().take_while(|cell| cell.is_empty()).count(),
            );
            Row { line, cells, quoted: text.starts_with('"') }
        };
        let comment =
            comment.map(|&(line, text)| cut(line, text.trim_start_matches(['#', '%', ' '])));
        let mut rows: Vec<Row> = lines
            .iter()
            .map(|(line, text)| cut(*line, text))
            .filter(|row| row.width() > 0)
            .collect();
        let margin = rows
            .iter()
            .map(|row| row.cells.iter().take_while(|cell| cell.is_empty()).count())
            .min()
            .unwrap_or(0);
        if margin > 0 {
            rows.iter_mut().for_each(|row| row.cells = row.cells.iter().skip(margin).collect());
        }
        Self { rows, comment, delimiter }
    }
}

fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    let is_error_cell =
        |word: &&str| line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    ["#", "%", "//", "sep=", "\"sep=", "\"# ", "```"].iter().any(|mark| line.starts_with(mark))
        && !MISSING.iter().any(is_error_cell)
}

/// Joins the lines of a quoted cell that holds line breaks.
fn join_quoted(lines: Vec<(usize, &str)>) -> Vec<(usize, Cow<'_, str>)> {
    let is_open = |line: &str| line.matches('"').count() % 2 == 1;
    let opens_cell = |line: &str| {
        line.rsplit_once('"')
            .is_some_and(|(before, _)| before.is_empty() || before.ends_with([',', ';', '\t', '|']))
    };
    let (mut joined, mut rest) = (Vec::with_capacity(lines.len()), lines.as_slice());
    while let [(number, line), later @ ..] = rest {
        let closing = (is_open(line) && opens_cell(line))
            .then(|| later.iter().take(TALLEST_CELL).position(|(_, line)| is_open(line)))
            .flatten();
        let (parts, after) = rest.split_at(closing.map_or(1, |place| place + 2));
        let whole = || parts.iter().map(|&(_, line)| line).collect::<Vec<_>>().join(" ").into();
        joined.push((*number, if closing.is_some() { whole() } else { Cow::from(*line) }));
        rest = after;
    }
    joined
}

/// The mark that divides the last line and most of the others; none means spaces.
fn delimiter(lines: &[(usize, Cow<'_, str>)]) -> Option<u8> {
    let divides = |line: &str, mark: u8| {
        line.trim().split('"').step_by(2).any(|unquoted| unquoted.as_bytes().contains(&mark))
    };
    [b';', b'\t', b'|', b','].into_iter().find(|&mark| {
        lines.last().is_some_and(|(_, line)| divides(line, mark))
            && 2 * lines.iter().filter(|(_, line)| divides(line, mark)).count() >= lines.len()
    })
}
