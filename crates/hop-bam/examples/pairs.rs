//! Noisy cues on either side recall their pairs: `cargo run --release --example pairs`.
#![expect(clippy::print_stdout, reason = "an example shows its result")]

use hop_bam::{Bam, Coding, Cue, Patterns, Random, Settings, Side};

fn main() -> hop_bam::Result<()> {
    let random = &mut Random::new(0);
    let x = Patterns::random(4, 48, random)?;
    let y = Patterns::random(4, 24, random)?;
    let (bam, why) = Bam::store_auto(x, y, Coding::Bipolar, 0)?;
    println!("{}, because {why}", bam.rule());
    for side in [Side::X, Side::Y] {
        for pattern in bam.patterns(side).iter() {
            let cue = Cue::from(pattern).with_noise(0.1, random)?;
            let end = bam.recall(side, &cue, &Settings::default())?;
            println!("from {side}: {} ↔ {}  {}", end.x, end.y, bam.classify(&end)?.outcome);
        }
    }
    Ok(())
}
