//! A two-layer network on a matrix given by hand.

use hop_core::{Coding, Cue, Network, Result, Sparse, State, check};
use hop_dynamics::Settings;
use ndarray::{Array1, ArrayView2};

use crate::passes::Layers;
use crate::{PairRecall, Side};

/// Any real matrix as a BAM. Passes always come to rest, whatever the matrix.
///
/// ```
/// use hop_bam::BamWeights;
/// use hop_core::Coding;
/// use ndarray::array;
///
/// let network = BamWeights::new(array![[1., -2., 0.], [0., 3., 1.]].view(), Coding::Bipolar)?;
/// assert_eq!(network.energy_bound(), -7.0);
/// assert_eq!(network.energy_of(&"10".parse()?, &"100".parse()?)?, -7.0);
/// # Ok::<(), hop_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct BamWeights {
    /// The bipolar network of both layers.
    joined: Sparse,
    layers: Layers,
    /// In binary coding, the sum of all weights.
    binary_offset: Option<f64>,
    bound: f64,
}

impl BamWeights {
    /// Rows belong to X and columns to Y. In binary coding each threshold is half its neuron's weights.
    pub fn new(weights: ArrayView2<'_, f64>, coding: Coding) -> Result<Self> {
        let (x, y) = weights.dim();
        check::that(x > 0 && y > 0, "each layer needs at least one neuron")?;
        let pairs =
            weights.indexed_iter().map(|((row, column), &weight)| (row, x + column, weight));
        Ok(Self {
            joined: Sparse::new(Array1::zeros(x + y).view(), pairs)?,
            layers: Layers { x, y },
            binary_offset: (coding == Coding::Binary).then(|| weights.sum()),
            bound: energy_bound(weights, coding),
        })
    }

    /// The energy of a pair.
    pub fn energy_of(&self, x: &State, y: &State) -> Result<f64> {
        Ok(recoded(self.joined.energy_of(&self.layers.join(x, y)?)?, self.binary_offset))
    }

    /// No pair has a lower energy. In bipolar coding it is `-Σ|w|`.
    pub fn energy_bound(&self) -> f64 {
        self.bound
    }

    /// Runs passes from a cue for one side until both layers rest.
    pub fn recall(&self, side: Side, cue: &Cue, settings: &Settings) -> Result<PairRecall> {
        // Binary energy differences are a quarter of the bipolar ones.
        let temperature = settings.temperature * self.binary_offset.map_or(1.0, |_| 4.0);
        let end = self.layers.recall(
            &self.joined,
            (side, cue),
            &Settings { temperature, ..*settings },
            0,
            &hop_core::unobserved,
        )?;
        Ok(PairRecall { energy: recoded(end.energy, self.binary_offset), ..end })
    }
}

/// With its thresholds, the binary network has the bipolar one's fields but for a factor, and this energy.
pub(crate) fn recoded(bipolar_energy: f64, binary_offset: Option<f64>) -> f64 {
    binary_offset.map_or(bipolar_energy, |total| (bipolar_energy + total) / 4.0)
}

pub(crate) fn energy_bound(weights: ArrayView2<'_, f64>, coding: Coding) -> f64 {
    let bipolar = -weights.fold(0.0, |sum, weight| sum + weight.abs());
    recoded(bipolar, (coding == Coding::Binary).then(|| weights.sum()))
}
