//! A batch of rounds: cut the tour, let the networks join the pieces, and judge the results.
//!
//! Heat enters as **tolls**: each cut edge is made dearer by a random amount. The network looks for
//! the cheapest tour at those prices, and a change is accepted if it is no dearer at them.

use std::array;

use fearless_simd::Level;
use hop_core::Random;

use super::change::Change;
use super::costs::Costs;
use super::cuts::Cutter;
use super::network::{self, Joins, LANES, MOST_PIECES};
use super::part::Part;
use super::ring::Ring;
use super::weights;
use crate::tsp::snapshots::Snapshots;

/// The cuts in a symmetric tour. A network's work grows as their cube, and its gain more slowly.
const SYMMETRIC_CUTS: usize = 14;

/// The cuts in an asymmetric tour. Its pieces cannot turn, so there are half as many joins.
const DIRECTED_CUTS: usize = MOST_PIECES;

/// How much an edge's own cost adds to the scale of its toll, besides its cities' spreads. It lets
/// the long edges between clusters move while the clusters keep their detail.
const TOLL_FOR_COST: f32 = 1.0;

/// The same for the unit of a network's temperatures, which must also resolve the short edges.
const UNIT_FOR_COST: f32 = 0.5;

/// The share by which a network's unit varies either way, since no one unit suits every part.
const UNIT_VARIATION: f64 = 0.3;

/// A further cost that only the network sees on a cut edge, in its unit. Among tours of about the
/// same cost, it then offers a new one.
const NUDGE: f32 = 0.02;

/// The share of cold rounds that look at finer detail, such as that within a far, tight cluster.
const ZOOMED: f64 = 0.4;

/// The most halvings of a network's unit in such a round. Past them an `f32` cannot resolve the costs.
const MOST_ZOOMS: usize = 18;

/// Proposes changes to one tour.
pub(super) struct Proposer<'a> {
    pub(super) simd: Level,
    pub(super) cutter: Cutter<'a>,
    pub(super) costs: Costs<'a>,
    pub(super) ring: &'a Ring,
    pub(super) cooling_steps: u32,
    /// The mean toll, in spreads.
    pub(super) temperature: f32,
}

/// A part, with its random prices. They are in the survey's unit.
struct Round {
    part: Part,
    /// The toll on the cut after each piece.
    tolls: [f32; MOST_PIECES],
    /// The cost that its network counts as 1.
    unit: f32,
}

impl Proposer<'_> {
    /// Makes one round in each lane, mostly near that lane's home city, and returns the changes
    /// that are worth trying.
    pub(super) fn propose(
        &self,
        homes: [u32; LANES],
        random: &mut Random,
        snapshots: Option<&mut Snapshots>,
    ) -> Vec<Change> {
        let count = self.count_cuts(random, snapshots.is_some());
        let rounds: [Round; LANES] =
            array::from_fn(|lane| self.draw_round(count, homes[lane], random));

        let parts = rounds.each_ref().map(|round| &round.part);
        let scales =
            rounds.each_ref().map(|round| 1.0 / (self.cutter.survey.unit * f64::from(round.unit)));
        let mut costs = weights::of_joins(self.simd, self.costs, parts, &scales);
        for (lane, round) in rounds.iter().enumerate() {
            self.charge_tolls(&mut costs, lane, round);
        }
        let outputs = network::cool(self.simd, &costs, self.cooling_steps, snapshots);

        let mut offers = Vec::new();
        for (lane, round) in rounds.iter().enumerate() {
            if let Some(change) = round.part.read(&outputs, lane) {
                offers.extend(change.worth_trying(|change| self.gain(change, round)));
            }
        }
        offers
    }

    /// A tour so small that one part holds it all is cut in any number of places, or else every
    /// round would pose the same problem. A part that is shown to a user is as large as it can be.
    fn count_cuts(&self, random: &mut Random, is_shown: bool) -> usize {
        let problem = self.costs.problem;
        let usual = if problem.is_symmetric() { SYMMETRIC_CUTS } else { DIRECTED_CUTS };
        if problem.free_edges() > usual || is_shown {
            return usual.min(problem.free_edges());
        }
        problem.fewest_cuts() + random.below(problem.free_edges() + 1 - problem.fewest_cuts())
    }

    fn draw_round(&self, count: usize, home: u32, random: &mut Random) -> Round {
        let cuts = self.cutter.choose(count, home, random);
        let part = Part::new(self.ring, cuts.edges(), self.costs.problem.is_symmetric());
        let spreads = &self.cutter.survey.spreads;
        let mut tolls = [0.0; MOST_PIECES];
        let mut roots = 0.0;
        for (piece, toll) in tolls[..count].iter_mut().enumerate() {
            let [from, to] = part.edge(part.cut_after(piece));
            let cost = self.cutter.links.cost([from, to]).max(0.0);
            let spread = (spreads[from as usize] + spreads[to as usize]) / 2.0;
            *toll =
                self.temperature * (spread + TOLL_FOR_COST * cost) * random.exponential() as f32;
            roots += (spread + UNIT_FOR_COST * cost).sqrt();
        }
        // Unlike the mean, the square of the mean root is not ruled by one long edge.
        let mean_root = roots / count as f32;
        let variation = 1.0 + UNIT_VARIATION * (2.0 * random.unit() - 1.0);
        let mut unit = mean_root * mean_root * variation as f32;
        if self.temperature == 0.0 && random.unit() < ZOOMED {
            unit /= (1 << random.below(MOST_ZOOMS)) as f32;
        }
        Round { part, tolls, unit }
    }

    fn charge_tolls(&self, costs: &mut Joins, lane: usize, round: &Round) {
        for piece in 0..costs.pieces() {
            let [exit, entry] = round.part.cut_after(piece);
            let toll = round.tolls[piece] / round.unit + NUDGE;
            for a in round.part.with_twin(exit) {
                for b in round.part.with_twin(entry) {
                    costs.add([a, b], lane, toll);
                }
            }
        }
    }

    /// What a change saves in prices and tolls, as a length.
    fn gain(&self, change: &Change, round: &Round) -> f64 {
        let price =
            |edges: &[[u32; 2]]| edges.iter().map(|&edge| self.costs.price(edge)).sum::<f64>();
        let tolls: f32 =
            change.removed.iter().map(|&edge| round.tolls[round.part.piece_before(edge)]).sum();
        price(&change.removed) - price(&change.added) + f64::from(tolls) * self.cutter.survey.unit
    }
}
