//! A matrix as its file holds it.

use std::path::Path;

use ndarray::{Array2, ArrayView2};

use crate::error::Result;
use crate::list::Entry;
use crate::npy::check_finite;
use crate::reader::Reader;

/// The bytes that an entry of a full matrix takes, with the two copies that its users make.
const ENTRY_BYTES: u64 = 24;

pub(crate) struct Matrix {
    pub(crate) values: Values,
    /// The names of the rows. The columns of a square matrix are in the same order.
    pub(crate) names: Option<Vec<String>>,
    /// The array `offset` of an exported QUBO.
    pub(crate) offset: Option<f64>,
    /// The array `thresholds` of an exported network.
    pub(crate) thresholds: Option<Vec<f64>>,
    /// Its array `scale`.
    pub(crate) scale: Option<f64>,
    /// Its array `low`: the value of a low neuron.
    pub(crate) low: Option<f64>,
}

/// The numbers of a matrix.
#[derive(Debug, Clone)]
pub enum Values {
    /// Every cell.
    Full(Array2<f64>),
    /// The cells that are not 0.
    Sparse {
        /// The number of rows.
        rows: usize,
        /// The number of columns.
        columns: usize,
        /// A row, a column and a value for each cell. Repeated entries add.
        entries: Vec<Entry>,
    },
}

impl From<Values> for Matrix {
    fn from(values: Values) -> Self {
        Self { values, names: None, offset: None, thresholds: None, scale: None, low: None }
    }
}

impl Values {
    /// The numbers of rows and of columns.
    pub(crate) fn shape(&self) -> [usize; 2] {
        match self {
            Self::Full(matrix) => [matrix.nrows(), matrix.ncols()],
            Self::Sparse { rows, columns, .. } => [*rows, *columns],
        }
    }

    /// The full matrix. Its values may be NaN or infinite.
    pub(crate) fn into_full(self, path: &Path, reader: &Reader) -> Result<Array2<f64>> {
        match self {
            Self::Full(matrix) => Ok(matrix),
            Self::Sparse { rows, columns, entries } => {
                let bytes = ENTRY_BYTES.saturating_mul(rows as u64).saturating_mul(columns as u64);
                reader.allow(path, &format!("a full matrix of {rows} × {columns}"), bytes)?;
                let mut matrix = Array2::zeros((rows, columns));
                for (row, column, value) in entries {
                    matrix[[row, column]] += value;
                }
                Ok(matrix)
            }
        }
    }

    /// The full matrix, if every value is finite.
    pub(crate) fn into_finite(self, path: &Path, reader: &Reader) -> Result<Array2<f64>> {
        let matrix = self.into_full(path, reader)?;
        for (index, row) in matrix.outer_iter().enumerate() {
            check_finite(path, index, row.as_slice().expect("matrices are read in C order"))?;
        }
        Ok(matrix)
    }
}

/// Whether just one side of the diagonal is all zero.
pub(crate) fn is_triangular(matrix: &Array2<f64>) -> bool {
    is_filled_below(matrix.view(), 0.0) != is_filled_below(matrix.t(), 0.0)
}

/// If just one side of a square matrix's diagonal is all `filler`, makes it mirror the other.
/// Returns whether it did.
pub(crate) fn mirror_triangle(matrix: &mut Array2<f64>, filler: f64) -> bool {
    let lacks_lower = is_filled_below(matrix.view(), filler);
    if lacks_lower == is_filled_below(matrix.t(), filler) {
        return false;
    }
    let mut view = if lacks_lower { matrix.view_mut() } else { matrix.view_mut().reversed_axes() };
    for row in 0..view.nrows() {
        for column in 0..row {
            view[[row, column]] = view[[column, row]];
        }
    }
    true
}

fn is_filled_below(matrix: ArrayView2<'_, f64>, filler: f64) -> bool {
    matrix.indexed_iter().all(|((row, column), &entry)| row <= column || entry == filler)
}
