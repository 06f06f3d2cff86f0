//! Asking a memory to repair a noisy copy of one of its patterns.

use hop_core::{
    Budget, Error, Memory, Network, Observer, Patterns, Random, Result, SoftmaxMemory, Status,
};
use ndarray::Array1;

use super::average::TimeAverage;
use super::gauge::Gauge;
use super::outcome::Outcome;
use super::score::Trial;
use crate::recall::EndState;
use crate::run::AUTO_STEPS;
use crate::settings::{Settings, Update};
use crate::softmax::{cosine, retrieve};

/// Something that can be asked to repair a noisy copy of one of its patterns.
///
/// It is all that [`basins`](super::basins) and [`capacity`](super::capacity) need of a memory.
pub trait Probe: Sync {
    /// The number of patterns.
    fn count(&self) -> usize;

    /// Adds noise to the pattern with this index and recalls it, under the observer.
    ///
    /// A sequence plays synchronously, by default for one turn of up to 1000 steps, and is compared
    /// with the frame that is then due.
    ///
    /// # Errors
    /// If there is no such pattern, or the noise or a setting is out of range.
    fn probe(
        &self,
        index: usize,
        noise: f64,
        settings: &Settings,
        random: &mut Random,
        observer: Observer<'_>,
    ) -> Result<Trial>;
}

/// Any network, such as one from a learning rule of your own, with the patterns that it should hold.
#[derive(Debug)]
pub struct WithPatterns<'a, N> {
    /// The network that cues run on.
    pub network: &'a N,
    /// The patterns that cues are made from.
    pub patterns: &'a Patterns,
}

impl<N: Network> Probe for WithPatterns<'_, N> {
    fn count(&self) -> usize {
        self.patterns.count()
    }

    fn probe(
        &self,
        index: usize,
        noise: f64,
        settings: &Settings,
        random: &mut Random,
        observer: Observer<'_>,
    ) -> Result<Trial> {
        probe_bits(
            self.network,
            Gauge::new(self.patterns),
            index,
            noise,
            settings,
            random,
            observer,
        )
    }
}

fn probe_bits(
    network: &impl Network,
    gauge: Gauge<'_>,
    index: usize,
    noise: f64,
    settings: &Settings,
    random: &mut Random,
    observer: Observer<'_>,
) -> Result<Trial> {
    let patterns = gauge.patterns();
    let pattern = patterns.get(index).ok_or(Error::NoSuch { what: "pattern", index })?;
    let cue = gauge.add_noise(pattern.into(), noise, random)?;
    let mut settings = Settings { seed: random.bits(), ..*settings };
    if gauge.is_sequence() {
        settings.update = Update::Sync;
        settings.runs_to_limit = true;
        if settings.budget == Budget::Auto && settings.temperature == 0.0 {
            settings.budget = Budget::Steps(AUTO_STEPS.min(patterns.count() as u64));
        }
    }
    let average = TimeAverage::new(&settings);
    let observer = |status: Status<'_>| {
        if settings.temperature > 0.0 {
            average.observe(status, |sweeps, spins| gauge.overlap(gauge.due(index, sweeps), spins));
        }
        observer(status)
    };
    let (end, sweeps) =
        network.dispatch(EndState { cue: &cue, settings: &settings, observer: &observer })?;
    let due = gauge.due(index, sweeps);
    let trial = Trial::of_bits(&end, &patterns.get(due).expect("a stored pattern is due"))?;
    let overlap = average.mean().unwrap_or_else(|| gauge.overlap(due, &end.into()));
    Ok(Trial { overlap, ..trial })
}

impl Probe for Memory {
    fn count(&self) -> usize {
        self.patterns().count()
    }

    fn probe(
        &self,
        index: usize,
        noise: f64,
        settings: &Settings,
        random: &mut Random,
        observer: Observer<'_>,
    ) -> Result<Trial> {
        probe_bits(self.network(), Gauge::of(self), index, noise, settings, random, observer)
    }
}

impl Probe for SoftmaxMemory {
    fn count(&self) -> usize {
        self.patterns().nrows()
    }

    fn probe(
        &self,
        index: usize,
        noise: f64,
        settings: &Settings,
        random: &mut Random,
        observer: Observer<'_>,
    ) -> Result<Trial> {
        let add_noise = |pattern| self.with_noise(pattern, noise, random);
        probe_reals(self, index, add_noise, settings.budget, observer)
    }
}

/// A memory of real values whose noise is normal, with the level of noise as its standard deviation.
#[derive(Debug, Clone)]
pub struct GaussianProbe(pub SoftmaxMemory);

impl Probe for GaussianProbe {
    fn count(&self) -> usize {
        self.0.count()
    }

    fn probe(
        &self,
        index: usize,
        noise: f64,
        settings: &Settings,
        random: &mut Random,
        observer: Observer<'_>,
    ) -> Result<Trial> {
        let add_noise = |pattern| SoftmaxMemory::with_gaussian_noise(pattern, noise, random);
        probe_reals(&self.0, index, add_noise, settings.budget, observer)
    }
}

fn probe_reals(
    memory: &SoftmaxMemory,
    index: usize,
    add_noise: impl FnOnce(Array1<f32>) -> Result<Array1<f32>>,
    budget: Budget,
    observer: Observer<'_>,
) -> Result<Trial> {
    let patterns = memory.patterns();
    if index >= patterns.nrows() {
        return Err(Error::NoSuch { what: "pattern", index });
    }
    let pattern = patterns.row(index);
    let cue = add_noise(pattern.to_owned())?;
    let end = retrieve(memory, cue.view(), false, budget, observer)?;
    let is_exact = end.outcome == Outcome::Stored && patterns.row(end.nearest) == pattern;
    let overlap = if is_exact { 1.0 } else { cosine(end.state.view(), pattern)? };
    Ok(Trial { overlap, is_exact, wrong_bits: None, neurons: pattern.len() })
}
