//! The product `Xᵀ X v` of bit patterns with a real vector.
//!
//! Neurons with the same byte in a strip are summed into one bin, and share their result. That
//! takes an eighth of the additions of a plain product.

use ndarray::aview1;

use super::layout::Strip;

/// Strips handled together, so that each value is loaded and stored once for all of them.
const GROUP: usize = 4;

/// Writes `Xᵀ X vector`, for the `count` patterns in the strips.
pub(crate) fn project(strips: &[Strip], count: usize, vector: &[f64], out: &mut [f64]) {
    // The last strip may have few patterns, and so use few bins. Alone, each of its additions would
    // wait for the one before. So the strips that are left over join the last whole group.
    let strips_per_tile = count.div_ceil(8);
    let last_group = (strips_per_tile / GROUP).saturating_sub(1) * GROUP;
    out.fill(0.0);
    for first in (0..last_group).step_by(GROUP) {
        add_group::<GROUP>(strips, count, first, vector, out);
    }
    let add_last_group = match strips_per_tile - last_group {
        1 => add_group::<1>,
        2 => add_group::<2>,
        3 => add_group::<3>,
        4 => add_group::<4>,
        5 => add_group::<5>,
        6 => add_group::<6>,
        7 => add_group::<7>,
        _ => unreachable!("the last group is shorter than two whole ones"),
    };
    add_last_group(strips, count, last_group, vector, out);
}

/// Adds the part of the product that comes from `N` strips of each tile, from `first` on.
fn add_group<const N: usize>(
    strips: &[Strip],
    count: usize,
    first: usize,
    vector: &[f64],
    out: &mut [f64],
) {
    let tiles = strips.chunks_exact(count.div_ceil(8));
    let groups =
        tiles.map(|tile| tile[first..].first_chunk::<N>().expect("a tile holds the group"));
    let mut bins = [[0.0; 256]; N];
    for (group, values) in groups.clone().zip(vector.chunks(64)) {
        for (neuron, &value) in (0..64).zip(values) {
            for index in 0..N {
                bins[index][usize::from(group[index].0[neuron])] += value;
            }
        }
    }
    for (strip, bins) in (first..).zip(&mut bins) {
        let patterns = (count - 8 * strip).min(8);
        let overlaps = overlaps_from_bins(bins, patterns);
        fill_bins_with_sums(bins, &overlaps[..patterns]);
    }
    for (group, out) in groups.zip(out.chunks_mut(64)) {
        for (neuron, out) in (0..64).zip(out) {
            let mut sum = *out;
            for index in 0..N {
                sum += bins[index][usize::from(group[index].0[neuron])];
            }
            *out = sum;
        }
    }
}

/// The overlap `m_μ` of the vector with each pattern of a strip. This uses up the bins.
fn overlaps_from_bins(bins: &mut [f64; 256], patterns: usize) -> [f64; 8] {
    let mut overlaps = [0.0; 8];
    for bit in (0..patterns).rev() {
        let (clear, set) = bins[..2 << bit].split_at_mut(1 << bit);
        overlaps[bit] = aview1(set).sum() - aview1(clear).sum();
        // The lower bits no longer need to tell this one apart.
        for (clear, set) in clear.iter_mut().zip(set) {
            *clear += *set;
        }
    }
    overlaps
}

/// Writes `Σ ±m_μ` to the bin of each byte, with a plus where the pattern's bit is set.
fn fill_bins_with_sums(bins: &mut [f64; 256], overlaps: &[f64]) {
    bins[0] = -overlaps.iter().sum::<f64>();
    for (bit, overlap) in overlaps.iter().enumerate() {
        let (clear, set) = bins.split_at_mut(1 << bit);
        for (set, clear) in set.iter_mut().zip(clear) {
            *set = *clear + 2.0 * overlap;
        }
    }
}
