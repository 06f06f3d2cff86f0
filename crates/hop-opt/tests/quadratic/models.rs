//! Conversions and penalties.

use hop_core::Random;
use hop_opt::ndarray::{Array2, array};
use hop_opt::quadratic::{Constraint, Model, Problem, Sense, Settings, solve};
use hop_opt::{Budget, Coding, Network, unobserved};
use proptest::prelude::*;

use crate::common::{SMALL_INTEGERS, all_states, by_definition, random_terms, seeded_cases};

#[test]
fn penalties_are_zero_exactly_where_the_constraints_hold() {
    let sum = Constraint::Equality { terms: vec![(1, 2.0), (4, 1.0), (5, 3.0)], total: 3.0 };
    let mut problem = Problem::new(6);
    problem.require("one", Constraint::one_hot(0..3), 2.0).unwrap();
    problem.require("at most one", Constraint::at_most_one(2..5), 3.0).unwrap();
    problem.require("sum", sum, 5.0).unwrap();
    let model = problem.to_model().unwrap();
    for state in all_states(6) {
        let x: Vec<f64> = state.iter().map(f64::from).collect();
        let mut costs = vec![
            ("one", 2.0 * (x[0] + x[1] + x[2] - 1.0).powi(2)),
            ("at most one", 3.0 * (x[2] * x[3] + x[2] * x[4] + x[3] * x[4])),
            ("sum", 5.0 * (2.0 * x[1] + x[4] + 3.0 * x[5] - 3.0).powi(2)),
        ];
        costs.retain(|&(_, cost)| cost > 0.0);
        let (broken, costs): (Vec<&str>, Vec<f64>) = costs.into_iter().unzip();
        assert_eq!(model.value(&state), Ok(costs.iter().sum()));
        assert_eq!(problem.broken(&state), Ok(broken));
    }
    assert!(problem.require("outside", Constraint::one_hot([6]), 1.0).is_err());
}

#[test]
fn a_matrix_gives_its_quadratic_form() {
    let matrix = array![[1.0, -2.0, 0.0], [5.0, -3.0, 7.0], [4.0, -7.0, 0.0]];
    let model = Model::from_matrix(matrix.view()).unwrap();
    for state in all_states(3) {
        let x = state.to_array(Coding::Binary).mapv(f64::from);
        assert_eq!(model.value(&state), Ok(x.dot(&matrix.dot(&x))));
    }
}

/// A model of this size is held as whole rows, whether it comes as a matrix or as terms.
#[test]
fn a_large_dense_matrix_gives_its_quadratic_form_too() {
    const SIZE: usize = 1030;
    let mut random = Random::new(0);
    let matrix = Array2::from_shape_simple_fn((SIZE, SIZE), || random.below(5) as f64 - 2.0);
    let model = Model::from_matrix(matrix.view()).unwrap();
    let terms = matrix.indexed_iter().map(|((a, b), &coefficient)| (a, b, coefficient));
    assert!(model == Model::new(SIZE, Coding::Binary, terms).unwrap());
    assert!(model == Model::from_matrix(matrix.t()).unwrap());
    assert_eq!(model.couplings().count(), model.coupling_count());
    assert!(model.couplings().all(|(a, b, value)| value == matrix[[a, b]] + matrix[[b, a]]));

    let settings = Settings { budget: Budget::Steps(20), ..Settings::default() };
    let solution = solve(&model, &settings, &unobserved).unwrap();
    let x = solution.state.to_array(Coding::Binary).mapv(f64::from);
    assert_eq!(solution.value, x.dot(&matrix.dot(&x)));
    assert!(model.to_network().unwrap().0.is_stable(&solution.state).unwrap());
}

fn check_conversions(
    seed: u64,
    variables: usize,
    coding: Coding,
    sense: Sense,
) -> hop_opt::Result<()> {
    let terms = random_terms(variables, SMALL_INTEGERS, seed);
    let model = Model::new(variables, coding, terms.clone())?.with_offset(7.0)?.with_sense(sense);
    let qubo = model.to_coding(Coding::Binary)?;
    let ising = model.to_coding(Coding::Bipolar)?;
    let (network, constant) = model.to_network()?;
    let network_model = Model::from_network(&network)?;
    let graph = model.to_max_cut()?;
    let cut_model = Model::max_cut(graph.nodes, graph.edges.clone())?;

    for state in all_states(variables) {
        let value = 7.0 + by_definition(&terms, coding, state.words()[0]);
        assert_eq!(model.value(&state)?, value);
        assert_eq!(qubo.value(&state)?, value);
        assert_eq!(ising.value(&state)?, value);

        let energy = network.energy_of(&state)?;
        assert_eq!(constant + sense.sign() * energy, value);
        assert_eq!(network_model.value(&state)?, energy);

        // The extra node, if there is one, is held high.
        let sides = state.join(&"1".parse()?).slice(0..graph.nodes);
        let cut_edges = graph.edges.iter().filter(|&&(a, b, _)| sides.get(a) != sides.get(b));
        let cut: f64 = cut_edges.map(|(_, _, weight)| weight).sum();
        assert_eq!(graph.constant - sense.sign() * cut, value);
        assert_eq!(cut_model.value(&sides)?, cut);
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded_cases())]

    #[test]
    fn conversions_keep_every_value(seed: u64, variables in 1..9_usize) {
        for coding in [Coding::Binary, Coding::Bipolar] {
            for sense in [Sense::Minimize, Sense::Maximize] {
                check_conversions(seed, variables, coding, sense)?;
            }
        }
    }
}
