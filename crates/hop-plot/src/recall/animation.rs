//! A recall as it happens.

use std::time::Duration;

use super::circuit_figure::eventful_times;
use super::record::{Film, changing_times, films, overlap_curves};
use super::results::Results;
use crate::plot::{Chart, Figure, Gallery, Series, Style};

/// The most frames of a recall, and of a sequence, which gets one for each step.
const MOST_FRAMES: usize = 30;
const MOST_STEPS: u64 = 120;

/// A recall plays for about this long, however few its frames.
const PLAYING_TIME: Duration = Duration::from_secs(3);

/// The shortest and the longest time of a frame.
const FRAME_TIMES: [Duration; 2] = [Duration::from_millis(100), Duration::from_millis(600)];

// The heights of a single picture with its chart, and of a chart below a row of pictures.
const SINGLE_HEIGHT: u32 = 440;
const CHART_HEIGHT: u32 = 300;

/// The first runs as a GIF: their states, beside their overlaps as those grow.
///
/// A recall's frames are spread evenly over what changes. A sequence shows up to 120 steps.
pub fn animation(results: &Results<'_>) -> Figure {
    let films = films(results);
    let axis = eventful_times(results, films.len());
    let mut times = vec![0.0];
    if results.batch.is_sequence() {
        times.extend((1..=results.ends()[0].sweeps.min(MOST_STEPS)).map(|step| step as f64));
    } else {
        times.extend(changing_times(&films, MOST_FRAMES));
    }
    let pictures: Vec<_> = films.iter().map(|film| film.pictures(results, &times)).collect();
    // A BAM's pictures are of the cued layer, so the answer gets a frame of its own.
    if results.ends().iter().any(|end| end.cued_state.is_some()) {
        times.push(f64::INFINITY);
    }

    let mut frames = Vec::new();
    for (frame, &time) in times.iter().enumerate() {
        let is_last = frame + 1 == times.len() && !results.batch.is_sequence();
        let still = |cue: usize| match (frame, is_last) {
            (_, true) => {
                (format!("→ {}", results.caption(&results.ends()[cue])), results.end_picture(cue))
            }
            (0, _) => (format!("cue: {}", results.ends()[cue].cue), pictures[cue][0].clone()),
            _ => (results.moment(time), pictures[cue][frame].clone()),
        };
        let figure = Figure::default().below(Gallery((0..films.len()).map(still).collect()));
        let chart = Chart { ranges: [axis.clone(), None], ..whole_chart(results, &films) };
        let chart = chart.until(if is_last { f64::INFINITY } else { time });
        frames.push(match films.len() {
            1 => figure.beside(chart).tall(SINGLE_HEIGHT),
            _ => figure.below(chart).tall(CHART_HEIGHT),
        });
    }
    let frame_time = (PLAYING_TIME / frames.len() as u32).clamp(FRAME_TIMES[0], FRAME_TIMES[1]);
    Figure::animation(frames, frame_time)
}

/// The overlaps, or the energy if there are no patterns.
fn whole_chart(results: &Results<'_>, films: &[Film]) -> Chart {
    let (title, overlaps) = overlap_curves(results, films);
    if overlaps.is_empty() {
        let energy = |film: &Film| Series::new("", Style::Line, film.cue, film.energy.clone());
        Chart::new("Energy", [results.clock(), "energy"], films.iter().map(energy))
    } else {
        Chart::new(title, [results.clock(), "overlap"], overlaps)
    }
}
