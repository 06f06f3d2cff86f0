//! Whole processes, with their time and their peak memory.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wait4::Wait4;
use xshell::{Shell, cmd};

use crate::tools::release_folder;

/// A process that has ended.
#[derive(Serialize, Deserialize)]
pub struct Finished {
    /// What it printed, or null.
    pub json: Value,
    /// None if a signal ended it.
    pub code: Option<i32>,
    pub seconds: f64,
    pub megabytes: f64,
}

impl Finished {
    /// Whether hop ran to its end. Finding no solution, which is exit code 3, is a result too.
    pub fn has_result(&self) -> bool {
        matches!(self.code, Some(0 | 3))
    }
}

/// The release build of the `hop` command.
pub struct Hop(PathBuf);

impl Hop {
    pub fn build(shell: &Shell) -> Result<Self> {
        cmd!(shell, "cargo build --quiet --release").run()?;
        Ok(Self(release_folder()?.join("hop")))
    }

    /// Runs `hop` in a folder, on words split at spaces and then `paths`. It must have a result.
    pub fn run(&self, folder: &Path, words: &str, paths: &[&Path]) -> Result<Finished> {
        let mut arguments = vec![OsStr::new("--json")];
        arguments.extend(words.split(' ').map(OsStr::new));
        arguments.extend(paths.iter().map(|path| path.as_os_str()));
        let run = measured(folder, &self.0, &arguments)?;
        ensure!(run.has_result(), "hop {arguments:?} failed");
        Ok(run)
    }

    /// Runs `hop` under a Unix shell's caps on data and on processor time. It may end in any way.
    pub fn run_capped(
        &self,
        folder: &Path,
        words: &str,
        gigabytes: u64,
        seconds: u32,
    ) -> Result<Finished> {
        let kibibytes = gigabytes * 1_000_000_000 / 1024;
        let script =
            format!("ulimit -d {kibibytes}; ulimit -t {seconds}; exec \"$0\" --json {words}");
        measured(folder, "sh", ["-c".as_ref(), script.as_ref(), self.0.as_os_str()])
    }
}

/// Runs a program. A child inherits its parent's peak memory, so a fresh, small xtask starts it.
pub fn measured(
    folder: &Path,
    program: impl AsRef<OsStr>,
    arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
) -> Result<Finished> {
    let mut command = Command::new(std::env::current_exe()?);
    command.current_dir(folder).arg("measure").arg(program).args(arguments);
    let output = command.stderr(Stdio::inherit()).output()?;
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// The fresh xtask's part of [`measured`]: it runs the program, and prints how that ended.
pub fn measure(program: &Path, arguments: &[String]) -> Result<()> {
    let start = Instant::now();
    let mut child = Command::new(program).args(arguments).stdout(Stdio::piped()).spawn()?;
    let stdout = child.stdout.take().context("the program has no stdout")?;
    let output = std::io::read_to_string(stdout)?;
    let usage = child.wait4()?;
    let seconds = start.elapsed().as_secs_f64();

    let json = if output.is_empty() { Value::Null } else { serde_json::from_str(&output)? };
    let megabytes = usage.rusage.maxrss as f64 / 1e6;
    let finished = Finished { json, code: usage.status.code(), seconds, megabytes };
    println!("{}", serde_json::to_string(&finished)?);
    Ok(())
}
