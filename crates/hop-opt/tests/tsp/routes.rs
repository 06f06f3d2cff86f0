//! Open paths, fixed edges, missing roads and targets.

use hop_core::Random;
use hop_opt::tsp::{Encoding, Instance, Road, Route, Settings, Tour, Traffic, score, solve};
use hop_opt::{Budget, Stop, unobserved};
use ndarray::array;

use crate::instances::{circle, grid, in_plane, random_matrix, random_tour, uniform};

fn solved(instance: &Instance, rounds: u64) -> Tour {
    let settings = Settings { budget: Budget::Steps(rounds), ..Settings::default() };
    solve(instance, &settings, &unobserved).unwrap().tour.unwrap()
}

#[test]
fn a_path_through_a_grid_has_the_given_ends_and_only_unit_steps() {
    let points: Vec<[f64; 2]> = (0..81).map(|city| [city % 9, city / 9].map(f64::from)).collect();
    for (from, to) in [(None, None), (Some(40), None), (None, Some(40)), (Some(80), Some(20))] {
        let instance = in_plane(&points).with_route(Route::Open { from, to }).unwrap();
        let path = solved(&instance, 10_000);
        assert_eq!(instance.length(&path), Ok(80.0));
        assert!(from.is_none_or(|from| from == path.cities()[0]));
        assert!(to.is_none_or(|to| to == path.cities()[80]));
    }
}

#[test]
fn a_round_trip_is_listed_from_the_given_city() {
    let instance = uniform(20).with_route(Route::RoundTrip { from: 7 }).unwrap();
    assert_eq!(solved(&instance, 100).cities()[0], 7);
}

#[test]
fn one_and_two_cities_have_open_paths() {
    let route = Route::Open { from: None, to: Some(0) };
    assert_eq!(solved(&uniform(1).with_route(route).unwrap(), 10).cities(), [0]);
    assert_eq!(solved(&uniform(2).with_route(route).unwrap(), 10).cities(), [1, 0]);
    let uphill = Instance::from_matrix(array![[0., 9.], [1., 0.]]).unwrap();
    let free = uphill.with_route(Route::new(true, None, None)).unwrap();
    assert_eq!(solved(&free, 100).cities(), [1, 0]);
}

#[test]
fn any_share_of_a_tour_can_be_fixed() {
    let random = &mut Random::new(0);
    for symmetric in [true, false] {
        for fixed in [1, 10, 26, 27, 28, 29, 30] {
            let mut edges: Vec<[usize; 2]> =
                random_tour(30, random).legs().map(Into::into).collect();
            random.shuffle(&mut edges);
            edges.truncate(fixed);
            let instance = random_matrix(30, symmetric, random).with_fixed_edges(&edges).unwrap();
            let legs: Vec<(usize, usize)> = solved(&instance, 500).legs().collect();
            let has = |&[a, b]: &[usize; 2]| {
                legs.contains(&(a, b)) || (symmetric && legs.contains(&(b, a)))
            };
            assert!(edges.iter().all(has), "{fixed} edges");
        }
    }
}

#[test]
fn what_no_tour_can_meet_is_refused_with_the_reason() {
    let refusal = |result: hop_opt::Result<Instance>| result.unwrap_err().to_string();
    let fixing = |edges: &[[usize; 2]]| uniform(5).with_fixed_edges(edges);
    assert!(
        refusal(fixing(&[[0, 1], [0, 2], [0, 3]])).contains("from city 1 to city 4 makes a fork")
    );
    assert!(refusal(fixing(&[[0, 1], [1, 2], [2, 0]])).contains("a loop that is no tour"));
    assert_eq!(refusal(fixing(&[[0, 5]])), "city 6 is not among the 5 cities");
    let through_second = fixing(&[[0, 1], [1, 2]]).unwrap();
    let from_second = Route::new(true, Some(1), None);
    assert!(
        refusal(through_second.clone().with_route(from_second)).contains("no path with these ends")
    );

    let start = Tour::new(vec![0, 2, 1, 3, 4]).ok();
    let settings = Settings { start, ..Settings::default() };
    let unsolved =
        |instance: &Instance| solve(instance, &settings, &unobserved).unwrap_err().to_string();
    assert_eq!(unsolved(&through_second), "the tour lacks the fixed edge from city 1 to city 2");
    let open = uniform(5).with_route(from_second).unwrap();
    assert_eq!(unsolved(&open), "the path begins at city 1, not at city 2");
    assert!(Encoding::new(&open).is_err() && Encoding::new(&through_second).is_err());
}

#[test]
fn a_grid_is_toured_along_its_streets_alone() {
    let known = grid(20, 15);
    let pairs = (0..300).flat_map(|from| (0..from).map(move |to| (from, to)));
    let streets = pairs.filter(|&(from, to)| known.instance.distance(from, to) == 1.0);
    let roads: Vec<Road> = streets.map(|(from, to)| Road { from, to, length: 1.0 }).collect();
    let instance = Instance::from_roads(300, &roads, Traffic::TwoWay).unwrap();
    assert_eq!(instance.length(&solved(&instance, 10_000)), Ok(known.optimum));
}

#[test]
fn a_list_of_very_many_roads_never_becomes_a_matrix() {
    // A matrix of so many cities would take 80 GB.
    let cities = 100_000;
    let road =
        |from: usize, step: usize| Road { from, to: (from + step) % cities, length: step as f64 };
    let roads: Vec<Road> = (0..cities).flat_map(|from| [road(from, 1), road(from, 3)]).collect();
    let instance = Instance::from_roads(cities, &roads, Traffic::TwoWay).unwrap();
    assert_eq!(instance.length(&solved(&instance, 1000)), Ok(cities as f64));
}

#[test]
fn roads_that_allow_no_tour_give_the_fewest_that_are_missing() {
    let road = |from: usize| Road { from, to: from + 1, length: 1.0 };
    let line = Instance::from_roads(5, &[0, 1, 2, 3].map(road), Traffic::OneWay).unwrap();
    let solution = solve(&line, &Settings::default(), &unobserved).unwrap();
    assert_eq!((&solution.tour, solution.length, solution.valid_runs), (&None, None, 0));
    assert_eq!(solution.missing_roads, [[4, 0]]);
    assert_eq!(solution.broken, ["there is no road from city 5 to city 1"]);
    assert!(solution.history.is_empty());

    let listed = Tour::new(vec![0, 1, 2, 3, 4]).unwrap();
    assert_eq!(score(&line, listed.clone()).unwrap().missing_roads, [[4, 0]]);
    let open = line.with_route(Route::new(true, None, None)).unwrap();
    assert_eq!(solved(&open, 100), listed);
}

#[test]
fn a_target_ends_the_search_once_it_is_met() {
    let endless =
        Settings { budget: Budget::Steps(u64::MAX), runs: Some(9), ..Settings::default() };
    for known in [grid(12, 10), circle(50)] {
        let settings = Settings { target: Some(known.optimum), ..endless.clone() };
        let solution = solve(&known.instance, &settings, &unobserved).unwrap();
        assert_eq!((solution.stop, solution.runs), (Stop::Target, 1));
        assert!((solution.length.unwrap() - known.optimum).abs() < 1e-9);
    }
    let too_short = Settings { target: Some(1.0), ..Settings::default() };
    assert_eq!(solve(&circle(8).instance, &too_short, &unobserved).unwrap().stop, Stop::Limit);
}
