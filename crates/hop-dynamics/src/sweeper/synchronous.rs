//! Sweeps in which all neurons of a layer follow the same old state.

use std::cmp::Ordering;
use std::ops::Range;

use hop_core::{Estimates, Network, Sides, Signs, State};
use rayon::prelude::*;

use super::Sweeper;

/// The fewest neurons in a task of a synchronous update. Smaller tasks cost more than they save.
const NEURONS_PER_TASK: usize = 4096;

impl<N: Network> Sweeper<'_, N> {
    pub(super) fn sweep_synchronously(&mut self, layer: Range<usize>) {
        let signs = if self.is_thermal() {
            let snapshot = self.network.snapshot(&mut self.cache, &self.spins);
            if snapshot.is_none() {
                self.prepare_fields(layer.clone());
            }
            self.thermal_signs(layer.clone(), snapshot.as_ref().or(self.estimates_of(&layer)))
        } else {
            let survey = self.network.survey(&mut self.cache, &self.spins, layer.clone());
            survey.unwrap_or_else(|| self.field_signs(layer.clone()))
        };
        let changes = self.changes(layer.clone(), signs);
        self.apply(layer, &changes);
    }

    fn thermal_signs(&self, layer: Range<usize>, estimates: Option<&Estimates>) -> Signs {
        let going_high = |word: usize| {
            let start = layer.start + 64 * word;
            let sides = estimates.map_or(Sides { above: 0, below: 0 }, |estimates| {
                estimates.sides(start, estimates.error(), Some(self.heat.window(start)))
            });
            let mut high = sides.above;
            let in_layer = u64::MAX >> (64 - (layer.end - start).min(64));
            let mut in_doubt = in_layer & !(sides.above | sides.below);
            while in_doubt != 0 {
                let offset = in_doubt.trailing_zeros();
                high |= u64::from(self.thermal_sign(start + offset as usize).is_gt()) << offset;
                in_doubt &= in_doubt - 1;
            }
            high
        };
        let words =
            (0..layer.len().div_ceil(64)).into_par_iter().with_min_len(NEURONS_PER_TASK / 64);
        let above = State::from_words(words.map(going_high).collect(), layer.len());
        Signs { below: above.inverse(), above }
    }

    fn field_signs(&self, range: Range<usize>) -> Signs {
        let signs: Vec<Ordering> = range
            .into_par_iter()
            .with_min_len(NEURONS_PER_TASK)
            .map(|neuron| self.network.sign(&self.cache, &self.spins, neuron))
            .collect();
        Signs::from_orderings(&signs)
    }
}
