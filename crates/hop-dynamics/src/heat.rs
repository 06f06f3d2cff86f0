//! Temperature, as a random threshold for each neuron.
//!
//! A neuron that goes high when its field is above a logistic variate follows the logistic law. The
//! variates of a sweep are drawn ahead, so they depend neither on threads nor on the order of visits.

use std::ops::Range;

use hop_core::{Random, Thresholds};
use rayon::prelude::*;

/// The tiles of 64 variates that come from one random stream, in one task: about 20 µs of work.
const TILES_PER_STREAM: usize = 256;

/// The thresholds of one layer, for one sweep.
#[derive(Debug, Default)]
pub(crate) struct Heat {
    noise: Vec<[f32; 64]>,
    first_neuron: usize,
    scale: f64,
}

impl Heat {
    /// Draws new thresholds. `scale` is the field at which the odds of going high are e to 1.
    pub(crate) fn draw(&mut self, layer: Range<usize>, scale: f64, random: &mut Random) {
        self.noise.resize(layer.len().div_ceil(64), [0.0; 64]);
        self.first_neuron = layer.start;
        self.scale = scale;
        if self.noise.len() <= TILES_PER_STREAM {
            return random.fill_logistic(&mut self.noise);
        }
        let streams = Random::new(random.bits());
        let parts = self.noise.par_chunks_mut(TILES_PER_STREAM).enumerate();
        parts.for_each(|(task, tiles)| streams.task(task).fill_logistic(tiles));
    }

    #[inline(always)]
    pub(crate) fn threshold(&self, neuron: usize) -> f64 {
        self.scale * f64::from(self.noise.as_flattened()[neuron - self.first_neuron])
    }

    /// The thresholds from `start` on, which is a multiple of 64 into the layer.
    #[inline(always)]
    pub(crate) fn window(&self, start: usize) -> Thresholds<'_> {
        Thresholds { noise: &self.noise[(start - self.first_neuron) / 64], scale: self.scale }
    }
}
