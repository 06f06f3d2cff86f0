//! Each stated limit under a cap on memory and time, and the refusal just past it.

use anyhow::{Result, ensure};
use hop_core::{MAX_MATRIX_NEURONS, MAX_NEURONS, Random, State};
use hop_opt::tsp::{MAX_CITIES, MAX_ENCODED_CITIES};
use serde_json::json;

use self::Input::{Cities, Graph, Model, Patterns};
use super::context::Bench;
use super::inputs::save_states;
use super::inputs::{uniform_array, write_graph};
use crate::process::Finished;

/// The processor seconds after which a job counts as hung.
const JOB_SECONDS: u32 = 600;

/// The wall-clock seconds within which a refusal counts as prompt.
const REFUSAL_SECONDS: f64 = 1.0;

/// The cap on memory, which is hop's default limit.
const USUAL_GIGABYTES: u64 = 8;

/// The edges of every graph, which fill a file of some 200 MB.
const EDGES: usize = 10_000_000;

/// What stands for `@` in a command, at some size.
#[derive(Clone, Copy)]
enum Input {
    Patterns,
    Cities,
    Graph,
    /// The model that an earlier line stored.
    Model,
}

struct Limit {
    command: &'static str,
    input: Input,
    /// The size to run. Where memory ends before a limit does, it is about the most that fits.
    size: usize,
    refused_size: Option<usize>,
    gigabytes: u64,
}

const fn runs(command: &'static str, input: Input, size: usize) -> Limit {
    Limit { command, input, size, refused_size: None, gigabytes: USUAL_GIGABYTES }
}

impl Limit {
    const fn refusing(self, size: usize) -> Self {
        Self { refused_size: Some(size), ..self }
    }

    const fn and_no_more(self) -> Self {
        Self { refused_size: Some(self.size + 1), ..self }
    }

    const fn in_gigabytes(self, gigabytes: u64) -> Self {
        Self { gigabytes, ..self }
    }
}

const LIMITS: [Limit; 18] = [
    runs("store @ --rule dense -o limit.hop", Patterns, MAX_NEURONS).and_no_more(),
    runs("recall @ --noise 0.1 -o out.npy", Model, MAX_NEURONS),
    runs("store @ --rule hebb -o limit.hop", Patterns, MAX_NEURONS).and_no_more(),
    runs("recall @ --noise 0.1 -o out.npy", Model, MAX_NEURONS),
    runs("bam store @ @ -o limit.hop", Patterns, MAX_NEURONS / 2).and_no_more(),
    runs("store @ --rule hebb -o limit.hop", Patterns, MAX_MATRIX_NEURONS),
    runs("inspect @ --weights out.npy", Model, MAX_MATRIX_NEURONS).in_gigabytes(9),
    runs("store @ --rule storkey -o limit.hop", Patterns, 18_000).refusing(19_000),
    runs("recall @ --noise 0.1 -o out.npy", Model, 18_000),
    runs("store @ --rule margin -o limit.hop", Patterns, 7000).refusing(7200),
    runs("store @ --rule hebb -o limit.hop", Patterns, 24),
    runs("states @", Model, 24),
    runs("tsp @ --time 10s -o out.npy", Cities, MAX_CITIES).and_no_more(),
    runs("tsp @ --method tank --time 10s", Cities, MAX_ENCODED_CITIES).and_no_more(),
    runs("tsp @ --method discrete --time 10s", Cities, MAX_ENCODED_CITIES).and_no_more(),
    runs("tsp @ --rounds 1 --export-network out.npy", Cities, 112).and_no_more(),
    runs("maxcut @ --time 10s -o out.npy", Graph, 10_000_000),
    runs("maxcut @ --time 10s -o out.npy", Graph, MAX_NEURONS).and_no_more().in_gigabytes(18),
];

pub(super) fn run(bench: &mut Bench<'_>) -> Result<()> {
    for limit in &LIMITS {
        if bench.wants(limit.command) {
            check(bench, limit)?;
        }
    }
    for large_file in ["out.npy", "limit.hop", "limit.npy", "limit.txt"] {
        bench.shell.remove_path(bench.folder.join(large_file))?;
    }
    Ok(())
}

fn check(bench: &mut Bench<'_>, limit: &Limit) -> Result<()> {
    let Limit { command, size, .. } = *limit;
    let job = run_at(bench, limit, size)?;
    ensure!(job.has_result(), "hop {command} ended with {:?} at {size}", job.code);

    let mut refusal_seconds = None;
    if let Some(refused_size) = limit.refused_size {
        let refusal = run_at(bench, limit, refused_size)?;
        let is_prompt = refusal.code == Some(1) && refusal.seconds < REFUSAL_SECONDS;
        ensure!(is_prompt, "hop {command} was not refused at once past {size}");
        refusal_seconds = Some(refusal.seconds);
    }
    bench.record(json!({
        "command": command,
        "size": size,
        "process s": job.seconds,
        "solve s": job.json["seconds"],
        "peak MB": job.megabytes,
        "cap GB": limit.gigabytes,
        "refusal s": refusal_seconds,
    }));
    Ok(())
}

fn run_at(bench: &Bench<'_>, limit: &Limit, size: usize) -> Result<Finished> {
    let command = limit.command.replace('@', write_input(bench, limit.input, size)?);
    let words = format!("{command} --max-memory {}GB", limit.gigabytes);
    bench.hop.run_capped(&bench.folder, &words, limit.gigabytes, JOB_SECONDS)
}

/// Returns the name of the file.
fn write_input(bench: &Bench<'_>, input: Input, size: usize) -> Result<&'static str> {
    match input {
        Model => Ok("limit.hop"),
        Patterns => {
            let mut random = Random::new(1);
            save_states(
                &bench.folder.join("limit.npy"),
                (0..3).map(|_| State::random(size, &mut random)),
            )?;
            Ok("limit.npy")
        }
        Cities => {
            hop_io::write_matrix(&bench.folder.join("limit.npy"), uniform_array(size, 2).view())?;
            Ok("limit.npy")
        }
        Graph => {
            write_graph(bench, "limit.txt", size, EDGES)?;
            Ok("limit.txt")
        }
    }
}
