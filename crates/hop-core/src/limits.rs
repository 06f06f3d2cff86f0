//! Limits on size and memory, which are checked before allocating.

use crate::check;
use crate::error::{Error, Result};

/// The most neurons in a patterns-only memory. Overlaps then fit the kernels' 32-bit sums.
pub const MAX_NEURONS: usize = 1 << 26;

/// The most neurons for which a full weight matrix is built: about 8 GB of `f64`.
pub const MAX_MATRIX_NEURONS: usize = 1 << 15;

/// The default limit in bytes, which an ordinary laptop can spare.
const DEFAULT_BYTES: u64 = 8_000_000_000;

/// The most bytes that one job may ask for.
///
/// ```
/// use hop_core::{MemoryLimit, Rule};
///
/// let bytes = Rule::Storkey.bytes_needed(10, 30_000);
/// let error = MemoryLimit::default().allow("this memory", bytes).unwrap_err();
/// let message = "this memory needs about 21.6 GB of memory, past the limit of 8.0 GB";
/// assert_eq!(error.to_string(), message);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MemoryLimit(pub u64);

impl Default for MemoryLimit {
    fn default() -> Self {
        Self(DEFAULT_BYTES)
    }
}

impl MemoryLimit {
    /// Checks a job of about this many bytes.
    ///
    /// # Errors
    /// [`Error::Memory`] if it is past the limit.
    pub fn allow(self, job: &str, bytes: u64) -> Result<()> {
        if bytes <= self.0 {
            return Ok(());
        }
        Err(Error::Memory { job: job.into(), needed: bytes, limit: self.0 })
    }
}

/// Refuses a weight matrix that is too large to build.
pub(crate) fn check_matrix_size(neurons: usize) -> Result<()> {
    check::at_most("neurons in a weight matrix", neurons, MAX_MATRIX_NEURONS)
}
