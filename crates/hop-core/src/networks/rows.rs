//! The rows of a symmetric matrix with a zero diagonal: as lists, or whole if that is smaller.

use ndarray::Array2;
use rayon::prelude::*;
use sprs::CsMatI;

use crate::error::{Error, Result};
use crate::pages;

/// Up to this many neurons, rows are always lists. Even a complete graph then takes only 12 MB.
const MOST_NEURONS_ALWAYS_LISTED: usize = 1000;

/// Rows are held whole from one pair for this many cells of the matrix. Sorting a pair into lists
/// takes about as much memory as these cells do.
const CELLS_PER_LISTED_PAIR: usize = 12;

/// The side of the tiles in which a matrix meets its transpose. Two fit in the first-level cache.
const TILE: usize = 32;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Rows {
    /// Compressed rows, with 32-bit column indices.
    Listed(CsMatI<f64, u32, usize>),
    /// Every row has the same `columns`: all of them.
    Whole { cells: Vec<f64>, columns: Vec<u32>, pair_count: usize },
}

/// Whether this many pairs are better held as whole rows.
fn fill_the_rows(pairs: usize, neurons: usize) -> bool {
    let cells = neurons.saturating_mul(neurons);
    neurons > MOST_NEURONS_ALWAYS_LISTED && pairs > cells / CELLS_PER_LISTED_PAIR
}

impl Rows {
    /// Each pair sets both directions, and repeated pairs add.
    pub(super) fn from_pairs(
        neurons: usize,
        pairs: impl Iterator<Item = (usize, usize, f64)>,
    ) -> Result<Self> {
        let mut checked_pairs = pairs.map(|(a, b, weight)| {
            let (first, second) = (a.min(b), a.max(b));
            if first == second || second >= neurons {
                return Err(Error::NotAPair { first, second });
            }
            Ok((first, second, weight))
        });
        let mut listed = Vec::new();
        while !fill_the_rows(listed.len(), neurons) {
            match checked_pairs.next() {
                Some(pair) => listed.push(pair?),
                None => return Ok(Self::listed(neurons, listed)),
            }
        }
        let mut cells = pages::zeroed(neurons * neurons);
        for pair in listed.into_iter().map(Ok).chain(checked_pairs) {
            let (first, second, weight) = pair?;
            cells[first * neurons + second] += weight;
        }
        Ok(Self::from_cells(neurons, cells))
    }

    /// The sum of a square matrix and its transpose, without the diagonal.
    pub(super) fn from_matrix(matrix: Array2<f64>) -> Self {
        let neurons = matrix.nrows();
        // The sum is the same whether the cells run by rows or by columns.
        let is_packed = matrix.is_standard_layout() || matrix.t().is_standard_layout();
        let cells = if is_packed {
            let (mut cells, offset) = matrix.into_raw_vec_and_offset();
            cells.drain(..offset.unwrap_or(0));
            cells.truncate(neurons * neurons);
            cells
        } else {
            matrix.iter().copied().collect()
        };
        Self::from_cells(neurons, cells)
    }

    fn from_cells(neurons: usize, mut cells: Vec<f64>) -> Self {
        add_transpose(&mut cells, neurons);
        let pair_count = cells.iter().filter(|&&weight| weight != 0.0).count() / 2;
        let whole = Self::Whole { cells, columns: (0..neurons as u32).collect(), pair_count };
        if fill_the_rows(pair_count, neurons) {
            whole
        } else {
            Self::listed(neurons, whole.pairs(neurons).collect())
        }
    }

    /// Each pair has its lower neuron first.
    fn listed(neurons: usize, mut pairs: Vec<(usize, usize, f64)>) -> Self {
        // Either triangle will do, so pairs that come in the order of the lower one need no sorting.
        if pairs.is_sorted_by_key(|&(first, second, _)| (second, first)) {
            pairs.iter_mut().for_each(|(first, second, _)| std::mem::swap(first, second));
        } else {
            pairs.par_sort_by_key(|&(first, second, _)| (first, second));
        }
        let triangle = compressed(neurons, pairs);
        Self::Listed(&triangle + &triangle.transpose_view().to_csr())
    }

    #[inline]
    pub(super) fn row(&self, neuron: usize) -> (&[u32], &[f64]) {
        match self {
            Self::Listed(lists) => {
                let range = lists.indptr().outer_inds_sz(neuron);
                (&lists.indices()[range.clone()], &lists.data()[range])
            }
            Self::Whole { cells, columns, .. } => {
                (columns, &cells[neuron * columns.len()..][..columns.len()])
            }
        }
    }

    /// Each pair with a weight once, with the lower neuron first.
    pub(super) fn pairs(&self, neurons: usize) -> impl Iterator<Item = (usize, usize, f64)> + '_ {
        (0..neurons).flat_map(|first| {
            let (neighbours, weights) = self.row(first);
            let pairs = neighbours.iter().zip(weights);
            pairs
                .map(move |(&second, &weight)| (first, second as usize, weight))
                .filter(|&(first, second, weight)| first < second && weight != 0.0)
        })
    }

    pub(super) fn pair_count(&self) -> usize {
        match self {
            Self::Listed(lists) => lists.nnz() / 2,
            Self::Whole { pair_count, .. } => *pair_count,
        }
    }

    pub(super) fn weights_mut(&mut self) -> &mut [f64] {
        match self {
            Self::Listed(lists) => lists.data_mut(),
            Self::Whole { cells, .. } => cells,
        }
    }
}

/// The matrix of some cells that are in order, row by row. Repeated cells add.
fn compressed(neurons: usize, cells: Vec<(usize, usize, f64)>) -> CsMatI<f64, u32, usize> {
    let mut starts = Vec::with_capacity(neurons + 1);
    let mut columns = Vec::with_capacity(cells.len());
    let mut weights = Vec::with_capacity(cells.len());
    for repeats in cells.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (row, column, _) = repeats[0];
        starts.resize(row + 1, columns.len());
        columns.push(column as u32);
        weights.push(repeats.iter().map(|&(.., weight)| weight).sum());
    }
    starts.resize(neurons + 1, columns.len());
    CsMatI::new((neurons, neurons), starts, columns, weights)
}

/// Adds its transpose to a square matrix, and clears the diagonal.
fn add_transpose(cells: &mut [f64], size: usize) {
    for top in (0..size).step_by(TILE) {
        for left in (top..size).step_by(TILE) {
            for row in top..size.min(top + TILE) {
                for column in left.max(row + 1)..size.min(left + TILE) {
                    let sum = cells[row * size + column] + cells[column * size + row];
                    cells[row * size + column] = sum;
                    cells[column * size + row] = sum;
                }
            }
        }
    }
    for diagonal in cells.iter_mut().step_by(size + 1) {
        *diagonal = 0.0;
    }
}
