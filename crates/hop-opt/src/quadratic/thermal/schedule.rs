//! The temperatures of an anneal, which follow from the coefficients.
//!
//! A spin glass orders at a temperature that the typical size of its fields sets. A penalty problem
//! orders far below that, which the fields in a local minimum reveal. The ratios here are empirical.

use hop_core::{Budget, Network, Random, Result, Sparse, Spins, State};
use hop_dynamics::Order;

use crate::quadratic::layout::scale::Scale;

/// The first half-temperature, as a share of the typical field. Mean-field spin glasses order at
/// 0.5, and sparse ones a little lower.
const HOT_SHARE: f64 = 0.45;

/// The last half-temperature, as a share of the typical field. Hardly any neuron flips below it.
const COLD_SHARE: f64 = 0.05;

/// Biases freeze some neurons, so the rest order at a lower temperature. However large they are,
/// this share of the neurons is taken to stay free.
const LEAST_FREE_SHARE: f64 = 0.5;

/// A biased network starts cooler again, by this power of its free share. More heat only stirs
/// neurons that would freeze the same way.
const FREE_SHARE_POWER: f64 = 0.25;

/// The quantile of a local minimum's fields that stands for its firmly held neurons.
const FIRM_QUANTILE: f64 = 0.9;

/// The typical field counts as at most this many firm fields, since that heat melts the minimum.
const MOST_FIRM_FIELDS: f64 = 2.0;

/// The quantile of a local minimum's fields that stands for its weakly held neurons.
const WEAK_QUANTILE: f64 = 0.1;

/// A weak field is at least this many last half-temperatures, so it flips once in e⁸ ≈ 3000 visits.
const WEAK_FIELD_WHEN_COLD: f64 = 8.0;

/// The least ratio of the first temperature to the last, so that every anneal cools.
const LEAST_RATIO: f64 = 2.0;

/// From this ratio of the first temperature to the last, cooling is geometric, because linear
/// cooling would rush through the low end. Spin glasses, at a ratio of 9, are below it.
const GEOMETRIC_RATIO: f64 = 12.0;

/// A network is stiff if the median field in a minimum is below this share of the typical field. In
/// a spin glass it is above 1, and under one constraint on N variables it is about 1/√N.
const STIFF_MEDIAN_FIELD: f64 = 0.6;

/// The sweeps of descent towards the local minimum. Later ones change few fields.
const DESCENT_SWEEPS: u64 = 4;

/// The most neurons whose fields are sorted. It puts a quantile's rank within about 1%.
const MOST_SAMPLED_NEURONS: usize = 4096;

/// A falling temperature.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Schedule {
    /// Half the first temperature, in units.
    hot: f64,
    /// Half the last temperature, in units.
    cold: f64,
    pub(crate) unit: f64,
    /// Whether the fields in a minimum are far below those of a random state, as under penalties.
    pub(crate) is_stiff: bool,
}

impl Schedule {
    pub(crate) fn new(network: &Sparse, scale: Scale, random: &mut Random) -> Result<Self> {
        let fields = fields_in_a_minimum(network, scale, random)?;
        let quantile = |share: f64| {
            let rank = (share * fields.len() as f64) as usize;
            fields.get(rank).copied().unwrap_or(scale.rms_field)
        };
        let free_share = free_share(network, scale);
        let typical_field = scale.rms_field * free_share;

        let ordering_field = typical_field * free_share.powf(FREE_SHARE_POWER);
        let hot = HOT_SHARE * ordering_field.min(MOST_FIRM_FIELDS * quantile(FIRM_QUANTILE));
        let cold = (COLD_SHARE * typical_field * free_share.sqrt())
            .min(quantile(WEAK_QUANTILE) / WEAK_FIELD_WHEN_COLD)
            .min(hot / LEAST_RATIO);
        let is_stiff = quantile(0.5) < STIFF_MEDIAN_FIELD * scale.rms_field;
        Ok(Self { hot, cold, unit: scale.unit, is_stiff })
    }

    /// Half the temperature at this fraction (0 to 1) of the anneal, in the units of the lanes.
    pub(crate) fn half_temperature(&self, fraction: f64) -> f64 {
        if self.hot < GEOMETRIC_RATIO * self.cold {
            self.hot + (self.cold - self.hot) * fraction
        } else {
            self.hot * (self.cold / self.hot).powf(fraction)
        }
    }

    /// The temperature at this fraction of the anneal, in the units of the model.
    pub(crate) fn temperature(&self, fraction: f64) -> f64 {
        2.0 * self.unit * self.half_temperature(fraction)
    }
}

/// An estimate of the share of neurons that their biases do not freeze.
fn free_share(network: &Sparse, scale: Scale) -> f64 {
    let squares: f64 = network.biases().iter().map(|bias| (bias / scale.unit).powi(2)).sum();
    let mean_square = squares / network.neurons() as f64;
    (1.0 + mean_square / scale.rms_field.powi(2)).recip().max(LEAST_FREE_SHARE)
}

/// The sizes of the non-zero fields of coupled neurons near a local minimum, in units, rising.
fn fields_in_a_minimum(network: &Sparse, scale: Scale, random: &mut Random) -> Result<Vec<f64>> {
    let neurons = network.neurons();
    let settings = hop_dynamics::Settings {
        order: Order::Cyclic,
        budget: Budget::Steps(DESCENT_SWEEPS),
        ..Default::default()
    };
    let start = State::random(neurons, random);
    let minimum = Spins::from(hop_dynamics::recall(network, &start.into(), &settings)?.state);
    let cache = network.cache(&minimum);

    let mut sizes = Vec::new();
    for neuron in (0..neurons).step_by(neurons.div_ceil(MOST_SAMPLED_NEURONS)) {
        let is_coupled = network.neighbours(neuron).next().is_some();
        let size = network.field(&cache, &minimum, neuron).abs() / scale.unit;
        if is_coupled && size > 0.0 {
            sizes.push(size);
        }
    }
    sizes.sort_unstable_by(f64::total_cmp);
    Ok(sizes)
}
