//! One row of a sweep.

use serde::{Deserialize, Serialize};

/// The result at one point of a sweep. The scores are missing where the rule refuses the load.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// The name of the rule.
    pub rule: String,
    /// Patterns per neuron.
    pub load: f64,
    /// The share of bits flipped in each cue.
    pub noise: f64,
    /// The temperature.
    pub temperature: f64,
    /// The mean overlap of the end states with their patterns.
    pub mean_overlap: Option<f64>,
    /// The error of that mean. The mean ± 1.96 errors is a 95% interval.
    pub overlap_error: Option<f64>,
    /// The share of cues that ended exactly on their patterns.
    pub exact: Option<f64>,
    /// The error of that share, in the same sense.
    pub exact_error: Option<f64>,
    /// The overlap that theory predicts, for Hebb's rule in one layer.
    pub theory: Option<f64>,
    /// The number of neurons; for a BAM, those of X.
    pub neurons: usize,
    /// The neurons of a BAM's Y layer.
    pub y_neurons: Option<usize>,
    /// The number of patterns stored.
    pub patterns: usize,
    /// The number of cues.
    pub trials: usize,
    /// The row's number in the whole sweep, counted from 1.
    pub row: usize,
    /// The number of rows in the whole sweep.
    pub of: usize,
    /// A digest of all the sweep's settings, which tells its shards from those of another.
    pub sweep: String,
}
