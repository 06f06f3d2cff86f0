//! Errors that say where they happened, and which setting would put them right.

use std::any::Any;
use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

/// A file that could not be read or written.
#[derive(Debug)]
#[non_exhaustive]
pub struct Error {
    /// What sort of fault it is.
    pub kind: ErrorKind,
    /// The file.
    pub path: PathBuf,
    /// The line, counted from 1, where the format has lines.
    pub line: Option<usize>,
    /// The cause.
    pub message: String,
    /// The setting that may put it right. A front end words this in its own terms.
    pub remedy: Option<Remedy>,
}

/// The sorts of fault that a program may want to treat differently.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system refused, as for a missing file or a full disk.
    Io(io::ErrorKind),
    /// The job is past a limit on size or memory.
    TooLarge,
    /// The contents are malformed or damaged.
    Invalid,
    /// The contents can be read in more than one way.
    Ambiguous,
}

/// A setting that would let a file be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Remedy {
    /// Say whether the first row is a header.
    Header,
    /// Say whether this column, counted from 1, holds the labels.
    Labels(usize),
    /// Name this column, counted from 1, as the labels, which keeps every labelled row as data.
    KeepRow(usize),
    /// Give a size to scale images to.
    Resize,
    /// Store the patterns with a size, so that the model scales images of other sizes.
    StoreResized,
    /// Store the patterns with a size, which makes them images.
    StoreAsImages,
    /// Give this size, which makes each grid one pattern.
    Grid {
        /// The values in a row of a grid.
        width: usize,
        /// The rows of a grid.
        height: usize,
    },
    /// Give a threshold, or keep the values real.
    Threshold,
    /// Read the file as a list of words.
    Words,
    /// Say whether ink stands for the high neurons or the low ones.
    Polarity,
    /// Name the format of a graph.
    GraphFormat,
    /// Read the file as a quadratic model, or name its format as a graph.
    ReadAsQubo,
    /// Name the format of a quadratic model.
    QuboFormat,
    /// Name the format of a constrained problem.
    ProblemFormat,
    /// Say whether the variables are binary or spins.
    Vartype,
    /// Give the coding of a network, which makes a last column its thresholds.
    Coding,
    /// Say which number stands for a missing road, if any does.
    NoRoad,
    /// Say that a number which is no distance stands for a missing road.
    NoRoadMark,
    /// Say whether the roads of a list are one-way or two-way.
    Traffic,
    /// Choose one of the problems that the file holds.
    Problem,
    /// Raise the limit on memory.
    Memory,
    /// Give the file to a command that makes models, since it is not one.
    MakeModel,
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
            remedy: None,
        }
    }

    pub(crate) fn at(path: &Path, line: usize, message: impl Display) -> Self {
        Self { line: Some(line), ..Self::new(path, message) }
    }

    fn caused_by(path: &Path, cause: &(impl Display + Any)) -> Self {
        let error = Self::new(path, cause);
        let cause: &dyn Any = cause;
        if let Some(cause) = cause.downcast_ref::<io::Error>() {
            return Self { kind: ErrorKind::Io(cause.kind()), ..error };
        }
        match cause.downcast_ref() {
            Some(hop_core::Error::TooLarge { .. }) => Self { kind: ErrorKind::TooLarge, ..error },
            Some(hop_core::Error::Memory { .. }) => {
                Self { kind: ErrorKind::TooLarge, ..error.with_remedy(Remedy::Memory) }
            }
            _ => error,
        }
    }

    pub(crate) fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    /// Turns the error into a question that this setting answers.
    pub(crate) fn settled_by(self, remedy: Remedy) -> Self {
        Self { kind: ErrorKind::Ambiguous, ..self.with_remedy(remedy) }
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.path.display())?;
        if let Some(line) = self.line {
            write!(formatter, ", line {line}")?;
        }
        write!(formatter, ": {}", self.message)
    }
}

impl std::error::Error for Error {}

/// Ties any error to the file that it concerns.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Display + Any> InFile<T> for std::result::Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::caused_by(path, &cause))
    }
}
