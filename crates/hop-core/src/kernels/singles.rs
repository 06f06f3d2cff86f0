//! Eight vectors side by side in single precision, and the way into and out of that layout.

use std::ops::{Add, Mul};

use fearless_simd::{Level, Simd, dispatch, f32x4, prelude::*};
use fearless_simd_macros::simd;

use super::octet::Real;

/// The same entry of eight vectors.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(align(32))]
pub(crate) struct Singles(pub(crate) [f32; 8]);

impl Real for Singles {}

impl Add for Singles {
    type Output = Self;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        for lane in 0..8 {
            self.0[lane] += other.0[lane];
        }
        self
    }
}

impl Mul<f64> for Singles {
    type Output = Self;

    #[inline(always)]
    fn mul(mut self, factor: f64) -> Self {
        for lane in 0..8 {
            self.0[lane] *= factor as f32;
        }
        self
    }
}

/// 64 entries of each of eight vectors.
pub(crate) type Tile = [[f32; 64]; 8];

/// Puts each vector of a tile in a lane.
pub(crate) fn into_lanes(level: Level, tile: &Tile, lanes: &mut [Singles; 64]) {
    #[simd]
    fn run<S: Simd>(simd: S, tile: &Tile, lanes: &mut [Singles; 64]) {
        for start in (0..16).map(|four| 4 * four) {
            for half in [0, 4] {
                let row = |row: usize| f32x4::from_slice(simd, &tile[half + row][start..start + 4]);
                for (entry, column) in
                    transpose([row(0), row(1), row(2), row(3)]).iter().enumerate()
                {
                    column.store_slice(&mut lanes[start + entry].0[half..half + 4]);
                }
            }
        }
    }
    dispatch!(level, simd => run(simd, tile, lanes));
}

/// The inverse of [`into_lanes`].
pub(crate) fn out_of_lanes(level: Level, lanes: &[Singles; 64], tile: &mut Tile) {
    #[simd]
    fn run<S: Simd>(simd: S, lanes: &[Singles; 64], tile: &mut Tile) {
        for start in (0..16).map(|four| 4 * four) {
            for half in [0, 4] {
                let row =
                    |entry: usize| f32x4::from_slice(simd, &lanes[start + entry].0[half..half + 4]);
                for (lane, column) in transpose([row(0), row(1), row(2), row(3)]).iter().enumerate()
                {
                    column.store_slice(&mut tile[half + lane][start..start + 4]);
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
