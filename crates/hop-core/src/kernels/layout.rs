//! The aligned blocks that the kernels read and write.

/// The patterns in one block of [`Lanes`]: as many 16-bit numbers as the widest vector holds.
pub(crate) const LANES: usize = 32;

/// A byte from each of 64 rows of bits. For a tile of neurons, it is each one's bits in eight
/// consecutive patterns.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Strip(pub(crate) [u8; 64]);

/// One number for each of [`LANES`] consecutive patterns.
///
/// The first and the second half of the patterns take turns. So when their bits are copied to every
/// 32-bit part of a vector, each lane holds its own bit.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Lanes(pub(crate) [i16; LANES]);

impl Lanes {
    /// From the numbers in the order of their patterns.
    #[inline]
    pub(crate) fn from_patterns(values: [i16; LANES]) -> Self {
        Self(std::array::from_fn(|lane| values[lane / 2 + lane % 2 * (LANES / 2)]))
    }

    /// The numbers in the order of their patterns.
    #[inline]
    pub(crate) fn by_pattern(&self) -> [i16; LANES] {
        let mut values = [0; LANES];
        for (pattern, pair) in self.0.as_chunks::<2>().0.iter().enumerate() {
            values[pattern] = pair[0];
            values[pattern + LANES / 2] = pair[1];
        }
        values
    }
}

/// One bit for each of [`LANES`] consecutive patterns, lowest first.
pub(crate) type LaneBits = [u8; LANES / 8];
