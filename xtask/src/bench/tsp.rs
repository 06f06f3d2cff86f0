//! Tour quality within a time, on shuffled cities.

use std::time::Duration;

use anyhow::{Context, Result};
use hop_core::Random;
use hop_opt::tsp::{Constants, Encoding, Instance, Method, Settings, Tour, solve};
use hop_opt::{Budget, State, Update, unobserved};
use serde::Deserialize;
use serde_json::json;

use super::context::{Bench, number};
use super::inputs::{PeerModel, write_cities};
use super::timing::timed;
use crate::data::KnownTour;

/// Instances that get the same time.
struct Set {
    name: &'static str,
    seconds: u64,
    /// The mean gap that is aimed at, in percent.
    target: &'static str,
}

const SETS: [Set; 4] = [
    Set { name: "small", seconds: 1, target: "0.5, none above 2" },
    Set { name: "medium", seconds: 5, target: "1.5, none above 3" },
    Set { name: "large", seconds: 30, target: "3" },
    Set { name: "asymmetric", seconds: 2, target: "3" },
];

/// The runs of each solver on the whole network: enough to show how often one ends in a tour.
const WHOLE_RUNS: usize = 20;

/// The optimal tour of n uniform cities in the unit square tends to this times √n.
const UNIFORM_TOUR_CONSTANT: f64 = 0.7124;

pub(super) fn run(bench: &mut Bench<'_>) -> Result<()> {
    let all = KnownTour::read_all(&bench.data.join("tsplib"))?;
    let named = |name: &str| {
        all.iter().find(|known| known.name == name).with_context(|| format!("{name} is missing"))
    };
    for set in SETS {
        if bench.wants(set.name) {
            let mut gaps = Vec::new();
            for known in all.iter().filter(|known| known.set == set.name) {
                gaps.push(gap_in_time(bench, known, Method::default(), set.seconds)?);
            }
            bench.record_gaps(set.name, &gaps, set.target);
        }
    }
    if bench.wants("ablation") {
        for name in ["kroA200", "pr1002"] {
            for method in [Method::default(), Method::Anneal { steps: 1 }] {
                gap_in_time(bench, named(name)?, method, 1)?;
            }
        }
    }
    if bench.wants("whole-network") {
        for name in ["bays29", "berlin52"] {
            whole_networks(bench, named(name)?)?;
        }
    }
    if bench.wants("uniform") {
        uniform(bench, 100_000, " --time 120s", "8%, 500 MB")?;
        uniform(bench, 1_000_000, " --time 10s", "-")?;
        uniform(bench, 1_000_000, "", "-")?;
    }
    Ok(())
}

fn percent_above(length: f64, optimum: f64) -> f64 {
    100.0 * (length / optimum - 1.0)
}

/// The cities are shuffled, because some files list them in a good order.
fn gap_in_time(
    bench: &mut Bench<'_>,
    known: &KnownTour,
    method: Method,
    seconds: u64,
) -> Result<f64> {
    let instance = known.instance(&bench.data.join("tsplib"))?;
    let mut order: Vec<usize> = (0..instance.cities()).collect();
    Random::new(1).shuffle(&mut order);
    let shuffled = instance.renumbered(&Tour::new(order)?)?;

    let budget = Budget::Time(Duration::from_secs(seconds));
    let settings = Settings { method, budget, ..Settings::default() };
    let length = solve(&shuffled, &settings, &unobserved)?.length.context("there is no tour")?;
    let gap = percent_above(length, known.optimum);
    bench.record(json!({
        "instance": known.name,
        "method": format!("{method:?}"),
        "seconds": seconds,
        "length": length,
        "gap %": gap,
    }));
    Ok(gap)
}

/// What one solver made of the penalty encoding.
struct WholeRuns {
    solver: &'static str,
    /// The peer does not count them.
    valid_runs: Option<usize>,
    best_length: Option<f64>,
    seconds: f64,
}

/// The methods that run the penalty encoding itself, hop's and the peer's.
fn whole_networks(bench: &mut Bench<'_>, known: &KnownTour) -> Result<()> {
    let instance = known.instance(&bench.data.join("tsplib"))?;
    let discrete = |cooled| Method::Discrete { update: Update::Async, cooled, penalties: None };
    let results = [
        own_runs(&instance, "tank", Method::Tank(Constants::FromInstance))?,
        own_runs(&instance, "discrete", discrete(false))?,
        own_runs(&instance, "discrete, cooled", discrete(true))?,
        peer_runs(bench, &instance)?,
    ];
    for runs in results {
        bench.record(json!({
            "instance": known.name,
            format!("solver, {WHOLE_RUNS} runs"): runs.solver,
            "valid": runs.valid_runs.map_or(json!("-"), |count| json!(count)),
            "best gap %": runs.best_length.map(|length| percent_above(length, known.optimum)),
            "seconds": runs.seconds,
        }));
    }
    Ok(())
}

fn own_runs(instance: &Instance, solver: &'static str, method: Method) -> Result<WholeRuns> {
    let settings = Settings { method, runs: Some(WHOLE_RUNS), ..Settings::default() };
    let (solution, seconds) = timed(|| Ok(solve(instance, &settings, &unobserved)?))?;
    let valid_runs = Some(solution.valid_runs);
    Ok(WholeRuns { solver, valid_runs, best_length: solution.length, seconds })
}

fn peer_runs(bench: &Bench<'_>, instance: &Instance) -> Result<WholeRuns> {
    let encoding = Encoding::new(instance)?;
    let exported = PeerModel::write(bench, &encoding.to_problem()?.to_model()?)?;
    let peer = bench.peer("annealers.py", &["default", &exported.path, &WHOLE_RUNS.to_string()])?;
    let tour = encoding.tour(&State::deserialize(&peer["state"])?);
    Ok(WholeRuns {
        solver: "dwave-samplers on the exported QUBO",
        valid_runs: None,
        best_length: tour.map(|tour| instance.length(&tour)).transpose()?,
        seconds: number(&peer, "seconds"),
    })
}

fn uniform(bench: &mut Bench<'_>, cities: usize, flags: &str, target: &str) -> Result<()> {
    write_cities(bench, "uniform.csv", cities)?;
    let run = bench.hop.run(&bench.folder, &format!("tsp uniform.csv{flags}"), &[])?;
    let estimate = UNIFORM_TOUR_CONSTANT * (cities as f64).sqrt();
    bench.record(json!({
        "uniform cities": cities,
        "above 0.7124 √n, %": percent_above(number(&run.json, "length"), estimate),
        "seconds": run.json["seconds"],
        "peak MB": run.megabytes,
        "target": target,
    }));
    Ok(())
}
