//! Parallel work that costs nothing extra for a single cue.

use rayon::prelude::*;

/// Converts some items in parallel. Even for one, rayon takes a share of a tiny recall's time.
pub(crate) fn map_each<T: Send, U: Send>(
    items: Vec<T>,
    convert: impl Fn(T) -> U + Send + Sync,
) -> Vec<U> {
    if items.len() == 1 {
        items.into_iter().map(convert).collect()
    } else {
        items.into_par_iter().map(convert).collect()
    }
}
