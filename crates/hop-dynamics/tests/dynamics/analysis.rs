//! Theory, capacity and the naming of states.

use hop_dynamics::analysis::capacity::Cell;
use hop_dynamics::analysis::theory::hebb_overlap;
use hop_dynamics::analysis::{Outcome, Score, classify};
use hop_dynamics::{Patterns, Random, Rule, Settings, State, unobserved};
use ndarray::Array1;
use proptest::prelude::*;

use crate::support::seeded;

fn is_majority(state: &State, voters: [&State; 3]) -> bool {
    (0..state.len()).all(|neuron| {
        voters.iter().filter(|voter| voter.get(neuron) == state.get(neuron)).count() >= 2
    })
}

fn is_majority_of_any_three(state: &State, voters: &[State]) -> bool {
    for first in voters {
        for second in voters {
            if voters.iter().any(|third| is_majority(state, [first, second, third])) {
                return true;
            }
        }
    }
    false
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
    assert!(hebb_overlap(0.137, 0.0) > 0.96);
    assert_eq!(hebb_overlap(0.139, 0.0), 0.0);
}

#[test]
fn rules_reach_their_known_recall() {
    let score = |rule, neurons, load, noise, temperature| {
        let settings = Settings { temperature, ..Settings::default() };
        Cell { rule, neurons, load, noise, trials: 60, settings }.measure(&unobserved).unwrap()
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
            cell.measure(&unobserved).unwrap()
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

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn outcomes_match_a_search_of_all_triples(seed: u64, count in 1..6_usize) {
        let random = &mut Random::new(seed);
        let patterns = Patterns::random(count, 7, random)?;
        let state = State::random(7, random);
        let stored: Vec<State> = patterns.iter().collect();
        let inverses: Vec<State> = stored.iter().map(State::inverse).collect();
        let expected = if stored.contains(&state) {
            Outcome::Stored
        } else if inverses.contains(&state) {
            Outcome::Inverse
        } else if is_majority_of_any_three(&state, &[stored, inverses].concat()) {
            Outcome::Mixture
        } else {
            Outcome::Spurious
        };
        prop_assert_eq!(classify(&patterns, &state)?.outcome, expected);
    }
}
