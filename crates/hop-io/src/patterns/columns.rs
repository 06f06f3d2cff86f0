//! Putting the named columns of tables in one order.

use hop_core::{Cue, State};
use hop_memory::column_places;

use super::item::Item;
use super::levels::Bits;
use crate::error::{InFile, Result};
use crate::note::Part;
use crate::reader::Reader;

/// The values of one pattern.
pub(super) trait Reorder {
    /// Takes the value for each neuron from these places.
    fn reorder(&mut self, places: &[usize]);
}

impl<T: Copy> Reorder for Vec<T> {
    fn reorder(&mut self, places: &[usize]) {
        *self = places.iter().map(|&place| self[place]).collect();
    }
}

impl Reorder for Bits {
    fn reorder(&mut self, places: &[usize]) {
        let spins = self.cue.spins();
        let high: State = places.iter().map(|&place| spins.state().get(place)).collect();
        let unknown: State = places.iter().map(|&place| !spins.known().get(place)).collect();
        self.cue = Cue::from(high).with_unknown(&unknown).expect("both have a bit for each place");
    }
}

/// Puts each table in the order of the first that names its columns, and returns those names.
pub(super) fn align_with_first<T: Reorder>(
    items: &mut [Item<T>],
    reader: &Reader,
) -> Result<Option<Vec<String>>> {
    let names = items.iter().find_map(|item| item.about.columns.as_deref().map(Vec::from));
    align(items, names.as_deref(), reader)?;
    Ok(names)
}

/// Puts each table that has these names of columns in their order.
pub(super) fn align<T: Reorder>(
    items: &mut [Item<T>],
    names: Option<&[String]>,
    reader: &Reader,
) -> Result<()> {
    let Some(names) = names else { return Ok(()) };
    for table in items.chunk_by_mut(|a, b| a.about.path == b.about.path) {
        let about = &table[0].about;
        let Some(own) = &about.columns else { continue };
        if let Some(places) = column_places(names, own).in_file(&about.path)? {
            reader.note(&about.path, Part::Whole, "columns matched by name");
            table.iter_mut().for_each(|item| item.data.reorder(&places));
        }
    }
    Ok(())
}
