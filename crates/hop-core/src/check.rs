//! Checks on caller input. Each of them refuses NaN.

use crate::{Error, Result};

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
