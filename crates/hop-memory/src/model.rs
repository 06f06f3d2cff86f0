//! The one model type.

use hop_bam::{Bam, Side};
use hop_core::{Matrix, Memory, Observer, SoftmaxMemory};

use crate::catalog::Catalog;
use crate::error::{Circumstance, Result, Setting};
use crate::layer::Layer;

/// A memory of any kind, with the labels of its patterns.
///
/// [`Model::store`] makes one, and [`Model::recall`] runs cues on it.
#[derive(Debug, Clone)]
#[expect(clippy::large_enum_variant, reason = "a program holds few models, and matches on them")]
pub enum Model {
    /// Stored bit patterns.
    Memory(Memory, Catalog),
    /// Stored real patterns.
    Softmax(SoftmaxMemory, Catalog),
    /// Weights given by hand.
    Network(Matrix),
    /// Stored pairs, with the catalogs of X and Y.
    Bam(Bam, [Catalog; 2]),
}

impl Model {
    /// The layers: X and Y for a BAM, and otherwise one.
    pub fn layers(&self) -> Vec<Layer<'_>> {
        self.each_layer().collect()
    }

    pub(crate) fn each_layer(&self) -> impl Iterator<Item = Layer<'_>> {
        let sides: &[Side] = if self.has_sides() { &[Side::X, Side::Y] } else { &[Side::X] };
        sides.iter().map(|&side| self.layer_on(side))
    }

    fn layer_on(&self, side: Side) -> Layer<'_> {
        match self {
            Self::Memory(memory, catalog) => Layer::of_bits(memory.patterns(), catalog),
            Self::Softmax(memory, catalog) => Layer::of_reals(memory, catalog),
            Self::Network(matrix) => Layer::of_weights(matrix),
            Self::Bam(bam, [x, y]) => Layer::of_bits(bam.patterns(side), side.pick(x, y)),
        }
    }

    /// The layer that takes cues from this side. With no side, it is the first or only layer.
    ///
    /// # Errors
    /// [`Error::NoEffect`](crate::Error::NoEffect) if a side is given and the model has one layer.
    pub fn layer(&self, side: Option<Side>) -> Result<Layer<'_>> {
        self.check_side(side)?;
        Ok(self.layer_on(side.unwrap_or(Side::X)))
    }

    /// Whether it is a BAM, which takes cues from either [`Side`].
    pub fn has_sides(&self) -> bool {
        matches!(self, Self::Bam(..))
    }

    /// Whether each stored pattern leads to the next, rather than to itself.
    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::Memory(memory, _) if memory.is_sequence())
    }

    pub(crate) fn check_side(&self, side: Option<Side>) -> Result<()> {
        Circumstance::OneLayer.refuse(Setting::Side, side.is_some() && !self.has_sides())
    }

    /// A label for each stored pattern or pair.
    pub fn labels(&self) -> Vec<String> {
        match self {
            Self::Memory(_, catalog) | Self::Softmax(_, catalog) => catalog.labels.clone(),
            Self::Network(_) => Vec::new(),
            Self::Bam(_, [x, y]) => {
                x.labels.iter().zip(&y.labels).map(|(x, y)| pair_label(x, y)).collect()
            }
        }
    }

    /// For each stored pattern or pair, whether it is a fixed point, or in a sequence leads to the next.
    ///
    /// # Errors
    /// [`Error::Interrupted`](crate::Error::Interrupted) if the observer breaks.
    pub fn stable(&self, observer: Observer<'_>) -> Result<Vec<bool>> {
        Ok(match self {
            Self::Memory(memory, _) => memory.stable_observed(observer)?,
            Self::Softmax(memory, _) => hop_dynamics::softmax::stable_observed(memory, observer)?,
            Self::Network(_) => Vec::new(),
            Self::Bam(bam, _) => bam.stable_observed(observer)?,
        })
    }

    /// Checks a model that was put together by hand or read from a file.
    ///
    /// # Errors
    /// If a catalog's labels or image size do not fit its patterns.
    pub fn check(&self) -> Result<()> {
        for layer in self.each_layer() {
            layer.catalog().check(layer.count(), layer.neurons())?;
        }
        Ok(())
    }
}

fn pair_label(x: &str, y: &str) -> String {
    if x == y { x.into() } else { format!("{x} ↔ {y}") }
}
