//! Annealing with one replica in each SIMD lane, for sparse networks.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use fearless_simd_macros::simd;
use hop_core::{Random, Result, Sparse, State};
use hop_dynamics::Stop;

use super::engine::{Engine, Pace, Replicas};
use super::lane::{Aligned, Lane};
use super::scale::Scale;
use super::schedule::{Offsets, POOL, Pool, Schedule, WINDOW};

pub(super) struct Lanes<T> {
    /// Where each neuron's links start.
    starts: Vec<usize>,
    /// A neighbour, and twice the weight: what a flip adds to that neighbour's field.
    links: Vec<(u32, T)>,
    biases: Vec<f64>,
    /// Each field when all neurons are low.
    low_fields: Vec<T>,
    unit: f64,
    schedule: Schedule,
}

impl<T: Lane> Lanes<T> {
    pub(super) fn new(network: &Sparse, scale: Scale, schedule: Schedule) -> Self {
        let (mut starts, mut links) = (vec![0], Vec::with_capacity(2 * network.pair_count()));
        for neuron in 0..network.biases().len() {
            let (neighbours, weights) = network.row(neuron);
            links.extend(
                neighbours.iter().zip(weights).map(|(&neighbour, weight)| {
                    (neighbour, T::from_real(2.0 * weight / scale.unit))
                }),
            );
            starts.push(links.len());
        }
        let low_fields = scale.low_fields(network);
        let biases = network.biases().iter().map(|bias| bias / scale.unit).collect();
        Self { starts, links, biases, low_fields, unit: scale.unit, schedule }
    }
}

impl<T: Lane> Engine for Lanes<T> {
    fn start(&self, random: &mut Random) -> Result<Box<dyn Replicas + '_>> {
        let size = self.low_fields.len() * T::COUNT;
        let pool = [T::default(); POOL + WINDOW];
        let mut batch = Batch {
            lanes: self,
            spins: Aligned::zeros(size),
            fields: Aligned::zeros(size),
            pool,
            offsets: Offsets(random.bits()),
        };
        dispatch!(Level::new(), simd => scatter(simd, &mut batch, random));
        Ok(Box::new(batch))
    }

    fn pace(&self) -> Pace {
        let neurons = self.low_fields.len();
        let degree = (self.links.len() as f64 / neurons as f64).max(4.0);
        let longest = neurons as u64 * (neurons as u64 / 8).clamp(2, 100);
        Pace { knee: 20.0 * neurons as f64 / degree, longest, lightness: 1.0 }
    }
}

/// Spins and fields by neuron, then by replica.
struct Batch<'a, T> {
    lanes: &'a Lanes<T>,
    spins: Aligned<T>,
    fields: Aligned<T>,
    pool: Pool<T>,
    offsets: Offsets,
}

impl<T: Lane> Replicas for Batch<'_, T> {
    fn sweep(&mut self, fraction: f64) -> Option<Stop> {
        dispatch!(Level::new(), simd => sweep(simd, self, Some(fraction)));
        None
    }

    fn quench(&mut self) {
        (0..2).for_each(|_| dispatch!(Level::new(), simd => sweep(simd, self, None)));
    }

    fn energies(&self) -> Vec<f64> {
        dispatch!(Level::new(), simd => energies(simd, self))
    }

    fn state(&self, replica: usize) -> State {
        self.spins[replica..].iter().step_by(T::COUNT).map(|&spin| spin > T::default()).collect()
    }
}

/// Starts all low, and raises each neuron in a random half of the replicas.
#[simd]
fn scatter<S: Simd, T: Lane>(simd: S, batch: &mut Batch<'_, T>, random: &mut Random) {
    let (lanes, fields) = (batch.lanes, &mut *batch.fields);
    fields
        .chunks_exact_mut(T::COUNT)
        .zip(&lanes.low_fields)
        .for_each(|(fields, &low)| fields.fill(low));
    let [up, down, still] = [1, -1, 0].map(|value| T::Vector::<S>::splat(simd, value.into()));
    for (spins, range) in batch.spins.chunks_exact_mut(T::COUNT).zip(lanes.starts.windows(2)) {
        let raised = <T::Vector<S> as SimdBase<S>>::Mask::from_bitmask(simd, random.bits());
        raised.select(up, down).store_slice(spins);
        spread::<S, T>(simd, raised.select(up, still), &lanes.links[range[0]..range[1]], fields);
    }
}

/// A sweep at a point of the schedule, or at zero temperature.
#[simd]
fn sweep<S: Simd, T: Lane>(simd: S, batch: &mut Batch<'_, T>, fraction: Option<f64>) {
    let (lanes, fields, mut offsets) = (batch.lanes, &mut *batch.fields, Offsets(batch.offsets.0));
    lanes.schedule.thresholds(fraction, &mut batch.pool);
    let load = |values: &[T]| T::Vector::<S>::from_slice(simd, &values[..T::COUNT]);
    let zero = T::Vector::<S>::splat(simd, T::default());
    for (neuron, (spins, range)) in
        batch.spins.chunks_exact_mut(T::COUNT).zip(lanes.starts.windows(2)).enumerate()
    {
        let old = load(spins);
        let flips = T::signed(old, load(&fields[neuron * T::COUNT..]))
            .simd_le(load(&batch.pool[offsets.next()..]));
        let links = &lanes.links[range[0]..range[1]];
        // For a few links, adding zeros is cheaper than a branch that cannot be predicted.
        if (links.len() <= 8) | flips.any_true() {
            let changes = flips.select(zero - old, zero);
            (old + changes + changes).store_slice(spins);
            spread::<S, T>(simd, changes, links, fields);
        }
    }
    batch.offsets = offsets;
}

#[inline(always)]
fn spread<S: Simd, T: Lane>(simd: S, changes: T::Vector<S>, links: &[(u32, T)], fields: &mut [T]) {
    for &(neighbour, doubled) in links {
        let start = neighbour as usize * T::COUNT;
        let fields = &mut fields[start..start + T::COUNT];
        (T::Vector::<S>::from_slice(simd, fields)
            + T::signed(changes, T::Vector::<S>::splat(simd, doubled)))
        .store_slice(fields);
    }
}

#[simd]
fn energies<S: Simd, T: Lane>(_: S, batch: &Batch<'_, T>) -> Vec<f64> {
    let mut sums = [0.0; WINDOW];
    for ((spins, fields), &bias) in batch
        .spins
        .chunks_exact(T::COUNT)
        .zip(batch.fields.chunks_exact(T::COUNT))
        .zip(&batch.lanes.biases)
    {
        for lane in 0..T::COUNT {
            sums[lane] += spins[lane].into() * (fields[lane].into() + bias);
        }
    }
    sums[..T::COUNT].iter().map(|sum| -sum * batch.lanes.unit / 2.0).collect()
}
