//! The picture of a state.

use hop_memory::{Form, Neurons, words};

/// The most pixels on a side of a picture, which is more than a plot shows. Larger states are sampled.
const LONGEST_SIDE: usize = 256;

/// The most pixels on a side in the terminal, so that two pictures fit on a line.
pub const TERMINAL_SIDE: usize = 36;

/// The least difference in ink that shows in a small picture.
const VISIBLE_INK: f32 = 0.1;

/// A state as a small picture, for a figure or for the terminal.
#[derive(Clone)]
pub enum Picture {
    /// Ink from 0 to 1, row by row, with NaN for unknown.
    Pixels {
        /// The pixels in a row.
        width: usize,
        /// The ink of each pixel.
        ink: Vec<f32>,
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
        let ink_or_blank = |pixel| if pixel < neurons { ink(pixel) } else { 0.0 };
        let sampled = sample(width, neurons.div_ceil(width), LONGEST_SIDE, ink_or_blank);
        Self::Pixels { width: sampled.width, ink: sampled.ink }
    }

    /// The picture of a state, in the form of its layer.
    pub fn of(form: Form, neurons: &Neurons) -> Self {
        if form == Form::Words {
            return Self::Word(spell(neurons));
        }
        Self::new(form, neurons.count(), |neuron| neurons.ink(neuron))
    }

    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        let is_alike =
            |(a, b): (&f32, &f32)| (a - b).abs() < VISIBLE_INK || (a.is_nan() && b.is_nan());
        match (self, other) {
            (Self::Word(a), Self::Word(b)) => a == b,
            (Self::Pixels { ink: a, .. }, Self::Pixels { ink: b, .. }) => {
                a.iter().zip(b).all(is_alike)
            }
            _ => false,
        }
    }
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
