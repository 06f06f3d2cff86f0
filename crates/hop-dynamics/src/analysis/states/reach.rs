//! Which states can be reached from which, by flipping one neuron at a time.
//!
//! A set of states is a bit set: state `s` is bit `s % 64` of word `s / 64`. A search therefore
//! follows the edges of 64 states at a time.

use rayon::prelude::*;

use super::table::Table;

/// The lowest bits of a state's number, which give its place within a word.
const PLACE_BITS: usize = 6;

/// For each of those bits, the places in a word at which it is clear.
const BIT_CLEAR: [u64; PLACE_BITS] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

/// Whether a bit set holds this state.
pub(super) fn contains(set: &[u64], state: u32) -> bool {
    (set[state as usize / 64] >> (state % 64)) & 1 == 1
}

/// The states of a word, each with one of its [`PLACE_BITS`] flipped.
fn flip_within_word(states: u64, bit: usize) -> u64 {
    let distance = 1 << bit;
    let raised = (states & BIT_CLEAR[bit]) << distance;
    let lowered = (states >> distance) & BIT_CLEAR[bit];
    raised | lowered
}

/// The moves between states.
pub(super) struct Edges {
    neurons: usize,
    /// For each word of states and each bit, the states that have an edge which flips that bit.
    sources: Vec<u64>,
}

impl Edges {
    pub(super) fn forward(table: &Table) -> Self {
        let mut sources = vec![0; table.states().div_ceil(64) * table.neurons];
        let words = sources.par_chunks_mut(table.neurons).zip(table.unstable.par_chunks(64));
        words.for_each(|(sources, unstable)| {
            for (bit, states) in sources.iter_mut().enumerate() {
                for bits in unstable.iter().rev() {
                    *states = (*states << 1) | u64::from((bits >> bit) & 1);
                }
            }
        });
        Self { neurons: table.neurons, sources }
    }

    pub(super) fn reversed(&self) -> Self {
        let targets = |index: usize| {
            let word = index / self.neurons;
            let bit = index % self.neurons;
            if bit < PLACE_BITS {
                flip_within_word(self.sources[index], bit)
            } else {
                self.sources_in(word ^ (1 << (bit - PLACE_BITS)))[bit]
            }
        };
        let sources = (0..self.sources.len()).into_par_iter().map(targets).collect();
        Self { neurons: self.neurons, sources }
    }

    fn sources_in(&self, word: usize) -> &[u64] {
        &self.sources[word * self.neurons..][..self.neurons]
    }
}

/// The states that the last search reached. A search costs only as much as the words it touches.
pub(super) struct Reach<'a> {
    edges: &'a Edges,
    reached: Vec<u64>,
    /// The indices of the words of `reached` that are not empty.
    touched: Vec<u32>,
    /// A bit for each word that has new states, whose edges have not yet been followed.
    pending: Vec<u64>,
    visits: u64,
}

impl<'a> Reach<'a> {
    pub(super) fn new(edges: &'a Edges) -> Self {
        let words = edges.sources.len() / edges.neurons;
        Self {
            edges,
            reached: vec![0; words],
            touched: Vec::new(),
            pending: vec![0; words.div_ceil(64)],
            visits: 0,
        }
    }

    /// Becomes the set of states that the edges lead to from these.
    pub(super) fn search_from(&mut self, starts: &[u32]) {
        for word in self.touched.drain(..) {
            self.reached[word as usize] = 0;
        }
        for &start in starts {
            self.insert(start as usize / 64, 1 << (start % 64));
        }
        // Scanning up and down in turn carries new states a long way in each scan.
        let mut upward = true;
        loop {
            let visits_before = self.visits;
            self.scan(upward);
            if self.visits == visits_before {
                break;
            }
            upward = !upward;
        }
    }

    /// The work of all searches so far: how many times the edges of a word were followed.
    pub(super) fn visits(&self) -> u64 {
        self.visits
    }

    pub(super) fn contains(&self, state: u32) -> bool {
        contains(&self.reached, state)
    }

    pub(super) fn size(&self) -> u64 {
        self.touched.iter().map(|&word| u64::from(self.reached[word as usize].count_ones())).sum()
    }

    /// The states, in rising order.
    pub(super) fn states(&self) -> Vec<u32> {
        let candidates = self.touched.iter().flat_map(|word| 64 * word..64 * (word + 1));
        let mut states: Vec<u32> = candidates.filter(|&state| self.contains(state)).collect();
        states.sort_unstable();
        states
    }

    /// Adds the states to a bit set.
    pub(super) fn add_to(&self, set: &mut [u64]) {
        for &word in &self.touched {
            set[word as usize] |= self.reached[word as usize];
        }
    }

    fn scan(&mut self, upward: bool) {
        let groups = self.pending.len();
        for place in 0..groups {
            let group = if upward { place } else { groups - 1 - place };
            while self.pending[group] != 0 {
                let pending = self.pending[group];
                let offset = if upward { pending.trailing_zeros() } else { pending.ilog2() };
                self.pending[group] ^= 1 << offset;
                self.follow_edges(64 * group + offset as usize);
            }
        }
    }

    fn follow_edges(&mut self, word: usize) {
        let sources = self.edges.sources_in(word);
        let (within_word, to_other_words) = sources.split_at(sources.len().min(PLACE_BITS));
        let mut states = self.reached[word];
        let mut before = 0;
        while states != before {
            before = states;
            for (bit, sources) in within_word.iter().enumerate() {
                states |= flip_within_word(states & sources, bit);
            }
        }
        self.reached[word] = states;
        for (bit, sources) in to_other_words.iter().enumerate() {
            self.insert(word ^ (1 << bit), states & sources);
        }
        self.visits += 1;
    }

    #[inline]
    fn insert(&mut self, word: usize, states: u64) {
        let old = self.reached[word];
        // `&` makes this one branch that is rarely taken; `&&` would make two unpredictable ones.
        if (old == 0) & (states != 0) {
            self.touched.push(word as u32);
        }
        self.reached[word] = old | states;
        let has_new_states = states & !old != 0;
        self.pending[word / 64] |= u64::from(has_new_states) << (word % 64);
    }
}
