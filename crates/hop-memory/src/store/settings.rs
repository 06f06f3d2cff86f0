//! The choices in storing.

use hop_core::{Alterations, Rule, Separation, Similarity};
use serde::{Deserialize, Serialize};

use crate::error::{Circumstance, Result};
use crate::scoring::Scoring;
use crate::storage::{Constants, Storage};

/// How to store. When appending, what is not given here is as in the model.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoreSettings {
    /// The rule. By default it is [`Storage::Auto`], or softmax if a similarity or separation is given.
    pub rule: Option<Storage>,
    /// Whether each pattern leads to the next, and the last to the first.
    pub sequence: bool,
    /// Changes to the rule's weights. With any, the automatic rule is Hebb's.
    pub alterations: Alterations,
    /// How real patterns are scored; by Euclidean distance by default.
    pub similarity: Option<Similarity>,
    /// How their scores become weights; by softmax by default.
    pub separation: Option<Separation>,
    /// The seed of the automatic rule's trial, and of the alterations.
    pub seed: u64,
}

/// The default settings, with this rule.
impl<T: Into<Storage>> From<T> for StoreSettings {
    fn from(rule: T) -> Self {
        Self { rule: Some(rule.into()), ..Self::default() }
    }
}

impl StoreSettings {
    /// Sets the rule from its name and its constants. With no name, the constants are those of the
    /// rule that the other settings imply.
    ///
    /// # Errors
    /// As for [`Storage::named`].
    pub fn with_rule(mut self, name: Option<&str>, constants: Constants) -> Result<Self> {
        let implied = self.storage().to_string();
        let storage = Storage::named(name.unwrap_or(&implied), constants)?;
        if name.is_some() || constants != Constants::default() {
            self.rule = Some(storage);
        }
        Ok(self)
    }

    /// The rule that a new model gets.
    pub fn storage(&self) -> Storage {
        let is_scored = self.similarity.is_some() || self.separation.is_some();
        match self.rule {
            None if is_scored => Storage::Softmax { beta: None },
            None | Some(Storage::Auto) if self.alterations.any() => Rule::Hebb.into(),
            rule => rule.unwrap_or_default(),
        }
    }

    /// About how many bytes it takes to store `count` patterns of this many neurons.
    pub fn bytes_needed(&self, count: usize, neurons: usize) -> u64 {
        let matrix = if self.alterations.any() { Rule::Given.bytes_needed(0, neurons) } else { 0 };
        self.storage().bytes_needed(count, neurons).saturating_add(matrix)
    }

    /// Refuses the settings that the rule would ignore, as storing does.
    ///
    /// # Errors
    /// [`Error::NoEffect`](crate::Error::NoEffect), which names the setting.
    pub fn check(&self) -> Result<()> {
        let Alterations { keep_diagonal, unlearn, unlearn_rate, dilute, asymmetric } =
            self.alterations;
        Circumstance::Without("dilute")
            .refuse_named(&[("asymmetric", asymmetric && dilute.is_none())])?;
        Circumstance::Without("unlearn")
            .refuse_named(&[("unlearn_rate", unlearn_rate.is_some() && unlearn.is_none())])?;
        match self.storage() {
            Storage::Softmax { .. } => {
                Circumstance::Softmax.refuse_named(&[("sequence", self.sequence)])?;
                self.refuse_alterations(Circumstance::NoMatrix)?;
                return self.scoring().check_beta(self.separation.unwrap_or_default());
            }
            Storage::Rule(Rule::Dense(_)) => self.refuse_alterations(Circumstance::NoMatrix)?,
            Storage::Rule(Rule::Storkey | Rule::Margin) => {
                Circumstance::OtherRules.refuse_named(&[("keep_diagonal", keep_diagonal)])?;
            }
            Storage::Rule(Rule::Covariance { .. }) => {
                Circumstance::OtherRules.refuse_named(&[("unlearn", unlearn.is_some())])?;
            }
            _ => {}
        }
        if self.sequence {
            let idle = [("keep_diagonal", keep_diagonal), ("unlearn", unlearn.is_some())];
            Circumstance::Sequence.refuse_named(&idle)?;
        }
        self.scoring().refuse_for_bits()
    }

    pub(super) fn check_for_pairs(&self) -> Result<()> {
        Circumstance::Pairs.refuse_named(&[("sequence", self.sequence)])?;
        self.refuse_alterations(Circumstance::Pairs)?;
        self.scoring().refuse_for_bits()?;
        self.check()
    }

    fn refuse_alterations(&self, circumstance: Circumstance) -> Result<()> {
        circumstance.refuse_named(&[
            ("keep_diagonal", self.alterations.keep_diagonal),
            ("unlearn", self.alterations.unlearn.is_some()),
            ("dilute", self.alterations.dilute.is_some()),
        ])
    }

    pub(super) fn scoring(&self) -> Scoring {
        let beta = if let Storage::Softmax { beta } = self.storage() { beta } else { None };
        Scoring { beta, similarity: self.similarity, separation: self.separation }
    }
}
