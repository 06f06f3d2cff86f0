//! Kernels on the estimated fields of 64 neurons at a time.

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};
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
        let mut sides = Sides { above: 0, below: 0 };
        for (part, fields) in fields.as_chunks::<16>().0.iter().enumerate() {
            let mut excess = f32x16::load_array_ref(simd, fields);
            let mut margin = f32x16::splat(simd, margin);
            if let Some(noise) = noise {
                let threshold = f32x16::load_array_ref(simd, &noise.as_chunks().0[part]) * scale;
                excess -= threshold;
                margin += threshold.abs() * ROUNDING;
            }
            sides.above |= excess.simd_gt(margin).to_bitmask() << (16 * part);
            sides.below |= excess.simd_lt(-margin).to_bitmask() << (16 * part);
        }
        sides
    }
    let margin = margin * (1.0 + ROUNDING);
    dispatch!(level, simd => run(simd, fields, margin, noise, scale))
}

/// [`sides`] of 0 for consecutive windows, one for each word of the results.
pub(crate) fn all_sides(
    level: Level,
    fields: &[f32],
    margin: f32,
    above: &mut [u64],
    below: &mut [u64],
) {
    #[simd]
    fn run<S: Simd>(simd: S, fields: &[f32], margin: f32, above: &mut [u64], below: &mut [u64]) {
        for ((window, above), below) in fields.as_chunks().0.iter().zip(above).zip(below) {
            Sides { above: *above, below: *below } = sides(simd.level(), window, margin, None, 0.0);
        }
    }
    dispatch!(level, simd => run(simd, fields, margin, above, below));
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
