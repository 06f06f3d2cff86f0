//! The kernels against plain loops in `f64`, at every SIMD level that the CPU offers.

use std::f64::consts::LN_2;

use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};
use hop_core::Random;
use ndarray::{Array2, Axis};

use super::cooling::{COLD, HOT, NOISE, RATE, SELF_COUPLING, cool};
use super::layout::{EndDistances, LANES, MOST_ENDS, Networks, Visit};
use super::math::{exp2, ln};
use super::routes::routes;

fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline(), best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        [best.as_sse4_2().map(Simd::level), best.as_avx2().map(Simd::level)].iter().flatten(),
    );
    #[cfg(target_arch = "aarch64")]
    levels.extend(best.as_neon().map(Simd::level));
    levels
}

/// `2ˣ` in straight lines between the whole powers.
fn naive_exp2(x: f64) -> f64 {
    let x = x.clamp(-60.0, 60.0);
    x.floor().exp2() * (1.0 + x - x.floor())
}

/// The inverse of [`naive_exp2`], as a natural logarithm.
fn naive_ln(x: f64) -> f64 {
    let power = x.log2().floor();
    (power + x / power.exp2() - 1.0) * LN_2
}

/// The distances all differ, even between the two directions, so that no index can be swapped unseen.
fn random_distances(random: &mut Random) -> EndDistances {
    let mut distances = [[[0.0; LANES]; MOST_ENDS]; MOST_ENDS];
    for distance in distances.as_flattened_mut().as_flattened_mut() {
        *distance = 3.0 * random.unit() as f32;
    }
    distances
}

/// One lane's network. Its matrices have a row for each visit.
struct NaiveNetwork<'a> {
    distances: &'a EndDistances,
    lane: usize,
    pieces: usize,
    ways: usize,
}

impl NaiveNetwork<'_> {
    fn visits(&self) -> impl Iterator<Item = Visit> {
        (0..self.pieces * self.ways).map(|number| Visit::numbered(number, self.ways))
    }

    fn distance(&self, from_end: usize, to_end: usize) -> f64 {
        f64::from(self.distances[from_end][to_end][self.lane])
    }

    fn to_anchor(&self, from: Visit) -> f64 {
        self.distance(from.exit(), 2 * self.pieces + 1)
    }

    fn leg(&self, from: Visit, to: Visit) -> f64 {
        if from.piece != to.piece {
            return self.distance(from.exit(), to.entry());
        }
        let others = self.visits().filter(|other| other.piece != from.piece);
        others.map(|other| self.leg(from, other)).fold(self.to_anchor(from), f64::min)
    }

    fn expected_length(&self, outputs: &Array2<f64>, visit: Visit, stop: usize) -> f64 {
        let mut length = 0.0;
        if stop == 0 {
            length += self.distance(0, visit.entry());
        }
        if stop + 1 == self.pieces {
            length += self.to_anchor(visit);
        }
        for (row, other) in self.visits().enumerate() {
            if stop > 0 {
                length += outputs[[row, stop - 1]] * self.leg(other, visit);
            }
            if stop + 1 < self.pieces {
                length += outputs[[row, stop + 1]] * self.leg(visit, other);
            }
        }
        length
    }

    fn cool(&self, steps: u32, mut random: Random) -> Array2<f64> {
        let shape = (self.pieces * self.ways, self.pieces);
        let mut outputs = Array2::from_shape_simple_fn(shape, || {
            let jitter = f64::from(random.bits().to_le_bytes()[self.lane]) / 128.0 - 1.0;
            (1.0 + f64::from(NOISE) * jitter) / shape.0 as f64
        });
        let mut potentials = Array2::<f64>::zeros(shape);
        let mut by_piece = vec![0.0; self.pieces];
        let mut by_stop = vec![0.0; self.pieces];
        for step in 0..steps {
            let fraction = f64::from(step) / f64::from((steps - 1).max(1));
            let temperature = f64::from(HOT) * f64::from(COLD / HOT).powf(fraction);
            for ((row, stop), potential) in potentials.indexed_iter_mut() {
                let length = self.expected_length(&outputs, Visit::numbered(row, self.ways), stop);
                let field = f64::from(SELF_COUPLING) * outputs[[row, stop]] - length;
                *potential += f64::from(RATE) * (field - *potential);
            }
            for ((row, stop), output) in outputs.indexed_iter_mut() {
                let excess = potentials[[row, stop]] - by_piece[row / self.ways] - by_stop[stop];
                *output = naive_exp2(excess / temperature / LN_2);
            }
            for (piece, mut rows) in outputs.axis_chunks_iter_mut(Axis(0), self.ways).enumerate() {
                let sum = rows.sum();
                by_piece[piece] += temperature * naive_ln(sum);
                rows /= sum;
            }
            for (stop, mut column) in outputs.columns_mut().into_iter().enumerate() {
                let sum = column.sum();
                by_stop[stop] += temperature * naive_ln(sum);
                column /= sum;
            }
        }
        outputs
    }
}

fn check_cooling<const PIECES: usize, const WAYS: usize>(pieces: usize, steps: u32) {
    let mut random = Random::new(pieces as u64);
    let distances = random_distances(&mut random);
    let naive = |lane| NaiveNetwork { distances: &distances, lane, pieces, ways: WAYS };
    let expected: Vec<_> = (0..LANES).map(|lane| naive(lane).cool(steps, random.clone())).collect();
    for level in levels() {
        let mut networks = Networks::<PIECES, WAYS>::new(pieces, &distances);
        cool(level, &mut networks, steps, &mut random.clone(), None);
        for (lane, expected) in expected.iter().enumerate() {
            for ((row, stop), expected) in expected.indexed_iter() {
                let found = f64::from(networks.outputs.as_flattened()[row][stop][lane]);
                assert!(
                    (found - expected).abs() < 2e-3,
                    "{level:?}, {pieces} pieces, {steps} steps: {found} is not {expected}"
                );
            }
        }
    }
}

#[test]
fn cooling_follows_the_mean_field_equations() {
    for steps in [1, 2, 16] {
        for pieces in [2, 5, 9] {
            check_cooling::<9, 2>(pieces, steps);
        }
        for pieces in [2, 7, 12] {
            check_cooling::<12, 1>(pieces, steps);
        }
    }
}

fn check_routes<const PIECES: usize, const WAYS: usize>(pieces: usize) {
    let mut random = Random::new(pieces as u64);
    let mut networks = Networks::<PIECES, WAYS>::new(pieces, &random_distances(&mut random));
    // Outputs past the pieces in use are filled too, and must be ignored.
    for output in networks.outputs.as_flattened_mut().as_flattened_mut().as_flattened_mut() {
        *output = random.unit() as f32;
    }
    for lane in 0..LANES {
        let mut expected: Vec<Visit> = Vec::new();
        for stop in 0..pieces {
            let output = |visit: &Visit| networks.outputs[visit.piece][visit.way][stop][lane];
            let is_unused = |visit: &Visit| expected.iter().all(|used| used.piece != visit.piece);
            let unused = networks.visits().filter(is_unused);
            expected.push(unused.max_by(|a, b| output(a).total_cmp(&output(b))).unwrap());
        }
        for level in levels() {
            assert_eq!(routes(level, &networks)[lane][..pieces], expected, "{level:?}");
        }
    }
}

#[test]
fn each_stop_takes_the_unused_piece_with_the_highest_output() {
    for pieces in 2..=9 {
        check_routes::<9, 2>(pieces);
    }
    for pieces in 2..=12 {
        check_routes::<12, 1>(pieces);
    }
}

#[test]
fn the_quick_exponential_and_logarithm_are_near_the_true_ones() {
    for level in levels() {
        for tenths in -700..=700 {
            let x = tenths as f32 / 10.0;
            let power = dispatch!(level, simd => exp2(f32x8::splat(simd, x)).to_array()[0]);
            let back = dispatch!(level, simd => ln(f32x8::splat(simd, power)).to_array()[0]);
            let clamped = f64::from(x).clamp(-60.0, 60.0);
            let ratio = f64::from(power) / clamped.exp2();
            assert!((0.9999..1.062).contains(&ratio), "{level:?}: 2^{x} is not {power}");
            assert!((f64::from(back) - clamped * LN_2).abs() < 1e-4, "{level:?}: {x}, {back}");
        }
    }
}
