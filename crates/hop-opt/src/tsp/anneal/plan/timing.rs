//! The division of a time among runs and stages.

use std::time::Duration;

/// The share of a time budget that goes to measuring the speed. It is too little to show in a tour.
const TRIAL_SHARE: f64 = 0.01;

/// The longest measurement. It spans several of a scheduler's time slices, which is enough.
const LONGEST_TRIAL: Duration = Duration::from_millis(50);

/// The share of the trial's speed that a whole run is expected to keep up. It also has to build its
/// levels and find their neighbours.
const SUSTAINED_SHARE: f64 = 0.65;

/// The work of checking and measuring a finished tour, in rounds a city. It is a few memory
/// accesses, where a round is some ten thousand operations.
const CLOSING_ROUNDS_A_CITY: f64 = 0.015;

/// How long to measure the speed for, out of this budget.
pub fn trial_time(budget: Duration) -> Duration {
    budget.mul_f64(TRIAL_SHARE).min(LONGEST_TRIAL)
}

/// How fast rounds were made.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Speed {
    /// Zero if there was no time, or nothing to anneal.
    pub rounds_a_second: f64,
    /// The threads that shared them.
    pub threads: usize,
}

impl Speed {
    /// The time that one thread takes to check and measure a tour.
    fn closing_time(self, cities: usize) -> Duration {
        if self.rounds_a_second == 0.0 {
            return Duration::ZERO;
        }
        let rounds = CLOSING_ROUNDS_A_CITY * cities as f64;
        Duration::from_secs_f64(rounds * self.threads as f64 / self.rounds_a_second)
    }
}

/// One run's part of a time budget.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TimeShare {
    /// The rounds that it can expect to make.
    pub rounds: f64,
    /// What must be left when it stops annealing: the later runs' time, and its own closing.
    reserve: Duration,
}

impl TimeShare {
    /// An even part of the remaining time, for the first of the runs that are left.
    pub fn new(remaining: Duration, runs_left: usize, cities: usize, speed: Speed) -> Self {
        let own = remaining.div_f64(runs_left as f64);
        Self {
            rounds: own.as_secs_f64() * SUSTAINED_SHARE * speed.rounds_a_second,
            reserve: remaining.saturating_sub(own) + speed.closing_time(cities),
        }
    }

    /// The time for a stage with this share of the run, after stages whose shares sum to `spent`.
    ///
    /// It divides what really remains, so a stage that overran is paid for by all the later ones.
    pub fn for_stage(self, share: f64, spent: f64, remaining: Duration) -> Duration {
        let unspent = (1.0 - spent).max(share);
        remaining.saturating_sub(self.reserve).mul_f64(share / unspent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPEED: Speed = Speed { rounds_a_second: 30_000.0, threads: 2 };

    fn seconds(seconds: u64) -> Duration {
        Duration::from_secs(seconds)
    }

    #[test]
    fn a_run_leaves_time_for_later_runs_and_for_its_closing() {
        // Closing a million cities is 15,000 rounds, which take one of the two threads a second.
        let share = TimeShare::new(seconds(30), 3, 1_000_000, SPEED);
        assert!((share.rounds - SUSTAINED_SHARE * 300_000.0).abs() < 1e-6);
        assert_eq!(share.for_stage(1.0, 0.0, seconds(30)), seconds(9));
    }

    #[test]
    fn twice_the_speed_in_half_the_time_is_the_same_plan() {
        let faster = Speed { rounds_a_second: 60_000.0, ..SPEED };
        let slow = TimeShare::new(seconds(30), 3, 1_000_000, SPEED);
        let fast = TimeShare::new(seconds(15), 3, 1_000_000, faster);
        assert_eq!(fast.rounds, slow.rounds);
        assert_eq!(2 * fast.reserve, slow.reserve);
    }

    #[test]
    fn later_stages_pay_for_an_overrun() {
        let share = TimeShare::new(seconds(8), 1, 0, SPEED);
        assert_eq!(share.for_stage(0.25, 0.5, seconds(4)), seconds(2));
        assert_eq!(share.for_stage(0.25, 0.5, seconds(2)), seconds(1));
        // Rounding in the shares never gives the last stage more than is left.
        assert_eq!(share.for_stage(0.25, 0.7500001, seconds(1)), seconds(1));
    }

    #[test]
    fn no_measured_speed_means_no_rounds() {
        let share = TimeShare::new(Duration::ZERO, 1, 1000, Speed::default());
        assert_eq!(share.rounds, 0.0);
        assert_eq!(share.for_stage(1.0, 0.0, Duration::ZERO), Duration::ZERO);
    }

    #[test]
    fn the_trial_is_a_small_part_of_any_budget() {
        assert_eq!(trial_time(seconds(1)), Duration::from_millis(10));
        assert_eq!(trial_time(seconds(3600)), LONGEST_TRIAL);
    }
}
