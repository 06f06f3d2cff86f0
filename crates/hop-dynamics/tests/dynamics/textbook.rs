//! The update loop as a textbook writes it, which is the reference for every kind of network.

use hop_dynamics::{Budget, Cue, Network, Order, Settings, Tie, Update};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::watch;

/// A naive field below this size is rounding error, and so a tie.
const TIE: f64 = 1e-9;

/// Every choice of update and tie rule, in a fixed order of neurons.
pub fn any_settings() -> impl Strategy<Value = Settings> {
    let updates = select(vec![Update::Async, Update::Sync]);
    let ties = select(vec![Tie::Keep, Tie::Low, Tie::High]);
    (updates, ties).prop_map(|(update, tie)| Settings {
        update,
        tie,
        order: Order::Cyclic,
        budget: Budget::Steps(6),
        ..Settings::default()
    })
}

/// Checks every sweep of a run against the textbook loop on `field`.
pub fn assert_follows(
    network: &impl Network,
    cue: &Cue,
    settings: &Settings,
    field: impl Fn(&[i8], usize) -> f64 + Sync,
) {
    let mut expected: Vec<i8> = cue.spins().iter().collect();
    watch(network, cue, settings, |now| {
        let ends_a_sweep = now.time() > 0.0 && now.time().fract() == 0.0;
        if ends_a_sweep {
            expected = sweep(&expected, cue, settings, &field);
            let found: Vec<i8> = now.spins().unwrap().iter().collect();
            assert_eq!(found, expected, "sweep {}", now.time());
        }
    });
}

fn sweep(
    old: &[i8],
    cue: &Cue,
    settings: &Settings,
    field: impl Fn(&[i8], usize) -> f64,
) -> Vec<i8> {
    let mut spins = old.to_vec();
    for neuron in cue.clamped().inverse().ones() {
        let seen = if settings.update == Update::Sync { old } else { &spins };
        let net_input = field(seen, neuron);
        spins[neuron] = match settings.tie {
            _ if net_input.abs() > TIE => net_input.signum() as i8,
            Tie::Keep => spins[neuron],
            Tie::Low => -1,
            Tie::High => 1,
        };
    }
    if spins == old {
        // Neurons that are still unknown at rest end low.
        return spins.into_iter().map(|spin| if spin == 0 { -1 } else { spin }).collect();
    }
    spins
}
