//! The picture of a state.

use hop_memory::{Catalog, Form, Neurons, Size, words};

/// The most pixels on a side of a picture, which is more than a plot shows. Larger states are sampled.
const LONGEST_SIDE: usize = 256;

/// The most pixels on a side in the terminal, so that two pictures fit on a line.
pub const TERMINAL_SIDE: usize = 36;

/// The least difference in ink that shows in a small picture.
const VISIBLE_INK: f32 = 0.1;

const UNKNOWN_ORANGE: [u8; 3] = [240, 170, 90];

/// A state as a small picture, for a figure or for the terminal.
#[derive(Clone)]
pub enum Picture {
    /// Ink from 0 to 1, row by row, with NaN for unknown.
    Pixels {
        /// The pixels in a row.
        width: usize,
        /// The ink of each pixel.
        ink: Vec<f32>,
        /// The red, green and blue of each pixel, for a picture in colour.
        colours: Option<Vec<[u8; 3]>>,
    },
    /// The word that the neurons spell.
    Word(String),
}

impl Picture {
    /// A picture of so many neurons. A long vector is wrapped into a square.
    pub fn new(form: Form, neurons: usize, ink: impl Fn(usize) -> f32) -> Self {
        let width = match form.size() {
            Some(size) => size.width as usize,
            None if neurons <= TERMINAL_SIDE => neurons,
            None => (neurons as f64).sqrt().ceil() as usize,
        };
        if form.channels() == 1 {
            let ink_or_blank = |pixel| if pixel < neurons { ink(pixel) } else { 0.0 };
            let sampled = sample(width, neurons.div_ceil(width), LONGEST_SIDE, ink_or_blank);
            return Self::Pixels { width: sampled.width, ink: sampled.ink, colours: None };
        }
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            sample(width, neurons / 3 / width, LONGEST_SIDE, |pixel| ink(3 * pixel + channel))
        });
        let pixels =
            (0..red.ink.len()).map(|pixel| [&red, &green, &blue].map(|plane| plane.ink[pixel]));
        Self::Pixels {
            width: red.width,
            ink: pixels.clone().map(|inks| inks.iter().sum::<f32>() / 3.0).collect(),
            colours: Some(pixels.map(colour_of).collect()),
        }
    }

    /// The picture of a state, in the form of its layer.
    pub fn of(catalog: &Catalog, neurons: &Neurons) -> Self {
        let is_high_white = catalog.is_high_white();
        let ink =
            |neuron| if is_high_white { 1.0 - neurons.ink(neuron) } else { neurons.ink(neuron) };
        match (catalog.form, catalog.shape.as_deref()) {
            (Form::Words, _) => Self::Word(spell(neurons)),
            (Form::Vector, Some(&[height, width, channels @ (3 | 4)])) => {
                let size = Size { width: width as u32, height: height as u32 };
                Self::of_channels(size, channels, ink)
            }
            (form, _) => Self::new(form, neurons.count(), ink),
        }
    }

    /// A picture whose pixels are each a red, a green, a blue, and perhaps an opacity.
    fn of_channels(size: Size, channels: usize, ink: impl Fn(usize) -> f32) -> Self {
        let on_white = |place: usize| {
            let pixel = place / 3 * channels;
            let opacity = if channels == 4 { 1.0 - ink(pixel + 3) } else { 1.0 };
            opacity * ink(pixel + place % 3)
        };
        Self::new(Form::Colour { size, resize: false }, 3 * size.area(), on_white)
    }

    /// The ink that differs from that of another picture, or 0 if no difference would show.
    pub(crate) fn change_to(&self, other: &Self) -> f64 {
        let change = |(a, b): (&f32, &f32)| match (a - b).abs() {
            gap if gap.is_nan() => f64::from(a.is_nan() != b.is_nan()),
            gap => gap.into(),
        };
        match (self, other) {
            (Self::Pixels { ink: a, .. }, Self::Pixels { ink: b, .. }) => {
                let is_visible = a.iter().zip(b).map(change).any(|gap| gap >= VISIBLE_INK.into());
                if is_visible { a.iter().zip(b).map(change).sum() } else { 0.0 }
            }
            (Self::Word(a), Self::Word(b)) => f64::from(a != b),
            _ => 1.0,
        }
    }
}

/// The colour of a pixel that lacks this much of its red, green and blue.
pub(crate) fn colour_of(inks: [f32; 3]) -> [u8; 3] {
    if inks.iter().any(|ink| ink.is_nan()) {
        return UNKNOWN_ORANGE;
    }
    inks.map(|ink| (255.0 * (1.0 - ink)) as u8)
}

/// The word that the neurons hold, with an ellipsis if some are unknown.
fn spell(neurons: &Neurons) -> String {
    let bits = neurons.bits().expect("words are stored as bits");
    let mut word = hop_io::printable(&words::decode(&bits).replace('\0', "?"));
    if let Neurons::Bits { unknown: Some(_), .. } = neurons {
        word.push('…');
    }
    word
}

/// The pixels that are kept of a larger picture, row by row.
pub struct Sampled {
    /// The pixels in a row.
    pub width: usize,
    /// The ink of each pixel.
    pub ink: Vec<f32>,
}

/// Shrinks a picture by point samples, which keep noise visible where an average would hide it.
pub fn sample(
    width: usize,
    height: usize,
    longest_side: usize,
    ink: impl Fn(usize) -> f32,
) -> Sampled {
    let scale = (longest_side as f64 / width.max(height) as f64).min(1.0);
    let shrunk = |side: usize| ((side as f64 * scale).round() as usize).max(1);
    let columns = shrunk(width);
    let rows = shrunk(height);
    let middle = |place: usize, places: usize, side: usize| (2 * place + 1) * side / (2 * places);

    let mut samples = Vec::with_capacity(rows * columns);
    for row in 0..rows {
        for column in 0..columns {
            samples.push(ink(middle(row, rows, height) * width + middle(column, columns, width)));
        }
    }
    Sampled { width: columns, ink: samples }
}
