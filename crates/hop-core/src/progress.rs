//! Reporting to an observer from work that has no partial result.

use crate::control::{Observer, Status};
use crate::error::{Error, Result};

/// Tells the observer that this share of the work is done, and fails if it cancels.
pub(crate) fn checkpoint(observer: Observer<'_>, fraction: f64) -> Result<()> {
    if observer(Status::new(fraction)).is_break() { Err(Error::Interrupted) } else { Ok(()) }
}
