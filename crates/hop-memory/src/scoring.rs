//! The constants that can be changed at recall, without storing again.

use std::borrow::Cow;

use hop_core::{Interaction, Memory, Rule, Separation, Similarity, SoftmaxMemory};
use serde::{Deserialize, Serialize};

use crate::catalog::Catalog;
use crate::error::{Circumstance, Result};
use crate::model::Model;

/// Constants to use in place of the model's own.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Scoring {
    /// The β of real-valued or dense memory. One that was chosen automatically follows the similarity.
    pub beta: Option<f64>,
    /// How real patterns are scored.
    pub similarity: Option<Similarity>,
    /// How their scores become weights.
    pub separation: Option<Separation>,
}

impl Scoring {
    /// Refuses the constants that this model does not have.
    pub(crate) fn check_for(&self, model: &Model) -> Result<()> {
        let has_beta = self.beta.is_some();
        match model {
            Model::Softmax(memory, _) => {
                return self.check_beta(self.separation.unwrap_or(memory.separation()));
            }
            Model::Memory(memory, _) => {
                let is_exponential =
                    matches!(memory.rule(), Rule::Dense(Interaction::Exponential { .. }));
                Circumstance::OtherRules.refuse_named(&[("beta", has_beta && !is_exponential)])?;
            }
            Model::Network(_) => Circumstance::NoPatterns.refuse_named(&[("beta", has_beta)])?,
            Model::Bam(..) => Circumstance::Pairs.refuse_named(&[("beta", has_beta)])?,
        }
        self.refuse_for_bits()
    }

    pub(crate) fn check_beta(&self, separation: Separation) -> Result<()> {
        let is_idle = self.beta.is_some() && separation == Separation::Max;
        Circumstance::MaxSeparation.refuse_named(&[("beta", is_idle)])
    }

    pub(crate) fn refuse_for_bits(&self) -> Result<()> {
        Circumstance::Bits.refuse_named(&[
            ("similarity", self.similarity.is_some()),
            ("separation", self.separation.is_some()),
        ])
    }

    /// The memory with these constants. It shares the patterns.
    pub(crate) fn of_reals(
        &self,
        memory: &SoftmaxMemory,
        catalog: &Catalog,
    ) -> Result<SoftmaxMemory> {
        let mut tuned = memory.clone();
        if let Some(similarity) = self.similarity.filter(|&new| new != memory.similarity()) {
            tuned = tuned.with_similarity(similarity);
        }
        if let Some(separation) = self.separation {
            tuned = tuned.with_separation(separation);
        }
        match self.beta.or((!catalog.automatic).then(|| memory.beta())) {
            Some(beta) => Ok(tuned.with_beta(beta)?),
            None => Ok(tuned),
        }
    }

    /// A dense memory with this β, or else the memory itself.
    pub(crate) fn of_bits<'a>(&self, memory: &'a Memory) -> Result<Cow<'a, Memory>> {
        let Some(beta) = self.beta else { return Ok(Cow::Borrowed(memory)) };
        let store = if memory.is_sequence() { Memory::store_sequence } else { Memory::store };
        let rule = Rule::Dense(Interaction::Exponential { beta });
        Ok(Cow::Owned(store(memory.patterns().clone(), rule)?))
    }
}
