//! What the optimisation commands share: the budget, and the record of the best value.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use hop_io::quadratic::{Format, check_qubo_fits, write_qubo};
use hop_opt::quadratic::Model;
use hop_opt::{Budget, Improvement, Stop};
use hop_plot::Figure;
use serde_json::Value;

use crate::args::{Plot, duration, text_path};
use crate::session::Session;
use crate::text::rounded;

/// Whole numbers up to this size, a little under 2⁵³, are exact in every reader of JSON.
const LARGEST_EXACT_INTEGER: f64 = 9e15;

/// The significant digits of a value in a report. Later ones hold only the rounding of its sum.
const VALUE_DIGITS: usize = 13;

#[derive(clap::Args, Default)]
pub struct SearchArgs {
    /// Search for this long, such as 500ms, 5s or 2m [default: work that follows from the size]
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,
    #[command(flatten)]
    plot: Plot,
    /// Write a CSV row for each new best value
    #[arg(long, value_name = "FILE", value_parser = text_path)]
    trace: Option<PathBuf>,
}

impl SearchArgs {
    /// The time if it was given, or else the command's own count of steps.
    pub fn budget(&self, steps: Option<u64>) -> Budget {
        match (self.time, steps) {
            (Some(time), _) => Budget::Time(time),
            (None, Some(steps)) => Budget::Steps(steps),
            (None, None) => Budget::Auto,
        }
    }

    pub fn is_animated(&self) -> bool {
        self.plot.is_animated()
    }

    pub fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.plot.path.iter().chain(&self.trace)
    }

    /// Writes the trace and the plot, if they were asked for.
    pub fn save(
        &self,
        value_name: &str,
        history: &[Improvement],
        figure: impl FnOnce() -> Result<Figure>,
        session: &Session,
    ) {
        session.save(self.trace.as_deref(), |path| {
            let mut rows = vec![vec!["seconds".into(), value_name.into()]];
            for best in history {
                rows.push(vec![best.seconds.to_string(), best.value.to_string()]);
            }
            hop_io::write_csv(path, rows)
        });
        self.plot.save(session, figure);
    }
}

/// Writes an exported QUBO in the format that its name declares, or else for qbsolv.
pub fn save_qubo(path: &Path, model: &Model, session: &Session) -> Result<()> {
    check_qubo_fits(path, model)?;
    session.save(Some(path), |path| write_qubo(path, model, Format::for_export(path)));
    Ok(())
}

/// A whole number is written without a point.
pub fn json_number(value: f64) -> Value {
    let is_whole = value.fract() == 0.0 && value.abs() < LARGEST_EXACT_INTEGER;
    if is_whole { Value::from(value as i64) } else { Value::from(value) }
}

/// A value as a report shows it.
pub fn shown(value: f64) -> String {
    json_number(rounded(value, VALUE_DIGITS)).to_string()
}

/// What a report adds about the way in which a search ended.
pub fn ending(stop: Stop, has_target: bool) -> &'static str {
    match stop {
        Stop::Target => ", reached the target",
        Stop::Interrupted => ", interrupted",
        _ if has_target => ", short of the target",
        _ => "",
    }
}
