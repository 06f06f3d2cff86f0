//! The programs that tasks run: hop itself, and Python in its own environment.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use wait4::Wait4;
use xshell::{Shell, cmd};

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(1)
        .expect("xtask is inside the workspace")
        .into()
}

/// The folder of release builds, which holds this program.
fn release_folder() -> Result<PathBuf> {
    Ok(std::env::current_exe()?.parent().context("xtask has no folder")?.into())
}

/// A folder of this name for files that are made, under the target folder.
pub fn scratch(shell: &Shell, name: &str) -> Result<PathBuf> {
    Ok(shell.create_dir(release_folder()?.with_file_name(name))?)
}

/// Python in a virtual environment that holds the pinned packages of `xtask/peers/NAME.txt`.
pub fn python(shell: &Shell, name: &str) -> Result<PathBuf> {
    let (folder, pins) =
        (scratch(shell, &format!("venv-{name}"))?, format!("xtask/peers/{name}.txt"));
    let (system, own) =
        if cfg!(windows) { ("python", "Scripts/python.exe") } else { ("python3", "bin/python") };
    let (python, installed) = (folder.join(own), folder.join("installed.txt"));
    if shell.read_file(&installed).ok() != Some(shell.read_file(&pins)?) {
        cmd!(shell, "{system} -m venv {folder}").run()?;
        cmd!(shell, "{python} -m pip install --quiet -r {pins}").run()?;
        shell.copy_file(pins, installed)?;
    }
    Ok(python)
}

/// The release build of the `hop` command.
pub struct Hop(PathBuf);

/// A finished process that printed JSON, or nothing.
#[derive(serde::Deserialize)]
pub struct Finished {
    pub json: Value,
    pub code: i32,
    pub seconds: f64,
    pub megabytes: f64,
}

impl Hop {
    pub fn build(shell: &Shell) -> Result<Self> {
        cmd!(shell, "cargo build --quiet --release").run()?;
        Ok(Self(release_folder()?.join("hop")))
    }

    /// Runs `hop` in a folder, on words split at spaces and then `paths`. Exit code 3 is a result too.
    pub fn run(&self, folder: &Path, words: &str, paths: &[&Path]) -> Result<Finished> {
        let words = ["--json"].into_iter().chain(words.split(' ')).map(OsStr::new);
        let run = measured(folder, &self.0, words.clone().chain(paths.iter().map(AsRef::as_ref)))?;
        ensure!(matches!(run.code, 0 | 3), "hop {:?} {paths:?} failed", words.collect::<Vec<_>>());
        Ok(run)
    }

    /// Runs `hop` under a Unix shell's caps on data and on processor time. Any exit code is a result.
    pub fn run_capped(
        &self,
        folder: &Path,
        words: &str,
        gigabytes: u64,
        seconds: u32,
    ) -> Result<Finished> {
        let script = format!(
            "ulimit -d {}; ulimit -t {seconds}; exec \"$0\" --json {words}",
            gigabytes * 1_000_000_000 / 1024
        );
        measured(folder, "sh", ["-c".as_ref(), script.as_ref(), self.0.as_os_str()])
    }
}

/// A child inherits its parent's peak memory, so a fresh, small xtask starts the program.
pub fn measured(
    folder: &Path,
    program: impl AsRef<OsStr>,
    arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
) -> Result<Finished> {
    let mut command = Command::new(std::env::current_exe()?);
    command.current_dir(folder).arg("measure").arg(program).args(arguments);
    Ok(serde_json::from_slice(&command.stderr(Stdio::inherit()).output()?.stdout)?)
}

/// Runs a program, and prints its JSON output, exit code, seconds and peak megabytes as one array.
pub fn measure(program: &Path, arguments: &[String]) -> Result<()> {
    let start = Instant::now();
    let mut child = Command::new(program).args(arguments).stdout(Stdio::piped()).spawn()?;
    let output =
        std::io::read_to_string(child.stdout.take().context("the program has no stdout")?)?;
    let usage = child.wait4()?;
    let (json, code) =
        (if output.is_empty() { "null" } else { &output }, usage.status.code().unwrap_or(-1));
    println!(
        "[{json}, {code}, {}, {}]",
        start.elapsed().as_secs_f64(),
        usage.rusage.maxrss as f64 / 1e6
    );
    Ok(())
}
