//! Products and soft rows, each written exactly as linear rows over a new variable.

use std::ops::RangeInclusive;

use hop_core::{Error, Result, check};
use serde::{Deserialize, Serialize};

use super::problem::{LARGEST_BOUND, Problem, Variable};
use super::row::Relation;

/// What it costs to miss a soft row by some amount.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Penalty {
    /// This weight times the amount.
    Linear(f64),
    /// This weight times the square of the amount.
    Quadratic(f64),
}

impl Problem {
    /// Adds a variable that equals the product of two others, so that a row can hold that product.
    ///
    /// ```
    /// use hop_opt::constrained::{Problem, Relation, Sense, solve};
    ///
    /// let mut problem = Problem::new(Sense::Minimize);
    /// let switch = problem.add_binary("switch")?;
    /// let level = problem.add_integer("level", -5..=5)?;
    /// let output = problem.add_product(switch, level)?;
    /// problem.add_row("demand", [(output, 1.0)], Relation::Equal, -3.0)?;
    /// assert_eq!(solve(&problem, &Default::default(), &hop_opt::unobserved)?.values, [1, -3, -3]);
    /// # Ok::<(), hop_opt::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such variable, or neither is binary.
    pub fn add_product(&mut self, first: usize, second: usize) -> Result<usize> {
        let name = format!("{} · {}", self.variable(first)?.name, self.variable(second)?.name);
        let is_binary = |variable: &Variable| variable.lower >= 0 && variable.upper <= 1;
        let (switch, level) = if is_binary(self.variable(first)?) {
            (first, second)
        } else if is_binary(self.variable(second)?) {
            (second, first)
        } else {
            return Err(Error::Invalid(format!("in a row, {name} needs a binary factor")));
        };
        let &Variable { lower, upper, .. } = self.variable(level)?;
        let product = self.add_integer(&name, lower.min(0)..=upper.max(0))?;

        // McCormick's four rows. Two hold the product at 0 while the switch is off, and two hold it
        // at the level while the switch is on.
        let sides = [
            (lower, Relation::AtLeast, Relation::AtMost),
            (upper, Relation::AtMost, Relation::AtLeast),
        ];
        for (bound, when_off, when_on) in sides {
            let bound = bound as f64;
            self.add_row(&name, [(product, 1.0), (switch, -bound)], when_off, 0.0)?;
            self.add_row(
                &name,
                [(product, 1.0), (level, -1.0), (switch, -bound)],
                when_on,
                -bound,
            )?;
        }
        Ok(product)
    }

    /// Adds a row that may be missed at a cost. Each finite end gets a variable for the amount.
    ///
    /// # Errors
    /// If a coefficient or a limit is not whole, the weight is negative, and as for
    /// [`Problem::add_range`].
    pub fn add_soft_range(
        &mut self,
        name: &str,
        terms: impl IntoIterator<Item = (usize, f64)>,
        range: RangeInclusive<f64>,
        penalty: Penalty,
    ) -> Result<()> {
        let mut terms = Vec::from_iter(terms);
        let (Penalty::Linear(weight) | Penalty::Quadratic(weight)) = penalty;
        check::non_negative("a soft row's weight", weight)?;
        let limits = [*range.start(), *range.end()];
        let mut numbers = terms.iter().map(|&(_, coefficient)| coefficient).chain(limits);
        let is_whole = numbers.all(|number| number == number.round());
        check::that(is_whole, &format!("the soft row {name} must have whole numbers; scale it"))?;

        let sums = self.range_of_sum(&terms)?;
        let shortfall = (range.start() - sums.start(), 1.0);
        let excess = (sums.end() - range.end(), -1.0);
        let cost = self.sense().sign() * weight;
        for (most, coefficient) in [shortfall, excess] {
            if most > 0.0 {
                let miss = self.add_integer(name, 0..=LARGEST_BOUND.min(most as i64))?;
                terms.push((miss, coefficient));
                match penalty {
                    Penalty::Linear(_) => self.add_linear(miss, cost)?,
                    Penalty::Quadratic(_) => self.add_quadratic(miss, miss, cost)?,
                }
            }
        }
        self.add_range(name, terms, range)
    }

    /// The least and the greatest sum that the bounds allow.
    fn range_of_sum(&self, terms: &[(usize, f64)]) -> Result<RangeInclusive<f64>> {
        let mut least = 0.0;
        let mut greatest = 0.0;
        for &(index, coefficient) in terms {
            let variable = self.variable(index)?;
            let at_lower = coefficient * variable.lower as f64;
            let at_upper = coefficient * variable.upper as f64;
            least += at_lower.min(at_upper);
            greatest += at_lower.max(at_upper);
        }
        Ok(least..=greatest)
    }

    fn variable(&self, index: usize) -> Result<&Variable> {
        self.variables().get(index).ok_or(Error::NoSuch { what: "variable", index })
    }
}
