//! Choosing the kind of run for a model and its settings.

use hop_bam::Side;
use hop_core::Network;
use hop_dynamics::continuous::Circuit;

use super::batch::Batch;
use super::circuit::{CircuitRuns, prepare_starts};
use super::cues::{Cues, Labelled};
use super::discrete::DiscreteRuns;
use super::pairs::PairRuns;
use super::result::Recalled;
use super::runs::Runs;
use super::settings::RecallSettings;
use super::softmax::{SoftmaxRuns, prepare_reals};
use crate::error::Result;
use crate::layer::Layer;
use crate::model::Model;

/// About the vectors of `f64` that a running circuit holds: its stages, its state and its units.
const CIRCUIT_VECTORS: usize = 24;

/// The vectors that a real cue takes: its start, its end, and a row in an array of all the ends.
const VECTORS_PER_CUE: usize = 3;

impl Model {
    /// Runs cues in parallel, and says where each ended. [`Model::prepare`] lets you watch or cancel.
    ///
    /// The [crate's front page](crate) has an example.
    ///
    /// # Errors
    /// As for [`Model::prepare`] and [`Batch::run`].
    pub fn recall(&self, cues: impl Into<Cues>, settings: &RecallSettings) -> Result<Recalled> {
        self.prepare(cues, settings)?.run(&hop_core::unobserved)
    }

    /// Checks the settings, and gives the cues their mask, noise and clamp.
    ///
    /// # Errors
    /// [`Error::NoEffect`](crate::Error::NoEffect) for a setting that this model would ignore. Also
    /// if a cue is of the wrong size, kind or scale, or the model cannot run as a circuit.
    pub fn prepare(&self, cues: impl Into<Cues>, settings: &RecallSettings) -> Result<Batch<'_>> {
        self.check()?;
        self.check_recall(settings)?;
        let is_continuous = settings.is_continuous();
        let cues = cues.into();
        let layer = self.layer(settings.side)?;
        match self {
            Self::Memory(memory, _) if is_continuous => {
                continuous(settings.circuit.for_memory(memory)?, layer, cues, settings)
            }
            Self::Network(matrix) if is_continuous => {
                continuous(settings.circuit.for_weights(matrix)?, layer, cues, settings)
            }
            Self::Memory(memory, _) => discrete(memory.network(), layer, cues, settings),
            Self::Network(matrix) => discrete(matrix, layer, cues, settings),
            Self::Softmax(memory, catalog) => {
                let Labelled { labels, cues } = prepare_reals(cues, memory, catalog, settings)?;
                let runs =
                    SoftmaxRuns { memory, cues, clamp: settings.clamp, budget: settings.budget };
                Ok(one_layer(labels, layer, runs))
            }
            Self::Bam(bam, _) => {
                let side = settings.side.unwrap_or(Side::X);
                let answer_layer = self.layer(Some(side.other()))?;
                let Labelled { labels, cues } = cues.prepare_bits(&layer, settings)?;
                let runs = PairRuns {
                    bam,
                    side,
                    cue_coding: layer.catalog().coding,
                    answer_coding: answer_layer.catalog().coding,
                    cues,
                    settings: settings.updates.discrete(settings.budget, settings.seed)?,
                };
                let neurons = bam.pairs().neurons();
                Ok(Batch { labels, neurons, cue_layer: layer, answer_layer, runs: Box::new(runs) })
            }
        }
    }

    /// Refuses settings that this model would ignore, as [`Model::prepare`] does, but with no cues.
    ///
    /// # Errors
    /// [`Error::NoEffect`](crate::Error::NoEffect), which names the setting.
    pub fn check_recall(&self, settings: &RecallSettings) -> Result<()> {
        self.check_side(settings.side)?;
        if !settings.is_continuous() {
            settings.circuit.refuse_all()?;
        }
        settings.updates.check_for(self)
    }

    /// About how many bytes it takes to recall these cues, beyond the model and the cues as given.
    pub fn bytes_to_recall(&self, cues: &Cues, settings: &RecallSettings) -> u64 {
        let layers = self.layers();
        let count = cues.count().unwrap_or(layers[0].count());
        let running = count.min(rayon::current_num_threads());
        let neurons: usize = layers.iter().map(Layer::neurons).sum();
        let bytes_per_neuron = if settings.is_continuous() {
            (VECTORS_PER_CUE * count + CIRCUIT_VECTORS * running) * size_of::<f64>()
        } else if layers[0].is_real() {
            VECTORS_PER_CUE * count * size_of::<f32>()
        } else {
            // A cue takes three bits a neuron (high, known and clamped), and its end one.
            count.div_ceil(2)
        };
        (bytes_per_neuron as u64).saturating_mul(neurons as u64)
    }
}

fn discrete<'a>(
    network: &'a impl Network,
    layer: Layer<'a>,
    cues: Cues,
    settings: &RecallSettings,
) -> Result<Batch<'a>> {
    let Labelled { labels, cues } = cues.prepare_bits(&layer, settings)?;
    let runs = DiscreteRuns {
        network,
        patterns: layer.bits(),
        coding: layer.catalog().coding,
        cues,
        settings: settings.updates.discrete(settings.budget, settings.seed)?,
    };
    Ok(one_layer(labels, layer, runs))
}

fn continuous<'a>(
    circuit: Circuit<'a>,
    layer: Layer<'a>,
    cues: Cues,
    settings: &RecallSettings,
) -> Result<Batch<'a>> {
    let Labelled { labels, cues } = prepare_starts(cues, &layer, circuit.activation(), settings)?;
    let integration = settings.circuit.integration(settings.budget);
    let runs = CircuitRuns { circuit, patterns: layer.bits(), starts: cues, integration };
    Ok(one_layer(labels, layer, runs))
}

fn one_layer<'a>(labels: Vec<String>, layer: Layer<'a>, runs: impl Runs + 'a) -> Batch<'a> {
    let neurons = layer.neurons();
    Batch { labels, neurons, cue_layer: layer.clone(), answer_layer: layer, runs: Box::new(runs) }
}
