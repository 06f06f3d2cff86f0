//! What the optimisation commands share: the budget, the progress bar and the record of the best value.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use hop_opt::{Budget, Improvement, Observer, Status};
use serde_json::Value;

use crate::args::{Plot, text_path};
use crate::plot::{Chart, Figure, Series, Style};
use crate::session::{Session, timed};
use crate::text::number;

#[derive(clap::Args, Default)]
pub struct SearchArgs {
    /// Search for this long, such as 500ms, 5s or 2m [default: work that follows from the size]
    #[arg(long, value_parser = duration)]
    pub time: Option<Duration>,
    #[command(flatten)]
    pub plot: Plot,
    /// Write a CSV row for each new best value
    #[arg(long, value_name = "FILE", value_parser = text_path)]
    pub trace: Option<PathBuf>,
}

/// A bare number is seconds.
fn duration(text: &str) -> Result<Duration, String> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    time.filter(|time| !time.is_zero() && time.as_secs() < u32::MAX.into())
        .ok_or("expected a time above zero, such as 500ms, 5s or 2m".into())
}

impl SearchArgs {
    pub fn budget(&self, steps: Option<u64>) -> Budget {
        self.time.map(Budget::Time).or(steps.map(Budget::Steps)).unwrap_or_default()
    }

    pub fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.plot.path.iter().chain(&self.trace)
    }

    pub fn save(
        &self,
        name: &str,
        history: &[Improvement],
        figure: impl FnOnce() -> Result<Figure>,
    ) -> Result<()> {
        if let Some(path) = &self.trace {
            let rows =
                history.iter().map(|best| vec![best.seconds.to_string(), best.value.to_string()]);
            hop_io::write_csv(path, [vec!["seconds".into(), name.into()]].into_iter().chain(rows))?;
        }
        self.plot.path.as_ref().map_or(Ok(()), |path| figure()?.save(path))
    }
}

/// Runs a solver under a progress bar that shows the best value, and times it.
pub fn watched<T>(
    name: &str,
    session: &Session,
    solve: impl FnOnce(Observer<'_>) -> hop_core::Result<T>,
) -> Result<(T, f64)> {
    let progress = session.progress();
    let show = |status: Status| {
        progress.update(status.fraction, || {
            status.best.map_or(String::new(), |best| format!("best {name} {}", number(best)))
        })
    };
    Ok(timed(|| solve(&show))?)
}

/// The best value as a staircase, up to the end of the search.
pub fn history_chart(name: &'static str, history: &[Improvement], seconds: f64) -> Chart {
    let ends = history.iter().skip(1).map(|next| next.seconds).chain([seconds]);
    let steps = history
        .iter()
        .zip(ends)
        .flat_map(|(best, end)| [(best.seconds, best.value), (end, best.value)]);
    let title = history
        .last()
        .map_or("No solution".into(), |best| format!("Best {name}: {}", number(best.value)));
    let last =
        Series::new("", Style::Dots, 0, history.last().map(|best| (best.seconds, best.value)));
    Chart {
        ranges: [Some(0.0..1.02 * seconds), None],
        ..Chart::new(title, ["seconds", name], [Series::new("", Style::Line, 0, steps), last])
    }
}

/// A whole number is written without a point.
pub fn json_number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 9e15 { (value as i64).into() } else { value.into() }
}
