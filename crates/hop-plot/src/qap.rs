//! A solved quadratic assignment: the flows beside the distances that they now travel, and who goes where.

use hop_io::qap::Plant;
use hop_opt::qap::Solution;
use ndarray::{Array2, ArrayView2, Axis};

use crate::history::history_chart;
use crate::plot::{Chart, Figure, MOST_NAMED_ROWS, Scale, Series, Style};

const ASSIGNMENT_TITLE: &str = "The location of each facility";

/// The figure of a solution that took this many seconds. Heavy flows should face short distances.
///
/// # Errors
/// If the solution is not one of this plant.
pub fn figure(plant: &Plant, solution: &Solution, seconds: f64) -> anyhow::Result<Figure> {
    let instance = &plant.instance;
    let places = &solution.assignment;
    instance.cost(places)?;
    let facilities = names_or_numbers(plant.facilities.as_deref(), places.len());
    let locations = names_or_numbers(plant.locations.as_deref(), places.len());

    let travelled = instance.distance().select(Axis(0), places).select(Axis(1), places);
    let between_facilities = |title: &str, values: ArrayView2<'_, f64>| {
        Chart::of_matrix(title, "facility", values, Scale::from_zero(values))
            .with_row_names(&facilities)
            .with_column_names(&facilities)
    };
    Ok(Figure::default()
        .below(between_facilities("Flow between facilities", instance.flow()))
        .beside(between_facilities("Distance between them, as assigned", travelled.view()))
        .below(assignment_chart(places, &facilities, &locations))
        .beside(history_chart("cost", &solution.history, seconds)))
}

fn names_or_numbers(names: Option<&[String]>, count: usize) -> Vec<String> {
    names.map_or_else(|| (1..=count).map(|number| number.to_string()).collect(), Vec::from)
}

fn assignment_chart(places: &[usize], facilities: &[String], locations: &[String]) -> Chart {
    let count = places.len();
    if count > MOST_NAMED_ROWS {
        let point =
            |(facility, &place): (usize, &usize)| (place as f64 + 1.0, facility as f64 + 1.0);
        let dots = Series::new("", Style::Dots, 0, places.iter().enumerate().map(point));
        return Chart::new(ASSIGNMENT_TITLE, ["location", "facility"], [dots]);
    }
    let is_placed = Array2::from_shape_fn((count, count), |(facility, location)| {
        f64::from(places[facility] == location)
    });
    Chart::of_matrix(ASSIGNMENT_TITLE, "location", is_placed.view(), Scale::Size)
        .with_row_names(facilities)
        .with_column_names(locations)
}
