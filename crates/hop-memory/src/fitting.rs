//! Fitting a caller's arrays to stored patterns, by the rules that hold for files.

use hop_core::{Cue, Element, Patterns};
use ndarray::ArrayView2;

use crate::catalog::Origin;
use crate::caveat::Caveat;
use crate::collection::Collection;
use crate::error::{Circumstance, Result};
use crate::layer::Layer;
use crate::polarity::Polarity;
use crate::recall::Cues;

/// Cues or new patterns, as a layer takes them.
#[derive(Debug, Clone)]
pub struct Fitted<T> {
    /// The cues or the patterns.
    pub contents: T,
    /// How their numbers were understood, if there was another way.
    pub note: Option<String>,
}

impl Layer<'_> {
    /// [`Cues::for_layer`] in this polarity. With none, cues from another kind of source than the
    /// stored patterns take the polarity that fits.
    ///
    /// # Errors
    /// As for [`Catalog::check_scale`](crate::Catalog::check_scale) and [`Polarity::fitting`], and
    /// if real values are given a polarity.
    pub fn fit_cues<T: Element + Sync>(
        &self,
        rows: ArrayView2<'_, T>,
        origin: Option<Origin>,
        polarity: Option<Polarity>,
    ) -> Result<Fitted<Cues>> {
        self.check_scales("cue", rows)?;
        let mut contents = Cues::for_layer(rows, self);
        let Cues::Bits(bits) = &mut contents else {
            Circumstance::RealCues.refuse_named(&[("polarity", polarity.is_some())])?;
            return Ok(Fitted { contents, note: None });
        };
        let mut note = self.settle(&mut bits.cues, origin, polarity)?;
        if note.is_none() && self.takes_zero_as_low(rows.iter().map(|value| value.to_number())) {
            note = Some(Caveat::ZeroAsLow.to_string());
        }
        Ok(Fitted { contents, note })
    }

    /// Gives patterns that are to be appended their polarity, as [`Layer::fit_cues`] does.
    ///
    /// # Errors
    /// As for [`Polarity::fitting`], and if real values are given a polarity.
    pub fn fit_patterns(
        &self,
        more: Collection,
        polarity: Option<Polarity>,
    ) -> Result<Fitted<Collection>> {
        let Some(patterns) = more.bits().filter(|_| !self.is_real()) else {
            Circumstance::Softmax.refuse_named(&[("polarity", polarity.is_some())])?;
            return Ok(Fitted { contents: more, note: None });
        };
        let mut cues: Vec<Cue> = patterns.iter().map(Cue::from).collect();
        let note = self.settle(&mut cues, more.catalog().source(), polarity)?;
        let patterns = Patterns::new(cues.iter().map(|cue| cue.spins().state().clone()))?;
        Ok(Fitted { contents: more.with_bits(patterns), note })
    }

    /// [`Catalog::check_scale`](crate::Catalog::check_scale) for each row of an array.
    ///
    /// # Errors
    /// As for that.
    pub fn check_scales<T: Element>(
        &self,
        role: &'static str,
        rows: ArrayView2<'_, T>,
    ) -> Result<()> {
        if self.catalog().threshold.is_none() {
            return Ok(());
        }
        for (index, row) in rows.outer_iter().enumerate() {
            let values = row.iter().map(|value| value.to_number());
            self.catalog().check_scale(role, &format!("#{index}"), values)?;
        }
        Ok(())
    }

    /// Applies the polarity, and gives a note if it had to be found.
    fn settle(
        &self,
        cues: &mut [Cue],
        origin: Option<Origin>,
        polarity: Option<Polarity>,
    ) -> Result<Option<String>> {
        let found = match self.bits() {
            Some(stored) if polarity.is_none() && self.catalog().is_foreign(origin) => {
                Some(Polarity::fitting(cues.iter().cloned(), stored)?)
            }
            _ => None,
        };
        if let Some(polarity) = polarity.or(found) {
            cues.iter_mut().for_each(|cue| polarity.apply(cue));
        }
        Ok(found.map(|polarity| polarity.note().into()))
    }
}
