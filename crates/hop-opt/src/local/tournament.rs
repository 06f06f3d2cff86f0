//! Sharing a budget among styles of search.
//!
//! No one style leads on every problem. So all of them run short trials of growing length, and then
//! ever fewer get ever longer runs. The last round refines the best state.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use hop_core::{Budget, Random};
use rayon::prelude::*;

use super::pace::{Course, Pace, Score};
use crate::search::Search;
use crate::sense::Sense;

/// The sweeps of a first trial, which are about the fewest in which feedback finds a temperature.
const FIRST_TRIAL_SWEEPS: u64 = 100;

/// The length of a trial over that of the one before.
const TRIAL_GROWTH: f64 = 3.0;

/// The share of the budget for all the trials.
const TRIAL_SHARE: f64 = 0.2;

/// The further work of a search with no budget that has found nothing feasible: a few seconds.
const PERSEVERANCE: f64 = 2e9;

/// A round after the trials.
struct Final {
    /// How many of the best styles take part.
    styles: usize,
    runs: usize,
    /// Its share of the budget that is left.
    share: f64,
    /// Whether it starts from the best state.
    refines: bool,
}

const FINALS: [Final; 3] = [
    Final { styles: 4, runs: 8, share: 0.35, refines: false },
    Final { styles: 2, runs: 4, share: 0.65, refines: false },
    Final { styles: 2, runs: 2, share: 1.0, refines: true },
];

/// A state with its exact score.
#[derive(Debug, Clone)]
pub(crate) struct Entry<State> {
    pub(crate) state: State,
    pub(crate) score: Score,
}

/// A problem, with the styles in which it can be searched.
pub(crate) trait Styles: Sync {
    type State: Send + Sync;

    fn count(&self) -> usize;

    /// About the work of one sweep.
    fn sweep_work(&self) -> u64;

    /// The work of a search that is given no budget.
    fn default_work(&self) -> u64;

    /// The best state of one run.
    fn run(
        &self,
        style: usize,
        start: Option<&Self::State>,
        pace: &mut Pace<'_>,
        random: Random,
    ) -> Entry<Self::State>;
}

/// The terms of one search.
pub(crate) struct Rules<'a> {
    pub(crate) search: &'a Search<'a>,
    pub(crate) sense: Sense,
    /// The cost at which the search may stop.
    pub(crate) goal: Option<f64>,
    /// Steps are sweeps, of all the runs together.
    pub(crate) budget: Budget,
    pub(crate) seed: u64,
    /// Whether a feasible state may exist, so that failing to find one is worth more work.
    pub(crate) perseveres: bool,
}

/// The best state that the budget finds. It is never worse than `start`.
pub(crate) fn search<S: Styles>(
    styles: &S,
    rules: &Rules<'_>,
    start: Option<Entry<S::State>>,
) -> Entry<S::State> {
    let total = match rules.budget {
        Budget::Auto => styles.default_work() as f64,
        Budget::Steps(sweeps) => sweeps as f64 * styles.sweep_work() as f64,
        Budget::Time(time) => time.as_secs_f64(),
    };
    let ranking = (0..styles.count()).collect();
    let mut tournament =
        Tournament { styles, rules, total, work_spent: 0.0, rounds: 0, ranking, best: start };
    // A break only says that the search ended early.
    let is_spent = tournament.play_all().is_continue();
    let is_infeasible = tournament.best.as_ref().is_some_and(|best| best.score.broken > 0);
    if is_spent && is_infeasible && rules.perseveres && rules.budget == Budget::Auto {
        tournament.total += PERSEVERANCE;
        let _ = tournament.play_all();
    }
    tournament.best.expect("the first run is never skipped")
}

struct Round {
    styles: usize,
    runs: usize,
    /// The seconds or the work for all of its runs.
    length: f64,
    /// A limit on each run's work, beside that length.
    most_work: Option<u64>,
    refines: bool,
}

struct Tournament<'a, S: Styles> {
    styles: &'a S,
    rules: &'a Rules<'a>,
    /// The budget, in seconds or in work.
    total: f64,
    work_spent: f64,
    rounds: usize,
    /// The styles, with the best first.
    ranking: Vec<usize>,
    best: Option<Entry<S::State>>,
}

impl<S: Styles> Tournament<'_, S> {
    fn play_all(&mut self) -> ControlFlow<()> {
        let count = self.styles.count();
        let before = self.left();
        let trial = Round {
            styles: count,
            runs: count,
            length: TRIAL_SHARE * before,
            most_work: Some(FIRST_TRIAL_SWEEPS * self.styles.sweep_work()),
            refines: self.rounds == 0 && self.best.is_some(),
        };
        self.play(&trial)?;

        // Counting down from the last trial makes that one as long as it can be.
        let first_length = before - self.left();
        let mut lengths = Vec::new();
        let mut length = (TRIAL_SHARE * before - first_length) * (1.0 - 1.0 / TRIAL_GROWTH);
        while length > first_length {
            lengths.push(length);
            length /= TRIAL_GROWTH;
        }
        for &length in lengths.iter().rev() {
            self.play(&Round { length, most_work: None, refines: false, ..trial })?;
        }

        // If even the first trials were cut short, the time is better spent on the longest runs.
        let skipped = usize::from(lengths.is_empty());
        for &Final { styles, runs, share, refines } in &FINALS[skipped..] {
            let length = share * self.left();
            let styles = styles.min(count);
            self.play(&Round { styles, runs, length, most_work: None, refines })?;
        }
        ControlFlow::Continue(())
    }

    /// The seconds or the work that are left.
    fn left(&self) -> f64 {
        match self.rules.search.remaining() {
            Some(time) => time.as_secs_f64(),
            None => (self.total - self.work_spent).max(0.0),
        }
    }

    /// Runs a round and ranks its styles. Breaks if the search is over.
    fn play(&mut self, round: &Round) -> ControlFlow<()> {
        let Rules { search, sense, goal, budget, seed, .. } = *self.rules;
        let mut runs = round.runs;
        let mut course = Course {
            search,
            sense,
            goal,
            work: round.most_work,
            time: None,
            spent: self.work_spent / self.total,
            winner: AtomicUsize::new(usize::MAX),
        };
        if budget.time().is_some() {
            let threads = rayon::current_num_threads();
            runs = runs.next_multiple_of(threads);
            course.time = Some(Duration::from_secs_f64(round.length / (runs / threads) as f64));
        } else {
            let work = (round.length / runs as f64) as u64;
            let work = work.min(round.most_work.unwrap_or(u64::MAX)).max(1);
            course.work = Some(work);
            self.work_spent += work as f64 * runs as f64;
        }
        if let Some(best) = &self.best {
            course.offer(best.score);
            if course.is_met(best.score) || search.is_over() {
                return ControlFlow::Break(());
            }
        }

        let start = self.best.as_ref().filter(|_| round.refines).map(|best| &best.state);
        let random = Random::new(seed).task(self.rounds);
        let run_one = |run: usize| {
            if course.is_beaten(run) || (run > 0 && search.is_over()) {
                return None;
            }
            let style = self.ranking[run % round.styles];
            let mut pace = Pace::start(&course, run);
            let entry = self.styles.run(style, start, &mut pace, random.task(run));
            if course.is_met(entry.score) {
                course.winner.fetch_min(run, Ordering::Relaxed);
            }
            Some(Finish { run, style, entry })
        };
        let mut results: Vec<_> =
            (0..runs).into_par_iter().with_max_len(1).filter_map(run_one).collect();
        let winner = course.winner.load(Ordering::Relaxed);
        results.retain(|result| winner == usize::MAX || result.run == winner);
        self.record(results);
        self.rounds += 1;
        ControlFlow::Continue(())
    }

    /// Ranks the styles by their best run. A tie keeps their order.
    fn record(&mut self, mut results: Vec<Finish<S::State>>) {
        results
            .sort_by(|a, b| a.entry.score.partial_cmp(&b.entry.score).expect("scores are finite"));
        let place = |&style: &usize| results.iter().position(|result| result.style == style);
        self.ranking.sort_by_key(|style| place(style).unwrap_or(usize::MAX));
        if let Some(first) = results.into_iter().next()
            && self.best.as_ref().is_none_or(|best| first.entry.score < best.score)
        {
            self.best = Some(first.entry);
        }
    }
}

struct Finish<State> {
    run: usize,
    style: usize,
    entry: Entry<State>,
}
