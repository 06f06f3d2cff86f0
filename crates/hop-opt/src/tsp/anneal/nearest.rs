//! Finding the nearest among some of an instance's cities.

use std::array;
use std::sync::OnceLock;

use hop_core::Random;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::tsp::instance::Instance;
use crate::tsp::metric::Point;

/// How far each point in a tree is moved at random, as a share of the largest coordinate. Many
/// equal points would make each search visit them all; this is just enough for `f64` to part them.
const JITTER: f64 = 1e-11;

/// The least value taken for the largest coordinate, so that points at the origin are parted too.
/// The square of the jitter is then still a normal `f64`.
const LEAST_EXTENT: f64 = 1e-100;

/// Which way a distance is measured from a city. It matters only if distances are asymmetric.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    /// From the city to another.
    Outward,
    /// From another to the city.
    Inward,
}

type Tree<const AXES: usize> = RTree<GeomWithData<[f64; AXES], u32>>;

enum Index {
    Plane(Tree<2>),
    Space(Tree<3>),
}

/// Searches some members of an instance.
pub(super) struct Nearest<'a> {
    instance: &'a Instance,
    members: &'a [usize],
    /// Built on first use. A matrix has none, so there every member is measured.
    index: OnceLock<Index>,
}

impl<'a> Nearest<'a> {
    pub(super) fn among(instance: &'a Instance, members: &'a [usize]) -> Self {
        Self { instance, members, index: OnceLock::new() }
    }

    /// Up to `count` members, nearest first, as indices into `members`. `city` is any of the instance's.
    pub(super) fn to(&self, city: usize, count: usize, direction: Direction) -> Vec<u32> {
        let Some(points) = self.instance.positions() else {
            return self.scan(city, count, direction);
        };
        let index = self.index.get_or_init(|| {
            if self.members.iter().all(|&member| points[member][2] == 0.0) {
                Index::Plane(build_tree(points, self.members))
            } else {
                Index::Space(build_tree(points, self.members))
            }
        });
        match index {
            Index::Plane(tree) => search_tree(tree, points[city], count),
            Index::Space(tree) => search_tree(tree, points[city], count),
        }
    }

    fn scan(&self, city: usize, count: usize, direction: Direction) -> Vec<u32> {
        struct Candidate {
            distance: f64,
            index: u32,
        }
        let measure = |(&member, index): (&usize, u32)| {
            let distance = match direction {
                Direction::Outward => self.instance.distance(city, member),
                Direction::Inward => self.instance.distance(member, city),
            };
            Candidate { distance, index }
        };
        let nearest_first = |a: &Candidate, b: &Candidate| {
            a.distance.total_cmp(&b.distance).then(a.index.cmp(&b.index))
        };
        let mut candidates: Vec<Candidate> = self.members.iter().zip(0..).map(measure).collect();
        if count < candidates.len() {
            candidates.select_nth_unstable_by(count, nearest_first);
            candidates.truncate(count);
        }
        candidates.sort_unstable_by(nearest_first);
        candidates.iter().map(|candidate| candidate.index).collect()
    }
}

fn build_tree<const AXES: usize>(points: &[Point], members: &[usize]) -> Tree<AXES>
where
    [f64; AXES]: rstar::Point<Scalar = f64>,
{
    let coordinates = members.iter().flat_map(|&city| points[city]);
    let jitter = JITTER * coordinates.map(f64::abs).fold(LEAST_EXTENT, f64::max);
    let mut random = Random::new(0);
    let mut entries = Vec::with_capacity(members.len());
    for (index, &city) in (0..).zip(members) {
        let point = array::from_fn(|axis| points[city][axis] + jitter * random.unit());
        entries.push(GeomWithData::new(point, index));
    }
    RTree::bulk_load(entries)
}

fn search_tree<const AXES: usize>(tree: &Tree<AXES>, point: Point, count: usize) -> Vec<u32>
where
    [f64; AXES]: rstar::Point<Scalar = f64>,
{
    let point = array::from_fn(|axis| point[axis]);
    if count == 1 {
        // The search for a single neighbour is much quicker than the general one.
        return vec![tree.nearest_neighbor(point).expect("a level has a city").data];
    }
    tree.nearest_neighbor_iter(point).take(count).map(|entry| entry.data).collect()
}
