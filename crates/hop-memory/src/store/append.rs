//! Adding patterns to a model.

use hop_core::{Observer, Patterns, Rule, Separation, SoftmaxMemory, check};
use ndarray::{Axis, concatenate};

use super::report::Stored;
use super::settings::StoreSettings;
use crate::catalog::{Catalog, Form};
use crate::collection::Collection;
use crate::error::{Error, Result};
use crate::model::Model;
use crate::shades::Shades;
use crate::storage::Storage;

impl Model {
    /// A model of these patterns and more, just as if all had been stored at once.
    ///
    /// It keeps the model's rule unless the settings name one. A rule, a β or a θ that was chosen
    /// automatically is chosen again, and alterations are made anew.
    ///
    /// ```
    /// use hop_memory::{Collection, Model, StoreSettings, unobserved};
    ///
    /// let settings = StoreSettings::default();
    /// let model = Model::store(Collection::from_words(["cat"])?, &settings, &unobserved)?.model;
    /// let grown = model.append(Collection::from_words(["horse"])?, &settings, &unobserved)?;
    /// assert_eq!(grown.model.labels(), ["cat", "horse"]);
    /// # Ok::<(), hop_memory::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Scale`] for images on another scale than the stored ones. Also if the new patterns
    /// have another size or form, and as for [`Model::rule_for_append`] and [`Model::store`].
    pub fn append(
        &self,
        more: impl Into<Collection>,
        settings: &StoreSettings,
        observer: Observer<'_>,
    ) -> Result<Stored> {
        let settings = self.settings_for_append(settings)?;
        let more = more.into().numbered_from(self.layer(None)?.count());
        let all = match self {
            Self::Memory(memory, catalog) => join_bits(memory.patterns(), catalog, more)?,
            Self::Softmax(memory, catalog) => join_reals(memory, catalog, more)?,
            Self::Network(_) | Self::Bam(..) => return Err(Error::CannotAppend),
        };
        Self::store(all, &settings, observer)
    }

    /// About how many bytes [`Model::append`] takes.
    ///
    /// # Errors
    /// As for [`Model::rule_for_append`].
    pub fn bytes_to_append(&self, more: &Collection, settings: &StoreSettings) -> Result<u64> {
        let layer = self.layer(None)?;
        // A longer word makes every pattern longer.
        let neurons = layer.neurons().max(more.neurons());
        Ok(self.settings_for_append(settings)?.bytes_needed(layer.count() + more.count(), neurons))
    }

    /// The settings that [`Model::append`] would use: these, with the model's own for the rest.
    ///
    /// # Errors
    /// As for [`Model::rule_for_append`].
    pub fn settings_for_append(&self, settings: &StoreSettings) -> Result<StoreSettings> {
        let mut all = StoreSettings { rule: Some(self.rule_for_append(settings)?), ..*settings };
        match self {
            Self::Memory(memory, _) => {
                all.sequence |= memory.is_sequence();
                if all.alterations == Default::default() {
                    all.alterations = memory.alterations();
                }
            }
            Self::Softmax(memory, _) => {
                all.similarity = all.similarity.or(Some(memory.similarity()));
                all.separation = all.separation.or(Some(memory.separation()));
            }
            Self::Network(_) | Self::Bam(..) => {}
        }
        Ok(all)
    }

    /// The rule that [`Model::append`] would use.
    ///
    /// # Errors
    /// [`Error::CannotAppend`] for a BAM or a network given by hand, or if the settings would turn
    /// a memory of bits into one of real values, or the reverse.
    pub fn rule_for_append(&self, settings: &StoreSettings) -> Result<Storage> {
        match (self, settings.rule) {
            (Self::Memory(memory, catalog), None) if catalog.automatic => Ok(match memory.rule() {
                Rule::Covariance { .. } => Rule::Covariance { theta: None }.into(),
                _ => Storage::Auto,
            }),
            (Self::Memory(memory, _), None) => Ok(Storage::Rule(memory.rule())),
            (Self::Memory(..), Some(rule @ (Storage::Auto | Storage::Rule(_)))) => Ok(rule),
            (Self::Softmax(..), Some(rule @ Storage::Softmax { beta: Some(_) })) => Ok(rule),
            (Self::Softmax(memory, catalog), None | Some(Storage::Softmax { beta: None })) => {
                let keeps_beta = !catalog.automatic && settings.separation != Some(Separation::Max);
                Ok(Storage::Softmax { beta: keeps_beta.then(|| memory.beta()) })
            }
            _ => Err(Error::CannotAppend),
        }
    }
}

fn join_bits(old: &Patterns, old_catalog: &Catalog, more: Collection) -> Result<Collection> {
    let catalog = join_catalogs(old_catalog, more.catalog())?;
    if catalog.form == Form::Words {
        // A longer word makes every pattern longer.
        return Collection::from_words(catalog.labels);
    }
    let (new, _) = more.into_bits()?;
    check::size("neurons in a new pattern", old.neurons(), new.neurons())?;
    Collection::from_bits(Patterns::new(old.iter().chain(new.iter()))?, catalog)
}

fn join_reals(old: &SoftmaxMemory, old_catalog: &Catalog, more: Collection) -> Result<Collection> {
    let catalog = join_catalogs(old_catalog, more.catalog())?;
    let (new, new_catalog) = more.into_reals()?;
    check::size("entries in a new pattern", old.patterns().ncols(), new.ncols())?;
    if catalog.form.size().is_some() {
        for (label, pixels) in new_catalog.labels.iter().zip(new.rows()) {
            Shades::of(old).check("pattern", label, pixels.iter().copied().map(f64::from))?;
        }
    }
    let all = concatenate(Axis(0), &[old.patterns(), new.view()]).expect("the widths agree");
    Collection::from_reals(all, catalog)
}

/// The old catalog, with the new labels after its own. Plain values can be the pixels of an image.
fn join_catalogs(old: &Catalog, new: &Catalog) -> Result<Catalog> {
    let forms_agree = match (old.form.size(), new.form.size()) {
        (Some(old), Some(new)) => old == new,
        _ => (old.form == Form::Words) == (new.form == Form::Words),
    };
    check::that(forms_agree, "the new patterns must have the form and size of the stored ones")?;
    let mut catalog = old.clone();
    catalog.labels.extend_from_slice(&new.labels);
    Ok(catalog)
}
