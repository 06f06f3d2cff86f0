//! The plot of runs over time.

use anyhow::Result;

use super::{Results, Run};
use crate::picture::Picture;
use crate::plot::{Chart, Figure, Gallery, Series, Style};
use crate::text::number;

/// The most cues, patterns and moments that a plot shows.
const CUES: usize = 8;
const PATTERNS: usize = 8;
const STILLS: usize = 7;

/// Pictures are kept for this many distinct states of a run.
const KEPT_PICTURES: usize = 64;

/// One moment of a run.
pub struct Frame<'a> {
    pub time: f64,
    /// False for a moment inside a sweep.
    pub is_step: bool,
    pub energy: f64,
    /// With each stored pattern.
    pub overlaps: Vec<f64>,
    /// The neurons as numbers.
    pub values: &'a dyn Fn() -> Vec<f64>,
    pub picture: &'a dyn Fn() -> Picture,
}

#[derive(Default)]
struct Film {
    energy: Vec<(f64, f64)>,
    /// For the pattern nearest the end state, and then those nearest the cue.
    overlaps: Vec<(usize, Vec<(f64, f64)>)>,
    stills: Vec<(f64, Picture)>,
}

pub(super) fn by_size(overlaps: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..overlaps.len()).collect();
    order.sort_by(|&a, &b| {
        overlaps[b].abs().total_cmp(&overlaps[a].abs()).then(overlaps[b].total_cmp(&overlaps[a]))
    });
    order
}

fn record(results: &Results<impl Run>, cue: usize) -> Result<Film> {
    let mut film = Film::default();
    let ending = results
        .run
        .labels()
        .iter()
        .position(|label| Some(label) == results.rows[cue].nearest.as_ref());
    results.run.replay(cue, &mut |frame| {
        if film.energy.is_empty() {
            let others =
                by_size(&frame.overlaps).into_iter().filter(|&other| Some(other) != ending);
            let shown = ending.into_iter().chain(others).take(PATTERNS);
            film.overlaps = shown.map(|pattern| (pattern, Vec::new())).collect();
        }
        film.energy.push((frame.time, frame.energy));
        film.overlaps
            .iter_mut()
            .for_each(|(pattern, points)| points.push((frame.time, frame.overlaps[*pattern])));
        if film.stills.len() < KEPT_PICTURES {
            let picture = (frame.picture)();
            if film.stills.last().is_none_or(|(_, last)| !last.looks_like(&picture)) {
                film.stills.push((frame.time, picture));
            }
        }
    })?;
    Ok(film)
}

pub(super) fn figure(results: &Results<impl Run>) -> Result<Figure> {
    let films = (0..results.rows.len().min(CUES))
        .map(|cue| record(results, cue))
        .collect::<Result<Vec<_>>>()?;
    let (clock, labels) = (results.run.clock(), results.run.labels());
    let still = |(time, picture): &(f64, Picture)| {
        (format!("{clock} {}", number((time * 100.0).round() / 100.0)), picture.clone())
    };
    let end = |cue: usize, side: usize| {
        let row = &results.rows[cue];
        (
            [format!("cue: {}", row.cue), format!("→ {}", row.caption())][side].clone(),
            results.run.pictures(cue)[side].clone(),
        )
    };
    let mut figure = Figure::default();
    let overlaps: Vec<Series> = if let [film] = films.as_slice() {
        let between = film.stills.get(1..film.stills.len().saturating_sub(1)).unwrap_or_default();
        let between = between.iter().step_by(between.len().div_ceil(STILLS - 2).max(1)).map(still);
        figure = figure
            .below(Gallery([end(0, 0)].into_iter().chain(between).chain([end(0, 1)]).collect()));
        (0..)
            .zip(&film.overlaps)
            .map(|(colour, (pattern, points))| {
                Series::new(&labels[*pattern], Style::Line, colour, points.clone())
            })
            .collect()
    } else {
        figure = figure.below(Gallery((0..films.len()).map(|cue| end(cue, 0)).collect()));
        if films.iter().any(|film| film.stills.len() > 2) {
            figure = figure.below(Gallery(
                films
                    .iter()
                    .map(|film| still(&film.stills[(film.stills.len() / 2).min(8)]))
                    .collect(),
            ));
        }
        figure = figure.below(Gallery((0..films.len()).map(|cue| end(cue, 1)).collect()));
        let own =
            films.iter().enumerate().filter_map(|(cue, film)| Some((cue, film.overlaps.first()?)));
        own.map(|(cue, (pattern, points))| {
            let (from, to) = (&results.rows[cue].cue, &labels[*pattern]);
            let name = if from == to { to.clone() } else { format!("{from} → {to}") };
            Series::new(name, Style::Line, cue, points.clone())
        })
        .collect()
    };
    let energy = films
        .iter()
        .enumerate()
        .map(|(cue, film)| Series::new("", Style::Line, cue, film.energy.clone()));
    let eventful = results.run.eventful(films.len())?;
    let ranges = || [eventful.clone(), None];
    figure = figure.first_of(CUES, results.rows.len(), "cues");
    figure =
        figure.below(Chart { ranges: ranges(), ..Chart::new("Energy", [clock, "energy"], energy) });
    let title = if films.len() == 1 {
        "Overlap with stored patterns"
    } else {
        "Overlap with the pattern nearest each end state"
    };
    Ok(if overlaps.is_empty() {
        figure
    } else {
        figure.beside(Chart { ranges: ranges(), ..Chart::new(title, [clock, "overlap"], overlaps) })
    })
}
