//! The styles of search that compete on a problem, chosen from the kinds of its rows.

use crate::constrained::network::{Held, Response, Wiring};
use crate::local::thermostat::Heat;

#[derive(Debug, Clone, Copy)]
pub(super) struct Style {
    pub(super) held: Held,
    /// Whether the run proposes cascades, and not sweeps.
    pub(super) cascades: bool,
    /// Under a quadratic response, these are temperatures, as shares of the typical field. Feedback
    /// would have no hold there, since the stiffness follows the temperature.
    pub(super) heat: Heat,
    /// The share of the moves that change no energy that are taken.
    pub(super) level_share: f64,
    /// The share by which a broken row's weight grows in a sweep.
    pub(super) growth: f64,
    /// How fast the weights return to their mean, as a share of their growth.
    pub(super) leak: f64,
    /// How fast all the weights fall while every row holds, as a share of their growth.
    pub(super) relief: f64,
    /// The step of a broken equality's multiplier in a sweep, in temperatures.
    pub(super) pricing: f64,
    pub(super) response: Response,
}

const fn heat(first: f64, last: f64) -> Heat {
    Heat { first, last }
}

/// Plain annealing, which suits a rugged objective.
const WARM: Style = Style {
    held: Held::Permutations,
    cascades: false,
    heat: heat(0.05, 0.001),
    level_share: 0.5,
    growth: 0.03,
    leak: 0.005,
    relief: 1.0,
    pricing: 0.0,
    response: Response::Linear,
};

/// For costs of very unequal sizes, whose largest freeze while the rest are still hot.
const HOT: Style = Style { heat: heat(0.3, 0.003), ..WARM };

const MILD: Style = Style { heat: heat(0.015, 0.001), ..WARM };

/// The weights do most of the stirring, and have a long memory. This suits linear objectives.
const COLD: Style = Style { heat: heat(0.001, 0.0002), leak: 0.0005, ..WARM };

/// Hardly any heat, and weights that change fast. This suits covers.
const DRIVEN: Style =
    Style { heat: heat(0.002, 0.0002), growth: 0.1, leak: 0.0005, relief: 0.3, ..WARM };

/// Only neurons in broken rows move, which saves the time that free ones would spend wandering.
const FOCUSED: Style =
    Style { heat: heat(0.0002, 0.00002), level_share: 0.001, growth: 0.3, ..WARM };

/// Multipliers find the prices of equalities, as in an auction. This suits flows and assignments.
const PRICED: Style =
    Style { held: Held::Nothing, heat: heat(0.005, 0.001), relief: 0.3, pricing: 0.7, ..WARM };

/// Each line of a permutation bids for its cheapest column, and a column with several grows dear.
/// One bid can set off a long chain of them, which swaps cannot make. This suits unrelated costs.
const BIDDING: Style = Style { held: Held::Groups, pricing: PRICED.pricing, ..FOCUSED };

const CASCADING: Style = Style { cascades: true, heat: heat(0.015, 0.001), ..WARM };

/// Cascades that may leave a group broken. This suits partitions, whose one-hot rows overlap.
const PRICED_CASCADING: Style =
    Style { held: Held::Nothing, heat: heat(0.04, 0.004), pricing: 0.1, ..CASCADING };

/// Soft capacities, through which single flips can pass. This suits knapsacks.
const SOFT: Style = Style { heat: heat(0.02, 0.004), response: Response::Quadratic, ..WARM };

const WARM_SOFT: Style = Style { heat: heat(0.06, 0.01), ..SOFT };

/// The styles that may suit a network, with the likeliest first.
pub(super) fn styles_for(wiring: &Wiring) -> Vec<Style> {
    let structure = wiring.structure(Held::Permutations);
    let has_groups = !structure.is_empty();
    let has_capacities = wiring.capacity_rows() > 0;
    let has_loose_counts = !structure.holds_all();
    let has_equalities = wiring.has_counting_equalities();
    let has_objective = wiring.has_objective();
    let is_linear = wiring.weights() == 0;
    let has_loose_rows = has_capacities || has_loose_counts;
    let is_knapsack = has_capacities && wiring.counting_rows() == 0 && has_objective;
    let ungrouped = |style| Style { held: Held::Nothing, ..style };

    let candidates = [
        (SOFT, has_capacities && has_objective),
        (FOCUSED, has_loose_rows && !is_knapsack),
        (BIDDING, !structure.permutations.is_empty() && has_objective && is_linear),
        (WARM, !(is_knapsack && is_linear)),
        (COLD, !is_knapsack && has_objective),
        (DRIVEN, has_loose_rows && !is_knapsack),
        (MILD, !is_knapsack),
        (HOT, !has_loose_rows || !(is_linear || is_knapsack)),
        (WARM_SOFT, has_capacities),
        (CASCADING, has_loose_rows),
        (PRICED, has_equalities && has_objective && (has_loose_rows || is_linear)),
        (PRICED_CASCADING, has_equalities && has_loose_rows),
        (ungrouped(DRIVEN), has_groups),
    ];
    candidates.into_iter().filter(|&(_, suits)| suits).map(|(style, _)| style).collect()
}
