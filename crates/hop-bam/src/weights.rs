//! A two-layer network on a matrix given by hand.

use hop_core::{Coding, Cue, MAX_MATRIX_NEURONS, Matrix, Network, Result, State, check};
use hop_dynamics::Settings;
use ndarray::{Array2, ArrayView2, Axis};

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
/// assert_eq!(network.energy(&"10".parse()?, &"100".parse()?)?, -7.0);
/// # Ok::<(), hop_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct BamWeights {
    block: Matrix,
    layers: Layers,
    bound: f64,
}

impl BamWeights {
    /// Rows belong to X and columns to Y. In binary coding each threshold is half its neuron's weights.
    pub fn new(weights: ArrayView2<'_, f64>, coding: Coding) -> Result<Self> {
        let (x, y) = weights.dim();
        check::that(x > 0 && y > 0, "each layer needs at least one neuron")?;
        check::at_most("neurons in a weight matrix", x + y, MAX_MATRIX_NEURONS)?;
        let block = Array2::from_shape_fn((x + y, x + y), |(i, j)| {
            if (i < x) == (j < x) { 0.0 } else { weights[[i.min(j), i.max(j) - x]] }
        });
        let share = if coding == Coding::Binary { 0.5 } else { 0.0 };
        let block = Matrix::new(block.view(), coding)?
            .with_thresholds((block.sum_axis(Axis(1)) * share).view())?;
        Ok(Self { block, layers: Layers { x, y }, bound: energy_bound(weights, coding) })
    }

    /// The energy of a pair.
    pub fn energy(&self, x: &State, y: &State) -> Result<f64> {
        check::size("neurons in the X state", self.layers.x, x.len())?;
        self.block.energy_of(&x.join(y))
    }

    /// No pair has a lower energy. In bipolar coding it is `-Σ|w|`.
    pub fn energy_bound(&self) -> f64 {
        self.bound
    }

    /// Runs passes from a cue for one side until both layers rest.
    pub fn recall(&self, side: Side, cue: &Cue, settings: &Settings) -> Result<PairRecall> {
        self.layers.recall(&self.block, (side, cue), settings, 0, None)
    }
}

pub(crate) fn energy_bound(weights: ArrayView2<'_, f64>, coding: Coding) -> f64 {
    let bipolar = -weights.fold(0.0, |sum, weight| sum + weight.abs());
    if coding == Coding::Binary { (bipolar + weights.sum()) / 4.0 } else { bipolar }
}
