//! Small instances of every awkward shape, and their exact optima. The benchmarks use them too.

use hop_core::Random;
use hop_opt::tsp::{Instance, Metric, Road, Route, Settings, Traffic, solve};
use hop_opt::unobserved;
use ndarray::Array2;

/// The kinds of instance that [`instance`] makes.
pub const SHAPES: u64 = 14;

/// The shortest tour that has the route's ends, by Held and Karp's dynamic programme.
pub fn optimum(instance: &Instance) -> f64 {
    let cities = instance.cities();
    let (first, last) = match instance.route() {
        Route::RoundTrip { .. } => (Some(0), None),
        Route::Open { from, to } => (from, to),
    };
    // The shortest path through each set of cities, by the city at which it ends.
    let mut shortest = Array2::from_elem((1 << cities, cities), f64::INFINITY);
    for city in (0..cities).filter(|&city| first.is_none_or(|first| first == city)) {
        shortest[[1 << city, city]] = 0.0;
    }
    let distances =
        Array2::from_shape_fn((cities, cities), |(from, to)| instance.distance(from, to));
    for visited in 1..1_usize << cities {
        for from in (0..cities).filter(|from| visited >> from & 1 == 1) {
            for to in (0..cities).filter(|to| visited >> to & 1 == 0) {
                let length = shortest[[visited, from]] + distances[[from, to]];
                let entry = &mut shortest[[visited | 1 << to, to]];
                *entry = entry.min(length);
            }
        }
    }
    let home = |city: usize| if instance.route().is_open() { 0.0 } else { distances[[city, 0]] };
    let ends = (0..cities).filter(|&city| last.is_none_or(|last| last == city));
    ends.map(|city| shortest[[(1 << cities) - 1, city]] + home(city)).fold(f64::INFINITY, f64::min)
}

fn points(
    cities: usize,
    metric: Metric,
    mut coordinate: impl FnMut(usize, usize) -> f64,
) -> Instance {
    let points = Array2::from_shape_fn((cities, 2), |(city, axis)| coordinate(city, axis));
    Instance::from_points(points.view(), metric).unwrap()
}

fn matrix(
    cities: usize,
    symmetric: bool,
    mut distance: impl FnMut(usize, usize) -> f64,
) -> Instance {
    let drawn = Array2::from_shape_fn((cities, cities), |(from, to)| distance(from, to));
    let entry = |(from, to): (usize, usize)| {
        if symmetric { drawn[[from.min(to), from.max(to)]] } else { drawn[[from, to]] }
    };
    Instance::from_matrix(Array2::from_shape_fn((cities, cities), entry)).unwrap()
}

/// An instance of up to 12 cities. Its shape is the seed's remainder by [`SHAPES`].
pub fn instance(seed: u64) -> Instance {
    let mut random = Random::new(seed);
    let cities = 12 - random.below(3) * random.below(5);
    let symmetric = random.below(2) == 0;
    let far = 10_f64.powi(1 + random.below(6) as i32);
    let groups = 2 + random.below(4);
    let centres = Array2::from_shape_simple_fn((cities, 2), || far * random.unit());
    let plane = Metric::Euclidean;
    match seed % SHAPES {
        0 => points(cities, plane, |_, _| random.unit()),
        1 => points(cities, plane, |city, axis| {
            random.unit() + if city + 1 < groups { centres[[city, axis]] } else { 0.0 }
        }),
        2 => points(cities, plane, |city, axis| random.unit() + centres[[city % groups, axis]]),
        3 => points(cities, plane, |_, axis| random.unit() * if axis == 0 { far } else { 1.0 }),
        4 => points(cities, plane, |_, _| far.powf(random.unit())),
        5 => points(cities, Metric::Manhattan, |_, _| random.below(4) as f64),
        6 => points(cities, Metric::GreatCircle, |_, axis| {
            (random.unit() - 0.5) * [180.0, 360.0][axis]
        }),
        7 => matrix(cities, symmetric, |_, _| random.below(100) as f64),
        8 => matrix(cities, symmetric, |_, _| far.powf(random.unit())),
        9 => matrix(cities, symmetric, |from, to| {
            random.unit() + centres[[from, 0]] + centres[[to, usize::from(!symmetric)]]
        }),
        10 => matrix(cities, symmetric, |_, _| {
            if random.below(2) == 0 { 100.0 * far } else { random.below(100) as f64 }
        }),
        11 => matrix(cities, symmetric, |_, _| {
            if random.below(2) == 0 { f64::INFINITY } else { random.unit() }
        }),
        12 => matrix(cities, symmetric, |from, to| {
            random.unit() + if from % groups == to % groups { 0.0 } else { far }
        }),
        _ => {
            let road = |_| Road {
                from: random.below(cities),
                to: random.below(cities),
                length: random.unit(),
            };
            let roads: Vec<Road> = (0..cities * if symmetric { 3 } else { 6 }).map(road).collect();
            let traffic = if symmetric { Traffic::TwoWay } else { Traffic::OneWay };
            Instance::from_roads(cities, &roads, traffic).unwrap()
        }
    }
}

/// Whether the default budget finds the optimum, or no tour where there is none.
pub fn is_solved(instance: &Instance) -> bool {
    let optimum = optimum(instance);
    match solve(instance, &Settings::default(), &unobserved).unwrap().length {
        Some(length) => length <= optimum * (1.0 + 1e-12),
        None => optimum.is_infinite(),
    }
}
