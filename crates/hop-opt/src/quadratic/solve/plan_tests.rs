//! The plan, with made-up networks and clocks.

use std::time::Duration;

use hop_core::Budget;

use super::plan::{Clock, Plan, Position, Recombination, Role, Round, Workload};
use crate::quadratic::methods::engine::Tuning;

const A_MINUTE: Budget = Budget::Time(Duration::from_secs(60));

const TUNING: Tuning = Tuning { slow_growth_from: 400.0, longest_run: 5000, sweeps_per_pass: 1.0 };

fn graph(neurons: usize) -> Workload {
    let recombination = Recombination::Results;
    Workload { neurons, pairs: 2 * neurons, tuning: TUNING, contenders: 1, recombination }
}

fn clock(left_ms: u64, preparation_ms: u64) -> Clock {
    Clock {
        left: Duration::from_millis(left_ms),
        preparation: Duration::from_millis(preparation_ms),
    }
}

/// The rounds of a leader that has every heat to itself.
fn rounds(plan: &Plan) -> Vec<Round> {
    let round_at = |position| plan.round(Role::Leader, TUNING, position, None);
    let next = |last: &Round| {
        let heat = last.position.heat + 1;
        let sweeps = last.position.sweeps + last.sweeps;
        round_at(Position { heat, rounds: heat, sweeps, leaders_sweeps: sweeps })
    };
    std::iter::successors(round_at(Position::default()), next).collect()
}

fn lengths(budget: Budget, has_target: bool, workload: Workload) -> Vec<u64> {
    let plan = Plan::new(budget, has_target, workload, 1, None);
    rounds(&plan).iter().map(|round| round.sweeps).collect()
}

#[test]
fn rounds_spend_a_budget_of_sweeps_exactly() {
    for sweeps in [1, 15, 16, 31, 32, 33, 256, 1999, 2000, 10_099, 10_100, 123_456] {
        for (has_target, contenders) in [(false, 1), (true, 1), (false, 3), (true, 3)] {
            let workload = Workload { contenders, ..graph(1000) };
            let plan = Plan::new(Budget::Steps(sweeps), has_target, workload, 1, None);
            let mut spent = 0;
            for round in rounds(&plan) {
                assert!(round.sweeps > 0);
                spent += round.sweeps;
                assert_eq!(plan.share_spent(round, 1.0), spent as f64 / sweeps as f64);
            }
            assert_eq!(spent, sweeps);
        }
    }
}

#[test]
fn only_a_long_search_has_a_preview_and_no_round_is_a_stub() {
    let lengths = |sweeps| lengths(Budget::Steps(sweeps), false, graph(1000));
    assert_eq!(lengths(1999), [1999]);
    assert_eq!(lengths(2000), [100, 1900]);
    assert_eq!(lengths(16_000), [100, 5000, 5000, 5900]);
}

#[test]
fn a_contest_begins_with_trials_and_keeps_challengers_short() {
    let workload = Workload { contenders: 3, ..graph(1000) };
    assert_eq!(lengths(Budget::Steps(6400), false, workload), [100, 400, 5900]);
    let plan = |sweeps| Plan::new(Budget::Steps(sweeps), false, workload, 1, None);
    let late = Position { heat: 5, rounds: 9, ..Position::default() };
    assert_eq!(plan(6400).round(Role::Challenger, TUNING, late, None).unwrap().sweeps, 400);
    assert_eq!([plan(255).contenders, plan(256).contenders], [1, 3]);
}

#[test]
fn rounds_for_a_target_grow_quickly_then_slowly_up_to_the_longest() {
    let lengths = lengths(Budget::Steps(1_000_000), true, graph(1000));
    assert_eq!(lengths[..5], [63, 94, 141, 212, 318]);
    assert!(lengths.is_sorted());
    assert!(lengths[20] - lengths[19] <= 101, "a square root adds a quarter of 400 each round");
    assert_eq!(lengths[lengths.len() - 2], 5000);
}

#[test]
fn the_default_work_follows_the_size_between_bounds() {
    let total = |neurons| lengths(Budget::Auto, false, graph(neurons)).iter().sum::<u64>();
    assert_eq!(total(10), 500);
    assert_eq!(total(10_000), 8000);
    assert_eq!(total(20_000), 4000);
    assert_eq!(total(50_000_000), 50);
}

#[test]
fn threads_matter_only_under_a_budget_of_time() {
    let batches =
        |budget, neurons, threads| Plan::new(budget, false, graph(neurons), threads, None).batches;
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
    let plan = Plan::new(A_MINUTE, false, graph(1000), 2, None);
    for slowness in [1, 1000] {
        let clock = |left: u64| clock(left * slowness, 30 * slowness);
        let millis = |time: u64| Duration::from_millis(time * slowness);
        let round = |rounds, left| {
            let position = Position { rounds, ..Position::default() };
            plan.round(Role::Leader, TUNING, position, Some(clock(left)))
        };

        assert_eq!(round(0, 6001).unwrap().sweeps, 100);
        let first = round(0, 6000).unwrap();
        assert_eq!(first.sweeps, 5000);
        assert!(round(0, 0).is_some() && round(1, 31).is_some() && round(1, 30).is_none());

        assert_eq!(clock(1010).time_to_sweep(first, 0), millis(1000));
        assert_eq!(clock(1010).time_to_sweep(first, 2), millis(880));
        assert_eq!(clock(1010).time_to_sweep(first, 9), millis(750));
        assert_eq!(clock(210).time_to_sweep(first, 9), millis(200));
        assert_eq!(clock(5).time_to_sweep(first, 9), millis(0));
    }
}

#[test]
fn a_patchy_network_recombines_more_replicas_after_longer_runs() {
    let groups = |recombination, sweeps| {
        let workload = Workload { recombination, ..graph(1000) };
        Plan::new(Budget::Auto, false, workload, 1, None).groups_of_replicas(64, sweeps)
    };
    let at_three_lengths =
        |recombination| [16, 100, 5000].map(|sweeps| groups(recombination, sweeps));
    assert_eq!(at_three_lengths(Recombination::Never), [0, 0, 0]);
    assert_eq!(at_three_lengths(Recombination::Results), [0, 0, 1]);
    assert_eq!(at_three_lengths(Recombination::Replicas), [0, 5, 8]);
}
