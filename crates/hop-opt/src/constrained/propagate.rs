//! Narrowing each variable to the values that the rows leave it.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::lists::Lists;
use super::problem::Problem;

/// The most visits to each term, on average. Rows can narrow wide integers by one value at a time,
/// and long rows can be woken by each of their variables.
const MOST_VISITS: usize = 20;

/// The relative error allowed for in a row of fractions, so that rounding never removes a value.
const ROUNDING: f64 = 1e-12;

/// The least and the greatest value of each variable.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Bounds {
    pub(super) lower: Vec<i64>,
    pub(super) upper: Vec<i64>,
}

impl Bounds {
    pub(super) fn as_given(problem: &Problem) -> Self {
        Self {
            lower: problem.variables().iter().map(|variable| variable.lower).collect(),
            upper: problem.variables().iter().map(|variable| variable.upper).collect(),
        }
    }

    /// Bounds that keep every feasible state, or `None` if the rows contradict each other.
    pub(super) fn propagated(problem: &Problem) -> Option<Self> {
        let mut bounds = Self::as_given(problem);
        let rows = problem.rows();
        let terms = rows.iter().enumerate().flat_map(|(index, row)| {
            row.terms.iter().map(move |&(variable, _)| (variable, index as u32))
        });
        let rows_of = Lists::gather(bounds.lower.len(), terms);

        let mut visits_left = MOST_VISITS * rows_of.entries();
        let mut queue: VecDeque<usize> = (0..rows.len()).collect();
        let mut is_queued = vec![true; rows.len()];
        let mut narrowed = Vec::new();
        while let Some(index) = queue.pop_front() {
            let row = &rows[index];
            let Some(left) = visits_left.checked_sub(row.terms.len()) else { break };
            visits_left = left;
            is_queued[index] = false;
            bounds.narrow(&row.terms, row.allowed(), &mut narrowed)?;
            for variable in narrowed.drain(..) {
                for &other in rows_of.get(variable) {
                    if !std::mem::replace(&mut is_queued[other as usize], true) {
                        queue.push_back(other as usize);
                    }
                }
            }
        }
        Some(bounds)
    }

    /// The least and the greatest sum of some terms.
    pub(super) fn reach(&self, terms: &[(usize, f64)]) -> RangeInclusive<f64> {
        let mut least = 0.0;
        let mut greatest = 0.0;
        for &(variable, coefficient) in terms {
            let at_lower = coefficient * self.lower[variable] as f64;
            let at_upper = coefficient * self.upper[variable] as f64;
            least += at_lower.min(at_upper);
            greatest += at_lower.max(at_upper);
        }
        least..=greatest
    }

    /// Narrows the variables of one row, and lists them. Gives `None` if the row cannot hold.
    fn narrow(
        &mut self,
        terms: &[(usize, f64)],
        allowed: RangeInclusive<f64>,
        narrowed: &mut Vec<usize>,
    ) -> Option<()> {
        let (least, greatest) = self.reach(terms).into_inner();
        let rounding = ROUNDING * (least.abs() + greatest.abs());
        let room_above = allowed.end() - least + rounding;
        let room_below = greatest - allowed.start() + rounding;
        if room_above < 0.0 || room_below < 0.0 || allowed.is_empty() {
            return None;
        }
        for &(variable, coefficient) in terms {
            let lower = self.lower[variable];
            let upper = self.upper[variable];
            let range = (upper - lower) as f64;
            let steps = |room: f64| (room / coefficient.abs()).min(range) as i64;
            let (rise, fall) = if coefficient > 0.0 {
                (steps(room_above), steps(room_below))
            } else {
                (steps(room_below), steps(room_above))
            };
            if rise.min(fall) < upper - lower {
                self.upper[variable] = lower + rise;
                self.lower[variable] = upper - fall;
                narrowed.push(variable);
            }
            if self.lower[variable] > self.upper[variable] {
                return None;
            }
        }
        Some(())
    }
}
