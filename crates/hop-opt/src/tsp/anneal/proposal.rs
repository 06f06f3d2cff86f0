//! A batch of rounds: cut the tour, let the networks reorder the pieces, and judge the results.

use std::{array, iter};

use hop_core::Random;

use super::change::Change;
use super::cuts::Cutter;
use super::level::Level;
use super::long_edges::LongEdges;
use super::network::{self, EndDistances, LANES, MOST_ENDS, Networks};
use super::part::Part;
use super::ring::Ring;
use crate::tsp::instance::Instance;
use crate::tsp::snapshots::Snapshots;
use crate::tsp::tour::Tour;

/// The free pieces in a part of a symmetric tour. A network's work grows as the cube of this, and
/// with nine a visit's sums still fit in the registers.
const TURNING_PIECES: usize = 9;

/// The free pieces in a part of an asymmetric tour. They cannot turn, so more fit in the same work.
const DIRECTED_PIECES: usize = MOST_ENDS / 2 - 1;

/// The exponent with which a part's temperature follows its own edges, rather than the tour's mean
/// edge. Near 1, dense and sparse regions freeze at the same time.
const LOCALITY: f64 = 0.9;

/// The mean extra length that the network sees on a present edge, as a share of the part's
/// temperature. Without it, the network would mostly hand back the tour that it was given.
const PRESENT_EDGE_PENALTY: f64 = 0.18;

/// The longest distance that a network is shown, in cut edges. Anything longer is as good as
/// forbidden, and would swamp the other terms of an `f32` sum.
const LONGEST_DISTANCE: f64 = 100.0;

/// Proposes changes to one tour.
pub(super) struct Proposer<'a> {
    pub(super) level: &'a Level<'a>,
    pub(super) ring: &'a Ring,
    pub(super) long_edges: &'a LongEdges,
    pub(super) cooling_steps: u32,
    pub(super) mean_edge: f64,
    /// The temperature of Metropolis's rule, in edge lengths.
    pub(super) temperature: f64,
}

impl Proposer<'_> {
    /// Makes one round in each SIMD lane, and returns the changes that pass Metropolis's rule.
    pub(super) fn propose(
        &self,
        random: &mut Random,
        snapshots: Option<&mut Snapshots>,
    ) -> Vec<Change> {
        if self.level.is_symmetric() {
            self.propose_with::<TURNING_PIECES, 2>(random, snapshots)
        } else {
            self.propose_with::<DIRECTED_PIECES, 1>(random, snapshots)
        }
    }

    fn propose_with<const PIECES: usize, const WAYS: usize>(
        &self,
        random: &mut Random,
        snapshots: Option<&mut Snapshots>,
    ) -> Vec<Change> {
        let cutter = Cutter { level: self.level, ring: self.ring, long_edges: self.long_edges };
        let parts: [Part; LANES] = array::from_fn(|_| {
            let cuts = cutter.choose(PIECES + 1, random);
            Part::new(self.ring, &cuts, random)
        });

        let mut distances = [[[0.0; LANES]; MOST_ENDS]; MOST_ENDS];
        let mut temperatures = [0.0; LANES];
        for (lane, part) in parts.iter().enumerate() {
            temperatures[lane] = self.fill_lane(&mut distances, lane, part, random);
        }

        let pieces = parts[0].free_pieces();
        let simd = fearless_simd::Level::new();
        let mut networks = Networks::<PIECES, WAYS>::new(pieces, &distances);
        network::cool(simd, &mut networks, self.cooling_steps, random, snapshots);
        let routes = network::routes(simd, &networks);

        let mut accepted = Vec::new();
        for (lane, part) in parts.iter().enumerate() {
            if let Some(change) = part.change(self.level, &routes[lane][..pieces])
                && change.lengthening <= temperatures[lane] * random.exponential()
            {
                accepted.push(change);
            }
        }
        accepted
    }

    /// Gives one lane the distances between a part's ends, in units of about its cut edges. Returns
    /// the part's temperature for Metropolis's rule, as a length.
    fn fill_lane(
        &self,
        distances: &mut EndDistances,
        lane: usize,
        part: &Part,
        random: &mut Random,
    ) -> f64 {
        let mut edge = part.typical_edge(self.level);
        if edge == 0.0 {
            edge = self.mean_edge.max(f64::MIN_POSITIVE);
        }
        let temperature =
            self.temperature * self.mean_edge.powf(1.0 - LOCALITY) * edge.powf(LOCALITY);
        // No one cooling range suits every part, so the unit varies by a factor of √e either way.
        let scale = (random.unit() - 0.5).exp() / edge;

        self.level.estimate_pairs(part.ends(), |a, b, distance| {
            let distance = (distance * scale).min(LONGEST_DISTANCE) as f32;
            distances[a][b][lane] = distance;
            distances[b][a][lane] = distance;
        });

        // A single city that can turn could keep its present edge by way of its other end.
        let with_twin = |end: usize| {
            let twin = part.twin(end).filter(|_| self.level.is_symmetric());
            iter::once(end).chain(twin)
        };
        for end in (0..part.ends().len()).step_by(2) {
            let penalty = PRESENT_EDGE_PENALTY * temperature * scale * random.exponential();
            let penalty = penalty.min(LONGEST_DISTANCE) as f32;
            for a in with_twin(end) {
                for b in with_twin(end + 1) {
                    distances[a][b][lane] += penalty;
                    distances[b][a][lane] = distances[a][b][lane];
                }
            }
        }
        temperature
    }
}

/// Records a network's outputs while it orders one part of a tour of the instance.
pub fn record_one_part(
    instance: &Instance,
    tour: &Tour,
    cooling_steps: u32,
    seed: u64,
    snapshots: &mut Snapshots,
) {
    let level = Level::new(instance, tour.cities());
    if !level.has_several_tours() {
        return;
    }
    let ring = Ring::new(level.listed_order());
    let proposer = Proposer {
        level: &level,
        ring: &ring,
        long_edges: &LongEdges::of(&level, &ring),
        cooling_steps,
        // At zero temperature the mean edge matters only to a part whose edges have no length.
        mean_edge: 1.0,
        temperature: 0.0,
    };
    proposer.propose(&mut Random::new(seed), Some(snapshots));
}
