//! The sum of outer products `W = Σ x yᵀ`, held as its pairs.

use std::ops::Range;

use hop_core::{Coding, Network, PatternBank, Patterns, Signs, Spins, State};
use ndarray::{Array2, Zip, aview1};

use crate::energy::EnergyScale;
use crate::side::{Layers, Side};

/// The neurons in one block of a [`PatternBank`]'s sums: one for each bit of a word.
const BLOCK: usize = 64;

/// Counting a layer's overlaps anew costs about one flip for each this many neurons, as measured.
const NEURONS_PER_FLIP: usize = 300;

/// A layer's fields are its patterns, each weighted by the other layer's overlap with its partner.
#[derive(Debug, Clone)]
pub(crate) struct HebbPairs {
    x: PatternBank,
    y: PatternBank,
    layers: Layers,
    scale: EnergyScale,
}

/// The overlap of each layer with each of its patterns.
pub(crate) struct Overlaps {
    x: Vec<i32>,
    y: Vec<i32>,
    /// Room for the fields of a survey.
    fields: Vec<[f64; BLOCK]>,
}

impl HebbPairs {
    pub(crate) fn new(x: &Patterns, y: &Patterns, coding: Coding) -> Self {
        let sum_of_weights =
            || x.iter().zip(y.iter()).map(|(x, y)| sum_of_spins(&x) * sum_of_spins(&y)).sum();
        Self {
            x: PatternBank::new(x.clone()),
            y: PatternBank::new(y.clone()),
            layers: Layers { x: x.neurons(), y: y.neurons() },
            scale: EnergyScale::new(coding, sum_of_weights),
        }
    }

    /// The row of an X neuron is the sum of Y's patterns, each signed by that neuron in its partner.
    pub(crate) fn weights(&self) -> Array2<f64> {
        let columns = self.layers.y;
        let mut weights = Array2::zeros((self.layers.x, columns));
        Zip::indexed(weights.rows_mut()).par_for_each(|neuron, mut row| {
            let mut signs = vec![0; self.x.patterns().count()];
            self.x.shift_overlaps(&mut signs, neuron, 1);
            let mut sums = vec![[0.0; BLOCK]; columns.div_ceil(BLOCK)];
            self.y.combine(&signs, 0..columns, &mut sums);
            row.assign(&aview1(&sums.as_flattened()[..columns]));
        });
        weights
    }

    fn bank(&self, side: Side) -> &PatternBank {
        side.pick(&self.x, &self.y)
    }

    fn overlaps(&self, spins: &Spins, side: Side) -> Vec<i32> {
        let patterns = self.bank(side).patterns();
        let layer = spins.slice(self.layers.range(side));
        // Every run starts with one layer unknown, and its overlaps need no counting.
        if !layer.known().any() {
            return vec![0; patterns.count()];
        }
        patterns.dots(&layer).expect("a layer is as long as its patterns")
    }

    /// A neuron's side, and its index there.
    fn locate(&self, neuron: usize) -> (Side, usize) {
        let side = self.layers.side_of(neuron);
        (side, neuron - self.layers.range(side).start)
    }
}

fn sum_of_spins(pattern: &State) -> f64 {
    2.0 * pattern.count_ones() as f64 - pattern.len() as f64
}

impl Network for HebbPairs {
    type Cache = Overlaps;

    fn neurons(&self) -> usize {
        self.layers.x + self.layers.y
    }

    fn cache(&self, spins: &Spins) -> Overlaps {
        Overlaps {
            x: self.overlaps(spins, Side::X),
            y: self.overlaps(spins, Side::Y),
            fields: Vec::new(),
        }
    }

    fn field(&self, cache: &Overlaps, _: &Spins, neuron: usize) -> f64 {
        let (side, index) = self.locate(neuron);
        let other_overlaps = side.other().pick(&cache.x, &cache.y);
        self.bank(side).combine_one(other_overlaps, index) as f64
    }

    fn shift(&self, cache: &mut Overlaps, spins: &Spins, neuron: usize, old: i8) {
        let (side, index) = self.locate(neuron);
        let overlaps = side.pick(&mut cache.x, &mut cache.y);
        self.bank(side).shift_overlaps(overlaps, index, spins.get(neuron) - old);
    }

    fn energy(&self, cache: &Overlaps, _: &Spins) -> f64 {
        let products = cache.x.iter().zip(&cache.y).map(|(&x, &y)| i128::from(x) * i128::from(y));
        let bipolar = -products.sum::<i128>();
        self.scale.energy(bipolar as f64)
    }

    fn survey(&self, cache: &mut Overlaps, _: &Spins, range: Range<usize>) -> Option<Signs> {
        let (side, start) = self.locate(range.start);
        let spans_both_layers = range.end > self.layers.range(side).end;
        if spans_both_layers {
            return None;
        }
        let within_layer = start..start + range.len();
        let longer_layer = self.layers.x.max(self.layers.y);
        cache.fields.resize(longer_layer.div_ceil(BLOCK), [0.0; BLOCK]);
        let other_overlaps = side.other().pick(&cache.x, &cache.y);
        self.bank(side).combine(other_overlaps, within_layer.clone(), &mut cache.fields);
        Some(Signs::of(&cache.fields.as_flattened()[within_layer]))
    }

    fn rebuild_cost(&self) -> usize {
        self.neurons() / NEURONS_PER_FLIP
    }

    fn rebuild(&self, cache: &mut Overlaps, spins: &Spins, changed: Range<usize>) {
        if changed.start < self.layers.x {
            cache.x = self.overlaps(spins, Side::X);
        }
        if changed.end > self.layers.x {
            cache.y = self.overlaps(spins, Side::Y);
        }
    }

    /// Weights are divided by the geometric mean of the layers, which puts the critical temperature at 1.
    fn thermal_gain(&self) -> f64 {
        2.0 / (self.layers.x as f64 * self.layers.y as f64).sqrt()
    }
}
