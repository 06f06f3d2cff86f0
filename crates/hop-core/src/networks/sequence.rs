//! A Hebbian sequence, whose weights are never built: `field_i = Σ_μ ξ_i^(μ+1) m_μ`.

use std::ops::Range;

use ndarray::Array2;

use crate::bank::PatternBank;
use crate::cue::Spins;
use crate::error::Result;
use crate::estimates::Estimates;
use crate::limits::check_matrix_size;
use crate::network::Network;
use crate::patterns::Patterns;

/// The weights `W = Σ_μ ξ^(μ+1) ξ^μᵀ`, in which the last frame leads to the first.
///
/// Each synchronous update moves on by one frame. The energy `-sᵀWs / 2` does not fall.
///
/// ```
/// use hop_core::{Patterns, Sequence};
/// use ndarray::array;
///
/// let ring = Sequence::new(Patterns::new(["11".parse()?, "10".parse()?])?);
/// assert_eq!(ring.weights()?, array![[2.0, 0.0], [0.0, -2.0]]);
/// # Ok::<(), hop_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Sequence {
    bank: PatternBank,
}

/// What drives each frame, and the fields that were last estimated.
#[derive(Debug, Clone)]
pub struct SequenceCache {
    /// For each frame, the state's overlap with the frame before it.
    drives: Vec<i32>,
    estimates: Estimates,
}

impl Sequence {
    /// Stores the frames, in order.
    pub fn new(frames: Patterns) -> Self {
        Self { bank: PatternBank::new(frames) }
    }

    /// Builds the matrix.
    ///
    /// # Errors
    /// [`Error::TooLarge`](crate::Error::TooLarge) if there are too many neurons for a matrix.
    pub fn weights(&self) -> Result<Array2<f64>> {
        check_matrix_size(self.neurons())?;
        Ok(PatternBank::new(self.bank.patterns().successors()).outer_products(&self.bank))
    }

    fn drives(&self, spins: &Spins) -> Vec<i32> {
        let mut overlaps = self.bank.patterns().dots_unchecked(spins);
        overlaps.rotate_right(1);
        overlaps
    }
}

impl Network for Sequence {
    type Cache = SequenceCache;

    fn neurons(&self) -> usize {
        self.bank.patterns().neurons()
    }

    fn cache(&self, spins: &Spins) -> SequenceCache {
        SequenceCache { drives: self.drives(spins), estimates: Estimates::default() }
    }

    fn field(&self, cache: &SequenceCache, _: &Spins, neuron: usize) -> f64 {
        match cache.estimates.get(neuron) {
            Some(estimate) if cache.estimates.error == 0.0 => estimate.into(),
            _ => self.bank.combine_one(&cache.drives, neuron) as f64,
        }
    }

    fn shift(&self, cache: &mut SequenceCache, spins: &Spins, neuron: usize, old: i8) {
        let change = spins.get(neuron) - old;
        cache.drives.rotate_left(1);
        self.bank.shift_overlaps(&mut cache.drives, neuron, change);
        cache.drives.rotate_right(1);
        let largest_weight = self.bank.count() as f32;
        cache.estimates.widen(largest_weight * f32::from(change.abs()));
    }

    fn energy(&self, cache: &SequenceCache, _: &Spins) -> f64 {
        let next = cache.drives.iter().cycle().skip(1);
        let products = cache.drives.iter().zip(next).map(|(&a, &b)| i128::from(a) * i128::from(b));
        -products.sum::<i128>() as f64 / 2.0
    }

    fn estimate(&self, cache: &mut SequenceCache, _: &Spins, range: Range<usize>) {
        if cache.estimates.error > 0.0 || !cache.estimates.covers(&range) {
            self.bank.combine(&cache.drives, range, &mut cache.estimates);
        }
    }

    fn estimates<'a>(&self, cache: &'a SequenceCache, _: usize) -> Option<&'a Estimates> {
        Some(&cache.estimates)
    }

    /// A step changes about half of the neurons, so following single flips never pays.
    fn rebuild_cost(&self) -> usize {
        0
    }

    fn rebuild(&self, cache: &mut SequenceCache, spins: &Spins, _: Range<usize>) {
        cache.drives = self.drives(spins);
        cache.estimates.clear();
    }

    fn thermal_gain(&self) -> f64 {
        2.0 / self.neurons() as f64
    }
}
