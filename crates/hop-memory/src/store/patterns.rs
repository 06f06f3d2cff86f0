//! Storing patterns in one layer.

use hop_core::{Memory, Observer, Patterns, Rule, SoftmaxMemory};
use hop_dynamics::{HebbTrial, alter, store_auto_observed, store_sequence_auto};
use ndarray::Array2;

use super::report::Stored;
use super::settings::StoreSettings;
use crate::catalog::Catalog;
use crate::collection::Collection;
use crate::error::Result;
use crate::model::Model;
use crate::stages::stage;
use crate::storage::Storage;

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
    /// refuses the patterns or its own constant, and as for [`StoreSettings::check`].
    pub fn store(
        patterns: impl Into<Collection>,
        settings: &StoreSettings,
        observer: Observer<'_>,
    ) -> Result<Stored> {
        settings.check()?;
        let patterns = patterns.into();
        let storage = settings.storage();
        if let Storage::Softmax { beta } = storage {
            let (rows, catalog) = patterns.into_reals()?;
            let catalog = Catalog { automatic: beta.is_none(), ..catalog };
            return Stored::new(
                Self::Softmax(store_reals(rows, settings)?, catalog),
                None,
                observer,
            );
        }
        let (patterns, catalog) = patterns.into_bits()?;
        let (memory, trial) = store_bits(patterns, settings, &Stored::first_stage(observer))?;
        let automatic =
            matches!(storage, Storage::Auto | Storage::Rule(Rule::Covariance { theta: None }));
        Stored::new(Self::Memory(memory, Catalog { automatic, ..catalog }), trial, observer)
    }
}

/// The memory of some bits, with the trial that chose its rule, if one did.
pub(crate) fn store_bits(
    patterns: Patterns,
    settings: &StoreSettings,
    observer: Observer<'_>,
) -> hop_core::Result<(Memory, Option<HebbTrial>)> {
    let Storage::Rule(rule) = settings.storage() else {
        let store = if settings.sequence { store_sequence_auto } else { store_auto_observed };
        let (memory, trial) = store(patterns, settings.seed, observer)?;
        return Ok((memory, Some(trial)));
    };
    let stages = 1 + usize::from(settings.alterations.any());
    let memory = if settings.sequence {
        Memory::store_sequence(patterns, rule)?
    } else {
        Memory::store_observed(patterns, rule, &stage(observer, 0, stages))?
    };
    Ok((alter(memory, settings.alterations, settings.seed, &stage(observer, 1, stages))?, None))
}

pub(crate) fn store_reals(
    rows: Array2<f32>,
    settings: &StoreSettings,
) -> hop_core::Result<SoftmaxMemory> {
    let memory = SoftmaxMemory::new(rows)?
        .with_similarity(settings.similarity.unwrap_or_default())
        .with_separation(settings.separation.unwrap_or_default());
    match settings.scoring().beta {
        Some(beta) => memory.with_beta(beta),
        None => Ok(memory),
    }
}
