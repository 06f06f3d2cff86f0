//! The nearest patterns of several states at once.

use fearless_simd::Level;

use crate::cue::Spins;
use crate::kernels::{Hit, ROWS_TOGETHER, Scan, Strip};
use crate::pages;
use crate::patterns::Patterns;

/// Distances are 16-bit numbers, and a limit must lie above all of them.
pub(crate) const MAX_SIEVED_NEURONS: usize = u16::MAX as usize - 1;

/// A first look at one pass pays if a scan has at least this many, since it may then skip most.
const PASSES_FOR_FIRST_LOOK: usize = 4;

/// Patterns in tiles of 64, with a strip for every eight neurons.
#[derive(Debug, Clone)]
pub(crate) struct Sieve {
    strips: Vec<Strip>,
}

/// A pattern, and its dot product with a state.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Match {
    pub(crate) index: usize,
    pub(crate) overlap: i32,
}

/// What has been found for one state.
struct Search {
    known_neurons: i32,
    best: i32,
    /// The least overlap that is kept.
    least: i32,
    /// It is `None` once there are too many.
    matches: Option<Vec<Match>>,
}

impl Search {
    /// The distance from which patterns are of no interest.
    fn limit(&self) -> u16 {
        let radius = (self.known_neurons - self.least) / 2;
        if self.matches.is_some() { radius.min(self.known_neurons) as u16 + 1 } else { 0 }
    }

    fn drop_far_matches(&mut self) {
        if let Some(matches) = &mut self.matches {
            matches.retain(|found| found.overlap >= self.least);
        }
    }
}

impl Sieve {
    /// Lays out the patterns, on this thread alone. The last tile is filled with the last pattern.
    pub(crate) fn new(patterns: &Patterns) -> Self {
        let strips_per_tile = patterns.neurons().div_ceil(8);
        let last = patterns.count() - 1;
        let mut strips = pages::filled((last / 64 + 1) * strips_per_tile, Strip([0; 64]));
        for (tile, strips) in strips.chunks_exact_mut(strips_per_tile).enumerate() {
            for lane in 0..64 {
                let row = patterns.row(last.min(64 * tile + lane));
                for (word, strips) in row.iter().zip(strips.chunks_mut(8)) {
                    for (strip, byte) in strips.iter_mut().zip(word.to_le_bytes()) {
                        strip.0[lane] = byte;
                    }
                }
            }
        }
        Self { strips }
    }

    /// For each of up to [`ROWS_TOGETHER`] states, the patterns with an overlap of at least
    /// `least_overlap(best)`, in order. It gives up on a state that meets more than `most` of them.
    ///
    /// `least_overlap` never falls as the best overlap rises, and is never above it.
    pub(crate) fn nearest(
        &self,
        patterns: &Patterns,
        states: &[&Spins],
        least_overlap: impl Fn(i32) -> i32,
        most: usize,
    ) -> Vec<Option<Vec<Match>>> {
        let scan = Scan::new(states);
        let mut searches = Vec::with_capacity(states.len());
        let mut limits = [0; ROWS_TOGETHER];
        for ((spins, guess), limit) in states.iter().zip(self.guess(&scan)).zip(&mut limits) {
            let best = patterns.dot(guess, spins);
            let known_neurons = spins.known().count_ones() as i32;
            let least = least_overlap(best);
            let search = Search { known_neurons, best, least, matches: Some(Vec::new()) };
            *limit = search.limit();
            searches.push(search);
        }

        let count = patterns.count();
        scan.run(Level::new(), &self.strips, scan.passes(), limits, &mut |hit| {
            let search = &mut searches[hit.state];
            let overlap = search.known_neurons - 2 * i32::from(hit.distance);
            if overlap > search.best {
                search.best = overlap;
                search.least = least_overlap(overlap);
                search.drop_far_matches();
            }
            if let Some(matches) = &mut search.matches
                && overlap >= search.least
                && hit.pattern < count
            {
                matches.push(Match { index: hit.pattern, overlap });
                if matches.len() > most {
                    search.matches = None;
                }
            }
            search.limit()
        });
        searches.into_iter().map(|search| search.matches).collect()
    }

    /// The pattern that is nearest to each state in the first pass. It is usually the nearest of
    /// all, and then most others can be abandoned early.
    fn guess(&self, scan: &Scan) -> [usize; ROWS_TOGETHER] {
        let mut guesses = [0; ROWS_TOGETHER];
        if scan.passes() < PASSES_FOR_FIRST_LOOK {
            return guesses;
        }
        let mut limits = [u16::MAX; ROWS_TOGETHER];
        scan.run(Level::new(), &self.strips, 1, limits, &mut |Hit { state, pattern, distance }| {
            if distance < limits[state] {
                limits[state] = distance;
                guesses[state] = pattern;
            }
            limits[state]
        });
        guesses
    }
}
