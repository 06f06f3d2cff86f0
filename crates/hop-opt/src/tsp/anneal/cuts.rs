//! Choosing the edges to cut.

use hop_core::Random;

use super::level::{Level, NEIGHBOURS};
use super::ring::Ring;

/// The share of rounds that start at a long edge.
const LONG_START: f64 = 0.15;

/// How often the next cut is near the last one, rather than near any.
const CHAINED: f64 = 0.3;

/// The mean rank of the neighbour beside which a cut is made.
const MEAN_RANK: f64 = 3.0;

/// The longest edges, by which a tour's far-flung parts are held together.
pub(super) struct LongEdges {
    /// The longest quarter, from the longest down.
    edges: Vec<(f64, [u32; 2])>,
    /// The share of rounds that cut them together; more where they make up more of the length.
    share: f64,
}

impl LongEdges {
    pub(super) fn of(level: &Level<'_>, ring: &Ring) -> Self {
        let mut edges: Vec<_> = ring
            .order()
            .iter()
            .filter(|&&city| !level.is_fixed(city, ring.next(city)))
            .map(|&city| (level.estimate(city, ring.next(city)), [city, ring.next(city)]))
            .collect();
        let total: f64 = edges.iter().map(|edge| edge.0).sum();
        let longer =
            |a: &(f64, [u32; 2]), b: &(f64, [u32; 2])| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        edges.select_nth_unstable_by(ring.len() / 4, longer);
        edges.truncate(ring.len() / 4 + 1);
        edges.sort_unstable_by(longer);
        let longest: f64 = edges.iter().take(16).map(|edge| edge.0).sum();
        Self { edges, share: (longest / total).min(0.3) }
    }

    /// An edge whose rank is uniform on a log scale, named by the city that it leaves.
    fn pick(&self, ring: &Ring, random: &mut Random) -> u32 {
        let rank = 3.0 * ((1.0 + self.edges.len() as f64 / 3.0).powf(random.unit()) - 1.0);
        let [from, to] = self.edges[(rank as usize).min(self.edges.len() - 1)].1;
        if ring.next(to) == from { to } else { from }
    }
}

/// Up to `count` edges, each named by the city that it leaves, in tour order.
///
/// Most cuts are beside a near neighbour of an end that is already loose, so that the ends have
/// short new edges to choose from.
pub(super) fn choose(
    level: &Level<'_>,
    ring: &Ring,
    long: &LongEdges,
    count: usize,
    random: &mut Random,
) -> Vec<u32> {
    if ring.len() <= count {
        return ring.order().to_vec();
    }
    let far_flung = random.unit() < long.share;
    let mut cuts = Vec::with_capacity(count);
    let is_free = |city: u32| !level.is_fixed(city, ring.next(city));
    let first = if far_flung || random.unit() < LONG_START {
        long.pick(ring, random)
    } else {
        random.below(ring.len()) as u32
    };
    cuts.push(if is_free(first) { first } else { ring.next(first) });
    let long_share = if far_flung { 0.3 + 0.7 * random.unit() } else { 0.0 };
    // The loose end that the next cut is near, and whether the tour leaves it.
    let mut loose = (cuts[0], true);
    for attempt in 0.. {
        if cuts.len() == count {
            break;
        }
        let end = |cut: u32, leaving: bool| (if leaving { cut } else { ring.next(cut) }, leaving);
        if attempt == 0 || random.unit() > CHAINED {
            loose = end(cuts[random.below(cuts.len())], random.bits() & 1 == 0);
        }
        let (cut, leaving) = if attempt > 6 * count {
            (random.below(ring.len()) as u32, true)
        } else if far_flung && random.unit() < long_share {
            (long.pick(ring, random), true)
        } else {
            let neighbour = level.neighbours(loose.0, loose.1)
                [(random.exponential() * MEAN_RANK) as usize % NEIGHBOURS];
            let before = if level.is_symmetric() { random.bits() & 1 == 0 } else { loose.1 };
            (if before { ring.previous(neighbour) } else { neighbour }, before)
        };
        if !cuts.contains(&cut) && is_free(cut) {
            cuts.push(cut);
            loose = end(cut, leaving);
        }
    }
    cuts.sort_unstable_by_key(|&city| ring.place(city));
    cuts
}
