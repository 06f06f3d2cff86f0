//! Writing models for other solvers, and solutions.

use std::path::Path;

use hop_core::{Coding, State, check};
use hop_opt::quadratic::{Model, Sense};
use ndarray::{Array2, Axis};

use super::Format;
use crate::arrays::write_numbers;
use crate::error::InFile;
use crate::{Result, extension, npy, write_atomic, write_matrix};

/// Writes a model to minimise as a QUBO.
///
/// The offset goes in a comment, `offset=…`, which hop reads back and other tools skip. A matrix has no place for it.
pub fn write_qubo(path: &Path, model: &Model, format: Format) -> Result<()> {
    check::that(model.sense() == Sense::Minimize, "these formats hold only problems to minimise")
        .in_file(path)?;
    let model = model.to_coding(Coding::Binary).in_file(path)?;
    let (size, couplers, offset) = (model.variables(), model.coupling_count(), model.offset());
    let mut entries = model
        .linear()
        .into_iter()
        .enumerate()
        .map(|(variable, &value)| (variable, variable, value))
        .chain(model.couplings());
    let header = match format {
        Format::Qbsolv => format!("c offset={offset}\np qubo 0 {size} {size} {couplers}"),
        Format::Coo => format!("# vartype=BINARY\n# offset={offset}"),
        Format::Biqmac => format!("# offset={offset}\n{size} {}", size + couplers),
        Format::Matrix => {
            check::at_most("variables in a matrix", size, hop_core::MAX_MATRIX_NEURONS)
                .in_file(path)?;
            let mut matrix = Array2::zeros((size, size));
            entries.for_each(|(a, b, value)| matrix[[a, b]] = value);
            return write_matrix(path, matrix.view());
        }
    };
    let (first, share) = if format == Format::Biqmac { (1, 0.5) } else { (0, 1.0) };
    write_atomic(path, |out| {
        writeln!(out, "{header}")?;
        entries.try_for_each(|(a, b, value)| {
            writeln!(
                out,
                "{} {} {}",
                a + first,
                b + first,
                if a == b { value } else { share * value }
            )
        })
    })
}

/// Writes a solution as `.npy`, or under any other name with one value a line.
pub fn write_solution(path: &Path, state: &State, coding: Coding) -> Result<()> {
    let values = state.to_array(coding);
    if extension(path) == "npy" {
        npy::write(path, &values)
    } else {
        write_numbers(path, values.view().insert_axis(Axis(1)))
    }
}
