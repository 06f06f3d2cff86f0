//! The report of `hop store` and `hop bam store`.

use hop_core::{Patterns, Rule};
use hop_dynamics::HebbTrial;
use hop_dynamics::analysis::{Cause, diagnose};
use serde_json::json;

use crate::session::Report;
use crate::text::{count, duration, facts, some_of};

pub struct Stored {
    rule: String,
    reason: Option<HebbTrial>,
    patterns: usize,
    neurons: usize,
    x_neurons: Option<usize>,
    unstable: Vec<String>,
    /// Why some patterns are unstable, and what to use.
    advice: Option<(String, &'static str)>,
    seconds: f64,
}

impl Stored {
    fn new(rule: String, neurons: usize, labels: &[String], stable: &[bool], seconds: f64) -> Self {
        let unstable = labels
            .iter()
            .zip(stable)
            .filter(|(_, stable)| !**stable)
            .map(|(label, _)| label.clone())
            .collect();
        Self {
            rule,
            reason: None,
            patterns: labels.len(),
            neurons,
            x_neurons: None,
            unstable,
            advice: None,
            seconds,
        }
    }

    pub fn of_reals(neurons: usize, labels: &[String], stable: &[bool], seconds: f64) -> Self {
        let advice = stable
            .contains(&false)
            .then(|| ("near patterns merge at this beta".into(), "a higher --beta, or none"));
        Self { advice, ..Self::new("softmax".into(), neurons, labels, stable, seconds) }
    }

    /// Says that the patterns are pairs, with this many of their neurons in X.
    pub fn paired(self, x_neurons: usize) -> Self {
        Self { x_neurons: Some(x_neurons), ..self }
    }

    pub fn of_bits(
        patterns: &Patterns,
        rule: Rule,
        reason: Option<HebbTrial>,
        labels: &[String],
        stable: &[bool],
        seconds: f64,
    ) -> Self {
        let why = || match diagnose(patterns, rule) {
            Cause::Load { load, capacity } => {
                format!(
                    "load: {load:.3} patterns a neuron, where this rule holds about {capacity:.3} if they are random"
                )
            }
            Cause::Correlation { overlap, chance } => {
                format!(
                    "correlation: the patterns overlap by {overlap:.2}, where random ones would by {chance:.3}"
                )
            }
        };
        let remedy = if matches!(rule, Rule::Dense(_)) {
            "--rule dense with a higher --beta"
        } else {
            "--rule dense, which the default --rule auto would pick"
        };
        let advice = stable.contains(&false).then(|| (why(), remedy));
        Self {
            reason,
            advice,
            ..Self::new(rule.to_string(), patterns.neurons(), labels, stable, seconds)
        }
    }
}

impl Report for Stored {
    fn text(&self) -> String {
        let rule = self
            .reason
            .map_or(self.rule.clone(), |reason| format!("{}, because {reason}", self.rule));
        let what = match self.x_neurons {
            Some(x) => format!(
                "{} of {x} and {}",
                count(self.patterns, "pair"),
                count(self.neurons - x, "neuron")
            ),
            None => {
                format!("{} of {}", count(self.patterns, "pattern"), count(self.neurons, "neuron"))
            }
        };
        let mut rows = vec![
            ("stored", format!("{what} in {}", duration(self.seconds))),
            ("rule", rule),
            ("stable", format!("{} of {}", self.patterns - self.unstable.len(), self.patterns)),
        ];
        if let Some((why, remedy)) = &self.advice {
            rows.extend([
                ("unstable", some_of(&self.unstable)),
                ("cause", why.clone()),
                ("use", remedy.to_string()),
            ]);
        }
        facts(&rows)
    }

    fn json(&self) -> impl serde::Serialize {
        json!({
            "rule": self.rule,
            "reason": self.reason.map(|reason| reason.to_string()),
            "patterns": self.patterns,
            "neurons": self.neurons,
            "stable": self.patterns - self.unstable.len(),
            "unstable": self.unstable,
            "cause": self.advice.as_ref().map(|(why, _)| why),
            "seconds": self.seconds,
        })
    }
}
