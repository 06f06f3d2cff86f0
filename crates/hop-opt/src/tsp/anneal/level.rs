//! A sample of the cities, with who is near whom.

use std::sync::OnceLock;

use hop_core::Random;
use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::network::MOST_ENDS;
use crate::tsp::Instance;
use crate::tsp::instance::squared_distance;

/// The neighbours that are kept for each city.
pub(super) const NEIGHBOURS: usize = 16;

type Tree<const AXES: usize> = RTree<GeomWithData<[f64; AXES], u32>>;

enum Index {
    Plane(Tree<2>),
    Space(Tree<3>),
    /// A matrix is searched row by row.
    None,
}

/// The cities `0..len` stand for the instance's cities `names`.
pub(super) struct Level<'a> {
    instance: &'a Instance,
    names: &'a [usize],
    /// Built on first use.
    index: OnceLock<Index>,
    /// The edge from the first city to the last, if it may not be cut.
    fixed: Option<[u32; 2]>,
    /// Found on first use: the nearest to go to, then for asymmetric distances the nearest to come from.
    neighbours: OnceLock<Vec<OnceLock<[u32; NEIGHBOURS]>>>,
}

impl<'a> Level<'a> {
    pub(super) fn new(instance: &'a Instance, names: &'a [usize]) -> Self {
        Self { instance, names, index: OnceLock::new(), fixed: None, neighbours: OnceLock::new() }
    }

    /// Makes a stretch of a longer tour into a round trip, by an edge that stands for all the rest.
    pub(super) fn with_ends_joined(self) -> Self {
        Self { fixed: Some([0, self.len() as u32 - 1]), ..self }
    }

    #[inline]
    pub(super) fn is_fixed(&self, a: u32, b: u32) -> bool {
        self.fixed.is_some_and(|edge| edge == [a.min(b), a.max(b)])
    }

    pub(super) fn len(&self) -> usize {
        self.names.len()
    }

    pub(super) fn name(&self, city: u32) -> usize {
        self.names[city as usize]
    }

    pub(super) fn is_symmetric(&self) -> bool {
        self.instance.is_symmetric()
    }

    #[inline]
    pub(super) fn distance(&self, from: u32, to: u32) -> f64 {
        self.instance.distance(self.names[from as usize], self.names[to as usize])
    }

    #[inline]
    pub(super) fn estimate(&self, from: u32, to: u32) -> f64 {
        self.instance.estimate(self.names[from as usize], self.names[to as usize])
    }

    /// The length of the round trip through these cities.
    pub(super) fn length(&self, cities: &[u32]) -> f64 {
        let legs = cities.iter().zip(cities.iter().cycle().skip(1));
        legs.map(|(&from, &to)| self.distance(from, to)).sum()
    }

    /// Gives `take` the estimate between each two ends of a part; if it matters, from even ends to odd ones.
    #[inline]
    pub(super) fn estimates(&self, ends: &[u32], mut take: impl FnMut(usize, usize, f64)) {
        let mut names = [0; MOST_ENDS];
        names.iter_mut().zip(ends).for_each(|(name, &end)| *name = self.names[end as usize]);
        if let Some((points, factor)) = self.instance.straight_lines() {
            let points = names.map(|name| points[name]);
            for a in 1..ends.len() {
                for b in 0..a {
                    take(a, b, factor * squared_distance(points[a], points[b]).sqrt());
                }
            }
        } else {
            let stride = if self.is_symmetric() { 1 } else { 2 };
            for a in (0..ends.len()).step_by(stride) {
                for b in (if stride == 1 { a + 1 } else { 1 }..ends.len()).step_by(stride) {
                    take(a, b, self.instance.estimate(names[a], names[b]));
                }
            }
        }
    }

    /// The cities nearest to go to from `city`, or to come from; the list repeats if there are too few.
    pub(super) fn neighbours(&self, city: u32, outward: bool) -> &[u32; NEIGHBOURS] {
        let outward = outward || self.is_symmetric();
        let lists = self.neighbours.get_or_init(|| {
            vec![OnceLock::new(); self.len() * if self.is_symmetric() { 1 } else { 2 }]
        });
        lists[city as usize + if outward { 0 } else { self.len() }].get_or_init(|| {
            let mut nearest = self.nearest(self.names[city as usize], NEIGHBOURS + 1, outward);
            nearest.retain(|&other| other != city);
            std::array::from_fn(|rank| nearest[rank % nearest.len()])
        })
    }

    /// For each city that the finer level adds, the nearest city of this one.
    pub(super) fn hosts_for(&self, finer: &Self) -> Vec<u32> {
        finer.names[self.len()..].par_iter().map(|&name| self.nearest(name, 1, false)[0]).collect()
    }

    /// A tour of this level from one of the coarser: each new city goes beside its host.
    pub(super) fn slip_in(&self, coarse: &[u32], hosts: &[u32]) -> Vec<u32> {
        let mut guests = vec![Vec::new(); coarse.len()];
        (coarse.len() as u32..)
            .zip(hosts)
            .for_each(|(guest, &host)| guests[host as usize].push(guest));
        let group = |place: usize| {
            let [before, host, after] =
                [coarse.len() - 1, 0, 1].map(|offset| coarse[(place + offset) % coarse.len()]);
            let along = |city: u32| self.estimate(before, city) - self.estimate(city, after);
            let mut group = [guests[host as usize].as_slice(), &[host]].concat();
            group.sort_by(|&a, &b| along(a).total_cmp(&along(b)));
            group
        };
        (0..coarse.len()).into_par_iter().flat_map_iter(group).collect()
    }

    fn nearest(&self, name: usize, count: usize, outward: bool) -> Vec<u32> {
        let [x, y, z] = self.instance.places().map_or([0.0; 3], |places| places[name]);
        let index = self.index.get_or_init(|| match self.instance.places() {
            Some(places) if self.names.iter().all(|&name| places[name][2] == 0.0) => {
                Index::Plane(tree(places, self.names))
            }
            Some(places) => Index::Space(tree(places, self.names)),
            None => Index::None,
        });
        match index {
            Index::Plane(tree) => search(tree, [x, y], count),
            Index::Space(tree) => search(tree, [x, y, z], count),
            Index::None => {
                let distance = |other| {
                    if outward {
                        self.instance.distance(name, other)
                    } else {
                        self.instance.distance(other, name)
                    }
                };
                let mut all: Vec<(f64, u32)> =
                    self.names.iter().map(|&other| distance(other)).zip(0..).collect();
                let order =
                    |a: &(f64, u32), b: &(f64, u32)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
                if count < all.len() {
                    all.select_nth_unstable_by(count, order);
                    all.truncate(count);
                }
                all.sort_unstable_by(order);
                all.into_iter().map(|(_, city)| city).collect()
            }
        }
    }
}

fn tree<const AXES: usize>(places: &[[f64; 3]], names: &[usize]) -> Tree<AXES>
where
    [f64; AXES]: rstar::Point<Scalar = f64>,
{
    // Many equal points would make each search visit them all.
    let blur = 1e-11
        * names
            .iter()
            .flat_map(|&name| places[name])
            .fold(1e-100, |largest: f64, value| largest.max(value.abs()));
    let mut random = Random::new(0);
    let point = |(city, &name): (u32, &usize)| {
        GeomWithData::new(
            std::array::from_fn(|axis| places[name][axis] + blur * random.unit()),
            city,
        )
    };
    RTree::bulk_load((0..).zip(names).map(point).collect())
}

fn search<const AXES: usize>(tree: &Tree<AXES>, point: [f64; AXES], count: usize) -> Vec<u32>
where
    [f64; AXES]: rstar::Point<Scalar = f64>,
{
    if count == 1 {
        return tree.nearest_neighbor(point).map(|found| found.data).into_iter().collect();
    }
    tree.nearest_neighbor_iter(point).take(count).map(|found| found.data).collect()
}
