//! The energy falls while a noisy cue is repaired: `cargo run --release --example descent`.
#![expect(clippy::print_stdout, reason = "an example shows its result")]

use std::ops::ControlFlow;

use hop_core::{Cue, Hebb, Patterns, Random, State};
use hop_dynamics::{Settings, trace};

fn main() -> hop_core::Result<()> {
    let random = &mut Random::new(0);
    let original = State::random(60, random);
    let network = Hebb::new(Patterns::new([original.clone(), State::random(60, random)])?);
    let cue = Cue::from(original.clone()).with_noise(0.3, random)?;
    let end = trace(&network, &cue, &Settings::default(), &|status| {
        if let Some(now) = status.moment {
            println!("{:4.2}  {}  {}", now.time(), now.values(), now.energy());
        }
        ControlFlow::Continue(())
    })?;
    println!("{}, with overlap {}", end.stop, end.state.overlap(&original)?);
    Ok(())
}
