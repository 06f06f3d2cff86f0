//! The model file's envelope: safetensors, with a format version and a checksum.

use std::collections::BTreeMap;
use std::path::Path;

use bytemuck::Pod;
use hop_core::{Patterns, State};
use ndarray::{Array, ArrayView, Dimension, Ix2};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::error::InFile;
use crate::{Error, FORMAT_VERSION, Result, write_bytes};

/// The one metadata key. A second would make the order of the file's bytes vary.
const KEY: &str = "hop";

#[derive(Serialize, Deserialize)]
struct Envelope {
    format: u32,
    checksum: u32,
    model: Box<RawValue>,
}

#[derive(Deserialize)]
struct Version {
    format: u32,
}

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

/// Named arrays, as their type, shape and little-endian bytes.
#[derive(Default)]
pub(crate) struct Tensors(BTreeMap<String, (Dtype, Vec<usize>, Vec<u8>)>);

impl Tensors {
    pub(crate) fn put<T: Element, D: Dimension>(&mut self, name: &str, array: ArrayView<'_, T, D>) {
        let bytes = bytemuck::cast_slice(array.as_standard_layout().as_slice().unwrap_or_default())
            .to_vec();
        self.0.insert(name.into(), (T::DTYPE, array.shape().to_vec(), bytes));
    }

    pub(crate) fn take<T: Element, D: Dimension>(
        &mut self,
        name: &str,
    ) -> hop_core::Result<Array<T, D>> {
        let tensor = self.0.remove(name).filter(|(dtype, ..)| *dtype == T::DTYPE);
        let array = tensor.and_then(|(_, shape, bytes)| {
            Array::from_shape_vec(shape, bytemuck::pod_collect_to_vec(&bytes))
                .ok()?
                .into_dimensionality()
                .ok()
        });
        array.ok_or_else(|| {
            hop_core::Error::Invalid(format!("the tensor {name} is missing or of the wrong kind"))
        })
    }

    /// A row of bytes for each pattern, with the first neuron in the lowest bit.
    pub(crate) fn put_patterns(&mut self, name: &str, patterns: &Patterns) {
        let width = patterns.neurons().div_ceil(8);
        let mut bytes = Vec::with_capacity(patterns.count() * width);
        patterns
            .iter()
            .for_each(|pattern| bytes.extend(&bytemuck::cast_slice(pattern.words())[..width]));
        self.0.insert(name.into(), (Dtype::U8, vec![patterns.count(), width], bytes));
    }

    pub(crate) fn take_patterns(
        &mut self,
        name: &str,
        neurons: usize,
    ) -> hop_core::Result<Patterns> {
        let bytes = self.take::<u8, Ix2>(name)?;
        hop_core::check::size("bytes in a pattern", neurons.div_ceil(8), bytes.ncols())?;
        Patterns::new(bytes.outer_iter().map(|row| {
            State::from_words(
                bytemuck::pod_collect_to_vec(row.as_slice().unwrap_or_default()),
                neurons,
            )
        }))
    }

    /// CRC-32 of the description, then of each tensor's name, shape and data, in order of name.
    fn checksum(&self, description: &RawValue) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(description.get().as_bytes());
        for (name, (_, shape, bytes)) in &self.0 {
            hasher.update(name.as_bytes());
            shape.iter().for_each(|&length| hasher.update(&(length as u64).to_le_bytes()));
            hasher.update(bytes);
        }
        hasher.finalize()
    }
}

pub(crate) fn save(path: &Path, description: &impl Serialize, tensors: &Tensors) -> Result<()> {
    let model = serde_json::value::to_raw_value(description).in_file(path)?;
    let envelope = Envelope { format: FORMAT_VERSION, checksum: tensors.checksum(&model), model };
    let metadata = [(KEY.to_owned(), serde_json::to_string(&envelope).in_file(path)?)].into();
    let views = tensors.0.iter().map(|(name, (dtype, shape, bytes))| {
        Ok((name, TensorView::new(*dtype, shape.clone(), bytes).in_file(path)?))
    });
    write_bytes(
        path,
        safetensors::serialize(views.collect::<Result<Vec<_>>>()?, Some(metadata)).in_file(path)?,
    )
}

/// safetensors starts with the length of its header, and then the header's JSON.
pub(crate) fn starts_like_a_model(bytes: &[u8]) -> bool {
    matches!(bytes, [_, _, _, _, 0, 0, 0, 0, b'{', ..])
}

pub(crate) fn load<T: DeserializeOwned>(path: &Path, bytes: &[u8]) -> Result<(T, Tensors)> {
    let damaged = |cause: &dyn std::fmt::Display| {
        Error::new(path, format!("the model file is damaged ({cause}); store the patterns again"))
    };
    if !starts_like_a_model(bytes) {
        let cause = if bytes.is_empty() {
            "the file is empty"
        } else {
            "it is not a model file, or it is damaged"
        };
        return Err(Error::new(path, format!("{cause}; `hop store` and `hop network` make one")));
    }
    let (_, header) = SafeTensors::read_metadata(bytes).map_err(|error| damaged(&error))?;
    let text = header.metadata().as_ref().and_then(|metadata| metadata.get(KEY));
    let text = text.ok_or_else(|| {
        Error::new(path, "it is a safetensors file, but not a hop model, or it is damaged")
    })?;
    let Version { format } = serde_json::from_str(text).map_err(|error| damaged(&error))?;
    if format != FORMAT_VERSION {
        return Err(Error::new(
            path,
            format!(
                "the model has format version {format}, but this hop reads version {FORMAT_VERSION}; install a newer hop"
            ),
        ));
    }
    let envelope: Envelope = serde_json::from_str(text).map_err(|error| damaged(&error))?;
    let file = SafeTensors::deserialize(bytes).map_err(|error| damaged(&error))?;
    let tensors = Tensors(
        file.iter()
            .map(|(name, view)| {
                (name.into(), (view.dtype(), view.shape().to_vec(), view.data().to_vec()))
            })
            .collect(),
    );
    if tensors.checksum(&envelope.model) != envelope.checksum {
        return Err(damaged(&"its checksum does not match"));
    }
    Ok((serde_json::from_str(envelope.model.get()).map_err(|error| damaged(&error))?, tensors))
}
