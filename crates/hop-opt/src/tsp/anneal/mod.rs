//! Clamping and re-annealing: the default method.
//!
//! A round cuts a few edges of the tour, clamps the pieces between the cuts, and anneals the small
//! network that orders and turns those pieces. Rounds are proposed in parallel from one tour and
//! applied in a fixed order, so the thread count changes nothing. The tour is grown from coarse to
//! fine: a sample of the cities is annealed, then more are slipped in and it is annealed again.

mod cuts;
mod level;
mod network;
mod part;
mod ring;

use hop_core::{Random, Result};
use hop_dynamics::{Limits, Process, Progress, Stop};
use ndarray::Array2;
use rayon::prelude::*;

use self::cuts::LongEdges;
use self::level::Level;
use self::network::LANES;
use self::part::{Change, Round};
use self::ring::Ring;
use super::{Instance, Settings, Tour};
use crate::Budget;
use crate::search::Search;

pub(super) const STEPS: u32 = 16;

/// Metropolis's rule cools between these temperatures, in edge lengths, on every level.
const HOT: f64 = 2.5;
const COLD: f64 = 0.05;

/// With fewer rounds a city than this, a tour could not recover from the full heat, and gets less.
const ROUNDS_TO_RECOVER: f64 = 60.0;

/// The rounds that a city of a coarse level gets, beside one of the last level.
const COARSE_EFFORT: f64 = 0.5;

/// Each level has this many times the cities of the one before, and the first at most `SMALLEST_LEVEL`.
const GROWTH: usize = 4;
const SMALLEST_LEVEL: usize = 40;

/// Each pass is this many times longer than the one before, and the first has at least this many rounds.
const PASS_RATIO: f64 = 20.0;
const FEWEST_ROUNDS_A_CITY: f64 = 15.0;

/// A rough speed, used only to decide how many passes a time allows.
const ROUNDS_A_SECOND: f64 = 3e5;

/// The default work: every city of a small instance gets many rounds, and of a huge one a few.
fn default_rounds(cities: usize) -> u64 {
    let cities = cities as u64;
    (cities * (20 * cities).clamp(250, 1000)).min(4_000_000).max(10 * cities)
}

/// One run, number `run` of `runs`.
pub(super) fn run(
    instance: &Instance,
    settings: &Settings,
    steps: u32,
    (run, runs): (usize, usize),
    search: &Search<'_>,
) -> Result<Tour> {
    let (cities, mut random) = (instance.cities(), Random::new(settings.seed).task(run));
    let later_runs = search.remaining().map(|time| time.mul_f64(1.0 - 1.0 / (runs - run) as f64));
    // Cities are renamed by their place in this order, so that each level is a prefix of it.
    let names = settings.start.as_ref().map_or_else(
        || {
            let mut names: Vec<usize> = (0..cities).collect();
            random.shuffle(&mut names);
            names
        },
        |start| start.cities().to_vec(),
    );
    let coarser = |&size: &usize| {
        (size > SMALLEST_LEVEL && settings.start.is_none()).then_some(size / GROWTH)
    };
    let sizes: Vec<usize> = std::iter::successors(Some(cities), coarser).collect();
    let levels: Vec<Level<'_>> =
        sizes.par_iter().rev().map(|&size| Level::new(instance, &names[..size])).collect();
    let hosts: Vec<Vec<u32>> = levels.windows(2).map(|pair| pair[0].hosts_for(&pair[1])).collect();

    let rounds = match (settings.budget, search.remaining()) {
        (Budget::Steps(rounds), _) => rounds as f64,
        (_, Some(time)) => time.as_secs_f64() * ROUNDS_A_SECOND / (runs - run) as f64,
        _ => default_rounds(cities) as f64,
    };
    // A hot tour is a poor one, so much shorter passes come first, for an interrupted search to fall back on.
    let shorter = |&share: &f64| {
        Some(share / PASS_RATIO)
            .filter(|share| share * rounds >= FEWEST_ROUNDS_A_CITY * cities.max(100) as f64)
    };
    let passes: Vec<f64> = std::iter::successors(Some(1.0), shorter).collect();
    let effort = |level: &Level<'_>| {
        level.len() as f64 * if level.len() == cities { 1.0 } else { COARSE_EFFORT }
    };
    let total = passes.iter().sum::<f64>() * levels.iter().map(effort).sum::<f64>();

    let (mut best, mut done): (Option<(f64, Vec<u32>)>, f64) = (None, 0.0);
    for (pass, weight) in passes.iter().enumerate().rev() {
        let (mut length, mut order): (f64, Vec<u32>) = (0.0, (0..levels[0].len() as u32).collect());
        for (depth, level) in levels.iter().enumerate() {
            if depth > 0 {
                order = level.slip_in(&order, &hosts[depth - 1]);
            }
            let share = weight * effort(level) / total;
            let hot =
                (HOT * share * rounds / level.len() as f64 / ROUNDS_TO_RECOVER).clamp(COLD, HOT);
            let mut annealing =
                Annealing::new(level, order, steps, hot, random.task(pass).task(depth));
            let limits = match search.remaining().zip(later_runs) {
                Some((left, later)) => Limits {
                    steps: None,
                    time: Some(
                        left.saturating_sub(later).mul_f64((share / (1.0 - done)).clamp(0.0, 1.0)),
                    ),
                },
                None => Limits::steps(
                    (share * rounds / (annealing.batches * LANES) as f64).ceil() as u64
                ),
            };
            if level.len() > 2 && !search.is_over() {
                hop_dynamics::run(&mut annealing, limits, |now, progress| {
                    if level.len() == cities {
                        search.offer(now.best_length);
                    }
                    search.tick((run as f64 + done + share * progress.fraction) / runs as f64)
                });
            }
            (length, order, done) = (annealing.best_length, annealing.best, done + share);
        }
        best = best.filter(|(shortest, _)| *shortest < length).or(Some((length, order)));
        if search.is_over() {
            break;
        }
    }
    Tour::new(
        best.into_iter().flat_map(|(_, order)| order).map(|city| names[city as usize]).collect(),
    )
}

/// Shows the outputs while one part of a tour is annealed.
pub(super) fn show_one_part(
    instance: &Instance,
    tour: &Tour,
    steps: u32,
    seed: u64,
    watch: &mut dyn FnMut(Array2<f64>),
) -> Result<()> {
    let ring = Ring::new((0..tour.cities().len() as u32).collect());
    if instance.length(tour).map(|_| ring.len() > 2)? {
        let level = &Level::new(instance, tour.cities());
        let round = Round {
            level,
            ring: &ring,
            long_edges: &LongEdges::of(level, &ring),
            steps,
            mean_edge: 1.0,
            heat: 0.0,
        };
        round.propose(&mut Random::new(seed), Some(watch));
    }
    Ok(())
}

/// The rounds on one level. A step is one batch of proposals.
struct Annealing<'a> {
    level: &'a Level<'a>,
    ring: Ring,
    long_edges: LongEdges,
    length: f64,
    best: Vec<u32>,
    best_length: f64,
    steps: u32,
    hot: f64,
    batches: usize,
    random: Random,
}

impl<'a> Annealing<'a> {
    fn new(level: &'a Level<'a>, order: Vec<u32>, steps: u32, hot: f64, random: Random) -> Self {
        let ring = Ring::new(order.clone());
        let length = order.iter().map(|&city| level.distance(city, ring.next(city))).sum();
        // Enough proposals to share out, and few enough that they seldom cut the same edge.
        let batches = (level.len() / 128).clamp(8, 256);
        Self {
            level,
            long_edges: LongEdges::of(level, &ring),
            ring,
            length,
            best: order,
            best_length: length,
            steps,
            hot,
            batches,
            random,
        }
    }
}

impl Process for Annealing<'_> {
    fn step(&mut self, progress: Progress) -> Option<Stop> {
        let mean_edge = self.best_length / self.level.len() as f64;
        let heat = self.hot * (COLD / self.hot).powf(progress.fraction);
        if progress.steps.is_multiple_of((self.level.len() / (self.batches * LANES)).max(4) as u64)
        {
            self.long_edges = LongEdges::of(self.level, &self.ring);
        }
        let round = Round {
            level: self.level,
            ring: &self.ring,
            long_edges: &self.long_edges,
            steps: self.steps,
            mean_edge,
            heat,
        };
        let stream = self.random.task(progress.steps as usize);
        let propose = |batch| round.propose(&mut stream.task(batch), None);
        let changes: Vec<Vec<Change>> = (0..self.batches).into_par_iter().map(propose).collect();
        for change in changes.iter().flatten() {
            if self.ring.apply(change, self.level.is_symmetric()) {
                self.length += change.lengthening;
            }
        }
        if self.length < self.best_length {
            self.best_length = self.length;
            self.best.copy_from_slice(self.ring.order());
        }
        None
    }
}
