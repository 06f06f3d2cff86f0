//! Reading an order of the pieces from a network's outputs.

use fearless_simd::{Level, Simd, dispatch, f32x8, i32x8, prelude::*};
use fearless_simd_macros::simd;

use super::layout::{LANES, Networks, Visit};

/// The low bits of an output, which are given up to carry a visit's number. Five bits hold all 18.
const VISIT_BITS: i32 = 0b1_1111;

/// For each lane, the visit at each stop. Each stop in turn takes the unused piece with the highest
/// output, so the route is valid even if the network has not settled.
pub fn routes<const PIECES: usize, const WAYS: usize>(
    level: Level,
    networks: &Networks<PIECES, WAYS>,
) -> [[Visit; PIECES]; LANES] {
    dispatch!(level, simd => routes_with(simd, networks))
}

#[simd]
fn routes_with<S: Simd, const PIECES: usize, const WAYS: usize>(
    simd: S,
    networks: &Networks<PIECES, WAYS>,
) -> [[Visit; PIECES]; LANES] {
    let mut routes = [[Visit::default(); PIECES]; LANES];
    // A used piece has all its bits set, which makes its keys negative, so that it never wins.
    let mut used = [i32x8::splat(simd, 0); PIECES];
    for stop in 0..networks.pieces {
        // The bits of positive floats sort as the floats do, so one maximum finds output and visit.
        let mut best = i32x8::splat(simd, 0);
        for (number, Visit { piece, way }) in (0..).zip(networks.visits()) {
            let output = f32x8::load_array_ref(simd, &networks.outputs[piece][way][stop]);
            let bits: i32x8<S> = output.bitcast();
            let key = (bits & (i32::MAX - VISIT_BITS)) | number | used[piece];
            best = best.max(key);
        }
        let numbers = best & VISIT_BITS;
        let chosen_pieces = numbers >> WAYS.ilog2();
        for (piece, used) in (0..).zip(&mut used) {
            *used |= chosen_pieces.simd_eq(piece).to_vector();
        }
        for (route, number) in routes.iter_mut().zip(numbers.to_array()) {
            route[stop] = Visit::numbered(number as usize, WAYS);
        }
    }
    routes
}
