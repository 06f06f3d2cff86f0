//! What a suite works with.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use xshell::{Shell, cmd};

use super::table::Table;
use crate::process::{Finished, Hop};
use crate::tools;

/// The three sizes of input. The last is ten times the second.
pub(super) const SIZES: [&str; 3] = ["tiny", "usual", "large"];

/// Each command is run this many times, and the quickest counts.
const RUNS: usize = 3;

/// One run of a suite.
pub(super) struct Bench<'a> {
    pub(super) shell: &'a Shell,
    pub(super) hop: &'a Hop,
    /// Only the cases whose name contains this are run.
    pub(super) only: &'a str,
    /// The folder of public instances.
    pub(super) data: PathBuf,
    /// The folder for inputs and outputs.
    pub(super) folder: PathBuf,
    pub(super) table: Table,
}

impl Bench<'_> {
    pub(super) fn wants(&self, case: &str) -> bool {
        case.contains(self.only)
    }

    pub(super) fn record(&mut self, row: Value) {
        self.table.add(row);
    }

    /// Sums up the gaps of a set of instances, which are in percent.
    pub(super) fn record_gaps(&mut self, set: &str, gaps: &[f64], target: &str) {
        self.record(json!({
            "set": set,
            "mean gap %": mean(gaps),
            "worst gap %": gaps.iter().copied().reduce(f64::max),
            "target %": target,
        }));
    }

    /// Runs a command several times in the folder of inputs.
    pub(super) fn quickest_run(&self, words: &str) -> Result<Finished> {
        let mut quickest = self.hop.run(&self.folder, words, &[])?;
        for _ in 1..RUNS {
            let run = self.hop.run(&self.folder, words, &[])?;
            if run.seconds < quickest.seconds {
                quickest = run;
            }
        }
        Ok(quickest)
    }

    /// Builds hop's Python package for release, and installs it beside the peers.
    pub(super) fn install_package(&self) -> Result<()> {
        let python = tools::python(self.shell, "requirements")?;
        let wheel = tools::wheel(self.shell, &python, &["--release"])?;
        tools::install(self.shell, &python, &wheel)
    }

    /// Runs a script of `xtask/peers`, and reads the JSON that it prints.
    pub(super) fn peer(&self, script: &str, arguments: &[&str]) -> Result<Value> {
        self.peer_with("requirements", script, arguments)
    }

    /// The same, with the packages of another file of pins.
    pub(super) fn peer_with(&self, pins: &str, script: &str, arguments: &[&str]) -> Result<Value> {
        let python = tools::python(self.shell, pins)?;
        // These two, where a machine sets them, hold OpenBLAS to slower kernels.
        let command = cmd!(self.shell, "{python} xtask/peers/{script} {arguments...}")
            .env_remove("OPENBLAS_CORETYPE")
            .env_remove("OPENBLAS_L2_SIZE");
        Ok(serde_json::from_str(&command.quiet().read()?)?)
    }
}

/// A number in a report, or NaN if it has none. A table shows that as null.
pub(super) fn number(report: &Value, key: &str) -> f64 {
    report[key].as_f64().unwrap_or(f64::NAN)
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
