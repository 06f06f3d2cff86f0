//! The Python package: small calls beside NumPy, and large ones beside the same call in Rust.

use std::path::Path;

use anyhow::{Result, ensure};
use hop_io::{Reader, read_matrix};
use hop_memory::{
    Collection, Cues, Dynamics, Model, RecallSettings, Rule, Storage, Stored, unobserved,
};
use hop_opt::{Budget, quadratic, tsp};
use ndarray::{Array2, ArrayView2};
use serde_json::json;

use super::context::{Bench, number};
use super::timing::best_time;

const SCRIPT: &str = "package.py";

/// The rows that the script measures alone.
const SMALL_CALLS: [&str; 6] = [
    "tiny recall",
    "tiny recall, with its states",
    "tiny qubo",
    "dimod model, sparse",
    "dimod model, dense",
    "ctrl-c",
];

/// The sweeps for each replica of the QUBO, as in the script.
const SWEEPS: u64 = 200;

/// Reads the arrays that the script left in a folder. Gives a number that sums up the answer, and seconds.
type Job = fn(&Path) -> Result<(f64, f64)>;

const JOBS: [(&str, Job); 6] = [
    ("store, hebb", |folder| time_store(folder, Rule::Hebb)),
    ("store, projection", |folder| time_store(folder, Rule::Projection)),
    ("recall, hebb", time_hebbian_recall),
    ("recall, softmax", time_softmax_recall),
    ("qubo", time_qubo),
    ("tsp", time_tour),
];

pub(super) fn run(bench: &mut Bench<'_>) -> Result<()> {
    bench.install_package()?;
    let folder = bench.folder.display().to_string();
    for name in SMALL_CALLS {
        if bench.wants(name) {
            let row = bench.peer(SCRIPT, &[name, &folder])?;
            bench.record(row);
        }
    }
    for (name, job) in JOBS {
        if !bench.wants(name) {
            continue;
        }
        let in_python = bench.peer(SCRIPT, &[name, &folder])?;
        let (answer, seconds) = job(&bench.folder)?;
        ensure!(answer == number(&in_python, "answer"), "{name}: the two answers differ");
        bench.record(json!({
            "job": name,
            "Python ms": 1e3 * number(&in_python, "seconds"),
            "Rust ms": 1e3 * seconds,
            "ratio": number(&in_python, "seconds") / seconds,
            "target": "1.1",
            "input MB": in_python["input MB"],
            "added MB": in_python["added MB"],
        }));
    }
    Ok(())
}

fn read(folder: &Path, name: &str) -> Result<Array2<f64>> {
    Ok(read_matrix(&folder.join(name).with_extension("npy"), &Reader::default())?)
}

fn store(patterns: ArrayView2<'_, f64>, rule: impl Into<Storage>) -> Result<Stored> {
    Ok(Model::store(Collection::from_array(patterns)?, &rule.into().into(), &unobserved)?)
}

fn time_store(folder: &Path, rule: Rule) -> Result<(f64, f64)> {
    let patterns = read(folder, "patterns")?;
    best_time(|| Ok(store(patterns.view(), rule)?.report.stable as f64))
}

fn time_hebbian_recall(folder: &Path) -> Result<(f64, f64)> {
    let mut settings = RecallSettings::default();
    settings.updates.update = Some(Dynamics::Sync);
    time_recall(folder, Rule::Hebb.into(), &settings)
}

fn time_softmax_recall(folder: &Path) -> Result<(f64, f64)> {
    time_recall(folder, Storage::Softmax { beta: None }, &RecallSettings::default())
}

fn time_recall(folder: &Path, rule: Storage, settings: &RecallSettings) -> Result<(f64, f64)> {
    let model = store(read(folder, "patterns")?.view(), rule)?.model;
    let cues = read(folder, "cues")?;
    best_time(|| {
        let recalled = model.recall(Cues::for_layer(cues.view(), &model.layer(None)?), settings)?;
        Ok(recalled.results.iter().filter_map(|end| end.nearest).sum::<usize>() as f64)
    })
}

fn time_qubo(folder: &Path) -> Result<(f64, f64)> {
    let matrix = read(folder, "matrix")?;
    let settings = quadratic::Settings { budget: Budget::Steps(SWEEPS), ..Default::default() };
    best_time(|| {
        let model = quadratic::Model::from_matrix(matrix.view())?;
        Ok(quadratic::solve(&model, &settings, &unobserved)?.value)
    })
}

fn time_tour(folder: &Path) -> Result<(f64, f64)> {
    let points = read(folder, "points")?;
    best_time(|| {
        let instance = tsp::Instance::from_points(points.view(), tsp::Metric::Euclidean)?;
        Ok(tsp::solve(&instance, &tsp::Settings::default(), &unobserved)?
            .length
            .unwrap_or(f64::NAN))
    })
}
