//! The default β makes every real pattern a fixed point.

use hop_core::{Random, SoftmaxMemory};
use ndarray::{Array2, array};
use proptest::prelude::*;

use crate::support::seeded;

fn assert_every_pattern_is_fixed(patterns: Array2<f32>) {
    let memory = SoftmaxMemory::new(patterns).unwrap();
    assert!(memory.separates());
    for pattern in memory.patterns().rows() {
        let (next, _energy) = memory.update(pattern).unwrap();
        assert_eq!(next, pattern, "among {}", memory.patterns());
    }
}

#[test]
fn a_far_pattern_does_not_hide_the_gap_between_two_near_ones() {
    assert_every_pattern_is_fixed(array![[0.0, 0.0], [1e18, 0.0], [1e18, 1.0]]);
    assert_every_pattern_is_fixed(array![[1e18, 1e18], [0.0, 0.0], [0.0, 1.0]]);
    assert_every_pattern_is_fixed(array![[f32::MAX], [f32::MIN], [0.0], [1e-45]]);
}

#[test]
fn distances_leave_out_unknown_entries() {
    let memory = SoftmaxMemory::new(array![[0.0, 0.0, 5.0], [3.0, 4.0, 9.0]]).unwrap();
    let distances = memory.squared_distances(array![0.0, 0.0, f32::NAN].view());
    assert_eq!(distances, Ok(array![0.0, 25.0]));
}

#[test]
fn an_entry_that_is_not_finite_is_refused_wherever_it_is() {
    for (place, value) in [(0, f32::NAN), (299_999, f32::INFINITY)] {
        let mut patterns = Array2::zeros((1, 300_000));
        patterns[[0, place]] = value;
        assert!(SoftmaxMemory::new(patterns).is_err());
    }
}

#[test]
fn equal_patterns_need_no_separating() {
    assert_every_pattern_is_fixed(array![[0.3, 7.0]]);
    assert_every_pattern_is_fixed(array![[0.3, 0.0], [0.3, -0.0], [0.3, 0.0]]);
}

proptest! {
    #![proptest_config(seeded(500))]

    /// Each pattern is an earlier one with one entry redrawn at any scale, which nests clusters.
    #[test]
    fn patterns_at_every_mix_of_scales_are_fixed(
        seed: u64,
        count in 2..20_usize,
        entries in 1..20_usize,
    ) {
        let random = &mut Random::new(seed);
        let mut patterns = Array2::zeros((count, entries));
        for index in 1..count {
            let mut pattern = patterns.row(random.below(index)).to_owned();
            let scale = 10_f64.powi(random.below(70) as i32 - 35);
            pattern[random.below(entries)] = (scale * random.normal()) as f32;
            patterns.row_mut(index).assign(&pattern);
        }
        assert_every_pattern_is_fixed(patterns);
    }
}
