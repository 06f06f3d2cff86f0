//! The error type of all the mathematical crates.

use bytesize::ByteSize;

/// What a constructor or solver refused, and why.
///
/// A front end matches on the cause to add advice of its own, such as the name of a flag.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Two sizes that must agree do not.
    #[error("{what}: expected {expected}, found {found}")]
    Size {
        /// What was counted.
        what: &'static str,
        /// The size that would fit.
        expected: usize,
        /// The size given.
        found: usize,
    },
    /// A size is past a documented limit.
    #[error("{found} {what} is past the limit of {limit}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// The size given.
        found: usize,
        /// The largest size allowed.
        limit: usize,
    },
    /// A job needs more memory than its [`MemoryLimit`](crate::MemoryLimit) allows.
    #[error(
        "{job} needs about {} of memory, past the limit of {}",
        ByteSize(*needed).display().si(),
        ByteSize(*limit).display().si()
    )]
    Memory {
        /// What was to be done.
        job: String,
        /// About how many bytes it needs.
        needed: u64,
        /// The most bytes allowed.
        limit: u64,
    },
    /// A number is outside its range.
    #[error("{what} must be {range}, not {found:?}")]
    OutOfRange {
        /// What the number stands for.
        what: String,
        /// The values allowed, in words.
        range: &'static str,
        /// The number given.
        found: f64,
    },
    /// A number is NaN, infinite, or so large that its square would be.
    #[error("{what} must be finite and within ±1e150, not {found:?}")]
    NotFinite {
        /// What the number stands for.
        what: String,
        /// The number given.
        found: f64,
    },
    /// There is none of something that is needed.
    #[error("there must be at least one {what}")]
    Empty {
        /// What is missing, in the singular.
        what: &'static str,
    },
    /// A network was given no neurons.
    #[error("a network needs at least one neuron")]
    NoNeurons,
    /// An index or a range is past the last neuron.
    #[error("no such neuron")]
    NoSuchNeuron,
    /// Removing the pattern would leave none.
    #[error("the only pattern cannot be removed")]
    OnlyPattern,
    /// A number in a state is not a bit, or is in another coding than the rest.
    #[error("a state is all 0 and 1, or all -1 and 1, but index {index} holds {found}")]
    NotABit {
        /// Its place in the state.
        index: usize,
        /// The number given.
        found: f64,
    },
    /// A state's text holds this character.
    #[error("a state is written with 0 and 1, not {0:?}")]
    NotADigit(char),
    /// A sparse weight joins a neuron to itself, or to one past the last.
    #[error("a weight must join two different neurons of the network")]
    NotAPair {
        /// The lower of the two neurons.
        first: usize,
        /// The higher of the two neurons.
        second: usize,
    },
    /// A memory was given weights for 0/1 neurons.
    #[error("a memory's weights are bipolar")]
    NotBipolar,
    /// A matrix was given for a rule that keeps none.
    #[error("this rule fits no matrix")]
    FitsNoMatrix,
    /// Patterns were to be stored under [`Rule::Given`](crate::Rule::Given).
    #[error("these weights were given, so there is no rule to store patterns with")]
    NoRule,
    /// Dense memory was asked for its weights.
    #[error(
        "dense memory has no pairwise weights; store the patterns with the hebb, storkey, \
         projection or margin rule"
    )]
    NoPairwiseWeights,
    /// A dense memory of pairs was asked for its weights.
    #[error("dense memory has no pairwise weights; store the pairs with the hebb rule")]
    NoWeightsBetweenLayers,
    /// The two sides of a memory of pairs have different numbers of patterns.
    #[error("X has {x} patterns but Y has {y}; each X needs one Y")]
    UnequalSides {
        /// The number of X patterns.
        x: usize,
        /// The number of Y patterns.
        y: usize,
    },
    /// The rule with this name cannot store pairs.
    #[error("a BAM takes the hebb or dense rule, not {0}")]
    NotForPairs(String),
    /// The rule with this name cannot store a sequence.
    #[error("a sequence takes the hebb or dense rule, not {0}")]
    NotForSequences(String),
    /// The projection onto the patterns is the identity, so no weights are left.
    #[error(
        "the patterns span all {0} dimensions, so the projection rule leaves no weights; \
         use the dense rule"
    )]
    FullRank(usize),
    /// Storkey's weights grew without bound.
    #[error("Storkey's weights diverge on this many patterns; use the dense rule")]
    Diverged,
    /// The eigenvalue solver gave up.
    #[error("the eigenvalues of the patterns did not converge")]
    NotConverged,
    /// The rule needs a factorisation, and the `linalg` feature is off.
    #[error("this rule needs hop-core's `linalg` feature")]
    NeedsLinalg,
    /// An index is past the last item.
    #[error("there is no {what} with the index {index}")]
    NoSuch {
        /// What was asked for.
        what: &'static str,
        /// The index given, counted from 0.
        index: usize,
    },
    /// The observer cancelled a call that has no partial result to give.
    #[error("interrupted")]
    Interrupted,
    /// A request has no meaning, for a reason that no other variant names.
    #[error("{0}")]
    Invalid(String),
}

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;
