//! The time of a call. The shortest of several runs is the one least disturbed by other programs.

use std::time::Instant;

use anyhow::Result;

/// Work that takes longer than this in seconds is run twice, and quicker work five times.
const LONG_WORK: f64 = 0.5;

/// The result of some work and its shortest time, by the same rule as the peers'.
pub(super) fn best_time<T>(mut work: impl FnMut() -> Result<T>) -> Result<(T, f64)> {
    let (_, first) = timed(&mut work)?;
    let (result, shortest) = shortest_time(if first > LONG_WORK { 1 } else { 4 }, work)?;
    Ok((result, shortest.min(first)))
}

/// The result of the last run, and the seconds of the quickest.
pub(super) fn shortest_time<T>(
    runs: usize,
    mut work: impl FnMut() -> Result<T>,
) -> Result<(T, f64)> {
    let mut shortest = f64::INFINITY;
    // Each result is dropped before the next run, so that it does not add to the peak memory.
    for _ in 1..runs {
        let (_, seconds) = timed(&mut work)?;
        shortest = shortest.min(seconds);
    }
    let (result, seconds) = timed(work)?;
    Ok((result, shortest.min(seconds)))
}

/// The result of one run, and its seconds.
pub(super) fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = Instant::now();
    let result = work()?;
    Ok((result, start.elapsed().as_secs_f64()))
}
