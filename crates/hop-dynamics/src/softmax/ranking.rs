//! The patterns that are most like each of many states.

use hop_core::{Observer, Result, Share, SoftmaxMemory};
use ndarray::ArrayView1;

use super::tiles::in_tiles;

/// [`SoftmaxMemory::rank_all`] in parallel. The observer is told the share of states that are done.
///
/// # Errors
/// [`Error::Interrupted`](hop_core::Error::Interrupted) if the observer breaks, and as for that.
pub fn rank_batch(
    memory: &SoftmaxMemory,
    states: &[ArrayView1<'_, f32>],
    count: usize,
    observer: Observer<'_>,
) -> Result<Vec<Vec<Share>>> {
    in_tiles(memory, states, observer, |tile, _| memory.rank_all(tile, count))
}
