//! The solver against brute force, and the network against sums made from scratch.

use std::ops::ControlFlow;

use hop_core::{Budget, MemoryLimit, Random, State, unobserved};
use hop_dynamics::Stop;

use super::network::{Held, Network, Response, Wiring};
use super::propagate::Bounds;
use super::solve::solve_by;
use super::{Problem, Relation, Sense, Settings, solve};

/// A whole number from `-size` to `size`.
fn signed(random: &mut Random, size: usize) -> f64 {
    random.below(2 * size + 1) as f64 - size as f64
}

/// A model with every kind of row. Most rows hold at one hidden state, so most models are feasible.
fn random_problem(seed: u64, most_variables: usize) -> Problem {
    let random = &mut Random::new(seed);
    let mut problem = Problem::new([Sense::Minimize, Sense::Maximize][random.below(2)]);
    let count = 1 + random.below(most_variables);
    let mut hidden = Vec::new();
    for variable in 0..count {
        let is_wide = variable < 2 && random.below(3) == 0;
        let lower = if is_wide { signed(random, 2) as i64 } else { 0 };
        let range = if is_wide { random.below(4) } else { 1 };
        problem.add_integer(format!("x{variable}"), lower..=lower + range as i64).unwrap();
        problem.add_linear(variable, signed(random, 9)).unwrap();
        hidden.push((lower + random.below(range + 1) as i64) as f64);
    }
    for _ in 0..random.below(2) * random.below(3 * count) {
        problem.add_quadratic(random.below(count), random.below(count), signed(random, 5)).unwrap();
    }
    for row in 0..random.below(8) {
        let kind = random.below(4);
        let mut terms = Vec::new();
        for variable in 0..count {
            let sizes = [1.0, signed(random, 1), signed(random, 9), signed(random, 9) / 4.0];
            if random.below(2) == 0 {
                terms.push((variable, sizes[kind]));
            }
        }
        let at_hidden: f64 = terms.iter().map(|&(variable, size)| size * hidden[variable]).sum();
        let limit = at_hidden + if random.below(6) == 0 { signed(random, 3) } else { 0.0 };
        let relation = [Relation::AtMost, Relation::Equal, Relation::AtLeast][random.below(3)];
        problem.add_row(format!("r{row}"), terms, relation, limit).unwrap();
    }
    problem
}

/// The objective and the broken rows, by plain sums. Quarters and whole numbers need no tolerance.
fn judge(problem: &Problem, values: &[i64]) -> (f64, Vec<String>) {
    let value = |variable: usize| values[variable] as f64;
    let linear: f64 = (0..values.len()).map(|it| problem.linear()[it] * value(it)).sum();
    let products: f64 =
        problem.quadratic().iter().map(|&(a, b, size)| size * value(a) * value(b)).sum();
    let broken = problem.rows().iter().filter(|row| {
        let sum: f64 = row.terms.iter().map(|&(variable, size)| size * value(variable)).sum();
        sum < row.lower || sum > row.upper
    });
    (linear + products, broken.map(|row| row.name.clone()).collect())
}

/// The fewest rows that any state breaks, and the best objective if that is none.
fn brute_force(problem: &Problem) -> (usize, Option<f64>) {
    let mut states = vec![Vec::new()];
    for variable in problem.variables() {
        let extend = |state: &Vec<i64>| {
            (variable.lower..=variable.upper)
                .map(|it| [&state[..], &[it]].concat())
                .collect::<Vec<_>>()
        };
        states = states.iter().flat_map(extend).collect();
    }
    let sign = problem.sense().sign();
    let judged: Vec<_> = states.iter().map(|state| judge(problem, state)).collect();
    let fewest = judged.iter().map(|(_, broken)| broken.len()).min().unwrap();
    let costs = judged
        .iter()
        .filter(|(_, broken)| broken.is_empty())
        .map(|(objective, _)| sign * objective);
    (fewest, costs.reduce(f64::min).map(|cost| sign * cost))
}

#[test]
fn enumeration_and_the_search_both_match_brute_force() {
    let mut infeasible = 0;
    for seed in 0..300 {
        let problem = random_problem(seed, 14);
        let (fewest_broken, best) = brute_force(&problem);
        infeasible += usize::from(best.is_none());
        let exact = solve(&problem, &Settings::default(), &unobserved).unwrap();
        assert!(exact.is_proved);
        assert_eq!(exact.broken.len(), fewest_broken, "seed {seed}");

        let budget = if best.is_some() { Budget::Auto } else { Budget::Steps(5000) };
        let settings = Settings { budget, target: best, ..Settings::default() };
        let searched =
            solve_by(&problem, &settings, &unobserved, |wiring| wiring.neurons() == 0).unwrap();
        for solution in [exact, searched] {
            assert_eq!(
                judge(&problem, &solution.values),
                (solution.objective, solution.broken.clone())
            );
            assert_eq!(solution.is_feasible().then_some(solution.objective), best, "seed {seed}");
        }
    }
    assert!((20..150).contains(&infeasible), "{infeasible} models are infeasible");
}

#[test]
fn the_least_states_of_the_penalty_form_are_the_optima() {
    let mut checked = 0;
    for seed in 0..300 {
        let problem = random_problem(seed, 5);
        let form = problem.to_penalty_form(MemoryLimit::default()).unwrap();
        let bits = form.model.variables();
        let (_, Some(best)) = brute_force(&problem) else { continue };
        if bits > 11 {
            continue;
        }
        let least = problem.sense().sign() * best;
        let mut is_reached = false;
        for number in 0..1_u32 << bits {
            let state: State = (0..bits).map(|bit| number >> bit & 1 == 1).collect();
            let value = form.model.value(&state).unwrap();
            assert!(value >= least, "seed {seed}");
            if value == least {
                assert_eq!(judge(&problem, &form.decode(&state).unwrap()), (best, Vec::new()));
                is_reached = true;
            }
        }
        assert!(is_reached, "seed {seed}");
        checked += 1;
    }
    assert!(checked > 100);
}

#[test]
fn each_predicted_change_is_the_change_of_the_energy() {
    for seed in 0..200 {
        let mut problem = random_problem(seed, 12);
        let random = &mut Random::new(seed);
        // Many full rows take the path through the lanes.
        for _ in 0..seed % 2 * 30 {
            let terms: Vec<_> = (0..problem.variables().len())
                .map(|it| (it, 1.0 + random.below(9) as f64))
                .collect();
            problem.add_row("full", terms, Relation::AtMost, 12.0).unwrap();
        }
        let wiring = Wiring::new(&problem, Bounds::as_given(&problem));
        let bits: Vec<usize> =
            (0..wiring.neurons()).filter(|&it| wiring.ranges[it] == 1.0).collect();
        if bits.len() < 2 {
            continue;
        }
        let mut network =
            Network::new(&wiring, vec![0.0; wiring.neurons()], Held::Nothing, Response::Linear);
        // With every weight at 1, the energy is the cost plus the violation.
        let energy = |network: &Network<'_>| {
            let values = (0..wiring.neurons()).map(|neuron| network.value(neuron)).collect();
            let fresh = Network::new(&wiring, values, Held::Nothing, Response::Linear).score();
            assert_eq!((fresh.broken, fresh.cost), (network.score().broken, network.score().cost));
            fresh.cost + fresh.violation
        };
        for _ in 0..30 {
            let place = random.below(bits.len() - 1);
            let pair = [bits[place], bits[place + 1]];
            let before = energy(&network);
            let joint = network.joint_change(pair, true);
            let mut in_turn = 0.0;
            for neuron in pair {
                in_turn += network.change(network.flip_of(neuron));
                network.flip(neuron);
            }
            let change = energy(&network) - before;
            assert!(
                (joint - change).abs() < 1e-9 && (in_turn - change).abs() < 1e-9,
                "seed {seed}"
            );
        }
    }
}

/// The linear assignment in which item i costs (i · j) at place j, with its rows in a mixed order.
fn assignment(size: usize) -> Problem {
    assignment_with(size, |item, place| item * place)
}

fn assignment_with(size: usize, mut cost: impl FnMut(usize, usize) -> usize) -> Problem {
    let mut problem = Problem::new(Sense::Minimize);
    for cell in 0..size * size {
        problem.add_binary(format!("x{cell}")).unwrap();
        problem.add_linear(cell, cost(cell / size, cell % size) as f64).unwrap();
    }
    for line in 0..size {
        let across = (0..size).map(|place| (line * size + place, -2.0));
        let down = (0..size).map(|item| (item * size + line, 1.0));
        problem.add_row("item", across, Relation::Equal, -2.0).unwrap();
        problem.add_row("place", down, Relation::Equal, 1.0).unwrap();
    }
    problem
}

#[test]
fn a_permutation_is_found_from_its_rows_and_solved() {
    let problem = assignment(12);
    let wiring = Wiring::new(&problem, Bounds::as_given(&problem));
    assert_eq!(wiring.structure(Held::Permutations).permutations.len(), 1);
    assert!(wiring.structure(Held::Permutations).holds_all());

    // By the rearrangement inequality, the best order is the reverse one.
    let best = (0..12).map(|item| f64::from(item * (11 - item))).sum();
    let settings = Settings { target: Some(best), ..Settings::default() };
    let solution = solve(&problem, &settings, &unobserved).unwrap();
    assert_eq!((solution.objective, solution.stop), (best, Stop::Target));
}

#[test]
fn an_assignment_with_unrelated_costs_reaches_its_planted_optimum() {
    const SIZE: usize = 100;
    let random = &mut Random::new(3);
    let mut planted: Vec<usize> = (0..SIZE).collect();
    random.shuffle(&mut planted);
    let prices: Vec<usize> = (0..SIZE).map(|_| random.below(100)).collect();
    // Every permutation pays each place's price once. The planted one pays nothing more, and a few
    // other free cells lead astray.
    let problem = assignment_with(SIZE, |item, place| {
        let is_free = planted[item] == place || random.below(SIZE) < 2;
        prices[place] + if is_free { 0 } else { 1 + random.below(1000) }
    });
    let best = prices.iter().sum::<usize>() as f64;
    let settings = Settings { target: Some(best), ..Settings::default() };
    assert_eq!(solve(&problem, &settings, &unobserved).unwrap().objective, best);
}

#[test]
fn a_budget_of_work_gives_one_result_at_any_thread_count() {
    let problem = assignment(30);
    let settings = Settings { budget: Budget::Steps(300), ..Settings::default() };
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| solve(&problem, &settings, &unobserved).unwrap().values)
    });
    assert_eq!(one, three);
}

#[test]
fn an_interrupted_search_is_no_worse_than_its_start() {
    let problem = assignment(30);
    let start: Vec<i64> = (0..900).map(|cell| i64::from(cell / 30 + cell % 30 == 29)).collect();
    let settings = Settings { start: Some(start.clone()), ..Settings::default() };
    let solution = solve(&problem, &settings, &|_| ControlFlow::Break(())).unwrap();
    assert_eq!((solution.values, solution.stop), (start, Stop::Interrupted));
}

#[test]
fn wide_integers_reach_an_optimum_on_an_equality() {
    let mut problem = Problem::new(Sense::Minimize);
    let [x, y] = ["x", "y"].map(|name| problem.add_integer(name, -1_000_000..=1_000_000).unwrap());
    problem.add_quadratic(x, x, 1.0).unwrap();
    problem.add_quadratic(y, y, 2.0).unwrap();
    problem.add_row("sum", [(x, 1.0), (y, 1.0)], Relation::Equal, 3000.0).unwrap();
    assert_eq!(solve(&problem, &Settings::default(), &unobserved).unwrap().values, [2000, 1000]);
}

#[test]
fn tenths_add_up_but_large_whole_rows_are_exact() {
    let mut problem = Problem::new(Sense::Maximize);
    let [x, y] = ["x", "y"].map(|name| problem.add_binary(name).unwrap());
    problem.add_row("tenths", [(x, 0.1), (y, 0.2)], Relation::Equal, 0.3).unwrap();
    problem.add_row("large", [(x, 1e12), (y, 1e12 + 1.0)], Relation::AtMost, 2e12).unwrap();
    assert_eq!(problem.broken(&[1, 1]).unwrap(), [1]);
    assert!(!solve(&problem, &Settings::default(), &unobserved).unwrap().is_feasible());
}
