//! Constraints as penalties.

use hop_core::{Coding, Result, State, check};
use serde::{Deserialize, Serialize};

use super::Model;

/// The most pairs of variables that the constraints of a problem may couple.
const MAX_PAIRS: usize = 1 << 30;

/// A condition on binary variables.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Constraint {
    /// `Σ a_i x_i = total`, at the cost of the squared miss.
    Equality {
        /// Each variable with its coefficient.
        terms: Vec<(usize, f64)>,
        /// What they must sum to.
        total: f64,
    },
    /// At most one of these variables is 1, at a cost for each pair that is.
    AtMostOne(Vec<usize>),
}

impl Constraint {
    /// Exactly one of these variables is 1.
    pub fn one_hot(variables: impl IntoIterator<Item = usize>) -> Self {
        Self::Equality {
            terms: variables.into_iter().map(|variable| (variable, 1.0)).collect(),
            total: 1.0,
        }
    }

    /// At most one of these variables is 1.
    pub fn at_most_one(variables: impl IntoIterator<Item = usize>) -> Self {
        Self::AtMostOne(variables.into_iter().collect())
    }

    fn variables(&self) -> Vec<usize> {
        match self {
            Self::Equality { terms, .. } => terms.iter().map(|&(variable, _)| variable).collect(),
            Self::AtMostOne(variables) => variables.clone(),
        }
    }

    fn holds(&self, state: &State) -> bool {
        match self {
            Self::AtMostOne(variables) => {
                variables.iter().filter(|&&variable| state.get(variable)).count() <= 1
            }
            Self::Equality { terms, total } => {
                let chosen = || {
                    terms
                        .iter()
                        .filter(|(variable, _)| state.get(*variable))
                        .map(|(_, coefficient)| coefficient)
                };
                (chosen().sum::<f64>() - total).abs()
                    <= 4.0 * f64::EPSILON * chosen().map(|term| term.abs()).sum::<f64>()
            }
        }
    }
}

/// An objective on binary variables, with named constraints that become penalties.
///
/// ```
/// use hop_opt::quadratic::{Constraint, Problem};
///
/// let mut problem = Problem::new(3);
/// problem.add_term(2, 2, -1.0)?;
/// problem.require("one is chosen", Constraint::one_hot(0..3), 5.0)?;
/// assert_eq!(problem.to_model()?.value(&"001".parse()?)?, -1.0);
/// assert_eq!(problem.broken(&"011".parse()?)?, ["one is chosen"]);
/// # Ok::<(), hop_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    variables: usize,
    objective: Vec<(usize, usize, f64)>,
    constraints: Vec<(String, Constraint, f64)>,
}

impl Problem {
    /// A problem with no objective and no constraints.
    pub fn new(variables: usize) -> Self {
        Self { variables, objective: Vec::new(), constraints: Vec::new() }
    }

    /// Adds `coefficient · x_a · x_b` to what is minimised; with `a == b` it is linear.
    pub fn add_term(&mut self, a: usize, b: usize, coefficient: f64) -> Result<()> {
        check::that(a.max(b) < self.variables, "a term names a variable past the last")?;
        self.objective.push((a, b, coefficient));
        Ok(())
    }

    /// Adds a constraint. Its weight should be above anything that the objective gains by breaking it.
    pub fn require(
        &mut self,
        name: impl Into<String>,
        constraint: Constraint,
        weight: f64,
    ) -> Result<()> {
        check::non_negative("a constraint's weight", weight)?;
        check::that(
            constraint.variables().iter().all(|&variable| variable < self.variables),
            "a constraint names a variable past the last",
        )?;
        self.constraints.push((name.into(), constraint, weight));
        Ok(())
    }

    /// The QUBO: the objective plus the penalties, which are zero where the constraints hold.
    pub fn to_model(&self) -> Result<Model> {
        let sizes = self.constraints.iter().map(|(_, constraint, _)| constraint.variables().len());
        let pair_count =
            sizes.fold(0_usize, |sum, size| sum.saturating_add(size.saturating_mul(size) / 2));
        check::at_most("pairs of variables in constraints", pair_count, MAX_PAIRS)?;
        let (mut terms, mut offset) = (self.objective.clone(), 0.0);
        for (_, constraint, weight) in &self.constraints {
            match constraint {
                Constraint::AtMostOne(variables) => {
                    terms.extend(pairs(variables).map(|(&a, &b)| (a, b, *weight)))
                }
                Constraint::Equality { terms: sum, total } => {
                    terms.extend(sum.iter().map(|&(variable, a)| {
                        (variable, variable, weight * a * (a - 2.0 * total))
                    }));
                    terms.extend(pairs(sum).map(|(a, b)| (a.0, b.0, 2.0 * weight * a.1 * b.1)));
                    offset += weight * total * total;
                }
            }
        }
        Model::new(self.variables, Coding::Binary, terms)?.with_offset(offset)
    }

    /// The names of the constraints that a state breaks.
    pub fn broken(&self, state: &State) -> Result<Vec<&str>> {
        check::size("variables in the state", self.variables, state.len())?;
        Ok(self
            .constraints
            .iter()
            .filter(|(_, constraint, _)| !constraint.holds(state))
            .map(|(name, ..)| name.as_str())
            .collect())
    }
}

fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    items
        .iter()
        .enumerate()
        .flat_map(|(index, first)| items[index + 1..].iter().map(move |second| (first, second)))
}
