//! Whole processes on very large memories, files included.

use anyhow::Result;
use hop_core::{Patterns, Random};
use serde_json::json;

use crate::bench::context::Bench;
use crate::bench::inputs::save_states;

struct Job {
    neurons: usize,
    patterns: usize,
    rule: &'static str,
    /// The seconds in which to store them.
    target: f64,
}

const JOBS: [Job; 4] = [
    Job { neurons: 1024 * 1024, patterns: 100, rule: "hebb", target: 2.0 },
    Job { neurons: 1024 * 1024, patterns: 100, rule: "auto", target: 2.0 },
    Job { neurons: 1024, patterns: 50_000, rule: "auto", target: 1.0 },
    Job { neurons: 32, patterns: 1_000_000, rule: "auto", target: 5.0 },
];

pub(super) fn run(bench: &mut Bench<'_>) -> Result<()> {
    for Job { neurons, patterns, rule, target } in JOBS {
        let stored = Patterns::random(patterns, neurons, &mut Random::new(1))?;
        save_states(&bench.folder.join("patterns.npy"), stored.iter())?;
        save_states(&bench.folder.join("cues.npy"), stored.iter().take(1))?;
        let store = bench.hop.run(
            &bench.folder,
            &format!("store patterns.npy --rule {rule} -o model.hop"),
            &[],
        )?;
        let recall = bench.hop.run(
            &bench.folder,
            "recall model.hop cues.npy --noise 0.03 -o ends.npy",
            &[],
        )?;
        bench.record(json!({
            "rule": rule,
            "neurons": neurons,
            "patterns": patterns,
            "store s": store.seconds,
            "target s": target,
            "recall one s": recall.seconds,
            "overlap": recall.json["results"][0]["overlap"],
            "peak MB": store.megabytes.max(recall.megabytes),
        }));
    }
    Ok(())
}
