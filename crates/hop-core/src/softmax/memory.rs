//! Real patterns, and the update that moves a state towards them.

use std::borrow::Cow;
use std::sync::OnceLock;

use fearless_simd::Level;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2};

use super::screen::Screen;
use super::separation::least_distance;
use super::update::{SoftmaxUpdate, Updater};
use crate::check;
use crate::error::{Error, Result};
use crate::random::Random;

/// The default β gives a pattern at the least distance the weight `exp(-SEPARATION)`. At nine
/// tenths of that distance the weight is still negligible, so a stored pattern is a fixed point.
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
    /// One pattern a row, stored row by row.
    patterns: Array2<f32>,
    beta: f64,
    /// From this β on, every pattern is a fixed point.
    separating_beta: f64,
    smallest_value: f32,
    largest_value: f32,
    /// It is built only for a batch, since that costs as much as several updates.
    screen: OnceLock<Option<Screen>>,
}

impl SoftmaxMemory {
    /// Stores one pattern a row, with a β at which every pattern is a fixed point.
    ///
    /// # Errors
    /// [`Error::Empty`] or [`Error::NotFinite`].
    pub fn new(mut patterns: Array2<f32>) -> Result<Self> {
        check::at_least_one("pattern, with at least one entry", patterns.len())?;
        check::finite("a pattern's entry", patterns.iter().map(|&value| value.into()))?;
        if !patterns.is_standard_layout() {
            patterns = patterns.as_standard_layout().into_owned();
        }
        let entries = patterns.as_slice().expect("the patterns are stored row by row");
        let mut smallest_value = f32::MAX;
        let mut largest_value = f32::MIN;
        for &value in entries {
            // No value is NaN, so these comparisons do the work of `min` and `max` in less time.
            if value < smallest_value {
                smallest_value = value;
            }
            if value > largest_value {
                largest_value = value;
            }
        }
        // If all patterns are equal, any β will do.
        let distance = least_distance(patterns.view()).unwrap_or(1.0);
        let beta = 2.0 * SEPARATION / distance.powi(2);
        Ok(Self {
            patterns,
            beta,
            separating_beta: beta,
            smallest_value,
            largest_value,
            screen: OnceLock::new(),
        })
    }

    /// Sets the inverse temperature. At a low β, near patterns merge into one attractor.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] unless β is finite and above 0.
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
        self.beta >= self.separating_beta
    }

    /// The distance from a pattern beyond which no other carries weight for it.
    pub fn reach(&self) -> f64 {
        self.updater().window().sqrt()
    }

    /// The smallest and largest stored values.
    pub fn range(&self) -> (f32, f32) {
        (self.smallest_value, self.largest_value)
    }

    /// The squared distance from a state to each pattern, over the state's known entries.
    ///
    /// # Errors
    /// [`Error::Size`] for a state of another length, and
    /// [`Error::OutOfRange`] for an infinite entry.
    pub fn squared_distances(&self, state: ArrayView1<'_, f32>) -> Result<Array1<f64>> {
        let state = self.checked(state)?;
        Ok(self.updater().squared_distances(&state, 0..self.patterns.nrows()).into())
    }

    /// The next state, and the energy `-log Σ exp(-β d²/2) / β` of the given one.
    ///
    /// # Errors
    /// Those of [`SoftmaxMemory::squared_distances`].
    pub fn update(&self, state: ArrayView1<'_, f32>) -> Result<(Array1<f32>, f64)> {
        let update = self.update_all(&[state])?.swap_remove(0);
        Ok((update.next, update.energy))
    }

    /// Makes later updates several times faster, for the time of a few and half the patterns' memory.
    /// Their results stay the same, to the last digit or so of an `f32`. Call it before a batch, and not from inside a parallel loop.
    pub fn prepare_for_batches(&self) {
        if self.screen.get().is_none() {
            // It is built outside the lock, since waiting for one can deadlock a pool of threads.
            let screen = Screen::new(self.patterns());
            self.screen.get_or_init(|| screen);
        }
    }

    /// Updates each of some states, on this thread. Each pattern is read once for all of them, after
    /// [`SoftmaxMemory::prepare_for_batches`].
    ///
    /// # Errors
    /// Those of [`SoftmaxMemory::squared_distances`].
    pub fn update_all(&self, states: &[ArrayView1<'_, f32>]) -> Result<Vec<SoftmaxUpdate>> {
        let states = states.iter().map(|&state| self.checked(state)).collect::<Result<Vec<_>>>()?;
        let states: Vec<&[f32]> = states.iter().map(AsRef::as_ref).collect();
        let updater = self.updater();
        Ok(match self.screen.get() {
            Some(Some(screen)) => updater.update_screened(&states, screen),
            _ => states.iter().map(|state| updater.update(state, None)).collect(),
        })
    }

    /// Updates a state from the few patterns that an `earlier` update of this memory found, if it is
    /// certain that no other carries weight. The result is that of [`SoftmaxMemory::update_all`].
    pub fn update_nearby(
        &self,
        state: ArrayView1<'_, f32>,
        earlier: &SoftmaxUpdate,
    ) -> Option<SoftmaxUpdate> {
        let state = state.to_slice().filter(|state| state.len() == self.patterns.ncols())?;
        let around = earlier.around.as_ref()?;
        let is_finite = state.iter().fold(true, |all, entry| all & entry.is_finite());
        is_finite.then(|| self.updater().update_nearby(state, around)).flatten()
    }

    fn updater(&self) -> Updater<'_> {
        Updater { patterns: self.patterns(), beta: self.beta, level: Level::new() }
    }

    fn checked<'a>(&self, state: ArrayView1<'a, f32>) -> Result<Cow<'a, [f32]>> {
        check::size("entries in the state", self.patterns.ncols(), state.len())?;
        let state = state.to_slice().map_or_else(|| state.to_vec().into(), Cow::Borrowed);
        // A pass with no early exit is several times faster, since it runs in vectors.
        if state.iter().fold(false, |any, entry| any | entry.is_infinite()) {
            let what = "a state's entries".into();
            return Err(Error::OutOfRange { what, range: "finite", found: f64::INFINITY });
        }
        Ok(state)
    }

    /// Redraws exactly `round(share · K)` of the K known entries, uniformly over the stored range.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] unless the share is from 0 to 1.
    pub fn with_noise(
        &self,
        mut cue: Array1<f32>,
        share: f64,
        random: &mut Random,
    ) -> Result<Array1<f32>> {
        check::fraction("noise", share)?;
        let known: Vec<usize> = (0..cue.len()).filter(|&index| !cue[index].is_nan()).collect();
        let smallest = f64::from(self.smallest_value);
        let width = f64::from(self.largest_value) - smallest;
        for pick in random.choose(share, known.len()) {
            cue[known[pick]] = (smallest + width * random.unit()) as f32;
        }
        Ok(cue)
    }
}
