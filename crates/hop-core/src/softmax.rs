//! The modern Hopfield network for real vectors.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Zip};

use crate::{Random, Result, check};

/// With the default β, another pattern weighs at most `exp(-SEPARATION)` beside a stored one.
const SEPARATION: f64 = 50.0;

/// Memory for real vectors: a state moves to the softmax-weighted mean of the patterns.
///
/// Patterns are scored by `-β/2` times their squared distance over the known entries. A state
/// marks an unknown entry with NaN.
///
/// ```
/// use hop_core::SoftmaxMemory;
/// use ndarray::array;
///
/// let memory = SoftmaxMemory::new(array![[0.1, 0.2, 0.3], [0.9, 0.9, 0.8]])?;
/// let (next, _energy) = memory.update(array![0.15, f32::NAN, f32::NAN].view())?;
/// assert_eq!(next, array![0.1, 0.2, 0.3]);
/// # Ok::<(), hop_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct SoftmaxMemory {
    patterns: Array2<f32>,
    beta: f64,
    safe_beta: f64,
    range: (f32, f32),
}

impl SoftmaxMemory {
    /// Stores one pattern a row, with a β at which every pattern is a fixed point.
    pub fn new(patterns: Array2<f32>) -> Result<Self> {
        check::that(
            !patterns.is_empty(),
            "there must be at least one pattern, with at least one entry",
        )?;
        check::finite("a pattern's entry", patterns.iter().map(|&value| value.into()))?;
        let patterns = if patterns.is_standard_layout() {
            patterns
        } else {
            patterns.as_standard_layout().into_owned()
        };
        let range = patterns
            .fold((f32::MAX, f32::MIN), |(low, high), &value| (low.min(value), high.max(value)));
        let beta = 2.0 * SEPARATION / distance_bound(patterns.view()).powi(2);
        Ok(Self { patterns, beta, safe_beta: beta, range })
    }

    /// Sets the inverse temperature. At a low β, near patterns merge into one attractor.
    pub fn with_beta(self, beta: f64) -> Result<Self> {
        check::positive("beta", beta)?;
        Ok(Self { beta, ..self })
    }

    /// The stored patterns.
    pub fn patterns(&self) -> ArrayView2<'_, f32> {
        self.patterns.view()
    }

    /// The inverse temperature.
    pub fn beta(&self) -> f64 {
        self.beta
    }

    /// Whether β is high enough to prove that every pattern is a fixed point.
    pub fn separates(&self) -> bool {
        self.beta >= self.safe_beta
    }

    /// The smallest and largest stored values.
    pub fn range(&self) -> (f32, f32) {
        self.range
    }

    /// The squared distance from a state to each pattern, over the state's known entries.
    pub fn squared_distances(&self, state: ArrayView1<'_, f32>) -> Result<Array1<f64>> {
        check::size("entries in the state", self.patterns.ncols(), state.len())?;
        check::that(
            !state.iter().any(|value| value.is_infinite()),
            "a state's entries must be finite",
        )?;
        let state: Vec<f32> = state.to_vec();
        let level = fearless_simd::Level::new();
        let distance = |row: ArrayView1<'_, f32>| {
            crate::kernels::squared_distance(level, row.to_slice().unwrap_or_default(), &state)
        };
        Ok(Zip::from(self.patterns.rows()).map_collect(distance))
    }

    /// The next state, and the energy `-log Σ exp(-β d²/2) / β` of the given one.
    pub fn update(&self, state: ArrayView1<'_, f32>) -> Result<(Array1<f32>, f64)> {
        let distances = self.squared_distances(state)?;
        let least = distances.fold(f64::MAX, |least, &distance| least.min(distance));
        let weights = distances.mapv(|distance| (self.beta * (least - distance) / 2.0).exp());
        let total = weights.sum();
        let mut mean = Array1::<f64>::zeros(state.len());
        for (&weight, pattern) in
            weights.iter().zip(self.patterns.rows()).filter(|(weight, _)| **weight > 1e-17)
        {
            mean.zip_mut_with(&pattern, |mean, &value| *mean += weight / total * f64::from(value));
        }
        Ok((mean.mapv(|value| value as f32), least / 2.0 - total.ln() / self.beta))
    }

    /// Redraws exactly `round(share · K)` of the K known entries, uniformly over the stored range.
    pub fn with_noise(
        &self,
        mut cue: Array1<f32>,
        share: f64,
        random: &mut Random,
    ) -> Result<Array1<f32>> {
        check::fraction("noise", share)?;
        let known: Vec<usize> = (0..cue.len()).filter(|&index| !cue[index].is_nan()).collect();
        let (low, high) = (f64::from(self.range.0), f64::from(self.range.1));
        for pick in random.choose(share, known.len()) {
            cue[known[pick]] = (low + (high - low) * random.unit()) as f32;
        }
        Ok(cue)
    }
}

/// A lower bound on the distance between different patterns, without comparing every pair.
///
/// No two are closer than their shadows on a random line.
fn distance_bound(patterns: ArrayView2<'_, f32>) -> f64 {
    let mut random = Random::new(0);
    let line = Array1::from_shape_fn(patterns.ncols(), |_| random.normal());
    let first = patterns.row(0).mapv(f64::from);
    let shadow = |row: ArrayView1<'_, f32>| (row.mapv(f64::from) - &first).dot(&line);
    let mut shadows: Vec<f64> = patterns.outer_iter().map(shadow).collect();
    shadows.sort_by(f64::total_cmp);
    let gaps = shadows.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0);
    gaps.min_by(f64::total_cmp).map_or(1.0, |gap| gap / line.dot(&line).sqrt())
}
