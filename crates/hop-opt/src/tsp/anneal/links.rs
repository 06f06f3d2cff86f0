//! Each city's two edges in a tour, with their costs.

use super::change::Change;
use super::costs::{Costs, in_units};
use super::problem::edges_of;

/// One of a city's edges.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Link {
    /// The city at its other end.
    pub(super) city: u32,
    /// Its reduced cost, in the survey's unit.
    pub(super) cost: f32,
}

/// Stands for the city of a link that has been removed.
const LOOSE: u32 = u32::MAX;

/// The edges of a tour. If distances are asymmetric, a city's first link leaves it and its second
/// enters it. Otherwise they are in no order, so turning a piece round changes none within it.
pub(super) struct Links {
    links: Vec<[Link; 2]>,
    unit: f64,
}

impl Links {
    pub(super) fn new(order: &[u32], costs: Costs<'_>, unit: f64) -> Self {
        let loose = Link { city: LOOSE, cost: 0.0 };
        let mut links = Self { links: vec![[loose; 2]; order.len()], unit };
        for edge in edges_of(order) {
            links.add(edge, costs);
        }
        links
    }

    #[inline]
    pub(super) fn of(&self, city: u32) -> &[Link; 2] {
        &self.links[city as usize]
    }

    #[inline]
    pub(super) fn has(&self, [a, b]: [u32; 2]) -> bool {
        self.of(a).iter().any(|link| link.city == b)
    }

    /// The cost of an edge that the tour has.
    #[inline]
    pub(super) fn cost(&self, [from, to]: [u32; 2]) -> f32 {
        let links = self.of(from);
        links[usize::from(links[0].city != to)].cost
    }

    pub(super) fn apply(&mut self, change: &Change, costs: Costs<'_>) {
        for &[from, to] in &change.removed {
            self.link_to(from, to, 0).city = LOOSE;
            self.link_to(to, from, 1).city = LOOSE;
        }
        for &edge in &change.added {
            self.add(edge, costs);
        }
    }

    fn add(&mut self, [from, to]: [u32; 2], costs: Costs<'_>) {
        let cost = in_units(costs.reduced([from, to]), self.unit);
        *self.link_to(from, LOOSE, 0) = Link { city: to, cost };
        *self.link_to(to, LOOSE, 1) = Link { city: from, cost };
    }

    /// A city's link to another. The likely side is tried first.
    fn link_to(&mut self, city: u32, other: u32, likely_side: usize) -> &mut Link {
        let links = &mut self.links[city as usize];
        let side = if links[likely_side].city == other { likely_side } else { 1 - likely_side };
        &mut links[side]
    }
}
