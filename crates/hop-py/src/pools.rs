//! Threads for the libraries' parallel work.
//!
//! rayon's global pool is never used, since its threads are missing in a forked process, as under
//! `multiprocessing`. Each running call has a pool of its own, so none waits for another's work.

use std::cell::OnceCell;
use std::process;
use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::Python;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// The most pools that are kept for later calls.
const MOST_IDLE: usize = 4;

static IDLE: Mutex<Vec<Pool>> = Mutex::new(Vec::new());

thread_local! {
    static OWN_THREAD: OnceCell<ThreadPool> = const { OnceCell::new() };
}

pub struct Pool {
    pub threads: ThreadPool,
    /// The number of threads that was asked for, where 0 stands for one on each core.
    size: usize,
    process: u32,
}

impl Pool {
    /// An idle pool of this size, or else a new one.
    pub fn take(py: Python<'_>, size: usize) -> Result<Self, ThreadPoolBuildError> {
        let process = process::id();
        let mut idle = idle(py);
        // Dropping a parent's pool would signal to threads that this process does not have.
        idle.extract_if(.., |pool| pool.process != process).for_each(std::mem::forget);
        if let Some(place) = idle.iter().rposition(|pool| pool.size == size) {
            return Ok(idle.remove(place));
        }
        Ok(Self { threads: ThreadPoolBuilder::new().num_threads(size).build()?, size, process })
    }

    pub fn put_back(self, py: Python<'_>) {
        let mut idle = idle(py);
        if idle.len() == MOST_IDLE {
            idle.remove(0);
        }
        idle.push(self);
    }
}

/// The list is locked only under the GIL, so that no fork finds it locked.
fn idle(_: Python<'_>) -> MutexGuard<'static, Vec<Pool>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes the calling thread a pool of one, so that what it does outside any other pool stays on it.
pub fn keep_work_on_this_thread() {
    let build = || ThreadPoolBuilder::new().num_threads(1).use_current_thread().build();
    OWN_THREAD.with(|pool| {
        pool.get_or_init(|| build().expect("a Python thread is in no pool, and none is started"));
    });
}
