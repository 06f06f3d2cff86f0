//! What a model remembers about where its patterns came from.
//!
//! The serde form of these types is part of the model file, and must not change.

use std::fmt;
use std::str::FromStr;

use hop_core::{Coding, MAX_NEURONS, check};
use serde::{Deserialize, Serialize};

use crate::shades::Shades;

/// The width and height of an image.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
}

impl Size {
    /// The number of pixels.
    pub fn area(self) -> usize {
        (self.width as usize).saturating_mul(self.height as usize)
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let expected =
            || format!("expected WIDTHxHEIGHT, such as 64x48, with 1 to {MAX_NEURONS} pixels");
        let (width, height) = text.split_once(['x', 'X', '×']).ok_or_else(expected)?;
        let width = width.trim().parse().map_err(|_| expected())?;
        let height = height.trim().parse().map_err(|_| expected())?;
        let size = Self { width, height };
        if (1..=MAX_NEURONS).contains(&size.area()) { Ok(size) } else { Err(expected()) }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}

/// What the neurons stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// Plain values.
    #[default]
    Vector,
    /// Pixels, row by row.
    Image {
        /// The size of each pattern.
        size: Size,
        /// Whether images of other sizes are scaled to it, rather than refused.
        resize: bool,
    },
    /// The bits of UTF-8 text.
    Words,
    /// Pixels, row by row, each with its red, green and blue.
    Colour {
        /// The size of each pattern.
        size: Size,
        /// Whether images of other sizes are scaled to it, rather than refused.
        resize: bool,
    },
}

impl Form {
    /// The size, for images.
    pub fn size(self) -> Option<Size> {
        match self {
            Self::Image { size, .. } | Self::Colour { size, .. } => Some(size),
            Self::Vector | Self::Words => None,
        }
    }

    /// The size that images are scaled to, if they are.
    pub fn scaled_size(self) -> Option<Size> {
        let resizes =
            matches!(self, Self::Image { resize: true, .. } | Self::Colour { resize: true, .. });
        self.size().filter(|_| resizes)
    }

    /// The neurons that a pixel takes: 3 in colour, and otherwise 1.
    pub fn channels(self) -> usize {
        if matches!(self, Self::Colour { .. }) { 3 } else { 1 }
    }
}

/// The kind of file that pictures came from. Ink is dark in an image, but may be 1 or 0 in an array.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// Image files.
    Images,
    /// Arrays or tables.
    Numbers,
}

/// The labels of stored patterns, and how to prepare a cue the way they were prepared.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Catalog {
    /// One label a pattern.
    pub labels: Vec<String>,
    /// What the neurons stand for.
    pub form: Form,
    /// The coding in which states are written out.
    pub coding: Coding,
    /// The threshold that was asked for, if one was.
    pub threshold: Option<f64>,
    /// Whether the rule, softmax's β or the covariance rule's θ was chosen from the patterns, and is chosen anew when more are added.
    pub automatic: bool,
    /// What pictures were read from, if they all came from one kind of file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// The shape of the arrays that the patterns were given as, if the form does not tell it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shape: Option<Vec<usize>>,
    /// The name of each neuron, if the patterns were the rows of a table with a header.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub columns: Option<Vec<String>>,
    /// The scale of the values that were cut at the threshold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shades: Option<Shades>,
}

impl Catalog {
    /// What the patterns were read from, if that is known. Plain values are always numbers.
    pub fn source(&self) -> Option<Origin> {
        if self.form == Form::Vector { Some(Origin::Numbers) } else { self.origin }
    }

    /// Whether bits from this origin are known to be from another kind of source than the patterns.
    pub fn is_foreign(&self, origin: Option<Origin>) -> bool {
        origin.zip(self.source()).is_some_and(|(theirs, own)| theirs != own)
    }

    /// Whether a high neuron is white in a picture, as it is if it stands for a number above the
    /// threshold. Any other high neuron is ink.
    pub fn is_high_white(&self) -> bool {
        let is_picture = self.form.size().is_some() || self.shape.is_some();
        is_picture && self.threshold.is_some() && self.source() == Some(Origin::Numbers)
    }

    /// Checks that the threshold can cut the values of a "cue" or a "pattern" with this label.
    ///
    /// # Errors
    /// [`Error::Scale`](crate::Error::Scale) if they are on another scale than the stored ones were.
    pub fn check_scale(
        &self,
        role: &'static str,
        label: &str,
        values: impl Iterator<Item = f64> + Clone,
    ) -> crate::error::Result<()> {
        // A threshold of 0 cuts alike on every scale.
        match self.shades.filter(|_| self.threshold != Some(0.0)) {
            Some(shades) => shades.check(role, label, values),
            None => Ok(()),
        }
    }

    /// The shape of a pattern of this many neurons, as an array.
    pub fn shape_of(&self, neurons: usize) -> Vec<usize> {
        match (&self.shape, self.form.size()) {
            (Some(shape), _) => shape.clone(),
            (None, Some(size)) => {
                let colours = Some(self.form.channels()).filter(|&channels| channels > 1);
                [size.height as usize, size.width as usize].into_iter().chain(colours).collect()
            }
            (None, None) => vec![neurons],
        }
    }

    /// Records the shape of the arrays that hold the patterns. Only real values can be colours.
    pub(crate) fn set_shape(&mut self, shape: &[usize], are_real: bool) {
        let size =
            |height: usize, width: usize| Size { width: width as u32, height: height as u32 };
        self.form = match *shape {
            // Keras puts the one channel of a grey image last, and PyTorch first.
            [height, width] | [height, width, 1] | [1, height, width] => {
                Form::Image { size: size(height, width), resize: false }
            }
            [height, width, 3] if are_real => {
                Form::Colour { size: size(height, width), resize: false }
            }
            _ => Form::Vector,
        };
        self.origin = self.form.size().map(|_| Origin::Numbers);
        self.shape = (shape.len() > 2).then(|| shape.to_vec());
    }

    /// Requires a label for each of `count` patterns, and a pixel of an image for each neuron.
    pub(crate) fn check(&self, count: usize, neurons: usize) -> hop_core::Result<()> {
        check::size("labels", count, self.labels.len())?;
        if let Some(columns) = &self.columns {
            check::size("names of columns", neurons, columns.len())?;
        }
        if let Some(shape) = &self.shape {
            let places = shape.iter().copied().fold(1, usize::saturating_mul);
            check::size("places in the shape", neurons, places)?;
        }
        match self.form.size() {
            Some(size) => {
                check::size("pixels", neurons, size.area().saturating_mul(self.form.channels()))
            }
            None => Ok(()),
        }
    }
}
