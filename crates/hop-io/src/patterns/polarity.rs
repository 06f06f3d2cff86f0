//! Settling whether the ink of an image stands for the high numbers of an array, or the low ones.

use hop_core::{Cue, Patterns};
use hop_memory::{Form, Layer, Origin};

use super::item::Item;
use super::levels::Bits;
use crate::error::{Error, InFile, Remedy, Result};
use crate::note::Part;
use crate::reader::{Polarity, Reader};

/// The most patterns from which the polarity is judged.
const SAMPLE: usize = 64;

/// How much more the better polarity must overlap with the stored patterns.
const MARGIN: f64 = 0.1;

/// What a layer's patterns were read from, if that is known.
pub(super) fn origin_of(layer: &Layer<'_>) -> Option<Origin> {
    let catalog = layer.catalog();
    if catalog.form == Form::Vector { Some(Origin::Numbers) } else { catalog.origin }
}

/// Inverts the items if the reader says so, or those from another kind of file than the stored
/// patterns if they then fit these better.
pub(super) fn settle(items: &mut [Item<Bits>], layer: &Layer<'_>, reader: &Reader) -> Result<()> {
    if let Some(polarity) = reader.polarity() {
        return items.iter_mut().try_for_each(|item| apply(polarity, item));
    }
    let (Some(origin), Some(stored)) = (origin_of(layer), layer.bits()) else { return Ok(()) };
    let is_foreign = |item: &&mut Item<Bits>| item.about.origin.is_some_and(|own| own != origin);
    let foreign: Vec<&mut Item<Bits>> = items.iter_mut().filter(is_foreign).collect();
    let Some(first) = foreign.first() else { return Ok(()) };
    let path = first.about.path.clone();
    let sample = foreign.iter().take(SAMPLE).map(|item| &item.data.cue);
    let Some(polarity) = better_polarity(sample, stored).in_file(&path)? else {
        let message =
            "between images and numbers, dark could stand for 1 or for 0, and both fit alike";
        return Err(Error::new(&path, message).settled_by(Remedy::Polarity));
    };
    let dark = if polarity == Polarity::Same { "high" } else { "low" };
    reader.note(
        &path,
        Part::Whole,
        format!("dark as the {dark} numbers, which fits the stored patterns"),
    );
    foreign.into_iter().try_for_each(|item| apply(polarity, item))
}

fn better_polarity<'a>(
    cues: impl ExactSizeIterator<Item = &'a Cue>,
    stored: &Patterns,
) -> hop_core::Result<Option<Polarity>> {
    let count = cues.len();
    let mut lead = 0.0;
    for cue in cues {
        let dots = stored.dots(cue.spins())?;
        let best_as_it_is = dots.iter().max().expect("a memory has patterns");
        let best_inverted = -dots.iter().min().expect("a memory has patterns");
        let known = cue.spins().known().count_ones().max(1);
        lead += f64::from(best_as_it_is - best_inverted) / (known * count) as f64;
    }
    let better = if lead > 0.0 { Polarity::Same } else { Polarity::Inverse };
    Ok((lead.abs() >= MARGIN).then_some(better))
}

fn apply(polarity: Polarity, item: &mut Item<Bits>) -> Result<()> {
    if polarity == Polarity::Inverse {
        let spins = item.data.cue.spins();
        let inverse = Cue::from(spins.known_low()).with_unknown(&spins.known().inverse());
        item.data.cue = inverse.in_file(&item.about.path)?;
    }
    Ok(())
}
