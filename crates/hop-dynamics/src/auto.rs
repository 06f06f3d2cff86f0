//! The default storage rule: Hebb's where it works, and dense memory where it does not.

use std::fmt;

use hop_core::{Cue, Hebb, Memory, Network, Patterns, Random, Result, Rule};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Settings, Update, recall};

/// How Hebb's rule fared on some patterns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HebbTrial {
    /// Every pattern is stable, and every probe came back.
    Passed,
    /// A pattern is not a fixed point.
    Unstable,
    /// Every pattern is stable, but a noisy probe ended elsewhere.
    ProbeLost,
}

impl HebbTrial {
    /// The share of bits flipped in a probe.
    pub const NOISE: f64 = 0.1;

    /// Judges `count` patterns of `neurons` bits by whether each is stable and whether each probe returns.
    ///
    /// `returns` gets a pattern's index and a stream for the noise. Small patterns get several probes each.
    #[doc(hidden)]
    pub fn judge(
        count: usize,
        neurons: usize,
        seed: u64,
        is_stable: impl Fn(usize) -> bool + Sync,
        returns: impl Fn(usize, &mut Random) -> bool + Sync,
    ) -> Self {
        let probes =
            count * (count * neurons).max(1 << 16).div_ceil((count * neurons).max(1)).min(32);
        if !(0..count).into_par_iter().all(&is_stable) {
            Self::Unstable
        } else if (0..probes)
            .into_par_iter()
            .all(|probe| returns(probe % count, &mut Random::new(seed).task(probe)))
        {
            Self::Passed
        } else {
            Self::ProbeLost
        }
    }
}

impl fmt::Display for HebbTrial {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Passed => "Hebb's rule holds every pattern and repairs 10% noise",
            Self::Unstable => "Hebb's rule cannot hold every pattern",
            Self::ProbeLost => "Hebb's rule holds the patterns but loses cues with 10% noise",
        })
    }
}

/// Stores patterns with Hebb's rule if it passes a seeded trial, and with dense memory otherwise.
pub fn store_auto(patterns: Patterns, seed: u64) -> Result<(Memory, HebbTrial)> {
    let hebb = Hebb::new(patterns.clone());
    // Synchronous probes are the fastest, and the stricter test: they can also end in a cycle.
    let settings = Settings { update: Update::Sync, ..Settings::default() };
    let is_stable =
        |index| patterns.get(index).is_some_and(|pattern| hebb.is_stable(&pattern) == Ok(true));
    let returns = |index, random: &mut Random| {
        patterns.get(index).is_some_and(|pattern| {
            let cue = Cue::from(pattern.clone()).with_noise(HebbTrial::NOISE, random);
            cue.and_then(|cue| recall(&hebb, &cue, &settings))
                .is_ok_and(|result| result.state == pattern)
        })
    };
    let trial = HebbTrial::judge(patterns.count(), patterns.neurons(), seed, is_stable, returns);
    drop(hebb);
    let rule = if trial == HebbTrial::Passed { Rule::Hebb } else { Rule::DENSE };
    Ok((Memory::store(patterns, rule)?, trial))
}
