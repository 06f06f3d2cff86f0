//! Points for cities that have only roads, by FastMap (Faloutsos and Lin 1995).
//!
//! Each axis runs between two cities that are far apart by road. It takes a few searches for
//! shortest paths, so time and memory follow the number of roads.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::tsp::instance::{Distances, Instance};
use crate::tsp::metric::{Point, squared_distance};
use crate::tsp::roads::Roads;

/// A point for each city. Roads of length `threshold` or more are not taken, and direction is ignored.
pub(super) fn draw(instance: &Instance, threshold: f64) -> Vec<Point> {
    let network = RoadNetwork { instance, reversed: instance.entering_roads(), threshold };
    let mut points = vec![[0.0; 3]; instance.cities()];
    for axis in 0..3 {
        // The squared distances from a city that the earlier axes do not account for.
        let left_over = |city: usize| -> Vec<f64> {
            let paths = network.shortest_paths(city).into_iter().zip(&points);
            let rest =
                |(path, &point): (f64, &Point)| path * path - squared_distance(points[city], point);
            paths.map(|path| rest(path).max(0.0)).collect()
        };
        let from_first = left_over(farthest(&left_over(0)));
        let second = farthest(&from_first);
        let from_second = left_over(second);
        let span = from_first[second];
        if span == 0.0 || span.is_infinite() {
            break;
        }
        for (city, point) in points.iter_mut().enumerate() {
            let along = (from_first[city] + span - from_second[city]) / (2.0 * span.sqrt());
            point[axis] = if along.is_finite() { along } else { 0.0 };
        }
    }
    points
}

fn farthest(distances: &[f64]) -> usize {
    let cities = 0..distances.len();
    cities.max_by(|&a, &b| distances[a].total_cmp(&distances[b])).expect("there is a city")
}

struct RoadNetwork<'a> {
    instance: &'a Instance,
    /// For a list of one-way roads, those that enter each city.
    reversed: Option<Roads>,
    threshold: f64,
}

impl RoadNetwork<'_> {
    /// Dijkstra's search. A city that cannot be reached is put at no distance.
    fn shortest_paths(&self, start: usize) -> Vec<f64> {
        let mut paths = vec![f64::INFINITY; self.instance.cities()];
        paths[start] = 0.0;
        // The bits of a float that is not negative sort as the float does.
        let mut queue = BinaryHeap::from([Reverse((0, start))]);
        while let Some(Reverse((bits, city))) = queue.pop() {
            let path = f64::from_bits(bits);
            if path > paths[city] {
                continue;
            }
            self.for_each_road(city, |other, length| {
                if length < self.threshold && path + length < paths[other] {
                    paths[other] = path + length;
                    queue.push(Reverse((paths[other].to_bits(), other)));
                }
            });
        }
        paths.into_iter().map(|path| if path.is_finite() { path } else { 0.0 }).collect()
    }

    fn for_each_road(&self, city: usize, mut take: impl FnMut(usize, f64)) {
        if let Distances::Roads(roads) = self.instance.distances() {
            let entering = self.reversed.iter().flat_map(|reversed| reversed.leaving(city));
            for road in roads.leaving(city).chain(entering) {
                take(road.to, road.length);
            }
            return;
        }
        for other in 0..self.instance.cities() {
            take(other, self.instance.distance(city, other));
            if !self.instance.is_symmetric() {
                take(other, self.instance.distance(other, city));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tsp::roads::{Road, Traffic};

    #[test]
    fn a_single_road_through_all_the_cities_is_drawn_to_scale() {
        let road = |from| Road { from, to: from + 1, length: 2.0 };
        let roads: Vec<Road> = (0..9).map(road).collect();
        for traffic in [Traffic::TwoWay, Traffic::OneWay] {
            let points = draw(&Instance::from_roads(10, &roads, traffic).unwrap(), f64::INFINITY);
            assert!((squared_distance(points[2], points[7]).sqrt() - 10.0).abs() < 1e-6);
        }
    }
}
