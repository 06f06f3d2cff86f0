//! One instance, solved by hop and by its peers in the same time.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use hop_core::Random;
use hop_opt::tsp::{Instance, Method, Settings, Tour, solve};
use hop_opt::{Budget, unobserved};
use ndarray::Array2;
use serde::Deserialize;
use serde_json::json;

use crate::bench::context::{Bench, mean, number};
use crate::data::KnownTour;

/// The seeds of hop. Each also shuffles the cities, because some files list them in a good order.
const SEEDS: u64 = 3;

pub(super) struct Race {
    pub(super) name: String,
    pub(super) instance: Instance,
    /// The same instance as a TSPLIB file, if there is one.
    pub(super) file: Option<PathBuf>,
    pub(super) seconds: u64,
    /// The optimum, or else a bound below it.
    pub(super) reference: f64,
}

/// What a peer found.
struct Answer {
    length: f64,
    seconds: f64,
}

pub(super) fn percent_above(length: f64, optimum: f64) -> f64 {
    100.0 * (length / optimum - 1.0)
}

impl Race {
    pub(super) fn of(known: &KnownTour, folder: &Path, seconds: u64) -> Result<Self> {
        Ok(Self {
            name: known.name.clone(),
            instance: known.instance(folder)?,
            file: Some(known.path(folder)),
            seconds,
            reference: known.optimum,
        })
    }

    /// hop's length with each seed. It is infinite if there is no tour.
    pub(super) fn lengths(&self, method: Method) -> Result<Vec<f64>> {
        let length = |seed: u64| {
            let mut order: Vec<usize> = (0..self.instance.cities()).collect();
            Random::new(seed).shuffle(&mut order);
            let shuffled = self.instance.renumbered(&Tour::new(order)?)?;
            let budget = Budget::Time(Duration::from_secs(self.seconds));
            let settings = Settings { method, budget, seed, ..Settings::default() };
            Ok(solve(&shuffled, &settings, &unobserved)?.length.unwrap_or(f64::INFINITY))
        };
        (0..SEEDS).map(length).collect()
    }

    /// Records a row, and returns hop's mean gap.
    pub(super) fn run(&self, bench: &mut Bench<'_>) -> Result<f64> {
        let gap = |length: f64| percent_above(length, self.reference);
        let lengths = self.lengths(Method::default())?;
        let matrix = write_distances(bench, &self.instance)?;
        let lkh = self.peer(bench, "lkh", &matrix)?;
        let is_for_fast_tsp = self.instance.is_symmetric();
        let fast_tsp =
            is_for_fast_tsp.then(|| self.peer(bench, "fast-tsp", &matrix)).transpose()?;
        bench.record(json!({
            "instance": self.name,
            "seconds": self.seconds,
            "mean gap %": gap(mean(&lengths)),
            "worst gap %": lengths.iter().copied().map(gap).reduce(f64::max),
            "LKH %": gap(lkh.length),
            "LKH's seconds": lkh.seconds,
            "fast-tsp %": fast_tsp.map_or(json!("-"), |answer| json!(gap(answer.length))),
            "hop above LKH %": percent_above(mean(&lengths), lkh.length),
        }));
        Ok(gap(mean(&lengths)))
    }

    /// A peer's tour is checked and measured here.
    fn peer(&self, bench: &Bench<'_>, solver: &str, matrix: &str) -> Result<Answer> {
        let seconds = self.seconds.to_string();
        let file = self.file.as_ref().map(|file| file.display().to_string());
        let arguments: Vec<&str> =
            [solver, &seconds, matrix].into_iter().chain(file.as_deref()).collect();
        let report = bench.peer_with("tour-requirements", "tours.py", &arguments)?;
        let length = self.instance.length(&Tour::deserialize(&report["tour"])?)?;
        Ok(Answer { length, seconds: number(&report, "seconds") })
    }
}

pub(super) fn distances(instance: &Instance) -> Array2<f64> {
    let cities = instance.cities();
    Array2::from_shape_fn((cities, cities), |(from, to)| instance.distance(from, to))
}

/// Writes the distances for a peer, and returns the path.
pub(super) fn write_distances(bench: &Bench<'_>, instance: &Instance) -> Result<String> {
    let path = bench.folder.join("distances.npy");
    hop_io::write_matrix(&path, distances(instance).view())?;
    Ok(path.display().to_string())
}
