//! Cutting text into rows of cells.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::numbers::number;
use crate::text::raw_lines;

/// What spreadsheets and statistics packages write for a missing number.
const MISSING: [&str; 8] = ["na", "n/a", "#n/a", "null", "none", "#div/0!", "#value!", "#ref!"];

/// The last lines, from which the delimiter is judged, since titles come first.
const SAMPLE: usize = 20;

/// The most lines that one quoted cell may span.
const TALLEST_CELL: usize = 8;

/// Stands between the cells of a row once its quotes are gone.
const UNIT_SEPARATOR: u8 = 0x1f;

/// A line that is cut into cells whenever they are read, so that a large table takes no room but its text.
pub(super) struct Row<'a> {
    pub(super) line: usize,
    pub(super) quoted: bool,
    /// The cells up to the last that is not empty.
    pub(super) width: usize,
    /// The empty cells after those.
    pub(super) padding: usize,
    text: Cow<'a, str>,
    /// What ends a cell; none means any number of spaces.
    mark: Option<u8>,
}

impl<'a> Row<'a> {
    fn new(line: usize, mut text: Cow<'a, str>, mut mark: Option<u8>) -> Self {
        let quoted = text.starts_with('"');
        if mark.is_none() && text.contains('\t') {
            text = text.replace('\t', " ").into();
        }
        if text.contains('"') {
            (text, mark) = (unquoted(&text, mark).into(), Some(UNIT_SEPARATOR));
        }
        let mut row = Self { line, quoted, width: 0, padding: 0, text, mark };
        if let Some(mark) = mark {
            row.padding =
                row.text.rsplit(char::from(mark)).take_while(|cell| trim(cell).is_empty()).count();
            row.width = 1 + row.text.bytes().filter(|&byte| byte == mark).count() - row.padding;
        } else {
            row.width = row.all_cells().count();
        }
        row
    }

    #[inline]
    fn all_cells(&self) -> impl Iterator<Item = &str> {
        let (mut rest, mark) = (Some(&*self.text), self.mark.unwrap_or(b' '));
        let cells = std::iter::from_fn(move || {
            let text = rest?;
            // For cells of a byte or two, this is several times quicker than `split`.
            let end = text.bytes().position(|byte| byte == mark);
            rest = end.map(|end| &text[end + 1..]);
            Some(trim(&text[..end.unwrap_or(text.len())]))
        });
        cells.filter(|cell| self.mark.is_some() || !cell.is_empty())
    }

    #[inline]
    pub(super) fn cells(&self) -> impl Iterator<Item = &str> {
        self.all_cells().take(self.width)
    }

    /// A cell past the end is empty.
    pub(super) fn cell(&self, column: usize) -> &str {
        if 2 * column < self.width {
            return self.all_cells().nth(column).unwrap_or("");
        }
        let backwards = self.text.rsplit(char::from(self.mark.unwrap_or(b' '))).map(trim);
        let mut backwards = backwards.filter(|cell| self.mark.is_some() || !cell.is_empty());
        (self.width + self.padding)
            .checked_sub(column + 1)
            .and_then(|place| backwards.nth(place))
            .unwrap_or("")
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.cells().filter(|cell| !is_value(cell))
    }

    fn drop_first(&mut self, cells: usize) {
        let mark = char::from(self.mark.unwrap_or(b' '));
        self.text = self.text.splitn(cells + 1, mark).last().unwrap_or("").to_owned().into();
        self.width -= cells;
    }
}

#[inline]
fn trim(cell: &str) -> &str {
    match cell.as_bytes() {
        [] | [b'0'..=b'9'] | [b'-' | b'0'..=b'9', .., b'0'..=b'9'] => cell,
        _ => cell
            .trim_matches(|c: char| c.is_whitespace() || matches!(c, '[' | ']' | '"' | '\u{feff}')),
    }
}

/// The cells of a line with quotes, joined by [`UNIT_SEPARATOR`].
fn unquoted(line: &str, mark: Option<u8>) -> String {
    // Only at the start of a cell does a quote open it; elsewhere it means inches or seconds.
    let (mut quoted, mut may_open) = (false, true);
    let ends_cell = |c: char| {
        let ends = !quoted && c == char::from(mark.unwrap_or(b' '));
        let toggles = c == '"' && (quoted || may_open);
        (quoted, may_open) = (quoted ^ toggles, ends || toggles || (may_open && c.is_whitespace()));
        ends
    };
    let cells = line.split(ends_cell).map(trim).filter(|cell| mark.is_some() || !cell.is_empty());
    cells.collect::<Vec<_>>().join("\u{1f}").replace("\"\"", "\"")
}

/// Whether a cell is meant as a number, even a missing or unknown one.
pub(super) fn is_value(cell: &str) -> bool {
    cell.bytes().all(|byte| b"01?".contains(&byte))
        || number(cell).is_some()
        || ["true", "false"].iter().chain(&MISSING).any(|word| cell.eq_ignore_ascii_case(word))
}

/// Whether a cell is meant as bare bits such as `0110`, even with a letter that looks like one.
pub(super) fn is_bare_bits(cell: &str) -> bool {
    cell.len() > 1 && cell.bytes().all(|byte| b"01?OoIl".contains(&byte))
}

pub(super) struct Rows<'a> {
    /// Without comments, empty rows, or empty columns at the left.
    pub(super) rows: Vec<Row<'a>>,
    /// The last comment above the rows, which may be their header, as NumPy writes it.
    pub(super) comment: Option<Row<'a>>,
    pub(super) delimiter: Option<u8>,
}

impl<'a> Rows<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        let filled = raw_lines(text).filter(|(_, line)| !line.trim().is_empty());
        let (comments, lines): (Vec<_>, Vec<_>) = filled.partition(|(_, line)| is_comment(line));
        let lines = join_quoted(lines);
        let delimiter = delimiter(&lines[lines.len().saturating_sub(SAMPLE)..]);
        let cut = |(line, text)| Row::new(line, text, delimiter);
        let mut rows: Vec<Row<'a>> = lines.into_par_iter().with_min_len(16).map(cut).collect();
        rows.retain(|row| row.width > 0);

        // In a labelled table, `#1 Depot,0,0` is a row like the others.
        let width = rows.last().filter(|last| !is_value(last.cell(0))).map(|last| last.width);
        let numbered =
            comments.iter().filter(|(_, text)| matches!(text.as_bytes(), [b'#', b'0'..=b'9', ..]));
        let numbered = numbered.map(|&(line, text)| cut((line, text.into())));
        rows.extend(numbered.filter(|row| Some(row.width) == width && row.words().count() == 1));
        rows.sort_by_key(|row| row.line);

        let above =
            comments.iter().rfind(|(line, _)| rows.first().is_some_and(|row| *line < row.line));
        let comment = above.map(|&(line, text)| {
            let text = text.trim_start_matches(['#', '%', ' ']);
            Row::new(line, text.into(), delimiter.filter(|mark| text.as_bytes().contains(mark)))
        });
        let margins = rows.iter().map(|row| row.cells().take_while(|cell| cell.is_empty()).count());
        if let Some(margin @ 1..) = margins.min() {
            rows.iter_mut().for_each(|row| row.drop_first(margin));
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
