use hop_core::{
    AnyNetwork, Coding, Cue, Dense, Hebb, Interaction, Matrix, Memory, Network, Patterns, Random,
    Rule, State,
};
use hop_dynamics::{
    Budget, HebbTrial, Order, Relaxation, Settings, Stop, Tie, Update, recall, recall_batch, run,
    store_auto, trace, unobserved,
};
use ndarray::{Array1, array};
use proptest::prelude::*;

use crate::{random_matrix, seeded};

/// Runs a cue, and shows each moment to `see`.
fn watch(
    network: &impl Network,
    cue: &Cue,
    settings: &Settings,
    see: impl FnMut(&dyn hop_core::Moment) + Send,
) -> hop_core::Result<hop_dynamics::Recall> {
    let see = std::sync::Mutex::new(see);
    trace(network, cue, settings, &|status| {
        see.lock().unwrap()(status.moment.unwrap());
        std::ops::ControlFlow::Continue(())
    })
}

const RULES: [Rule; 6] = [
    Rule::Hebb,
    Rule::Storkey,
    Rule::Projection,
    Rule::Margin,
    Rule::DENSE,
    Rule::Dense(Interaction::Power { degree: 3 }),
];

fn cue(bits: &str) -> Cue {
    bits.parse::<State>().unwrap().into()
}

fn any_settings() -> impl Strategy<Value = Settings> {
    let updates = prop::sample::select(vec![Update::Async, Update::Sync]);
    let ties = prop::sample::select(vec![Tie::Keep, Tie::Low, Tie::High]);
    (updates, ties).prop_map(|(update, tie)| Settings {
        update,
        tie,
        order: Order::Cyclic,
        budget: Budget::Steps(6),
        ..Settings::default()
    })
}

fn partial_cue(neurons: usize, random: &mut Random) -> Cue {
    let mut sparse = || State::from_iter((0..neurons).map(|_| random.below(5) == 0));
    let (unknown, clamped) = (sparse(), sparse());
    Cue::from(State::random(neurons, random))
        .with_unknown(&unknown)
        .unwrap()
        .with_clamped(&clamped)
        .unwrap()
}

/// Checks every sweep of a run against the textbook loop on `field`.
fn assert_follows(
    network: &impl Network,
    cue: &Cue,
    settings: &Settings,
    field: impl Fn(&[i8], usize) -> f64 + Sync,
) {
    let mut naive: Vec<i8> = cue.spins().iter().collect();
    watch(network, cue, settings, |now| {
        let time = now.time();
        let spins = now.spins().unwrap();
        if time == 0.0 || time.fract() != 0.0 {
            return;
        }
        let old = naive.clone();
        for neuron in (0..old.len()).filter(|&neuron| !cue.clamped().get(neuron)) {
            naive[neuron] = match (
                field(if settings.update == Update::Sync { &old } else { &naive }, neuron),
                settings.tie,
            ) {
                (net, _) if net.abs() > 1e-9 => net.signum() as i8,
                (_, Tie::Keep) => naive[neuron],
                (_, tie) => {
                    if tie == Tie::High {
                        1
                    } else {
                        -1
                    }
                }
            };
        }
        if naive == old {
            naive.iter_mut().filter(|spin| **spin == 0).for_each(|spin| *spin = -1);
        }
        assert_eq!(spins.iter().collect::<Vec<_>>(), naive, "sweep {time}");
    })
    .unwrap();
}

fn assert_follows_its_matrix(network: &AnyNetwork, cue: &Cue, settings: &Settings) {
    let (weights, pairwise) = (network.weights().unwrap(), network.pairwise().unwrap());
    let floor = if network.coding() == Coding::Binary { 0 } else { -1 };
    let field = |spins: &[i8], j: usize| {
        weights
            .row(j)
            .iter()
            .zip(spins)
            .map(|(w, &spin)| w * f64::from(spin.max(floor)))
            .sum::<f64>()
            + pairwise.bias(j)
    };
    assert_follows(network, cue, settings, field);
}

#[test]
fn example_b() {
    let hebb =
        Hebb::new(Patterns::from_array(array![[1, 1, 1, 1], [-1, -1, -1, -1]].view()).unwrap());
    assert_eq!(
        hebb.weights::<i16>().unwrap(),
        array![[0, 2, 2, 2], [2, 0, 2, 2], [2, 2, 0, 2], [2, 2, 2, 0]]
    );
    let sync = Settings { update: Update::Sync, ..Settings::default() };
    let end = |bits, settings| {
        let result = recall(&hebb, &cue(bits), &settings).unwrap();
        (result.state.to_string(), result.stop, result.period)
    };
    assert_eq!(end("1101", sync), ("1111".into(), Stop::FixedPoint, None));
    assert_eq!(end("0001", sync), ("0000".into(), Stop::FixedPoint, None));
    assert_eq!(end("1100", sync), ("1100".into(), Stop::Cycle, Some(2)));
    assert_eq!(
        end("1100", Settings { budget: Budget::Steps(1), ..sync }),
        ("0011".into(), Stop::Limit, None)
    );
}

#[test]
fn rounding_error_does_not_break_a_tie() {
    let weights = array![[0.0, 0.1, 0.2, -0.3], [0.0; 4], [0.0; 4], [0.0; 4]];
    let network = Matrix::new(weights.view(), Coding::Binary).unwrap();
    assert_eq!(recall(&network, &cue("0111"), &Settings::default()).unwrap().flips, 0);
}

#[test]
fn a_lone_neuron_is_high_as_often_as_the_logistic_law_says() {
    for (coding, exponent) in [(Coding::Bipolar, 1.0_f64), (Coding::Binary, 0.5)] {
        let network = Matrix::new(array![[0.0]].view(), coding)
            .unwrap()
            .with_input(array![1.0].view())
            .unwrap();
        let settings =
            Settings { temperature: 2.0, budget: Budget::Steps(20_000), ..Settings::default() };
        let mut high = 0.0;
        watch(&network, &cue("0"), &settings, |now| high += now.values()[0].max(0.0)).unwrap();
        assert!((high / 20_000.0 - 1.0 / (1.0 + (-exponent).exp())).abs() < 0.012);
    }
}

#[test]
fn a_long_sweep_overflows_nothing() {
    let random = &mut Random::new(0);
    let patterns = Patterns::random(3, 300_000, random).unwrap();
    let first = patterns.get(0).unwrap();
    let noisy = Cue::from(first.clone()).with_noise(0.45, random).unwrap();
    let result = recall(&Hebb::new(patterns), &noisy, &Settings::default()).unwrap();
    assert_eq!((result.state == first, result.flips), (true, 135_000));
}

#[test]
fn the_thread_count_changes_nothing() {
    let run = |threads| {
        let random = &mut Random::new(5);
        let sizes = RULES.map(|rule| (rule, 20, 90)).into_iter().chain([(Rule::Hebb, 300, 40_000)]);
        let results = sizes.map(|(rule, count, neurons)| {
            let memory =
                Memory::store(Patterns::random(count, neurons, random).unwrap(), rule).unwrap();
            let cues: Vec<Cue> = (0..4).map(|_| partial_cue(neurons, random)).collect();
            [(Update::Async, 0.0), (Update::Sync, 0.0), (Update::Async, 0.5)].map(
                |(update, temperature)| {
                    recall_batch(
                        memory.network(),
                        &cues,
                        &Settings {
                            update,
                            temperature,
                            budget: Budget::Steps(3),
                            ..Settings::default()
                        },
                    )
                },
            )
        });
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| results.collect::<Vec<_>>())
    };
    assert_eq!(run(1), run(3));
}

#[test]
fn auto_keeps_hebb_only_where_it_works() {
    let random = &mut Random::new(0);
    let (memory, trial) = store_auto(Patterns::random(5, 300, random).unwrap(), 0).unwrap();
    assert_eq!((memory.rule(), trial), (Rule::Hebb, HebbTrial::Passed));

    let base = Cue::from(State::random(300, random));
    let alike =
        (0..5).map(|_| base.clone().with_noise(0.05, random).unwrap().spins().state().clone());
    let (memory, trial) = store_auto(Patterns::new(alike).unwrap(), 0).unwrap();
    assert_eq!(
        (memory.rule(), trial, memory.stable()),
        (Rule::DENSE, HebbTrial::Unstable, vec![true; 5])
    );
}

#[test]
fn dense_memory_keeps_patterns_one_bit_apart() {
    let patterns =
        Patterns::new(["00000000", "00000001", "11110000"].map(|bits| bits.parse().unwrap()))
            .unwrap();
    assert_eq!(Memory::store(patterns, Rule::DENSE).unwrap().stable(), [true; 3]);
}

#[test]
fn no_tie_rule_leads_uphill_to_a_stored_neighbour() {
    let patterns =
        Patterns::new(["1111", "1110", "0111"].map(|bits| bits.parse().unwrap())).unwrap();
    let dense = Dense::new(patterns, Interaction::DEFAULT).unwrap();
    for update in [Update::Async, Update::Sync] {
        let settings = Settings { update, tie: Tie::Low, ..Settings::default() };
        assert_eq!(recall(&dense, &cue("1111"), &settings).unwrap().flips, 0);
    }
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

#[test]
fn a_run_that_is_heated_and_cooled_sees_no_false_cycle() {
    let hebb = Hebb::new(Patterns::new(["111".parse().unwrap()]).unwrap());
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
    fn stored_weights_agree_with_a_naive_network(seed: u64, neurons in 24..60_usize, count in 1..18_usize, settings in any_settings()) {
        let random = &mut Random::new(seed);
        for rule in &RULES[..4] {
            let neurons = if *rule == Rule::Hebb { neurons * (1 + count % 11) } else { neurons };
            let memory = Memory::store(Patterns::random(count, neurons, random)?, *rule)?;
            assert_follows_its_matrix(memory.network(), &partial_cue(neurons, random), &settings);
        }
    }

    #[test]
    fn given_weights_agree_with_a_naive_network(seed: u64, neurons in 1..70_usize, binary: bool, settings in any_settings()) {
        let random = &mut Random::new(seed);
        let network = random_matrix(neurons, seed % 2 == 0, if binary { Coding::Binary } else { Coding::Bipolar }, random);
        assert_follows_its_matrix(&AnyNetwork::Matrix(network), &partial_cue(neurons, random), &settings);
    }

    #[test]
    fn dense_memory_agrees_with_its_definition(seed: u64, neurons in 1..130_usize, count in 1..30_usize, settings in any_settings()) {
        let random = &mut Random::new(seed);
        let patterns = Patterns::random(count, neurons, random)?;
        let xi = patterns.to_array::<f64>(Coding::Bipolar);
        for interaction in [Interaction::Exponential { beta: 0.7 }, Interaction::DEFAULT, Interaction::Power { degree: 4 }] {
            let sum = |spins: &[i8], neuron, spin| {
                let mut state: Array1<f64> = spins.iter().map(|&spin| f64::from(spin)).collect();
                state[neuron] = spin;
                xi.dot(&state).mapv(|z| match interaction {
                    Interaction::Exponential { beta } => (beta * z).exp(),
                    Interaction::Power { degree } => z.max(0.0).powi(degree.into()),
                }).sum()
            };
            let is_stored = |spins: &[i8], j, spin| xi.rows().into_iter().any(|xi| (0..neurons).all(|i| spins[i] == 0 || xi[i] == if i == j { spin } else { f64::from(spins[i]) }));
            let field = |spins: &[i8], j: usize| {
                let between_patterns = spins[j] != 0 && is_stored(spins, j, 1.0) && is_stored(spins, j, -1.0);
                if between_patterns { f64::from(spins[j]) } else { 1e3 * (sum(spins, j, 1.0) - sum(spins, j, -1.0)) / sum(spins, j, 1.0).max(1e-300) }
            };
            assert_follows(&Dense::new(patterns.clone(), interaction)?, &partial_cue(neurons, random), &settings, field);
        }
    }

    #[test]
    fn random_order_and_heat_agree_between_the_two_hebbian_forms(seed: u64, count in 1..60_usize, temperature in prop::sample::select(vec![0.0, 0.5])) {
        let random = &mut Random::new(seed);
        let hebb = Hebb::new(Patterns::random(count, 256, random)?);
        let matrix = Matrix::new(hebb.weights()?.view(), Coding::Bipolar)?;
        let (cue, settings) = (partial_cue(256, random), Settings { seed, temperature, budget: Budget::Steps(9), ..Settings::default() });
        prop_assert_eq!(recall(&hebb, &cue, &settings)?, recall(&matrix, &cue, &Settings { temperature: 256.0 * temperature, ..settings })?);
    }

    #[test]
    fn asynchronous_energy_never_rises(seed: u64, neurons in 20..50_usize, count in 1..12_usize) {
        let random = &mut Random::new(seed);
        let patterns = Patterns::random(count, neurons, random)?;
        let stored = RULES.map(|rule| Memory::store(patterns.clone(), rule).unwrap().network().clone());
        let given = [Coding::Binary, Coding::Bipolar].map(|coding| AnyNetwork::Matrix(random_matrix(neurons, true, coding, random)));
        for network in stored.iter().chain(&given) {
            let (cue, mut energies) = (State::random(neurons, random).into(), Vec::new());
            let end = watch(network, &cue, &Settings::default(), |now| energies.push(now.energy()))?;
            prop_assert!(energies.is_sorted_by(|before, after| *after <= before + 1e-9), "{energies:?}");
            prop_assert_eq!(end.stop, Stop::FixedPoint);
        }
    }
}
