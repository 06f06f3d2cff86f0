//! Spending the budget: how long each anneal is, and what is done with its replicas.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use hop_core::{Network, Random, Result, Sparse, State};
use hop_dynamics::{Process, Progress, Stop};
use rayon::prelude::*;

use super::engine::{self, Engine, Replicas};
use super::merge::Merger;
use super::{Method, Settings};
use crate::Budget;
use crate::limited::{self, Limits};
use crate::search::Search;

/// Anneals side by side under a work budget. It is fixed so that the thread count changes nothing.
const BATCHES: usize = 4;

/// Under a time budget each thread gets a batch, unless together they would hold more neurons than this.
const MOST_NEURONS_AT_ONCE: usize = 1 << 22;

/// The sweeps of the shortest anneal.
const SHORTEST: u64 = 16;

/// The sweeps of a first anneal, for an interrupted search to fall back on while the long one is still hot.
const PREVIEW: u64 = 100;

/// From this many sweeps, merging the replicas costs little beside the anneal.
const MERGED_FROM: u64 = 200;

/// Looks at the best replica during one anneal.
const CHECKPOINTS: f64 = 16.0;

/// The default budget, in visits to a neuron or a weight for each batch.
const DEFAULT_WORK: f64 = 4e8;

#[derive(Clone)]
struct Candidate {
    state: State,
    energy: f64,
}

pub(super) struct Rounds<'a> {
    network: &'a Sparse,
    /// The model's value is the first plus the second times the energy.
    conversion: (f64, f64),
    settings: &'a Settings,
    search: &'a Search<'a>,
    method: Method,
    engine: Box<dyn Engine + 'a>,
    /// The energy that meets the target.
    goal: f64,
    /// The first batch that has met it; later ones can stop.
    winner: AtomicUsize,
    /// How long the engine took to prepare, which is about what starting or ending an anneal takes.
    preparation: Duration,
}

/// Anneals side by side, each of this many sweeps, within this part of the work budget.
struct Round {
    index: usize,
    sweeps: u64,
    span: (f64, f64),
}

impl<'a> Rounds<'a> {
    pub(super) fn new(
        network: &'a Sparse,
        conversion: (f64, f64),
        settings: &'a Settings,
        search: &'a Search<'a>,
    ) -> Result<Self> {
        let (method, engine) = engine::choose(network, settings)?;
        let goal = settings.target.map_or(f64::NEG_INFINITY, |target| {
            let energy = (target - conversion.0) * conversion.1;
            energy + 1e-14 * (energy.abs() + conversion.0.abs())
        });
        Ok(Self {
            network,
            conversion,
            settings,
            search,
            method,
            engine,
            goal,
            winner: usize::MAX.into(),
            preparation: search.elapsed(),
        })
    }

    /// Returns the best state, the method, and whether the target was met.
    pub(super) fn run(self) -> Result<(State, Method, bool)> {
        let neurons = self.network.neurons() as u64;
        let size = neurons + 2 * self.network.pair_count() as u64;
        let pace = self.engine.pace();
        let (budget, batches) = match self.settings.budget {
            Budget::Time(_) => (
                u64::MAX,
                rayon::current_num_threads().min((MOST_NEURONS_AT_ONCE / neurons as usize).max(2)),
            ),
            Budget::Steps(sweeps) => (sweeps, BATCHES),
            Budget::Auto => (
                ((pace.lightness * DEFAULT_WORK / size as f64) as u64).clamp(50, 50 * neurons),
                BATCHES,
            ),
        };
        let longest = pace.longest.max(SHORTEST);
        let (mut best, mut spent): (Option<Candidate>, u64) = (None, 0);
        for index in 0.. {
            let wanted = match self.settings.target {
                Some(_) => longest.min(self.length_after(spent)),
                None if index == 0 && self.can_afford_preview(longest.min(budget)) => PREVIEW,
                None => longest,
            };
            let sweeps = if budget - spent < 2 * wanted { budget - spent } else { wanted };
            let round = Round {
                index,
                sweeps,
                span: (spent as f64 / budget as f64, sweeps as f64 / budget as f64),
            };
            let ends = (0..batches)
                .into_par_iter()
                .map(|batch| self.anneal(&round, batch))
                .collect::<Result<Vec<_>>>()?;
            let winner = self.winner.load(Ordering::Relaxed);
            for end in ends
                .into_iter()
                .enumerate()
                .filter(|(batch, _)| winner == usize::MAX || *batch == winner)
                .filter_map(|(_, end)| end)
            {
                best = Some(match best {
                    Some(best) if winner == usize::MAX => self.combine(best, end, sweeps)?,
                    _ => end,
                });
            }
            spent += sweeps;
            let out_of_time = !self.search.has_time_for(2 * self.preparation);
            if let Some(best) =
                best.take_if(|best| best.energy <= self.goal || spent == budget || out_of_time)
            {
                let best = if best.energy <= self.goal { best } else { self.descend(best.state)? };
                return Ok((best.state, self.method, best.energy <= self.goal));
            }
        }
        unreachable!("the budget ends the loop")
    }

    /// One batch of replicas, from hot to cold. None if the result is already decided.
    fn anneal(&self, round: &Round, batch: usize) -> Result<Option<Candidate>> {
        let outdone = || self.winner.load(Ordering::Relaxed) < batch;
        if outdone() || (batch > 0 && self.search.is_over()) {
            return Ok(None);
        }
        let mut random = Random::new(self.settings.seed).task(round.index).task(batch);
        let mut cooling = Cooling(self.engine.start(&mut random)?);
        let time = self.search.remaining().map(|time| {
            time.saturating_sub(self.merging_time().min(time / 4).max(self.preparation))
        });
        let (mut seen, mut checked, mut ticked): (Option<Candidate>, _, _) = (None, (0.0, 0), 0);
        let tick_every = 1 + 20_000 / (self.network.neurons() + self.network.pair_count()) as u64;
        let summary = limited::run(
            &mut cooling,
            Limits { steps: Some(round.sweeps), time },
            |now, progress| {
                if progress.fraction >= checked.0 + 1.0 / CHECKPOINTS
                    && progress.steps >= checked.1 + 32
                {
                    checked = (progress.fraction, progress.steps);
                    let (energy, replica) = lowest(&now.0.energies());
                    self.offer(energy);
                    if seen.as_ref().is_none_or(|seen| energy < seen.energy) {
                        seen = Some(Candidate { state: now.0.state(replica), energy });
                    }
                }
                if progress.steps >= ticked + tick_every {
                    ticked = progress.steps;
                    self.search.tick(round.span.0 + round.span.1 * progress.fraction)?;
                }
                let reached = seen.as_ref().is_some_and(|seen| seen.energy <= self.goal);
                if reached || outdone() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        );
        let _ = self.search.tick(round.span.0 + round.span.1);
        let best = self.harvest(cooling.0, seen, summary.steps)?;
        self.offer(best.energy);
        if best.energy <= self.goal {
            self.winner.fetch_min(batch, Ordering::Relaxed);
        }
        Ok(Some(best))
    }

    /// The best state that a batch has to give. Its energy is exact if it is near the goal.
    fn harvest(
        &self,
        mut replicas: Box<dyn Replicas + '_>,
        seen: Option<Candidate>,
        sweeps: u64,
    ) -> Result<Candidate> {
        replicas.quench();
        let energies = replicas.energies();
        let (energy, replica) = lowest(&energies);
        let last = || Candidate { state: replicas.state(replica), energy };
        let best = seen.filter(|seen| seen.energy < energy).unwrap_or_else(last);
        if best.energy <= self.goal + 1e-5 * self.goal.abs() {
            return self.descend(best.state);
        }
        if !self.is_worth_merging(sweeps) {
            return Ok(best);
        }
        let mut merger = Merger::new(self.network, &best.state);
        (0..energies.len())
            .take_while(|_| self.search.has_time_for(self.preparation))
            .for_each(|replica| merger.absorb(&replicas.state(replica)));
        self.descend(merger.finish())
    }

    /// Two results of long anneals are merged; of two short ones, the better is kept.
    fn combine(&self, a: Candidate, b: Candidate, sweeps: u64) -> Result<Candidate> {
        let (better, other) = if b.energy < a.energy { (b, a) } else { (a, b) };
        if !self.is_worth_merging(sweeps) || !self.search.has_time_for(self.preparation) {
            return Ok(better);
        }
        let mut merger = Merger::new(self.network, &better.state);
        merger.absorb(&other.state);
        self.descend(merger.finish()).inspect(|merged| self.offer(merged.energy))
    }

    /// The next anneal in search of a target. Short ones come first, since they may be enough; past
    /// a knee they grow slowly, because by then fresh starts pay better than length.
    fn length_after(&self, spent: u64) -> u64 {
        let geometric = SHORTEST as f64 + spent as f64 / 2.0;
        (geometric.min((geometric * self.engine.pace().knee).sqrt()) as u64).max(SHORTEST)
    }

    fn can_afford_preview(&self, sweeps: u64) -> bool {
        sweeps >= 20 * PREVIEW
            && self.search.remaining().is_none_or(|left| left > 200 * self.preparation)
    }

    fn is_worth_merging(&self, sweeps: u64) -> bool {
        let neurons = self.network.neurons();
        self.method != Method::Descent
            && (neurons <= 64
                || (sweeps >= MERGED_FROM && self.network.pair_count() < 16 * neurons))
    }

    /// About how long it takes to merge and check a batch.
    fn merging_time(&self) -> Duration {
        let passes = if self.is_worth_merging(u64::MAX) { 150 } else { 4 };
        Duration::from_nanos(
            passes * (5 * self.network.neurons() + 2 * self.network.pair_count()) as u64,
        )
    }

    /// The lanes may be rounded, so the last word is the exact network's.
    fn descend(&self, state: State) -> Result<Candidate> {
        let settings = hop_dynamics::Settings {
            order: hop_dynamics::Order::Cyclic,
            budget: Budget::Steps(u64::MAX),
            ..Default::default()
        };
        let end = hop_dynamics::recall(self.network, &state.into(), &settings)?;
        Ok(Candidate { state: end.state, energy: end.energy })
    }

    fn offer(&self, energy: f64) {
        self.search.offer(self.conversion.0 + self.conversion.1 * energy);
    }
}

fn lowest(energies: &[f64]) -> (f64, usize) {
    energies.iter().copied().zip(0..).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f64::MAX, 0))
}

struct Cooling<'a>(Box<dyn Replicas + 'a>);

impl Process for Cooling<'_> {
    fn step(&mut self, progress: Progress) -> Option<Stop> {
        self.0.sweep(progress.fraction)
    }
}
