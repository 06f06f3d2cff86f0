//! Max-Cut and QUBO beside dwave-samplers.

use std::time::Duration;

use anyhow::{Result, ensure};
use hop_core::Random;
use hop_opt::quadratic::{Method, Model, Settings, solve};
use hop_opt::{Budget, State, Stop, unobserved};
use serde::Deserialize;
use serde_json::json;

use super::context::{Bench, mean, number};
use super::inputs::{PeerModel, write_graph};
use super::timing::timed;
use crate::data::KnownValue;

/// The graphs whose best known cut both sides reach within seconds.
const RACED_GRAPHS: [&str; 6] = ["G1", "G6", "G11", "G18", "G27", "G43"];

/// hop's time for 99% confidence is the second longest of this many seeds.
const RACE_SEEDS: u64 = 100;

/// A seed that has not reached its target in this time fails the benchmark.
const PATIENCE: Duration = Duration::from_secs(60);

/// The nodes of a complete graph, as in K2000, on which bifurcation was first shown.
const COMPLETE_NODES: usize = 2000;

/// How far a cut of real weights may be short of the peer's, by rounding alone.
const CUT_TOLERANCE: f64 = 1e-6;

pub(super) fn run(bench: &mut Bench<'_>) -> Result<()> {
    if bench.wants("race-maxcut") {
        race_graphs(bench)?;
    }
    if bench.wants("race-qubo") {
        race_qubos(bench)?;
    }
    if bench.wants("one-second") {
        one_second(bench)?;
    }
    if bench.wants("dense") {
        complete_graph(bench, "±1", |random| [-1.0, 1.0][random.below(2)])?;
        complete_graph(bench, "Gaussian", Random::normal)?;
    }
    if bench.wants("million") {
        million_nodes(bench)?;
    }
    Ok(())
}

fn race_graphs(bench: &mut Bench<'_>) -> Result<()> {
    let folder = bench.data.join("gset");
    let mut speed_ups = Vec::new();
    for known in KnownValue::read_all(&folder)? {
        if RACED_GRAPHS.contains(&known.name.as_str()) {
            speed_ups.push(race(bench, &known, &known.graph(&folder)?, "anneal")?);
        }
    }
    bench.record(json!({ "geometric mean speed-up": geometric_mean(&speed_ups), "target": 20 }));
    Ok(())
}

fn race_qubos(bench: &mut Bench<'_>) -> Result<()> {
    let folder = bench.data.join("qubo");
    let mut speed_ups = Vec::new();
    for known in KnownValue::read_all(&folder)? {
        speed_ups.push(race(bench, &known, &known.qubo(&folder)?, "anneal,tabu")?);
    }
    bench.record(json!({ "geometric mean speed-up": geometric_mean(&speed_ups), "target": 5 }));
    Ok(())
}

fn geometric_mean(values: &[f64]) -> f64 {
    let logarithms: Vec<f64> = values.iter().map(|value| value.ln()).collect();
    mean(&logarithms).exp()
}

/// Times both sides to the best known value, and returns hop's speed-up.
fn race(bench: &mut Bench<'_>, known: &KnownValue, model: &Model, samplers: &str) -> Result<f64> {
    let times = times_to_reach(model, None, known.best, RACE_SEEDS)?;
    let own_seconds = times[times.len() * 99 / 100 - 1];

    let exported = PeerModel::write(bench, model)?;
    let energy = exported.energy_at(known.best).to_string();
    let peer = bench.peer("annealers.py", &["reach", &exported.path, &energy, samplers])?;
    let speed_up = number(&peer, "seconds") / own_seconds;
    bench.record(json!({
        "instance": known.name,
        "hop median ms": 1e3 * times[times.len() / 2],
        "hop 99% ms": 1e3 * own_seconds,
        "peer 99% ms": 1e3 * number(&peer, "seconds"),
        "peer's best setting": peer["setting"],
        "peer's hits": peer["hits"],
        "speed-up": speed_up,
    }));
    Ok(speed_up)
}

/// The seconds that each seed takes to reach a value on one thread, in rising order.
fn times_to_reach(
    model: &Model,
    method: Option<Method>,
    target: f64,
    seeds: u64,
) -> Result<Vec<f64>> {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let mut times = Vec::new();
    for seed in 0..seeds {
        let budget = Budget::Time(PATIENCE);
        let settings = Settings { method, budget, target: Some(target), seed };
        let (solution, seconds) =
            one_thread.install(|| timed(|| Ok(solve(model, &settings, &unobserved)?)))?;
        ensure!(solution.stop == Stop::Target, "seed {seed} did not reach {target}");
        times.push(seconds);
    }
    times.sort_by(f64::total_cmp);
    Ok(times)
}

fn one_second(bench: &mut Bench<'_>) -> Result<()> {
    let folder = bench.data.join("gset");
    let mut gaps = Vec::new();
    for known in KnownValue::read_all(&folder)? {
        let run = bench.hop.run(&bench.folder, "maxcut --time 1s", &[&folder.join(&known.name)])?;
        let gap = 100.0 * known.gap(number(&run.json, "cut"));
        bench.record(json!({
            "graph": known.name,
            "cut": run.json["cut"],
            "best known": known.best as i64,
            "short %": gap,
            "seconds": run.json["seconds"],
        }));
        gaps.push(gap);
    }
    bench.record_gaps("Gset in 1 s", &gaps, "0.1, none above 0.7");
    Ok(())
}

/// Times hop to the cut that the peer finds with its defaults.
fn complete_graph(
    bench: &mut Bench<'_>,
    weights: &str,
    draw: fn(&mut Random) -> f64,
) -> Result<()> {
    let mut random = Random::new(1);
    let pairs = (0..COMPLETE_NODES).flat_map(|a| (0..a).map(move |b| (a, b)));
    let model = Model::max_cut(COMPLETE_NODES, pairs.map(|(a, b)| (a, b, draw(&mut random))))?;
    let exported = PeerModel::write(bench, &model)?;
    let peer = bench.peer("annealers.py", &["default", &exported.path, "1"])?;
    let peer_cut = model.value(&State::deserialize(&peer["state"])?)?;

    for (name, method) in [("default", None), ("anneal", Some(Method::Anneal))] {
        let times = times_to_reach(&model, method, peer_cut - CUT_TOLERANCE, 9)?;
        let median = times[times.len() / 2];
        let mut cuts = Vec::new();
        for seed in 0..5 {
            let budget = Budget::Time(Duration::from_secs(1));
            let settings = Settings { method, budget, target: None, seed };
            cuts.push(solve(&model, &settings, &unobserved)?.value);
        }
        bench.record(json!({
            "complete graph": weights,
            "method": name,
            "peer's cut": peer_cut,
            "peer s": peer["seconds"],
            "hop median s": median,
            "speed-up": number(&peer, "seconds") / median,
            "target": 5,
            "mean cut in 1 s": mean(&cuts),
        }));
    }
    Ok(())
}

fn million_nodes(bench: &mut Bench<'_>) -> Result<()> {
    write_graph(bench, "million.txt", 1_000_000, 3_000_000)?;
    let run = bench.hop.run(&bench.folder, "maxcut million.txt --time 10s", &[])?;
    bench.record(json!({
        "graph": "1M nodes, 3M edges",
        "cut": run.json["cut"],
        "solve s": run.json["seconds"],
        "process s": run.seconds,
        "peak MB": run.megabytes,
        "target": "10 s, 1000 MB",
    }));
    Ok(())
}
