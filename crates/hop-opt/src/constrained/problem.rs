//! A constrained problem, as its author states it.

use std::ops::RangeInclusive;

use hop_core::{Error, MAX_NEURONS, Result, check};

use super::row::{Relation, Row};
use crate::local::pace::Score;
use crate::sense::Sense;

/// The largest size of a variable's bound. Sums of many such values are still exact in an `f64`.
pub const LARGEST_BOUND: i64 = 1_000_000_000_000;

/// The most terms in all the rows, and in the objective. The network indexes them with 32 bits.
const MOST_TERMS: usize = 1 << 30;

/// Bytes for each variable or row: its name and its wiring.
const ITEM_BYTES: u64 = 250;

/// Bytes for each variable or row in each run that is under way.
const ITEM_BYTES_OF_A_RUN: u64 = 75;

/// The most runs that are under way at once, which is one of each style.
const MOST_RUNS: usize = 12;

/// Bytes for each term: in the problem, and in the network by row and by column.
const TERM_BYTES: u64 = 100;

/// About how many bytes it takes to hold and [`solve`](super::solve()) a problem of this size, on
/// the threads of the present pool.
pub fn bytes_needed(variables: usize, rows: usize, terms: usize) -> u64 {
    let runs = rayon::current_num_threads().min(MOST_RUNS) as u64;
    let item_bytes = ITEM_BYTES + ITEM_BYTES_OF_A_RUN * runs;
    let items = item_bytes.saturating_mul((variables as u64).saturating_add(rows as u64));
    items.saturating_add(TERM_BYTES.saturating_mul(terms as u64))
}

/// A variable that takes the whole values from `lower` to `upper`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// What reports call it.
    pub name: String,
    /// Its least value.
    pub lower: i64,
    /// Its greatest value.
    pub upper: i64,
}

/// An objective and rows, over variables that are known by their index in the order of adding.
///
/// The [module](super) has an example.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    sense: Sense,
    variables: Vec<Variable>,
    constant: f64,
    linear: Vec<f64>,
    products: Vec<(usize, usize, f64)>,
    rows: Vec<Row>,
    row_terms: usize,
}

impl Problem {
    /// A problem with no variables yet, and an objective of 0.
    pub fn new(sense: Sense) -> Self {
        Self {
            sense,
            variables: Vec::new(),
            constant: 0.0,
            linear: Vec::new(),
            products: Vec::new(),
            rows: Vec::new(),
            row_terms: 0,
        }
    }

    /// Adds a variable that is 0 or 1, and returns its index.
    ///
    /// # Errors
    /// If there are too many variables.
    pub fn add_binary(&mut self, name: impl Into<String>) -> Result<usize> {
        self.add_integer(name, 0..=1)
    }

    /// Adds a variable that takes these whole values, and returns its index.
    ///
    /// # Errors
    /// If there is no such value, a bound is past [`LARGEST_BOUND`], or there are too many variables.
    pub fn add_integer(
        &mut self,
        name: impl Into<String>,
        values: RangeInclusive<i64>,
    ) -> Result<usize> {
        let name = name.into();
        let (lower, upper) = values.into_inner();
        if lower > upper {
            return Err(Error::Invalid(format!("the bounds of {name} leave it no whole value")));
        }
        if lower < -LARGEST_BOUND || upper > LARGEST_BOUND {
            return Err(Error::Invalid(format!("the bounds of {name} must be within ±1e12")));
        }
        check::at_most("variables", self.variables.len() + 1, MAX_NEURONS)?;
        self.variables.push(Variable { name, lower, upper });
        self.linear.push(0.0);
        Ok(self.variables.len() - 1)
    }

    /// Adds a constant to the objective.
    ///
    /// # Errors
    /// If it is not finite.
    pub fn add_constant(&mut self, constant: f64) -> Result<()> {
        check::finite("the objective's constant", [constant])?;
        self.constant += constant;
        Ok(())
    }

    /// Adds `coefficient · variable` to the objective.
    ///
    /// # Errors
    /// If there is no such variable, or the coefficient is not finite.
    pub fn add_linear(&mut self, variable: usize, coefficient: f64) -> Result<()> {
        self.check_term(variable, coefficient)?;
        self.linear[variable] += coefficient;
        Ok(())
    }

    /// Adds `coefficient · first · second` to the objective. The two may be one variable.
    ///
    /// # Errors
    /// If there is no such variable, the coefficient is not finite, or there are too many terms.
    pub fn add_quadratic(&mut self, first: usize, second: usize, coefficient: f64) -> Result<()> {
        self.check_term(first.max(second), coefficient)?;
        check::at_most("terms in the objective", self.products.len() + 1, MOST_TERMS)?;
        if coefficient != 0.0 {
            self.products.push((first, second, coefficient));
        }
        Ok(())
    }

    /// Adds a row whose terms are variables with their coefficients. Repeated terms add.
    ///
    /// # Errors
    /// As for [`Problem::add_range`].
    pub fn add_row(
        &mut self,
        name: impl Into<String>,
        terms: impl IntoIterator<Item = (usize, f64)>,
        relation: Relation,
        limit: f64,
    ) -> Result<()> {
        self.add_range(name, terms, relation.range(limit))
    }

    /// Adds a row whose sum must lie in a range, which may be infinite at either end.
    ///
    /// # Errors
    /// If there is no such variable, a coefficient or a limit is not finite, or there are too many terms.
    pub fn add_range(
        &mut self,
        name: impl Into<String>,
        terms: impl IntoIterator<Item = (usize, f64)>,
        range: RangeInclusive<f64>,
    ) -> Result<()> {
        let terms: Vec<(usize, f64)> = terms.into_iter().collect();
        for &(variable, coefficient) in &terms {
            self.check_term(variable, coefficient)?;
        }
        let lower = Some(*range.start()).filter(|&lower| lower != f64::NEG_INFINITY);
        let upper = Some(*range.end()).filter(|&upper| upper != f64::INFINITY);
        check::finite("a row's limit", lower.into_iter().chain(upper))?;
        check::at_most("terms in the rows", self.row_terms + terms.len(), MOST_TERMS)?;
        self.row_terms += terms.len();
        self.rows.push(Row::new(name.into(), terms, range));
        Ok(())
    }

    fn check_term(&self, variable: usize, coefficient: f64) -> Result<()> {
        if variable >= self.variables.len() {
            return Err(Error::NoSuch { what: "variable", index: variable });
        }
        check::finite("a coefficient", [coefficient])
    }

    /// Which way is better.
    pub fn sense(&self) -> Sense {
        self.sense
    }

    /// The variables, in the order of their indices.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The rows, in the order of adding.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Each variable's linear coefficient in the objective.
    pub fn linear(&self) -> &[f64] {
        &self.linear
    }

    /// The objective's products, each of two variables and a coefficient, as they were added.
    pub fn quadratic(&self) -> &[(usize, usize, f64)] {
        &self.products
    }

    /// Whether the objective depends on any variable.
    pub fn has_objective(&self) -> bool {
        !self.products.is_empty() || self.linear.iter().any(|&coefficient| coefficient != 0.0)
    }

    /// The objective, with a value for each variable.
    ///
    /// # Errors
    /// If the number of values is wrong, or one is outside its variable's bounds.
    pub fn objective(&self, values: &[i64]) -> Result<f64> {
        self.check_values(values)?;
        Ok(self.objective_at(values))
    }

    /// The indices of the rows that these values break.
    ///
    /// A row of whole coefficients must hold exactly. Any other may miss by a billionth of its
    /// smallest coefficient, and by the rounding of its sum.
    ///
    /// # Errors
    /// As for [`Problem::objective`].
    pub fn broken(&self, values: &[i64]) -> Result<Vec<usize>> {
        self.check_values(values)?;
        Ok((0..self.rows.len()).filter(|&row| self.rows[row].violation(values) > 0.0).collect())
    }

    pub(super) fn check_values(&self, values: &[i64]) -> Result<()> {
        check::size("values for the variables", self.variables.len(), values.len())?;
        for (Variable { name, lower, upper }, value) in self.variables.iter().zip(values) {
            if !(lower..=upper).contains(&value) {
                return Err(Error::Invalid(format!(
                    "{name} must be from {lower} to {upper}, not {value}"
                )));
            }
        }
        Ok(())
    }

    pub(super) fn objective_at(&self, values: &[i64]) -> f64 {
        let mut sum = self.constant;
        for (coefficient, &value) in self.linear.iter().zip(values) {
            sum += coefficient * value as f64;
        }
        for &(first, second, coefficient) in &self.products {
            sum += coefficient * values[first] as f64 * values[second] as f64;
        }
        sum
    }

    /// The objective's slope along each variable.
    pub(super) fn slopes_at(&self, values: &[i64]) -> Vec<f64> {
        let mut slopes = self.linear.clone();
        for &(first, second, coefficient) in &self.products {
            slopes[first] += coefficient * values[second] as f64;
            slopes[second] += coefficient * values[first] as f64;
        }
        slopes
    }

    pub(super) fn score(&self, values: &[i64]) -> Score {
        let mut score = Score::feasible(self.sense.sign() * self.objective_at(values));
        for row in &self.rows {
            let violation = row.violation(values);
            score.broken += usize::from(violation > 0.0);
            score.violation += violation;
        }
        score
    }
}
