//! The plot of a sweep.

use std::ops::Range;

use hop_memory::capacity::{Histogram, Row, Theory, Variable, hebb_critical_load};
use ndarray::Array2;

use crate::plot::{Chart, Figure, Heat, Scale, Series, Style};
use crate::text::number;

/// The segments of a curve of theory, and of the theory's limit, which are enough to look smooth.
const THEORY_SEGMENTS: u32 = 120;
const LIMIT_SEGMENTS: u32 = 25;

/// The samples on a side of the heat map, about one for two pixels.
const MAP_SIDE: usize = 240;

/// The longest name of a curve that fits beside a chart of half the width.
const LONGEST_SHORT_NAME: usize = 22;

/// The most histograms, and the most in a row.
const MOST_HISTOGRAMS: usize = 9;
const HISTOGRAMS_IN_A_ROW: usize = 3;

/// The most bars in a histogram. With more counts than that, they are binned.
const MOST_BARS: usize = 60;

/// The share of its place that a bar fills.
const BAR_WIDTH: f64 = 0.85;

/// Rows that differ only in the variable of the horizontal axis, in its order.
struct Curve<'a> {
    name: String,
    rows: Vec<&'a Row>,
    /// The ends of the axis. A rule that lacks its variable is drawn level between them.
    span: [f64; 2],
}

/// Curves against the setting with the most values, and maps if load and temperature both vary.
///
/// Rows that have histograms get those instead.
pub fn figure(rows: &[Row]) -> Figure {
    if rows.iter().any(|row| row.histogram.is_some()) {
        return histograms(rows).remark(constants(rows));
    }
    let varying = Variable::varying(rows);
    // Of equals, the last is taken.
    let across = varying.iter().copied().max_by_key(|variable| variable.values(rows).len());
    let across = across.unwrap_or(Variable::Load);
    let curves = curves(rows, across);
    let chart =
        |title: &str, axis, series: Vec<Series>| Chart::new(title, [across.name(), axis], series);

    let mut overlaps = measured(&curves, across, |row| row.mean_overlap.zip(row.overlap_error));
    overlaps.extend(predicted(&curves, across, Row::predicted_overlap));
    let is_hot = rows.iter().any(|row| row.temperature > 0.0);
    let overlaps = chart(
        if is_hot { "Overlap, averaged over time" } else { "Final overlap" },
        "overlap",
        overlaps,
    );
    // After one step, or in the heat, hardly any cue is exact.
    let second = if is_hot
        || rows.iter().all(|row| row.sweeps == Some(1) && row.bit_error.is_some())
    {
        let mut errors = measured(&curves, across, |row| row.bit_error.zip(Some(0.0)));
        errors.extend(
            predicted(&curves, across, Row::predicted_bit_error).into_iter().filter(|_| !is_hot),
        );
        chart("Wrong bits", "share", errors)
    } else {
        chart(
            "Exact recall",
            "share",
            measured(&curves, across, |row| row.exact.zip(row.exact_error)),
        )
        .of_shares()
    };

    let figure = Figure::default().below(overlaps);
    let names_fit = curves.iter().all(|curve| curve.name.len() <= LONGEST_SHORT_NAME);
    let mut figure = if names_fit { figure.beside(second) } else { figure.below(second) };
    let is_mapped = |variable: &Variable| {
        matches!(variable, Variable::Load | Variable::Temperature | Variable::Noise)
    };
    if varying.iter().all(is_mapped) {
        for map in rows.chunk_by(|a, b| a.rule == b.rule).filter_map(phase_map) {
            figure = figure.below(map);
        }
    }
    figure.remark(constants(rows))
}

/// Each setting of a row that is not at its default, with its name.
fn settings(row: &Row, is_shown: impl Fn(Variable) -> bool) -> Vec<String> {
    let mut words = vec![row.rule.clone()];
    words.extend(row.similarity.map(|similarity| similarity.to_string()));
    let separation = row.separation.filter(|&separation| separation != Default::default());
    words.extend(separation.map(|separation| separation.to_string()));
    let switches = [
        ("sequence", row.sequence),
        ("diagonal kept", row.keep_diagonal),
        ("asymmetric", row.asymmetric),
    ];
    words.extend(switches.iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name.to_string()));
    for variable in Variable::ALL.into_iter().filter(|&variable| is_shown(variable)) {
        words
            .extend(variable.of(row).map(|value| format!("{} {}", variable.name(), number(value))));
    }
    words
}

/// What tells a row from the others, apart from the variable of the horizontal axis.
fn name_of(row: &Row, varying: &[Variable], shared: &[String]) -> String {
    let mut words = settings(row, |variable| varying.contains(&variable));
    words.retain(|word| !shared.contains(word));
    if words.is_empty() { row.rule.clone() } else { words.join(", ") }
}

/// The settings that all rows have in common.
fn shared_settings(rows: &[Row]) -> Vec<String> {
    let is_set = |variable: Variable| matches!(variable.values(rows)[..], [value] if value != 0.0);
    let fixed: Vec<Variable> =
        Variable::ALL.into_iter().filter(|&variable| is_set(variable)).collect();
    let mut all = rows.iter().map(|row| settings(row, |variable| fixed.contains(&variable)));
    let mut shared = all.next().unwrap_or_default();
    for words in all {
        shared.retain(|word| words.contains(word));
    }
    shared
}

fn constants(rows: &[Row]) -> String {
    let mut words = shared_settings(rows);
    if let Some(first) = rows.first() {
        words.extend(first.y_neurons.map(|neurons| format!("a BAM with {neurons} neurons in Y")));
        words.push(format!("{} cues for each point", first.trials));
    }
    words.join(", ")
}

fn curves(rows: &[Row], across: Variable) -> Vec<Curve<'_>> {
    let mut others = Variable::varying(rows);
    others.retain(|&other| other != across);
    let shared = shared_settings(rows);
    let places = across.values(rows);
    let span = places.first().zip(places.last()).map_or([0.0; 2], |(&low, &high)| [low, high]);
    let mut curves: Vec<Curve<'_>> = Vec::new();
    for row in rows {
        let name = name_of(row, &others, &shared);
        match curves.iter_mut().find(|curve| curve.name == name) {
            Some(curve) => curve.rows.push(row),
            None => curves.push(Curve { name, rows: vec![row], span }),
        }
    }
    for curve in &mut curves {
        curve
            .rows
            .sort_by(|a, b| across.of(a).partial_cmp(&across.of(b)).expect("settings are finite"));
    }
    curves
}

/// A histogram of wrong bits for each row, as in Hopfield's paper of 1982.
fn histograms(rows: &[Row]) -> Figure {
    let counted: Vec<(&Row, &Histogram)> =
        rows.iter().filter_map(|row| Some(row).zip(row.histogram.as_ref())).collect();
    let shown = &counted[..counted.len().min(MOST_HISTOGRAMS)];
    let all_counts = shown.iter().flat_map(|(_, histogram)| &histogram.0);
    let most_wrong = all_counts.map(|&[wrong, _]| wrong).max().unwrap_or(0);
    let bin = (most_wrong + 1).div_ceil(MOST_BARS);
    let mut varying = Variable::varying(rows);
    varying.retain(|&variable| variable != Variable::Load);
    varying.push(Variable::Patterns);
    let shared = shared_settings(rows);

    let mut figure = Figure::default();
    for (index, (row, histogram)) in shown.iter().enumerate() {
        let mut shares = vec![0.0; most_wrong / bin + 1];
        for &[wrong, cues] in &histogram.0 {
            shares[wrong / bin] += cues as f64 / row.trials as f64;
        }
        let middle = |place: usize| (place * bin) as f64 + (bin - 1) as f64 / 2.0;
        let tops = shares.into_iter().enumerate().map(|(place, share)| (middle(place), share));
        let bars = Series::bars(0, BAR_WIDTH * bin as f64, tops);
        let title = name_of(row, &varying, &shared);
        let chart = Chart::new(title, ["wrong bits", "share of cues"], [bars]);
        let chart = Chart { ranges: [None, Some(0.0..1.0)], ..chart };
        figure = if index % HISTOGRAMS_IN_A_ROW == 0 {
            figure.below(chart)
        } else {
            figure.beside(chart)
        };
    }
    figure.first_of(MOST_HISTOGRAMS, counted.len(), "rows")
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
            let Some((mean, error)) = score(row) else { continue };
            for place in across.of(row).map_or(curve.span.to_vec(), |place| vec![place]) {
                series.points.push((place, mean));
                series.errors.push(error);
            }
        }
        all.push(series);
    }
    all
}

/// A curve of theory for each curve whose rows are all described by one theory.
fn predicted(
    curves: &[Curve<'_>],
    across: Variable,
    predict: fn(&Row) -> Option<f64>,
) -> Vec<Series> {
    let mut all = Vec::new();
    for (colour, curve) in curves.iter().enumerate() {
        let first = curve.rows[0];
        let last = curve.rows[curve.rows.len() - 1];
        let Some(theory) = first.theory_of else { continue };
        let Some((low, high)) = across.of(first).zip(across.of(last)) else { continue };
        if curve.rows.iter().any(|row| row.theory_of != first.theory_of) {
            continue;
        }
        let point = |step: u32| {
            let mut row = first.clone();
            let place = low + (high - low) * f64::from(step) / f64::from(THEORY_SEGMENTS);
            across.set(&mut row, place);
            if across == Variable::Neurons && first.patterns == last.patterns {
                Variable::Patterns.set(&mut row, first.patterns as f64);
            }
            // A finite network has a whole number of patterns, and steps between them would show.
            let is_exact = theory == Theory::OneStep && across == Variable::Load;
            let place = if is_exact { row.patterns as f64 / row.neurons as f64 } else { place };
            Some((place, predict(&row)?))
        };
        let name = match theory {
            _ if !all.is_empty() => "",
            Theory::OneStep => "theory",
            _ => "theory, N → ∞",
        };
        all.push(Series::new(name, Style::Dashed, colour, (0..=THEORY_SEGMENTS).filter_map(point)));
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
    let has_limit = rows[0].theory_of == Some(Theory::Retrieval) && rows[0].dilute.is_none();
    let theory = has_limit.then(|| Series::new("theory's limit", Style::Line, 1, limit));
    let title = format!("Overlap under {}, at noise {}", rows[0].rule, number(rows[0].noise));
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
