//! States from long rows of real numbers.

use fearless_simd::Level;

use crate::kernels;
use crate::state::State;

impl State {
    /// High wherever the value equals `level`. It is several times quicker than [`State::from_slice`].
    pub fn where_equal(values: &[f64], level: f64) -> Self {
        Self::from_words(kernels::equal_bits(Level::new(), values, level), values.len())
    }
}
