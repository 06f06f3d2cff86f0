//! Tour quality within a time.

use anyhow::{Context, Result};
use hop_opt::tsp::Method;
use serde_json::json;

use super::awkward;
use super::race::{Race, percent_above};
use super::whole::whole_networks;
use crate::bench::context::{Bench, mean, number};
use crate::bench::inputs::write_cities;
use crate::data::KnownTour;

/// Instances that get the same time.
struct Set {
    name: &'static str,
    seconds: u64,
    /// The mean gap that is aimed at, in percent.
    target: &'static str,
}

const SETS: [Set; 5] = [
    Set { name: "small", seconds: 1, target: "0.02" },
    Set { name: "medium", seconds: 5, target: "0.2" },
    Set { name: "large", seconds: 30, target: "0.3" },
    Set { name: "clustered", seconds: 10, target: "0.8" },
    Set { name: "asymmetric", seconds: 2, target: "0.1" },
];

/// The instances of the ablation. Each gets the time of its set.
const ABLATED: [&str; 4] = ["kroA200", "pr1002", "ftv170", "rbg323"];

/// The optimal tour of n uniform cities in the unit square tends to this times √n.
const UNIFORM_TOUR_CONSTANT: f64 = 0.7124;

pub(in crate::bench) fn run(bench: &mut Bench<'_>) -> Result<()> {
    let folder = bench.data.join("tsplib");
    let all = KnownTour::read_all(&folder)?;
    let named = |name: &str| {
        all.iter().find(|known| known.name == name).with_context(|| format!("{name} is missing"))
    };
    for set in SETS {
        let mut gaps = Vec::new();
        for known in all.iter().filter(|known| known.set == set.name) {
            if bench.wants(&format!("{} {}", set.name, known.name)) {
                gaps.push(Race::of(known, &folder, set.seconds)?.run(bench)?);
            }
        }
        if !gaps.is_empty() {
            bench.record_gaps(set.name, &gaps, set.target);
        }
    }
    awkward::run(bench, &named("pr1002")?.instance(&folder)?)?;
    if bench.wants("ablation") {
        for name in ABLATED {
            let known = named(name)?;
            let set = SETS.iter().find(|set| set.name == known.set).context("it has no set")?;
            ablate(bench, &Race::of(known, &folder, set.seconds)?)?;
        }
    }
    if bench.wants("whole-network") {
        for name in ["bays29", "berlin52"] {
            whole_networks(bench, named(name)?)?;
        }
    }
    if bench.wants("uniform") {
        uniform(bench, 100_000, " --time 60s", "1.7%, 500 MB")?;
        uniform(bench, 1_000_000, " --time 10s", "-")?;
        uniform(bench, 1_000_000, "", "-")?;
    }
    Ok(())
}

/// The default beside a network that has no time to settle.
fn ablate(bench: &mut Bench<'_>, race: &Race) -> Result<()> {
    let gap = |method| {
        Ok::<_, anyhow::Error>(percent_above(mean(&race.lengths(method)?), race.reference))
    };
    bench.record(json!({
        "instance": race.name,
        "seconds": race.seconds,
        "gap %": gap(Method::default())?,
        "with one cooling step": gap(Method::Anneal { steps: 1 })?,
    }));
    Ok(())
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
