//! The mean-field equations, iterated at a falling temperature.
//!
//! Lengths and temperatures are in units of about one of the part's cut edges.

#![expect(clippy::needless_range_loop, reason = "the indices are those of the equations")]

use std::f32::consts::LOG2_E;

use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};
use fearless_simd_macros::simd;
use hop_core::Random;

use super::layout::{Lanes, Networks, PerVisit, Visit};
use super::math::{exp2, ln};
use crate::tsp::snapshots::Snapshots;

/// The first temperature, in cut edges. The outputs are still spread over many routes there.
pub(super) const HOT: f32 = 0.6;

/// The last temperature, in cut edges. By then the outputs are near enough to 0 or 1 to be read.
pub(super) const COLD: f32 = 0.06;

/// A neuron's pull on itself, in cut edges. It damps oscillation, and drives outputs to 0 or 1.
pub(super) const SELF_COUPLING: f32 = 0.4;

/// The share of the way to its field that a potential moves in a step. All neurons move at once,
/// so whole steps would oscillate.
pub(super) const RATE: f32 = 0.6;

/// The noise in the first outputs, as a share of them. It only has to break their symmetry.
pub(super) const NOISE: f32 = 0.1;

/// The least output. It keeps products clear of subnormal numbers, which are slow.
const OUTPUT_FLOOR: f32 = 1e-18;

/// Cools each lane's network from noisy, even outputs. `snapshots` gets the first lane's steps.
pub fn cool<const PIECES: usize, const WAYS: usize>(
    level: Level,
    networks: &mut Networks<PIECES, WAYS>,
    steps: u32,
    random: &mut Random,
    snapshots: Option<&mut Snapshots>,
) {
    dispatch!(level, simd => cool_with(simd, networks, steps, random, snapshots));
}

/// The Lagrange multipliers that make the outputs of each piece, and of each stop, sum to 1.
struct Multipliers<S: Simd, const PIECES: usize> {
    by_piece: [f32x8<S>; PIECES],
    by_stop: [f32x8<S>; PIECES],
}

/// Each visit's potential at each stop.
type Potentials<S, const PIECES: usize, const WAYS: usize> =
    PerVisit<[f32x8<S>; PIECES], PIECES, WAYS>;

#[simd]
fn cool_with<S: Simd, const PIECES: usize, const WAYS: usize>(
    simd: S,
    networks: &mut Networks<PIECES, WAYS>,
    steps: u32,
    random: &mut Random,
    mut snapshots: Option<&mut Snapshots>,
) {
    set_legs_to_self(simd, networks);
    set_first_outputs(simd, networks, random);

    let zero = f32x8::splat(simd, 0.0);
    let mut potentials = [[[zero; PIECES]; WAYS]; PIECES];
    let mut multipliers = Multipliers { by_piece: [zero; PIECES], by_stop: [zero; PIECES] };
    let cooling_factor = (COLD / HOT).powf(1.0 / (steps - 1).max(1) as f32);
    let mut temperature = HOT;
    for _ in 0..steps {
        move_potentials(simd, networks, &mut potentials);
        set_outputs(simd, networks, &potentials, &mut multipliers, temperature);
        if let Some(snapshots) = &mut snapshots {
            snapshots.record(networks.first_lane());
        }
        temperature *= cooling_factor;
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x8<S> {
    f32x8::load_array_ref(simd, lanes)
}

/// Makes the leg from a piece to itself as long as its shortest other leg. If it were free, the
/// piece would spread over adjacent stops.
#[inline(always)]
fn set_legs_to_self<S: Simd, const PIECES: usize, const WAYS: usize>(
    simd: S,
    networks: &mut Networks<PIECES, WAYS>,
) {
    for Visit { piece, way } in networks.visits() {
        let mut shortest = load(simd, &networks.to_anchor[piece][way]);
        for other in networks.visits().filter(|other| other.piece != piece) {
            shortest = shortest.min(load(simd, &networks.legs[piece][way][other.piece][other.way]));
        }
        networks.legs[piece][way][piece] = [shortest.to_array(); WAYS];
    }
}

#[inline(always)]
fn set_first_outputs<S: Simd, const PIECES: usize, const WAYS: usize>(
    simd: S,
    networks: &mut Networks<PIECES, WAYS>,
    random: &mut Random,
) {
    let pieces = networks.pieces.min(PIECES);
    for Visit { piece, way } in networks.visits() {
        for stop in 0..pieces {
            // One random byte for each lane becomes a number from -1 to 1.
            let bytes = random.bits().to_le_bytes();
            let jitter = f32x8::from_fn(simd, |lane| f32::from(bytes[lane])) * (1.0 / 128.0) - 1.0;
            let output = (jitter * NOISE + 1.0) / (pieces * WAYS) as f32;
            output.store_array(&mut networks.outputs[piece][way][stop]);
        }
    }
}

/// Moves each potential towards its field.
#[inline(always)]
fn move_potentials<S: Simd, const PIECES: usize, const WAYS: usize>(
    simd: S,
    networks: &Networks<PIECES, WAYS>,
    potentials: &mut Potentials<S, PIECES, WAYS>,
) {
    for visit in networks.visits() {
        let Visit { piece, way } = visit;
        let mut lengths = expected_legs(simd, networks, visit);
        lengths[0] += load(simd, &networks.from_anchor[piece][way]);
        let to_anchor = load(simd, &networks.to_anchor[piece][way]);
        // A loop of constant length keeps `lengths` in registers.
        for stop in 0..PIECES {
            let is_last = stop + 1 == networks.pieces;
            let length = if is_last { lengths[stop] + to_anchor } else { lengths[stop] };
            let output = load(simd, &networks.outputs[piece][way][stop]);
            let field = output.mul_sub(SELF_COUPLING, length);
            let potential = &mut potentials[piece][way][stop];
            *potential = (field - *potential).mul_add(RATE, *potential);
        }
    }
}

/// For one visit at each stop, the mean length of its legs to the free pieces before and after.
#[inline(always)]
fn expected_legs<S: Simd, const PIECES: usize, const WAYS: usize>(
    simd: S,
    networks: &Networks<PIECES, WAYS>,
    Visit { piece, way }: Visit,
) -> [f32x8<S>; PIECES] {
    let outputs = networks.outputs.as_flattened();
    let legs = networks.legs.as_flattened();
    let legs_onward = networks.legs[piece][way].as_flattened();
    let mut lengths = [f32x8::splat(simd, 0.0); PIECES];
    for other in 0..PIECES * WAYS {
        let to_other = load(simd, &legs_onward[other]);
        let from_other = load(simd, &legs[other][piece][way]);
        for stop in 0..PIECES {
            let output = load(simd, &outputs[other][stop]);
            if stop > 0 {
                lengths[stop - 1] = to_other.mul_add(output, lengths[stop - 1]);
            }
            if stop + 1 < PIECES {
                lengths[stop + 1] = from_other.mul_add(output, lengths[stop + 1]);
            }
        }
    }
    lengths
}

/// Turns potentials into outputs by one Sinkhorn pass: each piece is scaled to sum to 1, then each stop.
#[inline(always)]
fn set_outputs<S: Simd, const PIECES: usize, const WAYS: usize>(
    simd: S,
    networks: &mut Networks<PIECES, WAYS>,
    potentials: &Potentials<S, PIECES, WAYS>,
    multipliers: &mut Multipliers<S, PIECES>,
    temperature: f32,
) {
    // The minimum changes nothing, but lets the compiler drop the bounds checks.
    let pieces = networks.pieces.min(PIECES);
    let outputs = &mut networks.outputs;
    let zero = f32x8::splat(simd, 0.0);

    let mut stop_sums = [zero; PIECES];
    for piece in 0..pieces {
        let mut piece_sum = zero;
        for way in 0..WAYS {
            for stop in 0..pieces {
                let potential = potentials[piece][way][stop];
                let excess = potential - multipliers.by_piece[piece] - multipliers.by_stop[stop];
                let output = exp2(excess * (LOG2_E / temperature));
                output.store_array(&mut outputs[piece][way][stop]);
                piece_sum += output;
            }
        }
        multipliers.by_piece[piece] += ln(piece_sum) * temperature;
        let scale = piece_sum.recip();
        for way in 0..WAYS {
            for stop in 0..pieces {
                let output = (load(simd, &outputs[piece][way][stop]) * scale).max(OUTPUT_FLOOR);
                output.store_array(&mut outputs[piece][way][stop]);
                stop_sums[stop] += output;
            }
        }
    }

    for stop in 0..pieces {
        multipliers.by_stop[stop] += ln(stop_sums[stop]) * temperature;
        let scale = stop_sums[stop].recip();
        for by_stop in outputs[..pieces].as_flattened_mut() {
            let output = load(simd, &by_stop[stop]) * scale;
            output.store_array(&mut by_stop[stop]);
        }
    }
}
