//! How patterns are to be read.

use hop_memory::{Form, Layer, Size};

use super::levels::Role;
use crate::reader::Reader;

/// How to read patterns.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Scale images to this size. Rows and grids with as many values become images.
    pub size: Option<Size>,
    /// Numbers above this are high. Pixels darker than this, from 0 to 1, are ink.
    pub threshold: Option<f64>,
    /// Read a word from each line of text.
    pub words: bool,
    /// Keep the colours of real patterns, if any has some. Otherwise they become grey.
    pub colour: bool,
    /// The settings that all files are read with, and the notes on what was read.
    pub reader: Reader,
}

/// What is known of the patterns before they are read.
#[derive(Clone, Copy)]
pub(super) struct Expected {
    pub(super) neurons: Option<usize>,
    pub(super) size: Option<Size>,
    /// Whether the values stay real, so that an array may hold colours.
    pub(super) are_real: bool,
    pub(super) role: Role,
}

impl Options {
    /// The options that a layer's patterns were read with.
    pub(super) fn of(layer: &Layer<'_>, reader: &Reader) -> Self {
        let catalog = layer.catalog();
        Self {
            size: catalog.form.scaled_size(),
            threshold: catalog.threshold,
            words: catalog.form == Form::Words,
            colour: catalog.form.channels() > 1,
            reader: reader.clone(),
        }
    }
}

impl Expected {
    pub(super) fn by_options(options: &Options) -> Self {
        let size = options.size;
        Self { neurons: size.map(Size::area), size, are_real: false, role: Role::Pattern }
    }

    pub(super) fn by_layer(layer: &Layer<'_>, role: Role) -> Self {
        let size = layer.catalog().form.size();
        Self { neurons: Some(layer.neurons()), size, are_real: false, role }
    }

    /// The size that an image takes if none was asked for. A cue in the stored proportions is scaled.
    pub(super) fn size_for(self, own: Size) -> Size {
        let has_proportions = |size: &Size| {
            u64::from(own.width) * u64::from(size.height)
                == u64::from(own.height) * u64::from(size.width)
        };
        self.size.filter(|size| self.role == Role::Cue && has_proportions(size)).unwrap_or(own)
    }

    /// The values in each pattern of a grid with no labels: a row, unless the patterns are known to be longer.
    pub(super) fn pattern_length(self, rows: usize, columns: usize) -> usize {
        let total = rows * columns;
        let holds_whole_images = |size: &Size| {
            let runs_on = rows == 1 || columns == 1 || columns == size.width as usize;
            runs_on && total.is_multiple_of(size.area())
        };
        if self.neurons == Some(total) {
            total
        } else {
            self.size.filter(holds_whole_images).map_or(columns, Size::area)
        }
    }
}
