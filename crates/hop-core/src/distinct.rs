//! Testing stored patterns for stability, each only once however often it was stored.

use fearless_simd::Level;
use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;

use crate::control::{Observer, TaskCounter, checkpoint};
use crate::error::Result;
use crate::kernels;
use crate::patterns::Patterns;
use crate::state::{State, bit};

/// With fewer patterns than one for this many neurons, few neurons are unstable under Hebb's rule,
/// so testing them one at a time rules out few patterns.
const NEURONS_PER_PATTERN: usize = 4;

/// The neurons that are tested together, one on each thread.
const NEURONS_PER_ROUND: usize = 8;

/// Testing one neuron in all patterns costs up to as much as testing this many patterns in full.
const PATTERNS_PER_NEURON: usize = 16;

/// The different patterns among some, in the order in which they first occur.
///
/// ```
/// use hop_core::{Distinct, Patterns, unobserved};
///
/// let patterns = Patterns::new(["11".parse()?, "01".parse()?, "11".parse()?])?;
/// let distinct = Distinct::new(&patterns);
/// assert_eq!(distinct.count(), 2);
/// assert_eq!(distinct.test_each(|_, pattern| Ok(pattern.get(0)), &unobserved)?, [true, false, true]);
/// # Ok::<(), hop_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Distinct<'a> {
    patterns: &'a Patterns,
    /// For each distinct pattern, where it first occurs.
    firsts: Vec<usize>,
    /// For each distinct pattern, how often it occurs.
    copies: Vec<usize>,
    /// For each pattern, its index among the distinct ones.
    indices: Vec<usize>,
}

impl<'a> Distinct<'a> {
    /// Finds the copies.
    pub fn new(patterns: &'a Patterns) -> Self {
        let mut seen = HashMap::with_capacity(patterns.count());
        let mut firsts = Vec::new();
        let mut copies = Vec::new();
        let mut indices = Vec::with_capacity(patterns.count());
        for (place, row) in patterns.rows().enumerate() {
            let index = *seen.entry(row).or_insert(firsts.len());
            if index == firsts.len() {
                firsts.push(place);
                copies.push(0);
            }
            copies[index] += 1;
            indices.push(index);
        }
        Self { patterns, firsts, copies, indices }
    }

    /// The number of different patterns.
    pub fn count(&self) -> usize {
        self.firsts.len()
    }

    /// A copy of the distinct pattern with this index, which is below [`Distinct::count`].
    pub fn pattern(&self, index: usize) -> State {
        State::from_words(self.row(index).to_vec(), self.patterns.neurons())
    }

    pub(crate) fn row(&self, index: usize) -> &'a [u64] {
        self.patterns.row(self.firsts[index])
    }

    pub(crate) fn copies(&self) -> &[usize] {
        &self.copies
    }

    /// Tests each distinct pattern, given with its index, and returns a result for every copy.
    ///
    /// # Errors
    /// [`Error::Interrupted`](crate::Error::Interrupted) if the observer breaks, or the test's error.
    pub fn test_each(
        &self,
        test: impl Fn(usize, &State) -> Result<bool> + Sync,
        observer: Observer<'_>,
    ) -> Result<Vec<bool>> {
        self.test_some((0..self.count()).collect(), false, test, observer)
    }

    /// [`Distinct::test_each`] for these patterns only. The result of the others is `otherwise`.
    pub(crate) fn test_some(
        &self,
        tested: Vec<usize>,
        otherwise: bool,
        test: impl Fn(usize, &State) -> Result<bool> + Sync,
        observer: Observer<'_>,
    ) -> Result<Vec<bool>> {
        checkpoint(observer, 0.0)?;
        let counter = TaskCounter::new(tested.len(), observer);
        let run_test = |&index: &usize| {
            let passed = test(index, &self.pattern(index))?;
            counter.finish_task()?;
            Ok(passed)
        };
        let passed: Vec<bool> = tested.par_iter().map(run_test).collect::<Result<_>>()?;
        let mut results = vec![otherwise; self.count()];
        for (index, passed) in tested.into_iter().zip(passed) {
            results[index] = passed;
        }
        Ok(self.indices.iter().map(|&index| results[index]).collect())
    }

    /// For each pattern, whether it is a fixed point of Hebbian weights.
    ///
    /// `is_stable` takes time in proportion to the number of patterns. So where they are many, the
    /// rows that `weights_into` gives rule them out a few neurons at a time, until few are left.
    ///
    /// # Errors
    /// [`Error::Interrupted`](crate::Error::Interrupted) if the observer breaks, or the test's error.
    pub fn stable_under_hebb(
        &self,
        weights_into: impl Fn(usize) -> Vec<i32> + Sync,
        is_stable: impl Fn(&State) -> Result<bool> + Sync,
        observer: Observer<'_>,
    ) -> Result<Vec<bool>> {
        let neurons = self.patterns.neurons();
        let mut left: Vec<usize> = (0..self.count()).collect();
        let mut tested = 0;
        let mut is_worthwhile = NEURONS_PER_PATTERN * left.len() > neurons;
        while is_worthwhile && tested < neurons {
            checkpoint(observer, tested as f64 / neurons as f64)?;
            let round = tested..neurons.min(tested + NEURONS_PER_ROUND);
            let rows: Vec<_> = round.clone().into_par_iter().map(&weights_into).collect();
            let holds = |&index: &usize| {
                let mut rows = round.clone().zip(&rows);
                rows.all(|(neuron, weights)| stays(self.row(index), neuron, weights))
            };
            let before = left.len();
            left = left.into_par_iter().filter(holds).collect();
            tested = round.end;
            let many_are_left = left.len() > PATTERNS_PER_NEURON * (neurons - tested);
            is_worthwhile = many_are_left || before - left.len() > NEURONS_PER_ROUND;
        }
        let test = |_, pattern: &State| Ok(tested == neurons || is_stable(pattern)?);
        self.test_some(left, false, test, observer)
    }
}

/// Whether a neuron of a pattern keeps its value under these weights.
fn stays(pattern: &[u64], neuron: usize, weights: &[i32]) -> bool {
    let half_word = |index: usize| (pattern[index / 2] >> (32 * (index % 2))) as u32;
    let field = kernels::dot_wide(Level::new(), half_word, weights);
    if bit(pattern, neuron) { field >= 0 } else { field <= 0 }
}
