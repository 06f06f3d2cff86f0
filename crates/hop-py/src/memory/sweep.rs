//! Sweeps over the load.

use anyhow::anyhow;
use hop_memory::Storage;
use hop_memory::capacity::{Row, Shard, Sweep, merge};
use pyo3::prelude::*;

use super::settings::{storage, updates};
use crate::arrays::Plain;
use crate::drawing::Drawing;
use crate::error::Result;
use crate::job::Job;
use crate::keywords::Keywords;

#[pyfunction]
pub fn capacity(keywords: Keywords<'_>) -> Result<(Plain<Vec<Row>>, Drawing)> {
    let job = Job::from(&keywords)?;
    let sweep = sweep(&keywords)?;
    let shard = keywords.parse("shard")?.unwrap_or(Shard::new(1, 1)?);
    for cost in sweep.costs()? {
        job.limit.allow(&format!("{} at load {}", cost.rule, cost.load), cost.bytes)?;
    }
    Ok(with_drawing(job.run(move |observer| Ok(sweep.run(shard, observer)?))?))
}

#[pyfunction]
pub fn merge_capacity(shards: &Bound<'_, PyAny>) -> Result<(Plain<Vec<Row>>, Drawing)> {
    let shards: Vec<Vec<Row>> = pythonize::depythonize(shards)?;
    Ok(with_drawing(merge(shards)?))
}

fn with_drawing(rows: Vec<Row>) -> (Plain<Vec<Row>>, Drawing) {
    (Plain(rows.clone()), Drawing::new(move || Ok(hop_plot::capacity::figure(&rows))))
}

fn sweep(keywords: &Keywords<'_>) -> Result<Sweep> {
    let defaults = Sweep::default();
    let mut rules = Vec::new();
    for name in keywords.or_default::<Vec<String>>("rule")? {
        let Storage::Rule(rule) = storage(&name, keywords)? else {
            return Err(anyhow!("rule").into());
        };
        rules.push(rule);
    }
    Ok(Sweep {
        rules,
        neurons: keywords.or_default("neurons")?,
        y_neurons: keywords.get("bam")?,
        loads: keywords.or_default("loads")?,
        noises: keywords.get("noise")?.unwrap_or(defaults.noises),
        temperatures: keywords.get("temperature")?.unwrap_or(defaults.temperatures),
        trials: keywords.get("trials")?.unwrap_or(defaults.trials),
        updates: updates(keywords)?,
        budget: keywords.budget("sweeps")?,
        seed: keywords.or_default("seed")?,
    })
}
