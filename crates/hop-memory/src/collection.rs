//! Labelled patterns that are ready to be stored.

use hop_core::{Element, Patterns, check};
use ndarray::{Array2, ArrayView2};

use crate::arrays::BitRows;
use crate::catalog::{Catalog, Form};
use crate::columns::are_column_names;
use crate::error::{Error, Result};
use crate::shades::Shades;
use crate::words;

/// Patterns of bits or of real values, with their [`Catalog`].
#[derive(Debug, Clone)]
pub struct Collection {
    values: Values,
    catalog: Catalog,
    /// Whether the labels are only indices, which go on from a model's own when appending.
    is_numbered: bool,
}

#[derive(Debug, Clone)]
enum Values {
    Bits(Patterns),
    Reals(Array2<f32>),
}

impl Collection {
    /// Takes one pattern from each row, labelled with its index.
    ///
    /// Values that are all 0 and 1, or all -1 and 1, are bits. Any others are real values, which
    /// only softmax memory stores.
    ///
    /// # Errors
    /// If the array is empty, or a value is not finite.
    pub fn from_array<T: Element + Sync>(rows: ArrayView2<'_, T>) -> Result<Self> {
        check_not_empty(rows)?;
        match BitRows::of_bits(rows) {
            Some(bits) if !bits.has_missing() && !bits.has_three_levels() => Self::of_rows(bits),
            _ => {
                check_finite(rows)?;
                let reals = rows.mapv(|value| value.to_number() as f32);
                let catalog = Catalog { labels: index_labels(rows.nrows()), ..Catalog::default() };
                Ok(Self { is_numbered: true, ..Self::from_reals(reals, catalog)? })
            }
        }
    }

    /// As [`Collection::from_array`], but values above the threshold are high, and the others low.
    ///
    /// # Errors
    /// If the array is empty, or the threshold or a value is not finite.
    pub fn from_array_above<T: Element + Sync>(
        rows: ArrayView2<'_, T>,
        threshold: f64,
    ) -> Result<Self> {
        check_not_empty(rows)?;
        check_finite(rows)?;
        check::finite("the threshold", [threshold])?;
        let mut collection = Self::of_rows(BitRows::above(rows, threshold))?;
        collection.catalog.threshold = Some(threshold);
        let values = rows.iter().map(|value| value.to_number());
        collection.catalog.shades = Some(Shades::UNIT.widened(values));
        Ok(collection)
    }

    fn of_rows(bits: BitRows) -> Result<Self> {
        let coding = bits.coding();
        let mut collection = Self::from(Patterns::new(bits.into_states())?);
        collection.catalog.coding = coding;
        Ok(collection)
    }

    /// Patterns of bits.
    ///
    /// # Errors
    /// If the catalog's labels or image size do not fit the patterns.
    pub fn from_bits(patterns: Patterns, catalog: Catalog) -> Result<Self> {
        catalog.check(patterns.count(), patterns.neurons())?;
        Ok(Self { values: Values::Bits(patterns), catalog, is_numbered: false })
    }

    /// Patterns of real values, one in each row.
    ///
    /// # Errors
    /// If the catalog's labels or image size do not fit the patterns.
    pub fn from_reals(rows: Array2<f32>, catalog: Catalog) -> Result<Self> {
        catalog.check(rows.nrows(), rows.ncols())?;
        Ok(Self { values: Values::Reals(rows), catalog, is_numbered: false })
    }

    /// Words, as [`words::patterns`] encodes them.
    ///
    /// # Errors
    /// As for [`words::patterns`].
    pub fn from_words(words: impl IntoIterator<Item = impl Into<String>>) -> Result<Self> {
        let (patterns, catalog) = words::patterns(words.into_iter().map(Into::into).collect())?;
        Self::from_bits(patterns, catalog)
    }

    /// Gives the patterns other labels.
    ///
    /// # Errors
    /// If there is not one label for each pattern, or they are words, which are their own labels.
    pub fn with_labels(
        mut self,
        labels: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Self> {
        check::that(self.catalog.form != Form::Words, "words are their own labels")?;
        let labels: Vec<String> = labels.into_iter().map(Into::into).collect();
        check::size("labels", self.count(), labels.len())?;
        self.catalog.labels = labels;
        self.is_numbered = false;
        Ok(self)
    }

    /// Says that each pattern is an array of this shape. With two axes it is an image, and with
    /// a third of 3 real values it is one in colour.
    ///
    /// # Errors
    /// If the shape does not have a place for each neuron.
    pub fn with_shape(mut self, shape: &[usize]) -> Result<Self> {
        self.catalog.set_shape(shape, self.bits().is_none());
        self.catalog.check(self.count(), self.neurons())?;
        Ok(self)
    }

    /// Records the headings of the table that the patterns are the rows of, if those are names.
    ///
    /// # Errors
    /// If there is not one name for each neuron.
    pub fn with_columns(mut self, headings: Vec<String>) -> Result<Self> {
        self.catalog.columns = are_column_names(&headings).then_some(headings);
        self.catalog.check(self.count(), self.neurons())?;
        Ok(self)
    }

    /// Replaces the patterns by as many others of their length.
    pub(crate) fn with_bits(self, patterns: Patterns) -> Self {
        Self { values: Values::Bits(patterns), ..self }
    }

    /// Replaces the labels, and all that is known of where the patterns came from.
    ///
    /// # Errors
    /// If the catalog's labels or image size do not fit the patterns.
    pub fn with_catalog(self, catalog: Catalog) -> Result<Self> {
        catalog.check(self.count(), self.neurons())?;
        Ok(Self { catalog, is_numbered: false, ..self })
    }

    /// The patterns, if they are bits.
    pub fn bits(&self) -> Option<&Patterns> {
        match &self.values {
            Values::Bits(patterns) => Some(patterns),
            Values::Reals(_) => None,
        }
    }

    /// The number of patterns.
    pub fn count(&self) -> usize {
        self.catalog.labels.len()
    }

    /// The number of neurons in a pattern.
    pub fn neurons(&self) -> usize {
        match &self.values {
            Values::Bits(patterns) => patterns.neurons(),
            Values::Reals(rows) => rows.ncols(),
        }
    }

    /// The labels, and what the neurons stand for.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// Counts the indices from `first`, if the patterns have no other labels.
    pub(crate) fn numbered_from(mut self, first: usize) -> Self {
        if self.is_numbered {
            let indices = first..first + self.count();
            self.catalog.labels = indices.map(|index| index.to_string()).collect();
        }
        self
    }

    pub(crate) fn into_bits(self) -> Result<(Patterns, Catalog)> {
        match self.values {
            Values::Bits(patterns) => Ok((patterns, self.catalog)),
            Values::Reals(_) => Err(Error::NotBits),
        }
    }

    /// The patterns as numbers, one in each row, and their catalog.
    ///
    /// # Errors
    /// If they are words.
    pub fn into_reals(self) -> Result<(Array2<f32>, Catalog)> {
        check::that(self.catalog.form != Form::Words, "softmax memory does not store words")?;
        let rows = match self.values {
            Values::Bits(patterns) => patterns.to_array(self.catalog.coding),
            Values::Reals(rows) => rows,
        };
        Ok((rows, self.catalog))
    }
}

/// Each pattern is labelled with its index.
impl From<Patterns> for Collection {
    fn from(patterns: Patterns) -> Self {
        let catalog = Catalog { labels: index_labels(patterns.count()), ..Catalog::default() };
        Self { values: Values::Bits(patterns), catalog, is_numbered: true }
    }
}

fn check_not_empty<T>(rows: ArrayView2<'_, T>) -> hop_core::Result<()> {
    check::that(!rows.is_empty(), "there must be at least one pattern, with at least one neuron")
}

fn check_finite<T: Element>(rows: ArrayView2<'_, T>) -> hop_core::Result<()> {
    check::finite("a pattern's entry", rows.iter().map(|value| value.to_number()))
}

/// The labels of patterns that have none: their indices, counted from 0.
fn index_labels(count: usize) -> Vec<String> {
    (0..count).map(|index| index.to_string()).collect()
}
