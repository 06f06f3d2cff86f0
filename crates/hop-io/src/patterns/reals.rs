//! Patterns and cues of real values: grey images and vectors.

use std::path::{Path, PathBuf};

use ndarray::{Array1, Array2};

use super::images::Grey;
use super::sources::{Item, check_fit, common_form, files, is_image, read_all, read_rows};
use super::{Catalog, Options};
use crate::error::InFile;
use crate::{MemoryLimit, Result};

/// Reads one real pattern a row. A pixel is its brightness, from 0 to 1.
pub fn read_real_patterns(paths: &[PathBuf], options: &Options) -> Result<(Array2<f32>, Catalog)> {
    let area = options.size.map(|size| size.area());
    if let (Some(area), Some(first)) = (area, paths.first()) {
        options
            .limit
            .allow("these images", 16 * area as u64 * files(paths)?.len() as u64)
            .in_file(first)?;
    }
    let items = read_all(paths, |path| read_file(path, options, area, false))?;
    let form = common_form(&items, options)?;
    let shape = (items.len(), items[0].length);
    let (labels, rows): (_, Vec<_>) = items.into_iter().map(|item| (item.label, item.data)).unzip();
    Ok((
        Array2::from_shape_vec(shape, rows.concat()).in_file(&paths[0])?,
        Catalog { labels, form, ..Catalog::default() },
    ))
}

/// Reads real patterns to append to a model with this catalog and length.
pub fn read_more_real_patterns(
    paths: &[PathBuf],
    catalog: &Catalog,
    length: usize,
    limit: MemoryLimit,
) -> Result<(Array2<f32>, Catalog)> {
    let items = read_all(paths, |path| {
        read_file(path, &Options::like(catalog, limit), Some(length), false)
    })?;
    check_fit(&items, catalog.form, length)?;
    let shape = (items.len(), length);
    let (labels, rows): (_, Vec<_>) = items.into_iter().map(|item| (item.label, item.data)).unzip();
    let patterns = Array2::from_shape_vec(shape, rows.concat()).in_file(&paths[0])?;
    Ok((patterns, Catalog { labels, ..catalog.clone() }))
}

/// Reads labelled real cues for a model with this catalog and length. An unknown entry (`?`) is NaN.
pub fn read_real_cues(
    paths: &[PathBuf],
    catalog: &Catalog,
    length: usize,
    limit: MemoryLimit,
) -> Result<Vec<(String, Array1<f32>)>> {
    let items = read_all(paths, |path| {
        read_file(path, &Options::like(catalog, limit), Some(length), true)
    })?;
    check_fit(&items, catalog.form, length)?;
    Ok(items.into_iter().map(|item| (item.label, item.data.into())).collect())
}

fn read_file(
    path: &Path,
    options: &Options,
    wanted: Option<usize>,
    is_cue: bool,
) -> Result<Vec<Item<Vec<f32>>>> {
    let image_item = |grey: Grey| Item::image(path, grey.size, grey.pixels);
    if is_image(path) {
        return Ok(vec![image_item(Grey::read(path, options)?.resized(options.size))]);
    }
    let mut held = 0;
    let rows = read_rows(path, wanted, options.limit, |values, place| {
        held += 16 * values.len() as u64;
        options.limit.allow("holding its values", held).in_file(path)?;
        match values
            .iter()
            .position(|&value| (value as f32).is_infinite() || (value.is_nan() && !is_cue))
        {
            Some(column) if values[column].is_nan() => Err(place.error(
                path,
                column,
                "?",
                "marks an unknown value, which only a cue can have",
            )),
            Some(column) => Err(place.error(
                path,
                column,
                format!("{:e}", values[column]),
                "is too large for a 32-bit float",
            )),
            None => Ok(values.iter().map(|&value| value as f32).collect()),
        }
    })?;
    let resized = |row: Item<Vec<f32>>| match row.size {
        Some(size) => Item {
            label: row.label,
            ..image_item(Grey { size, pixels: row.data }.resized(options.size))
        },
        None => row,
    };
    Ok(rows.into_iter().map(resized).collect())
}
