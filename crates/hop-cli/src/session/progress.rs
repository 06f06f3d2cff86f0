//! The observer of every long call: it moves the progress bar, and passes on Ctrl-C.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use hop_core::Status;
use indicatif::{ProgressBar, ProgressStyle};

use super::interrupt;
use crate::text::number;

/// The positions of the bar: ten for each percent that it prints.
const BAR_POSITIONS: u64 = 1000;

/// The time before the bar appears, so that a quick job does not flicker.
const BAR_DELAY: Duration = Duration::from_millis(100);

/// What a long call has to show if it is cut short.
#[derive(Clone, Copy, PartialEq)]
pub enum Job {
    /// Nothing, so Ctrl-C ends the program.
    Whole,
    /// The parts that are finished. Ctrl-C stops the call, and the command goes on.
    Parts,
    /// Its best so far, whose value the bar shows. Ctrl-C acts as for parts.
    Search { value_name: &'static str },
}

/// A job under way. Its bar is shown only on a terminal, and is cleared when this is dropped.
pub(super) struct Progress {
    job: Job,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub(super) fn start(job: Job, is_quiet: bool) -> Self {
        if job != Job::Whole {
            interrupt::defer();
        }
        let is_shown = !is_quiet && io::stderr().is_terminal();
        Self { job, bar: is_shown.then(new_bar) }
    }

    pub(super) fn observe(&self, status: Status<'_>) -> ControlFlow<()> {
        if let Some(bar) = &self.bar {
            self.draw(bar, status);
        }
        if interrupt::was_pressed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn draw(&self, bar: &ProgressBar, status: Status<'_>) {
        let position = (status.fraction * BAR_POSITIONS as f64) as u64;
        // At the start it is redrawn anyway, so that a very long job shows signs of life.
        let is_unmoved = position > 0 && position == bar.position();
        if is_unmoved || bar.elapsed() < BAR_DELAY {
            return;
        }
        bar.set_position(position);
        if let Job::Search { value_name } = self.job
            && let Some(best) = status.best
        {
            bar.set_message(format!("best {value_name} {}", number(best)));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}%  {elapsed}  {msg}");
    ProgressBar::new(BAR_POSITIONS).with_style(style.expect("the template is well formed"))
}

/// Runs some work, and returns its result with the seconds that it took.
pub fn timed<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<(T, f64), E> {
    let start = Instant::now();
    let result = work()?;
    Ok((result, start.elapsed().as_secs_f64()))
}
