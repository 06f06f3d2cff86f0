//! Choosing the kind of run for a model and its settings.

use std::borrow::Cow;

use hop_bam::{Bam, Side};
use hop_core::{Budget, Cue, Memory, Network, check};
use hop_dynamics::analysis::{Gauge, NEAR};
use hop_dynamics::continuous::Circuit;
use hop_dynamics::{Settings, Update};
use rayon::prelude::*;

use super::accuracy::Answers;
use super::batch::Batch;
use super::circuit::{CircuitRuns, prepare_starts};
use super::cues::{Cues, Labelled};
use super::discrete::DiscreteRuns;
use super::judge::Judge;
use super::pairs::PairRuns;
use super::result::Recalled;
use super::runs::Runs;
use super::settings::RecallSettings;
use super::softmax::{SoftmaxRuns, prepare_reals};
use crate::caveat::Caveat;
use crate::error::{Circumstance, Error, Result};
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
        let has_idle_fill = settings.fill.is_some() && settings.mask.is_none();
        Circumstance::Without("mask").refuse_named(&[("fill", has_idle_fill)])?;
        let cues = cues.into();
        let layer = self.layer(settings.side)?;
        let caveats = self.caveats(&cues, &layer, settings);
        let answers = if self.is_sequence() || self.has_sides() {
            Answers::Unknown
        } else {
            Answers::of(&cues, &layer, settings)?
        };
        let batch = match self {
            Self::Memory(memory, _) if settings.is_continuous() => {
                let judge = Judge::new(Gauge::of(memory), memory.rule(), settings)?;
                continuous(
                    settings.circuit.for_memory(memory)?,
                    Some(judge),
                    layer,
                    cues,
                    settings,
                )?
            }
            Self::Network(matrix) if settings.is_continuous() => {
                continuous(settings.circuit.for_weights(matrix)?, None, layer, cues, settings)?
            }
            Self::Memory(memory, _) => stored(memory, layer, cues, settings)?,
            Self::Network(matrix) => discrete(Cow::Borrowed(matrix), None, layer, cues, settings)?,
            Self::Softmax(memory, catalog) => {
                let Labelled { labels, cues } = prepare_reals(cues, memory, catalog, settings)?;
                let runs = SoftmaxRuns {
                    memory: settings.scoring.of_reals(memory, catalog)?,
                    top: settings.top,
                    near: settings.near.unwrap_or(NEAR),
                    cues,
                    clamp: settings.clamp,
                    budget: settings.budget,
                };
                one_layer(labels, layer, runs)
            }
            Self::Bam(bam, _) => {
                let cues = cues.prepare_bits(&layer, None, settings)?;
                return Ok(Batch { caveats, ..self.pairs(bam, cues, settings)? });
            }
        };
        Ok(Batch { answers, caveats, is_sequence: self.is_sequence(), ..batch })
    }

    fn caveats(&self, cues: &Cues, layer: &Layer<'_>, settings: &RecallSettings) -> Vec<Caveat> {
        let idle_noise = settings.noise.filter(|&share| self.is_idle_noise(share, layer));
        let mut caveats = Vec::from_iter(idle_noise.map(Caveat::IdleNoise));
        // In a BAM, the other layer is still free.
        let may_clamp_all = settings.clamp && settings.mask.is_none() && !self.has_sides();
        if may_clamp_all && !cues.has_unknown(layer) {
            caveats.push(Caveat::AllClamped);
        }
        if let Cues::Values(values) = cues
            && layer.takes_zero_as_low(values.cues.iter().flatten().copied())
        {
            caveats.push(Caveat::ZeroAsLow);
        }
        caveats
    }

    /// [`Model::prepare`] for a BAM that is cued on both layers, with as many cues for each.
    ///
    /// The layer of which less is known is updated first, and is the results' `state`. The mask is
    /// for X; noise and clamp apply to both.
    ///
    /// ```
    /// use hop_memory::{Collection, Cues, Model, Pairing, unobserved};
    ///
    /// let english = Collection::from_words(["cat", "cow"])?;
    /// let french = Collection::from_words(["chat", "vache"])?;
    /// let stored = Model::store_pairs(english, french, &Pairing::ByPosition, &Default::default(), &unobserved)?;
    /// let batch = stored.model.prepare_both(Cues::Word("c".into()), Cues::Word("v".into()), &Default::default())?;
    /// assert_eq!(batch.run(&unobserved)?.results[0].word.as_deref(), Some("vache"));
    /// # Ok::<(), hop_memory::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the model has one layer or the settings name a side, and as for [`Model::prepare`].
    pub fn prepare_both(
        &self,
        x: impl Into<Cues>,
        y: impl Into<Cues>,
        settings: &RecallSettings,
    ) -> Result<Batch<'_>> {
        self.check()?;
        self.check_recall(settings)?;
        let (Self::Bam(bam, _), None) = (self, settings.side) else {
            return Err(Error::invalid("cues for both layers need a BAM, and no side"));
        };
        let x = x.into().prepare_bits(&self.layer(Some(Side::X))?, None, settings)?;
        // The other seed keeps the two layers from having their noise in the same places.
        let for_y = RecallSettings { mask: None, seed: !settings.seed, ..settings.clone() };
        let y = y.into().prepare_bits(&self.layer(Some(Side::Y))?, None, &for_y)?;
        check::size("cues for Y", x.cues.len(), y.cues.len())?;

        let known_share = |cues: &[Cue]| -> f64 {
            cues.iter()
                .map(|cue| cue.spins().known().count_ones() as f64 / cue.neurons() as f64)
                .sum()
        };
        let side = if known_share(&x.cues) >= known_share(&y.cues) { Side::X } else { Side::Y };
        let cues = x.cues.iter().zip(&y.cues).map(|(x, y)| x.join(y)).collect();
        let cues = Labelled { labels: side.pick(x.labels, y.labels), cues };
        self.pairs(bam, cues, &RecallSettings { side: Some(side), ..settings.clone() })
    }

    fn pairs<'a>(
        &'a self,
        bam: &'a Bam,
        Labelled { labels, cues }: Labelled<Cue>,
        settings: &RecallSettings,
    ) -> Result<Batch<'a>> {
        let side = settings.side.unwrap_or(Side::X);
        let cue_layer = self.layer(Some(side))?;
        let answer_layer = self.layer(Some(side.other()))?;
        let mut judge = Judge::new(Gauge::new(bam.pairs()), bam.rule(), settings)?;
        judge.cue_gauge = Gauge::new(bam.patterns(side));
        let runs = PairRuns {
            bam,
            side,
            cue_coding: cue_layer.catalog().coding,
            answer_coding: answer_layer.catalog().coding,
            judge,
            cues,
            settings: settings.updates.discrete(settings.budget, settings.seed)?,
        };
        let batch = one_layer(labels, cue_layer, runs);
        Ok(Batch {
            neurons: bam.pairs().neurons(),
            answer_layer,
            answers: Answers::Labels,
            ..batch
        })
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
        settings.scoring.check_for(self)?;
        let has_fill = settings.fill.is_some();
        if !matches!(self, Self::Softmax(..)) {
            let for_reals = [("gaussian", settings.gaussian.is_some()), ("fill", has_fill)];
            Circumstance::Bits.refuse_named(&for_reals)?;
        }
        if matches!(self, Self::Network(_)) {
            let for_patterns = [
                ("top", settings.top.is_some()),
                ("near", settings.near.is_some()),
                ("burn_in", settings.updates.burn_in.is_some()),
            ];
            Circumstance::NoPatterns.refuse_named(&for_patterns)?;
        }
        check::finite("the value to fill in", settings.fill)?;
        check::at_least_one("pattern to list", settings.top.unwrap_or(1))?;
        check::fraction("the overlap that counts as near", settings.near.unwrap_or(NEAR))?;
        settings.updates.check_for(self)
    }

    /// About how many bytes it takes to recall these cues, beyond the model and the cues as given.
    pub fn bytes_to_recall(&self, cues: &Cues, settings: &RecallSettings) -> u64 {
        let first = self.each_layer().next().expect("a model has a layer");
        let count = cues.count().unwrap_or(first.count());
        let running = count.min(rayon::current_num_threads());
        let neurons: usize = self.each_layer().map(|layer| layer.neurons()).sum();
        let bytes_per_neuron = if settings.is_continuous() {
            (VECTORS_PER_CUE * count + CIRCUIT_VECTORS * running) * size_of::<f64>()
        } else if first.is_real() {
            VECTORS_PER_CUE * count * size_of::<f32>()
        } else {
            // A cue takes three bits a neuron (high, known and clamped), and its end one.
            count.div_ceil(2)
        };
        (bytes_per_neuron as u64).saturating_mul(neurons as u64)
    }
}

fn stored<'a>(
    memory: &'a Memory,
    layer: Layer<'a>,
    mut cues: Cues,
    settings: &RecallSettings,
) -> Result<Batch<'a>> {
    if memory.is_sequence() && cues == Cues::Stored {
        let first = memory.patterns().iter().map(Cue::from).take(1);
        cues = Cues::Bits(layer.catalog().labels.iter().cloned().zip(first).collect());
    }
    let tuned = settings.scoring.of_bits(memory)?;
    let judge = Judge::new(Gauge::of(memory), tuned.rule(), settings)?;
    let network = match tuned {
        Cow::Borrowed(memory) => Cow::Borrowed(memory.network()),
        Cow::Owned(memory) => Cow::Owned(memory.network().clone()),
    };
    discrete(network, Some(judge), layer, cues, settings)
}

fn discrete<'a, N: Network + Clone + Send>(
    network: Cow<'a, N>,
    judge: Option<Judge<'a>>,
    layer: Layer<'a>,
    cues: Cues,
    settings: &RecallSettings,
) -> Result<Batch<'a>> {
    let gauge = judge.map(|judge| judge.gauge);
    let is_sequence = gauge.is_some_and(|gauge| gauge.is_sequence());
    let mut budget = settings.budget;
    if is_sequence && budget == Budget::Auto {
        budget = Budget::Steps(layer.count() as u64);
    }
    let mut run = settings.updates.discrete(budget, settings.seed)?;
    if is_sequence {
        run = Settings { update: Update::Sync, runs_to_limit: true, ..run };
    }
    let origins = match gauge {
        Some(gauge) if is_sequence || settings.updates.is_thermal() => {
            origins(gauge, &cues.clone().into_bits(&layer)?.cues)?
        }
        _ => Vec::new(),
    };
    let Labelled { labels, cues } = cues.prepare_bits(&layer, gauge, settings)?;
    let coding = layer.catalog().coding;
    Ok(one_layer(
        labels,
        layer,
        DiscreteRuns { network, judge, coding, cues, origins, settings: run },
    ))
}

/// For each cue, the first of the patterns that it is most like.
fn origins(gauge: Gauge<'_>, cues: &[Cue]) -> Result<Vec<usize>> {
    let origin = |cue: &Cue| {
        let overlaps = gauge.overlaps(cue.spins())?;
        // Of equals, the last is taken.
        let nearest =
            (0..overlaps.len()).rev().max_by(|&a, &b| overlaps[a].total_cmp(&overlaps[b]));
        Ok(nearest.expect("there is at least one pattern"))
    };
    cues.par_iter().map(origin).collect()
}

fn continuous<'a>(
    circuit: Circuit<'a>,
    judge: Option<Judge<'a>>,
    layer: Layer<'a>,
    cues: Cues,
    settings: &RecallSettings,
) -> Result<Batch<'a>> {
    let Labelled { labels, cues } = prepare_starts(cues, &layer, circuit.activation(), settings)?;
    let integration = settings.circuit.integration(settings.budget);
    let runs = CircuitRuns { circuit, judge, starts: cues, integration };
    Ok(one_layer(labels, layer, runs))
}

fn one_layer<'a>(labels: Vec<String>, layer: Layer<'a>, runs: impl Runs + 'a) -> Batch<'a> {
    let neurons = layer.neurons();
    Batch {
        labels,
        neurons,
        cue_layer: layer.clone(),
        answer_layer: layer,
        is_sequence: false,
        answers: Answers::Unknown,
        caveats: Vec::new(),
        runs: Box::new(runs),
    }
}
