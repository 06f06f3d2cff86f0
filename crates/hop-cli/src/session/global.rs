//! The flags of every command, and the session that acts on them.

use anyhow::Result;
use bytesize::ByteSize;
use hop_core::{MemoryLimit, Observer};

use super::exit::Exit;
use super::interrupt;
use super::progress::{Job, Progress, timed};
use super::report::{Report, print, print_json};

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
}

impl Session {
    /// Sets up the threads and the handling of Ctrl-C.
    pub fn start(flags: Global) -> Result<Self> {
        if let Some(threads) = flags.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        interrupt::install_handler()?;
        Ok(Self { flags })
    }

    pub fn seed(&self) -> u64 {
        self.flags.seed
    }

    pub fn memory_limit(&self) -> MemoryLimit {
        self.flags.max_memory.map_or(MemoryLimit::default(), |size| MemoryLimit(size.as_u64()))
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

    /// Prints a report, as JSON or as text.
    pub fn report(&self, report: &impl Report) -> Result<Exit> {
        if self.flags.json {
            print_json(&report.json())?;
        } else if !self.flags.quiet {
            print(report.text().as_bytes())?;
        }
        Ok(if interrupt::was_pressed() { Exit::Interrupted } else { Exit::Done })
    }
}
