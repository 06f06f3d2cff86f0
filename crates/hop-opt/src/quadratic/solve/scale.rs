//! The unit of the weights, and the narrowest numbers that hold every field.

use hop_core::{Network, Sparse};
use ndarray::aview1;

use super::lane::Lane;

/// Real weights that span more than this get 64 bits.
const SINGLE_RANGE: f64 = 1e5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Width {
    Byte,
    Short,
    Single,
    Double,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Scale {
    /// Solvers divide weights and biases by this.
    pub(super) unit: f64,
    pub(super) width: Width,
    /// The root mean square of a neuron's field from its weights in a random state, in units.
    pub(super) spread: f64,
    /// The mean sum of a neuron's weights, in spreads.
    pub(super) mean: f64,
}

impl Scale {
    pub(super) fn of(network: &Sparse) -> Self {
        let (neurons, biases) = (network.neurons(), network.biases());
        let sizes = |neuron: usize| {
            network.row(neuron).1.iter().chain(biases.get(neuron)).map(|value| value.abs())
        };
        let reaches: Vec<f64> = network.reaches().collect();
        let reach = reaches.iter().fold(0.0, |largest: f64, &reach| largest.max(reach));
        let whole_unit = common_unit((0..neurons).flat_map(sizes), reach / f64::from(1 << 23));
        let unit = whole_unit.filter(|&unit| unit > 0.0).unwrap_or(reach.max(f64::MIN_POSITIVE));
        let width = match whole_unit.map(|_| (reach / unit).round()) {
            Some(..=127.0) => Width::Byte,
            Some(..=32767.0) => Width::Short,
            Some(_) => Width::Single,
            None if neurons <= 64
                || reaches.iter().any(|&own| own > 0.0 && own * SINGLE_RANGE < reach) =>
            {
                Width::Double
            }
            None => Width::Single,
        };
        let weights = |neuron: usize| aview1(network.row(neuron).1);
        let squares: f64 = (0..neurons)
            .map(|neuron| weights(neuron).fold(0.0, |sum, weight| sum + (weight / unit).powi(2)))
            .sum();
        let coupled = (0..neurons).filter(|&neuron| !network.row(neuron).0.is_empty()).count();
        let spread = if squares > 0.0 { (squares / coupled as f64).sqrt() } else { 1.0 };
        let total: f64 = (0..neurons).map(|neuron| weights(neuron).sum()).sum();
        Self { unit, width, spread, mean: total / neurons as f64 / unit / spread }
    }

    /// Each field when all neurons are low, in units.
    pub(super) fn low_fields<T: Lane>(self, network: &Sparse) -> Vec<T> {
        let field =
            |(neuron, bias)| T::from_real((bias - aview1(network.row(neuron).1).sum()) / self.unit);
        network.biases().iter().copied().enumerate().map(field).collect()
    }
}

/// The largest number, not below `smallest`, of which all these are whole multiples but for rounding.
fn common_unit(sizes: impl Iterator<Item = f64>, smallest: f64) -> Option<f64> {
    let (mut unit, slack) = (0.0_f64, smallest * 1e-6);
    for size in sizes {
        if unit > 0.0 && (size - (size / unit + 0.5) as i64 as f64 * unit).abs() <= slack {
            continue;
        }
        let mut rest = size;
        while rest > slack {
            (unit, rest) = (rest, (unit - (unit / rest).round() * rest).abs());
        }
        if size > 0.0 && unit < smallest {
            return None;
        }
    }
    Some(unit)
}
