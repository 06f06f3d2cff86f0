//! What a file calls its variables or nodes.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::list::Entry;

/// The name of each variable or node, in the order of the solution. It is serialised as a list of strings.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Names {
    /// Consecutive numbers.
    Counted(Range<usize>),
    /// Any other names.
    Listed(Vec<String>),
}

impl Names {
    /// The number of names.
    pub fn count(&self) -> usize {
        match self {
            Self::Counted(numbers) => numbers.len(),
            Self::Listed(names) => names.len(),
        }
    }

    /// Each name, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Cow<'_, str>> {
        (0..self.count()).map(move |index| match self {
            Self::Counted(numbers) => Cow::Owned((numbers.start + index).to_string()),
            Self::Listed(names) => Cow::Borrowed(names[index].as_str()),
        })
    }

    /// Whether they are just the places in the solution, counted from 0 or 1.
    pub fn are_places(&self) -> bool {
        matches!(self, Self::Counted(numbers) if numbers.start <= 1)
    }

    /// The names of a matrix's rows, or else their indices.
    pub(super) fn of_rows(names: Option<Vec<String>>, rows: usize) -> Self {
        names.map_or(Self::Counted(0..rows), Self::Listed)
    }

    /// Numbers the indices that occur from 0, in their order, and returns what they were.
    pub(super) fn renumber(entries: &mut [Entry]) -> Self {
        let numbers = occurring(entries);
        let first = numbers[0];
        let is_counted = numbers[numbers.len() - 1] - first == numbers.len() - 1;
        let place = |number: usize| {
            if is_counted {
                number - first
            } else {
                numbers.partition_point(|&other| other < number)
            }
        };
        entries.par_iter_mut().for_each(|(row, column, _)| {
            *row = place(*row);
            *column = place(*column);
        });
        if is_counted {
            Self::Counted(first..first + numbers.len())
        } else {
            Self::Listed(numbers.iter().map(usize::to_string).collect())
        }
    }
}

/// The indices of some entries, each once and in order.
pub(super) fn occurring(entries: &[Entry]) -> Vec<usize> {
    let indices = entries.iter().flat_map(|&(row, column, _)| [row, column]);
    let largest = indices.clone().max().unwrap_or(0);
    // Where indices are dense, marking them is many times faster than sorting.
    if largest / 16 < entries.len() {
        let mut occurs = vec![false; largest + 1];
        indices.for_each(|index| occurs[index] = true);
        return (0..=largest).filter(|&index| occurs[index]).collect();
    }
    let mut indices: Vec<usize> = indices.collect();
    indices.par_sort_unstable();
    indices.dedup();
    indices
}

impl Serialize for Names {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
