//! How `hop store` and `hop bam store` end: they save the model, and report on it.

use std::path::Path;

use anyhow::Result;
use hop_io::ModelFile;
use hop_memory::{Diagnosis, Fork, Model, Rule, Storage, Stored};
use serde_json::json;

use super::inspect;
use crate::args::Plot;
use crate::session::{Exit, Prepared, Session};
use crate::text::{count, duration, number, some_of};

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
    let noun = if model.is_sequence() { "frame" } else { "pattern" };
    let contents = match layers.as_slice() {
        [x, y] => format!(
            "{} of {} and {}",
            count(patterns, "pair"),
            x.neurons(),
            count(y.neurons(), "neuron")
        ),
        _ => format!("{} of {}", count(patterns, noun), count(layers[0].neurons(), "neuron")),
    };
    let held = if model.is_sequence() { " lead to the next" } else { "" };
    let reason = report.reason(model);
    let mut rows = vec![
        ("stored", format!("{contents} in {}", duration(seconds))),
        ("rule", reason.as_ref().map_or(rule.to_string(), |why| format!("{rule}, because {why}"))),
        ("stable", format!("{} of {patterns}{held}", report.stable)),
    ];
    let theta = if let Storage::Rule(Rule::Covariance { theta }) = rule { theta } else { None };
    rows.extend(theta.map(|theta| ("theta", number(theta))));
    rows.extend(inspect::alterations(model.alterations()).map(|text| ("altered", text)));
    if !report.forks.is_empty() {
        let name = |fork: &Fork| format!("{} again as {}", fork.first, fork.again);
        rows.push(("twice", some_of(&report.forks.iter().map(name).collect::<Vec<_>>())));
    }
    if let Some(diagnosis) = report.diagnosis {
        rows.push(("unstable", some_of(&report.unstable)));
        rows.push(("cause", diagnosis.to_string()));
        rows.push(("use", remedy(model, diagnosis).into()));
    }
    let json = json!({
        "rule": rule.to_string(),
        "reason": reason,
        "patterns": patterns,
        "neurons": layers.iter().map(|layer| layer.neurons()).sum::<usize>(),
        "stable": report.stable,
        "unstable": report.unstable,
        "cause": report.diagnosis.map(|diagnosis| diagnosis.to_string()),
        "theta": theta,
        "sequence": model.is_sequence(),
        "forks": report.forks,
        "seconds": seconds,
    });
    session.report(&Prepared { text: String::new(), facts: rows, json })
}

/// The flags that hold the patterns which this rule loses.
fn remedy(model: &Model, diagnosis: Diagnosis) -> &'static str {
    match (diagnosis, model.rule()) {
        (Diagnosis::Forks, _) => "frames that all differ, if only in a few pixels",
        (Diagnosis::Altered, _) => "milder alterations, or fewer patterns",
        (Diagnosis::Similarity, _) => "--similarity euclidean",
        (Diagnosis::LowBeta, _) => "a higher --beta, or none",
        (Diagnosis::Threshold, _) => "another --theta or none, or --rule dense",
        (_, Some(Storage::Rule(Rule::Dense(_)))) => "--rule dense with a higher --beta",
        _ => "--rule dense, which the default --rule auto would pick",
    }
}
