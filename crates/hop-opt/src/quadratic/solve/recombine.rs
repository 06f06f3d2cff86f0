//! Taking the best parts of several states: Houdayer and Martin's renormalisation (1999).
//!
//! Neighbours that all the states place alike, relative to each other, are joined into a block. The
//! blocks make a smaller network, in which one flip moves a whole domain. On a large sparse network
//! every replica is best somewhere, and solving the blocks finds where.

use std::collections::VecDeque;
use std::sync::Arc;

use fearless_simd::Level;
use hop_core::{Network, Random, Result, Sparse, State};
use ndarray::Array1;

use crate::quadratic::exact::enumerate::ground_state;
use crate::quadratic::exact::reduce::Reduction;
use crate::quadratic::methods::choice::{Purpose, choose};
use crate::quadratic::methods::engine::Stage;
use crate::quadratic::methods::method::Method;
use crate::quadratic::sampler::candidate::ranked_replicas;

/// Up to this many blocks, trying every state is quicker than annealing.
const MOST_ENUMERATED_BLOCKS: usize = 16;

/// With more blocks than this for each neuron, the states have too little in common to gain from.
const MOST_BLOCKS_PER_NEURON: f64 = 0.8;

/// The sweeps that anneal the blocks. They are few, and reductions leave far fewer.
const BLOCK_SWEEPS: usize = 100;

/// The replicas of the blocks that are recombined in turn. With so few, each level is much smaller.
const BLOCK_REPLICAS: usize = 3;

/// The neurons in the patch whose border is measured. It has at most a quarter of the network.
const MOST_NEURONS_IN_A_PATCH: usize = 1000;

/// A network is patchy if at most this share of a patch's links leave it. That is 0.05 to 0.15 in a
/// plane, about 0.2 in three dimensions, and more in a random graph.
const MOST_LEAVING_SHARE: f64 = 0.15;

/// Whether a network falls into patches with short borders, like a planar lattice. Its replicas then
/// hold more in their differences than the best of them does alone.
pub(super) fn is_patchy(network: &Sparse) -> bool {
    let size = MOST_NEURONS_IN_A_PATCH.min(network.neurons() / 4);
    let mut is_inside = State::low(network.neurons());
    let mut patch = Vec::new();
    let mut waiting = VecDeque::new();
    let mut seeds = 0..network.neurons();
    while patch.len() < size {
        let neuron = waiting.pop_front().or_else(|| seeds.next()).expect("most neurons are left");
        if !is_inside.get(neuron) {
            is_inside.set(neuron, true);
            patch.push(neuron);
            waiting.extend(network.neighbours(neuron).map(|(neighbour, _)| neighbour));
        }
    }
    let ends = || patch.iter().flat_map(|&neuron| network.row(neuron).0);
    let leaving = ends().filter(|&&neighbour| !is_inside.get(neighbour as usize)).count();
    (leaving as f64) < MOST_LEAVING_SHARE * ends().count() as f64
}

/// A state at least as good as `best`, from the blocks that it shares with at most 64 others.
pub(super) fn recombine(
    network: &Sparse,
    best: &State,
    others: &[State],
    random: &mut Random,
) -> Result<State> {
    let blocks = Blocks::new(network, best, others);
    if blocks.count as f64 > MOST_BLOCKS_PER_NEURON * network.neurons() as f64 {
        return Ok(best.clone());
    }
    let flipped = improve(blocks.network(network, best)?, random)?;
    Ok(best.iter().zip(&blocks.of_neuron).map(|(high, &block)| high ^ flipped.get(block)).collect())
}

/// A state at least as good as the one in which every neuron is low.
fn improve(network: Sparse, random: &mut Random) -> Result<State> {
    let Some(mut reduction) = Reduction::of(&network)? else { return anneal(network, random) };
    let reduced = match reduction.network.take() {
        Some(smaller) => anneal(smaller, random)?,
        None => State::low(0),
    };
    Ok(reduction.restore(&reduced))
}

/// As [`improve`], for a network that cannot be reduced. Its replicas are recombined in turn.
fn anneal(network: Sparse, random: &mut Random) -> Result<State> {
    if network.neurons() <= MOST_ENUMERATED_BLOCKS {
        return Ok(ground_state(&network, Level::new()));
    }
    let network = Arc::new(network);
    let choices = choose(&network, Some(Method::Anneal), Purpose::Search)?;
    let mut replicas = choices[0].engine.start(&[], random)?;
    for sweep in 0..BLOCK_SWEEPS {
        replicas.sweep(Stage::at(sweep as f64 / BLOCK_SWEEPS as f64));
    }
    replicas.quench();

    let ranked = ranked_replicas(&*replicas);
    let mut others: Vec<State> =
        ranked.iter().take(BLOCK_REPLICAS).map(|&replica| replicas.state(replica)).collect();
    let mut best = State::low(network.neurons());
    if network.energy_of(&others[0])? <= network.energy_of(&best)? {
        std::mem::swap(&mut best, &mut others[0]);
    }
    recombine(&network, &best, &others, random)
}

/// The connected groups of neurons that differ from the best state in the same other states.
struct Blocks {
    of_neuron: Vec<usize>,
    count: usize,
}

impl Blocks {
    fn new(network: &Sparse, best: &State, others: &[State]) -> Self {
        const UNSET: usize = usize::MAX;
        let mut differences = vec![0_u64; best.len()];
        for (index, other) in others.iter().enumerate() {
            for neuron in best.zip_with(other, |own, other| own ^ other).ones() {
                differences[neuron] |= 1 << index;
            }
        }

        let mut blocks = Self { of_neuron: vec![UNSET; best.len()], count: 0 };
        let mut unexplored = Vec::new();
        for first in 0..best.len() {
            if blocks.of_neuron[first] != UNSET {
                continue;
            }
            blocks.of_neuron[first] = blocks.count;
            unexplored.push(first);
            while let Some(neuron) = unexplored.pop() {
                for (neighbour, _) in network.neighbours(neuron) {
                    // `&` tests both sides with one branch.
                    let is_alike = differences[neighbour] == differences[first];
                    if is_alike & (blocks.of_neuron[neighbour] == UNSET) {
                        blocks.of_neuron[neighbour] = blocks.count;
                        unexplored.push(neighbour);
                    }
                }
            }
            blocks.count += 1;
        }
        blocks
    }

    /// A neuron for each block, which is low where the block is as in the best state.
    fn network(&self, network: &Sparse, best: &State) -> Result<Sparse> {
        let spin = |neuron: usize| f64::from(2 * i8::from(best.get(neuron)) - 1);
        let mut biases = Array1::zeros(self.count);
        for (neuron, bias) in network.biases().iter().enumerate() {
            biases[self.of_neuron[neuron]] -= spin(neuron) * bias;
        }
        let pairs =
            network.pairs().filter(|&(a, b, _)| self.of_neuron[a] != self.of_neuron[b]).map(
                |(a, b, weight)| (self.of_neuron[a], self.of_neuron[b], spin(a) * spin(b) * weight),
            );
        Sparse::new(biases.view(), pairs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::quadratic::tests::support::{all_states, random_network};

    const NEURONS: usize = 12;

    #[test]
    fn the_result_is_the_best_state_that_splits_no_block() {
        let mut better_than_both = 0;
        for seed in 0..60 {
            let random = &mut Random::new(seed);
            let network = random_network(NEURONS, 0.3, random);
            let best = State::random(NEURONS, random);
            let other = State::random(NEURONS, random);
            let agree =
                |x: &State, y: &State, a, b| (x.get(a) == x.get(b)) == (y.get(a) == y.get(b));
            let splits_no_block = |state: &State| {
                network
                    .pairs()
                    .all(|(a, b, _)| !agree(&best, &other, a, b) || agree(&best, state, a, b))
            };
            let energy = |state: &State| network.energy_of(state).unwrap();
            let allowed = all_states(NEURONS).filter(splits_no_block);
            let lowest = allowed.map(|state| energy(&state)).fold(f64::INFINITY, f64::min);

            let child = recombine(&network, &best, std::slice::from_ref(&other), random).unwrap();
            assert!(energy(&child) == lowest || child == best, "{seed}");
            better_than_both += usize::from(energy(&child) < energy(&best).min(energy(&other)));
        }
        assert!(better_than_both > 45, "{better_than_both}");
    }

    #[test]
    fn a_lattice_is_patchy_and_a_random_graph_is_not() {
        let random = &mut Random::new(0);
        assert!(!is_patchy(&random_network(900, 0.006, random)));
        let torus = (0..900).flat_map(|site| [1, 30].map(|step| (site, (site + step) % 900, 1.0)));
        assert!(is_patchy(&Sparse::new(Array1::zeros(900).view(), torus).unwrap()));
    }
}
