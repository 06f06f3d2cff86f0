//! Memories on weights that were made elsewhere.

use hop_core::{Alterations, Coding, Matrix, Memory, Network, Patterns, Rule, check};
use ndarray::{Array1, Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::catalog::Catalog;
use crate::collection::Collection;
use crate::error::{Circumstance, Error, Result};
use crate::model::Model;
use crate::numbers::per_neuron;

/// What given weights are for.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GivenSettings {
    /// Whether each pattern is to lead to the next.
    pub sequence: bool,
    /// What fields are divided by at a temperature and in the circuit. By default it is the
    /// matrix's own scale if that is not 1, else N for weights of the size of Hebbian sums, else 1.
    pub scale: Option<f64>,
}

/// Gives a network thresholds and an external input: one for each neuron, or one for all.
///
/// # Errors
/// [`Error::ThresholdsTwice`] if it has thresholds already. Also for a list of another length, or
/// a value that is not finite.
pub fn with_constants(
    mut network: Matrix,
    thresholds: Option<Array1<f64>>,
    input: Option<Array1<f64>>,
) -> Result<Matrix> {
    let neurons = network.neurons();
    if let Some(thresholds) = thresholds {
        if network.thresholds().iter().any(|&threshold| threshold != 0.0) {
            return Err(Error::ThresholdsTwice);
        }
        network = network.with_thresholds(per_neuron(thresholds.view(), neurons).view())?;
    }
    if let Some(input) = input {
        network = network.with_input(per_neuron(input.view(), neurons).view())?;
    }
    Ok(network)
}

impl Model {
    /// The model of a network, with any patterns that it is meant to hold.
    ///
    /// # Errors
    /// [`Error::NoEffect`] for a sequence with no patterns, and as for [`Model::from_network`].
    pub fn given(
        network: Matrix,
        patterns: Option<Collection>,
        settings: &GivenSettings,
    ) -> Result<Self> {
        if let Some(patterns) = patterns {
            return Self::from_network(patterns, network, settings);
        }
        Circumstance::Without("patterns").refuse_named(&[("sequence", settings.sequence)])?;
        let scale = settings.scale.unwrap_or(network.scale());
        Ok(Self::Network(network.with_scale(scale)?))
    }

    /// A memory of these patterns whose bipolar weights come from a learning rule of your own.
    ///
    /// Row `j` holds the weights into neuron `j`. The [crate's front page](crate) has an example.
    ///
    /// # Errors
    /// If the weights are not finite, and as for [`Model::from_network`].
    pub fn from_weights(
        patterns: impl Into<Collection>,
        weights: ArrayView2<'_, f64>,
    ) -> Result<Self> {
        let matrix = Matrix::new(weights, Coding::Bipolar)?;
        Self::from_network(patterns, matrix, &GivenSettings::default())
    }

    /// Attaches patterns to a network in either coding, so that its recall can be measured.
    ///
    /// ```
    /// use hop_memory::{GivenSettings, Model, Patterns, Random, Rule, unobserved};
    ///
    /// let patterns = Patterns::random(5, 200, &mut Random::new(0))?;
    /// let hebb = Model::store(patterns.clone(), &Rule::Hebb.into(), &unobserved)?.model;
    /// let copy = Model::from_network(patterns, hebb.to_network()?, &GivenSettings::default())?;
    /// assert_eq!(copy.describe(&unobserved)?.scale, Some(200.0));
    /// # Ok::<(), hop_memory::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the patterns are not bits or do not fit the network, or the scale is not above 0.
    pub fn from_network(
        patterns: impl Into<Collection>,
        network: Matrix,
        settings: &GivenSettings,
    ) -> Result<Self> {
        let (patterns, catalog) = patterns.into().into_bits()?;
        check::size("neurons in the weight matrix", patterns.neurons(), network.neurons())?;
        let scale = match settings.scale {
            Some(scale) => scale,
            None if network.scale() != 1.0 || network.coding() == Coding::Binary => network.scale(),
            None => likely_scale(&patterns, network.weights(), settings.sequence)?,
        };
        let memory = Memory::from_matrix(patterns, Rule::Given, network.with_scale(scale)?)?;
        let memory = memory.marked(settings.sequence, Alterations::default());
        Ok(Self::Memory(memory, Catalog { automatic: false, ..catalog }))
    }

    /// This model under other weights. It keeps its patterns, its coding, its thresholds and its input.
    ///
    /// With no `scale`, bipolar weights with patterns get the one of [`GivenSettings::scale`], and
    /// any others keep the model's.
    ///
    /// ```
    /// use hop_memory::{Model, Patterns, Random, Rule, unobserved};
    ///
    /// let patterns = Patterns::random(5, 200, &mut Random::new(0))?;
    /// let hebb = Model::store(patterns, &Rule::Hebb.into(), &unobserved)?.model;
    /// let clipped = hebb.with_weights(hebb.weights()?.clamp(-1.0, 1.0), None)?;
    /// assert_eq!(clipped.report(&unobserved)?.stable, 5);
    /// # Ok::<(), hop_memory::Error>(())
    /// ```
    ///
    /// # Errors
    /// For a BAM or a softmax memory, and if the weights are not finite or have another size.
    pub fn with_weights(&self, weights: Array2<f64>, scale: Option<f64>) -> Result<Self> {
        let layer = self.layer(None)?;
        check::size("rows of weights", layer.neurons(), weights.nrows())?;
        let matrix = match self {
            Self::Memory(memory, _) if matches!(memory.rule(), Rule::Dense(_)) => {
                Matrix::from_array(weights, Coding::Bipolar)?
            }
            _ => {
                let old = self.to_network()?;
                let is_refitted = old.coding() == Coding::Bipolar && layer.count() > 0;
                Matrix::from_array(weights, old.coding())?
                    .with_thresholds(old.thresholds())?
                    .with_input(old.input())?
                    .with_scale(scale.unwrap_or(if is_refitted { 1.0 } else { old.scale() }))?
            }
        };
        let Some(patterns) = layer.bits() else { return Ok(Self::Network(matrix)) };
        let patterns = Collection::from_bits(patterns.clone(), layer.catalog().clone())?;
        Self::from_network(patterns, matrix, &GivenSettings { sequence: self.is_sequence(), scale })
    }
}

/// Fits the weights that are not 0 as a multiple of Hebb's sums. The factor is about 1 for such
/// sums, however they were pruned, and about 1/N for every rule that has divided by N.
fn likely_scale(
    patterns: &Patterns,
    weights: ArrayView2<'_, f64>,
    is_sequence: bool,
) -> Result<f64> {
    let store = if is_sequence { Memory::store_sequence } else { Memory::store };
    let sums = store(patterns.clone(), Rule::Hebb)?.network().weights()?;
    let mut products = 0.0;
    let mut squares = 0.0;
    for (&weight, &sum) in weights.iter().zip(&sums).filter(|(weight, _)| **weight != 0.0) {
        products += weight * sum;
        squares += sum * sum;
    }
    let neurons = patterns.neurons() as f64;
    Ok(if products * neurons.sqrt() > squares { neurons } else { 1.0 })
}
