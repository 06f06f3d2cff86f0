//! Drawing samples: each is one replica of a batch, and batches run in parallel.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use hop_core::{Observer, Random, Result, State, check};
use hop_dynamics::Progress;
use rayon::prelude::*;

use super::batch::{Length, Supervisor, refining_stage, run_batch, sweeps_between_reports};
use super::candidate::Candidate;
use super::prepared::Sampler;
use super::samples::{Sample, Samples};
use super::settings::{SampleSettings, Temperature};
use crate::quadratic::methods::engine::{Replicas, Stage};
use crate::quadratic::methods::method::Method;
use crate::quadratic::model::Model;
use crate::search::Search;

/// Lifts a fraction of a run above its rounding error, so that sweep k of n is in stage k of n.
const FRACTION_SLACK: f64 = 4.0 * f64::EPSILON;

/// Draws independent samples from a model. A budget of time includes the preparation.
///
/// With no method, given temperatures call for [`Method::Anneal`], and otherwise it is as for
/// [`Sampler::with_method`].
///
/// ```
/// use hop_opt::quadratic::{Model, SampleSettings, sample};
///
/// let triangle = Model::max_cut(3, [(0, 1, 1.0), (1, 2, 1.0), (2, 0, 1.0)])?;
/// let drawn = sample(&triangle, None, &SampleSettings::default(), &hop_opt::unobserved)?;
/// assert!(drawn.samples.iter().all(|sample| sample.value == 2.0));
/// # Ok::<(), hop_opt::Error>(())
/// ```
///
/// # Errors
/// As for [`Sampler::sample`].
pub fn sample(
    model: &Model,
    method: Option<Method>,
    settings: &SampleSettings,
    observer: Observer<'_>,
) -> Result<Samples> {
    settings.check(model.variables())?;
    let search = Search::start(settings.budget, model.sense(), observer)?;
    let has_temperatures = settings.temperature != Temperature::Auto;
    let method = method.or(has_temperatures.then_some(Method::Anneal));
    Sampler::with_method(model, method)?.draw(settings, &search)
}

impl Sampler<'_> {
    /// Draws independent samples, each from a run of its own.
    ///
    /// Under a budget of sweeps they are the same at any thread count. A budget of time is shared
    /// evenly; every sample is started and checked, even if that takes longer.
    ///
    /// # Errors
    /// If the count or the sweeps are 0, there are more starts than samples, a start or a list of
    /// temperatures has the wrong length, a temperature is negative or not finite, or one is given
    /// to a method that has none.
    pub fn sample(&self, settings: &SampleSettings, observer: Observer<'_>) -> Result<Samples> {
        settings.check(self.model().variables())?;
        self.draw(settings, &Search::start(settings.budget, self.model().sense(), observer)?)
    }

    fn draw(&self, settings: &SampleSettings, search: &Search<'_>) -> Result<Samples> {
        check::that(
            settings.temperature == Temperature::Auto || self.method() == Method::Anneal,
            &format!("the {} method has no temperature", self.method()),
        )?;
        let draw = Draw {
            sampler: self,
            settings,
            search,
            batches: settings.count.div_ceil(self.engine().replicas()),
            sweeps_done: AtomicU64::new(0),
        };
        let samples = draw.all_batches()?;
        Ok(Samples {
            samples,
            sense: self.model().sense(),
            method: self.method(),
            stop: search.stop(),
        })
    }
}

/// One call of [`Sampler::sample`].
struct Draw<'a> {
    sampler: &'a Sampler<'a>,
    settings: &'a SampleSettings,
    search: &'a Search<'a>,
    batches: usize,
    /// Over all batches, for the observer.
    sweeps_done: AtomicU64,
}

impl Draw<'_> {
    fn all_batches(&self) -> Result<Vec<Sample>> {
        let time_to_finish = self.measure_finishing()?;
        // Batches begin in order, so an interruption leaves no gap among the samples.
        let mut drawn: Vec<(usize, Vec<Sample>)> = (0..self.batches)
            .take_while(|&batch| batch == 0 || !self.search.is_interrupted())
            .par_bridge()
            .map(|batch| Ok((batch, self.one_batch(batch, time_to_finish)?)))
            .collect::<Result<_>>()?;
        drawn.sort_unstable_by_key(|&(batch, _)| batch);
        Ok(drawn.into_iter().flat_map(|(_, samples)| samples).collect())
    }

    /// How long it takes to finish one sample. Only a budget of time needs to know.
    fn measure_finishing(&self) -> Result<Duration> {
        if self.search.remaining().is_none() {
            return Ok(Duration::ZERO);
        }
        let state = State::random(self.sampler.model().variables(), &mut Random::new(0));
        let start = Instant::now();
        self.finish(state, self.settings.starts.first(), 0)?;
        Ok(start.elapsed())
    }

    fn one_batch(&self, batch: usize, time_to_finish: Duration) -> Result<Vec<Sample>> {
        let engine = self.sampler.engine();
        let first = batch * engine.replicas();
        let indices = first..self.settings.count.min(first + engine.replicas());
        let count = indices.len();

        let mut random = Random::new(self.settings.seed).task(batch);
        let starts = self.starts(indices.clone());
        let mut replicas = engine.start(&starts, &mut random)?;
        let time = self.time_for(batch, time_to_finish * count as u32);
        let length = Length { sweeps: self.settings.sweeps(), time };
        let mut course =
            Course { draw: self, indices, shared_temperature: 0.0, reported_sweeps: 0 };
        let sweeps = run_batch(&mut *replicas, length, &mut course);

        if self.settings.temperature == Temperature::Auto {
            replicas.quench();
        }
        let mut samples = Vec::with_capacity(count);
        for replica in 0..count {
            let sample = self.finish(replicas.state(replica), starts.get(replica), sweeps)?;
            self.search.offer(sample.value);
            samples.push(sample);
        }
        // The search remembers an interruption, and the next batch asks it.
        let _ = course.report(sweeps);
        Ok(samples)
    }

    /// The starts of these samples, or none if they are random.
    fn starts(&self, indices: Range<usize>) -> Vec<State> {
        let starts = &self.settings.starts;
        if starts.is_empty() {
            return Vec::new();
        }
        indices.map(|index| starts[index % starts.len()].clone()).collect()
    }

    /// The time in which a batch sweeps: its share of what is left, less what finishing takes.
    fn time_for(&self, batch: usize, finishing: Duration) -> Option<Duration> {
        let turns_left = (self.batches - batch).div_ceil(rayon::current_num_threads());
        let share = self.search.remaining()? / turns_left as u32;
        // Finishing was timed once and on a random state, so it may be overrated.
        Some(share - finishing.min(share / 2))
    }

    fn finish(&self, mut state: State, start: Option<&State>, sweeps: u64) -> Result<Sample> {
        if self.settings.temperature == Temperature::Auto {
            let network = self.sampler.model().network();
            let mut end = Candidate::below(state, network)?;
            if let Some(start) = start {
                let near_start = Candidate::below(start.clone(), network)?;
                if near_start.energy < end.energy {
                    end = near_start;
                }
            }
            state = end.state;
        }
        let value = self.sampler.model().value(&state)?;
        Ok(Sample { state, value, sweeps })
    }
}

/// Gives one batch its temperatures, and reports its progress.
struct Course<'a> {
    draw: &'a Draw<'a>,
    /// The samples in the batch.
    indices: Range<usize>,
    /// The present temperature, if all the samples have the same.
    shared_temperature: f64,
    reported_sweeps: u64,
}

impl Course<'_> {
    /// Each replica's temperature, unless the method follows its own schedule.
    fn temperatures(&mut self, fraction: f64) -> Option<&[f64]> {
        self.shared_temperature = match &self.draw.settings.temperature {
            Temperature::Auto => return None,
            Temperature::Fixed(temperature) => *temperature,
            Temperature::Schedule(stages) => {
                let stage = ((fraction + FRACTION_SLACK) * stages.len() as f64) as usize;
                stages[stage.min(stages.len() - 1)]
            }
            Temperature::PerSample(all) => return Some(&all[self.indices.clone()]),
        };
        Some(std::slice::from_ref(&self.shared_temperature))
    }

    fn report(&mut self, sweeps: u64) -> ControlFlow<()> {
        let draw = self.draw;
        let new_sweeps = sweeps - self.reported_sweeps;
        self.reported_sweeps = sweeps;
        let done = draw.sweeps_done.fetch_add(new_sweeps, Ordering::Relaxed) + new_sweeps;
        let total = draw.batches as f64 * draw.settings.sweeps() as f64;
        draw.search.tick(done as f64 / total)
    }
}

impl Supervisor for Course<'_> {
    fn stage(&mut self, fraction: f64) -> Stage<'_> {
        let settings = self.draw.settings;
        let refines = settings.temperature == Temperature::Auto && !settings.starts.is_empty();
        let fraction = if refines { refining_stage(fraction) } else { fraction };
        Stage { temperatures: self.temperatures(fraction), ..Stage::at(fraction) }
    }

    fn inspect(&mut self, _: &dyn Replicas, progress: Progress) -> ControlFlow<()> {
        if progress.steps
            >= self.reported_sweeps + sweeps_between_reports(self.draw.sampler.model().network())
        {
            self.report(progress.steps)?;
        }
        ControlFlow::Continue(())
    }
}
