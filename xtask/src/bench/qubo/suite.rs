//! The cases of the suite.

use anyhow::Result;
use serde_json::json;

use super::{equal_time, large, race};
use crate::bench::context::{Bench, number};
use crate::data::KnownValue;

pub(in crate::bench) fn run(bench: &mut Bench<'_>) -> Result<()> {
    race::graphs(bench)?;
    race::qubos(bench)?;
    race::samples(bench)?;
    if bench.wants("one-second") {
        one_second(bench)?;
    }
    equal_time::run(bench)?;
    large::run(bench)
}

fn one_second(bench: &mut Bench<'_>) -> Result<()> {
    let folder = bench.data.join("gset");
    let mut gaps = Vec::new();
    for known in KnownValue::read_all(&folder)? {
        let run = bench.hop.run(&bench.folder, "maxcut --time 1s", &[&folder.join(&known.name)])?;
        let gap = 100.0 * known.gap(number(&run.json, "cut"));
        bench.record(json!({
            "graph": known.name,
            "cut": run.json["cut"],
            "best known": known.best as i64,
            "short %": gap,
            "seconds": run.json["seconds"],
        }));
        gaps.push(gap);
    }
    bench.record_gaps("Gset in 1 s", &gaps, "0.015, none above 0.12");
    Ok(())
}
