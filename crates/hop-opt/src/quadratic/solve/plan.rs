//! How a budget is divided into rounds. A round is several batches of one method, side by side, and
//! a heat is a round for each method that is in the running.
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

/// Where methods compete, the default has at least this many visits. A stiff model is hard even
/// when it is small, and this much work still ends in a blink.
const FEWEST_CONTESTED_VISITS: f64 = 4e7;

/// The sweeps of the shortest round. With fewer, starting and ending would be most of its work.
const SHORTEST_ROUND: u64 = 16;

/// In search of a target, the first round has this many times √N sweeps. A shorter one seldom finds
/// the best state, and its hot start costs just as much.
const FIRST_ROUND_PER_ROOT: f64 = 2.0;

/// In search of a target, a round is longer by this share of all earlier sweeps. So whatever length
/// is needed, the rounds that were too short cost about twice as much.
const GROWTH: f64 = 0.5;

/// In search of a target, the leader's round is this many times as long as a challenger's. A method
/// that suits the problem better still wins with less.
const CHALLENGERS_HANDICAP: u64 = 2;

/// The sweeps of a preview: a short first round, which an interrupted search falls back on while
/// the long one is still hot.
const PREVIEW_SWEEPS: u64 = 100;

/// A preview is made only before a round this many times as long, so it costs at most 5%.
const LEAST_PREVIEWS_IN_A_ROUND: u64 = 20;

/// A preview costs about as much as ten preparations. It is made only if this many are left, so
/// again it costs at most 5%.
const LEAST_PREPARATIONS_FOR_A_PREVIEW: u32 = 200;

/// The shares of the budget that each method gets in the first heats. The last is also the most that
/// a challenger gets in any later heat.
const TRIAL_SHARES: [f64; 2] = [1.0 / 64.0, 1.0 / 16.0];

/// Methods compete only in a budget of this many sweeps, so that the first trial has a few.
const FEWEST_CONTESTED_SWEEPS: u64 = 256;

/// Methods compete only in the time of this many preparations, since each trial must also start.
const LEAST_PREPARATIONS_FOR_A_CONTEST: u32 = 8;

/// The share of the budget that refines a given start. The rest looks for better elsewhere.
const REFINING_SHARE: f64 = 0.5;

/// From this many sweeps, recombining a few results costs little beside the round.
const FEWEST_SWEEPS_RECOMBINED: u64 = 500;

/// From this many pairs for each neuron, states share no blocks, and recombining gains nothing.
const UNRECOMBINED_PAIRS_PER_NEURON: usize = 16;

/// The states that join the best in one recombination. More leave blocks too small to gain from.
pub(super) const STATES_IN_A_GROUP: usize = 8;

/// A batch on a patchy network recombines a group for this many of its sweeps, which cost as much.
const SWEEPS_FOR_A_GROUP: u64 = 20;

/// The longest round on a patchy network. Each patch is small, so more replicas pay better.
const LONGEST_PATCHY_ROUND: u64 = 2000;

/// Recombining a group takes about as long as this many preparations.
const PREPARATIONS_FOR_A_GROUP: u32 = 2;

/// Recombining gets at most this share of a round's time. Sweeps gain more than that.
const MOST_SHARE_FOR_RECOMBINING: f64 = 0.25;

/// Checking a result is two passes over the weights, and preparing is about this many times that.
const CHECKS_IN_A_PREPARATION: u32 = 3;

/// What a plan needs to know of a network and its methods.
#[derive(Debug, Clone, Copy)]
pub(super) struct Workload {
    pub(super) neurons: usize,
    pub(super) pairs: usize,
    /// The tuning of the most promising method.
    pub(super) tuning: Tuning,
    pub(super) contenders: usize,
    pub(super) recombination: Recombination,
}

/// Which states of a search are recombined.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Recombination {
    Never,
    /// The results of batches. Within a batch, the better replicas replace the worse.
    Results,
    /// Every replica too, as suits a patchy network. So the replicas stay independent.
    Replicas,
}

/// Whether a network is sparse enough for any recombination.
pub(super) fn is_sparse(neurons: usize, pairs: usize) -> bool {
    pairs < UNRECOMBINED_PAIRS_PER_NEURON * neurons
}

/// What has been measured, under a budget of time.
#[derive(Debug, Clone, Copy)]
pub(super) struct Clock {
    pub(super) left: Duration,
    /// How long the methods took to prepare, which is a few passes over the weights.
    pub(super) preparation: Duration,
}

impl Clock {
    /// The time for a round's sweeps. It leaves enough to recombine these groups and check the result.
    pub(super) fn time_to_sweep(self, round: Round, groups: usize) -> Duration {
        let check = self.preparation / CHECKS_IN_A_PREPARATION;
        let time = self.left.saturating_sub(check).mul_f64(round.share);
        let reserve = self.time_to_recombine(groups).min(time.mul_f64(MOST_SHARE_FOR_RECOMBINING));
        if reserve < self.time_to_recombine(1) { time } else { time - reserve }
    }

    pub(super) fn time_to_recombine(self, groups: usize) -> Duration {
        self.preparation * PREPARATIONS_FOR_A_GROUP * groups as u32
    }
}

/// Why a method runs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// To improve a given start.
    Refiner,
    Leader,
    Challenger,
}

/// How far a search has come.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Position {
    pub(super) heat: usize,
    /// The rounds so far.
    pub(super) rounds: usize,
    /// The sweeps of those rounds.
    pub(super) sweeps: u64,
    /// The sweeps that the leaders made in earlier heats.
    pub(super) leaders_sweeps: u64,
}

/// Batches that run side by side.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Round {
    pub(super) role: Role,
    pub(super) position: Position,
    /// The sweeps of each batch. Under a budget of time, it may make fewer.
    pub(super) sweeps: u64,
    /// The most that it may take of the time that is left.
    pub(super) share: f64,
}

/// The rounds of one search.
#[derive(Debug, Clone, Copy)]
pub(super) struct Plan {
    workload: Workload,
    pub(super) has_target: bool,
    /// The sweeps of all rounds together. Under a budget of time it is never reached.
    total_sweeps: u64,
    /// The batches in each round.
    pub(super) batches: usize,
    /// How many of the methods run. With too small a budget for trials, only the first does.
    pub(super) contenders: usize,
}

impl Plan {
    pub(super) fn new(
        budget: Budget,
        has_target: bool,
        workload: Workload,
        threads: usize,
        clock: Option<Clock>,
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
        let has_time =
            |clock: Clock| clock.left > LEAST_PREPARATIONS_FOR_A_CONTEST * clock.preparation;
        let is_contested = total_sweeps >= FEWEST_CONTESTED_SWEEPS && clock.is_none_or(has_time);
        let contenders = if is_contested { workload.contenders } else { 1 };
        Self { workload, has_target, total_sweeps, batches, contenders }
    }

    /// The next round, unless the budget is spent. There is always a first, so that there is always
    /// a result.
    pub(super) fn round(
        &self,
        role: Role,
        tuning: Tuning,
        position: Position,
        clock: Option<Clock>,
    ) -> Option<Round> {
        let left = self.total_sweeps - position.sweeps;
        let is_late = |clock: Clock| clock.left <= clock.preparation;
        if left == 0 || (position.rounds > 0 && clock.is_some_and(is_late)) {
            return None;
        }
        let mut longest = tuning.longest_run.max(SHORTEST_ROUND);
        if self.workload.recombination == Recombination::Replicas {
            longest = longest.min(LONGEST_PATCHY_ROUND);
        }
        let wanted = if role == Role::Refiner {
            longest
        } else if self.has_target {
            let length = growing_length(position.leaders_sweeps, self.workload.neurons, tuning);
            let handicap = if role == Role::Challenger { CHALLENGERS_HANDICAP } else { 1 };
            (length / handicap).min(longest)
        } else if position.rounds == 0 && self.has_preview(longest, clock) {
            PREVIEW_SWEEPS
        } else {
            longest
        };
        let share = self.share(role, position.heat);
        let allowed = (share * self.total_sweeps as f64).ceil() as u64;
        let sweeps = wanted.min(allowed);
        // A round takes all the sweeps that are left, if the rest would make a shorter round.
        let is_last = left <= sweeps || (share == 1.0 && left / 2 < sweeps);
        Some(Round { role, position, sweeps: if is_last { left } else { sweeps }, share })
    }

    /// The share of a budget of work that is spent at this fraction of a round.
    pub(super) fn share_spent(&self, round: Round, fraction: f64) -> f64 {
        (round.position.sweeps as f64 + fraction * round.sweeps as f64) / self.total_sweeps as f64
    }

    /// Whether the better replicas of a batch replace the worse.
    pub(super) fn selects(&self) -> bool {
        self.workload.recombination != Recombination::Replicas
    }

    /// How many groups of its own replicas a batch recombines, after this many sweeps.
    pub(super) fn groups_of_replicas(&self, replicas: usize, sweeps: u64) -> usize {
        let worth = match self.workload.recombination {
            Recombination::Never => 0,
            Recombination::Results => u64::from(sweeps >= FEWEST_SWEEPS_RECOMBINED),
            Recombination::Replicas => sweeps / SWEEPS_FOR_A_GROUP,
        };
        worth.min((replicas - 1).div_ceil(STATES_IN_A_GROUP) as u64) as usize
    }

    /// Whether the results of a round of this many sweeps are recombined with the best so far.
    pub(super) fn recombines_results(&self, sweeps: u64) -> bool {
        self.groups_of_replicas(STATES_IN_A_GROUP, sweeps) > 0
    }

    /// The most of the budget that a round may take.
    fn share(&self, role: Role, heat: usize) -> f64 {
        let [.., largest_trial] = TRIAL_SHARES;
        match (role, TRIAL_SHARES.get(heat)) {
            (Role::Refiner, _) => REFINING_SHARE / self.contenders as f64,
            _ if self.contenders == 1 => 1.0,
            (_, Some(&trial)) => trial,
            (Role::Challenger, None) => largest_trial,
            (Role::Leader, None) => 1.0,
        }
    }

    /// A contest needs no preview, since its first rounds are short anyway.
    fn has_preview(&self, longest: u64, clock: Option<Clock>) -> bool {
        let has_time =
            |clock: Clock| clock.left > LEAST_PREPARATIONS_FOR_A_PREVIEW * clock.preparation;
        self.contenders == 1
            && longest.min(self.total_sweeps) >= LEAST_PREVIEWS_IN_A_ROUND * PREVIEW_SWEEPS
            && clock.is_none_or(has_time)
    }
}

/// With a target, short rounds come first, since they may be enough. They grow geometrically, and
/// later as a square root, because by then fresh starts pay better than length.
fn growing_length(spent: u64, neurons: usize, tuning: Tuning) -> u64 {
    let first = (FIRST_ROUND_PER_ROOT * (neurons as f64).sqrt()).max(SHORTEST_ROUND as f64);
    let geometric = first + GROWTH * spent as f64;
    let slow = (geometric * tuning.slow_growth_from).sqrt();
    (geometric.min(slow) as u64).max(SHORTEST_ROUND)
}

fn auto_sweeps(workload: Workload) -> u64 {
    let visits_per_pass = workload.neurons + 2 * workload.pairs;
    let sweeps_in =
        |visits| (workload.tuning.sweeps_per_pass * visits / visits_per_pass as f64) as u64;
    let most = MOST_AUTO_SWEEPS_PER_NEURON * workload.neurons as u64;
    let sweeps = sweeps_in(AUTO_VISITS).clamp(FEWEST_AUTO_SWEEPS, most);
    if workload.contenders > 1 { sweeps.max(sweeps_in(FEWEST_CONTESTED_VISITS)) } else { sweeps }
}
