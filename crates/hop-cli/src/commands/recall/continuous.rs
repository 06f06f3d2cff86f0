//! Recall by the continuous circuit.

use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hop_core::Coding;
use hop_dynamics::continuous::{
    Activation, Circuit, Integration, Integrator, Moment, Settled, Start,
};
use hop_io::patterns::{Form, files, is_image, write_reals};
use ndarray::{Array1, Array2, ArrayView1, Axis, array};

use super::cues::is_bit;
use super::{CueArgs, Frame, Results, Row, Run, Source, Subject, Values};
use crate::args::named;
use crate::commands::network::per_neuron;
use crate::picture::Picture;
use crate::plot::{Chart, Figure, Heat, Scale, Series, Style};
use crate::session::{Session, refuse_flags, timed};

/// The most neurons and paths that the plot follows, and the samples on a side of the energy map.
const PLOTTED_NEURONS: usize = 40;
const PLOTTED_PATHS: usize = 64;
const MAP_SIDE: usize = 300;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "With --update ode")]
pub struct CircuitArgs {
    /// The gain [default: 1, or for a stored memory one that recalls it]
    #[arg(long, value_name = "L")]
    pub gain: Option<f64>,
    /// The amplifiers' curve [default: tanh, or logistic for a binary network]
    #[arg(long, value_parser = named::<Activation>(&["tanh", "logistic", "atan"]))]
    pub activation: Option<Activation>,
    /// Raise the gain to this over --ramp
    #[arg(long, value_name = "L")]
    pub final_gain: Option<f64>,
    /// The time that the gain takes to rise [default: 10]
    #[arg(long, value_name = "TIME", requires = "final_gain")]
    pub ramp: Option<f64>,
    /// Each neuron's R, or one for all [default: 1]
    #[arg(long, value_name = "LIST|FILE")]
    pub resistance: Option<PathBuf>,
    /// Each neuron's C, or one for all [default: 1]
    #[arg(long, value_name = "LIST|FILE")]
    pub capacitance: Option<PathBuf>,
    /// Stop at this time [default: 1000 RC]
    #[arg(long, value_name = "TIME")]
    pub until: Option<f64>,
    /// The integrator's relative tolerance [default: 1e-6]
    #[arg(long, value_name = "X")]
    pub tolerance: Option<f64>,
}

impl CircuitArgs {
    pub(super) fn refuse(&self) -> Result<()> {
        let flags = [
            ("--gain", self.gain.is_some()),
            ("--activation", self.activation.is_some()),
            ("--final-gain", self.final_gain.is_some()),
            ("--resistance", self.resistance.is_some()),
            ("--capacitance", self.capacitance.is_some()),
            ("--until", self.until.is_some()),
            ("--tolerance", self.tolerance.is_some()),
        ];
        refuse_flags(&flags, "without --update ode")
    }

    fn circuit<'a>(&self, subject: Subject<'a>, session: &Session) -> Result<Circuit<'a>> {
        let natural = if subject.network.coding() == Coding::Binary {
            Activation::Logistic
        } else {
            Activation::Tanh
        };
        let activation = self.activation.unwrap_or(natural);
        let mut circuit = match subject.memory {
            Some(memory) => Circuit::for_memory(memory, activation).context("--update ode")?,
            None => Circuit::new(subject.network.pairwise()?, activation),
        };
        let values = |source| per_neuron(source, subject.network.neurons(), session.memory_limit());
        if let Some(gain) = self.gain {
            circuit = circuit.with_gain(gain)?;
        }
        if let Some(last) = self.final_gain {
            circuit = circuit.with_gain_ramp(last, self.ramp.unwrap_or(10.0))?;
        }
        if let Some(source) = &self.resistance {
            circuit = circuit.with_resistance(values(source)?.view())?;
        }
        if let Some(source) = &self.capacitance {
            circuit = circuit.with_capacitance(values(source)?.view())?;
        }
        Ok(circuit)
    }
}

pub struct Continuous<'a> {
    subject: Subject<'a>,
    circuit: Circuit<'a>,
    integration: Integration,
    starts: Vec<Start>,
    ends: Vec<Settled>,
}

/// Cues of bits start halfway to their rails; any other cue holds the outputs themselves, as
/// does a list such as `0,0` that is typed for a network given by hand.
fn starts(
    subject: Subject<'_>,
    source: Source<'_>,
    args: &CueArgs,
    activation: Activation,
    session: &Session,
) -> Result<Vec<(String, Start)>> {
    let (catalog, neurons) = (subject.catalog, subject.network.neurons());
    let may_be_real = match source {
        Source::Files(paths) => {
            catalog.threshold.is_none()
                && catalog.form != Form::Words
                && !files(paths)?.iter().any(|path| is_image(path))
        }
        other => matches!(other, Source::Typed(_)),
    };
    let reals =
        if may_be_real { CueArgs::reals(source, catalog, neurons, session)? } else { Vec::new() };
    let typed_outputs = matches!(source, Source::Typed(text) if text.contains([',', ' ']))
        && subject.memory.is_none()
        && args.noise.is_none()
        && args.mask.is_none();
    if !typed_outputs && reals.iter().all(|(_, values)| values.iter().all(is_bit)) {
        return Ok(subject
            .cues(source, args, session)?
            .into_iter()
            .map(|(label, cue)| (label, Start::from_cue(&cue, activation)))
            .collect());
    }
    refuse_flags(
        &[("--noise", args.noise.is_some()), ("--mask", args.mask.is_some())],
        "on real-valued cues",
    )?;
    let start = |values: Array1<f32>| Start {
        clamped: args.clamp.then(|| values.iter().map(|value| !value.is_nan()).collect()),
        outputs: values
            .mapv(|value| if value.is_nan() { activation.at_bipolar(0.0) } else { value.into() }),
    };
    Ok(reals.into_iter().map(|(label, values)| (label, start(values))).collect())
}

impl<'a> Continuous<'a> {
    pub fn run(
        subject: Subject<'a>,
        source: Source<'_>,
        cues: &CueArgs,
        args: &CircuitArgs,
        steps: Option<u64>,
        session: &Session,
    ) -> Result<Results<Self>> {
        let circuit = args.circuit(subject, session)?;
        let starts = starts(subject, source, cues, circuit.activation(), session)?;
        let running = 20 * rayon::current_num_threads().min(starts.len());
        session
            .memory_limit()
            .allow("the circuit", (8 * circuit.neurons() * (running + 2 * starts.len())) as u64)?;
        let usual = Integration::default();
        let integrator =
            args.tolerance.map_or(usual.integrator, |tolerance| Integrator::Adaptive { tolerance });
        Self::settle(
            subject,
            circuit,
            starts,
            Integration { integrator, time: args.until, steps, ..usual },
        )
    }

    pub fn settle(
        subject: Subject<'a>,
        circuit: Circuit<'a>,
        starts: Vec<(String, Start)>,
        integration: Integration,
    ) -> Result<Results<Self>> {
        let (labels, starts): (Vec<_>, Vec<_>) = starts.into_iter().unzip();
        let (ends, seconds) = timed(|| circuit.settle_batch(&starts, &integration))?;
        let row = |(label, end): (&String, &Settled)| {
            subject.describe(
                Row { time: Some(end.time), ..Row::new(label, end.stop, end.energy, end.steps) },
                &end.state,
            )
        };
        let rows = labels.iter().zip(&ends).map(row).collect::<Result<_>>()?;
        Ok(Results::new(Self { subject, circuit, integration, starts, ends }, rows, seconds))
    }

    fn picture(&self, outputs: ArrayView1<'_, f64>) -> Picture {
        if self.form() == Form::Words {
            return Picture::of_spins(
                Form::Words,
                &self.circuit.activation().state_of(outputs).into(),
            );
        }
        Picture::new(self.form(), outputs.len(), |neuron| {
            (self.circuit.activation().to_bipolar(outputs[neuron]) as f32 + 1.0) / 2.0
        })
    }

    /// Something from each moment of a cue's run.
    fn follow<T>(&self, cue: usize, mut take: impl FnMut(&Moment<'_>) -> T) -> Result<Vec<T>> {
        let mut taken = Vec::new();
        self.circuit.settle_observed(&self.starts[cue], &self.integration, |now| {
            taken.push(take(now));
            ControlFlow::Continue(())
        })?;
        Ok(taken)
    }

    fn phase_portrait(&self) -> Result<Chart> {
        let activation = self.circuit.activation();
        let output =
            |place: usize| activation.at_bipolar((2 * place + 1) as f64 / MAP_SIDE as f64 - 1.0);
        let energy = |(row, column)| {
            self.circuit.energy_of(
                array![output(column), output(MAP_SIDE - 1 - row)].view(),
                self.ends[0].time,
            )
        };
        let map =
            Array2::from_shape_fn((MAP_SIDE, MAP_SIDE), |place| energy(place).unwrap_or(f64::NAN));
        // The walls rise steeply at the rails, and would take all the bands.
        let mut sorted: Vec<f64> = map.iter().copied().collect();
        let (_, &mut rim, _) = sorted.select_nth_unstable_by(map.len() * 9 / 10, f64::total_cmp);
        let mut series = Vec::new();
        for cue in 0..self.starts.len().min(PLOTTED_PATHS) {
            series.push(Series::new(
                "",
                Style::Line,
                cue,
                self.follow(cue, |now| (now.outputs()[0], now.outputs()[1]))?,
            ));
        }
        series.push(Series::new(
            "",
            Style::Dots,
            1,
            self.ends.iter().map(|end| (end.outputs[0], end.outputs[1])),
        ));
        Ok(Chart {
            ranges: [(); 2].map(|()| Some(activation.floor()..1.0)),
            heat: Some(Heat::new(map.mapv(|energy| energy.min(rim)).view(), Scale::Contours)),
            square: true,
            ..Chart::new("Paths over the energy", ["output 1", "output 2"], series)
        })
    }
}

impl Run for Continuous<'_> {
    fn form(&self) -> Form {
        self.subject.catalog.form
    }

    fn labels(&self) -> &[String] {
        &self.subject.catalog.labels
    }

    fn pictures(&self, cue: usize) -> [Picture; 2] {
        [&self.starts[cue].outputs, &self.ends[cue].outputs]
            .map(|outputs| self.picture(outputs.view()))
    }

    fn values(&self, cue: usize) -> Values {
        Values::Outputs {
            state: self.ends[cue].state.to_array(self.subject.catalog.coding).to_vec(),
            outputs: self.ends[cue].outputs.to_vec(),
        }
    }

    fn write(&self, path: &Path, labels: &[String]) -> Result<()> {
        let rows = ndarray::stack(
            Axis(0),
            &self.ends.iter().map(|end| end.outputs.view()).collect::<Vec<_>>(),
        )?;
        Ok(write_reals(
            path,
            labels,
            rows.view(),
            self.form(),
            (1.0, self.circuit.activation().floor()),
        )?)
    }

    fn replay(&self, cue: usize, watch: &mut dyn FnMut(Frame<'_>)) -> Result<()> {
        let show = |now: &Moment<'_>| {
            let overlaps =
                self.subject.overlaps(&self.circuit.activation().state_of(now.outputs()).into());
            watch(Frame {
                time: now.time(),
                is_step: true,
                energy: now.energy(),
                overlaps,
                values: &|| now.outputs().to_vec(),
                picture: &|| self.picture(now.outputs()),
            });
        };
        self.follow(cue, show).map(drop)
    }

    fn clock(&self) -> &'static str {
        "time"
    }

    /// Coming to rest takes many time constants in which nothing can be seen to move.
    fn eventful(&self, cues: usize) -> Result<Option<Range<f64>>> {
        let mut until = 0.0_f64;
        for (cue, end) in self.ends.iter().enumerate().take(cues) {
            let is_away = |now: &Moment<'_>| {
                now.outputs().iter().zip(&end.outputs).any(|(now, end)| (now - end).abs() > 0.005)
            };
            let moving = self.follow(cue, |now| is_away(now).then(|| now.time()))?;
            until = until.max(
                moving.into_iter().flatten().last().map_or(0.0, |time| end.time.min(1.5 * time)),
            );
        }
        Ok((until > 0.0).then_some(0.0..until))
    }

    fn decorate(&self, figure: Figure) -> Result<Figure> {
        let step = self.circuit.neurons().div_ceil(PLOTTED_NEURONS);
        let moments = self.follow(0, |now| {
            (now.time(), now.outputs().iter().step_by(step).copied().collect::<Vec<_>>())
        })?;
        let line = |neuron: usize| {
            Series::new(
                if self.circuit.neurons() <= 10 {
                    format!("neuron {}", neuron + 1)
                } else {
                    String::new()
                },
                Style::Line,
                neuron,
                moments.iter().map(|(time, outputs)| (*time, outputs[neuron])),
            )
        };
        let chart = Chart::new(
            "Outputs for the first cue",
            ["time", "V"],
            (0..self.circuit.neurons().div_ceil(step)).map(line),
        );
        let figure = figure.below(Chart { ranges: [self.eventful(1)?, None], ..chart });
        Ok(if self.circuit.neurons() == 2 { figure.beside(self.phase_portrait()?) } else { figure })
    }
}
