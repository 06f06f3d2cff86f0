//! Checks on caller input, which every hop crate shares. Each of them refuses NaN.
//!
//! Use them in a network or a rule of your own, to give the same errors as hop's.
//!
//! ```
//! use hop_core::{Error, check};
//!
//! let error = check::fraction("noise", 1.5).unwrap_err();
//! assert!(matches!(error, Error::OutOfRange { found: 1.5, .. }));
//! assert_eq!(error.to_string(), "noise must be from 0 to 1, not 1.5");
//! ```

use crate::error::{Error, Result};

/// The largest size of a number whose square, and sums of many squares, are still finite.
const LARGEST: f64 = 1e150;

/// Fails with [`Error::Invalid`] unless `condition` holds. Prefer a check with a typed cause.
pub fn that(condition: bool, message: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::Invalid(message.into())) }
}

/// Fails with [`Error::Size`] unless `found == expected`.
pub fn size(what: &'static str, expected: usize, found: usize) -> Result<()> {
    if expected == found { Ok(()) } else { Err(Error::Size { what, expected, found }) }
}

/// Fails with [`Error::TooLarge`] unless `found <= limit`.
pub fn at_most(what: &'static str, found: usize, limit: usize) -> Result<()> {
    if found <= limit { Ok(()) } else { Err(Error::TooLarge { what, found, limit }) }
}

/// Fails with [`Error::Empty`] if `count` is 0.
pub fn at_least_one(what: &'static str, count: usize) -> Result<()> {
    if count > 0 { Ok(()) } else { Err(Error::Empty { what }) }
}

/// Fails with [`Error::OutOfRange`] unless `holds`. `range` says in words what is allowed.
pub fn in_range(what: &str, value: f64, range: &'static str, holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::OutOfRange { what: what.into(), range, found: value }) }
}

/// Fails with [`Error::OutOfRange`] unless the value is finite and above zero.
pub fn positive(what: &str, value: f64) -> Result<()> {
    in_range(what, value, "above 0", value > 0.0 && value.is_finite())
}

/// Fails with [`Error::OutOfRange`] unless the value is finite, and zero or more.
pub fn non_negative(what: &str, value: f64) -> Result<()> {
    in_range(what, value, "0 or more", value >= 0.0 && value.is_finite())
}

/// Fails with [`Error::OutOfRange`] unless the value is from 0 to 1.
pub fn fraction(what: &str, value: f64) -> Result<()> {
    in_range(what, value, "from 0 to 1", (0.0..=1.0).contains(&value))
}

/// Fails with [`Error::NotFinite`] unless the values are so small that their squares stay finite.
pub fn finite(what: &str, values: impl IntoIterator<Item = f64>) -> Result<()> {
    match values.into_iter().find(|value| value.is_nan() || value.abs() > LARGEST) {
        Some(found) => Err(Error::NotFinite { what: what.into(), found }),
        None => Ok(()),
    }
}
