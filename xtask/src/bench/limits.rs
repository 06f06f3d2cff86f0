//! Each stated limit under a cap on memory and time, and the refusal just past it.

use anyhow::{Result, ensure};
use hop_core::{MAX_MATRIX_NEURONS, MAX_NEURONS, Random, State};
use hop_opt::tsp::{MAX_CITIES, MAX_ENCODED_CITIES};
use ndarray::Array2;
use serde_json::json;

use super::Bench;
use super::memory::save;

/// Processor seconds for a job, and wall-clock seconds for a refusal.
const JOB_SECONDS: u32 = 600;
const REFUSAL_SECONDS: f64 = 1.0;

/// What stands for `@` in a command, at some size.
#[derive(Clone, Copy)]
enum Input {
    Patterns,
    Cities,
    Graph,
    /// The model that an earlier line stored.
    Model,
}

/// A command, its input, the size to run, a size to refuse, and the gigabytes allowed.
///
/// Where the default memory ends before a limit does, the size is about the most that it allows.
const LIMITS: [(&str, Input, usize, Option<usize>, u64); 18] = [
    ("store @ --rule dense -o limit.hop", Input::Patterns, MAX_NEURONS, Some(MAX_NEURONS + 1), 8),
    ("recall @ --noise 0.1 -o out.npy", Input::Model, MAX_NEURONS, None, 8),
    ("store @ --rule hebb -o limit.hop", Input::Patterns, MAX_NEURONS, Some(MAX_NEURONS + 1), 8),
    ("recall @ --noise 0.1 -o out.npy", Input::Model, MAX_NEURONS, None, 8),
    ("bam store @ @ -o limit.hop", Input::Patterns, MAX_NEURONS / 2, Some(MAX_NEURONS / 2 + 1), 8),
    ("store @ --rule hebb -o limit.hop", Input::Patterns, MAX_MATRIX_NEURONS, None, 8),
    ("inspect @ --weights out.npy", Input::Model, MAX_MATRIX_NEURONS, None, 9),
    ("store @ --rule storkey -o limit.hop", Input::Patterns, 18_000, Some(19_000), 8),
    ("recall @ --noise 0.1 -o out.npy", Input::Model, 18_000, None, 8),
    ("store @ --rule margin -o limit.hop", Input::Patterns, 7000, Some(7200), 8),
    ("store @ --rule hebb -o limit.hop", Input::Patterns, 24, None, 8),
    ("states @", Input::Model, 24, None, 8),
    ("tsp @ --time 10s -o out.npy", Input::Cities, MAX_CITIES, Some(MAX_CITIES + 1), 8),
    (
        "tsp @ --method tank --time 10s",
        Input::Cities,
        MAX_ENCODED_CITIES,
        Some(MAX_ENCODED_CITIES + 1),
        8,
    ),
    (
        "tsp @ --method discrete --time 10s",
        Input::Cities,
        MAX_ENCODED_CITIES,
        Some(MAX_ENCODED_CITIES + 1),
        8,
    ),
    ("tsp @ --rounds 1 --export-network out.npy", Input::Cities, 112, Some(113), 8),
    ("maxcut @ --time 10s -o out.npy", Input::Graph, 10_000_000, None, 8),
    ("maxcut @ --time 10s -o out.npy", Input::Graph, MAX_NEURONS, Some(MAX_NEURONS + 1), 18),
];

pub(super) fn run(bench: &mut Bench<'_>) -> Result<()> {
    for (line, input, size, too_large, gigabytes) in LIMITS {
        if !bench.wants(line) {
            continue;
        }
        let run = |size| {
            let words = format!(
                "{} --max-memory {gigabytes}GB",
                line.replace('@', write(bench, input, size)?)
            );
            bench.hop.run_capped(&bench.folder, &words, gigabytes, JOB_SECONDS)
        };
        let job = run(size)?;
        ensure!(matches!(job.code, 0 | 3), "hop {line} ended with {} at {size}", job.code);
        let refusal = too_large.map(run).transpose()?;
        ensure!(
            refusal
                .as_ref()
                .is_none_or(|refusal| refusal.code == 1 && refusal.seconds < REFUSAL_SECONDS),
            "hop {line} was not refused at once past {size}"
        );
        bench.record(json!({
            "command": line, "size": size, "process s": job.seconds, "solve s": job.json["seconds"], "peak MB": job.megabytes,
            "cap GB": gigabytes, "refusal s": refusal.map(|refusal| refusal.seconds),
        }));
    }
    ["out.npy", "limit.hop", "limit.npy", "limit.txt"]
        .iter()
        .try_for_each(|name| Ok(bench.shell.remove_path(bench.folder.join(name))?))
}

fn write(bench: &Bench<'_>, input: Input, size: usize) -> Result<&'static str> {
    let random = &mut Random::new(1);
    Ok(match input {
        Input::Model => "limit.hop",
        Input::Patterns => {
            save(bench, "limit.npy", (0..3).map(|_| State::random(size, random)))?;
            "limit.npy"
        }
        Input::Cities => {
            let points = Array2::from_shape_simple_fn((size, 2), || random.unit());
            hop_io::write_matrix(&bench.folder.join("limit.npy"), points.view())?;
            "limit.npy"
        }
        Input::Graph => {
            bench.shell.write_file(
                bench.folder.join("limit.txt"),
                super::qubo::random_graph(size, 10_000_000)?,
            )?;
            "limit.txt"
        }
    })
}
