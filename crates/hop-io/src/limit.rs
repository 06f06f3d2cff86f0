//! The limit on memory, checked before allocating.

use bytesize::ByteSize;

/// The most bytes that one job may ask for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MemoryLimit(pub u64);

impl Default for MemoryLimit {
    fn default() -> Self {
        Self(8_000_000_000)
    }
}

impl MemoryLimit {
    /// Refuses a job of about this many bytes if it is past the limit.
    pub fn allow(self, job: &str, bytes: u64) -> hop_core::Result<()> {
        if bytes <= self.0 {
            return Ok(());
        }
        let [needed, limit] = [bytes, self.0].map(|bytes| ByteSize(bytes).display().si());
        Err(hop_core::Error::Memory(format!(
            "{job} needs about {needed} of memory, past the limit of {limit}; raise --max-memory or make the job smaller"
        )))
    }
}
