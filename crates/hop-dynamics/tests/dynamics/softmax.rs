use hop_core::SoftmaxMemory;
use hop_dynamics::analysis::Outcome;
use hop_dynamics::softmax::retrieve_batch;
use hop_dynamics::{Budget, Stop, unobserved};
use ndarray::array;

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
