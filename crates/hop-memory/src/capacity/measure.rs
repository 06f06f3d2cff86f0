//! Running the points of a sweep.

use std::collections::BTreeMap;

use hop_bam::{Bam, Side, SideProbe};
use hop_core::{Coding, Observer, Patterns, Random, Status};
use hop_dynamics::analysis::{GaussianProbe, Score, Trial};
use ndarray::Array2;

use super::grid::Point;
use super::row::{Histogram, Row};
use super::settings::Sweep;
use super::shards::Shard;
use crate::error::Result;
use crate::stages::stage;
use crate::storage::Storage;
use crate::store::{StoreSettings, store_bits, store_reals};

/// The memory that one row of a sweep takes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct RowCost {
    /// The row's rule.
    pub rule: Storage,
    /// The row's load.
    pub load: f64,
    /// About how many bytes it takes.
    pub bytes: u64,
}

impl Sweep {
    /// Measures the rows of a shard, in order.
    ///
    /// If the observer breaks, it returns the rows that are done.
    ///
    /// # Errors
    /// [`Error::NoEffect`](crate::Error::NoEffect) for a setting that no row would heed. Also if a
    /// setting is missing or out of range, or a rule does not apply to a BAM or a sequence.
    pub fn run(&self, shard: Shard, observer: Observer<'_>) -> Result<Vec<Row>> {
        let points = self.points()?;
        let digest = self.digest(&points);
        let indices = shard.indices(points.len());
        let stages = indices.len();
        let mut rows = Vec::new();
        for index in indices {
            let report = stage(observer, rows.len(), stages);
            // A rule that refuses its load runs no cue, and so never calls the observer.
            if report(Status::new(0.0)).is_break() {
                break;
            }
            let point = &points[index];
            let mut row = point.row.clone();
            match point.trials(&report) {
                Ok(sets) => self.add_scores(&mut row, &sets),
                Err(hop_core::Error::FullRank(_)) => {}
                Err(hop_core::Error::Interrupted) => break,
                Err(error) => return Err(error.into()),
            }
            row.theory = row.predicted_overlap();
            row.theory_bit_error = row.predicted_bit_error();
            rows.push(Row { row: index + 1, of: points.len(), sweep: digest.clone(), ..row });
        }
        Ok(rows)
    }

    /// What each row of the whole sweep takes to run.
    ///
    /// # Errors
    /// As for [`Sweep::run`].
    pub fn costs(&self) -> Result<Vec<RowCost>> {
        // Each thread stores patterns of its own.
        let threads = rayon::current_num_threads() as u64;
        let cost = |Point { row, store, .. }: &Point| {
            let neurons = row.neurons.saturating_add(row.y_neurons.unwrap_or(0));
            let bytes = store.bytes_needed(row.patterns, neurons).saturating_mul(threads);
            RowCost { rule: store.storage(), load: row.load, bytes }
        };
        Ok(self.points()?.iter().map(cost).collect())
    }

    /// Whether a row is from a sweep with exactly these settings.
    pub fn made(&self, row: &Row) -> bool {
        self.points().is_ok_and(|points| self.digest(&points) == row.sweep)
    }

    /// The letter keeps a spreadsheet from reading the digest as a number.
    fn digest(&self, points: &[Point]) -> String {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&[self.histogram.into()]);
        for point in points {
            hasher.update(&serde_json::to_vec(point).expect("a point holds only plain data"));
        }
        format!("s{:08x}", hasher.finalize())
    }

    fn add_scores(&self, row: &mut Row, sets: &[Vec<Trial>]) {
        let score = Score::of_sets(sets);
        row.mean_overlap = Some(score.mean_overlap);
        row.overlap_error = Some(score.overlap_error);
        row.exact = Some(score.exact);
        row.exact_error = Some(score.exact_error);
        row.bit_error = score.bit_error;
        if self.histogram && score.bit_error.is_some() {
            let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
            for wrong_bits in sets.iter().flatten().filter_map(|trial| trial.wrong_bits) {
                *counts.entry(wrong_bits).or_default() += 1;
            }
            row.histogram = Some(Histogram(counts.into_iter().map(Into::into).collect()));
        }
    }
}

impl Point {
    fn trials(&self, observer: Observer<'_>) -> hop_core::Result<Vec<Vec<Trial>>> {
        let Self { row, store, cell } = self;
        let bits = |neurons, random: &mut Random| match row.activity {
            Some(activity) => Patterns::random_sparse(row.patterns, neurons, activity, random),
            None => Patterns::random(row.patterns, neurons, random),
        };
        let reals = |random: &mut Random| {
            let shape = (row.patterns, row.neurons);
            store_reals(Array2::from_shape_simple_fn(shape, || random.normal() as f32), store)
        };
        if let Some(y_neurons) = row.y_neurons {
            cell.trials_with(observer, |random, _| {
                let x = bits(row.neurons, random)?;
                let bam = Bam::store(x, bits(y_neurons, random)?, cell.rule, Coding::Bipolar)?;
                Ok(SideProbe { bam, side: Side::X })
            })
        } else if row.gaussian.is_some() {
            cell.trials_with(observer, |random, _| reals(random).map(GaussianProbe))
        } else if row.similarity.is_some() {
            cell.trials_with(observer, |random, _| reals(random))
        } else {
            cell.trials_with(observer, |random, observer| {
                let patterns = bits(row.neurons, random)?;
                let settings = StoreSettings { seed: random.bits(), ..*store };
                Ok(store_bits(patterns, &settings, observer)?.0)
            })
        }
    }
}
