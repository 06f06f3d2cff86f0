//! A problem while its file is read. Kinds and bounds come last in a file, so they are checked last.

use std::borrow::Cow;
use std::path::Path;

use foldhash::HashMap;
use hop_opt::constrained::{Problem, Sense, bytes_needed};

use super::implied_bounds;
use super::parts::{Column, Constraint};
use crate::error::{Error, InFile, Result};
use crate::note::Part;
use crate::reader::Reader;

/// Solvers write infinity as 1e30, or as 1e20.
const INFINITE_FROM: f64 = 1e20;

/// Bytes for each byte of the file, while it is parsed: a term of four bytes becomes twenty-four, in
/// a list that may be half empty.
const PARSING_BYTES: u64 = 12;

pub(super) struct Draft<'a> {
    pub(super) path: &'a Path,
    pub(super) reader: &'a Reader,
    pub(super) sense: Sense,
    pub(super) constant: f64,
    pub(super) columns: Vec<Column<'a>>,
    pub(super) products: Vec<(usize, usize, f64)>,
    pub(super) constraints: Vec<Constraint<'a>>,
    indices: HashMap<Cow<'a, str>, usize>,
}

/// A limit, with the numbers that stand for infinity made so.
pub(super) fn limit(value: f64) -> f64 {
    if value.abs() >= INFINITE_FROM { f64::INFINITY.copysign(value) } else { value }
}

impl<'a> Draft<'a> {
    pub(super) fn new(path: &'a Path, text: &str, reader: &'a Reader) -> Result<Self> {
        reader.allow(path, "reading it", PARSING_BYTES * text.len() as u64)?;
        Ok(Self {
            path,
            reader,
            sense: Sense::Minimize,
            constant: 0.0,
            columns: Vec::new(),
            products: Vec::new(),
            constraints: Vec::new(),
            indices: HashMap::default(),
        })
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    /// The index of a variable. A new one is continuous, and 0 or more.
    pub(super) fn variable(&mut self, name: impl Into<Cow<'a, str>>, line: usize) -> usize {
        let name = name.into();
        if let Some(index) = self.find(&name) {
            return index;
        }
        self.indices.insert(name.clone(), self.columns.len());
        self.columns.push(Column {
            name,
            line,
            bound_line: None,
            is_integer: false,
            lower: 0.0,
            upper: f64::INFINITY,
            cost: 0.0,
        });
        self.columns.len() - 1
    }

    pub(super) fn finish(mut self) -> Result<Problem> {
        let path = self.path;
        if self.columns.is_empty() {
            return Err(Error::new(path, "the problem has no variables"));
        }
        let row_terms: usize = self.constraints.iter().map(|row| row.terms.len()).sum();
        let bytes = bytes_needed(
            self.columns.len(),
            self.constraints.len(),
            row_terms + self.products.len(),
        );
        self.reader.allow(path, "solving it", bytes)?;
        self.fix_constants();
        let is_range = self.fold_ranges();
        if implied_bounds::fill_in(&mut self.columns, &self.constraints) {
            self.reader.note(path, Part::Whole, "missing bounds as those that the rows imply");
        }

        let mut problem = Problem::new(self.sense);
        problem.add_constant(self.constant).in_file(path)?;
        let mut indices = vec![usize::MAX; self.columns.len()];
        for (index, column) in
            self.columns.iter().enumerate().filter(|&(index, _)| !is_range[index])
        {
            let at_line = |error: hop_opt::Error| Error::at(path, column.line, error);
            let values = column.values(path)?;
            indices[index] = problem.add_integer(&*column.name, values).map_err(at_line)?;
            problem.add_linear(indices[index], column.cost).map_err(at_line)?;
        }
        for (first, second, coefficient) in self.products {
            problem.add_quadratic(indices[first], indices[second], coefficient).in_file(path)?;
        }
        for (number, row) in (1..).zip(self.constraints) {
            let name = row.name.map_or_else(|| format!("R{number}"), String::from);
            let terms = row.terms.into_iter().map(|(variable, size)| (indices[variable], size));
            problem
                .add_range(name, terms, row.range)
                .map_err(|error| Error::at(path, row.line, error))?;
        }
        Ok(problem)
    }

    /// Some writers express a constant as a continuous variable that a row of its own holds at 1.
    fn fix_constants(&mut self) {
        for row in &self.constraints {
            if let [(variable, coefficient)] = row.terms[..]
                && row.range.start() == row.range.end()
            {
                let column = &mut self.columns[variable];
                let value = row.range.start() / coefficient;
                if !column.is_integer && (column.lower..=column.upper).contains(&value) {
                    column.lower = value;
                    column.upper = value;
                }
            }
        }
    }

    /// CPLEX and Gurobi write a range as an equality with a slack, named `Rg` and then as the row.
    /// Turns each back into a range, and marks its slack.
    fn fold_ranges(&mut self) -> Vec<bool> {
        let mut is_range = vec![false; self.columns.len()];
        if self.columns.iter().all(|column| column.is_integer) {
            return is_range;
        }
        let mut uses = vec![0; self.columns.len()];
        let in_rows =
            self.constraints.iter().flat_map(|row| &row.terms).map(|&(variable, _)| variable);
        let in_products = self.products.iter().flat_map(|&(first, second, _)| [first, second]);
        in_rows.chain(in_products).for_each(|variable| uses[variable] += 1);

        for row in self.constraints.iter_mut().filter(|row| row.range.start() == row.range.end()) {
            let is_slack = |&(variable, _): &(usize, f64)| {
                let column = &self.columns[variable];
                let is_named = row.name.is_some() && column.name.strip_prefix("Rg") == row.name;
                is_named && !column.is_integer && column.cost == 0.0 && uses[variable] == 1
            };
            let Some(place) = row.terms.iter().position(is_slack) else { continue };
            let (slack, coefficient) = row.terms.remove(place);
            let column = &self.columns[slack];
            let [first, second] =
                [column.lower, column.upper].map(|bound| row.range.start() - coefficient * bound);
            row.range = first.min(second)..=first.max(second);
            is_range[slack] = true;
            self.reader.note(self.path, Part::Whole, "the Rg variables as ranges of their rows");
        }
        is_range
    }
}
