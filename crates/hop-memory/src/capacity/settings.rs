//! The settings of a sweep.

use hop_core::{Budget, Separation, Similarity};
use serde::{Deserialize, Serialize};

use super::variable::Variable;
use crate::storage::Storage;
use crate::updates::Updates;

/// The default number of cues for a row, which gives shares in steps of 1%.
const DEFAULT_TRIALS: usize = 100;

/// The settings of a sweep. The neurons, and the loads or the patterns, have no default.
///
/// There is a row for each combination of the lists' values. A list applies to the rules that have
/// its setting, and is refused if none has.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sweep {
    /// The rules to compare. By default it is the covariance rule if there are activities or
    /// thresholds, softmax if there is a setting of real-valued memory, and otherwise Hebb's.
    pub rules: Vec<Storage>,
    /// The numbers of neurons; for a BAM, those of X.
    pub neurons: Vec<usize>,
    /// Measure a BAM, with this many neurons in Y.
    pub y_neurons: Option<usize>,
    /// Patterns per neuron.
    pub loads: Vec<f64>,
    /// Numbers of patterns, in place of loads.
    pub patterns: Vec<usize>,
    /// The shares of noise in the cues; 0 by default.
    pub noises: Vec<f64>,
    /// Deviations of normal noise on real cues, whose patterns have standard normal entries.
    pub gaussians: Vec<f64>,
    /// The temperatures; by default that of `updates`, or else 0.
    pub temperatures: Vec<f64>,
    /// The exact shares of high neurons. By default patterns are unbiased, but for 0.1 under the
    /// covariance rule.
    pub activities: Vec<f64>,
    /// The shares of connections to cut.
    pub dilutions: Vec<f64>,
    /// Whether the directions of a connection are cut independently.
    pub asymmetric: bool,
    /// The numbers of dreams of unlearning.
    pub dreams: Vec<u32>,
    /// The `ε` of a dream; 0.05 by default.
    pub unlearn_rate: Option<f64>,
    /// Whether the diagonal is kept.
    pub keep_diagonal: bool,
    /// Whether the patterns are a sequence.
    pub sequence: bool,
    /// The degrees of dense memory, in place of the rule's own constant.
    pub degrees: Vec<u16>,
    /// The same for the β of dense or real-valued memory.
    pub betas: Vec<f64>,
    /// The same for the threshold of the covariance rule.
    pub thetas: Vec<f64>,
    /// The similarities of real-valued memory.
    pub similarities: Vec<Similarity>,
    /// Its separations.
    pub separations: Vec<Separation>,
    /// Limits of each run, in place of the budget.
    pub sweeps: Vec<u64>,
    /// Whether each row counts its cues by their number of wrong bits.
    pub histogram: bool,
    /// The cues for each row; 100 by default.
    pub trials: usize,
    /// How neurons are updated.
    pub updates: Updates,
    /// The limit of each run.
    pub budget: Budget,
    /// The seed of the patterns, the noise and the updates.
    pub seed: u64,
}

impl Default for Sweep {
    fn default() -> Self {
        Self {
            rules: Vec::new(),
            neurons: Vec::new(),
            y_neurons: None,
            loads: Vec::new(),
            patterns: Vec::new(),
            noises: Vec::new(),
            gaussians: Vec::new(),
            temperatures: Vec::new(),
            activities: Vec::new(),
            dilutions: Vec::new(),
            asymmetric: false,
            dreams: Vec::new(),
            unlearn_rate: None,
            keep_diagonal: false,
            sequence: false,
            degrees: Vec::new(),
            betas: Vec::new(),
            thetas: Vec::new(),
            similarities: Vec::new(),
            separations: Vec::new(),
            sweeps: Vec::new(),
            histogram: false,
            trials: DEFAULT_TRIALS,
            updates: Updates::default(),
            budget: Budget::Auto,
            seed: 0,
        }
    }
}

impl Sweep {
    /// The list that was given for a setting.
    pub fn list(&self, variable: Variable) -> Vec<f64> {
        let counts = |counts: &[usize]| counts.iter().map(|&count| count as f64).collect();
        match variable {
            Variable::Degree => self.degrees.iter().copied().map(f64::from).collect(),
            Variable::Beta => self.betas.clone(),
            Variable::Theta => self.thetas.clone(),
            Variable::Neurons => counts(&self.neurons),
            Variable::Activity => self.activities.clone(),
            Variable::Dilute => self.dilutions.clone(),
            Variable::Unlearn => self.dreams.iter().copied().map(f64::from).collect(),
            Variable::Sweeps => self.sweeps.iter().map(|&sweeps| sweeps as f64).collect(),
            Variable::Temperature => self.temperatures.clone(),
            Variable::Gaussian => self.gaussians.clone(),
            Variable::Noise => self.noises.clone(),
            Variable::Patterns => counts(&self.patterns),
            Variable::Load => self.loads.clone(),
        }
    }
}
