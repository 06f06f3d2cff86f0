//! Generated problems, all to be minimised. A penalty is 0 where its constraints hold.

use anyhow::Result;
use hop_core::{Coding, Random};
use hop_opt::quadratic::{Constraint, Model, Problem};
use ndarray::{Array2, Axis};

pub(super) struct Family {
    pub(super) name: &'static str,
    /// Whether the solver's constants were chosen on other instances of this kind.
    pub(super) is_tuned_on: bool,
    pub(super) sizes: [usize; 2],
    pub(super) generate: fn(usize, &mut Random) -> Result<Model>,
}

const fn tuned(
    name: &'static str,
    sizes: [usize; 2],
    generate: fn(usize, &mut Random) -> Result<Model>,
) -> Family {
    Family { name, is_tuned_on: true, sizes, generate }
}

const fn held_out(
    name: &'static str,
    sizes: [usize; 2],
    generate: fn(usize, &mut Random) -> Result<Model>,
) -> Family {
    Family { name, is_tuned_on: false, sizes, generate }
}

pub(super) const FAMILIES: [Family; 11] = [
    tuned("assignment", [15, 40], assignment),
    tuned("quadratic assignment", [15, 30], quadratic_assignment),
    tuned("choose-k", [80, 600], choose_k),
    tuned("knapsack", [40, 300], knapsack),
    tuned("bisection", [150, 1000], bisection),
    tuned("number partitioning", [30, 300], number_partitioning),
    tuned("Edwards-Anderson", [8, 16], edwards_anderson),
    tuned("Sherrington-Kirkpatrick", [200, 1000], sherrington_kirkpatrick),
    held_out("Wishart planted", [40, 150], wishart_planted),
    held_out("set partitioning", [30, 100], set_partitioning),
    held_out("portfolio", [30, 100], portfolio),
];

/// A whole number from 1 to `highest`.
fn whole(highest: usize, random: &mut Random) -> f64 {
    1.0 + random.below(highest) as f64
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(|a| (0..a).map(move |b| (a, b)))
}

fn require_sum(problem: &mut Problem, sizes: Vec<f64>, total: f64, weight: f64) -> Result<()> {
    let terms = sizes.into_iter().enumerate().collect();
    Ok(problem.require("sum", Constraint::Equality { terms, total }, weight)?)
}

/// A variable for each thing in each place, with one thing to a place.
fn permutation(size: usize, weight: f64) -> Result<Problem> {
    let mut problem = Problem::new(size * size);
    for line in 0..size {
        let row = (0..size).map(|place| line * size + place);
        let column = (0..size).map(|thing| thing * size + line);
        problem.require("row", Constraint::one_hot(row), weight)?;
        problem.require("column", Constraint::one_hot(column), weight)?;
    }
    Ok(problem)
}

fn assignment(size: usize, random: &mut Random) -> Result<Model> {
    let mut problem = permutation(size, 1000.0)?;
    for variable in 0..size * size {
        problem.add_term(variable, variable, whole(99, random))?;
    }
    Ok(problem.to_model()?)
}

/// Facilities stand on a grid of five columns, and half of their pairs have a flow.
fn quadratic_assignment(size: usize, random: &mut Random) -> Result<Model> {
    let mut problem = permutation(size, 50.0 * size as f64)?;
    for (a, b) in pairs(size) {
        let flow = whole(9, random) * random.below(2) as f64;
        for (here, there) in pairs(size) {
            let distance = (here / 5).abs_diff(there / 5) + (here % 5).abs_diff(there % 5);
            problem.add_term(a * size + here, b * size + there, flow * distance as f64)?;
            problem.add_term(a * size + there, b * size + here, flow * distance as f64)?;
        }
    }
    Ok(problem.to_model()?)
}

fn choose_k(size: usize, random: &mut Random) -> Result<Model> {
    let mut problem = Problem::new(size);
    for (a, b) in pairs(size) {
        problem.add_term(a, b, (50.0 * random.normal()).round())?;
    }
    require_sum(&mut problem, vec![1.0; size], (size / 4) as f64, 10_000.0)?;
    Ok(problem.to_model()?)
}

/// The room that is left is a binary number.
fn knapsack(items: usize, random: &mut Random) -> Result<Model> {
    let mut weights: Vec<f64> = (0..items).map(|_| whole(50, random)).collect();
    let capacity = weights.iter().sum::<f64>() as usize / 2;
    weights.extend((0..=capacity.ilog2()).map(|bit| f64::from(1 << bit)));
    let mut problem = Problem::new(weights.len());
    for item in 0..items {
        problem.add_term(item, item, -whole(99, random))?;
    }
    require_sum(&mut problem, weights, capacity as f64, 100.0)?;
    Ok(problem.to_model()?)
}

/// The fewest edges between two halves of a random graph with eight edges at a node.
fn bisection(nodes: usize, random: &mut Random) -> Result<Model> {
    let mut problem = Problem::new(nodes);
    for (a, b) in pairs(nodes) {
        if random.below(nodes) < 8 {
            problem.add_term(a, a, 1.0)?;
            problem.add_term(b, b, 1.0)?;
            problem.add_term(a, b, -2.0)?;
        }
    }
    require_sum(&mut problem, vec![1.0; nodes], (nodes / 2) as f64, 10.0)?;
    Ok(problem.to_model()?)
}

/// The value is the square of the difference between the two parts.
fn number_partitioning(count: usize, random: &mut Random) -> Result<Model> {
    let numbers: Vec<f64> = (0..count).map(|_| whole(300_000, random)).collect();
    let half = numbers.iter().sum::<f64>() / 2.0;
    let mut problem = Problem::new(count);
    require_sum(&mut problem, numbers, half, 4.0)?;
    Ok(problem.to_model()?)
}

/// Gaussian couplings on a periodic cubic lattice.
fn edwards_anderson(side: usize, random: &mut Random) -> Result<Model> {
    let mut terms = Vec::new();
    for site in 0..side.pow(3) {
        for stride in [1, side, side * side] {
            let is_last = site / stride % side == side - 1;
            let next = if is_last { site - stride * (side - 1) } else { site + stride };
            terms.push((site, next, random.normal()));
        }
    }
    Ok(Model::new(side.pow(3), Coding::Bipolar, terms)?)
}

fn sherrington_kirkpatrick(spins: usize, random: &mut Random) -> Result<Model> {
    let terms = pairs(spins).map(|(a, b)| (a, b, random.normal()));
    Ok(Model::new(spins, Coding::Bipolar, terms)?)
}

/// Hamze et al. (2020), with 0.75 equations for each spin. The planted state has the value 0.
fn wishart_planted(spins: usize, random: &mut Random) -> Result<Model> {
    let planted: Vec<f64> = (0..spins).map(|_| random.normal().signum()).collect();
    let mut equations = Array2::from_shape_simple_fn((spins * 3 / 4, spins), || random.normal());
    let means = equations.mean_axis(Axis(1)).expect("there are spins");
    equations -= &means.insert_axis(Axis(1));
    let products = equations.t().dot(&equations);
    let terms = pairs(spins).map(|(a, b)| (a, b, 2.0 * products[[a, b]] * planted[a] * planted[b]));
    Ok(Model::new(spins, Coding::Bipolar, terms)?.with_offset(products.diag().sum())?)
}

/// Each element must be in one chosen set. There are ten sets for each, one of which has it alone.
fn set_partitioning(elements: usize, random: &mut Random) -> Result<Model> {
    let mut problem = Problem::new(10 * elements);
    let mut sets_of: Vec<Vec<usize>> = (0..elements).map(|element| vec![element]).collect();
    let mut order: Vec<usize> = (0..elements).collect();
    for set in 0..10 * elements {
        let members = if set < elements { 0 } else { 2 + random.below(4) };
        random.shuffle(&mut order);
        for &element in &order[..members] {
            sets_of[element].push(set);
        }
        problem.add_term(set, set, 50.0 + whole(50, random))?;
    }
    for sets in sets_of {
        problem.require("element", Constraint::one_hot(sets), 1000.0)?;
    }
    Ok(problem.to_model()?)
}

/// Risk less return, where each holding is three bits and the holdings spend a budget.
fn portfolio(assets: usize, random: &mut Random) -> Result<Model> {
    let history = Array2::from_shape_simple_fn((2 * assets, assets), || random.normal());
    let covariance = history.t().dot(&history) / history.nrows() as f64;
    let returns: Vec<f64> = (0..assets).map(|_| 10.0 * random.unit()).collect();
    let units: Vec<f64> = (0..3 * assets).map(|bit| f64::from(1 << (bit % 3))).collect();
    let mut problem = Problem::new(units.len());
    for (a, &a_units) in units.iter().enumerate() {
        problem.add_term(a, a, -a_units * returns[a / 3])?;
        for (b, &b_units) in units.iter().enumerate() {
            problem.add_term(a, b, a_units * b_units * covariance[[a / 3, b / 3]])?;
        }
    }
    require_sum(&mut problem, units, 2.0 * assets as f64, 1000.0)?;
    Ok(problem.to_model()?)
}
