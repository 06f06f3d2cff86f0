//! The plot of a solution, and of the search or the samples that it came from.

use std::f64::consts::PI;

use hop_io::quadratic::Names;
use hop_opt::Coding;
use hop_opt::quadratic::{Found, Model, Sample};

use crate::history::history_chart;
use crate::plot::{Chart, Figure, Series, Style};
use crate::text::{count, number};

/// The most nodes that are drawn, each with its name. More names would cover each other.
const MOST_NODES: usize = 60;

/// The most edges that are drawn. More would fill the picture.
const MOST_EDGES: usize = 300;

/// The most variables that are drawn as a row of dots. More are drawn as the cells of a square.
const MOST_DOTS: usize = 48;

/// The most variables that are drawn as cells, so that each gets a few pixels.
const MOST_CELLS: usize = 2500;

/// The angle of the arc that holds one side of a cut. The two arcs leave gaps between them.
const ARC: f64 = 0.7 * PI;

/// The most bars in the histogram of the samples.
const MOST_BARS: usize = 40;

/// The share of its place that a bar or a high cell fills.
const BAR_SHARE: f64 = 0.85;

/// The share of its place that a low cell fills.
const LOW_CELL_SHARE: f64 = 0.2;

/// How far an edge within a side bends outwards, as a share of its height.
const BULGE: f64 = 0.45;

/// From this size, values that differ in their last digits cannot be told apart on an axis.
const LARGEST_ON_AN_AXIS: f64 = 1e6;

// Places in the palette.
const BLUE: usize = 0;
const RED: usize = 1;
const GREEN: usize = 2;
const GREY: usize = 7;

/// A quadratic problem with what was found for it.
pub struct Solved<'a> {
    /// The problem.
    pub model: &'a Model,
    /// The names of its variables or nodes.
    pub names: &'a Names,
    /// Whether the problem is the cut of a graph.
    pub is_cut: bool,
    /// The solution or the samples.
    pub found: &'a Found,
    /// The time that the search took.
    pub seconds: f64,
}

impl Solved<'_> {
    /// The best solution, beside the search or the samples that it came from.
    pub fn figure(&self) -> Figure {
        let picture = self.solution_figure();
        let value_name = if self.is_cut { "cut" } else { "objective" };
        let chart = match self.found {
            Found::Samples(drawn) => histogram(value_name, &drawn.best_first()),
            Found::Best(solution) => {
                // A search with one result is a flat line, which is drawn only if nothing else is.
                if solution.history.len() == 1
                    && let Some(picture) = picture
                {
                    return picture;
                }
                history_chart(value_name, &solution.history, self.seconds)
            }
        };
        picture.unwrap_or_default().beside(chart)
    }

    /// The best solution, if it is small enough to be seen.
    fn solution_figure(&self) -> Option<Figure> {
        let model = self.model;
        let figure = Figure::default();
        match (self.is_cut, model.variables()) {
            (true, ..=MOST_NODES) if model.coupling_count() <= MOST_EDGES => {
                Some(figure.below(self.cut_chart()))
            }
            (false, ..=MOST_DOTS) => Some(figure.below(self.values_chart())),
            (false, ..=MOST_CELLS) => Some(figure.below(self.cells_chart())),
            _ => None,
        }
    }

    /// The two sides face each other on a circle, so the edges of the cut cross the middle.
    fn cut_chart(&self) -> Chart {
        let state = self.found.best_state();
        let mut places = vec![(0.0, 0.0); state.len()];
        let mut sides = Vec::new();
        for (is_high, name, colour) in [(false, "side 0", BLUE), (true, "side 1", GREEN)] {
            let nodes: Vec<usize> =
                (0..state.len()).filter(|&node| state.get(node) == is_high).collect();
            for (rank, &node) in nodes.iter().enumerate() {
                let angle = ARC * (0.5 - (rank as f64 + 0.5) / nodes.len() as f64);
                places[node] = (if is_high { angle.cos() } else { -angle.cos() }, angle.sin());
            }
            sides.push(Series::new(
                name,
                Style::Dots,
                colour,
                nodes.iter().map(|&node| places[node]),
            ));
        }

        let mut cut = Vec::new();
        let mut uncut = Vec::new();
        for (a, b, _) in self.model.couplings() {
            if state.get(a) != state.get(b) {
                let name = if cut.is_empty() { "cut" } else { "" };
                cut.push(Series::new(name, Style::Thin, RED, [places[a], places[b]]));
            } else {
                let name = if uncut.is_empty() { "not cut" } else { "" };
                uncut.push(Series::new(name, Style::Dashed, GREY, bow(places[a], places[b])));
            }
        }
        let edges = count(cut.len() + uncut.len(), "edge");
        let title = format!("Cut {}: {} of {edges}", number(self.found.best_value()), cut.len());
        let names = self.names.iter().map(String::from);
        Chart {
            square: true,
            notes: places.into_iter().zip(names).collect(),
            ..Chart::new(title, ["", ""], cut.into_iter().chain(uncut).chain(sides))
        }
    }

    fn values_chart(&self) -> Chart {
        let names = self.names;
        let first = if let Names::Counted(numbers) = names { numbers.start } else { 0 };
        let values = self.found.best_state().to_array(self.model.coding());
        let point = |(place, &value): (usize, &i8)| ((first + place) as f64, f64::from(value));
        let points: Vec<_> = values.iter().enumerate().map(point).collect();
        let title = format!("A solution with objective {}", number(self.found.best_value()));
        let mut chart = Chart::new(title, ["variable", "bit"], []);
        if self.model.coding() == Coding::Bipolar {
            chart.axes[1] = "spin";
        }
        if !names.are_places() {
            chart.notes = points.iter().copied().zip(names.iter().map(String::from)).collect();
        }
        chart.series.push(Series::new("", Style::Dots, BLUE, points));
        chart
    }

    /// Row by row in a square, where an assignment of n things to n places shows as its matrix.
    fn cells_chart(&self) -> Chart {
        let state = self.found.best_state();
        let width = (state.len() - 1).isqrt() + 1;
        let cell = |(variable, is_high): (usize, bool)| {
            let x = (variable % width) as f64;
            let y = -((variable / width) as f64);
            let half = if is_high { BAR_SHARE } else { LOW_CELL_SHARE } / 2.0;
            let corners = [
                (x - half, y - half),
                (x - half, y + half),
                (x + half, y + half),
                (x + half, y - half),
            ];
            Series::new("", Style::Filled, if is_high { BLUE } else { GREY }, corners)
        };
        let value = number(self.found.best_value());
        let title = format!("Objective {value}: blue is 1, {width} to a row");
        Chart { square: true, ..Chart::new(title, ["", ""], state.iter().enumerate().map(cell)) }
    }
}

/// An edge within a side, bent outwards so that it clears the nodes between its ends.
fn bow(from: (f64, f64), to: (f64, f64)) -> impl Iterator<Item = (f64, f64)> {
    const SEGMENTS: u32 = 12;
    let bulge = (to.1 - from.1).abs().copysign(from.0) * BULGE;
    (0..=SEGMENTS).map(move |step| {
        let along = f64::from(step) / f64::from(SEGMENTS);
        let x = from.0 + along * (to.0 - from.0) + bulge * (PI * along).sin();
        (x, from.1 + along * (to.1 - from.1))
    })
}

/// How many samples have each value. They must be in order, with the best first.
fn histogram(value_name: &'static str, samples: &[&Sample]) -> Chart {
    let best = samples[0].value;
    let is_relative = best.abs() >= LARGEST_ON_AN_AXIS;
    let shown =
        |sample: &Sample| if is_relative { (sample.value - best).abs() } else { sample.value };
    let mut values: Vec<f64> = samples.iter().copied().map(shown).collect();
    values.sort_by(f64::total_cmp);

    // A bar is a whole number of the smallest steps wide, so that whole values fall evenly.
    let lowest = values[0];
    let spread = values[values.len() - 1] - lowest;
    let steps = values.windows(2).map(|pair| pair[1] - pair[0]);
    let step = steps.filter(|&step| step > 0.0).reduce(f64::min).unwrap_or(1.0);
    let width = step * (spread / step / MOST_BARS as f64).ceil().max(1.0);
    let left_edge = lowest - step / 2.0;
    let bar_of = |value: f64| ((value - left_edge) / width).floor();

    let mut bars = Vec::new();
    let mut tallest = 0.0_f64;
    for members in values.chunk_by(|&a, &b| bar_of(a) == bar_of(b)) {
        let middle = left_edge + (bar_of(members[0]) + 0.5) * width;
        let [left, right] = [-0.5, 0.5].map(|side| middle + side * BAR_SHARE * width);
        let height = members.len() as f64;
        let corners = [(left, 0.0), (left, height), (right, height), (right, 0.0)];
        bars.push(Series::new("", Style::Filled, BLUE, corners));
        tallest = tallest.max(height);
    }
    let title = format!("{}; best {value_name} {}", count(samples.len(), "sample"), number(best));
    let x_name = if is_relative { "distance from the best" } else { value_name };
    Chart {
        ranges: [Some(left_edge - width..lowest + spread + 1.5 * width), Some(0.0..1.05 * tallest)],
        ..Chart::new(title, [x_name, "samples"], bars)
    }
}
