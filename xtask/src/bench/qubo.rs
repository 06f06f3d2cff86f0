//! Max-Cut and QUBO beside dwave-samplers.

use std::fmt::Write;
use std::time::Duration;

use anyhow::{Result, ensure};
use hop_core::{Coding, Random, State};
use hop_io::quadratic::{Format, read_graph, read_qubo, write_qubo};
use hop_opt::quadratic::{Method, Model, Settings, solve};
use hop_opt::{Budget, unobserved};
use serde::Deserialize;
use serde_json::json;

use super::{Bench, number};
use crate::conformance::Best;

const RACED_GRAPHS: [&str; 6] = ["G1", "G6", "G11", "G18", "G27", "G43"];

/// hop's time for 99% confidence is the second longest of this many seeds.
const SEEDS: u64 = 100;

pub(super) fn run(bench: &mut Bench<'_>) -> Result<()> {
    let (data, limit) = (bench.data(), hop_io::MemoryLimit::default());
    let graphs: Vec<Best> = hop_io::read_records(&data.join("gset/best.csv"), limit)?;
    if bench.wants("race-maxcut") {
        let raced = graphs.iter().filter(|graph| RACED_GRAPHS.contains(&graph.name.as_str()));
        race(
            bench,
            raced.map(|graph| {
                Ok((graph, read_graph(&data.join("gset").join(&graph.name), None, limit)?.0))
            }),
            "anneal",
            20,
        )?;
    }
    if bench.wants("race-qubo") {
        let problems: Vec<Best> = hop_io::read_records(&data.join("qubo/best.csv"), limit)?;
        let read = |problem: &Best| {
            read_qubo(&data.join(format!("qubo/{}.sparse", problem.name)), None, limit)
        };
        race(
            bench,
            problems.iter().map(|problem| Ok((problem, read(problem)?.0))),
            "anneal,tabu",
            5,
        )?;
    }
    if bench.wants("one-second") {
        one_second(bench, &graphs)?;
    }
    if bench.wants("dense") {
        complete_graph(bench, "±1", |random| [-1.0, 1.0][random.below(2)])?;
        complete_graph(bench, "Gaussian", Random::normal)?;
    }
    if bench.wants("million") { million_nodes(bench) } else { Ok(()) }
}

/// Writes the model as one to minimise with no offset, and returns its path and what a value is there.
pub(super) fn export(
    bench: &Bench<'_>,
    model: &Model,
) -> Result<(String, impl Fn(f64) -> f64 + use<>)> {
    let ((network, constant), sign) = (model.to_network()?, model.sense().sign());
    let qubo = Model::from_network(&network)?.to_coding(Coding::Binary)?;
    let (path, offset) = (bench.folder.join("model.coo"), qubo.offset());
    write_qubo(&path, &qubo, Format::Coo)?;
    Ok((path.to_string_lossy().into(), move |value| sign * (value - constant) - offset))
}

/// The seconds that each seed takes to reach a value on one thread, in rising order.
fn times_to_reach(
    model: &Model,
    method: Option<Method>,
    target: f64,
    seeds: u64,
) -> Result<Vec<f64>> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let time = |seed| {
        let settings = Settings {
            method,
            budget: Budget::Time(Duration::from_secs(60)),
            target: Some(target),
            seed,
        };
        let start = std::time::Instant::now();
        let stop = solve(model, &settings, &unobserved)?.stop;
        ensure!(stop == hop_dynamics::Stop::Target, "seed {seed} did not reach {target}");
        Ok(start.elapsed().as_secs_f64())
    };
    let mut times = pool.install(|| (0..seeds).map(time).collect::<Result<Vec<_>>>())?;
    times.sort_by(f64::total_cmp);
    Ok(times)
}

fn race<'a>(
    bench: &mut Bench<'_>,
    cases: impl Iterator<Item = Result<(&'a Best, Model)>>,
    samplers: &str,
    target: u32,
) -> Result<()> {
    let mut logs = Vec::new();
    for case in cases {
        let (Best { name, best }, model) = case?;
        let times = times_to_reach(&model, None, *best, SEEDS)?;
        let (path, energy) = export(bench, &model)?;
        let peer =
            bench.peer("annealers.py", &["reach", &path, &energy(*best).to_string(), samplers])?;
        let (own, theirs) = (times[times.len() * 99 / 100 - 1], number(&peer, "seconds"));
        logs.push((theirs / own).ln());
        bench.record(json!({
            "instance": name, "hop median ms": 1e3 * times[times.len() / 2], "hop 99% ms": 1e3 * own,
            "peer 99% ms": 1e3 * theirs, "peer's best setting": peer["setting"], "peer's hits": peer["hits"], "speed-up": theirs / own,
        }));
    }
    bench.record(json!({ "geometric mean speed-up": (logs.iter().sum::<f64>() / logs.len() as f64).exp(), "target": target }));
    Ok(())
}

fn one_second(bench: &mut Bench<'_>, graphs: &[Best]) -> Result<()> {
    let mut gaps = Vec::new();
    for Best { name, best } in graphs {
        let run = bench
            .hop
            .run(&bench.folder, "maxcut --time 1s", &[&bench.data().join("gset").join(name)])?
            .json;
        gaps.push(100.0 * (1.0 - number(&run, "cut") / best));
        bench.record(json!({ "graph": name, "cut": run["cut"], "best known": *best as i64, "short %": gaps.last(), "seconds": run["seconds"] }));
    }
    bench.record_gaps("Gset in 1 s", &gaps, "0.1, none above 0.7");
    Ok(())
}

fn complete_graph(
    bench: &mut Bench<'_>,
    weights: &str,
    draw: fn(&mut Random) -> f64,
) -> Result<()> {
    let (nodes, random) = (2000, &mut Random::new(1));
    let pairs = (0..nodes).flat_map(|a| (0..a).map(move |b| (a, b)));
    let model = Model::max_cut(nodes, pairs.map(|(a, b)| (a, b, draw(random))))?;
    let peer = bench.peer("annealers.py", &["default", &export(bench, &model)?.0, "1"])?;
    let value = model.value(&State::deserialize(&peer["state"])?)?;
    for method in [None, Some(Method::Anneal)] {
        let seconds = times_to_reach(&model, method, value - 1e-6, 9)?[4];
        let settings = |seed| Settings {
            method,
            budget: Budget::Time(Duration::from_secs(1)),
            seed,
            target: None,
        };
        let cuts = (0..5)
            .map(|seed| Ok(solve(&model, &settings(seed), &unobserved)?.value))
            .sum::<Result<f64>>()?;
        bench.record(json!({
            "complete graph": weights, "method": method.map_or("default".into(), |method| method.to_string()), "peer's cut": value, "peer s": peer["seconds"],
            "hop median s": seconds, "speed-up": number(&peer, "seconds") / seconds, "target": 5, "mean cut in 1 s": cuts / 5.0,
        }));
    }
    Ok(())
}

/// A random graph as a Gset file.
pub(super) fn random_graph(nodes: usize, edges: usize) -> Result<String> {
    let (mut text, random) = (format!("{nodes} {edges}\n"), &mut Random::new(1));
    (0..edges).try_for_each(|_| {
        writeln!(text, "{} {} 1", 1 + random.below(nodes), 1 + random.below(nodes))
    })?;
    Ok(text)
}

fn million_nodes(bench: &mut Bench<'_>) -> Result<()> {
    bench
        .shell
        .write_file(bench.folder.join("million.txt"), random_graph(1_000_000, 3_000_000)?)?;
    let run = bench.hop.run(&bench.folder, "maxcut million.txt --time 10s", &[])?;
    bench.record(json!({
        "graph": "1M nodes, 3M edges", "cut": run.json["cut"], "solve s": run.json["seconds"], "process s": run.seconds, "peak MB": run.megabytes, "target": "10 s, 1000 MB",
    }));
    Ok(())
}
