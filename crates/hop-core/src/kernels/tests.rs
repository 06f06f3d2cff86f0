//! Each kernel against a plain loop, at every level that this CPU offers.

use fearless_simd::{Level, Simd};
use ndarray::Array1;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::bits::{overlaps, signs};
use super::column::{
    add_column, add_wide, column_distances, dot_wide, drain_lanes, move_overlaps, sum_where_high,
};
use super::differences::ROWS_TOGETHER;
use super::layout::{LANES, Lanes, Strip};
use super::logistic::logistic;
use super::lookup::Tables;
use super::nearby::{PANEL, PanelRow, QUERIES, pair, round_to_grid, score_panel, squared_lengths};
use super::outer::outer_rows;
use super::real::squared_distance;
use super::scan::Scan;
use super::window::{add_spins, all_sides, sides};
use crate::bank::PatternBank;
use crate::coding::Coding;
use crate::cue::{Cue, Spins};
use crate::patterns::Patterns;
use crate::random::Random;
use crate::state::State;

pub(super) fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lower = [best.as_avx2().map(Simd::level), best.as_sse4_2().map(Simd::level)];
    #[cfg(target_arch = "aarch64")]
    let lower = [best.as_neon().map(Simd::level)];
    lower.into_iter().flatten().chain([best, Level::baseline()]).collect()
}

pub(super) fn config() -> ProptestConfig {
    ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() }
}

pub(super) fn half_known_spins(neurons: usize, random: &mut Random) -> Spins {
    let cue = Cue::from(State::random(neurons, random));
    cue.with_unknown(&State::random(neurons, random)).unwrap().spins().clone()
}

fn random_bank(count: usize, neurons: usize, random: &mut Random) -> PatternBank {
    PatternBank::new(Patterns::random(count, neurons, random).unwrap())
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn overlaps_are_dot_products(seed: u64, neurons in prop_oneof![1..1500_usize, 4000..14_000_usize]) {
        let random = &mut Random::new(seed);
        let patterns = Patterns::random(1, neurons, random)?;
        let spins = half_known_spins(neurons, random);
        let values: Array1<i32> = spins.iter().map(i32::from).collect();
        let expected = patterns.to_array::<i32>(Coding::Bipolar).row(0).dot(&values);
        for level in levels() {
            let mut found = [0];
            let high = spins.state().words();
            overlaps(level, patterns.row(0), high, spins.known().words(), &mut found);
            prop_assert_eq!(found, [expected]);
        }
    }

    #[test]
    fn spins_become_fields_and_signs(seed: u64, neurons in 1..1500_usize) {
        let spins = half_known_spins(neurons, &mut Random::new(seed));
        let values: Vec<f64> = spins.iter().map(f64::from).collect();
        let high = spins.state().words();
        let known = spins.known().words();
        let low = spins.known_low();
        for level in levels() {
            let mut tiles = vec![[0.0; 64]; high.len()];
            add_spins(level, &mut tiles, high, known, 1.0);
            let fields = tiles.as_flattened();
            prop_assert!(fields.iter().zip(&values).all(|(&field, &value)| f64::from(field) == value));

            let mut above = vec![0; high.len()];
            let mut below = vec![0; high.len()];
            signs(level, &values, &mut above, &mut below);
            prop_assert_eq!((&above[..], &below[..]), (high, low.words()));
            all_sides(level, fields, 0.5, &mut above, &mut below);
            prop_assert_eq!((&above[..], &below[..]), (high, low.words()));

            // Thresholds of 1 leave the high neurons in doubt, and put all others below.
            let found = sides(level, &tiles[0], 0.5, Some(&[0.25; 64]), 4.0);
            prop_assert_eq!((found.above, found.below), (0, !high[0]));
        }
    }

    #[test]
    fn logistic_variates_are_log_odds_and_the_same_everywhere(seed: u64) {
        let random = &mut Random::new(seed);
        let bits: [u32; 64] = std::array::from_fn(|lane| random.bits() as u32 >> (lane % 2 * lane / 2));
        let mut first = [0.0; 64];
        logistic(Level::baseline(), &bits, &mut first);
        for (bits, found) in bits.into_iter().zip(first) {
            let tail = (f64::from(bits << 1 >> 1) + 0.5) / 2_f64.powi(32);
            let sign = if bits >> 31 == 1 { -1.0 } else { 1.0 };
            prop_assert!((f64::from(found) - sign * ((1.0 - tail) / tail).ln()).abs() < 5e-6);
        }
        for level in levels() {
            let mut found = [0.0; 64];
            logistic(level, &bits, &mut found);
            prop_assert_eq!(found, first);
        }
    }

    #[test]
    fn a_scan_reports_the_patterns_below_each_limit(seed: u64, neurons in 1..600_usize, rows in 1..=8_usize) {
        let random = &mut Random::new(seed);
        let patterns = Patterns::random(128, neurons, random)?;
        let states: Vec<Spins> = (0..rows).map(|_| half_known_spins(neurons, random)).collect();
        let mut strips = Vec::new();
        for first in [0, 64] {
            for byte in 0..neurons.div_ceil(8) {
                let of_pattern = |lane| patterns.row(first + lane)[byte / 8].to_le_bytes()[byte % 8];
                strips.push(Strip(std::array::from_fn(of_pattern)));
            }
        }
        let mut limits = [0; ROWS_TOGETHER];
        limits[..rows].fill(random.below(neurons / 3 + 2) as u16);
        let mut expected = Vec::new();
        for (state, spins) in states.iter().enumerate() {
            for (index, pattern) in patterns.iter().enumerate() {
                let differs = |&neuron: &usize| pattern.get(neuron) != spins.state().get(neuron);
                let distance = spins.known().ones().filter(differs).count() as u16;
                if distance < limits[state] {
                    expected.push((state, index, distance));
                }
            }
        }
        let scan = Scan::new(&states.iter().collect::<Vec<_>>());
        for level in levels() {
            let mut found = Vec::new();
            scan.run(level, &strips, scan.passes(), limits, &mut |hit| {
                found.push((hit.state, hit.pattern, hit.distance));
                limits[hit.state]
            });
            found.sort_unstable();
            prop_assert_eq!(&found, &expected);
        }
    }

    #[test]
    fn distances_leave_out_unknown_entries(seed: u64, entries in 1..1500_usize) {
        let spins = half_known_spins(entries, &mut Random::new(seed));
        let entry = |spin: i8| if spin == 0 { f32::NAN } else { f32::from(spin) };
        let state: Vec<f32> = spins.iter().map(entry).collect();
        for level in levels() {
            let distance = squared_distance(level, &vec![0.0; entries], &state);
            prop_assert_eq!(distance, spins.known().count_ones() as f64);
        }
    }

    #[test]
    fn sums_of_patterns_are_exact_or_within_their_rounding(
        seed: u64,
        neurons in 1..140_usize,
        count in 1..1200_usize,
        bits in 1..27_u32,
        factor in 1..=2_i32,
    ) {
        let random = &mut Random::new(seed);
        let bank = random_bank(count, neurons, random);
        let largest = 1_i32 << bits;
        let draw = |_| factor * (random.below(2 * largest as usize) as i32 - largest);
        let coefficients: Vec<i32> = (0..count).map(draw).collect();
        let values: Array1<f64> = coefficients.iter().copied().map(f64::from).collect();
        let expected = values.dot(&bank.patterns().to_array::<f64>(Coding::Bipolar));
        for level in levels() {
            let mut tiles = vec![[0.0; 64]; neurons.div_ceil(64)];
            let tables = Tables::new(level, &coefficients);
            tables.sums(level, bank.strips(), &mut tiles);
            prop_assert!(bits > 12 || tables.rounding(0) == 0.0);
            for (&found, expected) in tiles.as_flattened().iter().zip(&expected) {
                prop_assert!((f64::from(found) - expected).abs() <= tables.rounding(0).into());
            }
            let bits = |block: usize| u32::from_le_bytes(bank.column(0)[block]);
            prop_assert_eq!(dot_wide(level, bits, &coefficients) as f64, expected[0]);
        }
    }

    #[test]
    fn columns_and_rows_give_hebbs_weights(
        seed: u64,
        neurons in 1..140_usize,
        count in 1..1200_usize,
    ) {
        let bank = random_bank(count, neurons, &mut Random::new(seed));
        let patterns = bank.patterns().to_array::<i32>(Coding::Bipolar);
        let last = neurons - 1;
        let first_row = last - last % ROWS_TOGETHER;
        for level in levels() {
            let mut lanes = vec![Lanes::default(); count.div_ceil(LANES)];
            let total = add_column(level, bank.column(0), -2, &mut lanes, count);
            prop_assert_eq!(total, 2 * count as i32);
            let weight = patterns.column(0).dot(&patterns.column(last));
            let sum = -2 * patterns.column(0).sum();
            prop_assert_eq!(2 * sum_where_high(level, bank.column(last), &lanes) - sum, -2 * weight);
            let distances = column_distances(level, bank.column(0), bank.column(last));
            prop_assert_eq!(count as i32 - 2 * distances[0] as i32, weight);

            let mut wide = (-2 * &patterns.column(0)).to_vec();
            add_wide(level, bank.column(last), 1, &mut wide);
            prop_assert_eq!(&wide, &(&patterns.column(last) - 2 * &patterns.column(0)).to_vec());
            let largest = move_overlaps(level, bank.column(last), 1, &mut lanes, count);
            let narrow: Vec<i32> = lanes.iter().flat_map(Lanes::by_pattern).map(i32::from).collect();
            prop_assert_eq!(&narrow[..count], &wide);
            prop_assert_eq!(Some(&largest.into()), narrow.iter().max());
            drain_lanes(level, &mut lanes, &mut wide);
            prop_assert!(wide.iter().zip(&narrow).all(|(&sum, &lane)| sum == 2 * lane));
            prop_assert!(lanes.iter().all(|lanes| lanes.0 == [0; LANES]));

            let mut row = vec![0_i32; neurons];
            outer_rows(level, bank.strips(), count, first_row, &mut [&mut row]);
            prop_assert_eq!(row, patterns.t().dot(&patterns.column(first_row)).to_vec());
        }
    }
}

#[test]
fn scores_of_nearby_points_are_those_of_plain_sums() {
    const ENTRIES: usize = 38;
    let mut random = Random::new(1);
    let mut draw = || -> Vec<f32> { (0..ENTRIES).map(|_| random.normal() as f32).collect() };
    let values: Vec<Vec<f32>> = (0..PANEL + QUERIES).map(|_| draw()).collect();
    for level in levels() {
        let mut points = vec![[0_i16; ENTRIES]; values.len()];
        for (point, values) in points.iter_mut().zip(&values) {
            let length = round_to_grid(level, values, &[0.25; ENTRIES], 500.0, point);
            let rounded =
                values.iter().map(|value| ((value - 0.25) * 500.0).round_ties_even() as i16);
            assert!(rounded.eq(*point));
            assert_eq!(length, point.iter().map(|&entry| i64::from(entry).pow(2) as u64).sum());
        }
        let lane =
            |point: usize, row: usize| pair(points[point][2 * row], points[point][2 * row + 1]);
        let rows = 0..ENTRIES / 2;
        let panel: Vec<_> = rows
            .clone()
            .map(|row| PanelRow(std::array::from_fn(|point| lane(point, row))))
            .collect();
        let block: Vec<_> =
            rows.map(|row| std::array::from_fn(|query| lane(PANEL + query, row))).collect();
        let lengths = squared_lengths(level, &panel, &[pair(-1, 0); ENTRIES / 2]);
        let score = |query: usize, point: usize| {
            let entries = points[point].map(i32::from);
            let dot: i32 =
                entries.iter().zip(points[PANEL + query]).map(|(x, q)| x * i32::from(q)).sum();
            entries.iter().step_by(2).map(|entry| entry * entry).sum::<i32>() - 2 * dot
        };
        let expected: [[i32; PANEL]; QUERIES] =
            std::array::from_fn(|query| std::array::from_fn(|point| score(query, point)));
        let mut seen = Vec::new();
        score_panel(level, &panel, &lengths, &block, &mut |_, scores| {
            seen.push((scores.all, scores.least))
        });
        assert_eq!(seen, [(expected, expected.map(|scores| *scores.iter().min().unwrap()))]);
    }
}
