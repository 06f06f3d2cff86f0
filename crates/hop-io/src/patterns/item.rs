//! One pattern as it was read, and checking that patterns fit together.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use hop_core::{MAX_NEURONS, check};
use hop_memory::{Form, Layer, Origin, Size};

use crate::error::{Error, InFile, Remedy, Result};
use crate::printable::quote;
use crate::reader::Reader;

/// The bytes that a pattern takes besides its values, with its label and its place.
const ITEM_BYTES: u64 = 600;

/// One pattern or cue.
pub(super) struct Item<T> {
    pub(super) about: About,
    pub(super) data: T,
}

/// Where a pattern came from, and its shape.
pub(super) struct About {
    pub(super) label: String,
    pub(super) path: Arc<Path>,
    pub(super) place: Place,
    pub(super) size: Option<Size>,
    pub(super) length: usize,
    /// A drawing has none, since its ink is high on any reading.
    pub(super) origin: Option<Origin>,
    /// The name of each value, if the pattern is a row under a header.
    pub(super) columns: Option<Arc<[String]>>,
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    /// The lines of a text from `first` on, with `width` values in each.
    Lines { first: usize, width: usize },
    /// A row of an array or a frame of an image, counted from 1.
    Row(usize),
}

/// What takes each pattern of a file as its values.
pub(super) type Sink<'a> = dyn FnMut(About, &[f64]) -> Result<()> + 'a;

impl About {
    /// The error for the value at this index of the pattern.
    pub(super) fn fault(&self, index: usize, value: impl Display, cause: &str) -> Error {
        match self.place {
            Place::Lines { first, width } => {
                let message = format!("{value} in column {} {cause}", index % width + 1);
                Error::at(&self.path, first + index / width, message)
            }
            Place::Row(row) => Error::new(
                &self.path,
                format!("{value} at row {row}, column {} {cause}", index + 1),
            ),
        }
    }

    pub(super) fn with_size(self, size: Size) -> Self {
        Self { size: Some(size), length: size.area(), ..self }
    }

    pub(super) fn is_coloured(&self) -> bool {
        self.size.is_some_and(|size| self.length > size.area())
    }

    fn shape(&self) -> String {
        describe(self.size, self.length)
    }

    fn fits(&self, size: Option<Size>, length: usize) -> bool {
        self.length == length && self.size.zip(size).is_none_or(|(own, wanted)| own == wanted)
    }
}

fn describe(size: Option<Size>, length: usize) -> String {
    size.map_or(format!("{length} values"), |size| format!("{size} pixels"))
}

/// The label of a pattern that has none of its own. `index` counts from 0.
pub(super) fn numbered(name: &str, index: usize, count: usize) -> String {
    if count == 1 { name.to_owned() } else { format!("{name}:{}", index + 1) }
}

/// Refuses patterns that are too long or too many, before they are read.
pub(super) fn check_size(path: &Path, count: usize, length: usize, reader: &Reader) -> Result<()> {
    check::at_most("neurons", length, MAX_NEURONS).in_file(path)?;
    let bytes = ITEM_BYTES.saturating_add(length as u64).saturating_mul(count as u64);
    reader.allow(path, &format!("reading {count} patterns"), bytes)
}

/// The form that patterns share, or an error that names the one that differs.
pub(super) fn common_form<T>(items: &[Item<T>], wanted: Option<Size>) -> Result<Form> {
    let mut all = items.iter().map(|item| &item.about);
    let is_coloured = all.clone().any(About::is_coloured);
    let form = |size, resize| {
        if is_coloured { Form::Colour { size, resize } } else { Form::Image { size, resize } }
    };
    if let Some(size) = wanted {
        let length = size.area() * form(size, true).channels();
        let Some(odd) = all.find(|about| !about.fits(Some(size), length)) else {
            return Ok(form(size, true));
        };
        let error = Error::new(&odd.path, format!("{} cannot be an image of {size}", odd.shape()));
        let has_one_more =
            odd.length == size.area() + 1 && matches!(odd.place, Place::Lines { .. });
        return Err(if has_one_more { error.with_remedy(Remedy::Labels(1)) } else { error });
    }
    let first = all.clone().find(|about| about.size.is_some()).unwrap_or(&items[0].about);
    let Some(odd) = all.find(|about| !about.fits(first.size, first.length)) else {
        return Ok(first.size.map_or(Form::Vector, |size| form(size, false)));
    };
    let (this, that) = if odd.path == first.path {
        (quote(&odd.label), quote(&first.label))
    } else {
        ("it".into(), first.path.display().to_string())
    };
    let message = format!("{this} has {}, but {that} has {}", odd.shape(), first.shape());
    let error = Error::new(&odd.path, message);
    Err(if odd.size.is_some() { error.with_remedy(Remedy::Resize) } else { error })
}

/// Requires the items to fit a model's layer.
pub(super) fn check_fit<T>(items: &[Item<T>], layer: &Layer<'_>) -> Result<()> {
    let size = layer.catalog().form.size();
    let mut all = items.iter().map(|item| &item.about);
    let Some(odd) = all.find(|about| !about.fits(size, layer.neurons())) else { return Ok(()) };
    let taken = describe(size, layer.neurons());
    let error =
        Error::new(&odd.path, format!("it has {}, but the model takes {taken}", odd.shape()));
    let are_images = odd.size.is_some() && size.is_some();
    Err(if are_images { error.with_remedy(Remedy::StoreResized) } else { error })
}
