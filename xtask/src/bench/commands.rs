//! Every command as a whole process, on a tiny input, a usual one and one ten times larger.
//!
//! `solve ms` is the library call inside it, as the command reports it.

use anyhow::Result;
use hop_core::{Patterns, Random};
use ndarray::Array2;
use serde_json::json;

use super::context::{Bench, SIZES, number};
use super::inputs::save_states;
use super::inputs::{MATRIX_SHAPES, MEMORY_SHAPES, write_cities, write_graph};
use crate::process::Finished;

/// Each command is run this many times, and the quickest counts.
const RUNS: usize = 3;

/// Each line, with what stands for `@` at each size.
const COMMANDS: [(&str, [&str; 3]); 24] = [
    ("store @.npy -o @.hop", SIZES),
    ("store @.csv --rule hebb -o @.hop", SIZES),
    ("store @ --rule dense -o images.hop", SIZES),
    ("store @.npy --rule projection -o other.hop", SIZES),
    ("store small-@.npy --rule storkey -o other.hop", SIZES),
    ("store small-@.npy --rule margin -o other.hop", SIZES),
    ("store @.npy --rule softmax -o real-@.hop", SIZES),
    ("recall @.hop --noise 0.1 -o out.npy", SIZES),
    ("recall @.hop --noise 0.1", SIZES),
    ("recall @.hop --noise 0.1 -o out.npy --plot out.png", SIZES),
    ("recall @.hop --noise 0.1 -o out.npy --plot out.svg", SIZES),
    ("recall @.hop --noise 0.1 -o out.npy --update ode", SIZES),
    ("recall real-@.hop --noise 0.1 -o out.npy", SIZES),
    ("inspect @.hop", SIZES),
    ("basins @.hop --trials 2 --noise 0.1,0.3", SIZES),
    ("bam store @.npy @.npy -o pairs-@.hop", SIZES),
    ("bam recall pairs-@.hop --x @.npy --noise 0.1 -o out.npy", SIZES),
    ("network weights-@.csv -o net-@.hop", ["4", "17", "20"]),
    ("states net-@.hop", ["4", "17", "20"]),
    ("capacity --loads 0.05,0.1,0.15 --trials 20 --neurons @", ["50", "1000", "3162"]),
    ("tsp cities-@.csv", ["10", "200", "2000"]),
    ("maxcut graph-@.txt", ["10", "1000", "10000"]),
    ("qubo graph-@.txt --format biqmac", ["10", "1000", "10000"]),
    ("demo @", ["memory", "tsp", "maxcut"]),
];

pub(super) fn run(bench: &mut Bench<'_>) -> Result<()> {
    write_inputs(bench)?;
    for (line, fillings) in COMMANDS {
        if !bench.wants(line) {
            continue;
        }
        let mut row = json!({ "command": line });
        for (size, filling) in SIZES.iter().zip(fillings) {
            let run = quickest_run(bench, &line.replace('@', filling))?;
            row[format!("{size} ms")] = json!(1e3 * run.seconds);
            row[format!("{size} solve ms")] = json!(1e3 * number(&run.json, "seconds"));
            row[format!("{size} MB")] = json!(run.megabytes);
        }
        bench.record(row);
    }
    Ok(())
}

fn quickest_run(bench: &Bench<'_>, words: &str) -> Result<Finished> {
    let mut quickest = bench.hop.run(&bench.folder, words, &[])?;
    for _ in 1..RUNS {
        let run = bench.hop.run(&bench.folder, words, &[])?;
        if run.seconds < quickest.seconds {
            quickest = run;
        }
    }
    Ok(quickest)
}

fn write_inputs(bench: &Bench<'_>) -> Result<()> {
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
    }
    for neurons in [4, 17, 20] {
        let weights = Array2::from_shape_simple_fn((neurons, neurons), || random.normal());
        let path = bench.folder.join(format!("weights-{neurons}.csv"));
        hop_io::write_matrix(&path, (&weights + &weights.t()).view())?;
    }
    for cities in [10, 200, 2000] {
        write_cities(bench, &format!("cities-{cities}.csv"), cities)?;
    }
    for nodes in [10, 1000, 10_000] {
        write_graph(bench, &format!("graph-{nodes}.txt"), nodes, 3 * nodes)?;
    }
    Ok(())
}
