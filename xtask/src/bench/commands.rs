//! Every command through each interface, on a tiny input, a usual one and one ten times larger.
//!
//! A row gives the milliseconds of the library call as the command reports it, of the whole
//! process, and of the same call from Python.

use std::fmt::Write;

use anyhow::Result;
use hop_core::{Patterns, Random};
use hop_io::write_matrix;
use ndarray::Array2;
use serde_json::json;

use super::context::{Bench, SIZES, number};
use super::inputs::{
    MATRIX_SHAPES, MEMORY_SHAPES, save_states, uniform_array, write_cities, write_graph,
};
use super::jobs::{CITIES, DENSE_VARIABLES, FACILITIES, ITEMS, JOBS, NEURONS_OF_NETWORKS, NODES};

/// The share of a sparse pattern's neurons that are high.
const ACTIVITY: f64 = 0.1;

/// The capacities that a knapsack's items must fit.
const CAPACITIES: usize = 5;

pub(super) fn run(bench: &mut Bench<'_>) -> Result<()> {
    bench.install_package()?;
    write_patterns(bench)?;
    write_problems(bench)?;
    let folder = bench.folder.display().to_string();
    for job in JOBS {
        if !bench.wants(job.command) {
            continue;
        }
        let mut row = json!({ "command": job.command });
        for (size, filling) in SIZES.iter().zip(job.fillings) {
            let run = bench.quickest_run(&job.command.replace('@', filling))?;
            let in_python = match job.python {
                Some(call) => bench.peer("calls.py", &[&folder, &call.replace('@', filling)])?,
                None => json!({}),
            };
            row[format!("{size}: library")] = json!(1e3 * number(&run.json, "seconds"));
            row[format!("{size}: process")] = json!(1e3 * run.seconds);
            row[format!("{size}: Python")] = json!(1e3 * number(&in_python, "seconds"));
            row[format!("{size}: MB")] = json!(run.megabytes);
        }
        bench.record(row);
    }
    Ok(())
}

fn write_patterns(bench: &Bench<'_>) -> Result<()> {
    let mut random = Random::new(1);
    for (index, size) in SIZES.iter().enumerate() {
        let shape = MEMORY_SHAPES[index];
        let patterns = Patterns::random(shape.patterns, shape.neurons, &mut random)?;
        save_states(&bench.folder.join(format!("{size}.npy")), patterns.iter())?;
        save_states(&bench.folder.join(format!("{size}.csv")), patterns.iter())?;

        // hop itself writes the same patterns as a folder of images.
        let side = shape.neurons.isqrt();
        let store = format!("store {size}.npy --size {side}x{side} -o other.hop");
        bench.hop.run(&bench.folder, &store, &[])?;
        bench.hop.run(&bench.folder, &format!("recall other.hop -o {size}"), &[])?;

        let small = MATRIX_SHAPES[index];
        let patterns = Patterns::random(small.patterns, small.neurons, &mut random)?;
        save_states(&bench.folder.join(format!("small-{size}.npy")), patterns.iter())?;

        let sparse = Patterns::random_sparse(shape.patterns, shape.neurons, ACTIVITY, &mut random)?;
        save_states(&bench.folder.join(format!("sparse-{size}.npy")), sparse.iter())?;
    }
    Ok(())
}

fn write_problems(bench: &Bench<'_>) -> Result<()> {
    let mut random = Random::new(1);
    let save =
        |name: String, matrix: Array2<f64>| write_matrix(&bench.folder.join(name), matrix.view());
    for size in 0..SIZES.len() {
        let neurons: usize = NEURONS_OF_NETWORKS[size].parse()?;
        let weights = Array2::from_shape_simple_fn((neurons, neurons), || random.normal());
        save(format!("weights-{neurons}.csv"), &weights + &weights.t())?;

        let cities = CITIES[size].parse()?;
        write_cities(bench, &format!("cities-{cities}.csv"), cities)?;

        let nodes = NODES[size].parse()?;
        write_graph(bench, &format!("graph-{nodes}.txt"), nodes, 3 * nodes)?;

        let variables = DENSE_VARIABLES[size].parse()?;
        save(format!("qubo-{variables}.npy"), uniform_array(variables, variables) - 0.5)?;

        let items = ITEMS[size].parse()?;
        let model = knapsack(items, &mut random)?;
        bench.shell.write_file(bench.folder.join(format!("knapsack-{items}.lp")), model)?;

        let facilities: usize = FACILITIES[size].parse()?;
        for name in ["flows", "distances"] {
            let shape = (facilities, facilities);
            let mut half = Array2::from_shape_simple_fn(shape, || random.below(50) as f64);
            half.diag_mut().fill(0.0);
            save(format!("{name}-{facilities}.npy"), &half + &half.t())?;
        }
    }
    Ok(())
}

/// An LP file in which about half of the items fit.
fn knapsack(items: usize, random: &mut Random) -> Result<String> {
    let mut sum = || -> String {
        (0..items).map(|item| format!(" + {} x{item}\n", 1 + random.below(100))).collect()
    };
    let mut text = format!("Maximize\n{}Subject To\n", sum());
    for _ in 0..CAPACITIES {
        writeln!(text, "{} <= {}", sum(), 25 * items)?;
    }
    text += "Binary\n";
    text.extend((0..items).map(|item| format!(" x{item}\n")));
    Ok(text + "End\n")
}
