//! A finished round trip, and the best of two.

use super::change::Change;
use super::problem::{Length, Problem, edges_of};
use super::ring::Ring;

/// The most edges that one exchange between two tours may replace. Its work grows as their square,
/// and larger ones hardly ever leave one round trip.
const LARGEST_EXCHANGE: usize = 500;

/// The best exchanges that are also tried in pairs. The work grows as their square.
const MOST_PAIRED: usize = 50;

struct Exchange {
    change: Change,
    /// How much shorter it makes the tour.
    gain: f64,
}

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
        let mut exchanges = Vec::new();
        for change in difference.exchanges() {
            if change.removed.len() <= LARGEST_EXCHANGE {
                exchanges
                    .push(Exchange { gain: -problem.total(problem.lengthening(&change)), change });
            }
        }
        exchanges.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        exchanges
            .retain(|exchange| exchange.gain <= 0.0 || !ring.apply(&exchange.change, symmetric));

        // An exchange that would split the tour in two may do so no longer together with another.
        exchanges.truncate(MOST_PAIRED);
        for (index, first) in exchanges.iter().enumerate() {
            let partners = exchanges[index + 1..].iter();
            for second in partners.take_while(|second| first.gain + second.gain > 0.0) {
                if ring.apply(&Change::joined([&first.change, &second.change]), symmetric) {
                    break;
                }
            }
        }
        Self::new(problem, ring.order())
    }
}
