//! Text with a line of `i j value` for each entry, as graphs, QUBOs and sparse matrices are kept.

use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::numbers::{AMBIGUOUS_POINT, finite, groups_thousands, whole};
use crate::printable::quote;
use crate::reader::Reader;
use crate::text::{count, lines};

/// The bytes that an entry takes while threads gather the list.
const ENTRY_BYTES: usize = 64;

/// A row, a column and a value, as a model's constructor takes them.
pub(crate) type Entry = (usize, usize, f64);

/// A list in a text, or in a part of one.
#[derive(Clone, Copy)]
pub(crate) struct List<'a> {
    pub(crate) path: &'a Path,
    pub(crate) reader: &'a Reader,
    /// The whole file, for the numbers of lines.
    file: &'a str,
    /// The part that is still to be read.
    rest: &'a str,
}

/// How the lines of a list are written.
struct Style {
    indices: Range<usize>,
    /// The value of every entry, if the first has none.
    implied_value: Option<f64>,
    has_decimal_commas: bool,
}

fn has_data(line: &str) -> bool {
    !line.starts_with(['#', '%', 'c', 'C']) && !line.trim_start_matches([',', ';']).is_empty()
}

/// Spaces, tabs and semicolons always separate cells. Commas do unless they are decimal commas.
pub(crate) fn cells(line: &str) -> impl Iterator<Item = &str> {
    // DIMACS starts each edge with this letter.
    let line = line.strip_prefix('e').map_or(line, str::trim_start);
    let by_commas = line.bytes().find(|byte| b",; \t".contains(byte)) == Some(b',');
    let separates = move |c: char| {
        !c.is_ascii_digit()
            && (c.is_whitespace() || c == ';' || c == '"' || (by_commas && c == ','))
    };
    line.split(separates).filter(|cell| !cell.is_empty()).take_while(|cell| !cell.starts_with('#'))
}

impl<'a> List<'a> {
    pub(crate) fn new(path: &'a Path, text: &'a str, reader: &'a Reader) -> Self {
        Self { path, reader, file: text, rest: text }
    }

    /// The lines with data that are still to be read.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        lines(self.rest).map(|(_, line)| line).filter(|line| has_data(line))
    }

    /// Takes the next line with data off the list.
    pub(crate) fn take_line(&mut self) -> Result<&'a str> {
        let line = self.lines().next().ok_or_else(|| Error::new(self.path, "the file is empty"))?;
        self.rest = &self.rest[offset_in(self.rest, line) + line.len()..];
        Ok(line)
    }

    /// Takes up to this many lines with data off the list, as a list of their own.
    pub(crate) fn take_lines(&mut self, count: usize) -> Self {
        let end =
            self.lines().nth(count).map_or(self.rest.len(), |next| offset_in(self.rest, next));
        let taken = Self { rest: &self.rest[..end], ..*self };
        self.rest = &self.rest[end..];
        taken
    }

    /// No fewer than the entries that are left, since the shortest takes four bytes.
    pub(crate) fn most_entries(&self) -> usize {
        self.rest.len() / 4
    }

    /// The number in the file of a line that came from this list.
    pub(crate) fn number_of(&self, line: &str) -> usize {
        1 + count(&self.file[..offset_in(self.file, line)], b'\n')
    }

    /// The error for a line that is not what the format has in its place.
    pub(crate) fn expected(&self, wanted: &str, line: &str) -> Error {
        Error::at(
            self.path,
            self.number_of(line),
            format!("expected {wanted}, found {}", quote(line)),
        )
    }

    /// The remaining entries, renumbered from 0. If none has a value, `default` stands in.
    pub(crate) fn entries(
        &self,
        indices: Range<usize>,
        default: Option<f64>,
    ) -> Result<Vec<Entry>> {
        let Some(first) = self.lines().next() else { return Ok(Vec::new()) };
        let bytes = self.file.len() + ENTRY_BYTES * count(self.rest, b'\n');
        self.reader.allow(self.path, "reading its entries", bytes as u64)?;
        let style = Style {
            indices,
            implied_value: default.filter(|_| cells(first).count() == 2),
            has_decimal_commas: first.contains(';') && self.lines().any(|line| line.contains(',')),
        };
        let lines = || self.rest.par_split('\n').map(str::trim).filter(|line| has_data(line));
        if let Some(entries) = lines().map(|line| style.entry(line).ok()).collect() {
            return Ok(entries);
        }
        // Threads meet faults in any order, so the first in the file is looked for apart.
        let fault = lines().find_map_first(|line| Some((line, style.entry(line).err()?)));
        let (line, cause) = fault.expect("the first pass met a fault");
        Err(Error::at(self.path, self.number_of(line), cause))
    }

    pub(crate) fn check_count(&self, promised: usize, found: usize) -> Result<()> {
        if promised == found {
            return Ok(());
        }
        let hint = if found < promised { "; the file is cut short" } else { "" };
        let message =
            format!("the header promises {promised} entries, but there are {found}{hint}");
        Err(Error::new(self.path, message))
    }
}

impl Style {
    fn entry(&self, line: &str) -> std::result::Result<Entry, String> {
        let malformed = || format!("expected two indices and a value, found {}", quote(line));
        let mut cells = cells(line);
        let row = self.index(cells.next().and_then(whole).ok_or_else(malformed)?)?;
        let column = self.index(cells.next().and_then(whole).ok_or_else(malformed)?)?;
        let value = match cells.next() {
            None => self.implied_value.ok_or_else(malformed)?,
            Some(_) if cells.next().is_some() => return Err(malformed()),
            Some(_) if self.implied_value.is_some() => {
                return Err("this entry has a value, but the first has none".into());
            }
            Some(value) if self.has_decimal_commas && groups_thousands(value, b'.') => {
                return Err(format!("{} {AMBIGUOUS_POINT}", quote(value)));
            }
            Some(value) => finite(value)?,
        };
        Ok((row, column, value))
    }

    fn index(&self, index: usize) -> std::result::Result<usize, String> {
        let Range { start, end } = self.indices;
        if self.indices.contains(&index) {
            return Ok(index - start);
        }
        let last = end.saturating_sub(1);
        Err(format!("index {index} is outside {start} to {last}, the range of this format"))
    }
}

fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
