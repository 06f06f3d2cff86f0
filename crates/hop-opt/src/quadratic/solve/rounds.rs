//! Carrying out a plan: running its rounds, and keeping the best of their replicas.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use hop_core::{Network, Random, Result, Sparse, State};
use hop_dynamics::Progress;
use rayon::prelude::*;

use super::contest::{Contest, Score};
use super::goal::Goal;
use super::plan::{
    Clock, Plan, Position, Recombination, Role, Round, STATES_IN_A_GROUP, Workload, is_sparse,
};
use super::recombine::{is_patchy, recombine};
use super::settings::Settings;
use crate::quadratic::methods::choice::{Choice, Purpose, choose};
use crate::quadratic::methods::engine::{Replicas, Stage};
use crate::quadratic::methods::method::Method;
use crate::quadratic::sampler::batch::{
    Length, Supervisor, refining_stage, run_batch, sweeps_between_reports,
};
use crate::quadratic::sampler::candidate::{Candidate, ranked_replicas};
use crate::search::Search;

/// The share of a run between looks at its best replica.
const SHARE_BETWEEN_CHECKPOINTS: f64 = 1.0 / 16.0;

/// Those looks are a sweep apart for each replica, so that they add only a few percent to a short
/// run, but never need to be further apart than this.
const MOST_SWEEPS_FOR_A_CHECKPOINT: u64 = 32;

/// The value of [`Rounds::winner`] until a batch meets the target. It is above every batch's index.
const NO_WINNER: usize = usize::MAX;

/// The best state of a search.
pub(super) struct Outcome {
    pub(super) state: State,
    pub(super) method: Option<Method>,
    pub(super) meets_target: bool,
}

/// What the rounds so far have found and spent.
struct Record {
    best: Option<Candidate>,
    /// The method that found the best.
    method: Method,
    position: Position,
}

/// A search in progress.
pub(super) struct Rounds<'a> {
    network: &'a Sparse,
    contenders: Vec<Choice>,
    goal: Goal,
    search: &'a Search<'a>,
    plan: Plan,
    seed: u64,
    /// The lowest batch that has met the target. Only higher ones stop for it, so the result does
    /// not depend on which thread is quicker.
    winner: AtomicUsize,
    /// How long the methods took to prepare.
    preparation: Duration,
}

impl<'a> Rounds<'a> {
    pub(super) fn new(
        network: &'a Arc<Sparse>,
        goal: Goal,
        settings: &Settings,
        search: &'a Search<'a>,
    ) -> Result<Self> {
        let began = search.elapsed();
        let contenders = choose(network, settings.method, Purpose::Search)?;
        let workload = Workload {
            neurons: network.neurons(),
            pairs: network.pair_count(),
            tuning: contenders[0].engine.tuning(),
            contenders: contenders.len(),
            recombination: recombination(network, settings.method),
        };
        let threads = rayon::current_num_threads();
        let preparation = search.elapsed() - began;
        let clock = search.remaining().map(|left| Clock { left, preparation });
        let plan = Plan::new(settings.budget, settings.target.is_some(), workload, threads, clock);
        let winner = AtomicUsize::new(NO_WINNER);
        Ok(Self {
            network,
            contenders,
            goal,
            search,
            plan,
            seed: settings.seed,
            winner,
            preparation,
        })
    }

    pub(super) fn run(self, start: Option<State>) -> Result<Outcome> {
        let method = self.contenders[0].method;
        let mut record = Record { best: None, method, position: Position::default() };
        if let Some(start) = start {
            let best = Candidate::below(start, self.network)?;
            self.offer(&best);
            record.best = Some(best);
            for contender in 0..self.plan.contenders {
                self.play(contender, Role::Refiner, &mut record)?;
            }
        }
        let mut contest = Contest::new(self.plan.contenders);
        if self.plan.has_target {
            contest = contest.with_late_outsiders();
        }
        while self.run_heat(&mut contest, &mut record)?.is_continue() {}

        let mut best = record.best.expect("there is always a first round");
        // The results of rounded engines have already descended on the exact weights.
        if !self.contenders[0].is_rounded && !self.goal.is_met(best.energy) {
            best = Candidate::below(best.state, self.network)?;
        }
        let meets_target = self.goal.is_met(best.energy);
        Ok(Outcome { state: best.state, method: Some(record.method), meets_target })
    }

    /// Runs a round for each entrant, and breaks if the search is over.
    fn run_heat(&self, contest: &mut Contest, record: &mut Record) -> Result<ControlFlow<()>> {
        let heat = record.position.heat;
        let mut scores = Vec::new();
        let mut leaders_sweeps = 0;
        for contender in contest.entrants(heat) {
            let role = if contender == contest.leader() { Role::Leader } else { Role::Challenger };
            let sweeps_before = record.position.sweeps;
            let Some(score) = self.play(contender, role, record)? else {
                return Ok(ControlFlow::Break(()));
            };
            scores.push(score);
            if role == Role::Leader {
                leaders_sweeps = record.position.sweeps - sweeps_before;
            }
        }
        contest.record(heat, &scores);
        record.position.heat += 1;
        record.position.leaders_sweeps += leaders_sweeps;
        Ok(ControlFlow::Continue(()))
    }

    /// Runs a contender's next round and records it, unless the search is over.
    fn play(&self, contender: usize, role: Role, record: &mut Record) -> Result<Option<Score>> {
        let is_done =
            |best: &Candidate| self.goal.is_met(best.energy) || self.search.is_interrupted();
        if record.best.as_ref().is_some_and(is_done) {
            return Ok(None);
        }
        let choice = &self.contenders[contender];
        let tuning = choice.engine.tuning();
        let Some(round) = self.plan.round(role, tuning, record.position, self.clock()) else {
            return Ok(None);
        };
        let start = record.best.as_ref().filter(|_| role == Role::Refiner);
        let starts =
            start.map_or(Vec::new(), |start| vec![start.state.clone(); choice.engine.replicas()]);
        let mut results = self.run_round(choice, round, &starts)?;

        results.sort_by(|a, b| a.energy.total_cmp(&b.energy));
        let energy = results[0].energy;
        if record.best.as_ref().is_none_or(|best| energy < best.energy) {
            record.method = choice.method;
        }
        results.extend(record.best.take());
        record.best = Some(self.combine(results, round)?);
        record.position.rounds += 1;
        record.position.sweeps += round.sweeps;
        Ok(Some(Score { contender, energy }))
    }

    /// The result of each batch that ran, or only that of the winner.
    fn run_round(&self, choice: &Choice, round: Round, starts: &[State]) -> Result<Vec<Candidate>> {
        let mut results: Vec<Option<Candidate>> = (0..self.plan.batches)
            .into_par_iter()
            .map(|batch| self.run_one_batch(choice, round, batch, starts))
            .collect::<Result<_>>()?;
        let winner = self.winner.load(Ordering::Relaxed);
        if winner != NO_WINNER {
            results = vec![results.swap_remove(winner)];
        }
        Ok(results.into_iter().flatten().collect())
    }

    /// Runs a batch from hot to cold, unless its result is no longer wanted.
    fn run_one_batch(
        &self,
        choice: &Choice,
        round: Round,
        batch: usize,
        starts: &[State],
    ) -> Result<Option<Candidate>> {
        if self.is_beaten(batch) || (batch > 0 && self.search.is_over()) {
            return Ok(None);
        }
        let mut random = Random::new(self.seed).task(round.position.rounds).task(batch);
        let mut replicas = choice.engine.start(starts, &mut random)?;
        let groups = |sweeps| self.plan.groups_of_replicas(choice.engine.replicas(), sweeps);
        let all_groups =
            groups(round.sweeps) + usize::from(self.plan.recombines_results(round.sweeps));
        let time = self.clock().map(|clock| clock.time_to_sweep(round, all_groups));

        let mut watch = Watch {
            rounds: self,
            round,
            batch,
            // A method that rounds a stiff model's weights may be far out, and it will not lead.
            is_trusted: !choice.is_rounded || round.role == Role::Leader,
            sweeps_for_a_checkpoint: MOST_SWEEPS_FOR_A_CHECKPOINT
                .min(choice.engine.replicas() as u64),
            best: None,
            last_checkpoint: Progress { steps: 0, fraction: 0.0 },
            last_report: 0,
        };
        let sweeps = run_batch(&mut *replicas, Length { sweeps: round.sweeps, time }, &mut watch);
        // The search remembers an interruption, and this batch is ending anyway.
        let _ = self.search.tick(self.plan.share_spent(round, 1.0));

        replicas.quench();
        let mut best = Candidate::best_of(&*replicas);
        if let Some(earlier) = watch.best.filter(|earlier| earlier.energy < best.energy) {
            best = earlier;
        }
        if choice.is_rounded || self.goal.is_near(best.energy) {
            best = Candidate::below(best.state, self.network)?;
        }
        if groups(sweeps) > 0 {
            let others = ranked_replicas(&*replicas).into_iter().skip(1);
            let others = others
                .take(groups(sweeps) * STATES_IN_A_GROUP)
                .map(|replica| replicas.state(replica));
            // The results of the batches are still to be recombined, and gain more.
            best = self.absorb(best, others, 1, &mut random)?;
        }
        self.offer(&best);
        if self.goal.is_met(best.energy) {
            self.winner.fetch_min(batch, Ordering::Relaxed);
        }
        Ok(Some(best))
    }

    /// The best of some results, recombined with the others if that is worth it.
    fn combine(&self, mut results: Vec<Candidate>, round: Round) -> Result<Candidate> {
        results.sort_by(|a, b| a.energy.total_cmp(&b.energy));
        let best = results.remove(0);
        if !self.plan.recombines_results(round.sweeps) {
            return Ok(best);
        }
        let mut random = Random::new(self.seed).task(round.position.rounds).task(self.plan.batches);
        self.absorb(best, results.into_iter().map(|result| result.state), 0, &mut random)
    }

    /// Improves a result with other states, a group at a time, while time is left for `later_groups`.
    fn absorb(
        &self,
        mut best: Candidate,
        mut others: impl Iterator<Item = State>,
        later_groups: usize,
        random: &mut Random,
    ) -> Result<Candidate> {
        let needed =
            self.clock().map_or(Duration::ZERO, |clock| clock.time_to_recombine(1 + later_groups));
        while !self.goal.is_met(best.energy) && self.search.has_time_for(needed) {
            let group: Vec<State> = others.by_ref().take(STATES_IN_A_GROUP).collect();
            if group.is_empty() {
                break;
            }
            let state = recombine(self.network, &best.state, &group, random)?;
            best = Candidate::below(state, self.network)?;
            self.offer(&best);
        }
        Ok(best)
    }

    fn clock(&self) -> Option<Clock> {
        self.search.remaining().map(|left| Clock { left, preparation: self.preparation })
    }

    fn is_beaten(&self, batch: usize) -> bool {
        self.winner.load(Ordering::Relaxed) < batch
    }

    fn offer(&self, candidate: &Candidate) {
        self.search.offer(self.goal.value_at(candidate.energy));
    }
}

fn recombination(network: &Sparse, method: Option<Method>) -> Recombination {
    // The baseline shows what the plain network does unaided.
    if method == Some(Method::Descent) || !is_sparse(network.neurons(), network.pair_count()) {
        Recombination::Never
    } else if is_patchy(network) {
        Recombination::Replicas
    } else {
        Recombination::Results
    }
}

/// Watches one batch: it notes the best replica now and then, and reports to the observer.
struct Watch<'a> {
    rounds: &'a Rounds<'a>,
    round: Round,
    batch: usize,
    /// Whether the energies on the way go on record.
    is_trusted: bool,
    sweeps_for_a_checkpoint: u64,
    best: Option<Candidate>,
    last_checkpoint: Progress,
    /// The sweep of the last report.
    last_report: u64,
}

impl Supervisor for Watch<'_> {
    fn stage(&mut self, fraction: f64) -> Stage<'_> {
        let refines = self.round.role == Role::Refiner;
        let fraction = if refines { refining_stage(fraction) } else { fraction };
        Stage { selects: self.rounds.plan.selects(), ..Stage::at(fraction) }
    }

    fn inspect(&mut self, replicas: &dyn Replicas, progress: Progress) -> ControlFlow<()> {
        let rounds = self.rounds;
        if progress.fraction >= self.last_checkpoint.fraction + SHARE_BETWEEN_CHECKPOINTS
            && progress.steps >= self.last_checkpoint.steps + self.sweeps_for_a_checkpoint
        {
            self.last_checkpoint = progress;
            let candidate = Candidate::best_of(replicas);
            if self.is_trusted {
                rounds.offer(&candidate);
            }
            if self.best.as_ref().is_none_or(|best| candidate.energy < best.energy) {
                self.best = Some(candidate);
            }
        }
        if progress.steps >= self.last_report + sweeps_between_reports(rounds.network) {
            self.last_report = progress.steps;
            rounds.search.tick(rounds.plan.share_spent(self.round, progress.fraction))?;
        }
        let has_met_target = self.best.as_ref().is_some_and(|best| rounds.goal.is_met(best.energy));
        if has_met_target || rounds.is_beaten(self.batch) {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }
}
