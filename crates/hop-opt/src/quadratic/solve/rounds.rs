//! Carrying out a plan: running its rounds, and keeping the best of their replicas.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use hop_core::{Network, Random, Result, State};
use hop_dynamics::Progress;
use rayon::prelude::*;

use super::merge::Merger;
use super::plan::{Clock, Plan, Round, Workload};
use super::settings::Settings;
use crate::quadratic::methods::engine::Replicas;
use crate::quadratic::methods::method::Method;
use crate::quadratic::sampler::batch::{Length, Supervisor, run_batch};
use crate::quadratic::sampler::prepared::{Candidate, Sampler};
use crate::search::Search;

/// The share of a run between looks at its best replica. Each look costs about a sweep.
const SHARE_BETWEEN_CHECKPOINTS: f64 = 1.0 / 16.0;

/// The fewest sweeps between those looks, so that they add only a few percent to a short run.
const FEWEST_SWEEPS_BETWEEN_CHECKPOINTS: u64 = 32;

/// The relative error allowed in meeting a target: some tens of `f64` roundings.
const TARGET_TOLERANCE: f64 = 1e-14;

/// The relative error of an energy from `f32` lanes. One this near the target is computed exactly.
const LANE_TOLERANCE: f64 = 1e-5;

/// The value of [`Rounds::winner`] until a batch meets the target. It is above every batch's index.
const NO_WINNER: usize = usize::MAX;

/// The best state of a search.
pub(super) struct Outcome {
    pub(super) state: State,
    pub(super) meets_target: bool,
}

/// A search in progress.
pub(super) struct Rounds<'a> {
    sampler: &'a Sampler<'a>,
    search: &'a Search<'a>,
    plan: Plan,
    seed: u64,
    /// The highest energy that meets the target, or minus infinity.
    target_energy: f64,
    /// The lowest batch that has met the target. Only higher ones stop for it, so the result does
    /// not depend on which thread is quicker.
    winner: AtomicUsize,
    /// How long the sampler took to prepare.
    preparation: Duration,
    /// How long a batch takes to merge, once that has been measured.
    merging: OnceLock<Duration>,
}

impl<'a> Rounds<'a> {
    /// `search` must have been started just before the sampler was prepared.
    pub(super) fn new(
        sampler: &'a Sampler<'a>,
        settings: &Settings,
        search: &'a Search<'a>,
    ) -> Self {
        let workload = Workload {
            neurons: sampler.network().neurons(),
            pairs: sampler.network().pair_count(),
            tuning: sampler.engine().tuning(),
            may_merge: sampler.method() != Method::Descent,
        };
        let threads = rayon::current_num_threads();
        let target_energy = settings.target.map_or(f64::NEG_INFINITY, |target| {
            let energy = sampler.energy_at(target);
            let offset = sampler.value_at(0.0);
            energy + TARGET_TOLERANCE * (energy.abs() + offset.abs())
        });
        Self {
            sampler,
            search,
            plan: Plan::new(settings.budget, settings.target.is_some(), workload, threads),
            seed: settings.seed,
            target_energy,
            winner: AtomicUsize::new(NO_WINNER),
            preparation: search.elapsed(),
            merging: OnceLock::new(),
        }
    }

    pub(super) fn run(self) -> Result<Outcome> {
        let mut round = self.plan.first_round(self.clock());
        let mut best = self.run_round(round, None)?;
        while !self.meets_target(&best) && !self.search.is_interrupted() {
            let Some(next) = self.plan.round_after(round, self.clock()) else { break };
            round = next;
            best = self.run_round(round, Some(best))?;
        }
        if !self.meets_target(&best) {
            best = self.sampler.descend(best.state)?;
        }
        Ok(Outcome { meets_target: self.meets_target(&best), state: best.state })
    }

    /// The best of a round's batches and of the earlier rounds.
    fn run_round(&self, round: Round, earlier: Option<Candidate>) -> Result<Candidate> {
        let mut results: Vec<Option<Candidate>> = (0..self.plan.batches)
            .into_par_iter()
            .map(|batch| self.run_one_batch(round, batch))
            .collect::<Result<_>>()?;

        let winner = self.winner.load(Ordering::Relaxed);
        if winner != NO_WINNER {
            return Ok(results.swap_remove(winner).expect("the winner has a result"));
        }
        let mut candidates = earlier.into_iter().chain(results.into_iter().flatten());
        let mut best = candidates.next().expect("the first batch always runs");
        for candidate in candidates {
            best = self.combine(best, candidate, round)?;
        }
        Ok(best)
    }

    /// Runs a batch from hot to cold, unless its result is no longer wanted.
    fn run_one_batch(&self, round: Round, batch: usize) -> Result<Option<Candidate>> {
        if self.is_beaten(batch) || (batch > 0 && self.search.is_over()) {
            return Ok(None);
        }
        let mut random = Random::new(self.seed).task(round.index).task(batch);
        let mut replicas = self.sampler.engine().start(&[], &mut random)?;
        let merging = self.time_to_merge(round, &*replicas);
        let time = self.clock().map(|clock| clock.time_to_sweep(merging));

        let mut watch = Watch {
            rounds: self,
            round,
            batch,
            best: None,
            last_checkpoint: Progress { steps: 0, fraction: 0.0 },
            last_report: 0,
        };
        let sweeps = run_batch(&mut *replicas, Length { sweeps: round.sweeps, time }, &mut watch);
        // The search remembers an interruption, and this batch is ending anyway.
        let _ = self.search.tick(self.plan.share_spent(round, 1.0));

        let best = self.best_of_batch(replicas, watch.best, sweeps)?;
        self.offer(&best);
        if self.meets_target(&best) {
            self.winner.fetch_min(batch, Ordering::Relaxed);
        }
        Ok(Some(best))
    }

    /// The time that merging this round's replicas will take, or 0 if that does not matter. The
    /// first batch that needs to know times the merging of one replica.
    fn time_to_merge(&self, round: Round, replicas: &dyn Replicas) -> Duration {
        if !self.plan.merges(round.sweeps) || !self.clock().is_some_and(Clock::allows_merging) {
            return Duration::ZERO;
        }
        *self.merging.get_or_init(|| {
            let network = self.sampler.network();
            let mut merger = Merger::new(network, &State::low(network.neurons()));
            let start = Instant::now();
            merger.absorb(&replicas.state(0));
            start.elapsed() * self.sampler.engine().replicas() as u32
        })
    }

    /// The best state that a batch has to give. Its energy is exact if it is near the target.
    fn best_of_batch(
        &self,
        mut replicas: Box<dyn Replicas + '_>,
        best_on_the_way: Option<Candidate>,
        sweeps: u64,
    ) -> Result<Candidate> {
        replicas.quench();
        let last = best_replica(&*replicas);
        let best = match best_on_the_way {
            Some(earlier) if earlier.energy < last.energy => earlier,
            _ => last,
        };
        let is_near_target = self.target_energy.is_finite()
            && best.energy <= self.target_energy + LANE_TOLERANCE * self.target_energy.abs();
        if is_near_target {
            return self.sampler.descend(best.state);
        }
        if !self.plan.merges(sweeps) {
            return Ok(best);
        }
        let mut merger = Merger::new(self.sampler.network(), &best.state);
        for replica in 0..self.sampler.engine().replicas() {
            if !self.may_merge_more() {
                break;
            }
            merger.absorb(&replicas.state(replica));
        }
        self.sampler.descend(merger.finish())
    }

    /// Merges two results if that is worth it, and otherwise keeps the better.
    fn combine(
        &self,
        mut best: Candidate,
        mut other: Candidate,
        round: Round,
    ) -> Result<Candidate> {
        if other.energy < best.energy {
            std::mem::swap(&mut best, &mut other);
        }
        if !self.plan.merges(round.sweeps) || !self.may_merge_more() {
            return Ok(best);
        }
        let mut merger = Merger::new(self.sampler.network(), &best.state);
        merger.absorb(&other.state);
        let merged = self.sampler.descend(merger.finish())?;
        self.offer(&merged);
        Ok(merged)
    }

    fn clock(&self) -> Option<Clock> {
        self.search.remaining().map(|left| Clock { left, preparation: self.preparation })
    }

    fn may_merge_more(&self) -> bool {
        !self.search.is_interrupted() && self.clock().is_none_or(Clock::allows_a_check)
    }

    fn is_beaten(&self, batch: usize) -> bool {
        self.winner.load(Ordering::Relaxed) < batch
    }

    fn meets_target(&self, candidate: &Candidate) -> bool {
        candidate.energy <= self.target_energy
    }

    fn offer(&self, candidate: &Candidate) {
        self.search.offer(self.sampler.value_at(candidate.energy));
    }
}

/// The replica with the lowest energy, or the first of several.
fn best_replica(replicas: &dyn Replicas) -> Candidate {
    let energies = replicas.energies().into_iter().enumerate();
    let (replica, energy) =
        energies.min_by(|(_, a), (_, b)| a.total_cmp(b)).expect("a batch has a replica");
    Candidate { state: replicas.state(replica), energy }
}

/// Watches one batch: it notes the best replica now and then, and reports to the observer.
struct Watch<'a> {
    rounds: &'a Rounds<'a>,
    round: Round,
    batch: usize,
    best: Option<Candidate>,
    last_checkpoint: Progress,
    /// The sweep of the last report.
    last_report: u64,
}

impl Supervisor for Watch<'_> {
    fn inspect(&mut self, replicas: &dyn Replicas, progress: Progress) -> ControlFlow<()> {
        let rounds = self.rounds;
        if progress.fraction >= self.last_checkpoint.fraction + SHARE_BETWEEN_CHECKPOINTS
            && progress.steps >= self.last_checkpoint.steps + FEWEST_SWEEPS_BETWEEN_CHECKPOINTS
        {
            self.last_checkpoint = progress;
            let candidate = best_replica(replicas);
            rounds.offer(&candidate);
            if self.best.as_ref().is_none_or(|best| candidate.energy < best.energy) {
                self.best = Some(candidate);
            }
        }
        if progress.steps >= self.last_report + rounds.sampler.sweeps_between_reports() {
            self.last_report = progress.steps;
            rounds.search.tick(rounds.plan.share_spent(self.round, progress.fraction))?;
        }
        let has_met_target = self.best.as_ref().is_some_and(|best| rounds.meets_target(best));
        if has_met_target || rounds.is_beaten(self.batch) {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }
}
