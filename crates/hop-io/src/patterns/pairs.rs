//! The two sides of a BAM's pairs.

use std::path::{Path, PathBuf};

use hop_memory::{Collection, Pairing, Side};

use super::layers::read_collection;
use super::options::Options;
use crate::error::{Error, Result};
use crate::paths::{files, is_image, stem};

/// The patterns of both sides, and how they pair up.
#[derive(Debug, Clone)]
pub struct Pairs {
    /// The first pattern of each pair.
    pub x: Collection,
    /// The second pattern of each pair.
    pub y: Collection,
    /// Two folders pair by the stems of their files, and anything else by position.
    pub pairing: Pairing,
}

/// Reads a file or folder for each side. The sides in `words` are lists of words.
///
/// The size in `options` belongs to the sides that are image files, or else to the first that is not words.
///
/// # Errors
/// As for [`read_collection`], and if a side of words holds images.
pub fn read_pairs(x: &Path, y: &Path, words: &[Side], options: &Options) -> Result<Pairs> {
    let x_files = files(&[x.into()])?;
    let y_files = files(&[y.into()])?;
    let has_images = |side: Side| side.pick(&x_files, &y_files).iter().any(|path| is_image(path));
    let read = |side: Side| {
        let path = side.pick(x, y);
        if words.contains(&side) && has_images(side) {
            return Err(Error::new(path, format!("the {side} side holds images, and not words")));
        }
        let is_first = side == Side::X || words.contains(&Side::X);
        let takes_size = has_images(side) || (is_first && !has_images(side.other()));
        let size = options.size.filter(|_| takes_size);
        let options = Options { words: words.contains(&side), size, ..options.clone() };
        read_collection(side.pick(&x_files, &y_files), &options, false)
    };
    let (x_side, y_side) = rayon::join(|| read(Side::X), || read(Side::Y));
    let mut pairs = Pairs { x: x_side?, y: y_side?, pairing: Pairing::ByPosition };
    if x.is_dir() && y.is_dir() {
        pairs.pairing =
            Pairing::ByName { x: names(&x_files, &pairs.x), y: names(&y_files, &pairs.y) };
    }
    Ok(pairs)
}

/// The stem of each pattern's file, or the labels if some file holds several patterns.
fn names(files: &[PathBuf], patterns: &Collection) -> Vec<String> {
    if files.len() != patterns.count() {
        return patterns.catalog().labels.clone();
    }
    files.iter().map(|file| stem(file)).collect()
}
