//! `hop states --sample`.

use anyhow::Result;
use hop_memory::{Model, Outcome, SampleSettings, SampledAttractor, SampledStates};
use hop_plot::recall::caption;
use hop_plot::states::sampled_figure;
use serde::Serialize;
use serde_json::{Value, json};

use crate::args::Plot;
use crate::session::{Exit, Job, Report, Session, Streamed};
use crate::text::{count, number, percent, table_of};

/// The most attractors in the table. The rest are reached too seldom to read about one by one.
const SHOWN_ATTRACTORS: usize = 20;

struct Sampled {
    sample: SampledStates,
    labels: Vec<String>,
    seconds: f64,
}

#[derive(Serialize)]
struct Document<Attractors> {
    starts: usize,
    unsettled: usize,
    attractor_count: usize,
    seconds: f64,
    attractors: Attractors,
}

pub(super) fn run(
    model: &Model,
    settings: &SampleSettings,
    plot: &Plot,
    session: &Session,
) -> Result<Exit> {
    session
        .memory_limit()
        .allow("this many starts", model.bytes_to_sample_states(settings.starts))?;
    let (sample, seconds) =
        session.watch(Job::Whole, |observer| model.sample_states(settings, observer))?;
    plot.save(session, || Ok(sampled_figure(model, &sample)));
    session.report(&Sampled { sample, labels: model.labels(), seconds })
}

impl Sampled {
    fn share(&self, starts: usize) -> f64 {
        starts as f64 / self.sample.starts as f64
    }

    fn cells(&self, SampledAttractor { count, end, .. }: &SampledAttractor) -> Vec<String> {
        let kind = match (end.period, end.outcome) {
            (Some(period), _) => format!("{period}-cycle"),
            (_, Some(outcome)) => outcome.to_string(),
            _ => end.stop.to_string(),
        };
        let is_named = end.outcome.is_some_and(|outcome| outcome != Outcome::Spurious);
        let name = if is_named { caption(end, &self.labels) } else { "-".into() };
        vec![name, kind, number(end.energy), count.to_string(), percent(self.share(*count))]
    }

    fn entry(&self, SampledAttractor { count, end, .. }: &SampledAttractor) -> Value {
        let part = |part: &hop_memory::Part| json!({ "label": self.labels[part.pattern], "weight": part.weight });
        json!({
            "states": Vec::from_iter(end.state.bits()),
            "size": end.period.unwrap_or(1),
            "basin": count,
            "share": self.share(*count),
            "energy": end.energy,
            "outcome": end.outcome,
            "nearest": end.nearest.map(|pattern| &self.labels[pattern]),
            "overlap": end.overlap,
            "parts": end.parts.iter().map(part).collect::<Vec<_>>(),
        })
    }
}

impl Report for Sampled {
    fn text(&self) -> String {
        let SampledStates { starts, unsettled, attractors, .. } = &self.sample;
        let rows = attractors.iter().map(|attractor| self.cells(attractor));
        let mut text =
            table_of(&["attractor", "kind", "energy", "starts", "share"], rows, SHOWN_ATTRACTORS);
        text += &format!(
            "{} reached {}",
            count(*starts, "start"),
            count(attractors.len(), "attractor")
        );
        let once = attractors.iter().filter(|attractor| attractor.count == 1).count();
        if once > 0 {
            text += &format!(", {once} of them only once, so there may be more");
        }
        if *unsettled > 0 {
            text += &format!("; {unsettled} did not settle");
        }
        text + "\n"
    }

    fn json(&self) -> impl Serialize {
        let SampledStates { starts, unsettled, ref attractors, .. } = self.sample;
        Document {
            starts,
            unsettled,
            attractor_count: attractors.len(),
            seconds: self.seconds,
            attractors: Streamed(|| attractors.iter().map(|attractor| self.entry(attractor))),
        }
    }
}
