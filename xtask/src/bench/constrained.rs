//! Constrained problems and quadratic assignment, beside other solvers at equal time and cores.

use std::path::Path;

use anyhow::Result;
use hop_core::Random;
use hop_io::constrained::read_problem;
use hop_io::qap::read_qaplib;
use hop_io::{Reader, read_records};
use hop_opt::constrained::Problem;
use hop_opt::{MemoryLimit, State};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::context::{Bench, mean, number};
use super::inputs::PeerModel;
use crate::data::KnownValue;

const SECONDS: &str = "1";

/// Each set, with its target for hop's mean gap in percent.
const SETS: [(&str, f64); 6] = [
    ("qplib", 0.3),
    ("quadratic-knapsack", 0.0),
    ("knapsack", 0.05),
    ("set-cover", 0.3),
    ("roster", 0.2),
    ("feasibility", 0.0),
];

const SIDES: [&str; 4] = ["hop", "cp-sat", "highs", "dwave"];

/// dwave's tabu search holds a full matrix, and is slow to set up past this many bits.
const MOST_SAMPLED_BITS: usize = 5000;

/// The largest quadratic assignment that counts as small.
const SMALL_ASSIGNMENT: usize = 36;

/// The rows, columns and terms in a row of the large set cover.
const LARGE_ROWS: usize = 50_000;
const LARGE_COLUMNS: usize = 100_000;
const LARGE_ROW_TERMS: usize = 20;

/// A row of `constrained/best.csv`.
#[derive(Deserialize)]
struct Known {
    name: String,
    set: String,
    best: f64,
}

pub(super) fn run(bench: &mut Bench<'_>) -> Result<()> {
    let folder = bench.data.join("constrained");
    let all: Vec<Known> = read_records(&folder.join("best.csv"), &Reader::default())?;
    for (set, target) in SETS {
        let mut gaps = Vec::new();
        for known in all.iter().filter(|known| known.set == set) {
            if bench.wants(&format!("{set}/{}/", known.name)) {
                gaps.push(compare(bench, &folder.join(format!("{}.lp.gz", known.name)), known)?);
            }
        }
        sum_up(bench, set, &gaps, target);
    }
    assignments(bench)?;
    if bench.wants("large") {
        large(bench)?;
    }
    Ok(())
}

/// Each side's gap in percent, or `None` if it found nothing feasible.
type Gaps = [Option<f64>; SIDES.len()];

fn compare(bench: &mut Bench<'_>, path: &Path, known: &Known) -> Result<Gaps> {
    let problem = read_problem(path, None, &Reader::default())?.problem;
    let run = bench.hop.run(&bench.folder, &format!("solve --time {SECONDS}s"), &[path])?;
    let own =
        problem.variables().iter().map(|variable| run.json["solution"][&variable.name].as_i64());
    let exported = bench.folder.join("problem.json");
    bench.shell.write_file(&exported, to_json(&problem).to_string())?;
    let answers = [
        Vec::from_iter(own.collect::<Option<Vec<i64>>>()),
        Vec::from_iter(Option::deserialize(ask(bench, "cp-sat", &exported)?)?),
        Vec::from_iter(Option::deserialize(ask(bench, "highs", &exported)?)?),
        sampled(bench, &problem)?,
    ];
    let gap = |values: &Vec<i64>| {
        let excess = problem.sense().sign() * (problem.objective(values).ok()? - known.best);
        problem.broken(values).ok()?.is_empty().then(|| 100.0 * excess / known.best.abs().max(1.0))
    };
    let gaps = answers.map(|states| states.iter().filter_map(gap).reduce(f64::min));

    let mut row = Map::from_iter([("instance".into(), json!(known.name))]);
    for (side, gap) in SIDES.iter().zip(gaps) {
        row.insert(format!("{side} gap %"), gap.map_or(json!("none"), |gap| json!(gap)));
    }
    row.insert("hop's process s".into(), json!(run.seconds));
    bench.record(row.into());
    Ok(gaps)
}

fn ask(bench: &Bench<'_>, solver: &str, path: &Path) -> Result<Value> {
    let cores = rayon::current_num_threads().to_string();
    bench.peer("solvers.py", &[solver, &path.to_string_lossy(), SECONDS, &cores])
}

/// What dwave-samplers find on the penalty form.
fn sampled(bench: &Bench<'_>, problem: &Problem) -> Result<Vec<Vec<i64>>> {
    let form = problem.to_penalty_form(MemoryLimit::default())?;
    if form.model.variables() > MOST_SAMPLED_BITS {
        return Ok(Vec::new());
    }
    let exported = PeerModel::write(bench, &form.model)?;
    let states = Vec::<State>::deserialize(ask(bench, "dwave", exported.path.as_ref())?)?;
    states.iter().map(|state| Ok(form.decode(state)?)).collect()
}

/// The problem as one to minimise. An infinite limit becomes null.
fn to_json(problem: &Problem) -> Value {
    let sign = problem.sense().sign();
    let bounds = problem.variables().iter().map(|variable| json!([variable.lower, variable.upper]));
    let products =
        problem.quadratic().iter().map(|(first, second, size)| json!([first, second, sign * size]));
    let rows = problem
        .rows()
        .iter()
        .map(|row| json!({ "terms": row.terms, "lower": row.lower, "upper": row.upper }));
    json!({
        "bounds": Value::from_iter(bounds),
        "costs": Value::from_iter(problem.linear().iter().map(|cost| sign * cost)),
        "products": Value::from_iter(products),
        "rows": Value::from_iter(rows),
    })
}

fn sum_up(bench: &mut Bench<'_>, set: &str, gaps: &[Gaps], target: f64) {
    for (place, side) in SIDES.iter().enumerate().filter(|_| !gaps.is_empty()) {
        let found: Vec<f64> = gaps.iter().filter_map(|gaps| gaps[place]).collect();
        bench.record(json!({
            "set": set,
            "side": side,
            "instances": gaps.len(),
            "feasible": found.len(),
            "at the best known": found.iter().filter(|&&gap| gap <= 0.0).count(),
            "mean gap %": mean(&found),
            "hop's target %": target,
        }));
    }
}

fn assignments(bench: &mut Bench<'_>) -> Result<()> {
    let folder = bench.data.join("qaplib");
    let mut small = Vec::new();
    let mut large = Vec::new();
    for known in KnownValue::read_all(&folder)? {
        if !bench.wants(&format!("qaplib/{}/", known.name)) {
            continue;
        }
        let path = folder.join(format!("{}.dat", known.name));
        let instance = read_qaplib(&path, &Reader::default())?.instance;
        let run = bench.hop.run(&bench.folder, &format!("qap --time {SECONDS}s"), &[&path])?;
        let own: Vec<usize> =
            Vec::<usize>::deserialize(&run.json["assignment"])?.iter().map(|it| it - 1).collect();

        let matrices = [instance.flow(), instance.distance()];
        let as_lists =
            matrices.map(|matrix| Value::from_iter(matrix.outer_iter().map(|row| row.to_vec())));
        let exported = bench.folder.join("matrices.json");
        bench.shell.write_file(&exported, json!(as_lists).to_string())?;
        let peers = Vec::<usize>::deserialize(ask(bench, "scipy", &exported)?)?;

        let gap = |assignment: &[usize]| {
            instance.cost(assignment).map(|cost| 100.0 * (cost / known.best - 1.0))
        };
        bench.record(json!({ "assignment": known.name, "hop gap %": gap(&own)?, "scipy gap %": gap(&peers)? }));
        if instance.size() <= SMALL_ASSIGNMENT { &mut small } else { &mut large }.push(gap(&own)?);
    }
    for (set, gaps, target) in [("QAPLIB to 36", small, "0.1"), ("QAPLIB above", large, "0.7")] {
        if !gaps.is_empty() {
            bench.record_gaps(set, &gaps, target);
        }
    }
    Ok(())
}

/// A random set cover with a million terms.
fn large(bench: &mut Bench<'_>) -> Result<()> {
    let mut random = Random::new(0);
    let mut text = String::from("Minimize\n");
    for column in 0..LARGE_COLUMNS {
        text += &format!(" + {} x{column}\n", 1 + random.below(100));
    }
    text += "Subject To\n";
    let band = LARGE_COLUMNS / LARGE_ROW_TERMS;
    for _ in 0..LARGE_ROWS {
        text.extend(
            (0..LARGE_ROW_TERMS).map(|term| format!(" + x{}", term * band + random.below(band))),
        );
        text += " >= 1\n";
    }
    text += "Binary\n";
    text.extend((0..LARGE_COLUMNS).map(|column| format!(" x{column}\n")));
    bench.shell.write_file(bench.folder.join("large.lp"), text + "End\n")?;

    let run = bench.hop.run(&bench.folder, "solve large.lp --time 5s", &[])?;
    bench.record(json!({
        "terms": LARGE_ROWS * LARGE_ROW_TERMS,
        "feasible": run.json["feasible"],
        "objective": run.json["objective"],
        "solving s": number(&run.json, "seconds"),
        "process s": run.seconds,
        "peak MB": run.megabytes,
    }));
    Ok(())
}
