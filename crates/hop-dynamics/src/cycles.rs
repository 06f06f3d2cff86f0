//! Noticing that a deterministic run has come back to a state.

use foldhash::HashMap;
use hop_core::Spins;

/// The history is dropped when it takes this many bytes, so only a longer cycle goes unseen.
const HISTORY_BYTES: usize = 64 << 20;

/// About the bytes that the map and the allocator add to each state.
const OVERHEAD_BYTES: usize = 128;

/// The states that are kept however large they are, so that a cycle of two is always seen.
const ALWAYS_KEPT: usize = 2;

/// The states of a run, each with the step at which it was seen.
#[derive(Debug, Default)]
pub(crate) struct History {
    seen: HashMap<Spins, u64>,
}

impl History {
    /// Records the next state, and returns how many steps ago it was last seen.
    pub(crate) fn revisit(&mut self, spins: &Spins) -> Option<u64> {
        // A spin takes two bits.
        let bytes_per_state = spins.state().len() / 4 + OVERHEAD_BYTES;
        if self.seen.len() > ALWAYS_KEPT + HISTORY_BYTES / bytes_per_state {
            self.seen.clear();
        }
        let now = self.seen.len() as u64;
        let then = self.seen.insert(spins.clone(), now)?;
        Some(now - then)
    }
}
