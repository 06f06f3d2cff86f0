//! The cost of each join of a batch of parts.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::costs::{Costs, Direction};
use super::network::{Joins, LANES};
use super::part::Part;
use crate::tsp::instance::Distances;
use crate::tsp::metric::{ATT_DIVISOR, EARTH_RADIUS, Metric, Points, TSPLIB_RADIUS};

/// The largest cost that a network is shown, of either sign, in its own units. It is far past what
/// an activity can tell apart, and keeps every sum finite.
const LARGEST_COST: f64 = 1e6;

/// The reduced cost of each join, times its lane's scale.
pub(super) fn of_joins(
    level: Level,
    costs: Costs<'_>,
    parts: [&Part; LANES],
    scales: &[f64; LANES],
) -> Joins {
    let mut joins = Joins::zeros(parts[0].ends().len() / 2, costs.problem.is_symmetric());
    if let Distances::Points(points) = costs.problem.distances() {
        let ends = gather(points, costs, parts);
        dispatch!(level, simd => measure(simd, points.metric, &ends, scales, &mut joins));
    } else {
        joins.fill(|ends, lanes| {
            for ((cost, part), scale) in lanes.iter_mut().zip(parts).zip(scales) {
                *cost = (costs.reduced(part.edge(ends)) * scale).clamp(-LARGEST_COST, LARGEST_COST)
                    as f32;
            }
        });
    }
    joins
}

/// One end of each lane's part.
#[derive(Clone, Default)]
struct End {
    coordinates: [[f64; LANES]; 3],
    potentials: [f64; LANES],
    /// 1 for a real city, and 0 for the depot.
    reality: [f64; LANES],
}

fn gather(points: &Points, costs: Costs<'_>, parts: [&Part; LANES]) -> Vec<End> {
    let mut ends = vec![End::default(); parts[0].ends().len()];
    for (lane, part) in parts.iter().enumerate() {
        for (end, &city) in ends.iter_mut().zip(part.ends()) {
            end.potentials[lane] = *costs.potentials.at(city, Direction::Outward);
            if let Some(point) = points.positions().get(city as usize) {
                for (coordinates, &coordinate) in end.coordinates.iter_mut().zip(point) {
                    coordinates[lane] = coordinate;
                }
                end.reality[lane] = 1.0;
            }
        }
    }
    ends
}

#[simd]
fn measure<S: Simd>(
    simd: S,
    metric: Metric,
    ends: &[End],
    scales: &[f64; LANES],
    joins: &mut Joins,
) {
    joins.fill(
        #[inline(always)]
        |[a, b], lanes| {
            let a = &ends[a];
            let b = &ends[b];
            let mut costs = [0.0; LANES];
            for first in (0..LANES).step_by(S::f64s::LEN) {
                let load = |values: &[f64; LANES]| {
                    S::f64s::from_slice(simd, &values[first..][..S::f64s::LEN])
                };
                let x = load(&a.coordinates[0]) - load(&b.coordinates[0]);
                let y = load(&a.coordinates[1]) - load(&b.coordinates[1]);
                let z = load(&a.coordinates[2]) - load(&b.coordinates[2]);
                let price = distance::<S>(metric, [x, y, z]) * load(&a.reality) * load(&b.reality);
                let cost = (price - load(&a.potentials) - load(&b.potentials)) * load(scales);
                cost.max(-LARGEST_COST)
                    .min(LARGEST_COST)
                    .store_slice(&mut costs[first..][..S::f64s::LEN]);
            }
            for (lane, cost) in lanes.iter_mut().zip(costs) {
                *lane = cost as f32;
            }
        },
    );
}

/// The distance between two positions that are this far apart on each axis.
#[inline(always)]
fn distance<S: Simd>(metric: Metric, [x, y, z]: [S::f64s; 3]) -> S::f64s {
    let squared = x * x + y * y + z * z;
    match metric {
        Metric::Euclidean => squared.sqrt(),
        Metric::Rounded => (squared.sqrt() + 0.5).floor(),
        Metric::Ceiling => squared.sqrt().ceil(),
        Metric::Manhattan => (x.abs() + y.abs() + z.abs() + 0.5).floor(),
        Metric::Maximum => (x.abs().max(y.abs()).max(z.abs()) + 0.5).floor(),
        Metric::Att => (squared / ATT_DIVISOR).sqrt().ceil(),
        Metric::GreatCircle => angle::<S>(squared) * EARTH_RADIUS,
        Metric::Geo => (angle::<S>(squared) * TSPLIB_RADIUS + 1.0).floor(),
    }
}

/// The angle over a chord of the unit sphere, from the chord's square, to within 1 part in 10⁴.
#[inline(always)]
fn angle<S: Simd>(squared_chord: S::f64s) -> S::f64s {
    // Huygens's rule, taken one step further: chords of a half and a quarter of the arc are
    // extrapolated to the arc itself.
    let halved = |squared: S::f64s| squared / ((-squared + 4.0).max(0.0).sqrt() + 2.0);
    let half = halved(squared_chord);
    let quarter = halved(half);
    (quarter.sqrt() * 256.0 - half.sqrt() * 40.0 + squared_chord.sqrt()) * (1.0 / 45.0)
}

#[cfg(test)]
mod tests {
    use hop_core::Random;
    use ndarray::Array2;

    use super::*;
    use crate::quadratic::tests::support::levels;
    use crate::tsp::anneal::costs::PerEnd;
    use crate::tsp::anneal::problem::{Problem, edges_of};
    use crate::tsp::anneal::ring::Ring;
    use crate::tsp::instance::Instance;
    use crate::tsp::route::Route;

    #[test]
    fn every_level_measures_as_the_metric_does() {
        use Metric::{Att, Ceiling, Euclidean, Geo, GreatCircle, Manhattan, Maximum, Rounded};
        let mut random = Random::new(0);
        let points = Array2::from_shape_simple_fn((12, 2), || 170.0 * (random.unit() - 0.5));
        for metric in [Euclidean, GreatCircle, Rounded, Ceiling, Manhattan, Maximum, Att, Geo] {
            let instance = Instance::from_points(points.view(), metric).unwrap();
            let instance = instance.with_route(Route::new(true, None, None)).unwrap();
            let problem = Problem::new(&instance);
            let potentials = PerEnd::filled(&problem, 0.25);
            let costs = Costs::new(&problem, &potentials);
            let order: Vec<u32> = (0..13).collect();
            let edges: Vec<[u32; 2]> = edges_of(&order).collect();
            let part = Part::new(&Ring::new(order), &edges, true);
            // The angle on the Earth is approximate, which may tip GEO's rounding.
            let tolerance = if metric.is_on_earth() { 2.0 } else { 1e-4 };
            for level in levels() {
                of_joins(level, costs, [&part; LANES], &[1.0; LANES]).fill(|ends, lanes| {
                    let expected = costs.reduced(part.edge(ends));
                    let is_near = |&cost: &f32| (f64::from(cost) - expected).abs() < tolerance;
                    assert!(lanes.iter().all(is_near), "{metric:?}: {lanes:?}, not {expected}");
                });
            }
        }
    }
}
