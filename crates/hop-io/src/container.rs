//! The model file's envelope: safetensors, with a format version and a checksum.

use std::fmt::Display;
use std::path::Path;

use ndarray::Ix1;
use safetensors::SafeTensors;
use safetensors::tensor::{Metadata, TensorView};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use crate::error::{Error, InFile, Remedy, Result};
use crate::tensors::{Tensor, Tensors};

/// The newest version of the model file. A model is saved in the oldest version that holds it.
pub const FORMAT_VERSION: u32 = 3;

/// The version that has the description in the header.
pub(crate) const FIRST_VERSION: u32 = 1;

/// The first version that may have the description in a tensor.
const DESCRIBED_IN_TENSOR: u32 = 2;

/// The most bytes of description in a header. Escaping may double them, and safetensors allows 100 MB.
const LONGEST_IN_HEADER: usize = 48_000_000;

/// The tensor that holds a longer description.
const DESCRIPTION: &str = "description";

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

/// `format` is the oldest version whose readers understand the description.
pub(crate) fn encode(
    path: &Path,
    description: &impl Serialize,
    mut tensors: Tensors<'_>,
    mut format: u32,
) -> Result<Vec<u8>> {
    let mut model = to_raw_value(description).in_file(path)?;
    if model.get().len() > LONGEST_IN_HEADER {
        tensors.put_bytes(DESCRIPTION, vec![model.get().len()], model.get().into());
        model = RawValue::NULL.to_owned();
        format = format.max(DESCRIBED_IN_TENSOR);
    }
    let envelope = Envelope { format, checksum: tensors.checksum(model.get()), model };
    let metadata = [(KEY.to_owned(), serde_json::to_string(&envelope).in_file(path)?)].into();
    let mut views = Vec::new();
    for (name, Tensor { dtype, shape, bytes }) in &tensors.0 {
        views.push((name, TensorView::new(*dtype, shape.clone(), bytes).in_file(path)?));
    }
    safetensors::serialize(views, Some(metadata)).in_file(path)
}

/// safetensors starts with the length of its header, and then the header's JSON.
pub(crate) fn starts_like_a_model(bytes: &[u8]) -> bool {
    matches!(bytes, [_, _, _, _, 0, 0, 0, 0, b'{', ..])
}

pub(crate) fn load<'a, T: DeserializeOwned>(
    path: &Path,
    bytes: &'a [u8],
) -> Result<(T, Tensors<'a>)> {
    if !starts_like_a_model(bytes) {
        let error = Error::new(path, "it is not a model file, or it is damaged");
        return Err(error.with_remedy(Remedy::MakeModel));
    }
    // This also checks that the tensors fill the rest of the file.
    let (_, header) = SafeTensors::read_metadata(bytes).map_err(|error| damaged(path, error))?;
    let envelope = envelope(path, &header)?;
    let data = &bytes[bytes.len() - header.data_len()..];
    let mut tensors = Tensors::default();
    for (name, info) in header.tensors() {
        let (start, end) = info.data_offsets;
        let bytes = data[start..end].into();
        tensors.0.insert(name, Tensor { dtype: info.dtype, shape: info.shape.clone(), bytes });
    }
    if tensors.checksum(envelope.model.get()) != envelope.checksum {
        return Err(damaged(path, "its checksum does not match"));
    }
    let description = if envelope.model.get() != RawValue::NULL.get() {
        serde_json::from_str(envelope.model.get())
    } else {
        let text = tensors.take::<u8, Ix1>(DESCRIPTION).map_err(|error| damaged(path, error))?;
        serde_json::from_slice(&text.into_raw_vec_and_offset().0)
    };
    Ok((description.map_err(|error| damaged(path, error))?, tensors))
}

fn envelope(path: &Path, header: &Metadata) -> Result<Envelope> {
    let Some(text) = header.metadata().as_ref().and_then(|metadata| metadata.get(KEY)) else {
        return Err(Error::new(
            path,
            "it is a safetensors file, but not a hop model, or it is damaged",
        ));
    };
    let Version { format } = serde_json::from_str(text).map_err(|error| damaged(path, error))?;
    if !(FIRST_VERSION..=FORMAT_VERSION).contains(&format) {
        let versions =
            format!("version {format}, but this hop reads up to version {FORMAT_VERSION}");
        return Err(Error::new(
            path,
            format!("the model has format {versions}; install a newer hop"),
        ));
    }
    serde_json::from_str(text).map_err(|error| damaged(path, error))
}

fn damaged(path: &Path, cause: impl Display) -> Error {
    Error::new(path, format!("the model file is damaged ({cause}); store the patterns again"))
}
