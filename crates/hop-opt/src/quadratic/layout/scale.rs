//! The unit of the weights, and the narrowest number type that holds every field.

use hop_core::{Network, Sparse};
use ndarray::aview1;

use super::lane::Lane;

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
    /// The root mean square of the field that a neuron gets from its weights in a random state, in
    /// units.
    pub(crate) rms_field: f64,
    /// The mean sum of a neuron's weights, as a multiple of `rms_field`. It is near 0 in a spin glass.
    pub(crate) mean_coupling: f64,
}

impl Scale {
    pub(crate) fn of(network: &Sparse) -> Self {
        let bounds: Vec<f64> = network.field_bounds().collect();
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
        let total_weight: f64 = (0..neurons).map(|neuron| weight_sum(network, neuron)).sum();
        let mean_coupling = total_weight / neurons as f64 / unit / rms_field;
        Self { unit, lane_type, rms_field, mean_coupling }
    }

    /// Each neuron's field when all neurons are low, in units.
    pub(crate) fn fields_when_low<T: Lane>(self, network: &Sparse) -> Vec<T> {
        let mut fields = Vec::with_capacity(network.neurons());
        for (neuron, bias) in network.biases().iter().enumerate() {
            fields.push(T::nearest((bias - weight_sum(network, neuron)) / self.unit));
        }
        fields
    }
}

fn type_for_whole_fields(largest_field: f64) -> LaneType {
    if largest_field <= i8::MAX.into() {
        LaneType::I8
    } else if largest_field <= i16::MAX.into() {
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
    let (_, weights) = network.row(neuron);
    aview1(weights).sum()
}

/// Neurons with no weights are left out of the mean. If all are, the result is 1.
fn rms_field(network: &Sparse, unit: f64) -> f64 {
    let mut squares = 0.0;
    let mut coupled_neurons = 0_usize;
    for neuron in 0..network.neurons() {
        let (_, weights) = network.row(neuron);
        squares += weights.iter().map(|weight| (weight / unit).powi(2)).sum::<f64>();
        coupled_neurons += usize::from(!weights.is_empty());
    }
    if squares > 0.0 { (squares / coupled_neurons as f64).sqrt() } else { 1.0 }
}

/// The greatest common divisor of the weights and biases, unless it is below `smallest`. It is 0
/// if they all are.
fn common_unit(network: &Sparse, smallest: f64) -> Option<f64> {
    let tolerance = smallest * ROUNDING_SHARE;
    let mut unit = 0.0;
    for (neuron, bias) in network.biases().iter().enumerate() {
        let (_, weights) = network.row(neuron);
        for coefficient in weights.iter().chain([bias]) {
            let size = coefficient.abs();
            if unit > 0.0 && is_multiple(size, unit, tolerance) {
                continue;
            }
            unit = greatest_common_divisor(unit, size, tolerance);
            if size > 0.0 && unit < smallest {
                return None;
            }
        }
    }
    Some(unit)
}

fn is_multiple(size: f64, unit: f64, tolerance: f64) -> bool {
    // This runs for every weight, and `round` would be a library call on older CPUs.
    let multiple = (size / unit + 0.5) as i64;
    (size - multiple as f64 * unit).abs() <= tolerance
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
        assert_eq!(star(3, &[1.0, -32_766.0]).lane_type, LaneType::I16);
        assert_eq!(star(3, &[1.0, -32_767.0]).lane_type, LaneType::F32);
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
