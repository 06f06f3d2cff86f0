//! Clamping and re-annealing: the default method.
//!
//! A round cuts a few edges of the tour, clamps the pieces between the cuts, and anneals the small
//! network that orders and turns those pieces. Rounds are proposed in parallel from one tour and
//! applied in a fixed order, so the thread count changes nothing. The tour is grown from coarse to
//! fine: a sample of the cities is annealed, then more are slipped in and it is annealed again. Very
//! many cities are annealed a stretch of the tour at a time.

mod curve;
mod cuts;
mod level;
mod network;
mod part;
mod ring;
mod rounds;

use std::time::Duration;

use hop_core::{Random, Result};
use ndarray::Array2;
use rayon::prelude::*;

use self::cuts::LongEdges;
use self::level::Level;
use self::part::Round;
use self::ring::Ring;
use self::rounds::Annealing;
use super::{Instance, Settings, Tour};
use crate::Budget;
use crate::limited::{self, Limits};
use crate::search::Search;

pub(super) const STEPS: u32 = 16;

/// The rounds that a city of a coarse level gets, beside one of the last level.
const COARSE_EFFORT: f64 = 0.5;

/// Each level has this many times the cities of the one before, and the first at most `SMALLEST_LEVEL`.
const GROWTH: usize = 4;
const SMALLEST_LEVEL: usize = 40;

/// Each pass is this many times longer than the one before, and the first has at least this many rounds.
const PASS_RATIO: f64 = 20.0;
const FEWEST_ROUNDS_A_CITY: f64 = 15.0;

/// A level larger than the first is annealed in stretches of up to the second, which fit in a cache.
const LARGEST_WHOLE: usize = 150_000;
const STRETCH: usize = 20_000;

/// For so many cities, the rounds that each needs for the tour to be grown at all, and to be annealed whole.
const ROUNDS_TO_GROW: f64 = 6.0;
const ROUNDS_FOR_THE_WHOLE: f64 = 30.0;

/// About how long it takes to check and measure a finished tour, for each city.
const CLOSING: Duration = Duration::from_nanos(60);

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
    let cities = instance.cities();
    let time = search.remaining().map(|left| left.div_f64((runs - run) as f64));
    let rounds = match (settings.budget, time) {
        (Budget::Steps(rounds), _) => rounds as f64,
        (_, Some(time)) => time.as_secs_f64() * ROUNDS_A_SECOND,
        _ => default_rounds(cities) as f64,
    };
    let reserve = search
        .remaining()
        .zip(time)
        .map(|(left, own)| left.saturating_sub(own) + CLOSING * cities as u32);
    let mut plan = Plan {
        instance,
        search,
        steps,
        rounds,
        reserve,
        number: (run, runs),
        done: 0.0,
        random: Random::new(settings.seed).task(run),
    };

    if let Some(start) = &settings.start {
        return Tour::new(plan.in_levels(start.cities(), &[cities]));
    }
    let curve = instance.places().filter(|_| cities > LARGEST_WHOLE).map(curve::order);
    if let Some(curve) = curve.as_ref().filter(|_| rounds < ROUNDS_TO_GROW * cities as f64) {
        return Tour::new(plan.in_levels(curve, &[cities]));
    }
    let coarser = |&size: &usize| (size > SMALLEST_LEVEL).then_some(size / GROWTH);
    let sizes = Vec::from_iter(std::iter::successors(Some(cities), coarser));
    let mut names = Vec::from_iter(0..cities);
    plan.random.shuffle(&mut names);
    if let Some(curve) = curve {
        // With the cities that a level adds in the order of the curve, near ones are near in memory.
        sizes.windows(2).for_each(|pair| names[pair[1]..pair[0]].par_sort_unstable());
        names.iter_mut().for_each(|name| *name = curve[*name]);
    }
    Tour::new(plan.in_levels(&names, &sizes))
}

/// How one run spends its budget.
struct Plan<'a> {
    instance: &'a Instance,
    search: &'a Search<'a>,
    steps: u32,
    rounds: f64,
    /// Under a budget of time, what must be left of it after the annealing.
    reserve: Option<Duration>,
    /// This run's number, and how many there are.
    number: (usize, usize),
    /// The share of the budget that is spent.
    done: f64,
    random: Random,
}

impl Plan<'_> {
    /// Anneals the first so many of `names` for each of the falling `sizes`, from the last to the first.
    fn in_levels(&mut self, names: &[usize], sizes: &[usize]) -> Vec<usize> {
        let levels: Vec<Level<'_>> =
            sizes.iter().rev().map(|&size| Level::new(self.instance, &names[..size])).collect();
        let hosts: Vec<Vec<u32>> =
            levels.windows(2).map(|pair| pair[0].hosts_for(&pair[1])).collect();
        // A hot tour is a poor one, so much shorter passes come first, for an interrupted search to fall back on.
        let fewest = FEWEST_ROUNDS_A_CITY * names.len().max(100) as f64;
        let shorter =
            |&share: &f64| Some(share / PASS_RATIO).filter(|share| share * self.rounds >= fewest);
        let passes: Vec<f64> = std::iter::successors(Some(1.0), shorter).collect();
        let is_last = |level: &Level<'_>| level.len() == names.len();
        let effort = |level: &Level<'_>| {
            level.len() as f64 * if is_last(level) { 1.0 } else { COARSE_EFFORT }
        };
        let total = passes.iter().sum::<f64>() * levels.iter().map(effort).sum::<f64>();

        let mut best: Option<(f64, Vec<u32>)> = None;
        for (pass, weight) in passes.iter().enumerate().rev() {
            let (mut length, mut order) = (0.0, Vec::from_iter(0..levels[0].len() as u32));
            for (depth, level) in levels.iter().enumerate() {
                if depth > 0 {
                    order = level.slip_in(&order, &hosts[depth - 1]);
                }
                let (share, random) =
                    (weight * effort(level) / total, self.random.task(pass).task(depth));
                let rest = is_last(level).then_some(0.0);
                (length, order) = if level.len() > LARGEST_WHOLE
                    && self.rounds < ROUNDS_FOR_THE_WHOLE * names.len() as f64
                {
                    self.in_stretches(level, order, share, random, rest)
                } else {
                    self.anneal(level, order, share, random, rest)
                };
            }
            best = best.filter(|(shortest, _)| *shortest < length).or(Some((length, order)));
            if self.search.is_over() {
                break;
            }
        }
        best.into_iter().flat_map(|(_, order)| order).map(|city| names[city as usize]).collect()
    }

    /// [`Plan::anneal`] on one stretch after another, each with its ends held.
    /// Those that time runs out for stay as they are.
    fn in_stretches(
        &mut self,
        level: &Level<'_>,
        mut tour: Vec<u32>,
        share: f64,
        random: Random,
        rest: Option<f64>,
    ) -> (f64, Vec<u32>) {
        let (count, done) = (tour.len().div_ceil(STRETCH), self.done + share);
        let (mut length, deadline) = (
            level.length(&tour),
            self.time_left().zip(self.time_for(share)).map(|(left, own)| left.saturating_sub(own)),
        );
        for index in 0..count {
            if self.search.is_over()
                || self.time_left().zip(deadline).is_some_and(|(left, later)| left <= later)
            {
                break;
            }
            let stretch = &mut tour[index * level.len() / count..(index + 1) * level.len() / count];
            let names: Vec<usize> = stretch.iter().map(|&city| level.name(city)).collect();
            let (part, outside) = (
                Level::new(self.instance, &names).with_ends_joined(),
                length - level.length(stretch),
            );
            let order = Vec::from_iter(0..names.len() as u32);
            let (inside, mut order) = self.anneal(
                &part,
                order,
                share / count as f64,
                random.task(index),
                rest.map(|rest| rest + outside),
            );
            let first = order.iter().position(|&city| city == 0).unwrap_or(0);
            order.rotate_left(first);
            if part.is_fixed(0, order[1]) {
                order[1..].reverse();
            }
            order.iter_mut().for_each(|city| *city = stretch[*city as usize]);
            stretch.copy_from_slice(&order);
            length = outside + inside;
        }
        self.done = done;
        (length, tour)
    }

    /// Spends a share of the budget on a level. If its tour is part of a whole one, `rest` is the remaining length.
    fn anneal(
        &mut self,
        level: &Level<'_>,
        order: Vec<u32>,
        share: f64,
        random: Random,
        rest: Option<f64>,
    ) -> (f64, Vec<u32>) {
        let mut annealing = Annealing::new(level, order, self.steps, share * self.rounds, random);
        let time = self.time_for(share);
        let steps = time
            .is_none()
            .then(|| (share * self.rounds / annealing.rounds_a_step() as f64).ceil() as u64);
        let (run, runs) = self.number;
        if level.len() > 2 && !self.search.is_over() {
            limited::run(&mut annealing, Limits { steps, time }, |now, progress| {
                rest.into_iter().for_each(|rest| self.search.offer(rest + now.best_length));
                self.search.tick((run as f64 + self.done + share * progress.fraction) / runs as f64)
            });
        }
        self.done += share;
        (annealing.best_length, annealing.best)
    }

    fn time_for(&self, share: f64) -> Option<Duration> {
        self.time_left().map(|left| left.mul_f64((share / (1.0 - self.done).max(share)).min(1.0)))
    }

    fn time_left(&self) -> Option<Duration> {
        self.search
            .remaining()
            .zip(self.reserve)
            .map(|(left, reserve)| left.saturating_sub(reserve))
    }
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
