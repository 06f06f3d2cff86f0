//! Decoding image files.

use std::io::Cursor;
use std::path::Path;

use hop_memory::Size;
use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::{
    AnimationDecoder, DynamicImage, Frames, ImageDecoder, ImageError, ImageFormat, ImageReader,
    ImageResult, Rgba,
};

use super::grey::{Grey, Planes, luma};
use crate::error::{Error, InFile, Result};
use crate::input::Input;
use crate::note::Part;

/// The note on a file whose colours are dropped.
pub(super) const AS_GREY: &str = "colours as grey";

/// The bytes that a pixel takes while it is decoded, turned and scaled.
const WORKING_BYTES: u64 = 32;

/// An image with no pixel darker than this shows nothing on white.
const ALMOST_WHITE: f32 = 0.95;

/// Each frame of an image, upright and on a white background. `wanted` is the size that they will be scaled to.
pub(super) fn frames(
    input: Input<'_>,
    wanted: Option<Size>,
    keeps_colour: bool,
) -> Result<Vec<Planes>> {
    let Input { path, reader, .. } = input;
    let bytes = input.into_bytes(1)?;
    let unreadable = |error| unreadable(path, &error);
    let file = ImageReader::new(Cursor::new(&bytes)).with_guessed_format().in_file(path)?;
    let format = file.format();
    if format == Some(ImageFormat::Jpeg) && !is_whole_jpeg(&bytes) {
        return Err(Error::new(path, "the image is cut short"));
    }
    let mut decoder = file.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    let size = Size { width, height };
    if size.area() == 0 {
        return Err(Error::new(path, "the image has no pixels"));
    }
    let largest = wanted.filter(|wanted| wanted.area() > size.area()).unwrap_or(size);
    let pixels = largest.area() as u64;
    reader.allow(path, &format!("an image of {largest}"), pixels.saturating_mul(WORKING_BYTES))?;

    let planes = |image: DynamicImage| match has_colour(&image) {
        true if keeps_colour => colours(image),
        is_coloured => {
            if is_coloured {
                reader.note(path, Part::Whole, AS_GREY);
            }
            Planes(vec![grey(image)])
        }
    };
    let Some(animation) = animation(&bytes, format).map_err(unreadable)? else {
        let orientation = decoder.orientation().map_err(unreadable)?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
        image.apply_orientation(orientation);
        return Ok(vec![planes(image)]);
    };
    let channels = if keeps_colour { 3 } else { 1 };
    let mut frames = Vec::new();
    for frame in animation {
        let held = (size_of::<f32>() * channels * frames.len()) as u64;
        reader.allow(path, "this animation", pixels * (WORKING_BYTES + held))?;
        frames.push(planes(frame.map_err(unreadable)?.into_buffer().into()));
    }
    Ok(frames)
}

fn unreadable(path: &Path, error: &ImageError) -> Error {
    Error::new(path, format!("not a readable PNG, JPEG, PNM, GIF or BMP image: {error}"))
}

fn animation(bytes: &[u8], format: Option<ImageFormat>) -> ImageResult<Option<Frames<'_>>> {
    match format {
        Some(ImageFormat::Gif) => Ok(Some(GifDecoder::new(Cursor::new(bytes))?.into_frames())),
        Some(ImageFormat::Png) => {
            let decoder = PngDecoder::new(Cursor::new(bytes))?;
            Ok(if decoder.is_apng()? { Some(decoder.apng()?.into_frames()) } else { None })
        }
        _ => Ok(None),
    }
}

/// The decoder fills a missing end with grey, so the marker that ends the image is looked for here.
fn is_whole_jpeg(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    // The segments before the scan are passed over, since a thumbnail in one has an end of its own.
    let mut place = 2;
    while let Some(&[0xff, marker, high, low]) = bytes.get(place..place + 4) {
        match marker {
            START_OF_SCAN => break,
            0xff => place += 1,
            _ => place += 2 + usize::from(u16::from_be_bytes([high, low])),
        }
    }
    bytes.get(place..).is_some_and(|scan| memchr::memmem::find(scan, &END_OF_IMAGE).is_some())
}

/// Whether any pixel that shows is not grey.
fn has_colour(image: &DynamicImage) -> bool {
    let differ = |pixel: &[u8]| pixel[0] != pixel[1] || pixel[1] != pixel[2];
    match image {
        DynamicImage::ImageRgb8(image) => image.pixels().any(|pixel| differ(&pixel.0)),
        other if other.color().has_color() => {
            other.to_rgba8().pixels().any(|pixel| pixel[3] > 0 && differ(&pixel.0))
        }
        _ => false,
    }
}

fn colours(image: DynamicImage) -> Planes {
    let size = Size { width: image.width(), height: image.height() };
    let image = image.into_rgba16();
    let full = f32::from(u16::MAX);
    let plane = |channel: usize| {
        let level = |pixel: &Rgba<u16>| {
            let opacity = f32::from(pixel[3]) / full;
            opacity * (f32::from(pixel[channel]) / full) + (1.0 - opacity)
        };
        Grey { size, pixels: image.pixels().map(level).collect() }
    };
    Planes((0..3).map(plane).collect())
}

fn grey(image: DynamicImage) -> Grey {
    let size = Size { width: image.width(), height: image.height() };
    let pixels = match image {
        DynamicImage::ImageLuma8(image) => {
            image.iter().map(|&level| f32::from(level) / 255.0).collect()
        }
        DynamicImage::ImageRgb8(image) => {
            image.pixels().map(|pixel| luma(pixel.0.map(f64::from)) / 255.0).collect()
        }
        other => on_white(&other.into_rgba16().pixels().copied().collect::<Vec<_>>()),
    };
    Grey { size, pixels }
}

/// A white shape on a transparent ground would vanish, so whatever is opaque is then dark.
fn on_white(pixels: &[Rgba<u16>]) -> Vec<f32> {
    let full = f32::from(u16::MAX);
    let opacity = |pixel: &Rgba<u16>| f32::from(pixel[3]) / full;
    let laid_on_white = |pixel: &Rgba<u16>| {
        let level = luma([pixel[0], pixel[1], pixel[2]].map(f64::from)) / full;
        opacity(pixel) * level + (1.0 - opacity(pixel))
    };
    let levels: Vec<f32> = pixels.iter().map(laid_on_white).collect();
    let has_ground = pixels.iter().any(|pixel| opacity(pixel) < 0.5);
    if has_ground && levels.iter().all(|&level| level > ALMOST_WHITE) {
        return pixels.iter().map(|pixel| 1.0 - opacity(pixel)).collect();
    }
    levels
}
