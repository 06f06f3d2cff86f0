//! The methods that run the whole penalty encoding.

use anyhow::Result;
use hop_opt::tsp::{Constants, Encoding, Instance, Method, Settings, solve};
use hop_opt::{State, Update, unobserved};
use serde::Deserialize;
use serde_json::json;

use super::race::percent_above;
use crate::bench::context::{Bench, number};
use crate::bench::inputs::PeerModel;
use crate::bench::timing::timed;
use crate::data::KnownTour;

/// The runs of each solver on the whole network: enough to show how often one ends in a tour.
const WHOLE_RUNS: usize = 20;

/// What one solver made of the penalty encoding.
struct WholeRuns {
    solver: &'static str,
    valid_runs: usize,
    best_length: Option<f64>,
    seconds: f64,
}

/// The methods that run the penalty encoding itself, hop's and the peer's.
pub(super) fn whole_networks(bench: &mut Bench<'_>, known: &KnownTour) -> Result<()> {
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
            "valid": runs.valid_runs,
            "best gap %": runs.best_length.map(|length| percent_above(length, known.optimum)),
            "seconds": runs.seconds,
        }));
    }
    Ok(())
}

fn own_runs(instance: &Instance, solver: &'static str, method: Method) -> Result<WholeRuns> {
    let settings = Settings { method, runs: Some(WHOLE_RUNS), ..Settings::default() };
    let (solution, seconds) = timed(|| Ok(solve(instance, &settings, &unobserved)?))?;
    let valid_runs = solution.valid_runs;
    Ok(WholeRuns { solver, valid_runs, best_length: solution.length, seconds })
}

fn peer_runs(bench: &Bench<'_>, instance: &Instance) -> Result<WholeRuns> {
    let encoding = Encoding::new(instance)?;
    let exported = PeerModel::write(bench, &encoding.to_problem()?.to_model()?)?;
    let peer = bench.peer("annealers.py", &["default", &exported.path, &WHOLE_RUNS.to_string()])?;
    let states = Vec::<State>::deserialize(&peer["states"])?;
    let tours = states.iter().filter_map(|state| encoding.tour(state));
    let lengths: Vec<f64> = tours.map(|tour| instance.length(&tour)).collect::<Result<_, _>>()?;
    Ok(WholeRuns {
        solver: "dwave-samplers on the exported QUBO",
        valid_runs: lengths.len(),
        best_length: lengths.into_iter().reduce(f64::min),
        seconds: number(&peer, "seconds"),
    })
}
