//! The aligned blocks that the kernels read and write.

/// The patterns in one block of [`Lanes`]: as many 16-bit numbers as the widest vector holds.
pub(crate) const LANES: usize = 32;

/// A byte from each of 64 rows of bits. For a tile of neurons, it is each one's bits in eight
/// consecutive patterns.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Strip(pub(crate) [u8; 64]);

/// One number for each of [`LANES`] consecutive patterns.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Lanes(pub(crate) [i16; LANES]);

/// One bit for each of [`LANES`] consecutive patterns, lowest first.
pub(crate) type LaneBits = [u8; LANES / 8];
