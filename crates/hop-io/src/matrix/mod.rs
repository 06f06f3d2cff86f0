//! Matrices and vectors of real numbers: tables, NumPy arrays, Matrix Market and SciPy's sparse files.

mod market;
mod matching;
mod read;
mod scipy;
mod stored;
mod write;

pub use matching::match_columns;
pub(crate) use matching::matched_columns;
pub(crate) use read::{in_arrays, in_text, is_sparse_text};
pub use read::{read_matrix, read_vector};
pub(crate) use scipy::is_sparse;
pub use stored::Values;
pub(crate) use stored::{Matrix, is_triangular, mirror_triangle};
pub use write::write_matrix;
pub(crate) use write::{write_numbers, write_rows};
