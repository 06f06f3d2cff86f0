//! The time that each side takes to reach a given quality, on one core.

use std::time::Duration;

use anyhow::Result;
use hop_opt::quadratic::{Model, SampleSettings, Settings, sample, solve};
use hop_opt::{Budget, Stop, unobserved};
use serde_json::json;

use super::sides::{on_one_core, values_of};
use crate::bench::context::{Bench, mean, number};
use crate::bench::inputs::PeerModel;
use crate::data::KnownValue;

/// hop's time for 99% confidence is the second longest of this many seeds.
const SEEDS: usize = 100;

/// The seconds that hop gets for all the seeds of one instance.
const PATIENCE: f64 = 10.0;

/// The samples in one call.
const SAMPLES: usize = 100;

/// The graphs that are sampled: one of each kind, of those that the peer samples in seconds.
const SAMPLED_GRAPHS: [&str; 6] = ["G1", "G6", "G11", "G14", "G18", "G43"];

/// The QUBOs that are sampled: one of each kind.
const SAMPLED_QUBOS: [&str; 4] = ["bqp500-1", "be200.8.1", "be250.1", "gka1f"];

/// The sweeps with which hop tries to match the mean of the peer's samples.
const SAMPLING_SWEEPS: [u64; 9] = [30, 50, 100, 200, 300, 500, 1000, 2000, 5000];

pub(super) fn graphs(bench: &mut Bench<'_>) -> Result<()> {
    let folder = bench.data.join("gset");
    let mut speed_ups = Vec::new();
    for known in wanted(bench, "race-maxcut", "gset")? {
        speed_ups.extend(race(bench, &known, &known.graph(&folder)?, "anneal")?);
    }
    sum_up(bench, &speed_ups, 80);
    Ok(())
}

pub(super) fn qubos(bench: &mut Bench<'_>) -> Result<()> {
    let folder = bench.data.join("qubo");
    let mut speed_ups = Vec::new();
    for known in wanted(bench, "race-qubo", "qubo")? {
        speed_ups.extend(race(bench, &known, &known.qubo(&folder)?, "anneal,tabu")?);
    }
    sum_up(bench, &speed_ups, 30);
    Ok(())
}

pub(super) fn samples(bench: &mut Bench<'_>) -> Result<()> {
    let mut speed_ups = Vec::new();
    for known in wanted(bench, "samples", "gset")? {
        if SAMPLED_GRAPHS.contains(&known.name.as_str()) {
            let model = known.graph(&bench.data.join("gset"))?;
            speed_ups.extend(race_samples(bench, &known.name, &model)?);
        }
    }
    for known in wanted(bench, "samples", "qubo")? {
        if SAMPLED_QUBOS.contains(&known.name.as_str()) {
            let model = known.qubo(&bench.data.join("qubo"))?;
            speed_ups.extend(race_samples(bench, &known.name, &model)?);
        }
    }
    sum_up(bench, &speed_ups, 10);
    Ok(())
}

/// The instances of a folder that are to be run. Each is a case of its own, such as `samples/G1/`.
fn wanted(bench: &Bench<'_>, case: &str, folder: &str) -> Result<Vec<KnownValue>> {
    let mut all = KnownValue::read_all(&bench.data.join(folder))?;
    all.retain(|known| bench.wants(&format!("{case}/{}/", known.name)));
    Ok(all)
}

fn sum_up(bench: &mut Bench<'_>, speed_ups: &[f64], target: u32) {
    if speed_ups.len() > 1 {
        let logarithms: Vec<f64> = speed_ups.iter().map(|speed_up| speed_up.ln()).collect();
        bench.record(json!({
            "reached by both": speed_ups.len(),
            "geometric mean speed-up": mean(&logarithms).exp(),
            "target": target,
        }));
    }
}

/// Times both sides to the best known value, and returns hop's speed-up if both reach it.
fn race(
    bench: &mut Bench<'_>,
    known: &KnownValue,
    model: &Model,
    samplers: &str,
) -> Result<Option<f64>> {
    let mut times = Vec::new();
    let mut spent = 0.0;
    while times.len() < SEEDS && spent < PATIENCE {
        let budget = Budget::Time(Duration::from_secs_f64(PATIENCE - spent));
        let seed = times.len() as u64;
        let settings = Settings { budget, target: Some(known.best), seed, ..Settings::default() };
        let (solution, seconds) = on_one_core(|| solve(model, &settings, &unobserved))?;
        spent += seconds;
        if solution.stop != Stop::Target {
            break;
        }
        times.push(seconds);
    }
    times.sort_by(f64::total_cmp);
    let own_seconds = match times.len() {
        0 => None,
        SEEDS => Some(times[SEEDS - 2]),
        // With fewer seeds, hits are taken to come at a steady rate.
        hits => Some(100_f64.ln() * spent / hits as f64),
    };

    let exported = PeerModel::write(bench, model)?;
    let energy = exported.energy_at(known.best).to_string();
    let peer = bench.peer("annealers.py", &["reach", &exported.path, &energy, samplers])?;
    let peer_seconds = (number(&peer, "hits") > 0.0).then(|| number(&peer, "seconds"));
    let speed_up = peer_seconds.zip(own_seconds).map(|(peer, own)| peer / own);
    let milliseconds = |seconds: Option<f64>| seconds.map_or(json!("missed"), |it| json!(1e3 * it));
    bench.record(json!({
        "instance": known.name,
        "hop's hits": times.len(),
        "hop 99% ms": milliseconds(own_seconds),
        "peer's hits": peer["hits"],
        "peer 99% ms": milliseconds(peer_seconds),
        "peer's best setting": peer["setting"],
        "speed-up": speed_up,
    }));
    Ok(speed_up)
}

/// Times hop with the fewest sweeps whose samples are on average as good as the peer's.
fn race_samples(bench: &mut Bench<'_>, name: &str, model: &Model) -> Result<Option<f64>> {
    let exported = PeerModel::write(bench, model)?;
    let peer = bench.peer("annealers.py", &["default", &exported.path, &SAMPLES.to_string()])?;
    let peer_mean = mean(&values_of(model, &peer["states"])?);

    for sweeps in SAMPLING_SWEEPS {
        let budget = Budget::Steps(sweeps);
        let settings = SampleSettings { count: SAMPLES, budget, ..SampleSettings::default() };
        let (drawn, seconds) = on_one_core(|| sample(model, None, &settings, &unobserved))?;
        let values: Vec<f64> = drawn.samples.iter().map(|sample| sample.value).collect();
        if model.sense().sign() * (mean(&values) - peer_mean) <= 0.0 {
            let speed_up = number(&peer, "seconds") / seconds;
            bench.record(json!({
                "sampled": name,
                "peer's mean": peer_mean,
                "peer ms": 1e3 * number(&peer, "seconds"),
                "hop's mean": mean(&values),
                "hop's sweeps": sweeps,
                "hop ms": 1e3 * seconds,
                "speed-up": speed_up,
            }));
            return Ok(Some(speed_up));
        }
    }
    bench.record(json!({ "sampled": name, "peer's mean": peer_mean, "hop's mean": "missed" }));
    Ok(None)
}
