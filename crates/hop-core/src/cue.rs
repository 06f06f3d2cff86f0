//! States in which some neurons are unknown or clamped.

use std::array::from_fn;
use std::ops::Range;

use crate::check;
use crate::coding::Coding;
use crate::error::Result;
use crate::random::Random;
use crate::state::State;

/// Neurons that are each low (-1), high (+1) or not yet known (0).
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Spins {
    // An unknown neuron is never high.
    high: State,
    known: State,
}

impl Spins {
    /// The spin of one neuron.
    #[inline]
    pub fn get(&self, neuron: usize) -> i8 {
        2 * i8::from(self.high.get(neuron)) - i8::from(self.known.get(neuron))
    }

    /// Makes a neuron known, and high or low.
    #[inline]
    pub fn set(&mut self, neuron: usize, high: bool) {
        self.high.set(neuron, high);
        self.known.set(neuron, true);
    }

    /// Every spin, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = i8> + '_ {
        (0..self.high.len()).map(|neuron| self.get(neuron))
    }

    /// The state, with unknown neurons low.
    pub fn state(&self) -> &State {
        &self.high
    }

    /// Which neurons are known.
    pub fn known(&self) -> &State {
        &self.known
    }

    /// Which neurons are known to be low.
    pub fn known_low(&self) -> State {
        self.known.zip_with(&self.high, |known, high| known & !high)
    }

    /// What each neuron contributes to a field.
    pub(crate) fn levels(&self, coding: Coding) -> Vec<f64> {
        let low = f64::from(coding.value(false));
        let level = |nibble: usize, bit: usize| if (nibble >> bit) & 1 == 1 { 1.0 } else { low };
        let table: [[f64; 4]; 16] = from_fn(|nibble| from_fn(|bit| level(nibble, bit)));
        let words = self.high.words();
        let nibble = |index: usize| (words[index / 16] >> (4 * (index % 16))) as usize % 16;
        let fours: Vec<_> =
            (0..self.high.len().div_ceil(4)).map(|index| table[nibble(index)]).collect();
        let mut levels = fours.into_flattened();
        levels.truncate(self.high.len());
        if !self.known.all() {
            for neuron in self.known.inverse().ones() {
                levels[neuron] = 0.0;
            }
        }
        levels
    }

    /// A copy of these neurons.
    pub fn slice(&self, range: Range<usize>) -> Self {
        Self { high: self.high.slice(range.clone()), known: self.known.slice(range) }
    }

    /// Sets the neurons marked in `rise` high and those in `fall` low, counting from `start`.
    ///
    /// The two masks are equally long. It panics if they reach past the last neuron.
    pub fn apply(&mut self, start: usize, rise: &State, fall: &State) {
        assert!(start + rise.len() <= self.high.len(), "no such neuron");
        for (start, (&rise, &fall)) in
            (start..).step_by(64).zip(rise.words().iter().zip(fall.words()))
        {
            self.high.overwrite(start, rise, rise | fall);
            self.known.overwrite(start, u64::MAX, rise | fall);
        }
    }
}

impl From<State> for Spins {
    fn from(high: State) -> Self {
        Self { known: State::low(high.len()).inverse(), high }
    }
}

/// Where a run starts: a state in which some neurons may be unknown, and some clamped.
///
/// ```
/// use hop_core::{Cue, Random, State};
///
/// let pattern: State = "11110000".parse()?;
/// let cue = Cue::from(pattern.clone()).with_noise(0.25, &mut Random::new(0))?;
/// assert_eq!(cue.spins().state().distance(&pattern)?, 2);
/// # Ok::<(), hop_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cue {
    spins: Spins,
    clamped: State,
}

impl Cue {
    /// A cue in which nothing is known.
    pub fn unknown(neurons: usize) -> Self {
        let none = State::low(neurons);
        Self { spins: Spins { high: none.clone(), known: none.clone() }, clamped: none }
    }

    /// The neurons.
    pub fn spins(&self) -> &Spins {
        &self.spins
    }

    /// Which neurons never change.
    pub fn clamped(&self) -> &State {
        &self.clamped
    }

    /// The number of neurons.
    pub fn neurons(&self) -> usize {
        self.clamped.len()
    }

    /// Makes the neurons that are high in `mask` unknown.
    ///
    /// # Errors
    /// [`Error::Size`](crate::Error::Size) for a mask of another length.
    pub fn with_unknown(mut self, mask: &State) -> Result<Self> {
        check::size("neurons in the mask", self.neurons(), mask.len())?;
        for bits in [&mut self.spins.high, &mut self.spins.known, &mut self.clamped] {
            *bits = bits.zip_with(mask, |bits, mask| bits & !mask);
        }
        Ok(self)
    }

    /// Clamps the known neurons that are high in `mask`.
    ///
    /// # Errors
    /// [`Error::Size`](crate::Error::Size) for a mask of another length.
    pub fn with_clamped(mut self, mask: &State) -> Result<Self> {
        check::size("neurons in the mask", self.neurons(), mask.len())?;
        self.clamped = mask.zip_with(&self.spins.known, |mask, known| mask & known);
        Ok(self)
    }

    /// Clamps every known neuron.
    pub fn clamp_known(mut self) -> Self {
        self.clamped = self.spins.known.clone();
        self
    }

    /// Flips exactly `round(share · K)` of the K known neurons.
    ///
    /// # Errors
    /// [`Error::OutOfRange`](crate::Error::OutOfRange) unless the share is from 0 to 1.
    pub fn with_noise(mut self, share: f64, random: &mut Random) -> Result<Self> {
        check::fraction("noise", share)?;
        let Spins { high, known } = &mut self.spins;
        let count = known.count_ones();
        // When all are known, a pick is its own neuron, and no list is needed.
        let places: Option<Vec<usize>> = (count < known.len()).then(|| known.ones().collect());
        for pick in random.choose(share, count) {
            let neuron = places.as_ref().map_or(pick, |places| places[pick]);
            high.set(neuron, !high.get(neuron));
        }
        Ok(self)
    }

    /// Moves exactly `round(share · K)` of the K high neurons to known low places, as far as there
    /// is room. This is the noise of sparse patterns, since it keeps their activity.
    ///
    /// # Errors
    /// [`Error::OutOfRange`](crate::Error::OutOfRange) unless the share is from 0 to 1.
    pub fn with_moves(mut self, share: f64, random: &mut Random) -> Result<Self> {
        check::fraction("noise", share)?;
        let high: Vec<usize> = self.spins.high.ones().collect();
        let low: Vec<usize> = self.spins.known_low().ones().collect();
        let moves = (share * high.len() as f64).round();
        let sources = random.choose(share, high.len());
        for (source, target) in sources.zip(random.choose(moves / low.len() as f64, low.len())) {
            self.spins.high.set(high[source], false);
            self.spins.high.set(low[target], true);
        }
        Ok(self)
    }

    /// This cue followed by `other`.
    pub fn join(&self, other: &Self) -> Self {
        let high = self.spins.high.join(&other.spins.high);
        let known = self.spins.known.join(&other.spins.known);
        Self { spins: Spins { high, known }, clamped: self.clamped.join(&other.clamped) }
    }
}

impl From<State> for Cue {
    fn from(state: State) -> Self {
        Self { clamped: State::low(state.len()), spins: state.into() }
    }
}
