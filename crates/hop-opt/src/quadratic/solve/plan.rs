//! How a budget is divided into rounds. A round is several batches of replicas, side by side.
//!
//! Nothing here runs a network or reads a clock, and no constant is a time. Under a budget of time,
//! the caller passes in what it has measured.

use std::time::Duration;

use hop_core::Budget;

use crate::quadratic::methods::engine::Tuning;

/// The batches in a round under a budget of work. It is fixed, so the thread count changes nothing.
const BATCHES: usize = 4;

/// Under a budget of time each thread gets a batch, but together they hold no more than this many
/// neurons. At up to 128 bytes a neuron, that is half a gigabyte.
const MOST_NEURONS_AT_ONCE: usize = 1 << 22;

/// However large the network, this many batches may run at once. `bytes_needed` allows for them.
const BATCHES_ALWAYS_ALLOWED: usize = 2;

/// The default work of a batch, in visits to a neuron or a weight. On graphs of a few thousand
/// nodes, that comes within a fraction of a percent of the best known cuts.
const AUTO_VISITS: f64 = 4e8;

/// The default has at least this many sweeps, so that even a huge network is cooled.
const FEWEST_AUTO_SWEEPS: u64 = 50;

/// The default has at most this many sweeps for each neuron, so that a small model ends at once.
const MOST_AUTO_SWEEPS_PER_NEURON: u64 = 50;

/// The sweeps of the shortest round. With fewer, starting and ending would be most of its work.
const SHORTEST_ROUND: u64 = 16;

/// In search of a target, a round is longer by this share of all earlier sweeps. So whatever length
/// is needed, the rounds that were too short cost about twice as much.
const GROWTH: f64 = 0.5;

/// The sweeps of a preview: a short first round, which an interrupted search falls back on while
/// the long one is still hot.
const PREVIEW_SWEEPS: u64 = 100;

/// A preview is made only before a round this many times as long, so it costs at most 5%.
const LEAST_PREVIEWS_IN_A_ROUND: u64 = 20;

/// A preview costs about as much as ten preparations. It is made only if this many are left, so
/// again it costs at most 5%.
const LEAST_PREPARATIONS_FOR_A_PREVIEW: u32 = 200;

/// A round needs the time of this many preparations: one to start, and one to end.
const PREPARATIONS_IN_A_ROUND: u32 = 2;

/// Up to this many neurons, merging costs next to nothing, so it follows every round.
const MOST_NEURONS_ALWAYS_MERGED: usize = 64;

/// From this many sweeps, merging the replicas costs little beside the round.
const FEWEST_SWEEPS_MERGED: u64 = 200;

/// From this many pairs for each neuron, two states differ in one connected cluster, and merging
/// them gains nothing.
const UNMERGED_PAIRS_PER_NEURON: usize = 16;

/// Merging gets at most one part in this many of the time that is left. Sweeps gain more than that.
const TIME_PARTS_FOR_MERGING: u32 = 4;

/// What a plan needs to know of a network and its engine.
#[derive(Debug, Clone, Copy)]
pub(super) struct Workload {
    pub(super) neurons: usize,
    pub(super) pairs: usize,
    pub(super) tuning: Tuning,
    /// False for the baseline, which shows what the plain network does unaided.
    pub(super) may_merge: bool,
}

/// What has been measured, under a budget of time.
#[derive(Debug, Clone, Copy)]
pub(super) struct Clock {
    pub(super) left: Duration,
    /// How long the sampler took to prepare. That is a few passes over the weights, and so is
    /// starting a batch, or checking its result.
    pub(super) preparation: Duration,
}

impl Clock {
    /// Whether there is time to check one more result.
    pub(super) fn allows_a_check(self) -> bool {
        self.left > self.preparation
    }

    /// Whether merging could get more time than checking gets anyway, so that its speed matters.
    pub(super) fn allows_merging(self) -> bool {
        self.left / TIME_PARTS_FOR_MERGING > self.preparation
    }

    /// The time for a batch's sweeps, which leaves enough to merge its replicas and check the result.
    pub(super) fn time_to_sweep(self, merging: Duration) -> Duration {
        let reserve = merging.min(self.left / TIME_PARTS_FOR_MERGING).max(self.preparation);
        self.left.saturating_sub(reserve)
    }
}

/// Batches that run side by side.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Round {
    pub(super) index: usize,
    /// The sweeps of each batch. Under a budget of time, it may make fewer.
    pub(super) sweeps: u64,
    /// The sweeps of all earlier rounds.
    pub(super) sweeps_before: u64,
}

/// The rounds of one search.
#[derive(Debug, Clone, Copy)]
pub(super) struct Plan {
    workload: Workload,
    has_target: bool,
    /// The sweeps of all rounds together. Under a budget of time it is never reached.
    total_sweeps: u64,
    /// The batches in each round.
    pub(super) batches: usize,
}

impl Plan {
    pub(super) fn new(
        budget: Budget,
        has_target: bool,
        workload: Workload,
        threads: usize,
    ) -> Self {
        let total_sweeps = match budget {
            Budget::Auto => auto_sweeps(workload),
            Budget::Steps(sweeps) => sweeps,
            Budget::Time(_) => u64::MAX,
        };
        let batches = if budget.time().is_some() {
            threads.min((MOST_NEURONS_AT_ONCE / workload.neurons).max(BATCHES_ALWAYS_ALLOWED))
        } else {
            BATCHES
        };
        Self { workload, has_target, total_sweeps, batches }
    }

    /// There is always a first round, so that there is always a result.
    pub(super) fn first_round(&self, clock: Option<Clock>) -> Round {
        let wanted = if self.has_preview(clock) { PREVIEW_SWEEPS } else { self.wanted_sweeps(0) };
        Round { index: 0, sweeps: self.fitted(wanted, 0), sweeps_before: 0 }
    }

    /// The next round, unless the budget is spent.
    pub(super) fn round_after(&self, last: Round, clock: Option<Clock>) -> Option<Round> {
        let spent = last.sweeps_before + last.sweeps;
        let is_late = |clock: Clock| clock.left <= PREPARATIONS_IN_A_ROUND * clock.preparation;
        if spent == self.total_sweeps || clock.is_some_and(is_late) {
            return None;
        }
        let sweeps = self.fitted(self.wanted_sweeps(spent), spent);
        Some(Round { index: last.index + 1, sweeps, sweeps_before: spent })
    }

    /// The share of a budget of work that is spent at this fraction of a round.
    pub(super) fn share_spent(&self, round: Round, fraction: f64) -> f64 {
        (round.sweeps_before as f64 + fraction * round.sweeps as f64) / self.total_sweeps as f64
    }

    /// Whether the results of runs of this many sweeps are worth merging.
    pub(super) fn merges(&self, sweeps: u64) -> bool {
        let Workload { neurons, pairs, may_merge, .. } = self.workload;
        let is_tiny = neurons <= MOST_NEURONS_ALWAYS_MERGED;
        let is_sparse = pairs < UNMERGED_PAIRS_PER_NEURON * neurons;
        may_merge && (is_tiny || (is_sparse && sweeps >= FEWEST_SWEEPS_MERGED))
    }

    fn longest_round(&self) -> u64 {
        self.workload.tuning.longest_run.max(SHORTEST_ROUND)
    }

    /// A search for a target needs no preview, since its first rounds are short anyway.
    fn has_preview(&self, clock: Option<Clock>) -> bool {
        let main_round = self.longest_round().min(self.total_sweeps);
        let has_time =
            |clock: Clock| clock.left > LEAST_PREPARATIONS_FOR_A_PREVIEW * clock.preparation;
        !self.has_target
            && main_round >= LEAST_PREVIEWS_IN_A_ROUND * PREVIEW_SWEEPS
            && clock.is_none_or(has_time)
    }

    /// With a target, short rounds come first, since they may be enough. They grow geometrically,
    /// and later as a square root, because by then fresh starts pay better than length.
    fn wanted_sweeps(&self, spent: u64) -> u64 {
        if !self.has_target {
            return self.longest_round();
        }
        let geometric = SHORTEST_ROUND as f64 + GROWTH * spent as f64;
        let slow = (geometric * self.workload.tuning.slow_growth_from).sqrt();
        (geometric.min(slow) as u64).clamp(SHORTEST_ROUND, self.longest_round())
    }

    /// A round takes all the sweeps that are left, if the rest would make a shorter round.
    fn fitted(&self, wanted: u64, spent: u64) -> u64 {
        let left = self.total_sweeps - spent;
        if left < 2 * wanted { left } else { wanted }
    }
}

fn auto_sweeps(workload: Workload) -> u64 {
    let visits_per_pass = workload.neurons + 2 * workload.pairs;
    let sweeps = workload.tuning.sweeps_per_pass * AUTO_VISITS / visits_per_pass as f64;
    (sweeps as u64).clamp(FEWEST_AUTO_SWEEPS, MOST_AUTO_SWEEPS_PER_NEURON * workload.neurons as u64)
}
