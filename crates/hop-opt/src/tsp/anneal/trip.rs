//! A finished round trip, and the best of two.

use super::change::Change;
use super::problem::{Length, Problem, edges_of};
use super::ring::Ring;

/// The most edges that one exchange between two tours may replace. Its work grows as their square,
/// and larger ones hardly ever leave one round trip.
const LARGEST_EXCHANGE: usize = 1000;

/// An order of the cities, with the length of the round trip.
#[derive(Clone)]
pub(super) struct Trip {
    pub(super) order: Vec<u32>,
    pub(super) length: Length,
}

impl Trip {
    pub(super) fn new(problem: &Problem<'_>, order: Vec<u32>) -> Self {
        Self { length: problem.length(edges_of(&order)), order }
    }

    /// The shorter of two trips, with each exchange in which the other is shorter.
    ///
    /// A pass improves some regions and spoils others. This keeps the good without the bad, and
    /// makes no edge that neither trip has.
    pub(super) fn merged(&self, other: &Self, problem: &Problem<'_>) -> Self {
        let (shorter, longer) = if problem.is_shorter(other.length, self.length) {
            (other, self)
        } else {
            (self, other)
        };
        let symmetric = problem.is_symmetric();
        let mut ring = Ring::new(shorter.order.clone());
        let longer_ring = Ring::new(longer.order.clone());
        let difference = Change {
            removed: edges_of(&shorter.order)
                .filter(|&edge| longer_ring.find(edge, symmetric).is_none())
                .collect(),
            added: edges_of(&longer.order)
                .filter(|&edge| ring.find(edge, symmetric).is_none())
                .collect(),
        };
        let gain = |change: &Change| -problem.total(problem.lengthening(change));
        let mut exchanges: Vec<(f64, Change)> = difference
            .exchanges()
            .into_iter()
            .filter(|e| e.removed.len() <= LARGEST_EXCHANGE)
            .map(|e| (gain(&e), e))
            .collect();
        exchanges.sort_by(|a, b| b.0.total_cmp(&a.0));
        exchanges.retain(|(gain, change)| *gain <= 0.0 || !ring.apply(change, symmetric));
        exchanges.retain(|(gain, change)| *gain <= 0.0 || !ring.apply(change, symmetric));
        let most = 200.0_f64 as usize;
        for (index, (gain, change)) in exchanges.iter().enumerate().take(most) {
            for (other_gain, other) in exchanges[index + 1..].iter().take(most) {
                if gain + other_gain <= 0.0
                    || ring.apply(&Change::joined([change, other]), symmetric)
                {
                    break;
                }
            }
        }
        Self::new(problem, ring.order())
    }
}
