//! The search for the best state. Frustrated instances are in `src/quadratic/tests`.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Duration;

use hop_core::Random;
use hop_opt::quadratic::{Method, Model, Settings, solve};
use hop_opt::{Budget, Coding, Network, State, Status, Stop, unobserved};
use proptest::prelude::*;

use crate::common::{KINDS, Terms, by_definition, random_terms, seeded_cases, with_threads};

const METHODS: [Method; 5] =
    [Method::Anneal, Method::Tabu, Method::Hopping, Method::Bifurcation, Method::Descent];

fn is_local_minimum(model: &Model, state: &State) -> bool {
    let (network, _) = model.to_network().unwrap();
    network.is_stable(state).unwrap()
}

fn glass(variables: usize) -> Model {
    let mut random = Random::new(0);
    let mut terms = Terms::new();
    for _ in 0..3 * variables {
        terms.push((random.below(variables), random.below(variables), random.normal()));
    }
    Model::new(variables, Coding::Bipolar, terms).unwrap()
}

#[test]
fn no_lane_overflows_on_a_hub() {
    for weight in [1.0, 3.0, 1e6] {
        let spokes = (1..=10_000).map(|leaf| (0, leaf, if leaf == 1 { 1.0 } else { weight }));
        // The leaves are in cliques of four, so no reduction removes them.
        let joins = (1..=10_000).flat_map(|leaf| {
            ((leaf - 1) / 4 * 4 + 1..leaf).map(move |other| (leaf, other, -weight))
        });
        let model = Model::max_cut(10_001, spokes.chain(joins)).unwrap();
        let best_cut = 1.0 + 9999.0 * weight;
        // Lanes of floats may round a value on the way, but an overflow is far larger.
        let never_too_good = |status: Status| {
            assert!(status.best.is_none_or(|cut| cut <= best_cut * (1.0 + 1e-3)));
            ControlFlow::Continue(())
        };
        let settings = Settings { budget: Budget::Steps(100), ..Settings::default() };
        assert_eq!(solve(&model, &settings, &never_too_good).unwrap().value, best_cut);
    }
}

/// A graph whose best cut takes every positive edge and no negative one, and that cut's weight.
fn planted_cut(nodes: usize, share_of_pairs: f64) -> (Model, f64) {
    let mut random = Random::new(0);
    let sides = State::random(nodes, &mut random);
    let mut edges = Terms::new();
    for a in 0..nodes {
        for b in a + 1..nodes {
            if random.unit() < share_of_pairs {
                edges.push((a, b, if sides.get(a) == sides.get(b) { -1.5 } else { 1.0 }));
            }
        }
    }
    let best_cut = edges.iter().filter(|&&(_, _, weight)| weight > 0.0).count() as f64;
    (Model::max_cut(nodes, edges).unwrap(), best_cut)
}

#[test]
fn a_planted_cut_is_found_sparse_or_dense_at_any_thread_count() {
    for share_of_pairs in [0.05, 0.9] {
        let (model, best_cut) = planted_cut(601, share_of_pairs);
        for method in [Method::Anneal, Method::Tabu, Method::Bifurcation] {
            for (target, stop) in [(None, Stop::Limit), (Some(best_cut), Stop::Target)] {
                let budget = Budget::Steps(600);
                let settings =
                    Settings { method: Some(method), budget, target, start: None, seed: 1 };
                let one = with_threads(1, || solve(&model, &settings, &unobserved)).unwrap();
                let three = with_threads(3, || solve(&model, &settings, &unobserved)).unwrap();
                assert_eq!(one.value, best_cut, "{method} {share_of_pairs}");
                assert_eq!(one.state, three.state);
                assert_eq!(one.stop, stop);
            }
        }
    }
}

#[test]
fn a_short_search_gives_the_same_state_at_any_thread_count_and_another_for_another_seed() {
    let model = glass(3000);
    for method in METHODS.map(Some).into_iter().chain([None]) {
        let state = |threads, seed| {
            let budget = Budget::Steps(260);
            let settings = Settings { method, budget, seed, ..Settings::default() };
            with_threads(threads, || solve(&model, &settings, &unobserved)).unwrap().state
        };
        assert_eq!(state(1, 0), state(3, 0));
        assert_ne!(state(1, 0), state(1, 1));
    }
}

#[test]
fn progress_reaches_the_end_and_the_history_ends_in_the_value() {
    let furthest = Mutex::new(0.0_f64);
    let note = |status: Status| {
        let mut furthest = furthest.lock().unwrap();
        *furthest = furthest.max(status.fraction);
        ControlFlow::Continue(())
    };
    let settings = Settings { budget: Budget::Steps(2500), ..Settings::default() };
    let solution = solve(&glass(300), &settings, &note).unwrap();
    assert_eq!(furthest.into_inner().unwrap(), 1.0);
    assert!(solution.history.is_sorted_by(|earlier, later| earlier.value > later.value));
    assert_eq!(solution.history.last().unwrap().value, solution.value);
}

#[test]
fn an_endless_search_stops_for_its_observer_with_a_local_minimum() {
    let model = glass(300);
    for method in METHODS {
        for budget in [Budget::Steps(u64::MAX), Budget::Time(Duration::MAX)] {
            let settings = Settings { method: Some(method), budget, ..Settings::default() };
            let solution = solve(&model, &settings, &|_| ControlFlow::Break(())).unwrap();
            assert_eq!(solution.stop, Stop::Interrupted);
            assert!(is_local_minimum(&model, &solution.state));
        }
    }
}

#[test]
fn even_no_time_gives_a_local_minimum() {
    let model = glass(300);
    let settings = Settings { budget: Budget::Time(Duration::ZERO), ..Settings::default() };
    let solution = solve(&model, &settings, &unobserved).unwrap();
    assert_eq!(solution.stop, Stop::Limit);
    assert!(is_local_minimum(&model, &solution.state));
}

#[test]
fn a_start_is_never_made_worse_and_a_poor_one_is_improved() {
    let model = glass(2000);
    let search = |method, sweeps, start: Option<&State>| {
        let budget = Budget::Steps(sweeps);
        let settings = Settings { method, budget, start: start.cloned(), ..Settings::default() };
        solve(&model, &settings, &unobserved).unwrap()
    };
    let good = search(None, 1000, None);
    let poor = search(Some(Method::Descent), 20, None);
    for method in METHODS.map(Some).into_iter().chain([None]) {
        assert!(search(method, 2, None).value > good.value + 1.0);
        assert!(search(method, 2, Some(&good.state)).value <= good.value + 1e-9);
    }
    assert!(search(None, 100, Some(&poor.state)).value < poor.value - 1.0);
    let too_short = Settings { start: Some(State::low(3)), ..Settings::default() };
    assert!(solve(&model, &too_short, &unobserved).is_err());
}

#[test]
fn an_even_cycle_is_cut_whole_without_a_search() {
    let cycle = Model::max_cut(200, (0..200).map(|node| (node, (node + 1) % 200, 1.0))).unwrap();
    let solution = solve(&cycle, &Settings::default(), &unobserved).unwrap();
    assert_eq!((solution.value, solution.method), (200.0, None));
}

#[test]
fn no_sweeps_and_a_target_of_nan_are_refused() {
    let no_sweeps = Settings { budget: Budget::Steps(0), ..Settings::default() };
    let no_number = Settings { target: Some(f64::NAN), ..Settings::default() };
    assert!(solve(&glass(5), &no_sweeps, &unobserved).is_err());
    assert!(solve(&glass(5), &no_number, &unobserved).is_err());
}

proptest! {
    #![proptest_config(seeded_cases())]

    #[test]
    fn the_default_finds_the_optimum(seed: u64, variables in 1..=16_usize, binary: bool) {
        let coding = if binary { Coding::Binary } else { Coding::Bipolar };
        for (index, kind) in KINDS.into_iter().enumerate() {
            let terms = random_terms(variables, kind, seed);
            let values = (0..1 << variables).map(|bits| by_definition(&terms, coding, bits));
            let optimum = values.fold(f64::MAX, f64::min);
            let size: f64 = terms.iter().map(|(_, _, coefficient)| coefficient.abs()).sum();
            let tolerance = if kind.is_whole { 0.0 } else { 1e-9 * size };

            let model = Model::new(variables, coding, terms)?;
            let gap = solve(&model, &Settings::default(), &unobserved)?.value - optimum;
            prop_assert!(gap.abs() <= tolerance, "kind {} is {} off", index, gap);
        }
    }

    #[test]
    fn every_method_ends_in_a_local_minimum(
        seed: u64,
        variables in 1..100_usize,
        kind in 0..KINDS.len(),
    ) {
        let terms = random_terms(variables, KINDS[kind], seed);
        let model = Model::new(variables, Coding::Binary, terms)?;
        for method in METHODS {
            let budget = Budget::Steps(3);
            let settings = Settings { method: Some(method), budget, ..Settings::default() };
            let solution = solve(&model, &settings, &unobserved)?;
            prop_assert!(is_local_minimum(&model, &solution.state));
        }
    }
}
