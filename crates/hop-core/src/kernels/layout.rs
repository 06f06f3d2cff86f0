//! The aligned blocks that the kernels read and write.

/// For a tile of 64 neurons, one byte each: the neuron's bits in eight consecutive patterns.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Strip(pub(crate) [u8; 64]);

/// One number for each of sixteen consecutive patterns.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Lanes(pub(crate) [i16; 16]);
