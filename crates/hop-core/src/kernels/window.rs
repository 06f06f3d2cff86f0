//! Kernels on the estimated fields of 64 neurons at a time.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use fearless_simd_macros::simd;

/// More than the relative rounding of a threshold and its distance from a field, in `f32`.
const ROUNDING: f32 = 1e-6;

/// Which of 64 neurons are surely above their thresholds, and which surely below.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sides {
    /// A bit for each neuron that is above.
    pub above: u64,
    /// A bit for each neuron that is below.
    pub below: u64,
}

/// The fields that are further than `margin` from `scale` times their noise, or from 0 if there is none.
#[inline(always)]
pub(crate) fn sides(
    level: Level,
    fields: &[f32; 64],
    margin: f32,
    noise: Option<&[f32; 64]>,
    scale: f32,
) -> Sides {
    #[simd]
    fn run<S: Simd>(
        simd: S,
        fields: &[f32; 64],
        margin: f32,
        noise: Option<&[f32; 64]>,
        scale: f32,
    ) -> Sides {
        let width = S::f32s::LEN;
        let margin = S::f32s::splat(simd, margin);
        let mut sides = Sides { above: 0, below: 0 };
        for part in 0..64 / width {
            let mut excess = S::f32s::from_slice(simd, &fields[part * width..][..width]);
            let mut margin = margin;
            if let Some(noise) = noise {
                let threshold = S::f32s::from_slice(simd, &noise[part * width..][..width]) * scale;
                excess -= threshold;
                margin += threshold.abs() * ROUNDING;
            }
            sides.above |= excess.simd_gt(margin).to_bitmask() << (part * width);
            sides.below |= excess.simd_lt(-margin).to_bitmask() << (part * width);
        }
        sides
    }
    let margin = margin * (1.0 + ROUNDING);
    dispatch!(level, simd => run(simd, fields, margin, noise, scale))
}

/// Adds `weight` times each spin to its field.
pub(crate) fn add_spins(
    level: Level,
    fields: &mut [[f32; 64]],
    high: &[u64],
    known: &[u64],
    weight: f32,
) {
    #[simd]
    fn run<S: Simd>(simd: S, fields: &mut [[f32; 64]], high: &[u64], known: &[u64], weight: f32) {
        let width = S::f32s::LEN;
        let if_high = S::f32s::splat(simd, weight);
        let if_unknown = S::f32s::splat(simd, 0.0);
        for ((tile, &high), &known) in fields.iter_mut().zip(high).zip(known) {
            for part in 0..64 / width {
                let fields = &mut tile[part * width..][..width];
                let is_high = S::mask32s::from_bitmask(simd, high >> (part * width));
                let mut term = is_high.select(if_high, -if_high);
                if known != u64::MAX {
                    let is_known = S::mask32s::from_bitmask(simd, known >> (part * width));
                    term = is_known.select(term, if_unknown);
                }
                (S::f32s::from_slice(simd, fields) + term).store_slice(fields);
            }
        }
    }
    dispatch!(level, simd => run(simd, fields, high, known, weight));
}
