//! A set of equally long bit patterns.

use fearless_simd::Level;
use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use crate::kernels::{self, PARALLEL_WORK};
use crate::state::bit;
use crate::{Coding, MAX_MATRIX_NEURONS, MAX_NEURONS, Random, Result, Spins, State, check};

/// The most 64-bit words of patterns that are drawn at once: 32 GB.
const MAX_RANDOM_WORDS: usize = u32::MAX as usize;

/// One or more patterns of the same length, packed a bit a neuron.
///
/// ```
/// use hop_core::{Patterns, State};
/// use ndarray::array;
///
/// let patterns = Patterns::from_array(array![[1, 1, 0, 0], [1, 0, 1, 0]].view())?;
/// let state: State = "1100".parse()?;
/// assert_eq!(patterns.dots(&state.into())?, [4, 0]);
/// # Ok::<(), hop_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Patterns {
    words: Vec<u64>,
    neurons: usize,
}

impl Patterns {
    /// Collects states of one length.
    pub fn new(states: impl IntoIterator<Item = State>) -> Result<Self> {
        let mut states = states.into_iter().peekable();
        let neurons = states.peek().map_or(0, State::len);
        Self::check_neurons(neurons)?;
        let mut patterns = Self { words: Vec::new(), neurons };
        states.try_for_each(|state| patterns.push(&state))?;
        Ok(patterns)
    }

    fn check_neurons(neurons: usize) -> Result<()> {
        check::that(neurons > 0, "there must be at least one pattern, with at least one neuron")?;
        check::at_most("neurons", neurons, MAX_NEURONS)
    }

    /// Reads one pattern from each row, in either coding.
    pub fn from_array<T: Copy + Into<f64>>(rows: ArrayView2<'_, T>) -> Result<Self> {
        Self::new(rows.outer_iter().map(State::from_array).collect::<Result<Vec<_>>>()?)
    }

    /// Independent, unbiased random patterns.
    pub fn random(count: usize, neurons: usize, random: &mut Random) -> Result<Self> {
        Self::check_neurons(neurons)?;
        check::at_most(
            "random patterns of this size",
            count,
            MAX_RANDOM_WORDS / neurons.div_ceil(64),
        )?;
        Self::new((0..count).map(|_| State::random(neurons, random)))
    }

    /// One pattern a row.
    pub fn to_array<T: From<i8>>(&self, coding: Coding) -> Array2<T> {
        let value = |(pattern, neuron)| coding.value(bit(self.row(pattern), neuron)).into();
        Array2::from_shape_fn((self.count(), self.neurons), value)
    }

    /// The number of patterns.
    pub fn count(&self) -> usize {
        self.words.len() / self.stride()
    }

    /// The length of each pattern.
    pub fn neurons(&self) -> usize {
        self.neurons
    }

    /// A copy of one pattern, if there are that many.
    pub fn get(&self, index: usize) -> Option<State> {
        (index < self.count()).then(|| State::from_words(self.row(index).to_vec(), self.neurons))
    }

    /// A copy of each pattern, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = State> + '_ {
        self.words.chunks(self.stride()).map(|row| State::from_words(row.to_vec(), self.neurons))
    }

    /// A copy of each pattern, on rayon's threads.
    #[doc(hidden)]
    pub fn par_iter(&self) -> impl IndexedParallelIterator<Item = State> + '_ {
        self.words
            .par_chunks(self.stride())
            .map(|row| State::from_words(row.to_vec(), self.neurons))
    }

    /// Adds a pattern at the end.
    pub fn push(&mut self, pattern: &State) -> Result<()> {
        check::size("neurons in the pattern", self.neurons, pattern.len())?;
        self.words.extend(pattern.words());
        Ok(())
    }

    /// Takes a pattern out. The only pattern cannot be removed.
    pub fn remove(&mut self, index: usize) -> Result<State> {
        check::that(index < self.count(), "there is no pattern with that index")?;
        check::that(self.count() > 1, "the only pattern cannot be removed")?;
        let stride = self.stride();
        let words = self.words.drain(index * stride..(index + 1) * stride).collect();
        Ok(State::from_words(words, self.neurons))
    }

    /// The dot product `ξ·s` of each pattern with the spins; unknown neurons add nothing.
    pub fn dots(&self, spins: &Spins) -> Result<Vec<i32>> {
        check::size("neurons in the state", self.neurons, spins.state().len())?;
        Ok(self.dots_unchecked(spins))
    }

    /// The dot product of every pair of patterns.
    pub fn gram(&self) -> Result<Array2<i32>> {
        check::at_most("patterns in a Gram matrix", self.count(), MAX_MATRIX_NEURONS)?;
        let rows: Vec<_> =
            self.par_iter().map(|pattern| self.dots_unchecked(&pattern.into())).collect();
        Ok(Array2::from_shape_fn((rows.len(), rows.len()), |(a, b)| rows[a][b]))
    }

    pub(crate) fn dots_unchecked(&self, spins: &Spins) -> Vec<i32> {
        let (high, known) = (spins.state().words(), spins.known().words());
        let mut overlaps = vec![0; self.count()];
        let work = |(rows, overlaps)| kernels::overlaps(Level::new(), rows, high, known, overlaps);
        let share = PARALLEL_WORK.div_ceil(self.neurons);
        if share < overlaps.len() {
            self.words
                .par_chunks(share * self.stride())
                .zip(overlaps.par_chunks_mut(share))
                .for_each(work);
        } else {
            work((&self.words, &mut overlaps));
        }
        overlaps
    }

    #[inline]
    pub(crate) fn row(&self, index: usize) -> &[u64] {
        &self.words[index * self.stride()..][..self.stride()]
    }

    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.neurons.div_ceil(64)
    }
}
