//! Writing end states as arrays, tables, words or images.

use std::fmt::Display;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use hop_core::State;
use image::{DynamicImage, GrayImage, ImageFormat};
use ndarray::{Array2, ArrayView2};
use ndarray_npy::WritableElement;
use rayon::prelude::*;

use super::{Catalog, Form, Size, is_image, words};
use crate::arrays::write_numbers;
use crate::error::InFile;
use crate::paths::{extension, stem};
use crate::{Error, Result, npy, printable, write_bytes};

/// The files that writing results with these labels to `path` makes.
///
/// An array or table is one file. Several images get their number and label after the stem of
/// `path`, and a path with no extension is a folder of PNG files.
pub fn output_paths(path: &Path, labels: &[String], form: Form) -> Result<Vec<PathBuf>> {
    let folder = path.is_dir() || path.extension().is_none();
    if !folder && ["npy", "csv", "tsv", "txt"].contains(&extension(path).as_str()) {
        return Ok(vec![path.into()]);
    }
    if !folder && !ImageFormat::from_path(path).is_ok_and(|format| format.writing_enabled()) {
        return Err(Error::new(
            path,
            "results are written as .npy, .csv, .txt, .png, .jpg, .pbm, .pgm, .gif, .bmp, or into a folder",
        ));
    }
    if form.size().is_none() {
        return Err(Error::new(
            path,
            "the patterns are not images; write .npy or .csv, or store them with --size WxH",
        ));
    }
    let digits = labels.len().to_string().len();
    let name = |(index, label): (usize, &String)| {
        let label: String =
            label.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
        let name = format!("{:0digits$}-{label}", index + 1);
        match (folder, labels.len()) {
            (true, _) => path.join(name + ".png"),
            (false, 1) => path.into(),
            (false, _) => path.with_file_name(format!("{}-{name}.{}", stem(path), extension(path))),
        }
    };
    Ok(labels.iter().enumerate().map(name).collect())
}

/// Writes states, one for each label, in the catalog's coding. In an image, high is black.
pub fn write_states(
    path: &Path,
    labels: &[String],
    states: &[State],
    catalog: &Catalog,
) -> Result<()> {
    if catalog.form == Form::Words && extension(path) == "txt" {
        return write_bytes(
            path,
            states.iter().map(|state| printable(&words::decode(state)) + "\n").collect::<String>(),
        );
    }
    let values = states
        .iter()
        .flat_map(|state| state.iter().map(|high| catalog.coding.value(high)))
        .collect();
    let rows = Array2::from_shape_vec((states.len(), states.first().map_or(0, State::len)), values)
        .in_file(path)?;
    write_rows(path, labels, rows.view(), catalog.form, |value| if value == 1 { 0.0 } else { 1.0 })
}

/// Writes real rows, one for each label. In an image, the two values of `shades` are black and white.
pub fn write_reals<T>(
    path: &Path,
    labels: &[String],
    rows: ArrayView2<'_, T>,
    form: Form,
    shades: (f64, f64),
) -> Result<()>
where
    T: WritableElement + Display + Copy + Sync + Into<f64>,
{
    write_rows(path, labels, rows, form, |value| (value.into() - shades.0) / (shades.1 - shades.0))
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
    hop_core::check::size("labels", rows.nrows(), labels.len()).in_file(path)?;
    let paths = output_paths(path, labels, form)?;
    match form.size() {
        Some(size) if paths.iter().all(|path| is_image(path)) => {
            paths.par_iter().enumerate().try_for_each(|(row, file)| {
                if file.parent() == Some(path) {
                    std::fs::create_dir_all(path).in_file(path)?;
                }
                write_image(
                    file,
                    size,
                    rows.row(row)
                        .iter()
                        .map(|&value| (255.0 * brightness(value)).round() as u8)
                        .collect(),
                )
            })
        }
        _ if extension(path) != "npy" => write_numbers(path, rows),
        Some(size) => npy::write(
            path,
            &rows
                .to_shape((rows.nrows(), size.height as usize, size.width as usize))
                .in_file(path)?,
        ),
        None => npy::write(path, &rows),
    }
}

fn write_image(path: &Path, size: Size, levels: Vec<u8>) -> Result<()> {
    use image::codecs::pnm::{PnmEncoder, PnmSubtype, SampleEncoding::Binary};

    let mut grey = GrayImage::from_vec(size.width, size.height, levels)
        .ok_or_else(|| Error::new(path, "the state does not fit the image size"))?;
    let mut bytes = Cursor::new(Vec::new());
    let pnm = |bytes, subtype| PnmEncoder::new(bytes).with_subtype(subtype);
    match extension(path).as_str() {
        "pbm" => {
            grey.iter_mut().for_each(|level| *level /= 128);
            grey.write_with_encoder(pnm(&mut bytes, PnmSubtype::Bitmap(Binary)))
        }
        "pgm" => grey.write_with_encoder(pnm(&mut bytes, PnmSubtype::Graymap(Binary))),
        "ppm" => DynamicImage::from(grey)
            .into_rgb8()
            .write_with_encoder(pnm(&mut bytes, PnmSubtype::Pixmap(Binary))),
        "gif" => DynamicImage::from(grey).into_rgba8().write_to(&mut bytes, ImageFormat::Gif),
        _ => ImageFormat::from_path(path).and_then(|format| grey.write_to(&mut bytes, format)),
    }
    .in_file(path)?;
    write_bytes(path, bytes.into_inner())
}
