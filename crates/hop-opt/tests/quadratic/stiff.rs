//! Penalty problems, against exact algorithms that know their structure.

use hop_core::Random;
use hop_opt::quadratic::{
    Constraint, Method, Model, Problem, SampleSettings, Settings, sample, solve,
};
use hop_opt::{Budget, unobserved};

/// A model, and its lowest value.
struct Instance {
    model: Model,
    optimum: f64,
}

fn whole_numbers(count: usize, highest: usize, random: &mut Random) -> Vec<f64> {
    (0..count).map(|_| 1.0 + random.below(highest) as f64).collect()
}

fn with_costs(variables: usize, costs: impl IntoIterator<Item = f64>) -> Problem {
    let mut problem = Problem::new(variables);
    for (variable, cost) in costs.into_iter().enumerate() {
        problem.add_term(variable, variable, cost).unwrap();
    }
    problem
}

fn sum_to(coefficients: impl IntoIterator<Item = f64>, total: f64) -> Constraint {
    Constraint::Equality { terms: coefficients.into_iter().enumerate().collect(), total }
}

/// The optimum comes from the cheapest way to give each set of jobs to the first workers.
fn assignment(size: usize, random: &mut Random) -> Instance {
    let costs = whole_numbers(size * size, 99, random);
    let mut problem = with_costs(size * size, costs.clone());
    for line in 0..size {
        let row = (0..size).map(|job| line * size + job);
        let column = (0..size).map(|worker| worker * size + line);
        problem.require("row", Constraint::one_hot(row), 1000.0).unwrap();
        problem.require("column", Constraint::one_hot(column), 1000.0).unwrap();
    }
    let mut cheapest = vec![0.0; 1 << size];
    for jobs in 1..1_usize << size {
        let worker = jobs.count_ones() as usize - 1;
        let last_jobs = (0..size).filter(|job| jobs >> job & 1 == 1);
        let cost = |job: usize| cheapest[jobs ^ 1 << job] + costs[worker * size + job];
        cheapest[jobs] = last_jobs.map(cost).fold(f64::INFINITY, f64::min);
    }
    Instance { model: problem.to_model().unwrap(), optimum: cheapest[(1 << size) - 1] }
}

/// The costs are real, and a million times smaller than the penalty.
fn choose_a_third(size: usize, random: &mut Random) -> Instance {
    let mut costs: Vec<f64> = (0..size).map(|_| random.normal()).collect();
    let mut problem = with_costs(size, costs.clone());
    problem.require("count", sum_to(vec![1.0; size], (size / 3) as f64), 1e6).unwrap();
    costs.sort_by(f64::total_cmp);
    Instance { model: problem.to_model().unwrap(), optimum: costs[..size / 3].iter().sum() }
}

/// The room that is left is a binary number. The optimum comes from the best value for each room.
fn knapsack(items: usize, random: &mut Random) -> Instance {
    let weights = whole_numbers(items, 30, random);
    let values = whole_numbers(items, 99, random);
    let capacity = weights.iter().sum::<f64>() as usize / 2;
    let slack: Vec<f64> = (0..=capacity.ilog2()).map(|bit| f64::from(1 << bit)).collect();
    let mut problem = with_costs(items + slack.len(), values.iter().map(|value| -value));
    let load = sum_to(weights.iter().copied().chain(slack), capacity as f64);
    problem.require("capacity", load, 1000.0).unwrap();

    let mut best = vec![0.0_f64; capacity + 1];
    for (&weight, value) in weights.iter().zip(values) {
        for room in (weight as usize..=capacity).rev() {
            best[room] = best[room].max(best[room - weight as usize] + value);
        }
    }
    Instance { model: problem.to_model().unwrap(), optimum: -best[capacity] }
}

/// The last number evens out a random split of the others, so a perfect partition exists.
fn partition(count: usize, random: &mut Random) -> Instance {
    let mut numbers = whole_numbers(count - 1, 100_000, random);
    let difference: f64 = numbers.iter().map(|number| number * random.normal().signum()).sum();
    numbers.push(difference.abs());
    let half = numbers.iter().sum::<f64>() / 2.0;
    let mut problem = Problem::new(count);
    problem.require("even", sum_to(numbers, half), 1.0).unwrap();
    Instance { model: problem.to_model().unwrap(), optimum: 0.0 }
}

fn gap(instance: &Instance, method: Option<Method>) -> f64 {
    let settings = Settings { method, ..Settings::default() };
    solve(&instance.model, &settings, &unobserved).unwrap().value - instance.optimum
}

/// Sums of penalties of 1e6 are this exact.
const ROUNDING: f64 = 1e-4;

#[test]
fn up_to_24_variables_the_default_is_optimal_and_says_so() {
    for seed in 0..10 {
        let random = &mut Random::new(seed);
        for Instance { model, optimum } in
            [choose_a_third(24, random), knapsack(16, random), partition(24, random)]
        {
            let solution = solve(&model, &Settings::default(), &unobserved).unwrap();
            assert!((solution.value - optimum).abs() < ROUNDING, "{seed}");
            assert_eq!(solution.method, None);
        }
    }
}

#[test]
fn the_default_crosses_barriers_that_stop_annealing() {
    let mut annealing_misses = 0;
    for seed in 0..3 {
        let random = &mut Random::new(seed);
        let instances = [
            assignment(12, random),
            choose_a_third(60, random),
            knapsack(25, random),
            partition(50, random),
        ];
        for (family, instance) in instances.iter().enumerate() {
            assert!(gap(instance, None).abs() < ROUNDING, "family {family}, seed {seed}");
            annealing_misses += usize::from(gap(instance, Some(Method::Anneal)) > ROUNDING);
        }
    }
    assert!(annealing_misses >= 6, "the instances are too easy");
}

#[test]
fn tabu_search_and_hopping_each_solve_an_assignment_and_a_choice() {
    let random = &mut Random::new(0);
    for instance in [assignment(10, random), choose_a_third(60, random)] {
        for method in [Method::Tabu, Method::Hopping] {
            assert!(gap(&instance, Some(method)).abs() < ROUNDING, "{method}");
        }
    }
}

#[test]
fn samples_of_a_stiff_model_are_near_its_optimum_by_default() {
    let Instance { model, optimum } = assignment(10, &mut Random::new(0));
    let settings = SampleSettings { count: 10, budget: Budget::Steps(300), ..Default::default() };
    let drawn = sample(&model, None, &settings, &unobserved).unwrap();
    assert_eq!(drawn.method, Method::Tabu);
    assert!(drawn.samples.iter().all(|sample| sample.value < 1.1 * optimum));
}
