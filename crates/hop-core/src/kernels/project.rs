//! The product `Xᵀ X v` of bit patterns with a real vector.
//!
//! Neurons with the same byte in a strip are summed first, and share their result, which takes an
//! eighth of the additions of a plain product.

use super::Strip;

/// Strips handled together, so that each value is loaded and stored once for all of them.
const GROUP: usize = 4;

pub(crate) fn project(strips: &[Strip], count: usize, vector: &[f64], out: &mut [f64]) {
    let depth = count.div_ceil(8);
    // The last strip may have few patterns, and so few bins. Alone, each sum would wait for the one before.
    let last = (depth / GROUP).saturating_sub(1) * GROUP;
    out.fill(0.0);
    (0..last)
        .step_by(GROUP)
        .for_each(|first| add_group::<GROUP>(strips, count, first, vector, out));
    let add_last = [
        add_group::<1>,
        add_group::<2>,
        add_group::<3>,
        add_group::<4>,
        add_group::<5>,
        add_group::<6>,
        add_group::<7>,
    ];
    add_last[depth - last - 1](strips, count, last, vector, out);
}

fn add_group<const N: usize>(
    strips: &[Strip],
    count: usize,
    first: usize,
    vector: &[f64],
    out: &mut [f64],
) {
    let groups = || {
        strips.chunks_exact(count.div_ceil(8)).filter_map(|tile| tile[first..].first_chunk::<N>())
    };
    let mut bins = [[0.0; 256]; N];
    for (group, values) in groups().zip(vector.chunks(64)) {
        for (neuron, &value) in (0..64).zip(values) {
            for index in 0..N {
                bins[index][usize::from(group[index].0[neuron])] += value;
            }
        }
    }
    for (index, bins) in (first..).zip(&mut bins) {
        spread(bins, (count - 8 * index).min(8));
    }
    for (group, out) in groups().zip(out.chunks_mut(64)) {
        for (neuron, out) in (0..64).zip(out) {
            *out = (0..N)
                .fold(*out, |sum, index| sum + bins[index][usize::from(group[index].0[neuron])]);
        }
    }
}

/// Turns the sum of `v` for each byte value into its sum `Σ ±m_μ` over `patterns` patterns.
fn spread(bins: &mut [f64; 256], patterns: usize) {
    let mut overlaps = [0.0; 8];
    for bit in (0..patterns).rev() {
        let (clear, set) = bins[..2 << bit].split_at_mut(1 << bit);
        let total = |bins: &[f64]| ndarray::aview1(bins).sum();
        overlaps[bit] = total(set) - total(clear);
        clear.iter_mut().zip(set).for_each(|(clear, set)| *clear += *set);
    }
    bins[0] = -overlaps.iter().sum::<f64>();
    for (bit, overlap) in overlaps[..patterns].iter().enumerate() {
        let (clear, set) = bins.split_at_mut(1 << bit);
        set.iter_mut().zip(clear).for_each(|(set, clear)| *set = *clear + 2.0 * overlap);
    }
}
