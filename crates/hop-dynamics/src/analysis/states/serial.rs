//! Attractors of asynchronous updates, where a state can lead to several.
//!
//! Sets of states are bit sets, so reachability spreads over 64 states at a time.

use rayon::prelude::*;

use super::{Attractor, Census, StateSpace};

/// The word visits to spend on basins above 16 neurons. Work, unlike time, gives the same list everywhere.
const BASIN_BUDGET: u64 = 120_000_000;

/// Basins counted between checks of the budget.
const BATCH: usize = 32;

/// Within a word, the states in which each of the six lowest bits is clear.
const BIT_CLEAR: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

pub(super) fn census(space: &StateSpace) -> Census {
    let forward = Edges::forward(space);
    let backward = forward.reversed();
    let mut seeds: Vec<u32> = (0..)
        .zip(&space.restless)
        .filter(|(_, restless)| **restless == 0)
        .map(|(state, _)| state)
        .collect();
    let cycles = cycles(space, &forward, &backward, &seeds);
    seeds.extend(cycles);
    let count = seeds.len();
    space.keep_lowest(&mut seeds, |&seed| seed);

    let mut scratch: Vec<Reach> =
        (0..rayon::current_num_threads().min(BATCH)).map(|_| Reach::new(&forward)).collect();
    let mut attractors = Vec::new();
    for batch in seeds.chunks(BATCH) {
        if space.neurons > 16
            && scratch.iter().map(|reach| reach.visits).sum::<u64>() > BASIN_BUDGET
        {
            break;
        }
        let shares = batch.par_chunks(batch.len().div_ceil(scratch.len())).zip(&mut scratch);
        attractors.par_extend(shares.flat_map_iter(|(seeds, reach)| {
            seeds.iter().map(|&seed| Attractor {
                states: reach.spread(&forward, &[seed]).states(),
                basin: reach.spread(&backward, &[seed]).size(),
                energy: space.energies[seed as usize],
            })
        }));
    }
    Census { count, attractors }
}

/// The lowest state of each closed set of more than one state.
fn cycles(space: &StateSpace, forward: &Edges, backward: &Edges, fixed_points: &[u32]) -> Vec<u32> {
    let (mut ahead, mut behind) = (Reach::new(forward), Reach::new(forward));
    // States known to lead to an attractor that has been found.
    let mut explained = behind.spread(backward, fixed_points).bits.clone();
    let mut found = Vec::new();
    let mut random = hop_core::Random::new(0);
    for mut state in 0..space.restless.len() as u32 {
        while explained[state as usize / 64] >> (state % 64) & 1 == 0 {
            // A short walk usually ends inside the cycle, which saves searches.
            for _ in 0..20 * space.neurons {
                state ^= space.restless[state as usize] & 1 << random.below(space.neurons);
            }
            let members = ahead.spread(forward, &[state]).states();
            behind.spread(backward, &[state]);
            if let Some(&no_way_back) = members.iter().find(|&&member| !behind.contains(member)) {
                state = no_way_back;
                continue;
            }
            found.extend(members.into_iter().min_by(|&a, &b| space.by_energy(a, b)));
            behind
                .touched
                .iter()
                .for_each(|&word| explained[word as usize] |= behind.bits[word as usize]);
        }
    }
    found
}

/// For each word of states and each bit, the states that have an edge across that bit.
struct Edges {
    bits: usize,
    sources: Vec<u64>,
}

impl Edges {
    fn forward(space: &StateSpace) -> Self {
        let mut sources = vec![0; space.restless.len().div_ceil(64) * space.neurons];
        sources.par_chunks_mut(space.neurons).zip(space.restless.par_chunks(64)).for_each(
            |(sources, restless)| {
                for (bit, source) in sources.iter_mut().enumerate() {
                    *source = restless
                        .iter()
                        .rev()
                        .fold(0, |states, restless| states << 1 | u64::from(restless >> bit & 1));
                }
            },
        );
        Self { bits: space.neurons, sources }
    }

    fn reversed(&self) -> Self {
        let source = |index: usize| match (index / self.bits, index % self.bits) {
            (_, bit @ 0..6) => cross(self.sources[index], bit),
            (word, bit) => self.sources[(word ^ 1 << (bit - 6)) * self.bits + bit],
        };
        Self {
            bits: self.bits,
            sources: (0..self.sources.len()).into_par_iter().map(source).collect(),
        }
    }
}

/// The states of a word with one of the six lowest bits flipped.
fn cross(states: u64, bit: usize) -> u64 {
    (states & BIT_CLEAR[bit]) << (1 << bit) | states >> (1 << bit) & BIT_CLEAR[bit]
}

/// A set of reachable states, which costs time in proportion to the words that it touches.
struct Reach {
    bits: Vec<u64>,
    touched: Vec<u32>,
    /// A bit for each word whose new states have not yet been followed.
    pending: Vec<u64>,
    visits: u64,
}

impl Reach {
    fn new(edges: &Edges) -> Self {
        let words = edges.sources.len() / edges.bits;
        Self {
            bits: vec![0; words],
            touched: Vec::new(),
            pending: vec![0; words.div_ceil(64)],
            visits: 0,
        }
    }

    /// Becomes the set of states that the edges lead to from the seeds.
    fn spread(&mut self, edges: &Edges, seeds: &[u32]) -> &Self {
        self.touched.drain(..).for_each(|word| self.bits[word as usize] = 0);
        seeds.iter().for_each(|&seed| self.insert(seed as usize / 64, 1 << (seed % 64)));
        // Scanning up and down in turn carries new states a long way in one pass.
        for upward in [true, false].into_iter().cycle() {
            let before = self.visits;
            for place in 0..self.pending.len() {
                let group = if upward { place } else { self.pending.len() - 1 - place };
                while self.pending[group] != 0 {
                    let pending = self.pending[group];
                    let offset = if upward { pending.trailing_zeros() } else { pending.ilog2() };
                    self.pending[group] ^= 1 << offset;
                    self.follow(edges, 64 * group + offset as usize);
                }
            }
            if self.visits == before {
                break;
            }
        }
        self
    }

    fn follow(&mut self, edges: &Edges, word: usize) {
        let (inner, outer) =
            edges.sources[word * edges.bits..][..edges.bits].split_at(edges.bits.min(6));
        let (mut states, mut before) = (self.bits[word], 0);
        while states != before {
            before = states;
            inner
                .iter()
                .enumerate()
                .for_each(|(bit, sources)| states |= cross(states & sources, bit));
        }
        self.bits[word] = states;
        outer
            .iter()
            .enumerate()
            .for_each(|(bit, sources)| self.insert(word ^ 1 << bit, states & sources));
        self.visits += 1;
    }

    #[inline]
    fn insert(&mut self, word: usize, states: u64) {
        let old = self.bits[word];
        if (old == 0) & (states != 0) {
            self.touched.push(word as u32);
        }
        self.bits[word] = old | states;
        self.pending[word / 64] |= u64::from(states & !old != 0) << (word % 64);
    }

    fn contains(&self, state: u32) -> bool {
        self.bits[state as usize / 64] >> (state % 64) & 1 == 1
    }

    fn size(&self) -> u64 {
        self.touched.iter().map(|&word| u64::from(self.bits[word as usize].count_ones())).sum()
    }

    fn states(&self) -> Vec<u32> {
        let mut states: Vec<u32> = self
            .touched
            .iter()
            .flat_map(|word| 64 * word..64 * word + 64)
            .filter(|&state| self.contains(state))
            .collect();
        states.sort_unstable();
        states
    }
}
