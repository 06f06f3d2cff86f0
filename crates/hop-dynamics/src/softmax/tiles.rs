//! Sharing real states among threads.

use hop_core::{Observer, Result, SoftmaxMemory};
use ndarray::ArrayView1;

use crate::batch::run_in_groups;

/// From this many states on, preparing the memory for batches pays.
const SMALLEST_BATCH: usize = 8;

/// The most states in a tile. More would no longer share the second-level cache.
const LARGEST_TILE: usize = 128;

/// The most products of entries in a tile's update, which keeps Ctrl-C prompt.
const TILE_WORK: usize = 1 << 30;

/// Runs states in parallel, in tiles for each of which the patterns are read once.
pub(super) fn in_tiles<T: Send>(
    memory: &SoftmaxMemory,
    states: &[ArrayView1<'_, f32>],
    observer: Observer<'_>,
    run_tile: impl Fn(&[ArrayView1<'_, f32>], Observer<'_>) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    if states.len() >= SMALLEST_BATCH {
        memory.prepare_for_batches();
    }
    let largest = (TILE_WORK / memory.patterns().len()).clamp(SMALLEST_BATCH, LARGEST_TILE);
    run_in_groups(states.len(), largest, observer, |tile, counter| {
        let results = run_tile(&states[tile], &|_| counter.poll())?;
        results.iter().try_for_each(|_| counter.finish_task())?;
        Ok(results)
    })
}
