//! The sum of outer products `W = Σ x yᵀ`, held as its pairs.

use std::ops::Range;

use hop_core::{Coding, Network, PatternBank, Patterns, Signs, Spins};
use ndarray::{Array2, Zip, aview1};

use crate::Side;
use crate::passes::Layers;
use crate::weights::recoded;

/// Each layer's field is its patterns combined by the other layer's overlaps.
#[derive(Debug, Clone)]
pub(crate) struct HebbPairs {
    banks: [PatternBank; 2],
    layers: Layers,
    /// In binary coding, the sum of all weights.
    binary_offset: Option<f64>,
}

pub(crate) struct Overlaps {
    by_side: [Vec<i32>; 2],
    scratch: Vec<[f64; 64]>,
}

impl HebbPairs {
    pub(crate) fn new(x: &Patterns, y: &Patterns, coding: Coding) -> Self {
        let sum =
            |pattern: hop_core::State| 2.0 * pattern.count_ones() as f64 - pattern.len() as f64;
        let total = || x.iter().zip(y.iter()).map(|(x, y)| sum(x) * sum(y)).sum();
        Self {
            banks: [x, y].map(|patterns| PatternBank::new(patterns.clone())),
            layers: Layers { x: x.neurons(), y: y.neurons() },
            binary_offset: (coding == Coding::Binary).then(total),
        }
    }

    /// Each row is Y's patterns, combined by one X neuron's spins.
    pub(crate) fn weights(&self) -> Array2<f64> {
        let ([x, y], columns) = (&self.banks, self.layers.y);
        let mut weights = Array2::zeros((self.layers.x, columns));
        Zip::indexed(weights.rows_mut()).par_for_each(|neuron, mut row| {
            let (mut spins, mut sums) =
                (vec![0; x.patterns().count()], vec![[0.0; 64]; columns.div_ceil(64)]);
            x.shift_overlaps(&mut spins, neuron, 1);
            y.combine(&spins, 0..columns, &mut sums);
            row.assign(&aview1(&sums.as_flattened()[..columns]));
        });
        weights
    }

    fn overlaps(&self, spins: &Spins, side: Side) -> Vec<i32> {
        let patterns = self.banks[side as usize].patterns();
        if !spins.known().slice(self.layers.range(side)).any() {
            return vec![0; patterns.count()];
        }
        patterns.dots(&spins.slice(self.layers.range(side))).unwrap_or_default()
    }

    /// A neuron's side, and its index there.
    fn locate(&self, neuron: usize) -> (Side, usize) {
        let side = self.layers.side_of(neuron);
        (side, neuron - self.layers.range(side).start)
    }
}

impl Network for HebbPairs {
    type Cache = Overlaps;

    fn neurons(&self) -> usize {
        self.layers.x + self.layers.y
    }

    fn cache(&self, spins: &Spins) -> Overlaps {
        Overlaps {
            by_side: [Side::X, Side::Y].map(|side| self.overlaps(spins, side)),
            scratch: Vec::new(),
        }
    }

    fn field(&self, cache: &Overlaps, _: &Spins, neuron: usize) -> f64 {
        let (side, index) = self.locate(neuron);
        self.banks[side as usize].combine_one(&cache.by_side[side.other() as usize], index) as f64
    }

    fn shift(&self, cache: &mut Overlaps, spins: &Spins, neuron: usize, old: i8) {
        let (side, index) = self.locate(neuron);
        self.banks[side as usize].shift_overlaps(
            &mut cache.by_side[side as usize],
            index,
            spins.get(neuron) - old,
        );
    }

    fn energy(&self, cache: &Overlaps, _: &Spins) -> f64 {
        let [x, y] = &cache.by_side;
        let bipolar =
            -x.iter().zip(y).map(|(&x, &y)| i128::from(x) * i128::from(y)).sum::<i128>() as f64;
        recoded(bipolar, self.binary_offset)
    }

    fn survey(&self, cache: &mut Overlaps, _: &Spins, range: Range<usize>) -> Option<Signs> {
        let (side, start) = self.locate(range.start);
        if range.end > self.layers.range(side).end {
            return None;
        }
        let within = start..start + range.len();
        cache.scratch.resize(self.layers.x.max(self.layers.y).div_ceil(64), [0.0; 64]);
        self.banks[side as usize].combine(
            &cache.by_side[side.other() as usize],
            within.clone(),
            &mut cache.scratch,
        );
        Some(Signs::of(&cache.scratch.as_flattened()[within]))
    }

    fn rebuild_cost(&self) -> usize {
        self.neurons() / 300
    }

    fn rebuild(&self, cache: &mut Overlaps, spins: &Spins, changed: Range<usize>) {
        for side in [Side::X, Side::Y] {
            let layer = self.layers.range(side);
            if changed.start < layer.end && layer.start < changed.end {
                cache.by_side[side as usize] = self.overlaps(spins, side);
            }
        }
    }

    /// Weights are divided by the geometric mean of the layers, which puts the critical temperature at 1.
    fn thermal_gain(&self) -> f64 {
        2.0 / (self.layers.x as f64 * self.layers.y as f64).sqrt()
    }
}
