//! How `hop store` and `hop bam store` end: they save the model, and report on it.

use std::path::Path;

use anyhow::Result;
use hop_io::ModelFile;
use hop_memory::{Rule, Storage, Stored};
use serde_json::json;

use super::inspect;
use crate::args::Plot;
use crate::session::{Exit, Prepared, Session};
use crate::text::{count, duration, some_of};

pub fn finish(
    stored: &Stored,
    seconds: f64,
    output: &Path,
    plot: &Plot,
    session: &Session,
) -> Result<Exit> {
    let Stored { model, report, .. } = stored;
    session.save(Some(output), |path| model.save(path));
    inspect::plot(model, plot, session)?;

    let rule = model.rule().expect("stored patterns have a rule");
    let layers = model.layers();
    let patterns = layers[0].count();
    let contents = match layers.as_slice() {
        [x, y] => format!(
            "{} of {} and {}",
            count(patterns, "pair"),
            x.neurons(),
            count(y.neurons(), "neuron")
        ),
        _ => format!("{} of {}", count(patterns, "pattern"), count(layers[0].neurons(), "neuron")),
    };
    let mut rows = vec![
        ("stored", format!("{contents} in {}", duration(seconds))),
        ("rule", report.trial.map_or(rule.to_string(), |trial| format!("{rule}, because {trial}"))),
        ("stable", format!("{} of {patterns}", report.stable)),
    ];
    if let Some(diagnosis) = report.diagnosis {
        rows.push(("unstable", some_of(&report.unstable)));
        rows.push(("cause", diagnosis.to_string()));
        rows.push(("use", remedy(rule).into()));
    }
    let json = json!({
        "rule": rule.to_string(),
        "reason": report.trial.map(|trial| trial.to_string()),
        "patterns": patterns,
        "neurons": layers.iter().map(|layer| layer.neurons()).sum::<usize>(),
        "stable": report.stable,
        "unstable": report.unstable,
        "cause": report.diagnosis.map(|diagnosis| diagnosis.to_string()),
        "seconds": seconds,
    });
    session.report(&Prepared { text: String::new(), facts: rows, json })
}

/// The flags that hold the patterns which this rule loses.
fn remedy(rule: Storage) -> &'static str {
    match rule {
        Storage::Softmax { .. } => "a higher --beta, or none",
        Storage::Rule(Rule::Dense(_)) => "--rule dense with a higher --beta",
        _ => "--rule dense, which the default --rule auto would pick",
    }
}
