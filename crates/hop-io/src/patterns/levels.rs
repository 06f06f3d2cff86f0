//! From the numbers of one file to bits, in the coding that its patterns share.

use hop_core::{Coding, Cue, State};

use super::item::{About, Item};
use crate::error::{InFile, Remedy, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Pattern,
    /// A cue may have unknown bits.
    Cue,
}

/// A pattern's bits, and the coding that they were written in.
pub(super) struct Bits {
    pub(super) cue: Cue,
    pub(super) coding: Coding,
}

/// Where a pattern has each level, kept until the coding of its file is known.
pub(super) struct Levels {
    one: State,
    zero: State,
    has_minus_one: bool,
    unknown: State,
    above_threshold: Option<State>,
    /// The first value that is not -1, 0, 1 or unknown, after its index.
    other: Option<(usize, f64)>,
}

impl Levels {
    pub(super) fn new(values: &[f64], threshold: Option<f64>) -> Self {
        let one = State::where_equal(values, 1.0);
        let zero = State::where_equal(values, 0.0);
        let minus_ones = State::where_equal(values, -1.0).count_ones();
        let mut unknown = State::low(values.len());
        let mut other = None;
        if one.count_ones() + zero.count_ones() + minus_ones < values.len() {
            let is_other = |value: &f64| !value.is_nan() && ![-1.0, 0.0, 1.0].contains(value);
            unknown = State::from_slice(values, f64::is_nan);
            other = values.iter().copied().enumerate().find(|(_, value)| is_other(value));
        }
        let above = |threshold| State::from_slice(values, |value| value > threshold);
        Self {
            one,
            zero,
            has_minus_one: minus_ones > 0,
            unknown,
            above_threshold: threshold.map(above),
            other,
        }
    }

    fn into_cue(self, about: &About, coding: Coding, is_cut: bool, role: Role) -> Result<Cue> {
        if let Some((index, value)) = self.other.filter(|_| !is_cut) {
            let error = about.fault(index, value, "is not 0, 1 or -1");
            return Err(if role == Role::Pattern {
                error.with_remedy(Remedy::Threshold)
            } else {
                error
            });
        }
        let unknown = if coding == Coding::Bipolar && !is_cut {
            self.unknown.zip_with(&self.zero, |unknown, zero| unknown | zero)
        } else {
            self.unknown.clone()
        };
        if let Some(index) = unknown.ones().next().filter(|_| role == Role::Pattern) {
            let mark = if self.unknown.get(index) { "?" } else { "0 beside -1" };
            let cause = "marks an unknown bit, which only a cue can have; use 0 and 1, or -1 and 1";
            return Err(about.fault(index, mark, cause));
        }
        let high = self.above_threshold.filter(|_| is_cut).unwrap_or(self.one);
        Cue::from(high).with_unknown(&unknown).in_file(&about.path)
    }
}

/// The bits of all the patterns of one file.
pub(super) fn into_bits(items: Vec<Item<Levels>>, role: Role) -> Result<Vec<Item<Bits>>> {
    let is_bipolar = items.iter().any(|item| item.data.has_minus_one);
    let coding = if is_bipolar { Coding::Bipolar } else { Coding::Binary };
    let is_bits = |levels: &Levels| levels.other.is_none() && !(is_bipolar && levels.zero.any());
    // A cue that is already bits, such as an earlier result, is not cut again.
    let is_result = role == Role::Cue && items.iter().all(|item| is_bits(&item.data));
    let convert = |Item { about, data }: Item<Levels>| {
        // A drawing is bits too, whatever threshold the numbers beside it need.
        let is_cut = data.above_threshold.is_some() && !is_result && about.origin.is_some();
        let cue = data.into_cue(&about, coding, is_cut, role)?;
        Ok(Item { about, data: Bits { cue, coding } })
    };
    items.into_iter().map(convert).collect()
}
