//! Cities from numbers that are in no file. They are understood as a file's would be.

use std::path::Path;

use hop_core::check;
use hop_opt::tsp::Metric;
use ndarray::Array2;

use super::cities::Cities;
use super::roads::{self, RoadOptions};
use super::tables;
use crate::error::{InFile, Result};
use crate::matrix::Values;
use crate::reader::Reader;

impl Cities {
    /// One city in each row, with its place on a map. `title` also stands for a file in errors.
    ///
    /// # Errors
    /// As for [`Instance::from_points`](hop_opt::tsp::Instance::from_points).
    pub fn of_points(title: &str, points: Array2<f64>, metric: Metric) -> Result<Self> {
        tables::in_metric(Path::new(title), points, metric)
    }

    /// The cities of a matrix of distances, or of one triangle. A sparse one holds only the roads.
    ///
    /// # Errors
    /// If the matrix is not square, has negative distances or doubtful zeros, or has no use for an option.
    pub fn of_distances(
        title: &str,
        values: Values,
        &options: &RoadOptions,
        reader: &Reader,
    ) -> Result<Self> {
        let path = Path::new(title);
        let Values::Full(matrix) = values else {
            return tables::in_array(path, values, options, reader);
        };
        options.check_for_no_list(path)?;
        check::size("columns of distances", matrix.nrows(), matrix.ncols()).in_file(path)?;
        tables::from_matrix(path, matrix, options)
    }

    /// This many cities, with roads that each have the indices of two ends and a length.
    ///
    /// # Errors
    /// If an end is no city, a length is negative, or it is in doubt which ways the roads run.
    pub fn of_roads(
        title: &str,
        cities: usize,
        roads: Vec<(usize, usize, f64)>,
        &options: &RoadOptions,
    ) -> Result<Self> {
        roads::in_entries(Path::new(title), cities, roads, options)
    }
}
