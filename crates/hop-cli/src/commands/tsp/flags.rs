//! The flags of `hop tsp`, and the library's settings that they stand for.

use std::path::PathBuf;

use anyhow::Context;
use clap::ValueEnum;
use hop_io::tsp::{Cities, NoRoad, RoadOptions};
use hop_opt::Update;
use hop_opt::tsp::{Constants, MethodKind, MethodOptions, Penalties, Route, Traffic};

use super::export::ExportArgs;
use crate::args::{List, Reading, UPDATES, named, non_negative, solution_path};
use crate::commands::search::SearchArgs;

/// Find a short round trip or path through some cities
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop tsp cities.csv --time 2s --plot tour.png")]
pub struct Args {
    /// TSPLIB, or a table of x,y, of lat,lon (with that header) or of distances, or a list of from,to,distance
    pub(super) file: PathBuf,
    /// Find a path, with no leg home
    #[arg(long)]
    open: bool,
    /// Begin at this city: a name, or a number from 1
    #[arg(long, value_name = "CITY")]
    from: Option<String>,
    /// End at this city, which makes the tour an open path
    #[arg(long, value_name = "CITY")]
    to: Option<String>,
    /// The number that stands for a missing road, as inf and a blank do, or `none`
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    no_road: Option<NoRoad>,
    /// Take each road of a list to run only as it is listed
    #[arg(long, conflicts_with = "two_way")]
    one_way: bool,
    /// Take each road of a list to run both ways
    #[arg(long)]
    two_way: bool,
    /// Stop once a tour is this short
    #[arg(long, value_name = "V", allow_hyphen_values = true, value_parser = non_negative)]
    pub(super) target: Option<f64>,
    /// How the network is run [default: anneal, or tank with --preset or --penalties]
    #[arg(long)]
    method: Option<MethodName>,
    /// Work for each run: annealed parts, or Euler steps for tank, or sweeps for discrete
    #[arg(long, alias = "sweeps", value_name = "N", conflicts_with = "time", value_parser = clap::value_parser!(u64).range(1..))]
    pub(super) rounds: Option<u64>,
    /// Independent runs, of which the best is kept
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) runs: Option<u32>,
    /// Start from this tour
    #[arg(long, value_name = "TOUR")]
    pub(super) start: Option<PathBuf>,
    /// For anneal, the steps in which each part is cooled
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    cooling_steps: Option<u32>,
    /// For discrete, how neurons are updated [default: async]
    #[arg(long, value_parser = named::<Update>(UPDATES))]
    update: Option<Update>,
    /// For discrete, cool from a high temperature before the descent
    #[arg(long)]
    cool: bool,
    /// The weights of the four terms [default: from the instance]
    #[arg(long, value_name = "W1,W2,W3,W4", value_parser = penalties)]
    penalties: Option<Penalties>,
    /// Hopfield and Tank's own constants
    #[arg(long, value_parser = ["1985"], conflicts_with = "penalties")]
    preset: Option<String>,
    /// Write the tour, as .csv, as .npy, or else in TSPLIB's format
    #[arg(short, long, value_name = "TOUR", value_parser = solution_path)]
    pub(super) output: Option<PathBuf>,
    #[command(flatten)]
    pub(super) exports: ExportArgs,
    /// Print the length of this tour, and solve nothing
    #[arg(long, value_name = "TOUR", conflicts_with_all = ["method", "rounds", "runs", "start", "time", "cooling_steps", "update", "cool", "preset", "target"])]
    pub(super) score: Option<PathBuf>,
    #[command(flatten)]
    pub(super) reading: Reading,
    #[command(flatten)]
    pub(super) search: SearchArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum MethodName {
    /// A search over cuts, in which a mean-field network makes each repair
    Anneal,
    /// Hopfield and Tank's continuous network
    Tank,
    /// Threshold neurons
    Discrete,
}

impl From<MethodName> for MethodKind {
    fn from(name: MethodName) -> Self {
        match name {
            MethodName::Anneal => Self::Anneal,
            MethodName::Tank => Self::Tank,
            MethodName::Discrete => Self::Discrete,
        }
    }
}

fn penalties(text: &str) -> Result<Penalties, String> {
    let List(numbers) = text.parse()?;
    let weights: [f64; 4] = numbers.try_into().map_err(|_| "expected four numbers")?;
    if weights.iter().any(|&weight| weight < 0.0) {
        return Err("a penalty cannot be negative".into());
    }
    Ok(weights.into())
}

impl Args {
    pub(super) fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.file].into_iter().chain(&self.start).chain(&self.score)
    }

    pub(super) fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.output.iter().chain(self.exports.outputs()).chain(self.search.outputs())
    }

    pub(super) fn road_options(&self) -> RoadOptions {
        let one_way = self.one_way.then_some(Traffic::OneWay);
        RoadOptions {
            no_road: self.no_road,
            traffic: one_way.or(self.two_way.then_some(Traffic::TwoWay)),
        }
    }

    pub(super) fn route(&self, cities: &Cities) -> anyhow::Result<Route> {
        let find = |city: &Option<String>, flag: &'static str| {
            city.as_deref().map(|city| cities.find(city)).transpose().context(flag)
        };
        Ok(Route::new(self.open, find(&self.from, "--from")?, find(&self.to, "--to")?))
    }

    pub(super) fn method_options(&self) -> MethodOptions {
        let preset = self.preset.is_some().then_some(Constants::Of1985);
        MethodOptions {
            kind: self.method.map(MethodKind::from),
            constants: self.penalties.map(Constants::Given).or(preset),
            cooling_steps: self.cooling_steps,
            update: self.update,
            cooled: self.cool,
            exporting: self.exports.any(),
        }
    }
}
