//! Thresholds for the heat-bath rule, with a temperature and a generator for each lane.
//!
//! Every variate is fresh, so lanes are independent, and their states tend to the Boltzmann
//! distribution. Metropolis's rule would not ensure that: it always takes a flip that costs nothing,
//! so sweeps in a fixed order can cycle.
//!
//! All the arithmetic is written out on arrays, so that it compiles to SIMD instructions and gives
//! the same bits on every CPU.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2};

use fearless_simd::Simd;
use hop_core::Random;

use super::thresholds::Thresholds;
use crate::quadratic::layout::lane::{Lane, MOST_LANES};

/// The lowest half-temperature, in units. A threshold then keeps its sign in `f32`, so a flip that
/// costs nothing is taken half the time even at a temperature of 0.
const COLDEST: f64 = 1e-30;

/// The highest half-temperature, in units. A threshold then stays finite in `f32`.
const HOTTEST: f64 = 1e30;

/// The bits in the fraction of an `f32`.
const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;

/// The random streams of one batch of replicas.
#[derive(Clone)]
pub(crate) struct HeatBath {
    /// Four words of xoshiro128++ state (Blackman and Vigna) for each lane.
    generators: [[u32; MOST_LANES]; 4],
    /// Half of each lane's temperature, in units.
    half_temperatures: [f32; MOST_LANES],
}

impl HeatBath {
    pub(crate) fn new(random: &mut Random) -> Self {
        let mut generators = [[0; MOST_LANES]; 4];
        for word in generators.as_flattened_mut() {
            *word = random.bits() as u32;
        }
        Self { generators, half_temperatures: [COLDEST as f32; MOST_LANES] }
    }

    /// Gives each lane its temperature, in the model's units. A short list is repeated.
    pub(crate) fn set_temperatures(&mut self, temperatures: &[f64], unit: f64) {
        let repeated = temperatures.iter().cycle();
        for (half, temperature) in self.half_temperatures.iter_mut().zip(repeated) {
            *half = (temperature / (2.0 * unit)).clamp(COLDEST, HOTTEST) as f32;
        }
    }

    /// One step of xoshiro128++, whose shifts and rotations these are.
    #[inline(always)]
    fn bits(&mut self, lane: usize) -> u32 {
        let [a, b, c, d] = &mut self.generators;
        let bits = a[lane].wrapping_add(d[lane]).rotate_left(7).wrapping_add(a[lane]);
        let shifted = b[lane] << 9;
        c[lane] ^= a[lane];
        d[lane] ^= b[lane];
        b[lane] ^= c[lane];
        a[lane] ^= d[lane];
        c[lane] ^= shifted;
        d[lane] = d[lane].rotate_left(11);
        bits
    }
}

impl<T: Lane> Thresholds<T> for HeatBath {
    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S) -> T::Vector<S> {
        let mut thresholds = [T::default(); MOST_LANES];
        for (lane, threshold) in thresholds[..T::COUNT].iter_mut().enumerate() {
            let variate = logistic(self.bits(lane));
            *threshold = T::at_most(self.half_temperatures[lane] * variate);
        }
        T::load(simd, &thresholds)
    }
}

/// A standard logistic variate. One bit gives its sign and the rest its size, so that both tails
/// are resolved down to a probability of 2⁻³³.
#[inline(always)]
fn logistic(bits: u32) -> f32 {
    let tail_probability = ((bits >> 1) as i32 as f32 + 0.5) / (1_u64 << u32::BITS) as f32;
    let size = ln((1.0 - tail_probability) / tail_probability);
    if bits & 1 == 0 { size } else { -size }
}

/// The natural logarithm of a number that is at least 1, to the precision of `f32`.
#[inline(always)]
fn ln(x: f32) -> f32 {
    // Write x as 2^exponent · mantissa, with the mantissa between √½ and √2.
    let exponent = (x.to_bits() - FRAC_1_SQRT_2.to_bits()) >> FRACTION_BITS;
    let mantissa = f32::from_bits(x.to_bits() - (exponent << FRACTION_BITS));
    // The mantissa's logarithm is 2 artanh z. As |z| < 0.18, four terms of the series are enough.
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    let square = z * z;
    let series = 1.0 + square * (1.0 / 3.0 + square * (1.0 / 5.0 + square * (1.0 / 7.0)));
    exponent as i32 as f32 * LN_2 + 2.0 * z * series
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variate_is_the_logistic_quantile_of_its_bits() {
        let mut random = Random::new(0);
        for shift in 0..u32::BITS {
            for _ in 0..200 {
                let bits = random.bits() as u32 >> shift;
                let tail = (f64::from(bits / 2) + 0.5) / 2_f64.powi(32);
                let probability = if bits % 2 == 1 { tail } else { 1.0 - tail };
                let quantile = (probability / (1.0 - probability)).ln();
                let error = (f64::from(logistic(bits)) - quantile).abs();
                assert!(error < 3e-7 * (1.0 + quantile.abs()), "{bits}: {error}");
            }
        }
    }

    #[test]
    fn each_lane_gives_the_reference_output_of_xoshiro128_plus_plus() {
        let mut bath = HeatBath::new(&mut Random::new(0));
        bath.generators = [1, 2, 3, 4].map(|word| [word; MOST_LANES]);
        for lane in 0..MOST_LANES {
            let outputs = [(); 5].map(|()| bath.bits(lane));
            assert_eq!(outputs, [641, 1_573_767, 3_222_811_527, 3_517_856_514, 836_907_274]);
        }
    }
}
