//! The two matrices of a quadratic assignment.

use hop_core::{Result, check};
use ndarray::{Array2, ArrayView2};

/// The most facilities. The first fields of a run take a product of two matrices of this size.
pub const MAX_FACILITIES: usize = 4096;

/// The matrices of `f64` that all the runs share: the two given, and their parts.
const SHARED_MATRICES: u64 = 8;

/// The matrices of `f64` that each thread holds: the fields, and what they are built from.
const MATRICES_OF_A_RUN: u64 = 4;

/// About how many bytes it takes to [`solve`](super::solve()) an instance of this size.
pub fn bytes_needed(facilities: usize) -> u64 {
    let matrices = SHARED_MATRICES + MATRICES_OF_A_RUN * rayon::current_num_threads() as u64;
    (facilities as u64).saturating_pow(2).saturating_mul(8 * matrices)
}

/// The cost of an assignment p is `Σ flow[i][j] · distance[p(i)][p(j)]`, over every i and j.
///
/// Neither matrix need be symmetric, and their diagonals count.
#[derive(Debug, Clone, PartialEq)]
pub struct Instance {
    flow: Array2<f64>,
    distance: Array2<f64>,
}

impl Instance {
    /// An instance with as many locations as facilities.
    ///
    /// # Errors
    /// If the matrices are empty, too large, not square or of two sizes, or the cost could overflow.
    pub fn new(flow: ArrayView2<'_, f64>, distance: ArrayView2<'_, f64>) -> Result<Self> {
        let size = flow.nrows();
        check::at_least_one("facility", size)?;
        check::at_most("facilities", size, MAX_FACILITIES)?;
        check::size("columns of flows", size, flow.ncols())?;
        check::size("rows of distances", size, distance.nrows())?;
        check::size("columns of distances", size, distance.ncols())?;
        check::finite("a flow", flow.iter().copied())?;
        check::finite("a distance", distance.iter().copied())?;
        check::finite("a flow times a distance", [largest(flow) * largest(distance)])?;
        Ok(Self {
            flow: flow.as_standard_layout().into_owned(),
            distance: distance.as_standard_layout().into_owned(),
        })
    }

    /// The number of facilities, and of locations.
    pub fn size(&self) -> usize {
        self.flow.nrows()
    }

    /// The flow from each facility to each.
    pub fn flow(&self) -> ArrayView2<'_, f64> {
        self.flow.view()
    }

    /// The distance from each location to each.
    pub fn distance(&self) -> ArrayView2<'_, f64> {
        self.distance.view()
    }

    /// The cost of giving each facility this location, counted from 0.
    ///
    /// # Errors
    /// Unless every location is given to exactly one facility.
    pub fn cost(&self, assignment: &[usize]) -> Result<f64> {
        check::size("facilities in the assignment", self.size(), assignment.len())?;
        let mut locations = assignment.to_vec();
        locations.sort_unstable();
        let is_permutation = locations.into_iter().eq(0..self.size());
        check::that(is_permutation, "an assignment must use every location exactly once")?;
        let mut cost = 0.0;
        for (flows, &location) in self.flow.outer_iter().zip(assignment) {
            let distances = self.distance.row(location);
            for (flow, &other) in flows.iter().zip(assignment) {
                cost += flow * distances[other];
            }
        }
        Ok(cost)
    }
}

fn largest(matrix: ArrayView2<'_, f64>) -> f64 {
    matrix.fold(0.0, |largest, value| value.abs().max(largest))
}
