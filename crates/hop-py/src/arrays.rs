//! NumPy's arrays on their way in.

use anyhow::anyhow;
use hop_core::{Element, State, check, pages};
use hop_io::MatrixValues;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use numpy::{PyArray2, PyArrayMethods, PyReadonlyArray1, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::error::Result;
use crate::job::Job;
use crate::keywords::Keywords;

/// An array with two axes, of any type of number that [`Rows::read`] lists.
#[derive(FromPyObject)]
pub struct Rows<'py>(Bound<'py, PyUntypedArray>);

/// Something to make of an array, whatever the type of its numbers.
pub trait Reader: Send {
    type Output: Send;

    fn read<T: Element + Sync>(self, rows: ArrayView2<'_, T>) -> Result<Self::Output>;
}

impl Rows<'_> {
    /// The number of rows.
    pub fn count(&self) -> usize {
        self.0.shape().first().copied().unwrap_or(0)
    }

    /// The number of values.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// Lets the reader see the numbers where they are.
    pub fn read<R: Reader>(&self, job: &Job<'_>, reader: R) -> Result<R::Output> {
        // A broadcast array may stand for far more values than it holds.
        job.limit.allow("this array", self.size() as u64)?;
        macro_rules! read_as {
            ($($number:ty),*) => {$(
                if let Ok(array) = self.0.cast::<PyArray2<$number>>() {
                    let array = array.try_readonly()?;
                    let rows = array.as_array();
                    return job.of_size(rows.len()).convert(|| reader.read(rows))?;
                }
            )*};
        }
        read_as!(f64, i64, i8, u8, f32, i32, i16, u16, u32, u64);
        Err(anyhow!("expected a matrix of real numbers").into())
    }

    /// A copy in C order, for a library that takes over the matrix.
    pub fn to_matrix(&self, job: &Job<'_>) -> Result<Array2<f64>> {
        let bytes = (self.size() as u64).saturating_mul(size_of::<f64>() as u64);
        job.limit.allow("this matrix", bytes)?;
        self.read(job, ToMatrix)
    }

    /// Each row as a state.
    pub fn to_states(&self, job: &Job<'_>) -> Result<Vec<State>> {
        self.read(job, ToStates)
    }
}

struct ToMatrix;

impl Reader for ToMatrix {
    type Output = Array2<f64>;

    fn read<T: Element + Sync>(self, rows: ArrayView2<'_, T>) -> Result<Array2<f64>> {
        let mut matrix = pages::zeros(rows.nrows(), rows.ncols());
        ndarray::par_azip!((cell in &mut matrix, &value in &rows) *cell = value.to_number());
        Ok(matrix)
    }
}

struct ToStates;

impl Reader for ToStates {
    type Output = Vec<State>;

    fn read<T: Element + Sync>(self, rows: ArrayView2<'_, T>) -> Result<Vec<State>> {
        let is_binary = |value: &T| value.to_number() == 0.0 || value.to_number() == 1.0;
        let to_state = |row: ArrayView1<'_, T>| match row.as_slice() {
            // A slice is packed a word at a time, which is far quicker.
            Some(values) if values.iter().all(is_binary) => {
                Ok(State::from_slice(values, |value| value.to_number() == 1.0))
            }
            _ => State::from_array(row),
        };
        Ok(rows.outer_iter().map(to_state).collect::<hop_core::Result<_>>()?)
    }
}

/// The terms of a problem, or the cells of a sparse matrix, in three arrays of one length.
#[derive(FromPyObject)]
pub struct Entries<'py> {
    rows: PyReadonlyArray1<'py, usize>,
    columns: PyReadonlyArray1<'py, usize>,
    values: PyReadonlyArray1<'py, f64>,
    pub shape: (usize, usize),
}

impl Entries<'_> {
    pub fn to_list(&self, job: &Job<'_>) -> Result<Vec<(usize, usize, f64)>> {
        let rows = self.rows.as_array();
        let columns = self.columns.as_array();
        let values = self.values.as_array();
        check::size("rows", values.len(), rows.len())?;
        check::size("columns", values.len(), columns.len())?;
        let entry = |index: usize| (rows[index], columns[index], values[index]);
        job.of_size(values.len()).convert(|| (0..values.len()).map(entry).collect())
    }
}

#[derive(FromPyObject)]
pub enum Matrix<'py> {
    Full(Rows<'py>),
    Sparse(Entries<'py>),
}

impl Matrix<'_> {
    pub fn to_values(&self, job: &Job<'_>) -> Result<MatrixValues> {
        Ok(match self {
            Self::Full(rows) => MatrixValues::Full(rows.to_matrix(job)?),
            Self::Sparse(entries) => {
                let (rows, columns) = entries.shape;
                MatrixValues::Sparse { rows, columns, entries: entries.to_list(job)? }
            }
        })
    }
}

impl Keywords<'_> {
    /// An argument that the package has made a list of numbers.
    pub fn vector(&self, name: &str) -> Result<Option<Array1<f64>>> {
        Ok(self.get::<Vec<f64>>(name)?.map(Array1::from))
    }
}
