//! Frustrated instances with known optima, which descent misses and each real method finds.

use hop_core::{Budget, Coding, Random, unobserved};
use hop_dynamics::Stop;

use super::strip::Strip;
use crate::quadratic::layout::rows::is_dense;
use crate::quadratic::layout::scale::{LaneType, Scale};
use crate::quadratic::{Method, Model, Sampler, Settings, solve};

const LANE_TYPES: [LaneType; 4] = [LaneType::I8, LaneType::I16, LaneType::F32, LaneType::F64];

/// The sites across each strip. Its multiples divide into triangles.
const WIDTH: usize = 6;

/// The size of an instance, and the sweeps that every method gets for it.
#[derive(Debug, Clone, Copy)]
struct Shape {
    rows: usize,
    triangles_per_site: usize,
    sweeps: u64,
}

const SPARSE: Shape = Shape { rows: 16, triangles_per_site: 0, sweeps: 20_000 };

/// This anneals in lanes, and bifurcates on full rows.
const SMALL_DENSE: Shape = Shape { rows: 26, triangles_per_site: 12, sweeps: 5000 };

/// This anneals on full rows too.
const LARGE_DENSE: Shape = Shape { rows: 75, triangles_per_site: 300, sweeps: 2000 };

struct Instance {
    model: Model,
    optimum: f64,
}

/// A spin glass on a strip, whose couplings need the lane type, with frustrated triangles on top.
///
/// The strip's ground state satisfies two bonds of each triangle, and no state can satisfy three.
/// So it is the optimum of the whole.
fn instance(shape: Shape, lane_type: LaneType, seed: u64) -> Instance {
    let mut random = Random::new(seed);
    // Triangles pull towards the ground state, so the strip must be strong enough to hide it.
    let size = (0.7 * shape.triangles_per_site as f64).max(25.0);
    let strip = Strip::new(WIDTH, shape.rows, || match lane_type {
        LaneType::I8 => [-25.0, -18.0, 18.0, 25.0][random.below(4)],
        LaneType::I16 => (size * random.normal()).round() + 0.25,
        LaneType::F32 | LaneType::F64 => size * random.normal(),
    });
    let ground_state = strip.ground_state();

    let mut terms = strip.terms();
    let satisfied = |a, b| if ground_state.get(a) == ground_state.get(b) { -1.0 } else { 1.0 };
    let mut sites: Vec<usize> = (0..ground_state.len()).collect();
    for _ in 0..shape.triangles_per_site {
        random.shuffle(&mut sites);
        for &[a, b, c] in sites.as_chunks().0 {
            terms.push((a, b, satisfied(a, b)));
            terms.push((b, c, satisfied(b, c)));
            terms.push((c, a, -satisfied(c, a)));
        }
    }
    // One more spin is free, or else held high so weakly that it calls for 64 bits.
    let last = sites.len();
    terms.push((last, last, if lane_type == LaneType::F64 { -1e-6 } else { 0.0 }));

    let model = Model::new(last + 1, Coding::Bipolar, terms).unwrap();
    let (network, _) = model.to_network().unwrap();
    assert_eq!(Scale::of(&network).lane_type, lane_type);
    assert_eq!(is_dense(&network), shape.triangles_per_site > 0);
    let optimum = model.value(&ground_state.join(&"1".parse().unwrap())).unwrap();
    Instance { model, optimum }
}

fn settings(shape: Shape, method: Method) -> Settings {
    Settings { method: Some(method), budget: Budget::Steps(shape.sweeps), ..Settings::default() }
}

fn assert_only_descent_misses(shape: Shape, lane_types: &[LaneType]) {
    for &lane_type in lane_types {
        for seed in 0..3 {
            let Instance { model, optimum } = instance(shape, lane_type, seed);
            let gap = |method| {
                let solution = solve(&model, &settings(shape, method), &unobserved).unwrap();
                (1.0 - solution.value / optimum).abs()
            };
            let name = format!("{lane_type:?}, seed {seed}");
            assert!(gap(Method::Descent) > 0.005, "{name} is too easy");
            // Two optimal states may differ in the rounding of their values.
            assert!(gap(Method::Anneal) < 1e-12, "{name}");
            assert!(gap(Method::Bifurcation) < 1e-12, "{name}");
        }
    }
}

fn anneals_one_replica(shape: Shape) -> bool {
    let model = instance(shape, LaneType::I16, 0).model;
    Sampler::new(&model).unwrap().engine().replicas() == 1
}

#[test]
fn sparse_glasses_are_solved() {
    assert_only_descent_misses(SPARSE, &LANE_TYPES);
}

#[test]
fn small_dense_glasses_are_solved() {
    assert!(!anneals_one_replica(SMALL_DENSE));
    assert_only_descent_misses(SMALL_DENSE, &LANE_TYPES);
}

/// No network that is large and dense enough for full rows has fields that fit in a byte.
#[test]
fn large_dense_glasses_are_solved() {
    assert!(anneals_one_replica(LARGE_DENSE));
    assert_only_descent_misses(LARGE_DENSE, &[LaneType::I16, LaneType::F32, LaneType::F64]);
}

#[test]
fn the_optimum_as_a_target_is_reached_alike_at_any_thread_count() {
    for shape in [SPARSE, LARGE_DENSE] {
        let Instance { model, optimum } = instance(shape, LaneType::I16, 0);
        for method in [Method::Anneal, Method::Bifurcation] {
            let settings = Settings { target: Some(optimum), ..settings(shape, method) };
            let [one, three] = [1, 3].map(|threads| {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| solve(&model, &settings, &unobserved)).unwrap()
            });
            assert_eq!(one.stop, Stop::Target);
            assert_eq!(one.value, optimum);
            assert_eq!(one.state, three.state);
        }
    }
}

/// Annealing alone leaves faults all along so long a strip.
#[test]
fn recombining_solves_a_long_strip() {
    let mut random = Random::new(0);
    let strip = Strip::new(WIDTH, 300, || (10.0 * random.normal()).round());
    let model = Model::new(WIDTH * 300, Coding::Bipolar, strip.terms()).unwrap();
    let settings = Settings { budget: Budget::Steps(500), ..Settings::default() };
    let solution = solve(&model, &settings, &unobserved).unwrap();
    assert_eq!(solution.value, model.value(&strip.ground_state()).unwrap());
}
