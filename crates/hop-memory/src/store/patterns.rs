//! Storing patterns in one layer.

use hop_core::{Coding, Matrix, Memory, Observer, SoftmaxMemory};
use hop_dynamics::store_auto_observed;
use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use super::report::Stored;
use crate::catalog::Catalog;
use crate::collection::Collection;
use crate::error::Result;
use crate::model::Model;
use crate::storage::Storage;

/// How to store.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoreSettings {
    /// The rule. By default it is [`Storage::Auto`], or when appending the model's own.
    pub rule: Option<Storage>,
    /// The seed of the automatic rule's trial.
    pub seed: u64,
}

/// The default settings, with this rule.
impl<T: Into<Storage>> From<T> for StoreSettings {
    fn from(rule: T) -> Self {
        Self { rule: Some(rule.into()), ..Self::default() }
    }
}

impl Model {
    /// Stores patterns, and reports which of them are stable.
    ///
    /// ```
    /// use hop_memory::{Collection, Model, Rule, unobserved};
    ///
    /// let names = || Collection::from_words(["Anna", "Anne", "Anny", "Bert"]);
    /// let hebb = Model::store(names()?, &Rule::Hebb.into(), &unobserved)?;
    /// assert!(hebb.report.diagnosis.is_some());
    /// let auto = Model::store(names()?, &Default::default(), &unobserved)?;
    /// assert_eq!(auto.report.stable, 4);
    /// # Ok::<(), hop_memory::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NotBits`](crate::Error::NotBits) for real values under a rule for bits, and
    /// [`Error::Interrupted`](crate::Error::Interrupted) if the observer breaks. Also if the rule
    /// refuses the patterns, or its own constant.
    pub fn store(
        patterns: impl Into<Collection>,
        settings: &StoreSettings,
        observer: Observer<'_>,
    ) -> Result<Stored> {
        let patterns = patterns.into();
        let storing = Stored::first_stage(observer);
        match settings.rule.unwrap_or_default() {
            Storage::Auto => {
                let (patterns, catalog) = patterns.into_bits()?;
                let (memory, trial) = store_auto_observed(patterns, settings.seed, &storing)?;
                let catalog = Catalog { automatic: true, ..catalog };
                Stored::new(Self::Memory(memory, catalog), Some(trial), observer)
            }
            Storage::Rule(rule) => {
                let (patterns, catalog) = patterns.into_bits()?;
                let memory = Memory::store_observed(patterns, rule, &storing)?;
                let catalog = Catalog { automatic: false, ..catalog };
                Stored::new(Self::Memory(memory, catalog), None, observer)
            }
            Storage::Softmax { beta } => {
                let (rows, catalog) = patterns.into_reals()?;
                let mut memory = SoftmaxMemory::new(rows)?;
                if let Some(beta) = beta {
                    memory = memory.with_beta(beta)?;
                }
                let catalog = Catalog { automatic: beta.is_none(), ..catalog };
                Stored::new(Self::Softmax(memory, catalog), None, observer)
            }
        }
    }

    /// A memory of these patterns whose bipolar weights come from a learning rule of your own.
    ///
    /// Row `j` holds the weights into neuron `j`. The [crate's front page](crate) has an example.
    ///
    /// # Errors
    /// If the patterns are not bits, or the weights are not finite or do not fit them.
    pub fn from_weights(
        patterns: impl Into<Collection>,
        weights: ArrayView2<'_, f64>,
    ) -> Result<Self> {
        let (patterns, catalog) = patterns.into().into_bits()?;
        let memory = Memory::from_weights(patterns, Matrix::new(weights, Coding::Bipolar)?)?;
        Ok(Self::Memory(memory, Catalog { automatic: false, ..catalog }))
    }
}
