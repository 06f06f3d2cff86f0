//! Recall against noise.

use hop_core::{Observer, Random, Result, TaskCounter, check};
use rayon::prelude::*;

use super::probe::Probe;
use super::score::{Score, Trial};
use crate::settings::Settings;

/// Scores `trials` probes for each pattern (the outer list) at each level of noise.
///
/// The observer is told the share of probes that are done.
///
/// ```
/// use hop_dynamics::analysis::basins;
/// use hop_dynamics::{Memory, Patterns, Random, Rule, Settings, unobserved};
///
/// let memory = Memory::store(Patterns::random(3, 200, &mut Random::new(0))?, Rule::Hebb)?;
/// let scores = basins(&memory, &[0.1, 0.9], 10, &Settings::default(), &unobserved)?;
/// assert_eq!([scores[0][0].exact, scores[0][1].exact], [1.0, 0.0]);
/// # Ok::<(), hop_dynamics::Error>(())
/// ```
///
/// # Errors
/// [`Error::Interrupted`](hop_core::Error::Interrupted) if the observer breaks. Also if there are
/// no trials, or a noise or a setting is out of range.
pub fn basins(
    memory: &dyn Probe,
    noises: &[f64],
    trials: usize,
    settings: &Settings,
    observer: Observer<'_>,
) -> Result<Vec<Vec<Score>>> {
    check::at_least_one("trial", trials)?;
    let probes = memory.count().saturating_mul(noises.len()).saturating_mul(trials);
    let counter = TaskCounter::new(probes, observer);
    let score = |pattern: usize, noise: f64| {
        let stream = Random::new(settings.seed).task(pattern);
        let probe = |trial| {
            let random = &mut stream.task(trial);
            let trial = memory.probe(pattern, noise, settings, random, &|_| counter.poll())?;
            counter.finish_task()?;
            Ok(trial)
        };
        let results: Vec<Trial> = (0..trials).into_par_iter().map(probe).collect::<Result<_>>()?;
        Ok(Score::of(&results))
    };
    let score_pattern = |pattern| noises.iter().map(|&noise| score(pattern, noise)).collect();
    (0..memory.count()).into_par_iter().map(score_pattern).collect()
}
