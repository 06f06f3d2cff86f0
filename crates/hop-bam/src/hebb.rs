//! The sum of outer products `W = Σ x yᵀ`, held as its pairs.

use std::ops::Range;

use hop_core::{Coding, Estimates, Network, PatternBank, Patterns, Spins, State};
use ndarray::Array2;

use crate::energy::EnergyScale;
use crate::side::{Layers, Side};

/// Counting a layer's overlaps anew costs about one flip for each this many neurons, as measured.
const NEURONS_PER_FLIP: usize = 100;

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
    x_fields: Estimates,
    y_fields: Estimates,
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

    /// The matrix, with a row for each X neuron.
    pub(crate) fn weights(&self) -> Array2<f64> {
        self.x.outer_products(&self.y)
    }

    /// The weights into a neuron from all neurons of both layers.
    pub(crate) fn weights_into(&self, neuron: usize) -> Vec<i32> {
        let (side, index) = self.locate(neuron);
        let from_other_layer = self.bank(side.other()).weights_to(self.bank(side), index);
        let mut weights = vec![0; self.neurons()];
        weights[self.layers.range(side.other())].copy_from_slice(&from_other_layer);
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
            x_fields: Estimates::default(),
            y_fields: Estimates::default(),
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
        let change = spins.get(neuron) - old;
        self.bank(side).shift_overlaps(overlaps, index, change);
        let largest_weight = overlaps.len() as f32;
        let other_fields = side.other().pick(&mut cache.x_fields, &mut cache.y_fields);
        other_fields.widen(largest_weight * f32::from(change.abs()));
    }

    fn energy(&self, cache: &Overlaps, _: &Spins) -> f64 {
        let products = cache.x.iter().zip(&cache.y).map(|(&x, &y)| i128::from(x) * i128::from(y));
        let bipolar = -products.sum::<i128>();
        self.scale.energy(bipolar as f64)
    }

    fn estimate(&self, cache: &mut Overlaps, _: &Spins, range: Range<usize>) {
        let side = self.layers.side_of(range.start);
        let layer = self.layers.range(side);
        let fields = side.pick(&mut cache.x_fields, &mut cache.y_fields);
        if fields.error() > 0.0 || !fields.covers(&layer) {
            let other_overlaps = side.other().pick(&cache.x, &cache.y);
            self.bank(side).combine(other_overlaps, 0..layer.len(), fields);
            fields.move_to_layer(layer.start);
        }
    }

    fn estimates<'a>(&self, cache: &'a Overlaps, neuron: usize) -> Option<&'a Estimates> {
        Some(self.layers.side_of(neuron).pick(&cache.x_fields, &cache.y_fields))
    }

    fn rebuild_cost(&self) -> usize {
        self.neurons() / NEURONS_PER_FLIP
    }

    fn rebuild(&self, cache: &mut Overlaps, spins: &Spins, changed: Range<usize>) {
        if changed.start < self.layers.x {
            cache.x = self.overlaps(spins, Side::X);
            cache.y_fields.clear();
        }
        if changed.end > self.layers.x {
            cache.y = self.overlaps(spins, Side::Y);
            cache.x_fields.clear();
        }
    }

    /// Weights are divided by the geometric mean of the layers, which puts the critical temperature at 1.
    fn thermal_gain(&self) -> f64 {
        2.0 / (self.layers.x as f64 * self.layers.y as f64).sqrt()
    }
}
