//! Cues as a caller gives them, and their mask, noise and clamp.

use hop_core::{Coding, Cue, Element, Random, State, check};
use hop_dynamics::analysis::Gauge;
use ndarray::{Array1, ArrayView1, ArrayView2, Axis};

use super::settings::RecallSettings;
use crate::arrays::BitRows;
use crate::catalog::{Catalog, Form};
use crate::error::{Error, Result};
use crate::layer::Layer;
use crate::numbers::{coding_of, is_bit};
use crate::parallel::map_each;
use crate::words;

/// The number of the noise's random stream. Those of the updates count up from 0, and never reach it.
const NOISE_STREAM: usize = u32::MAX as usize;

/// Some cues, with a label for each.
#[derive(Debug, Clone, PartialEq)]
pub struct Labelled<T> {
    pub(super) labels: Vec<String>,
    pub(crate) cues: Vec<T>,
}

impl<T> FromIterator<(String, T)> for Labelled<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(pairs: I) -> Self {
        let (labels, cues) = pairs.into_iter().unzip();
        Self { labels, cues }
    }
}

/// The cues are labelled `#0`, `#1` and so on. Bare indices would be taken for the labels of patterns.
impl<T> From<Vec<T>> for Labelled<T> {
    fn from(cues: Vec<T>) -> Self {
        Self { labels: (0..cues.len()).map(|index| format!("#{index}")).collect(), cues }
    }
}

impl<T> Labelled<T> {
    pub(super) fn map<U>(self, convert: impl FnMut(T) -> U) -> Labelled<U> {
        Labelled { labels: self.labels, cues: self.cues.into_iter().map(convert).collect() }
    }
}

/// Where runs start.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Cues {
    /// Each stored pattern, or the first frame of a sequence.
    Stored,
    /// The start of a stored word, in which `?` stands for any byte.
    Word(String),
    /// Bits, some of which may be unknown or clamped.
    Bits(Labelled<Cue>),
    /// Numbers, with NaN for an unknown one.
    ///
    /// Softmax memory takes them as they are. For other models they are bits, and a 0 among ±1
    /// values is unknown too. If they are not all bits, the circuit takes them as its outputs, and a
    /// discrete run cuts them at the threshold that the patterns were cut at.
    Values(Labelled<Array1<f64>>),
    /// The circuit's outputs, even if they look like bits.
    Outputs(Labelled<Array1<f64>>),
    /// The values for a softmax memory, in the precision that it runs in.
    Reals(Labelled<Array1<f32>>),
}

impl From<Cue> for Cues {
    fn from(cue: Cue) -> Self {
        vec![cue].into()
    }
}

/// Labelled bits, as `hop-io` reads them.
impl From<Vec<(String, Cue)>> for Cues {
    fn from(cues: Vec<(String, Cue)>) -> Self {
        Self::Bits(cues.into_iter().collect())
    }
}

impl From<Vec<Cue>> for Cues {
    fn from(cues: Vec<Cue>) -> Self {
        Self::Bits(cues.into())
    }
}

impl From<State> for Cues {
    fn from(state: State) -> Self {
        Cue::from(state).into()
    }
}

impl Cues {
    /// Takes [`Cues::Values`] from the rows of an array, labelled `#0`, `#1` and so on.
    pub fn from_array<T: Element>(rows: ArrayView2<'_, T>) -> Self {
        let cues: Vec<Array1<f64>> = rows.outer_iter().map(|row| row.mapv(T::to_number)).collect();
        Self::Values(cues.into())
    }

    /// As [`Cues::from_array`], but bits are packed at once, which saves time and memory. Other
    /// values are cut at the layer's threshold, if it has one, even for the circuit.
    pub fn for_layer<T: Element + Sync>(rows: ArrayView2<'_, T>, layer: &Layer<'_>) -> Self {
        if layer.is_real() {
            let narrow = |row: ArrayView1<'_, T>| row.mapv(|value| value.to_number() as f32);
            return Self::Reals(map_each(rows.outer_iter().collect(), narrow).into());
        }
        let cut = || layer.catalog().threshold.map(|threshold| BitRows::above(rows, threshold));
        match BitRows::of_bits(rows).or_else(cut) {
            Some(bits) => Self::Bits(bits.into_cues().into()),
            None => Self::from_array(rows),
        }
    }

    /// The starts of stored words, as [`Cues::Word`] takes one.
    ///
    /// # Errors
    /// [`Error::NotWords`] if the layer holds no words, and as for [`words::cue`].
    pub fn from_words(starts: Vec<String>, layer: &Layer<'_>) -> Result<Self> {
        Ok(Self::Bits(cues_of_words(starts, layer)?))
    }

    /// Gives the cues other labels. If each is that of a stored pattern, recall reports its accuracy.
    ///
    /// # Errors
    /// If there is not one label for each cue, or the cues are stored patterns or a word.
    pub fn with_labels(mut self, labels: Vec<String>) -> Result<Self> {
        let own = match &mut self {
            Self::Bits(cues) => &mut cues.labels,
            Self::Values(cues) | Self::Outputs(cues) => &mut cues.labels,
            Self::Reals(cues) => &mut cues.labels,
            Self::Stored | Self::Word(_) => {
                return Err(Error::invalid("these cues are their own labels"));
            }
        };
        check::size("labels", own.len(), labels.len())?;
        *own = labels;
        Ok(self)
    }

    /// Whether these are numbers that cannot be taken as bits.
    pub fn are_real(&self) -> bool {
        match self {
            Self::Stored | Self::Word(_) | Self::Bits(_) => false,
            Self::Values(values) => !values.cues.iter().flatten().copied().all(is_bit),
            Self::Outputs(_) | Self::Reals(_) => true,
        }
    }

    /// The number of cues, unless it is the model's number of patterns.
    pub fn count(&self) -> Option<usize> {
        match self {
            Self::Stored => None,
            Self::Word(_) => Some(1),
            Self::Bits(bits) => Some(bits.cues.len()),
            Self::Values(values) | Self::Outputs(values) => Some(values.cues.len()),
            Self::Reals(reals) => Some(reals.cues.len()),
        }
    }

    /// Whether any cue leaves a neuron of this layer unknown.
    pub(super) fn has_unknown(&self, layer: &Layer<'_>) -> bool {
        match self {
            Self::Stored => false,
            Self::Reals(reals) => reals.cues.iter().any(|cue| cue.is_any_nan()),
            Self::Values(values) | Self::Outputs(values) if layer.is_real() || self.are_real() => {
                values.cues.iter().any(|cue| cue.is_any_nan())
            }
            _ => {
                let is_whole = |cue: &Cue| cue.spins().known().all();
                !self.clone().into_bits(layer).is_ok_and(|bits| bits.cues.iter().all(is_whole))
            }
        }
    }

    /// The cues as bits for this layer, with their mask, noise and clamp. A gauge says what noise is.
    pub(super) fn prepare_bits(
        self,
        layer: &Layer<'_>,
        gauge: Option<Gauge<'_>>,
        settings: &RecallSettings,
    ) -> Result<Labelled<Cue>> {
        let Labelled { labels, cues } = self.into_bits(layer)?;
        if settings.mask.is_none() && settings.noise.is_none() && !settings.clamp {
            return Ok(Labelled { labels, cues });
        }
        let prepare = |(index, mut cue): (usize, Cue)| {
            if let Some(mask) = &settings.mask {
                cue = cue.with_unknown(mask)?;
            }
            if let Some(noise) = settings.noise {
                let random = &mut noise_stream(settings.seed, index);
                cue = match gauge {
                    Some(gauge) => gauge.add_noise(cue, noise, random)?,
                    None => cue.with_noise(noise, random)?,
                };
            }
            Ok(if settings.clamp { cue.clamp_known() } else { cue })
        };
        let cues = map_each(cues.into_iter().enumerate().collect(), prepare);
        Ok(Labelled { labels, cues: cues.into_iter().collect::<Result<_>>()? })
    }

    /// The cues as bits for this layer, just as they were given.
    pub(super) fn into_bits(self, layer: &Layer<'_>) -> Result<Labelled<Cue>> {
        let bits = self.into_bits_of_any_length(layer)?;
        for cue in &bits.cues {
            check::size("neurons in the cue", layer.neurons(), cue.neurons())?;
        }
        Ok(bits)
    }

    fn into_bits_of_any_length(self, layer: &Layer<'_>) -> Result<Labelled<Cue>> {
        let catalog = layer.catalog();
        let are_real = self.are_real();
        match self {
            Self::Stored => {
                let patterns = layer.bits().ok_or(Error::NoPatterns)?;
                Ok(catalog.labels.iter().cloned().zip(patterns.iter().map(Cue::from)).collect())
            }
            Self::Word(word) => cues_of_words(vec![word], layer),
            Self::Bits(cues) => Ok(cues),
            Self::Values(values) if !are_real => {
                let coding = coding_of(values.cues.iter().flatten().copied());
                Ok(values.map(|bits| cue_of_bits(&bits, coding)))
            }
            Self::Values(values) => cut(values, catalog),
            Self::Outputs(_) | Self::Reals(_) => Err(Error::NotBits),
        }
    }
}

/// Real values as bits, by the threshold that the stored patterns were cut at.
fn cut(values: Labelled<Array1<f64>>, catalog: &Catalog) -> Result<Labelled<Cue>> {
    let threshold = catalog.threshold.ok_or(Error::NotBits)?;
    let mut cues = Vec::with_capacity(values.cues.len());
    for (label, row) in values.labels.iter().zip(&values.cues) {
        catalog.check_scale("cue", label, row.iter().copied())?;
        cues.extend(BitRows::above(row.view().insert_axis(Axis(0)), threshold).into_cues());
    }
    Ok(Labelled { labels: values.labels, cues })
}

fn cues_of_words(starts: Vec<String>, layer: &Layer<'_>) -> Result<Labelled<Cue>> {
    let catalog = layer.catalog();
    if catalog.form != Form::Words {
        return Err(Error::NotWords);
    }
    let cue = |start: &String| words::cue(start, layer.neurons(), &catalog.labels);
    let cues = starts.iter().map(cue).collect::<Result<_>>()?;
    Ok(Labelled { labels: starts, cues })
}

fn cue_of_bits(bits: &Array1<f64>, coding: Coding) -> Cue {
    let is_unknown = |bit: f64| bit.is_nan() || (bit == 0.0 && coding == Coding::Bipolar);
    let high: State = bits.iter().map(|&bit| bit > 0.0).collect();
    let unknown: State = bits.iter().map(|&bit| is_unknown(bit)).collect();
    Cue::from(high).with_unknown(&unknown).expect("both states are as long as the bits")
}

/// The random stream of the noise on the cue with this index.
pub(super) fn noise_stream(seed: u64, index: usize) -> Random {
    Random::new(seed).task(NOISE_STREAM).task(index)
}
