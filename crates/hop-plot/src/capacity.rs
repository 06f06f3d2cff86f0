//! The plot of a sweep.

use std::ops::Range;

use hop_memory::capacity::{Row, hebb_critical_load, hebb_overlap};
use ndarray::Array2;

use crate::plot::{Chart, Figure, Heat, Scale, Series, Style};
use crate::text::number;

/// The segments of a curve of theory, and of the theory's limit, which are enough to look smooth.
const THEORY_SEGMENTS: u32 = 120;
const LIMIT_SEGMENTS: u32 = 25;

/// The samples on a side of the heat map, about one for two pixels.
const MAP_SIDE: usize = 240;

/// A setting that can vary from row to row.
#[derive(Clone, Copy, PartialEq)]
enum Variable {
    Load,
    Noise,
    Temperature,
}

impl Variable {
    const ALL: [Self; 3] = [Self::Load, Self::Noise, Self::Temperature];

    fn name(self) -> &'static str {
        match self {
            Self::Load => "load",
            Self::Noise => "noise",
            Self::Temperature => "temperature",
        }
    }

    fn of(self, row: &Row) -> f64 {
        match self {
            Self::Load => row.load,
            Self::Noise => row.noise,
            Self::Temperature => row.temperature,
        }
    }

    /// Its distinct values, in rising order.
    fn values(self, rows: &[Row]) -> Vec<f64> {
        let mut values: Vec<f64> = rows.iter().map(|row| self.of(row)).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        values
    }
}

/// Rows that differ only in the variable of the horizontal axis, in its order.
struct Curve<'a> {
    name: String,
    rows: Vec<&'a Row>,
}

/// Curves against the setting with the most values, and maps if load and temperature both vary.
pub fn figure(rows: &[Row]) -> Figure {
    // Of equals, the last is taken.
    let across = [Variable::Noise, Variable::Temperature, Variable::Load]
        .into_iter()
        .max_by_key(|variable| variable.values(rows).len())
        .expect("there are variables");
    let curves = curves(rows, across);
    let mut overlaps = measured(&curves, across, |row| row.mean_overlap.zip(row.overlap_error));
    overlaps.extend(predicted(&curves, across));
    let exact = measured(&curves, across, |row| row.exact.zip(row.exact_error));

    let mut figure = Figure::default()
        .below(Chart::new(overlap_title(rows), [across.name(), "overlap"], overlaps))
        .beside(Chart::new("Exact recall", [across.name(), "share"], exact));
    for map in rows.chunk_by(|a, b| a.rule == b.rule).filter_map(phase_map) {
        figure = figure.below(map);
    }
    figure
}

fn overlap_title(rows: &[Row]) -> String {
    let neurons = rows.first().map_or(0, |row| row.neurons);
    let mut title = format!("Final overlap, {neurons} neurons");
    for variable in Variable::ALL {
        if let [value] = variable.values(rows)[..]
            && value > 0.0
        {
            title += &format!(", {} {}", variable.name(), number(value));
        }
    }
    title
}

fn curves(rows: &[Row], across: Variable) -> Vec<Curve<'_>> {
    let mut others = Variable::ALL.to_vec();
    others.retain(|&other| other != across && other.values(rows).len() > 1);
    let mut curves: Vec<Curve<'_>> = Vec::new();
    for row in rows {
        let mut name = row.rule.clone();
        for &other in &others {
            let symbol = if other == Variable::Temperature { "T" } else { other.name() };
            name += &format!(" {symbol}={}", number(other.of(row)));
        }
        match curves.iter_mut().find(|curve| curve.name == name) {
            Some(curve) => curve.rows.push(row),
            None => curves.push(Curve { name, rows: vec![row] }),
        }
    }
    for curve in &mut curves {
        curve.rows.sort_by(|a, b| across.of(a).total_cmp(&across.of(b)));
    }
    curves
}

/// `score` gives a row's mean and its error.
fn measured(
    curves: &[Curve<'_>],
    across: Variable,
    score: fn(&Row) -> Option<(f64, f64)>,
) -> Vec<Series> {
    let mut all = Vec::new();
    for (colour, curve) in curves.iter().enumerate() {
        let mut series = Series::new(&curve.name, Style::Marked, colour, []);
        for row in &curve.rows {
            if let Some((mean, error)) = score(row) {
                series.points.push((across.of(row), mean));
                series.errors.push(error);
            }
        }
        all.push(series);
    }
    all
}

fn predicted(curves: &[Curve<'_>], across: Variable) -> Vec<Series> {
    let mut all = Vec::new();
    for (colour, curve) in curves.iter().enumerate() {
        let first = curve.rows[0];
        if first.theory.is_none() || across == Variable::Noise {
            continue;
        }
        let low = across.of(first);
        let high = across.of(curve.rows[curve.rows.len() - 1]);
        let point = |step: u32| {
            let x = low + (high - low) * f64::from(step) / f64::from(THEORY_SEGMENTS);
            match across {
                Variable::Load => (x, hebb_overlap(x, first.temperature)),
                _ => (x, hebb_overlap(first.load, x)),
            }
        };
        let name = if all.is_empty() { "theory, N → ∞" } else { "" };
        all.push(Series::new(name, Style::Dashed, colour, (0..=THEORY_SEGMENTS).map(point)));
    }
    all
}

/// One rule's overlap over load and temperature, at the first level of noise.
fn phase_map(rows: &[Row]) -> Option<Chart> {
    let loads = Variable::Load.values(rows);
    let temperatures = Variable::Temperature.values(rows);
    let x = span(&loads)?;
    let y = span(&temperatures)?;
    let mut grid = Array2::from_elem((temperatures.len(), loads.len()), f64::NAN);
    for row in rows.iter().filter(|row| row.noise == rows[0].noise) {
        let place = [nearest(&temperatures, row.temperature), nearest(&loads, row.load)];
        grid[place] = row.mean_overlap.unwrap_or(f64::NAN);
    }
    let along = |range: &Range<f64>, place: usize| {
        range.start + (range.end - range.start) * (place as f64 + 0.5) / MAP_SIDE as f64
    };
    let map = Array2::from_shape_fn((MAP_SIDE, MAP_SIDE), |(row, column)| {
        let temperature = along(&y, MAP_SIDE - 1 - row);
        grid[[nearest(&temperatures, temperature), nearest(&loads, along(&x, column))]]
    });

    // Hebbian memory melts at a temperature of 1.
    let limit = (0..=LIMIT_SEGMENTS)
        .map(|step| f64::from(step) / f64::from(LIMIT_SEGMENTS))
        .map(|temperature| (hebb_critical_load(temperature), temperature))
        .filter(|(load, temperature)| x.contains(load) && y.contains(temperature));
    let theory = rows[0].theory.map(|_| Series::new("theory's limit", Style::Line, 1, limit));
    let title = format!("Final overlap under {}", rows[0].rule);
    Some(Chart {
        ranges: [Some(x), Some(y)],
        heat: Some(Heat::new(map.view(), Scale::Share)),
        ..Chart::new(title, ["load", "temperature"], theory)
    })
}

/// The range of two or more rising values, with half a step beyond each end.
fn span(values: &[f64]) -> Option<Range<f64>> {
    let [first, second] = *values.first_chunk()?;
    let [last_but_one, last] = *values.last_chunk()?;
    Some(1.5 * first - second / 2.0..1.5 * last - last_but_one / 2.0)
}

/// The index of the nearest of some rising values.
fn nearest(values: &[f64], to: f64) -> usize {
    values.windows(2).take_while(|pair| pair[0].midpoint(pair[1]) < to).count()
}
