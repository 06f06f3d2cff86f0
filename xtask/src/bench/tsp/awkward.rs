//! Instances that are not TSPLIB's: tiny ones, a random matrix, and missing roads.

use anyhow::Result;
use hop_core::Random;
use hop_opt::tsp::{Instance, Road, Traffic};
use ndarray::Array2;
use rayon::prelude::*;
use serde_json::json;

use super::race::{Race, distances, write_distances};
use crate::bench::context::{Bench, number};

#[path = "../../../../crates/hop-opt/tests/tsp/shapes.rs"]
mod shapes;

const TINY_INSTANCES: u64 = 1000;

/// The time for each of the larger instances.
const SECONDS: u64 = 5;

const RANDOM_CITIES: usize = 1000;

/// The longest distance in the random matrix. It is so large that ties are rare.
const LONGEST_RANDOM: usize = 100_000;

/// The roads that each city keeps to its nearest.
const NEAREST_ROADS: usize = 8;

/// The share of roads that go missing at random.
const MISSING: f64 = 0.7;

/// The optimum of pr1002 with all its roads.
const FULL_OPTIMUM: f64 = 259_045.0;

pub(super) fn run(bench: &mut Bench<'_>, pr1002: &Instance) -> Result<()> {
    if bench.wants("awkward tiny") {
        let seeds = (0..TINY_INSTANCES).into_par_iter();
        let optimal = seeds.filter(|&seed| shapes::is_solved(&shapes::instance(seed))).count();
        bench.record(json!({ "instances of up to 12 cities": TINY_INSTANCES, "optimal": optimal }));
    }
    let race = |name: &str, instance, reference| Race {
        name: name.into(),
        instance,
        file: None,
        seconds: SECONDS,
        reference,
    };
    if bench.wants("awkward random") {
        let instance = random_matrix()?;
        let report = bench.peer("assignment.py", &[&write_distances(bench, &instance)?])?;
        race("random, above the assignment bound (target 15%)", instance, number(&report, "bound"))
            .run(bench)?;
    }
    if bench.wants("awkward nearest") {
        race("pr1002, nearest roads (target LKH + 2%)", nearest_roads(pr1002)?, FULL_OPTIMUM)
            .run(bench)?;
    }
    if bench.wants("awkward missing") {
        race("pr1002, 70% missing (target LKH + 2%)", thinned(pr1002)?, FULL_OPTIMUM).run(bench)?;
    }
    Ok(())
}

fn random_matrix() -> Result<Instance> {
    let mut random = Random::new(0);
    let distance = || (1 + random.below(LONGEST_RANDOM)) as f64;
    Ok(Instance::from_matrix(Array2::from_shape_simple_fn(
        (RANDOM_CITIES, RANDOM_CITIES),
        distance,
    ))?)
}

fn nearest_roads(full: &Instance) -> Result<Instance> {
    let mut roads = Vec::new();
    for from in 0..full.cities() {
        let others = (0..full.cities()).filter(|&to| to != from);
        let mut leaving: Vec<Road> =
            others.map(|to| Road { from, to, length: full.distance(from, to) }).collect();
        leaving.sort_by(|a, b| a.length.total_cmp(&b.length));
        roads.extend(&leaving[..NEAREST_ROADS]);
    }
    Ok(Instance::from_roads(full.cities(), &roads, Traffic::TwoWay)?)
}

fn thinned(full: &Instance) -> Result<Instance> {
    let mut random = Random::new(0);
    let mut matrix = distances(full);
    for from in 0..full.cities() {
        for to in (0..from).filter(|_| random.unit() < MISSING) {
            matrix[[from, to]] = f64::INFINITY;
            matrix[[to, from]] = f64::INFINITY;
        }
    }
    Ok(Instance::from_matrix(matrix)?)
}
