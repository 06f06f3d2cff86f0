//! Exact overlaps in 16-bit digits, which SIMD handles quickly.

use fearless_simd::Level;

use crate::bank::PatternBank;
use crate::cue::Spins;
use crate::kernels::{self, LANES, Lanes};

/// What a high digit is worth. A fresh low digit is smaller, so it has as much room again to move.
const BASE: i32 = 1 << 14;

/// The overlaps of some spins with the patterns of a bank.
#[derive(Debug, Clone)]
pub(super) struct Overlaps {
    /// The digits that flips change.
    low: Vec<Lanes>,
    /// It is empty when every high digit is zero.
    high: Vec<Lanes>,
    /// The sums of the sizes of the low digits, and of what the high digits are worth.
    low_total: f64,
    high_total: f64,
    /// How many more flips the low digits can take without overflow.
    flips_left: i32,
    count: usize,
}

impl Overlaps {
    pub(super) fn new(bank: &PatternBank, spins: &Spins) -> Self {
        let exact = bank.patterns().dots_unchecked(spins);
        let has_high = exact.iter().any(|overlap| overlap.abs() >= BASE);
        let low_total: i32 = exact.iter().map(|overlap| (overlap % BASE).abs()).sum();
        let high_total: i32 = exact.iter().map(|overlap| (overlap / BASE).abs()).sum();
        Self {
            low: digits(&exact, |overlap| overlap % BASE),
            high: if has_high { digits(&exact, |overlap| overlap / BASE) } else { Vec::new() },
            low_total: low_total.into(),
            high_total: f64::from(BASE) * f64::from(high_total),
            // A flip moves an overlap by at most 2.
            flips_left: BASE / 2,
            count: exact.len(),
        }
    }

    /// Updates the overlaps after a neuron has gone from spin `old` to its spin in `spins`.
    #[inline(always)]
    pub(super) fn shift(
        &mut self,
        level: Level,
        bank: &PatternBank,
        spins: &Spins,
        neuron: usize,
        old: i8,
    ) {
        if self.flips_left == 0 {
            *self = Self::new(bank, spins);
            return;
        }
        self.flips_left -= 1;
        let change = (spins.get(neuron) - old).into();
        self.low_total =
            kernels::add_column(level, bank.column(neuron), change, &mut self.low, self.count)
                .into();
    }

    /// The dot product with a row, modulo 2³².
    #[inline(always)]
    pub(super) fn dot(&self, level: Level, row: &[Lanes]) -> i32 {
        let low = kernels::dot_short(level, row, &self.low);
        if self.high.is_empty() {
            return low;
        }
        low.wrapping_add(BASE.wrapping_mul(kernels::dot_short(level, row, &self.high)))
    }

    /// At least the sum of the sizes of the overlaps.
    #[inline(always)]
    pub(super) fn total(&self) -> f64 {
        self.low_total + self.high_total
    }

    pub(super) fn to_vec(&self) -> Vec<f64> {
        let mut overlaps: Vec<[f64; LANES]> =
            self.low.iter().map(|lanes| lanes.by_pattern().map(f64::from)).collect();
        for (overlaps, high) in overlaps.iter_mut().zip(&self.high) {
            for (overlap, digit) in overlaps.iter_mut().zip(high.by_pattern()) {
                *overlap += f64::from(BASE) * f64::from(digit);
            }
        }
        let mut overlaps = overlaps.into_flattened();
        overlaps.truncate(self.count);
        overlaps
    }

    /// The largest size of an overlap.
    pub(super) fn largest(&self) -> usize {
        if !self.high.is_empty() {
            return self.to_vec().into_iter().map(f64::abs).fold(0.0, f64::max) as usize;
        }
        let largest_in = |lanes: &Lanes| lanes.0.iter().map(|digit| digit.abs()).fold(0, i16::max);
        self.low.iter().map(largest_in).fold(0, i16::max) as usize
    }
}

fn digits(overlaps: &[i32], digit: impl Fn(i32) -> i32) -> Vec<Lanes> {
    let block = |overlaps: &[i32]| {
        let mut digits = [0; LANES];
        for (place, &overlap) in digits.iter_mut().zip(overlaps) {
            *place = digit(overlap) as i16;
        }
        Lanes::from_patterns(digits)
    };
    overlaps.chunks(LANES).map(block).collect()
}
