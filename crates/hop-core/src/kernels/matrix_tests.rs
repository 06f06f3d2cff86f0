//! The kernels for real and rounded matrices against plain loops, at every level.

use std::array::from_fn;

use proptest::prelude::*;

use super::rounded::{
    BLOCK, Doubt, LARGEST_WEIGHT, SumBlock, WeightBlock, add_rows, add_subsets, first_unsettled,
};
use super::singles::{Singles, Tile, into_lanes, out_of_lanes};
use super::tests::{config, half_known_spins, levels};
use super::{
    Lanes, Octet, Sizes, add_signed_sums, dot, dot_short, dot_spins, equal_bits, multiply,
    quadratic_form, round_row,
};
use crate::random::Random;
use crate::state::State;

/// Small whole numbers, which add exactly in any order.
fn whole_numbers(count: usize, random: &mut Random) -> Vec<f64> {
    (0..count).map(|_| random.below(2001) as f64 - 1000.0).collect()
}

/// Rows of weights in which a third of the neurons have each extreme.
fn rounded_rows(random: &mut Random) -> [[i16; BLOCK]; 64] {
    let mut weight = |neuron: usize| match neuron % 3 {
        0 => LARGEST_WEIGHT,
        1 => -LARGEST_WEIGHT,
        _ => random.below(2 * LARGEST_WEIGHT as usize) as i16 - LARGEST_WEIGHT,
    };
    from_fn(|_| from_fn(&mut weight))
}

fn pack(row: [i16; BLOCK]) -> WeightBlock {
    WeightBlock::from_fn(|neuron| row[neuron])
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn signed_sums_add_each_row_by_its_bit(seed: u64, count in 1..=64_usize, is_binary: bool) {
        let random = &mut Random::new(seed);
        let low = if is_binary { 0.0 } else { -1.0 };
        let rows = whole_numbers(count, random);
        let octets: Vec<_> = rows.iter().map(|&row| Octet(from_fn(|lane| row * lane as f64))).collect();
        let word = random.bits();
        let term = |bit: usize| if (word >> bit) & 1 == 1 { rows[bit] } else { low * rows[bit] };
        let expected: f64 = (0..count).map(term).sum();
        for level in levels() {
            let mut alone = [1.0];
            add_signed_sums(level, &rows, low, &[word], &mut alone);
            prop_assert_eq!(alone, [1.0 + expected]);
            let mut together = [Octet::default()];
            add_signed_sums(level, &octets, low, &[word], &mut together);
            prop_assert_eq!(together[0].0, from_fn(|lane| expected * lane as f64));
        }
    }

    #[test]
    fn a_row_meets_high_low_and_unknown_spins(seed: u64, neurons in 1..200_usize, is_binary: bool) {
        let random = &mut Random::new(seed);
        let row = whole_numbers(neurons, random);
        let spins = half_known_spins(neurons, random);
        let low = if is_binary { 0.0 } else { -1.0 };
        let term = |(weight, spin): (&f64, i8)| weight * f64::from(spin).max(low);
        let expected: f64 = row.iter().zip(spins.iter()).map(term).sum();
        for level in levels() {
            prop_assert_eq!(dot_spins(level, &row, &spins, low), expected);
        }
    }

    #[test]
    fn a_quadratic_form_sums_every_pair(seed: u64, size in 1..30_usize) {
        let random = &mut Random::new(seed);
        let matrix = whole_numbers(size * size, random);
        let vector = whole_numbers(size, random);
        let term = |cell: usize| vector[cell / size] * matrix[cell] * vector[cell % size];
        let expected: f64 = (0..size * size).map(term).sum();
        for level in levels() {
            prop_assert_eq!(quadratic_form(level, &matrix, &vector), expected);
        }
    }

    #[test]
    fn equal_values_set_their_bits(seed: u64, count in 0..200_usize) {
        let random = &mut Random::new(seed);
        let values: Vec<f64> = (0..count).map(|_| [0.0, -0.0, 1.0, f64::NAN][random.below(4)]).collect();
        let expected = State::from_slice(&values, |value| value == 0.0);
        for level in levels() {
            prop_assert_eq!(equal_bits(level, &values, 0.0), expected.words());
        }
    }

    #[test]
    fn a_tile_goes_into_lanes_and_back(seed: u64) {
        let random = &mut Random::new(seed);
        let tile: Tile<16> = from_fn(|_| from_fn(|_| random.normal() as f32));
        for level in levels() {
            let mut lanes = [Singles::default(); 64];
            into_lanes(level, &tile, &mut lanes);
            prop_assert_eq!(lanes, from_fn(|entry| Singles(from_fn(|lane| tile[lane][entry]))));
            let mut back = [[0.0; 64]; 16];
            out_of_lanes(level, &lanes, &mut back);
            prop_assert_eq!(back, tile);
        }
    }

    #[test]
    fn products_are_sums_of_terms(seed: u64, rows in 1..11_usize, columns in 1..40_usize) {
        let random = &mut Random::new(seed);
        let matrix = whole_numbers(rows * columns, random);
        let vector = whole_numbers(columns, random);
        let plain_dot = |row: &[f64]| row.iter().zip(&vector).map(|(a, b)| a * b).sum::<f64>();
        let expected: Vec<f64> = matrix.chunks(columns).map(plain_dot).collect();
        let a = [Lanes(from_fn(|_| random.bits() as i16)); 3];
        let b = [Lanes(from_fn(|_| random.bits() as i16)); 3];
        let short: i64 = a[0].0.iter().zip(b[0].0).map(|(&a, b)| i64::from(a) * i64::from(b)).sum();
        for level in levels() {
            let mut found = vec![0.0; rows];
            multiply(level, &matrix, &vector, &mut found);
            prop_assert_eq!(&found, &expected);
            prop_assert_eq!(dot(level, &matrix[..columns], &vector), expected[0]);
            prop_assert_eq!(dot_short(level, &a, &b), (3 * short) as i32);
        }
    }

    #[test]
    fn a_row_is_measured_and_rounded(seed: u64, length in 1..40_usize, divisor in 1..3_u8) {
        let numbers = whole_numbers(length, &mut Random::new(seed));
        let row: Vec<f64> = numbers.iter().map(|number| number / f64::from(divisor)).collect();
        let sizes = Sizes {
            total: row.iter().map(|value| value.abs()).sum(),
            largest: row.iter().map(|value| value.abs()).fold(0.0, f64::max),
            all_whole: row.iter().all(|value| value.fract() == 0.0),
        };
        let expected: Vec<i16> = row.iter().map(|value| (value / 4.0).round_ties_even() as i16).collect();
        let errors = row.iter().zip(&expected).map(|(value, &units)| (value - 4.0 * f64::from(units)).abs());
        let error: f64 = errors.sum();
        for level in levels() {
            let mut found = [0; 40];
            prop_assert_eq!(Sizes::of(level, &row), sizes);
            prop_assert_eq!(round_row(level, &row, 4.0, &mut found), error);
            prop_assert_eq!(&found[..length], &expected);
        }
    }

    #[test]
    fn rounded_rows_add_without_overflow(seed: u64, takes_all: bool) {
        let random = &mut Random::new(seed);
        let rows = rounded_rows(random);
        let blocks = rows.map(pack);
        let word = if takes_all { u64::MAX } else { random.bits() };
        let factors: [i16; 4] = from_fn(|_| if takes_all { 2 } else { random.below(5) as i16 - 2 });
        let in_subset = |neuron: usize| {
            let chosen = (0..64).filter(|row| (word >> row) & 1 == 1);
            chosen.map(|row| i32::from(rows[row][neuron])).sum::<i32>()
        };
        let weighted = |neuron: usize| {
            (0..4).map(|row| i32::from(factors[row]) * i32::from(rows[row][neuron])).sum::<i32>()
        };
        prop_assert_eq!(from_fn(|neuron| blocks[0].get(neuron)), rows[0]);
        for level in levels() {
            let mut sums = [SumBlock::default()];
            add_subsets(level, &blocks, &[word], &mut sums);
            prop_assert_eq!(sums[0].0, from_fn(in_subset));
            add_rows(level, from_fn(|row| &blocks[row..]), factors, &mut sums);
            prop_assert_eq!(sums[0].0, from_fn(|neuron| in_subset(neuron) + weighted(neuron)));
        }
    }

    #[test]
    fn only_settled_neurons_are_skipped(seed: u64, drift in 0..3_i32) {
        let random = &mut Random::new(seed);
        let spins = half_known_spins(3 * BLOCK, random);
        let sums: [SumBlock; 3] = from_fn(|_| SumBlock(from_fn(|_| random.below(17) as i32 - 8)));
        let doubts = [Doubt { least: SumBlock([-1; BLOCK]), most: SumBlock([1; BLOCK]) }; 3];
        let is_unsettled = |&neuron: &usize| {
            sums[neuron / BLOCK].0[neuron % BLOCK] * i32::from(spins.get(neuron)) <= 1 + drift
        };
        for level in levels() {
            for start in 0..90 {
                let found = first_unsettled(level, &doubts, &sums, drift, &spins, start..90);
                prop_assert_eq!(found, (start..90).find(is_unsettled));
            }
        }
    }
}
