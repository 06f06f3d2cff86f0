//! What puts both sides on equal terms: one core, and values that hop computes from their states.

use anyhow::Result;
use hop_opt::State;
use hop_opt::quadratic::Model;
use serde::Deserialize;
use serde_json::Value;

use crate::bench::timing::timed;

/// The result of some work on one thread, and its seconds.
pub(super) fn on_one_core<T: Send>(
    work: impl FnOnce() -> hop_opt::Result<T> + Send,
) -> Result<(T, f64)> {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    one_thread.install(|| timed(|| Ok(work()?)))
}

/// The values of a list of states that the peer printed.
pub(super) fn values_of(model: &Model, states: &Value) -> Result<Vec<f64>> {
    Vec::<State>::deserialize(states)?.iter().map(|state| Ok(model.value(state)?)).collect()
}

pub(super) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
