//! The plot of runs over time: pictures of the states, the energy and the overlaps.

use ndarray::Array2;

use super::circuit_figure;
use super::record::{Film, SHOWN_CURVES, changing_times, films, overlap_curves};
use super::results::Results;
use crate::picture::Picture;
use crate::plot::{Chart, Figure, Gallery, Scale, Series, Style};

/// The most pictures that fit between a single cue and its end.
const STILLS_BETWEEN: usize = 5;

/// The most steps of a sequence that are pictured beside its cue.
const SHOWN_STEPS: u64 = 11;

/// The most steps and frames in the map of a sequence, which then has a pixel or two for each.
const MAPPED_STEPS: usize = 256;

/// Pictures of the first runs, with their energies and their overlaps over time.
pub fn figure(results: &Results<'_>) -> Figure {
    let films = films(results);
    let times = circuit_figure::eventful_times(results, films.len());
    let chart = |title: &str, axis, series: Vec<Series>| Chart {
        ranges: [times.clone(), None],
        ..Chart::new(title, [results.clock(), axis], series)
    };
    let pictures = match films.as_slice() {
        _ if results.batch.is_sequence() => pictures_of_steps(results, &films),
        [film] => pictures_of_one(results, film),
        _ => pictures_of_many(results, &films),
    };
    let (title, overlaps) = overlap_curves(results, &films);

    let mut charts = Vec::new();
    if results.batch.is_sequence() {
        charts.push(map_of_frames(results));
    } else if !has_unknown_reals(results) {
        let energy = |film: Film| Series::new("", Style::Line, film.cue, film.energy);
        charts.push(chart("Energy", "energy", films.into_iter().map(energy).collect()));
    }
    if !overlaps.is_empty() {
        charts.push(chart(title, "overlap", overlaps));
    }
    let mut figure = pictures.first_of(SHOWN_CURVES, results.ends().len(), "cues");
    for (index, chart) in charts.into_iter().enumerate() {
        figure = if index == 0 { figure.below(chart) } else { figure.beside(chart) };
    }
    circuit_figure::add_panels(figure, results)
}

/// The energy of a real cue is over its known entries only, so it says nothing beside later ones.
fn has_unknown_reals(results: &Results<'_>) -> bool {
    let has_unknown = |cue| results.batch.cue(cue).is_ok_and(|start| start.to_array().is_any_nan());
    results.batch.cue_layer().is_real()
        && (0..results.ends().len().min(SHOWN_CURVES)).any(has_unknown)
}

fn start_still(results: &Results<'_>, cue: usize) -> (String, Picture) {
    (format!("cue: {}", results.ends()[cue].cue), results.cue_picture(cue))
}

fn end_still(results: &Results<'_>, cue: usize) -> (String, Picture) {
    (format!("→ {}", results.caption(&results.ends()[cue])), results.end_picture(cue))
}

fn stills(results: &Results<'_>, film: &Film, times: &[f64]) -> Vec<(String, Picture)> {
    times.iter().map(|&time| results.moment(time)).zip(film.pictures(results, times)).collect()
}

/// One row, from the cue to its end.
fn pictures_of_one(results: &Results<'_>, film: &Film) -> Figure {
    let mut times = changing_times(std::slice::from_ref(film), STILLS_BETWEEN + 1);
    times.pop();
    let mut row = vec![start_still(results, 0)];
    row.extend(stills(results, film, &times));
    row.push(end_still(results, 0));
    Figure::default().below(Gallery(row))
}

/// A row of cues, a row from halfway through their changes, and a row of their ends.
fn pictures_of_many(results: &Results<'_>, films: &[Film]) -> Figure {
    let starts = (0..films.len()).map(|cue| start_still(results, cue));
    let ends = (0..films.len()).map(|cue| end_still(results, cue));
    let mut figure = Figure::default().below(Gallery(starts.collect()));
    if films.iter().any(|film| film.changes.len() > 1) {
        let middle = |film: &Film| {
            let times = changing_times(std::slice::from_ref(film), 2);
            stills(results, film, &[times.first().copied().unwrap_or(0.0)])
        };
        figure = figure.below(Gallery(films.iter().flat_map(middle).collect()));
    }
    figure.below(Gallery(ends.collect()))
}

/// A row for each cue of a sequence, with its first steps.
fn pictures_of_steps(results: &Results<'_>, films: &[Film]) -> Figure {
    let mut figure = Figure::default();
    for film in films {
        let steps = 1..=results.ends()[film.cue].sweeps.min(SHOWN_STEPS);
        let times: Vec<f64> = steps.map(|step| step as f64).collect();
        let mut row = vec![start_still(results, film.cue)];
        row.extend(stills(results, film, &times));
        figure = figure.below(Gallery(row));
    }
    figure
}

/// The overlap of the first cue's run with every frame, which shows a sequence as a diagonal.
fn map_of_frames(results: &Results<'_>) -> Chart {
    let mut steps = Vec::new();
    results.replay(0, |now| {
        if now.time() > 0.0 && steps.len() < MAPPED_STEPS {
            steps.push(now.overlaps());
        }
    });
    let frames = results.pattern_labels();
    let shape = (frames.len(), steps.len());
    let overlaps = Array2::from_shape_fn(shape, |(frame, step)| steps[step][frame]);
    let chart =
        Chart::of_matrix("Overlap with each frame", "sweep", overlaps.view(), Scale::Signed);
    Chart { square: false, ..chart.with_row_names(frames) }
}
