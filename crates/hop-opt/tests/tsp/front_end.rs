//! What a front end asks besides a solve: the method, exports, scores and memory.

use hop_core::{Network, Random};
use hop_dynamics::Update;
use hop_opt::tsp::{
    Constants, Encoding, Method, MethodKind, MethodOptions, Penalties, Tour, UnusedOption,
    bytes_to_export, bytes_to_solve, export_network, export_qubo, score,
};

use crate::instances::{random_matrix, random_tour, uniform};

const PENALTIES: Penalties = Penalties { city: 7.0, stop: 6.0, count: 5.0, length: 3.0 };
const GIVEN: Constants = Constants::Given(PENALTIES);

fn options(kind: Option<MethodKind>, constants: Option<Constants>) -> MethodOptions {
    MethodOptions { kind, constants, ..MethodOptions::default() }
}

#[test]
fn constants_choose_tank_unless_an_export_uses_them() {
    assert_eq!(options(None, None).method(), Ok(Method::default()));
    assert_eq!(options(None, Some(GIVEN)).method(), Ok(Method::Tank(GIVEN)));

    let exporting = MethodOptions { exporting: true, ..options(None, Some(GIVEN)) };
    assert_eq!(exporting.method(), Ok(Method::default()));
    assert_eq!(exporting.export_constants(), Some(GIVEN));
}

#[test]
fn an_export_takes_the_constants_of_tank_only_if_that_is_the_method() {
    assert_eq!(options(None, None).export_constants(), None);
    assert_eq!(options(Some(MethodKind::Discrete), None).export_constants(), None);
    let tank = options(Some(MethodKind::Tank), None);
    assert_eq!(tank.export_constants(), Some(Constants::FromInstance));
}

#[test]
fn each_option_reaches_its_method() {
    let anneal = MethodOptions { cooling_steps: Some(5), ..MethodOptions::default() };
    assert_eq!(anneal.method(), Ok(Method::Anneal { steps: 5 }));

    let discrete = MethodOptions {
        update: Some(Update::Sync),
        cooled: true,
        ..options(Some(MethodKind::Discrete), Some(GIVEN))
    };
    let expected =
        Method::Discrete { update: Update::Sync, cooled: true, penalties: Some(PENALTIES) };
    assert_eq!(discrete.method(), Ok(expected));

    let names = [Method::default(), Method::Tank(GIVEN), expected].map(Method::name);
    assert_eq!(names, ["anneal", "tank", "discrete"]);
}

#[test]
fn an_option_that_the_method_would_ignore_is_refused() {
    let tank = options(Some(MethodKind::Tank), None);
    let cases = [
        (MethodOptions { update: Some(Update::Async), ..tank }, UnusedOption::Update),
        (MethodOptions { cooled: true, ..tank }, UnusedOption::Cooled),
        (MethodOptions { cooling_steps: Some(5), ..tank }, UnusedOption::CoolingSteps),
        (options(Some(MethodKind::Anneal), Some(GIVEN)), UnusedOption::Constants),
        (options(Some(MethodKind::Discrete), Some(Constants::Of1985)), UnusedOption::Preset),
    ];
    for (options, unused) in cases {
        assert_eq!(options.method(), Err(unused));
    }
}

#[test]
fn both_exports_value_a_tour_by_its_length() {
    let random = &mut Random::new(0);
    let instance = random_matrix(5, false, random);
    let tour = random_tour(5, random);
    let length = instance.length(&tour).unwrap();
    let state = Encoding::new(&instance).unwrap().state(&tour).unwrap();

    assert_eq!(export_qubo(&instance, None).unwrap().value(&state), Ok(2.0 * length));
    let value = 2.0 * PENALTIES.length * length;
    assert_eq!(export_qubo(&instance, Some(GIVEN)).unwrap().value(&state), Ok(value));
    let network = export_network(&instance, Some(GIVEN)).unwrap();
    assert_eq!(network.energy_of(&state), Ok(value - PENALTIES.count * 25.0));
}

#[test]
fn a_scored_tour_is_kept_as_it_was_given() {
    let instance = random_matrix(3, false, &mut Random::new(0));
    let tour = Tour::new(vec![2, 1, 0]).unwrap();
    let solution = score(&instance, tour.clone()).unwrap();
    let legs = instance.distance(2, 1) + instance.distance(1, 0) + instance.distance(0, 2);
    assert_eq!(solution.length, Some(legs));
    assert_eq!(solution.tour, Some(tour));
    assert_eq!(solution.runs, 0);
    assert!(score(&instance, Tour::new(vec![0, 1]).unwrap()).is_err());
}

#[test]
fn memory_grows_with_the_cities_the_neurons_or_their_pairs() {
    let small = uniform(50);
    let large = uniform(100);
    let anneal = Method::default();
    assert_eq!(bytes_to_solve(&large, anneal), 2 * bytes_to_solve(&small, anneal));
    let tank = Method::Tank(GIVEN);
    assert_eq!(bytes_to_solve(&large, tank), 4 * bytes_to_solve(&small, tank));
    assert_eq!(bytes_to_export(&large), 16 * bytes_to_export(&small));
    assert_eq!(bytes_to_export(&uniform(100_000)), u64::MAX);
}
