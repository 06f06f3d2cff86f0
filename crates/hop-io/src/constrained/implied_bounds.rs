//! The bounds that rows imply for integers whose file gives them none.

use std::collections::VecDeque;

use super::parts::{Column, Constraint, is_too_wide};

/// The relative error allowed for in a row's sum, so that rounding never removes a value.
const ROUNDING: f64 = 1e-12;

/// One limit of a row, as `sign · sum ≤ limit`.
struct Side<'a> {
    terms: &'a [(usize, f64)],
    sign: f64,
    limit: f64,
    /// How many of its terms have no least value yet. With two, it bounds nothing.
    open_terms: usize,
}

/// A side that waits for a variable's bound.
#[derive(Clone, Copy)]
struct Wait {
    side: usize,
    for_lower: bool,
}

/// Gives integers the bounds that they lack, where rows imply them. Returns whether it gave any.
///
/// Each bound is set once, so each side of a row is looked at no more than twice.
pub(super) fn fill_in(columns: &mut [Column<'_>], constraints: &[Constraint<'_>]) -> bool {
    if !columns.iter().any(|column| is_too_wide(column.lower) || is_too_wide(column.upper)) {
        return false;
    }
    let mut sides = sides_of(constraints);
    let mut waits = vec![Vec::new(); columns.len()];
    for (index, side) in sides.iter_mut().enumerate() {
        for (variable, coefficient) in side.signed_terms() {
            if least(&columns[variable], coefficient).is_none() {
                side.open_terms += 1;
                waits[variable].push(Wait { side: index, for_lower: coefficient > 0.0 });
            }
        }
    }

    let mut queue: VecDeque<usize> =
        (0..sides.len()).filter(|&side| sides[side].open_terms <= 1).collect();
    let mut has_given = false;
    while let Some(index) = queue.pop_front() {
        let bounded = sides[index].bound_variables(columns);
        has_given |= !bounded.is_empty();
        for Bounded { variable, is_lower } in bounded {
            for wait in waits[variable].iter().filter(|wait| wait.for_lower == is_lower) {
                sides[wait.side].open_terms -= 1;
                if sides[wait.side].open_terms <= 1 {
                    queue.push_back(wait.side);
                }
            }
        }
    }
    has_given
}

fn sides_of<'a>(constraints: &'a [Constraint<'_>]) -> Vec<Side<'a>> {
    let mut sides = Vec::new();
    for row in constraints {
        for (sign, limit) in [(1.0, *row.range.end()), (-1.0, -row.range.start())] {
            if limit.is_finite() {
                sides.push(Side { terms: &row.terms, sign, limit, open_terms: 0 });
            }
        }
    }
    sides
}

/// The least value of a term, if its variable has the bound for that.
fn least(column: &Column<'_>, coefficient: f64) -> Option<f64> {
    let bound = if coefficient > 0.0 { column.lower } else { column.upper };
    (!is_too_wide(bound)).then_some(coefficient * bound)
}

/// A bound that was given.
struct Bounded {
    variable: usize,
    is_lower: bool,
}

impl<'a> Side<'a> {
    fn signed_terms(&self) -> impl Iterator<Item = (usize, f64)> + use<'a> {
        let sign = self.sign;
        let terms = self.terms.iter().filter(|&&(_, coefficient)| coefficient != 0.0);
        terms.map(move |&(variable, coefficient)| (variable, sign * coefficient))
    }

    /// Bounds each integer by the room that the other terms leave it at their least.
    fn bound_variables(&self, columns: &mut [Column<'_>]) -> Vec<Bounded> {
        let least_terms: Vec<Option<f64>> = self
            .signed_terms()
            .map(|(variable, coefficient)| least(&columns[variable], coefficient))
            .collect();
        let sum: f64 = least_terms.iter().flatten().sum();
        let sizes: f64 = least_terms.iter().flatten().map(|term| term.abs()).sum();
        let room = self.limit - sum + ROUNDING * (self.limit.abs() + sizes);

        let mut bounded = Vec::new();
        for ((variable, coefficient), own) in self.signed_terms().zip(least_terms) {
            let column = &mut columns[variable];
            let are_others_bounded = self.open_terms == usize::from(own.is_none());
            let is_lower = coefficient < 0.0;
            let implied = (room + own.unwrap_or(0.0)) / coefficient;
            // A row that leaves no value is left to the search, which reports it as broken.
            let (bound, new) = if is_lower {
                (&mut column.lower, implied.ceil().min(column.upper.floor()))
            } else {
                (&mut column.upper, implied.floor().max(column.lower.ceil()))
            };
            let helps = is_too_wide(*bound) && implied.is_finite() && !is_too_wide(new);
            if !(column.is_integer && are_others_bounded && helps) {
                continue;
            }
            *bound = new;
            bounded.push(Bounded { variable, is_lower });
        }
        bounded
    }
}
