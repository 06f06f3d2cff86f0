//! The mean result of some probes, with its error.

use hop_core::{Result, State};
use ndarray::Array1;
use serde::{Deserialize, Serialize};

/// The normal quantile of a 95% interval, in standard errors.
const NORMAL_QUANTILE: f64 = 1.96;

/// Student's quantiles of a 95% interval, for 1 to 4 degrees of freedom, where the series is poor.
const STUDENT_QUANTILES: [f64; 4] = [12.706, 4.303, 3.182, 2.776];

/// The share of a set's cues that fail together when the set loses a pattern. Cues repeat patterns,
/// and similar patterns fail in pairs. This and the next two were checked by measuring coverage.
const SHARE_LOST_TOGETHER: f64 = 0.1;

/// The overlap that a cue loses when its pattern is lost: near capacity, it ends at about a half.
const OVERLAP_LOST: f64 = 0.5;

/// The error of a count of events when none was seen. By the rule of three, two errors are 3 events.
const UNSEEN_EVENTS: f64 = 1.5;

/// How one probe ended.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// The overlap with the pattern; at a temperature, its time average.
    pub overlap: f64,
    /// Whether the end state is the pattern.
    pub is_exact: bool,
    /// The neurons in which they differ, if they are bits.
    pub wrong_bits: Option<usize>,
    /// All the neurons.
    pub neurons: usize,
}

impl Trial {
    /// Compares an end state with its pattern.
    ///
    /// # Errors
    /// [`Error::Size`](hop_core::Error::Size) if their lengths differ.
    pub fn of_bits(end: &State, pattern: &State) -> Result<Self> {
        Ok(Self {
            overlap: end.overlap(pattern)?,
            is_exact: end == pattern,
            wrong_bits: Some(end.distance(pattern)?),
            neurons: end.len(),
        })
    }
}

/// The results of some probes.
///
/// In a capacity sweep, the errors are widened so that a mean ± 1.96 errors is a 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Score {
    /// The mean overlap with the pattern.
    pub mean_overlap: f64,
    /// The standard error of that mean.
    pub overlap_error: f64,
    /// The share of probes that came back exactly.
    pub exact: f64,
    /// The standard error of that share.
    pub exact_error: f64,
    /// The share of wrong bits in the end states, if they are bits.
    pub bit_error: Option<f64>,
}

impl Score {
    /// Scores independent probes.
    pub(super) fn of(trials: &[Trial]) -> Self {
        let overlaps: Array1<f64> = trials.iter().map(|trial| trial.overlap).collect();
        let hits: Array1<f64> = trials.iter().map(|trial| f64::from(trial.is_exact)).collect();
        let count = trials.len() as f64;
        let error = |values: &Array1<f64>| values.std(0.0) / (count - 1.0).max(1.0).sqrt();
        let wrong_bits: Option<usize> = trials.iter().map(|trial| trial.wrong_bits).sum();
        let neurons: usize = trials.iter().map(|trial| trial.neurons).sum();
        Self {
            mean_overlap: overlaps.sum() / count,
            overlap_error: error(&overlaps),
            exact: hits.sum() / count,
            exact_error: error(&hits),
            bit_error: wrong_bits.map(|wrong| wrong as f64 / neurons as f64),
        }
    }

    /// Scores the probes of several sets of patterns. Cues that share a set are not independent.
    ///
    /// Lost patterns are rare and costly, so a sample that met none has too small a spread. Each
    /// error therefore also allows for a loss that was not seen.
    pub fn of_sets(sets: &[Vec<Trial>]) -> Self {
        let pooled = sets.concat();
        let means = Self::of(&pooled);
        let trials = pooled.len() as f64;
        let trials_per_set = trials / sets.len() as f64;
        let one_loss = (SHARE_LOST_TOGETHER * trials_per_set).max(1.0) / trials;
        let overlap_error = error_between_sets(sets, |trial| trial.overlap - means.mean_overlap);
        let exact_error = error_between_sets(sets, |trial| f64::from(trial.is_exact) - means.exact);
        Self {
            overlap_error: overlap_error.hypot(OVERLAP_LOST * one_loss).min(1.0),
            exact_error: exact_error.hypot(UNSEEN_EVENTS * one_loss).min(1.0),
            ..means
        }
    }
}

/// The cluster-robust standard error of a mean, widened by Student's t for the number of sets.
///
/// `deviation` gives how far the value of one cue is from the mean.
fn error_between_sets(by_set: &[Vec<Trial>], deviation: impl Fn(&Trial) -> f64) -> f64 {
    let sets = by_set.len();
    if sets < 2 {
        return f64::INFINITY;
    }
    let trials: usize = by_set.iter().map(Vec::len).sum();
    let total_deviation = |set: &Vec<Trial>| set.iter().map(&deviation).sum::<f64>();
    let squares: f64 = by_set.iter().map(|set| total_deviation(set).powi(2)).sum();
    let error = (squares * sets as f64 / (sets - 1) as f64).sqrt() / trials as f64;
    error * student_quantile(sets - 1) / NORMAL_QUANTILE
}

/// The half-width of Student's 95% interval: from the table, or else by Fisher's series.
fn student_quantile(degrees_of_freedom: usize) -> f64 {
    if let Some(&quantile) = STUDENT_QUANTILES.get(degrees_of_freedom - 1) {
        return quantile;
    }
    let z = NORMAL_QUANTILE;
    let degrees = degrees_of_freedom as f64;
    let first = (z.powi(3) + z) / 4.0;
    let second = (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / 96.0;
    z + first / degrees + second / degrees.powi(2)
}
