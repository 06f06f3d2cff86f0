//! What several test files share.

use hop_core::{Cue, Random, Rule, State};
use proptest::test_runner::{Config, RngSeed};

/// Every rule for patterns of ±1 neurons. A new rule goes here.
pub const RULES: [Rule; 5] =
    [Rule::Hebb, Rule::Storkey, Rule::Projection, Rule::Margin, Rule::DENSE];

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Copies of one random state with 0, 1, 2 and 3 bits flipped in turn, so that many are neighbours.
pub fn close_states(count: usize, neurons: usize, random: &mut Random) -> Vec<State> {
    let centre = Cue::from(State::random(neurons, random));
    let copy = |index: usize| {
        let noise = (index % 4) as f64 / neurons as f64;
        centre.clone().with_noise(noise, random).unwrap().spins().state().clone()
    };
    (0..count).map(copy).collect()
}
