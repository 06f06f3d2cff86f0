//! The results of a recall as JSON.

use hop_memory::{Neurons, Outcome, Part, Ranked, Recall, Stop};
use hop_plot::recall::Results;
use serde::Serialize;

use crate::session::Streamed;

#[derive(Serialize)]
struct Document<List> {
    results: List,
    accuracy: Option<f64>,
    seconds: f64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Entry<'a> {
    cue: &'a str,
    stop: Stop,
    outcome: Option<Outcome>,
    nearest: Option<&'a str>,
    overlap: Option<f64>,
    similarity: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mean_overlap: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parts: Vec<Named<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    top: Vec<Named<'a>>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    cued_state: Option<Vec<i8>>,
}

/// A part of a mixture, or one of the patterns that are most like a cue.
#[derive(Serialize)]
struct Named<'a> {
    label: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    similarity: Option<f64>,
    weight: Option<f64>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Values {
    Bits { state: Vec<i8> },
    Reals { state: Vec<f32> },
    Outputs { state: Vec<i8>, outputs: Vec<f64> },
}

/// End states that `are_saved` in a file are left out.
pub fn document(results: &Results<'_>, are_saved: bool) -> impl Serialize {
    let entries = move || results.ends().iter().map(move |end| entry(results, end, are_saved));
    Document {
        results: Streamed(entries),
        accuracy: results.recalled.accuracy,
        seconds: results.recalled.seconds,
        notes: results.batch.caveats().iter().map(ToString::to_string).collect(),
    }
}

fn entry<'a>(results: &'a Results<'_>, end: &'a Recall, are_saved: bool) -> Entry<'a> {
    let labels = results.pattern_labels();
    let part = |part: &Part| Named {
        label: &labels[part.pattern],
        similarity: None,
        weight: Some(part.weight),
    };
    let ranked = |ranked: &Ranked| Named {
        label: &labels[ranked.pattern],
        similarity: Some(ranked.similarity),
        weight: ranked.weight,
    };
    let cue_coding = results.batch.cue_layer().catalog().coding;
    let cued_state = end.cued_state.as_ref().filter(|_| !are_saved).and_then(Neurons::bits);
    Entry {
        cue: &end.cue,
        stop: end.stop,
        outcome: end.outcome,
        nearest: results.nearest_label(end),
        overlap: end.overlap,
        similarity: end.similarity,
        mean_overlap: end.mean_overlap,
        parts: end.parts.iter().map(part).collect(),
        top: end.top.iter().map(ranked).collect(),
        cued_state: cued_state.map(|state| state.to_array(cue_coding).to_vec()),
        energy: end.energy,
        sweeps: end.sweeps,
        period: end.period,
        time: end.time,
        word: end.word.as_deref(),
        values: (!are_saved).then(|| values(results, &end.state)),
    }
}

fn values(results: &Results<'_>, neurons: &Neurons) -> Values {
    let coding = results.batch.answer_layer().catalog().coding;
    match neurons {
        Neurons::Bits { state, .. } => Values::Bits { state: state.to_array(coding).to_vec() },
        Neurons::Reals { values, .. } => Values::Reals { state: values.to_vec() },
        Neurons::Outputs { outputs, activation } => Values::Outputs {
            state: activation.state_of(outputs.view()).to_array(coding).to_vec(),
            outputs: outputs.to_vec(),
        },
    }
}
