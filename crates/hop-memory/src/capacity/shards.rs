//! Splitting a sweep between machines, and putting it together again.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use hop_core::check;

use super::row::Row;
use crate::error::{Error, Result};

/// The most missing shards that a message names, so that it stays on one line.
const NAMED_SHARDS: usize = 8;

/// A share of a sweep: every Nth row, from row K. It is written `K/N`, and the default is all.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl Shard {
    /// The whole sweep.
    pub const ALL: Self = Self { number: 1, count: 1 };

    /// Shard `number` of `count`, counted from 1.
    ///
    /// # Errors
    /// If the number is not from 1 to the count.
    pub fn new(number: usize, count: usize) -> Result<Self> {
        check::that(
            (1..=count).contains(&number),
            "a shard's number is from 1 to the number of shards",
        )?;
        Ok(Self { number, count })
    }

    /// The indices of this shard's rows, among so many.
    pub(super) fn indices(self, rows: usize) -> impl ExactSizeIterator<Item = usize> {
        (self.number - 1..rows).step_by(self.count)
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self::ALL
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let expected = "expected K/N with K from 1 to N, such as 2/8";
        let (number, count) = text.split_once('/').ok_or(expected)?;
        let number = number.parse().map_err(|_| expected)?;
        let count = count.parse().map_err(|_| expected)?;
        Self::new(number, count).map_err(|_| expected)
    }
}

/// The rows of a whole sweep, in order, from the rows of its shards in any order.
///
/// # Errors
/// [`Error::OtherSweep`] for a shard with other settings, and [`Error::MissingRow`] unless every
/// row is there.
pub fn merge(shards: impl IntoIterator<Item = Vec<Row>>) -> Result<Vec<Row>> {
    let mut merged: BTreeMap<usize, Row> = BTreeMap::new();
    let mut stride = None;
    for (index, shard) in shards.into_iter().enumerate() {
        if let [first, second, ..] = shard.as_slice() {
            stride = stride.max(second.row.checked_sub(first.row).filter(|&rows| rows > 0));
        }
        for row in shard {
            if merged.values().next().is_some_and(|first| first.sweep != row.sweep) {
                return Err(Error::OtherSweep(index));
            }
            merged.insert(row.row, row);
        }
    }
    let Some(first) = merged.values().next() else {
        return Err(Error::invalid("the shards hold no rows"));
    };
    let expected = first.of;
    if let Some(row) = (1..=expected).find(|row| !merged.contains_key(row)) {
        // If no shard has two rows, a shard for each row does as well as the true number.
        let count = stride.unwrap_or(expected);
        let missing = (row..=expected).filter(|row| !merged.contains_key(row));
        let mut numbers = BTreeSet::new();
        for row in missing.take(merged.len() + NAMED_SHARDS) {
            numbers.insert((row - 1) % count + 1);
        }
        let name = |number| format!("shard {number}/{count}");
        let shards = numbers.into_iter().take(NAMED_SHARDS).map(name).collect();
        return Err(Error::MissingRow { row, found: merged.len(), expected, shards });
    }
    Ok(merged.into_values().collect())
}
