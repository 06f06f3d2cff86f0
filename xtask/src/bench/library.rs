//! The main library calls, on a tiny input, a usual one and one ten times larger.
//!
//! Each runs in a process of its own, so that the peak memory is that of the call and its input.

use std::hint::black_box;

use anyhow::{Context, Result};
use hop_bam::{Bam, Side};
use hop_core::{Coding, Cue, Memory, Patterns, Random, Rule, SoftmaxMemory};
use hop_dynamics::analysis::capacity::Cell;
use hop_dynamics::analysis::states::StateSpace;
use hop_dynamics::analysis::{basins, classify};
use hop_dynamics::continuous::{Activation, Circuit, Integration, Start};
use hop_dynamics::{Limits, Settings, Tie, Update, recall_any, softmax, store_auto};
use hop_io::patterns::Catalog;
use hop_io::{MemoryLimit, Model};
use hop_opt::{quadratic, tsp, unobserved};
use ndarray::Array2;
use serde_json::json;

use super::{Bench, SIZES, number, shortest_time};

/// Patterns and neurons.
type Shape = (usize, usize);
const MEMORIES: [Shape; 3] = [(3, 64), (50, 4096), (125, 16_384)];
const MATRICES: [Shape; 3] = [(3, 25), (30, 256), (75, 512)];

/// Builds the input, and returns the seconds of the call.
type Call = fn(Shape) -> Result<f64>;

const CALLS: [(&str, [Shape; 3], Call); 23] = [
    ("store_auto", MEMORIES, |shape| on_patterns(shape, |patterns| store_auto(patterns, 0))),
    ("Memory::store, hebb", MEMORIES, |shape| store(shape, Rule::Hebb)),
    ("Memory::store, dense", MEMORIES, |shape| store(shape, Rule::DENSE)),
    ("Memory::store, projection", MEMORIES, |shape| store(shape, Rule::Projection)),
    ("Memory::store, storkey", MATRICES, |shape| store(shape, Rule::Storkey)),
    ("Memory::store, margin", MATRICES, |shape| store(shape, Rule::Margin)),
    ("recall_any, hebb", MEMORIES, |shape| recall(shape, Rule::Hebb, Update::Async)),
    ("recall_any, hebb, sync", MEMORIES, |shape| recall(shape, Rule::Hebb, Update::Sync)),
    ("recall_any, dense", MEMORIES, |shape| recall(shape, Rule::DENSE, Update::Async)),
    ("recall_any, projection", MEMORIES, |shape| recall(shape, Rule::Projection, Update::Async)),
    ("recall_any, storkey", MATRICES, |shape| recall(shape, Rule::Storkey, Update::Async)),
    ("Circuit::settle_batch", MEMORIES, settle),
    ("softmax::retrieve_batch", MEMORIES, retrieve),
    ("classify", MEMORIES, |shape| {
        let (memory, cues) = noisy(shape, Rule::Hebb)?;
        time(|| {
            cues.iter()
                .try_for_each(|cue| classify(memory.patterns(), cue.spins().state()).map(drop))
        })
    }),
    ("basins", MEMORIES, |shape| {
        let (memory, _) = noisy(shape, Rule::Hebb)?;
        time(|| basins(&memory, &[0.1, 0.3], 2, &Settings::default()))
    }),
    ("Cell::measure", [(5, 50), (100, 1000), (316, 3162)], |(count, neurons)| {
        let (load, settings) = (count as f64 / neurons as f64, Settings::default());
        time(|| {
            Cell { rule: Rule::Hebb, neurons, load, noise: 0.0, trials: 20, settings }.measure()
        })
    }),
    ("StateSpace::attractors", [(1, 4), (3, 17), (3, 20)], |shape| {
        on_patterns(shape, |patterns| {
            StateSpace::new(&hop_core::Hebb::new(patterns), Update::Async, Tie::Keep)
                .map(|space| space.attractors())
        })
    }),
    ("Bam::store_auto", MEMORIES, |shape| {
        on_patterns(shape, |x| Bam::store_auto(x.clone(), x, Coding::Bipolar, 0))
    }),
    ("Bam::recall_batch", MEMORIES, |shape| {
        let (memory, cues) = noisy(shape, Rule::Hebb)?;
        let bam = Bam::store(
            memory.patterns().clone(),
            memory.patterns().clone(),
            Rule::Hebb,
            Coding::Bipolar,
        )?;
        time(|| bam.recall_batch(Side::X, &cues, &Settings::default()))
    }),
    ("Model::save and load", MEMORIES, save_and_load),
    ("tsp::solve", [(10, 2), (200, 2), (2000, 2)], |shape| {
        let instance = tsp::Instance::from_points(uniform(shape).view(), tsp::Metric::Euclidean)?;
        time(|| tsp::solve(&instance, &tsp::Settings::default(), &unobserved))
    }),
    ("quadratic::solve, sparse", [(10, 3), (1000, 3), (10_000, 3)], |(nodes, degree)| {
        let random = &mut Random::new(1);
        let edges = (0..degree * nodes).map(|_| (random.below(nodes), random.below(nodes), 1.0));
        optimise(&quadratic::Model::max_cut(nodes, edges)?)
    }),
    ("quadratic::solve, dense", [(10, 10), (500, 500), (1581, 1581)], |shape| {
        optimise(&quadratic::Model::from_matrix((uniform(shape) - 0.5).view())?)
    }),
];

pub(super) fn run(bench: &mut Bench<'_>) -> Result<()> {
    for (name, ..) in CALLS {
        if !bench.wants(name) {
            continue;
        }
        let mut row = json!({ "call": name });
        for (index, size) in SIZES.iter().enumerate() {
            let run = crate::tools::measured(
                &bench.folder,
                std::env::current_exe()?,
                ["call", name, &index.to_string()],
            )?;
            row[format!("{size} ms")] = (1e3 * number(&run.json, "seconds")).into();
            row[format!("{size} MB")] = run.megabytes.into();
        }
        bench.record(row);
    }
    Ok(())
}

/// Times one call at one size in this process, and prints its seconds as JSON.
pub fn call(name: &str, size: usize) -> Result<()> {
    let (_, shapes, call) =
        CALLS.iter().find(|(known, ..)| *known == name).context("no such call")?;
    println!("{}", json!({ "seconds": call(*shapes.get(size).context("no such size")?)? }));
    Ok(())
}

fn time<T, E: Into<anyhow::Error>>(work: impl Fn() -> Result<T, E>) -> Result<f64> {
    Ok(shortest_time(3, || work().map(black_box).map_err(Into::into))?.1)
}

fn on_patterns<T>(
    (count, neurons): Shape,
    work: impl Fn(Patterns) -> hop_core::Result<T>,
) -> Result<f64> {
    let patterns = Patterns::random(count, neurons, &mut Random::new(1))?;
    time(|| work(patterns.clone()))
}

fn store(shape: Shape, rule: Rule) -> Result<f64> {
    on_patterns(shape, |patterns| Memory::store(patterns, rule))
}

/// A memory, and each of its patterns with 10% noise.
fn noisy((count, neurons): Shape, rule: Rule) -> Result<(Memory, Vec<Cue>)> {
    let random = &mut Random::new(1);
    let patterns = Patterns::random(count, neurons, random)?;
    let cues = patterns
        .iter()
        .map(|pattern| Cue::from(pattern).with_noise(0.1, random))
        .collect::<Result<_, _>>()?;
    Ok((Memory::store(patterns, rule)?, cues))
}

fn recall(shape: Shape, rule: Rule, update: Update) -> Result<f64> {
    let (memory, cues) = noisy(shape, rule)?;
    time(|| recall_any(memory.network(), &cues, &Settings { update, ..Settings::default() }))
}

fn settle(shape: Shape) -> Result<f64> {
    let (memory, cues) = noisy(shape, Rule::Hebb)?;
    let circuit = Circuit::for_memory(&memory, Activation::Tanh)?;
    let starts: Vec<Start> =
        cues.iter().map(|cue| Start::from_cue(cue, Activation::Tanh)).collect();
    time(|| circuit.settle_batch(&starts, &Integration::default()))
}

fn uniform(shape: Shape) -> Array2<f64> {
    let random = &mut Random::new(1);
    Array2::from_shape_simple_fn(shape, || random.unit())
}

fn retrieve(shape: Shape) -> Result<f64> {
    let (memory, random) =
        (SoftmaxMemory::new(uniform(shape).mapv(|value| value as f32))?, &mut Random::new(2));
    let patterns = memory.patterns();
    let cues = patterns
        .outer_iter()
        .map(|row| memory.with_noise(row.to_owned(), 0.1, random))
        .collect::<Result<Vec<_>, _>>()?;
    time(|| softmax::retrieve_batch(&memory, &cues, false, Limits::steps(100)))
}

fn save_and_load(shape: Shape) -> Result<f64> {
    let catalog = Catalog { labels: vec![String::new(); shape.0], ..Catalog::default() };
    let (model, path) = (Model::Memory(noisy(shape, Rule::Hebb)?.0, catalog), "call.hop".as_ref());
    time(|| model.save(path).and_then(|()| Model::load(path, MemoryLimit::default())))
}

fn optimise(model: &quadratic::Model) -> Result<f64> {
    time(|| quadratic::solve(model, &quadratic::Settings::default(), &unobserved))
}
