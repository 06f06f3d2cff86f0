//! An instance as its files describe it.

use std::path::Path;

use hop_core::check;
use hop_opt::qap::{Instance, MAX_FACILITIES, bytes_needed};
use ndarray::Array2;

use crate::error::{InFile, Result};
use crate::matrix::mirror_triangle;
use crate::note::Part;
use crate::reader::Reader;

/// An instance, with the names that its files give.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Plant {
    /// The flows and the distances.
    pub instance: Instance,
    /// The names of the rows of flows.
    pub facilities: Option<Vec<String>>,
    /// The names of the rows of distances.
    pub locations: Option<Vec<String>>,
}

impl Plant {
    /// A plant with no names. If one triangle of the distances is all zeros, it mirrors the other.
    ///
    /// Errors and notes call the distances by `name`.
    ///
    /// # Errors
    /// As for [`Instance::new`].
    pub fn of_matrices(
        name: &Path,
        flow: &Array2<f64>,
        mut distance: Array2<f64>,
        reader: &Reader,
    ) -> Result<Self> {
        if distance.is_square() && mirror_triangle(&mut distance, 0.0) {
            reader.note(name, Part::Whole, "one triangle as the distances both ways");
        }
        let instance = Instance::new(flow.view(), distance.view()).in_file(name)?;
        Ok(Self { instance, facilities: None, locations: None })
    }
}

pub(super) fn check_size(path: &Path, size: usize, reader: &Reader) -> Result<()> {
    check::at_most("facilities", size, MAX_FACILITIES).in_file(path)?;
    reader.allow(path, "solving it", bytes_needed(size))
}
