//! Basin hopping (Wales and Doye 1997): annealing on local minima, for stiff penalties.
//!
//! A hop forces one neuron to flip, and lets the others answer with their cheapest flips. That mends
//! whatever constraint the first flip broke: it completes an exchange, or resets a slack variable.
//! Metropolis's rule then judges the whole hop, so the temperature can be that of the objective,
//! however high the barriers are. It is steered by how many uphill hops are taken.

use std::sync::Arc;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use hop_core::{Network, Random, Result, State};
use hop_dynamics::Stop;

use super::engine::{Engine, Replicas, Stage, Tuning, first_or_random};
use super::walker::{Flip, Walker};
use crate::quadratic::layout::lane::Lane;
use crate::quadratic::layout::rows::Rows;

/// The share of uphill hops that are taken at the start of a run.
const FIRST_UPHILL_SHARE: f64 = 0.1;

/// The share that are taken at its end. Hardly anything improves below it.
const LAST_UPHILL_SHARE: f64 = 0.002;

/// The share by which a hop that is taken cools the walk. Refused hops warm it in proportion.
const STEERING: f64 = 0.05;

/// A flip is level if it costs less than this share of the hop's rise. On top of a penalty, such a
/// flip moves the fault to another constraint, where it may be mended.
const LEVEL_SHARE: f64 = 0.1;

/// A hop follows this many level flips, which is enough to exchange four or five things in a ring.
const MOST_LEVEL_FLIPS: usize = 8;

/// The chance that a hop climbs on from a minimum that is too high. A binary slack may need that.
const CLIMBING_CHANCE: f64 = 0.25;

/// The longest run has this many flips for each neuron. Restarts then pay better.
const MOST_STEPS_PER_NEURON: u64 = 10_000;

pub(super) struct Hopping<T> {
    rows: Arc<Rows<T>>,
}

impl<T> Hopping<T> {
    pub(super) fn new(rows: Arc<Rows<T>>) -> Self {
        Self { rows }
    }
}

impl<T: Lane> Engine for Hopping<T> {
    fn start(&self, starts: &[State], random: &mut Random) -> Result<Box<dyn Replicas + '_>> {
        let start = first_or_random(starts, self.rows.network.neurons(), random);
        let mut walker = Walker::new(&self.rows, start, random.task(0));
        dispatch!(self.rows.level, simd => walker.descend(simd));
        let region = Region::new(walker.vectors(), self.rows.is_matrix());
        Ok(Box::new(Hopper { walker, region, flipped: Vec::new(), temperature: None }))
    }

    fn tuning(&self) -> Tuning {
        Tuning::for_a_walker(&self.rows, MOST_STEPS_PER_NEURON)
    }
}

/// The vectors whose fields a hop has changed. The answer to a flip can only be among them.
struct Region {
    vectors: Vec<usize>,
    contains: Vec<bool>,
    /// Whether every flip changes every vector.
    is_everything: bool,
}

impl Region {
    fn new(count: usize, is_everything: bool) -> Self {
        Self { vectors: Vec::new(), contains: vec![false; count], is_everything }
    }

    #[inline(always)]
    fn add_neighbours<T: Lane>(&mut self, rows: &Rows<T>, neuron: usize) {
        if self.is_everything {
            return;
        }
        for &neighbour in rows.network.row(neuron).0 {
            let vector = neighbour as usize / T::COUNT;
            if !self.contains[vector] {
                self.contains[vector] = true;
                self.vectors.push(vector);
            }
        }
    }

    #[inline(always)]
    fn clear(&mut self) {
        for vector in self.vectors.drain(..) {
            self.contains[vector] = false;
        }
    }
}

struct Hopper<'a, T> {
    walker: Walker<'a, T>,
    region: Region,
    /// The neurons that the present hop has flipped. Each is locked until the hop ends.
    flipped: Vec<usize>,
    /// In the units of a flip's cost. The first uphill hop sets its scale.
    temperature: Option<f64>,
}

impl<T: Lane> Hopper<'_, T> {
    /// Tries one hop. `uphill_share` is the share of uphill hops that should be taken.
    #[inline(always)]
    fn hop<S: Simd>(&mut self, simd: S, uphill_share: f64) {
        let height = self.walker.height;
        let allowance = self.temperature.unwrap_or(0.0) * self.walker.random.exponential();
        let rise = self.explore(simd, allowance);

        let is_taken = rise <= allowance;
        for &neuron in self.flipped.iter().rev() {
            self.walker.unlock(neuron);
            if !is_taken {
                self.walker.flip(simd, neuron);
            }
        }
        self.flipped.clear();
        self.region.clear();
        if is_taken {
            self.walker.note_if_best();
        } else {
            self.walker.height = height;
        }

        if rise > 0.0 {
            let surplus = f64::from(u8::from(is_taken)) - uphill_share;
            let temperature = self.temperature.get_or_insert(rise * uphill_share);
            *temperature *= 1.0 - STEERING * surplus;
        }
    }

    /// Flips a random neuron and those that answer it. Returns the sum of their costs.
    #[inline(always)]
    fn explore<S: Simd>(&mut self, simd: S, allowance: f64) -> f64 {
        let neurons = self.walker.neurons();
        let neuron = self.walker.random.below(neurons);
        let mut flip = Flip { neuron, cost: self.walker.cost(neuron) };
        let mut rise = 0.0;
        let mut costly_flips = 0;
        loop {
            rise += flip.cost;
            self.walker.flip(simd, flip.neuron);
            self.walker.lock(flip.neuron);
            self.flipped.push(flip.neuron);
            self.region.add_neighbours(self.walker.replica.rows, flip.neuron);

            let Some(next) = self.cheapest_answer(simd) else { return rise };
            if next.cost >= 0.0 {
                let is_level = next.cost < LEVEL_SHARE * rise && costly_flips < MOST_LEVEL_FLIPS;
                costly_flips += 1;
                let goes_on = is_level || self.walker.random.unit() < CLIMBING_CHANCE;
                if rise <= allowance || !goes_on {
                    return rise;
                }
            }
            flip = next;
        }
    }

    #[inline(always)]
    fn cheapest_answer<S: Simd>(&mut self, simd: S) -> Option<Flip> {
        if self.region.is_everything {
            return self.walker.cheapest(simd, self.walker.vectors(), |index| index);
        }
        let vectors = &self.region.vectors;
        self.walker.cheapest(simd, vectors.len(), |index| vectors[index])
    }
}

impl<T: Lane> Replicas for Hopper<'_, T> {
    fn sweep(&mut self, stage: Stage<'_>) -> Option<Stop> {
        let uphill_share =
            FIRST_UPHILL_SHARE * (LAST_UPHILL_SHARE / FIRST_UPHILL_SHARE).powf(stage.fraction);
        dispatch!(self.walker.replica.rows.level, simd => sweep(simd, self, uphill_share));
        None
    }

    fn energies(&self) -> Vec<f64> {
        vec![self.walker.best_energy()]
    }

    fn state(&self, _: usize) -> State {
        self.walker.best.clone()
    }
}

#[simd]
fn sweep<S: Simd, T: Lane>(simd: S, hopper: &mut Hopper<'_, T>, uphill_share: f64) {
    hopper.walker.begin_sweep();
    while !hopper.walker.is_sweep_over() {
        hopper.hop(simd, uphill_share);
    }
}
