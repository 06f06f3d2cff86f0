//! The chart of a search over time.

use hop_opt::Improvement;

use crate::plot::{Chart, Series, Style};
use crate::text::number;

/// The length of the time axis over that of the search, which leaves room for a dot at its end.
const TIME_AXIS_RATIO: f64 = 1.02;

/// The best value as a staircase, up to the end of the search.
pub fn history_chart(value_name: &'static str, history: &[Improvement], seconds: f64) -> Chart {
    let mut corners = Vec::new();
    for (index, best) in history.iter().enumerate() {
        let until = history.get(index + 1).map_or(seconds, |next| next.seconds);
        corners.push((best.seconds, best.value));
        corners.push((until, best.value));
    }
    let title = match history.last() {
        Some(best) => format!("Best {value_name}: {}", number(best.value)),
        None => "No solution".into(),
    };
    let staircase = Series::new("", Style::Line, 0, corners);
    let last_point = history.last().map(|best| (best.seconds, best.value));
    let last_dot = Series::new("", Style::Dots, 0, last_point);
    Chart {
        ranges: [Some(0.0..TIME_AXIS_RATIO * seconds), None],
        ..Chart::new(title, ["seconds", value_name], [staircase, last_dot])
    }
}
