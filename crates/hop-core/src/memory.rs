//! Patterns together with the network that stores them.

use crate::check;
use crate::coding::Coding;
use crate::control::{Observer, unobserved};
use crate::distinct::Distinct;
use crate::error::{Error, Result};
use crate::network::Network;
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
        Ok(Self { patterns, rule, network })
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
        check::size("neurons in the weight matrix", patterns.neurons(), matrix.neurons())?;
        Ok(Self { patterns, rule, network: AnyNetwork::Matrix(matrix) })
    }

    /// The stored patterns.
    pub fn patterns(&self) -> &Patterns {
        &self.patterns
    }

    /// The rule that stored them.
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
        *self = Self::store(patterns, self.rule)?;
        Ok(())
    }

    /// Forgets a pattern, as if it had never been stored.
    ///
    /// # Errors
    /// Those of [`Patterns::remove`] and [`Memory::store`]. The memory is then unchanged.
    pub fn remove(&mut self, index: usize) -> Result<State> {
        let mut patterns = self.patterns.clone();
        let removed = patterns.remove(index)?;
        *self = Self::store(patterns, self.rule)?;
        Ok(removed)
    }

    /// For each pattern, whether it is a fixed point.
    pub fn stable(&self) -> Vec<bool> {
        self.stable_observed(&unobserved).expect("only an observer can make the check fail")
    }

    /// [`Memory::stable`], with an observer that sees the progress and can cancel.
    ///
    /// # Errors
    /// [`Error::Interrupted`] if the observer cancels.
    pub fn stable_observed(&self, observer: Observer<'_>) -> Result<Vec<bool>> {
        match &self.network {
            AnyNetwork::Hebb(hebb) => hebb.stable(observer),
            AnyNetwork::Dense(dense) => dense.stable(observer),
            other => {
                let is_stable = |_, pattern: &State| other.is_stable(pattern);
                Distinct::new(&self.patterns).test_each(is_stable, observer)
            }
        }
    }
}
