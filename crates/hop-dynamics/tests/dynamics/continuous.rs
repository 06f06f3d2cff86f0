//! The continuous circuit.

use std::ops::ControlFlow;
use std::sync::Mutex;

use hop_dynamics::continuous::{Activation, Circuit, Integration, Integrator, Settled, Start};
use hop_dynamics::{
    Budget, Coding, Cue, Error, Matrix, Memory, Network, Patterns, Random, Rule, Settings, Spins,
    State, Status, Stop, recall,
};
use ndarray::{Array1, array};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{bipolar, random_matrix, seeded};

const ACTIVATIONS: [Activation; 3] = [Activation::Tanh, Activation::Logistic, Activation::Atan];

/// Two neurons that excite each other.
fn coupled_pair() -> Matrix {
    bipolar(array![[0., 1.], [1., 0.]])
}

fn settle(circuit: &Circuit<'_>, start: impl Into<Start>) -> Settled {
    circuit.settle(&start.into(), &Integration::default()).unwrap()
}

#[test]
fn example_c() -> Result<(), Error> {
    let weights = coupled_pair();
    let circuit = Circuit::new(&weights, Activation::Atan).with_gain(1.4)?;
    for integrator in [Integration::default().integrator, Integrator::Euler { step: 0.05 }] {
        let integration = Integration { integrator, ..Integration::default() };
        for sign in [1.0, -1.0] {
            let end = circuit.settle(&(array![0.9, -0.2] * sign).into(), &integration)?;
            assert_eq!(end.stop, Stop::FixedPoint);
            assert!(end.outputs.iter().all(|output| (output - sign * 0.572873).abs() < 1e-5));
            assert!((end.energy + 0.053010).abs() < 1e-6);
        }
        let saddle = circuit.settle(&array![0.5, -0.5].into(), &integration)?;
        assert!(saddle.outputs.iter().all(|output| output.abs() < 1e-5));
    }
    Ok(())
}

#[test]
fn a_lone_neuron_charges_like_an_rc_circuit() -> Result<(), Error> {
    let weights = bipolar(array![[0.]]);
    let circuit = Circuit::new(&weights, Activation::Tanh)
        .with_resistance(array![2.].view())?
        .with_capacitance(array![3.].view())?
        .with_current(array![0.25].view())?;
    let until_four = Integration { time: Some(4.0), ..Integration::default() };
    let end = circuit.settle(&array![0.].into(), &until_four)?;
    assert_eq!((end.stop, end.time), (Stop::Limit, 4.0));
    let expected_potential = 0.5 * (1.0 - (-4.0_f64 / 6.0).exp());
    assert!((end.outputs[0].atanh() - expected_potential).abs() < 1e-5);
    Ok(())
}

#[test]
fn a_stiff_circuit_rests_or_fails_but_stays_finite() -> Result<(), Error> {
    let weights = bipolar(array![[-1.]]).with_input(array![0.3].view())?;
    let circuit = Circuit::new(&weights, Activation::Tanh);
    assert_eq!(settle(&circuit.clone().with_gain(1e3)?, array![0.9]).stop, Stop::FixedPoint);
    let stiffest = settle(&circuit.with_gain(1e12)?, array![0.9]);
    assert!((stiffest.outputs[0] - 0.3).abs() < 1e-3);
    assert!(stiffest.energy.is_finite());
    Ok(())
}

#[test]
fn a_rising_gain_saturates_the_outputs() {
    let weights = coupled_pair();
    let circuit = Circuit::new(&weights, Activation::Tanh).with_gain_ramp(50.0, 30.0).unwrap();
    let end = settle(&circuit, array![0.2, 0.1]);
    assert!(end.time >= 30.0);
    assert!(end.outputs.iter().all(|&output| output > 0.9999));
}

#[test]
fn the_default_gain_recalls_every_pairwise_rule() -> Result<(), Error> {
    let random = &mut Random::new(2);
    let patterns = Patterns::random(11, 201, random)?;
    for rule in [Rule::Hebb, Rule::Storkey, Rule::Projection, Rule::Margin] {
        let memory = Memory::store(patterns.clone(), rule)?;
        for (activation, pattern) in ACTIVATIONS.into_iter().zip(patterns.iter()) {
            let cue = Cue::from(pattern.clone()).with_noise(0.15, random)?;
            let circuit = Circuit::for_memory(&memory, activation)?;
            let end = settle(&circuit, Start::from_cue(&cue, activation));
            assert_eq!((end.state, end.stop), (pattern, Stop::FixedPoint), "{rule} {activation:?}");
        }
    }
    Ok(())
}

#[test]
fn a_clamped_output_stays_put_while_the_gain_rises() {
    let weights = coupled_pair();
    let circuit = Circuit::new(&weights, Activation::Tanh).with_gain_ramp(10.0, 5.0).unwrap();
    let start = Start { outputs: array![0.3, 0.0], clamped: Some("10".parse().unwrap()) };
    let end = settle(&circuit, start);
    assert_eq!(end.outputs[0], 0.3);
    assert!((end.outputs[1] - 3.0_f64.tanh()).abs() < 1e-5);
    assert!((end.energy - circuit.energy_of(end.outputs.view(), end.time).unwrap()).abs() < 1e-9);
}

#[test]
fn a_chosen_number_of_steps_is_a_limit_and_no_failure() {
    let weights = coupled_pair();
    let three = Integration { budget: Budget::Steps(3), ..Integration::default() };
    let end =
        Circuit::new(&weights, Activation::Tanh).settle(&array![0.3, 0.1].into(), &three).unwrap();
    assert_eq!((end.stop, end.steps), (Stop::Limit, 3));
}

/// Example C, with weights `weight`, and with the gain that makes it the same circuit.
fn example_c_in_units(weight: f64, resistance: f64, capacitance: Array1<f64>) -> Settled {
    let weights = bipolar(array![[0., weight], [weight, 0.]]);
    let circuit = Circuit::new(&weights, Activation::Atan)
        .with_gain(1.4 / (weight * resistance))
        .and_then(|circuit| circuit.with_resistance(array![resistance, resistance].view()))
        .and_then(|circuit| circuit.with_capacitance(capacitance.view()))
        .unwrap();
    settle(&circuit, array![0.9, -0.6])
}

#[test]
fn the_units_of_r_and_c_change_only_the_clock() {
    let plain = example_c_in_units(1.0, 1.0, array![1.0, 1.0]);
    for resistance in [1e-9, 1e-3, 1.0, 1e6] {
        for capacitance in [1e-12, 1e-6, 1.0, 1e6] {
            for weight in [1.0, 1.0 / resistance] {
                let end = example_c_in_units(weight, resistance, array![capacitance, capacitance]);
                assert_eq!((end.stop, end.steps), (Stop::FixedPoint, plain.steps));
                assert!((&end.outputs - &plain.outputs).iter().all(|gap| gap.abs() < 1e-9));
                assert!((end.time / (resistance * capacitance * plain.time) - 1.0).abs() < 1e-6);
            }
        }
    }
}

#[test]
fn a_slow_neuron_beside_a_fast_one_is_not_taken_to_be_at_rest() {
    let rested = example_c_in_units(1.0, 1.0, array![1e3, 1.0]);
    assert_eq!(rested.stop, Stop::FixedPoint);
    assert!(rested.outputs.iter().all(|output| (output - 0.572873).abs() < 1e-5));

    let unfinished = example_c_in_units(1.0, 1.0, array![1e9, 1.0]);
    assert_eq!((unfinished.stop, unfinished.steps), (Stop::Limit, 100_000));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_kind_applies_its_own_matrix(seed: u64, neurons in 30..150_usize, count in 1..25_usize) {
        let random = &mut Random::new(seed);
        let outputs = Array1::from_shape_simple_fn(neurons, || random.normal());
        for rule in [Rule::Hebb, Rule::Projection, Rule::Storkey] {
            let memory = Memory::store(Patterns::random(count, neurons, random)?, rule)?;
            let mut products = vec![0.0; neurons];
            memory.network().pairwise()?.apply(&outputs.to_vec(), &mut products);
            let divisor = if rule == Rule::Hebb { neurons as f64 } else { 1.0 };
            let expected = memory.network().weights()?.dot(&outputs) / divisor;
            let gaps = expected - Array1::from(products);
            prop_assert!(gaps.iter().all(|gap| gap.abs() < 1e-10));
        }
    }

    #[test]
    fn the_energy_never_rises(
        seed: u64,
        neurons in 1..12_usize,
        gain in 0.1..50.0,
        activation in select(&ACTIVATIONS),
    ) {
        let random = &mut Random::new(seed);
        let weights = random_matrix(neurons, true, Coding::Bipolar, random);
        let mut draw_fractions = || Array1::from_shape_simple_fn(neurons, || random.unit());
        let circuit = Circuit::new(&weights, activation)
            .with_gain(gain)?
            .with_resistance((draw_fractions() + 0.5).view())?
            .with_capacitance((draw_fractions() + 0.5).view())?;
        let energies = Mutex::new(Vec::new());
        let record = |status: Status<'_>| {
            energies.lock().unwrap().push(status.moment.unwrap().energy());
            ControlFlow::Continue(())
        };
        let start = Start::from(draw_fractions());
        let end = circuit.settle_observed(&start, &Integration::default(), &record)?;
        let energies = energies.into_inner().unwrap();
        let never_rises = energies.is_sorted_by(|before, after| *after <= before + 1e-5);
        prop_assert!(never_rises, "{energies:?}");
        prop_assert_eq!(end.stop, Stop::FixedPoint);
    }

    #[test]
    fn a_strict_fixed_point_has_a_stable_point_nearby(seed: u64, neurons in 2..15_usize) {
        let random = &mut Random::new(seed);
        let weights = random_matrix(neurons, true, Coding::Bipolar, random);
        let cue = State::random(neurons, random).into();
        let fixed_point = recall(&weights, &cue, &Settings::default())?.state;
        let spins = Spins::from(fixed_point.clone());
        let cache = weights.cache(&spins);
        prop_assume!((0..neurons).all(|neuron| weights.field(&cache, &spins, neuron) != 0.0));
        let corner = fixed_point.to_array(Coding::Bipolar).mapv(f64::from);
        let circuit = Circuit::new(&weights, Activation::Tanh).with_gain(1e3)?;
        let end = settle(&circuit, &corner * 0.99);
        prop_assert_eq!(end.stop, Stop::FixedPoint);
        prop_assert!((end.outputs - corner).iter().all(|gap| gap.abs() < 1e-6));
    }
}
