//! What all the runs on one problem share.

use std::ops::RangeInclusive;

use super::capacity::CapacityRows;
use super::counting::{CountingRows, Limits, Literal};
use super::groups::{Held, Structure};
use super::objective::Objective;
use crate::constrained::lists::{Link, Lists};
use crate::constrained::problem::Problem;
use crate::constrained::propagate::Bounds;
use crate::constrained::row::typical_size;

/// A neuron stands for a variable that is still free, less its lower bound.
pub(in crate::constrained) struct Wiring {
    bounds: Bounds,
    /// Each neuron's variable.
    variables: Vec<usize>,
    /// Each neuron's greatest value.
    pub(in crate::constrained) ranges: Vec<f64>,
    pub(super) objective: Objective,
    pub(super) counting: CountingRows,
    pub(super) capacity: CapacityRows,
    /// For each kind of [`Held`], in order.
    structures: [Structure; 3],
}

impl Wiring {
    pub(in crate::constrained) fn new(problem: &Problem, bounds: Bounds) -> Self {
        let mut variables = Vec::new();
        let mut ranges = Vec::new();
        let mut neuron_of = vec![None; bounds.lower.len()];
        for (variable, (lower, upper)) in bounds.lower.iter().zip(&bounds.upper).enumerate() {
            if lower < upper {
                neuron_of[variable] = Some(variables.len());
                variables.push(variable);
                ranges.push((upper - lower) as f64);
            }
        }

        let mut sorter = RowSorter::new(&ranges);
        let mut terms = Vec::new();
        for row in problem.rows() {
            let allowed = row.allowed();
            let reach = bounds.reach(&row.terms);
            let base = row.activity(&bounds.lower);
            // A side that no state can pass needs no neuron.
            let lower = if reach.start() < allowed.start() {
                allowed.start() - base
            } else {
                f64::NEG_INFINITY
            };
            let upper =
                if reach.end() > allowed.end() { allowed.end() - base } else { f64::INFINITY };
            terms.clear();
            terms.extend(
                row.terms.iter().filter_map(|&(variable, size)| Some((neuron_of[variable]?, size))),
            );
            if !terms.is_empty() && (lower.is_finite() || upper.is_finite()) {
                sorter.add(&terms, lower..=upper);
            }
        }
        let neurons = ranges.len();
        let counting = CountingRows::new(neurons, sorter.counts, sorter.literals);
        let capacity = CapacityRows::new(neurons, sorter.limits, sorter.scales, sorter.links);
        let objective = objective_of(problem, &bounds.lower, &neuron_of, &ranges);
        let structures = [Held::Nothing, Held::Groups, Held::Permutations]
            .map(|held| Structure::find(&counting, held));
        Self { bounds, variables, ranges, objective, counting, capacity, structures }
    }

    pub(in crate::constrained) fn structure(&self, held: Held) -> &Structure {
        &self.structures[held as usize]
    }

    pub(in crate::constrained) fn neurons(&self) -> usize {
        self.ranges.len()
    }

    pub(in crate::constrained) fn counting_rows(&self) -> usize {
        self.counting.limits.len()
    }

    pub(in crate::constrained) fn capacity_rows(&self) -> usize {
        self.capacity.limits.len()
    }

    pub(in crate::constrained) fn rows(&self) -> usize {
        self.counting_rows() + self.capacity_rows()
    }

    pub(in crate::constrained) fn has_counting_equalities(&self) -> bool {
        self.counting.limits.iter().any(|limits| limits.least == limits.most)
    }

    pub(in crate::constrained) fn has_objective(&self) -> bool {
        let Objective { biases, squares, .. } = &self.objective;
        self.weights() > 0 || biases.iter().chain(squares).any(|&coefficient| coefficient != 0.0)
    }

    /// About the work of judging one neuron's move.
    pub(in crate::constrained) fn proposal_work(&self) -> u64 {
        1 + self.capacity.proposal_work
    }

    /// The terms of the rows that are judged anew for each proposal.
    pub(in crate::constrained) fn capacity_terms(&self) -> usize {
        self.capacity.members.entries()
    }

    /// The terms of all the rows.
    pub(in crate::constrained) fn row_terms(&self) -> usize {
        self.counting.members.entries() + self.capacity_terms()
    }

    /// The weights between neurons, in both directions.
    pub(in crate::constrained) fn weights(&self) -> usize {
        self.objective.entries()
    }

    /// A cost that no state is below.
    pub(in crate::constrained) fn least_cost(&self) -> f64 {
        self.objective.floor(&self.ranges)
    }

    /// The value of every variable.
    pub(in crate::constrained) fn to_variables(&self, neurons: &[f64]) -> Vec<i64> {
        let mut values = self.bounds.lower.clone();
        for (&variable, &value) in self.variables.iter().zip(neurons) {
            values[variable] += value as i64;
        }
        values
    }

    /// The nearest value of every neuron.
    pub(in crate::constrained) fn to_neurons(&self, values: &[i64]) -> Vec<f64> {
        let Bounds { lower, upper } = &self.bounds;
        let of_variable = |&it: &usize| (values[it].clamp(lower[it], upper[it]) - lower[it]) as f64;
        self.variables.iter().map(of_variable).collect()
    }
}

/// The cost to minimise, about the lower bounds.
fn objective_of(
    problem: &Problem,
    lower: &[i64],
    neuron_of: &[Option<usize>],
    ranges: &[f64],
) -> Objective {
    let sign = problem.sense().sign();
    let linear = problem.slopes_at(lower);
    let mut products = Vec::new();
    for &(first, second, coefficient) in problem.quadratic() {
        if let (Some(first), Some(second)) = (neuron_of[first], neuron_of[second]) {
            products.push((first, second, sign * coefficient));
        }
    }
    let free = linear.iter().zip(neuron_of).filter(|(_, neuron)| neuron.is_some());
    let biases = free.map(|(coefficient, _)| sign * coefficient).collect();
    Objective::new(sign * problem.objective_at(lower), biases, &products, ranges)
}

/// Sorts rows into the two kinds.
struct RowSorter<'a> {
    ranges: &'a [f64],
    counts: Vec<Limits>,
    literals: Lists<Literal>,
    limits: Vec<f64>,
    scales: Vec<f64>,
    links: Lists<Link>,
}

impl<'a> RowSorter<'a> {
    fn new(ranges: &'a [f64]) -> Self {
        Self {
            ranges,
            counts: Vec::new(),
            literals: Lists::new(),
            limits: Vec::new(),
            scales: Vec::new(),
            links: Lists::new(),
        }
    }

    fn add(&mut self, terms: &[(usize, f64)], allowed: RangeInclusive<f64>) {
        if let Some(limits) = self.as_count(terms, &allowed) {
            // A row of only negative terms counts the same neurons as one of positive terms.
            let all_negative = terms.iter().all(|&(_, coefficient)| coefficient < 0.0);
            let size = terms.len() as i32;
            let turned = Limits { least: size - limits.most, most: size - limits.least };
            self.counts.push(if all_negative { turned } else { limits });
            let literal =
                |&(neuron, size): &(usize, f64)| Literal::new(neuron, size < 0.0 && !all_negative);
            self.literals.push(terms.iter().map(literal));
            return;
        }
        for (sign, limit) in [(1.0, *allowed.end()), (-1.0, -allowed.start())] {
            if limit.is_finite() {
                self.limits.push(limit);
                self.scales.push(typical_size(terms).recip());
                let link = |&(neuron, size): &(usize, f64)| Link {
                    to: neuron as u32,
                    weight: sign * size,
                };
                self.links.push(terms.iter().map(link));
            }
        }
    }

    /// The limits on the count of a row's literals, if its terms differ only in sign and it can hold.
    fn as_count(&self, terms: &[(usize, f64)], allowed: &RangeInclusive<f64>) -> Option<Limits> {
        let unit = terms[0].1.abs();
        if terms.iter().any(|&(neuron, size)| size.abs() != unit || self.ranges[neuron] != 1.0) {
            return None;
        }
        let negated = terms.iter().filter(|&&(_, coefficient)| coefficient < 0.0).count() as f64;
        let least = ((allowed.start() / unit).ceil() + negated).max(0.0);
        let most = ((allowed.end() / unit).floor() + negated).min(terms.len() as f64);
        (least <= most).then_some(Limits { least: least as i32, most: most as i32 })
    }
}
