//! Recall of real vectors.

use hop_dynamics::analysis::Outcome;
use hop_dynamics::softmax::{Retrieval, retrieve, retrieve_batch, stable};
use hop_dynamics::{Budget, Random, SoftmaxMemory, Stop, unobserved};
use ndarray::{Array1, Array2, array};

fn end_of(memory: &SoftmaxMemory, cue: &Array1<f32>, clamp: bool) -> Retrieval {
    retrieve(memory, cue.view(), clamp, Budget::Steps(50), &unobserved).unwrap()
}

#[test]
fn patterns_are_scored_by_distance_and_not_by_brightness() {
    let memory = SoftmaxMemory::new(array![[0.1, 0.2, 0.1, 0.3], [0.9, 1.0, 0.9, 0.8]]).unwrap();
    let cue = array![0.15, 0.2, f32::NAN, f32::NAN];
    let free = end_of(&memory, &cue, false);
    assert_eq!(free.state, array![0.1, 0.2, 0.1, 0.3]);
    assert_eq!(free.outcome, Outcome::Stored);
    assert_eq!(end_of(&memory, &cue, true).state, array![0.15, 0.2, 0.1, 0.3]);
    assert_eq!(stable(&memory.with_beta(0.01).unwrap()), [false; 2]);
}

#[test]
fn patterns_that_are_reported_stable_are_recalled_at_any_scale() {
    let memory = SoftmaxMemory::new(array![[0.0, 0.0], [1e18, 0.0], [1e18, 1.0]]).unwrap();
    assert_eq!(stable(&memory), [true; 3]);
    for (index, pattern) in memory.patterns().outer_iter().enumerate() {
        let end = end_of(&memory, &pattern.to_owned(), false);
        assert_eq!(end.state, pattern);
        assert_eq!((end.nearest, end.outcome), (index, Outcome::Stored));
    }
}

#[test]
fn one_huge_column_hides_no_other() {
    let memory = SoftmaxMemory::new(array![[0.001, 0.002, 1e7], [0.9, 0.8, 1e7]]).unwrap();
    let ends =
        retrieve_batch(&memory, &[array![5.0, 5.0, 1e7]], false, Budget::Steps(9), &unobserved)
            .unwrap();
    assert_eq!((&ends[0].state, ends[0].outcome), (&array![0.9, 0.8, 1e7], Outcome::Stored));
}

#[test]
fn at_a_low_beta_two_patterns_merge_at_their_mean() {
    let memory = SoftmaxMemory::new(array![[1.0], [-1.0]]).unwrap().with_beta(0.5).unwrap();
    let ends =
        retrieve_batch(&memory, &[array![0.8]], false, Budget::Steps(99), &unobserved).unwrap();
    assert_eq!((ends[0].stop, ends[0].outcome), (Stop::FixedPoint, Outcome::Mixture));
    assert!(ends[0].state[0].abs() < 1e-5);
}

/// One update by the definition, in `f64`.
fn plain_update(memory: &SoftmaxMemory, state: &Array1<f32>) -> Array1<f32> {
    let patterns = memory.patterns().mapv(f64::from);
    let gaps = &patterns - &state.mapv(f64::from);
    let distances =
        gaps.mapv(|gap| if gap.is_nan() { 0.0 } else { gap * gap }).sum_axis(ndarray::Axis(1));
    let least = distances.fold(f64::MAX, |least, &distance| least.min(distance));
    let weights = distances.mapv(|distance| (memory.beta() * (least - distance) / 2.0).exp());
    (weights.dot(&patterns) / weights.sum()).mapv(|value| value as f32)
}

#[test]
fn a_batch_gives_what_single_cues_and_the_definition_give() {
    let mut random = Random::new(1);
    for case in 0..60 {
        let entries = 1 + case % 23;
        let spread = [1.0, 1e-12, 1e12][case % 3];
        // Twins are closer than the screen can tell apart, and one pattern may be far from all.
        let mut patterns =
            Array2::from_shape_fn((110, entries), |_| spread * (5.0 + random.normal() as f32));
        for twin in 0..10 {
            let original = patterns.row(twin).mapv(|value| value * (1.0 + 1e-6 * twin as f32));
            patterns.row_mut(100 + twin).assign(&original);
        }
        patterns[[50, 0]] *= [1.0, 1.0, 1.0, 1e4][case % 4];
        let mut cues: Vec<Array1<f32>> = Vec::new();
        for index in 0..21 {
            let noise = spread * [0.0, 0.01, 0.5, 3.0, 100.0][index % 5];
            let mut cue = patterns.row(index).mapv(|value| value + noise * random.normal() as f32);
            if index > 10 && entries > 2 {
                cue[index / 7 % entries] = f32::NAN;
            }
            cues.push(cue);
        }
        let mut memory = SoftmaxMemory::new(patterns).unwrap();
        if let Some(beta) = [None, Some(0.3), Some(5.0), Some(100.0), Some(1e5)][case % 5] {
            memory = memory.with_beta(beta / f64::from(spread).powi(2)).unwrap();
        }
        let clamp = case % 7 == 0;
        let batch = retrieve_batch(&memory, &cues, clamp, Budget::Steps(50), &unobserved).unwrap();
        let singles: Vec<Retrieval> = cues.iter().map(|cue| end_of(&memory, cue, clamp)).collect();
        assert_eq!(batch, singles, "case {case}");

        let ends = retrieve_batch(&memory, &cues, false, Budget::Steps(3), &unobserved).unwrap();
        for (cue, end) in cues.iter().zip(ends) {
            let expected =
                (0..end.sweeps).fold(cue.clone(), |state, _| plain_update(&memory, &state));
            let is_close = |(found, wanted): (&f32, &f32)| {
                (found - wanted).abs() <= 1e-4 * (spread + wanted.abs())
            };
            assert!(end.state.iter().zip(&expected).all(is_close), "case {case}: {end:?}");
        }
    }
}

#[test]
fn stability_among_thousands_is_that_of_single_updates() {
    let mut random = Random::new(2);
    let patterns = Array2::from_shape_simple_fn((5000, 2), || random.normal() as f32);
    let memory = SoftmaxMemory::new(patterns).unwrap().with_beta(1e5).unwrap();
    let stays = |pattern: ndarray::ArrayView1<'_, f32>| {
        let end = retrieve(&memory, pattern, false, Budget::Steps(1), &unobserved).unwrap();
        end.stop == Stop::FixedPoint
    };
    let expected: Vec<bool> = memory.patterns().outer_iter().map(stays).collect();
    assert!(expected.contains(&true) && expected.contains(&false));
    assert_eq!(stable(&memory), expected);
}
