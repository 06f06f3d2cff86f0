//! How near the default method comes to known optima, under a budget of work.
//!
//! The limits on asymmetric grids must also be out of reach of a network that is given no time to
//! settle, or they would test only the cuts.

use hop_opt::tsp::{Method, Settings, solve};
use hop_opt::{Budget, unobserved};

use crate::instances::{Known, circle, grid, hilly_grid, planted};

/// About an eighth of the default budget, to keep the tests quick.
const ROUNDS_A_CITY: u64 = 60;

/// Small instances are solved with several seeds, until their cities add up to this.
const CITIES_IN_ALL: u64 = 600;

/// The mean excess over the optimum, in percent.
fn gap(known: &Known, method: Method) -> f64 {
    let cities = known.instance.cities() as u64;
    let seeds = CITIES_IN_ALL.div_ceil(cities);
    let mut total = 0.0;
    for seed in 0..seeds {
        let budget = Budget::Steps(ROUNDS_A_CITY * cities);
        let settings = Settings { method, budget, seed, ..Settings::default() };
        let tour = solve(&known.instance, &settings, &unobserved).unwrap().tour.unwrap();
        let length = known.instance.length(&tour).unwrap();
        assert!(length > known.optimum - 1e-9, "{length} is below the optimum");
        total += length;
    }
    100.0 * (total / seeds as f64 / known.optimum - 1.0)
}

#[track_caller]
fn assert_gap_below(percent: f64, known: &Known) {
    let found = gap(known, Method::default());
    assert!(found < percent, "{found}% above the optimum");
}

#[test]
fn grids() {
    assert_gap_below(0.1, &grid(10, 5));
    assert_gap_below(0.2, &grid(20, 10));
    assert_gap_below(0.3, &grid(40, 25));
}

#[test]
fn asymmetric_grids() {
    for (percent, known) in
        [(0.1, hilly_grid(10, 5)), (0.5, hilly_grid(20, 10)), (0.65, hilly_grid(40, 25))]
    {
        assert_gap_below(percent, &known);
        let crippled = gap(&known, Method::Anneal { steps: 1 });
        assert!(crippled > percent, "one cooling step passes too, with {crippled}%");
    }
}

#[test]
fn planted_tours_are_found() {
    for symmetric in [true, false] {
        assert_gap_below(1e-9, &planted(50, symmetric));
        assert_gap_below(1e-9, &planted(200, symmetric));
    }
}

#[test]
fn circles_are_walked_in_order() {
    for cities in [50, 300, 1000] {
        let found = gap(&circle(cities), Method::default());
        assert!(found < 1e-9, "{cities} cities: {found}%");
    }
}
