//! Instances for the tests, many of them with an optimum that is known by construction.

use std::f64::consts::{PI, TAU};

use hop_core::Random;
use hop_opt::tsp::{Instance, Metric, Tour};
use ndarray::{Array2, arr2};
use proptest::test_runner::{Config, RngSeed};

/// The shortest tour of [`ten_cities`], as published.
pub const TEN_CITIES_OPTIMUM: f64 = 2.690671;

pub struct Known {
    pub instance: Instance,
    pub optimum: f64,
}

impl Known {
    /// Lists the cities in a random order, so that their numbers give nothing away.
    fn shuffled(instance: &Instance, optimum: f64) -> Self {
        let order = random_tour(instance.cities(), &mut Random::new(1));
        Self { instance: instance.renumbered(&order).unwrap(), optimum }
    }
}

pub fn seeded_cases() -> Config {
    Config { cases: 48, rng_seed: RngSeed::Fixed(1), ..Config::default() }
}

pub fn random_tour(cities: usize, random: &mut Random) -> Tour {
    let mut order: Vec<usize> = (0..cities).collect();
    random.shuffle(&mut order);
    Tour::new(order).unwrap()
}

pub fn in_plane(points: &[[f64; 2]]) -> Instance {
    Instance::from_points(arr2(points).view(), Metric::Euclidean).unwrap()
}

/// The cities of Hopfield and Tank's paper.
pub fn ten_cities() -> Instance {
    let x = [0.4, 0.2439, 0.1707, 0.2293, 0.5171, 0.8732, 0.6878, 0.8488, 0.6683, 0.6195];
    let y = [0.4439, 0.1463, 0.2293, 0.761, 0.9414, 0.6536, 0.5219, 0.3609, 0.2536, 0.2634];
    Instance::from_points(arr2(&[x, y]).t(), Metric::Euclidean).unwrap()
}

/// Whole distances, so that sums are exact.
pub fn random_matrix(cities: usize, symmetric: bool, random: &mut Random) -> Instance {
    let matrix = Array2::from_shape_simple_fn((cities, cities), || random.below(50) as f64);
    Instance::from_matrix(if symmetric { &matrix + &matrix.t() } else { matrix }).unwrap()
}

pub fn uniform(cities: usize) -> Instance {
    let mut random = Random::new(0);
    let points: Vec<[f64; 2]> = (0..cities).map(|_| [random.unit(), random.unit()]).collect();
    in_plane(&points)
}

/// The best tour is the regular polygon.
pub fn circle(cities: usize) -> Known {
    let angles = (0..cities).map(|city| TAU * city as f64 / cities as f64);
    let points: Vec<[f64; 2]> = angles.map(|angle| [angle.cos(), angle.sin()]).collect();
    Known::shuffled(&in_plane(&points), 2.0 * cities as f64 * (PI / cities as f64).sin())
}

/// With an even number of cities, a tour can use only edges of the least length, 1.
pub fn grid(width: usize, height: usize) -> Known {
    let cities = width * height;
    assert!(cities.is_multiple_of(2));
    let points: Vec<[f64; 2]> =
        (0..cities).map(|city| [(city % width) as f64, (city / width) as f64]).collect();
    Known::shuffled(&in_plane(&points), cities as f64)
}

/// A [`grid`] as an asymmetric matrix: going uphill costs what going downhill saves, so the length of
/// a round trip is unchanged.
pub fn hilly_grid(width: usize, height: usize) -> Known {
    let Known { instance, optimum } = grid(width, height);
    let cities = instance.cities();
    let mut random = Random::new(3);
    let altitudes: Vec<f64> = (0..cities).map(|_| 0.5 * random.unit()).collect();
    let matrix = Array2::from_shape_fn((cities, cities), |(from, to)| {
        instance.distance(from, to) + altitudes[to] - altitudes[from]
    });
    Known { instance: Instance::from_matrix(matrix).unwrap(), optimum }
}

/// A matrix in which the tour 0, 1, 2, … is the shortest, though its legs are often not the nearest.
///
/// Each distance is a toll for leaving one city, a toll for entering the other, and an excess. All
/// tours pay the same tolls, and only the planted legs have no excess.
pub fn planted(cities: usize, symmetric: bool) -> Known {
    let mut random = Random::new(2);
    let mut tolls = || -> Vec<f64> { (0..cities).map(|_| random.below(50) as f64).collect() };
    let leaving = tolls();
    let entering = if symmetric { leaving.clone() } else { tolls() };

    let mut matrix = Array2::zeros((cities, cities));
    for from in 0..cities {
        for to in 0..cities {
            let is_planted = to == (from + 1) % cities;
            let excess = if is_planted { 0 } else { 1 + random.below(10 * cities) };
            matrix[[from, to]] = leaving[from] + entering[to] + excess as f64;
        }
    }
    if symmetric {
        let transposed = matrix.t().to_owned();
        matrix.zip_mut_with(&transposed, |there, &back| *there = there.min(back));
    }
    let optimum = leaving.iter().chain(&entering).sum();
    Known::shuffled(&Instance::from_matrix(matrix).unwrap(), optimum)
}

/// The shortest length, by trying every tour.
pub fn brute_force(instance: &Instance) -> f64 {
    fn shortest_ending(instance: &Instance, last: usize, unvisited: &[usize]) -> f64 {
        if unvisited.is_empty() {
            return instance.distance(last, 0);
        }
        let through = |&next: &usize| {
            let rest: Vec<usize> = unvisited.iter().copied().filter(|&city| city != next).collect();
            instance.distance(last, next) + shortest_ending(instance, next, &rest)
        };
        unvisited.iter().map(through).fold(f64::INFINITY, f64::min)
    }
    let others: Vec<usize> = (1..instance.cities()).collect();
    shortest_ending(instance, 0, &others)
}
