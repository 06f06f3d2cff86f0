//! Tabu search (Glover 1989): take the cheapest flip, uphill or not, and lock it for a while.
//!
//! No one tenure suits every problem. So the search runs in phases, each of which draws its own
//! tenure, and starts a random distance from the best state so far.

use std::collections::VecDeque;
use std::sync::Arc;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use hop_core::{Network, Random, Result, State};
use hop_dynamics::Stop;

use super::engine::{Engine, Replicas, Stage, Tuning, first_or_random};
use super::walker::Walker;
use crate::quadratic::layout::lane::Lane;
use crate::quadratic::layout::rows::Rows;

/// A phase ends after this many steps without a new low, for each random flip that began it.
const PATIENCE_PER_FLIP: usize = 8;

/// However it began, a phase waits at most this many steps for each neuron.
const MOST_PATIENCE_PER_NEURON: usize = 2;

/// The shortest tenure, in steps. With less, the walk falls back into the minimum that it left.
const SHORTEST_TENURE: f64 = 3.0;

/// The longest tenure is the shortest plus this share of the neurons.
const LONGEST_TENURE_SHARE: f64 = 0.05;

/// The fewest random flips that begin a phase. The walk would simply undo fewer.
const SHORTEST_KICK: f64 = 3.0;

/// The longest run has this many steps for each neuron. Restarts then pay better.
const MOST_STEPS_PER_NEURON: u64 = 2000;

pub(super) struct Tabu<T> {
    rows: Arc<Rows<T>>,
}

impl<T> Tabu<T> {
    pub(super) fn new(rows: Arc<Rows<T>>) -> Self {
        Self { rows }
    }
}

impl<T: Lane> Engine for Tabu<T> {
    fn start(&self, starts: &[State], random: &mut Random) -> Result<Box<dyn Replicas + '_>> {
        let start = first_or_random(starts, self.rows.network.neurons(), random);
        let walker = Walker::new(&self.rows, start, random.task(0));
        let mut search = TabuSearch { walker, locked: VecDeque::new(), phase: Phase::default() };
        dispatch!(self.rows.level, simd => search.walker.descend(simd));
        search.begin_phase(search.walker.neurons());
        Ok(Box::new(search))
    }

    fn tuning(&self) -> Tuning {
        Tuning::for_a_walker(&self.rows, MOST_STEPS_PER_NEURON)
    }
}

#[derive(Default)]
struct Phase {
    tenure: usize,
    patience: usize,
    lowest_height: f64,
    steps_since_lowest: usize,
}

struct TabuSearch<'a, T> {
    walker: Walker<'a, T>,
    /// The locked neurons, oldest first.
    locked: VecDeque<usize>,
    phase: Phase,
}

impl<T: Lane> TabuSearch<'_, T> {
    /// `distance` is how many random flips led to the start of the phase.
    fn begin_phase(&mut self, distance: usize) {
        let neurons = self.walker.neurons();
        let longest = SHORTEST_TENURE + LONGEST_TENURE_SHARE * neurons as f64;
        // Each doubling of the tenure is as likely as the next.
        let tenure = SHORTEST_TENURE * (longest / SHORTEST_TENURE).powf(self.walker.random.unit());
        self.phase = Phase {
            tenure: (tenure as usize).min(neurons / 2),
            patience: (PATIENCE_PER_FLIP * distance).min(MOST_PATIENCE_PER_NEURON * neurons),
            lowest_height: f64::INFINITY,
            steps_since_lowest: 0,
        };
    }

    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S) {
        let walker = &mut self.walker;
        let flip = walker.cheapest(simd, walker.vectors(), |index| index);
        if let Some(flip) = flip {
            if flip.cost >= 0.0 {
                walker.note_if_best();
            }
            walker.flip(simd, flip.neuron);
            walker.lock(flip.neuron);
            self.locked.push_back(flip.neuron);
        }
        if self.locked.len() > self.phase.tenure {
            // Any of the older half may go first, so that the walk cannot cycle.
            let older = walker.random.below(self.locked.len().div_ceil(2));
            walker.unlock(self.locked.swap_remove_front(older).expect("a neuron is locked"));
        }
        self.phase.steps_since_lowest += 1;
        if walker.height < self.phase.lowest_height {
            self.phase.lowest_height = walker.height;
            self.phase.steps_since_lowest = 0;
        }
    }

    /// Returns to the best state, and flips some neurons at random.
    #[inline(always)]
    fn kick<S: Simd>(&mut self, simd: S) {
        let walker = &mut self.walker;
        walker.note_if_best();
        for neuron in self.locked.drain(..) {
            walker.unlock(neuron);
        }
        let mut start = walker.best.clone();
        // A kick twice as long is half as likely, so every length gets the same share of the work.
        let rarity = (start.len() as f64).recip() + walker.random.unit() / SHORTEST_KICK;
        let distance = rarity.recip().ceil() as usize;
        for _ in 0..distance {
            let neuron = walker.random.below(start.len());
            start.set(neuron, !start.get(neuron));
        }
        for neuron in start.zip_with(&walker.state, |wanted, present| wanted ^ present).ones() {
            walker.flip(simd, neuron);
        }
        self.begin_phase(distance);
    }
}

impl<T: Lane> Replicas for TabuSearch<'_, T> {
    fn sweep(&mut self, _: Stage<'_>) -> Option<Stop> {
        dispatch!(self.walker.replica.rows.level, simd => sweep(simd, self));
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
fn sweep<S: Simd, T: Lane>(simd: S, search: &mut TabuSearch<'_, T>) {
    search.walker.begin_sweep();
    while !search.walker.is_sweep_over() {
        search.step(simd);
        if search.phase.steps_since_lowest > search.phase.patience {
            search.kick(simd);
        }
    }
    search.walker.note_if_best();
}
