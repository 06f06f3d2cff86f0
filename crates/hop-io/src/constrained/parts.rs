//! The variables and the rows of a problem, as its file gives them.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::path::Path;

use hop_opt::constrained::LARGEST_BOUND;

use crate::error::{Error, Result};
use crate::printable::quote;

/// A bound within this of a whole number is that number, since solvers print rounded bounds.
const BOUND_ROUNDING: f64 = 1e-9;

pub(super) struct Column<'a> {
    pub(super) name: Cow<'a, str>,
    /// The line that first names it.
    pub(super) line: usize,
    /// The last line that gives it a bound.
    pub(super) bound_line: Option<usize>,
    pub(super) is_integer: bool,
    pub(super) lower: f64,
    pub(super) upper: f64,
    pub(super) cost: f64,
}

pub(super) struct Constraint<'a> {
    pub(super) name: Option<&'a str>,
    pub(super) line: usize,
    pub(super) terms: Vec<(usize, f64)>,
    pub(super) range: RangeInclusive<f64>,
}

/// Whether a bound is missing, or past what a problem can hold.
pub(super) fn is_too_wide(bound: f64) -> bool {
    bound.abs() > LARGEST_BOUND as f64
}

impl Column<'_> {
    /// Its whole values, or why hop cannot take it.
    pub(super) fn values(&self, path: &Path) -> Result<RangeInclusive<i64>> {
        let fault = |line: usize, cause: &str| {
            Err(Error::at(path, line, format!("the variable {} {cause}", quote(&self.name))))
        };
        // Names that differ only in such letters would have become one variable.
        if self.name.contains(char::REPLACEMENT_CHARACTER) {
            return fault(self.line, "has letters that are not UTF-8; save the file as UTF-8");
        }
        let is_constant = self.lower == self.upper && self.lower.fract() == 0.0;
        if !self.is_integer && !is_constant {
            let cause = "is continuous; hop takes only binary and bounded integer variables";
            return fault(self.line, cause);
        }
        if self.upper == f64::INFINITY {
            return fault(self.line, "is unbounded above; give it an upper bound of at most 1e12");
        }
        if self.lower == f64::NEG_INFINITY {
            return fault(self.line, "is unbounded below; give it a lower bound of at least -1e12");
        }
        if let Some(bound) = [self.lower, self.upper].into_iter().find(|&bound| is_too_wide(bound))
        {
            let cause = format!("has the bound {bound:e}, past the limit of ±1e12");
            return fault(self.bound_line.unwrap_or(self.line), &cause);
        }
        let lower = (self.lower - BOUND_ROUNDING).ceil() as i64;
        Ok(lower..=(self.upper + BOUND_ROUNDING).floor() as i64)
    }
}
