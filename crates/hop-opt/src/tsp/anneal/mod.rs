//! Clamping and re-annealing: the default method.
//!
//! A round cuts a few edges of the tour, clamps the pieces between the cuts, and anneals the small
//! network that orders and turns those pieces. Rounds are proposed in parallel from one tour and
//! applied in a fixed order, so the thread count changes nothing. The tour is grown from coarse to
//! fine: a sample of the cities is annealed, then more are slipped in and it is annealed again. With very
//! many cities and little time, it starts as a space-filling curve, and is annealed a stretch at a time.

mod curve;
mod cuts;
mod level;
mod network;
mod part;
mod ring;
mod rounds;

use std::time::Duration;

use hop_core::{Random, Result};
use hop_dynamics::Limits;
use ndarray::Array2;
use rayon::prelude::*;

use self::cuts::LongEdges;
use self::level::Level;
use self::part::Round;
use self::ring::Ring;
use self::rounds::Annealing;
use super::{Instance, Settings, Tour};
use crate::Budget;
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

/// A tour longer than the first is annealed in stretches of up to the second, which fit in a cache.
const LONGEST_WHOLE: usize = 150_000;
const STRETCH: usize = 20_000;

/// From this many rounds a city, even such a tour is better grown than drawn as a curve.
const ROUNDS_TO_GROW: f64 = 30.0;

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

    let suits_curve = cities > LONGEST_WHOLE && rounds < ROUNDS_TO_GROW * cities as f64;
    let start = settings.start.as_ref().map(|start| start.cities().to_vec());
    Tour::new(match start.or_else(|| instance.places().filter(|_| suits_curve).map(curve::order)) {
        Some(order) if cities > LONGEST_WHOLE => plan.in_stretches(order),
        Some(order) => plan.in_levels(&order, &[cities]),
        None => {
            let mut shuffled: Vec<usize> = (0..cities).collect();
            plan.random.shuffle(&mut shuffled);
            let coarser = |&size: &usize| (size > SMALLEST_LEVEL).then_some(size / GROWTH);
            plan.in_levels(&shuffled, &Vec::from_iter(std::iter::successors(Some(cities), coarser)))
        }
    })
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
            sizes.par_iter().rev().map(|&size| Level::new(self.instance, &names[..size])).collect();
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
                (length, order) =
                    self.anneal(level, order, share, random, is_last(level).then_some(0.0));
            }
            best = best.filter(|(shortest, _)| *shortest < length).or(Some((length, order)));
            if self.search.is_over() {
                break;
            }
        }
        best.into_iter().flat_map(|(_, order)| order).map(|city| names[city as usize]).collect()
    }

    /// Anneals one stretch of a tour after another, each with its ends held. Those that time runs out for stay as they are.
    fn in_stretches(&mut self, mut tour: Vec<usize>) -> Vec<usize> {
        let (instance, count) = (self.instance, tour.len().div_ceil(STRETCH));
        let stretch =
            |index: usize, cities: usize| index * cities / count..(index + 1) * cities / count;
        let round_trip = |cities: &[usize]| -> f64 {
            let legs = cities.iter().zip(cities.iter().cycle().skip(1));
            legs.map(|(&from, &to)| instance.distance(from, to)).sum()
        };
        let mut length = round_trip(&tour);
        for index in 0..count {
            if self.time_left() == Some(Duration::ZERO) || self.search.is_over() {
                break;
            }
            let range = stretch(index, tour.len());
            let names = tour[range.clone()].to_vec();
            let (level, rest) =
                (Level::new(instance, &names).with_ends_joined(), length - round_trip(&names));
            let (order, random) = (Vec::from_iter(0..names.len() as u32), self.random.task(index));
            let (own, mut order) =
                self.anneal(&level, order, 1.0 / count as f64, random, Some(rest));
            let first = order.iter().position(|&city| city == 0).unwrap_or(0);
            order.rotate_left(first);
            if level.is_fixed(0, order[1]) {
                order[1..].reverse();
            }
            tour[range]
                .iter_mut()
                .zip(order)
                .for_each(|(place, city)| *place = names[city as usize]);
            length = rest + own;
        }
        tour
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
        let time =
            self.time_left().map(|left| left.mul_f64((share / (1.0 - self.done)).clamp(0.0, 1.0)));
        let steps = time
            .is_none()
            .then(|| (share * self.rounds / annealing.rounds_a_step() as f64).ceil() as u64);
        let (run, runs) = self.number;
        if level.len() > 2 && !self.search.is_over() {
            hop_dynamics::run(&mut annealing, Limits { steps, time }, |now, progress| {
                rest.into_iter().for_each(|rest| self.search.offer(rest + now.best_length));
                self.search.tick((run as f64 + self.done + share * progress.fraction) / runs as f64)
            });
        }
        self.done += share;
        (annealing.best_length, annealing.best)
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
