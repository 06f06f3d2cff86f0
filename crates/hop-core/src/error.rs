//! The error type of all the mathematical crates.

/// What a constructor or solver refused, and why.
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
    /// A job needs more memory than its caller allows.
    #[error("{0}")]
    Memory(String),
    /// A value is out of range, or a request has no meaning for this model.
    #[error("{0}")]
    Invalid(String),
    /// The projection onto the patterns is the identity, so no weights are left.
    #[error(
        "the patterns span all {0} dimensions, so the projection rule leaves no weights; \
         use the dense rule"
    )]
    FullRank(usize),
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
}

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;
