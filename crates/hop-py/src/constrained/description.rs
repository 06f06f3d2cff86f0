//! A constrained problem as the package describes one of dimod's.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use hop_opt::constrained::{LARGEST_BOUND, Penalty, Problem, Sense, bytes_needed};
use serde::Deserialize;

use crate::error::Result;

/// A problem to minimise.
#[derive(Deserialize)]
pub(super) struct Description {
    variables: Vec<Variable>,
    objective: Sum,
    constant: f64,
    rows: Vec<Row>,
}

#[derive(Deserialize)]
struct Variable {
    name: String,
    lower: f64,
    upper: f64,
}

/// Terms over the indices of the variables.
#[derive(Deserialize)]
struct Sum {
    linear: Vec<(usize, f64)>,
    products: Vec<(usize, usize, f64)>,
}

#[derive(Deserialize)]
struct Row {
    name: String,
    sum: Sum,
    lower: f64,
    upper: f64,
    /// What missing the row costs, if it is soft.
    penalty: Option<Penalty>,
}

impl Description {
    pub(super) fn bytes_needed(&self) -> u64 {
        let sums = self.rows.iter().map(|row| &row.sum).chain([&self.objective]);
        let terms = sums.map(|sum| sum.linear.len() + sum.products.len()).sum();
        bytes_needed(self.variables.len(), self.rows.len(), terms)
    }

    pub(super) fn into_problem(self) -> Result<Problem> {
        let mut problem = Problem::new(Sense::Minimize);
        for Variable { name, lower, upper } in self.variables {
            // dimod gives an unbounded integer a bound of 2⁵³.
            let lower = (lower.ceil() as i64).max(-LARGEST_BOUND);
            let upper = (upper.floor() as i64).min(LARGEST_BOUND);
            problem.add_integer(name, lower..=upper)?;
        }
        problem.add_constant(self.constant)?;
        for (variable, coefficient) in self.objective.linear {
            problem.add_linear(variable, coefficient)?;
        }
        for (first, second, coefficient) in self.objective.products {
            problem.add_quadratic(first, second, coefficient)?;
        }

        let mut product_variables = HashMap::new();
        for Row { name, sum, lower, upper, penalty } in self.rows {
            let mut terms = sum.linear;
            for (first, second, coefficient) in sum.products {
                let product = match product_variables.entry((first.min(second), first.max(second)))
                {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(place) => *place.insert(problem.add_product(first, second)?),
                };
                terms.push((product, coefficient));
            }
            match penalty {
                Some(penalty) => problem.add_soft_range(&name, terms, lower..=upper, penalty)?,
                None => problem.add_range(name, terms, lower..=upper)?,
            }
        }
        Ok(problem)
    }
}
