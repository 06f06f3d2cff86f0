//! Reporting and saving the results of any kind of recall.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use hop_core::State;
use hop_dynamics::Stop;
use hop_dynamics::analysis::{Classification, Outcome};
use hop_io::patterns::{Catalog, Form, output_paths, words};
use serde::Serialize;

use super::film::{self, Frame};
use crate::args::{Plot, text_path};
use crate::picture::{Picture, draw_pairs};
use crate::plot::Figure;
use crate::session::{Exit, Report, Session, check_outputs};
use crate::text::{count, duration, number, table};

#[derive(clap::Args, Default)]
pub struct OutputArgs {
    /// Write the end states, as .npy, .csv, images, or a folder of images
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub plot: Plot,
    /// Write a CSV row for each step of each cue
    #[arg(long, value_name = "FILE", value_parser = text_path)]
    pub trace: Option<PathBuf>,
}

impl OutputArgs {
    pub fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        check_outputs(
            inputs,
            self.output
                .iter()
                .filter(|output| !output.is_dir())
                .chain(&self.plot.path)
                .chain(&self.trace),
        )
    }
}

/// A batch of finished runs, of any kind.
pub trait Run {
    /// The form of the end states.
    fn form(&self) -> Form;
    /// The labels of the stored patterns.
    fn labels(&self) -> &[String];
    /// A cue and its end state.
    fn pictures(&self, cue: usize) -> [Picture; 2];
    /// An end state as numbers.
    fn values(&self, cue: usize) -> Values;
    fn write(&self, path: &Path, labels: &[String]) -> Result<()>;
    /// Runs a cue again, and shows each step.
    fn replay(&self, cue: usize, watch: &mut dyn FnMut(Frame<'_>)) -> Result<()>;
    /// What a step is called.
    fn clock(&self) -> &'static str {
        "sweep"
    }
    /// The times worth plotting for the first few cues, if not all are.
    fn eventful(&self, _cues: usize) -> Result<Option<Range<f64>>> {
        Ok(None)
    }
    /// Adds the panels that are particular to this kind of run.
    fn decorate(&self, figure: Figure) -> Result<Figure> {
        Ok(figure)
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Values {
    Bits { state: Vec<i8> },
    Reals { state: Vec<f32> },
    Outputs { state: Vec<i8>, outputs: Vec<f64> },
}

/// One cue's result.
#[derive(Serialize)]
pub struct Row {
    pub cue: String,
    pub stop: Stop,
    pub outcome: Option<Outcome>,
    pub nearest: Option<String>,
    pub overlap: Option<f64>,
    pub energy: f64,
    pub sweeps: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub word: Option<String>,
}

impl Row {
    pub fn new(cue: &str, stop: Stop, energy: f64, sweeps: u64) -> Self {
        Self {
            cue: cue.into(),
            stop,
            energy,
            sweeps,
            outcome: None,
            nearest: None,
            overlap: None,
            period: None,
            time: None,
            word: None,
        }
    }

    pub fn classed(self, class: Classification, catalog: &Catalog) -> Self {
        Self {
            outcome: Some(class.outcome),
            nearest: Some(catalog.labels[class.nearest].clone()),
            overlap: Some(class.overlap),
            ..self
        }
    }

    pub fn spelling(self, state: &State, form: Form) -> Self {
        Self { word: (form == Form::Words).then(|| words::decode(state)), ..self }
    }

    /// A few words for the caption of the end state.
    pub fn caption(&self) -> String {
        match (self.outcome, &self.nearest) {
            (Some(Outcome::Stored), Some(nearest)) => nearest.clone(),
            (Some(Outcome::Inverse), Some(nearest)) => format!("inverse of {nearest}"),
            (Some(outcome), _) => outcome.to_string(),
            _ => self.stop.to_string(),
        }
    }
}

pub struct Results<R> {
    pub run: R,
    pub rows: Vec<Row>,
    pub seconds: f64,
    /// Whether the end states went to a file, and so stay out of the JSON.
    saved: bool,
}

impl<R: Run> Results<R> {
    pub fn new(run: R, rows: Vec<Row>, seconds: f64) -> Self {
        Self { run, rows, seconds, saved: false }
    }

    pub fn finish(
        mut self,
        args: &OutputArgs,
        inputs: &[PathBuf],
        session: &Session,
    ) -> Result<Exit> {
        if let Some(path) = &args.output {
            let labels: Vec<String> = self.rows.iter().map(|row| row.cue.clone()).collect();
            check_outputs(
                inputs,
                output_paths(path, &labels, self.run.form())?.iter().filter(|path| path.exists()),
            )?;
            self.run.write(path, &labels)?;
            self.saved = true;
        }
        if let Some(path) = &args.trace {
            super::trace::write(&self, path)?;
        }
        if let Some(path) = &args.plot.path {
            self.figure()?.save(path)?;
        }
        let exit = session.report(&self)?;
        Ok(if self.rows.iter().any(|row| row.stop == Stop::Failed) {
            Exit::NoSolution
        } else {
            exit
        })
    }

    pub fn figure(&self) -> Result<Figure> {
        self.run.decorate(film::figure(self)?)
    }

    /// For cues that are named after stored patterns, `stored` alone would hide those that ended on another.
    fn returns(&self) -> String {
        let labels: HashSet<&String> = self.run.labels().iter().collect();
        if !self.rows.iter().all(|row| labels.contains(&row.cue)) {
            return String::new();
        }
        let is_home = |row: &&Row| {
            row.outcome == Some(Outcome::Stored) && row.nearest.as_ref() == Some(&row.cue)
        };
        format!("; {} ended on the cue's own pattern", self.rows.iter().filter(is_home).count())
    }

    fn cells(&self, (index, row): (usize, &Row)) -> Vec<String> {
        let stop = match (row.period, row.stop) {
            (Some(period), _) => format!("{period}-cycle"),
            (_, Stop::Failed) => "failed: too stiff, lower --gain".into(),
            (_, stop) => stop.to_string(),
        };
        let mut cells = vec![
            row.cue.clone(),
            stop,
            row.time.map_or(row.sweeps.to_string(), |time| format!("{time:.2}")),
            number(row.energy),
        ];
        if let (Some(outcome), Some(nearest), Some(overlap)) =
            (row.outcome, &row.nearest, row.overlap)
        {
            cells.extend([outcome.to_string(), nearest.clone(), format!("{overlap:.4}")]);
        } else {
            let (numbers, separator): (Vec<String>, _) = match self.run.values(index) {
                Values::Bits { state } => {
                    (state.iter().map(|&value| value.max(0).to_string()).collect(), "")
                }
                Values::Reals { state } => {
                    (state.iter().map(|&value| number(value.into())).collect(), " ")
                }
                Values::Outputs { outputs, .. } => {
                    (outputs.iter().map(|value| format!("{value:.6}")).collect(), " ")
                }
            };
            let shown = if separator.is_empty() { 48 } else { 6 };
            cells.push(
                numbers[..numbers.len().min(shown)].join(separator)
                    + if numbers.len() > shown { "…" } else { "" },
            );
        }
        cells
    }
}

impl<R: Run> Report for Results<R> {
    fn text(&self) -> String {
        let pairs = self.rows.iter().enumerate().map(|(index, row)| {
            let [cue, end] = self.run.pictures(index);
            [(row.cue.clone(), cue), (row.caption(), end)]
        });
        let steps = if self.run.clock() == "time" { "time" } else { "sweeps" };
        let last: &[&str] = if self.run.labels().is_empty() {
            &["state"]
        } else {
            &["outcome", "nearest", "overlap"]
        };
        let rows = table(
            &[&["cue", "stop", steps, "energy"], last].concat(),
            self.rows.iter().enumerate().map(|row| self.cells(row)),
        );
        let mut tally = BTreeMap::new();
        for row in &self.rows {
            *tally
                .entry(row.outcome.map_or(row.stop.to_string(), |outcome| outcome.to_string()))
                .or_insert(0) += 1;
        }
        let tally: Vec<String> =
            tally.iter().map(|(name, count)| format!("{count} {name}")).collect();
        format!(
            "{}{rows}{} in {}: {}{}\n",
            draw_pairs(pairs),
            count(self.rows.len(), "cue"),
            duration(self.seconds),
            tally.join(", "),
            self.returns()
        )
    }

    fn json(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Entry<'a> {
            #[serde(flatten)]
            row: &'a Row,
            #[serde(flatten)]
            values: Option<Values>,
        }
        #[derive(Serialize)]
        struct Document<'a> {
            results: Vec<Entry<'a>>,
            seconds: f64,
        }
        let results = self.rows.iter().enumerate().map(|(index, row)| Entry {
            row,
            values: (!self.saved).then(|| self.run.values(index)),
        });
        Document { results: results.collect(), seconds: self.seconds }
    }
}
