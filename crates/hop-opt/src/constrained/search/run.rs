//! One run of the network, from hot to cold.

use hop_core::Random;

use super::cascade::Cascades;
use super::feedback::Feedback;
use super::styles::{Style, styles_for};
use super::sweep::Sweeper;
use crate::constrained::network::{Network, Response, Wiring};
use crate::constrained::problem::Problem;
use crate::local::pace::Pace;
use crate::local::thermostat::Thermostat;
use crate::local::tournament::{Entry, Styles};

/// The sweeps of a search with no budget, for each bit of the state.
const DEFAULT_SWEEPS_FOR_A_BIT: u64 = 3000;

/// The sweeps of such a search on the smallest networks, which leave every style a fair trial.
const SWEEPS_OF_A_SMALL_SEARCH: u64 = 200_000;

/// The work of a search with no budget that its size alone calls for is capped at a second or two.
const MOST_DEFAULT_WORK: u64 = 1_500_000_000;

/// The fewest sweeps of a search with no budget, however large the problem.
const FEWEST_DEFAULT_SWEEPS: u64 = 3000;

/// The work of one step of the thermostat and the constraint neurons, with no row broken.
const WORK_BETWEEN_SWEEPS: u64 = 20;

pub(in crate::constrained) struct Solver<'a> {
    problem: &'a Problem,
    wiring: &'a Wiring,
    styles: Vec<Style>,
}

impl<'a> Solver<'a> {
    pub(in crate::constrained) fn new(problem: &'a Problem, wiring: &'a Wiring) -> Self {
        Self { problem, wiring, styles: styles_for(wiring) }
    }
}

impl Styles for Solver<'_> {
    type State = Vec<i64>;

    fn count(&self) -> usize {
        self.styles.len()
    }

    fn sweep_work(&self) -> u64 {
        let wiring = self.wiring;
        // A few neurons in a hundred move, and each move touches its terms.
        let updates = (wiring.row_terms() + wiring.weights()) / 32;
        WORK_BETWEEN_SWEEPS
            + wiring.neurons() as u64 * (1 + wiring.proposal_work())
            + updates as u64
    }

    fn default_work(&self) -> u64 {
        let bits = self.wiring.ranges.iter().map(|&range| u64::from((range as u64).ilog2() + 1));
        let sweeps = (DEFAULT_SWEEPS_FOR_A_BIT * bits.sum::<u64>()).max(SWEEPS_OF_A_SMALL_SEARCH);
        let for_size = sweeps.saturating_mul(self.sweep_work()).min(MOST_DEFAULT_WORK);
        for_size.max(FEWEST_DEFAULT_SWEEPS * self.sweep_work())
    }

    fn run(
        &self,
        style: usize,
        start: Option<&Vec<i64>>,
        pace: &mut Pace<'_>,
        mut random: Random,
    ) -> Entry<Vec<i64>> {
        let style = self.styles[style];
        let wiring = self.wiring;
        // Most models want most of their variables at 0, and a sparse state is quick to settle.
        let mut values = match start {
            Some(start) => wiring.to_neurons(start),
            None => wiring.to_neurons(&vec![0; self.problem.variables().len()]),
        };
        let mut sweeper = Sweeper::new(wiring, style.held, &mut values, &mut random);
        let mut network = Network::new(wiring, values, style.held, style.response);
        let scale = network.typical_field();
        let mut feedback = Feedback::new(style, &mut network, scale);
        let mut thermostat =
            Thermostat::new(style.heat, scale.unwrap_or(1.0), start.is_some(), random);
        thermostat.level_share = style.level_share;
        let mut cascades = Cascades::new(wiring.neurons());

        let mut fraction_at =
            |network: &Network<'_>| pace.fraction(network.work, network.best_score());
        // Even a run of cascades starts with a sweep, which mends most rows far sooner.
        sweeper.sweep(&mut network, &mut thermostat, |network| fraction_at(network).is_some());
        while let Some(fraction) = fraction_at(&network) {
            match style.response {
                Response::Linear => thermostat.regulate(fraction),
                Response::Quadratic => thermostat.follow_schedule(fraction),
            }
            feedback.adapt(&mut network, thermostat.temperature(), fraction);
            network.work += WORK_BETWEEN_SWEEPS;
            let goes_on = |network: &Network<'_>| fraction_at(network).is_some();
            if style.cascades {
                cascades.sweep(&mut network, &mut thermostat, goes_on);
            } else {
                sweeper.sweep(&mut network, &mut thermostat, goes_on);
            }
        }
        let state = wiring.to_variables(network.best_values());
        Entry { score: self.problem.score(&state), state }
    }
}
