//! Errors that say where they happened.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A file that could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {message}", path.display(), line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// The line, counted from 1, where the format has lines.
    pub line: Option<usize>,
    /// The cause, and the way out if there is one.
    pub message: String,
}

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(path: &Path, message: impl Display) -> Self {
        Self { path: path.into(), line: None, message: message.to_string() }
    }

    pub(crate) fn at(path: &Path, line: usize, message: impl Display) -> Self {
        Self { line: Some(line), ..Self::new(path, message) }
    }
}

/// Ties any error to the file that it concerns.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Display> InFile<T> for std::result::Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|error| Error::new(path, error))
    }
}
