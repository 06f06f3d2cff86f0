//! One layer of a model: its size, its catalog and its stored patterns.

use std::borrow::Cow;

use hop_core::{Coding, Matrix, Network, Patterns, SoftmaxMemory};

use crate::catalog::Catalog;
use crate::neurons::Neurons;
use crate::shades::Shades;

/// A layer of neurons. A BAM has two, and every other model one.
#[derive(Debug, Clone)]
pub struct Layer<'a> {
    neurons: usize,
    catalog: Cow<'a, Catalog>,
    contents: Contents<'a>,
}

#[derive(Debug, Clone, Copy)]
enum Contents<'a> {
    Nothing,
    Bits(&'a Patterns),
    Reals(&'a SoftmaxMemory),
}

impl<'a> Layer<'a> {
    pub(crate) fn of_bits(patterns: &'a Patterns, catalog: &'a Catalog) -> Self {
        let neurons = patterns.neurons();
        Self { neurons, catalog: Cow::Borrowed(catalog), contents: Contents::Bits(patterns) }
    }

    pub(crate) fn of_reals(memory: &'a SoftmaxMemory, catalog: &'a Catalog) -> Self {
        let neurons = memory.patterns().ncols();
        Self { neurons, catalog: Cow::Borrowed(catalog), contents: Contents::Reals(memory) }
    }

    pub(crate) fn of_weights(matrix: &Matrix) -> Self {
        let catalog = Catalog { coding: matrix.coding(), ..Catalog::default() };
        Self {
            neurons: matrix.neurons(),
            catalog: Cow::Owned(catalog),
            contents: Contents::Nothing,
        }
    }

    /// The number of neurons.
    pub fn neurons(&self) -> usize {
        self.neurons
    }

    /// The labels of its patterns, and what its neurons stand for.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// The number of stored patterns.
    pub fn count(&self) -> usize {
        match self.contents {
            Contents::Nothing => 0,
            Contents::Bits(patterns) => patterns.count(),
            Contents::Reals(memory) => memory.patterns().nrows(),
        }
    }

    /// Whether its patterns and cues are real values rather than bits.
    pub fn is_real(&self) -> bool {
        matches!(self.contents, Contents::Reals(_))
    }

    /// Whether some cues are 0 and 1 while its own bits are ±1, so that a 0 may be meant as unknown.
    pub(crate) fn takes_zero_as_low(&self, mut values: impl Iterator<Item = f64> + Clone) -> bool {
        !self.is_real()
            && self.catalog.coding == Coding::Bipolar
            && values.clone().all(|value| value == 0.0 || value == 1.0 || value.is_nan())
            && values.any(|value| value == 0.0)
    }

    /// The stored pattern with this index, if there is one.
    pub fn pattern(&self, index: usize) -> Option<Neurons> {
        match self.contents {
            Contents::Nothing => None,
            Contents::Bits(patterns) => {
                Some(Neurons::of_state(patterns.get(index)?, self.catalog.coding))
            }
            Contents::Reals(memory) => {
                let values = memory.patterns().outer_iter().nth(index)?.to_owned();
                Some(Neurons::Reals { values, shades: Shades::of(memory) })
            }
        }
    }

    /// The stored patterns, if they are bits.
    pub fn bits(&self) -> Option<&'a Patterns> {
        match self.contents {
            Contents::Bits(patterns) => Some(patterns),
            Contents::Nothing | Contents::Reals(_) => None,
        }
    }
}
