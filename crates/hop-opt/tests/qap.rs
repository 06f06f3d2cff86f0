//! Quadratic assignment against brute force.

use hop_core::Random;
use hop_opt::ndarray::{Array2, array};
use hop_opt::qap::{Instance, Settings, solve};
use hop_opt::{Budget, unobserved};

fn random_instance(size: usize, seed: u64) -> Instance {
    let mut random = Random::new(seed);
    let mut matrix = || Array2::from_shape_fn((size, size), |_| random.below(20) as f64 - 4.0);
    Instance::new(matrix().view(), matrix().view()).unwrap()
}

fn least_cost(instance: &Instance, placed: &mut Vec<usize>) -> f64 {
    if placed.len() == instance.size() {
        let flows = instance.flow();
        let cells = flows.indexed_iter();
        return cells
            .map(|((a, b), flow)| flow * instance.distance()[[placed[a], placed[b]]])
            .sum();
    }
    let mut least = f64::INFINITY;
    for location in 0..instance.size() {
        if !placed.contains(&location) {
            placed.push(location);
            least = least.min(least_cost(instance, placed));
            placed.pop();
        }
    }
    least
}

#[test]
fn small_asymmetric_instances_are_solved_by_default() {
    for seed in 0..28 {
        let instance = random_instance(1 + seed as usize % 7, seed);
        let solution = solve(&instance, &Settings::default(), &unobserved).unwrap();
        assert_eq!(solution.cost, least_cost(&instance, &mut Vec::new()), "seed {seed}");
        assert_eq!(instance.cost(&solution.assignment), Ok(solution.cost));
    }
}

#[test]
fn a_start_is_never_made_worse() {
    let instance = random_instance(20, 0);
    let settings = Settings { budget: Budget::Steps(2000), ..Settings::default() };
    let good = solve(&instance, &settings, &unobserved).unwrap();
    let again = Settings { budget: Budget::Steps(1), start: Some(good.assignment), ..settings };
    assert!(solve(&instance, &again, &unobserved).unwrap().cost <= good.cost);
}

#[test]
fn bad_matrices_and_assignments_are_refused() {
    let square = array![[0., 1.], [1., 0.]];
    assert!(Instance::new(square.view(), array![[0.]].view()).is_err());
    assert!(Instance::new(square.view(), (&square * f64::NAN).view()).is_err());
    assert!(Instance::new(square.view(), square.view()).unwrap().cost(&[1, 1]).is_err());
}
