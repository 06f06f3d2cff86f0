//! Animated GIF files, from SVG.

use std::time::Duration;

use anyhow::Result;
use gif::{Encoder, Frame, Repeat};
use rayon::prelude::*;

use super::png::{self, Pixels};

/// How long the last frame stays before the animation starts again.
const LAST_FRAME_TIME: Duration = Duration::from_millis(1500);

/// One pixel in this many teaches the palette. The encoder's advice for speed with good colours.
const PALETTE_SAMPLING: i32 = 10;

/// The frames that are rendered at a time, which bounds the memory of a long animation.
const FRAMES_TOGETHER: usize = 8;

/// The frames are of one size. Each has a palette of its own.
pub(super) fn render(frames: &[String], frame_time: Duration) -> Result<Vec<u8>> {
    let hundredths = |time: Duration| (time.as_millis() / 10) as u16;
    let mut encoded: Vec<Frame<'_>> = Vec::with_capacity(frames.len());
    for group in frames.chunks(FRAMES_TOGETHER) {
        let encode = |svg: &String| -> Result<Frame<'static>> {
            let Pixels { width, height, mut bytes } = png::rasterise(svg)?;
            let mut frame = Frame::from_rgba_speed(
                width.try_into()?,
                height.try_into()?,
                &mut bytes,
                PALETTE_SAMPLING,
            );
            frame.delay = hundredths(frame_time);
            frame.make_lzw_pre_encoded();
            Ok(frame)
        };
        encoded.extend(group.par_iter().map(encode).collect::<Result<Vec<_>>>()?);
    }
    let last = encoded.last_mut().expect("a figure is its own last frame");
    last.delay = last.delay.max(hundredths(LAST_FRAME_TIME));

    let mut encoder = Encoder::new(Vec::new(), last.width, last.height, &[])?;
    encoder.set_repeat(Repeat::Infinite)?;
    for frame in &encoded {
        encoder.write_lzw_pre_encoded_frame(frame)?;
    }
    Ok(encoder.into_inner()?)
}
