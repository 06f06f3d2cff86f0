//! Growing the tour of a coarse level into a tour of the next, which lists the same cities first.

use rayon::prelude::*;

use super::level::Level;
use super::nearest::Direction;

/// Where the cities that a finer level adds will go.
pub(super) struct Growth {
    /// For each added city, the nearest city of the coarse level.
    nearest_coarse: Vec<u32>,
}

impl Growth {
    pub(super) fn between(coarse: &Level<'_>, fine: &Level<'_>) -> Self {
        let index = coarse.nearest();
        let added = (coarse.len() as u32..fine.len() as u32).into_par_iter();
        let nearest = |city| index.to(fine.member(city), 1, Direction::Inward)[0];
        Self { nearest_coarse: added.map(nearest).collect() }
    }

    /// A tour of the fine level, with each added city beside its nearest coarse one.
    pub(super) fn grow(&self, coarse_tour: &[u32], fine: &Level<'_>) -> Vec<u32> {
        let count = coarse_tour.len();
        let mut added_beside = vec![Vec::new(); count];
        for (added, &nearest) in (count as u32..).zip(&self.nearest_coarse) {
            added_beside[nearest as usize].push(added);
        }
        // Each group is sorted by how far along it lies, from the coarse city before to the one after.
        let group_at = |place: usize| {
            let before = coarse_tour[(place + count - 1) % count];
            let centre = coarse_tour[place];
            let after = coarse_tour[(place + 1) % count];
            let along = |city: u32| fine.estimate(before, city) - fine.estimate(city, after);
            let mut group = [added_beside[centre as usize].as_slice(), &[centre]].concat();
            group.sort_by(|&a, &b| along(a).total_cmp(&along(b)));
            group
        };
        (0..count).into_par_iter().flat_map_iter(group_at).collect()
    }
}
