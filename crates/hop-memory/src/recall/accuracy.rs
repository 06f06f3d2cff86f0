//! Recall as classification.

use std::collections::HashSet;

use hop_core::State;
use ndarray::Array1;

use super::cues::Cues;
use super::result::Recall;
use super::settings::RecallSettings;
use crate::error::Result;
use crate::layer::Layer;
use crate::neurons::Neurons;

/// What the cues say that the right answers are.
pub(super) enum Answers {
    /// They do not say.
    Unknown,
    /// Their labels may be those of stored patterns.
    Labels,
    /// These neurons were hidden, and for each cue the listed ones among them were high.
    Hidden { neurons: Vec<usize>, high: Vec<State> },
}

impl Answers {
    /// Takes the labels from under the mask of clamped cues, if each has one there.
    pub(super) fn of(cues: &Cues, layer: &Layer<'_>, settings: &RecallSettings) -> Result<Self> {
        let Some(mask) = settings.mask.as_ref().filter(|_| settings.clamp) else {
            return Ok(Self::Labels);
        };
        let neurons: Vec<usize> = mask.ones().collect();
        let given: Vec<Array1<f64>> = match cues {
            Cues::Values(values) if layer.is_real() => values.cues.clone(),
            Cues::Reals(reals) => reals.cues.iter().map(|cue| cue.mapv(f64::from)).collect(),
            Cues::Stored if layer.is_real() => {
                (0..).map_while(|index| layer.pattern(index)).map(|row| row.to_array()).collect()
            }
            _ if layer.is_real() || cues.are_real() => return Ok(Self::Labels),
            _ => {
                let coding = layer.catalog().coding;
                let bits = cues.clone().into_bits(layer)?.cues;
                bits.iter().map(|cue| Neurons::of_spins(cue.spins(), coding).to_array()).collect()
            }
        };
        let label_of = |values: &Array1<f64>| {
            let hidden =
                neurons.iter().map(|&neuron| values.get(neuron).filter(|value| !value.is_nan()));
            let hidden: Vec<f64> = hidden.map(|value| value.copied()).collect::<Option<_>>()?;
            let high = highest(&hidden, layer.is_real());
            let levels: HashSet<u64> = hidden.iter().map(|value| (value + 0.0).to_bits()).collect();
            let is_one_hot = high.count_ones() == 1 && levels.len() == 2;
            (if layer.is_real() { is_one_hot } else { high.any() }).then_some(high)
        };
        Ok(match given.iter().map(label_of).collect() {
            Some(high) => Self::Hidden { neurons, high },
            None => Self::Labels,
        })
    }

    /// The share of the results that are right, given the labels of the stored patterns.
    pub(super) fn accuracy(&self, results: &[Recall], labels: &[String]) -> Option<f64> {
        let right = match self {
            Self::Unknown => return None,
            Self::Labels => {
                // Most cues have no pattern's label, which the first shows without hashing them all.
                if !labels.contains(&results.first()?.cue) {
                    return None;
                }
                let known: HashSet<&String> = labels.iter().collect();
                if !results.iter().all(|result| known.contains(&result.cue)) {
                    return None;
                }
                let is_right = |result: &&Recall| {
                    let is_inverse = result.overlap.is_some_and(|overlap| overlap < 0.0);
                    !is_inverse
                        && result.nearest.is_some_and(|nearest| labels[nearest] == result.cue)
                };
                results.iter().filter(is_right).count()
            }
            Self::Hidden { neurons, high } => {
                let recalled = |result: &Recall| match result.state.bits() {
                    Some(state) => neurons.iter().map(|&neuron| state.get(neuron)).collect(),
                    None => {
                        let values = result.state.to_array();
                        highest(&Vec::from_iter(neurons.iter().map(|&neuron| values[neuron])), true)
                    }
                };
                results.iter().zip(high).filter(|&(result, high)| recalled(result) == *high).count()
            }
        };
        (!results.is_empty()).then(|| right as f64 / results.len() as f64)
    }
}

/// Which values are the largest, or for bits which are high.
fn highest(values: &[f64], are_real: bool) -> State {
    let top = if are_real { values.iter().copied().fold(f64::MIN, f64::max) } else { 1.0 };
    State::from_slice(values, |value| value == top)
}
