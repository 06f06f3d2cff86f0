//! From a cut tour to a small network, and from its outputs to a change of the tour.

use hop_core::Random;
use ndarray::Array2;

use super::cuts::{self, LongEdges};

use super::level::Level;
use super::network::{Gaps, LANES, MOST_ENDS, Networks, doors};
use super::ring::Ring;

/// The pieces that are free to move, besides the one that holds the first stop. Pieces of an
/// asymmetric tour cannot turn, so more of them fit in a network of the same size.
const TURNING_PIECES: usize = 9;
const DIRECTED_PIECES: usize = MOST_ENDS / 2 - 1;

/// How far a part's temperature follows its own edges rather than the tour's mean edge.
const LOCALITY: f64 = 0.9;

/// The mean extra length of a present edge, as a share of the temperature.
const STRAIN: f64 = 0.18;

/// A reconnection of some cut edges.
pub(super) struct Change {
    /// Cut edge `k` ran from `ends[2k]` to `ends[2k + 1]`.
    pub(super) ends: Vec<u32>,
    /// For each end, the end that it is now joined to.
    pub(super) partners: Vec<usize>,
    pub(super) lengthening: f64,
}

/// What the rounds of one step share.
pub(super) struct Round<'a> {
    pub(super) level: &'a Level<'a>,
    pub(super) ring: &'a Ring,
    pub(super) long_edges: &'a LongEdges,
    pub(super) steps: u32,
    pub(super) mean_edge: f64,
    /// The temperature of Metropolis's rule, in mean edges.
    pub(super) heat: f64,
}

impl Round<'_> {
    /// Anneals one part of the tour in each SIMD lane, and returns the changes that pass Metropolis's rule.
    pub(super) fn propose(
        &self,
        random: &mut Random,
        watch: Option<&mut dyn FnMut(Array2<f64>)>,
    ) -> Vec<Change> {
        if self.level.is_symmetric() {
            self.propose_with::<TURNING_PIECES, 2>(random, watch)
        } else {
            self.propose_with::<DIRECTED_PIECES, 1>(random, watch)
        }
    }

    fn propose_with<const PIECES: usize, const WAYS: usize>(
        &self,
        random: &mut Random,
        watch: Option<&mut dyn FnMut(Array2<f64>)>,
    ) -> Vec<Change> {
        let parts: [Part; LANES] = std::array::from_fn(|_| {
            Part::new(
                self.ring,
                &cuts::choose(self.level, self.ring, self.long_edges, PIECES + 1, random),
                random,
            )
        });
        let mut gaps = [[[0.0; LANES]; MOST_ENDS]; MOST_ENDS];
        let temperatures: [f64; LANES] =
            std::array::from_fn(|lane| self.measure(&parts[lane], &mut gaps, lane, random));
        let mut networks = Networks::<PIECES, WAYS>::new(parts[0].ends.len() / 2 - 1, &gaps);
        let routes = networks.anneal(self.steps, random, watch);
        let accept = |((part, route), temperature): ((&Part, [usize; PIECES]), f64)| {
            let change = part.change(
                self.level,
                route.into_iter().map(|visit| doors(visit / WAYS, visit % WAYS)),
            );
            change.filter(|change| change.lengthening <= temperature * random.exponential())
        };
        parts.iter().zip(routes).zip(temperatures).filter_map(accept).collect()
    }

    /// Gives one lane the gaps between a part's ends, in units of about its cut edges, and returns
    /// the part's temperature, which follows that scale too.
    fn measure(
        &self,
        Part { ends }: &Part,
        gaps: &mut Gaps,
        lane: usize,
        random: &mut Random,
    ) -> f64 {
        let count = ends.len();
        let typical = (ends
            .as_chunks()
            .0
            .iter()
            .map(|&[a, b]| self.level.estimate(a, b).sqrt())
            .sum::<f64>()
            * 2.0
            / count as f64)
            .powi(2);
        let typical = if typical > 0.0 { typical } else { self.mean_edge.max(f64::MIN_POSITIVE) };
        // No one cooling range suits every part, so it is varied.
        let scale = (random.unit() - 0.5).exp() / typical;
        let temperature = self.heat * self.mean_edge.powf(1.0 - LOCALITY) * typical.powf(LOCALITY);
        self.level.estimates(ends, |a, b, distance| {
            gaps[a][b][lane] = (distance * scale).min(100.0) as f32;
            gaps[b][a][lane] = gaps[a][b][lane];
        });
        // The present edges are made to look longer, or the network would mostly hand them back.
        let turning = self.level.is_symmetric();
        for end in (0..count).step_by(2) {
            let strain = (STRAIN * temperature * scale * random.exponential()).min(100.0) as f32;
            let twins = |end: usize, other: usize| {
                [end]
                    .into_iter()
                    .chain((turning && ends[other % count] == ends[end]).then_some(other % count))
            };
            for (a, b) in twins(end, end + count - 1)
                .flat_map(|a| twins(end + 1, end + 2).map(move |b| (a, b)))
            {
                gaps[a][b][lane] += strain;
                gaps[b][a][lane] = gaps[a][b][lane];
            }
        }
        temperature
    }
}

/// A tour cut into pieces, as the cities at the two ends of each cut edge.
struct Part {
    ends: Vec<u32>,
}

impl Part {
    fn new(ring: &Ring, cuts: &[u32], random: &mut Random) -> Self {
        let mut ends: Vec<u32> = cuts.iter().flat_map(|&city| [city, ring.next(city)]).collect();
        ends.rotate_left(2 * random.below(cuts.len()));
        Self { ends }
    }

    /// What passing through these pairs of ends would change, if anything.
    fn change(&self, level: &Level<'_>, route: impl Iterator<Item = [usize; 2]>) -> Option<Change> {
        // Turning a single city changes nothing, and should not look like a change.
        let upright = |[a, b]: [usize; 2]| {
            if self.ends[a] == self.ends[b] { [a.min(b), a.max(b)] } else { [a, b] }
        };
        let (mut joins, mut exit) = (Vec::new(), 0);
        for [entry, next_exit] in
            route.take(self.ends.len() / 2 - 1).map(upright).chain([[self.ends.len() - 1, 0]])
        {
            joins.extend((entry != exit ^ 1).then_some([exit, entry]));
            exit = next_exit;
        }
        if joins.is_empty() {
            return None;
        }
        let mut cut: Vec<usize> = joins.as_flattened().to_vec();
        cut.sort_unstable();
        let mut partners = vec![0; cut.len()];
        for join in &joins {
            let [a, b] = join.map(|end| cut.partition_point(|&other| other < end));
            (partners[a], partners[b]) = (b, a);
        }
        let length = |edges: &[[usize; 2]]| {
            edges.iter().map(|&[a, b]| level.distance(self.ends[a], self.ends[b])).sum::<f64>()
        };
        let lengthening = length(&joins) - length(cut.as_chunks().0);
        Some(Change {
            ends: cut.iter().map(|&end| self.ends[end]).collect(),
            partners,
            lengthening,
        })
    }
}
