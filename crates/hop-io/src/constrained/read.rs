//! Which format a file declares, and the entry point.

use std::fmt;
use std::path::Path;

use hop_opt::constrained::Problem;
use serde::{Deserialize, Serialize};

use super::{lp, mps, opb};
use crate::dimod;
use crate::error::{Error, Remedy, Result};
use crate::input::Input;
use crate::paths::{extension, unpacked};
use crate::reader::Reader;
use crate::text::lines;

/// A format of constrained problems.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// CPLEX's algebraic format, which Gurobi, HiGHS, PuLP, Pyomo and dimod write too.
    Lp,
    /// The format by columns, free or fixed, with `QUADOBJ` or `QMATRIX` for a quadratic objective.
    Mps,
    /// The format of the pseudo-Boolean competitions.
    Opb,
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// A problem from a file.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Program {
    /// Its variables are in the order in which the file first names them.
    pub problem: Problem,
    /// The format that it was read in.
    pub format: Format,
}

/// Reads a problem, gzipped or not. With no format given, the file's extension or first word says which.
///
/// ```
/// use std::path::Path;
///
/// let text = "Maximize\n 3 x + 2 y\nSubject To\n room: x + y <= 1\nBinary\n x y\nEnd";
/// let reader = hop_io::Reader::default().with_bytes("m.lp", text);
/// let problem = hop_io::constrained::read_problem(Path::new("m.lp"), None, &reader)?.problem;
/// assert_eq!(problem.rows()[0].name, "room");
/// assert_eq!(problem.objective(&[1, 0])?, 3.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be read or is malformed, or has a continuous or unbounded variable, or a
/// constraint that is not linear.
pub fn read_problem(path: &Path, format: Option<Format>, reader: &Reader) -> Result<Program> {
    let mut input = Input::open(path, reader)?;
    dimod::refuse(&mut input)?;
    let text = input.into_text()?;
    let Some(format) = format.or_else(|| by_extension(path)).or_else(|| by_first_word(&text))
    else {
        let message = "it does not start as an LP, MPS or OPB file does";
        return Err(Error::new(path, message).with_remedy(Remedy::ProblemFormat));
    };
    let draft = match format {
        Format::Lp => lp::parse(path, &text, reader)?,
        Format::Mps => mps::parse(path, &text, reader)?,
        Format::Opb => opb::parse(path, &text, reader)?,
    };
    Ok(Program { problem: draft.finish()?, format })
}

fn by_extension(path: &Path) -> Option<Format> {
    match extension(&unpacked(path)).as_str() {
        "lp" => Some(Format::Lp),
        "mps" | "qps" => Some(Format::Mps),
        "opb" => Some(Format::Opb),
        _ => None,
    }
}

fn by_first_word(text: &str) -> Option<Format> {
    let mut lines = lines(text).map(|(_, line)| line);
    let line = lines.find(|line| !line.starts_with('*') || line.contains("#variable="))?;
    let word = line.split_whitespace().next()?.to_ascii_lowercase();
    match word.as_str() {
        "name" | "rows" | "objsense" => Some(Format::Mps),
        _ if word.starts_with('*') || word == "min:" || word == "max:" => Some(Format::Opb),
        _ if word.starts_with('\\') || word.starts_with("min") || word.starts_with("max") => {
            Some(Format::Lp)
        }
        _ => None,
    }
}
