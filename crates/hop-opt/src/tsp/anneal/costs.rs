//! Reduced costs: prices less a potential at each end.
//!
//! Every tour leaves and enters each city once, so potentials change all tours alike. Good ones
//! take away what cannot matter, such as the way to a distant city, and leave likely edges near 0.

use super::problem::Problem;

/// The factor on the price of a gap when a search begins. Gaps are then dear, but within reach.
pub(super) const FIRST_GAP_FACTOR: f64 = 1.5;

/// The largest cost in a survey's unit, of either sign. Sums and products of such fit in an `f32`.
const MOST_UNITS: f64 = 1e15;

#[inline]
pub(super) fn in_units(cost: f64, unit: f64) -> f32 {
    (cost / unit).clamp(-MOST_UNITS, MOST_UNITS) as f32
}

/// Which way an edge is seen from a city. It matters only if distances are asymmetric.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Direction {
    /// From the city to another.
    #[default]
    Outward,
    /// From another to the city.
    Inward,
}

impl Direction {
    /// The directions in which a problem's cities look different.
    pub(super) fn all(problem: &Problem<'_>) -> &'static [Self] {
        if problem.is_symmetric() { &[Self::Outward] } else { &[Self::Outward, Self::Inward] }
    }

    #[inline]
    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Outward => Self::Inward,
            Self::Inward => Self::Outward,
        }
    }

    /// Which of a city's two links runs this way.
    #[inline]
    pub(super) fn side(self) -> usize {
        usize::from(self == Self::Inward)
    }

    /// The edge between a city and another, from its start to its end.
    #[inline]
    pub(super) fn edge(self, city: u32, other: u32) -> [u32; 2] {
        match self {
            Self::Outward => [city, other],
            Self::Inward => [other, city],
        }
    }
}

/// A value for each city, and for each direction if they differ.
#[derive(Clone)]
pub(super) struct PerEnd<T> {
    values: Vec<T>,
    /// Where the inward values begin. It is 0 if they are the outward ones.
    inward: usize,
}

impl<T: Clone> PerEnd<T> {
    pub(super) fn filled(problem: &Problem<'_>, value: T) -> Self {
        let inward = if problem.is_symmetric() { 0 } else { problem.len() };
        Self { values: vec![value; inward + problem.len()], inward }
    }

    #[inline]
    fn start(&self, direction: Direction) -> usize {
        if direction == Direction::Inward { self.inward } else { 0 }
    }

    #[inline]
    pub(super) fn at(&self, city: u32, direction: Direction) -> &T {
        &self.values[self.start(direction) + city as usize]
    }

    /// The value of each city in one direction.
    pub(super) fn side_mut(&mut self, direction: Direction) -> &mut [T] {
        let start = self.start(direction);
        let cities = self.values.len() - self.inward;
        &mut self.values[start..][..cities]
    }
}

/// A problem's prices at one time of a search, with its potentials.
#[derive(Clone, Copy)]
pub(super) struct Costs<'a> {
    pub(super) problem: &'a Problem<'a>,
    pub(super) potentials: &'a PerEnd<f64>,
    pub(super) gap_factor: f64,
}

impl<'a> Costs<'a> {
    pub(super) fn new(problem: &'a Problem<'a>, potentials: &'a PerEnd<f64>) -> Self {
        Self { problem, potentials, gap_factor: FIRST_GAP_FACTOR }
    }

    #[inline]
    pub(super) fn price(&self, [from, to]: [u32; 2]) -> f64 {
        self.problem.price(from, to, self.gap_factor)
    }

    #[inline]
    pub(super) fn reduced(&self, [from, to]: [u32; 2]) -> f64 {
        let leaving = self.potentials.at(from, Direction::Outward);
        let entering = self.potentials.at(to, Direction::Inward);
        self.price([from, to]) - (leaving + entering)
    }
}
