//! The kernels of sparse and real-valued memory against plain loops, at every level.

use super::panels::{self, PANEL, QUERIES, Row, Term};
use super::tests::levels;
use super::{Products, add_byte_rows, manhattan_distance, mix, products};
use crate::random::Random;

/// Small whole numbers, whose sums are exact in any order.
fn whole_numbers(count: usize, random: &mut Random) -> Vec<f32> {
    (0..count).map(|_| random.below(19) as f32 - 9.0).collect()
}

#[test]
fn similarities_leave_out_unknown_entries() {
    let random = &mut Random::new(1);
    for entries in [1, 15, 16, 50] {
        let pattern = whole_numbers(entries, random);
        let mut state = whole_numbers(entries, random);
        state[entries / 2] = f32::NAN;
        let sum = |term: fn(f32, f32) -> f32| -> f64 {
            let known = pattern.iter().zip(&state).filter(|(_, entry)| !entry.is_nan());
            known.map(|(&a, &b)| f64::from(term(a, b))).sum()
        };
        let expected = Products {
            mixed: sum(|a, b| a * b),
            pattern: sum(|a, _| a * a),
            state: sum(|_, b| b * b),
        };
        for level in levels() {
            assert_eq!(products(level, &pattern, &state), expected);
            assert_eq!(manhattan_distance(level, &pattern, &state), sum(|a, b| (a - b).abs()));
            let mut mixed = pattern.clone();
            mix(level, &mut mixed, &pattern, [2.0, -3.0, 1.0]);
            assert!(mixed.iter().zip(&pattern).all(|(&mixed, &value)| mixed == 1.0 - value));
        }
    }
}

#[test]
fn rows_of_bytes_are_added_and_taken_away() {
    let random = &mut Random::new(3);
    let mut row = |_| (0..150).map(|_| 200 + random.below(56) as u8).collect();
    let rows: Vec<Vec<u8>> = (0..256).map(&mut row).collect();
    let rows: Vec<&[u8]> = rows.iter().map(Vec::as_slice).collect();
    let column = |place: usize| rows[1..].iter().map(|row| i32::from(row[place])).sum();
    for level in levels() {
        let mut sums = vec![0; 150];
        add_byte_rows(level, &rows, 1, &mut sums);
        add_byte_rows(level, &rows[..1], -1, &mut sums);
        assert_eq!(sums, (0..150).map(column).collect::<Vec<i32>>());
    }
}

#[test]
fn a_panel_sums_each_term() {
    let random = &mut Random::new(2);
    let entries = 7;
    let points = whole_numbers(entries * PANEL, random);
    let panel: Vec<Row> = points.as_chunks().0.iter().copied().map(Row).collect();
    let queries = whole_numbers(2 * entries * QUERIES, random);
    let (blocks, _) = queries.as_chunks::<QUERIES>();
    for term in [Term::Product, Term::Gap, Term::Square, Term::Size] {
        let expected = |place: usize| {
            let query = place / PANEL;
            let block = &blocks[query / QUERIES * entries..];
            let entry = |(row, queries): (&Row, &[f32; QUERIES])| {
                let x = row.0[place % PANEL];
                let q = queries[query % QUERIES];
                match term {
                    Term::Product => x * q,
                    Term::Gap => (x - q).abs(),
                    Term::Square => x * x * q,
                    Term::Size => x.abs() * q,
                }
            };
            1.0 + panel.iter().zip(block).map(entry).sum::<f32>()
        };
        for level in levels() {
            let mut sums = vec![1.0; 2 * QUERIES * PANEL];
            panels::add_sums(level, term, &panel, blocks, &mut sums, PANEL);
            assert_eq!(sums, (0..sums.len()).map(expected).collect::<Vec<_>>(), "{term:?}");
            let largest =
                sums.chunks(PANEL).map(|row| row.iter().copied().fold(f32::MIN, f32::max));
            assert_eq!(panels::maxima(level, sums.as_chunks().0), largest.collect::<Vec<_>>());
        }
    }
}

#[test]
fn exponentials_are_precise_above_their_floor() {
    let scores: Vec<f32> = (0..640).map(|step| 3.0 - step as f32 / 32.0).collect();
    for level in levels() {
        let mut weights = scores.clone();
        panels::exponentials(level, &mut weights, 3.0, 2.0, -30.0);
        for (score, weight) in scores.iter().zip(weights) {
            let exponent = 2.0 * (score - 3.0);
            let expected = if exponent < -30.0 { 0.0 } else { exponent.exp() };
            assert!((weight - expected).abs() <= 2e-7 * (2.0 - exponent) * expected, "{score}");
        }
    }
}
