//! The report of a recall, and its text.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use hop_memory::{Batch, Coding, Neurons, Recall};
use hop_plot::recall::Results;
use serde::Serialize;

use super::json;
use crate::session::{Fact, Job, Report, Session};
use crate::terminal::draw_pairs;
use crate::text::{count, duration, number, percent, table};

/// The most bits, and the most real values, that fit in a cell of the table.
const SHOWN_BITS: usize = 48;
const SHOWN_VALUES: usize = 6;

/// The most steps of a sequence that are named, so that they fit on about a line.
const NAMED_STEPS: usize = 24;

pub struct RecallReport<'a> {
    pub results: Results<'a>,
    /// Whether the end states went to a file, and so stay out of the JSON.
    pub(super) are_saved: bool,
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
        let extras = self.extra_columns();
        header.extend(extras.iter().map(|column| column.name));
        let cells = |end| {
            let extras = extras.iter().map(|column| (column.cell)(self, end));
            self.cells(end).into_iter().chain(extras).collect()
        };
        let rows = table(&header, self.results.ends().iter().map(cells));
        format!(
            "{}{rows}{}{}{}\n",
            draw_pairs(pictures),
            self.top_table(),
            self.order(),
            self.summary()
        )
    }

    fn facts(&self) -> Vec<Fact> {
        self.results.batch.caveats().iter().map(|caveat| ("note", caveat.to_string())).collect()
    }

    fn json(&self) -> impl Serialize {
        json::document(&self.results, self.are_saved)
    }
}

impl<'a> RecallReport<'a> {
    pub fn run(batch: Batch<'a>, session: &Session) -> Result<Self> {
        let (recalled, _) = session.watch(Job::Whole, |observer| batch.run(observer))?;
        Ok(Self { results: Results { batch, recalled }, are_saved: false })
    }
}

/// A column that only some recalls have.
struct Column<'a> {
    name: &'static str,
    cell: fn(&RecallReport<'a>, &Recall) -> String,
}

impl<'a> RecallReport<'a> {
    fn extra_columns(&self) -> Vec<Column<'a>> {
        let ends = self.results.ends();
        let mut columns = Vec::new();
        if self.results.batch.cue_layer().is_real() {
            let cell = |_: &Self, end: &Recall| end.similarity.map_or("-".into(), number);
            columns.push(Column { name: "similarity", cell });
        }
        if ends.iter().any(|end| end.mean_overlap.is_some()) {
            let cell = |_: &Self, end: &Recall| decimals(end.mean_overlap);
            columns.push(Column { name: "time average", cell });
        }
        if ends.iter().any(|end| !end.parts.is_empty()) {
            let cell = |report: &Self, end: &Recall| {
                if end.parts.is_empty() { String::new() } else { report.results.caption(end) }
            };
            columns.push(Column { name: "parts", cell });
        }
        columns
    }
}

fn decimals(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.4}"))
}

impl RecallReport<'_> {
    fn top_table(&self) -> String {
        let labels = self.results.pattern_labels();
        let mut rows = Vec::new();
        for end in self.results.ends() {
            rows.extend(end.top.iter().map(|ranked| {
                let label = labels[ranked.pattern].clone();
                vec![end.cue.clone(), label, number(ranked.similarity), decimals(ranked.weight)]
            }));
        }
        if rows.is_empty() {
            return String::new();
        }
        format!("\n{}\n", table(&["cue", "top", "similarity", "weight"], rows.into_iter()))
    }

    /// The frames that the first cue of a sequence went through.
    fn order(&self) -> String {
        if !self.results.batch.is_sequence() {
            return String::new();
        }
        let labels = self.results.pattern_labels();
        let mut names: Vec<&str> = Vec::new();
        self.results.replay(0, |now| match names.len() {
            ..NAMED_STEPS => names.push(&labels[now.nearest()[0].pattern]),
            NAMED_STEPS => names.push("…"),
            _ => {}
        });
        format!("nearest frames: {}\n", hop_io::printable(&names.join(" → ")))
    }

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
        let are_named = self.results.ends().iter().all(|end| names.contains(&end.cue));
        let mut own_share = None;
        if are_named && !self.results.batch.is_sequence() {
            let returned =
                self.results.ends().iter().filter(|end| end.is_own_pattern(labels)).count();
            summary += &format!("; {returned} ended on the cue's own pattern");
            own_share = Some(returned as f64 / self.results.ends().len() as f64);
        }
        // With a label for each pattern, an accuracy that is that same share adds nothing.
        let has_classes = names.len() < labels.len();
        let accuracy = self.results.recalled.accuracy;
        if let Some(accuracy) = accuracy.filter(|_| has_classes || accuracy != own_share) {
            summary += &format!("; accuracy {}", percent(accuracy));
        }
        summary
    }
}

/// As much of a state as fits in a cell.
fn first_neurons(neurons: &Neurons) -> String {
    let (text, shown) = if let Neurons::Bits { state, coding, .. } = neurons {
        let [low, high] = if *coding == Coding::Bipolar { ['-', '+'] } else { ['0', '1'] };
        let symbols = state.iter().map(|is_high| if is_high { high } else { low });
        (symbols.take(SHOWN_BITS).collect(), SHOWN_BITS)
    } else {
        let values = neurons.to_array().into_iter().take(SHOWN_VALUES);
        let values: Vec<String> = values.map(|value| format!("{value:.6}")).collect();
        (values.join(" "), SHOWN_VALUES)
    };
    if neurons.count() > shown { text + "…" } else { text }
}
