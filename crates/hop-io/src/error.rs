//! Errors that say where they happened.

use std::any::Any;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

/// A file that could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {message}", path.display(), line.map(|line| format!(", line {line}")).unwrap_or_default())]
#[non_exhaustive]
pub struct Error {
    /// What sort of fault it is.
    pub kind: ErrorKind,
    /// The file.
    pub path: PathBuf,
    /// The line, counted from 1, where the format has lines.
    pub line: Option<usize>,
    /// The cause, and the way out if there is one.
    pub message: String,
    /// What the mathematics or a limit refused, if that is the cause.
    pub cause: Option<Box<hop_core::Error>>,
}

/// The sorts of fault that a program may want to treat differently.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system refused, as for a missing file or a full disk.
    Io(io::ErrorKind),
    /// The job is past a limit on size or memory.
    TooLarge,
    /// The contents are malformed, damaged or ambiguous.
    Invalid,
}

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(path: &Path, message: impl Display) -> Self {
        Self {
            kind: ErrorKind::Invalid,
            path: path.into(),
            line: None,
            message: message.to_string(),
            cause: None,
        }
    }

    pub(crate) fn at(path: &Path, line: usize, message: impl Display) -> Self {
        Self { line: Some(line), ..Self::new(path, message) }
    }
}

/// Ties any error to the file that it concerns.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Display + Any> InFile<T> for std::result::Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|error| Error {
            kind: kind_of(&error),
            cause: core_cause(&error).cloned().map(Box::new),
            ..Error::new(path, error)
        })
    }
}

fn kind_of(error: &dyn Any) -> ErrorKind {
    match (error.downcast_ref::<io::Error>(), core_cause(error)) {
        (Some(error), _) => ErrorKind::Io(error.kind()),
        (_, Some(hop_core::Error::TooLarge { .. } | hop_core::Error::Memory { .. })) => {
            ErrorKind::TooLarge
        }
        _ => ErrorKind::Invalid,
    }
}

fn core_cause(error: &dyn Any) -> Option<&hop_core::Error> {
    match error.downcast_ref() {
        Some(hop_memory::Error::Core(cause)) => Some(cause),
        _ => error.downcast_ref(),
    }
}
