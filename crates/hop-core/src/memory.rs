//! Patterns together with the network that stores them.

use rayon::prelude::*;

use crate::{AnyNetwork, Coding, Matrix, Network, Patterns, Result, Rule, State, check};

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
    pub fn store(patterns: Patterns, rule: Rule) -> Result<Self> {
        Ok(Self { network: rule.fit(&patterns)?, patterns, rule })
    }

    /// Reassembles a memory from a matrix that its rule fitted earlier.
    pub fn from_fitted(patterns: Patterns, rule: Rule, matrix: Matrix) -> Result<Self> {
        check::that(rule.fits_matrix(), "this rule fits no matrix")?;
        check::that(matrix.coding() == Coding::Bipolar, "a memory's weights are bipolar")?;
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
    /// On an error the memory is unchanged.
    pub fn add(&mut self, more: impl IntoIterator<Item = State>) -> Result<()> {
        *self = Self::store(Patterns::new(self.patterns.iter().chain(more))?, self.rule)?;
        Ok(())
    }

    /// Forgets a pattern, as if it had never been stored.
    pub fn remove(&mut self, index: usize) -> Result<State> {
        let mut patterns = self.patterns.clone();
        let removed = patterns.remove(index)?;
        *self = Self::store(patterns, self.rule)?;
        Ok(removed)
    }

    /// For each pattern, whether it is a fixed point.
    pub fn stable(&self) -> Vec<bool> {
        // With far more patterns than neurons, Hebb's matrix is the cheaper form.
        let crowded =
            self.rule == Rule::Hebb && self.patterns.count() > 16 * self.patterns.neurons();
        let matrix = crowded
            .then(|| Matrix::new(self.network.weights().ok()?.view(), Coding::Bipolar).ok())
            .flatten()
            .map(AnyNetwork::Matrix);
        let network = matrix.as_ref().unwrap_or(&self.network);
        let is_stable = |pattern: State| {
            let shortcut = if let AnyNetwork::Dense(dense) = network {
                dense.is_clearly_stable(&pattern)
            } else {
                None
            };
            shortcut.unwrap_or_else(|| network.is_stable(&pattern) == Ok(true))
        };
        self.patterns.par_iter().map(is_stable).collect()
    }
}
