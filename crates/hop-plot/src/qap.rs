//! A solved quadratic assignment: the flows beside the distances that they now travel.

use hop_opt::qap::{Instance, Solution};
use ndarray::Axis;

use crate::history::history_chart;
use crate::plot::{Chart, Figure, Scale};

/// The figure of a solution that took this many seconds. Heavy flows should face short distances.
///
/// # Errors
/// If the solution is not one of this instance.
pub fn figure(
    instance: &Instance,
    facilities: Option<&[String]>,
    solution: &Solution,
    seconds: f64,
) -> anyhow::Result<Figure> {
    let places = &solution.assignment;
    instance.cost(places)?;
    let travelled = instance.distance().select(Axis(0), places).select(Axis(1), places);
    let chart = |title: &str, values| {
        let chart = Chart::of_matrix(title, "facility", values, Scale::Signed);
        match facilities {
            Some(names) => chart.with_row_names(names),
            None => chart,
        }
    };
    Ok(Figure::default()
        .below(chart("Flow between facilities", instance.flow()))
        .beside(chart("Distance between them, as assigned", travelled.view()))
        .below(history_chart("cost", &solution.history, seconds)))
}
