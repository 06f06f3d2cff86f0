//! Noticing that a deterministic run has come back to a state.

use std::collections::HashMap;

use hop_core::Spins;

/// The history is dropped at this size, so only a cycle too long to fit in it goes unseen.
const HISTORY_BYTES: usize = 64 << 20;

#[derive(Debug, Default)]
pub(crate) struct History {
    seen: HashMap<Spins, u64>,
}

impl History {
    /// Records the next state, and returns how many steps ago it was last seen.
    pub(crate) fn revisit(&mut self, spins: &Spins) -> Option<u64> {
        if self.seen.len() > 2 + HISTORY_BYTES / (spins.state().len() / 4 + 128) {
            self.seen.clear();
        }
        let now = self.seen.len() as u64;
        self.seen.insert(spins.clone(), now).map(|then| now - then)
    }
}
