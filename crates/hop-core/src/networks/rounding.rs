//! Rounding the weights into each neuron to 13 bits, with a bound on what that loses.

use fearless_simd::Level;
use ndarray::{ArrayView2, ArrayViewMut2};

use crate::kernels::rounded::{BLOCK, LARGEST_WEIGHT, WeightBlock};
use crate::kernels::{self, Sizes};

/// A share of the unit that is added to each bound, to cover the rounding of the bound itself.
const SLACK: f64 = 1e-3;

/// How the weights into one neuron were rounded.
#[derive(Debug, Clone, Copy)]
pub(super) struct Scale {
    pub(super) sizes: Sizes,
    pub(super) unit: f64,
    /// The sum of the sizes of the rounding errors.
    pub(super) error: f64,
    /// The sum of the rounded weights, in units.
    pub(super) total: i32,
}

/// Rounds the rows into some neurons, and writes them as columns of blocks.
pub(super) fn round_band(
    level: Level,
    rows: ArrayView2<'_, f64>,
    mut blocks: ArrayViewMut2<'_, WeightBlock>,
) -> Vec<Scale> {
    // The rows are an odd number of cache lines apart, so that a column of them fits in the cache.
    let stride = rows.ncols().next_multiple_of(64) + 32;
    let mut rounded = vec![0; blocks.ncols() * BLOCK * stride];
    let pairs = rows.outer_iter().zip(rounded.chunks_mut(stride));
    let scales = pairs
        .map(|(row, out)| round_row(level, row.to_slice().expect("rows are in one piece"), out));
    let scales = scales.collect();
    for (source, blocks) in blocks.outer_iter_mut().enumerate() {
        for (block, rows) in blocks.into_iter().zip(rounded.chunks_exact(BLOCK * stride)) {
            *block = WeightBlock::from_fn(|target| rows[target * stride + source]);
        }
    }
    scales
}

fn round_row(level: Level, row: &[f64], out: &mut [i16]) -> Scale {
    let sizes = Sizes::of(level, row);
    let finest_unit = (sizes.largest / f64::from(LARGEST_WEIGHT)).max(f64::MIN_POSITIVE);
    let is_exact = sizes.all_whole && finest_unit <= 1.0;
    let unit = if is_exact { 1.0 } else { finest_unit };
    let error = kernels::round_row(level, row, unit, out);
    Scale {
        sizes,
        unit,
        error: if is_exact { 0.0 } else { error + SLACK * unit },
        total: out.iter().copied().map(i32::from).sum(),
    }
}
