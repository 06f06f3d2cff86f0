//! The shortcuts that large memories take, against the plain way to the same answer.

use std::cmp::Ordering;

use hop_dynamics::analysis::states::StateSpace;
use hop_dynamics::analysis::{classify, classify_batch};
use hop_dynamics::{
    Budget, Coding, Cue, Dense, Hebb, HebbTrial, Interaction, Memory, Network, Order, Patterns,
    Random, Rule, Settings, Spins, State, Tie, Update, recall, recall_batch, store_auto,
    unobserved,
};
use ndarray::{Array1, Array2};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{partial_cue, seeded};
use crate::textbook::any_settings;

fn any_interaction() -> impl Strategy<Value = Interaction> {
    let exponential = |beta| Interaction::Exponential { beta };
    let power = |degree| Interaction::Power { degree };
    prop_oneof![
        select(vec![0.01, 0.4, 3.0, 100.0]).prop_map(exponential),
        select(vec![2, 3, 4, 5, 9, 60]).prop_map(power),
    ]
}

/// A network that gives only another's fields, so that every update takes the plain way.
struct FieldsOnly<F> {
    neurons: usize,
    thermal_gain: f64,
    field: F,
}

impl<F: Fn(&Spins, usize) -> f64 + Sync> Network for FieldsOnly<F> {
    type Cache = ();

    fn neurons(&self) -> usize {
        self.neurons
    }

    fn cache(&self, _: &Spins) {}

    fn field(&self, (): &(), spins: &Spins, neuron: usize) -> f64 {
        (self.field)(spins, neuron)
    }

    fn shift(&self, (): &mut (), _: &Spins, _: usize, _: i8) {}

    fn energy(&self, (): &(), _: &Spins) -> f64 {
        0.0
    }

    fn thermal_gain(&self) -> f64 {
        self.thermal_gain
    }
}

fn vector(spins: &Spins) -> Array1<f64> {
    spins.iter().map(f64::from).collect()
}

/// Which way a neuron of a dense memory goes, from every term.
fn dense_sign(
    rows: &Array2<f64>,
    interaction: Interaction,
    spins: &Spins,
    neuron: usize,
) -> Ordering {
    let mut others = vector(spins);
    others[neuron] = 0.0;
    let overlaps = rows.dot(&others);
    let top = overlaps.fold(f64::MIN, |top, &overlap| top.max(overlap + 1.0));
    let term = |overlap: f64| match interaction {
        Interaction::Exponential { beta } => (beta * (overlap - top)).exp(),
        Interaction::Power { degree } => (overlap.max(0.0) / top.max(1.0)).powi(degree.into()),
    };
    let high = (&overlaps + &rows.column(neuron)).mapv(term).sum();
    let low = (&overlaps - &rows.column(neuron)).mapv(term).sum();
    if (high - low).abs() <= 1e-12 * high { Ordering::Equal } else { high.total_cmp(&low) }
}

/// Random patterns, near neighbours of them, and runs of copies of either.
fn clustered(count: usize, neurons: usize, random: &mut Random) -> Patterns {
    let mut states = vec![State::random(neurons, random)];
    while states.len() < count {
        let mut state = states[random.below(states.len())].clone();
        for _ in 0..random.below(4) {
            let neuron = random.below(neurons);
            state.set(neuron, !state.get(neuron));
        }
        match random.below(100) {
            0 => states.extend(vec![state; random.below(500)]),
            1..50 => states.push(state),
            _ => states.push(State::random(neurons, random)),
        }
    }
    Patterns::new(states).unwrap()
}

#[test]
fn heat_in_a_large_layer_does_not_depend_on_threads() {
    let random = &mut Random::new(1);
    let hebb = Hebb::new(Patterns::random(1, 100_000, random).unwrap());
    let pattern = hebb.patterns().get(0).unwrap();
    let budget = Budget::Steps(1);
    let settings =
        Settings { update: Update::Sync, temperature: 1.0, budget, ..Settings::default() };
    let [alone, shared] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| recall(&hebb, &pattern.clone().into(), &settings).unwrap())
    });
    assert_eq!(alone, shared);
    assert!((alone.state.overlap(&pattern).unwrap() - 1_f64.tanh()).abs() < 0.01);
}

#[test]
fn fields_too_large_for_single_precision_keep_their_ties() {
    // The first neuron is high in half the patterns, and the others in all. So its field is zero.
    let high = State::low(4099).inverse();
    let mut first_low = high.clone();
    first_low.set(0, false);
    let hebb =
        Hebb::new(Patterns::new([high.clone(), first_low].into_iter().cycle().take(8202)).unwrap());
    for update in [Update::Async, Update::Sync] {
        for (tie, flips) in [(Tie::Keep, 0), (Tie::Low, 1)] {
            let settings = Settings { update, tie, order: Order::Cyclic, ..Settings::default() };
            assert_eq!(recall(&hebb, &high.clone().into(), &settings).unwrap().flips, flips);
        }
    }
}

/// The loads run from a decisive leader, through rounded crosstalk, to a lead that is unclear.
#[test]
fn a_leading_pattern_or_inverse_gives_the_signs_of_the_true_fields() {
    let random = &mut Random::new(0);
    for count in [2, 20, 40, 100, 180, 400] {
        let hebb = Hebb::new(Patterns::random(count, 2000, random).unwrap());
        let rows = hebb.patterns().to_array::<f64>(Coding::Bipolar);
        let pattern = hebb.patterns().get(1).unwrap();
        for (state, noise) in [(pattern.clone(), 0.0), (pattern.inverse(), 0.1), (pattern, 0.3)] {
            let cue = Cue::from(state).with_noise(noise, random).unwrap();
            let spins = vector(cue.spins());
            let fields = rows.dot(&spins).dot(&rows) - count as f64 * &spins;
            let found = hebb.survey(&mut hebb.cache(cue.spins()), cue.spins(), 70..1990).unwrap();
            assert_eq!(found, hop_core::Signs::of(&fields.to_vec()[70..1990]), "{count} patterns");
        }
    }
}

#[test]
fn cues_that_share_passes_over_many_patterns_end_as_they_do_alone() {
    let random = &mut Random::new(0);
    let hebb = Hebb::new(Patterns::random(300, 8000, random).unwrap());
    assert!(hebb.batch_size() > 1);
    let noisy = |pattern| Cue::from(pattern).with_noise(0.2, random).unwrap();
    let mut cues: Vec<Cue> = hebb.patterns().iter().step_by(29).map(noisy).collect();
    cues.push(
        Cue::from(hebb.patterns().get(299).unwrap())
            .with_unknown(&State::random(8000, random))
            .unwrap(),
    );
    for update in [Update::Async, Update::Sync] {
        let settings = Settings { update, order: Order::Cyclic, ..Settings::default() };
        for (cue, end) in cues.iter().zip(recall_batch(&hebb, &cues, &settings).unwrap()) {
            assert_eq!(recall(&hebb, cue, &settings).unwrap(), end);
        }
    }
}

#[test]
fn the_trial_passes_many_copies_of_a_few_patterns() {
    let few: Vec<State> = Patterns::random(3, 200, &mut Random::new(1)).unwrap().iter().collect();
    let patterns = Patterns::new(few.into_iter().cycle().take(30_000)).unwrap();
    assert_eq!(store_auto(patterns, 0).unwrap().1, HebbTrial::Passed);
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn hebbs_estimates_change_no_run(
        seed: u64,
        neurons in 1..700_usize,
        count in 1..70_usize,
        settings in any_settings(),
        order in select(vec![Order::Cyclic, Order::Random]),
        temperature in select(vec![0.0, 0.0, 1e-60, 0.3, 1.5, 1e60]),
    ) {
        let random = &mut Random::new(seed);
        let hebb = Hebb::new(Patterns::random(count, neurons, random)?);
        let weights = hebb.weights::<f64>()?;
        let field = |spins: &Spins, neuron| weights.row(neuron).dot(&vector(spins));
        let plain = FieldsOnly { neurons, thermal_gain: hebb.thermal_gain(), field };
        let settings = Settings { order, temperature, seed, ..settings };
        let noisy = Cue::from(hebb.patterns().get(0).unwrap()).with_noise(0.2, random)?;
        for cue in [partial_cue(neurons, random), noisy] {
            let found = recall(&hebb, &cue, &settings)?;
            let expected = recall(&plain, &cue, &settings)?;
            prop_assert_eq!((found.state, found.flips), (expected.state, expected.flips));
        }
    }

    #[test]
    fn snapshots_change_no_hot_run(
        seed: u64,
        neurons in 50..400_usize,
        count in 1..40_usize,
        rule in select(vec![Rule::Projection, Rule::Storkey]),
        temperature in select(vec![1e-3, 0.3, 1.5, 1e60]),
    ) {
        let random = &mut Random::new(seed);
        let patterns = Patterns::random(count, neurons, random)?;
        let memory = Memory::store(patterns, rule)?;
        let network = memory.network();
        let weights = network.weights()?;
        let field = |spins: &Spins, neuron| weights.row(neuron).dot(&vector(spins));
        let plain = FieldsOnly { neurons, thermal_gain: network.thermal_gain(), field };
        let budget = Budget::Steps(5);
        let settings =
            Settings { update: Update::Sync, temperature, seed, budget, ..Settings::default() };
        let cue = partial_cue(neurons, random);
        let found = recall(network, &cue, &settings)?;
        let expected = recall(&plain, &cue, &settings)?;
        prop_assert_eq!((found.state, found.flips), (expected.state, expected.flips));
    }

    #[test]
    fn a_crowd_of_dense_patterns_gives_the_signs_of_its_terms(
        seed: u64,
        neurons in prop_oneof![3 => 1..50_usize, 1 => 60..90_usize],
        count in 20..300_usize,
        interaction in any_interaction(),
    ) {
        let random = &mut Random::new(seed);
        let dense = Dense::new(Patterns::random(count, neurons, random)?, interaction)?;
        let rows = dense.patterns().to_array(Coding::Bipolar);
        let mut spins = partial_cue(neurons, random).spins().clone();
        let mut cache = dense.cache(&spins);
        for neuron in (0..neurons).cycle().take(3 * neurons) {
            let sign = dense_sign(&rows, interaction, &spins, neuron);
            prop_assert_eq!(dense.sign(&cache, &spins, neuron), sign);
            let old = spins.get(neuron);
            spins.set(neuron, sign.is_gt());
            if spins.get(neuron) != old {
                dense.shift(&mut cache, &spins, neuron, old);
            }
        }
    }

    #[test]
    fn a_sieved_batch_ends_as_its_cues_do_alone(
        seed: u64,
        neurons in 60..700_usize,
        settings in any_settings(),
        interaction in select(vec![Interaction::DEFAULT, Interaction::Power { degree: 200 }]),
    ) {
        let random = &mut Random::new(seed);
        let dense = Dense::new(clustered(1500, neurons, random), interaction)?;
        let mut cues = vec![partial_cue(neurons, random), Cue::unknown(neurons)];
        for pattern in dense.patterns().iter().step_by(100) {
            cues.push(Cue::from(pattern).with_noise(random.unit() / 3.0, random)?);
        }
        let ends = recall_batch(&dense, &cues, &settings)?;
        for (cue, end) in cues.iter().zip(&ends) {
            prop_assert_eq!(&recall(&dense, cue, &settings)?, end);
        }

        let states: Vec<State> = ends.into_iter().map(|end| end.state).collect();
        let classes = classify_batch(dense.patterns(), &states, &unobserved)?;
        for (state, class) in states.iter().zip(classes) {
            prop_assert_eq!(class, classify(dense.patterns(), state)?);
        }
    }

    #[test]
    fn patterns_are_stable_together_as_they_are_alone(
        seed: u64,
        neurons in prop_oneof![1..30_usize, 30..400_usize],
        count in 1..400_usize,
        interaction in any_interaction(),
    ) {
        let patterns = clustered(count, neurons, &mut Random::new(seed));
        for rule in [Rule::Hebb, Rule::DENSE, Rule::Dense(interaction)] {
            let memory = Memory::store(patterns.clone(), rule)?;
            let alone = patterns.iter().map(|pattern| memory.network().is_stable(&pattern).unwrap());
            prop_assert_eq!(memory.stable(), alone.collect::<Vec<_>>());
        }
    }

    #[test]
    fn listed_states_move_as_single_runs_do(
        seed: u64,
        neurons in 1..12_usize,
        count in 1..600_usize,
        tie in select(vec![Tie::Keep, Tie::Low, Tie::High]),
        interaction in any_interaction(),
    ) {
        let patterns = Patterns::random(count, neurons, &mut Random::new(seed))?;
        let settings = Settings { update: Update::Sync, tie, budget: Budget::Steps(1), ..Settings::default() };
        for rule in [Rule::Hebb, Rule::Dense(interaction)] {
            let memory = Memory::store(patterns.clone(), rule)?;
            let space = StateSpace::new(memory.network(), Update::Sync, tie, &unobserved)?;
            for (number, energy) in (0..).zip(space.energies()).step_by(7) {
                let state = space.state(number);
                prop_assert!((memory.network().energy_of(&state)? - energy).abs() < 1e-9);
                let next = recall(memory.network(), &state.into(), &settings)?.state;
                prop_assert_eq!(space.state(space.transitions(number)[0].0), next);
            }
        }
    }
}
