//! Labelled patterns that are ready to be stored.

use hop_core::{Coding, Element, Patterns, check};
use ndarray::{Array2, ArrayView2};

use crate::catalog::{Catalog, Form};
use crate::error::{Error, Result};
use crate::numbers::{coding_of, is_bit};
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
    pub fn from_array<T: Element>(rows: ArrayView2<'_, T>) -> Result<Self> {
        let values = || rows.iter().map(|&value| value.to_number());
        check::that(
            !rows.is_empty(),
            "there must be at least one pattern, with at least one neuron",
        )?;
        check::finite("a pattern's entry", values())?;
        let labels = index_labels(rows.nrows());
        let coding = coding_of(values());
        let has_three_levels = coding == Coding::Bipolar && values().any(|value| value == 0.0);
        let collection = if values().all(is_bit) && !has_three_levels {
            let catalog = Catalog { labels, coding, ..Catalog::default() };
            Self::from_bits(Patterns::from_array(rows)?, catalog)?
        } else {
            let reals = rows.mapv(|value| value.to_number() as f32);
            Self::from_reals(reals, Catalog { labels, ..Catalog::default() })?
        };
        Ok(Self { is_numbered: true, ..collection })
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

    pub(crate) fn into_reals(self) -> Result<(Array2<f32>, Catalog)> {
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

/// The labels of things that have none: their indices, counted from 0.
pub(crate) fn index_labels(count: usize) -> Vec<String> {
    (0..count).map(|index| index.to_string()).collect()
}
