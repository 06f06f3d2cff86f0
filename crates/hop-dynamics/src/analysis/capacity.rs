//! Sweeps over rule, load, noise and temperature on random patterns.
//!
//! Each cell of a sweep depends only on its own settings and the seed, so cells can be run on
//! different machines and give exactly the rows of a single run.

use hop_core::{Memory, Observer, Patterns, Random, Result, Rule, TaskCounter, check};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::probe::Probe;
use super::score::{Score, Trial};
use crate::settings::Settings;

/// The most cues that share one set of random patterns. Sharing spreads the cost of storing.
const MAX_TRIALS_PER_SET: usize = 20;

/// The fewest sets of patterns, since errors come from the spread between them. The default 100
/// trials need this many anyway, so a smaller run never stores more than they do.
const MIN_SETS: usize = 5;

/// One point of a sweep.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// The storage rule.
    pub rule: Rule,
    /// The number of neurons.
    pub neurons: usize,
    /// Patterns per neuron; at least one pattern is stored.
    pub load: f64,
    /// The noise on each cue: for bits, the share that is flipped.
    pub noise: f64,
    /// The number of cues.
    pub trials: usize,
    /// How the cues are run, with the temperature and the seed.
    pub settings: Settings,
}

impl Cell {
    /// The number of patterns stored.
    pub fn patterns(&self) -> usize {
        ((self.load * self.neurons as f64).round() as usize).max(1)
    }

    /// Refuses settings that are out of range, without running anything.
    ///
    /// # Errors
    /// If there are no neurons or no trials, or the load, noise or temperature is out of range.
    pub fn check(&self) -> Result<()> {
        check::at_least_one("neuron and one trial", self.neurons.min(self.trials))?;
        check::non_negative("the load", self.load)?;
        check::non_negative("noise", self.noise)?;
        check::non_negative("the temperature", self.settings.temperature)
    }

    /// Measures a Hopfield memory. The observer is told the share of trials that are done.
    ///
    /// ```
    /// use hop_dynamics::analysis::capacity::Cell;
    /// use hop_dynamics::{Rule, Settings, unobserved};
    ///
    /// let settings = Settings::default();
    /// let cell = Cell { rule: Rule::Hebb, neurons: 500, load: 0.03, noise: 0.1, trials: 20, settings };
    /// assert_eq!(cell.measure(&unobserved)?.exact, 1.0);
    /// # Ok::<(), hop_dynamics::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Interrupted`](hop_core::Error::Interrupted) if the observer breaks, and as for
    /// [`Cell::check`] and [`Memory::store`].
    pub fn measure(&self, observer: Observer<'_>) -> Result<Score> {
        self.measure_with(observer, |random, observer| {
            let patterns = Patterns::random(self.patterns(), self.neurons, random)?;
            Memory::store_observed(patterns, self.rule, observer)
        })
    }

    /// Measures the memories that `store` makes from a random stream, under an observer.
    ///
    /// # Errors
    /// Those of `store`, and as for [`Cell::measure`].
    pub fn measure_with<P: Probe>(
        &self,
        observer: Observer<'_>,
        store: impl Fn(&mut Random, Observer<'_>) -> Result<P> + Sync,
    ) -> Result<Score> {
        Ok(Score::of_sets(&self.trials_with(observer, store)?))
    }

    /// The trials behind [`Cell::measure_with`], in a list for each set of patterns.
    ///
    /// # Errors
    /// As for that.
    pub fn trials_with<P: Probe>(
        &self,
        observer: Observer<'_>,
        store: impl Fn(&mut Random, Observer<'_>) -> Result<P> + Sync,
    ) -> Result<Vec<Vec<Trial>>> {
        self.check()?;
        // Rules, noises and temperatures all meet the same patterns, which steadies comparisons.
        let stream = Random::new(self.settings.seed).task(self.patterns());
        let sets = self.trials.div_ceil(MAX_TRIALS_PER_SET).max(MIN_SETS).min(self.trials);
        let counter = TaskCounter::new(self.trials, observer);
        let run_set = |set: usize| {
            let stream = stream.task(set);
            let memory = store(&mut stream.clone(), &|_| counter.poll())?;
            let trials = self.trials / sets + usize::from(set < self.trials % sets);
            // Storkey's rule favours late patterns, so probes are spread over all of them.
            let pattern = |trial: usize| (2 * trial + 1) * memory.count() / (2 * trials);
            let probe = |trial| {
                let random = &mut stream.task(trial);
                let index = pattern(trial);
                let result =
                    memory.probe(index, self.noise, &self.settings, random, &|_| counter.poll())?;
                counter.finish_task()?;
                Ok(result)
            };
            (0..trials).into_par_iter().map(probe).collect()
        };
        (0..sets).into_par_iter().map(run_set).collect()
    }
}
