//! The rows of a caller's array as packed bits, with no copy of its numbers.

use hop_core::{Coding, Cue, Element, State};
use ndarray::{ArrayView1, ArrayView2};

use crate::parallel::map_each;

// A flag for each kind of value, so that one pass over the numbers tells all.
const HIGH: u8 = 1;
const ZERO: u8 = 2;
const MINUS_ONE: u8 = 4;
const MISSING: u8 = 8;
const OTHER: u8 = 16;

/// Rows of bits, some of which may be unknown.
pub(crate) struct BitRows {
    rows: Vec<Row>,
    /// The flags of all the values together.
    found: u8,
}

struct Row {
    high: State,
    zero: State,
    missing: State,
    found: u8,
}

impl BitRows {
    /// Packs rows whose values are all -1, 0, 1 or NaN.
    pub(crate) fn of_bits<T: Element + Sync>(rows: ArrayView2<'_, T>) -> Option<Self> {
        Self::pack(rows, |value| {
            let flag = flag_if(value == 1.0, HIGH)
                | flag_if(value == 0.0, ZERO)
                | flag_if(value == -1.0, MINUS_ONE)
                | flag_if(value.is_nan(), MISSING);
            flag | flag_if(flag == 0, OTHER)
        })
    }

    /// Packs any rows. A value is high if it is above the threshold.
    pub(crate) fn above<T: Element + Sync>(rows: ArrayView2<'_, T>, threshold: f64) -> Self {
        let flag = |value: f64| {
            flag_if(value > threshold, HIGH)
                | flag_if(value == -1.0, MINUS_ONE)
                | flag_if(value.is_nan(), MISSING)
        };
        Self::pack(rows, flag).expect("a threshold makes every value a bit")
    }

    fn pack<T: Element + Sync>(
        rows: ArrayView2<'_, T>,
        flag: impl Fn(f64) -> u8 + Sync,
    ) -> Option<Self> {
        let pack_row = |row| Row::pack(row, &flag);
        let rows = map_each(rows.outer_iter().collect(), pack_row);
        let rows: Vec<Row> = rows.into_iter().collect::<Option<_>>()?;
        let found = rows.iter().fold(0, |found, row| found | row.found);
        Some(Self { rows, found })
    }

    /// Bits are bipolar if any of them is -1.
    pub(crate) fn coding(&self) -> Coding {
        if self.found & MINUS_ONE == 0 { Coding::Binary } else { Coding::Bipolar }
    }

    /// Whether there is a 0 among ±1 values.
    pub(crate) fn has_three_levels(&self) -> bool {
        self.coding() == Coding::Bipolar && self.found & ZERO != 0
    }

    /// Whether there is a NaN.
    pub(crate) fn has_missing(&self) -> bool {
        self.found & MISSING != 0
    }

    /// The high neurons of each row.
    pub(crate) fn into_states(self) -> impl Iterator<Item = State> {
        self.rows.into_iter().map(|row| row.high)
    }

    /// Each row as a cue. NaN is unknown, and so is a 0 among ±1 values.
    pub(crate) fn into_cues(self) -> Vec<Cue> {
        let is_bipolar = self.coding() == Coding::Bipolar;
        let unknown_kinds = if is_bipolar { MISSING | ZERO } else { MISSING };
        let cue = |Row { high, zero, missing, found }| {
            if found & unknown_kinds == 0 {
                return Cue::from(high);
            }
            let unknown = if is_bipolar { missing.zip_with(&zero, |a, b| a | b) } else { missing };
            Cue::from(high).with_unknown(&unknown).expect("the states are as long as their row")
        };
        map_each(self.rows, cue)
    }
}

impl Row {
    fn pack<T: Element>(values: ArrayView1<'_, T>, flag: impl Fn(f64) -> u8) -> Option<Self> {
        let flag = |value: &T| flag(value.to_number());
        // Only the loop over a slice is vectorised.
        let flags: Vec<u8> = match values.as_slice() {
            Some(values) => values.iter().map(flag).collect(),
            None => values.iter().map(flag).collect(),
        };
        let found = flags.iter().fold(0, |found, flag| found | flag);
        let places_of = |kind: u8| match found & kind {
            0 => State::low(flags.len()),
            _ => State::from_slice(&flags, |flag| flag & kind != 0),
        };
        (found & OTHER == 0).then(|| Self {
            high: places_of(HIGH),
            zero: places_of(ZERO),
            missing: places_of(MISSING),
            found,
        })
    }
}

fn flag_if(holds: bool, flag: u8) -> u8 {
    u8::from(holds) * flag
}
