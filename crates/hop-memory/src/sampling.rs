//! The attractors of a model of any size, as random starts find them.

use std::collections::HashMap;

use hop_core::{Budget, Cue, Observer, Random, State, check};
use hop_dynamics::Stop;
use hop_dynamics::analysis::{Gauge, Outcome};
use ndarray::Array1;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::{Circumstance, Error, Result, Setting};
use crate::layer::Layer;
use crate::model::Model;
use crate::neurons::Neurons;
use crate::recall::{Batch, Cues, Recall, RecallSettings};
use crate::stages::stage;
use crate::updates::Updates;

/// The neurons of all the starts that are held at a time.
const NEURONS_TOGETHER: usize = 1 << 24;

/// The default number of starts, which finds every attractor with a share of 1%.
const DEFAULT_STARTS: usize = 1000;

/// A sequence gets this many steps to find its way, beyond the two turns that show its cycle.
const SEQUENCE_LEAD_IN: u64 = 100;

/// Blends count as one if their energies agree to this many digits. They rest only to about six.
const BLEND_DIGITS: usize = 4;

/// How to sample attractors.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SampleSettings {
    /// The number of random starts; 1000 by default. A BAM's are in its X layer.
    pub starts: usize,
    /// How neurons are updated.
    pub updates: Updates,
    /// The seed of the starts and of the updates.
    pub seed: u64,
}

impl Default for SampleSettings {
    fn default() -> Self {
        Self { starts: DEFAULT_STARTS, updates: Updates::default(), seed: 0 }
    }
}

/// The attractors that some random starts reached.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SampledStates {
    /// The number of starts.
    pub starts: usize,
    /// How many of them reached neither a fixed point nor a cycle.
    pub unsettled: usize,
    /// The attractors, with the most often reached first.
    pub attractors: Vec<SampledAttractor>,
}

/// An attractor, and how often it was reached.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SampledAttractor {
    /// The number of starts that reached it.
    pub count: usize,
    /// The result of the first of them.
    pub end: Recall,
}

/// What tells attractors apart.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    /// A fixed point, or the lowest state of a cycle.
    Bits(Vec<u64>),
    Pattern(usize),
    /// The energy of a blend of real patterns, and the heaviest of them if it stands out.
    Blend(String, Option<usize>),
}

impl Model {
    /// Runs random starts to their ends, and counts the attractors that they reach.
    ///
    /// ```
    /// use hop_memory::{Model, Patterns, Random, Rule, SampleSettings, unobserved};
    ///
    /// let pattern = Patterns::random(1, 101, &mut Random::new(0))?;
    /// let model = Model::store(pattern, &Rule::Hebb.into(), &unobserved)?.model;
    /// let sample = model.sample_states(&SampleSettings::default(), &unobserved)?;
    /// assert_eq!(sample.attractors.len(), 2);
    /// # Ok::<(), hop_memory::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no starts, or the updates are not those of threshold or softmax neurons at zero
    /// temperature. Also as for [`Model::prepare`] and [`Batch::run`].
    pub fn sample_states(
        &self,
        settings: &SampleSettings,
        observer: Observer<'_>,
    ) -> Result<SampledStates> {
        check::at_least_one("start", settings.starts)?;
        Circumstance::Thermal.refuse(Setting::Named("sample"), settings.updates.is_thermal())?;
        let mut recall = RecallSettings { updates: settings.updates, ..RecallSettings::default() };
        if recall.is_continuous() {
            return Err(Error::invalid("attractors are sampled with discrete updates"));
        }
        let layer = self.layer(None)?;
        if self.is_sequence() {
            recall.budget = Budget::Steps(SEQUENCE_LEAD_IN + 2 * layer.count() as u64);
        }

        let mut sample =
            SampledStates { starts: settings.starts, unsettled: 0, attractors: Vec::new() };
        let mut places: HashMap<Identity, usize> = HashMap::new();
        let together = NEURONS_TOGETHER.div_ceil(layer.neurons());
        let rounds = settings.starts.div_ceil(together);
        let mut random = Random::new(settings.seed);
        for round in 0..rounds {
            let count = together.min(settings.starts - round * together);
            recall.seed = random.bits();
            let batch = self.prepare(self.random_starts(count, &mut random), &recall)?;
            let ends = batch.run(&stage(observer, round, rounds))?.results;
            let identify = |(index, end)| identity(&batch, index, end);
            let identities =
                ends.par_iter().enumerate().map(identify).collect::<Result<Vec<_>>>()?;
            for (end, identity) in ends.into_iter().zip(identities) {
                let Some(identity) = identity else {
                    sample.unsettled += 1;
                    continue;
                };
                let place = *places.entry(identity).or_insert(sample.attractors.len());
                match sample.attractors.get_mut(place) {
                    Some(attractor) => attractor.count += 1,
                    None => sample.attractors.push(SampledAttractor { count: 1, end }),
                }
            }
        }
        sample.attractors.sort_by_key(|attractor| std::cmp::Reverse(attractor.count));
        Ok(sample)
    }

    /// About how many bytes [`Model::sample_states`] takes, if every start finds a new attractor.
    pub fn bytes_to_sample_states(&self, starts: usize) -> u64 {
        let bytes_of = |layer: &Layer<'_>| {
            if layer.is_real() { layer.neurons() * size_of::<f32>() } else { layer.neurons() / 4 }
        };
        let each =
            size_of::<SampledAttractor>() + self.layers().iter().map(bytes_of).sum::<usize>();
        (starts as u64).saturating_mul(each as u64)
    }

    /// Real starts are uniform over the stored range, and sparse ones as active as the patterns.
    fn random_starts(&self, count: usize, random: &mut Random) -> Cues {
        let neurons = self.layers()[0].neurons();
        if let Self::Softmax(memory, _) = self {
            let (low, high) = memory.range();
            let width = f64::from(high) - f64::from(low);
            let start = |_| {
                Array1::from_shape_simple_fn(neurons, || f64::from(low) + width * random.unit())
            };
            return Cues::Values((0..count).map(start).collect::<Vec<_>>().into());
        }
        let gauge = if let Self::Memory(memory, _) = self { Some(Gauge::of(memory)) } else { None };
        let start = |_| match gauge {
            Some(gauge) => Cue::from(gauge.random_state(random)),
            None => Cue::from(State::random(neurons, random)),
        };
        Cues::Bits((0..count).map(start).collect::<Vec<_>>().into())
    }
}

fn identity(batch: &Batch<'_>, index: usize, end: &Recall) -> Result<Option<Identity>> {
    let words =
        |neurons: &Neurons| neurons.bits().map_or(Vec::new(), |state| state.words().to_vec());
    Ok(match (end.stop, &end.state) {
        (Stop::Cycle, _) => {
            let states = batch.steps(index)?;
            let period = end.period.expect("a cycle has a period") as usize;
            states.iter().rev().take(period).map(words).min().map(Identity::Bits)
        }
        (Stop::FixedPoint, Neurons::Reals { .. }) if end.outcome == Some(Outcome::Stored) => {
            end.nearest.map(Identity::Pattern)
        }
        (Stop::FixedPoint, Neurons::Reals { .. }) => {
            let heaviest = end.nearest.filter(|_| end.outcome == Some(Outcome::Near));
            Some(Identity::Blend(format!("{:.*e}", BLEND_DIGITS - 1, end.energy), heaviest))
        }
        (Stop::FixedPoint, state) => {
            Some(Identity::Bits(end.cued_state.iter().chain([state]).flat_map(words).collect()))
        }
        _ => None,
    })
}
