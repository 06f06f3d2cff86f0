//! Patterns and cues of real values: images and vectors.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use hop_core::pages;
use hop_memory::{Catalog, Layer};
use ndarray::{Array1, Array2};

use super::columns;
use super::decode::AS_GREY;
use super::grey::Planes;
use super::item::{About, Item, check_fit, common_form};
use super::levels::Role;
use super::options::{Expected, Options};
use super::sources::{read_frames, read_items, read_values};
use crate::error::{InFile, Result};
use crate::input::{Input, Kind};
use crate::note::Part;
use crate::reader::Reader;

/// The bytes that a value takes as it is read, gathered and stored.
const VALUE_BYTES: u64 = 16;

/// A value as it is kept: `f32` in a stored pattern, and `f64` in a cue.
trait Real: Copy + Send + From<f32> + Into<f64> {
    const ROLE: Role;

    fn nearest(value: f64) -> Self;
}

impl Real for f32 {
    const ROLE: Role = Role::Pattern;

    fn nearest(value: f64) -> Self {
        value as f32
    }
}

impl Real for f64 {
    const ROLE: Role = Role::Cue;

    fn nearest(value: f64) -> Self {
        value
    }
}

/// Reads one real pattern a row. A pixel is its brightness, or its red, green and blue, from 0 to 1.
///
/// # Errors
/// If a file cannot be read or has two readings, a value is not finite, or the patterns differ in size.
pub fn read_real_patterns(paths: &[PathBuf], options: &Options) -> Result<(Array2<f32>, Catalog)> {
    let mut items = read(paths, options, Expected::by_options(options))?;
    if items.iter().any(|item| item.about.is_coloured()) {
        let is_grey = |item: &&mut Item<_>| item.about.size.is_some() && !item.about.is_coloured();
        items.iter_mut().filter(is_grey).for_each(give_colours);
    }
    let form = common_form(&items, options.size)?;
    let columns = columns::align_with_first(&mut items, &options.reader)?;
    gather(items, Catalog { form, columns, ..Catalog::default() })
}

pub(super) fn read_more_reals(
    paths: &[PathBuf],
    layer: &Layer<'_>,
    reader: &Reader,
) -> Result<(Array2<f32>, Catalog)> {
    let items = read_for_layer(paths, layer, reader)?;
    gather(items, Catalog { labels: Vec::new(), shape: None, columns: None, ..*layer.catalog() })
}

/// Reads labelled real cues for a model's layer. An unknown entry (`?`) is NaN.
///
/// # Errors
/// As for [`read_real_patterns`], and if the cues do not fit the layer.
pub fn read_real_cues(
    paths: &[PathBuf],
    layer: &Layer<'_>,
    reader: &Reader,
) -> Result<Vec<(String, Array1<f64>)>> {
    let items = read_for_layer::<f64>(paths, layer, reader)?;
    Ok(items.into_iter().map(|item| (item.about.label, item.data.into())).collect())
}

fn read_for_layer<T: Real>(
    paths: &[PathBuf],
    layer: &Layer<'_>,
    reader: &Reader,
) -> Result<Vec<Item<Vec<T>>>> {
    let options = Options::of(layer, reader);
    let mut items = read(paths, &options, Expected::by_layer(layer, T::ROLE))?;
    if options.colour {
        let is_grey = |item: &&mut Item<_>| 3 * item.about.length == layer.neurons();
        items.iter_mut().filter(is_grey).for_each(give_colours);
    }
    check_fit(&items, layer)?;
    columns::align(&mut items, layer.catalog().columns.as_deref(), reader)?;
    Ok(items)
}

/// Repeats each grey level as a red, a green and a blue.
fn give_colours<T: Real>(item: &mut Item<Vec<T>>) {
    item.data = item.data.iter().flat_map(|&level| [level; 3]).collect();
    item.about.length = item.data.len();
}

fn gather(items: Vec<Item<Vec<f32>>>, mut catalog: Catalog) -> Result<(Array2<f32>, Catalog)> {
    let path = items[0].about.path.clone();
    let shape = (items.len(), items[0].about.length);
    let mut values = pages::with_capacity(shape.0 * shape.1);
    for item in items {
        values.extend(item.data);
        catalog.labels.push(item.about.label);
    }
    Ok((Array2::from_shape_vec(shape, values).in_file(&path)?, catalog))
}

fn read<T: Real>(
    paths: &[PathBuf],
    options: &Options,
    expected: Expected,
) -> Result<Vec<Item<Vec<T>>>> {
    let Options { size, colour, ref reader, .. } = *options;
    let expected = Expected { are_real: true, ..expected };
    let held = AtomicU64::new(0);
    let hold = |about: &About| {
        let length = size.map_or(about.length, |size| size.area().max(about.length));
        let bytes = VALUE_BYTES * length as u64;
        reader.allow(
            &about.path,
            "holding these values",
            bytes + held.fetch_add(bytes, Ordering::Relaxed),
        )
    };
    let scale = |image: Planes, size| -> Vec<T> {
        image.into_pixels(size).into_iter().map(T::from).collect()
    };
    read_items(paths, expected, |path: &Path| {
        let input = Input::open(path, reader)?;
        if input.kind == Kind::Image {
            let frames = read_frames(input, size, expected, colour, scale)?;
            frames.iter().try_for_each(|frame| hold(&frame.about))?;
            return Ok(frames);
        }
        let items = read_values(input, expected, |about, values| {
            hold(about)?;
            narrowed::<T>(about, values)
        })?;
        let prepared = |item: Item<Vec<T>>| {
            let Some(from) = item.about.size else { return item };
            let to = size.unwrap_or(from);
            let loses_colour = item.about.is_coloured() && !colour;
            if from == to && !loses_colour {
                return item;
            }
            let values: Vec<f32> = item.data.iter().map(|&value| value.into() as f32).collect();
            let mut planes = Planes::of_pixels(from, &values);
            if loses_colour {
                reader.note(path, Part::Whole, AS_GREY);
                planes = Planes(vec![planes.into_grey()]);
            }
            let data = scale(planes, to);
            Item { about: About { length: data.len(), ..item.about.with_size(to) }, data }
        };
        Ok(items.into_iter().map(prepared).collect())
    })
}

fn narrowed<T: Real>(about: &About, values: &[f64]) -> Result<Vec<T>> {
    let narrowed: Vec<T> = values.iter().map(|&value| T::nearest(value)).collect();
    let is_faulty = |&value: &T| {
        value.into().is_infinite() | (value.into().is_nan() & (T::ROLE == Role::Pattern))
    };
    // A pass with no early exit is several times faster, since it runs in vectors.
    if !narrowed.iter().fold(false, |any, value| any | is_faulty(value)) {
        return Ok(narrowed);
    }
    let index = narrowed.iter().take_while(|value| !is_faulty(value)).count();
    if values[index].is_nan() {
        return Err(about.fault(index, "?", "marks an unknown value, which only a cue can have"));
    }
    Err(about.fault(index, format!("{:e}", values[index]), "is too large for a 32-bit float"))
}
