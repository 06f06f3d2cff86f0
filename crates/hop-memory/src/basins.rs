//! Recall against noise, for each pattern.

use hop_bam::Side;
use hop_core::{Budget, Observer};
use hop_dynamics::analysis::{self, GaussianProbe, Probe, Score};
use serde::{Deserialize, Serialize};

use crate::caveat::Caveat;
use crate::error::{Circumstance, Error, Result};
use crate::model::Model;
use crate::scoring::Scoring;
use crate::updates::Updates;

/// The default noises go up to a half, where a cue says nothing of its pattern, in this many steps.
const NOISE_STEPS: u32 = 10;

/// The default number of cues for each pattern and noise, which gives shares in steps of 5%.
const DEFAULT_TRIALS: usize = 20;

/// How to measure basins.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BasinSettings {
    /// The shares of bits to flip; by default from 0 to 0.5 in steps of 0.05.
    pub noises: Vec<f64>,
    /// Whether the noises are the standard deviations of normal noise on real values.
    pub gaussian: bool,
    /// Constants to use in place of the model's own.
    pub scoring: Scoring,
    /// The cues for each pattern and noise; 20 by default.
    pub trials: usize,
    /// The side of a BAM that gets the noisy cue; X by default.
    pub side: Option<Side>,
    /// How neurons are updated.
    pub updates: Updates,
    /// The limit of each run.
    pub budget: Budget,
    /// The seed of the noise and of the updates.
    pub seed: u64,
}

impl Default for BasinSettings {
    fn default() -> Self {
        let noise = |step| f64::from(step) / f64::from(2 * NOISE_STEPS);
        Self {
            noises: (0..=NOISE_STEPS).map(noise).collect(),
            gaussian: false,
            scoring: Scoring::default(),
            trials: DEFAULT_TRIALS,
            side: None,
            updates: Updates::default(),
            budget: Budget::Auto,
            seed: 0,
        }
    }
}

/// How well each pattern comes back from each level of noise.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Basins {
    /// The labels of the patterns.
    pub labels: Vec<String>,
    /// The levels of noise.
    pub noises: Vec<f64>,
    /// Whether they are the standard deviations of normal noise.
    pub gaussian: bool,
    /// For each pattern, a score at each level of noise.
    pub scores: Vec<Vec<Score>>,
    /// The highest level of noise that is above 0 and still rounds to no neuron, if any does.
    pub idle_noise: Option<f64>,
}

impl Basins {
    /// What the user may not have meant by these levels of noise.
    pub fn caveat(&self) -> Option<Caveat> {
        self.idle_noise.map(Caveat::IdleNoise)
    }

    /// For each level of noise, the mean over all patterns of one part of the score.
    pub fn mean(&self, part: impl Fn(&Score) -> f64) -> Vec<f64> {
        let mean_at = |level: usize| {
            let total: f64 = self.scores.iter().map(|scores| part(&scores[level])).sum();
            total / self.scores.len() as f64
        };
        (0..self.noises.len()).map(mean_at).collect()
    }
}

impl Model {
    /// Measures recall against noise. The observer is told the share of cues that are done.
    ///
    /// ```
    /// use hop_memory::{BasinSettings, Model, Patterns, Random, Rule, unobserved};
    ///
    /// let patterns = Patterns::random(3, 200, &mut Random::new(0))?;
    /// let model = Model::store(patterns, &Rule::Hebb.into(), &unobserved)?.model;
    /// let settings = BasinSettings { noises: vec![0.2, 0.8], ..Default::default() };
    /// assert_eq!(model.basins(&settings, &unobserved)?.mean(|score| score.exact), [1.0, 0.0]);
    /// # Ok::<(), hop_memory::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NoPatterns`] for a network given by hand, [`Error::NoEffect`] for a setting that
    /// would be ignored, and [`Error::Interrupted`] if the observer breaks. Also if a setting is
    /// out of range.
    pub fn basins(&self, settings: &BasinSettings, observer: Observer<'_>) -> Result<Basins> {
        self.check()?;
        self.check_side(settings.side)?;
        settings.updates.check_for(self)?;
        settings.scoring.check_for(self)?;
        let is_real = matches!(self, Self::Softmax(..));
        Circumstance::Bits.refuse_named(&[("gaussian", settings.gaussian && !is_real)])?;
        let run = settings.updates.discrete(settings.budget, settings.seed)?;
        let measure = |memory: &dyn Probe| {
            analysis::basins(memory, &settings.noises, settings.trials, &run, observer)
        };
        let scores = match self {
            Self::Memory(memory, _) => measure(settings.scoring.of_bits(memory)?.as_ref())?,
            Self::Softmax(memory, catalog) => {
                let memory = settings.scoring.of_reals(memory, catalog)?;
                memory.prepare_for_batches();
                if settings.gaussian { measure(&GaussianProbe(memory))? } else { measure(&memory)? }
            }
            Self::Bam(bam, _) => measure(&bam.probe_from(settings.side.unwrap_or(Side::X)))?,
            Self::Network(_) => return Err(Error::NoPatterns),
        };
        let noises = settings.noises.clone();
        let layer = self.layer(settings.side)?;
        let is_idle = |&share: &f64| !settings.gaussian && self.is_idle_noise(share, &layer);
        let idle_noise = noises.iter().copied().filter(is_idle).reduce(f64::max);
        let labels = self.labels();
        Ok(Basins { labels, noises, gaussian: settings.gaussian, scores, idle_noise })
    }
}
