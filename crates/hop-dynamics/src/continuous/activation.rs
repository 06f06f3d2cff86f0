//! The amplifiers' input-output curves.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, LN_2, LOG2_E};

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use hop_core::{Result, State, check};
use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};

/// The largest size of a bipolar output that is inverted. At 1 the potential would be infinite.
const SATURATED: f64 = 1.0 - 1e-9;

/// The same for `atan`, whose inverse grows so fast that a nearer start would take very long to move.
const SATURATED_ATAN: f64 = 0.999_999;

/// The largest size of an exponent. The logistic function is level long before, and `exp` is finite.
const LARGEST_EXPONENT: f64 = 690.0;

/// The neurons that go through each part of the logistic function together, in the first-level cache.
const CHUNK: usize = 128;

/// A bounded, increasing function `g`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Activation {
    /// `tanh x`, from -1 to 1.
    Tanh,
    /// `1 / (1 + exp(-x))`, from 0 to 1.
    Logistic,
    /// `(2/π) atan(πx/2)`, from -1 to 1.
    Atan,
}

impl Activation {
    /// The lowest output; the highest is always 1.
    pub fn floor(self) -> f64 {
        if self == Self::Logistic { 0.0 } else { -1.0 }
    }

    /// An output rescaled to run from -1 to 1.
    pub fn to_bipolar(self, output: f64) -> f64 {
        if self == Self::Logistic { 2.0 * output - 1.0 } else { output }
    }

    /// The output that [`Activation::to_bipolar`] maps to this value.
    pub fn at_bipolar(self, value: f64) -> f64 {
        if self == Self::Logistic { (value + 1.0) / 2.0 } else { value }
    }

    /// High where an output is above the middle of its range.
    pub fn state_of(self, outputs: ArrayView1<'_, f64>) -> State {
        outputs.iter().map(|&output| self.to_bipolar(output) > 0.0).collect()
    }

    pub(super) fn check_output(self, output: f64) -> Result<()> {
        let range = match self {
            Self::Logistic => "from 0 to 1 for this activation",
            Self::Tanh | Self::Atan => "from -1 to 1 for this activation",
        };
        check::in_range("an output", output, range, (self.floor()..=1.0).contains(&output))
    }

    /// Writes `g(gain · u)` for each potential `u`.
    pub(super) fn apply(self, gain: f64, potentials: &[f64], outputs: &mut [f64]) {
        match self {
            Self::Tanh => {
                dispatch!(Level::new(), simd => sigmoid(simd, 2.0 * gain, -1.0, potentials, outputs))
            }
            Self::Logistic => {
                dispatch!(Level::new(), simd => sigmoid(simd, gain, 0.0, potentials, outputs))
            }
            Self::Atan => {
                for (output, potential) in outputs.iter_mut().zip(potentials) {
                    *output = FRAC_2_PI * (FRAC_PI_2 * gain * potential).atan();
                }
            }
        }
    }

    /// `g⁻¹`, with an output at an end of the range moved just inside it.
    pub(super) fn inverse(self, output: f64) -> f64 {
        let bipolar = self.to_bipolar(output).clamp(-SATURATED, SATURATED);
        match self {
            Self::Tanh => bipolar.atanh(),
            Self::Logistic => 2.0 * bipolar.atanh(),
            Self::Atan => {
                FRAC_2_PI * (FRAC_PI_2 * bipolar.clamp(-SATURATED_ATAN, SATURATED_ATAN)).tan()
            }
        }
    }

    /// The integral of `g⁻¹` from 0 to `g(x)`, in forms that stay accurate for large `x`.
    pub(super) fn integral(self, x: f64) -> f64 {
        let negative_entropy = |x: f64| {
            let odds = (-x.abs()).exp();
            // The limit keeps an infinite `x` from making the product NaN.
            -odds.ln_1p() - x.abs().min(LARGEST_EXPONENT) * odds / (1.0 + odds)
        };
        match self {
            Self::Tanh => LN_2 + negative_entropy(2.0 * x),
            Self::Logistic => negative_entropy(x),
            Self::Atan => FRAC_2_PI.powi(2) * (FRAC_PI_2 * x).hypot(1.0).ln(),
        }
    }
}

/// The logistic function of `gain · u`, stretched to run from `floor` to 1.
#[simd]
fn sigmoid<S: Simd>(_: S, gain: f64, floor: f64, potentials: &[f64], outputs: &mut [f64]) {
    // In one loop, the long chain of operations for each neuron would leave the processor waiting.
    let mut powers = [0.0; CHUNK];
    let mut denominators = [0.0; CHUNK];
    for (outputs, potentials) in outputs.chunks_mut(CHUNK).zip(potentials.chunks(CHUNK)) {
        for ((rest, power), potential) in outputs.iter_mut().zip(&mut powers).zip(potentials) {
            let exponent = (-gain * potential).clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT);
            Split { power_of_two: *power, rest: *rest } = split_exponent(exponent);
        }
        for ((value, denominator), power) in outputs.iter_mut().zip(&mut denominators).zip(&powers)
        {
            let fraction = exp_as_fraction(*value);
            *value = fraction.numerator * power;
            *denominator = fraction.denominator;
        }
        for (value, denominator) in outputs.iter_mut().zip(&denominators) {
            *value = floor + (1.0 - floor) * denominator / (*value + denominator);
        }
    }
}

/// `exp(x)` as `power_of_two · exp(rest)`, with a rest of at most `ln 2 / 2` in size.
struct Split {
    power_of_two: f64,
    rest: f64,
}

/// It takes `x` up to [`LARGEST_EXPONENT`], and has no call or branch, so that loops over it become SIMD.
#[inline(always)]
fn split_exponent(x: f64) -> Split {
    const MANTISSA_BITS: u32 = 52;
    const EXPONENT_BIAS: f64 = 1023.0;
    // Floats as large as 1.5 · 2^52 have no fraction, so adding this rounds to a whole `k`. The
    // lowest bits of the sum then hold the exponent field of `2^k`.
    const ROUNDER: f64 = 1.5 * (1_u64 << MANTISSA_BITS) as f64 + EXPONENT_BIAS;
    let rounded = x * LOG2_E + ROUNDER;
    Split {
        power_of_two: f64::from_bits(rounded.to_bits() << MANTISSA_BITS),
        rest: x - (rounded - ROUNDER) * LN_2,
    }
}

/// A quotient that is not yet divided, which saves the caller a division.
struct Fraction {
    numerator: f64,
    denominator: f64,
}

/// The (5, 5) Padé approximant of `exp(r)`, which is good to 1e-15 for |r| ≤ ln 2 / 2.
#[inline(always)]
fn exp_as_fraction(r: f64) -> Fraction {
    let square = r * r;
    let even = 30240.0 + square * (3360.0 + square * 30.0);
    let odd = r * (15120.0 + square * (420.0 + square));
    Fraction { numerator: even + odd, denominator: even - odd }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn curves_match_the_standard_library() {
        let potentials: Vec<f64> =
            (-2000..2000).map(|step| f64::from(step).powi(3) / 1e6).collect();
        let mut outputs = vec![0.0; potentials.len()];
        Activation::Tanh.apply(0.5, &potentials, &mut outputs);
        for (potential, output) in potentials.iter().zip(&outputs) {
            assert!((output - (0.5 * potential).tanh()).abs() < 1e-14);
        }
        Activation::Logistic.apply(0.5, &potentials, &mut outputs);
        for (potential, output) in potentials.iter().zip(&outputs) {
            assert!((output - 1.0 / (1.0 + (-0.5 * potential).exp())).abs() < 1e-14);
        }
    }
}
