//! One replica whose flips add whole rows of weights, and annealing on it, for dense networks.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use fearless_simd_macros::simd;
use hop_core::{Network, Random, Result, Sparse, State};
use hop_dynamics::Stop;
use rayon::prelude::*;

use super::engine::{Engine, Pace, Replicas, is_dense};
use super::lane::{Aligned, Lane};
use super::scale::Scale;
use super::schedule::{Offsets, POOL, Pool, Schedule, WINDOW};

/// Sweeps at zero temperature, which cost little here: few neurons still flip.
const QUENCH_SWEEPS: usize = 6;

/// A network whose rows are laid out in full if it is dense.
pub(super) struct Rows<'a, T> {
    pub(super) network: &'a Sparse,
    pub(super) scale: Scale,
    /// Twice each weight, in rows of `width`.
    full: Option<Aligned<T>>,
    /// The number of neurons, rounded up to whole vectors.
    width: usize,
    low_fields: Vec<T>,
}

/// The spins and fields of one replica. Spins past the last neuron are 0.
pub(super) struct Replica<'a, T> {
    pub(super) rows: &'a Rows<'a, T>,
    pub(super) spins: Aligned<T>,
    pub(super) fields: Aligned<T>,
}

impl<'a, T: Lane> Rows<'a, T> {
    pub(super) fn new(network: &'a Sparse, scale: Scale) -> Self {
        let width = network.neurons().next_multiple_of(T::COUNT);
        let full = is_dense(network).then(|| {
            let (mut full, factor) = (Aligned::zeros(width * network.neurons()), 2.0 / scale.unit);
            full.par_chunks_mut(width).enumerate().for_each(|(neuron, row)| {
                network
                    .neighbours(neuron)
                    .for_each(|(other, weight)| row[other] = T::from_real(factor * weight));
            });
            full
        });
        Self { network, scale, full, width, low_fields: scale.low_fields(network) }
    }

    /// A lone replica often settles in the wrong valley however slowly it cools, so it restarts early.
    pub(super) fn pace(&self, longest_for_each_neuron: u64) -> Pace {
        let neurons = self.network.neurons();
        let lightness = if self.full.is_some() { 24.0 } else { 1.0 };
        Pace {
            knee: neurons as f64 / 10.0,
            longest: longest_for_each_neuron * neurons as u64,
            lightness,
        }
    }

    pub(super) fn replica(&self, state: &State) -> Replica<'_, T> {
        let mut replica = Replica {
            rows: self,
            spins: Aligned::zeros(self.width),
            fields: Aligned::zeros(self.width),
        };
        replica.spins[..state.len()].fill(T::from(-1));
        replica.fields[..state.len()].copy_from_slice(&self.low_fields);
        dispatch!(Level::new(), simd => flip_all(simd, &mut replica, state));
        replica
    }
}

impl<T: Lane> Replica<'_, T> {
    #[inline(always)]
    pub(super) fn flip<S: Simd>(&mut self, simd: S, neuron: usize) {
        let (rises, Rows { network, scale, full, width, .. }) =
            (self.spins[neuron] < T::default(), self.rows);
        self.spins[neuron] = T::from(if rises { 1 } else { -1 });
        let Some(full) = full else {
            let (factor, fields) = (if rises { 2.0 } else { -2.0 } / scale.unit, &mut *self.fields);
            return network.neighbours(neuron).for_each(|(other, weight)| {
                fields[other] = fields[other].plus(T::from_real(factor * weight))
            });
        };
        let load = |values: &[T]| T::Vector::<S>::from_slice(simd, values);
        let pairs = self
            .fields
            .chunks_exact_mut(T::COUNT)
            .zip(full[neuron * width..][..*width].chunks_exact(T::COUNT));
        if rises {
            for (fields, row) in pairs {
                (load(fields) + load(row)).store_slice(fields);
            }
        } else {
            for (fields, row) in pairs {
                (load(fields) - load(row)).store_slice(fields);
            }
        }
    }

    pub(super) fn energy(&self) -> f64 {
        let Rows { network, scale, .. } = self.rows;
        let terms = self.spins.iter().zip(self.fields.iter()).zip(network.biases());
        -terms
            .map(|((&spin, &field), bias)| spin.into() * (field.into() * scale.unit + bias))
            .sum::<f64>()
            / 2.0
    }

    pub(super) fn state(&self) -> State {
        State::from_slice(&self.spins[..self.rows.network.neurons()], |spin| spin > T::default())
    }
}

#[simd]
pub(super) fn flip_all<S: Simd, T: Lane>(simd: S, replica: &mut Replica<'_, T>, marked: &State) {
    for neuron in marked.ones() {
        replica.flip(simd, neuron);
    }
}

pub(super) struct RowsAnnealer<'a, T> {
    rows: Rows<'a, T>,
    schedule: Schedule,
}

impl<'a, T> RowsAnnealer<'a, T> {
    pub(super) fn new(rows: Rows<'a, T>, schedule: Schedule) -> Self {
        Self { rows, schedule }
    }
}

impl<T: Lane> Engine for RowsAnnealer<'_, T> {
    fn start(&self, random: &mut Random) -> Result<Box<dyn Replicas + '_>> {
        let replica = self.rows.replica(&State::random(self.rows.network.neurons(), random));
        Ok(Box::new(Annealing {
            replica,
            schedule: &self.schedule,
            pool: [T::default(); POOL + WINDOW],
            offsets: Offsets(random.bits()),
        }))
    }

    fn pace(&self) -> Pace {
        self.rows.pace(2)
    }
}

struct Annealing<'a, T> {
    replica: Replica<'a, T>,
    schedule: &'a Schedule,
    pool: Pool<T>,
    offsets: Offsets,
}

impl<T: Lane> Replicas for Annealing<'_, T> {
    fn sweep(&mut self, fraction: f64) -> Option<Stop> {
        dispatch!(Level::new(), simd => sweep(simd, self, Some(fraction)));
        None
    }

    fn quench(&mut self) {
        (0..QUENCH_SWEEPS).for_each(|_| dispatch!(Level::new(), simd => sweep(simd, self, None)));
    }

    fn energies(&self) -> Vec<f64> {
        vec![self.replica.energy()]
    }

    fn state(&self, _: usize) -> State {
        self.replica.state()
    }
}

/// Tests a vector of neurons at once, and again after each flip among them.
#[simd]
fn sweep<S: Simd, T: Lane>(
    simd: S,
    Annealing { replica, schedule, pool, offsets }: &mut Annealing<'_, T>,
    fraction: Option<f64>,
) {
    schedule.thresholds(fraction, pool);
    let load = |values: &[T]| T::Vector::<S>::from_slice(simd, &values[..T::COUNT]);
    let neurons = replica.rows.network.neurons();
    for start in (0..neurons).step_by(T::COUNT) {
        let thresholds = load(&pool[offsets.next()..]);
        let mut unvisited = (1 << (neurons - start).min(T::COUNT)) - 1;
        loop {
            let flips = T::signed(load(&replica.spins[start..]), load(&replica.fields[start..]))
                .simd_le(thresholds)
                .to_bitmask()
                & unvisited;
            if flips == 0 {
                break;
            }
            replica.flip(simd, start + flips.trailing_zeros() as usize);
            unvisited &= u64::MAX << (flips.trailing_zeros() + 1);
        }
    }
}
