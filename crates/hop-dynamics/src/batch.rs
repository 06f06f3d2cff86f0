//! Independent runs in parallel, under one observer.

use hop_core::{Observer, Result, TaskCounter};
use rayon::prelude::*;

/// Runs the tasks numbered from 0 up to `tasks` in parallel, and returns their results in order.
///
/// `observer` is told the share of tasks that are done. Each task gets an observer of its own, to
/// pass to its run, which breaks once the batch is cancelled.
///
/// # Errors
/// [`Error::Interrupted`](hop_core::Error::Interrupted) if the observer breaks, or a task's error.
pub fn run_batch<T: Send>(
    tasks: usize,
    observer: Observer<'_>,
    run_task: impl Fn(usize, Observer<'_>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let counter = TaskCounter::new(tasks, observer);
    let run_and_count = |task| {
        let result = run_task(task, &|_| counter.poll())?;
        counter.finish_task()?;
        Ok(result)
    };
    (0..tasks).into_par_iter().map(run_and_count).collect()
}
