//! What a command prints.

use std::io::{self, BufWriter, StdoutLock, Write};

use anyhow::{Context, Result};
use serde::{Serialize, Serializer};

use crate::text::facts;

/// The bytes that are gathered for one write: what a pipe holds.
const BUFFER_BYTES: usize = 1 << 16;

/// A line of a report: its name, and its value.
pub type Fact = (&'static str, String);

/// A command's result in both forms. Only the one that is printed is built.
pub trait Report {
    /// Pictures and tables, which come first.
    fn text(&self) -> String {
        String::new()
    }

    /// The named lines that follow the text.
    fn facts(&self) -> Vec<Fact> {
        Vec::new()
    }

    fn json(&self) -> impl Serialize;
}

/// A small report, with both forms already built.
pub struct Prepared {
    pub text: String,
    pub facts: Vec<Fact>,
    pub json: serde_json::Value,
}

impl Report for Prepared {
    fn text(&self) -> String {
        self.text.clone()
    }

    fn facts(&self) -> Vec<Fact> {
        self.facts.clone()
    }

    fn json(&self) -> impl Serialize {
        &self.json
    }
}

/// A report as text, with one more fact at its end if there is one.
pub fn render(report: &impl Report, last: Option<Fact>) -> String {
    let mut rows = report.facts();
    rows.extend(last);
    report.text() + &facts(&rows)
}

/// A JSON list whose items are made as they are printed, so that a long one takes no memory.
pub struct Streamed<F>(pub F);

impl<F: Fn() -> Items, Items: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

pub fn print(bytes: &[u8]) -> Result<()> {
    print_with(|out| out.write_all(bytes))
}

pub(super) fn print_json(document: &impl Serialize) -> Result<()> {
    print_with(|out| {
        serde_json::to_writer(&mut *out, document)?;
        writeln!(out)
    })
}

/// Writes to stdout. A reader that has gone away is no error.
fn print_with(write: impl FnOnce(&mut BufWriter<StdoutLock<'_>>) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the report"),
    }
}
