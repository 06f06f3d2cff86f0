//! A solved constrained problem: its variables, the room that is left in its rows, and its search.

use hop_opt::constrained::{Problem, Solution, Variable};
use ndarray::Array2;

use crate::history::history_chart;
use crate::plot::{Chart, Figure, Scale, Series, Style};
use crate::text::{count, number};

/// The most items that get a named bar. More are drawn as pixels or dots.
const MOST_BARS: usize = 24;

/// The most dots in a series, which is more than the pixels across it. Longer lists are sampled.
const MOST_DOTS: usize = 4000;

/// The share of its slot that a bar leaves free on either side.
const BAR_MARGIN: f64 = 0.15;

/// The room at either end of the axis, as a share of the span of the bars.
const AXIS_MARGIN: f64 = 0.03;

/// A variable or a row.
struct Item {
    label: String,
    value: f64,
    is_broken: bool,
}

/// The figure of a solution that took this many seconds.
///
/// # Errors
/// If the solution is not one of this problem.
pub fn figure(problem: &Problem, solution: &Solution, seconds: f64) -> anyhow::Result<Figure> {
    let broken = problem.broken(&solution.values)?;
    let mut figure = Figure::default().below(variables_chart(problem, solution));
    if !problem.rows().is_empty() {
        figure = figure.beside(rows_chart(problem, solution, &broken));
    }
    if solution.history.len() > 1 {
        figure = figure.below(history_chart("objective", &solution.history, seconds));
    }
    Ok(figure)
}

fn variables_chart(problem: &Problem, solution: &Solution) -> Chart {
    let variables = problem.variables();
    let mut title = count(variables.len(), "variable");
    if problem.has_objective() {
        title += &format!(", with an objective of {}", number(solution.objective));
    }
    if !(1..=MOST_BARS).contains(&variables.len()) {
        return picture(title, variables, &solution.values);
    }
    let item = |(variable, &value): (&Variable, &i64)| Item {
        label: variable.name.clone(),
        value: value as f64,
        is_broken: false,
    };
    let items: Vec<Item> = variables.iter().zip(&solution.values).map(item).collect();
    bars(title, "value", &items)
}

/// The values in reading order. Names such as `x_1_1`, `x_1_2` give a line to each first number.
fn picture(title: String, variables: &[Variable], values: &[i64]) -> Chart {
    let lines: Vec<&[Variable]> =
        variables.chunk_by(|a, b| stem(&a.name) == stem(&b.name)).collect();
    let is_table =
        lines.len() > 1 && lines.iter().all(|line| line.len() == lines[0].len() && line.len() > 1);
    let width = if is_table { lines[0].len() } else { values.len().isqrt().max(1) };
    let cells =
        Array2::from_shape_fn((values.len().div_ceil(width).max(1), width), |(row, column)| {
            values.get(row * width + column).map_or(f64::NAN, |&value| value as f64)
        });
    let is_binary = values.iter().all(|value| (0..=1).contains(value));
    let scale = if is_binary { Scale::Share } else { Scale::Signed };
    let names: Vec<String> = if is_table {
        lines.iter().map(|line| stem(&line[0].name).into()).collect()
    } else {
        variables.iter().step_by(width).map(|variable| variable.name.clone()).collect()
    };
    Chart::of_matrix(title, "variables in order", cells.view(), scale).with_row_names(&names)
}

/// A name up to the end of its first number, or else up to its first underscore.
fn stem(name: &str) -> &str {
    let Some(start) = name.find(|letter: char| letter.is_ascii_digit()) else {
        return name.split_once('_').map_or(name, |(first, _)| first);
    };
    let rest = name[start..].trim_start_matches(|letter: char| letter.is_ascii_digit());
    &name[..name.len() - rest.len()]
}

fn rows_chart(problem: &Problem, solution: &Solution, broken: &[usize]) -> Chart {
    let mut items = Vec::new();
    for (index, row) in problem.rows().iter().enumerate() {
        let activity = row.activity(&solution.values);
        let slack = (activity - row.lower).min(row.upper - activity);
        if slack.is_finite() {
            let is_broken = broken.binary_search(&index).is_ok();
            items.push(Item { label: row.name.clone(), value: slack, is_broken });
        }
    }
    let title = match broken.len() {
        0 => "Every row holds".into(),
        breaks => format!("{} broken", count(breaks, "row")),
    };
    if (1..=MOST_BARS).contains(&items.len()) {
        return bars(title, "room left", &items);
    }
    let dots = |is_broken: bool| {
        let alike = (1..).zip(&items).filter(|(_, item)| item.is_broken == is_broken);
        let stride = alike.clone().count().div_ceil(MOST_DOTS).max(1);
        let points = alike.step_by(stride).map(|(number, item)| (f64::from(number), item.value));
        Series::new("", Style::Dots, usize::from(is_broken), points)
    };
    Chart::new(title, ["row", "room left"], [dots(false), dots(true)])
}

fn bars(title: String, value_name: &'static str, items: &[Item]) -> Chart {
    let height = |slots: f64| 1.0 - slots / items.len() as f64;
    let mut series = Vec::new();
    for (slot, item) in items.iter().enumerate() {
        let top = height(slot as f64 + BAR_MARGIN);
        let bottom = height(slot as f64 + 1.0 - BAR_MARGIN);
        let corners = [(0.0, top), (item.value, top), (item.value, bottom), (0.0, bottom)];
        series.push(Series::new("", Style::Filled, usize::from(item.is_broken), corners));
        // A dot shows even a bar of no length.
        let end = (item.value, (top + bottom) / 2.0);
        series.push(Series::new("", Style::Dots, usize::from(item.is_broken), [end]));
    }
    let least = items.iter().map(|item| item.value).fold(0.0, f64::min);
    let most = items.iter().map(|item| item.value).fold(1.0, f64::max);
    let margin = AXIS_MARGIN * (most - least);
    Chart {
        ranges: [Some(least - margin..most + margin), Some(0.0..1.0)],
        row_names: items.iter().map(|item| item.label.clone()).collect(),
        ..Chart::new(title, [value_name, ""], series)
    }
}
