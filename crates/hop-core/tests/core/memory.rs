//! Changing, checking and cancelling a memory.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use hop_core::{
    Coding, Error, Interaction, Matrix, Memory, Network, Patterns, Random, Rule, Spins, State,
    Status,
};
use ndarray::Array2;

use crate::support::close_states;

fn stable_neuron_by_neuron(network: &impl Network, state: &State) -> bool {
    let spins = Spins::from(state.clone());
    let cache = network.cache(&spins);
    let pinned = network.pinned(&cache, &spins);
    let mut free = (0..state.len()).filter(|neuron| !pinned.contains(neuron));
    free.all(|neuron| network.field(&cache, &spins, neuron) * f64::from(spins.get(neuron)) >= 0.0)
}

#[test]
fn stability_is_the_same_however_it_is_counted() {
    let states = close_states(300, 12, &mut Random::new(0));
    for rule in [Rule::Hebb, Rule::DENSE, Rule::Dense(Interaction::Exponential { beta: 1.0 })] {
        let memory = Memory::store(Patterns::new(states.clone()).unwrap(), rule).unwrap();
        for (state, stable) in states.iter().zip(memory.stable()) {
            assert_eq!(stable, stable_neuron_by_neuron(memory.network(), state), "{rule}");
            assert_eq!(Ok(stable), memory.network().is_stable(state), "{rule}");
        }
    }
}

#[test]
fn removing_a_pattern_undoes_adding_it() {
    let random = &mut Random::new(0);
    let mut memory = Memory::store(Patterns::random(3, 20, random).unwrap(), Rule::Hebb).unwrap();
    let before = memory.network().weights();
    let extra = State::random(20, random);
    memory.add([extra.clone()]).unwrap();
    assert_ne!(memory.network().weights(), before);
    assert_eq!(memory.remove(3), Ok(extra));
    assert_eq!(memory.network().weights(), before);
    assert!(matches!(memory.add([State::low(21)]), Err(Error::Size { .. })));
    assert_eq!(memory.remove(3), Err(Error::NoSuch { what: "pattern", index: 3 }));
}

#[test]
fn given_weights_must_fit_their_patterns_and_take_no_more() {
    let patterns = Patterns::new([State::low(3)]).unwrap();
    let attach = |neurons: usize, coding| {
        let weights = Matrix::new(Array2::ones((neurons, neurons)).view(), coding).unwrap();
        Memory::from_weights(patterns.clone(), weights)
    };
    assert!(matches!(attach(4, Coding::Bipolar), Err(Error::Size { expected: 3, found: 4, .. })));
    assert_eq!(attach(3, Coding::Binary).unwrap_err(), Error::NotBipolar);

    let mut memory = attach(3, Coding::Bipolar).unwrap();
    assert_eq!(memory.add([State::low(3)]), Err(Error::NoRule));
    assert_eq!(memory.stable(), [true]);
}

#[test]
fn a_fit_can_be_cancelled_after_it_has_begun() {
    let patterns = Patterns::random(30, 60, &mut Random::new(0)).unwrap();
    // Another thread could be in its own call at the moment of the third.
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for rule in [Rule::Storkey, Rule::Projection, Rule::Margin] {
        let calls = AtomicUsize::new(0);
        let cancel_at_third_call = |_: Status<'_>| match calls.fetch_add(1, Ordering::Relaxed) {
            0 | 1 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        };
        let store = || Memory::store_observed(patterns.clone(), rule, &cancel_at_third_call);
        let cancelled = one_thread.install(store);
        assert_eq!(cancelled.unwrap_err(), Error::Interrupted, "{rule}");
        assert_eq!(calls.into_inner(), 3, "{rule}");
    }
}

#[test]
fn a_stability_check_can_be_cancelled() {
    let patterns = Patterns::random(30, 60, &mut Random::new(0)).unwrap();
    let memory = Memory::store(patterns, Rule::Hebb).unwrap();
    assert_eq!(memory.stable_observed(&|_| ControlFlow::Break(())), Err(Error::Interrupted));
}
