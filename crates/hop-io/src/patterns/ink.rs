//! Turning grey levels into ink and ground.

use std::ops::Range;

use hop_core::State;
use hop_memory::Size;

use super::grey::Grey;

/// The most pixels from which the level of the ground is judged.
const SAMPLE: usize = 4096;

/// Pixels within this share of the contrast from the ground are the ground and its noise.
const NOISE: f32 = 0.2;

/// A line one pixel wide leaves at least this much ink in a scaled pixel, times the scale.
const LEAST_LINE: f32 = 0.3;

/// Two pixels whose ink is within this ratio share a line, and the first gets it, so that noise does not make it waver.
const TIE: f32 = 1.2;

/// Pixels within this share of the contrast from the ground are the ground itself.
const CLEAN: f32 = 0.02;

/// Dark is ink, and ink is high.
///
/// Two levels are kept apart, and so are those of line art that is noisy or is made smaller. Any
/// other image is split at the threshold, or else at its mean.
pub(super) fn ink(image: Grey, size: Size, threshold: Option<f64>) -> State {
    let (darkest, brightest) = image.range();
    if image.pixels.iter().all(|&pixel| pixel == darkest || pixel == brightest) {
        let is_plain = darkest == brightest;
        let split =
            if is_plain { threshold.unwrap_or(0.5) as f32 } else { darkest.midpoint(brightest) };
        return scaled(State::from_slice(&image.pixels, |pixel| pixel < split), image.size, size);
    }
    if threshold.is_none()
        && let Some(art) = LineArt::of(&image, size)
    {
        let pixels = image.pixels.iter().map(|&level| art.cleaned(level)).collect();
        return with_lines(Grey { size: image.size, pixels }, size, art.ink < art.ground);
    }
    let image = image.resized(size);
    let split = threshold.map_or_else(|| image.mean(), |threshold| threshold as f32);
    State::from_slice(&image.pixels, |pixel| pixel < split)
}

/// The two levels of a drawing, around which its other levels are only noise or smoothed edges.
struct LineArt {
    ground: f32,
    ink: f32,
}

impl LineArt {
    /// The levels of a drawing that a split at its mean would speckle, or would break up at this size.
    fn of(image: &Grey, size: Size) -> Option<Self> {
        // An odd step keeps the sample from following the columns of an image of even width.
        let step = (image.pixels.len() / SAMPLE) | 1;
        let mut sample: Vec<f32> = image.pixels.iter().copied().step_by(step).collect();
        let middle = sample.len() / 2;
        let ground = *sample.select_nth_unstable_by(middle, f32::total_cmp).1;
        let (darkest, brightest) = image.range();
        let ink = if ground - darkest > brightest - ground { darkest } else { brightest };
        let art = Self { ground, ink };
        let count = |strengths: Range<f32>| {
            image.pixels.iter().filter(|&&pixel| strengths.contains(&art.strength(pixel))).count()
        };
        // A photograph has many half-tones, or levels far on both sides of its ground.
        let half_tones = count(NOISE..0.5) + count(f32::NEG_INFINITY..-NOISE);
        let is_drawing =
            count(0.5..f32::INFINITY) > 2 * half_tones && art.strength(image.mean()) < NOISE;
        // A smoothed edge has about as many faint pixels as half-tones, and noise has far more.
        let is_noisy = || count(CLEAN..NOISE) > 3 * half_tones;
        let shrinks = 4 * size.area() <= image.size.area();
        (is_drawing && (shrinks || is_noisy())).then_some(art)
    }

    /// It runs from 0 at the ground to 1 at the ink.
    fn strength(&self, level: f32) -> f32 {
        (level - self.ground) / (self.ink - self.ground)
    }

    /// The brightness of a level once the ground and the ink are white and black, with no noise.
    fn cleaned(&self, level: f32) -> f32 {
        let strength =
            Some(self.strength(level)).filter(|&strength| strength > NOISE).unwrap_or(0.0);
        if self.ink < self.ground { 1.0 - strength } else { strength }
    }
}

/// Scales an image of bits, whose lines are taken to be in its rarer colour.
pub(super) fn scaled(bits: State, from: Size, to: Size) -> State {
    if from == to {
        return bits;
    }
    let image = Grey { size: from, pixels: bits.iter().map(|high| f32::from(!high)).collect() };
    with_lines(image, to, 2 * bits.count_ones() <= bits.len())
}

/// Scales an image. A pixel takes the colour that covers most of it, or that of a thin line through it.
fn with_lines(image: Grey, to: Size, lines_are_dark: bool) -> State {
    let across = image.size.width as f32 / to.width as f32;
    let down = image.size.height as f32 / to.height as f32;
    let brightness = image.resized(to).pixels;
    let mut bits = State::from_slice(&brightness, |pixel| pixel < 0.5);
    let shares = brightness.iter().map(|&pixel| if lines_are_dark { 1.0 - pixel } else { pixel });
    let cover = Cover { size: to, shares: shares.collect() };
    if cover.has_clear_ground(LEAST_LINE / across.max(down)) {
        for pixel in 0..to.area() {
            if cover.is_ridge(pixel, [1, 0], across) || cover.is_ridge(pixel, [0, 1], down) {
                bits.set(pixel, lines_are_dark);
            }
        }
    }
    bits
}

/// How much of each scaled pixel the lines cover.
struct Cover {
    size: Size,
    shares: Vec<f32>,
}

impl Cover {
    /// Noise and dithering have ridges everywhere, which are no lines.
    fn has_clear_ground(&self, least_line: f32) -> bool {
        let clear = self.shares.iter().filter(|&&share| share < 0.01 * least_line).count();
        4 * clear >= self.shares.len()
    }

    /// Whether a line crosses this pixel at right angles to `step`, along which the image shrank by `scale`.
    fn is_ridge(&self, pixel: usize, step: [i64; 2], scale: f32) -> bool {
        let share = self.shares[pixel];
        if scale <= 1.0 || share < LEAST_LINE / scale {
            return false;
        }
        let [before, after] = self.neighbours(pixel, step);
        // Beside the peak of a line, the ground shows on at least one side.
        let is_peak =
            share > TIE * before && TIE * share >= after && before.min(after) <= 0.7 * share;
        // The edge of a round shape peaks too, but it does not run on as a line does.
        let [one_way, other_way] = self.neighbours(pixel, [step[1], step[0]]);
        let is_edge = one_way.max(other_way) >= 0.5 && one_way.min(other_way) < share / 3.0;
        is_peak && !is_edge
    }

    fn neighbours(&self, pixel: usize, [right, down]: [i64; 2]) -> [f32; 2] {
        let width = i64::from(self.size.width);
        [-1, 1].map(|sign| {
            let column = pixel as i64 % width + sign * right;
            let row = pixel as i64 / width + sign * down;
            let is_inside =
                (0..width).contains(&column) && (0..self.size.height.into()).contains(&row);
            if is_inside { self.shares[(row * width + column) as usize] } else { 0.0 }
        })
    }
}
