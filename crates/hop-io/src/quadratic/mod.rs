//! QUBO, Ising and Max-Cut files. They look alike and mean different things, so none is guessed.

mod graph;
mod list;
mod qubo;
mod write;

use serde::{Deserialize, Serialize};

pub use graph::{GraphFormat, read_graph};
pub use qubo::read_qubo;
pub use write::{write_qubo, write_solution};

/// A file format for quadratic models.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// `p qubo`, then entries numbered from 0 that count once.
    Qbsolv,
    /// Biq Mac's `.sparse`: `n m`, then entries numbered from 1; those off the diagonal count twice.
    Biqmac,
    /// dimod's COO: entries numbered from 0 that count once, binary unless `# vartype=SPIN`.
    Coo,
    /// The matrix Q of `xᵀQx`, as a table or `.npy`.
    Matrix,
}

impl Format {
    /// The format that a file's extension declares.
    pub fn of_path(path: &std::path::Path) -> Option<Self> {
        match crate::extension(path).as_str() {
            "sparse" => Some(Self::Biqmac),
            "coo" => Some(Self::Coo),
            "npy" | "npz" | "csv" | "tsv" => Some(Self::Matrix),
            _ => None,
        }
    }
}

impl std::fmt::Display for Format {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}
