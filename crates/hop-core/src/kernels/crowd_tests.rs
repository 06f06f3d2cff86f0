//! The kernels for crowds of dense patterns against plain loops, at every level.

use std::array::from_fn;

use proptest::prelude::*;

use super::column::count_by_depth;
use super::ladder::{Ladder, LadderSums, RUNGS};
use super::layout::{LaneBits, Lanes};
use super::slopes::{Curve, Exponential, Floor, Point, Polynomial, slopes};
use super::tests::{config, levels};
use crate::random::Random;

/// Overlaps from `top` down in steps of 2, of which some are as low as an overlap can be.
fn overlaps_below(top: i16, blocks: usize, random: &mut Random) -> Vec<Lanes> {
    let mut overlap = |_| match random.below(50) {
        49 => -i16::MAX,
        depth => top - 2 * depth as i16,
    };
    (0..blocks).map(|_| Lanes(from_fn(&mut overlap))).collect()
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_ladder_gives_each_overlap_its_rung(
        seed: u64,
        top in 2..=60_i16,
        blocks in prop_oneof![1..10_usize, Just(2100)],
    ) {
        let random = &mut Random::new(seed);
        let overlaps = overlaps_below(top, blocks, random);
        let mut table = || from_fn(|_| i16::MAX - random.below(1000) as i16);
        let ladder = Ladder { top, slopes: table(), curvatures: table(), errors: table() };
        let rung = |overlap: i16| ((i32::from(top) - i32::from(overlap)) as usize / 2).min(RUNGS - 1);
        let rungs: Vec<usize> = overlaps.iter().flat_map(|lanes| lanes.0).map(rung).collect();
        let sum = |table: [i16; RUNGS]| rungs.iter().map(|&rung| i64::from(table[rung])).sum();
        let expected = LadderSums {
            slopes: sum(ladder.slopes),
            curvatures: sum(ladder.curvatures),
            errors: sum(ladder.errors),
        };
        for level in levels() {
            let mut out = vec![Lanes::default(); blocks];
            prop_assert_eq!(ladder.slopes(level, &overlaps, &mut out), expected);
            let written = out.iter().flat_map(|lanes| lanes.0);
            prop_assert!(written.eq(rungs.iter().map(|&rung| ladder.slopes[rung])));
        }
    }

    #[test]
    fn lanes_are_counted_by_depth_and_bit(
        seed: u64,
        top in prop_oneof![-100..100_i16, Just(i16::MAX - 1)],
        blocks in 1..20_usize,
        depths in prop_oneof![1..60_usize, Just(i16::MAX as usize)],
    ) {
        let random = &mut Random::new(seed);
        let overlaps = overlaps_below(top, blocks, random);
        let column: Vec<LaneBits> = (0..blocks).map(|_| (random.bits() as u32).to_le_bytes()).collect();
        let mut expected = vec![[0; 2]; depths];
        for (lanes, &bits) in overlaps.iter().zip(&column) {
            for (pattern, overlap) in lanes.by_pattern().into_iter().enumerate() {
                let depth = ((i32::from(top) - i32::from(overlap)) as usize).div_ceil(2);
                if let Some(counts) = expected.get_mut(depth) {
                    counts[(u32::from_le_bytes(bits) >> pattern) as usize % 2] += 1;
                }
            }
        }
        for level in levels() {
            prop_assert_eq!(&count_by_depth(level, &column, &overlaps, top, depths), &expected);
        }
    }

    #[test]
    fn slopes_follow_their_curve_above_the_floor(seed: u64, blocks in 1..70_usize, length in 0..6_usize) {
        let random = &mut Random::new(seed);
        let block = |_| Lanes(std::array::from_fn(|_| random.below(61) as i16 - 30));
        let overlaps: Vec<Lanes> = (0..blocks).map(block).collect();
        let factors = Point { slope: 5000.0, curvature: 100.0 };
        let coefficients = vec![factors; length];
        let curve = match length {
            0 => Curve::Exponential(Exponential { rate: 0.3, best: 30.0, factors }),
            _ => Curve::Polynomial(Polynomial { scale: 1.0 / 32.0, coefficients, is_slope_odd: true }),
        };
        let truth = |overlap: i16| {
            let x = f64::from(overlap.max(1)) / 32.0;
            let even: f64 = (0..length as i32).map(|power| x.powi(2 * power)).sum();
            let exponential = (0.3 * (32.0 * x - 30.0)).exp2();
            let (slope, curvature) = if length == 0 { (exponential, exponential) } else { (even * x, even) };
            Point { slope: 5000.0 * slope, curvature: 100.0 * curvature }
        };
        let all = || overlaps.iter().flat_map(|lanes| lanes.0);
        let floors = [Floor { overlap: 1, slope: 7 }, Floor { overlap: -1, slope: 0 }];
        for level in levels() {
            let mut out = vec![Lanes::default(); blocks];
            let sums = slopes(level, &curve, &floors, &overlaps, &mut out);
            let written = || out.iter().flat_map(|lanes| lanes.0).map(f64::from);
            for (overlap, slope) in all().zip(written()) {
                let expected = match overlap {
                    ..0 => 0.0,
                    0..2 => 7.0,
                    _ => truth(overlap).slope,
                };
                prop_assert!((-0.05..1.05).contains(&(expected - slope)));
            }
            prop_assert_eq!(sums.written, written().sum::<f64>());
            prop_assert_eq!(sums.floored[1] as usize, all().filter(|&overlap| overlap < 0).count());
            let slopes: f64 = all().map(|overlap| truth(overlap).slope).sum();
            let curvatures: f64 = all().map(|overlap| truth(overlap).curvature).sum();
            prop_assert!((sums.slopes / slopes - 1.0).abs() < 1e-5);
            prop_assert!((sums.curvatures / curvatures - 1.0).abs() < 1e-5);
        }
    }
}
