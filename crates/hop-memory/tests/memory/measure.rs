use std::ops::ControlFlow;
use std::sync::Mutex;

use hop_memory::capacity::{Row, Shard, Sweep, merge};
use hop_memory::{BasinSettings, Error, Model, Rule, Status, Tie, Update, unobserved};

use crate::common::{hebb, pair_network, random_patterns, softmax};

/// Its last row has more patterns than the projection rule takes.
fn sweep() -> Sweep {
    let rules = vec![Rule::Hebb.into(), Rule::Projection.into()];
    Sweep { rules, neurons: vec![40], loads: vec![0.025, 1.5], trials: 5, ..Sweep::default() }
}

fn shard(sweep: &Sweep, number: usize) -> Vec<Row> {
    sweep.run(Shard::new(number, 3).unwrap(), &unobserved).unwrap()
}

#[test]
fn a_sweep_has_a_row_for_each_point_of_its_grid() {
    let rows = sweep().run(Shard::ALL, &unobserved).unwrap();
    let points: Vec<_> =
        rows.iter().map(|row| (row.rule.as_str(), row.patterns, row.exact)).collect();
    let expected = [
        ("hebb", 1, Some(1.0)),
        ("hebb", 60, Some(0.0)),
        ("projection", 1, Some(1.0)),
        ("projection", 60, None),
    ];
    assert_eq!(points, expected);
    assert_eq!((rows[1].theory, rows[2].theory), (Some(0.0), None));
}

#[test]
fn shards_merge_into_the_whole_sweep_or_not_at_all() {
    let sweep = sweep();
    let [first, second, third] = [1, 2, 3].map(|number| shard(&sweep, number));
    assert_eq!(merge([third.clone(), first.clone(), second]), sweep.run(Shard::ALL, &unobserved));
    let shards = vec!["shard 2/3".into()];
    let missing = Error::MissingRow { row: 2, found: 3, expected: 4, shards };
    assert_eq!(merge([first.clone(), third.clone()]), Err(missing));

    let foreign = shard(&Sweep { seed: 1, ..sweep.clone() }, 2);
    assert!(sweep.made(&first[0]) && !sweep.made(&foreign[0]));
    assert_eq!(merge([first, third, foreign]), Err(Error::OtherSweep(2)));
}

#[test]
fn a_cancelled_sweep_keeps_its_finished_rows() {
    let stop_in_third_row = |status: Status<'_>| {
        if status.fraction > 0.5 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let whole = sweep().run(Shard::ALL, &unobserved).unwrap();
    assert_eq!(sweep().run(Shard::ALL, &stop_in_third_row).unwrap(), whole[..2]);
}

#[test]
fn weights_of_ones_own_measure_as_the_rule_that_they_copy() {
    let own =
        Model::from_weights(random_patterns(3, 120), hebb().weights().unwrap().view()).unwrap();
    let settings = BasinSettings { noises: vec![0.1, 0.45, 0.9], ..BasinSettings::default() };
    let basins = own.basins(&settings, &unobserved).unwrap();
    assert_eq!(basins, hebb().basins(&settings, &unobserved).unwrap());
    let overlaps = basins.mean(|score| score.mean_overlap);
    assert_eq!([overlaps[0], overlaps[2]], [1.0, -1.0]);
}

#[test]
fn basins_report_their_progress_and_need_patterns() {
    let furthest = Mutex::new(0.0_f64);
    let record = |status: Status<'_>| {
        let mut furthest = furthest.lock().unwrap();
        *furthest = furthest.max(status.fraction);
        ControlFlow::Continue(())
    };
    let settings = BasinSettings::default();
    assert_eq!(softmax().basins(&settings, &record).unwrap().noises.len(), 11);
    assert_eq!(furthest.into_inner().unwrap(), 1.0);
    assert_eq!(pair_network().basins(&settings, &unobserved), Err(Error::NoPatterns));
}

#[test]
fn two_neurons_that_swap_have_two_fixed_points_and_a_cycle() {
    let states = pair_network().states(Update::Sync, Tie::Keep, &unobserved).unwrap();
    let mut sizes: Vec<usize> =
        states.census.attractors.iter().map(|found| found.states.len()).collect();
    sizes.sort_unstable();
    assert_eq!(sizes, [1, 1, 2]);
    assert_eq!(
        softmax().states(Update::Sync, Tie::Keep, &unobserved).unwrap_err(),
        Error::NoStates
    );
}
