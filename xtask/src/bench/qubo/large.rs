//! Problems that are large for their kind.

use std::time::Duration;

use anyhow::Result;
use hop_core::Random;
use hop_opt::quadratic::{Method, Model, Settings, solve};
use hop_opt::{Budget, unobserved};
use serde_json::json;

use crate::bench::context::{Bench, mean};
use crate::bench::inputs::{uniform_array, write_graph};

/// The nodes of a complete graph, as in K2000, on which bifurcation was first shown.
const COMPLETE_NODES: usize = 2000;

/// The variables of the dense QUBO, whose matrix takes 800 MB.
const DENSE_VARIABLES: usize = 10_000;

pub(super) fn run(bench: &mut Bench<'_>) -> Result<()> {
    if bench.wants("complete") {
        complete_graph(bench, "±1", |random| [-1.0, 1.0][random.below(2)])?;
        complete_graph(bench, "Gaussian", Random::normal)?;
    }
    if bench.wants("large/dense") {
        let path = bench.folder.join("dense.npy");
        hop_io::write_matrix(
            &path,
            (uniform_array(DENSE_VARIABLES, DENSE_VARIABLES) - 0.5).view(),
        )?;
        run_command(bench, "qubo dense.npy --time 2s", "2 s, 1500 MB")?;
        bench.shell.remove_path(path)?;
    }
    if bench.wants("large/million") {
        write_graph(bench, "million.txt", 1_000_000, 3_000_000)?;
        run_command(bench, "maxcut million.txt --time 10s", "10 s, 1000 MB")?;
    }
    Ok(())
}

/// Compares the default with bifurcation, on the kind of problem that suits that best.
fn complete_graph(
    bench: &mut Bench<'_>,
    weights: &str,
    draw: fn(&mut Random) -> f64,
) -> Result<()> {
    let mut random = Random::new(1);
    let pairs = (0..COMPLETE_NODES).flat_map(|a| (0..a).map(move |b| (a, b)));
    let model = Model::max_cut(COMPLETE_NODES, pairs.map(|(a, b)| (a, b, draw(&mut random))))?;
    for (name, method) in [("default", None), ("bifurcation", Some(Method::Bifurcation))] {
        let mut cuts = Vec::new();
        for seed in 0..5 {
            let budget = Budget::Time(Duration::from_secs(1));
            let settings = Settings { method, budget, seed, ..Settings::default() };
            cuts.push(solve(&model, &settings, &unobserved)?.value);
        }
        bench.record(
            json!({ "complete graph": weights, "method": name, "mean cut in 1 s": mean(&cuts) }),
        );
    }
    Ok(())
}

fn run_command(bench: &mut Bench<'_>, line: &str, target: &str) -> Result<()> {
    let run = bench.hop.run(&bench.folder, line, &[])?;
    bench.record(json!({
        "command": line,
        "value": run.json.get("cut").or(run.json.get("objective")),
        "solve s": run.json["seconds"],
        "process s": run.seconds,
        "peak MB": run.megabytes,
        "target": target,
    }));
    Ok(())
}
