//! The rows of the memory benchmark: every rule with every update, at its usual size, with many
//! neurons, and with many patterns.

use hop_core::Similarity;
use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Kind {
    Hebb,
    Storkey,
    Projection,
    Margin,
    Dense,
    /// Dense memory of degree 4.
    Quartic,
    Softmax,
    /// Softmax memory with so low a β that every pattern carries weight.
    Blend,
    /// Softmax memory under the dot product.
    Dot,
    Cosine,
    Manhattan,
    /// Real-valued memory under Euclidean distance and sparsemax.
    Sparsemax,
    Bam,
    DenseBam,
    /// Sparse patterns.
    Covariance,
    /// Hebb's rule with half of the pairs cut.
    Diluted,
    Sequence,
    DenseSequence,
}

impl Kind {
    /// How it scores its patterns, if they are real.
    pub(super) fn similarity(self) -> Option<Similarity> {
        match self {
            Self::Softmax | Self::Blend | Self::Sparsemax => Some(Similarity::Euclidean),
            Self::Dot => Some(Similarity::Dot),
            Self::Cosine => Some(Similarity::Cosine),
            Self::Manhattan => Some(Similarity::Manhattan),
            _ => None,
        }
    }

    pub(super) fn is_sequence(self) -> bool {
        matches!(self, Self::Sequence | Self::DenseSequence)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Work {
    /// Fitting the weights, or for a rule that fits none, finding which patterns are stable.
    Store,
    /// Building the full matrix, which recall does without.
    Matrix,
    /// One cue, in random order.
    One,
    Sync,
    /// In cyclic order, so that both sides end in the same states.
    Async,
    HotSync,
    HotAsync,
    Ode,
    /// A BAM's passes, softmax's updates, or some steps of a sequence.
    Recall,
}

/// Some work on one set of random patterns.
pub(super) struct Case {
    pub(super) kind: Kind,
    pub(super) neurons: usize,
    pub(super) patterns: usize,
    pub(super) cues: usize,
    /// The share of each cue's bits that is flipped, of its active neurons that is moved, or the deviation of the noise on real values.
    pub(super) noise: f64,
    /// Each kind of work, with the speed-up over the peer to reach.
    pub(super) targets: &'static [(Work, f64)],
}

/// The noise that every rule repairs at its usual load.
const NOISE: f64 = 0.15;

const HEBB: &[(Work, f64)] = &[(Work::Sync, 8.0), (Work::Async, 5.0)];
const HEBB_MATRIX: &[(Work, f64)] = &[(Work::Matrix, 8.0), (Work::Store, 1.0)];
const HEBB_HOT: &[(Work, f64)] = &[(Work::HotSync, 1.0), (Work::HotAsync, 4.0)];
const HEBB_ODE: &[(Work, f64)] = &[(Work::Ode, 8.0)];
const STORKEY: &[(Work, f64)] = &[(Work::Store, 3.0), (Work::Sync, 2.0), (Work::Async, 2.0)];
const FITTED: &[(Work, f64)] = &[(Work::Store, 1.0), (Work::Sync, 2.0), (Work::Async, 2.0)];
const FITTED_SLOW: &[(Work, f64)] =
    &[(Work::HotSync, 1.0), (Work::HotAsync, 1.0), (Work::Ode, 1.0)];
const DENSE: &[(Work, f64)] = &[(Work::Sync, 1.5), (Work::Async, 1.5)];
const QUARTIC: &[(Work, f64)] = &[(Work::Sync, 1.0), (Work::Async, 2.0)];
const STORE: &[(Work, f64)] = &[(Work::Store, 1.0)];
const SOFTMAX: &[(Work, f64)] = &[(Work::Recall, 3.0)];
const SIMILARITY: &[(Work, f64)] = &[(Work::Recall, 2.0)];
const COVARIANCE: &[(Work, f64)] = &[(Work::Sync, 4.0), (Work::Async, 1.0)];
const DILUTED: &[(Work, f64)] = &[(Work::Sync, 2.0), (Work::Async, 2.0)];
const SEQUENCE: &[(Work, f64)] = &[(Work::Recall, 4.0)];
const BAM: &[(Work, f64)] = &[(Work::Recall, 8.0)];
const DENSE_BAM: &[(Work, f64)] = &[(Work::Recall, 1.0)];

impl Case {
    /// The shape is the numbers of neurons, patterns and cues.
    const fn new(kind: Kind, shape: [usize; 3], targets: &'static [(Work, f64)]) -> Self {
        let [neurons, patterns, cues] = shape;
        Self { kind, neurons, patterns, cues, noise: NOISE, targets }
    }

    /// Softmax's β.
    pub(super) fn beta(&self) -> f64 {
        match self.kind {
            Kind::Blend => 0.01,
            // Cosines differ by less than 1, where the other similarities differ by hundreds.
            Kind::Cosine => 200.0,
            _ => 2.0,
        }
    }

    const fn with_noise(self, noise: f64) -> Self {
        Self { noise, ..self }
    }
}

pub(super) const CASES: &[Case] = &[
    Case::new(Kind::Hebb, [8192, 400, 1], HEBB_MATRIX),
    Case::new(Kind::Hebb, [16_384, 100, 1], HEBB_MATRIX),
    Case::new(Kind::Hebb, [2048, 8000, 1], HEBB_MATRIX),
    Case::new(Kind::Hebb, [8192, 400, 1000], HEBB),
    Case::new(Kind::Hebb, [65_536, 100, 200], HEBB),
    Case::new(Kind::Hebb, [16_384, 1000, 200], HEBB),
    Case::new(Kind::Hebb, [2048, 100, 1], &[(Work::One, 200.0)]),
    Case::new(Kind::Hebb, [2048, 100, 200], HEBB_HOT),
    Case::new(Kind::Hebb, [8192, 100, 50], HEBB_HOT),
    Case::new(Kind::Hebb, [4096, 250, 100], HEBB_HOT),
    Case::new(Kind::Hebb, [2048, 100, 100], HEBB_ODE),
    Case::new(Kind::Hebb, [8192, 50, 30], HEBB_ODE),
    Case::new(Kind::Hebb, [4096, 250, 30], HEBB_ODE),
    Case::new(Kind::Storkey, [2048, 600, 1000], STORKEY),
    Case::new(Kind::Storkey, [4096, 100, 500], STORKEY),
    Case::new(Kind::Storkey, [1024, 400, 2000], STORKEY).with_noise(0.05),
    Case::new(Kind::Storkey, [2048, 100, 50], FITTED_SLOW),
    Case::new(Kind::Storkey, [1024, 250, 100], FITTED_SLOW),
    Case::new(Kind::Projection, [2048, 600, 1000], FITTED),
    Case::new(Kind::Projection, [8192, 200, 500], FITTED),
    Case::new(Kind::Projection, [1024, 500, 2000], FITTED).with_noise(0.05),
    Case::new(Kind::Projection, [4096, 400, 1], &[(Work::Matrix, 1.0)]),
    Case::new(Kind::Projection, [2048, 100, 50], FITTED_SLOW),
    Case::new(Kind::Projection, [1024, 250, 100], FITTED_SLOW),
    Case::new(Kind::Margin, [1024, 50, 1000], FITTED),
    Case::new(Kind::Margin, [256, 128, 5000], FITTED).with_noise(0.05),
    Case::new(Kind::Margin, [1024, 50, 100], FITTED_SLOW),
    Case::new(Kind::Margin, [256, 100, 200], FITTED_SLOW).with_noise(0.05),
    Case::new(Kind::Dense, [1024, 50_000, 1000], DENSE),
    Case::new(Kind::Dense, [16_384, 2000, 1000], DENSE),
    Case::new(Kind::Dense, [256, 400_000, 500], DENSE),
    Case::new(Kind::Dense, [16_384, 2000, 1], STORE),
    Case::new(Kind::Dense, [256, 30_000, 1], STORE),
    // Flipping half of the bits gives random cues.
    Case::new(Kind::Quartic, [100, 2000, 1000], QUARTIC).with_noise(0.5),
    Case::new(Kind::Quartic, [1000, 1000, 100], QUARTIC).with_noise(0.5),
    // So crowded a memory does not come to rest under synchronous updates.
    Case::new(Kind::Quartic, [100, 20_000, 100], &[(Work::Async, 2.0)]).with_noise(0.5),
    Case::new(Kind::Quartic, [1000, 1000, 1], STORE),
    Case::new(Kind::Quartic, [100, 5000, 1], STORE),
    Case::new(Kind::Softmax, [384, 20_000, 1000], SOFTMAX).with_noise(0.5),
    Case::new(Kind::Softmax, [16_384, 500, 500], SOFTMAX).with_noise(0.5),
    Case::new(Kind::Softmax, [64, 200_000, 300], SOFTMAX).with_noise(0.5),
    Case::new(Kind::Softmax, [16_384, 500, 1], STORE),
    Case::new(Kind::Softmax, [128, 10_000, 1], STORE),
    Case::new(Kind::Blend, [384, 5000, 200], &[(Work::Recall, 1.0)]).with_noise(0.5),
    Case::new(Kind::Dot, [384, 20_000, 1000], SIMILARITY).with_noise(0.5),
    Case::new(Kind::Dot, [784, 1000, 1000], SIMILARITY).with_noise(0.5),
    Case::new(Kind::Cosine, [384, 20_000, 1000], SIMILARITY).with_noise(0.5),
    Case::new(Kind::Cosine, [784, 1000, 1000], SIMILARITY).with_noise(0.5),
    Case::new(Kind::Manhattan, [384, 5000, 200], SIMILARITY).with_noise(0.5),
    Case::new(Kind::Manhattan, [784, 1000, 400], SIMILARITY).with_noise(0.5),
    Case::new(Kind::Sparsemax, [384, 20_000, 1000], SIMILARITY).with_noise(0.5),
    Case::new(Kind::Covariance, [2000, 800, 1000], COVARIANCE),
    Case::new(Kind::Covariance, [8000, 400, 500], COVARIANCE),
    Case::new(Kind::Covariance, [4000, 2000, 500], COVARIANCE),
    Case::new(Kind::Diluted, [2000, 100, 1000], DILUTED),
    Case::new(Kind::Sequence, [2000, 400, 200], SEQUENCE),
    Case::new(Kind::Sequence, [2000, 400, 1], SEQUENCE),
    Case::new(Kind::Sequence, [16_384, 100, 100], SEQUENCE),
    Case::new(Kind::DenseSequence, [4096, 500, 100], SEQUENCE),
    Case::new(Kind::DenseSequence, [1024, 10_000, 100], SEQUENCE),
    Case::new(Kind::Bam, [4096, 200, 1000], BAM),
    Case::new(Kind::Bam, [32_768, 50, 200], BAM),
    Case::new(Kind::Bam, [8192, 500, 300], BAM),
    Case::new(Kind::Bam, [4096, 200, 1], STORE),
    Case::new(Kind::Bam, [1024, 5000, 1], STORE),
    Case::new(Kind::DenseBam, [8192, 2000, 1000], DENSE_BAM),
    Case::new(Kind::DenseBam, [512, 50_000, 1000], DENSE_BAM),
];
