//! NumPy's arrays and Python's plain values, on their way out.

use std::borrow::Borrow;

use hop_core::{Coding, Patterns, State, check};
use hop_memory::Neurons;
use ndarray::{Array, Array2, Axis, Dimension, Ix2};
use numpy::{IntoPyArray, PyArray, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;
use rayon::prelude::*;
use serde::Serialize;

use crate::error::Result;
use crate::job::Job;

/// An array of this shape, with a row of this length for each item, which `write` fills in.
///
/// NumPy makes the array, since it asks for huge pages, and those are far quicker to fill.
pub fn filled<'py, T: numpy::Element + Send, Item: Sync>(
    py: Python<'py>,
    shape: &[usize],
    items: &[Item],
    length: usize,
    write: impl Fn(&Item, &mut [T]) + Sync,
) -> Result<Bound<'py, PyAny>> {
    check::size("places in the shape", items.len() * length, shape.iter().product())?;
    let array = PyArrayDyn::<T>::zeros(py, shape, false);
    let mut borrowed = array.try_readwrite()?;
    let values = borrowed.as_slice_mut()?;
    if let [item] = items {
        write(item, values);
    } else {
        Job::new(py).of_size(values.len()).convert(|| {
            values.par_chunks_mut(length).zip(items).for_each(|(row, item)| write(item, row));
        })?;
    }
    Ok(array.into_any())
}

/// The numbers of some states of this many neurons, one in each row.
pub fn rows_of(states: &[impl Borrow<State> + Sync], neurons: usize, coding: Coding) -> Array2<i8> {
    let mut values = vec![0; states.len() * neurons];
    let rows = values.par_chunks_mut(neurons).zip(states);
    rows.for_each(|(row, state)| state.borrow().write_to(row, coding));
    Array2::from_shape_vec((states.len(), neurons), values).expect("there is a row for each state")
}

/// An array that NumPy takes over, with no copy.
pub struct Numpy<T, D>(pub Array<T, D>);

impl<'py, T: numpy::Element, D: Dimension> IntoPyObject<'py> for Numpy<T, D> {
    type Target = PyArray<T, D>;
    type Output = Bound<'py, Self::Target>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(self.0.into_pyarray(py))
    }
}

/// A value that Python gets as serde has it, in lists, dictionaries, numbers and texts.
pub struct Plain<T>(pub T);

impl<'py, T: Serialize> IntoPyObject<'py> for Plain<T> {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(pythonize::pythonize(py, &self.0)?)
    }
}

/// Patterns or states in rows: bits, or the real values of a softmax memory.
#[derive(IntoPyObject)]
pub enum Numbers {
    Bits(Numpy<i8, Ix2>),
    Reals(Numpy<f32, Ix2>),
}

impl Numbers {
    pub fn of_states(states: &[impl Borrow<State> + Sync], neurons: usize, coding: Coding) -> Self {
        Self::Bits(Numpy(rows_of(states, neurons, coding)))
    }

    /// One row.
    pub fn of_neurons(neurons: &Neurons) -> Self {
        match neurons {
            Neurons::Bits { state, coding, .. } => Self::of_states(&[state], state.len(), *coding),
            _ => neurons.to_array().mapv(|value| value as f32).insert_axis(Axis(0)).into(),
        }
    }

    pub fn of_patterns(patterns: &Patterns, coding: Coding) -> Self {
        Self::of_states(&Vec::from_iter(patterns.iter()), patterns.neurons(), coding)
    }
}

impl From<Array2<f32>> for Numbers {
    fn from(rows: Array2<f32>) -> Self {
        Self::Reals(Numpy(rows))
    }
}
