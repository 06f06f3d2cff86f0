//! The rows of a sweep, as CSV, and the merging of shards.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use hop_core::Rule;
use hop_dynamics::analysis::Score;
use hop_dynamics::analysis::capacity::Cell;
use hop_dynamics::analysis::theory::hebb_overlap;
use hop_io::MemoryLimit;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One cell's result. The scores are missing where the rule refuses the load.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Row {
    pub rule: String,
    pub load: f64,
    pub noise: f64,
    pub temperature: f64,
    pub mean_overlap: Option<f64>,
    pub overlap_error: Option<f64>,
    pub exact: Option<f64>,
    pub exact_error: Option<f64>,
    pub theory: Option<f64>,
    pub neurons: usize,
    pub y_neurons: Option<usize>,
    pub patterns: usize,
    pub trials: usize,
    /// The row's number from 1, the number of rows, and a digest of all settings: what merging needs.
    pub row: usize,
    pub of: usize,
    pub sweep: String,
}

impl Row {
    pub fn new(
        cell: &Cell,
        y_neurons: Option<usize>,
        score: Option<Score>,
        (index, of): (usize, usize),
        sweep: &str,
    ) -> Self {
        let &Cell { rule, neurons, load, noise, trials, settings } = cell;
        Self {
            rule: rule.to_string(),
            load,
            noise,
            temperature: settings.temperature,
            mean_overlap: score.map(|score| score.mean_overlap),
            overlap_error: score.map(|score| score.overlap_error),
            exact: score.map(|score| score.exact),
            exact_error: score.map(|score| score.exact_error),
            theory: (rule == Rule::Hebb && y_neurons.is_none())
                .then(|| hebb_overlap(load, settings.temperature)),
            neurons,
            y_neurons,
            patterns: cell.patterns(),
            trials,
            row: index + 1,
            of,
            sweep: sweep.into(),
        }
    }
}

/// The letter keeps a spreadsheet from reading the digest as a number.
pub fn sweep_name(cells: &[Cell], y_neurons: Option<usize>) -> Result<String> {
    Ok(format!("s{:08x}", crc32fast::hash(&serde_json::to_vec(&(cells, y_neurons))?)))
}

pub fn write(path: &Path, rows: &[Row]) -> Result<()> {
    let fields = |row: &Row| serde_json::json!(row).as_object().cloned().unwrap_or_default();
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    };
    let header = fields(&Row::default()).keys().cloned().collect();
    Ok(hop_io::write_csv(
        path,
        [header].into_iter().chain(rows.iter().map(|row| fields(row).values().map(cell).collect())),
    )?)
}

pub fn merge(paths: &[PathBuf], limit: MemoryLimit) -> Result<Vec<Row>> {
    let mut merged: BTreeMap<usize, Row> = BTreeMap::new();
    for path in &hop_io::patterns::files(paths)? {
        for row in hop_io::read_records::<Row>(path, limit)? {
            let same_sweep = merged.values().next().is_none_or(|first| first.sweep == row.sweep);
            ensure!(
                same_sweep,
                "{}: this shard is from another sweep; all shards need the same flags and seed",
                path.display()
            );
            merged.insert(row.row, row);
        }
    }
    let Some(total) = merged.values().next().map(|row| row.of) else {
        bail!("the shards hold no rows")
    };
    if let Some(missing) = (1..=total).find(|row| !merged.contains_key(row)) {
        bail!(
            "a shard is missing or unfinished: there are {} of {total} rows, and row {missing} is not among them",
            merged.len()
        );
    }
    Ok(merged.into_values().collect())
}
