//! The choices in reading patterns.

use hop_memory::{Catalog, Form, Size};

use crate::MemoryLimit;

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

impl Options {
    /// The options that prepare a cue, or a new pattern, as the stored patterns were prepared.
    pub(super) fn like(catalog: &Catalog, limit: MemoryLimit) -> Self {
        let size =
            if let Form::Image { size, resize: true } = catalog.form { Some(size) } else { None };
        Self { size, threshold: catalog.threshold, words: catalog.form == Form::Words, limit }
    }
}
