//! Reading for any kind of layer, whether it holds bits or real values.

use std::path::PathBuf;

use hop_memory::{Collection, Cues, Form, Layer, RecallSettings};

use super::bits::{read_cues, read_more_bits, read_patterns};
use super::options::Options;
use super::reals::{read_more_reals, read_real_cues, read_real_patterns};
use crate::error::{InFile, Result};
use crate::paths::{files, is_image};
use crate::reader::Reader;

/// Reads patterns to store: real values if `keeps_values`, and otherwise bits.
///
/// # Errors
/// As for [`read_patterns`] and [`read_real_patterns`].
pub fn read_collection(
    paths: &[PathBuf],
    options: &Options,
    keeps_values: bool,
) -> Result<Collection> {
    let collection = if keeps_values {
        let (rows, catalog) = read_real_patterns(paths, options)?;
        Collection::from_reals(rows, catalog)
    } else {
        let (patterns, catalog) = read_patterns(paths, options)?;
        Collection::from_bits(patterns, catalog)
    };
    collection.in_file(&paths[0])
}

/// Reads patterns to append to a model's layer, prepared as the stored ones were.
///
/// # Errors
/// If a file cannot be read or has two readings, or the patterns do not fit the layer.
pub fn read_more_patterns(
    paths: &[PathBuf],
    layer: &Layer<'_>,
    reader: &Reader,
) -> Result<Collection> {
    let collection = if layer.is_real() {
        let (rows, catalog) = read_more_reals(paths, layer, reader)?;
        Collection::from_reals(rows, catalog)
    } else {
        let (patterns, catalog) = read_more_bits(paths, layer, reader)?;
        Collection::from_bits(patterns, catalog)
    };
    collection.in_file(&paths[0])
}

/// Reads cues in the form that a recall with these settings takes: real values for softmax memory,
/// bits or real outputs for the circuit, and otherwise bits.
///
/// # Errors
/// As for [`read_cues`] and [`read_real_cues`].
pub fn read_cues_for(
    paths: &[PathBuf],
    layer: &Layer<'_>,
    settings: &RecallSettings,
    reader: &Reader,
) -> Result<Cues> {
    let catalog = layer.catalog();
    // Words, images and numbers under a threshold are always bits.
    let may_be_outputs = settings.is_continuous()
        && catalog.form != Form::Words
        && catalog.threshold.is_none()
        && !files(paths)?.iter().any(|path| is_image(path));
    if layer.is_real() || may_be_outputs {
        let values = Cues::Values(read_real_cues(paths, layer, reader)?.into_iter().collect());
        if layer.is_real() || values.are_real() {
            return Ok(values);
        }
    }
    Ok(read_cues(paths, layer, reader)?.into())
}
