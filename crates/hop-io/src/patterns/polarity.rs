//! Giving the bits of files the polarity of the stored patterns.

use hop_memory::{Layer, Polarity};

use super::item::Item;
use super::levels::Bits;
use crate::error::{Error, Remedy, Result};
use crate::note::Part;
use crate::reader::Reader;

/// Inverts the items if the reader says so, or those from another kind of file than the stored
/// patterns if they then fit these better.
pub(super) fn settle(items: &mut [Item<Bits>], layer: &Layer<'_>, reader: &Reader) -> Result<()> {
    if let Some(polarity) = reader.polarity() {
        items.iter_mut().for_each(|item| polarity.apply(&mut item.data.cue));
        return Ok(());
    }
    let is_foreign = |item: &&mut Item<Bits>| layer.catalog().is_foreign(item.about.origin);
    let foreign: Vec<&mut Item<Bits>> = items.iter_mut().filter(is_foreign).collect();
    let (Some(first), Some(stored)) = (foreign.first(), layer.bits()) else { return Ok(()) };
    let path = &first.about.path;
    let cues = foreign.iter().map(|item| item.data.cue.clone());
    let polarity = Polarity::fitting(cues, stored)
        .map_err(|doubt| Error::new(path, doubt).settled_by(Remedy::Polarity))?;
    reader.note(path, Part::Whole, polarity.note());
    foreign.into_iter().for_each(|item| polarity.apply(&mut item.data.cue));
    Ok(())
}
