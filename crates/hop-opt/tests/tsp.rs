//! The travelling salesman against worked examples and brute force.

use std::ops::ControlFlow;

use hop_core::{Network, Pairwise, Random, Spins, State};
use hop_dynamics::{Order, Tie, Update, recall};
use hop_opt::tsp::{
    Constants, Encoding, Instance, Method, Metric, Settings, Solution, Tour, settling, solve,
};
use hop_opt::{Budget, unobserved};
use ndarray::{Array2, array};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const DISCRETE: Method = Method::Discrete { update: Update::Async, cooled: false, penalties: None };

fn square(penalties: [f64; 4]) -> Encoding {
    let corners = array![[0., 0.], [0., 1.], [1., 1.], [1., 0.]];
    Encoding::new(&Instance::from_points(corners.view(), Metric::Euclidean).unwrap())
        .unwrap()
        .with_penalties(penalties.into())
        .unwrap()
}

fn ten_cities() -> Instance {
    let x = [0.4, 0.2439, 0.1707, 0.2293, 0.5171, 0.8732, 0.6878, 0.8488, 0.6683, 0.6195];
    let y = [0.4439, 0.1463, 0.2293, 0.761, 0.9414, 0.6536, 0.5219, 0.3609, 0.2536, 0.2634];
    Instance::from_points(ndarray::arr2(&[x, y]).t(), Metric::Euclidean).unwrap()
}

fn random_matrix(cities: usize, symmetric: bool, random: &mut Random) -> Instance {
    let matrix = Array2::from_shape_simple_fn((cities, cities), || random.below(50) as f64);
    Instance::from_matrix(if symmetric { &matrix + &matrix.t() } else { matrix }).unwrap()
}

fn runs(instance: &Instance, method: Method, runs: usize) -> Solution {
    solve(instance, &Settings { method, runs: Some(runs), ..Settings::default() }, &unobserved)
        .unwrap()
}

fn shortest(instance: &Instance, path: &mut Vec<usize>) -> f64 {
    let unvisited: Vec<usize> =
        (0..instance.cities()).filter(|city| !path.contains(city)).collect();
    let extended = unvisited
        .into_iter()
        .map(|city| shortest(instance, &mut [path.as_slice(), &[city]].concat()))
        .reduce(f64::min);
    extended.unwrap_or_else(|| instance.length(&Tour::new(path.clone()).unwrap()).unwrap())
}

#[test]
fn example_e() {
    let encoding = square([1.0; 4]);
    let diagonal = -2.0 - 2.0 * 2.0_f64.sqrt();
    let row = [
        [-2., -4., -4., -4.],
        [-4., -4., -2., -4.],
        [-4., diagonal, -2., diagonal],
        [-4., -4., -2., -4.],
    ];
    assert!(
        ndarray::arr2(&row)
            .indexed_iter()
            .all(|(other, weight)| (encoding.weight((0, 0), other) - weight).abs() < 1e-12)
    );
    assert_eq!(encoding.threshold(), -8.0);

    let energy =
        |encoding: &Encoding, state: &State| encoding.total(encoding.terms(state).unwrap());
    let crossed = encoding.state(&Tour::new(vec![1, 3, 0, 2]).unwrap()).unwrap();
    assert!((energy(&encoding, &crossed) - 9.656854).abs() < 1e-6);

    let minimum = |encoding: &Encoding| {
        let states = (0..1 << 16).map(|bits| State::from_words(vec![bits], 16));
        states
            .map(|state| (energy(encoding, &state), state))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap()
    };
    let (lowest, state) = minimum(&encoding);
    assert_eq!((lowest, state.count_ones(), encoding.tour(&state)), (3.0, 3, None));
    assert!(encoding.broken(&state).unwrap().contains(&"4 neurons are on".into()));
    let (lowest, state) = minimum(&square([5.0, 5.0, 5.0, 1.0]));
    assert_eq!((lowest, encoding.broken(&state)), (8.0, Ok(vec![])));

    let on_after = |sweeps| {
        let settings = hop_dynamics::Settings {
            update: Update::Sync,
            tie: Tie::Low,
            budget: Budget::Steps(sweeps),
            ..Default::default()
        };
        recall(&encoding, &crossed.clone().into(), &settings).unwrap().state.count_ones()
    };
    assert_eq!([1, 2, 3].map(on_after), [0, 16, 0]);
}

#[test]
fn example_f_is_solved_for_every_seed() {
    for seed in 0..100 {
        let length = solve(&ten_cities(), &Settings { seed, ..Settings::default() }, &unobserved)
            .unwrap()
            .length
            .unwrap();
        assert!((length - 2.690671).abs() < 1e-6, "seed {seed}: {length}");
    }
}

#[test]
fn default_constants_give_tours_and_the_historical_ones_seldom_do() {
    assert!(runs(&ten_cities(), Method::Tank(Constants::FromInstance), 40).valid_runs >= 38);
    assert!(
        (2..=30).contains(&runs(&ten_cities(), Method::Tank(Constants::Of1985), 60).valid_runs)
    );
    assert_eq!(runs(&ten_cities(), DISCRETE, 40).valid_runs, 40);
    // Here every output starts near 0, which must not pass for rest.
    let sixty = random_matrix(60, true, &mut Random::new(0));
    assert_eq!(runs(&sixty, Method::Tank(Constants::FromInstance), 1).valid_runs, 1);
}

#[test]
fn an_invalid_end_state_is_reported_and_not_repaired() {
    let solution = runs(
        &ten_cities(),
        Method::Discrete {
            update: Update::Async,
            cooled: false,
            penalties: Some([0.01, 0.01, 0.01, 1.0].into()),
        },
        3,
    );
    assert_eq!((solution.tour, solution.runs, solution.valid_runs), (None, 3, 0));
    assert!(!solution.broken.is_empty());
}

#[test]
fn a_circle_is_walked_in_order_at_any_thread_count() {
    let angle = |city: usize| (city * 37 % 300) as f64 / 300.0 * std::f64::consts::TAU;
    let points = Array2::from_shape_fn((300, 2), |(city, axis)| {
        [angle(city).cos(), angle(city).sin()][axis]
    });
    let instance = Instance::from_points(points.view(), Metric::Euclidean).unwrap();
    let settings = Settings { budget: Budget::Steps(20_000), ..Settings::default() };
    let tour = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| solve(&instance, &settings, &unobserved)).unwrap().tour.unwrap()
    };
    assert_eq!(tour(1), tour(3));
    assert!(
        (instance.length(&tour(2)).unwrap() - 600.0 * (std::f64::consts::PI / 300.0).sin()).abs()
            < 1e-9
    );
}

#[test]
fn an_interrupted_search_still_returns_a_tour() {
    let instance = Instance::from_points(Array2::zeros((2000, 2)).view(), Metric::Rounded).unwrap();
    let solution = solve(&instance, &Settings::default(), &|_| ControlFlow::Break(())).unwrap();
    assert_eq!((solution.stop, solution.length), (hop_dynamics::Stop::Interrupted, Some(0.0)));
}

#[test]
fn the_outputs_are_shown_settling_into_the_reported_tour() {
    let settings = Settings {
        method: Method::Tank(Constants::FromInstance),
        runs: Some(3),
        ..Settings::default()
    };
    let solution = solve(&ten_cities(), &settings, &unobserved).unwrap();
    let (_, last) = settling(&ten_cities(), &settings, &solution).unwrap().pop().unwrap();
    let tour = Encoding::new(&ten_cities())
        .unwrap()
        .tour(&last.iter().map(|&output| output > 0.5).collect())
        .unwrap();
    assert!((ten_cities().length(&tour).unwrap() - solution.length.unwrap()).abs() < 1e-12);
}

#[test]
fn very_many_cities_are_annealed_in_stretches_that_join_up() {
    let (cities, random) = (160_000, &mut Random::new(0));
    let points = Array2::from_shape_simple_fn((cities, 2), || random.unit());
    let instance = Instance::from_points(points.view(), Metric::Euclidean).unwrap();
    let seen = std::sync::Mutex::new(f64::NAN);
    let settings = Settings { budget: Budget::Steps(100_000), ..Settings::default() };
    let watch = |status: hop_opt::Status| {
        *seen.lock().unwrap() = status.best.unwrap();
        ControlFlow::Continue(())
    };
    let length = solve(&instance, &settings, &watch).unwrap().length.unwrap();
    assert!((length - seen.into_inner().unwrap()).abs() < 1e-6);
    // The curve alone is 1.37 times the estimate of Beardwood, Halton and Hammersley.
    assert!(length < 1.3 * 0.7124 * (cities as f64).sqrt(), "{length}");
}

#[test]
fn very_many_cities_on_a_circle_are_still_walked_in_order() {
    let angle = |city: usize| (city * 7919 % 160_000) as f64 / 160_000.0 * std::f64::consts::TAU;
    let points = Array2::from_shape_fn((160_000, 2), |(city, axis)| {
        [angle(city).cos(), angle(city).sin()][axis]
    });
    let instance = Instance::from_points(points.view(), Metric::Euclidean).unwrap();
    let settings = Settings { budget: Budget::Steps(960_000), ..Settings::default() };
    let length = solve(&instance, &settings, &unobserved).unwrap().length.unwrap();
    assert!(length < 1.1 * std::f64::consts::TAU, "{length}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_form_of_the_energy_is_the_four_term_sum(seed: u64, n in 1..6_usize, symmetric: bool, weights in [0..9_u8, 0..9, 0..9, 0..9]) {
        let random = &mut Random::new(seed);
        let (instance, state, w) = (random_matrix(n, symmetric, random), State::random(n * n, random), weights.map(f64::from));
        let encoding = Encoding::new(&instance)?.with_penalties(w.into())?;
        let x = |city: usize, stop: usize| f64::from(u8::from(state.get(city * n + stop % n)));
        let mut terms = [0.0, 0.0, (state.count_ones() as f64 - n as f64).powi(2), 0.0];
        for (a, b, c) in ndarray::indices((n, n, n)).into_iter().filter(|(a, b, _)| a != b) {
            terms[0] += x(c, a) * x(c, b);
            terms[1] += x(a, c) * x(b, c);
            terms[3] += x(a, c) * (instance.distance(a, b) * x(b, c + 1) + instance.distance(b, a) * x(b, c + n - 1));
        }
        let sum: f64 = terms.iter().zip(w).map(|(term, weight)| term * weight).sum();
        let (found, matrix) = (encoding.terms(&state)?, encoding.to_matrix()?);
        prop_assert_eq!([found.city, found.stop, found.count, found.length], terms);
        prop_assert_eq!(encoding.energy_of(&state)? + encoding.constant(), sum);
        prop_assert_eq!(matrix.energy_of(&state)? + encoding.constant(), sum);
        prop_assert_eq!(encoding.to_problem()?.to_model()?.value(&state)?, sum);

        let settings = hop_dynamics::Settings { order: Order::Cyclic, ..Default::default() };
        prop_assert_eq!(recall(&encoding, &state.clone().into(), &settings)?, recall(&matrix, &state.clone().into(), &settings)?);
        let outputs: Vec<f64> = Spins::from(state).iter().map(f64::from).collect();
        let mut products = vec![0.0; n * n];
        encoding.apply(&outputs, &mut products);
        prop_assert_eq!(products[0], (0..n * n).map(|other| encoding.weight((0, 0), (other / n, other % n)) * outputs[other]).sum::<f64>());

        let mut order: Vec<usize> = (0..n).collect();
        random.shuffle(&mut order);
        let tour = Tour::new(order)?;
        prop_assert_eq!(encoding.terms(&encoding.state(&tour)?)?.length, 2.0 * instance.length(&tour)?);
        prop_assert_eq!(encoding.tour(&encoding.state(&tour)?), Some(tour));
    }

    #[test]
    fn small_instances_are_solved_exactly_and_every_method_gives_a_tour(seed: u64, cities in 1..9_usize, symmetric: bool) {
        let instance = random_matrix(cities, symmetric, &mut Random::new(seed));
        prop_assert_eq!(runs(&instance, Method::default(), 1).length, Some(shortest(&instance, &mut vec![0])));
        prop_assert_eq!(runs(&instance, DISCRETE, 2).valid_runs, 2);
        prop_assert!(runs(&instance, Method::Tank(Constants::FromInstance), 2).valid_runs > 0);
    }

    #[test]
    fn annealing_never_loses_its_start_or_miscounts_a_length(seed: u64, cities in 11..60_usize, symmetric: bool) {
        let instance = random_matrix(cities, symmetric, &mut Random::new(seed));
        let start = Tour::new((0..cities).collect())?;
        let seen = std::sync::Mutex::new(None);
        let settings = Settings { start: Some(start.clone()), budget: Budget::Steps(500), ..Settings::default() };
        let solution = solve(&instance, &settings, &|status| {
            *seen.lock().unwrap() = status.best;
            ControlFlow::Continue(())
        })?;
        prop_assert!(solution.length.unwrap() < instance.length(&start)?);
        prop_assert_eq!(solution.length, seen.into_inner().unwrap());
    }
}
