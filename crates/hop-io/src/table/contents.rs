//! A table in one layout, and the numbers and labels that it then holds.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use ndarray::{Array2, ArrayViewMut1, Axis};
use rayon::prelude::*;

use super::sheet::Row;
use crate::error::{Error, Remedy, Result};
use crate::headings::{is_one_of, names_labels, names_names, names_totals};
use crate::note::Part;
use crate::numbers::{Cell, in_table, is_number, number, shows_decimal_comma, whole};
use crate::printable::quote;

/// The values that are worth a task of their own.
const PARALLEL_VALUES: usize = 1 << 14;

/// The first rows, from which the best column of labels is chosen.
const LABELS_SAMPLE: usize = 1000;

/// What the caller expects, which settles what the text alone leaves open.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Contents {
    /// `?` is allowed, and a column of whole numbers may be classes.
    Patterns,
    Numbers,
}

/// Columns count from 0 here, and from 1 in notes and messages.
#[derive(Clone)]
pub(crate) struct Table<'a> {
    pub(crate) path: &'a Path,
    pub(crate) titles: Vec<&'a Row>,
    pub(crate) body: Vec<&'a Row>,
    pub(crate) width: usize,
    /// The columns between the words at either side. The labels may be among them.
    pub(super) values: Range<usize>,
    pub(super) contents: Contents,
    pub(super) delimiter: u8,
    /// Each row of headings, with one for each column.
    pub(super) header: Vec<Vec<&'a str>>,
    /// The headings in a comment. They may be just a remark, so they never make a column labels.
    pub(super) remark: Vec<&'a str>,
    pub(super) notes: Vec<(Part, &'static str)>,
    pub(super) labels: Option<usize>,
    pub(super) has_decimal_commas: OnceLock<bool>,
}

impl<'a> Table<'a> {
    pub(super) fn note(&mut self, part: Part, taken_as: &'static str) {
        self.notes.push((part, taken_as));
    }

    pub(super) fn add_header(&mut self, row: &'a Row) {
        let corner = (row.len() + 1 == self.width).then_some("");
        let headings = corner.into_iter().chain((0..).map(|column| row.cell(column)));
        self.header.push(headings.take(self.width).collect());
        self.remark.clear();
        self.note(Part::Line(row.line), "the header");
    }

    pub(super) fn with_first_row_as_header(mut self) -> Self {
        let first = self.body.remove(0);
        if whole(first.cell(0)) == Some(self.body.len()) && first.filled() <= 2 {
            self.note(Part::Line(first.line), "a count");
        } else {
            self.add_header(first);
        }
        self
    }

    /// Leaves out the columns at either side whose heading says that they are labels.
    pub(super) fn set_aside_named_labels(&mut self) {
        let is_labels = |&column: &usize| {
            let mut headings = self.header.iter().map(|headings| headings[column]);
            let is_unnamed = !self.header.is_empty() && headings.clone().all(str::is_empty);
            let is_real = |cell: &str| is_number(cell) && cell.contains(['.', ',']);
            is_unnamed || (headings.any(names_labels) && !self.column(column).all(is_real))
        };
        let Range { start, end } = self.values;
        let start = start + (start..end - 1).take_while(is_labels).count();
        self.values = start..end - (start + 1..end).rev().take_while(is_labels).count();
    }

    /// Checks the width of each row, picks the labels unless the caller was `told`, and drops totals.
    pub(super) fn finished(mut self, labels: Option<usize>, told: bool) -> Result<Self> {
        let last = *self.body.last().ok_or_else(|| Error::new(self.path, "there is no data"))?;
        // A blank diagonal may take the last cell of the last row with it.
        let lost_corner = last.len() + 1 == self.width && self.is_hollow();
        let checked = &self.body[..self.body.len() - usize::from(lost_corner)];
        if let Some(odd) = checked.iter().find(|row| !row.has_width(self.width)) {
            let error = odd.wrong_width(self.path, self.width);
            let is_first = self.header.is_empty() && odd.line == self.body[0].line;
            return Err(if is_first { error.with_remedy(Remedy::Header) } else { error });
        }
        let aside = (0..self.values.start).chain(self.values.end..self.width);
        let aside = aside.filter(|&column| self.column(column).any(|cell| !cell.is_empty()));
        let mut aside: Vec<usize> = aside.chain(labels).collect();
        self.labels = labels.or_else(|| self.best_labels(&aside, told));
        if let Some(among_values) = self.labels.filter(|labels| !aside.contains(labels)) {
            aside.push(among_values);
        }
        for column in aside {
            let taken_as = if self.labels == Some(column) { "labels" } else { "unused" };
            self.note(Part::Column(column + 1), taken_as);
        }
        if self.value_columns().is_empty() {
            return Err(Error::new(self.path, "there is no column of data"));
        }
        let totals = self.labels.filter(|&labels| self.ends_in_totals(labels));
        let Some(labels) = totals else { return Ok(self) };
        // A row of bits may add up by chance.
        if last.cells().filter_map(number).any(|total| ![-1.0, 0.0, 1.0].contains(&total)) {
            self.note(Part::Line(last.line), "totals");
            self.body.pop();
        } else if !told {
            let doubt =
                Error::at(self.path, last.line, "this row could be data, or totals to delete");
            return Err(doubt.settled_by(Remedy::KeepRow(labels + 1)));
        }
        Ok(self)
    }

    /// The column that says the most about each row: one of those set aside, or names among numbers.
    fn best_labels(&self, aside: &[usize], told: bool) -> Option<usize> {
        let last = self.body.last()?;
        let sample = |column: usize| self.column(column).take(LABELS_SAMPLE);
        let distinct = |column: usize| sample(column).collect::<HashSet<_>>().len();
        // Patterns may share a label, as a class. The rows of other tables need names of their own.
        let tells_rows_apart = |column: usize| {
            self.contents == Contents::Numbers && 4 * distinct(column) > 3 * sample(column).count()
        };
        let holds_names = |&column: &usize| {
            let is_word = |cell: &str| Cell::of(cell) == Cell::Word;
            let is_mostly_words =
                || 2 * sample(column).filter(|cell| is_word(cell)).count() > sample(column).count();
            is_word(last.cell(column)) && is_mostly_words() && tells_rows_apart(column)
        };
        let may_look_inside = !told && !self.header.is_empty() && self.body.len() > 1;
        let inside = self.values.clone().filter(|_| may_look_inside).filter(holds_names);
        // Words say more than row numbers, and names more than their groups.
        let merit = |&column: &usize| {
            let is_words = !is_number(last.cell(column));
            let is_headed = self.headings(column).any(names_names);
            (is_words, tells_rows_apart(column), is_headed, distinct(column))
        };
        aside.iter().copied().chain(inside).rev().max_by_key(merit)
    }

    /// Whether the last row is labelled as the totals, and is.
    fn ends_in_totals(&self, labels: usize) -> bool {
        let [above @ .., last] = &self.body[..] else { return false };
        let is_mean = is_one_of(last.cell(labels), &["mean", "average"]);
        if above.len() < 2 || !(is_mean || names_totals(last.cell(labels))) {
            return false;
        }
        let divisor = if is_mean { above.len() as f64 } else { 1.0 };
        self.value_columns().into_iter().all(|column| {
            let values = above.iter().filter_map(|row| number(row.cell(column)));
            // A spreadsheet rounds what it shows.
            let rounding = 1e-3 * values.clone().map(f64::abs).sum::<f64>();
            let sum: f64 = values.sum();
            number(last.cell(column)).is_none_or(|total| (sum - divisor * total).abs() <= rounding)
        })
    }

    /// Whether the values form a square with nothing on its diagonal, as distances do.
    pub(crate) fn is_hollow(&self) -> bool {
        let mut diagonal = self.body.iter().zip(self.values.clone());
        self.body.len() == self.values.len()
            && diagonal
                .all(|(row, column)| number(row.cell(column)).is_none_or(|value| value == 0.0))
    }

    /// The largest number in some columns, from this row down.
    pub(super) fn largest(&self, columns: Range<usize>, first_row: usize) -> f64 {
        let rows = self.body[first_row..].par_iter();
        let cells = rows.flat_map_iter(|row| columns.clone().map(|column| row.cell(column)));
        cells.filter_map(number).reduce(|| 0.0, f64::max)
    }

    pub(crate) fn value_columns(&self) -> Vec<usize> {
        self.values.clone().filter(|&column| Some(column) != self.labels).collect()
    }

    pub(crate) fn column(&self, column: usize) -> impl Iterator<Item = &'a str> + Clone {
        self.body.iter().map(move |row| row.cell(column))
    }

    /// The headings of a column, from the top.
    pub(crate) fn headings(&self, column: usize) -> impl Iterator<Item = &'a str> {
        let rows = self.header.iter().chain([&self.remark]);
        rows.filter_map(move |headings| headings.get(column).copied())
    }

    pub(crate) fn labels(&self) -> Option<Vec<String>> {
        Some(self.column(self.labels?).map(String::from).collect())
    }

    /// The values in some columns, whatever the others hold. An unknown one (`?`) is NaN.
    pub(crate) fn values_in(&self, columns: &[usize]) -> Result<Array2<f64>> {
        self.fill(columns.len(), |_, row, place| self.value(row, columns[place]))
    }

    /// Makes `length` values of each row in parallel, from its index, its cells and their place.
    pub(crate) fn fill(
        &self,
        length: usize,
        read: impl Fn(usize, &Row, usize) -> Result<f64> + Sync,
    ) -> Result<Array2<f64>> {
        let mut values = Array2::zeros((self.body.len(), length));
        let rows = values.axis_iter_mut(Axis(0)).into_par_iter().enumerate();
        let rows = rows.with_min_len(PARALLEL_VALUES.div_ceil(length));
        let fill_row = |(index, values): (usize, ArrayViewMut1<'_, f64>)| {
            for (place, value) in values.into_iter().enumerate() {
                *value = read(index, self.body[index], place)?;
            }
            Ok(())
        };
        rows.map(fill_row).find_map_first(Result::err).map_or(Ok(values), Err)
    }

    #[inline(always)]
    pub(crate) fn value(&self, row: &Row, column: usize) -> Result<f64> {
        let cell = row.bytes(column);
        // There is no branch on which bit it is, since in a pattern that cannot be predicted.
        if let (Some(&first), Some(&last)) = (cell.first(), cell.last()) {
            let minus_signs = usize::from(first == b'-');
            if last.is_ascii_digit() & (cell.len() == minus_signs + 1) {
                return Ok([1.0, -1.0][minus_signs] * f64::from(last - b'0'));
            }
        }
        if self.contents == Contents::Patterns && row.cell(column) == "?" {
            return Ok(f64::NAN);
        }
        self.longer_value(row, column)
    }

    fn longer_value(&self, row: &Row, column: usize) -> Result<f64> {
        let cell = row.cell(column);
        let has_decimal_commas = || {
            let mut cells = self.values.clone().flat_map(|column| self.column(column));
            *self.has_decimal_commas.get_or_init(|| cells.any(shows_decimal_comma))
        };
        in_table(cell, self.delimiter, has_decimal_commas).map_err(|cause| {
            let message = format!("{} in column {} {cause}", quote(cell), column + 1);
            let error = Error::at(self.path, row.line, message);
            let is_first = self.header.is_empty() && row.line == self.body[0].line;
            match Cell::of(cell) {
                Cell::Word if is_first => error.with_remedy(Remedy::Header),
                Cell::Word if column == 0 => error.with_remedy(Remedy::Labels(1)),
                _ => error,
            }
        })
    }
}
