//! Patterns, cues and masks of bits.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use hop_core::{Coding, Cue, Patterns, State, check};
use hop_memory::{Catalog, Caveat, Form, Layer, Origin, Shades, Size, words};

use super::grey::Planes;
use super::ink::{ink, scaled};
use super::item::{About, Item, check_fit, common_form};
use super::levels::{Bits, Levels, Role, into_bits};
use super::options::{Expected, Options};
use super::sources::{read_frames, read_items, read_values};
use super::{columns, polarity, word_lists};
use crate::error::{Error, InFile, Result};
use crate::input::{Input, Kind};
use crate::note::Part;
use crate::paths::{extension, files, is_image, unpacked};
use crate::reader::Reader;

/// Reads patterns to store, from files and folders.
///
/// # Errors
/// If a file cannot be read or has two readings, a value is no bit, or the patterns differ in size.
pub fn read_patterns(paths: &[PathBuf], options: &Options) -> Result<(Patterns, Catalog)> {
    if options.words {
        return words::patterns(word_lists::read(paths, &options.reader)?).in_file(&paths[0]);
    }
    let expected = Expected::by_options(options);
    let shades = Mutex::new(Shades::UNIT);
    let widen_shades = |_: &About, values: &[f64]| {
        let own = Shades::UNIT.widened(values.iter().copied());
        let mut shades = shades.lock().expect("no reader has panicked");
        *shades = shades.widened([own.black.into(), own.white.into()]);
        Ok(())
    };
    let mut items = read_items(paths, expected, |path| {
        read_file(Input::open(path, &options.reader)?, options, expected, widen_shades)
    })?;
    let form = common_form(&items, options.size)?;
    let columns = columns::align_with_first(&mut items, &options.reader)?;
    let is_bipolar = items.iter().any(|item| item.data.coding == Coding::Bipolar);
    let coding = if is_bipolar { Coding::Bipolar } else { Coding::Binary };
    let is_shared = |origin: &Origin| items.iter().all(|item| item.about.origin == Some(*origin));
    let origin = items[0].about.origin.filter(is_shared).filter(|_| form != Form::Vector);
    let threshold = options.threshold;
    let shades = threshold.and(shades.into_inner().ok());
    let catalog =
        Catalog { form, coding, origin, threshold, columns, shades, ..Catalog::default() };
    gather(items, catalog)
}

pub(super) fn read_more_bits(
    paths: &[PathBuf],
    layer: &Layer<'_>,
    reader: &Reader,
) -> Result<(Patterns, Catalog)> {
    let catalog = layer.catalog();
    if catalog.form == Form::Words {
        return read_patterns(paths, &Options::of(layer, reader));
    }
    let items = read_for_layer(paths, layer, reader, Role::Pattern)?;
    gather(items, Catalog { labels: Vec::new(), shape: None, columns: None, ..*catalog })
}

/// Reads labelled cues for a model's layer.
///
/// # Errors
/// As for [`read_patterns`], except that bits may be unknown, and if the cues do not fit the layer.
pub fn read_cues(
    paths: &[PathBuf],
    layer: &Layer<'_>,
    reader: &Reader,
) -> Result<Vec<(String, Cue)>> {
    let catalog = layer.catalog();
    if catalog.form == Form::Words && !files(paths)?.iter().any(|path| holds_numbers(path)) {
        let mut cues = Vec::new();
        for word in word_lists::read(paths, reader)? {
            let cue = words::cue(&word, layer.neurons(), &catalog.labels).in_file(&paths[0])?;
            cues.push((word, cue));
        }
        return Ok(cues);
    }
    let items = read_for_layer(paths, layer, reader, Role::Cue)?;
    if catalog.coding == Coding::Bipolar && catalog.threshold.is_none() {
        let has_zero_as_low = |Item { about, data }: &&Item<Bits>| {
            let is_binary = about.origin == Some(Origin::Numbers) && data.coding == Coding::Binary;
            is_binary && data.cue.spins().known_low().any()
        };
        for Item { about, .. } in items.iter().filter(has_zero_as_low) {
            reader.note(&about.path, Part::Whole, Caveat::ZeroAsLow.to_string());
        }
    }
    Ok(items.into_iter().map(|item| (item.about.label, item.data.cue)).collect())
}

/// Reads a mask for a model's layer, in which ink or 1 marks an unknown neuron.
///
/// # Errors
/// If the file cannot be read, or is not one pattern that fits the layer.
pub fn read_mask(path: &Path, layer: &Layer<'_>, reader: &Reader) -> Result<State> {
    let options = Options { threshold: None, ..Options::of(layer, &reader.for_side_file()) };
    let input = Input::open(path, &options.reader)?;
    let expected = Expected::by_layer(layer, Role::Cue);
    let mut items = read_file(input, &options, expected, |_, _| Ok(()))?;
    // A masked pixel is unknown in all its colours.
    let channels = layer.catalog().form.channels();
    for item in items.iter_mut().filter(|item| channels * item.about.length == layer.neurons()) {
        let pixels = item.data.cue.spins().state().iter();
        let mask: State = pixels.flat_map(|masked| std::iter::repeat_n(masked, channels)).collect();
        item.about.length = mask.len();
        item.data.cue = mask.into();
    }
    check_fit(&items, layer)?;
    columns::align(&mut items, layer.catalog().columns.as_deref(), reader)?;
    match &items[..] {
        [mask] => Ok(mask.data.cue.spins().state().clone()),
        _ => Err(Error::new(path, format!("a mask is one pattern, but there are {}", items.len()))),
    }
}

fn holds_numbers(path: &Path) -> bool {
    let name = unpacked(path);
    is_image(&name) || matches!(extension(&name).as_str(), "npy" | "npz" | "csv" | "tsv")
}

fn gather(items: Vec<Item<Bits>>, mut catalog: Catalog) -> Result<(Patterns, Catalog)> {
    let states = items.iter().map(|item| item.data.cue.spins().state().clone());
    let patterns = Patterns::new(states).in_file(&items[0].about.path)?;
    catalog.labels = items.into_iter().map(|item| item.about.label).collect();
    Ok((patterns, catalog))
}

fn read_for_layer(
    paths: &[PathBuf],
    layer: &Layer<'_>,
    reader: &Reader,
    role: Role,
) -> Result<Vec<Item<Bits>>> {
    let catalog = layer.catalog();
    let expected = Expected::by_layer(layer, role);
    let check_scale = |about: &About, values: &[f64]| {
        let role = if role == Role::Cue { "cue" } else { "pattern" };
        catalog.check_scale(role, &about.label, values.iter().copied()).in_file(&about.path)
    };
    let mut items = read_items(paths, expected, |path| {
        let input = Input::open(path, reader)?;
        let mut options = Options::of(layer, reader);
        // A threshold for numbers is on their scale, and says nothing of an image's.
        if input.kind == Kind::Image && catalog.source() == Some(Origin::Numbers) {
            options.threshold = None;
        }
        read_file(input, &options, expected, check_scale)
    })?;
    check_fit(&items, layer)?;
    columns::align(&mut items, catalog.columns.as_deref(), reader)?;
    polarity::settle(&mut items, layer, reader)?;
    Ok(items)
}

/// `before_cutting` sees the numbers of each pattern, if there is a threshold.
fn read_file(
    input: Input<'_>,
    options: &Options,
    expected: Expected,
    before_cutting: impl Fn(&About, &[f64]) -> Result<()>,
) -> Result<Vec<Item<Bits>>> {
    let Options { size, threshold, .. } = *options;
    check::finite("the threshold", threshold).in_file(input.path)?;
    if input.kind == Kind::Image {
        if let Some(threshold) = threshold {
            check::fraction("the threshold of an image", threshold).in_file(input.path)?;
        }
        let to_bits = |frame: Planes, size| Bits {
            cue: ink(frame.into_grey(), size, threshold).into(),
            coding: Coding::Binary,
        };
        return read_frames(input, size, expected, false, to_bits);
    }
    let levels = read_values(input, expected, |about, values| {
        if threshold.is_some() {
            before_cutting(about, values)?;
        }
        Ok(Levels::new(values, threshold))
    })?;
    into_bits(levels, expected.role)?.into_iter().map(|item| resized(item, size)).collect()
}

/// Scales a picture from an array or a text, with its unknown pixels.
fn resized(item: Item<Bits>, wanted: Option<Size>) -> Result<Item<Bits>> {
    let Some((from, to)) = item.about.size.zip(wanted).filter(|(from, to)| from != to) else {
        return Ok(item);
    };
    let spins = item.data.cue.spins();
    let high = scaled(spins.state().clone(), from, to);
    let unknown = scaled(spins.known().inverse(), from, to);
    let cue = Cue::from(high).with_unknown(&unknown).in_file(&item.about.path)?;
    Ok(Item { about: item.about.with_size(to), data: Bits { cue, ..item.data } })
}
