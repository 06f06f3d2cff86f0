//! The start of a name recalls all of it: `cargo run --release --example names`.
#![expect(clippy::print_stdout, reason = "an example shows its result")]

use hop_memory::{Collection, Cues, Model, RecallSettings, StoreSettings, unobserved};

fn main() -> hop_memory::Result<()> {
    let names = Collection::from_words(["Curie", "Darwin", "Newton", "Noether"])?;
    let stored = Model::store(names, &StoreSettings::default(), &unobserved)?;
    if let Some(trial) = stored.report.trial {
        println!("{} rule, because {trial}", trial.rule());
    }
    for start in ["New", "?urie", "Noe"] {
        let recalled = stored.model.recall(Cues::Word(start.into()), &RecallSettings::default())?;
        for result in recalled.results {
            let word = result.word.expect("the patterns are words");
            println!("{start} → {word}, in {} sweeps", result.sweeps);
        }
    }
    Ok(())
}
