//! Several vectors side by side in single precision, and the way into and out of that layout.

use std::ops::{Add, Mul};

use fearless_simd::{Level, Simd, dispatch, f32x4, f32x8, f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::octet::{Real, real_in_vector};

/// The same entry of 8 or 16 vectors.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(align(32))]
pub(crate) struct Singles<const LANES: usize>(pub(crate) [f32; LANES]);

real_in_vector!(Singles<8>, f32x8);
real_in_vector!(Singles<16>, f32x16);

impl<const LANES: usize> Default for Singles<LANES> {
    #[inline(always)]
    fn default() -> Self {
        Self([0.0; LANES])
    }
}

impl<const LANES: usize> Add for Singles<LANES> {
    type Output = Self;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] += other.0[lane];
        }
        self
    }
}

impl<const LANES: usize> Mul<f64> for Singles<LANES> {
    type Output = Self;

    #[inline(always)]
    fn mul(mut self, factor: f64) -> Self {
        for lane in 0..LANES {
            self.0[lane] *= factor as f32;
        }
        self
    }
}

/// 64 entries of each of the vectors.
pub(crate) type Tile<const LANES: usize> = [[f32; 64]; LANES];

/// Puts each vector of a tile in a lane.
pub(crate) fn into_lanes<const LANES: usize>(
    level: Level,
    tile: &Tile<LANES>,
    lanes: &mut [Singles<LANES>; 64],
) {
    #[simd]
    fn run<S: Simd, const LANES: usize>(
        simd: S,
        tile: &Tile<LANES>,
        lanes: &mut [Singles<LANES>; 64],
    ) {
        for start in (0..16).map(|four| 4 * four) {
            for first in (0..LANES / 4).map(|four| 4 * four) {
                let row =
                    |row: usize| f32x4::from_slice(simd, &tile[first + row][start..start + 4]);
                for (entry, column) in
                    transpose([row(0), row(1), row(2), row(3)]).iter().enumerate()
                {
                    column.store_slice(&mut lanes[start + entry].0[first..first + 4]);
                }
            }
        }
    }
    dispatch!(level, simd => run(simd, tile, lanes));
}

/// The inverse of [`into_lanes`].
pub(crate) fn out_of_lanes<const LANES: usize>(
    level: Level,
    lanes: &[Singles<LANES>; 64],
    tile: &mut Tile<LANES>,
) {
    #[simd]
    fn run<S: Simd, const LANES: usize>(
        simd: S,
        lanes: &[Singles<LANES>; 64],
        tile: &mut Tile<LANES>,
    ) {
        for start in (0..16).map(|four| 4 * four) {
            for first in (0..LANES / 4).map(|four| 4 * four) {
                let row = |entry: usize| {
                    f32x4::from_slice(simd, &lanes[start + entry].0[first..first + 4])
                };
                for (lane, column) in transpose([row(0), row(1), row(2), row(3)]).iter().enumerate()
                {
                    column.store_slice(&mut tile[first + lane][start..start + 4]);
                }
            }
        }
    }
    dispatch!(level, simd => run(simd, lanes, tile));
}

#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let (ac_low, ac_high) = a.interleave(c);
    let (bd_low, bd_high) = b.interleave(d);
    let (first, second) = ac_low.interleave(bd_low);
    let (third, fourth) = ac_high.interleave(bd_high);
    [first, second, third, fourth]
}
