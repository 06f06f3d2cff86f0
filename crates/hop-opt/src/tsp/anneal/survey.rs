//! What is learnt about the cities before a search: their neighbours, potentials and scales.

use std::array;
use std::ops::ControlFlow;

use rayon::prelude::*;

use super::costs::{Costs, Direction, PerEnd};
use super::nearest::Nearest;
use super::problem::Problem;
use crate::tsp::instance::Distances;

/// The neighbours that are kept for each city. Good tours seldom join it to any other.
pub(super) const NEIGHBOURS: usize = 10;

/// The cities whose neighbours are found between two reports to the observer.
const CITIES_A_REPORT: usize = 1 << 14;

/// A city that another may well be joined to.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Neighbour {
    pub(super) city: u32,
    /// The reduced cost of the edge, in the survey's unit.
    pub(super) cost: f32,
}

pub(super) struct Survey {
    pub(super) potentials: PerEnd<f64>,
    /// From the cheapest up. The list repeats if there are too few cities.
    pub(super) neighbours: PerEnd<[Neighbour; NEIGHBOURS]>,
    /// For each city, how much its likely edges differ in cost, in the survey's unit. No potential
    /// changes that, so temperatures are measured against it.
    pub(super) spreads: Vec<f32>,
    /// The length that counts as 1: the median spread.
    pub(super) unit: f64,
}

/// The neighbours of each real city, with the prices of the edges to them.
type Lists = PerEnd<[u32; NEIGHBOURS]>;

impl Survey {
    /// Surveys a problem that has several tours, or gives up if the search ends first.
    pub(super) fn of(problem: &Problem<'_>, may_go_on: &dyn Fn(bool) -> bool) -> Option<Self> {
        if !problem.has_several_tours() {
            return None;
        }
        let mut potentials = PerEnd::filled(problem, 0.0);
        let mut lists = PerEnd::filled(problem, [0; NEIGHBOURS]);
        // Where neighbours are chosen by reduced cost, better potentials give better neighbours.
        let is_points = matches!(problem.distances(), Distances::Points(_));
        let listings = if is_points { 1 } else { 4.0_f64 as usize };
        for _ in 0..listings {
            list_neighbours(Costs::new(problem, &potentials), &mut lists, may_go_on)
                .continue_value()?;
            let sweeps = if is_points { 3.0_f64 } else { 30.0_f64 };
            balance(problem, &lists, &mut potentials, sweeps as usize);
        }
        let spreads = spreads(Costs::new(problem, &potentials), &lists);
        let unit = positive_median(spreads.clone()).unwrap_or(1.0);
        place_depot(problem, unit, &mut potentials, &mut lists);

        let costs = Costs::new(problem, &potentials);
        let mut neighbours = PerEnd::filled(problem, [Neighbour::default(); NEIGHBOURS]);
        for &direction in Direction::all(problem) {
            neighbours.side_mut(direction).par_iter_mut().enumerate().for_each(|(city, list)| {
                let city = city as u32;
                *list = lists.at(city, direction).map(|other| Neighbour {
                    city: other,
                    cost: (costs.reduced(direction.edge(city, other)) / unit) as f32,
                });
                list.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            });
        }
        let common = 0.1_f64;
        let blended = |spread: f64| ((1.0 - common) * spread / unit + common) as f32;
        let mut spreads: Vec<f32> = spreads.into_iter().map(blended).collect();
        spreads.resize(problem.len(), 1.0);
        Some(Self { potentials, neighbours, spreads, unit })
    }
}

fn list_neighbours(
    costs: Costs<'_>,
    lists: &mut Lists,
    may_go_on: &dyn Fn(bool) -> bool,
) -> ControlFlow<()> {
    let problem = costs.problem;
    let cities: Vec<u32> = (0..problem.real_cities() as u32).collect();
    let nearest = Nearest::among(problem, &cities);
    let entering = match problem.distances() {
        Distances::Roads(roads) if !problem.is_symmetric() => Some(roads.reversed()),
        _ => None,
    };
    for &direction in Direction::all(problem) {
        let chunks = lists.side_mut(direction).chunks_mut(CITIES_A_REPORT);
        for (lists, cities) in chunks.zip(cities.chunks(CITIES_A_REPORT)) {
            if !may_go_on(cities.len() == CITIES_A_REPORT) {
                return ControlFlow::Break(());
            }
            lists.par_iter_mut().zip(cities).for_each(|(list, &city)| {
                let found =
                    nearest.likely_partners(city, direction, NEIGHBOURS, costs, entering.as_ref());
                *list = array::from_fn(|rank| found[rank % found.len()]);
            });
        }
    }
    ControlFlow::Continue(())
}

/// The reduced costs of a city's edges to its neighbours, from the cheapest up.
fn sorted_costs(costs: Costs<'_>, lists: &Lists, city: u32, direction: Direction) -> Vec<f64> {
    let distinct = NEIGHBOURS.min(costs.problem.real_cities() - 1);
    let others = lists.at(city, direction)[..distinct].iter();
    let mut sorted: Vec<f64> =
        others.map(|&other| costs.reduced(direction.edge(city, other))).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted
}

fn balance(problem: &Problem<'_>, lists: &Lists, potentials: &mut PerEnd<f64>, sweeps: usize) {
    let wanted = if problem.is_symmetric() { 2 } else { 1 };
    for _ in 0..sweeps {
        for &direction in Direction::all(problem) {
            let costs = Costs::new(problem, potentials);
            let cities = (0..problem.real_cities() as u32).into_par_iter();
            let excess = |city| {
                let sorted = sorted_costs(costs, lists, city, direction);
                let at = |rank: usize| sorted[rank.min(sorted.len() - 1)];
                (at(wanted - 1) + at(wanted)) / 2.0
            };
            let excesses: Vec<f64> = cities.map(excess).collect();
            let rate = if problem.is_symmetric() { 0.5_f64 } else { 1.0 };
            for (potential, excess) in potentials.side_mut(direction).iter_mut().zip(excesses) {
                *potential += rate * excess;
            }
        }
    }
}

fn spreads(costs: Costs<'_>, lists: &Lists) -> Vec<f64> {
    let directions = Direction::all(costs.problem);
    let spread = |city: u32| {
        let in_direction = |&direction: &Direction| {
            let sorted = sorted_costs(costs, lists, city, direction);
            sorted[(5.0_f64 as usize).min(sorted.len() / 2)] - sorted[0]
        };
        directions.iter().map(in_direction).sum::<f64>() / directions.len() as f64
    };
    (0..costs.problem.real_cities() as u32).into_par_iter().map(spread).collect()
}

fn positive_median(mut values: Vec<f64>) -> Option<f64> {
    values.retain(|&value| value > 0.0);
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}

/// Gives the depot the cities of the highest potential as neighbours, since a path saves most by
/// ending there. Its own potential makes an ordinary end look a little dear.
fn place_depot(problem: &Problem<'_>, unit: f64, potentials: &mut PerEnd<f64>, lists: &mut Lists) {
    let depot = problem.real_cities();
    if depot == problem.len() {
        return;
    }
    for &direction in Direction::all(problem) {
        let potential = |city: u32| *potentials.at(city, direction.opposite());
        let mut cities: Vec<u32> = (0..depot as u32).collect();
        cities.par_sort_by(|&a, &b| potential(b).total_cmp(&potential(a)));
        let median = potential(cities[depot / 2]);
        lists.side_mut(direction)[depot] = array::from_fn(|rank| cities[rank % depot]);
        potentials.side_mut(direction)[depot] = -median - unit;
    }
}
