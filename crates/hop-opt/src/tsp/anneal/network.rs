//! Mean-field annealing of small tour networks, one in each SIMD lane.
//!
//! A neuron stands for a piece, run one way, at a stop. Its potential moves towards its field, which
//! is minus the expected length of its two legs. Outputs are `exp(u / T)`, scaled so that each piece
//! and each stop sums to 1; those multipliers replace the penalty terms, and are carried from step
//! to step.

use fearless_simd::{Level, Simd, dispatch, f32x8, i32x8, prelude::*};
use fearless_simd_macros::simd;
use hop_core::Random;
use ndarray::Array2;

pub(super) const LANES: usize = 8;

/// Cooling runs between these temperatures, in units of a cut edge.
const HOT: f32 = 0.6;
const COLD: f32 = 0.06;

/// A neuron's pull on itself, which damps oscillation and drives outputs to 0 or 1.
const SELF_COUPLING: f32 = 0.4;

/// The share of the way to its field that a potential moves in a step.
const RATE: f32 = 0.6;

/// The relative noise in the first outputs, which breaks their symmetry.
const NOISE: f32 = 0.1;

type Lanes = [f32; LANES];

/// The most ends of cut edges in a part.
pub(super) const MOST_ENDS: usize = 26;

/// The distances between the ends of each lane's part.
pub(super) type Gaps = [[Lanes; MOST_ENDS]; MOST_ENDS];

/// The ends by which a free piece is entered and left, forwards (way 0) or backwards.
///
/// The anchored piece is entered by the last end and left by end 0.
pub(super) fn doors(piece: usize, way: usize) -> [usize; 2] {
    [2 * piece + 1 + way, 2 * piece + 2 - way]
}

/// Something for each way of each piece.
type PerVisit<T, const PIECES: usize, const WAYS: usize> = [[T; WAYS]; PIECES];

#[repr(align(32))]
pub(super) struct Networks<const PIECES: usize, const WAYS: usize> {
    /// From one visit to the next.
    legs: PerVisit<PerVisit<Lanes, PIECES, WAYS>, PIECES, WAYS>,
    from_anchor: PerVisit<Lanes, PIECES, WAYS>,
    to_anchor: PerVisit<Lanes, PIECES, WAYS>,
    /// By stop; zero past the pieces in use.
    outputs: PerVisit<[Lanes; PIECES], PIECES, WAYS>,
    pieces: usize,
}

impl<const PIECES: usize, const WAYS: usize> Networks<PIECES, WAYS> {
    pub(super) fn new(pieces: usize, gaps: &Gaps) -> Self {
        fn each<T, const PIECES: usize, const WAYS: usize>(
            make: impl Fn([usize; 2]) -> T,
        ) -> PerVisit<T, PIECES, WAYS> {
            std::array::from_fn(|piece| std::array::from_fn(|way| make(doors(piece, way))))
        }
        Self {
            legs: each(|[_, exit]| each(|[entry, _]| gaps[exit][entry])),
            from_anchor: each(|[entry, _]| gaps[0][entry]),
            to_anchor: each(|[_, exit]| gaps[exit][2 * pieces + 1]),
            outputs: [[[[0.0; LANES]; PIECES]; WAYS]; PIECES],
            pieces,
        }
    }

    fn visits(&self) -> impl Iterator<Item = (usize, usize)> + Clone + use<PIECES, WAYS> {
        (0..self.pieces * WAYS).map(|visit| (visit / WAYS, visit % WAYS))
    }

    /// Returns each lane's route: for each stop, `piece · WAYS + way`.
    ///
    /// `watch` is shown the first lane's outputs, by piece and stop, after each step.
    pub(super) fn anneal(
        &mut self,
        steps: u32,
        random: &mut Random,
        watch: Option<&mut dyn FnMut(Array2<f64>)>,
    ) -> [[usize; PIECES]; LANES] {
        dispatch!(Level::new(), simd => anneal(simd, self, steps, random, watch));
        dispatch!(Level::new(), simd => routes(simd, self))
    }

    fn first_lane(&self) -> Array2<f64> {
        Array2::from_shape_fn((self.pieces, self.pieces), |(piece, stop)| {
            self.outputs[piece].iter().map(|way| f64::from(way[stop][0])).sum()
        })
    }
}

#[simd]
#[expect(clippy::needless_range_loop, reason = "the indices are those of the equations")]
fn anneal<S: Simd, const PIECES: usize, const WAYS: usize>(
    simd: S,
    net: &mut Networks<PIECES, WAYS>,
    steps: u32,
    random: &mut Random,
    mut watch: Option<&mut dyn FnMut(Array2<f64>)>,
) {
    let pieces = net.pieces.min(PIECES);
    let zero = f32x8::splat(simd, 0.0);
    let load = |lanes: &Lanes| f32x8::load_array_ref(simd, lanes);

    // A piece next to itself costs as much as its nearest neighbour, or it would spread over adjacent stops.
    for (piece, way) in net.visits() {
        let mut nearest = load(&net.to_anchor[piece][way]);
        for (other, other_way) in net.visits().filter(|&(other, _)| other != piece) {
            nearest = nearest.min(load(&net.legs[piece][way][other][other_way]));
        }
        net.legs[piece][way][piece] = [nearest.to_array(); WAYS];
        for stop in 0..pieces {
            let bytes = random.bits().to_le_bytes();
            let jitter = f32x8::from_fn(simd, |lane| f32::from(bytes[lane])) * (1.0 / 128.0) - 1.0;
            ((jitter * NOISE + 1.0) / (pieces * WAYS) as f32)
                .store_array(&mut net.outputs[piece][way][stop]);
        }
    }

    let mut potentials = [[[zero; PIECES]; WAYS]; PIECES];
    let (mut piece_prices, mut stop_prices) = ([zero; PIECES], [zero; PIECES]);
    let cooling = (COLD / HOT).powf(1.0 / (steps - 1).max(1) as f32);
    let mut temperature = HOT;
    for _ in 0..steps {
        for (piece, way) in net.visits() {
            let mut lengths = expected_legs(simd, net, piece, way);
            lengths[0] += load(&net.from_anchor[piece][way]);
            let to_anchor = load(&net.to_anchor[piece][way]);
            for stop in 0..PIECES {
                let length =
                    if stop + 1 == pieces { lengths[stop] + to_anchor } else { lengths[stop] };
                let field = load(&net.outputs[piece][way][stop]).mul_sub(SELF_COUPLING, length);
                let potential = &mut potentials[piece][way][stop];
                *potential = (field - *potential).mul_add(RATE, *potential);
            }
        }

        // One Sinkhorn pass: first each piece's outputs sum to 1, then each stop's.
        let mut stop_sums = [zero; PIECES];
        for piece in 0..pieces {
            let mut sum = zero;
            for way in 0..WAYS {
                for stop in 0..pieces {
                    let output = exp2(
                        (potentials[piece][way][stop] - piece_prices[piece] - stop_prices[stop])
                            * (std::f32::consts::LOG2_E / temperature),
                    );
                    output.store_array(&mut net.outputs[piece][way][stop]);
                    sum += output;
                }
            }
            piece_prices[piece] += ln(sum) * temperature;
            let scale = sum.recip();
            for way in 0..WAYS {
                for stop in 0..pieces {
                    // The floor keeps products clear of subnormal numbers, which are slow.
                    let output = (load(&net.outputs[piece][way][stop]) * scale).max(1e-18);
                    output.store_array(&mut net.outputs[piece][way][stop]);
                    stop_sums[stop] += output;
                }
            }
        }
        for stop in 0..pieces {
            stop_prices[stop] += ln(stop_sums[stop]) * temperature;
            let scale = stop_sums[stop].recip();
            for outputs in net.outputs[..pieces].as_flattened_mut() {
                (load(&outputs[stop]) * scale).store_array(&mut outputs[stop]);
            }
        }
        watch.iter_mut().for_each(|watch| watch(net.first_lane()));
        temperature *= cooling;
    }
}

/// Gives each stop in turn the unused piece and way with the highest output.
#[simd]
fn routes<S: Simd, const PIECES: usize, const WAYS: usize>(
    simd: S,
    net: &Networks<PIECES, WAYS>,
) -> [[usize; PIECES]; LANES] {
    let (mut routes, mut used) = ([[0; PIECES]; LANES], [i32x8::splat(simd, 0); PIECES]);
    for stop in 0..net.pieces {
        // The bits of positive floats sort as the floats do, and the lowest five can carry the visit.
        let mut best = i32x8::splat(simd, 0);
        for (visit, (piece, way)) in (0..).zip(net.visits()) {
            let output: i32x8<S> =
                f32x8::load_array_ref(simd, &net.outputs[piece][way][stop]).bitcast();
            best = best.max((output & (i32::MAX - 31)) | visit | used[piece]);
        }
        let visits = best & 31;
        for (piece, used) in (0..).zip(&mut used) {
            *used |= (visits >> WAYS.ilog2()).simd_eq(piece).to_vector();
        }
        routes
            .iter_mut()
            .zip(visits.to_array())
            .for_each(|(route, visit)| route[stop] = visit as usize);
    }
    routes
}

/// For one visit at each stop, the mean length of the legs to the stops before and after.
#[inline(always)]
fn expected_legs<S: Simd, const PIECES: usize, const WAYS: usize>(
    simd: S,
    net: &Networks<PIECES, WAYS>,
    piece: usize,
    way: usize,
) -> [f32x8<S>; PIECES] {
    let mut lengths = [f32x8::splat(simd, 0.0); PIECES];
    let others = net
        .outputs
        .as_flattened()
        .iter()
        .zip(net.legs[piece][way].as_flattened())
        .zip(net.legs.as_flattened());
    for ((outputs, onward), from_other) in others {
        let (onward, back) = (
            f32x8::load_array_ref(simd, onward),
            f32x8::load_array_ref(simd, &from_other[piece][way]),
        );
        for stop in 0..PIECES {
            let output = f32x8::load_array_ref(simd, &outputs[stop]);
            if stop > 0 {
                lengths[stop - 1] = onward.mul_add(output, lengths[stop - 1]);
            }
            if stop + 1 < PIECES {
                lengths[stop + 1] = back.mul_add(output, lengths[stop + 1]);
            }
        }
    }
    lengths
}

const MANTISSA: f32 = (1 << 23) as f32;

/// `2ˣ`, straight between the powers of two, which is close enough to anneal with.
#[inline(always)]
fn exp2<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    x.max(-60.0).min(60.0).mul_add(MANTISSA, 127.0 * MANTISSA).to_int::<i32x8<S>>().bitcast()
}

/// The inverse of [`exp2`], in natural units.
#[inline(always)]
fn ln<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    (x.bitcast::<i32x8<S>>().to_float::<f32x8<S>>() / MANTISSA - 127.0) * std::f32::consts::LN_2
}
