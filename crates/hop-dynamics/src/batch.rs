//! Independent runs in parallel, under one observer.

use std::ops::Range;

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

/// [`run_batch`] for tasks that gain from being run together, in groups of up to `group_size`.
///
/// The groups are even, and every thread gets as many. So a task's result must not depend on its
/// group. `run_group` tells the counter of each task that it finishes.
pub(crate) fn run_in_groups<T: Send>(
    tasks: usize,
    group_size: usize,
    observer: Observer<'_>,
    run_group: impl Fn(Range<usize>, &TaskCounter<'_>) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    let counter = TaskCounter::new(tasks, observer);
    if tasks == 1 {
        // Asking rayon for its threads would cost as much as a tiny run.
        return run_group(0..1, &counter);
    }
    let groups = tasks.div_ceil(group_size.max(1));
    let groups = groups.next_multiple_of(rayon::current_num_threads()).min(tasks);
    let first_task = |group: usize| group * (tasks / groups) + group.min(tasks % groups);
    let run = |group| run_group(first_task(group)..first_task(group + 1), &counter);
    let results: Vec<Vec<T>> = (0..groups).into_par_iter().map(run).collect::<Result<_>>()?;
    Ok(results.into_iter().flatten().collect())
}
