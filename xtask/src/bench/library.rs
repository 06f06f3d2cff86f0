//! The main library calls, on a tiny input, a usual one and one ten times larger.
//!
//! Each runs in a process of its own, so that the peak memory is that of the call and its input.

use std::hint::black_box;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use hop_bam::{Bam, Side};
use hop_core::{
    Budget, Coding, Cue, Hebb, Memory, Patterns, Random, Rule, SoftmaxMemory, unobserved,
};
use hop_dynamics::analysis::capacity::Cell;
use hop_dynamics::analysis::states::StateSpace;
use hop_dynamics::analysis::{basins, classify};
use hop_dynamics::continuous::{Activation, Circuit, Integration, Start};
use hop_dynamics::{Settings, Tie, Update, recall_batch, softmax, store_auto};
use hop_io::patterns::Catalog;
use hop_io::{MemoryLimit, Model, ModelFile};
use hop_opt::{quadratic, tsp};
use serde_json::json;

use super::context::{Bench, SIZES, number};
use super::inputs::{MATRIX_SHAPES, MEMORY_SHAPES, Shape, uniform_array};
use super::timing::shortest_time;
use crate::process::measured;

/// Each call is made this many times, and the quickest counts.
const RUNS: usize = 3;

/// The share of each cue that is noise, from which every memory here recovers.
const NOISE: f64 = 0.1;

/// Builds the input for an index into [`SIZES`], and returns the seconds of the call.
type Call = fn(usize) -> Result<f64>;

const CALLS: [(&str, Call); 23] = [
    ("store_auto", |size| time_store_auto(MEMORY_SHAPES[size])),
    ("Memory::store, hebb", |size| time_store(MEMORY_SHAPES[size], Rule::Hebb)),
    ("Memory::store, dense", |size| time_store(MEMORY_SHAPES[size], Rule::DENSE)),
    ("Memory::store, projection", |size| time_store(MEMORY_SHAPES[size], Rule::Projection)),
    ("Memory::store, storkey", |size| time_store(MATRIX_SHAPES[size], Rule::Storkey)),
    ("Memory::store, margin", |size| time_store(MATRIX_SHAPES[size], Rule::Margin)),
    ("recall_batch, hebb", |size| time_async(MEMORY_SHAPES[size], Rule::Hebb)),
    ("recall_batch, hebb, sync", |size| time_recall(MEMORY_SHAPES[size], Rule::Hebb, Update::Sync)),
    ("recall_batch, dense", |size| time_async(MEMORY_SHAPES[size], Rule::DENSE)),
    ("recall_batch, projection", |size| time_async(MEMORY_SHAPES[size], Rule::Projection)),
    ("recall_batch, storkey", |size| time_async(MATRIX_SHAPES[size], Rule::Storkey)),
    ("Circuit::settle_batch", |size| time_circuit(MEMORY_SHAPES[size])),
    ("softmax::retrieve_batch", |size| time_softmax(MEMORY_SHAPES[size])),
    ("classify", |size| time_classify(MEMORY_SHAPES[size])),
    ("basins", |size| time_basins(MEMORY_SHAPES[size])),
    ("Cell::measure", |size| time_capacity([50, 1000, 3162][size])),
    ("StateSpace::attractors", |size| {
        time_attractors(Shape { patterns: [1, 3, 3][size], neurons: [4, 17, 20][size] })
    }),
    ("Bam::store_auto", |size| time_bam_store(MEMORY_SHAPES[size])),
    ("Bam::recall_batch", |size| time_bam_recall(MEMORY_SHAPES[size])),
    ("Model::save and load", |size| time_save_and_load(MEMORY_SHAPES[size])),
    ("tsp::solve", |size| time_tour([10, 200, 2000][size])),
    ("quadratic::solve, sparse", |size| time_sparse_cut([10, 1000, 10_000][size])),
    ("quadratic::solve, dense", |size| time_dense_qubo([10, 500, 1581][size])),
];

pub(super) fn run(bench: &mut Bench<'_>) -> Result<()> {
    let xtask = std::env::current_exe()?;
    for (name, _) in CALLS {
        if !bench.wants(name) {
            continue;
        }
        let mut row = json!({ "call": name });
        for (index, size) in SIZES.iter().enumerate() {
            let run = measured(&bench.folder, &xtask, ["call", name, &index.to_string()])?;
            ensure!(run.code == Some(0), "{name} failed on the {size} input");
            row[format!("{size} ms")] = json!(1e3 * number(&run.json, "seconds"));
            row[format!("{size} MB")] = json!(run.megabytes);
        }
        bench.record(row);
    }
    Ok(())
}

/// Times one call at one size in this process, and prints its seconds as JSON.
pub fn call(name: &str, size: usize) -> Result<()> {
    let (_, call) = CALLS.iter().find(|(known, _)| *known == name).context("no such call")?;
    ensure!(size < SIZES.len(), "no such size");
    println!("{}", json!({ "seconds": call(size)? }));
    Ok(())
}

fn time<T, E: Into<anyhow::Error>>(call: impl Fn() -> Result<T, E>) -> Result<f64> {
    let (_, seconds) = shortest_time(RUNS, || call().map(black_box).map_err(Into::into))?;
    Ok(seconds)
}

fn random_patterns(shape: Shape) -> Result<Patterns> {
    Ok(Patterns::random(shape.patterns, shape.neurons, &mut Random::new(1))?)
}

/// A memory, and a noisy cue for each of its patterns.
fn memory_and_cues(shape: Shape, rule: Rule) -> Result<(Memory, Vec<Cue>)> {
    let mut random = Random::new(1);
    let patterns = Patterns::random(shape.patterns, shape.neurons, &mut random)?;
    let mut cues = Vec::new();
    for pattern in patterns.iter() {
        cues.push(Cue::from(pattern).with_noise(NOISE, &mut random)?);
    }
    Ok((Memory::store(patterns, rule)?, cues))
}

fn time_store_auto(shape: Shape) -> Result<f64> {
    let patterns = random_patterns(shape)?;
    time(|| store_auto(patterns.clone(), 0))
}

fn time_store(shape: Shape, rule: Rule) -> Result<f64> {
    let patterns = random_patterns(shape)?;
    time(|| Memory::store(patterns.clone(), rule))
}

fn time_async(shape: Shape, rule: Rule) -> Result<f64> {
    time_recall(shape, rule, Update::Async)
}

fn time_recall(shape: Shape, rule: Rule, update: Update) -> Result<f64> {
    let (memory, cues) = memory_and_cues(shape, rule)?;
    let settings = Settings { update, ..Settings::default() };
    time(|| recall_batch(memory.network(), &cues, &settings))
}

fn time_circuit(shape: Shape) -> Result<f64> {
    let (memory, cues) = memory_and_cues(shape, Rule::Hebb)?;
    let circuit = Circuit::for_memory(&memory, Activation::Tanh)?;
    let starts: Vec<Start> =
        cues.iter().map(|cue| Start::from_cue(cue, Activation::Tanh)).collect();
    time(|| circuit.settle_batch(&starts, &Integration::default()))
}

fn time_softmax(shape: Shape) -> Result<f64> {
    let patterns = uniform_array(shape.patterns, shape.neurons).mapv(|value| value as f32);
    let memory = SoftmaxMemory::new(patterns)?;
    let mut random = Random::new(2);
    let mut cues = Vec::new();
    for pattern in memory.patterns().outer_iter() {
        cues.push(memory.with_noise(pattern.to_owned(), NOISE, &mut random)?);
    }
    time(|| softmax::retrieve_batch(&memory, &cues, false, Budget::Steps(100), &unobserved))
}

fn time_classify(shape: Shape) -> Result<f64> {
    let (memory, cues) = memory_and_cues(shape, Rule::Hebb)?;
    time(|| {
        for cue in &cues {
            black_box(classify(memory.patterns(), cue.spins().state())?);
        }
        anyhow::Ok(())
    })
}

fn time_basins(shape: Shape) -> Result<f64> {
    let memory = Memory::store(random_patterns(shape)?, Rule::Hebb)?;
    let trials = 2;
    time(|| basins(&memory, &[0.1, 0.3], trials, &Settings::default(), &unobserved))
}

fn time_capacity(neurons: usize) -> Result<f64> {
    let settings = Settings::default();
    let cell = Cell { rule: Rule::Hebb, neurons, load: 0.1, noise: 0.0, trials: 20, settings };
    time(|| cell.measure(&unobserved))
}

fn time_attractors(shape: Shape) -> Result<f64> {
    let patterns = random_patterns(shape)?;
    time(|| {
        let network = Hebb::new(patterns.clone());
        StateSpace::new(&network, Update::Async, Tie::Keep, &unobserved)?.attractors(&unobserved)
    })
}

fn time_bam_store(shape: Shape) -> Result<f64> {
    let patterns = random_patterns(shape)?;
    time(|| Bam::store_auto(patterns.clone(), patterns.clone(), Coding::Bipolar, 0))
}

fn time_bam_recall(shape: Shape) -> Result<f64> {
    let (memory, cues) = memory_and_cues(shape, Rule::Hebb)?;
    let patterns = memory.patterns();
    let bam = Bam::store(patterns.clone(), patterns.clone(), Rule::Hebb, Coding::Bipolar)?;
    time(|| bam.recall_batch(Side::X, &cues, &Settings::default(), &unobserved))
}

fn time_save_and_load(shape: Shape) -> Result<f64> {
    let catalog = Catalog { labels: vec![String::new(); shape.patterns], ..Catalog::default() };
    let model = Model::Memory(Memory::store(random_patterns(shape)?, Rule::Hebb)?, catalog);
    let path = Path::new("call.hop");
    time(|| {
        model.save(path)?;
        Model::load(path, MemoryLimit::default())
    })
}

fn time_tour(cities: usize) -> Result<f64> {
    let points = uniform_array(cities, 2);
    let instance = tsp::Instance::from_points(points.view(), tsp::Metric::Euclidean)?;
    time(|| tsp::solve(&instance, &tsp::Settings::default(), &unobserved))
}

fn time_sparse_cut(nodes: usize) -> Result<f64> {
    let mut random = Random::new(1);
    let edges = (0..3 * nodes).map(|_| (random.below(nodes), random.below(nodes), 1.0));
    let model = quadratic::Model::max_cut(nodes, edges)?;
    time(|| quadratic::solve(&model, &quadratic::Settings::default(), &unobserved))
}

fn time_dense_qubo(variables: usize) -> Result<f64> {
    let model = quadratic::Model::from_matrix((uniform_array(variables, variables) - 0.5).view())?;
    time(|| quadratic::solve(&model, &quadratic::Settings::default(), &unobserved))
}
