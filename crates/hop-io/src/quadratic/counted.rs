//! Lists that start with their size, and the limits on any problem's size.

use std::path::Path;

use hop_core::{MAX_NEURONS, check};
use hop_opt::quadratic::{bytes_needed, bytes_needed_for_matrix};

use crate::error::{Error, InFile, Result};
use crate::list::{Entry, List, cells};
use crate::matrix::Values;
use crate::numbers::whole;
use crate::reader::Reader;

/// The counts at the head of a list.
#[derive(Clone, Copy)]
pub(super) struct Counts {
    pub(super) variables: usize,
    pub(super) entries: usize,
}

impl Counts {
    /// Takes a line of `n m` off a list. A stray word may follow them.
    pub(super) fn take(list: &mut List<'_>) -> Result<Self> {
        let header = list.take_line()?;
        match cells(header).map_while(whole).collect::<Vec<_>>()[..] {
            [variables @ 1..=usize::MAX, entries] => Ok(Self { variables, entries }),
            _ => Err(list.expected("a header of two numbers, the nodes and the entries", header)),
        }
    }

    /// The entries of the rest of the list, whose indices start at `first`. They are not counted yet.
    pub(super) fn read(
        self,
        list: &List<'_>,
        first: usize,
        default: Option<f64>,
    ) -> Result<Vec<Entry>> {
        // A header that promises too much is reported as a file cut short, and not as too large.
        check_size(list.path, self.variables, self.entries.min(list.most_entries()), list.reader)?;
        list.entries(first..first + self.variables, default)
    }
}

pub(super) fn check_size(
    path: &Path,
    variables: usize,
    entries: usize,
    reader: &Reader,
) -> Result<()> {
    allow_problem(path, variables, bytes_needed(variables, entries), reader)
}

/// Checks that a matrix is square, and that its problem fits in memory.
pub(super) fn check_matrix(path: &Path, values: &Values, reader: &Reader) -> Result<()> {
    let [variables, columns] = values.shape();
    check_square(path, [variables, columns])?;
    let bytes = match values {
        Values::Full(_) => bytes_needed_for_matrix(variables),
        Values::Sparse { entries, .. } => bytes_needed(variables, entries.len()),
    };
    allow_problem(path, variables, bytes, reader)
}

fn allow_problem(path: &Path, variables: usize, bytes: u64, reader: &Reader) -> Result<()> {
    check::at_least_one("variable", variables).in_file(path)?;
    check::at_most("variables", variables, MAX_NEURONS).in_file(path)?;
    reader.allow(path, &format!("a problem of {variables} variables"), bytes)
}

pub(super) fn check_square(path: &Path, [rows, columns]: [usize; 2]) -> Result<()> {
    if rows == columns {
        return Ok(());
    }
    Err(Error::new(path, format!("the matrix must be square, but is {rows} × {columns}")))
}
