//! Annealing with 64 replicas in the bytes of a vector, for small whole weights.
//!
//! Among so many replicas some lane flips at nearly every visit. So no fields are kept: each is
//! summed when it is needed, which reads the neighbours but writes nothing to them.

use fearless_simd::{Level, Simd, dispatch, i8x64, i16x32, mask8x64, prelude::*, u32x16};
use fearless_simd_macros::simd;
use hop_core::{Network, Random, Result, Sparse, State};

use super::anneal::{Annealing, Chains, Cooling, high_lanes, permute_lanes};
use super::engine::{Engine, Replicas, Tuning};
use crate::quadratic::layout::aligned::Aligned;
use crate::quadratic::layout::lane::Lane;
use crate::quadratic::layout::scale::Scale;
use crate::quadratic::thermal::thresholds::Thresholds;

const LANES: usize = <i8 as Lane>::COUNT;

/// One neuron in every lane: -1 where it is low, and 0 where it is high.
type LowMask = [i8; LANES];

/// A weight, seen from one of its ends.
#[derive(Clone, Copy, Default)]
struct Link {
    neighbour: u32,
    /// What the neighbour's fall adds to the field, as four bytes or for a hub two 16-bit numbers.
    /// A CPU spreads 32 bits over a vector as it loads them, at no cost.
    repeated_change: u32,
}

struct Neuron {
    number: u32,
    /// Links are summed two at a time. An odd one is paired with a link that has no weight.
    link_pairs: u32,
    /// The field when all neighbours are high, in units.
    field_when_high: i16,
    /// In units.
    bias: i16,
    /// Whether the field may not fit in a byte.
    is_hub: bool,
}

pub(super) struct ByteAnnealer {
    /// In the order of a sweep.
    neurons: Vec<Neuron>,
    /// In the order of the neurons.
    links: Vec<[Link; 2]>,
    unit: f64,
    tuning: Tuning,
    cooling: Cooling,
    level: Level,
}

impl ByteAnnealer {
    /// Every field must be a whole number of units that fits in 16 bits.
    pub(super) fn new(network: &Sparse, scale: Scale, cooling: Cooling, level: Level) -> Self {
        let mut neurons = network.map_neurons(|neuron| {
            let bias = network.biases()[neuron];
            let weight_sum = network.sum_over_row(neuron, |_, weight| weight);
            Neuron {
                number: neuron as u32,
                link_pairs: network.row(neuron).0.len().div_ceil(2) as u32,
                field_when_high: i16::nearest((bias + weight_sum) / scale.unit),
                bias: i16::nearest(bias / scale.unit),
                is_hub: !scale.fits_a_byte(network.field_bound(neuron)),
            }
        });
        // The length of the next sum is then easy to predict.
        neurons.sort_by_key(|neuron| neuron.link_pairs);

        let mut links = Vec::with_capacity(network.pair_count() + network.neurons());
        for neuron in &neurons {
            let (neighbours, weights) = network.row(neuron.number as usize);
            for (neighbours, weights) in neighbours.chunks(2).zip(weights.chunks(2)) {
                let mut pair = [Link::default(); 2];
                for ((link, &neighbour), weight) in pair.iter_mut().zip(neighbours).zip(weights) {
                    let change = i16::nearest(-2.0 * weight / scale.unit);
                    *link = Link { neighbour, repeated_change: repeated(change, neuron.is_hub) };
                }
                links.push(pair);
            }
        }
        let tuning = Tuning::for_lanes(network);
        Self { neurons, links, unit: scale.unit, tuning, cooling, level }
    }

    /// A chain in each lane, from the given states or else from random ones.
    pub(super) fn chains(&self, starts: &[State], random: &mut Random) -> ByteChains<'_> {
        let mut low_masks = Aligned::zeros(self.neurons.len() * LANES);
        dispatch!(self.level, simd => set_spins(simd, &mut low_masks, starts, random));
        ByteChains { engine: self, low_masks }
    }

    /// Each neuron with its links, in the order of a sweep.
    #[inline(always)]
    fn visits(&self) -> impl Iterator<Item = (&Neuron, &[[Link; 2]])> {
        let mut later_links = self.links.as_slice();
        self.neurons.iter().map(move |neuron| {
            let links;
            (links, later_links) = later_links.split_at(neuron.link_pairs as usize);
            (neuron, links)
        })
    }
}

fn repeated(change: i16, is_hub: bool) -> u32 {
    let [low, high] = change.to_ne_bytes();
    u32::from_ne_bytes(if is_hub { [low, high, low, high] } else { [change as u8; 4] })
}

impl Engine for ByteAnnealer {
    fn replicas(&self) -> usize {
        LANES
    }

    fn start(&self, starts: &[State], random: &mut Random) -> Result<Box<dyn Replicas + '_>> {
        let chains = self.chains(starts, random);
        Ok(Box::new(Annealing::new(chains, &self.cooling, random)))
    }

    fn tuning(&self) -> Tuning {
        self.tuning
    }
}

/// A [`LowMask`] for each neuron. A chain is one lane of them all.
pub(super) struct ByteChains<'a> {
    engine: &'a ByteAnnealer,
    low_masks: Aligned<i8>,
}

impl Chains<i8> for ByteChains<'_> {
    /// A cold sweep costs as much as a hot one, so there are few.
    const QUENCH_SWEEPS: usize = 2;

    fn sweep(&mut self, thresholds: &mut impl Thresholds<i8>) {
        dispatch!(self.engine.level, simd => sweep(simd, self, thresholds));
    }

    fn energies(&self) -> Vec<f64> {
        dispatch!(self.engine.level, simd => energies(simd, self))
    }

    fn state(&self, chain: usize) -> State {
        State::from_slice(self.low_masks.as_chunks::<LANES>().0, |mask| mask[chain] == 0)
    }

    fn copy_chains(&mut self, parents: &[usize]) {
        dispatch!(self.engine.level, simd => permute_lanes(simd, &mut self.low_masks, parents));
    }
}

#[simd]
fn set_spins<S: Simd>(simd: S, low_masks: &mut [i8], starts: &[State], random: &mut Random) {
    for (neuron, mask) in low_masks.chunks_exact_mut(LANES).enumerate() {
        let is_low = mask8x64::from_bitmask(simd, !high_lanes(starts, neuron, random));
        is_low.to_vector().store_slice(mask);
    }
}

#[simd]
fn sweep<S: Simd>(simd: S, chains: &mut ByteChains<'_>, thresholds: &mut impl Thresholds<i8>) {
    let (low_masks, _) = chains.low_masks.as_chunks_mut::<LANES>();
    for (neuron, links) in chains.engine.visits() {
        let field = if neuron.is_hub {
            // A field past the range of a byte is far past every likely threshold too.
            let [first, second] = wide_field(simd, neuron, links, low_masks);
            first.saturating_narrow(second).max(-i8::MAX)
        } else {
            field(simd, neuron, links, low_masks)
        };
        let own = &mut low_masks[neuron.number as usize];
        let is_low = i8x64::load_array_ref(simd, own);
        let spin_times_field = (field ^ is_low) - is_low;
        let flips = spin_times_field.simd_le(thresholds.draw(simd));
        flips.select(!is_low, is_low).store_array(own);
    }
}

/// The field of a neuron that is no hub. It has two sums, so that no addition waits for the last.
#[inline(always)]
fn field<S: Simd>(simd: S, neuron: &Neuron, links: &[[Link; 2]], masks: &[LowMask]) -> i8x64<S> {
    let mut sums = [i8x64::splat(simd, neuron.field_when_high as i8), i8x64::splat(simd, 0)];
    for pair in links {
        for (sum, link) in sums.iter_mut().zip(pair) {
            let change: i8x64<S> = u32x16::splat(simd, link.repeated_change).bitcast();
            *sum += change & i8x64::load_array_ref(simd, &masks[link.neighbour as usize]);
        }
    }
    sums[0] + sums[1]
}

/// Any neuron's field in 16 bits, for the first half of the lanes and the second.
#[inline(always)]
fn wide_field<S: Simd>(
    simd: S,
    neuron: &Neuron,
    links: &[[Link; 2]],
    masks: &[LowMask],
) -> [i16x32<S>; 2] {
    if !neuron.is_hub {
        return field(simd, neuron, links, masks).widen().into();
    }
    let mut sums = [i16x32::splat(simd, neuron.field_when_high); 2];
    for link in links.as_flattened() {
        let change: i16x32<S> = u32x16::splat(simd, link.repeated_change).bitcast();
        let (first, second) = i8x64::load_array_ref(simd, &masks[link.neighbour as usize]).widen();
        sums[0] += change & first;
        sums[1] += change & second;
    }
    sums
}

/// This many fields and biases of 16 bits have a sum that fits in 32.
const NEURONS_IN_A_PARTIAL_SUM: usize = 1 << 14;

#[simd]
fn energies<S: Simd>(simd: S, chains: &ByteChains<'_>) -> Vec<f64> {
    let (low_masks, _) = chains.low_masks.as_chunks::<LANES>();
    let mut energies = vec![0.0; LANES];
    let mut visits = chains.engine.visits();
    for _ in 0..low_masks.len().div_ceil(NEURONS_IN_A_PARTIAL_SUM) {
        let mut sums = [0_i32; LANES];
        for (neuron, links) in visits.by_ref().take(NEURONS_IN_A_PARTIAL_SUM) {
            let [first, second] = wide_field(simd, neuron, links, low_masks);
            let halves = [first.to_array(), second.to_array()];
            let fields = halves.as_flattened();
            let own = &low_masks[neuron.number as usize];
            for lane in 0..LANES {
                let term = i32::from(fields[lane]) + i32::from(neuron.bias);
                let is_low = i32::from(own[lane]);
                sums[lane] += (term ^ is_low) - is_low;
            }
        }
        for (energy, sum) in energies.iter_mut().zip(sums) {
            *energy -= f64::from(sum);
        }
    }
    energies.into_iter().map(|doubled| doubled * chains.engine.unit / 2.0).collect()
}
