//! Storing pairs in a BAM.

use std::collections::HashMap;

use hop_bam::Bam;
use hop_core::{Coding, Observer, Patterns, check};

use super::report::Stored;
use super::settings::StoreSettings;
use crate::collection::Collection;
use crate::error::{Error, Result};
use crate::model::Model;
use crate::storage::Storage;

/// Which Y pattern belongs to each X pattern.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub enum Pairing {
    /// The one at the same position.
    #[default]
    ByPosition,
    /// The one with the same name.
    ByName {
        /// A name for each X pattern.
        x: Vec<String>,
        /// A name for each Y pattern.
        y: Vec<String>,
    },
}

impl Model {
    /// Stores pairs in a BAM, and reports which of them are stable.
    ///
    /// ```
    /// use hop_memory::{Collection, Cues, Model, Pairing, StoreSettings, unobserved};
    ///
    /// let english = Collection::from_words(["cat", "dog"])?;
    /// let french = Collection::from_words(["chat", "chien"])?;
    /// let settings = StoreSettings::default();
    /// let stored = Model::store_pairs(english, french, &Pairing::ByPosition, &settings, &unobserved)?;
    /// let recalled = stored.model.recall(Cues::Word("do".into()), &Default::default())?;
    /// assert_eq!(recalled.results[0].word.as_deref(), Some("chien"));
    /// # Ok::<(), hop_memory::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Unpaired`] for a name with no partner. Also if the sides have different numbers of
    /// patterns or the rule is not auto, Hebb's or dense, and as for [`Model::store`].
    pub fn store_pairs(
        x: impl Into<Collection>,
        y: impl Into<Collection>,
        pairing: &Pairing,
        settings: &StoreSettings,
        observer: Observer<'_>,
    ) -> Result<Stored> {
        settings.check_for_pairs()?;
        let (x, x_catalog) = x.into().into_bits()?;
        let (mut y, mut y_catalog) = y.into().into_bits()?;
        // With unequal counts no pairing can work, and the BAM's own error says so.
        if let Pairing::ByName { x: x_names, y: y_names } = pairing
            && x.count() == y.count()
        {
            check::size("names of X patterns", x.count(), x_names.len())?;
            check::size("names of Y patterns", y.count(), y_names.len())?;
            let partners = partners(x_names, y_names)?;
            let pattern = |&index: &usize| y.get(index).expect("each name is of a pattern");
            y = Patterns::new(partners.iter().map(pattern))?;
            y_catalog.labels =
                partners.iter().map(|&index| y_catalog.labels[index].clone()).collect();
        }

        let codings_agree = x_catalog.coding == y_catalog.coding;
        let coding = if codings_agree { x_catalog.coding } else { Coding::Bipolar };
        let catalogs = [x_catalog, y_catalog];
        match settings.rule.unwrap_or_default() {
            Storage::Auto => {
                let storing = Stored::first_stage(observer);
                let (bam, trial) = Bam::store_auto_observed(x, y, coding, settings.seed, &storing)?;
                Stored::new(Self::Bam(bam, catalogs), Some(trial), observer)
            }
            Storage::Rule(rule) => {
                let bam = Bam::store(x, y, rule, coding)?;
                Stored::new(Self::Bam(bam, catalogs), None, observer)
            }
            rule @ Storage::Softmax { .. } => {
                Err(hop_core::Error::NotForPairs(rule.to_string()).into())
            }
        }
    }
}

/// For each X name, the index of the same name in Y. No Y is used twice.
fn partners(x_names: &[String], y_names: &[String]) -> Result<Vec<usize>> {
    let mut unused: HashMap<&str, usize> = y_names.iter().map(String::as_str).zip(0..).collect();
    let partner =
        |name: &String| unused.remove(name.as_str()).ok_or_else(|| Error::Unpaired(name.clone()));
    x_names.iter().map(partner).collect()
}
