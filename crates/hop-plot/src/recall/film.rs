//! The plot of runs over time: pictures of the states, the energy and the overlaps.

use super::circuit_figure;
use super::results::Results;
use crate::picture::Picture;
use crate::plot::{Chart, Figure, Gallery, Series, Style};
use crate::text::number;

/// The most cues, and the most patterns, whose curves can be told apart.
const SHOWN_CURVES: usize = 8;

/// The most pictures that fit between a single cue and its end.
const STILLS_BETWEEN: usize = 5;

/// Pictures are kept of this many distinct states of a run, which bounds the memory of a long one.
const KEPT_STILLS: usize = 64;

/// The latest picture that stands for the middle of a run. Later ones look like its end.
const LATEST_MIDDLE_STILL: usize = 8;

/// The record of one run.
#[derive(Default)]
struct Film {
    energy: Vec<(f64, f64)>,
    /// For the pattern nearest the end state, and then for those nearest the cue.
    overlaps: Vec<OverlapCurve>,
    /// Pictures, with captions that give their times.
    stills: Vec<(String, Picture)>,
}

struct OverlapCurve {
    pattern: usize,
    points: Vec<(f64, f64)>,
}

/// The first cues on their way, with their energies and overlaps. Those cues run again.
pub fn figure(results: &Results<'_>) -> Figure {
    let cues = results.ends().len();
    let films: Vec<Film> = (0..cues.min(SHOWN_CURVES)).map(|cue| record(results, cue)).collect();
    let times = circuit_figure::eventful_times(results, films.len());
    let chart = |title: &str, axis, series: Vec<Series>| Chart {
        ranges: [times.clone(), None],
        ..Chart::new(title, [results.clock(), axis], series)
    };
    let (pictures, overlaps) = if let [film] = films.as_slice() {
        let overlaps = overlaps_of_one(results, film);
        (pictures_of_one(results, film), chart("Overlap with stored patterns", "overlap", overlaps))
    } else {
        let title = "Overlap with the pattern nearest each end state";
        (
            pictures_of_many(results, &films),
            chart(title, "overlap", overlaps_of_many(results, &films)),
        )
    };
    let energy = |(cue, film): (usize, Film)| Series::new("", Style::Line, cue, film.energy);
    let energies = films.into_iter().enumerate().map(energy).collect();

    let mut figure =
        pictures.first_of(SHOWN_CURVES, cues, "cues").below(chart("Energy", "energy", energies));
    if !overlaps.series.is_empty() {
        figure = figure.beside(overlaps);
    }
    circuit_figure::add_panels(figure, results)
}

fn record(results: &Results<'_>, cue: usize) -> Film {
    let form = results.batch.cue_layer().catalog().form;
    let ending = results.ends()[cue].nearest;
    let mut film = Film::default();
    results.replay(cue, |now| {
        if film.energy.is_empty() {
            let near_cue = now.nearest().into_iter().map(|near| near.pattern);
            let others = near_cue.filter(|&pattern| Some(pattern) != ending);
            let shown = ending.into_iter().chain(others).take(SHOWN_CURVES);
            film.overlaps =
                shown.map(|pattern| OverlapCurve { pattern, points: Vec::new() }).collect();
        }
        film.energy.push((now.time(), now.energy()));
        let overlaps = now.overlaps();
        for curve in &mut film.overlaps {
            curve.points.push((now.time(), overlaps[curve.pattern]));
        }
        if film.stills.len() < KEPT_STILLS {
            let picture = Picture::of(form, &now.neurons());
            if film.stills.last().is_none_or(|(_, last)| !last.looks_like(&picture)) {
                let time = number((now.time() * 100.0).round() / 100.0);
                film.stills.push((format!("{} {time}", results.clock()), picture));
            }
        }
    });
    film
}

fn start_still(results: &Results<'_>, cue: usize) -> (String, Picture) {
    (format!("cue: {}", results.ends()[cue].cue), results.cue_picture(cue))
}

fn end_still(results: &Results<'_>, cue: usize) -> (String, Picture) {
    (format!("→ {}", results.caption(&results.ends()[cue])), results.end_picture(cue))
}

/// One row, from the cue to its end.
fn pictures_of_one(results: &Results<'_>, film: &Film) -> Figure {
    let mut stills = vec![start_still(results, 0)];
    if let [_, between @ .., _] = film.stills.as_slice() {
        let step = between.len().div_ceil(STILLS_BETWEEN).max(1);
        stills.extend(between.iter().step_by(step).cloned());
    }
    stills.push(end_still(results, 0));
    Figure::default().below(Gallery(stills))
}

/// A row of cues, a row from the middle of their runs, and a row of their ends.
fn pictures_of_many(results: &Results<'_>, films: &[Film]) -> Figure {
    let starts = (0..films.len()).map(|cue| start_still(results, cue));
    let ends = (0..films.len()).map(|cue| end_still(results, cue));
    let mut figure = Figure::default().below(Gallery(starts.collect()));
    if films.iter().any(|film| film.stills.len() > 2) {
        let middle =
            |film: &Film| film.stills[(film.stills.len() / 2).min(LATEST_MIDDLE_STILL)].clone();
        figure = figure.below(Gallery(films.iter().map(middle).collect()));
    }
    figure.below(Gallery(ends.collect()))
}

fn overlaps_of_one(results: &Results<'_>, film: &Film) -> Vec<Series> {
    let series = |(colour, curve): (usize, &OverlapCurve)| {
        let name = &results.pattern_labels()[curve.pattern];
        Series::new(name, Style::Line, colour, curve.points.clone())
    };
    film.overlaps.iter().enumerate().map(series).collect()
}

fn overlaps_of_many(results: &Results<'_>, films: &[Film]) -> Vec<Series> {
    let series = |(cue, film): (usize, &Film)| {
        let curve = film.overlaps.first()?;
        let from = &results.ends()[cue].cue;
        let to = &results.pattern_labels()[curve.pattern];
        let name = if from == to { to.clone() } else { format!("{from} → {to}") };
        Some(Series::new(name, Style::Line, cue, curve.points.clone()))
    };
    films.iter().enumerate().filter_map(series).collect()
}
