//! Recall of real vectors.

use hop_dynamics::analysis::Outcome;
use hop_dynamics::softmax::{Retrieval, retrieve, retrieve_batch, stable};
use hop_dynamics::{Budget, SoftmaxMemory, Stop, unobserved};
use ndarray::{Array1, array};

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
