//! The formats of quadratic models and of graphs.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::paths::{extension, unpacked};

/// A file format for quadratic models.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// `p qubo`, then entries numbered from 0 that count once.
    Qbsolv,
    /// Biq Mac's `.sparse`: `n m`, then entries numbered from 1; those off the diagonal count twice.
    /// OR-Library puts several such problems after their count.
    Biqmac,
    /// dimod's COO: entries numbered from 0 that count once, of binary variables or of spins.
    Coo,
    /// The matrix Q of `xᵀQx`: a table, an array, or a sparse matrix.
    Matrix,
}

/// A file format for graphs. An edge with no weight has 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GraphFormat {
    /// `nodes edges`, then `i j weight` numbered from 1.
    Gset,
    /// `p edge nodes edges`, then `e i j weight` numbered from 1.
    Dimacs,
    /// Two nodes and a weight on each line. The nodes have any numbers or names.
    Edges,
    /// A symmetric or triangular matrix of weights: a table, an array, or a sparse matrix.
    Matrix,
}

impl Format {
    /// The format that a file's extension declares.
    pub fn of_path(path: &Path) -> Option<Self> {
        match extension(&unpacked(path)).as_str() {
            "sparse" => Some(Self::Biqmac),
            "coo" => Some(Self::Coo),
            "npy" | "npz" | "csv" | "tsv" => Some(Self::Matrix),
            _ => None,
        }
    }

    /// The format to export in: the one that the name declares, or else qbsolv's.
    pub fn for_export(path: &Path) -> Self {
        Self::of_path(path).unwrap_or(Self::Qbsolv)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for GraphFormat {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}
