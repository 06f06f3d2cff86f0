//! The record of a run, from which its plot and its animation are drawn.

use super::results::Results;
use crate::picture::Picture;
use crate::plot::{Series, Style};

/// The most cues, and the most patterns, whose curves can be told apart.
pub(super) const SHOWN_CURVES: usize = 8;

/// The record of one run.
#[derive(Default)]
pub(super) struct Film {
    pub(super) cue: usize,
    pub(super) energy: Vec<(f64, f64)>,
    /// For the pattern nearest the end state, and then for those nearest the cue. For a sequence,
    /// for the frames in order from the cue's.
    overlaps: Vec<OverlapCurve>,
    /// Each moment at which the picture has visibly changed.
    pub(super) changes: Vec<Change>,
}

#[derive(Clone, Copy)]
pub(super) struct Change {
    pub(super) time: f64,
    /// The ink that has moved since the last such moment.
    ink: f64,
}

struct OverlapCurve {
    pattern: usize,
    points: Vec<(f64, f64)>,
}

/// The records of the first cues.
pub(super) fn films(results: &Results<'_>) -> Vec<Film> {
    (0..results.ends().len().min(SHOWN_CURVES)).map(|cue| Film::new(results, cue)).collect()
}

impl Film {
    fn new(results: &Results<'_>, cue: usize) -> Self {
        let catalog = results.batch.cue_layer().catalog();
        let ending = results.ends()[cue].nearest;
        let mut film = Self { cue, ..Self::default() };
        let mut last_picture = results.cue_picture(cue);
        results.replay(cue, |now| {
            if film.energy.is_empty() {
                let near_cue: Vec<usize> = now.nearest().iter().map(|near| near.pattern).collect();
                let shown: Vec<usize> = if results.batch.is_sequence() {
                    (near_cue[0]..near_cue.len()).chain(0..near_cue[0]).collect()
                } else {
                    let others = near_cue.into_iter().filter(|&pattern| Some(pattern) != ending);
                    ending.into_iter().chain(others).collect()
                };
                let curve = |pattern| OverlapCurve { pattern, points: Vec::new() };
                film.overlaps = shown.into_iter().take(SHOWN_CURVES).map(curve).collect();
            }
            film.energy.push((now.time(), now.energy()));
            let overlaps = now.overlaps();
            for curve in &mut film.overlaps {
                curve.points.push((now.time(), overlaps[curve.pattern]));
            }
            let picture = Picture::of(catalog, &now.neurons());
            let ink = last_picture.change_to(&picture);
            if ink > 0.0 {
                film.changes.push(Change { time: now.time(), ink });
                last_picture = picture;
            }
        });
        film
    }

    /// The cued layer as it was at each of some rising times.
    pub(super) fn pictures(&self, results: &Results<'_>, times: &[f64]) -> Vec<Picture> {
        let catalog = results.batch.cue_layer().catalog();
        let moment_at = |time: f64| self.energy.partition_point(|&(moment, _)| moment <= time) - 1;
        let mut wanted = times.iter().map(|&time| moment_at(time)).peekable();
        let mut pictures = Vec::with_capacity(times.len());
        let mut moment = 0;
        results.replay(self.cue, |now| {
            while wanted.next_if_eq(&moment).is_some() {
                pictures.push(Picture::of(catalog, &now.neurons()));
            }
            moment += 1;
        });
        pictures
    }
}

/// Up to `most` rising times that divide the visible change of some runs evenly. The last is that
/// of the last change.
pub(super) fn changing_times(films: &[Film], most: usize) -> Vec<f64> {
    let mut changes: Vec<Change> = films.iter().flat_map(|film| film.changes.clone()).collect();
    changes.sort_by(|a, b| a.time.total_cmp(&b.time));
    let total: f64 = changes.iter().map(|change| change.ink).sum();
    let mut times: Vec<f64> = Vec::new();
    let mut so_far = 0.0;
    let mut parts_done = 0.0;
    for change in &changes {
        so_far += change.ink;
        let parts = (so_far / total * most as f64).floor();
        if parts > parts_done || changes.len() <= most {
            times.push(change.time);
            parts_done = parts;
        }
    }
    times.dedup();
    times
}

/// A title, and the overlaps of one run with several patterns or of several runs with one each.
pub(super) fn overlap_curves(results: &Results<'_>, films: &[Film]) -> (&'static str, Vec<Series>) {
    let labels = results.pattern_labels();
    if let [film] = films {
        let series = |(colour, curve): (usize, &OverlapCurve)| {
            Series::new(&labels[curve.pattern], Style::Line, colour, curve.points.clone())
        };
        return (
            "Overlap with stored patterns",
            film.overlaps.iter().enumerate().map(series).collect(),
        );
    }
    let series = |film: &Film| {
        let curve = film.overlaps.first()?;
        let from = &results.ends()[film.cue].cue;
        let to = &labels[curve.pattern];
        let name = if from == to { to.clone() } else { format!("{from} → {to}") };
        Some(Series::new(name, Style::Line, film.cue, curve.points.clone()))
    };
    let title = if results.batch.is_sequence() {
        "Overlap with each cue's own frame"
    } else {
        "Overlap with the pattern nearest each end state"
    };
    (title, films.iter().filter_map(series).collect())
}
