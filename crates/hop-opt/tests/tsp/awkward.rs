//! Small instances of every awkward shape, against the exact optimum.

use hop_opt::tsp::Route;

use crate::shapes::{SHAPES, instance, is_solved};

/// An open route for an instance of at least four cities, by the seed.
fn open_route(seed: u64) -> Route {
    let end = |bit: u64, city: usize| ((seed / SHAPES) & bit != 0).then_some(city);
    Route::Open { from: end(1, 3), to: end(2, 1) }
}

#[test]
fn round_trips_of_every_shape_are_optimal() {
    for seed in 0..3 * SHAPES {
        assert!(is_solved(&instance(seed)), "seed {seed}");
    }
}

#[test]
fn open_paths_of_every_shape_are_optimal() {
    for seed in 0..4 * SHAPES {
        assert!(is_solved(&instance(seed).with_route(open_route(seed)).unwrap()), "seed {seed}");
    }
}
