//! Discrete updates on pairwise weights, and what holds for every rule.

use hop_dynamics::{
    AnyNetwork, Budget, Coding, Cue, Hebb, HebbTrial, Interaction, Matrix, Memory, Order, Patterns,
    Random, Recall, Relaxation, Rule, Settings, State, Stop, Update, recall, recall_batch, run,
    store_auto, unobserved,
};
use ndarray::{Array1, array};
use proptest::prelude::*;
use proptest::sample::select;
use rayon::ThreadPoolBuilder;

use crate::support::{cue, partial_cue, patterns, random_matrix, seeded, watch};
use crate::textbook::{any_settings, assert_follows};

/// Every rule for patterns of ±1 neurons. A new rule goes here.
const RULES: [Rule; 6] = [
    Rule::Hebb,
    Rule::Storkey,
    Rule::Projection,
    Rule::Margin,
    Rule::DENSE,
    Rule::Dense(Interaction::Power { degree: 3 }),
];

const CODINGS: [Coding; 2] = [Coding::Binary, Coding::Bipolar];

fn assert_follows_its_matrix(network: &AnyNetwork, cue: &Cue, settings: &Settings) {
    let weights = network.weights().unwrap();
    let pairwise = network.pairwise().unwrap();
    let low = network.coding().value(false);
    let field = |spins: &[i8], neuron: usize| {
        let outputs: Array1<f64> = spins.iter().map(|&spin| f64::from(spin.max(low))).collect();
        weights.row(neuron).dot(&outputs) + pairwise.bias(neuron)
    };
    assert_follows(network, cue, settings, field);
}

#[test]
fn example_b() {
    let hebb = Hebb::new(patterns(&["1111", "0000"]));
    let weights = array![[0, 2, 2, 2], [2, 0, 2, 2], [2, 2, 0, 2], [2, 2, 2, 0]];
    assert_eq!(hebb.weights::<i16>().unwrap(), weights);
    let end = |bits, budget| {
        let settings = Settings { update: Update::Sync, budget, ..Settings::default() };
        let result = recall(&hebb, &cue(bits), &settings).unwrap();
        (result.state.to_string(), result.stop, result.period)
    };
    assert_eq!(end("1101", Budget::Auto), ("1111".into(), Stop::FixedPoint, None));
    assert_eq!(end("0001", Budget::Auto), ("0000".into(), Stop::FixedPoint, None));
    assert_eq!(end("1100", Budget::Auto), ("1100".into(), Stop::Cycle, Some(2)));
    assert_eq!(end("1100", Budget::Steps(1)), ("0011".into(), Stop::Limit, None));
}

#[test]
fn rounding_error_does_not_break_a_tie() {
    let weights = array![[0.0, 0.1, 0.2, -0.3], [0.0; 4], [0.0; 4], [0.0; 4]];
    let network = Matrix::new(weights.view(), Coding::Binary).unwrap();
    assert_eq!(recall(&network, &cue("0111"), &Settings::default()).unwrap().flips, 0);
}

#[test]
fn a_lone_neuron_is_high_as_often_as_the_logistic_law_says() {
    let budget = Budget::Steps(20_000);
    let settings = Settings { temperature: 2.0, budget, ..Settings::default() };
    for (coding, exponent) in [(Coding::Bipolar, 1.0_f64), (Coding::Binary, 0.5)] {
        let network = Matrix::new(array![[0.0]].view(), coding).unwrap();
        let network = network.with_input(array![1.0].view()).unwrap();
        let mut sweeps_high = 0.0;
        watch(&network, &cue("0"), &settings, |now| sweeps_high += now.values()[0].max(0.0));
        let expected = 1.0 / (1.0 + (-exponent).exp());
        assert!((sweeps_high / 20_000.0 - expected).abs() < 0.012);
    }
}

#[test]
fn a_long_sweep_overflows_nothing() {
    let random = &mut Random::new(0);
    let patterns = Patterns::random(3, 300_000, random).unwrap();
    let first = patterns.get(0).unwrap();
    let noisy = Cue::from(first.clone()).with_noise(0.45, random).unwrap();
    let result = recall(&Hebb::new(patterns), &noisy, &Settings::default()).unwrap();
    assert_eq!(result.state.distance(&first), Ok(0));
    assert_eq!(result.flips, 135_000);
}

/// Stores random patterns, and runs a few cues under each kind of update.
fn store_and_recall(rule: Rule, count: usize, neurons: usize) -> Vec<Recall> {
    let random = &mut Random::new(5);
    let memory = Memory::store(Patterns::random(count, neurons, random).unwrap(), rule).unwrap();
    let cues: Vec<Cue> = (0..4).map(|_| partial_cue(neurons, random)).collect();
    let mut ends = Vec::new();
    for (update, temperature) in [(Update::Async, 0.0), (Update::Sync, 0.0), (Update::Async, 0.5)] {
        let budget = Budget::Steps(3);
        let settings = Settings { update, temperature, budget, ..Settings::default() };
        ends.extend(recall_batch(memory.network(), &cues, &settings).unwrap());
    }
    ends
}

#[test]
fn the_thread_count_changes_nothing() {
    let one_thread = ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let three_threads = ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let compare = |rule, count, neurons| {
        let work = || store_and_recall(rule, count, neurons);
        assert_eq!(one_thread.install(work), three_threads.install(work), "{rule}");
    };
    for rule in RULES {
        compare(rule, 20, 90);
    }
    // This one is large enough for its kernels to split their work.
    compare(Rule::Hebb, 300, 40_000);
}

#[test]
fn auto_keeps_hebb_only_where_it_works() {
    let random = &mut Random::new(0);
    let (memory, trial) = store_auto(Patterns::random(5, 300, random).unwrap(), 0).unwrap();
    assert_eq!((memory.rule(), trial), (Rule::Hebb, HebbTrial::Passed));

    let centre = Cue::from(State::random(300, random));
    let copy = |_| centre.clone().with_noise(0.05, random).unwrap().spins().state().clone();
    let (memory, trial) = store_auto(Patterns::new((0..5).map(copy)).unwrap(), 0).unwrap();
    assert_eq!((memory.rule(), trial), (Rule::DENSE, HebbTrial::Unstable));
    assert_eq!(memory.stable(), [true; 5]);
}

#[test]
fn a_run_that_is_heated_and_cooled_sees_no_false_cycle() {
    let hebb = Hebb::new(patterns(&["111"]));
    let settings = Settings { order: Order::Cyclic, ..Settings::default() };
    let mut relaxation = Relaxation::new(&hebb, &cue("110"), &settings, 0).unwrap();
    for _ in 0..20 {
        relaxation.set_temperature(0.0);
        assert_eq!(run(&mut relaxation, Budget::Steps(9), &unobserved).stop, Stop::FixedPoint);
        relaxation.set_temperature(100.0);
        run(&mut relaxation, Budget::Steps(1), &unobserved);
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn stored_weights_agree_with_a_naive_network(
        seed: u64,
        neurons in 24..60_usize,
        count in 1..18_usize,
        settings in any_settings(),
    ) {
        let random = &mut Random::new(seed);
        for rule in RULES {
            let neurons = match rule {
                Rule::Dense(_) => continue,
                // Hebbian sweeps go by blocks, so these networks need to span several.
                Rule::Hebb => neurons * (1 + count % 11),
                _ => neurons,
            };
            let memory = Memory::store(Patterns::random(count, neurons, random)?, rule)?;
            assert_follows_its_matrix(memory.network(), &partial_cue(neurons, random), &settings);
        }
    }

    #[test]
    fn given_weights_agree_with_a_naive_network(
        seed: u64,
        neurons in 1..70_usize,
        symmetric: bool,
        coding in select(&CODINGS),
        settings in any_settings(),
    ) {
        let random = &mut Random::new(seed);
        let network = AnyNetwork::Matrix(random_matrix(neurons, symmetric, coding, random));
        assert_follows_its_matrix(&network, &partial_cue(neurons, random), &settings);
    }

    #[test]
    fn random_order_and_heat_agree_between_the_two_hebbian_forms(
        seed: u64,
        count in 1..60_usize,
        temperature in select(vec![0.0, 0.5]),
    ) {
        let random = &mut Random::new(seed);
        let hebb = Hebb::new(Patterns::random(count, 256, random)?);
        let matrix = Matrix::new(hebb.weights()?.view(), Coding::Bipolar)?;
        let cue = partial_cue(256, random);
        let budget = Budget::Steps(9);
        let settings = Settings { seed, temperature, budget, ..Settings::default() };
        // A matrix's weights are not divided by the number of neurons.
        let unscaled = Settings { temperature: 256.0 * temperature, ..settings };
        prop_assert_eq!(recall(&hebb, &cue, &settings)?, recall(&matrix, &cue, &unscaled)?);
    }

    #[test]
    fn asynchronous_energy_never_rises(seed: u64, neurons in 20..50_usize, count in 1..12_usize) {
        let random = &mut Random::new(seed);
        let patterns = Patterns::random(count, neurons, random)?;
        let mut networks = Vec::new();
        for rule in RULES {
            networks.push(Memory::store(patterns.clone(), rule)?.network().clone());
        }
        for coding in CODINGS {
            networks.push(AnyNetwork::Matrix(random_matrix(neurons, true, coding, random)));
        }
        for network in &networks {
            let cue = State::random(neurons, random).into();
            let mut energies = Vec::new();
            let end = watch(network, &cue, &Settings::default(), |now| energies.push(now.energy()));
            let never_rises = energies.is_sorted_by(|before, after| *after <= before + 1e-9);
            prop_assert!(never_rises, "{energies:?}");
            prop_assert_eq!(end.stop, Stop::FixedPoint);
        }
    }
}
