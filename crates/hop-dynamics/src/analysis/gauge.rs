//! Comparing states with a memory's patterns.

use hop_core::{Cue, Memory, Observer, Patterns, Random, Result, Rule, Spins, State, check};

use super::mixture::{majority_parts, union_parts};
use super::outcome::{Classification, Outcome, Part};
use crate::batch::run_batch;

/// The default overlap from which a state is near a pattern. Hebb's retrieval states reach 0.967
/// even at the limit of its capacity.
pub const NEAR: f64 = 0.95;

/// Patterns, with the overlap and the noise that suit their rule.
///
/// The overlap is `ξ·s / N`, or under the covariance rule `Σ (ξ - a) s / (a (1 - a) N)`.
///
/// ```
/// use hop_dynamics::Patterns;
/// use hop_dynamics::analysis::{Gauge, Outcome};
///
/// let patterns = Patterns::new(["11110000".parse()?, "11001100".parse()?])?;
/// let gauge = Gauge::new(&patterns).with_near(0.75)?;
/// assert_eq!(gauge.classify(&"11110001".parse()?)?.outcome, Outcome::Near);
/// # Ok::<(), hop_dynamics::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Gauge<'a> {
    patterns: &'a Patterns,
    /// The share of active neurons, if the patterns are taken as sparse.
    activity: Option<f64>,
    is_sequence: bool,
    near: f64,
}

impl<'a> Gauge<'a> {
    /// For unbiased patterns that are meant to be fixed points.
    pub fn new(patterns: &'a Patterns) -> Self {
        Self { patterns, activity: None, is_sequence: false, near: NEAR }
    }

    /// For the patterns of a memory.
    pub fn of(memory: &'a Memory) -> Self {
        let patterns = memory.patterns();
        let is_sparse = matches!(memory.rule(), Rule::Covariance { .. });
        let activity = is_sparse.then(|| patterns.activity());
        Self { activity, is_sequence: memory.is_sequence(), ..Self::new(patterns) }
    }

    /// Sets the overlap from which a state is near a pattern.
    ///
    /// # Errors
    /// [`Error::OutOfRange`](hop_core::Error::OutOfRange) unless it is from 0 to 1.
    pub fn with_near(self, near: f64) -> Result<Self> {
        check::fraction("the overlap that counts as near", near)?;
        Ok(Self { near, ..self })
    }

    /// The patterns.
    pub fn patterns(&self) -> &'a Patterns {
        self.patterns
    }

    /// Whether each pattern leads to the next.
    pub fn is_sequence(&self) -> bool {
        self.is_sequence
    }

    /// The pattern that a run from this one should be on after so many sweeps.
    pub fn due(&self, start: usize, sweeps: u64) -> usize {
        let count = self.patterns.count() as u64;
        if self.is_sequence { ((start as u64 + sweeps % count) % count) as usize } else { start }
    }

    /// Flips this share of a cue's known bits, or for sparse patterns moves this share of its active neurons.
    ///
    /// # Errors
    /// [`Error::OutOfRange`](hop_core::Error::OutOfRange) unless the share is from 0 to 1.
    pub fn add_noise(&self, cue: Cue, share: f64, random: &mut Random) -> Result<Cue> {
        match self.activity {
            Some(_) => cue.with_moves(share, random),
            None => cue.with_noise(share, random),
        }
    }

    /// A random state, which is as active as the patterns if they are sparse.
    pub fn random_state(&self, random: &mut Random) -> State {
        let neurons = self.patterns.neurons();
        match self.activity {
            Some(activity) => State::random_sparse(neurons, activity, random),
            None => State::random(neurons, random),
        }
    }

    /// The overlap with each pattern. Unknown neurons add nothing.
    ///
    /// # Errors
    /// [`Error::Size`](hop_core::Error::Size) for spins of another length.
    pub fn overlaps(&self, spins: &Spins) -> Result<Vec<f64>> {
        let counted = self.counted(spins).count_ones();
        let sums = match self.activity {
            Some(_) => self.patterns.shared_ones(spins.state())?,
            None => self.patterns.dots(spins)?,
        };
        Ok(sums.into_iter().map(|sum| self.overlap_from(sum.into(), counted)).collect())
    }

    /// The overlap with one pattern. It panics if there is no such pattern.
    pub fn overlap(&self, index: usize, spins: &Spins) -> f64 {
        let pattern = self.patterns.get(index).expect("the index is that of a pattern");
        let counted = self.counted(spins);
        let differing = pattern.zip_with(spins.state(), |a, b| a ^ b);
        let differing =
            differing.zip_with(counted, |differs, counts| differs & counts).count_ones();
        let counted = counted.count_ones();
        let agreeing = (counted - differing) as f64;
        let sum = if self.activity.is_some() { agreeing } else { agreeing - differing as f64 };
        self.overlap_from(sum, counted)
    }

    /// The neurons that add to an overlap.
    fn counted<'s>(&self, spins: &'s Spins) -> &'s State {
        if self.activity.is_some() { spins.state() } else { spins.known() }
    }

    fn overlap_from(&self, sum: f64, counted: usize) -> f64 {
        let neurons = self.patterns.neurons() as f64;
        let Some(activity) = self.activity else { return sum / neurons };
        // In this form a pattern of the mean activity has an overlap of exactly 1 with itself.
        let usual = activity * neurons;
        (sum * neurons - usual * counted as f64) / (usual * neurons - usual * usual)
    }

    /// Says what a state is, and which pattern it is most like.
    ///
    /// # Errors
    /// [`Error::Size`](hop_core::Error::Size) for a state of another length.
    pub fn classify(&self, state: &State) -> Result<Classification> {
        let dots = self.patterns.dots(&state.clone().into())?;
        if self.activity.is_some() {
            return self.classify_sparse(state, &dots);
        }
        let largest = dots.iter().map(|dot| dot.abs()).fold(0, i32::max);
        let index_of = |wanted: i32| dots.iter().position(|&dot| dot == wanted);
        let nearest = index_of(largest).or_else(|| index_of(-largest));
        let nearest = nearest.expect("some pattern has the largest overlap");
        let overlap = f64::from(dots[nearest]) / state.len() as f64;
        let outcome = match overlap {
            1.0 => Outcome::Stored,
            -1.0 => Outcome::Inverse,
            _ if overlap >= self.near => Outcome::Near,
            _ if -overlap >= self.near => Outcome::NearInverse,
            _ if majority_parts(self.patterns, state, &dots).is_some() => Outcome::Mixture,
            _ => Outcome::Spurious,
        };
        Ok(Classification { outcome, nearest, overlap })
    }

    /// Extra active neurons hardly lower a sparse overlap, so nearness goes by the correlation. The
    /// two agree for states and patterns of the usual activity.
    fn classify_sparse(&self, state: &State, dots: &[i32]) -> Result<Classification> {
        let neurons = state.len() as f64;
        let active = state.count_ones() as f64;
        let shared = self.patterns.shared_ones(state)?;
        let correlation = |index: usize| {
            let shared = f64::from(shared[index]);
            let distance = (neurons - f64::from(dots[index])) / 2.0;
            let size = distance + 2.0 * shared - active;
            let spreads = size * (neurons - size) * active * (neurons - active);
            match distance {
                0.0 => f64::INFINITY,
                _ if spreads == 0.0 => 0.0,
                _ => (shared * neurons - size * active) / spreads.sqrt(),
            }
        };
        // Of equals, the last is taken.
        let nearest =
            (0..dots.len()).rev().max_by(|&a, &b| correlation(a).total_cmp(&correlation(b)));
        let nearest = nearest.expect("there is at least one pattern");
        let outcome = match correlation(nearest) {
            f64::INFINITY => Outcome::Stored,
            close if close >= self.near => Outcome::Near,
            _ if union_parts(self.patterns, state).is_some() => Outcome::Mixture,
            _ => Outcome::Spurious,
        };
        let overlap = self.overlap_from(shared[nearest].into(), state.count_ones());
        Ok(Classification { outcome, nearest, overlap })
    }

    /// [`Gauge::classify`] for many states. One pass over the patterns finds all that are stored.
    ///
    /// # Errors
    /// [`Error::Interrupted`](hop_core::Error::Interrupted) if the observer breaks, and as for [`Gauge::classify`].
    pub fn classify_batch(
        &self,
        states: &[State],
        observer: Observer<'_>,
    ) -> Result<Vec<Classification>> {
        let positions = self.patterns.positions(states);
        run_batch(states.len(), observer, |index, _| match positions[index] {
            Some(nearest) => {
                let overlap = self.overlap(nearest, &states[index].clone().into());
                Ok(Classification { outcome: Outcome::Stored, nearest, overlap })
            }
            None => self.classify(&states[index]),
        })
    }

    /// The patterns that a mixture is made of, in their order. Any other state has none.
    ///
    /// # Errors
    /// [`Error::Size`](hop_core::Error::Size) for a state of another length.
    pub fn parts(&self, state: &State) -> Result<Vec<Part>> {
        let dots = self.patterns.dots(&state.clone().into())?;
        let parts = match self.activity {
            Some(_) => union_parts(self.patterns, state),
            None => majority_parts(self.patterns, state, &dots),
        };
        Ok(parts.unwrap_or_default())
    }
}

/// [`Gauge::classify`] for unbiased patterns.
///
/// ```
/// use hop_dynamics::Patterns;
/// use hop_dynamics::analysis::{Outcome, classify};
///
/// let patterns = Patterns::new(["11110000".parse()?, "11001100".parse()?, "10101010".parse()?])?;
/// assert_eq!(classify(&patterns, &"11101000".parse()?)?.outcome, Outcome::Mixture);
/// # Ok::<(), hop_dynamics::Error>(())
/// ```
///
/// # Errors
/// [`Error::Size`](hop_core::Error::Size) for a state of another length.
pub fn classify(patterns: &Patterns, state: &State) -> Result<Classification> {
    Gauge::new(patterns).classify(state)
}

/// [`Gauge::classify_batch`] for unbiased patterns.
///
/// # Errors
/// As for that.
pub fn classify_batch(
    patterns: &Patterns,
    states: &[State],
    observer: Observer<'_>,
) -> Result<Vec<Classification>> {
    Gauge::new(patterns).classify_batch(states, observer)
}
