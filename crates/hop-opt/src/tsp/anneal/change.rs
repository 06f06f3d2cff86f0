//! A proposed change to a tour.

/// Some edges to cut, and how to join their ends again.
pub(super) struct Change {
    /// The city at each end. Cut edge `k` ran from `ends[2k]` to `ends[2k + 1]`.
    pub(super) ends: Vec<u32>,
    /// For each end, the end that it is joined to.
    pub(super) partners: Vec<usize>,
    /// The new edges' length less the cut edges'.
    pub(super) lengthening: f64,
}
