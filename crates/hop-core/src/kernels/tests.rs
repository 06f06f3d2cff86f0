//! Each kernel against a plain loop, at every level that this CPU offers.

use fearless_simd::{Level, Simd};
use ndarray::Array1;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::bits::{add_spins, first_in_doubt, overlaps, signs};
use super::column::{add_column, dot_column};
use super::layout::Lanes;
use super::lookup::Tables;
use super::nearby::{PANEL, PanelRow, QUERIES, pair, round_to_grid, score_panel, squared_lengths};
use super::outer::{OUTER_ROWS, outer_rows};
use super::project::project;
use super::real::squared_distance;
use crate::bank::PatternBank;
use crate::coding::Coding;
use crate::cue::{Cue, Spins};
use crate::patterns::Patterns;
use crate::random::Random;
use crate::state::State;

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lower = [best.as_avx2().map(Simd::level), best.as_sse4_2().map(Simd::level)];
    #[cfg(target_arch = "aarch64")]
    let lower = [best.as_neon().map(Simd::level)];
    lower.into_iter().flatten().chain([best, Level::baseline()]).collect()
}

fn config() -> ProptestConfig {
    ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() }
}

fn half_known_spins(neurons: usize, random: &mut Random) -> Spins {
    let cue = Cue::from(State::random(neurons, random));
    cue.with_unknown(&State::random(neurons, random)).unwrap().spins().clone()
}

fn random_bank(count: usize, neurons: usize, random: &mut Random) -> PatternBank {
    PatternBank::new(Patterns::random(count, neurons, random).unwrap())
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn overlaps_are_dot_products(seed: u64, neurons in 1..1500_usize) {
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
        let rest = neurons / 3..neurons;
        let first_unknown = rest.clone().find(|&neuron| values[neuron] == 0.0);
        for level in levels() {
            let mut tiles = vec![[0.0; 64]; high.len()];
            add_spins(level, &mut tiles, high, known, 1.0);
            let fields = tiles.as_flattened();
            prop_assert_eq!(&fields[..neurons], &values);

            let in_doubt = first_in_doubt(level, fields, 0.5, high, known, rest.clone());
            prop_assert_eq!(in_doubt, first_unknown);

            let mut above = vec![0; high.len()];
            let mut below = vec![0; high.len()];
            signs(level, &values, &mut above, &mut below);
            prop_assert_eq!(above, high);
            prop_assert_eq!(State::from_words(below, neurons), spins.known_low());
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
    fn sums_of_patterns_are_exact(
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
            Tables::new(level, &coefficients).sums(level, bank.strips(), &mut tiles);
            prop_assert_eq!(&tiles.as_flattened()[..neurons], expected.to_vec());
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
        let first_row = last - last % OUTER_ROWS;
        for level in levels() {
            let mut lanes = vec![Lanes::default(); count.div_ceil(16)];
            let total = add_column(level, bank.column(0), -2, &mut lanes, count);
            prop_assert_eq!(total, 2 * count as i32);
            let weight = patterns.column(0).dot(&patterns.column(last));
            prop_assert_eq!(dot_column(level, bank.column(last), &lanes), -2 * weight);

            let mut row = vec![0_i32; neurons];
            outer_rows(level, bank.strips(), count, first_row, &mut [&mut row]);
            prop_assert_eq!(row, patterns.t().dot(&patterns.column(first_row)).to_vec());
        }
    }

    #[test]
    fn projecting_is_two_products(seed: u64, neurons in 1..140_usize, count in 1..130_usize) {
        let random = &mut Random::new(seed);
        let bank = random_bank(count, neurons, random);
        let patterns = bank.patterns().to_array::<f64>(Coding::Bipolar);
        let vector = Array1::from_shape_fn(neurons, |_| random.below(100) as f64);
        let mut found = vec![0.0; neurons];
        project(bank.strips(), count, &vector.to_vec(), &mut found);
        prop_assert_eq!(found, patterns.dot(&vector).dot(&patterns).to_vec());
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
