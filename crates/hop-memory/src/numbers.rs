//! How the numbers in a caller's arrays are read.

use hop_core::Coding;
use ndarray::{Array1, ArrayView1};

/// Whether a value can stand for a neuron that is high, low or unknown.
pub(crate) fn is_bit(value: f64) -> bool {
    value.is_nan() || value == 0.0 || value.abs() == 1.0
}

/// Bits are bipolar if any of them is negative.
pub(crate) fn coding_of(mut bits: impl Iterator<Item = f64>) -> Coding {
    if bits.any(|bit| bit < 0.0) { Coding::Bipolar } else { Coding::Binary }
}

/// Repeats a single value for each of this many neurons. Any other number of values is kept.
///
/// ```
/// use hop_memory::ndarray::array;
///
/// assert_eq!(hop_memory::per_neuron(array![0.5].view(), 3), array![0.5, 0.5, 0.5]);
/// ```
pub fn per_neuron(values: ArrayView1<'_, f64>, neurons: usize) -> Array1<f64> {
    if values.len() == 1 { Array1::from_elem(neurons, values[0]) } else { values.to_owned() }
}
