//! The textbook form of a constrained problem: a QUBO with squared penalties and slack bits.

use hop_core::{Error, MemoryLimit, Result, State, check};

use super::problem::Problem;
use super::propagate::Bounds;
use super::row::Row;
use crate::quadratic::{self, Constraint, Model};

/// The most decimal places of a row that is scaled to whole coefficients, as slack bits need.
const MOST_DECIMALS: i32 = 9;

/// The relative error allowed in a decimal that has been scaled to a whole number.
const DECIMAL_ROUNDING: f64 = 1e-14;

/// A QUBO whose least states are the best feasible states of a problem, if it has any.
///
/// Its value there is the objective, negated if that is to be maximised.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PenaltyForm {
    /// The QUBO. The bits of the variables come first, in their order, and then the slack bits.
    pub model: Model,
    /// The cost of missing a row by one unit, which is more than the objective's whole range.
    pub weight: f64,
    encodings: Vec<Encoding>,
}

/// A variable as its lower bound plus a sum of bits.
#[derive(Debug, Clone, PartialEq)]
struct Encoding {
    lower: i64,
    /// Each bit's index and worth.
    bits: Vec<(usize, f64)>,
}

impl PenaltyForm {
    /// The values of the problem's variables in a state of the QUBO.
    ///
    /// # Errors
    /// If the state has another number of variables.
    pub fn decode(&self, state: &State) -> Result<Vec<i64>> {
        check::size("variables in the state", self.model.variables(), state.len())?;
        let value = |encoding: &Encoding| {
            let high = encoding.bits.iter().filter(|&&(bit, _)| state.get(bit));
            encoding.lower + high.map(|&(_, worth)| worth as i64).sum::<i64>()
        };
        Ok(self.encodings.iter().map(value).collect())
    }
}

impl Problem {
    /// The penalty form, for solvers that know no constraints. [`solve`](super::solve()) does far better.
    ///
    /// A 0/1 variable is one bit, and a wider one has bits worth 1, 2, 4 and so on, and a remainder.
    ///
    /// ```
    /// use hop_opt::constrained::{Problem, Relation, Sense};
    /// use hop_opt::{MemoryLimit, quadratic, unobserved};
    ///
    /// let mut problem = Problem::new(Sense::Maximize);
    /// let boxes = problem.add_integer("boxes", 0..=9)?;
    /// problem.add_linear(boxes, 1.0)?;
    /// problem.add_row("weight", [(boxes, 3.0)], Relation::AtMost, 20.0)?;
    /// let form = problem.to_penalty_form(MemoryLimit::default())?;
    /// let best = quadratic::solve(&form.model, &Default::default(), &unobserved)?;
    /// assert_eq!(form.decode(&best.state)?, [6]);
    /// # Ok::<(), hop_opt::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no variables, a row's coefficients have more than nine decimals, or the QUBO is
    /// past the limit on memory.
    pub fn to_penalty_form(&self, limit: MemoryLimit) -> Result<PenaltyForm> {
        let mut bit_count = 0;
        let mut encodings = Vec::new();
        for variable in self.variables() {
            let mut bits = new_bits((variable.upper - variable.lower) as f64, &mut bit_count);
            if bits.is_empty() {
                // A fixed variable keeps a bit of no worth, so that binary variables keep their indices.
                bits.push((bit_count, 0.0));
                bit_count += 1;
            }
            encodings.push(Encoding { lower: variable.lower, bits });
        }
        let bounds = Bounds::as_given(self);
        let mut constraints = Vec::new();
        let mut entries = 0_usize;
        for row in self.rows() {
            if let Some(penalty) = Penalty::of(row, &bounds, &encodings, &mut bit_count)? {
                entries = entries.saturating_add(penalty.size * (penalty.size + 1) / 2);
                constraints.push((row, penalty.constraint));
            }
        }
        for &(first, second, _) in self.quadratic() {
            entries =
                entries.saturating_add(encodings[first].bits.len() * encodings[second].bits.len());
        }
        limit.allow("the penalty form", quadratic::bytes_needed(bit_count, entries))?;

        let mut penalised = quadratic::Problem::new(bit_count);
        let mut range = 0.0;
        for (first, second, coefficient) in self.objective_over_bits(&encodings, &bounds) {
            penalised.add_term(first, second, coefficient)?;
            range += coefficient.abs();
        }
        let weight = if range > 0.0 { (range + 1.0).floor().min(2.0 * range) } else { 1.0 };
        for (row, constraint) in constraints {
            penalised.require(&row.name, constraint, weight)?;
        }
        let model = penalised.to_model()?;
        let offset = model.offset() + self.sense().sign() * self.objective_at(&bounds.lower);
        Ok(PenaltyForm { model: model.with_offset(offset)?, weight, encodings })
    }

    /// The terms of the cost to minimise, without its constant.
    fn objective_over_bits(
        &self,
        encodings: &[Encoding],
        bounds: &Bounds,
    ) -> Vec<(usize, usize, f64)> {
        let sign = self.sense().sign();
        let mut terms = Vec::new();
        for (encoding, slope) in encodings.iter().zip(self.slopes_at(&bounds.lower)) {
            terms
                .extend(encoding.bits.iter().map(|&(bit, worth)| (bit, bit, sign * slope * worth)));
        }
        for &(first, second, coefficient) in self.quadratic() {
            for &(bit, worth) in &encodings[first].bits {
                for &(other, other_worth) in &encodings[second].bits {
                    terms.push((bit, other, sign * coefficient * worth * other_worth));
                }
            }
        }
        terms
    }
}

/// A row as a condition on bits.
struct Penalty {
    constraint: Constraint,
    /// The bits that it couples.
    size: usize,
}

impl Penalty {
    /// Gives `None` for a row that always holds. Slack bits are numbered from `bit_count`.
    fn of(
        row: &Row,
        bounds: &Bounds,
        encodings: &[Encoding],
        bit_count: &mut usize,
    ) -> Result<Option<Self>> {
        let row = with_whole_coefficients(row)?;
        let allowed = row.allowed();
        let reach = bounds.reach(&row.terms);
        if allowed.start() <= reach.start() && reach.end() <= allowed.end() {
            return Ok(None);
        }
        let base = row.activity(&bounds.lower);
        let lower = allowed.start().max(*reach.start()) - base;
        let upper = allowed.end().min(*reach.end()) - base;
        let mut terms = Vec::new();
        for &(variable, coefficient) in &row.terms {
            terms.extend(
                encodings[variable].bits.iter().map(|&(bit, worth)| (bit, coefficient * worth)),
            );
        }
        let sign = terms.first().map_or(1.0, |(_, coefficient)| coefficient.signum());
        let is_count = terms.iter().all(|&(_, coefficient)| coefficient == sign);
        if is_count && lower.min(upper) == sign.min(0.0) && upper - lower == 1.0 {
            let constraint = Constraint::at_most_one(terms.iter().map(|&(bit, _)| bit));
            return Ok(Some(Self { constraint, size: terms.len() }));
        }
        terms.extend(new_bits(upper - lower, bit_count));
        Ok(Some(Self {
            size: terms.len(),
            constraint: Constraint::Equality { terms, total: upper },
        }))
    }
}

/// New bits whose sums are exactly the whole numbers from 0 to `range`, each with its worth.
fn new_bits(range: f64, bit_count: &mut usize) -> Vec<(usize, f64)> {
    let mut bits = Vec::new();
    let mut covered = 0.0;
    while covered < range {
        let worth = f64::min(covered + 1.0, range - covered);
        bits.push((*bit_count, worth));
        *bit_count += 1;
        covered += worth;
    }
    bits
}

/// The row times the least power of ten that makes its coefficients whole.
fn with_whole_coefficients(row: &Row) -> Result<Row> {
    for scale in (0..=MOST_DECIMALS).map(|decimals| 10_f64.powi(decimals)) {
        let snap = |value: f64| {
            let scaled = scale * value;
            let is_whole = (scaled - scaled.round()).abs() <= DECIMAL_ROUNDING * scaled.abs();
            if is_whole { scaled.round() } else { scaled }
        };
        let terms: Vec<_> =
            row.terms.iter().map(|&(variable, size)| (variable, snap(size))).collect();
        if terms.iter().all(|(_, coefficient)| coefficient.fract() == 0.0) {
            return Ok(Row::new(String::new(), terms, snap(row.lower)..=snap(row.upper)));
        }
    }
    let name = &row.name;
    Err(Error::Invalid(format!(
        "slack bits cannot express the row {name}; round it to nine decimals"
    )))
}
