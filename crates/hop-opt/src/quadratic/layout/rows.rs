//! A single replica whose flips each add one row of weights to its fields.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use fearless_simd_macros::simd;
use hop_core::{Network, Sparse, State};
use rayon::prelude::*;

use super::aligned::Aligned;
use super::lane::Lane;
use super::scale::Scale;

/// A network is dense above this share of non-zero weights.
const DENSE_SHARE: f64 = 0.15;

/// Past this many coupled pairs, a dense network anneals better as one replica on full rows than as
/// one replica in each lane. That is a complete graph of about 350 nodes.
const MOST_DENSE_PAIRS_IN_LANES: usize = 60_000;

/// Following a link costs about as much as this many visits to a vector.
const VISITS_PER_LINK: usize = 2;

/// The cells of the matrix that are worth a task of their own.
const CELLS_PER_TASK: usize = 1 << 18;

pub(crate) fn is_dense(network: &Sparse) -> bool {
    let neurons = network.neurons() as f64;
    2.0 * network.pair_count() as f64 > DENSE_SHARE * neurons * neurons
}

/// Whether a network is so large and dense that it is best annealed one replica at a time.
pub(crate) fn suits_rows(network: &Sparse) -> bool {
    is_dense(network) && network.pair_count() > MOST_DENSE_PAIRS_IN_LANES
}

/// A network that is ready for [`Replica`]s.
pub(crate) struct Rows<T> {
    pub(crate) network: Arc<Sparse>,
    pub(crate) scale: Scale,
    pub(crate) level: Level,
    /// Twice each weight, which is what a flip adds to a field. Without it, a flip follows links.
    matrix: Option<Aligned<T>>,
    /// The number of neurons, rounded up to whole vectors.
    row_length: usize,
    fields_when_low: Vec<T>,
    visits_per_flip: usize,
}

impl<T: Lane> Rows<T> {
    pub(crate) fn new(network: Arc<Sparse>, scale: Scale, level: Level) -> Self {
        let row_length = network.neurons().next_multiple_of(T::COUNT);
        let vectors = row_length / T::COUNT;
        let links = (2 * network.pair_count()).div_ceil(network.neurons());
        // With a link in each vector, adding whole rows is quicker than following the links.
        let matrix = (links >= vectors).then(|| doubled_matrix(&network, scale, row_length));
        let visits_per_flip = if matrix.is_some() { vectors } else { VISITS_PER_LINK * links };
        let fields_when_low = scale.fields_when_low(&network);
        Self { network, scale, level, matrix, row_length, fields_when_low, visits_per_flip }
    }

    /// Whether a flip adds a whole row, zeros included.
    pub(crate) fn is_matrix(&self) -> bool {
        self.matrix.is_some()
    }

    /// The mean work of a flip, in visits to a vector.
    pub(crate) fn visits_per_flip(&self) -> usize {
        self.visits_per_flip
    }

    /// A replica in the given state.
    pub(crate) fn replica(&self, state: &State) -> Replica<'_, T> {
        let mut replica = Replica {
            rows: self,
            spins: Aligned::zeros(self.row_length),
            fields: Aligned::zeros(self.row_length),
        };
        replica.spins[..state.len()].fill(T::from(-1));
        replica.fields[..state.len()].copy_from_slice(&self.fields_when_low);
        dispatch!(self.level, simd => flip_marked(simd, &mut replica, state));
        replica
    }
}

fn doubled_matrix<T: Lane>(network: &Sparse, scale: Scale, row_length: usize) -> Aligned<T> {
    let factor = 2.0 / scale.unit;
    let mut matrix = Aligned::zeros(row_length * network.neurons());
    let rows_per_task = CELLS_PER_TASK.div_ceil(row_length);
    matrix.par_chunks_mut(row_length).with_min_len(rows_per_task).enumerate().for_each(
        |(neuron, row)| {
            for (neighbour, weight) in network.neighbours(neuron) {
                row[neighbour] = T::nearest(factor * weight);
            }
        },
    );
    matrix
}

/// The spins and fields of one replica, padded with zeros to whole vectors.
pub(crate) struct Replica<'a, T> {
    pub(crate) rows: &'a Rows<T>,
    pub(crate) spins: Aligned<T>,
    pub(crate) fields: Aligned<T>,
}

impl<T: Lane> Replica<'_, T> {
    /// Flips a neuron, and brings every field up to date.
    #[inline(always)]
    pub(crate) fn flip<S: Simd>(&mut self, simd: S, neuron: usize) {
        let rows = self.rows;
        let rises = self.spins[neuron] < T::default();
        self.spins[neuron] = T::from(if rises { 1 } else { -1 });

        let fields = &mut *self.fields;
        if let Some(matrix) = &rows.matrix {
            let row = &matrix[neuron * rows.row_length..][..rows.row_length];
            let vectors = fields.chunks_exact_mut(T::COUNT).zip(row.chunks_exact(T::COUNT));
            if rises {
                for (fields, weights) in vectors {
                    (T::load(simd, fields) + T::load(simd, weights)).store_slice(fields);
                }
            } else {
                for (fields, weights) in vectors {
                    (T::load(simd, fields) - T::load(simd, weights)).store_slice(fields);
                }
            }
        } else {
            let change = if rises { 2.0 } else { -2.0 };
            let factor = change / rows.scale.unit;
            for (neighbour, weight) in rows.network.neighbours(neuron) {
                fields[neighbour] = fields[neighbour].plus(T::nearest(factor * weight));
            }
        }
    }

    /// The energy, as exactly as the lanes hold the fields.
    pub(crate) fn energy(&self) -> f64 {
        let unit = self.rows.scale.unit;
        let neurons = self.spins.iter().zip(self.fields.iter());
        let mut sum = 0.0;
        for ((&spin, &field), bias) in neurons.zip(self.rows.network.biases()) {
            sum += spin.into() * (field.into() * unit + bias);
        }
        -sum / 2.0
    }

    pub(crate) fn state(&self) -> State {
        let spins = &self.spins[..self.rows.network.neurons()];
        State::from_slice(spins, |spin| spin > T::default())
    }
}

/// Flips each neuron that is high in `marked`.
#[simd]
pub(crate) fn flip_marked<S: Simd, T: Lane>(simd: S, replica: &mut Replica<'_, T>, marked: &State) {
    for neuron in marked.ones() {
        replica.flip(simd, neuron);
    }
}
