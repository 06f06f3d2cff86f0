//! The energy falls while a noisy cue is repaired: `cargo run --release --example descent`.
#![expect(clippy::print_stdout, reason = "an example shows its result")]

use hop_core::{Cue, Hebb, Patterns, Random, State};
use hop_dynamics::{Settings, trace};

fn main() -> hop_core::Result<()> {
    let random = &mut Random::new(0);
    let original = State::random(60, random);
    let network = Hebb::new(Patterns::new([original.clone(), State::random(60, random)])?);
    let cue = Cue::from(original.clone()).with_noise(0.3, random)?;
    let end = trace(&network, &cue, &Settings::default(), 0, |sweep, spins, energy| {
        println!("{sweep:4.2}  {}  {energy}", spins.state());
    })?;
    println!("{}, with overlap {}", end.stop, end.state.overlap(&original)?);
    Ok(())
}
