//! Turning grey levels into ink and ground.

use hop_core::State;
use hop_memory::Size;

use super::grey::Grey;

/// The most pixels from which the level of the ground is judged.
const SAMPLE: usize = 4096;

/// Pixels within this share of the contrast from the ground are the ground and its noise.
const NOISE: f32 = 0.2;

/// A line one pixel wide leaves at least this much ink in a scaled pixel, times the scale.
const LEAST_LINE: f32 = 0.3;

/// Dark is ink, and ink is high.
///
/// Two levels are kept apart, and so are those of line art on a noisy ground. Any other image is
/// split at the threshold, or else at its mean.
pub(super) fn ink(image: Grey, size: Option<Size>, threshold: Option<f64>) -> State {
    let (darkest, brightest) = image.range();
    let has_two_levels = image.pixels.iter().all(|&pixel| pixel == darkest || pixel == brightest);
    let split = match threshold {
        _ if has_two_levels && darkest < brightest => Some(darkest.midpoint(brightest)),
        Some(threshold) => Some(threshold as f32),
        None if has_two_levels => Some(0.5),
        None => line_art_split(&image),
    };
    match split {
        Some(split) if has_two_levels || threshold.is_none() => {
            let ink = State::from_slice(&image.pixels, |pixel| pixel < split);
            scaled(ink, image.size, size.unwrap_or(image.size))
        }
        _ => {
            let image = image.resized(size);
            let split = split.unwrap_or_else(|| image.mean());
            State::from_slice(&image.pixels, |pixel| pixel < split)
        }
    }
}

/// The level halfway between ground and ink, if the image is line art whose mean is within the noise of its ground.
fn line_art_split(image: &Grey) -> Option<f32> {
    // An odd step keeps the sample from following the columns of an image of even width.
    let step = (image.pixels.len() / SAMPLE) | 1;
    let mut sample: Vec<f32> = image.pixels.iter().copied().step_by(step).collect();
    let middle = sample.len() / 2;
    let ground = *sample.select_nth_unstable_by(middle, f32::total_cmp).1;
    let (darkest, brightest) = image.range();
    let ink = if ground - darkest > brightest - ground { darkest } else { brightest };
    // The strength of a level runs from 0 at the ground to 1 at the ink.
    let strength = |level: f32| (level - ground) / (ink - ground);
    let count = |strengths: std::ops::Range<f32>| {
        image.pixels.iter().filter(|&&pixel| strengths.contains(&strength(pixel))).count()
    };
    let strokes = count(0.5..f32::INFINITY);
    let noise_past_the_mean = count(strength(image.mean())..NOISE);
    // A photograph has more half-tones than full ones, or levels on both sides of its ground.
    let half_tones = count(NOISE..0.5) + count(f32::NEG_INFINITY..-NOISE);
    (4 * noise_past_the_mean > strokes && strokes > half_tones).then(|| ground.midpoint(ink))
}

/// Scales an image of bits. A pixel takes the colour that covers most of it, or that of a thin line through it.
pub(super) fn scaled(bits: State, from: Size, to: Size) -> State {
    if from == to {
        return bits;
    }
    let image = Grey { size: from, pixels: bits.iter().map(|high| f32::from(!high)).collect() };
    let brightness = image.resized(Some(to)).pixels;
    let mut scaled = State::from_slice(&brightness, |pixel| pixel < 0.5);
    // Lines are drawn in the rarer colour.
    let lines_are_high = 2 * bits.count_ones() <= bits.len();
    let shares = brightness.iter().map(|&pixel| if lines_are_high { 1.0 - pixel } else { pixel });
    let cover = Cover { size: to, shares: shares.collect() };
    let across = from.width as f32 / to.width as f32;
    let down = from.height as f32 / to.height as f32;
    if cover.has_clear_ground(LEAST_LINE / across.max(down)) {
        for pixel in 0..to.area() {
            if cover.is_ridge(pixel, [1, 0], across) || cover.is_ridge(pixel, [0, 1], down) {
                scaled.set(pixel, lines_are_high);
            }
        }
    }
    scaled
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
        let is_peak = share > before && share >= after && before.min(after) <= 0.7 * share;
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
