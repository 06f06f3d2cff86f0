//! The default storage rule: Hebb's where it works, and dense memory where it does not.

use std::fmt;

use foldhash::HashMap;
use hop_core::{
    Budget, Cue, Distinct, Hebb, Memory, Network, Observer, Patterns, Random, Result, Rule, State,
    TaskCounter, unobserved,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::recall::recall;
use crate::settings::{Settings, Update};

/// Patterns are probed again until this many bits have been tried. One probe for each of a few
/// small patterns would often pass by luck.
const PROBED_BITS: usize = 1 << 16;

/// The most probes of one pattern, which bounds the trial's time on tiny networks.
const MAX_PROBES_PER_PATTERN: usize = 32;

/// The steps in which a noisy probe of a sequence must be back on its frames.
const PROBED_STEPS: usize = 10;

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
    /// The share of bits flipped in a probe: what a memory should repair to be of use.
    pub const NOISE: f64 = 0.1;

    /// Judges a Hebbian memory of these patterns, of any architecture.
    ///
    /// `is_stable` tests one pattern, and `stable` all of them at once. `returns` gets a pattern and
    /// a stream for the noise, and says whether a probe of it came back.
    ///
    /// # Errors
    /// [`Error::Interrupted`](hop_core::Error::Interrupted) if the observer breaks, or a closure's error.
    pub fn judge(
        patterns: &Patterns,
        seed: u64,
        observer: Observer<'_>,
        is_stable: impl Fn(&State) -> Result<bool> + Sync,
        stable: impl FnOnce(Observer<'_>) -> Result<Vec<bool>>,
        returns: impl Fn(&State, &mut Random) -> Result<bool> + Sync,
    ) -> Result<Self> {
        let distinct = Distinct::new(patterns);
        let count = distinct.count();
        let rounds = PROBED_BITS.div_ceil(count * patterns.neurons()).min(MAX_PROBES_PER_PATTERN);
        let probes = count * rounds;
        // One at a time, a failure shows at once. All together is quicker for a crowd that passes.
        let tested_alone = count.min(patterns.neurons());
        let counter = TaskCounter::new(tested_alone + probes, observer);
        if !all_pass(tested_alone, &counter, |index| is_stable(&distinct.pattern(index)))? {
            return Ok(Self::Unstable);
        }
        if tested_alone < count && stable(&|_| counter.poll())?.contains(&false) {
            return Ok(Self::Unstable);
        }
        let probe_returns =
            |probe| returns(&distinct.pattern(probe % count), &mut Random::new(seed).task(probe));
        if !all_pass(probes, &counter, probe_returns)? {
            return Ok(Self::ProbeLost);
        }
        Ok(Self::Passed)
    }

    /// The rule that this result calls for.
    pub fn rule(self) -> Rule {
        match self {
            Self::Passed => Rule::Hebb,
            Self::Unstable | Self::ProbeLost => Rule::DENSE,
        }
    }
}

/// Runs tests in parallel, and stops at the first that fails.
fn all_pass(
    tests: usize,
    counter: &TaskCounter<'_>,
    passes: impl Fn(usize) -> Result<bool> + Sync,
) -> Result<bool> {
    let run_test = |test| {
        let passed = passes(test)?;
        counter.finish_task()?;
        Ok(passed)
    };
    let failure =
        (0..tests).into_par_iter().map(run_test).find_any(|result| !matches!(result, Ok(true)));
    failure.unwrap_or(Ok(true))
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
///
/// ```
/// use hop_dynamics::{HebbTrial, Patterns, Random, Rule, store_auto};
///
/// let crowded = Patterns::random(50, 100, &mut Random::new(0))?;
/// let (memory, trial) = store_auto(crowded, 0)?;
/// assert_eq!((memory.rule(), trial), (Rule::DENSE, HebbTrial::Unstable));
/// # Ok::<(), hop_dynamics::Error>(())
/// ```
///
/// # Errors
/// As for [`Memory::store`].
pub fn store_auto(patterns: Patterns, seed: u64) -> Result<(Memory, HebbTrial)> {
    store_auto_observed(patterns, seed, &unobserved)
}

/// [`store_auto`], with an observer that is told the share of the trial that is done.
///
/// # Errors
/// [`Error::Interrupted`](hop_core::Error::Interrupted) if the observer breaks, and as for [`store_auto`].
pub fn store_auto_observed(
    patterns: Patterns,
    seed: u64,
    observer: Observer<'_>,
) -> Result<(Memory, HebbTrial)> {
    let trial = try_hebb(&patterns, seed, observer)?;
    Ok((Memory::store(patterns, trial.rule())?, trial))
}

/// [`store_auto_observed`] for a sequence. Under Hebb's rule, each frame must lead exactly to the next.
///
/// # Errors
/// [`Error::Interrupted`](hop_core::Error::Interrupted) if the observer breaks.
pub fn store_sequence_auto(
    frames: Patterns,
    seed: u64,
    observer: Observer<'_>,
) -> Result<(Memory, HebbTrial)> {
    let hebb = Memory::store_sequence(frames.clone(), Rule::Hebb)?;
    let places: HashMap<State, usize> = frames.iter().zip(0..).collect();
    let arrives = |frame: &State, cue: Cue, steps: usize| {
        let budget = Budget::Steps(steps as u64);
        let settings =
            Settings { update: Update::Sync, budget, runs_to_limit: true, ..Settings::default() };
        let due = frames.get((places[frame] + steps) % frames.count());
        Ok(Some(recall(hebb.network(), &cue, &settings)?.state) == due)
    };
    let leads_on = |frame: &State| arrives(frame, frame.clone().into(), 1);
    let returns = |frame: &State, random: &mut Random| {
        arrives(frame, Cue::from(frame.clone()).with_noise(HebbTrial::NOISE, random)?, PROBED_STEPS)
    };
    let stable = |observer: Observer<'_>| hebb.stable_observed(observer);
    let mut trial = HebbTrial::judge(&frames, seed, observer, leads_on, stable, returns)?;
    // The trial sees one copy of each frame, and another copy may have another successor.
    let has_copies = places.len() < frames.count();
    if trial == HebbTrial::Passed && has_copies && stable(observer)?.contains(&false) {
        trial = HebbTrial::Unstable;
    }
    Ok((Memory::store_sequence(frames, trial.rule())?, trial))
}

fn try_hebb(patterns: &Patterns, seed: u64, observer: Observer<'_>) -> Result<HebbTrial> {
    let hebb = Hebb::new(patterns.clone());
    // Synchronous probes are the fastest, and the stricter test: they can also end in a cycle.
    let settings = Settings { update: Update::Sync, ..Settings::default() };
    let returns = |pattern: &State, random: &mut Random| {
        let cue = Cue::from(pattern.clone()).with_noise(HebbTrial::NOISE, random)?;
        Ok(recall(&hebb, &cue, &settings)?.state == *pattern)
    };
    let is_stable = |pattern: &State| hebb.is_stable(pattern);
    HebbTrial::judge(patterns, seed, observer, is_stable, |observer| hebb.stable(observer), returns)
}
