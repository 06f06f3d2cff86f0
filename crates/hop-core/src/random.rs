//! Seeded random numbers that are the same on every platform.

use fearless_simd::Level;
use ndarray::Array1;
use ndarray_rand::RandomExt;
use ndarray_rand::rand::seq::index;
use ndarray_rand::rand::{Rng, RngCore, SeedableRng};
use ndarray_rand::rand_distr::{Exp1, StandardNormal, StandardUniform};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::kernels::logistic::logistic;

/// A stream of random numbers, named by a seed and a task.
///
/// Parallel work gives each task its own stream, so results never depend on thread order.
///
/// ```
/// use hop_core::Random;
///
/// assert_eq!(Random::new(7).task(2).unit(), Random::new(7).task(2).unit());
/// assert_ne!(Random::new(7).task(2).unit(), Random::new(7).task(3).unit());
/// ```
#[derive(Debug, Clone)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// The root stream of a seed.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// An independent stream for the task with this index. `self` does not advance.
    pub fn task(&self, index: usize) -> Self {
        Self::new(self.clone().bits() ^ index as u64)
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A uniform number in `[0, 1)`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        self.0.random()
    }

    /// A uniform index below `bound`, or 0 if `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(0..bound.max(1))
    }

    /// A standard normal variate.
    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    /// An exponential variate with mean 1.
    #[inline]
    pub fn exponential(&mut self) -> f64 {
        self.0.sample(Exp1)
    }

    /// Fills tiles with standard logistic variates, from 32 random bits each.
    pub fn fill_logistic(&mut self, tiles: &mut [[f32; 64]]) {
        let level = Level::new();
        for tile in tiles {
            let mut bits = [0; 64];
            for pair in bits.as_chunks_mut::<2>().0 {
                let word = self.bits();
                *pair = [word as u32, (word >> 32) as u32];
            }
            logistic(level, &bits, tile);
        }
    }

    /// Puts `items` in a uniformly random order.
    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        // Scaling 64 random bits is biased by under 2^-32, and saves rand's divisions.
        for last in (1..items.len()).rev() {
            let pick = (u128::from(self.bits()) * (last as u128 + 1)) >> 64;
            items.swap(last, pick as usize);
        }
    }

    /// Exactly `round(share · total)` different indices below `total`.
    pub(crate) fn choose(
        &mut self,
        share: f64,
        total: usize,
    ) -> impl Iterator<Item = usize> + use<> {
        let count = (share * total as f64).round() as usize;
        index::sample(&mut self.0, total, count.min(total)).into_iter()
    }

    pub(crate) fn words(&mut self, count: usize) -> Vec<u64> {
        let words = Array1::random_using(count, StandardUniform, &mut self.0);
        let (words, _offset) = words.into_raw_vec_and_offset();
        words
    }
}
