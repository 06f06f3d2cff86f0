//! Recall against noise.

use hop_core::{Random, Result, check};
use rayon::prelude::*;

use super::{Probe, Score};
use crate::Settings;

/// Scores `trials` probes for each pattern (the outer list) at each level of noise.
pub fn basins(
    memory: &dyn Probe,
    noises: &[f64],
    trials: usize,
    settings: &Settings,
) -> Result<Vec<Vec<Score>>> {
    check::that(trials > 0, "there must be at least one trial")?;
    let score = |pattern: usize, noise: f64| {
        let stream = Random::new(settings.seed).task(pattern);
        let probe = |trial| memory.probe(pattern, noise, settings, &mut stream.task(trial));
        Ok(Score::of(&(0..trials).into_par_iter().map(probe).collect::<Result<Vec<_>>>()?))
    };
    (0..memory.count())
        .into_par_iter()
        .map(|pattern| noises.iter().map(|&noise| score(pattern, noise)).collect())
        .collect()
}
