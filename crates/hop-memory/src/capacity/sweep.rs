//! The grid of a sweep, and running it.

use hop_bam::{Bam, Side, SideProbe};
use hop_core::{Budget, Coding, Observer, Patterns, Rule, Status, check};
use hop_dynamics::analysis::Score;
use hop_dynamics::analysis::capacity::Cell;
use hop_dynamics::analysis::theory::hebb_overlap;
use serde::{Deserialize, Serialize};

use super::row::Row;
use super::shards::Shard;
use crate::error::{Error, Result};
use crate::stages::stage;
use crate::updates::Updates;

/// The most rows in a sweep. More are surely a mistyped range, and would fill memory.
const MAX_ROWS: usize = 1_000_000;

/// The default number of cues for a row, which gives shares in steps of 1%.
const DEFAULT_TRIALS: usize = 100;

/// The settings of a sweep. The neurons and the loads have no default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sweep {
    /// The rules to compare; Hebb's by default.
    pub rules: Vec<Rule>,
    /// The number of neurons; for a BAM, those of X.
    pub neurons: usize,
    /// Measure a BAM, with this many neurons in Y.
    pub y_neurons: Option<usize>,
    /// Patterns per neuron.
    pub loads: Vec<f64>,
    /// The shares of bits flipped in the cues; 0 by default.
    pub noises: Vec<f64>,
    /// The temperatures; by default that of `updates`, or else 0.
    pub temperatures: Vec<f64>,
    /// The cues for each row; 100 by default.
    pub trials: usize,
    /// How neurons are updated.
    pub updates: Updates,
    /// The limit of each run.
    pub budget: Budget,
    /// The seed of the patterns, the noise and the updates.
    pub seed: u64,
}

/// The memory that one row of a sweep takes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct RowCost {
    /// The row's rule.
    pub rule: Rule,
    /// The row's load.
    pub load: f64,
    /// About how many bytes it takes.
    pub bytes: u64,
}

impl Default for Sweep {
    fn default() -> Self {
        Self {
            rules: vec![Rule::Hebb],
            neurons: 0,
            y_neurons: None,
            loads: Vec::new(),
            noises: vec![0.0],
            temperatures: Vec::new(),
            trials: DEFAULT_TRIALS,
            updates: Updates::default(),
            budget: Budget::Auto,
            seed: 0,
        }
    }
}

impl Sweep {
    /// Measures the rows of a shard, in order.
    ///
    /// If the observer breaks, it returns the rows that are done.
    ///
    /// # Errors
    /// [`Error::NoEffect`] for a setting that no row would heed. Also if a setting is out of range,
    /// a list is empty, or a rule does not apply to a BAM.
    pub fn run(&self, shard: Shard, observer: Observer<'_>) -> Result<Vec<Row>> {
        let cells = self.cells()?;
        let digest = digest(&cells, self.y_neurons);
        let indices = shard.indices(cells.len());
        let stages = indices.len();
        let mut rows = Vec::new();
        for index in indices {
            let report = stage(observer, rows.len(), stages);
            // A rule that refuses its load runs no cue, and so never calls the observer.
            if report(Status::new(0.0)).is_break() {
                break;
            }
            let score = match self.measure(&cells[index], &report) {
                Ok(score) => Some(score),
                Err(hop_core::Error::FullRank(_)) => None,
                Err(hop_core::Error::Interrupted) => break,
                Err(error) => return Err(error.into()),
            };
            let row = self.row(&cells[index], score);
            rows.push(Row { row: index + 1, of: cells.len(), sweep: digest.clone(), ..row });
        }
        Ok(rows)
    }

    /// What each row of the whole sweep takes to run.
    ///
    /// # Errors
    /// As for [`Sweep::run`].
    pub fn costs(&self) -> Result<Vec<RowCost>> {
        let neurons = self.neurons.saturating_add(self.y_neurons.unwrap_or(0));
        // Each thread stores patterns of its own.
        let threads = rayon::current_num_threads() as u64;
        let cost = |cell: &Cell| RowCost {
            rule: cell.rule,
            load: cell.load,
            bytes: cell.rule.bytes_needed(cell.patterns(), neurons).saturating_mul(threads),
        };
        Ok(self.cells()?.iter().map(cost).collect())
    }

    /// Whether a row is from a sweep with exactly these settings.
    pub fn made(&self, row: &Row) -> bool {
        self.cells().is_ok_and(|cells| digest(&cells, self.y_neurons) == row.sweep)
    }

    /// The points of the grid, with the load changing fastest and the rule slowest.
    fn cells(&self) -> Result<Vec<Cell>> {
        let temperatures = self.checked_temperatures()?;
        let lengths = [self.rules.len(), temperatures.len(), self.noises.len(), self.loads.len()];
        let count = lengths.into_iter().fold(1, usize::saturating_mul);
        check::that(count > 0, "a sweep needs at least one rule, one load and one noise")?;
        check::at_most("rows in a sweep", count, MAX_ROWS)?;
        self.check_updates(&temperatures)?;

        let mut cells = Vec::with_capacity(count);
        for &rule in &self.rules {
            for &temperature in &temperatures {
                let updates = Updates { temperature: Some(temperature), ..self.updates };
                let settings = updates.discrete(self.budget, self.seed)?;
                for &noise in &self.noises {
                    for &load in &self.loads {
                        let cell = Cell {
                            rule,
                            neurons: self.neurons,
                            load,
                            noise,
                            trials: self.trials,
                            settings,
                        };
                        cell.check()?;
                        cells.push(cell);
                    }
                }
            }
        }
        Ok(cells)
    }

    fn checked_temperatures(&self) -> Result<Vec<f64>> {
        match (self.temperatures.as_slice(), self.updates.temperature) {
            ([], temperature) => Ok(vec![temperature.unwrap_or(0.0)]),
            (temperatures, None) => Ok(temperatures.to_vec()),
            (_, Some(_)) => Err(Error::invalid("give one temperature or a list of them, not both")),
        }
    }

    /// A choice is refused only if every row would ignore it.
    fn check_updates(&self, temperatures: &[f64]) -> Result<()> {
        let coldest = temperatures.iter().copied().reduce(f64::min);
        let updates = Updates { temperature: coldest, ..self.updates };
        if self.y_neurons.is_none() {
            return updates.check();
        }
        if let Some(rule) =
            self.rules.iter().find(|rule| !matches!(rule, Rule::Hebb | Rule::Dense(_)))
        {
            return Err(hop_core::Error::NotForPairs(rule.to_string()).into());
        }
        if self.rules.iter().all(|&rule| rule == Rule::Hebb) {
            updates.check_for_hebbian_bam()
        } else {
            updates.check()
        }
    }

    fn measure(&self, cell: &Cell, observer: Observer<'_>) -> hop_core::Result<Score> {
        let Some(y_neurons) = self.y_neurons else { return cell.measure(observer) };
        cell.measure_with(observer, |random, _| {
            let x = Patterns::random(cell.patterns(), cell.neurons, random)?;
            let y = Patterns::random(cell.patterns(), y_neurons, random)?;
            Ok(SideProbe { bam: Bam::store(x, y, cell.rule, Coding::Bipolar)?, side: Side::X })
        })
    }

    /// A cell's row, without its place in the sweep.
    fn row(&self, cell: &Cell, score: Option<Score>) -> Row {
        let temperature = cell.settings.temperature;
        let has_theory = cell.rule == Rule::Hebb && self.y_neurons.is_none();
        Row {
            rule: cell.rule.to_string(),
            load: cell.load,
            noise: cell.noise,
            temperature,
            mean_overlap: score.map(|score| score.mean_overlap),
            overlap_error: score.map(|score| score.overlap_error),
            exact: score.map(|score| score.exact),
            exact_error: score.map(|score| score.exact_error),
            theory: has_theory.then(|| hebb_overlap(cell.load, temperature)),
            neurons: cell.neurons,
            y_neurons: self.y_neurons,
            patterns: cell.patterns(),
            trials: cell.trials,
            ..Row::default()
        }
    }
}

/// The letter keeps a spreadsheet from reading the digest as a number.
fn digest(cells: &[Cell], y_neurons: Option<usize>) -> String {
    let settings = serde_json::to_vec(&(cells, y_neurons)).expect("cells hold only plain data");
    format!("s{:08x}", crc32fast::hash(&settings))
}
