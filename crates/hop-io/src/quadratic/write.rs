//! Writing models for other solvers.

use std::path::Path;

use hop_core::{Coding, MAX_MATRIX_NEURONS, check};
use hop_opt::quadratic::{Model, Sense};
use ndarray::{Array2, arr0};

use super::format::Format;
use crate::atomic::write_atomic;
use crate::error::{Error, InFile, Result};
use crate::list::Entry;
use crate::matrix::{write_matrix, write_rows};
use crate::npy;
use crate::paths::extension;

/// Refuses a file that could not hold all of this model, as [`write_qubo`] would.
///
/// # Errors
/// If the model is to be maximised, or has an offset and the file is `.npy`.
pub fn check_qubo_fits(path: &Path, model: &Model) -> Result<()> {
    if model.sense() != Sense::Minimize {
        return Err(Error::new(path, "these formats hold only problems to minimise"));
    }
    if extension(path) == "npy" && model.offset() != 0.0 {
        let message = "one array has no place for the model's offset; write .npz, .csv or .coo";
        return Err(Error::new(path, message));
    }
    Ok(())
}

/// Writes a model to minimise as a QUBO.
///
/// In text, the offset is a comment, `offset=…`. In `.npz`, it is the array `offset` beside `matrix`.
///
/// # Errors
/// As for [`check_qubo_fits`], and if the file cannot be written.
pub fn write_qubo(path: &Path, model: &Model, format: Format) -> Result<()> {
    let model = model.to_coding(Coding::Binary).in_file(path)?;
    check_qubo_fits(path, &model)?;
    let size = model.variables();
    let couplers = model.coupling_count();
    let offset = model.offset();
    let header = match format {
        Format::Qbsolv => format!("c offset={offset}\np qubo 0 {size} {size} {couplers}"),
        Format::Coo => format!("# vartype=BINARY\n# offset={offset}"),
        Format::Biqmac => format!("# offset={offset}\n{size} {}", size + couplers),
        Format::Matrix => return write_as_matrix(path, &model),
    };
    write_atomic(path, |out| {
        writeln!(out, "{header}")?;
        for (row, column, value) in entries(&model) {
            if format == Format::Biqmac {
                let value = if row == column { value } else { value / 2.0 };
                writeln!(out, "{} {} {value}", row + 1, column + 1)?;
            } else {
                writeln!(out, "{row} {column} {value}")?;
            }
        }
        Ok(())
    })
}

/// The diagonal, and then the couplings above it.
pub(super) fn entries(model: &Model) -> impl Iterator<Item = Entry> {
    let linear = model.linear().into_iter().enumerate();
    linear.map(|(variable, &value)| (variable, variable, value)).chain(model.couplings())
}

fn write_as_matrix(path: &Path, model: &Model) -> Result<()> {
    let size = model.variables();
    check::at_most("variables in a matrix", size, MAX_MATRIX_NEURONS).in_file(path)?;
    let mut matrix = Array2::zeros((size, size));
    for (row, column, value) in entries(model) {
        matrix[[row, column]] = value;
    }
    if model.offset() == 0.0 {
        return write_matrix(path, matrix.view());
    }
    if extension(path) == "npz" {
        let offset = arr0(model.offset());
        return npy::write_archive(
            path,
            &[("matrix", matrix.view().into_dyn()), ("offset", offset.view().into_dyn())],
        );
    }
    write_atomic(path, |out| {
        writeln!(out, "# offset={}", model.offset())?;
        write_rows(out, path, matrix.view())
    })
}
