//! Runs over time as a table.

use std::path::Path;

use anyhow::Result;
use hop_memory::Frame;
use hop_plot::recall::Results;

/// The most neurons that get a column each. A wider table could not be read.
const MAX_NEURON_COLUMNS: usize = 32;

/// Only one cue's rows are held at a time.
pub(super) fn write(results: &Results<'_>, path: &Path) -> Result<()> {
    let neurons = results.batch.neurons();
    let has_neurons = neurons <= MAX_NEURON_COLUMNS;
    let mut header =
        ["cue", results.clock(), "energy", "nearest", "overlap"].map(String::from).to_vec();
    if has_neurons {
        header.extend((1..=neurons).map(|neuron| format!("neuron_{neuron}")));
    }
    let rows_of = |cue: usize| {
        let step =
            |now: &Frame<'_>| (!now.is_inside_sweep()).then(|| row(results, cue, now, has_neurons));
        results.replay(cue, step).into_iter().flatten()
    };
    let rows = (0..results.ends().len()).flat_map(rows_of);
    Ok(hop_io::write_csv(path, std::iter::once(header).chain(rows))?)
}

fn row(results: &Results<'_>, cue: usize, now: &Frame<'_>, has_neurons: bool) -> Vec<String> {
    let mut row =
        vec![results.ends()[cue].cue.clone(), now.time().to_string(), now.energy().to_string()];
    match now.nearest().first() {
        Some(nearest) => {
            row.push(results.pattern_labels()[nearest.pattern].clone());
            row.push(nearest.overlap.to_string());
        }
        None => row.extend([String::new(), String::new()]),
    }
    if has_neurons {
        let cell = |value: f64| if value.is_nan() { "?".into() } else { value.to_string() };
        row.extend(now.values().into_iter().map(cell));
    }
    row
}
