//! The energy falls while a noisy cue is repaired: `cargo run --release --example descent`.
#![expect(clippy::print_stdout, reason = "an example shows its result")]

use std::ops::ControlFlow;

use hop_dynamics::{Cue, Hebb, Patterns, Random, Settings, State, Status, trace};

fn main() -> hop_dynamics::Result<()> {
    let random = &mut Random::new(0);
    let original = State::random(60, random);
    let network = Hebb::new(Patterns::new([original.clone(), State::random(60, random)])?);
    let cue = Cue::from(original.clone()).with_noise(0.3, random)?;
    let end = trace(&network, &cue, &Settings::default(), &print_moment)?;
    println!("{}, with overlap {}", end.stop, end.state.overlap(&original)?);
    Ok(())
}

fn print_moment(status: Status<'_>) -> ControlFlow<()> {
    if let Some(now) = status.moment
        && let Some(spins) = now.spins()
    {
        println!("{:4.2}  {}  {}", now.time(), spins.state(), now.energy());
    }
    ControlFlow::Continue(())
}
