//! The default method's promises, besides the length of its tours.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use hop_core::Random;
use hop_dynamics::Stop;
use hop_opt::tsp::{Instance, Method, Settings, Snapshot, Solution, Tour, settling, solve};
use hop_opt::{Budget, Status, unobserved};
use proptest::prelude::*;

use crate::instances::{
    TEN_CITIES_OPTIMUM, brute_force, circle, grid, in_plane, random_matrix, seeded_cases,
    ten_cities, uniform,
};

fn with_rounds(rounds: u64) -> Settings {
    Settings { budget: Budget::Steps(rounds), ..Settings::default() }
}

/// A solution, with what its observer was told.
struct Watched {
    solution: Solution,
    fractions: Vec<f64>,
    last_best: Option<f64>,
}

fn watch(instance: &Instance, settings: &Settings) -> Watched {
    let fractions = Mutex::new(Vec::new());
    let last_best = Mutex::new(None);
    let observer = |status: Status<'_>| {
        fractions.lock().unwrap().push(status.fraction);
        *last_best.lock().unwrap() = status.best;
        ControlFlow::Continue(())
    };
    Watched {
        solution: solve(instance, settings, &observer).unwrap(),
        fractions: fractions.into_inner().unwrap(),
        last_best: last_best.into_inner().unwrap(),
    }
}

#[test]
fn the_ten_cities_are_solved_for_every_seed() {
    for seed in 0..100 {
        let settings = Settings { seed, ..with_rounds(2000) };
        let length = solve(&ten_cities(), &settings, &unobserved).unwrap().length.unwrap();
        assert!((length - TEN_CITIES_OPTIMUM).abs() < 1e-6, "seed {seed}: {length}");
    }
}

#[test]
fn the_tour_depends_on_the_seed_and_not_on_the_threads() {
    let instance = uniform(600);
    let tour = |seed, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let settings = Settings { seed, ..with_rounds(40_000) };
        pool.install(|| solve(&instance, &settings, &unobserved)).unwrap().tour
    };
    assert_eq!(tour(0, 1), tour(0, 3));
    assert_ne!(tour(0, 1), tour(1, 1));
}

#[test]
fn progress_rises_to_one_over_all_runs_and_the_best_run_is_kept() {
    let instance = uniform(100);
    let runs = |runs| watch(&instance, &Settings { runs: Some(runs), ..with_rounds(200) });
    let Watched { solution, fractions, .. } = runs(8);
    assert!(fractions.windows(2).all(|pair| pair[0] < pair[1]));
    assert!((fractions.last().unwrap() - 1.0).abs() < 1e-9);
    assert_eq!(solution.valid_runs, 8);

    // Each run has its own random stream, so fewer runs are the beginning of more.
    let best_so_far: Vec<f64> = (1..=8).map(|count| runs(count).solution.length.unwrap()).collect();
    assert!(best_so_far.windows(2).all(|pair| pair[0] >= pair[1]));
    let first_to_reach_it = best_so_far.iter().position(|&best| Some(best) == solution.length);
    assert_eq!(first_to_reach_it, Some(solution.best_run));
    assert_eq!(solution.tour.unwrap().cities()[0], 0);
    assert!(solution.history.windows(2).all(|pair| pair[0].value > pair[1].value));
    assert_eq!(solution.history.last().map(|best| best.value), solution.length);
}

#[test]
fn a_search_that_is_cancelled_while_hot_returns_its_earlier_pass() {
    let known = grid(20, 10);
    let cancel = |status: Status<'_>| {
        if status.fraction < 0.2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let solution = solve(&known.instance, &with_rounds(200_000), &cancel).unwrap();
    assert_eq!(solution.stop, Stop::Interrupted);
    assert!(solution.length.unwrap() < 1.02 * known.optimum, "{:?}", solution.length);
}

#[test]
fn a_search_that_is_cancelled_at_once_stops_with_a_tour() {
    let hour = Budget::Time(Duration::from_secs(3600));
    for instance in [uniform(2000), in_plane(&[[0.0, 0.0]; 2000])] {
        for budget in [Budget::Auto, hour] {
            let calls = AtomicUsize::new(0);
            let cancel = |_: Status<'_>| {
                calls.fetch_add(1, Ordering::Relaxed);
                ControlFlow::Break(())
            };
            let settings = Settings { budget, runs: Some(3), ..Settings::default() };
            let solution = solve(&instance, &settings, &cancel).unwrap();
            assert_eq!(calls.into_inner(), 1);
            assert_eq!(solution.stop, Stop::Interrupted);
            assert_eq!(solution.runs, 1);
            assert_eq!(solution.length, instance.length(&solution.tour.unwrap()).ok());
        }
    }
}

#[test]
fn even_no_time_gives_a_tour() {
    for cities in [1, 2, 3, 500] {
        let settings = Settings { budget: Budget::Time(Duration::ZERO), ..Settings::default() };
        let solution = solve(&uniform(cities), &settings, &unobserved).unwrap();
        assert_eq!(solution.tour.unwrap().cities().len(), cities);
        assert_eq!(solution.stop, Stop::Limit);
    }
}

#[test]
fn settings_that_cannot_be_met_are_refused_with_the_reason() {
    let refusal = |settings| solve(&ten_cities(), &settings, &unobserved).unwrap_err().to_string();
    let no_runs = Settings { runs: Some(0), ..Settings::default() };
    assert_eq!(refusal(no_runs), "there must be at least one run");
    let no_steps = Settings { method: Method::Anneal { steps: 0 }, ..Settings::default() };
    assert_eq!(refusal(no_steps), "annealing needs at least one step");
    let short_start = Settings { start: Tour::new(vec![0, 1]).ok(), ..Settings::default() };
    assert_eq!(refusal(short_start), "cities in the tour: expected 10, found 2");
}

#[test]
fn one_part_is_shown_going_from_even_outputs_to_decided_ones() {
    let instance = ten_cities();
    let settings = Settings::default();
    let solution = solve(&instance, &settings, &unobserved).unwrap();
    let snapshots = settling(&instance, &settings, &solution, &unobserved).unwrap();
    let steps: Vec<usize> = snapshots.iter().map(|snapshot| snapshot.step).collect();
    assert_eq!(steps, [0, 2, 4, 6, 7]);
    for snapshot in &snapshots {
        assert_eq!(snapshot.outputs.dim(), (10, 10));
        assert_eq!(snapshot.outputs, snapshot.outputs.t());
    }
    let decided =
        |snapshot: &Snapshot| snapshot.outputs.iter().filter(|&&output| output > 0.8).count();
    assert!(decided(&snapshots[0]) < 10);
    // Each piece is joined to two others.
    assert_eq!(decided(&snapshots[4]), 20);

    assert!(settling(&instance, &settings, &Solution::default(), &unobserved).is_err());
}

#[test]
fn very_many_cities_get_a_fair_tour_from_few_rounds() {
    let cities = 160_000;
    let watched = watch(&uniform(cities), &with_rounds(100_000));
    let length = watched.solution.length.unwrap();
    assert!(length < watched.last_best.unwrap() + 1e-6);
    // The curve alone is 1.37 times the estimate of Beardwood, Halton and Hammersley.
    let ratio = length / (0.7124 * (cities as f64).sqrt());
    assert!(ratio < 1.1, "{ratio}");
}

#[test]
fn very_many_cities_along_lines_are_walked_in_order_from_the_start() {
    let known = circle(160_000);
    let length = solve(&known.instance, &with_rounds(1), &unobserved).unwrap().length.unwrap();
    assert!(length < 1.001 * known.optimum, "{length}");

    // Twenty lines of length 1, a hundredth apart, are toured in a little over 20.
    let mut random = Random::new(0);
    let on_lines: Vec<[f64; 2]> =
        (0..40_000).map(|city| [random.unit(), f64::from(city % 20) / 100.0]).collect();
    let length = solve(&in_plane(&on_lines), &with_rounds(1), &unobserved).unwrap().length.unwrap();
    assert!(length < 22.0, "{length}");
}

proptest! {
    #![proptest_config(seeded_cases())]

    #[test]
    fn small_instances_are_solved_exactly(seed: u64, cities in 1..9_usize, symmetric: bool) {
        let instance = random_matrix(cities, symmetric, &mut Random::new(seed));
        let solution = solve(&instance, &Settings::default(), &unobserved)?;
        prop_assert_eq!(solution.length, Some(brute_force(&instance)));
    }

    #[test]
    fn a_good_start_is_never_lost_and_lengths_are_never_miscounted(
        seed: u64,
        cities in 11..60_usize,
        symmetric: bool,
    ) {
        let instance = random_matrix(cities, symmetric, &mut Random::new(seed));
        let listed = Tour::new((0..cities).collect())?;
        let first = watch(&instance, &Settings { start: Some(listed.clone()), ..with_rounds(1000) });
        prop_assert!(first.solution.length.unwrap() < instance.length(&listed)?);
        prop_assert_eq!(first.solution.length, first.last_best);

        // From scratch, so few rounds would not match the first search.
        let second = watch(&instance, &Settings { start: first.solution.tour, ..with_rounds(1) });
        prop_assert!(second.solution.length <= first.solution.length);
    }
}
