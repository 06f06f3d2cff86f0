//! The libraries' errors as Python's exceptions. A library gives a typed cause and knows no
//! keywords, so this file adds the keyword that is the way out.

use std::ffi::CString;
use std::fmt::Display;
use std::io;

use hop_io::{ErrorKind, Remedy};
use pyo3::exceptions::{PyUserWarning, PyValueError};
use pyo3::{PyErr, Python};

/// Any error on its way to Python.
pub struct Error(anyhow::Error);

pub type Result<T> = std::result::Result<T, Error>;

impl<E: Into<anyhow::Error>> From<E> for Error {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

/// Fails with a `ValueError` unless the condition holds.
pub fn require(condition: bool, message: &str) -> Result<()> {
    Ok(hop_core::check::that(condition, message)?)
}

/// Gives a warning at the line that is this many calls of Python functions up.
pub fn warn(py: Python<'_>, message: impl Display, calls_up: i32) -> Result<()> {
    let message = CString::new(message.to_string())?;
    Ok(PyErr::warn(py, &py.get_type::<PyUserWarning>(), &message, calls_up + 1)?)
}

/// A refusal by the system is an `OSError` of its kind, and any other fault a `ValueError`.
impl From<Error> for PyErr {
    fn from(Error(error): Error) -> Self {
        let error = match error.downcast::<PyErr>() {
            Ok(exception) => return exception,
            Err(error) => error,
        };
        let message = match advice(&error) {
            Some(advice) => format!("{error:#}; {advice}"),
            None => format!("{error:#}"),
        };
        match error.downcast_ref::<hop_io::Error>().map(|in_file| in_file.kind) {
            Some(ErrorKind::Io(kind)) => io::Error::new(kind, message).into(),
            _ => PyValueError::new_err(message),
        }
    }
}

fn advice(error: &anyhow::Error) -> Option<String> {
    if let Some(in_file) = error.downcast_ref::<hop_io::Error>() {
        return in_file.remedy.map(keywords_for);
    }
    let cause = match error.downcast_ref() {
        Some(hop_memory::Error::Core(cause)) => cause,
        Some(hop_memory::Error::NotBits) => {
            let advice =
                "hop.store cuts such values with threshold=X, and keeps them with rule=\"softmax\"";
            return Some(advice.into());
        }
        Some(hop_memory::Error::Polarity) => return Some(keywords_for(Remedy::Polarity)),
        _ => error.downcast_ref()?,
    };
    matches!(cause, hop_core::Error::Memory { .. }).then(|| keywords_for(Remedy::Memory))
}

fn keywords_for(remedy: Remedy) -> String {
    let advice = match remedy {
        Remedy::Labels(column) => {
            let index = column - 1;
            return format!(
                "give labels={index} if that column holds labels, or labels=\"none\" if it is data"
            );
        }
        Remedy::KeepRow(column) => {
            return format!("give labels={} to keep it as data", column - 1);
        }
        Remedy::Grid { width, height } => {
            return format!(
                "give size=\"{width}x{height}\" for grids, or size=\"{width}x1\" for rows"
            );
        }
        Remedy::Header => "give header=True to leave the first row out, or header=False to keep it",
        Remedy::Resize => "give size=\"WxH\" to scale them all",
        Remedy::StoreResized => "a memory stored with size=\"WxH\" scales other sizes",
        Remedy::StoreAsImages => "patterns stored with size=\"WxH\" are images",
        Remedy::Threshold => "give threshold=X, or keep real values for rule=\"softmax\"",
        Remedy::Words => "give words=True for a list of words",
        Remedy::Polarity => "give polarity=\"same\" if dark is 1, or polarity=\"inverse\"",
        Remedy::GraphFormat => {
            "if the file does not start with its counts of nodes and edges, give format=\"edges\" or \"matrix\""
        }
        Remedy::ReadAsQubo => "use hop.qubo, or give format=\"gset\"",
        Remedy::QuboFormat => {
            "give format=\"qbsolv\", \"biqmac\", \"coo\" or \"matrix\", or use hop.maxcut for a graph"
        }
        Remedy::ProblemFormat => "give format=\"lp\", \"mps\" or \"opb\"",
        Remedy::NoRoad => "give no_road=0 if it does, or no_road=\"none\" if they are distances",
        Remedy::NoRoadMark => "if that stands for a missing road, give it as no_road=VALUE",
        Remedy::Traffic => {
            "give one_way=True if they are, or two_way=True if every road runs both ways"
        }
        Remedy::Vartype => "give vartype=\"binary\" or vartype=\"spin\"",
        Remedy::Coding => {
            "if the last column holds thresholds, give coding=\"binary\" or coding=\"bipolar\""
        }
        Remedy::Problem => "choose one with problem=N, counted from 0",
        Remedy::Memory => "raise max_memory or make the job smaller",
        Remedy::MakeModel => "hop.store and hop.network make one",
    };
    advice.into()
}
