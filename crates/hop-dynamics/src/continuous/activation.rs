//! The amplifiers' input-output curves.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, LN_2, LOG2_E};

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use hop_core::State;
use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};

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
                outputs
                    .iter_mut()
                    .zip(potentials)
                    .for_each(|(v, u)| *v = FRAC_2_PI * (FRAC_PI_2 * gain * u).atan());
            }
        }
    }

    /// `g⁻¹`, with an output on the rail moved just inside it.
    pub(super) fn inverse(self, output: f64) -> f64 {
        let bipolar = self.to_bipolar(output).clamp(-1.0 + 1e-9, 1.0 - 1e-9);
        match self {
            Self::Tanh => bipolar.atanh(),
            Self::Logistic => 2.0 * bipolar.atanh(),
            // Its inverse grows so fast that a start on the rail would take an age to leave it.
            Self::Atan => FRAC_2_PI * (FRAC_PI_2 * bipolar.clamp(-0.999_999, 0.999_999)).tan(),
        }
    }

    /// The integral of `g⁻¹` from 0 to `g(x)`, in forms that stay accurate for large `x`.
    pub(super) fn integral(self, x: f64) -> f64 {
        let negative_entropy = |x: f64| {
            let odds = (-x.abs()).exp();
            -odds.ln_1p() - x.abs().min(1e3) * odds / (1.0 + odds)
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
    for (output, potential) in outputs.iter_mut().zip(potentials) {
        let (above, below) = exp_as_ratio((-gain * potential).clamp(-690.0, 690.0));
        *output = floor + (1.0 - floor) * below / (above + below);
    }
}

/// `exp(x)` for `|x| ≤ 690` as a fraction, with no call or branch, so that loops over it become SIMD.
#[inline(always)]
fn exp_as_ratio(x: f64) -> (f64, f64) {
    // Adding this rounds to a whole number, and leaves its biased exponent in the lowest bits.
    const ROUND: f64 = 6_755_399_441_055_744.0 + 1023.0;
    let rounded = x * LOG2_E + ROUND;
    let r = x - (rounded - ROUND) * LN_2;
    // The (5, 5) Padé approximant, good to 1e-15 for |r| ≤ ln 2 / 2.
    let square = r * r;
    let even = 30240.0 + square * (3360.0 + square * 30.0);
    let odd = r * (15120.0 + square * (420.0 + square));
    ((even + odd) * f64::from_bits(rounded.to_bits() << 52), even - odd)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn curves_match_the_standard_library() {
        let potentials: Vec<f64> =
            (-2000..2000).map(|step| f64::from(step).powi(3) / 1e6).collect();
        let mut outputs = vec![0.0; potentials.len()];
        let logistic = |x: f64| 1.0 / (1.0 + (-x).exp());
        for (activation, curve) in
            [(Activation::Tanh, f64::tanh as fn(f64) -> f64), (Activation::Logistic, logistic)]
        {
            activation.apply(0.5, &potentials, &mut outputs);
            assert!(
                potentials.iter().zip(&outputs).all(|(u, v)| (curve(0.5 * u) - v).abs() < 1e-14)
            );
        }
    }
}
