//! Whole runs as NumPy arrays.

use std::path::Path;

use hop_memory::Traces;
use ndarray::{ArrayViewD, Axis};

use crate::error::Result;
use crate::npy;
use crate::paths::extension;

/// Writes `.npz` with `states`, `overlaps`, `energies` and `times`, or else the states as `.npy`.
///
/// The axes are the cue, the step, and the neuron or pattern. A single cue has no axis.
///
/// # Errors
/// If the file cannot be written.
pub fn write_traces(path: &Path, traces: &Traces) -> Result<()> {
    fn squeezed(array: ArrayViewD<'_, f64>) -> ArrayViewD<'_, f64> {
        if array.len_of(Axis(0)) == 1 { array.index_axis_move(Axis(0), 0) } else { array }
    }
    let states = squeezed(traces.states.view().into_dyn());
    if extension(path) != "npz" {
        return npy::write(path, &states);
    }
    let arrays = [
        ("states", states),
        ("overlaps", squeezed(traces.overlaps.view().into_dyn())),
        ("energies", squeezed(traces.energies.view().into_dyn())),
        ("times", squeezed(traces.times.view().into_dyn())),
    ];
    npy::write_archive(path, &arrays)
}
