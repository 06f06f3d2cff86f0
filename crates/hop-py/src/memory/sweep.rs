//! Sweeps over the load.

use hop_memory::capacity::{Row, Shard, Sweep, merge};
use hop_memory::{Constants, Storage};
use pyo3::prelude::*;

use super::settings::updates;
use crate::drawing::Drawing;
use crate::error::Result;
use crate::job::Job;
use crate::keywords::Keywords;
use crate::outputs::Plain;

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
    let names: Vec<String> = keywords.or_default("rule")?;
    let rules = names.iter().map(|name| Storage::named(name, Constants::default()));
    let defaults = Sweep::default();
    Ok(Sweep {
        rules: rules.collect::<hop_memory::Result<_>>()?,
        neurons: keywords.or_default("neurons")?,
        y_neurons: keywords.get("bam")?,
        loads: keywords.or_default("loads")?,
        patterns: keywords.or_default("patterns")?,
        noises: keywords.or_default("noise")?,
        gaussians: keywords.or_default("gaussian")?,
        temperatures: keywords.or_default("temperature")?,
        activities: keywords.or_default("activity")?,
        dilutions: keywords.or_default("dilute")?,
        asymmetric: keywords.or_default("asymmetric")?,
        dreams: keywords.or_default("unlearn")?,
        unlearn_rate: keywords.get("unlearn_rate")?,
        keep_diagonal: keywords.or_default("keep_diagonal")?,
        sequence: keywords.or_default("sequence")?,
        degrees: keywords.or_default("degree")?,
        betas: keywords.or_default("beta")?,
        thetas: keywords.or_default("theta")?,
        similarities: keywords.or_default("similarity")?,
        separations: keywords.or_default("separation")?,
        sweeps: keywords.or_default("sweeps")?,
        histogram: keywords.or_default("histogram")?,
        trials: keywords.get("trials")?.unwrap_or(defaults.trials),
        updates: updates(keywords)?,
        seed: keywords.or_default("seed")?,
        ..defaults
    })
}
