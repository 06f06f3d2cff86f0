//! The network against brute force, and against the equations written plainly.

use fearless_simd::Level;
use hop_core::Random;
use ndarray::Array2;

use super::cooling::{COLD, HOT, LEAST_SUM, MOMENTUM, MOST_DOUBLINGS, RATE, cool};
use super::layout::{Joins, LANES};
use crate::quadratic::tests::support::levels;

/// Random costs, and the ends of every join.
fn random_costs(pieces: usize, symmetric: bool, seed: u64) -> (Joins, Vec<[usize; 2]>) {
    let mut random = Random::new(seed);
    let mut costs = Joins::zeros(pieces, symmetric);
    let mut joins = Vec::new();
    costs.fill(|ends, lanes| {
        joins.push(ends);
        lanes.fill_with(|| 2.0 * random.unit() as f32);
    });
    (costs, joins)
}

/// `2ˣ` in straight lines between the whole powers.
fn exp2(x: f64) -> f64 {
    x.floor().exp2() * (1.0 + x - x.floor())
}

fn log2(x: f64) -> f64 {
    let whole = x.log2().floor();
    whole + x / whole.exp2() - 1.0
}

/// The chance that each join is drawn, over all the sets of joins that are a tree on every piece
/// but the first, and over all choices of two joins to the first.
fn chances(pieces: usize, joins: &[[usize; 2]], activities: &[f64]) -> Vec<f64> {
    let meets_first = |index: &usize| joins[*index].iter().any(|end| end / 2 == 0);
    let (outer, inner): (Vec<usize>, Vec<usize>) = (0..joins.len()).partition(meets_first);
    let mut chances = vec![0.0; joins.len()];
    let mut total = 0.0;
    for set in (0..1_u32 << inner.len()).filter(|set| set.count_ones() as usize == pieces - 2) {
        let chosen = || (0..inner.len()).filter(|bit| set >> bit & 1 == 1).map(|bit| inner[bit]);
        let mut groups: Vec<usize> = (0..pieces).collect();
        for [a, b] in chosen().map(|index| joins[index]) {
            let (kept, lost) = (groups[a / 2], groups[b / 2]);
            groups.iter_mut().filter(|group| **group == lost).for_each(|group| *group = kept);
        }
        if groups[1..].iter().all(|&group| group == groups[1]) {
            let weight: f64 = chosen().map(|index| activities[index]).product();
            chosen().for_each(|index| chances[index] += weight);
            total += weight;
        }
    }
    chances.iter_mut().for_each(|chance| *chance /= total);
    let outer_total: f64 = outer.iter().map(|&index| activities[index]).sum();
    for index in outer {
        chances[index] = 2.0 * activities[index] / outer_total;
    }
    chances
}

fn plain_outputs(pieces: usize, joins: &[[usize; 2]], costs: &[f64], steps: u32) -> Vec<f64> {
    let at = |end: usize| (0..joins.len()).filter(move |&index| joins[index].contains(&end));
    let cheapest = |end| at(end).map(|index| costs[index]).fold(f64::MAX, f64::min);
    let mut multipliers: Vec<f64> = (0..2 * pieces).map(|end| cheapest(end) / 2.0).collect();
    let mut velocities = vec![0.0; 2 * pieces];
    let mut outputs = Vec::new();
    for step in 0..steps {
        let temperature = f64::from(HOT * (COLD / HOT).powf(step as f32 / (steps - 1) as f32));
        let activity = |(&[a, b], cost): (&[usize; 2], &f64)| {
            let power = (multipliers[a] + multipliers[b] - cost) / temperature;
            exp2(power.clamp((-MOST_DOUBLINGS).into(), MOST_DOUBLINGS.into()))
        };
        let activities: Vec<f64> = joins.iter().zip(costs).map(activity).collect();
        outputs = chances(pieces, joins, &activities);
        for end in 0..2 * pieces {
            let sum = at(end).map(|index| outputs[index]).sum::<f64>().max(LEAST_SUM.into());
            velocities[end] =
                f64::from(MOMENTUM) * velocities[end] - f64::from(RATE) * temperature * log2(sum);
            multipliers[end] += velocities[end];
        }
    }
    outputs
}

#[test]
fn outputs_are_the_means_over_all_trees() {
    for (pieces, symmetric) in [(2, true), (4, true), (5, false)] {
        let (costs, joins) = random_costs(pieces, symmetric, 0);
        let outputs = cool(Level::new(), &costs, 3, None);
        for lane in 0..LANES {
            let in_lane: Vec<f64> =
                joins.iter().map(|&ends| costs.get(ends, lane).into()).collect();
            for (&ends, expected) in joins.iter().zip(plain_outputs(pieces, &joins, &in_lane, 3)) {
                let found = f64::from(outputs.get(ends, lane));
                assert!(
                    (found - expected).abs() < 5e-3,
                    "{pieces} pieces: {found}, not {expected}"
                );
            }
        }
    }
}

#[test]
fn every_level_gives_the_same_bits() {
    for symmetric in [true, false] {
        let (costs, _) = random_costs(16, symmetric, 1);
        let outputs: Vec<_> =
            levels().into_iter().map(|level| cool(level, &costs, 8, None).values).collect();
        assert!(outputs.iter().all(|at_level| *at_level == outputs[0]));
    }
}

#[test]
fn a_cheap_pair_of_loops_does_not_draw_the_network_from_the_best_tour() {
    // The loops 0 1 2 and 3 4 5 cost nothing, but a tour must take two of the dearer joins.
    let mut distances = Array2::from_elem((6, 6), 1.0);
    for [from, to] in [[0, 1], [1, 2], [2, 0], [3, 4], [4, 5], [5, 3]] {
        distances[[from, to]] = 0.0;
    }
    distances[[2, 3]] = 0.2;
    distances[[5, 0]] = 0.2;
    let mut costs = Joins::zeros(6, false);
    costs.fill(|[exit, entry], lanes| lanes.fill(distances[[exit / 2, entry / 2]]));
    let outputs = cool(Level::new(), &costs, 16, None);
    for piece in 0..6 {
        assert!(outputs.get([2 * piece + 1, 2 * ((piece + 1) % 6)], 0) > 0.8, "piece {piece}");
    }
}
