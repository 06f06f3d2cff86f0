//! The panels that only the continuous circuit has: its outputs, and its paths over the energy.

use std::ops::Range;

use hop_memory::{Circuit, Frame};
use ndarray::{Array2, array};

use super::results::Results;
use crate::plot::{Chart, Figure, Heat, Scale, Series, Style};

/// The most neurons, and the most paths, whose curves leave a chart readable.
const PLOTTED_NEURONS: usize = 40;
const PLOTTED_PATHS: usize = 64;

/// The most neurons that fit in the legend.
const NAMED_NEURONS: usize = 10;

/// The samples on a side of the energy map, about one for two pixels.
const MAP_SIDE: usize = 300;

/// The percentile at which the map's energy is cut. The walls at the rails would take all its bands.
const MAP_PERCENTILE: usize = 90;

/// The least distance of an output from its end that shows in a chart.
const VISIBLE_DISTANCE: f64 = 0.005;

/// The time axis is this many times as long as the visible movement, so that the rest shows too.
const TIME_MARGIN: f64 = 1.5;

/// Adds the circuit's panels, if a circuit ran.
pub(super) fn add_panels(figure: Figure, results: &Results<'_>) -> Figure {
    let Some(circuit) = results.batch.circuit() else { return figure };
    let figure = figure.below(outputs_chart(results, circuit.neurons()));
    if circuit.neurons() == 2 { figure.beside(phase_portrait(results, circuit)) } else { figure }
}

/// The times worth plotting for the first cues. A circuit comes to rest long after it seems to.
pub(super) fn eventful_times(results: &Results<'_>, cues: usize) -> Option<Range<f64>> {
    results.batch.circuit()?;
    let mut until = 0.0_f64;
    for (cue, end) in results.ends().iter().enumerate().take(cues) {
        let end_outputs = end.state.to_array();
        let mut last_moving = 0.0;
        results.replay(cue, |now| {
            if (now.values() - &end_outputs).iter().any(|away| away.abs() > VISIBLE_DISTANCE) {
                last_moving = now.time();
            }
        });
        let end_time = end.time.expect("a circuit's run has a time");
        until = until.max(end_time.min(TIME_MARGIN * last_moving));
    }
    (until > 0.0).then_some(0.0..until)
}

fn outputs_chart(results: &Results<'_>, neurons: usize) -> Chart {
    let step = neurons.div_ceil(PLOTTED_NEURONS);
    let new_line = |line: usize| {
        let name =
            if neurons <= NAMED_NEURONS { format!("neuron {}", line + 1) } else { String::new() };
        Series::new(name, Style::Line, line, [])
    };
    let mut lines: Vec<Series> = (0..neurons.div_ceil(step)).map(new_line).collect();
    results.replay(0, |now| {
        for (line, output) in lines.iter_mut().zip(now.values().into_iter().step_by(step)) {
            line.points.push((now.time(), output));
        }
    });
    let chart = Chart::new("Outputs for the first cue", ["time", "V"], lines);
    Chart { ranges: [eventful_times(results, 1), None], ..chart }
}

fn phase_portrait(results: &Results<'_>, circuit: &Circuit<'_>) -> Chart {
    let point = |now: &Frame<'_>| {
        let outputs = now.values();
        (outputs[0], outputs[1])
    };
    let path = |cue| Series::new("", Style::Line, cue, results.replay(cue, point));
    let mut series: Vec<Series> = (0..results.ends().len().min(PLOTTED_PATHS)).map(path).collect();
    let ends = results.recalled.states::<f64>();
    series.push(Series::new("", Style::Dots, 1, ends.outer_iter().map(|end| (end[0], end[1]))));

    let end_time = results.ends()[0].time.expect("a circuit's run has a time");
    let outputs = circuit.activation().floor()..1.0;
    Chart {
        ranges: [Some(outputs.clone()), Some(outputs)],
        heat: Some(Heat::new(energy_map(circuit, end_time).view(), Scale::Contours)),
        square: true,
        ..Chart::new("Paths over the energy", ["output 1", "output 2"], series)
    }
}

/// The energy of two neurons at the gain of this time. The first output rises to the right.
fn energy_map(circuit: &Circuit<'_>, time: f64) -> Array2<f64> {
    let output = |place: usize| {
        circuit.activation().at_bipolar((2 * place + 1) as f64 / MAP_SIDE as f64 - 1.0)
    };
    let map = Array2::from_shape_fn((MAP_SIDE, MAP_SIDE), |(row, column)| {
        let outputs = array![output(column), output(MAP_SIDE - 1 - row)];
        circuit.energy_of(outputs.view(), time).expect("the outputs are within their range")
    });
    let mut energies: Vec<f64> = map.iter().copied().collect();
    let (_, &mut highest, _) =
        energies.select_nth_unstable_by(map.len() * MAP_PERCENTILE / 100, f64::total_cmp);
    map.mapv(|energy| energy.min(highest))
}
