//! The run of `hop capacity`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use hop_memory::capacity::{self, Row, Shard, Sweep};
use hop_memory::{CoreError, Error};
use hop_plot::capacity::figure;

use super::flags::{Args, unknown_rule};
use super::report::Measured;
use crate::session::{Exit, Job, Session};

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    session.check_outputs(&args.from, args.output.iter().chain(&args.plot.path))?;
    let sweep = args.sweep(session)?;
    let measured = if args.from.is_empty() {
        measure(&sweep, args.shard, session)?
    } else {
        let rows = merge(&args.from, session)?;
        args.check_repeated_flags(&sweep, &rows)?;
        Measured { rows, seconds: 0.0 }
    };
    session.save(args.output.as_deref(), |path| measured.write(path));
    args.plot.save(session, || Ok(figure(&measured.rows)));
    session.report(&measured)
}

fn measure(sweep: &Sweep, shard: Shard, session: &Session) -> Result<Measured> {
    let costs = sweep.costs().map_err(|error| match error {
        Error::Core(CoreError::NotForPairs(_) | CoreError::NotForSequences(_)) => unknown_rule(),
        other => other.into(),
    })?;
    for cost in costs {
        let job = format!("--rule {} at load {}", cost.rule, cost.load);
        session.memory_limit().allow(&job, cost.bytes)?;
    }
    let (rows, seconds) = session.watch(Job::Parts, |observer| sweep.run(shard, observer))?;
    Ok(Measured { rows, seconds })
}

fn merge(paths: &[PathBuf], session: &Session) -> Result<Vec<Row>> {
    let files = hop_io::patterns::files(paths)?;
    let mut shards = Vec::new();
    for file in &files {
        shards.push(hop_io::read_records(file, session.reader())?);
    }
    capacity::merge(shards).map_err(|error| match error {
        Error::OtherSweep(shard) => anyhow!(
            "{}: this shard is from another sweep; all shards need the same flags and seed",
            files[shard].display()
        ),
        other => other.into(),
    })
}
