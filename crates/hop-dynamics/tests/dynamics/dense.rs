//! Dense memory against its energy, and patterns that are one bit apart.

use hop_dynamics::analysis::states::StateSpace;
use hop_dynamics::{
    Budget, Coding, Cue, Dense, Interaction, Memory, Patterns, Random, Rule, Settings, State, Tie,
    Update, recall, unobserved,
};
use ndarray::{Array1, Array2};
use proptest::prelude::*;

use crate::support::{cue, partial_cue, patterns, seeded, watch};
use crate::textbook::{any_settings, assert_follows};

const INTERACTIONS: [Interaction; 3] = [
    Interaction::Exponential { beta: 0.7 },
    Interaction::DEFAULT,
    Interaction::Power { degree: 4 },
];

/// `Σ F(ξ·s)` with one neuron given this spin. The energy falls as it rises.
fn sum_of_terms(
    rows: &Array2<f64>,
    interaction: Interaction,
    spins: &[i8],
    neuron: usize,
    spin: f64,
) -> f64 {
    let mut state: Array1<f64> = spins.iter().copied().map(f64::from).collect();
    state[neuron] = spin;
    let term = |overlap: f64| match interaction {
        Interaction::Exponential { beta } => (beta * overlap).exp(),
        Interaction::Power { degree } => overlap.max(0.0).powi(degree.into()),
    };
    rows.dot(&state).mapv(term).sum()
}

/// Positive if the neuron has less energy when high, and on the scale of the textbook's ties.
fn preference(rows: &Array2<f64>, interaction: Interaction, spins: &[i8], neuron: usize) -> f64 {
    let high = sum_of_terms(rows, interaction, spins, neuron, 1.0);
    let low = sum_of_terms(rows, interaction, spins, neuron, -1.0);
    1e3 * (high - low) / high.max(f64::MIN_POSITIVE)
}

/// Up to `count` random patterns, of which any two differ in at least two known neurons.
fn separate_patterns(count: usize, known: &State, random: &mut Random) -> Patterns {
    let known_differences = |a: &State, b: &State| {
        known.ones().filter(|&neuron| a.get(neuron) != b.get(neuron)).count()
    };
    let mut kept: Vec<State> = Vec::new();
    for _ in 0..count {
        let candidate = State::random(known.len(), random);
        if kept.iter().all(|other| known_differences(&candidate, other) >= 2) {
            kept.push(candidate);
        }
    }
    Patterns::new(kept).unwrap()
}

#[test]
fn patterns_one_bit_apart_are_stable() {
    let memory = Memory::store(patterns(&["00000000", "00000001", "11110000"]), Rule::DENSE);
    assert_eq!(memory.unwrap().stable(), [true; 3]);
}

#[test]
fn no_tie_rule_leads_to_a_stored_neighbour() {
    let rows = ["1111", "1110", "0111"];
    let dense = Dense::new(patterns(&rows), Interaction::DEFAULT).unwrap();
    for update in [Update::Async, Update::Sync] {
        for tie in [Tie::Keep, Tie::Low, Tie::High] {
            let settings = Settings { update, tie, ..Settings::default() };
            for row in rows {
                assert_eq!(recall(&dense, &cue(row), &settings).unwrap().flips, 0);
            }
        }
    }
}

#[test]
fn the_known_half_of_a_pattern_is_not_pulled_to_a_more_common_neighbour() {
    let rows = ["11110000", "11100000", "11100000", "11100000"];
    let dense = Dense::new(patterns(&rows), Interaction::DEFAULT).unwrap();
    let half = cue(rows[0]).with_unknown(&"00001111".parse().unwrap()).unwrap();
    for update in [Update::Async, Update::Sync] {
        let end = recall(&dense, &half, &Settings { update, ..Settings::default() }).unwrap();
        assert_eq!(end.state.to_string(), rows[0]);
    }
}

#[test]
fn heat_moves_between_neighbours_by_boltzmanns_law() {
    let dense = Dense::new(patterns(&["1", "1", "1", "0"]), Interaction::DEFAULT).unwrap();
    let high_energy = -(3.0 * 3_f64.exp() + (-3_f64).exp()).ln() / 3.0;
    let low_energy = -(3_f64.exp() + 3.0 * (-3_f64).exp()).ln() / 3.0;
    let expected = 1.0 / (1.0 + ((high_energy - low_energy) / 0.5).exp());
    let budget = Budget::Steps(20_000);
    let settings = Settings { temperature: 0.5, budget, ..Settings::default() };
    let mut sweeps_high = 0.0;
    watch(&dense, &cue("0"), &settings, |now| sweeps_high += now.values()[0].max(0.0));
    assert!((sweeps_high / 20_000.0 - expected).abs() < 0.012);
}

#[test]
fn polynomial_memory_is_found_from_the_far_side() {
    let ones = Patterns::new([State::low(100).inverse()]).unwrap();
    let dense = Dense::new(ones, Interaction::Power { degree: 3 }).unwrap();
    let settings = Settings { tie: Tie::High, ..Settings::default() };
    let end = recall(&dense, &State::low(100).into(), &settings).unwrap();
    assert_eq!(end.state.count_ones(), 100);
    assert!((end.energy + 100.0).abs() < 1e-9);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn each_neuron_takes_its_value_of_lower_energy(
        seed: u64,
        neurons in 1..130_usize,
        count in 1..30_usize,
        settings in any_settings(),
    ) {
        let random = &mut Random::new(seed);
        let cue = partial_cue(neurons, random);
        let patterns = separate_patterns(count, cue.spins().known(), random);
        let rows = patterns.to_array(Coding::Bipolar);
        for interaction in INTERACTIONS {
            let dense = Dense::new(patterns.clone(), interaction)?;
            let field = |spins: &[i8], neuron| preference(&rows, interaction, spins, neuron);
            assert_follows(&dense, &cue, &settings, field);
        }
    }

    /// So many patterns of six bits are mostly neighbours.
    #[test]
    fn crowded_patterns_rest_and_all_other_states_descend(
        seed: u64,
        count in 8..40_usize,
        settings in any_settings(),
    ) {
        let patterns = Patterns::random(count, 6, &mut Random::new(seed))?;
        let rows = patterns.to_array(Coding::Bipolar);
        let dense = Dense::new(patterns.clone(), Interaction::DEFAULT)?;
        let space = StateSpace::new(&dense, settings.update, settings.tie, &unobserved)?;
        let one_sweep = Settings { update: Update::Sync, budget: Budget::Steps(1), ..settings };
        for number in 0..64 {
            let state = space.state(number);
            let cue = Cue::from(state.clone());
            if patterns.iter().any(|pattern| pattern == state) {
                prop_assert_eq!(recall(&dense, &cue, &settings)?.flips, 0);
                prop_assert_eq!(space.transitions(number), [(number, 1.0)]);
            } else {
                let field =
                    |spins: &[i8], neuron| preference(&rows, Interaction::DEFAULT, spins, neuron);
                assert_follows(&dense, &cue, &one_sweep, field);
            }
        }
    }
}
