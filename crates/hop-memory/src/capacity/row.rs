//! One row of a sweep.

use hop_core::{Separation, Similarity};
use hop_dynamics::analysis::theory::{diluted_overlap, one_step_error, sequence_overlap};
use serde::{Deserialize, Serialize};

/// The result at one point of a sweep. The scores are missing where the rule refuses the load.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// The name of the rule.
    pub rule: String,
    /// Patterns per neuron.
    pub load: f64,
    /// The noise on each cue, as [`RecallSettings::noise`](crate::RecallSettings::noise) has it.
    pub noise: f64,
    /// The temperature.
    pub temperature: f64,
    /// The mean overlap of the end states with their patterns; at a temperature, of the time averages.
    pub mean_overlap: Option<f64>,
    /// The error of that mean. The mean ± 1.96 errors is a 95% interval.
    pub overlap_error: Option<f64>,
    /// The share of cues that ended exactly on their patterns.
    pub exact: Option<f64>,
    /// The error of that share, in the same sense.
    pub exact_error: Option<f64>,
    /// The overlap that theory predicts, if one describes the row's experiment.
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
    /// The share of wrong bits in the end states.
    pub bit_error: Option<f64>,
    /// The share that theory predicts, at zero temperature.
    pub theory_bit_error: Option<f64>,
    /// The theory that describes the row's experiment.
    pub theory_of: Option<Theory>,
    /// The share of high neurons in each pattern, unless they are unbiased.
    pub activity: Option<f64>,
    /// The share of connections that are cut.
    pub dilute: Option<f64>,
    /// The number of dreams.
    pub unlearn: Option<u32>,
    /// The degree of dense memory.
    pub degree: Option<u16>,
    /// The β of dense or real-valued memory, unless it follows from the patterns.
    pub beta: Option<f64>,
    /// The threshold of the covariance rule, unless it follows from the patterns.
    pub theta: Option<f64>,
    /// The similarity of real-valued memory.
    pub similarity: Option<Similarity>,
    /// Its separation.
    pub separation: Option<Separation>,
    /// The standard deviation of normal noise on its cues.
    pub gaussian: Option<f64>,
    /// The limit of each run, if one was given.
    pub sweeps: Option<u64>,
    /// Whether the patterns are a sequence.
    #[serde(default)]
    pub sequence: bool,
    /// Whether the diagonal is kept.
    #[serde(default)]
    pub keep_diagonal: bool,
    /// Whether the directions of a connection are cut independently.
    #[serde(default)]
    pub asymmetric: bool,
    /// How many cues ended with each number of wrong bits, if that was asked for.
    pub histogram: Option<Histogram>,
}

/// A theory of Hebb's rule on unbiased patterns, for runs that start on one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Theory {
    /// The retrieval state of an infinite network, which may be symmetrically diluted.
    Retrieval,
    /// One synchronous step at zero temperature.
    OneStep,
    /// A sequence that has played for long in an infinite network.
    Sequence,
}

/// Pairs of a number of wrong bits and of the cues that had it, in rising order.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "WrittenHistogram")]
pub struct Histogram(pub Vec<[usize; 2]>);

/// A cell of a table holds the list as JSON text.
#[derive(Deserialize)]
#[serde(untagged)]
enum WrittenHistogram {
    List(Vec<[usize; 2]>),
    Text(String),
}

impl TryFrom<WrittenHistogram> for Histogram {
    type Error = serde_json::Error;

    fn try_from(written: WrittenHistogram) -> Result<Self, Self::Error> {
        match written {
            WrittenHistogram::List(list) => Ok(Self(list)),
            WrittenHistogram::Text(text) => serde_json::from_str(&text).map(Self),
        }
    }
}

impl Row {
    /// The overlap that the row's theory predicts for its settings. Change those to draw a curve.
    pub fn predicted_overlap(&self) -> Option<f64> {
        Some(match self.theory_of? {
            Theory::Retrieval => {
                diluted_overlap(self.load, self.temperature, self.dilute.unwrap_or(0.0))
            }
            Theory::OneStep => {
                1.0 - 2.0 * one_step_error(self.neurons, self.patterns, self.keep_diagonal)
            }
            Theory::Sequence => sequence_overlap(self.load, self.temperature),
        })
    }

    /// The share of wrong bits that goes with [`Row::predicted_overlap`], at zero temperature.
    pub fn predicted_bit_error(&self) -> Option<f64> {
        let overlap = self.predicted_overlap().filter(|_| self.temperature == 0.0)?;
        Some((1.0 - overlap) / 2.0)
    }
}
