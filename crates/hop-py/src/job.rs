//! Running a library call without the GIL, so that Ctrl-C can end it.

use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use hop_core::{MemoryLimit, Observer, Status, check};
use pyo3::prelude::*;

use crate::error::Result;
use crate::keywords::Keywords;
use crate::pools::{Pool, keep_work_on_this_thread};

/// How often Python may handle its signals. A user cannot tell this from at once.
const PULSE: Duration = Duration::from_millis(20);

/// The most threads. More are surely a mistake, and would take long to start.
const MOST_THREADS: usize = 1024;

/// Up to this many multiplications, a pass takes less time than waking other threads would.
const SMALL_WORK: usize = 1 << 18;

/// Where and within what limits a call works.
#[derive(Clone)]
pub struct Job<'py> {
    py: Python<'py>,
    pub limit: MemoryLimit,
    /// The number of threads, where 0 stands for one on each core.
    threads: usize,
    is_small: bool,
    /// A function that is asked now and then whether a search should end with what it has.
    should_stop: Option<Bound<'py, PyAny>>,
}

impl<'py> Job<'py> {
    /// A job with the default limits.
    pub fn new(py: Python<'py>) -> Self {
        keep_work_on_this_thread();
        Self { py, limit: MemoryLimit::default(), threads: 0, is_small: false, should_stop: None }
    }

    /// A job under the arguments `threads`, `max_memory` and `interrupt_function`.
    pub fn from(keywords: &Keywords<'py>) -> Result<Self> {
        let mut job = Self::new(keywords.py());
        if let Some(threads) = keywords.count("threads")? {
            job.threads = usize::try_from(threads)?;
            check::at_most("threads", job.threads, MOST_THREADS)?;
        }
        if let Some(ByteSize(bytes)) = keywords.parse("max_memory")? {
            job.limit = MemoryLimit(bytes);
        }
        job.should_stop = keywords.object("interrupt_function").cloned();
        Ok(job)
    }

    /// Says about how many multiplications a pass takes. A small job stays on the caller's thread.
    pub fn of_size(&self, work: usize) -> Self {
        Self { is_small: work <= SMALL_WORK, ..self.clone() }
    }

    /// Makes one quick pass over memory that Python owns. It cannot be interrupted.
    pub fn convert<T: Send>(&self, pass: impl FnOnce() -> T + Send) -> Result<T> {
        if self.is_small {
            return Ok(pass());
        }
        let pool = Pool::take(self.py, self.threads)?;
        let converted = self.py.detach(|| pool.threads.install(pass));
        pool.put_back(self.py);
        Ok(converted)
    }

    /// Does some work, and raises any exception of a signal's handler, such as `KeyboardInterrupt`.
    pub fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(Observer<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        if self.is_small { self.run_here(work) } else { self.run_in_pool(work) }
    }

    /// As [`Job::run`], and also gives the seconds that the work took.
    pub fn time<T: Send + 'static>(
        &self,
        work: impl FnOnce(Observer<'_>) -> Result<T> + Send + 'static,
    ) -> Result<(T, f64)> {
        self.run(|observer| {
            let start = Instant::now();
            Ok((work(observer)?, start.elapsed().as_secs_f64()))
        })
    }

    /// The observer is called on the caller's thread, so it can let Python handle its signals.
    fn run_here<T: Send>(&self, work: impl FnOnce(Observer<'_>) -> Result<T> + Send) -> Result<T> {
        let exception = OnceLock::new();
        let last_pulse = Mutex::new(Instant::now());
        let observer = |_: Status<'_>| {
            let mut last_pulse = last_pulse.lock().unwrap_or_else(PoisonError::into_inner);
            if last_pulse.elapsed() > PULSE {
                if let Err(raised) = Python::attach(|py| py.check_signals()) {
                    exception.get_or_init(|| raised);
                }
                *last_pulse = Instant::now();
            }
            break_if(exception.get().is_some())
        };
        let result = self.py.detach(|| work(&observer));
        exception.into_inner().map_or(result, |raised| Err(raised.into()))
    }

    /// After an exception the work is left behind with its pool, and ends at its next checkpoint. So
    /// even a stage that has no checkpoints, such as reading a file, keeps nobody waiting.
    fn run_in_pool<T: Send + 'static>(
        &self,
        work: impl FnOnce(Observer<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let pool = Pool::take(self.py, self.threads)?;
        let cancel = CancelOnDrop::default();
        let is_cancelled = cancel.0.clone();
        let (sender, mut receiver) = mpsc::channel();
        pool.threads.spawn(move || {
            let observer = |_: Status<'_>| break_if(is_cancelled.load(Ordering::Relaxed));
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| work(&observer)));
            // Nobody listens to work that was left behind.
            let _ = sender.send(outcome);
        });
        loop {
            let receiver = &mut receiver;
            match self.py.detach(move || receiver.recv_timeout(PULSE)) {
                Ok(outcome) => {
                    pool.put_back(self.py);
                    return outcome.unwrap_or_else(|payload| panic::resume_unwind(payload));
                }
                Err(RecvTimeoutError::Timeout) => self.py.check_signals()?,
                Err(RecvTimeoutError::Disconnected) => unreachable!("the work always reports"),
            }
            if let Some(should_stop) = &self.should_stop
                && should_stop.call0()?.is_truthy()?
            {
                cancel.now();
            }
        }
    }
}

#[derive(Default)]
struct CancelOnDrop(Arc<AtomicBool>);

impl CancelOnDrop {
    fn now(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.now();
    }
}

fn break_if(is_cancelled: bool) -> ControlFlow<()> {
    if is_cancelled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
