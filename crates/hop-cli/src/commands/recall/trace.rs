//! Runs over time as a table.

use std::path::Path;

use anyhow::Result;

use super::film::by_size;
use super::{Results, Run};

/// The most neurons that get a column each.
const NEURONS: usize = 32;

pub(super) fn write(results: &Results<impl Run>, path: &Path) -> Result<()> {
    let mut rows = vec![
        ["cue", results.run.clock(), "energy", "nearest", "overlap"].map(String::from).to_vec(),
    ];
    let mut has_neurons = true;
    for (cue, result) in results.rows.iter().enumerate() {
        results.run.replay(cue, &mut |frame| {
            if !frame.is_step {
                return;
            }
            let values = has_neurons.then(frame.values).filter(|values| values.len() <= NEURONS);
            has_neurons = values.is_some();
            let values = values.unwrap_or_default();
            if let [header] = rows.as_mut_slice() {
                header.extend((1..=values.len()).map(|neuron| format!("neuron_{neuron}")));
            }
            let nearest = by_size(&frame.overlaps).first().map(|&pattern| {
                [results.run.labels()[pattern].clone(), frame.overlaps[pattern].to_string()]
            });
            let mut row =
                vec![result.cue.clone(), frame.time.to_string(), frame.energy.to_string()];
            row.extend(nearest.unwrap_or_default());
            row.extend(
                values
                    .iter()
                    .map(|value| if value.is_nan() { "?".into() } else { value.to_string() }),
            );
            rows.push(row);
        })?;
    }
    Ok(hop_io::write_csv(path, rows)?)
}
