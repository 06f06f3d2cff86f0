//! The values that each side reaches on generated problems, in the same time on one core.

use std::cmp::Ordering;
use std::time::Duration;

use anyhow::Result;
use hop_core::Random;
use hop_opt::quadratic::{Model, Settings, solve};
use hop_opt::{Budget, unobserved};
use serde_json::json;

use super::families::FAMILIES;
use super::sides::{median, on_one_core, values_of};
use crate::bench::context::Bench;
use crate::bench::inputs::PeerModel;

/// The seconds of each run. hop's include its preparation, and the peer's do not.
const SECONDS: f64 = 0.25;

/// Each side's value is the median of this many seeds, as in the peer's script.
const SEEDS: u64 = 5;

/// Values that are this close are equal but for rounding.
const ROUNDING: f64 = 1e-6;

pub(super) fn run(bench: &mut Bench<'_>) -> Result<()> {
    for family in &FAMILIES {
        for size in family.sizes {
            if !bench.wants(&format!("equal-time/{}/{size}/", family.name)) {
                continue;
            }
            let model = (family.generate)(size, &mut Random::new(size as u64))?;
            let exported = PeerModel::write(bench, &model)?;
            let arguments = ["timed", &exported.path, &SECONDS.to_string(), "tabu,anneal"];
            let peer = bench.peer("annealers.py", &arguments)?;
            let tabu = median(values_of(&model, &peer["tabu"])?);
            let anneal = median(values_of(&model, &peer["anneal"])?);
            let own = own_median(&model)?;
            bench.record(json!({
                "family": family.name,
                "tuned on": family.is_tuned_on,
                "variables": model.variables(),
                "hop": own,
                "peer's tabu": tabu,
                "peer's annealer": anneal,
                "hop is": verdict(own, tabu.min(anneal)),
            }));
        }
    }
    Ok(())
}

fn own_median(model: &Model) -> Result<f64> {
    let budget = Budget::Time(Duration::from_secs_f64(SECONDS));
    let mut values = Vec::new();
    for seed in 0..SEEDS {
        let settings = Settings { budget, seed, ..Settings::default() };
        let (solution, _) = on_one_core(|| solve(model, &settings, &unobserved))?;
        values.push(solution.value);
    }
    Ok(median(values))
}

fn verdict(own: f64, peer: f64) -> &'static str {
    match own.total_cmp(&peer) {
        _ if (own - peer).abs() <= ROUNDING => "level",
        Ordering::Less => "lower",
        _ => "HIGHER",
    }
}
