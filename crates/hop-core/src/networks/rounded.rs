//! A matrix rounded to 13 bits, which settles nearly every sign at a fraction of the cost.
//!
//! Sums of rounded weights are exact integers, so they do not depend on how they came about. Each
//! neuron has a bound on its rounding errors, and only a field within that bound is left in doubt.
//! The owner of the matrix computes such a field from its true weights.

use std::cmp::Ordering;
use std::ops::Range;

use fearless_simd::Level;
use ndarray::parallel::prelude::*;
use ndarray::{Array2, Axis, CowArray, Ix2};
use rayon::prelude::ParallelSliceMut;

use super::estimate::{Estimate, resolve_doubts};
use super::rounding::{Scale, round_band};
use crate::coding::Coding;
use crate::cue::Spins;
use crate::error::Result;
use crate::estimates::{Estimates, Signs};
use crate::kernels::Sizes;
use crate::kernels::rounded::{
    BLOCK, Doubt, SumBlock, WeightBlock, add_rows, add_subsets, first_unsettled,
};
use crate::pages;
use crate::state::State;

/// The most cues in a batch. Building the tables of subsets then takes about a tenth of the time.
const LARGEST_BATCH: u64 = 512;

/// The most weights times cues in a batch. A pass over it then takes a small part of a second, so
/// that an observer is heard in time.
const BATCH_WORK: u64 = 1 << 33;

/// The fewest states for which tables of subsets are quicker than adding rows for each state.
const FEWEST_FOR_TABLES: usize = 12;

/// In a batch, finding sums anew costs about one added row for each this many neurons.
const NEURONS_PER_ROW: usize = 16;

/// The flips whose rows are added together.
pub(super) const FLIPS_TOGETHER: usize = 4;

/// Up to this many neurons the rounded weights, 512 KB, stay in a core's cache, so no flip is delayed.
const MOST_NEURONS_IN_CACHE: usize = 512;

/// The blocks of each row that a batch reads together, so that memory is fetched in long runs.
const BAND_BLOCKS: usize = 4;

/// The blocks of weights that are worth a task of their own to add: about 0.1 ms of work.
const BLOCKS_PER_TASK: usize = 1 << 15;

/// The fewest blocks of a row in a task: 1 KiB, which memory delivers at full speed.
const NARROWEST_TASK: usize = 16;

/// The rounded weights, and what turns their sums into fields.
#[derive(Debug, Clone)]
pub(super) struct Rounded {
    /// A row for the weights out of each neuron.
    outgoing: Array2<WeightBlock>,
    coding: Coding,
    scales: Vec<Scale>,
    /// The largest size of a rounded weight.
    largest: i32,
    /// The sums when every neuron is high.
    totals: Vec<SumBlock>,
    /// The estimate of each field when its sum is zero.
    offsets: Vec<Estimate>,
    doubts: Vec<Doubt>,
    /// The largest error of any neuron's estimate.
    largest_error: f64,
    /// A bound on the size of any estimate.
    largest_estimate: f64,
    level: Level,
}

/// For each neuron, the sum of its rounded inputs.
#[derive(Debug, Clone)]
pub struct Sums {
    blocks: Vec<SumBlock>,
    /// The flips that `blocks` still lack. Memory delivers four rows together far faster than in turn.
    delayed: Vec<Change>,
    /// The most that the delayed flips add to any sum.
    drift: i32,
    /// The spins that were summed, with the delayed flips.
    spins: Spins,
}

impl Sums {
    fn new(blocks: Vec<SumBlock>, spins: Spins) -> Self {
        Self { blocks, delayed: Vec::new(), drift: 0, spins }
    }

    /// A neuron's sum, without the delayed flips.
    #[inline(always)]
    fn get(&self, neuron: usize) -> i32 {
        self.blocks[neuron / BLOCK].0[neuron % BLOCK]
    }
}

/// A neuron whose level has changed.
#[derive(Debug, Clone, Copy)]
struct Change {
    neuron: usize,
    amount: i16,
}

impl Rounded {
    /// Rounds a matrix, of which `rows_into` gives the weights into a range of neurons, in row order.
    ///
    /// [`Rounded::set_offsets`] must be called before any field is read.
    pub(super) fn new<'a>(
        neurons: usize,
        coding: Coding,
        rows_into: impl Fn(Range<usize>) -> Result<CowArray<'a, f64, Ix2>> + Sync,
    ) -> Result<Self> {
        let level = Level::new();
        let shape = [neurons, neurons.div_ceil(BLOCK)];
        let blocks = pages::filled(shape[0] * shape[1], WeightBlock::default());
        let mut outgoing = Array2::from_shape_vec(shape, blocks).expect("the length fits");
        let bands = outgoing.axis_chunks_iter_mut(Axis(1), 2).into_par_iter().enumerate();
        let scales = bands.map(|(band, blocks)| {
            let rows = rows_into(2 * BLOCK * band..neurons.min(2 * BLOCK * (band + 1)))?;
            Ok(round_band(level, rows.view(), blocks))
        });
        let scales: Vec<Scale> = scales.collect::<Result<Vec<_>>>()?.concat();
        let mut totals = vec![SumBlock::default(); outgoing.ncols()];
        for (neuron, scale) in scales.iter().enumerate() {
            totals[neuron / BLOCK].0[neuron % BLOCK] = scale.total;
        }
        let largest_in = |scale: &Scale| (scale.sizes.largest / scale.unit).ceil() as i16;
        Ok(Self {
            largest: scales.iter().map(largest_in).fold(0, i16::max).into(),
            outgoing,
            coding,
            scales,
            totals,
            offsets: Vec::new(),
            doubts: Vec::new(),
            largest_error: 0.0,
            largest_estimate: 0.0,
            level,
        })
    }

    /// Gives each neuron its bias, and the size up to which its field is a tie.
    pub(super) fn set_offsets(&mut self, biases: &[f64], tolerances: &[f64]) {
        self.offsets.clear();
        self.largest_error = 0.0;
        self.largest_estimate = 0.0;
        self.doubts = vec![Doubt::default(); self.totals.len()];
        for (neuron, scale) in self.scales.iter().enumerate() {
            // The true field is itself computed only to within the tolerance.
            let offset =
                Estimate { value: biases[neuron], error: scale.error + 2.0 * tolerances[neuron] };
            let doubt = &mut self.doubts[neuron / BLOCK];
            doubt.least.0[neuron % BLOCK] =
                ((-offset.error - offset.value) / scale.unit).ceil() as i32;
            doubt.most.0[neuron % BLOCK] =
                ((offset.error - offset.value) / scale.unit).floor() as i32;
            self.offsets.push(offset);
            let largest_estimate = offset.value.abs() + scale.sizes.total + scale.error;
            self.largest_error = self.largest_error.max(offset.error);
            self.largest_estimate = self.largest_estimate.max(largest_estimate);
        }
    }

    /// Whether every estimate is the true field.
    pub(super) fn is_exact(&self) -> bool {
        self.offsets.iter().all(|offset| offset.error == 0.0)
    }

    /// The sizes of the true weights into a neuron.
    pub(super) fn sizes(&self, neuron: usize) -> Sizes {
        self.scales[neuron].sizes
    }

    /// The most states that should be summed together.
    pub(super) fn batch_size(&self) -> usize {
        (BATCH_WORK / (self.scales.len() as u64).pow(2)).min(LARGEST_BATCH) as usize
    }

    /// The sums of one state.
    pub(super) fn sums(&self, spins: &Spins) -> Sums {
        let neurons = self.scales.len();
        let mut sums = Sums::new(self.totals.clone(), State::low(neurons).inverse().into());
        self.follow(&mut sums, spins);
        sums
    }

    /// The sums of many states.
    pub(super) fn sums_of_batch(&self, batch: &[&Spins]) -> Vec<Sums> {
        if batch.len() < FEWEST_FOR_TABLES {
            return batch.iter().map(|spins| self.sums(spins)).collect();
        }
        let has_zeros = |spins: &Spins| self.coding == Coding::Bipolar && !spins.known().all();
        let lows: Vec<State> =
            batch.iter().filter(|spins| has_zeros(spins)).map(|spins| spins.known_low()).collect();
        let sets: Vec<&State> = batch.iter().map(|spins| spins.state()).chain(&lows).collect();
        let mut sums_of_highs = self.sum_rows_in(&sets);
        let mut sums_of_lows = sums_of_highs.split_off(batch.len()).into_iter();
        let finish = |(mut blocks, &spins): (Vec<SumBlock>, &&Spins)| {
            if has_zeros(spins) {
                let lows = sums_of_lows.next().expect("each state with zeros has its lows summed");
                combine(&mut blocks, &lows, |high, low| high - low);
            } else if self.coding == Coding::Bipolar {
                combine(&mut blocks, &self.totals, |high, total| 2 * high - total);
            }
            Sums::new(blocks, spins.clone())
        };
        sums_of_highs.into_iter().zip(batch).map(finish).collect()
    }

    /// For each set of neurons, the sum of their rows.
    fn sum_rows_in(&self, sets: &[&State]) -> Vec<Vec<SumBlock>> {
        let words_at = |index| sets.iter().map(|set| set.words()[index]).collect();
        let words: Vec<Vec<u64>> = (0..self.scales.len().div_ceil(64)).map(words_at).collect();
        let mut sums: Vec<_> = sets.iter().map(|_| Vec::with_capacity(self.totals.len())).collect();
        let mut tiles = [[WeightBlock::default(); 64]; BAND_BLOCKS];
        for band in self.outgoing.axis_chunks_iter(Axis(1), BAND_BLOCKS) {
            let mut band_sums = vec![SumBlock::default(); band.ncols() * sets.len()];
            for (rows, words) in band.axis_chunks_iter(Axis(0), 64).zip(&words) {
                for (row, blocks) in rows.outer_iter().enumerate() {
                    for (tile, block) in tiles.iter_mut().zip(blocks) {
                        tile[row] = *block;
                    }
                }
                for (tile, sums) in tiles.iter().zip(band_sums.chunks_mut(sets.len())) {
                    add_subsets(self.level, tile, words, sums);
                }
            }
            for (set, sums) in sums.iter_mut().enumerate() {
                sums.extend(band_sums[set..].iter().step_by(sets.len()));
            }
        }
        sums
    }

    /// Updates the sums after one neuron has changed.
    #[inline(always)]
    pub(super) fn shift(&self, sums: &mut Sums, spins: &Spins, neuron: usize) {
        let change = self.change(sums, spins, neuron);
        sums.spins.set(neuron, spins.get(neuron) > 0);
        if self.scales.len() <= MOST_NEURONS_IN_CACHE {
            return add_rows(self.level, [self.row(neuron)], [change.amount], &mut sums.blocks);
        }
        sums.delayed.push(change);
        sums.drift += i32::from(change.amount.abs()) * self.largest;
        if sums.delayed.len() == FLIPS_TOGETHER {
            self.catch_up(sums);
        }
    }

    /// Adds the rows of the delayed flips.
    pub(super) fn catch_up(&self, sums: &mut Sums) {
        self.add_changes(&sums.delayed, 0, &mut sums.blocks);
        sums.delayed.clear();
        sums.drift = 0;
    }

    /// Updates the sums after any neurons have changed.
    pub(super) fn follow(&self, sums: &mut Sums, spins: &Spins) {
        let changed = changed_neurons(sums, spins);
        let changes: Vec<Change> =
            changed.ones().map(|neuron| self.change(sums, spins, neuron)).collect();
        sums.spins.clone_from(spins);
        let width = BLOCKS_PER_TASK.div_ceil(changes.len().max(1)).max(NARROWEST_TASK);
        if width < sums.blocks.len() {
            let tasks = sums.blocks.par_chunks_mut(width).enumerate();
            tasks.for_each(|(task, blocks)| self.add_changes(&changes, task * width, blocks));
        } else {
            self.add_changes(&changes, 0, &mut sums.blocks);
        }
    }

    /// [`Rounded::follow`] for many states. Those that have changed much are summed anew, together.
    pub(super) fn follow_batch<'a>(&self, batch: impl Iterator<Item = (&'a mut Sums, &'a Spins)>) {
        let (far, mut near): (Vec<_>, Vec<_>) = batch.partition(|(sums, spins)| {
            changed_neurons(sums, spins).count_ones() * NEURONS_PER_ROW > self.scales.len()
        });
        if far.len() < 2 * FEWEST_FOR_TABLES {
            near.extend(far);
        } else {
            let spins: Vec<&Spins> = far.iter().map(|&(_, spins)| spins).collect();
            for ((sums, _), fresh) in far.into_iter().zip(self.sums_of_batch(&spins)) {
                *sums = fresh;
            }
        }
        for (sums, spins) in near {
            self.follow(sums, spins);
        }
    }

    fn add_changes(&self, changes: &[Change], first_block: usize, blocks: &mut [SumBlock]) {
        let row = |change: Change| &self.row(change.neuron)[first_block..];
        let (fours, rest) = changes.as_chunks::<FLIPS_TOGETHER>();
        for four in fours {
            add_rows(self.level, four.map(row), four.map(|change| change.amount), blocks);
        }
        for &change in rest {
            add_rows(self.level, [row(change)], [change.amount], blocks);
        }
    }

    #[inline(always)]
    fn change(&self, sums: &Sums, spins: &Spins, neuron: usize) -> Change {
        let amount =
            self.coding.level(spins.get(neuron)) - self.coding.level(sums.spins.get(neuron));
        Change { neuron, amount: amount.into() }
    }

    #[inline(always)]
    fn row(&self, neuron: usize) -> &[WeightBlock] {
        self.outgoing.row(neuron).to_slice().expect("a new array is stored row by row")
    }

    /// A neuron's field, with its bias.
    #[inline(always)]
    pub(super) fn estimate(&self, sums: &Sums, neuron: usize) -> Estimate {
        self.estimate_from(sums.get(neuron) + self.delayed_part(sums, neuron), 0, neuron)
    }

    /// All fields, with their biases.
    pub(super) fn estimate_all(&self, sums: &mut Sums) -> Estimates {
        self.catch_up(sums);
        let field = |neuron| self.estimate_from(sums.get(neuron), 0, neuron).value as f32;
        let mut estimates = Estimates::default();
        estimates.fill_with((0..self.scales.len()).map(field));
        estimates.allow_for_rounding(self.largest_error, self.largest_estimate);
        estimates
    }

    /// What the delayed flips add to a neuron's sum.
    #[inline(always)]
    fn delayed_part(&self, sums: &Sums, neuron: usize) -> i32 {
        let weight = |source: usize| self.outgoing[[source, neuron / BLOCK]].get(neuron % BLOCK);
        let mut part = 0;
        for change in &sums.delayed {
            part += i32::from(change.amount * weight(change.neuron));
        }
        part
    }

    /// The sign of a neuron's field. Whole numbers alone nearly always settle it.
    #[inline(always)]
    pub(super) fn sign(
        &self,
        sums: &Sums,
        neuron: usize,
        true_field: impl FnOnce() -> f64,
    ) -> Ordering {
        let doubt = &self.doubts[neuron / BLOCK];
        let least = doubt.least.0[neuron % BLOCK];
        let most = doubt.most.0[neuron % BLOCK];
        let side = |sum: i32, drift: i32| (sum - drift > most).cmp(&(sum + drift < least));
        let sum = sums.get(neuron);
        side(sum, sums.drift)
            .then_with(|| side(sum + self.delayed_part(sums, neuron), 0))
            .then_with(|| true_field().partial_cmp(&0.0).unwrap_or(Ordering::Equal))
    }

    #[inline(always)]
    fn estimate_from(&self, sum: i32, drift: i32, neuron: usize) -> Estimate {
        let offset = self.offsets[neuron];
        let unit = self.scales[neuron].unit;
        Estimate {
            value: offset.value + unit * f64::from(sum),
            error: offset.error + unit * f64::from(drift),
        }
    }

    /// Whether a neuron's field is above a threshold.
    #[inline(always)]
    pub(super) fn exceeds(
        &self,
        sums: &Sums,
        neuron: usize,
        threshold: f64,
        true_field: impl FnOnce() -> f64,
    ) -> bool {
        // Most fields are too far from the threshold for the delayed flips to matter.
        let rough = self.estimate_from(sums.get(neuron), sums.drift, neuron);
        let estimate = if rough.settles(threshold) { rough } else { self.estimate(sums, neuron) };
        estimate.compare(threshold, true_field).is_gt()
    }

    /// The signs of all fields, of which `true_sign` gives those in doubt. No flip may be delayed.
    pub(super) fn signs(&self, sums: &Sums, true_sign: impl Fn(usize) -> Ordering + Sync) -> Signs {
        let neurons = self.scales.len();
        let mut above = vec![0; neurons.div_ceil(64)];
        let mut below = above.clone();
        for (block, (doubt, sums)) in self.doubts.iter().zip(&sums.blocks).enumerate() {
            let certain = doubt.compare(self.level, sums);
            above[block / 2] |= u64::from(certain.above) << (BLOCK * (block % 2));
            below[block / 2] |= u64::from(certain.below) << (BLOCK * (block % 2));
        }
        let above = State::from_words(above, neurons);
        let below = State::from_words(below, neurons);
        resolve_doubts(Signs { above, below }, true_sign)
    }

    /// The first neuron of a range that may disagree with its field.
    #[inline(always)]
    pub(super) fn first_in_doubt(&self, sums: &Sums, range: Range<usize>) -> Option<usize> {
        first_unsettled(self.level, &self.doubts, &sums.blocks, sums.drift, &sums.spins, range)
    }
}

fn changed_neurons(sums: &Sums, spins: &Spins) -> State {
    let flipped = sums.spins.state().zip_with(spins.state(), |old, new| old ^ new);
    let learnt = sums.spins.known().zip_with(spins.known(), |old, new| old ^ new);
    flipped.zip_with(&learnt, |flipped, learnt| flipped | learnt)
}

fn combine(sums: &mut [SumBlock], others: &[SumBlock], rule: impl Fn(i32, i32) -> i32) {
    for (block, others) in sums.iter_mut().zip(others) {
        for (sum, &other) in block.0.iter_mut().zip(&others.0) {
            *sum = rule(*sum, other);
        }
    }
}
