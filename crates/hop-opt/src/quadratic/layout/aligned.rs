//! Numbers that start on a cache line, so that no SIMD vector straddles two lines.

use std::ops::{Deref, DerefMut, Range};

/// The bytes in a cache line, which is also the size of the widest vector.
const CACHE_LINE: usize = 64;

/// A slice that starts on a cache line.
pub(crate) struct Aligned<T> {
    storage: Vec<T>,
    used: Range<usize>,
}

impl<T: Copy + Default> Aligned<T> {
    pub(crate) fn zeros(length: usize) -> Self {
        let storage = vec![T::default(); length + CACHE_LINE];
        // `align_offset` may decline to answer. Only speed depends on it.
        let start = storage.as_ptr().align_offset(CACHE_LINE).min(CACHE_LINE);
        Self { storage, used: start..start + length }
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.storage[self.used.clone()]
    }
}

impl<T> DerefMut for Aligned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.used.clone()]
    }
}
