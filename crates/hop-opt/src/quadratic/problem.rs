//! Constraints as penalties.

use hop_core::{Coding, Result, State, check};
use serde::{Deserialize, Serialize};

use super::model::Model;

/// The most pairs of variables that the constraints of a problem may couple. Their terms alone
/// would take 24 GiB.
const MOST_PAIRS: usize = 1 << 30;

/// The error allowed in an equality, as a share of the sizes of its terms: a few roundings.
const EQUALITY_TOLERANCE: f64 = 4.0 * f64::EPSILON;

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
                let mut sum = 0.0;
                let mut sum_of_sizes = 0.0;
                for &(variable, coefficient) in terms {
                    if state.get(variable) {
                        sum += coefficient;
                        sum_of_sizes += coefficient.abs();
                    }
                }
                (sum - total).abs() <= EQUALITY_TOLERANCE * sum_of_sizes
            }
        }
    }

    /// Appends the terms of the penalty to `qubo`, and returns its constant.
    fn add_penalty(&self, weight: f64, qubo: &mut Vec<(usize, usize, f64)>) -> f64 {
        match self {
            Self::AtMostOne(variables) => {
                for (&a, &b) in pairs(variables) {
                    qubo.push((a, b, weight));
                }
                0.0
            }
            // This expands `weight · (Σ a_i x_i - total)²`, in which x² = x.
            Self::Equality { terms, total } => {
                for &(variable, coefficient) in terms {
                    let linear = weight * coefficient * (coefficient - 2.0 * total);
                    qubo.push((variable, variable, linear));
                }
                for (&(a, a_coefficient), &(b, b_coefficient)) in pairs(terms) {
                    qubo.push((a, b, 2.0 * weight * a_coefficient * b_coefficient));
                }
                weight * total * total
            }
        }
    }
}

/// A constraint of a problem.
#[derive(Debug, Clone, PartialEq)]
struct Requirement {
    name: String,
    constraint: Constraint,
    weight: f64,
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
/// # Ok::<(), hop_opt::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    variables: usize,
    objective: Vec<(usize, usize, f64)>,
    requirements: Vec<Requirement>,
}

impl Problem {
    /// A problem with no objective and no constraints.
    pub fn new(variables: usize) -> Self {
        Self { variables, objective: Vec::new(), requirements: Vec::new() }
    }

    /// Adds `coefficient · x_a · x_b` to what is minimised; with `a == b` it is linear.
    ///
    /// # Errors
    /// If a variable is past the last.
    pub fn add_term(&mut self, a: usize, b: usize, coefficient: f64) -> Result<()> {
        check::that(a.max(b) < self.variables, "a term names a variable past the last")?;
        self.objective.push((a, b, coefficient));
        Ok(())
    }

    /// Adds a constraint. Its weight should be above anything that the objective gains by breaking it.
    ///
    /// # Errors
    /// If the weight is negative or not finite, or a variable is past the last.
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
        self.requirements.push(Requirement { name: name.into(), constraint, weight });
        Ok(())
    }

    /// The QUBO: the objective plus the penalties, which are zero where the constraints hold.
    ///
    /// # Errors
    /// If the constraints couple more than 2³⁰ pairs of variables, and as for [`Model::new`].
    pub fn to_model(&self) -> Result<Model> {
        let mut pair_count = 0_usize;
        for requirement in &self.requirements {
            let size = requirement.constraint.variables().len();
            pair_count = pair_count.saturating_add(size.saturating_mul(size) / 2);
        }
        check::at_most("pairs of variables in constraints", pair_count, MOST_PAIRS)?;

        let mut terms = self.objective.clone();
        let mut offset = 0.0;
        for requirement in &self.requirements {
            offset += requirement.constraint.add_penalty(requirement.weight, &mut terms);
        }
        Model::new(self.variables, Coding::Binary, terms)?.with_offset(offset)
    }

    /// The names of the constraints that a state breaks.
    ///
    /// # Errors
    /// If the state has another number of variables.
    pub fn broken(&self, state: &State) -> Result<Vec<&str>> {
        check::size("variables in the state", self.variables, state.len())?;
        let broken =
            self.requirements.iter().filter(|requirement| !requirement.constraint.holds(state));
        Ok(broken.map(|requirement| requirement.name.as_str()).collect())
    }
}

/// Each item with each later one.
fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    items
        .iter()
        .enumerate()
        .flat_map(|(index, first)| items[index + 1..].iter().map(move |second| (first, second)))
}
