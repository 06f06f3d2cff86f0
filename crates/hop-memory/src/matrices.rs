//! A model's weights, and the overlaps between its patterns.

use hop_bam::Side;
use hop_core::{
    Alterations, AnyNetwork, Hebb, Matrix, Memory, Patterns, Rule, SoftmaxMemory, State,
};
use hop_dynamics::analysis::Gauge;
use hop_dynamics::softmax::cosine;
use ndarray::{Array2, Axis, CowArray, Ix2, Slice};

use crate::error::{Error, Result};
use crate::model::Model;

/// A Hebbian matrix with more rows than this is sampled, since a picture could not show them all.
const MAX_WHOLE_HEBBIAN_ROWS: usize = 2048;

/// The most rows in a sample of weights: about the pixels that a picture has for them.
const SAMPLED_ROWS: usize = 512;

/// The most weights that are built for a picture. They take 128 MiB.
const MAX_BUILT_WEIGHTS: usize = 1 << 24;

/// Evenly spaced rows and columns of a matrix.
#[derive(Debug, Clone, PartialEq)]
pub struct MatrixSample<'a> {
    /// The entries.
    pub values: CowArray<'a, f64, Ix2>,
    /// One row and column in this many is there.
    pub step: usize,
}

impl Model {
    /// The weight matrix. Row `j` holds the weights into neuron `j`; a BAM has a row for each X neuron.
    ///
    /// # Errors
    /// For dense and softmax memory, which have none, or if the matrix is too large to build.
    pub fn weights(&self) -> Result<Array2<f64>> {
        match self {
            Self::Memory(memory, _) => Ok(memory.network().weights()?),
            Self::Network(matrix) => Ok(matrix.to_array()),
            Self::Bam(bam, _) => Ok(bam.weights()?),
            Self::Softmax(..) => Err(Error::invalid("softmax memory has no pairwise weights")),
        }
    }

    /// Fails as [`Model::weights`] does for a model that has none, and builds nothing.
    ///
    /// # Errors
    /// For dense and softmax memory.
    pub fn check_has_weights(&self) -> Result<()> {
        if self.weight_count() > 0 { Ok(()) } else { self.weights().map(drop) }
    }

    /// How the weights were changed after their rule made them.
    pub fn alterations(&self) -> Alterations {
        if let Self::Memory(memory, _) = self {
            memory.alterations()
        } else {
            Alterations::default()
        }
    }

    /// The whole network of a model of one layer: its weights, thresholds, coding and scale.
    ///
    /// # Errors
    /// For a BAM, and as for [`Model::weights`].
    pub fn to_network(&self) -> Result<Matrix> {
        match self {
            Self::Memory(memory, _) => Ok(memory.network().to_matrix()?),
            Self::Network(matrix) => Ok(matrix.clone()),
            Self::Softmax(..) | Self::Bam(..) => {
                Err(Error::invalid("only threshold neurons in one layer have a square matrix"))
            }
        }
    }

    /// About how many bytes [`Model::weights`] takes.
    pub fn bytes_of_weights(&self) -> u64 {
        (self.weight_count() as u64).saturating_mul(size_of::<f64>() as u64)
    }

    /// The weights for a picture: all of them, an even sample, or none if neither is cheap.
    ///
    /// # Errors
    /// As for [`Model::weights`], which a model that was checked does not meet.
    pub fn sample_weights(&self) -> Result<Option<MatrixSample<'_>>> {
        if let Self::Network(matrix) = self {
            return Ok(Some(MatrixSample { values: matrix.weights().into(), step: 1 }));
        }
        if let Some(patterns) = self.large_hebbian_patterns() {
            return sample_hebbian_weights(patterns).map(Some);
        }
        if !(1..=MAX_BUILT_WEIGHTS).contains(&self.weight_count()) {
            return Ok(None);
        }
        Ok(Some(MatrixSample { values: self.weights()?.into(), step: 1 }))
    }

    /// About how many bytes [`Model::sample_weights`] takes.
    pub fn bytes_to_sample_weights(&self) -> u64 {
        if self.large_hebbian_patterns().is_some() {
            (SAMPLED_ROWS * SAMPLED_ROWS * size_of::<f64>()) as u64
        } else if self.weight_count() <= MAX_BUILT_WEIGHTS {
            self.bytes_of_weights()
        } else {
            0
        }
    }

    fn large_hebbian_patterns(&self) -> Option<&Patterns> {
        let Self::Memory(memory, _) = self else { return None };
        let is_large = memory.patterns().neurons() > MAX_WHOLE_HEBBIAN_ROWS;
        (is_large && matches!(memory.network(), AnyNetwork::Hebb(_))).then(|| memory.patterns())
    }

    /// The overlaps between the stored patterns or pairs, or between an even sample of at most `most`.
    ///
    /// # Errors
    /// [`Error::NoPatterns`] for a network given by hand. Also if the matrix is too large to build.
    pub fn overlaps(&self, most: usize) -> Result<MatrixSample<'static>> {
        let step = self.layer(None)?.count().div_ceil(most.max(1));
        let values = match self {
            Self::Memory(memory, _) if matches!(memory.rule(), Rule::Covariance { .. }) => {
                sparse_overlaps(memory, step)
            }
            Self::Memory(memory, _) => bit_overlaps(memory.patterns(), step)?,
            Self::Bam(bam, _) => bit_overlaps(bam.pairs(), step)?,
            Self::Softmax(memory, _) => cosines(memory, step),
            Self::Network(_) => return Err(Error::NoPatterns),
        };
        Ok(MatrixSample { values: values.into(), step })
    }

    /// The entries of the weight matrix, or 0 if the model has none.
    pub(crate) fn weight_count(&self) -> usize {
        match self {
            Self::Memory(memory, _) if !matches!(memory.rule(), Rule::Dense(_)) => {
                memory.patterns().neurons().saturating_pow(2)
            }
            Self::Bam(bam, _) if bam.rule() == Rule::Hebb => {
                bam.patterns(Side::X).neurons().saturating_mul(bam.patterns(Side::Y).neurons())
            }
            Self::Network(matrix) => matrix.weights().len(),
            Self::Memory(..) | Self::Bam(..) | Self::Softmax(..) => 0,
        }
    }
}

/// A Hebbian weight depends only on its own two neurons, so the others can be left out first.
fn sample_hebbian_weights<'a>(patterns: &Patterns) -> Result<MatrixSample<'a>> {
    let step = patterns.neurons().div_ceil(SAMPLED_ROWS);
    let thin = |pattern: State| pattern.iter().step_by(step).collect();
    let thinned = Patterns::new(patterns.iter().map(thin))?;
    Ok(MatrixSample { values: Hebb::new(thinned).weights::<f64>()?.into(), step })
}

fn bit_overlaps(patterns: &Patterns, step: usize) -> Result<Array2<f64>> {
    let sample = Patterns::new(patterns.iter().step_by(step))?;
    Ok(sample.gram()?.mapv(|dot| f64::from(dot) / patterns.neurons() as f64))
}

fn sparse_overlaps(memory: &Memory, step: usize) -> Array2<f64> {
    let gauge = Gauge::of(memory);
    let sample: Vec<_> = memory.patterns().iter().step_by(step).map(Into::into).collect();
    Array2::from_shape_fn((sample.len(), sample.len()), |(a, b)| {
        gauge.overlap(a * step, &sample[b])
    })
}

fn cosines(memory: &SoftmaxMemory, step: usize) -> Array2<f64> {
    let sample = memory.patterns().slice_axis_move(Axis(0), Slice::from(..).step_by(step as isize));
    Array2::from_shape_fn((sample.nrows(), sample.nrows()), |(a, b)| {
        cosine(sample.row(a), sample.row(b)).expect("rows have one length")
    })
}
