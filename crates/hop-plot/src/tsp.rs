//! The plot of a tour, of the search for it, and of the network as it settles.

use anyhow::Result;
use hop_io::patterns::{Form, Size};
use hop_io::tsp::Cities;
use hop_opt::ndarray::Array2;
use hop_opt::tsp::{MethodKind, Settings, Snapshot, Solution, Tour, settling};
use hop_opt::{Stop, unobserved};

use crate::history::history_chart;
use crate::picture::Picture;
use crate::plot::{Chart, Figure, Gallery, Series, Style};
use crate::text::{number, some_of};

/// The most cities that are named on the map. More names would cover each other.
const MOST_NAMED: usize = 60;

/// The most cities that get a dot. More dots would hide the tour.
const MOST_MARKED: usize = 2000;

/// The most cities whose outputs are shown, so that each neuron gets a few pixels.
const MOST_WITH_OUTPUTS: usize = 40;

/// The broken constraints that fit on a line of the plot.
const MOST_BROKEN: usize = 3;

/// Some cities with the tour that was found for them.
pub struct Solved<'a> {
    /// The instance.
    pub cities: &'a Cities,
    /// How it was solved, or none for a tour that was only scored.
    pub settings: Option<&'a Settings>,
    /// What was found.
    pub solution: &'a Solution,
    /// The time that the search took.
    pub seconds: f64,
}

impl Solved<'_> {
    /// The tour and the search. A small network runs again, to show how its outputs settle.
    ///
    /// # Errors
    /// If the settings do not suit the instance.
    pub fn figure(&self) -> Result<Figure> {
        let solution = self.solution;
        let mut figure = Figure::default();
        if let (Some(tour), Some(length)) = (&solution.tour, solution.length) {
            let title = format!("{}: length {}", self.cities.title, number(length));
            figure = figure.below(match &self.cities.map {
                Some(map) => self.map_chart(title, tour, map),
                None => self.legs_chart(title, tour),
            });
        }
        if !solution.missing_roads.is_empty() {
            let broken = some_of(self.cities.broken(solution).iter().take(MOST_BROKEN));
            let figure = figure.below(history_chart("length", &[], self.seconds));
            return Ok(figure.remark(format!("There is no tour: {broken}")));
        }
        let Some(settings) = self.settings else { return Ok(figure) };

        let is_small = self.cities.instance.cities() <= MOST_WITH_OUTPUTS;
        if solution.tour.is_some() || !is_small {
            figure = figure.beside(history_chart("length", &solution.history, self.seconds));
        }
        if is_small && solution.stop != Stop::Interrupted {
            figure = figure.below(self.outputs_gallery(settings)?);
            if solution.tour.is_none() {
                let broken = some_of(solution.broken.iter().take(MOST_BROKEN));
                figure = figure.remark(format!("The end state is no tour. It breaks: {broken}"));
            }
        }
        Ok(figure)
    }

    pub(crate) fn map_chart(&self, title: String, tour: &Tour, map: &Array2<f64>) -> Chart {
        let order = tour.cities();
        let place = |&city: &usize| (map[[city, 0]], map[[city, 1]]);
        let home = order.first().filter(|_| !self.cities.instance.route().is_open());
        let strokes = strokes(order.iter().chain(home).map(place), self.cities.map_period);

        let mut chart = Chart { square: true, ..Chart::new(title, ["", ""], []) };
        let style = if order.len() <= MOST_MARKED { Style::Line } else { Style::Thin };
        chart.series.extend(strokes.into_iter().map(|stroke| Series::new("", style, 0, stroke)));
        if order.len() <= MOST_MARKED {
            chart.series.push(Series::new("", Style::Dots, 1, order.iter().map(place)));
        }
        if order.len() <= MOST_NAMED {
            chart.notes = order.iter().map(|city| (place(city), self.cities.name(*city))).collect();
        }
        chart
    }

    /// The length of each leg, for cities that have no map.
    pub(crate) fn legs_chart(&self, title: String, tour: &Tour) -> Chart {
        let instance = &self.cities.instance;
        let lengths = instance.legs(tour).map(|(from, to)| instance.distance(from, to));
        let stops = (1_u32..).map(f64::from);
        let legs = Series::new("", Style::Marked, 0, stops.zip(lengths));
        Chart::new(title, ["stop", "length of the next leg"], [legs])
    }

    fn outputs_gallery(&self, settings: &Settings) -> Result<Gallery> {
        let axes = match settings.method.kind() {
            MethodKind::Anneal => "piece × piece",
            MethodKind::Tank | MethodKind::Discrete => "city × stop",
        };
        let captioned = |snapshot: &Snapshot| {
            let caption = format!("{axes}, step {}", snapshot.step);
            (caption, square_picture(&snapshot.outputs))
        };
        let snapshots = settling(&self.cities.instance, settings, self.solution, &unobserved)?;
        Ok(Gallery(snapshots.iter().map(captioned).collect()))
    }
}

/// The lines that join some places. On a map that repeats with this period, a leg that is shorter
/// across the edge leaves at one side and comes back at the other.
fn strokes(places: impl Iterator<Item = (f64, f64)>, period: Option<f64>) -> Vec<Vec<(f64, f64)>> {
    let places: Vec<(f64, f64)> = places.collect();
    let Some(period) = period else { return vec![places] };
    let westmost = places.iter().map(|&(x, _)| x).fold(f64::INFINITY, f64::min);
    let eastmost = places.iter().map(|&(x, _)| x).fold(f64::NEG_INFINITY, f64::max);
    let middle = (westmost + eastmost) / 2.0;

    let mut strokes = Vec::new();
    let mut stroke = vec![places[0]];
    for &[(from_x, from_y), (to_x, to_y)] in places.array_windows() {
        if (to_x - from_x).abs() > period / 2.0 {
            let turn = period.copysign(from_x - to_x);
            let edge = middle + turn / 2.0;
            let share = (edge - from_x) / (to_x + turn - from_x);
            let crossing = from_y + share * (to_y - from_y);
            stroke.push((edge, crossing));
            strokes.push(std::mem::replace(&mut stroke, vec![(edge - turn, crossing)]));
        }
        stroke.push((to_x, to_y));
    }
    strokes.push(stroke);
    strokes
}

fn square_picture(outputs: &Array2<f64>) -> Picture {
    let side = outputs.nrows();
    let size = Size { width: side as u32, height: side as u32 };
    let ink = |pixel: usize| outputs[[pixel / side, pixel % side]] as f32;
    Picture::new(Form::Image { size, resize: false }, side * side, ink)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leg_across_the_edge_of_the_map_is_drawn_the_short_way() {
        let places = [(-170.0, 0.0), (0.0, 5.0), (170.0, 10.0), (-170.0, 0.0)];
        let eastwards = vec![(-170.0, 0.0), (0.0, 5.0), (170.0, 10.0), (180.0, 5.0)];
        let home = vec![(-180.0, 5.0), (-170.0, 0.0)];
        assert_eq!(strokes(places.into_iter(), Some(360.0)), [eastwards, home]);
        assert_eq!(strokes(places.into_iter(), None), [places]);
    }
}
