use std::ops::ControlFlow;

use hop_core::{Coding, Cue, Matrix, Memory, Network, Patterns, Random, Rule, Spins, State};
use hop_dynamics::continuous::{Activation, Circuit, Integration, Integrator, Settled, Start};
use hop_dynamics::{Budget, Settings, Stop, recall};
use ndarray::{Array1, array};
use proptest::prelude::*;

use crate::{random_matrix, seeded};

const ACTIVATIONS: [Activation; 3] = [Activation::Tanh, Activation::Logistic, Activation::Atan];

#[test]
fn example_c() {
    let weights = Matrix::new(array![[0., 1.], [1., 0.]].view(), Coding::Bipolar).unwrap();
    let circuit = Circuit::new(&weights, Activation::Atan).with_gain(1.4).unwrap();
    for integrator in [Integration::default().integrator, Integrator::Euler { step: 0.05 }] {
        let settle = |start: Array1<f64>| {
            circuit
                .settle(&start.into(), &Integration { integrator, ..Integration::default() })
                .unwrap()
        };
        for sign in [1.0, -1.0] {
            let end = settle(array![0.9, -0.2] * sign);
            assert_eq!(end.stop, Stop::FixedPoint);
            assert!(end.outputs.iter().all(|output| (output - sign * 0.572873).abs() < 1e-5));
            assert!((end.energy + 0.053010).abs() < 1e-6);
        }
        assert!(settle(array![0.5, -0.5]).outputs.iter().all(|output| output.abs() < 1e-5));
    }
}

#[test]
fn a_lone_neuron_charges_like_an_rc_circuit() {
    let weights = Matrix::new(array![[0.]].view(), Coding::Bipolar).unwrap();
    let circuit =
        Circuit::new(&weights, Activation::Tanh).with_resistance(array![2.].view()).unwrap();
    let circuit = circuit
        .with_capacitance(array![3.].view())
        .unwrap()
        .with_current(array![0.25].view())
        .unwrap();
    let end = circuit
        .settle(&array![0.].into(), &Integration { time: Some(4.0), ..Integration::default() })
        .unwrap();
    assert_eq!((end.stop, end.time), (Stop::Limit, 4.0));
    assert!((end.outputs[0].atanh() - 0.5 * (1.0 - (-4.0_f64 / 6.0).exp())).abs() < 1e-5);
}

#[test]
fn a_stiff_circuit_rests_or_fails_but_stays_finite() {
    let weights = Matrix::new(array![[-1.]].view(), Coding::Bipolar)
        .unwrap()
        .with_input(array![0.3].view())
        .unwrap();
    let end = |gain| {
        Circuit::new(&weights, Activation::Tanh)
            .with_gain(gain)
            .unwrap()
            .settle(&array![0.9].into(), &Integration::default())
            .unwrap()
    };
    assert_eq!(end(1e3).stop, Stop::FixedPoint);
    assert!((end(1e12).outputs[0] - 0.3).abs() < 1e-3 && end(1e12).energy.is_finite());
}

#[test]
fn a_rising_gain_drives_the_outputs_to_their_rails() {
    let weights = Matrix::new(array![[0., 1.], [1., 0.]].view(), Coding::Bipolar).unwrap();
    let circuit = Circuit::new(&weights, Activation::Tanh).with_gain_ramp(50.0, 30.0).unwrap();
    let end = circuit.settle(&array![0.2, 0.1].into(), &Integration::default()).unwrap();
    assert!(end.time >= 30.0 && end.outputs.iter().all(|&output| output > 0.9999));
}

#[test]
fn the_default_gain_recalls_every_pairwise_rule() {
    let random = &mut Random::new(2);
    let patterns = Patterns::random(11, 201, random).unwrap();
    for rule in [Rule::Hebb, Rule::Storkey, Rule::Projection, Rule::Margin] {
        let memory = Memory::store(patterns.clone(), rule).unwrap();
        for (activation, pattern) in ACTIVATIONS.into_iter().zip(patterns.iter()) {
            let start = Start::from_cue(
                &Cue::from(pattern.clone()).with_noise(0.15, random).unwrap(),
                activation,
            );
            let end = Circuit::for_memory(&memory, activation)
                .unwrap()
                .settle(&start, &Integration::default())
                .unwrap();
            assert_eq!((end.state, end.stop), (pattern, Stop::FixedPoint), "{rule} {activation:?}");
        }
    }
}

#[test]
fn a_clamped_output_stays_put_while_the_gain_rises() {
    let weights = Matrix::new(array![[0., 1.], [1., 0.]].view(), Coding::Bipolar).unwrap();
    let circuit = Circuit::new(&weights, Activation::Tanh).with_gain_ramp(10.0, 5.0).unwrap();
    let start = Start { outputs: array![0.3, 0.0], clamped: "10".parse().ok() };
    let end = circuit.settle(&start, &Integration::default()).unwrap();
    assert_eq!(end.outputs[0], 0.3);
    assert!((end.outputs[1] - 3.0_f64.tanh()).abs() < 1e-5);
    assert!((end.energy - circuit.energy_of(end.outputs.view(), end.time).unwrap()).abs() < 1e-9);
}

#[test]
fn a_chosen_number_of_steps_is_a_limit_and_no_failure() {
    let weights = Matrix::new(array![[0., 1.], [1., 0.]].view(), Coding::Bipolar).unwrap();
    let three = Integration { budget: Budget::Steps(3), ..Integration::default() };
    let end =
        Circuit::new(&weights, Activation::Tanh).settle(&array![0.3, 0.1].into(), &three).unwrap();
    assert_eq!((end.stop, end.steps), (Stop::Limit, 3));
}

/// Example C, with weights `weight`, and with the gain that makes it the same circuit.
fn example_c_in_units(weight: f64, resistance: f64, capacitance: Array1<f64>) -> Settled {
    let weights = array![[0., weight], [weight, 0.]];
    let weights = Matrix::new(weights.view(), Coding::Bipolar).unwrap();
    let circuit = Circuit::new(&weights, Activation::Atan)
        .with_gain(1.4 / (weight * resistance))
        .and_then(|circuit| circuit.with_resistance(array![resistance, resistance].view()))
        .and_then(|circuit| circuit.with_capacitance(capacitance.view()))
        .unwrap();
    circuit.settle(&array![0.9, -0.6].into(), &Integration::default()).unwrap()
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
        for (rule, scale) in [(Rule::Hebb, neurons as f64), (Rule::Projection, 1.0), (Rule::Storkey, 1.0)] {
            let memory = Memory::store(Patterns::random(count, neurons, random)?, rule)?;
            let mut products = vec![0.0; neurons];
            memory.network().pairwise()?.apply(&outputs.to_vec(), &mut products);
            let gaps = memory.network().weights()?.dot(&outputs) / scale - Array1::from(products);
            prop_assert!(gaps.iter().all(|gap| gap.abs() < 1e-10));
        }
    }

    #[test]
    fn the_energy_never_rises(seed: u64, neurons in 1..12_usize, gain in 0.1..50.0, activation in prop::sample::select(&ACTIVATIONS)) {
        let random = &mut Random::new(seed);
        let weights = random_matrix(neurons, true, Coding::Bipolar, random);
        let mut constants = || Array1::from_shape_simple_fn(neurons, || 0.5 + random.unit());
        let circuit = Circuit::new(&weights, activation).with_gain(gain)?.with_resistance(constants().view())?.with_capacitance(constants().view())?;
        let energies = std::sync::Mutex::new(Vec::new());
        let end = circuit.settle_observed(&(constants() - 0.5).into(), &Integration::default(), &|status| {
            energies.lock().unwrap().push(status.moment.unwrap().energy());
            ControlFlow::Continue(())
        })?;
        let energies = energies.into_inner().unwrap();
        prop_assert!(energies.is_sorted_by(|before, after| *after <= before + 1e-5), "{energies:?}");
        prop_assert_eq!(end.stop, Stop::FixedPoint);
    }

    #[test]
    fn a_strict_fixed_point_has_a_stable_point_nearby(seed: u64, neurons in 2..15_usize) {
        let random = &mut Random::new(seed);
        let weights = random_matrix(neurons, true, Coding::Bipolar, random);
        let fixed = recall(&weights, &State::random(neurons, random).into(), &Settings::default())?.state;
        prop_assume!(weights.cache(&Spins::from(fixed.clone())).iter().all(|&field| field != 0.0));
        let corner = fixed.to_array(Coding::Bipolar).mapv(f64::from);
        let end = Circuit::new(&weights, Activation::Tanh).with_gain(1e3)?.settle(&(&corner * 0.99).into(), &Integration::default())?;
        prop_assert_eq!(end.stop, Stop::FixedPoint);
        prop_assert!((end.outputs - corner).iter().all(|gap| gap.abs() < 1e-6));
    }
}
