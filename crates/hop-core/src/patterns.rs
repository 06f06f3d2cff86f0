//! A set of equally long bit patterns.

use fearless_simd::Level;
use foldhash::HashMap;
use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use crate::check;
use crate::coding::{Coding, Element};
use crate::cue::Spins;
use crate::error::{Error, Result};
use crate::kernels::{self, PARALLEL_WORK};
use crate::limits::{MAX_MATRIX_NEURONS, MAX_NEURONS};
use crate::pages;
use crate::random::Random;
use crate::state::State;

/// The bits of patterns that stay in a core's cache while several states meet them: 256 KB.
const BITS_IN_CACHE: usize = 1 << 21;

/// The fewest patterns that are worth a call of the kernel for overlaps.
const FEWEST_ROWS: usize = 32;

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
    ///
    /// # Errors
    /// [`Error::Empty`] if there are no states or no neurons, [`Error::Size`] if the lengths differ,
    /// and [`Error::TooLarge`] past [`MAX_NEURONS`].
    pub fn new(states: impl IntoIterator<Item = State>) -> Result<Self> {
        let mut states = states.into_iter().peekable();
        let neurons = states.peek().map_or(0, State::len);
        Self::check_neurons(neurons)?;
        let words = pages::with_capacity(states.size_hint().0 * neurons.div_ceil(64));
        let mut patterns = Self { words, neurons };
        for state in states {
            patterns.push(&state)?;
        }
        Ok(patterns)
    }

    fn check_neurons(neurons: usize) -> Result<()> {
        check::at_least_one("pattern, with at least one neuron", neurons)?;
        check::at_most("neurons", neurons, MAX_NEURONS)
    }

    /// Reads one pattern from each row, of booleans or of numbers in either coding.
    ///
    /// # Errors
    /// Those of [`State::from_array`] and [`Patterns::new`].
    pub fn from_array<T: Element>(rows: ArrayView2<'_, T>) -> Result<Self> {
        Self::new(rows.outer_iter().map(State::from_array).collect::<Result<Vec<_>>>()?)
    }

    /// Independent, unbiased random patterns.
    ///
    /// # Errors
    /// [`Error::Empty`] if a size is 0, and [`Error::TooLarge`].
    pub fn random(count: usize, neurons: usize, random: &mut Random) -> Result<Self> {
        Self::check_random_size(count, neurons)?;
        Self::new((0..count).map(|_| State::random(neurons, random)))
    }

    /// Independent random patterns, each with exactly `round(activity · neurons)` high neurons.
    ///
    /// # Errors
    /// Those of [`Patterns::random`], and [`Error::OutOfRange`] unless the activity is from 0 to 1.
    pub fn random_sparse(
        count: usize,
        neurons: usize,
        activity: f64,
        random: &mut Random,
    ) -> Result<Self> {
        Self::check_random_size(count, neurons)?;
        check::fraction("the activity", activity)?;
        Self::new((0..count).map(|_| State::random_sparse(neurons, activity, random)))
    }

    fn check_random_size(count: usize, neurons: usize) -> Result<()> {
        Self::check_neurons(neurons)?;
        let most = MAX_RANDOM_WORDS / neurons.div_ceil(64);
        check::at_most("random patterns of this size", count, most)
    }

    /// The share of all their neurons that are high.
    pub fn activity(&self) -> f64 {
        let high: u64 = self.words.iter().map(|word| u64::from(word.count_ones())).sum();
        high as f64 / (self.count() as f64 * self.neurons as f64)
    }

    /// The patterns from the second on, and then the first: what each leads to in a sequence.
    pub fn successors(&self) -> Self {
        let mut words = self.words.clone();
        words.rotate_left(self.stride());
        Self { words, neurons: self.neurons }
    }

    /// One pattern a row.
    pub fn to_array<T: From<i8>>(&self, coding: Coding) -> Array2<T> {
        let mut values = Vec::with_capacity(self.count() * self.neurons);
        let mut row = vec![0; self.neurons];
        for pattern in self.iter() {
            pattern.write_to(&mut row, coding);
            values.extend(row.iter().map(|&value| T::from(value)));
        }
        Array2::from_shape_vec((self.count(), self.neurons), values).expect("each row was added")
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
    pub(crate) fn par_iter(&self) -> impl IndexedParallelIterator<Item = State> + '_ {
        self.words
            .par_chunks(self.stride())
            .map(|row| State::from_words(row.to_vec(), self.neurons))
    }

    /// Adds a pattern at the end.
    ///
    /// # Errors
    /// [`Error::Size`] for a pattern of another length.
    pub fn push(&mut self, pattern: &State) -> Result<()> {
        check::size("neurons in the pattern", self.neurons, pattern.len())?;
        self.words.extend(pattern.words());
        Ok(())
    }

    /// Takes a pattern out.
    ///
    /// # Errors
    /// [`Error::NoSuch`], or [`Error::OnlyPattern`] if none would be left.
    pub fn remove(&mut self, index: usize) -> Result<State> {
        if index >= self.count() {
            return Err(Error::NoSuch { what: "pattern", index });
        }
        if self.count() == 1 {
            return Err(Error::OnlyPattern);
        }
        let stride = self.stride();
        let words = self.words.drain(index * stride..(index + 1) * stride).collect();
        Ok(State::from_words(words, self.neurons))
    }

    /// The dot product `ξ·s` of each pattern with the spins; unknown neurons add nothing.
    ///
    /// # Errors
    /// [`Error::Size`] for spins of another length.
    pub fn dots(&self, spins: &Spins) -> Result<Vec<i32>> {
        check::size("neurons in the state", self.neurons, spins.state().len())?;
        Ok(self.dots_unchecked(spins))
    }

    /// For each pattern, the number of neurons that are high both in it and in the state.
    ///
    /// # Errors
    /// [`Error::Size`] for a state of another length.
    pub fn shared_ones(&self, state: &State) -> Result<Vec<i32>> {
        check::size("neurons in the state", self.neurons, state.len())?;
        let ones = state.count_ones() as i32;
        let dots = self.dots_over(state.words(), state.words());
        Ok(dots.into_iter().map(|dot| (dot + ones) / 2).collect())
    }

    /// For each state, the index of the first pattern that equals it. Each pattern is read once.
    pub fn positions(&self, states: &[State]) -> Vec<Option<usize>> {
        let mut first: HashMap<&[u64], Option<usize>> =
            states.iter().map(|state| (state.words(), None)).collect();
        for (index, row) in self.rows().enumerate() {
            if let Some(position) = first.get_mut(row) {
                position.get_or_insert(index);
            }
        }
        let position = |state: &State| first[state.words()].filter(|_| state.len() == self.neurons);
        states.iter().map(position).collect()
    }

    /// The dot product of every pair of patterns.
    ///
    /// # Errors
    /// [`Error::TooLarge`] past [`MAX_MATRIX_NEURONS`] patterns.
    pub fn gram(&self) -> Result<Array2<i32>> {
        check::at_most("patterns in a Gram matrix", self.count(), MAX_MATRIX_NEURONS)?;
        let rows: Vec<_> =
            self.par_iter().map(|pattern| self.dots_unchecked(&pattern.into())).collect();
        Ok(Array2::from_shape_fn((rows.len(), rows.len()), |(a, b)| rows[a][b]))
    }

    /// [`Patterns::dots`] for spins that are known to have the right length.
    pub(crate) fn dots_unchecked(&self, spins: &Spins) -> Vec<i32> {
        self.dots_over(spins.state().words(), spins.known().words())
    }

    /// [`Patterns::dots_unchecked`] for several states, which share each pass over the patterns.
    pub(crate) fn dots_of_batch(&self, batch: &[&Spins]) -> Vec<Vec<i32>> {
        if let [only] = batch {
            return vec![self.dots_unchecked(only)];
        }
        let level = Level::new();
        let mut all_overlaps = vec![vec![0; self.count()]; batch.len()];
        let rows_together = BITS_IN_CACHE.div_ceil(self.neurons);
        for (part, rows) in self.words.chunks(rows_together * self.stride()).enumerate() {
            for (spins, overlaps) in batch.iter().zip(&mut all_overlaps) {
                let out = &mut overlaps[part * rows_together..];
                kernels::overlaps(level, rows, spins.state().words(), spins.known().words(), out);
            }
        }
        all_overlaps
    }

    /// Whether [`Patterns::dots_of_batch`] is quicker than a pass for each state.
    pub(crate) fn gains_from_batches(&self) -> bool {
        self.count() * self.neurons > BITS_IN_CACHE && self.neurons * FEWEST_ROWS <= BITS_IN_CACHE
    }

    fn dots_over(&self, high: &[u64], known: &[u64]) -> Vec<i32> {
        let mut overlaps = vec![0; self.count()];
        let work = |(rows, overlaps)| kernels::overlaps(Level::new(), rows, high, known, overlaps);
        let rows_per_task = PARALLEL_WORK.div_ceil(self.neurons);
        if rows_per_task < overlaps.len() {
            self.words
                .par_chunks(rows_per_task * self.stride())
                .zip(overlaps.par_chunks_mut(rows_per_task))
                .for_each(work);
        } else {
            work((&self.words, &mut overlaps));
        }
        overlaps
    }

    /// The dot product of one pattern with spins of the right length.
    pub(crate) fn dot(&self, index: usize, spins: &Spins) -> i32 {
        let mut overlap = [0];
        let high = spins.state().words();
        kernels::overlaps(Level::new(), self.row(index), high, spins.known().words(), &mut overlap);
        overlap[0]
    }

    /// The packed bits of one pattern.
    #[inline]
    pub(crate) fn row(&self, index: usize) -> &[u64] {
        &self.words[index * self.stride()..][..self.stride()]
    }

    /// The packed bits of each pattern.
    pub(crate) fn rows(&self) -> impl ExactSizeIterator<Item = &[u64]> {
        self.words.chunks_exact(self.stride())
    }

    /// The number of words in a pattern.
    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.neurons.div_ceil(64)
    }
}
