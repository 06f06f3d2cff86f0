//! The plot of a sweep.

use hop_dynamics::analysis::theory::hebb_overlap;
use ndarray::Array2;

use super::rows::Row;
use crate::plot::{Chart, Figure, Heat, Scale, Series, Style};
use crate::text::number;

type Variable = (&'static str, fn(&Row) -> f64);

const LOAD: Variable = ("load", |row| row.load);
const TEMPERATURE: Variable = ("temperature", |row| row.temperature);
const NOISE: Variable = ("noise", |row| row.noise);

/// Samples along a theory curve, and on a side of the heat map.
const CURVE: u32 = 120;
const MAP_SIDE: usize = 240;

fn distinct(rows: &[Row], (_, value): Variable) -> Vec<f64> {
    let mut values: Vec<f64> = rows.iter().map(value).collect();
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
}

/// Curves against whichever setting has the most values, and a map if load and temperature both vary.
pub fn figure(rows: &[Row]) -> Figure {
    let across = [NOISE, TEMPERATURE, LOAD]
        .into_iter()
        .max_by_key(|&variable| distinct(rows, variable).len())
        .unwrap_or(LOAD);
    let others: Vec<Variable> = [LOAD, NOISE, TEMPERATURE]
        .into_iter()
        .filter(|&other| other.0 != across.0 && distinct(rows, other).len() > 1)
        .collect();
    let mut curves: Vec<(String, Vec<&Row>)> = Vec::new();
    for row in rows {
        let name = others.iter().fold(row.rule.clone(), |name, (setting, value)| {
            format!("{name} {}={}", setting.replace("temperature", "T"), number(value(row)))
        });
        match curves.iter_mut().find(|(other, _)| *other == name) {
            Some((_, members)) => members.push(row),
            None => curves.push((name, vec![row])),
        }
    }
    curves
        .iter_mut()
        .for_each(|(_, members)| members.sort_by(|a, b| across.1(a).total_cmp(&across.1(b))));
    let measured = |score: fn(&Row) -> Option<(f64, f64)>| {
        let series = |(colour, (name, members)): (usize, &(String, Vec<&Row>))| {
            let (points, errors): (Vec<_>, _) = members
                .iter()
                .filter_map(|row| score(row).map(|(mean, error)| ((across.1(row), mean), error)))
                .unzip();
            Series { errors, ..Series::new(name, Style::Marked, colour, points) }
        };
        curves.iter().enumerate().map(series).collect::<Vec<_>>()
    };
    let predicted = curves
        .iter()
        .enumerate()
        .filter(|(_, (_, members))| members[0].theory.is_some() && across.0 != NOISE.0);
    let theory = predicted.enumerate().map(|(place, (colour, (_, members)))| {
        let (first, low, high) =
            (members[0], across.1(members[0]), across.1(members[members.len() - 1]));
        let at = |x: f64| {
            (
                x,
                if across.0 == LOAD.0 {
                    hebb_overlap(x, first.temperature)
                } else {
                    hebb_overlap(first.load, x)
                },
            )
        };
        Series::new(
            if place == 0 { "theory, N → ∞" } else { "" },
            Style::Dashed,
            colour,
            (0..=CURVE).map(|step| at(low + (high - low) * f64::from(step) / f64::from(CURVE))),
        )
    });
    let size = rows.first().map_or(0, |row| row.neurons);
    let fixed: String = [LOAD, NOISE, TEMPERATURE]
        .into_iter()
        .filter_map(|variable| match distinct(rows, variable)[..] {
            [value] if value > 0.0 => Some(format!(", {} {}", variable.0, number(value))),
            _ => None,
        })
        .collect();
    let overlaps =
        measured(|row| row.mean_overlap.zip(row.overlap_error)).into_iter().chain(theory);
    let figure = Figure::default()
        .below(Chart::new(
            format!("Final overlap, {size} neurons{fixed}"),
            [across.0, "overlap"],
            overlaps,
        ))
        .beside(Chart::new(
            "Exact recall",
            [across.0, "share"],
            measured(|row| row.exact.zip(row.exact_error)),
        ));
    let maps = rows.chunk_by(|a, b| a.rule == b.rule).filter_map(phase_map);
    maps.fold(figure, Figure::below)
}

/// One rule's overlap over load and temperature, at the first level of noise.
fn phase_map(rows: &[Row]) -> Option<Chart> {
    let (loads, temperatures) = (distinct(rows, LOAD), distinct(rows, TEMPERATURE));
    let span = |values: &[f64]| {
        Some(
            1.5 * values[0] - values.get(1)? / 2.0
                ..1.5 * values[values.len() - 1] - values[values.len() - 2] / 2.0,
        )
    };
    let (x, y) = (span(&loads)?, span(&temperatures)?);
    let mut grid = Array2::from_elem((temperatures.len(), loads.len()), f64::NAN);
    let nearest = |values: &[f64], to: f64| {
        values.windows(2).take_while(|pair| pair[0].midpoint(pair[1]) < to).count()
    };
    for row in rows.iter().filter(|row| row.noise == rows[0].noise) {
        grid[[nearest(&temperatures, row.temperature), nearest(&loads, row.load)]] =
            row.mean_overlap.unwrap_or(f64::NAN);
    }
    let along = |range: &std::ops::Range<f64>, place: usize| {
        range.start + (range.end - range.start) * (place as f64 + 0.5) / MAP_SIDE as f64
    };
    let map = Array2::from_shape_fn((MAP_SIDE, MAP_SIDE), |(row, column)| {
        grid[[
            nearest(&temperatures, along(&y, MAP_SIDE - 1 - row)),
            nearest(&loads, along(&x, column)),
        ]]
    });
    let last_retrieved = |temperature: f64| {
        let halve = |(low, high): (f64, f64), _| {
            if hebb_overlap(low.midpoint(high), temperature) > 0.0 {
                (low.midpoint(high), high)
            } else {
                (low, low.midpoint(high))
            }
        };
        ((0..10).fold((0.0, 0.16), halve).0, temperature)
    };
    let boundary = (0..=25)
        .map(|step| last_retrieved(f64::from(step) / 25.0))
        .filter(|(load, temperature)| x.contains(load) && y.contains(temperature));
    let theory = rows[0].theory.map(|_| Series::new("theory's limit", Style::Line, 1, boundary));
    Some(Chart {
        ranges: [Some(x.clone()), Some(y.clone())],
        heat: Some(Heat::new(map.view(), Scale::Share)),
        ..Chart::new(
            format!("Final overlap under {}", rows[0].rule),
            [LOAD.0, TEMPERATURE.0],
            theory,
        )
    })
}
