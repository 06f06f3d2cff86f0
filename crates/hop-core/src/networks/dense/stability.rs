//! Which patterns of a dense memory are stable, without comparing all pairs.
//!
//! A flip costs a stored pattern's own term a little for each of its copies, and gains from each
//! pattern that differs there. In units of that cost, call such a gain a pull. A pattern is stable
//! if the pulls of all others sum to less than its copies. Those one bit away do not count, because
//! that bit is pinned. Only a pattern that fails this test has its fields computed.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;
use rayon::prelude::*;

use super::interaction::Interaction;
use super::terms::FLIP;
use crate::control::{Observer, checkpoint};
use crate::distinct::Distinct;
use crate::error::Result;
use crate::network::Network;
use crate::patterns::Patterns;
use crate::state::State;

/// The pull that is granted to the rare patterns, and again to the far ones, without looking at them.
const UNSEEN_PULL: f64 = 0.25;

/// The share of its copies that a pattern's pulls may reach, with room for rounding.
const SAFE_SHARE: f64 = 0.999;

/// Shorter blocks than this are shared by too many patterns to be worth an index.
const LEAST_BLOCK_BITS: usize = 6;

/// Following an index to one pattern costs about as much as scanning this many.
const SCANNED_PER_LOOKUP: usize = 4;

/// For each pattern, whether it is a fixed point of the network that stores them.
pub(super) fn stable(
    network: &impl Network,
    patterns: &Patterns,
    interaction: Interaction,
    observer: Observer<'_>,
) -> Result<Vec<bool>> {
    let distinct = Distinct::new(patterns);
    let copies = distinct.copies();
    let pulls = Pulls::new(interaction, patterns);
    let pull_of_all_states = pulls.of_all_states(patterns.neurons());
    let most_copies = *copies.iter().max().expect("there is at least one pattern");
    let most_pull = most_copies as f64 * pull_of_all_states;
    let is_in_doubt = |&index: &usize| most_pull >= SAFE_SHARE * copies[index] as f64;
    let in_doubt: Vec<usize> = (0..distinct.count()).filter(is_in_doubt).collect();

    let is_common = |&index: &usize| copies[index] as f64 * pull_of_all_states > UNSEEN_PULL;
    let common: Vec<usize> = (0..distinct.count()).filter(is_common).collect();
    let radius = pulls.radius(common.iter().map(|&index| copies[index]).sum());
    let index = BlockIndex::new(&distinct, &common, radius, patterns.neurons(), observer)?;

    let is_stable = |own: usize, pattern: &State| {
        let most_lookups = patterns.count() / SCANNED_PER_LOOKUP;
        let pull = match index.as_ref().and_then(|index| index.neighbours(pattern, most_lookups)) {
            Some(neighbours) => {
                let pull_of =
                    |found: &Neighbour| copies[found.index] as f64 * pulls.at(found.distance);
                2.0 * UNSEEN_PULL + neighbours.iter().map(pull_of).sum::<f64>()
            }
            None => pulls.of_patterns(patterns, pattern),
        };
        Ok(pull < SAFE_SHARE * copies[own] as f64 || network.is_stable(pattern)?)
    };
    distinct.test_some(in_doubt, true, is_stable, observer)
}

/// The pull of one pattern at each distance. From a distance of 2, it never rises.
struct Pulls(Vec<f64>);

impl Pulls {
    fn new(interaction: Interaction, patterns: &Patterns) -> Self {
        let neurons = patterns.neurons() as i32;
        let term = |distance: i32| interaction.term(neurons - FLIP * distance, neurons);
        let own_cost = term(0) - term(1);
        // Terms too level to tell apart in `f64` all pull alike.
        let pull = |distance| match own_cost {
            0.0 => 1.0,
            _ => (term(distance - 1) - term(distance)) / own_cost,
        };
        let pulls = (2..=neurons).map(pull).take_while(|&pull| pull > 0.0);
        Self([0.0, 0.0].into_iter().chain(pulls).collect())
    }

    fn at(&self, distance: usize) -> f64 {
        self.0.get(distance).copied().unwrap_or(0.0)
    }

    /// The pull on one neuron if every state were stored once. It may be infinite.
    fn of_all_states(&self, neurons: usize) -> f64 {
        let mut states = 1.0;
        let mut sum = 0.0;
        for (distance, pull) in self.0.iter().enumerate().skip(2) {
            // These states differ in that neuron, and in any `distance - 1` of the others.
            states *= (neurons + 1 - distance) as f64 / (distance - 1) as f64;
            sum += states * pull;
        }
        sum
    }

    /// The distance past which so many patterns together have only the unseen pull.
    fn radius(&self, patterns: usize) -> usize {
        self.0.iter().rposition(|pull| patterns as f64 * pull > UNSEEN_PULL).unwrap_or(0)
    }

    fn of_patterns(&self, patterns: &Patterns, state: &State) -> f64 {
        let neurons = state.len() as i32;
        let overlaps = patterns.dots_unchecked(&state.clone().into());
        overlaps.into_iter().map(|overlap| self.at((neurons - overlap) as usize / 2)).sum()
    }
}

/// Two patterns within a radius `r` agree on at least one of `r + 1` blocks of neurons.
struct BlockIndex<'a> {
    distinct: &'a Distinct<'a>,
    radius: usize,
    blocks: Vec<Block>,
}

struct Block {
    /// Its neurons. They are spread out, since a margin of an image may be the same in all patterns.
    mask: State,
    /// The patterns, sorted by a hash of those neurons.
    entries: Vec<Entry>,
}

struct Entry {
    hash: u64,
    index: usize,
}

struct Neighbour {
    index: usize,
    distance: usize,
}

fn hash_of(words: &[u64], mask: &State) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    for (word, mask) in words.iter().zip(mask.words()) {
        hasher.write_u64(word & mask);
    }
    hasher.finish()
}

impl<'a> BlockIndex<'a> {
    /// Indexes these patterns, unless a scan of them would be as quick.
    fn new(
        distinct: &'a Distinct<'a>,
        indices: &[usize],
        radius: usize,
        neurons: usize,
        observer: Observer<'_>,
    ) -> Result<Option<Self>> {
        let count = radius + 1;
        if neurons / count < LEAST_BLOCK_BITS || count * SCANNED_PER_LOOKUP > distinct.count() {
            return Ok(None);
        }
        let mut blocks = Vec::with_capacity(count);
        for block in 0..count {
            checkpoint(observer, 0.0)?;
            let mask: State = (0..neurons).map(|neuron| neuron % count == block).collect();
            let entry = |&index: &usize| Entry { hash: hash_of(distinct.row(index), &mask), index };
            let mut entries: Vec<Entry> = indices.par_iter().map(entry).collect();
            entries.par_sort_unstable_by_key(|entry| entry.hash);
            blocks.push(Block { mask, entries });
        }
        Ok(Some(Self { distinct, radius, blocks }))
    }

    /// The patterns within the radius, unless more than `most` would have to be looked at.
    fn neighbours(&self, pattern: &State, most: usize) -> Option<Vec<Neighbour>> {
        let mut neighbours = Vec::new();
        let mut lookups = 0;
        for block in &self.blocks {
            let hash = hash_of(pattern.words(), &block.mask);
            let first = block.entries.partition_point(|entry| entry.hash < hash);
            for entry in block.entries[first..].iter().take_while(|entry| entry.hash == hash) {
                lookups += 1;
                if lookups > most {
                    return None;
                }
                let words = self.distinct.row(entry.index).iter().zip(pattern.words());
                let distance = words.map(|(a, b)| (a ^ b).count_ones() as usize).sum();
                if distance <= self.radius {
                    neighbours.push(Neighbour { index: entry.index, distance });
                }
            }
        }
        neighbours.sort_unstable_by_key(|neighbour| neighbour.index);
        neighbours.dedup_by_key(|neighbour| neighbour.index);
        Some(neighbours)
    }
}
