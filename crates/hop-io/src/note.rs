//! The record of how files were understood.

use std::fmt;
use std::path::{Path, PathBuf};

/// A line or column that was not taken as data, or a remark on how a whole file was read.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Note {
    /// The file.
    pub file: PathBuf,
    /// The part of it that the note is about.
    pub part: Part,
    /// What that part was taken as, such as `header` or `labels`.
    pub taken_as: String,
}

/// A part of a file. Lines and columns count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// A line.
    Line(usize),
    /// A column of a table.
    Column(usize),
    /// The whole file.
    Whole,
}

impl Note {
    pub(crate) fn new(file: &Path, part: Part, taken_as: impl Into<String>) -> Self {
        Self { file: file.into(), part, taken_as: taken_as.into() }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.part {
            Part::Line(line) => write!(formatter, "line {line} as {}", self.taken_as),
            Part::Column(column) => write!(formatter, "column {column} as {}", self.taken_as),
            Part::Whole => formatter.write_str(&self.taken_as),
        }
    }
}
