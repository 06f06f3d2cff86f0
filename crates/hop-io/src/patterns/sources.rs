//! From paths to patterns, whatever kind of file holds them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hop_memory::{Origin, Size};
use rayon::prelude::*;

use super::grey::Planes;
use super::item::{About, Item, Place, numbered};
use super::options::Expected;
use super::{arrays, decode, text};
use crate::error::{Error, Remedy, Result};
use crate::input::{Input, Kind};
use crate::note::Part;
use crate::npy::Arrays;
use crate::paths::{files, stem};

/// Files of this many rows and columns are as likely to be pictures as lists of patterns.
const PICTURE_SIDES: std::ops::RangeInclusive<usize> = 3..=32;

/// Reads every file in parallel, and keeps their order, for errors too.
pub(super) fn read_each<T: Send>(
    paths: &[PathBuf],
    read: impl Fn(&Path) -> Result<Vec<T>> + Sync,
) -> Result<Vec<Vec<T>>> {
    let results: Vec<_> = files(paths)?.par_iter().map(|path| read(path)).collect();
    let lists = results.into_iter().collect::<Result<Vec<_>>>()?;
    if lists.iter().all(Vec::is_empty) {
        let path = paths.first().map_or(Path::new(""), PathBuf::as_path);
        return Err(Error::new(path, "there are no patterns"));
    }
    Ok(lists)
}

/// The patterns of all the files, in order.
pub(super) fn read_items<T: Send>(
    paths: &[PathBuf],
    expected: Expected,
    read: impl Fn(&Path) -> Result<Vec<Item<T>>> + Sync,
) -> Result<Vec<Item<T>>> {
    let lists = read_each(paths, read)?;
    if expected.neurons.is_none() {
        refuse_grids_in_doubt(&lists)?;
    }
    Ok(lists.into_iter().flatten().collect())
}

/// Several small files of one shape could each be a picture, or each hold a pattern in every row.
fn refuse_grids_in_doubt<T>(lists: &[Vec<Item<T>>]) -> Result<()> {
    let [first, _, ..] = lists else { return Ok(()) };
    let Some(Item { about, .. }) = first.first() else { return Ok(()) };
    let width = about.length;
    let height = first.len();
    let is_bare_grid = |list: &Vec<Item<T>>| {
        list.len() == height
            && list[0].about.length == width
            && list[0].about.size.is_none()
            && list[0].about.label == numbered(&stem(&list[0].about.path), 0, height)
    };
    let is_picture_sized = PICTURE_SIDES.contains(&width) && PICTURE_SIDES.contains(&height);
    if is_picture_sized && width <= 2 * height && lists.iter().all(is_bare_grid) {
        let doubt = Error::new(&about.path, "each file could be one pattern, or each of its rows");
        return Err(doubt.settled_by(Remedy::Grid { width, height }));
    }
    Ok(())
}

/// The frames of an image, each with what `convert` makes of it and of the size to scale it to.
pub(super) fn read_frames<T>(
    input: Input<'_>,
    wanted: Option<Size>,
    expected: Expected,
    keeps_colour: bool,
    convert: impl Fn(Planes, Size) -> T,
) -> Result<Vec<Item<T>>> {
    let path: Arc<Path> = input.path.into();
    let reader = input.reader;
    let frames = decode::frames(input, wanted, keeps_colour)?;
    let count = frames.len();
    let mut items = Vec::with_capacity(count);
    for (index, frame) in frames.into_iter().enumerate() {
        let own = frame.0[0].size;
        let size = wanted.unwrap_or_else(|| expected.size_for(own));
        if wanted.is_none() && size != own {
            reader.note(&path, Part::Whole, format!("{own} scaled to {size}"));
        }
        let about = About {
            label: numbered(&stem(&path), index, count),
            path: path.clone(),
            place: Place::Row(index + 1),
            size: Some(size),
            length: size.area() * frame.0.len(),
            origin: Some(Origin::Images),
            columns: None,
        };
        items.push(Item { about, data: convert(frame, size) });
    }
    Ok(items)
}

/// The patterns of a text or of arrays, each with what `convert` makes of its values.
pub(super) fn read_values<T>(
    input: Input<'_>,
    expected: Expected,
    mut convert: impl FnMut(&About, &[f64]) -> Result<T>,
) -> Result<Vec<Item<T>>> {
    let mut items = Vec::new();
    let mut sink = |about, values: &[f64]| {
        items.push(Item { data: convert(&about, values)?, about });
        Ok(())
    };
    if input.kind == Kind::Text {
        text::read(input, expected, &mut sink)?;
    } else {
        arrays::read(Arrays::open(input)?, expected, &mut sink)?;
    }
    Ok(items)
}
