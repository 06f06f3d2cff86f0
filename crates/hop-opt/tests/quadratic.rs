//! Quadratic models and their solvers against brute force.

use hop_core::{Coding, Network, Random, State};
use hop_dynamics::Stop;
use hop_opt::quadratic::{Constraint, Method, Model, Problem, Sense, Settings, solve};
use hop_opt::{Budget, unobserved};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const NODES: usize = 601;

type Terms = Vec<(usize, usize, f64)>;
type Draw = fn(&mut Random) -> f64;

/// Ways to draw coefficients, and whether the optimum must be met exactly.
const KINDS: [(Draw, bool); 8] = [
    (|random| random.below(5) as f64 - 2.0, true),
    (|random| random.below(201) as f64 - 100.0, true),
    (|random| (1e5 * random.normal()).round(), true),
    (|random| (random.normal() * 10_f64.powi(random.below(12) as i32)).round(), true),
    (Random::normal, false),
    (|random| 1e-20 * random.normal(), false),
    (|random| 1e12 * random.normal(), false),
    (|random| random.normal() * 10_f64.powf(16.0 * random.unit() - 8.0), false),
];

fn random_terms(variables: usize, draw: Draw, random: &mut Random) -> Terms {
    let density = random.unit();
    let places = ndarray::indices((variables, variables)).into_iter();
    let mut terms: Terms = places.map(|(a, b)| (a, b, draw(random))).collect();
    terms.retain(|_| random.unit() < density);
    terms
}

fn states(variables: usize) -> impl Iterator<Item = State> {
    (0..1 << variables).map(move |bits| State::from_words(vec![bits], variables))
}

fn by_definition(terms: &Terms, coding: Coding, bits: u64) -> f64 {
    let value = |variable: usize| {
        if bits >> variable & 1 == 1 {
            1.0
        } else if coding == Coding::Binary {
            0.0
        } else {
            -1.0
        }
    };
    let mut sum = 0.0;
    for &(a, b, coefficient) in terms {
        sum += coefficient * value(a) * if a == b { 1.0 } else { value(b) };
    }
    sum
}

#[test]
fn no_lane_overflows_on_a_hub() {
    for weight in [1.0, 3.0, 1e6] {
        let spokes = (1..=10_000).map(|leaf| (0, leaf, if leaf == 1 { 1.0 } else { weight }));
        let model = Model::max_cut(10_001, spokes).unwrap();
        let seen = std::sync::Mutex::new(0.0_f64);
        let solution = solve(
            &model,
            &Settings { budget: Budget::Steps(100), ..Settings::default() },
            &|status| {
                *seen.lock().unwrap() = status.best.unwrap_or(0.0);
                std::ops::ControlFlow::Continue(())
            },
        );
        assert_eq!(solution.unwrap().value, 1.0 + 9999.0 * weight);
        assert!(seen.into_inner().unwrap() <= 1.0 + 9999.0 * weight);
    }
}

#[test]
fn a_planted_cut_is_found_sparse_or_dense_at_any_thread_count() {
    for (method, share) in [
        (Method::Anneal, 0.05),
        (Method::Anneal, 0.9),
        (Method::Bifurcation, 0.05),
        (Method::Bifurcation, 0.9),
    ] {
        let random = &mut Random::new(0);
        let sides = State::random(NODES, random);
        let pairs = ndarray::indices((NODES, NODES))
            .into_iter()
            .filter(|(a, b)| a < b && random.unit() < share);
        let edges: Terms = pairs
            .map(|(a, b)| (a, b, if sides.get(a) == sides.get(b) { -1.5 } else { 1.0 }))
            .collect();
        let best = edges.iter().filter(|edge| edge.2 > 0.0).count() as f64;
        let model = Model::max_cut(NODES, edges).unwrap();
        for target in [None, Some(best)] {
            let settings =
                Settings { method: Some(method), budget: Budget::Steps(600), target, seed: 1 };
            let [one, three] = [1, 3].map(|threads| {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| solve(&model, &settings, &unobserved)).unwrap()
            });
            assert_eq!((one.value, &one.state), (best, &three.state), "{method} {share}");
            assert_eq!(one.stop, if target.is_some() { Stop::Target } else { Stop::Limit });
        }
    }
}

#[test]
fn penalties_are_zero_exactly_where_the_constraints_hold() {
    let mut problem = Problem::new(6);
    problem.require("one", Constraint::one_hot(0..3), 2.0).unwrap();
    problem.require("at most one", Constraint::at_most_one(2..5), 3.0).unwrap();
    problem
        .require(
            "sum",
            Constraint::Equality { terms: vec![(1, 2.0), (4, 1.0), (5, 3.0)], total: 3.0 },
            5.0,
        )
        .unwrap();
    let model = problem.to_model().unwrap();
    for state in states(6) {
        let x: Vec<f64> = state.iter().map(f64::from).collect();
        let costs = [
            2.0 * (x[0] + x[1] + x[2] - 1.0).powi(2),
            3.0 * (x[2] * x[3] + x[2] * x[4] + x[3] * x[4]),
            5.0 * (2.0 * x[1] + x[4] + 3.0 * x[5] - 3.0).powi(2),
        ];
        let broken: Vec<&str> = ["one", "at most one", "sum"]
            .into_iter()
            .zip(costs)
            .filter(|&(_, cost)| cost > 0.0)
            .map(|(name, _)| name)
            .collect();
        assert_eq!(
            (model.value(&state), problem.broken(&state)),
            (Ok(costs.iter().sum()), Ok(broken))
        );
    }
    assert!(problem.require("outside", Constraint::one_hot([6]), 1.0).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn conversions_keep_every_value(seed: u64, variables in 1..9_usize, binary: bool, maximise: bool) {
        let (coding, sense) = (if binary { Coding::Binary } else { Coding::Bipolar }, if maximise { Sense::Maximize } else { Sense::Minimize });
        let terms = random_terms(variables, KINDS[1].0, &mut Random::new(seed));
        let model = Model::new(variables, coding, terms.clone())?.with_offset(7.0)?.with_sense(sense);
        let ((network, constant), graph) = (model.to_network()?, model.to_max_cut()?);
        let (qubo, ising, back) = (model.to_coding(Coding::Binary)?, model.to_coding(Coding::Bipolar)?, Model::from_network(&network)?);
        let cut_model = Model::max_cut(graph.nodes, graph.edges.clone())?;
        for state in states(variables) {
            let value = 7.0 + by_definition(&terms, coding, state.words()[0]);
            let sides = state.join(&"1".parse()?).slice(0..graph.nodes);
            let cut: f64 = graph.edges.iter().filter(|(a, b, _)| sides.get(*a) != sides.get(*b)).map(|edge| edge.2).sum();
            prop_assert_eq!([model.value(&state)?, qubo.value(&state)?, ising.value(&state)?], [value; 3]);
            prop_assert_eq!([constant + sense.sign() * network.energy_of(&state)?, graph.constant - sense.sign() * cut], [value; 2]);
            prop_assert_eq!((back.value(&state)?, cut_model.value(&sides)?), (network.energy_of(&state)?, cut));
        }
    }

    #[test]
    fn the_default_finds_the_optimum(seed: u64, variables in 1..=16_usize, binary: bool) {
        let coding = if binary { Coding::Binary } else { Coding::Bipolar };
        for (kind, (draw, exact)) in KINDS.into_iter().enumerate() {
            let terms = random_terms(variables, draw, &mut Random::new(seed));
            let optimum = (0..1 << variables).map(|bits| by_definition(&terms, coding, bits)).fold(f64::MAX, f64::min);
            let slack = if exact { 0.0 } else { 1e-9 * terms.iter().map(|term| term.2.abs()).sum::<f64>() };
            let solution = solve(&Model::new(variables, coding, terms)?, &Settings::default(), &unobserved)?;
            prop_assert!((solution.value - optimum).abs() <= slack, "kind {}: {} for {}", kind, solution.value, optimum);
        }
    }

    #[test]
    fn every_method_ends_in_a_local_minimum(seed: u64, variables in 1..100_usize, kind in 0..8_usize) {
        let model = Model::new(variables, Coding::Binary, random_terms(variables, KINDS[kind].0, &mut Random::new(seed)))?;
        for method in [Method::Anneal, Method::Bifurcation, Method::Descent] {
            let solution = solve(&model, &Settings { method: Some(method), budget: Budget::Steps(3), ..Settings::default() }, &unobserved)?;
            prop_assert!(model.to_network()?.0.is_stable(&solution.state)?);
        }
    }
}
