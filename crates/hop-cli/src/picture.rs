//! States as small pictures, for the terminal and for plots.

use hop_core::Spins;
use hop_io::patterns::{Form, words};
use unicode_width::UnicodeWidthStr;

use crate::text::pad;

/// The longest side that a picture keeps; larger states are sampled.
const LONGEST_SIDE: usize = 256;

/// The most columns and pixel rows of one picture in the terminal, and the width of a line.
const TERMINAL_SIDE: usize = 36;
const LINE_WIDTH: usize = 80;

#[derive(Clone)]
pub enum Picture {
    /// Ink from 0 to 1, row by row, with NaN for unknown.
    Pixels {
        width: usize,
        ink: Vec<f32>,
    },
    Word(String),
}

impl Picture {
    /// A picture of `length` neurons. A long vector is wrapped into rows.
    pub fn new(form: Form, length: usize, ink: impl Fn(usize) -> f32) -> Self {
        let wrapped =
            if length <= TERMINAL_SIDE { length } else { (length as f64).sqrt().ceil() as usize };
        let width = form.size().map_or(wrapped, |size| size.width as usize);
        let (width, ink) = sample(width, length.div_ceil(width), LONGEST_SIDE, |index| {
            if index < length { ink(index) } else { 0.0 }
        });
        Self::Pixels { width, ink }
    }

    pub fn of_spins(form: Form, spins: &Spins) -> Self {
        if form != Form::Words {
            return Self::new(form, spins.state().len(), |neuron| {
                [0.0, f32::NAN, 1.0][(spins.get(neuron) + 1) as usize]
            });
        }
        let complete = spins.known().count_ones() == spins.known().len();
        Self::Word(
            hop_io::printable(&words::decode(spins.state()).replace('\0', "?"))
                + if complete { "" } else { "…" },
        )
    }

    pub fn looks_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Word(a), Self::Word(b)) => a == b,
            (Self::Pixels { ink: a, .. }, Self::Pixels { ink: b, .. }) => {
                a.iter().zip(b).all(|(a, b)| (a - b).abs() < 0.1 || (a.is_nan() && b.is_nan()))
            }
            _ => false,
        }
    }

    /// Lines of text, two pixel rows to a line.
    fn lines(&self) -> Vec<String> {
        let (width, ink) = match self {
            Self::Word(word) => return vec![word.clone()],
            Self::Pixels { width, ink } => {
                sample(*width, ink.len() / width, TERMINAL_SIDE, |index| ink[index])
            }
        };
        let grey = ink.iter().any(|&ink| ink > 0.05 && ink < 0.95);
        let cell = |top: f32, bottom: f32| match top + bottom {
            sum if sum.is_nan() => '?',
            sum if grey => [' ', '░', '▒', '▓', '█'][((2.5 * sum) as usize).min(4)],
            _ => [[' ', '▄'], ['▀', '█']][usize::from(top > 0.5)][usize::from(bottom > 0.5)],
        };
        let line = |rows: &[f32]| {
            (0..width).map(|x| cell(rows[x], *rows.get(width + x).unwrap_or(&rows[x]))).collect()
        };
        ink.chunks(2 * width).map(line).collect()
    }

    /// The picture in a frame, with a caption in its top edge.
    fn framed(&self, caption: &str) -> Vec<String> {
        let lines = self.lines();
        let width = lines.iter().map(|line| line.width()).max().unwrap_or(0);
        let caption: String = hop_io::printable(caption).chars().take(width.max(12)).collect();
        let width = width.max(caption.width());
        let top = format!("┌{caption}{}┐", "─".repeat(width - caption.width()));
        let body = lines.iter().map(|line| format!("│{}│", pad(line, width)));
        std::iter::once(top).chain(body).chain([format!("└{}┘", "─".repeat(width))]).collect()
    }
}

/// Point samples, which keep noise visible where an average would hide it.
fn sample(
    width: usize,
    height: usize,
    longest: usize,
    ink: impl Fn(usize) -> f32,
) -> (usize, Vec<f32>) {
    let scale = (longest as f64 / width.max(height) as f64).min(1.0);
    let [columns, rows] =
        [width, height].map(|side| ((side as f64 * scale).round() as usize).max(1));
    let source = |place: usize, samples: usize, side: usize| (2 * place + 1) * side / (2 * samples);
    let pixel = |index: usize| {
        ink(source(index / columns, rows, height) * width + source(index % columns, columns, width))
    };
    (columns, (0..rows * columns).map(pixel).collect())
}

/// Captioned pairs side by side with an arrow between, for as many as fit in about a screen.
pub fn draw_pairs(pairs: impl Iterator<Item = [(String, Picture); 2]>) -> String {
    let mut bands: Vec<Vec<String>> = Vec::new();
    for pair in pairs {
        let [left, right] = pair.map(|(caption, picture)| picture.framed(&caption));
        let block = beside(&beside(&left, &[String::new(), " → ".into()]), &right);
        let lines: usize = bands.iter().map(Vec::len).sum();
        match bands.last_mut() {
            Some(band) if band[0].width() + 4 + block[0].width() <= LINE_WIDTH => {
                *band = beside(&beside(band, &["    ".into()]), &block)
            }
            _ if lines >= 20 => break,
            _ => bands.push(block),
        }
    }
    bands.iter().flatten().map(|line| line.trim_end().to_owned() + "\n").collect()
}

fn beside(left: &[String], right: &[String]) -> Vec<String> {
    let padded = |lines: &[String], row: usize| {
        pad(
            lines.get(row).map_or("", String::as_str),
            lines.iter().map(|line| line.width()).max().unwrap_or(0),
        )
    };
    (0..left.len().max(right.len())).map(|row| padded(left, row) + &padded(right, row)).collect()
}
