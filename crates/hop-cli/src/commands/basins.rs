//! `hop basins`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use hop_bam::Side;
use hop_dynamics::Update;
use hop_dynamics::analysis::{Score, basins};
use hop_io::Model;
use serde_json::json;

use crate::args::{List, Plot, Sweeps, UPDATES, named, text_path};
use crate::plot::{Chart, Figure, Series, Style};
use crate::session::{Exit, Session, check_outputs, refuse_flags, timed};
use crate::text::{number, percent, table};

const PLOTTED_PATTERNS: usize = 100;

/// Measure recall against noise, for each pattern of a model
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop basins letters.hop --noise 0:0.4:0.1 --plot basins.png")]
pub struct Args {
    /// The model file
    model: PathBuf,
    /// The shares of bits to flip
    #[arg(long, value_name = "LIST", default_value = "0:0.5:0.05")]
    noise: List,
    /// Cues for each pattern and level of noise
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    trials: u32,
    /// For a BAM, the side that gets the noisy cue [default: x]
    #[arg(long, value_parser = named::<Side>(&["x", "y"]))]
    side: Option<Side>,
    /// How neurons are updated
    #[arg(long, default_value = "async", value_parser = named::<Update>(UPDATES))]
    update: Update,
    #[command(flatten)]
    sweeps: Sweeps,
    /// Write a CSV row for each pattern and level of noise
    #[arg(short, long, value_name = "CSV", value_parser = text_path)]
    output: Option<PathBuf>,
    #[command(flatten)]
    plot: Plot,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    check_outputs([&args.model], args.output.iter().chain(&args.plot.path))?;
    let model = Model::load(&args.model, session.memory_limit())?;
    refuse_flags(
        &[("--side", args.side.is_some() && !matches!(model, Model::Bam(..)))],
        "on a memory with one layer",
    )?;
    if let Model::Softmax(..) = model {
        refuse_flags(&args.sweeps.discrete_flags(), "on a softmax memory")?;
    }
    let (noises, settings) = (&args.noise.0, args.sweeps.settings(args.update, 0.0, session)?);
    let measure = |memory| timed(|| basins(memory, noises, args.trials as usize, &settings));
    let side_probe;
    let (labels, (scores, seconds)) = match &model {
        Model::Memory(memory, catalog) => (catalog.labels.clone(), measure(memory)?),
        Model::Softmax(memory, catalog) => (catalog.labels.clone(), measure(memory)?),
        Model::Bam(bam, [x, y]) => {
            side_probe = bam.probe_from(args.side.unwrap_or(Side::X));
            (super::bam::pair_labels(x, y), measure(&side_probe)?)
        }
        Model::Network(_) => bail!(
            "{}: a network given by hand stores no patterns; `hop states` finds its basins",
            args.model.display()
        ),
    };
    let mean = |value: fn(&Score) -> f64| -> Vec<f64> {
        (0..noises.len())
            .map(|level| {
                scores.iter().map(|row| value(&row[level])).sum::<f64>() / scores.len() as f64
            })
            .collect()
    };
    let cells = || {
        labels.iter().zip(&scores).flat_map(|(label, row)| {
            noises.iter().zip(row).map(move |(noise, score)| (label, noise, score))
        })
    };

    if let Some(path) = &args.output {
        let rows = cells().map(|(label, noise, score)| {
            vec![
                label.clone(),
                noise.to_string(),
                score.exact.to_string(),
                score.mean_overlap.to_string(),
            ]
        });
        hop_io::write_csv(
            path,
            [["pattern", "noise", "exact", "mean_overlap"].map(String::from).to_vec()]
                .into_iter()
                .chain(rows),
        )?;
    }
    if let Some(path) = &args.plot.path {
        let chart = |title, axis, value: fn(&Score) -> f64| {
            let line = |(index, (label, row)): (usize, (&String, &Vec<Score>))| {
                let (name, colour) =
                    if labels.len() < 10 { (label.as_str(), index + 1) } else { ("", 5) };
                Series::new(
                    name,
                    Style::Thin,
                    colour,
                    noises.iter().copied().zip(row.iter().map(value)),
                )
            };
            let all = Series::new(
                "all patterns",
                Style::Marked,
                0,
                noises.iter().copied().zip(mean(value)),
            );
            Chart::new(
                title,
                ["noise", axis],
                labels
                    .iter()
                    .zip(&scores)
                    .enumerate()
                    .take(PLOTTED_PATTERNS)
                    .map(line)
                    .chain([all]),
            )
        };
        Figure::default()
            .below(chart("Exact recall", "share", |score| score.exact))
            .beside(chart("Final overlap", "overlap", |score| score.mean_overlap))
            .save(path)?;
    }
    let header: Vec<String> =
        ["exact at noise".into()].into_iter().chain(noises.iter().copied().map(number)).collect();
    let row = |label: &str, shares: Vec<f64>| {
        [label.into()].into_iter().chain(shares.into_iter().map(percent)).collect()
    };
    let mut rows: Vec<Vec<String>> = vec![row("all patterns", mean(|score| score.exact))];
    rows.extend(
        labels
            .iter()
            .zip(&scores)
            .map(|(label, scores)| row(label, scores.iter().map(|score| score.exact).collect())),
    );
    let text = table(&header.iter().map(String::as_str).collect::<Vec<_>>(), rows.into_iter());
    let rows: Vec<_> = cells().map(|(label, noise, score)| json!({ "pattern": label, "noise": noise, "exact": score.exact, "mean_overlap": score.mean_overlap })).collect();
    session.report(&(text, json!({ "rows": rows, "trials": args.trials, "seconds": seconds })))
}
