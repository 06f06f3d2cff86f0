//! Patterns, cues and masks of bits.

use std::path::{Path, PathBuf};

use hop_core::{Coding, Cue, Patterns, State, check};

use super::images::Grey;
use super::sources::{Item, Place, check_fit, common_form, files, is_image, read_all, read_rows};
use super::{Catalog, Form, Options, words};
use crate::error::InFile;
use crate::{Error, MemoryLimit, Result};

/// Reads patterns to store.
pub fn read_patterns(paths: &[PathBuf], options: &Options) -> Result<(Patterns, Catalog)> {
    if options.words {
        return words::patterns(words::read(paths, options.limit)?).in_file(&paths[0]);
    }
    let items = read_all(paths, |path| {
        read_file(path, options, Role::Pattern, options.size.map(|size| size.area()))
    })?;
    let form = common_form(&items, options)?;
    let coding = if items.iter().any(|item| item.data.1 == Coding::Bipolar) {
        Coding::Bipolar
    } else {
        Coding::Binary
    };
    let (labels, states): (_, Vec<_>) =
        items.into_iter().map(|item| (item.label, item.data.0.spins().state().clone())).unzip();
    Ok((
        Patterns::new(states).in_file(&paths[0])?,
        Catalog { labels, form, coding, threshold: options.threshold, automatic: false },
    ))
}

/// Reads patterns to append to a model with this catalog and number of neurons.
pub fn read_more_patterns(
    paths: &[PathBuf],
    catalog: &Catalog,
    neurons: usize,
    limit: MemoryLimit,
) -> Result<(Patterns, Catalog)> {
    let options = Options::like(catalog, limit);
    if options.words {
        return read_patterns(paths, &options);
    }
    let items = read_all(paths, |path| read_file(path, &options, Role::Pattern, Some(neurons)))?;
    check_fit(&items, catalog.form, neurons)?;
    let (labels, states): (_, Vec<_>) =
        items.into_iter().map(|item| (item.label, item.data.0.spins().state().clone())).unzip();
    Ok((Patterns::new(states).in_file(&paths[0])?, Catalog { labels, ..catalog.clone() }))
}

/// Reads labelled cues for a model with this catalog and number of neurons.
pub fn read_cues(
    paths: &[PathBuf],
    catalog: &Catalog,
    neurons: usize,
    limit: MemoryLimit,
) -> Result<Vec<(String, Cue)>> {
    let is_numbers = |path: &PathBuf| {
        is_image(path) || ["npy", "npz", "csv", "tsv"].contains(&crate::extension(path).as_str())
    };
    if catalog.form == Form::Words && !files(paths)?.iter().any(is_numbers) {
        let cue = |word: String| {
            words::cue(&word, neurons, &catalog.labels).map(|cue| (word, cue)).in_file(&paths[0])
        };
        return words::read(paths, limit)?.into_iter().map(cue).collect();
    }
    let items = read_all(paths, |path| {
        read_file(path, &Options::like(catalog, limit), Role::Cue, Some(neurons))
    })?;
    check_fit(&items, catalog.form, neurons)?;
    Ok(items.into_iter().map(|item| (item.label, item.data.0)).collect())
}

/// Reads a mask, in which ink or 1 marks an unknown neuron.
pub fn read_mask(
    path: &Path,
    catalog: &Catalog,
    neurons: usize,
    limit: MemoryLimit,
) -> Result<State> {
    let catalog = Catalog {
        form: if catalog.form == Form::Words { Form::Vector } else { catalog.form },
        ..Catalog::default()
    };
    match read_cues(&[path.into()], &catalog, neurons, limit)?.as_slice() {
        [(_, mask)] => Ok(mask.spins().state().clone()),
        masks => {
            Err(Error::new(path, format!("a mask is one pattern, but there are {}", masks.len())))
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Pattern,
    Cue,
}

/// A row's values, sorted into bit sets before the file's coding is known.
pub(super) struct Sorted {
    one: State,
    zero: State,
    unknown: State,
    above_threshold: Option<State>,
    negative: bool,
    /// The first value that is not -1, 0, 1 or unknown, with its column.
    other: Option<(usize, f64)>,
    place: Place,
}

impl Sorted {
    pub(super) fn new(values: &[f64], place: Place, threshold: Option<f64>) -> Self {
        let [one, zero, negative] =
            [1.0, 0.0, -1.0].map(|level| State::from_slice(values, |value| value == level));
        let all_bits = one.count_ones() + zero.count_ones() + negative.count_ones() == values.len();
        let is_other = |value: &f64| !(value.is_nan() || [-1.0, 0.0, 1.0].contains(value));
        Self {
            unknown: if all_bits {
                State::low(values.len())
            } else {
                State::from_slice(values, f64::is_nan)
            },
            above_threshold: threshold
                .map(|threshold| State::from_slice(values, |value| value > threshold)),
            other: if all_bits {
                None
            } else {
                values.iter().copied().enumerate().find(|(_, value)| is_other(value))
            },
            negative: negative.any(),
            one,
            zero,
            place,
        }
    }
}

fn read_file(
    path: &Path,
    options: &Options,
    role: Role,
    wanted: Option<usize>,
) -> Result<Vec<Item<(Cue, Coding)>>> {
    check::finite("the threshold", options.threshold).in_file(path)?;
    if is_image(path) {
        check::fraction("the threshold of an image", options.threshold.unwrap_or(0.5))
            .in_file(path)?;
        let (size, ink) = Grey::read(path, options)?.ink(options.size, options.threshold);
        return Ok(vec![Item::image(path, size, (ink.into(), Coding::Binary))]);
    }
    let rows = read_rows(path, wanted, options.limit, |values, place| {
        Ok(Sorted::new(values, place, options.threshold))
    })?;
    cues_of_rows(path, rows, options, role)
}

/// Reads the rows of one file in the coding that they share.
pub(super) fn cues_of_rows(
    path: &Path,
    rows: Vec<Item<Sorted>>,
    options: &Options,
    role: Role,
) -> Result<Vec<Item<(Cue, Coding)>>> {
    let bipolar = rows.iter().any(|row| row.data.negative);
    let only_bits =
        rows.iter().all(|row| row.data.other.is_none() && !(bipolar && row.data.zero.any()));
    // A cue that is already bits, such as an earlier result, is not cut again.
    let cut = options.threshold.is_some() && !(role == Role::Cue && only_bits);
    let convert = |row: Item<Sorted>| {
        let Sorted { one, zero, unknown, above_threshold, other, place, .. } = &row.data;
        if let Some((column, value)) = other.filter(|_| !cut) {
            let advice = if role == Role::Cue {
                ""
            } else {
                "; give --threshold X, or --rule softmax for real values"
            };
            return Err(place.error(path, column, value, &format!("is not 0, 1 or -1{advice}")));
        }
        let blank =
            if bipolar && !cut { unknown.zip_with(zero, |a, b| a | b) } else { unknown.clone() };
        if let Some(column) = blank.ones().next().filter(|_| role == Role::Pattern) {
            let cause = "marks an unknown bit, which only a cue can have; use 0 and 1, or -1 and 1";
            return Err(place.error(
                path,
                column,
                if unknown.get(column) { "?" } else { "0 beside -1" },
                cause,
            ));
        }
        let high = above_threshold.as_ref().filter(|_| cut).unwrap_or(one);
        let cue = Cue::from(high.clone()).with_unknown(&blank).in_file(path)?;
        resized(row.with(|_| cue), options).map(|item| {
            item.with(|cue| (cue, if bipolar { Coding::Bipolar } else { Coding::Binary }))
        })
    };
    rows.into_iter().map(convert).collect()
}

/// Scales an image from a stack, with its unknown pixels.
fn resized(item: Item<Cue>, options: &Options) -> Result<Item<Cue>> {
    let Some((from, to)) = item.size.zip(options.size).filter(|(from, to)| from != to) else {
        return Ok(item);
    };
    let scale = |bits: &State| {
        Grey { size: from, pixels: bits.iter().map(|high| f32::from(!high)).collect() }
            .ink(Some(to), None)
            .1
    };
    let spins = item.data.spins();
    let data = Cue::from(scale(spins.state()))
        .with_unknown(&scale(&spins.known().inverse()))
        .in_file(&item.path)?;
    Ok(Item { size: Some(to), length: to.area(), data, ..item })
}
