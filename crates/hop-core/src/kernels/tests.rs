//! Each kernel against a plain loop, at every level that this CPU offers.

use fearless_simd::{Level, Simd};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::{Coding, Cue, PatternBank, Patterns, Random, State};

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lower = [best.as_avx2().map(Simd::level), best.as_sse4_2().map(Simd::level)];
    #[cfg(target_arch = "aarch64")]
    let lower = [best.as_neon().map(Simd::level)];
    lower.into_iter().flatten().chain([best, Level::baseline()]).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn bit_kernels_match_plain_loops(seed: u64, neurons in 1..1500_usize) {
        let random = &mut Random::new(seed);
        let patterns = Patterns::random(1, neurons, random)?;
        let cue = Cue::from(State::random(neurons, random)).with_unknown(&State::random(neurons, random))?;
        let spins: Vec<f64> = cue.spins().iter().map(f64::from).collect();
        let (high, known) = (cue.spins().state().words(), cue.spins().known().words());
        let dot: f64 = patterns.to_array::<f64>(Coding::Bipolar).iter().zip(&spins).map(|(a, b)| a * b).sum();
        for level in levels() {
            let mut overlap = [0];
            overlaps(level, patterns.row(0), high, known, &mut overlap);
            prop_assert_eq!(f64::from(overlap[0]), dot);

            let mut fields = vec![[0.0; 64]; high.len()];
            add_spins(level, &mut fields, high, known, 1.0);
            prop_assert_eq!(&fields.as_flattened()[..neurons], &spins);

            let from = neurons / 3;
let doubtful = first_in_doubt(level, fields.as_flattened(), 0.5, high, known, from..neurons);
prop_assert_eq!(doubtful, (from..neurons).find(|&neuron| spins[neuron] == 0.0));

let gappy: Vec<f32> = spins.iter().map(|&spin| if spin == 0.0 { f32::NAN } else { spin as f32 }).collect();
            let known_count = cue.spins().known().count_ones() as f64;
            prop_assert_eq!(squared_distance(level, &vec![0.0; neurons], &gappy), known_count);

            let (above, below) = signs(level, &spins);
            prop_assert_eq!(above, high);
            prop_assert_eq!(State::from_words(below, neurons), cue.spins().known_low());
        }
    }

    #[test]
    fn pattern_kernels_match_plain_loops(seed: u64, neurons in 1..140_usize, count in 1..1200_usize, bits in 1..27_u32) {
        let random = &mut Random::new(seed);
        let bank = PatternBank::new(Patterns::random(count, neurons, random)?);
        let xi = bank.patterns().to_array::<i64>(Coding::Bipolar);
        let m: Vec<i32> = (0..count).map(|_| (random.below(2_usize << bits) as i32 - (1_i32 << bits)) << (seed % 2)).collect();
        let sums = xi.t().dot(&m.iter().map(|&m| i64::from(m)).collect::<ndarray::Array1<_>>());
        let last = neurons - 1;
        for level in levels() {
            let mut tiles = vec![[0.0; 64]; neurons.div_ceil(64)];
            Tables::new(level, &m).sums(level, bank.strips(), &mut tiles);
            prop_assert_eq!(&tiles.as_flattened()[..neurons], sums.mapv(|sum| sum as f64).to_vec());

            let mut lanes = vec![Lanes::default(); count.div_ceil(16)];
            prop_assert_eq!(add_column(level, bank.column(0), -2, &mut lanes, count), 2 * count as i32);
            let weight = xi.column(0).dot(&xi.column(last));
            prop_assert_eq!(i64::from(dot_column(level, bank.column(last), &lanes)), -2 * weight);

            let mut row = vec![0_i64; neurons];
            let first = last / OUTER_ROWS * OUTER_ROWS;
            outer_rows(level, bank.strips(), count, first, &mut [&mut row]);
            prop_assert_eq!(row, xi.t().dot(&xi.column(first)).to_vec());
        }
    }
}
