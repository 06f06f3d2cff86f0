//! Tour quality within a time, on shuffled cities.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use hop_core::{Random, State};
use hop_io::tsp::read_cities;
use hop_opt::tsp::{Constants, Encoding, Instance, Method, Settings, solve};
use hop_opt::{Budget, unobserved};
use serde::Deserialize;
use serde_json::json;

use super::{Bench, number};
use crate::conformance::{Optimum, optima};

/// Each set with its seconds and its target.
const SETS: [(&str, u64, &str); 4] = [
    ("small", 1, "0.5, none above 2"),
    ("medium", 5, "1.5, none above 3"),
    ("large", 30, "3"),
    ("asymmetric", 2, "3"),
];

pub(super) fn run(bench: &mut Bench<'_>) -> Result<()> {
    let folder = bench.data().join("tsplib");
    let optima = optima(&folder)?;
    let named = |name: &'static str| optima.iter().filter(move |known| known.name == name);
    for (set, seconds, target) in SETS {
        if bench.wants(set) {
            let members = optima.iter().filter(|known| known.set == set);
            let gaps = members
                .map(|known| gap(bench, &folder, known, Method::default(), seconds))
                .collect::<Result<Vec<_>>>()?;
            bench.record_gaps(set, &gaps, target);
        }
    }
    if bench.wants("ablation") {
        for known in named("kroA200").chain(named("pr1002")) {
            for method in [Method::default(), Method::Anneal { steps: 1 }] {
                gap(bench, &folder, known, method, 1)?;
            }
        }
    }
    if bench.wants("whole-network") {
        named("bays29")
            .chain(named("berlin52"))
            .try_for_each(|known| whole_networks(bench, &folder, known))?;
    }
    if bench.wants("uniform") {
        uniform(bench, 100_000, " --time 120s", "8%, 500 MB")?;
        uniform(bench, 1_000_000, " --time 10s", "-")?;
        uniform(bench, 1_000_000, "", "-")?;
    }
    Ok(())
}

fn gap(
    bench: &mut Bench<'_>,
    folder: &Path,
    known: &Optimum,
    method: Method,
    seconds: u64,
) -> Result<f64> {
    let instance = read_cities(&known.path(folder), hop_io::MemoryLimit::default())?.instance;
    let mut order: Vec<usize> = (0..instance.cities()).collect();
    Random::new(1).shuffle(&mut order);
    let settings = Settings {
        method,
        budget: Budget::Time(Duration::from_secs(seconds)),
        ..Settings::default()
    };
    let length = solve(&instance.renumbered(&order.try_into()?)?, &settings, &unobserved)?
        .length
        .unwrap_or(f64::NAN);
    let gap = 100.0 * (length / known.optimum - 1.0);
    bench.record(json!({ "instance": known.name, "method": format!("{method:?}"), "seconds": seconds, "length": length, "gap %": gap }));
    Ok(gap)
}

/// The methods that run the penalty encoding itself, hop's and the peer's.
fn whole_networks(bench: &mut Bench<'_>, folder: &Path, known: &Optimum) -> Result<()> {
    let instance: Instance =
        read_cities(&known.path(folder), hop_io::MemoryLimit::default())?.instance;
    let record = |bench: &mut Bench<'_>,
                  solver: &str,
                  valid: serde_json::Value,
                  length: Option<f64>,
                  seconds: f64| {
        let gap = length.map(|length| 100.0 * (length / known.optimum - 1.0));
        bench.record(json!({ "instance": known.name, "solver, 20 runs": solver, "valid": valid, "best gap %": gap, "seconds": seconds }));
    };
    let discrete =
        |cooled| Method::Discrete { update: Default::default(), cooled, penalties: None };
    for (name, method) in [
        ("tank", Method::Tank(Constants::FromInstance)),
        ("discrete", discrete(false)),
        ("discrete, cooled", discrete(true)),
    ] {
        let start = std::time::Instant::now();
        let solution = solve(
            &instance,
            &Settings { method, runs: Some(20), ..Settings::default() },
            &unobserved,
        )?;
        record(
            bench,
            name,
            solution.valid_runs.into(),
            solution.length,
            start.elapsed().as_secs_f64(),
        );
    }
    let encoding = Encoding::new(&instance)?;
    let peer = bench.peer(
        "annealers.py",
        &["default", &super::qubo::export(bench, &encoding.to_problem()?.to_model()?)?.0, "20"],
    )?;
    let length = encoding
        .tour(&State::deserialize(&peer["state"])?)
        .map(|tour| instance.length(&tour))
        .transpose()?;
    record(
        bench,
        "dwave-samplers on the exported QUBO",
        "-".into(),
        length,
        number(&peer, "seconds"),
    );
    Ok(())
}

/// Uniform cities on the unit square, as CSV.
pub(super) fn random_cities(cities: usize) -> Result<String> {
    let (mut text, random) = (String::from("x,y\n"), &mut Random::new(1));
    (0..cities).try_for_each(|_| writeln!(text, "{},{}", random.unit(), random.unit()))?;
    Ok(text)
}

fn uniform(bench: &mut Bench<'_>, cities: usize, flags: &str, target: &str) -> Result<()> {
    bench.shell.write_file(bench.folder.join("uniform.csv"), random_cities(cities)?)?;
    let run = bench.hop.run(&bench.folder, &format!("tsp uniform.csv{flags}"), &[])?;
    let above = 100.0 * (number(&run.json, "length") / (0.7124 * (cities as f64).sqrt()) - 1.0);
    bench.record(json!({ "uniform cities": cities, "above 0.7124 √n, %": above, "seconds": run.json["seconds"], "peak MB": run.megabytes, "target": target }));
    Ok(())
}
