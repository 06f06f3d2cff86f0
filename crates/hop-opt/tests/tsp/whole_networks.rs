//! The methods that run the whole penalty encoding.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Duration;

use hop_core::{Random, State};
use hop_dynamics::{Stop, Update};
use hop_opt::tsp::{Constants, Encoding, Instance, Method, Settings, Solution, settling, solve};
use hop_opt::{Budget, Status, unobserved};
use proptest::prelude::*;

use crate::instances::{TEN_CITIES_OPTIMUM, random_matrix, seeded_cases, ten_cities};

const TANK: Method = Method::Tank(Constants::FromInstance);
const DESCENT: Method = Method::Discrete { update: Update::Async, cooled: false, penalties: None };
const COOLED: Method = Method::Discrete { update: Update::Async, cooled: true, penalties: None };

fn settings(method: Method, runs: usize) -> Settings {
    Settings { method, runs: Some(runs), ..Settings::default() }
}

fn best_of(runs: usize, method: Method, instance: &Instance) -> Solution {
    solve(instance, &settings(method, runs), &unobserved).unwrap()
}

#[test]
fn default_constants_give_tours_and_the_historical_ones_seldom_do() {
    assert_eq!(best_of(40, TANK, &ten_cities()).valid_runs, 40);
    assert_eq!(best_of(40, DESCENT, &ten_cities()).valid_runs, 40);
    // Wilson and Pawley, repeating the experiment, found that 15% of runs gave a tour.
    let historical = best_of(60, Method::Tank(Constants::Of1985), &ten_cities()).valid_runs;
    assert!((2..=15).contains(&historical), "{historical}");
}

#[test]
fn the_continuous_network_prefers_short_tours() {
    let length = |seed| {
        let settings = Settings { seed, ..settings(TANK, 1) };
        solve(&ten_cities(), &settings, &unobserved).unwrap().length.unwrap()
    };
    let mean = (0..100).map(length).sum::<f64>() / 100.0;
    // A random tour is 1.77 times the optimum, and the mean of 100 is within 0.06 of that.
    assert!(mean < 1.62 * TEN_CITIES_OPTIMUM, "{mean}");
}

#[test]
fn outputs_that_all_start_near_zero_do_not_pass_for_rest() {
    let sixty = random_matrix(60, true, &mut Random::new(0));
    assert_eq!(best_of(1, TANK, &sixty).valid_runs, 1);
}

#[test]
fn a_given_tour_is_stable() {
    let best = best_of(1, Method::default(), &ten_cities()).tour;
    let from_best = |method| {
        let settings = Settings { start: best.clone(), ..settings(method, 1) };
        solve(&ten_cities(), &settings, &unobserved).unwrap().tour
    };
    assert_eq!(from_best(TANK), best);
    assert_eq!(from_best(DESCENT), best);
}

#[test]
fn the_energy_never_rises_in_a_descent_and_ever_more_seldom_in_cooling() {
    let energies = |method| {
        let settings = settings(method, 1);
        let solution = solve(&ten_cities(), &settings, &unobserved).unwrap();
        let energies = Mutex::new(Vec::new());
        let record = |status: Status<'_>| {
            energies.lock().unwrap().push(status.moment.unwrap().energy());
            ControlFlow::Continue(())
        };
        settling(&ten_cities(), &settings, &solution, &record).unwrap();
        energies.into_inner().unwrap()
    };
    let rises =
        |energies: &[f64]| energies.windows(2).filter(|pair| pair[1] > pair[0] + 1e-9).count();

    let descent = energies(DESCENT);
    assert!(descent.last() < descent.first());
    assert_eq!(rises(&descent), 0);

    let cooled = energies(COOLED);
    let first_fifth = rises(&cooled[..200]);
    let last_fifth = rises(&cooled[800..]);
    assert!(first_fifth > 2 * last_fifth, "{first_fifth} and {last_fifth}");
}

#[test]
fn an_invalid_end_state_is_reported_and_not_repaired() {
    // With no penalty for the count, the network switches off.
    let penalties = Some([1.0, 1.0, 0.0, 1.0].into());
    let method = Method::Discrete { update: Update::Async, cooled: false, penalties };
    let solution = best_of(3, method, &ten_cities());
    assert_eq!(solution.tour, None);
    assert_eq!(solution.runs, 3);
    assert_eq!(solution.valid_runs, 0);
    assert_eq!(solution.broken, ["10 neurons are on"]);
}

#[test]
fn the_first_run_is_made_even_if_cancelled_or_out_of_time() {
    for method in [TANK, DESCENT, COOLED] {
        let cancel = solve(&ten_cities(), &settings(method, 1000), &|_| ControlFlow::Break(()));
        let cancelled = cancel.unwrap();
        assert_eq!(cancelled.stop, Stop::Interrupted);
        assert!((1..=64).contains(&cancelled.runs), "{method:?}: {}", cancelled.runs);

        let no_time =
            Settings { method, budget: Budget::Time(Duration::ZERO), ..Settings::default() };
        let hurried = solve(&ten_cities(), &no_time, &unobserved).unwrap();
        assert_eq!(hurried.runs, 1);
        // A descent is always finished.
        assert_eq!(hurried.tour.is_some(), method != TANK);
    }
}

#[test]
fn the_outputs_are_shown_settling_into_the_reported_tour() {
    let instance = ten_cities();
    let encoding = Encoding::new(&instance).unwrap();
    for method in [TANK, DESCENT, COOLED] {
        let settings = settings(method, 5);
        let solution = solve(&instance, &settings, &unobserved).unwrap();
        let snapshots = settling(&instance, &settings, &solution, &unobserved).unwrap();
        let last = &snapshots.last().unwrap().outputs;
        assert!(last.iter().all(|output| (0.0..=1.0).contains(output)));
        let state: State = last.iter().map(|&output| output > 0.5).collect();
        let length = instance.length(&encoding.tour(&state).unwrap()).unwrap();
        assert!((length - solution.length.unwrap()).abs() < 1e-12, "{method:?}");
    }
}

proptest! {
    #![proptest_config(seeded_cases())]

    #[test]
    fn both_methods_give_a_tour_of_any_small_matrix(seed: u64, cities in 1..9_usize, symmetric: bool) {
        let instance = random_matrix(cities, symmetric, &mut Random::new(seed));
        prop_assert_eq!(best_of(2, DESCENT, &instance).valid_runs, 2);
        prop_assert!(best_of(2, TANK, &instance).valid_runs > 0);
    }
}
