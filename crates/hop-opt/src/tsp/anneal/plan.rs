//! How a budget is spent. Everything here is arithmetic: nothing reads a clock or touches a tour.
//!
//! A run makes one pass after another, and each pass heats and cools its chains. The passes grow
//! longer, so that whenever a run ends it has spent its work well.

/// The default rounds a city. Past this, tours improve only slowly.
const DEFAULT_ROUNDS_A_CITY: u64 = 500;

/// The fewest default rounds. They are meant to solve a dozen cities exactly.
const FEWEST_DEFAULT_ROUNDS: u64 = 12_000;

/// The default rounds stop growing at this many, so that a large instance is not a long wait.
const DEFAULT_ROUNDS_CAP: u64 = 3_000_000;

/// The default rounds a city that the cap never takes away.
const GUARANTEED_ROUNDS_A_CITY: u64 = 5;

/// The cities for each batch of a step. A batch changes a dozen edges or so, so the changes of one
/// step seldom clash.
const CITIES_A_BATCH: usize = 256;

/// The most batches in a step, so that the clock and the observer are heard often.
const MOST_BATCHES: usize = 64;

/// The batches that should be ready for the threads at any time. A small instance has too few in
/// one chain, and so has more chains.
const PARALLEL_BATCHES: usize = 8;

/// Past this many cities there is one chain. Two such tours differ in ways too entangled to merge.
const MOST_CITIES_FOR_TWO_CHAINS: usize = 20_000;

/// The rounds a city of the first pass. It gives a fair tour soon, and shows the machine's speed.
const FIRST_PASS: f64 = 4.0;

/// The rounds a city of a chain in an ordinary pass. With fewer, it starts cooler, since it could
/// not recover from the full heat.
const USUAL_PASS: f64 = 30.0;

/// The fewest rounds of a chain in an ordinary pass, which leave time to quench a tiny tour.
const SHORTEST_USUAL_PASS: f64 = 1000.0;

/// A pass is at least this share of all the earlier ones, so that a long run also cools slowly.
const GROWTH: f64 = 0.1;

/// The first temperature of an ordinary pass: the mean toll, in spreads. It loosens a tour's
/// detail, and now and then its outline.
const HOT: f64 = 0.24;

/// The same for a chain that refines the best tour, as a share of that. Cities on a grid need it
/// cool, since faults in their rows are slow to heal.
const REFINING_HEAT: f64 = 0.42;

/// The rounds at no temperature that end a pass. They settle detail far finer than the spreads.
const QUENCH_ROUNDS: f64 = 600.0;

/// The bounds on those rounds, as shares of the pass.
const SHORTEST_QUENCH: f64 = 0.03;
const LONGEST_QUENCH: f64 = 0.6;

/// The rounds of a run that is given no budget.
pub(super) fn default_rounds(cities: usize) -> u64 {
    let cities = cities as u64;
    let usual = (DEFAULT_ROUNDS_A_CITY * cities).clamp(FEWEST_DEFAULT_ROUNDS, DEFAULT_ROUNDS_CAP);
    usual.max(GUARANTEED_ROUNDS_A_CITY * cities)
}

/// The batches that are proposed at once from one tour.
pub(super) fn batches_a_step(cities: usize) -> usize {
    // An even number keeps two threads equally busy.
    let batches = cities.div_ceil(CITIES_A_BATCH);
    if batches == 1 { 1 } else { batches.next_multiple_of(2).min(MOST_BATCHES) }
}

/// What a chain is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It goes on from where it was, at full heat, and so strays ever further from the best tour.
    Exploring,
    /// It starts each pass at the best tour, and stays cooler.
    Refining,
}

impl Role {
    pub(super) fn of_chain(index: usize) -> Self {
        if index.is_multiple_of(2) { Self::Exploring } else { Self::Refining }
    }

    /// The temperature once this fraction of a chain's rounds in a pass is made. It falls evenly to 0.
    pub(super) fn temperature(self, cities: usize, rounds: f64, fraction: f64) -> f64 {
        let hot = HOT * if self == Self::Exploring { 1.0 } else { REFINING_HEAT };
        let first = hot * (rounds / cities as f64 / USUAL_PASS).sqrt().min(1.0);
        let quench = (QUENCH_ROUNDS / rounds).clamp(SHORTEST_QUENCH, LONGEST_QUENCH);
        first * (1.0 - fraction / (1.0 - quench)).max(0.0)
    }
}

/// One heating and cooling.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Pass {
    /// The chains that are annealed side by side.
    pub(super) chains: usize,
    /// The rounds of them all.
    pub(super) rounds: f64,
}

impl Pass {
    /// The pass that follows so many rounds. `rounds_left` is infinite until a timed run knows its speed.
    pub(super) fn next(cities: usize, rounds_made: f64, rounds_left: f64) -> Self {
        let wanted = if rounds_made == 0.0 {
            Self { chains: 1, rounds: FIRST_PASS * cities as f64 }
        } else {
            let usual = (USUAL_PASS * cities as f64).max(SHORTEST_USUAL_PASS);
            let chains = ((rounds_left / usual) as usize).clamp(1, most_chains(cities));
            Self { chains, rounds: (usual * chains as f64).max(GROWTH * rounds_made) }
        };
        // What would be left after this pass must be worth a pass of its own.
        if rounds_left < 2.0 * wanted.rounds {
            Self { rounds: rounds_left, ..wanted }
        } else {
            wanted
        }
    }
}

fn most_chains(cities: usize) -> usize {
    if cities > MOST_CITIES_FOR_TWO_CHAINS {
        return 1;
    }
    PARALLEL_BATCHES.div_ceil(batches_a_step(cities)).max(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(cities: usize, rounds: f64) -> Vec<Pass> {
        let mut passes = Vec::new();
        let mut made = 0.0;
        while made < rounds {
            let pass = Pass::next(cities, made, rounds - made);
            made += pass.rounds;
            passes.push(pass);
        }
        assert!((made - rounds).abs() <= 1e-9 * rounds);
        passes
    }

    #[test]
    fn a_run_is_a_quick_pass_and_then_longer_ones_that_spend_the_whole_budget() {
        let rounds = |passes: Vec<Pass>| passes.iter().map(|pass| pass.rounds).collect::<Vec<_>>();
        assert_eq!(rounds(passes(1000, 5000.0)), [5000.0]);
        assert_eq!(rounds(passes(1000, 200_000.0)), [4000.0, 60_000.0, 60_000.0, 76_000.0]);
        assert!(passes(10, 1e12).len() < 250);
    }

    #[test]
    fn chains_are_many_for_a_small_instance_and_one_for_a_huge_one() {
        let chains = |cities| Pass::next(cities, 1.0, 1e12).chains;
        assert_eq!([100, 500, 5000, 100_000].map(chains), [8, 4, 2, 1]);
    }

    #[test]
    fn a_pass_cools_to_zero_and_a_short_one_starts_cooler() {
        let temperature = |rounds, fraction| Role::Exploring.temperature(1000, rounds, fraction);
        assert_eq!(temperature(1e6, 0.0), HOT);
        assert_eq!(temperature(1e6, 0.98), 0.0);
        assert_eq!(temperature(7500.0, 0.0), HOT / 2.0);
        assert_eq!(temperature(0.0, 0.0), 0.0);
    }

    #[test]
    fn the_default_rounds_follow_the_size() {
        let rounds = [10, 1000, 100_000, 1_000_000].map(default_rounds);
        assert_eq!(rounds, [12_000, 500_000, 3_000_000, 5_000_000]);
    }
}
