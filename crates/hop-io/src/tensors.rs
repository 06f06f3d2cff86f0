//! The named arrays of a model file.

use std::borrow::Cow;
use std::collections::BTreeMap;

use bytemuck::Pod;
use crc32fast::Hasher;
use hop_core::{Patterns, State, check, pages};
use ndarray::{Array, ArrayView, Dimension, Ix2, LinalgScalar};
use rayon::prelude::*;
use safetensors::Dtype;

/// The bytes that one task copies or checks: about 0.1 ms of work.
const BYTES_PER_TASK: usize = 1 << 20;

/// A number that a tensor can hold.
pub(crate) trait Element: Pod + LinalgScalar {
    const DTYPE: Dtype;
}

impl Element for u8 {
    const DTYPE: Dtype = Dtype::U8;
}

impl Element for f32 {
    const DTYPE: Dtype = Dtype::F32;
}

impl Element for f64 {
    const DTYPE: Dtype = Dtype::F64;
}

pub(crate) struct Tensor<'a> {
    pub(crate) dtype: Dtype,
    pub(crate) shape: Vec<usize>,
    /// The values in C order, little-endian.
    pub(crate) bytes: Cow<'a, [u8]>,
}

/// Tensors in order of name. They borrow from a model or from its file where they can.
#[derive(Default)]
pub(crate) struct Tensors<'a>(pub(crate) BTreeMap<String, Tensor<'a>>);

impl<'a> Tensors<'a> {
    pub(crate) fn put<T: Element, D: Dimension>(&mut self, name: &str, array: ArrayView<'a, T, D>) {
        let bytes = match array.to_slice() {
            Some(values) => Cow::Borrowed(bytemuck::cast_slice(values)),
            None => array.iter().flat_map(bytemuck::bytes_of).copied().collect(),
        };
        self.0
            .insert(name.into(), Tensor { dtype: T::DTYPE, shape: array.shape().to_vec(), bytes });
    }

    /// Bytes in C order.
    pub(crate) fn put_bytes(&mut self, name: &str, shape: Vec<usize>, bytes: Vec<u8>) {
        self.0.insert(name.into(), Tensor { dtype: Dtype::U8, shape, bytes: bytes.into() });
    }

    pub(crate) fn take<T: Element, D: Dimension>(
        &mut self,
        name: &str,
    ) -> hop_core::Result<Array<T, D>> {
        let wrong = || {
            hop_core::Error::Invalid(format!("the tensor {name} is missing or of the wrong kind"))
        };
        let tensor =
            self.0.remove(name).filter(|tensor| tensor.dtype == T::DTYPE).ok_or_else(wrong)?;
        let mut values = pages::zeroed::<T>(tensor.bytes.len() / size_of::<T>());
        let parts = bytemuck::cast_slice_mut(&mut values).par_chunks_mut(BYTES_PER_TASK);
        parts
            .zip(tensor.bytes.par_chunks(BYTES_PER_TASK))
            .for_each(|(part, bytes): (&mut [u8], _)| part.copy_from_slice(bytes));
        Array::from_shape_vec(tensor.shape, values)
            .and_then(Array::into_dimensionality)
            .map_err(|_| wrong())
    }

    /// A row of bytes for each pattern, with the first neuron in the lowest bit.
    pub(crate) fn put_patterns(&mut self, name: &str, patterns: &Patterns) {
        let width = patterns.neurons().div_ceil(8);
        let mut bytes = Vec::with_capacity(patterns.count() * width);
        for pattern in patterns.iter() {
            bytes.extend(&bytemuck::cast_slice(pattern.words())[..width]);
        }
        self.put_bytes(name, vec![patterns.count(), width], bytes);
    }

    pub(crate) fn take_patterns(
        &mut self,
        name: &str,
        neurons: usize,
    ) -> hop_core::Result<Patterns> {
        let bytes = self.take::<u8, Ix2>(name)?;
        check::size("bytes in a pattern", neurons.div_ceil(8), bytes.ncols())?;
        Patterns::new(bytes.outer_iter().map(|row| {
            let row = row.as_slice().expect("tensors are in C order");
            State::from_words(bytemuck::pod_collect_to_vec(row), neurons)
        }))
    }

    /// CRC-32 of the description, then of each tensor's name, shape and data.
    pub(crate) fn checksum(&self, description: &str) -> u32 {
        let mut hasher = Hasher::new();
        hasher.update(description.as_bytes());
        for (name, tensor) in &self.0 {
            hasher.update(name.as_bytes());
            for &length in &tensor.shape {
                hasher.update(&(length as u64).to_le_bytes());
            }
            let parts: Vec<Hasher> = tensor.bytes.par_chunks(BYTES_PER_TASK).map(hash).collect();
            for part in &parts {
                hasher.combine(part);
            }
        }
        hasher.finalize()
    }
}

fn hash(bytes: &[u8]) -> Hasher {
    let mut hasher = Hasher::new();
    hasher.update(bytes);
    hasher
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_checksum_of_a_large_tensor_is_that_of_one_pass() {
        let bytes: Vec<u8> = (0..5 * BYTES_PER_TASK / 2).map(|index| (index % 251) as u8).collect();
        let length = (bytes.len() as u64).to_le_bytes();
        let expected = crc32fast::hash(&[b"{}", "x".as_bytes(), &length, &bytes].concat());
        let mut tensors = Tensors::default();
        tensors.put_bytes("x", vec![bytes.len()], bytes);
        assert_eq!(tensors.checksum("{}"), expected);
    }
}
