//! Runs over time, as a table or as arrays.

use std::path::Path;

use anyhow::Result;
use hop_memory::{Frame, MemoryLimit};
use hop_plot::recall::Results;

/// The most neurons that get a column each unless all are asked for. A wider table could not be read.
const MAX_NEURON_COLUMNS: usize = 32;

/// The columns that a table has beside its usual five.
#[derive(Clone, Copy)]
struct Columns {
    overlaps: bool,
    neurons: bool,
}

pub(super) fn is_array(path: &Path) -> bool {
    matches!(hop_io::extension(path).as_str(), "npy" | "npz")
}

/// Of a table, only one cue's rows are held at a time.
pub(super) fn write(
    results: &Results<'_>,
    path: &Path,
    is_full: bool,
    limit: MemoryLimit,
) -> Result<()> {
    if is_array(path) {
        limit.allow("this trace", results.batch.bytes_to_trace(&results.recalled))?;
        return Ok(hop_io::write_traces(path, &results.batch.traces()?)?);
    }
    let neurons = results.batch.neurons();
    let columns = Columns { overlaps: is_full, neurons: is_full || neurons <= MAX_NEURON_COLUMNS };
    let mut header =
        ["cue", results.clock(), "energy", "nearest", "overlap"].map(String::from).to_vec();
    if columns.overlaps {
        header.extend(results.pattern_labels().iter().map(|label| format!("overlap_{label}")));
    }
    if columns.neurons {
        header.extend((1..=neurons).map(|neuron| format!("neuron_{neuron}")));
    }
    let rows_of = |cue: usize| {
        let step =
            |now: &Frame<'_>| (!now.is_inside_sweep()).then(|| row(results, cue, now, columns));
        results.replay(cue, step).into_iter().flatten()
    };
    let rows = (0..results.ends().len()).flat_map(rows_of);
    Ok(hop_io::write_csv(path, std::iter::once(header).chain(rows))?)
}

fn row(results: &Results<'_>, cue: usize, now: &Frame<'_>, columns: Columns) -> Vec<String> {
    let mut row =
        vec![results.ends()[cue].cue.clone(), now.time().to_string(), now.energy().to_string()];
    match now.nearest().first() {
        Some(nearest) => {
            row.push(results.pattern_labels()[nearest.pattern].clone());
            row.push(nearest.overlap.to_string());
        }
        None => row.extend([String::new(), String::new()]),
    }
    if columns.overlaps {
        row.extend(now.overlaps().iter().map(f64::to_string));
    }
    if columns.neurons {
        let cell = |value: f64| if value.is_nan() { "?".into() } else { value.to_string() };
        row.extend(now.values().into_iter().map(cell));
    }
    row
}
