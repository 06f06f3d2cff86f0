use std::collections::BTreeSet;

use hop_core::{Coding, Matrix, Patterns, Random, Rule, SoftmaxMemory, State};
use hop_dynamics::analysis::capacity::Cell;
use hop_dynamics::analysis::states::StateSpace;
use hop_dynamics::analysis::theory::hebb_overlap;
use hop_dynamics::analysis::{Outcome, Score, classify};
use hop_dynamics::{Budget, Settings, Tie, Update, softmax};
use ndarray::{Array1, array};
use proptest::prelude::*;

use crate::{random_matrix, seeded};

#[test]
fn example_a() {
    let weights = array![[0., 1., 2.], [1., 0., -3.], [2., -3., 0.]];
    let network = Matrix::new(weights.view(), Coding::Binary)
        .unwrap()
        .with_thresholds(array![-5., 0., 3.].view())
        .unwrap();
    // The state that each of the three neurons leads to, in rising order.
    let mut table = [
        [0b000, 0b000, 0b100],
        [0b000, 0b001, 0b101],
        [0b000, 0b010, 0b110],
        [0b001, 0b010, 0b111],
        [0b100, 0b100, 0b110],
        [0b100, 0b101, 0b101],
        [0b110, 0b110, 0b110],
        [0b101, 0b110, 0b111],
    ];
    for tie in [Tie::Low, Tie::Keep] {
        let space = StateSpace::new(&network, Update::Async, tie, &hop_core::unobserved).unwrap();
        assert_eq!(space.energies(), [0., 3., 0., 6., -5., -4., -6., -2.]);
        for (state, expected) in (0..).zip(table) {
            let mut thirds: Vec<u32> = space
                .transitions(state)
                .into_iter()
                .flat_map(|(to, p)| vec![to; (3.0 * p) as usize])
                .collect();
            thirds.sort();
            assert_eq!(thirds, expected, "{state:03b}");
        }
        let census = space.attractors(&hop_core::unobserved).unwrap();
        assert_eq!(
            (census.count, &census.attractors[0].states, census.attractors[0].basin),
            (1, &vec![0b110], 8)
        );
        table[0b010] = [0b010, 0b010, 0b110];
    }
}

#[test]
fn theory_gives_the_published_figures() {
    for (load, temperature, overlap) in [
        (0.10, 0.0, 0.9980),
        (0.12, 0.0, 0.9932),
        (0.0, 0.5, 0.9575),
        (0.0, 0.8, 0.7104),
        (0.0, 1.05, 0.0),
    ] {
        assert!((hebb_overlap(load, temperature) - overlap).abs() < 1e-4, "{load} {temperature}");
    }
    assert!(hebb_overlap(0.137, 0.0) > 0.96 && hebb_overlap(0.139, 0.0) == 0.0);
}

#[test]
fn rules_reach_their_known_recall() {
    let score = |rule, neurons, load, noise, temperature| {
        let settings = Settings { temperature, ..Settings::default() };
        Cell { rule, neurons, load, noise, trials: 60, settings }
            .measure(&hop_core::unobserved)
            .unwrap()
    };
    assert_eq!(score(Rule::Hebb, 256, 0.3, 0.1, 0.0).exact, 0.0);
    assert!(score(Rule::Storkey, 256, 0.3, 0.1, 0.0).exact > 0.85);
    assert!(score(Rule::Projection, 256, 0.3, 0.1, 0.0).exact > 0.95);
    assert!(score(Rule::Margin, 256, 0.5, 0.1, 0.0).exact > 0.8);
    assert!((score(Rule::Hebb, 2048, 0.1, 0.0, 0.0).mean_overlap - 0.998).abs() < 0.002);
    assert!((score(Rule::Hebb, 1024, 0.0, 0.0, 0.5).mean_overlap - 0.9575).abs() < 0.01);
}

#[test]
fn capacity_intervals_cover_the_truth_and_are_not_needlessly_wide() {
    const RUNS: u64 = 300;
    for (load, trials) in [(0.15, 100), (0.15, 20), (0.2, 20)] {
        let measure = |seed| {
            let settings = Settings { seed, ..Settings::default() };
            let cell = Cell { rule: Rule::Hebb, neurons: 100, load, noise: 0.0, trials, settings };
            cell.measure(&hop_core::unobserved).unwrap()
        };
        let scores: Vec<Score> = (0..RUNS).map(measure).collect();
        let column = |value: fn(&Score) -> f64| scores.iter().map(value).collect::<Array1<f64>>();
        for (means, errors) in [
            (column(|score| score.mean_overlap), column(|score| score.overlap_error)),
            (column(|score| score.exact), column(|score| score.exact_error)),
        ] {
            let truth = means.mean().unwrap();
            let misses = (&means - truth).abs() - 1.96 * &errors;
            let covered = misses.iter().filter(|&&miss| miss <= 0.0).count() as u64;
            assert!(10 * covered >= 9 * RUNS, "{covered} at load {load}, {trials} trials");
            assert!(errors.mean().unwrap() < 2.0 * means.std(1.0));
        }
    }
}

#[test]
fn softmax_scores_by_distance_and_not_by_brightness() {
    let memory = SoftmaxMemory::new(array![[0.1, 0.2, 0.1, 0.3], [0.9, 1.0, 0.9, 0.8]]).unwrap();
    let cue = array![0.15, 0.2, f32::NAN, f32::NAN];
    let end = |memory, clamp| {
        softmax::retrieve(memory, cue.view(), clamp, Budget::Steps(50), &hop_core::unobserved)
            .unwrap()
    };
    assert_eq!(
        (end(&memory, false).state, end(&memory, false).outcome),
        (array![0.1, 0.2, 0.1, 0.3], Outcome::Stored)
    );
    assert_eq!(end(&memory, true).state, array![0.15, 0.2, 0.1, 0.3]);
    assert_eq!(softmax::stable(&memory.clone().with_beta(0.01).unwrap()), [false; 2]);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn attractors_and_basins_match_a_plain_search(seed: u64, neurons in 1..9_usize, symmetric: bool, sync: bool) {
        let network = random_matrix(neurons, symmetric, Coding::Bipolar, &mut Random::new(seed));
        let space = StateSpace::new(&network, if sync { Update::Sync } else { Update::Async }, Tie::Keep, &hop_core::unobserved)?;
        let reach: Vec<BTreeSet<u32>> = (0..1 << neurons).map(|start| {
            let (mut seen, mut stack) = (BTreeSet::from([start]), vec![start]);
            while let Some(state) = stack.pop() {
                stack.extend(space.transitions(state).into_iter().map(|(to, _)| to).filter(|&to| seen.insert(to)));
            }
            seen
        }).collect();
        let closed = reach.iter().filter(|set| set.iter().all(|&state| reach[state as usize] == **set));
        let expected: BTreeSet<_> = closed.map(|set| (set.clone(), reach.iter().filter(|from| from.is_superset(set)).count() as u64)).collect();
        let census = space.attractors(&hop_core::unobserved).unwrap();
        prop_assert_eq!(census.count, expected.len());
        prop_assert_eq!(census.attractors.into_iter().map(|found| (found.states.into_iter().collect(), found.basin)).collect::<BTreeSet<_>>(), expected);
    }

    #[test]
    fn outcomes_match_a_search_of_all_triples(seed: u64, count in 1..6_usize) {
        let random = &mut Random::new(seed);
        let (patterns, state) = (Patterns::random(count, 7, random)?, State::random(7, random));
        let signed: Vec<State> = patterns.iter().flat_map(|pattern| [pattern.inverse(), pattern]).collect();
        let is_majority = |a: &State, b: &State, c: &State| (0..7).all(|i| [a, b, c].iter().filter(|p| p.get(i) == state.get(i)).count() >= 2);
        let expected = if patterns.iter().any(|pattern| pattern == state) {
            Outcome::Stored
        } else if signed.contains(&state) {
            Outcome::Inverse
        } else if signed.iter().any(|a| signed.iter().any(|b| signed.iter().any(|c| is_majority(a, b, c)))) {
            Outcome::Mixture
        } else {
            Outcome::Spurious
        };
        prop_assert_eq!(classify(&patterns, &state)?.outcome, expected);
    }
}
