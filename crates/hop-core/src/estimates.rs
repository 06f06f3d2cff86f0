//! Fields that are known to within an error, which settles most updates.

use std::cmp::Ordering;
use std::ops::Range;

use fearless_simd::Level;

use crate::kernels::{self, Sides};
use crate::state::State;

/// A factor that makes up for the roundings of a sum in `f32`, so that it stays a bound.
const ROUND_UP: f32 = 1.0 + 4.0 * f32::EPSILON;

/// The fields of a range of neurons, each within [`Estimates::error`] of the true one.
///
/// A kind of network that computes many fields at once keeps these in its cache. Flips then only
/// widen the error, and an update needs the true field only where the error leaves it in doubt.
#[derive(Debug, Clone)]
pub struct Estimates {
    /// Whole tiles from the start of `neurons`, and a spare one so that a window can start anywhere.
    pub(crate) tiles: Vec<[f32; 64]>,
    pub(crate) neurons: Range<usize>,
    pub(crate) error: f32,
    level: Level,
}

/// The random thresholds of 64 neurons: `scale` times each one's `noise`.
#[derive(Debug, Clone, Copy)]
pub struct Thresholds<'a> {
    /// A number for each neuron.
    pub noise: &'a [f32; 64],
    /// The factor that they share.
    pub scale: f64,
}

/// Estimates of no neurons.
impl Default for Estimates {
    fn default() -> Self {
        Self { tiles: Vec::new(), neurons: 0..0, error: 0.0, level: Level::new() }
    }
}

impl Estimates {
    /// Whether all these neurons have an estimate.
    #[inline]
    pub fn covers(&self, range: &Range<usize>) -> bool {
        self.neurons.start <= range.start && range.end <= self.neurons.end
    }

    /// No estimate is further than this from its field.
    #[inline]
    pub fn error(&self) -> f32 {
        self.error
    }

    /// Forgets every estimate, but keeps the memory.
    pub fn clear(&mut self) {
        self.neurons = 0..0;
    }

    /// Takes an estimate for every neuron. The caller allows for their error.
    pub(crate) fn fill_with(&mut self, values: impl ExactSizeIterator<Item = f32>) {
        self.neurons = 0..values.len();
        self.tiles.resize(values.len().div_ceil(64) + 1, [0.0; 64]);
        for (estimate, value) in self.tiles.as_flattened_mut().iter_mut().zip(values) {
            *estimate = value;
        }
        self.error = 0.0;
    }

    /// Sets the error of estimates that had this error, and at most this size, before they were
    /// rounded to `f32`.
    pub(crate) fn allow_for_rounding(&mut self, error: f64, largest: f64) {
        self.error = error as f32;
        // The least normal number covers values that underflow.
        self.widen(f32::EPSILON * largest as f32 + f32::MIN_POSITIVE);
    }

    /// Allows for every field having moved by up to this much.
    #[inline(always)]
    pub fn widen(&mut self, change: f32) {
        self.error = (self.error + change) * ROUND_UP;
    }

    /// Renumbers the neurons of a layer, which starts at this neuron of its network.
    pub fn move_to_layer(&mut self, start: usize) {
        self.neurons = self.neurons.start + start..self.neurons.end + start;
    }

    /// A neuron's estimate, if it has one.
    #[inline(always)]
    pub fn get(&self, neuron: usize) -> Option<f32> {
        let covered = &self.tiles.as_flattened()[..self.neurons.len()];
        covered.get(neuron.wrapping_sub(self.neurons.start)).copied()
    }

    /// How a neuron's field compares with a threshold, if its estimate leaves no doubt.
    #[inline(always)]
    pub fn compare(&self, neuron: usize, threshold: f64) -> Option<Ordering> {
        let excess = f64::from(self.get(neuron)?) - threshold;
        // Comparing the two tests gives the sign without a branch.
        (excess.abs() > f64::from(self.error)).then(|| (excess > 0.0).cmp(&(excess < 0.0)))
    }

    /// The signs of the fields of a covered range, as far as the error leaves no doubt of them.
    pub(crate) fn sure_signs(&self, range: Range<usize>) -> Signs {
        let fields = &self.tiles.as_flattened()[range.start - self.neurons.start..];
        let mut above = vec![0; range.len().div_ceil(64)];
        let mut below = above.clone();
        kernels::all_sides(self.level, fields, self.error, &mut above, &mut below);
        Signs {
            above: State::from_words(above, range.len()),
            below: State::from_words(below, range.len()),
        }
    }

    /// Which of the 64 estimates from `start` on are further than `margin` from their thresholds,
    /// or from 0. The first must be covered, and the bits of any that are not mean nothing.
    #[inline(always)]
    pub fn sides(&self, start: usize, margin: f32, thresholds: Option<Thresholds<'_>>) -> Sides {
        let fields = &self.tiles.as_flattened()[start - self.neurons.start..];
        let window = fields.first_chunk().expect("a spare tile follows the last estimate");
        match thresholds {
            Some(Thresholds { noise, scale }) => {
                kernels::sides(self.level, window, margin, Some(noise), scale as f32)
            }
            None => kernels::sides(self.level, window, margin, None, 0.0),
        }
    }
}

/// Which fields of a range are above zero, and which below.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signs {
    /// High where the field is positive.
    pub above: State,
    /// High where the field is negative.
    pub below: State,
}

impl Signs {
    /// From how each field compares with 0.
    pub fn from_orderings(signs: &[Ordering]) -> Self {
        Self {
            above: State::from_slice(signs, Ordering::is_gt),
            below: State::from_slice(signs, Ordering::is_lt),
        }
    }

    /// The signs of these fields.
    pub fn of(fields: &[f64]) -> Self {
        let mut above = vec![0; fields.len().div_ceil(64)];
        let mut below = above.clone();
        kernels::signs(Level::new(), fields, &mut above, &mut below);
        Self {
            above: State::from_words(above, fields.len()),
            below: State::from_words(below, fields.len()),
        }
    }

    /// High where a field is on neither side.
    pub(crate) fn neither(&self) -> State {
        self.above.zip_with(&self.below, |above, below| !(above | below))
    }

    /// Asks for the true sign at each place that is on neither side.
    pub(crate) fn settle_doubts(&mut self, sign_at: impl Fn(usize) -> Ordering) {
        for place in self.neither().ones() {
            let sign = sign_at(place);
            self.above.set(place, sign.is_gt());
            self.below.set(place, sign.is_lt());
        }
    }

    /// High where a field points away from its neuron's value.
    pub(crate) fn opposed(&self, state: &State) -> State {
        let would_rise = self.above.zip_with(state, |above, high| above & !high);
        let would_fall = self.below.zip_with(state, |below, high| below & high);
        would_rise.zip_with(&would_fall, |rise, fall| rise | fall)
    }
}
