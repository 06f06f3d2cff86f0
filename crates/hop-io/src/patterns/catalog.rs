//! What a model remembers about where its patterns came from.

use std::fmt;
use std::str::FromStr;

use hop_core::{Coding, MAX_NEURONS};
use serde::{Deserialize, Serialize};

use crate::MemoryLimit;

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
        let sides = text.split_once(['x', 'X', '×']);
        let size = sides.and_then(|(width, height)| {
            Some(Self { width: width.trim().parse().ok()?, height: height.trim().parse().ok()? })
        });
        size.filter(|size| (1..=MAX_NEURONS).contains(&size.area())).ok_or_else(|| {
            format!("expected WIDTHxHEIGHT, such as 64x48, with 1 to {MAX_NEURONS} pixels")
        })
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
}

impl Form {
    /// The size, for images.
    pub fn size(self) -> Option<Size> {
        if let Self::Image { size, .. } = self { Some(size) } else { None }
    }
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
    /// Whether the rule, or softmax's β, was chosen from the patterns, and is chosen anew when more are added.
    pub automatic: bool,
}

impl Catalog {
    pub(super) fn options(&self, limit: MemoryLimit) -> Options {
        let size =
            if let Form::Image { size, resize: true } = self.form { Some(size) } else { None };
        Options { size, threshold: self.threshold, words: self.form == Form::Words, limit }
    }

    pub(crate) fn check(&self, count: usize, neurons: usize) -> hop_core::Result<()> {
        hop_core::check::size("labels", count, self.labels.len())?;
        hop_core::check::size("pixels", neurons, self.form.size().map_or(neurons, Size::area))
    }
}

/// How to read patterns.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Options {
    /// Scale images to this size; rows of a table with as many values become images.
    pub size: Option<Size>,
    /// Numbers above this are high; pixels darker than this, from 0 to 1, are ink.
    pub threshold: Option<f64>,
    /// Read a word from each line of text.
    pub words: bool,
    /// The limit on memory.
    pub limit: MemoryLimit,
}
