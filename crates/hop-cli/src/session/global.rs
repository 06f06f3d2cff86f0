//! The flags of every command, and the session that acts on them.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result, anyhow, bail};
use bytesize::ByteSize;
use hop_core::{MemoryLimit, Observer};
use hop_io::{Destination, Reader};
use serde::Serialize;

use super::exit::{Exit, Usage};
use super::interrupt;
use super::notes::{JsonNote, read_line};
use super::outputs::{Outputs, refuse_clashes};
use super::progress::{Job, Progress, timed};
use super::report::{Report, print, print_json, render};

const NO_THREADS: &str = "cannot start the threads; give fewer --threads, or raise the system's limits on memory and processes";

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Global {
    /// Print one JSON document and nothing else
    #[arg(long, global = true)]
    json: bool,
    /// The seed of every random choice
    #[arg(long, global = true, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print no report and no progress bar
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Refuse a job that needs more memory than this [default: 8GB]
    #[arg(long, global = true, value_name = "SIZE")]
    max_memory: Option<ByteSize>,
}

/// One run of the program.
pub struct Session {
    flags: Global,
    reader: Reader,
    outputs: Mutex<Outputs>,
}

/// A report's JSON with the notes on what was read.
#[derive(Serialize)]
struct Document<'a, T> {
    #[serde(flatten)]
    report: T,
    read: Vec<JsonNote<'a>>,
}

impl Session {
    /// Sets up the threads and the handling of Ctrl-C.
    pub fn start(flags: Global) -> Result<Self> {
        // Left to itself, rayon would start its threads at their first use, and panic if it could not.
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(flags.threads.map_or(0, usize::from));
        pool.build_global().map_err(|cause| anyhow!("{NO_THREADS}: {cause}"))?;
        interrupt::install_handler().context(NO_THREADS)?;
        let limit =
            flags.max_memory.map_or(MemoryLimit::default(), |size| MemoryLimit(size.as_u64()));
        Ok(Self { flags, reader: Reader::new(limit), outputs: Mutex::default() })
    }

    pub fn seed(&self) -> u64 {
        self.flags.seed
    }

    pub fn memory_limit(&self) -> MemoryLimit {
        self.reader.limit()
    }

    /// The reader whose notes the report shows.
    pub fn reader(&self) -> &Reader {
        &self.reader
    }

    /// Refuses outputs that would overwrite an input or each other, or cannot be written.
    pub fn check_outputs<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
        outputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<()> {
        let outputs: Vec<&PathBuf> = outputs.into_iter().collect();
        refuse_clashes(inputs, outputs.iter().copied())?;
        for output in outputs {
            if hop_io::check_writable(output)? != Destination::Stdout {
                continue;
            }
            if self.flags.json {
                bail!(Usage(format!(
                    "--json and {} would both go to standard output",
                    output.display()
                )));
            }
            self.outputs().takes_stdout = true;
        }
        Ok(())
    }

    /// Writes an output, if it was asked for. If that fails, the command goes on to write the others
    /// and print its report, and fails only then. Returns whether the output was written.
    pub fn save<E: Into<anyhow::Error>>(
        &self,
        path: Option<&Path>,
        write: impl FnOnce(&Path) -> Result<(), E>,
    ) -> bool {
        let Some(path) = path else { return false };
        let result = write(path).map_err(Into::into);
        let is_written = result.is_ok();
        self.outputs().record(path, result);
        is_written
    }

    /// What an error's message should add about the outputs that are there.
    pub fn already_written(&self) -> Option<String> {
        self.outputs().already_written()
    }

    /// Makes a long library call under a progress bar. Returns its result and its seconds.
    pub fn watch<T, E>(
        &self,
        job: Job,
        call: impl FnOnce(Observer<'_>) -> Result<T, E>,
    ) -> Result<(T, f64), E> {
        let progress = Progress::start(job, self.flags.quiet);
        timed(|| call(&|status| progress.observe(status)))
    }

    /// Prints a report, as JSON or as text, and then fails if an output did.
    pub fn report(&self, report: &impl Report) -> Result<Exit> {
        let notes = self.reader.notes();
        let failure = self.outputs().failure.take();
        if self.flags.json {
            print_json(&Document {
                report: report.json(),
                read: notes.iter().map(JsonNote::from).collect(),
            })?;
        } else if !self.flags.quiet || failure.is_some() {
            let text = render(report, self.reader.has_read().then(|| ("read", read_line(&notes))));
            if self.outputs().takes_stdout {
                io::stderr().write_all(text.as_bytes())?;
            } else {
                print(text.as_bytes())?;
            }
        }
        match failure {
            Some(error) => Err(error),
            None if interrupt::was_pressed() => Ok(Exit::Interrupted),
            None => Ok(Exit::Done),
        }
    }

    fn outputs(&self) -> MutexGuard<'_, Outputs> {
        self.outputs.lock().expect("no thread panics while it records an output")
    }
}
