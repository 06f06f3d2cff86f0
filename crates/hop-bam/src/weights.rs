//! A two-layer network on a matrix given by hand.

use hop_core::{Coding, Cue, Network, Result, Sparse, State, check, unobserved};
use hop_dynamics::Settings;
use ndarray::{Array1, ArrayView2};

use crate::energy::{EnergyScale, energy_bound};
use crate::passes::{PairRecall, Passes};
use crate::side::{Layers, Side};

/// Any real matrix as a BAM. Passes always come to rest, whatever the matrix.
///
/// ```
/// use hop_bam::ndarray::array;
/// use hop_bam::{BamWeights, Coding};
///
/// let network = BamWeights::new(array![[1., -2., 0.], [0., 3., 1.]].view(), Coding::Bipolar)?;
/// assert_eq!(network.energy_bound(), -7.0);
/// assert_eq!(network.energy_of(&"10".parse()?, &"100".parse()?)?, -7.0);
/// # Ok::<(), hop_bam::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct BamWeights {
    /// The bipolar network of both layers.
    joined: Sparse,
    layers: Layers,
    scale: EnergyScale,
    bound: f64,
}

impl BamWeights {
    /// Rows belong to X and columns to Y. In binary coding each threshold is half its neuron's weights.
    ///
    /// # Errors
    /// If the matrix is empty, or a weight is not finite.
    pub fn new(weights: ArrayView2<'_, f64>, coding: Coding) -> Result<Self> {
        check::that(!weights.is_empty(), "each layer needs at least one neuron")?;
        let layers = Layers { x: weights.nrows(), y: weights.ncols() };
        let no_biases = Array1::zeros(layers.x + layers.y);
        let pairs =
            weights.indexed_iter().map(|((row, column), &weight)| (row, layers.x + column, weight));
        Ok(Self {
            joined: Sparse::new(no_biases.view(), pairs)?,
            layers,
            scale: EnergyScale::new(coding, || weights.sum()),
            bound: energy_bound(weights, coding),
        })
    }

    /// The energy of a pair.
    ///
    /// # Errors
    /// If a state is not as long as its layer.
    pub fn energy_of(&self, x: &State, y: &State) -> Result<f64> {
        let pair = self.layers.join(x, y)?;
        Ok(self.scale.energy(self.joined.energy_of(&pair)?))
    }

    /// No pair has a lower energy. In bipolar coding it is `-Σ|w|`.
    pub fn energy_bound(&self) -> f64 {
        self.bound
    }

    /// Runs passes from a cue for one side until both layers rest.
    ///
    /// # Errors
    /// If the cue is not as long as its layer, or the temperature is negative or not finite.
    pub fn recall(&self, side: Side, cue: &Cue, settings: &Settings) -> Result<PairRecall> {
        let temperature = self.scale.bipolar_temperature(settings.temperature);
        let settings = Settings { temperature, ..*settings };
        let passes = Passes { side, cue, settings, task: 0, observer: &unobserved };
        let end = passes.run(&self.joined, self.layers)?;
        Ok(PairRecall { energy: self.scale.energy(end.energy), ..end })
    }
}
