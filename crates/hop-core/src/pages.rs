//! Large buffers on huge pages.
//!
//! Linux maps fresh memory 4 KiB at a time unless it is asked for more, and that can take longer
//! than the work that fills a matrix. Elsewhere these are ordinary buffers.

use ndarray::{Array2, LinalgScalar};

/// A buffer of this many bytes holds at least one whole huge page.
const LARGE: usize = 4 << 20;

/// An empty vector with room for `capacity` values, all of which are about to be written.
pub fn with_capacity<T>(capacity: usize) -> Vec<T> {
    advised(Vec::with_capacity(capacity))
}

/// Zeros that are about to be overwritten. Their memory stays untouched until then.
pub fn zeroed<T: LinalgScalar>(length: usize) -> Vec<T> {
    advised(vec![T::zero(); length])
}

/// [`zeroed`] as a matrix, stored row by row.
pub fn zeros<T: LinalgScalar>(rows: usize, columns: usize) -> Array2<T> {
    Array2::from_shape_vec((rows, columns), zeroed(rows * columns)).expect("the length fits")
}

/// A vector of copies of one value.
pub(crate) fn filled<T: Clone>(length: usize, value: T) -> Vec<T> {
    let mut values = with_capacity(length);
    values.resize(length, value);
    values
}

fn advised<T>(buffer: Vec<T>) -> Vec<T> {
    let bytes = buffer.capacity() * size_of::<T>();
    if bytes >= LARGE {
        kevy_madvise::advise_hugepage(buffer.as_ptr().cast(), bytes);
    }
    buffer
}
