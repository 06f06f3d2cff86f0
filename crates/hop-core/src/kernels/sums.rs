//! Adding up many vectors of whole numbers.

use fearless_simd::{Simd, i32x16, prelude::*};

/// The sums that take turns. A product that is added to a sum holds it up for as many cycles.
const SUMS: usize = 4;

/// The sum of all lanes of `term(a, b)` over the pairs of two slices, modulo 2³².
#[inline(always)]
pub(super) fn sum_of_terms<S: Simd, A, B>(
    simd: S,
    left: &[A],
    right: &[B],
    term: impl Fn(&A, &B) -> i32x16<S>,
) -> i32 {
    let (left_rounds, left_rest) = left.as_chunks::<SUMS>();
    let (right_rounds, right_rest) = right.as_chunks::<SUMS>();
    let mut sums = [i32x16::splat(simd, 0); SUMS];
    for (left, right) in left_rounds.iter().zip(right_rounds) {
        for turn in 0..SUMS {
            sums[turn] += term(&left[turn], &right[turn]);
        }
    }
    for ((left, right), sum) in left_rest.iter().zip(right_rest).zip(&mut sums) {
        *sum += term(left, right);
    }
    ((sums[0] + sums[1]) + (sums[2] + sums[3])).reduce_sum()
}
