//! The plan, with made-up networks and clocks.

use std::time::Duration;

use hop_core::Budget;

use super::plan::{Clock, Plan, Round, Workload};
use crate::quadratic::methods::engine::Tuning;

const A_MINUTE: Budget = Budget::Time(Duration::from_secs(60));

fn lattice(neurons: usize) -> Workload {
    let tuning = Tuning { slow_growth_from: 400.0, longest_run: 5000, sweeps_per_pass: 1.0 };
    Workload { neurons, pairs: 2 * neurons, tuning, may_merge: true }
}

fn clock(left_ms: u64, preparation_ms: u64) -> Clock {
    Clock {
        left: Duration::from_millis(left_ms),
        preparation: Duration::from_millis(preparation_ms),
    }
}

fn rounds(plan: &Plan) -> Vec<Round> {
    std::iter::successors(Some(plan.first_round(None)), |&last| plan.round_after(last, None))
        .collect()
}

fn lengths(budget: Budget, has_target: bool, workload: Workload) -> Vec<u64> {
    let plan = Plan::new(budget, has_target, workload, 1);
    rounds(&plan).iter().map(|round| round.sweeps).collect()
}

#[test]
fn rounds_spend_a_budget_of_sweeps_exactly() {
    for sweeps in [1, 15, 16, 31, 32, 33, 1999, 2000, 10_099, 10_100, 123_456] {
        for has_target in [false, true] {
            let plan = Plan::new(Budget::Steps(sweeps), has_target, lattice(1000), 1);
            let mut spent = 0;
            for (index, round) in rounds(&plan).into_iter().enumerate() {
                assert!(round.sweeps > 0);
                assert_eq!(round.index, index);
                assert_eq!(plan.share_spent(round, 0.0), spent as f64 / sweeps as f64);
                spent += round.sweeps;
                assert_eq!(plan.share_spent(round, 1.0), spent as f64 / sweeps as f64);
            }
            assert_eq!(spent, sweeps);
        }
    }
}

#[test]
fn only_a_long_search_has_a_preview_and_no_round_is_a_stub() {
    let lengths = |sweeps| lengths(Budget::Steps(sweeps), false, lattice(1000));
    assert_eq!(lengths(1999), [1999]);
    assert_eq!(lengths(2000), [100, 1900]);
    assert_eq!(lengths(16_000), [100, 5000, 5000, 5900]);
}

#[test]
fn rounds_for_a_target_grow_quickly_then_slowly_up_to_the_longest() {
    let lengths = lengths(Budget::Steps(1_000_000), true, lattice(1000));
    assert_eq!(lengths[..5], [16, 24, 36, 54, 81]);
    assert!(lengths.is_sorted());
    assert!(lengths[20] - lengths[19] <= 101, "a square root adds a quarter of 400 each round");
    assert_eq!(lengths[lengths.len() - 2], 5000);
}

#[test]
fn the_default_work_follows_the_size_between_bounds() {
    let total = |neurons| lengths(Budget::Auto, false, lattice(neurons)).iter().sum::<u64>();
    assert_eq!(total(10), 500);
    assert_eq!(total(10_000), 8000);
    assert_eq!(total(20_000), 4000);
    assert_eq!(total(50_000_000), 50);
}

#[test]
fn threads_matter_only_under_a_budget_of_time() {
    let batches =
        |budget, neurons, threads| Plan::new(budget, false, lattice(neurons), threads).batches;
    for budget in [Budget::Auto, Budget::Steps(10)] {
        assert_eq!(batches(budget, 1000, 1), batches(budget, 1000, 64));
    }
    assert_eq!(batches(A_MINUTE, 1000, 64), 64);
    assert_eq!(batches(A_MINUTE, 1_000_000, 64), 4);
    assert_eq!(batches(A_MINUTE, 50_000_000, 64), 2);
    assert_eq!(batches(A_MINUTE, 50_000_000, 1), 1);
}

#[test]
fn a_slower_machine_with_as_much_more_time_gets_the_same_plan() {
    let plan = Plan::new(A_MINUTE, false, lattice(1000), 2);
    for slowness in [1, 1000] {
        let clock = |left: u64| clock(left * slowness, 10 * slowness);
        let millis = |time: u64| Duration::from_millis(time * slowness);

        assert_eq!(plan.first_round(Some(clock(2001))).sweeps, 100);
        let first = plan.first_round(Some(clock(2000)));
        assert_eq!(first.sweeps, 5000);
        assert!(plan.round_after(first, Some(clock(21))).is_some());
        assert!(plan.round_after(first, Some(clock(20))).is_none());

        assert_eq!(clock(1000).time_to_sweep(millis(0)), millis(990));
        assert_eq!(clock(1000).time_to_sweep(millis(100)), millis(900));
        assert_eq!(clock(1000).time_to_sweep(millis(900)), millis(750));
        assert_eq!(clock(5).time_to_sweep(millis(900)), millis(0));
    }
}

#[test]
fn long_runs_on_sparse_networks_are_merged_and_tiny_networks_always() {
    let merges = |workload, sweeps| Plan::new(Budget::Auto, false, workload, 1).merges(sweeps);
    assert!(merges(lattice(1000), 200));
    assert!(!merges(lattice(1000), 199));
    assert!(!merges(Workload { pairs: 16_000, ..lattice(1000) }, 5000));
    assert!(merges(Workload { pairs: 2016, ..lattice(64) }, 1));
    assert!(!merges(Workload { may_merge: false, ..lattice(64) }, 5000));
}
