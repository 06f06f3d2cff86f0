//! How many random patterns each rule keeps stable: `cargo run --release --example rules`.
#![expect(clippy::print_stdout, reason = "an example shows its result")]

use hop_core::{Memory, Patterns, Random, Rule};

fn main() -> hop_core::Result<()> {
    let patterns = Patterns::random(60, 200, &mut Random::new(0))?;
    for rule in [Rule::Hebb, Rule::Storkey, Rule::DENSE] {
        let memory = Memory::store(patterns.clone(), rule)?;
        let stable = memory.stable().into_iter().filter(|&stable| stable).count();
        println!("{rule:8} holds {stable} of {}", patterns.count());
    }
    Ok(())
}
