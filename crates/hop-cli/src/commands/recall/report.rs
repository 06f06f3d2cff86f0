//! The results of a recall, as text and as JSON.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use hop_memory::{Batch, Neurons, Outcome, Recall, Stop};
use hop_plot::recall::Results;
use serde::Serialize;

use crate::session::{Job, Report, Session, Streamed};
use crate::terminal::draw_pairs;
use crate::text::{count, duration, number, table};

/// The most bits, and the most real values, that fit in a cell of the table.
const SHOWN_BITS: usize = 48;
const SHOWN_VALUES: usize = 6;

pub struct RecallReport<'a> {
    pub results: Results<'a>,
    /// Whether the end states went to a file, and so stay out of the JSON.
    pub(super) are_saved: bool,
}

#[derive(Serialize)]
struct Document<List> {
    results: List,
    seconds: f64,
}

#[derive(Serialize)]
struct Entry<'a> {
    cue: &'a str,
    stop: Stop,
    outcome: Option<Outcome>,
    nearest: Option<&'a str>,
    overlap: Option<f64>,
    energy: f64,
    sweeps: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    word: Option<&'a str>,
    #[serde(flatten)]
    values: Option<Values>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Values {
    Bits { state: Vec<i8> },
    Reals { state: Vec<f32> },
    Outputs { state: Vec<i8>, outputs: Vec<f64> },
}

impl Report for RecallReport<'_> {
    fn text(&self) -> String {
        let pictures = self.results.ends().iter().enumerate().map(|(cue, end)| {
            [
                (end.cue.clone(), self.results.cue_picture(cue)),
                (self.results.caption(end), self.results.end_picture(cue)),
            ]
        });
        let length = if self.results.batch.circuit().is_some() { "time" } else { "sweeps" };
        let mut header = vec!["cue", "stop", length, "energy"];
        if self.results.pattern_labels().is_empty() {
            header.push("state");
        } else {
            header.extend(["outcome", "nearest", "overlap"]);
        }
        let rows = table(&header, self.results.ends().iter().map(|end| self.cells(end)));
        format!("{}{rows}{}\n", draw_pairs(pictures), self.summary())
    }

    fn json(&self) -> impl Serialize {
        let results = Streamed(|| self.results.ends().iter().map(|end| self.entry(end)));
        Document { results, seconds: self.results.recalled.seconds }
    }
}

impl<'a> RecallReport<'a> {
    pub fn run(batch: Batch<'a>, session: &Session) -> Result<Self> {
        let (recalled, _) = session.watch(Job::Whole, |observer| batch.run(observer))?;
        Ok(Self { results: Results { batch, recalled }, are_saved: false })
    }
}

impl RecallReport<'_> {
    fn cells(&self, end: &Recall) -> Vec<String> {
        let stop = end.period.map_or(end.stop.to_string(), |period| format!("{period}-cycle"));
        let length = end.time.map_or(end.sweeps.to_string(), |time| format!("{time:.2}"));
        let mut cells = vec![end.cue.clone(), stop, length, number(end.energy)];
        match (end.outcome, self.results.nearest_label(end), end.overlap) {
            (Some(outcome), Some(nearest), Some(overlap)) => {
                cells.extend([outcome.to_string(), nearest.into(), format!("{overlap:.4}")]);
            }
            _ => cells.push(first_neurons(&end.state)),
        }
        cells
    }

    fn summary(&self) -> String {
        let mut tally: BTreeMap<String, usize> = BTreeMap::new();
        for end in self.results.ends() {
            let name =
                end.outcome.map_or_else(|| end.stop.to_string(), |outcome| outcome.to_string());
            *tally.entry(name).or_default() += 1;
        }
        let tally: Vec<String> =
            tally.iter().map(|(name, cues)| format!("{cues} {name}")).collect();
        let cues = count(self.results.ends().len(), "cue");
        let mut summary =
            format!("{cues} in {}: {}", duration(self.results.recalled.seconds), tally.join(", "));

        // If the cues are named after patterns, `stored` alone would hide those that ended on another.
        let labels = self.results.pattern_labels();
        let names: HashSet<&String> = labels.iter().collect();
        if self.results.ends().iter().all(|end| names.contains(&end.cue)) {
            let returned =
                self.results.ends().iter().filter(|end| end.is_own_pattern(labels)).count();
            summary += &format!("; {returned} ended on the cue's own pattern");
        }
        summary
    }

    fn entry<'a>(&'a self, end: &'a Recall) -> Entry<'a> {
        Entry {
            cue: &end.cue,
            stop: end.stop,
            outcome: end.outcome,
            nearest: self.results.nearest_label(end),
            overlap: end.overlap,
            energy: end.energy,
            sweeps: end.sweeps,
            period: end.period,
            time: end.time,
            word: end.word.as_deref(),
            values: (!self.are_saved).then(|| self.values(&end.state)),
        }
    }

    fn values(&self, neurons: &Neurons) -> Values {
        let coding = self.results.batch.answer_layer().catalog().coding;
        match neurons {
            Neurons::Bits { state, .. } => Values::Bits { state: state.to_array(coding).to_vec() },
            Neurons::Reals { values, .. } => Values::Reals { state: values.to_vec() },
            Neurons::Outputs { outputs, activation } => Values::Outputs {
                state: activation.state_of(outputs.view()).to_array(coding).to_vec(),
                outputs: outputs.to_vec(),
            },
        }
    }
}

/// As much of a state as fits in a cell.
fn first_neurons(neurons: &Neurons) -> String {
    let (text, shown) = if let Neurons::Bits { state, .. } = neurons {
        (state.to_string().chars().take(SHOWN_BITS).collect(), SHOWN_BITS)
    } else {
        let values = neurons.to_array().into_iter().take(SHOWN_VALUES);
        let values: Vec<String> = values.map(|value| format!("{value:.6}")).collect();
        (values.join(" "), SHOWN_VALUES)
    };
    if neurons.count() > shown { text + "…" } else { text }
}
