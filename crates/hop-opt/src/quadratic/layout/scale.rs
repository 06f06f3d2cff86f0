//! The unit of the weights, and the narrowest number type that holds every field.

use hop_core::{Network, Sparse};

use super::lane::{Lane, WIDE_ROUNDING_SHIFT};

/// The largest field, in units, that is kept as a whole number. `f32` holds twice this exactly,
/// which is the most that one flip adds.
const LARGEST_WHOLE_FIELD: f64 = (1 << 23) as f64;

/// A remainder below this share of the smallest unit allowed is taken for rounding error. That is
/// about 1e-13 of the largest field, or some hundreds of `f64` roundings.
const ROUNDING_SHARE: f64 = 1e-6;

/// The widest ratio between two neurons' largest fields that `f32` serves. Of its seven digits, it
/// leaves two for the weaker neuron.
const WIDEST_F32_RATIO: f64 = 1e5;

/// Real weights get `f64` up to this many neurons, where the exact optimum is expected and time
/// hardly matters.
const MOST_NEURONS_ALWAYS_IN_F64: usize = 64;

/// The rows from which a common unit is first guessed.
const ROWS_THAT_SUGGEST_A_UNIT: usize = 16;

/// The type that implements [`Lane`] for a network.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum LaneType {
    I8,
    I16,
    F32,
    F64,
}

/// The size of a network's weights.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scale {
    /// Weights and biases are divided by this before they go into lanes.
    pub(crate) unit: f64,
    pub(crate) lane_type: LaneType,
    /// Whether every weight and bias is a whole number of units, so that lanes round nothing.
    pub(crate) is_whole: bool,
    /// The share of the links that belong to hubs: neurons whose field may not fit in a byte.
    pub(crate) hub_share: f64,
    /// The root mean square of the field that a neuron gets from its weights in a random state, in
    /// units.
    pub(crate) rms_field: f64,
    /// The mean sum of a neuron's weights, as a multiple of `rms_field`. It is near 0 in a spin glass.
    pub(crate) mean_coupling: f64,
}

impl Scale {
    pub(crate) fn of(network: &Sparse) -> Self {
        let bounds = network.map_neurons(|neuron| network.field_bound(neuron));
        let largest_field = bounds.iter().copied().fold(0.0, f64::max);
        let common_unit = common_unit(network, largest_field / LARGEST_WHOLE_FIELD);
        let unit = match common_unit {
            Some(unit) if unit > 0.0 => unit,
            _ => largest_field.max(f64::MIN_POSITIVE),
        };
        let lane_type = match common_unit {
            Some(_) => type_for_whole_fields((largest_field / unit).round()),
            None => type_for_real_fields(&bounds, largest_field),
        };

        let neurons = network.neurons();
        let rms_field = rms_field(network, unit);
        let weight_sums = network.map_neurons(|neuron| weight_sum(network, neuron));
        let mean_coupling = weight_sums.iter().sum::<f64>() / neurons as f64 / unit / rms_field;
        let is_whole = common_unit.is_some();
        let mut scale =
            Self { unit, lane_type, is_whole, hub_share: 0.0, rms_field, mean_coupling };

        let hubs = (0..neurons).filter(|&neuron| !scale.fits_a_byte(bounds[neuron]));
        let hub_links: usize = hubs.map(|hub| network.row(hub).0.len()).sum();
        scale.hub_share = hub_links as f64 / (2 * network.pair_count()).max(1) as f64;
        scale
    }

    /// Whether a byte holds every whole field up to this size.
    pub(crate) fn fits_a_byte(self, field_bound: f64) -> bool {
        field_bound < (f64::from(i8::MAX) + 0.5) * self.unit
    }

    /// Each neuron's field when all neurons are low, in units.
    pub(crate) fn fields_when_low<T: Lane>(self, network: &Sparse) -> Vec<T> {
        let biases = network.biases();
        network.map_neurons(|neuron| {
            T::nearest((biases[neuron] - weight_sum(network, neuron)) / self.unit)
        })
    }
}

fn type_for_whole_fields(largest_field: f64) -> LaneType {
    if largest_field <= i8::MAX.into() {
        LaneType::I8
    } else if largest_field < i16::MAX.into() {
        LaneType::I16
    } else {
        LaneType::F32
    }
}

/// `bounds` holds the largest size that each neuron's field can have.
fn type_for_real_fields(bounds: &[f64], largest_field: f64) -> LaneType {
    let is_too_weak = |&bound: &f64| bound > 0.0 && bound * WIDEST_F32_RATIO < largest_field;
    if bounds.len() <= MOST_NEURONS_ALWAYS_IN_F64 || bounds.iter().any(is_too_weak) {
        LaneType::F64
    } else {
        LaneType::F32
    }
}

fn weight_sum(network: &Sparse, neuron: usize) -> f64 {
    network.sum_over_row(neuron, |_, weight| weight)
}

/// Neurons with no weights are left out of the mean. If all are, the result is 1.
fn rms_field(network: &Sparse, unit: f64) -> f64 {
    let per_unit = unit.recip();
    let square = |_, weight: f64| (weight * per_unit) * (weight * per_unit);
    let rows = network.map_neurons(|neuron| network.sum_over_row(neuron, square));
    let coupled_neurons = rows.iter().filter(|&&squares| squares > 0.0).count();
    let squares: f64 = rows.iter().sum();
    if squares > 0.0 { (squares / coupled_neurons as f64).sqrt() } else { 1.0 }
}

/// The greatest common divisor of the weights and biases, unless it is below `smallest`. It is 0
/// if they all are.
fn common_unit(network: &Sparse, smallest: f64) -> Option<f64> {
    let tolerance = smallest * ROUNDING_SHARE;
    let biases = network.biases();
    let coefficients =
        |neuron: usize| network.row(neuron).1.iter().copied().chain([biases[neuron]]);
    // The first rows nearly always settle it, and then the others are only checked, in parallel.
    let first_rows = 0..network.neurons().min(ROWS_THAT_SUGGEST_A_UNIT);
    let guess = divisor_with(0.0, first_rows.flat_map(coefficients), smallest)?;
    let is_divided = network.map_neurons(|neuron| {
        let misfit = |_, value: f64| if is_multiple(value, guess, tolerance) { 0.0 } else { 1.0 };
        misfit(neuron, biases[neuron]) + network.sum_over_row(neuron, misfit) == 0.0
    });
    let other_rows = (0..network.neurons()).filter(|&neuron| !is_divided[neuron]);
    divisor_with(guess, other_rows.flat_map(coefficients), smallest)
}

/// The greatest common divisor of a unit and more coefficients, unless it is below `smallest`.
fn divisor_with(mut unit: f64, values: impl Iterator<Item = f64>, smallest: f64) -> Option<f64> {
    let tolerance = smallest * ROUNDING_SHARE;
    for value in values {
        if !is_multiple(value, unit, tolerance) {
            unit = greatest_common_divisor(unit, value.abs(), tolerance);
            if unit < smallest {
                return None;
            }
        }
    }
    Some(unit)
}

/// Only 0 is a multiple of 0.
#[inline]
fn is_multiple(value: f64, unit: f64, tolerance: f64) -> bool {
    // This runs for every weight, and `round` would be a library call on older CPUs.
    let multiple = (value * unit.recip() + WIDE_ROUNDING_SHIFT) - WIDE_ROUNDING_SHIFT;
    (value == 0.0) | ((value - multiple * unit).abs() <= tolerance)
}

/// Euclid's algorithm, in which a remainder within the tolerance counts as 0.
fn greatest_common_divisor(mut a: f64, mut b: f64, tolerance: f64) -> f64 {
    while b > tolerance {
        let remainder = (a - (a / b).round() * b).abs();
        a = b;
        b = remainder;
    }
    a
}

#[cfg(test)]
mod tests {
    use ndarray::Array1;

    use super::*;

    /// Neuron 0 is joined to neuron 1 by the first weight, to neuron 2 by the second, and so on.
    fn star(neurons: usize, weights: &[f64]) -> Scale {
        let pairs = weights.iter().enumerate().map(|(index, &weight)| (0, index + 1, weight));
        Scale::of(&Sparse::new(Array1::zeros(neurons).view(), pairs).unwrap())
    }

    #[test]
    fn whole_fields_get_the_narrowest_type_that_holds_them() {
        assert_eq!(star(3, &[1.0, -126.0]).lane_type, LaneType::I8);
        assert_eq!(star(3, &[1.0, -127.0]).lane_type, LaneType::I16);
        assert_eq!(star(3, &[1.0, -32_765.0]).lane_type, LaneType::I16);
        assert_eq!(star(3, &[1.0, -32_766.0]).lane_type, LaneType::F32);
    }

    #[test]
    fn decimal_weights_are_multiples_of_their_common_divisor() {
        let scale = star(4, &[0.6, -0.9, 1.5]);
        assert!((scale.unit - 0.3).abs() < 1e-12);
        assert_eq!(scale.lane_type, LaneType::I8);
    }

    #[test]
    fn real_weights_get_f64_if_they_are_few_or_far_apart() {
        let weights = [1.0, 2_f64.sqrt(), 3_f64.sqrt()];
        assert_eq!(star(64, &weights).lane_type, LaneType::F64);
        assert_eq!(star(65, &weights).lane_type, LaneType::F32);
        assert_eq!(star(65, &[1e-6, 2_f64.sqrt(), 3_f64.sqrt()]).lane_type, LaneType::F64);
    }
}
