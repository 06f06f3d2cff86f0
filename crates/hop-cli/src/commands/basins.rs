//! `hop basins`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use hop_io::ModelFile;
use hop_memory::{BasinSettings, Basins, Dynamics, Error, Model, Side};
use hop_plot::basins::figure;
use serde::Serialize;

use crate::args::{List, Plot, Retuning, Sweeps, UPDATES, named, text_path};
use crate::session::{Exit, Fact, Job, Report, Session, Streamed};
use crate::text::{number, percent, table};

/// Measure recall against noise, for each pattern of a model
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop basins letters.hop --noise 0:0.4:0.1 --plot basins.png")]
pub struct Args {
    /// The model file
    model: PathBuf,
    /// The shares of bits to flip [default: 0:0.5:0.05]
    #[arg(long, value_name = "LIST")]
    noise: Option<List>,
    /// For real values, the standard deviations of normal noise
    #[arg(long, value_name = "LIST", conflicts_with = "noise")]
    gaussian: Option<List>,
    #[command(flatten)]
    retuning: Retuning,
    /// Cues for each pattern and level of noise [default: 20]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    trials: Option<u32>,
    /// For a BAM, the side that gets the noisy cue [default: x]
    #[arg(long, value_parser = named::<Side>(&["x", "y"]))]
    side: Option<Side>,
    /// How neurons are updated [default: async]
    #[arg(long, value_parser = named::<Dynamics>(UPDATES))]
    update: Option<Dynamics>,
    #[command(flatten)]
    sweeps: Sweeps,
    /// Write a CSV row for each pattern and level of noise
    #[arg(short, long, value_name = "CSV", value_parser = text_path)]
    output: Option<PathBuf>,
    #[command(flatten)]
    plot: Plot,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    session.check_outputs([&args.model], args.output.iter().chain(&args.plot.path))?;
    let model = Model::load(&args.model, session.memory_limit())?;
    let defaults = BasinSettings::default();
    let settings = BasinSettings {
        noises: args.noise.clone().or(args.gaussian.clone()).map_or(defaults.noises, |list| list.0),
        gaussian: args.gaussian.is_some(),
        scoring: args.retuning.scoring(),
        trials: args.trials.map_or(defaults.trials, |trials| trials as usize),
        side: args.side,
        updates: args.sweeps.updates(args.update),
        budget: args.sweeps.budget(),
        seed: session.seed(),
    };
    let explain = |error| match error {
        Error::NoPatterns => {
            anyhow!("{}: {error}; `hop states` finds its basins", args.model.display())
        }
        other => other.into(),
    };
    let (basins, seconds) =
        session.watch(Job::Whole, |observer| model.basins(&settings, observer)).map_err(explain)?;

    let measured = Measured { basins, trials: settings.trials, seconds };
    session.save(args.output.as_deref(), |path| measured.write(path));
    args.plot.save(session, || Ok(figure(&measured.basins)));
    session.report(&measured)
}

struct Measured {
    basins: Basins,
    trials: usize,
    seconds: f64,
}

#[derive(Serialize)]
struct Row<'a> {
    pattern: &'a str,
    noise: f64,
    exact: f64,
    mean_overlap: f64,
    bit_error: Option<f64>,
}

#[derive(Serialize)]
struct Document<Rows> {
    rows: Rows,
    trials: usize,
    seconds: f64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

impl Measured {
    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let Basins { labels, noises, scores, .. } = &self.basins;
        labels.iter().zip(scores).flat_map(move |(pattern, scores)| {
            noises.iter().zip(scores).map(move |(&noise, score)| Row {
                pattern,
                noise,
                exact: score.exact,
                mean_overlap: score.mean_overlap,
                bit_error: score.bit_error,
            })
        })
    }

    fn write(&self, path: &Path) -> Result<()> {
        let header = ["pattern", "noise", "exact", "mean_overlap"].map(String::from).to_vec();
        let rows = self.rows().map(|row| {
            let numbers = [row.noise, row.exact, row.mean_overlap].map(|value| value.to_string());
            [row.pattern.to_owned()].into_iter().chain(numbers).collect()
        });
        Ok(hop_io::write_csv(path, std::iter::once(header).chain(rows))?)
    }
}

impl Report for Measured {
    fn text(&self) -> String {
        let Basins { labels, noises, scores, .. } = &self.basins;
        let levels: Vec<String> = noises.iter().copied().map(number).collect();
        let mut header = vec!["exact at noise"];
        header.extend(levels.iter().map(String::as_str));
        let row = |label: &str, shares: Vec<f64>| {
            [label.to_owned()].into_iter().chain(shares.into_iter().map(percent)).collect()
        };
        let mut rows = vec![row("all patterns", self.basins.mean(|score| score.exact))];
        for (label, scores) in labels.iter().zip(scores) {
            rows.push(row(label, scores.iter().map(|score| score.exact).collect()));
        }
        table(&header, rows.into_iter())
    }

    fn facts(&self) -> Vec<Fact> {
        Vec::from_iter(self.basins.caveat().map(|caveat| ("note", caveat.to_string())))
    }

    fn json(&self) -> impl Serialize {
        let rows = Streamed(|| self.rows());
        let notes = self.basins.caveat().iter().map(ToString::to_string).collect();
        Document { rows, trials: self.trials, seconds: self.seconds, notes }
    }
}
