//! Choosing a method, running it once or many times, and keeping the best tour.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use hop_core::{Random, Result, State, check};
use hop_dynamics::{Stop, Update};
use ndarray::Array1;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Constants, Encoding, Instance, Penalties, Tour, anneal, discrete, tank};
use crate::limited::Limits;
use crate::search::Search;
use crate::sense::Sense;
use crate::{Budget, Improvement, Observer};

/// Runs of a whole network between looks at the best tour.
const RUNS_AT_ONCE: usize = 64;

/// Is shown the outputs after each step, if it asks for them, and can stop the run.
pub(super) type Watcher<'a> =
    &'a mut (dyn FnMut(&dyn Fn() -> Array1<f64>) -> ControlFlow<()> + Send);

/// A way to run the network.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Mean-field annealing with exact row and column sums, on one clamped part of the tour at a
    /// time. It always gives a tour.
    Anneal {
        /// The steps in which each part is cooled.
        steps: u32,
    },
    /// The continuous network of Hopfield and Tank.
    Tank(Constants),
    /// Threshold neurons.
    Discrete {
        /// Asynchronous or synchronous.
        update: Update,
        /// Whether stochastic updates at a falling temperature come before the descent.
        cooled: bool,
        /// By default, those of [`Encoding::new`].
        penalties: Option<Penalties>,
    },
}

impl Default for Method {
    fn default() -> Self {
        Self::Anneal { steps: anneal::STEPS }
    }
}

impl Method {
    /// The encoding that this method runs, or for annealing the default one.
    pub fn encoding(self, instance: &Instance) -> Result<Encoding> {
        let encoding = Encoding::new(instance)?;
        match self {
            Self::Tank(constants) => constants.apply(encoding),
            Self::Discrete { penalties: Some(penalties), .. } => encoding.with_penalties(penalties),
            _ => Ok(encoding),
        }
    }
}

/// How to solve.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The method.
    pub method: Method,
    /// Time for all the runs, or steps for each: annealed parts, Euler steps or sweeps.
    pub budget: Budget,
    /// Independent runs. By default one; under a time budget, tank and discrete make as many as fit.
    pub runs: Option<usize>,
    /// A tour to start from.
    pub start: Option<Tour>,
    /// The seed of every random choice.
    pub seed: u64,
}

/// The best of some runs.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Solution {
    /// The shortest tour, begun at the first city; none if no run ended in a tour.
    pub tour: Option<Tour>,
    /// Its length, summed from the instance's distances.
    pub length: Option<f64>,
    /// The runs made.
    pub runs: usize,
    /// Those that ended in a tour.
    pub valid_runs: usize,
    /// If none did, the constraints that the first end state breaks.
    pub broken: Vec<String>,
    /// Each new shortest length.
    pub history: Vec<Improvement>,
    /// The budget ran out, or the observer stopped the search.
    pub stop: Stop,
    /// The index of the run that gave the tour.
    pub best_run: usize,
}

impl Solution {
    fn count(
        &mut self,
        instance: &Instance,
        run: usize,
        tour: Option<Tour>,
        search: &Search<'_>,
    ) -> Result<()> {
        if let Some(tour) = tour.map(Tour::rotated) {
            let length = instance.length(&tour)?;
            search.offer(length);
            self.valid_runs += 1;
            if self.length.is_none_or(|best| length < best) {
                (self.tour, self.length, self.best_run) = (Some(tour), Some(length), run);
                self.broken.clear();
            }
        }
        self.runs += 1;
        Ok(())
    }
}

/// Looks for a short tour.
pub fn solve(instance: &Instance, settings: &Settings, observer: Observer<'_>) -> Result<Solution> {
    check::that(settings.runs != Some(0), "there must be at least one run")?;
    settings.start.iter().try_for_each(|start| instance.length(start).map(drop))?;
    let search = Search::start(settings.budget, Sense::Minimize, observer)?;
    let mut solution = Solution::default();
    if let Method::Anneal { steps } = settings.method {
        check::that(steps > 0, "annealing needs at least one step")?;
        let runs = settings.runs.unwrap_or(1);
        while solution.runs < runs && (solution.runs == 0 || !search.is_over()) {
            let tour = anneal::run(instance, settings, steps, (solution.runs, runs), &search)?;
            solution.count(instance, solution.runs, Some(tour), &search)?;
        }
    } else {
        run_whole_networks(instance, settings, &search, &mut solution)?;
    }
    Ok(Solution { stop: search.stop(), history: search.finish(solution.length), ..solution })
}

fn run_whole_networks(
    instance: &Instance,
    settings: &Settings,
    search: &Search<'_>,
    solution: &mut Solution,
) -> Result<()> {
    let encoding = settings.method.encoding(instance)?;
    let runs = settings.runs.unwrap_or(if search.remaining().is_some() { usize::MAX } else { 1 });
    let latest_micros = AtomicU64::new(0);
    let may_start = |run: usize| {
        run == 0 || search.has_time_for(Duration::from_micros(latest_micros.load(Relaxed)))
    };
    for first in (0..runs).step_by(RUNS_AT_ONCE).take_while(|&first| may_start(first)) {
        let one = |run: usize| {
            let start = search.elapsed();
            if !may_start(run) {
                return Ok(None);
            }
            let (mut last, mut cut_short) = (start, false);
            let state = settle(&encoding, settings, (run, search.remaining()), &mut |_| {
                // Ending a run takes about as long as a step.
                let step = search.elapsed() - last;
                last += step;
                cut_short = search.tick(first as f64 / runs as f64).is_break()
                    || !search.has_time_for(2 * step);
                if cut_short { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            latest_micros.store((search.elapsed() - start).as_micros() as u64, Relaxed);
            // A run that was cut short is no failure of the network.
            Ok(Some(state).filter(|state| run == 0 || !cut_short || encoding.tour(state).is_some()))
        };
        let ends: Vec<_> = (first..runs.min(first.saturating_add(RUNS_AT_ONCE)))
            .into_par_iter()
            .map(one)
            .collect::<Result<_>>()?;
        for (run, state) in (first..).zip(&ends).filter_map(|(run, end)| Some((run, end.as_ref()?)))
        {
            if solution.runs == 0 && encoding.tour(state).is_none() {
                solution.broken = encoding.broken(state)?;
            }
            solution.count(instance, run, encoding.tour(state), search)?;
        }
    }
    Ok(())
}

pub(super) fn settle(
    encoding: &Encoding,
    settings: &Settings,
    (run, time): (usize, Option<Duration>),
    watch: Watcher<'_>,
) -> Result<State> {
    let start = settings.start.as_ref().map(|tour| encoding.state(tour)).transpose()?;
    let steps = if let Budget::Steps(steps) = settings.budget { Some(steps) } else { None };
    let random = Random::new(settings.seed).task(run);
    match settings.method {
        Method::Discrete { update, cooled, .. } => discrete::settle(
            encoding,
            (update, cooled),
            start,
            Limits { steps, time },
            random,
            watch,
        ),
        Method::Tank(constants) => tank::settle(encoding, constants, start, steps, random, watch),
        Method::Anneal { .. } => {
            Err(hop_core::Error::Invalid("annealing does not run the whole network".into()))
        }
    }
}
