//! What every command shares: the global flags, printing, progress and Ctrl-C.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use hop_io::MemoryLimit;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::args::Global;

/// Whether the running command has a best result so far, and watches [`INTERRUPTED`].
static WATCHING: AtomicBool = AtomicBool::new(false);
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

const BAR_LENGTH: u64 = 1000;

/// How a command that raised no error ended.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Done = 0,
    NoSolution = 3,
    Interrupted = 130,
}

/// Flags that do not go together, in a way that the parser cannot see.
#[derive(Debug)]
pub struct Usage(pub String);

impl std::fmt::Display for Usage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Refuses any of these flags that was given, since it would be ignored `when` this holds.
pub fn refuse_flags(flags: &[(&str, bool)], when: &str) -> Result<()> {
    match flags.iter().find(|(_, given)| *given) {
        Some((flag, _)) => bail!(Usage(format!("{flag} has no effect {when}"))),
        None => Ok(()),
    }
}

/// A command's result in both forms; only the one that is printed is built.
pub trait Report {
    fn text(&self) -> String;
    fn json(&self) -> impl Serialize;
}

impl Report for (String, serde_json::Value) {
    fn text(&self) -> String {
        self.0.clone()
    }

    fn json(&self) -> impl Serialize {
        &self.1
    }
}

pub struct Session(Global);

impl Session {
    pub fn start(global: Global) -> Result<Self> {
        if let Some(threads) = global.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) || !WATCHING.load(Ordering::Relaxed) {
                let _ =
                    writeln!(io::stderr(), "interrupted; each output is either whole or as it was");
                let _no_more_writes = hop_io::abandon_writes();
                std::process::exit(Exit::Interrupted as i32);
            }
        })?;
        Ok(Self(global))
    }

    pub fn seed(&self) -> u64 {
        self.0.seed
    }

    pub fn memory_limit(&self) -> MemoryLimit {
        MemoryLimit(self.0.max_memory.as_u64())
    }

    /// Prints a report, as JSON or as text.
    pub fn report(&self, report: &impl Report) -> Result<Exit> {
        if self.0.json {
            print(&[serde_json::to_vec(&report.json())?, b"\n".into()].concat())?;
        } else if !self.0.quiet {
            print(report.text().as_bytes())?;
        }
        Ok(if interrupted() { Exit::Interrupted } else { Exit::Done })
    }

    /// Starts a long job that can stop early: from now on, Ctrl-C only asks it to.
    pub fn progress(&self) -> Progress {
        WATCHING.store(true, Ordering::Relaxed);
        if self.0.quiet || !io::stderr().is_terminal() {
            return Progress(ProgressBar::hidden());
        }
        let style = ProgressStyle::with_template("{bar:30} {percent:>3}%  {elapsed}  {msg}");
        Progress(
            ProgressBar::new(BAR_LENGTH)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
        )
    }
}

/// A progress bar that is shown only on a terminal, and cleared when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    /// Moves the bar, and breaks if the user has pressed Ctrl-C.
    pub fn update(
        &self,
        fraction: f64,
        message: impl FnOnce() -> String,
    ) -> std::ops::ControlFlow<()> {
        let position = (fraction * BAR_LENGTH as f64) as u64;
        if !self.0.is_hidden() && (position == 0 || position != self.0.position()) {
            self.0.set_position(position);
            self.0.set_message(message());
        }
        if interrupted() {
            std::ops::ControlFlow::Break(())
        } else {
            std::ops::ControlFlow::Continue(())
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Writes to stdout. A reader that has gone away is no error.
pub fn print(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write the report")
        }
        _ => Ok(()),
    }
}

/// Refuses, before any work is done, outputs that would overwrite an input or each other, or cannot be written.
pub fn check_outputs<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let inputs = hop_io::patterns::files(&inputs.into_iter().cloned().collect::<Vec<_>>())?;
    let identity = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let inputs: std::collections::HashSet<_> = inputs.iter().map(|input| identity(input)).collect();
    let mut seen = std::collections::HashSet::new();
    for output in outputs {
        if inputs.contains(&identity(output)) && output.is_file() {
            bail!(
                "{}: this is an input, and would be overwritten; choose another name",
                output.display()
            );
        }
        if !seen.insert(identity(output)) && (output.is_file() || !output.exists()) {
            bail!("{}: two outputs have this name; choose another", output.display());
        }
        hop_io::check_writable(output)?;
    }
    Ok(())
}

/// Runs some work, and returns its result with the seconds that it took.
pub fn timed<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<(T, f64), E> {
    let start = Instant::now();
    work().map(|result| (result, start.elapsed().as_secs_f64()))
}
