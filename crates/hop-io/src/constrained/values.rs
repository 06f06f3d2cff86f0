//! A value for each variable of a problem: what a search writes, and what another may start from.

use std::path::Path;

use hop_core::check;
use hop_opt::constrained::Problem;
use ndarray::aview1;

use crate::error::{Error, InFile, Result};
use crate::npy;
use crate::paths::extension;
use crate::printable::quote;
use crate::quadratic::{Names, Unlisted, read_rows, write_named};
use crate::reader::Reader;

/// A value within this of a whole number is that number, as other solvers print 0.9999999 for 1.
const ROUNDING: f64 = 1e-5;

/// Writes the values as `.npy`, or under any other name as a table of `name,value`.
///
/// # Errors
/// If there is not a value for each variable, or the file cannot be written.
pub fn write_values(path: &Path, problem: &Problem, values: &[i64]) -> Result<()> {
    check::size("values", problem.variables().len(), values.len()).in_file(path)?;
    if extension(path) == "npy" {
        return npy::write(path, &aview1(values));
    }
    write_named(path, &names_of(problem), values)
}

/// Reads what [`write_values`] writes, in any order of names, or a list of numbers in the order of
/// the variables. A variable that a table of names leaves out is 0.
///
/// # Errors
/// If the file cannot be read, or does not give each variable one whole value within its bounds.
pub fn read_values(path: &Path, problem: &Problem, reader: &Reader) -> Result<Vec<i64>> {
    let rows = read_rows(path, &names_of(problem), Unlisted::Zero, reader)?;
    check::size("solutions in the file", 1, rows.nrows()).in_file(path)?;
    let mut values = Vec::new();
    for (variable, value) in problem.variables().iter().zip(rows) {
        if value.is_nan() || (value - value.round()).abs() > ROUNDING {
            return Err(Error::new(
                path,
                format!("{} must be whole, not {value}", quote(&variable.name)),
            ));
        }
        values.push(value.round() as i64);
    }
    problem.objective(&values).in_file(path)?;
    Ok(values)
}

fn names_of(problem: &Problem) -> Names {
    Names::Listed(problem.variables().iter().map(|variable| variable.name.clone()).collect())
}
