//! The moves of a permutation, whatever holds its weights.

use super::thermostat::Thermostat;

/// Items that each have a place of their own.
pub(crate) trait Swaps {
    fn items(&self) -> usize;

    /// The change of energy if two items traded places.
    fn change(&mut self, first: usize, second: usize) -> f64;

    fn swap(&mut self, first: usize, second: usize);
}

/// Proposes a swap of `item` with each later one. A sweep does this for every item.
#[inline]
pub(crate) fn propose_swaps(swaps: &mut impl Swaps, item: usize, thermostat: &mut Thermostat) {
    for other in item + 1..swaps.items() {
        if thermostat.accepts(swaps.change(item, other)) {
            swaps.swap(item, other);
        }
    }
}
