//! How a budget is spent. Everything here is arithmetic: nothing reads a clock or touches a tour.
//!
//! A run makes one pass after another, and each pass heats and cools its tours. The passes grow
//! longer, so that whenever a run ends it has spent its work well.

/// The default rounds a city. Past this, tours improve only slowly.
const DEFAULT_ROUNDS_A_CITY: u64 = 500;

/// The default rounds stop growing at this many, so that a large instance is not a long wait.
const DEFAULT_ROUNDS_CAP: u64 = 3_000_000;

/// The default rounds a city that the cap never takes away.
const GUARANTEED_ROUNDS_A_CITY: u64 = 5;

/// The cities for each batch of a step. A batch changes a few dozen edges, so the changes of one
/// step seldom clash.
const CITIES_A_BATCH: usize = 256;

/// The most batches in a step, so that the clock and the observer are heard often.
const MOST_BATCHES: usize = 64;

/// The batches that should be ready for the threads at any time. A small instance has too few in
/// one tour, and so anneals several.
const PARALLEL_BATCHES: usize = 8;

/// The rounds a city of the first pass. It gives a fair tour soon, and shows the machine's speed.
const FIRST_PASS: f64 = 4.0;

/// The rounds of a run that is given no budget.
pub(super) fn default_rounds(cities: usize) -> u64 {
    let cities = cities as u64;
    (DEFAULT_ROUNDS_A_CITY * cities)
        .min(DEFAULT_ROUNDS_CAP)
        .max(GUARANTEED_ROUNDS_A_CITY * cities)
        .max(10000.0_f64 as u64)
}

/// The batches that are proposed at once from one tour.
pub(super) fn batches_a_step(cities: usize) -> usize {
    // An even number keeps two threads equally busy.
    let batches = cities.div_ceil(CITIES_A_BATCH);
    if batches == 1 { 1 } else { batches.next_multiple_of(2).min(MOST_BATCHES) }
}

/// One heating and cooling.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Pass {
    /// The tours that are annealed side by side.
    pub(super) chains: usize,
    /// The rounds of them all.
    pub(super) rounds: f64,
    /// Whether it takes all that is left of the budget.
    pub(super) is_last: bool,
}

impl Pass {
    /// The pass that follows so many rounds. `rounds_left` is unknown until a timed run knows its speed.
    pub(super) fn next(cities: usize, rounds_made: f64, rounds_left: Option<f64>) -> Self {
        let usual = (30.0_f64 * cities as f64).max(1000.0_f64);
        let left = rounds_left.unwrap_or(f64::INFINITY);
        let most_chains = (8.0_f64 as usize).div_ceil(batches_a_step(cities));
        let mut chains = ((left / (2.0 * usual)) as usize).clamp(1, most_chains);
        let mut rounds = (usual * chains as f64).max(0.1_f64 * rounds_made);
        if rounds_made == 0.0 {
            chains = 1;
            rounds = FIRST_PASS * cities as f64;
        }
        // What would be left after this pass must be worth a pass of its own.
        let is_last = left < 2.0 * rounds;
        Self { chains, rounds: if is_last { left } else { rounds }, is_last }
    }
}

/// The temperature, in spreads, once this fraction of a tour's rounds is made. It falls evenly to 0.
pub(super) fn temperature(cities: usize, rounds: f64, fraction: f64) -> f64 {
    let first = 0.25_f64 * (rounds / cities as f64 / 30.0_f64).sqrt().min(1.0_f64);
    let quench = (600.0_f64 / rounds).clamp(0.03_f64, 0.6_f64);
    first * (1.0 - fraction / (1.0 - quench)).max(0.0)
}
