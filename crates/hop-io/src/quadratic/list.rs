//! Text with a line of `i j value` for each entry.

use std::ops::Range;
use std::path::Path;

use hop_core::{MAX_NEURONS, check};
use rayon::prelude::*;

use crate::error::InFile;
use crate::numbers::{AMBIGUOUS_POINT, finite, groups_thousands, whole};
use crate::text::{lines, quote, raw_lines};
use crate::{Error, MemoryLimit, Result};

/// What solving takes for each variable and each entry, in bytes.
const VARIABLE_BYTES: u64 = 250;
const ENTRY_BYTES: u64 = 100;

pub(super) type Entry = (usize, usize, f64);

pub(super) struct List<'a> {
    pub(super) path: &'a Path,
    pub(super) text: &'a str,
    pub(super) limit: MemoryLimit,
}

fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '%', 'c', 'C'])
}

fn has_data(line: &str) -> bool {
    !is_comment(line) && !line.trim_start_matches([',', ';']).is_empty()
}

/// Spaces, tabs and semicolons always separate; commas do unless they are decimal commas.
///
/// NetworkX writes a value as `{'weight': 2}`, and none as `{}`.
pub(super) fn cells(line: &str) -> impl Iterator<Item = &str> {
    let by_commas = line.bytes().find(|byte| b",; \t".contains(byte)) == Some(b',');
    let separates = move |c: char| {
        !c.is_ascii_digit()
            && (c.is_whitespace() || matches!(c, ';' | '"' | '{' | '}') || (by_commas && c == ','))
    };
    line.split(separates)
        .filter(|cell| !cell.is_empty() && *cell != "'weight':")
        .take_while(|cell| !cell.starts_with('#'))
}

impl<'a> List<'a> {
    pub(super) fn body(&self) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        lines(self.text).filter(|(_, line)| has_data(line))
    }

    /// The value of a leading comment such as `# vartype=SPIN`.
    pub(super) fn setting(&self, key: &str) -> Option<(usize, &'a str)> {
        lines(self.text).take_while(|(_, line)| is_comment(line)).find_map(|(number, line)| {
            let (name, value) = line[1..].split_once(['=', ':'])?;
            name.trim().eq_ignore_ascii_case(key).then(|| (number, value.trim()))
        })
    }

    /// The entries after `skipped` header lines, renumbered from 0. If none has a value, `default` stands in.
    pub(super) fn entries(
        &self,
        skipped: usize,
        range: Range<usize>,
        default: Option<f64>,
    ) -> Result<Vec<Entry>> {
        let Some((_, first)) = self.body().nth(skipped) else { return Ok(Vec::new()) };
        let unweighted = default.is_some() && cells(first).count() == 2 && !first.contains('{');
        let entries = &self.text[offset_in(self.text, first)..];
        let has_decimal_commas =
            first.contains(';') && self.body().any(|(_, line)| line.contains(','));
        let entry = |line: &str| {
            let malformed = || format!("expected two indices and a value, found {}", quote(line));
            let mut cells = cells(line);
            let mut index = || match cells.next().and_then(whole).ok_or_else(malformed)? {
                index if range.contains(&index) => Ok(index - range.start),
                index => Err(format!(
                    "index {index} is outside {} to {}, the range of this format",
                    range.start,
                    range.end - 1
                )),
            };
            let (a, b) = (index()?, index()?);
            match (cells.next(), cells.next()) {
                (Some(_), None) if unweighted => {
                    Err("this entry has a value, but the first has none".into())
                }
                (Some(value), None) if has_decimal_commas && groups_thousands(value, b'.') => {
                    Err(format!("{} {AMBIGUOUS_POINT}", quote(value)))
                }
                (Some(value), None) => Ok((a, b, finite(value)?)),
                (None, _) => default
                    .filter(|_| unweighted || line.contains("{}"))
                    .map(|value| (a, b, value))
                    .ok_or_else(malformed),
                _ => Err(malformed()),
            }
        };

        let lines = || entries.par_split(['\n', '\r']).map(str::trim).filter(|line| has_data(line));
        if let Some(entries) = lines().map(|line| entry(line).ok()).collect() {
            return Ok(entries);
        }
        let (line, cause) = lines()
            .find_map_first(|line| Some((line, entry(line).err()?)))
            .unwrap_or((first, String::new()));
        Err(Error::at(
            self.path,
            raw_lines(&self.text[..offset_in(self.text, line) + line.len()]).count(),
            cause,
        ))
    }

    pub(super) fn check_size(&self, variables: usize, entries: usize) -> Result<()> {
        check::that(variables > 0, "there must be at least one variable")
            .and(check::at_most("variables", variables, MAX_NEURONS))
            .in_file(self.path)?;
        let bytes = VARIABLE_BYTES * variables as u64 + ENTRY_BYTES * entries as u64;
        self.limit.allow(&format!("a problem of {variables} variables"), bytes).in_file(self.path)
    }

    pub(super) fn check_count(&self, promised: usize, found: usize) -> Result<()> {
        let hint = if found < promised { "; the file is cut short" } else { "" };
        let message =
            format!("the header promises {promised} entries, but there are {found}{hint}");
        check::that(promised == found, &message).in_file(self.path)
    }

    /// A header of `n m`, and m entries numbered from 1.
    pub(super) fn counted(&self, default: Option<f64>) -> Result<(usize, Vec<Entry>)> {
        let (line, header) =
            self.body().next().ok_or_else(|| Error::new(self.path, "the file is empty"))?;
        let [size @ (1..), count] = cells(header).map_while(whole).collect::<Vec<_>>()[..] else {
            let message = format!(
                "expected a header of two numbers, the nodes and the entries, found {}",
                quote(header)
            );
            return Err(Error::at(self.path, line, message));
        };
        self.check_size(size, count.min(self.text.len() / 4))?;
        let entries = self.entries(1, 1..size + 1, default)?;
        self.check_count(count, entries.len())?;
        Ok((size, entries))
    }

    /// Entries with no header to say how many variables there are.
    pub(super) fn uncounted(&self, default: Option<f64>) -> Result<(usize, Vec<Entry>)> {
        self.sized(self.entries(0, 0..MAX_NEURONS, default)?)
    }

    /// Entries with the number of variables that they need.
    pub(super) fn sized(&self, entries: Vec<Entry>) -> Result<(usize, Vec<Entry>)> {
        check::that(!entries.is_empty(), "the file has no entries").in_file(self.path)?;
        let variables =
            entries.iter().map(|&(a, b, _)| a.max(b).saturating_add(1)).max().unwrap_or(0);
        self.check_size(variables, entries.len())?;
        Ok((variables, entries))
    }

    pub(super) fn matrix(&self) -> Result<ndarray::Array2<f64>> {
        let matrix = crate::read_matrix(self.path, self.limit)?;
        self.check_size(matrix.nrows(), matrix.iter().filter(|&&entry| entry != 0.0).count())?;
        check::size("columns in a square matrix", matrix.nrows(), matrix.ncols())
            .in_file(self.path)?;
        Ok(matrix)
    }
}
