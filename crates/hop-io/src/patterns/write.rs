//! Writing end states as arrays, tables, words or images.

use std::fmt::Display;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use hop_core::{State, check, pages};
use hop_memory::{Catalog, Form, Neurons, Shades, Size, words};
use image::codecs::pnm::{PnmEncoder, PnmSubtype, SampleEncoding};
use image::{DynamicImage, GrayImage, ImageFormat, ImageResult, RgbImage};
use ndarray::{Array1, Array2, ArrayView2, Axis};
use ndarray_npy::WritableElement;
use rayon::prelude::*;

use crate::atomic::write_bytes;
use crate::destination::is_stream;
use crate::error::{Error, InFile, Remedy, Result};
use crate::matrix::write_numbers;
use crate::npy;
use crate::paths::{extension, is_image, stem};
use crate::printable::printable;

/// The most characters of a label that a file's name takes.
const LABEL_IN_NAME: usize = 40;

/// The files that writing results with these labels to `path` makes.
///
/// An array, a table or a stream is one file. Several images get their number and label after the
/// stem of `path`, and a path with no extension is a folder of PNG files.
///
/// # Errors
/// If results cannot be written under that extension, or as images.
pub fn output_paths(path: &Path, labels: &[String], form: Form) -> Result<Vec<PathBuf>> {
    let is_folder = path.is_dir() || path.extension().is_none();
    let is_table = matches!(extension(path).as_str(), "npy" | "csv" | "tsv" | "txt");
    if (is_table && !is_folder) || (is_stream(path) && !is_image(path)) {
        return Ok(vec![path.into()]);
    }
    if !is_folder && !ImageFormat::from_path(path).is_ok_and(|format| format.writing_enabled()) {
        let kinds = ".npy, .csv, .txt, .png, .jpg, .pbm, .pgm, .gif, .bmp, or into a folder";
        return Err(Error::new(path, format!("results are written as {kinds}")));
    }
    if form.size().is_none() {
        let error = Error::new(path, "the patterns are not images; write .npy or .csv");
        return Err(error.with_remedy(Remedy::StoreAsImages));
    }
    if labels.len() == 1 && !is_folder {
        return Ok(vec![path.into()]);
    }
    let digits = labels.len().to_string().len();
    let path_of = |(index, label): (usize, &String)| {
        let safe = |c: char| if c.is_alphanumeric() { c } else { '_' };
        let label: String = label.chars().take(LABEL_IN_NAME).map(safe).collect();
        let name = format!("{:0digits$}-{label}", index + 1);
        if is_folder {
            path.join(name + ".png")
        } else {
            path.with_file_name(format!("{}-{name}.{}", stem(path), extension(path)))
        }
    };
    Ok(labels.iter().enumerate().map(path_of).collect())
}

/// Writes the states of any kind of memory, one for each label. They are all of one kind.
///
/// # Errors
/// As for [`write_states`].
pub fn write_neurons(
    path: &Path,
    labels: &[String],
    states: &[Neurons],
    catalog: &Catalog,
) -> Result<()> {
    fn rows<T: Clone>(
        path: &Path,
        states: &[Neurons],
        values_of: fn(&Neurons) -> Option<&Array1<T>>,
    ) -> Result<Array2<T>> {
        let rows: Vec<_> = states.iter().filter_map(values_of).map(|row| row.view()).collect();
        ndarray::stack(Axis(0), &rows).in_file(path)
    }
    match states.first() {
        Some(Neurons::Reals { shades, .. }) => {
            let rows = rows(path, states, |state| match state {
                Neurons::Reals { values, .. } => Some(values),
                _ => None,
            })?;
            write_reals(path, labels, rows.view(), catalog.form, *shades)
        }
        Some(Neurons::Outputs { activation, .. }) => {
            let low = activation.floor() as f32;
            let shades = if catalog.is_high_white() {
                Shades { black: low, white: 1.0 }
            } else {
                Shades { black: 1.0, white: low }
            };
            let rows = rows(path, states, |state| match state {
                Neurons::Outputs { outputs, .. } => Some(outputs),
                _ => None,
            })?;
            write_reals(path, labels, rows.view(), catalog.form, shades)
        }
        Some(Neurons::Bits { .. }) | None => {
            let states: Vec<State> = states.iter().filter_map(Neurons::bits).collect();
            write_states(path, labels, &states, catalog)
        }
    }
}

/// Writes states, one for each label, in the catalog's coding. In an image, high is black unless
/// [`Catalog::is_high_white`].
///
/// # Errors
/// As for [`output_paths`], and if a file cannot be written.
pub fn write_states(
    path: &Path,
    labels: &[String],
    states: &[State],
    catalog: &Catalog,
) -> Result<()> {
    if catalog.form == Form::Words && (extension(path) == "txt" || is_stream(path)) {
        let lines = states.iter().map(|state| printable(&words::decode(state)) + "\n");
        return write_bytes(path, lines.collect::<String>());
    }
    let neurons = states.first().map_or(0, State::len);
    for state in states {
        check::size("neurons in a state", neurons, state.len()).in_file(path)?;
    }
    let mut rows = pages::zeros(states.len(), neurons);
    rows.axis_iter_mut(Axis(0)).into_par_iter().zip(states).for_each(|(row, state)| {
        state.write_to(row.into_slice().expect("a new array is stored row by row"), catalog.coding);
    });
    let brightness = |value| f64::from((value == 1) == catalog.is_high_white());
    write_rows(path, labels, rows.view(), catalog.form, brightness)
}

/// Writes real rows, one for each label. In an image, `shades` says which values are black and white.
///
/// # Errors
/// As for [`write_states`].
pub fn write_reals<T>(
    path: &Path,
    labels: &[String],
    rows: ArrayView2<'_, T>,
    form: Form,
    shades: Shades,
) -> Result<()>
where
    T: WritableElement + Display + Copy + Sync + Into<f64>,
{
    let black = f64::from(shades.black);
    let white = f64::from(shades.white);
    write_rows(path, labels, rows, form, |value| (value.into() - black) / (white - black))
}

fn write_rows<T>(
    path: &Path,
    labels: &[String],
    rows: ArrayView2<'_, T>,
    form: Form,
    brightness: impl Fn(T) -> f64 + Sync,
) -> Result<()>
where
    T: WritableElement + Display + Copy + Sync,
{
    check::size("labels", rows.nrows(), labels.len()).in_file(path)?;
    let paths = output_paths(path, labels, form)?;
    match form.size() {
        Some(size) if paths.iter().all(|path| is_image(path)) => {
            if paths.first().is_some_and(|file| file.parent() == Some(path)) {
                std::fs::create_dir_all(path).in_file(path)?;
            }
            let level = |&value: &T| (255.0 * brightness(value)).round() as u8;
            write_images(&paths, size, form, |row| rows.row(row).iter().map(level).collect())
        }
        _ if extension(path) != "npy" => write_numbers(path, rows),
        Some(size) => {
            let mut shape = vec![rows.nrows(), size.height as usize, size.width as usize];
            shape.extend(Some(form.channels()).filter(|&channels| channels > 1));
            npy::write(path, &rows.to_shape(shape).in_file(path)?)
        }
        None => npy::write(path, &rows),
    }
}

/// Writes every image that can be written, and reports the first that cannot.
fn write_images(
    paths: &[PathBuf],
    Size { width, height }: Size,
    form: Form,
    levels: impl Fn(usize) -> Vec<u8> + Sync,
) -> Result<()> {
    let write = |(index, path): (usize, &PathBuf)| {
        let image = match form.channels() {
            1 => GrayImage::from_vec(width, height, levels(index)).map(DynamicImage::from),
            _ => RgbImage::from_vec(width, height, levels(index)).map(DynamicImage::from),
        };
        let image =
            image.ok_or_else(|| Error::new(path, "the state does not fit the image size"))?;
        write_bytes(path, encode(path, image).in_file(path)?)
    };
    let faults: Vec<Error> =
        paths.par_iter().enumerate().map(write).filter_map(Result::err).collect();
    let written = paths.len() - faults.len();
    let Some(mut first) = faults.into_iter().next() else { return Ok(()) };
    if written > 0 {
        first.message += &format!("; {written} of the {} images were written", paths.len());
    }
    Err(first)
}

fn encode(path: &Path, image: DynamicImage) -> ImageResult<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    let pnm = |bytes, subtype: fn(SampleEncoding) -> PnmSubtype| {
        PnmEncoder::new(bytes).with_subtype(subtype(SampleEncoding::Binary))
    };
    match extension(path).as_str() {
        "pbm" => {
            let mut image = image.into_luma8();
            image.iter_mut().for_each(|level| *level /= 128);
            image.write_with_encoder(pnm(&mut bytes, PnmSubtype::Bitmap))?;
        }
        "pgm" => image.into_luma8().write_with_encoder(pnm(&mut bytes, PnmSubtype::Graymap))?,
        "ppm" => image.into_rgb8().write_with_encoder(pnm(&mut bytes, PnmSubtype::Pixmap))?,
        "gif" => image.into_rgba8().write_to(&mut bytes, ImageFormat::Gif)?,
        _ => image.write_to(&mut bytes, ImageFormat::from_path(path)?)?,
    }
    Ok(bytes.into_inner())
}
