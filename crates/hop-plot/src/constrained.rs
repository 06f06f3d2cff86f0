//! A solved constrained problem: its variables, the room that is left in its rows, and its search.

use hop_opt::constrained::{Problem, Solution, Variable};
use ndarray::Array2;

use crate::history::history_chart;
use crate::name_grid::NameGrid;
use crate::plot::{Chart, Figure, Scale, Series, Style};
use crate::text::{count, number, some_of};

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
    if !solution.is_feasible() {
        figure = figure.remark(format!("Broken: {}", some_of(&solution.broken)));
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

/// The values in the table that their names spell out, or else in reading order.
fn picture(title: String, variables: &[Variable], values: &[i64]) -> Chart {
    let is_binary = values.iter().all(|value| (0..=1).contains(value));
    let chart = |column_name, cells: Array2<f64>| {
        let scale = if is_binary { Scale::Share } else { Scale::from_zero(cells.view()) };
        Chart::of_matrix(title, column_name, cells.view(), scale)
    };
    let names: Vec<&str> = variables.iter().map(|variable| variable.name.as_str()).collect();
    if let Some(grid) = NameGrid::of(&names) {
        let mut cells = Array2::from_elem((grid.rows.len(), grid.columns.len()), f64::NAN);
        for (&cell, &value) in grid.cells.iter().zip(values) {
            cells[cell] = value as f64;
        }
        let table = chart("the rest of the name", cells);
        return table.with_row_names(&grid.rows).with_column_names(&grid.columns);
    }
    let width = values.len().isqrt().max(1);
    let cells =
        Array2::from_shape_fn((values.len().div_ceil(width).max(1), width), |(row, column)| {
            values.get(row * width + column).map_or(f64::NAN, |&value| value as f64)
        });
    let first_names: Vec<String> = names.into_iter().step_by(width).map(String::from).collect();
    chart("variable", cells).with_row_names(&first_names)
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
