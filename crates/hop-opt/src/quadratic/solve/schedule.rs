//! Temperatures from the coefficients, and the random thresholds that they scale.
//!
//! A neuron flips when its spin times its field is at most `T` times an exponential variate. That
//! is Metropolis's rule, with `T` half the usual temperature.

use hop_core::{Network, Random, Result, Sparse, Spins, State};

use super::lane::Lane;
use super::scale::Scale;

/// Cooling runs between these shares of the spread of the fields.
const HOT: f64 = 0.45;
const COLD: f64 = 0.05;

/// Variates in the pool; windows of it at random offsets serve as fresh ones.
pub(super) const POOL: usize = 1024;

/// The most lanes that read one window.
pub(super) const WINDOW: usize = 32;

pub(super) struct Schedule {
    hot: f64,
    cold: f64,
    variates: Vec<f32>,
}

impl Schedule {
    /// Spin glasses order at a temperature that the spread of their fields sets. Penalty problems
    /// order far below that, which the margins of a local minimum reveal.
    pub(super) fn new(network: &Sparse, scale: Scale) -> Result<Self> {
        let (neurons, mut random) = (network.neurons(), Random::new(0));
        let settings = hop_dynamics::Settings {
            order: hop_dynamics::Order::Cyclic,
            budget: crate::Budget::Steps(4),
            ..Default::default()
        };
        let minimum = Spins::from(
            hop_dynamics::recall(network, &State::random(neurons, &mut random).into(), &settings)?
                .state,
        );
        let fields = network.cache(&minimum);
        let coupled = (0..neurons)
            .step_by(neurons.div_ceil(4096))
            .filter(|&neuron| !network.row(neuron).0.is_empty());
        let mut margins: Vec<f64> = coupled
            .map(|neuron| network.field(&fields, &minimum, neuron).abs() / scale.unit)
            .filter(|&margin| margin > 0.0)
            .collect();
        margins.sort_unstable_by(f64::total_cmp);
        let margin = |share: f64| {
            margins.get((share * margins.len() as f64) as usize).copied().unwrap_or(scale.spread)
        };
        // Biases freeze some neurons, and the rest then order at a lower temperature.
        let bias = network.biases().iter().map(|bias| (bias / scale.unit).powi(2)).sum::<f64>()
            / neurons as f64;
        let free = (1.0 + bias / scale.spread.powi(2)).recip().max(0.5);
        let spread = scale.spread * free;
        let hot = HOT * spread.min(2.0 * margin(0.9));
        let cold = (COLD * spread * free.sqrt()).min(margin(0.1) / 8.0).min(hot / 2.0);

        let mut variates: Vec<f32> = (0..POOL + WINDOW)
            .map(|rank| -((rank as f32 + 0.5) / (POOL + WINDOW) as f32).ln())
            .collect();
        random.shuffle(&mut variates);
        Ok(Self { hot, cold, variates })
    }

    /// Cooling is linear over the usual range, and geometric over one too wide for that.
    fn temperature(&self, fraction: f64) -> f64 {
        if self.hot < 12.0 * self.cold {
            self.hot + (self.cold - self.hot) * fraction
        } else {
            self.hot * (self.cold / self.hot).powf(fraction)
        }
    }

    /// Fills the pool with the thresholds at this point of the schedule, or at zero temperature.
    #[inline(always)]
    pub(super) fn thresholds<T: Lane>(&self, fraction: Option<f64>, pool: &mut Pool<T>) {
        let temperature = fraction.map_or(0.0, |fraction| self.temperature(fraction));
        pool.iter_mut()
            .zip(&self.variates)
            .for_each(|(threshold, &variate)| *threshold = T::threshold(temperature, variate));
    }
}

pub(super) type Pool<T> = [T; POOL + WINDOW];

/// Offsets into the pool, from a generator far cheaper than a sweep.
pub(super) struct Offsets(pub(super) u64);

impl Offsets {
    #[inline(always)]
    pub(super) fn next(&mut self) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> (64 - POOL.ilog2())) as usize
    }
}
