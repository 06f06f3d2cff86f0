//! The named arrays of a model file.

use std::collections::BTreeMap;

use bytemuck::Pod;
use hop_core::{Patterns, State, check};
use ndarray::{Array, ArrayView, Dimension, Ix2};
use safetensors::Dtype;

/// A number that a tensor can hold.
pub(crate) trait Element: Pod {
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

pub(crate) struct Tensor {
    pub(crate) dtype: Dtype,
    pub(crate) shape: Vec<usize>,
    /// The values in C order, little-endian.
    pub(crate) bytes: Vec<u8>,
}

/// Tensors in order of name.
#[derive(Default)]
pub(crate) struct Tensors(pub(crate) BTreeMap<String, Tensor>);

impl Tensors {
    pub(crate) fn put<T: Element, D: Dimension>(&mut self, name: &str, array: ArrayView<'_, T, D>) {
        let array = array.as_standard_layout();
        let values = array.as_slice().expect("the layout is standard");
        let bytes = bytemuck::cast_slice(values).to_vec();
        self.0
            .insert(name.into(), Tensor { dtype: T::DTYPE, shape: array.shape().to_vec(), bytes });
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
        let values = bytemuck::pod_collect_to_vec(&tensor.bytes);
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
        self.0.insert(
            name.into(),
            Tensor { dtype: Dtype::U8, shape: vec![patterns.count(), width], bytes },
        );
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
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(description.as_bytes());
        for (name, tensor) in &self.0 {
            hasher.update(name.as_bytes());
            for &length in &tensor.shape {
                hasher.update(&(length as u64).to_le_bytes());
            }
            hasher.update(&tensor.bytes);
        }
        hasher.finalize()
    }
}
