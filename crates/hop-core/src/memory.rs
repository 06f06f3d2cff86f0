//! Patterns together with the network that stores them.

use rayon::prelude::*;

use crate::alterations::Alterations;
use crate::check;
use crate::coding::Coding;
use crate::control::{Observer, TaskCounter, unobserved};
use crate::cue::Spins;
use crate::distinct::Distinct;
use crate::error::{Error, Result};
use crate::network::{Network, NetworkJob};
use crate::networks::{AnyNetwork, Matrix};
use crate::patterns::Patterns;
use crate::rules::Rule;
use crate::state::State;

/// An associative memory.
///
/// ```
/// use hop_core::{Memory, Patterns, Random, Rule, State};
///
/// let random = &mut Random::new(1);
/// let mut memory = Memory::store(Patterns::random(40, 100, random)?, Rule::Projection)?;
/// memory.add([State::random(100, random)])?;
/// assert_eq!(memory.stable(), [true; 41]);
/// # Ok::<(), hop_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Memory {
    patterns: Patterns,
    rule: Rule,
    network: AnyNetwork,
    is_sequence: bool,
    alterations: Alterations,
}

impl Memory {
    /// Applies the rule to the patterns.
    ///
    /// # Errors
    /// [`Error::FullRank`] or [`Error::Diverged`] if there are too many patterns for the rule,
    /// [`Error::TooLarge`] if its matrix cannot be built, [`Error::OutOfRange`] for a bad
    /// interaction, and [`Error::NoRule`] for [`Rule::Given`].
    pub fn store(patterns: Patterns, rule: Rule) -> Result<Self> {
        Self::store_observed(patterns, rule, &unobserved)
    }

    /// [`Memory::store`], with an observer that sees the progress and can cancel.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use hop_core::{Error, Memory, Patterns, Random, Rule};
    ///
    /// let patterns = Patterns::random(40, 100, &mut Random::new(1))?;
    /// let cancelled = Memory::store_observed(patterns, Rule::Storkey, &|status| {
    ///     if status.fraction < 0.5 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    /// });
    /// assert_eq!(cancelled.unwrap_err(), Error::Interrupted);
    /// # Ok::<(), hop_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Memory::store`], and [`Error::Interrupted`] if the observer cancels.
    pub fn store_observed(patterns: Patterns, rule: Rule, observer: Observer<'_>) -> Result<Self> {
        let network = rule.fit(&patterns, observer)?;
        let rule = match &network {
            AnyNetwork::Covariance(network) => Rule::Covariance { theta: Some(network.theta()) },
            _ => rule,
        };
        Ok(Self::unaltered(patterns, rule, network))
    }

    /// Stores frames so that each synchronous update leads to the next, and the last to the first.
    ///
    /// ```
    /// use hop_core::{Memory, Patterns, Random, Rule};
    ///
    /// let frames = Patterns::random(5, 200, &mut Random::new(1))?;
    /// assert_eq!(Memory::store_sequence(frames, Rule::Hebb)?.stable(), [true; 5]);
    /// # Ok::<(), hop_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NotForSequences`] unless the rule is Hebb's or dense memory, and
    /// [`Error::OutOfRange`] for a bad interaction.
    pub fn store_sequence(frames: Patterns, rule: Rule) -> Result<Self> {
        let network = rule.fit_sequence(&frames)?;
        Ok(Self::unaltered(frames, rule, network).marked(true, Alterations::default()))
    }

    fn unaltered(patterns: Patterns, rule: Rule, network: AnyNetwork) -> Self {
        Self { patterns, rule, network, is_sequence: false, alterations: Alterations::default() }
    }

    /// A memory on any matrix, in either coding, that began under this rule.
    ///
    /// # Errors
    /// [`Error::Size`] if the matrix does not fit the patterns.
    pub fn from_matrix(patterns: Patterns, rule: Rule, matrix: Matrix) -> Result<Self> {
        check::size("neurons in the weight matrix", patterns.neurons(), matrix.neurons())?;
        Ok(Self::unaltered(patterns, rule, AnyNetwork::Matrix(matrix)))
    }

    /// Records what the weights of [`Memory::from_matrix`] are for, and how they came about.
    pub fn marked(self, is_sequence: bool, alterations: Alterations) -> Self {
        Self { is_sequence, alterations, ..self }
    }

    /// A memory whose weights come from a rule of your own. Its rule is [`Rule::Given`].
    ///
    /// ```
    /// use hop_core::{Coding, Matrix, Memory, Patterns, Random};
    ///
    /// let patterns = Patterns::random(3, 100, &mut Random::new(1))?;
    /// let rows = patterns.to_array::<f64>(Coding::Bipolar);
    /// let mut clipped = rows.t().dot(&rows).signum();
    /// clipped.diag_mut().fill(0.0);
    /// let memory = Memory::from_weights(patterns, Matrix::new(clipped.view(), Coding::Bipolar)?)?;
    /// assert_eq!(memory.stable(), [true; 3]);
    /// # Ok::<(), hop_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Size`] if the matrix does not fit the patterns, and [`Error::NotBipolar`].
    pub fn from_weights(patterns: Patterns, weights: Matrix) -> Result<Self> {
        Self::from_fitted(patterns, Rule::Given, weights)
    }

    /// Reassembles a memory from a matrix that its rule fitted earlier, as when loading a file.
    ///
    /// # Errors
    /// Those of [`Memory::from_weights`], and [`Error::FitsNoMatrix`] unless [`Rule::fits_matrix`].
    pub fn from_fitted(patterns: Patterns, rule: Rule, matrix: Matrix) -> Result<Self> {
        if !rule.fits_matrix() {
            return Err(Error::FitsNoMatrix);
        }
        if matrix.coding() != Coding::Bipolar {
            return Err(Error::NotBipolar);
        }
        Self::from_matrix(patterns, rule, matrix)
    }

    /// The stored patterns.
    pub fn patterns(&self) -> &Patterns {
        &self.patterns
    }

    /// Whether each pattern leads to the next, rather than to itself.
    pub fn is_sequence(&self) -> bool {
        self.is_sequence
    }

    /// How the rule's weights were changed.
    pub fn alterations(&self) -> Alterations {
        self.alterations
    }

    /// The rule that stored them, with the constants in use.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The network to run cues on.
    pub fn network(&self) -> &AnyNetwork {
        &self.network
    }

    /// Stores more patterns, with the same result as storing them all at once.
    ///
    /// # Errors
    /// [`Error::Size`] for a pattern of another length, and those of [`Memory::store`]. The memory
    /// is then unchanged.
    pub fn add(&mut self, more: impl IntoIterator<Item = State>) -> Result<()> {
        let patterns = Patterns::new(self.patterns.iter().chain(more))?;
        self.store_again(patterns)
    }

    fn store_again(&mut self, patterns: Patterns) -> Result<()> {
        check::that(!self.alterations.any(), "altered weights cannot gain or lose a pattern")?;
        let store = if self.is_sequence { Self::store_sequence } else { Self::store };
        *self = store(patterns, self.rule)?;
        Ok(())
    }

    /// Forgets a pattern, as if it had never been stored.
    ///
    /// # Errors
    /// Those of [`Patterns::remove`] and [`Memory::store`]. The memory is then unchanged.
    pub fn remove(&mut self, index: usize) -> Result<State> {
        let mut patterns = self.patterns.clone();
        let removed = patterns.remove(index)?;
        self.store_again(patterns)?;
        Ok(removed)
    }

    /// For each pattern, whether it is a fixed point, or in a sequence leads exactly to the next.
    pub fn stable(&self) -> Vec<bool> {
        self.stable_observed(&unobserved).expect("only an observer can make the check fail")
    }

    /// [`Memory::stable`], with an observer that sees the progress and can cancel.
    ///
    /// # Errors
    /// [`Error::Interrupted`] if the observer cancels.
    pub fn stable_observed(&self, observer: Observer<'_>) -> Result<Vec<bool>> {
        match &self.network {
            network if self.is_sequence => {
                network.dispatch(Transitions { frames: &self.patterns, observer })
            }
            AnyNetwork::Hebb(hebb) => hebb.stable(observer),
            AnyNetwork::Dense(dense) => dense.stable(observer),
            AnyNetwork::Matrix(matrix) => matrix.stable(&self.patterns, observer),
            other => {
                let is_stable = |_, pattern: &State| other.is_stable(pattern);
                Distinct::new(&self.patterns).test_each(is_stable, observer)
            }
        }
    }
}

/// For each frame, whether one synchronous update gives the next, when ties keep their value.
struct Transitions<'a> {
    frames: &'a Patterns,
    observer: Observer<'a>,
}

impl NetworkJob for Transitions<'_> {
    type Output = Result<Vec<bool>>;

    fn run<N: Network>(self, network: &N) -> Self::Output {
        let counter = TaskCounter::new(self.frames.count(), self.observer);
        let leads_to = |mut cache: N::Cache, spins: &Spins, next: &State| {
            let neurons = 0..next.len();
            let signs = network.survey(&mut cache, spins, neurons);
            let signs = signs.expect("sequences and matrices survey all their neurons");
            let changed = signs.opposed(spins.state());
            counter.finish_task()?;
            Ok(changed == next.zip_with(spins.state(), |next, now| next ^ now))
        };
        let test_batch = |steps: Vec<(State, State)>| {
            let starts: Vec<Spins> = steps.iter().map(|(frame, _)| frame.clone().into()).collect();
            let caches = network.caches(&starts.iter().collect::<Vec<_>>());
            let runs = caches.into_iter().zip(&starts).zip(&steps);
            runs.map(|((cache, spins), (_, next))| leads_to(cache, spins, next)).collect()
        };
        let successors = self.frames.successors();
        let steps = self.frames.par_iter().zip(successors.par_iter());
        let batches: Result<Vec<Vec<bool>>> =
            steps.chunks(network.batch_size()).map(test_batch).collect();
        Ok(batches?.concat())
    }
}
