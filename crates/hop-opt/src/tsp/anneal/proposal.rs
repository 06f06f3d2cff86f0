//! A batch of rounds: cut the tour, let the networks join the pieces, and judge the results.

use std::array;

use fearless_simd::Level;
use hop_core::Random;

use super::change::Change;
use super::costs::Costs;
use super::cuts::Cutter;
use super::network::{self, Joins, LANES, MOST_PIECES};
use super::part::{Part, ones};
use super::ring::Ring;
use super::weights;
use crate::tsp::snapshots::Snapshots;

/// Proposes changes to one tour.
pub(super) struct Proposer<'a> {
    pub(super) level: Level,
    pub(super) cutter: Cutter<'a>,
    pub(super) costs: Costs<'a>,
    pub(super) ring: &'a Ring,
    pub(super) cooling_steps: u32,
    pub(super) temperature: f32,
}

struct Tolls {
    by_cut: [f32; MOST_PIECES],
    unit: f32,
}

impl Proposer<'_> {
    /// Makes one round in each lane, near that lane's home city, and returns the changes that are accepted.
    pub(super) fn propose(
        &self,
        homes: [u32; LANES],
        random: &mut Random,
        snapshots: Option<&mut Snapshots>,
    ) -> Vec<Change> {
        let problem = self.costs.problem;
        let symmetric = problem.is_symmetric();
        let most = if symmetric { 14.0_f64 } else { 16.0_f64 } as usize;
        let count = if problem.free_edges() <= most {
            problem.fewest_cuts() + random.below(problem.free_edges() + 1 - problem.fewest_cuts())
        } else {
            most
        };
        let parts =
            homes.map(|home| Part::new(self.ring, self.cutter.choose(count, home, random).edges()));
        let tolls: [Tolls; LANES] = array::from_fn(|lane| self.draw_tolls(&parts[lane], random));

        let unit = self.cutter.survey.unit;
        let scales = array::from_fn(|lane| 1.0 / (unit * f64::from(tolls[lane].unit)));
        let mut costs = weights::of_joins(self.level, self.costs, &parts, &scales);
        for lane in 0..LANES {
            self.charge(&mut costs, lane, &parts[lane], &tolls[lane]);
        }
        let outputs = network::cool(self.level, &costs, self.cooling_steps, snapshots);

        let mut accepted = Vec::new();
        for lane in 0..LANES {
            let part = &parts[lane];
            let Some((change, removed_cuts)) = part.read(&outputs, lane, symmetric) else {
                continue;
            };
            let gain = |change: &Change| {
                let price = |edges: &[[u32; 2]]| {
                    edges.iter().map(|&edge| self.costs.price(edge)).sum::<f64>()
                };
                let is_removed =
                    |&piece: &usize| change.removed.contains(&part.edge(part.cut_after(piece)));
                let saved: f32 = ones(removed_cuts)
                    .filter(is_removed)
                    .map(|piece| tolls[lane].by_cut[piece])
                    .sum();
                price(&change.removed) - price(&change.added) + f64::from(saved) * unit
            };

            let offers = if 1.0_f64 > 0.0 {
                change.worth_trying(gain)
            } else if gain(&change) >= 0.0 {
                vec![change]
            } else {
                vec![]
            };
            if let Some(first) = offers.first() {}
            accepted.extend(offers);
        }

        accepted
    }

    fn draw_tolls(&self, part: &Part, random: &mut Random) -> Tolls {
        let pieces = part.ends().len() / 2;
        let spreads = &self.cutter.survey.spreads;
        let mut by_cut = [0.0; MOST_PIECES];
        let mut roots = 0.0;
        for (piece, toll) in by_cut[..pieces].iter_mut().enumerate() {
            let [from, to] = part.edge(part.cut_after(piece));
            let links = self.cutter.links.of(from);
            let cost = links[usize::from(links[0].city != to)].cost;
            let spread = (spreads[from as usize] + spreads[to as usize]) / 2.0;
            let scale = spread + 0.3_f64 as f32 * cost.max(0.0);
            roots += (spread + 0.5_f64 as f32 * cost.max(0.0)).sqrt();
            let kick = if piece == pieces - 1 { 1.0_f64 as f32 } else { 1.0 };
            *toll = self.temperature * scale * random.exponential() as f32 * kick;
        }
        let mean_root = roots / pieces as f32;
        let zoom = if self.temperature == 0.0 && random.unit() < 0.5_f64 {
            1.0 / (1 << random.below(16.0_f64 as usize)) as f32
        } else {
            1.0
        };
        Tolls {
            by_cut,
            unit: zoom
                * mean_root
                * mean_root
                * (1.0 + 0.3_f64 * (2.0 * random.unit() - 1.0)) as f32,
        }
    }

    fn charge(&self, costs: &mut Joins, lane: usize, part: &Part, tolls: &Tolls) {
        // A single city that can turn could keep its present edge by way of its other end.
        let with_twin = |end: usize| {
            let has_twin = self.costs.problem.is_symmetric() && part.is_one_city(end / 2);
            [end, end ^ 1].into_iter().take(1 + usize::from(has_twin))
        };
        for piece in 0..costs.pieces() {
            let [exit, entry] = part.cut_after(piece);
            for a in with_twin(exit) {
                for b in with_twin(entry) {
                    costs.add([a, b], lane, tolls.by_cut[piece] / tolls.unit + 0.02_f64 as f32);
                }
            }
        }
    }
}
