//! The error type of all the mathematical crates, and the checks that raise it.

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
    /// A value is out of range, or a request has no meaning for this model.
    #[error("{0}")]
    Invalid(String),
    /// The projection onto the patterns is the identity, so no weights are left.
    #[error(
        "the patterns span all {0} dimensions, so the projection rule leaves no weights; \
         use the dense rule"
    )]
    FullRank(usize),
}

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Checks on caller input. Each of them refuses NaN.
pub mod check {
    use super::{Error, Result};

    /// Fails with `message` unless `condition` holds.
    pub fn that(condition: bool, message: &str) -> Result<()> {
        if condition { Ok(()) } else { Err(Error::Invalid(message.into())) }
    }

    /// Requires `found == expected`.
    pub fn size(what: &'static str, expected: usize, found: usize) -> Result<()> {
        if expected == found { Ok(()) } else { Err(Error::Size { what, expected, found }) }
    }

    /// Requires `found <= limit`.
    pub fn at_most(what: &'static str, found: usize, limit: usize) -> Result<()> {
        if found <= limit { Ok(()) } else { Err(Error::TooLarge { what, found, limit }) }
    }

    /// Requires a finite value above zero.
    pub fn positive(what: &str, value: f64) -> Result<()> {
        require(value > 0.0 && value.is_finite(), what, "above 0", value)
    }

    /// Requires a finite value of zero or more.
    pub fn non_negative(what: &str, value: f64) -> Result<()> {
        require(value >= 0.0 && value.is_finite(), what, "0 or more", value)
    }

    /// Requires a value from 0 to 1.
    pub fn fraction(what: &str, value: f64) -> Result<()> {
        require((0.0..=1.0).contains(&value), what, "from 0 to 1", value)
    }

    /// Requires values small enough that their sums and squares stay finite.
    pub fn finite(what: &str, values: impl IntoIterator<Item = f64>) -> Result<()> {
        let range = "finite and within ±1e150";
        values.into_iter().try_for_each(|value| require(value.abs() <= 1e150, what, range, value))
    }

    fn require(holds: bool, what: &str, range: &str, value: f64) -> Result<()> {
        if holds {
            Ok(())
        } else {
            Err(Error::Invalid(format!("{what} must be {range}, not {value:?}")))
        }
    }
}
