//! PNG files, from pixels or from SVG.

use std::sync::Arc;

use anyhow::{Context, Result};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use rayon::prelude::*;
use resvg::{tiny_skia, usvg};

/// The bands of a picture that are rendered in parallel. Each walks the whole SVG, so there are few.
const BANDS: u32 = 2;

/// Red, green, blue and opacity.
const BYTES_PER_PIXEL: usize = 4;

/// Red, green, blue and opacity, row by row.
pub(super) struct Pixels {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) bytes: Vec<u8>,
}

pub(super) fn render(svg: &str) -> Result<Vec<u8>> {
    let Pixels { width, height, bytes } = rasterise(svg)?;
    encode(&bytes, width, height, ExtendedColorType::Rgba8)
}

pub(super) fn rasterise(svg: &str) -> Result<Pixels> {
    let font = usvg::fontdb::Source::Binary(Arc::new(dejavu::sans::regular()));
    let mut options = usvg::Options::default();
    options.fontdb_mut().load_font_source(font);
    let tree = usvg::Tree::from_str(svg, &options)?;

    let (width, height) = tree.size().to_int_size().dimensions();
    let row_bytes = BYTES_PER_PIXEL * width as usize;
    let band_rows = height.div_ceil(BANDS) as usize;
    let render_band = |(band, bytes): (usize, &mut [u8])| -> Result<()> {
        let rows = (bytes.len() / row_bytes) as u32;
        let mut canvas =
            tiny_skia::PixmapMut::from_bytes(bytes, width, rows).context("the plot has no area")?;
        let top = (band * band_rows) as f32;
        resvg::render(&tree, tiny_skia::Transform::from_translate(0.0, -top), &mut canvas);
        Ok(())
    };
    let mut bytes = vec![0; row_bytes * height as usize];
    bytes.par_chunks_mut(row_bytes * band_rows).enumerate().try_for_each(render_band)?;
    Ok(Pixels { width, height, bytes })
}

pub(super) fn encode(
    bytes: &[u8],
    width: u32,
    height: u32,
    colours: ExtendedColorType,
) -> Result<Vec<u8>> {
    let mut png = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up);
    encoder.write_image(bytes, width, height, colours)?;
    Ok(png)
}
