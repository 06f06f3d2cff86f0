//! What a command prints.

use std::io::{self, Write};

use anyhow::{Context, Result};
use serde::Serialize;

/// A command's result in both forms. Only the one that is printed is built.
pub trait Report {
    fn text(&self) -> String;
    fn json(&self) -> impl Serialize;
}

/// A small report, with both forms already built.
impl Report for (String, serde_json::Value) {
    fn text(&self) -> String {
        self.0.clone()
    }

    fn json(&self) -> impl Serialize {
        &self.1
    }
}

/// Writes to stdout. A reader that has gone away is no error.
pub fn print(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the report"),
    }
}
