//! What is learnt about the cities before a search: their neighbours, potentials and spreads.

use std::array;
use std::ops::ControlFlow;

use rayon::prelude::*;

use super::costs::{Costs, Direction, PerEnd, in_units};
use super::nearest::Nearest;
use super::patience::Patience;
use super::problem::Problem;
use crate::tsp::instance::Distances;

/// The neighbours that are kept for each city. Good tours seldom join it to any other.
const NEIGHBOURS: usize = 10;

/// The cities whose neighbours are found between two looks at the clock: some tens of milliseconds.
const CITIES_A_LOOK: usize = 1 << 14;

/// The same for a matrix, as a number of its entries.
const ENTRIES_A_LOOK: usize = 1 << 21;

/// The times that neighbours are listed where no geometry gives them. They are then chosen by
/// reduced cost, so better potentials give better neighbours, and those better potentials.
const LISTINGS: usize = 4;

/// The sweeps that balance the potentials after each of those listings.
const SWEEPS: usize = 30;

/// The sweeps for points, or for very many cities. More would give points no shorter tours.
const QUICK_SWEEPS: usize = 3;

/// The most cities for which the potentials get all their listings and sweeps.
const MOST_CITIES_TO_REFINE: usize = 20_000;

/// A city's spread is from its cheapest edge to the one of this rank, counted from 0.
const SPREAD_RANK: usize = 5;

/// The share of a spread that is the median's, so that a city whose edges all tie still has one.
const COMMON_SPREAD: f32 = 0.1;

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
    /// For each city, how much its likely edges differ in cost, in the survey's unit. Its potential
    /// does not change that, so temperatures are measured against it.
    pub(super) spreads: Vec<f32>,
    /// The length that counts as 1: the median spread.
    pub(super) unit: f64,
}

/// The neighbours of each city, in no order.
type Lists = PerEnd<[u32; NEIGHBOURS]>;

impl Survey {
    /// There is none if the problem has just one tour, or if patience runs out.
    pub(super) fn of(problem: &Problem<'_>, patience: Patience<'_>) -> Option<Self> {
        if !problem.has_several_tours() {
            return None;
        }
        let mut potentials = PerEnd::filled(problem, 0.0);
        let mut lists = PerEnd::filled(problem, [0; NEIGHBOURS]);
        let is_quick = matches!(problem.distances(), Distances::Points(_))
            || problem.len() > MOST_CITIES_TO_REFINE;
        let (listings, sweeps) = if is_quick { (1, QUICK_SWEEPS) } else { (LISTINGS, SWEEPS) };
        for _ in (0..listings).take_while(|&listing| listing == 0 || patience.may_refine()) {
            list_neighbours(Costs::new(problem, &potentials), &mut lists, patience)
                .continue_value()?;
            for _ in (0..sweeps).take_while(|&sweep| sweep == 0 || patience.may_refine()) {
                balance(problem, &lists, &mut potentials);
            }
        }
        let spreads = spreads(Costs::new(problem, &potentials), &lists);
        let unit = positive_median(spreads.clone()).unwrap_or_else(|| problem.some_length());
        place_depot(problem, unit, &mut potentials, &mut lists);

        let neighbours = with_costs(Costs::new(problem, &potentials), &lists, unit);
        let blended = |spread: f64| (1.0 - COMMON_SPREAD) * in_units(spread, unit) + COMMON_SPREAD;
        let mut spreads: Vec<f32> = spreads.into_iter().map(blended).collect();
        spreads.resize(problem.len(), 1.0);
        Some(Self { potentials, neighbours, spreads, unit })
    }
}

fn list_neighbours(costs: Costs<'_>, lists: &mut Lists, patience: Patience<'_>) -> ControlFlow<()> {
    let problem = costs.problem;
    let cities: Vec<u32> = (0..problem.real_cities() as u32).collect();
    let nearest = Nearest::among(problem, &cities);
    let entering = problem.entering_roads();
    let chunk = match problem.distances() {
        Distances::Matrix(_) => ENTRIES_A_LOOK.div_ceil(cities.len()),
        Distances::Points(_) | Distances::Roads(_) => CITIES_A_LOOK,
    };
    for &direction in Direction::all(problem) {
        for (lists, cities) in lists.side_mut(direction).chunks_mut(chunk).zip(cities.chunks(chunk))
        {
            if cities.len() == chunk && !patience.may_go_on() {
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

/// The reduced costs of a city's edges of these ranks, counted from its cheapest. A rank past its
/// last edge stands for the last.
fn costs_at(
    ranks: [usize; 2],
    costs: Costs<'_>,
    lists: &Lists,
    city: u32,
    direction: Direction,
) -> [f64; 2] {
    let distinct = NEIGHBOURS.min(costs.problem.real_cities() - 1);
    let mut sorted =
        lists.at(city, direction).map(|other| costs.reduced(direction.edge(city, other)));
    sorted[..distinct].sort_unstable_by(f64::total_cmp);
    ranks.map(|rank| sorted[rank.min(distinct - 1)])
}

/// Moves each potential so that as many of its city's edges cost less than nothing as a tour needs.
/// These are the multipliers of the assignment problem, found at zero temperature.
fn balance(problem: &Problem<'_>, lists: &Lists, potentials: &mut PerEnd<f64>) {
    // Both ends of a symmetric edge move at once, so each goes half of the way.
    let (needed, rate) = if problem.is_symmetric() { (2, 0.5) } else { (1, 1.0) };
    for &direction in Direction::all(problem) {
        let costs = Costs::new(problem, potentials);
        let excess = |city| {
            let [last_in, first_out] =
                costs_at([needed - 1, needed], costs, lists, city, direction);
            (last_in + first_out) / 2.0
        };
        let excesses: Vec<f64> =
            (0..problem.real_cities() as u32).into_par_iter().map(excess).collect();
        for (potential, excess) in potentials.side_mut(direction).iter_mut().zip(excesses) {
            *potential += rate * excess;
        }
    }
}

fn spreads(costs: Costs<'_>, lists: &Lists) -> Vec<f64> {
    let cities = costs.problem.real_cities();
    let directions = Direction::all(costs.problem);
    let ranks = [0, SPREAD_RANK.min(cities / 2)];
    let spread = |city: u32| {
        let in_direction = |&direction: &Direction| {
            let [cheapest, dearer] = costs_at(ranks, costs, lists, city, direction);
            dearer - cheapest
        };
        directions.iter().map(in_direction).sum::<f64>() / directions.len() as f64
    };
    (0..cities as u32).into_par_iter().map(spread).collect()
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

fn with_costs(costs: Costs<'_>, lists: &Lists, unit: f64) -> PerEnd<[Neighbour; NEIGHBOURS]> {
    let mut neighbours = PerEnd::filled(costs.problem, [Neighbour::default(); NEIGHBOURS]);
    for &direction in Direction::all(costs.problem) {
        neighbours.side_mut(direction).par_iter_mut().enumerate().for_each(|(city, list)| {
            let city = city as u32;
            let cost = |other| in_units(costs.reduced(direction.edge(city, other)), unit);
            *list =
                lists.at(city, direction).map(|other| Neighbour { city: other, cost: cost(other) });
            list.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        });
    }
    neighbours
}
