//! Asking a memory to repair a noisy copy of one of its patterns.

use hop_core::{Cue, Error, Memory, Network, Observer, Patterns, Random, Result, SoftmaxMemory};

use super::outcome::Outcome;
use crate::recall::EndState;
use crate::settings::Settings;
use crate::softmax::{cosine, retrieve};

/// Something that can be asked to repair a noisy copy of one of its patterns.
///
/// It is all that [`basins`](super::basins) and [`capacity`](super::capacity) need of a memory.
pub trait Probe: Sync {
    /// The number of patterns.
    fn count(&self) -> usize;

    /// Adds noise to the pattern with this index and recalls it, under the observer.
    ///
    /// Returns the overlap of the result with the pattern, which is 1 only for the pattern itself.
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
    ) -> Result<f64>;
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
    ) -> Result<f64> {
        let pattern = self.patterns.get(index).ok_or(Error::NoSuch { what: "pattern", index })?;
        let cue = Cue::from(pattern.clone()).with_noise(noise, random)?;
        let settings = Settings { seed: random.bits(), ..*settings };
        let end = self.network.dispatch(EndState { cue: &cue, settings: &settings, observer })?;
        end.overlap(&pattern)
    }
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
    ) -> Result<f64> {
        let memory = WithPatterns { network: self.network(), patterns: self.patterns() };
        memory.probe(index, noise, settings, random, observer)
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
    ) -> Result<f64> {
        let patterns = self.patterns();
        if index >= patterns.nrows() {
            return Err(Error::NoSuch { what: "pattern", index });
        }
        let pattern = patterns.row(index);
        let cue = self.with_noise(pattern.to_owned(), noise, random)?;
        let end = retrieve(self, cue.view(), false, settings.budget, observer)?;
        if end.outcome == Outcome::Stored && patterns.row(end.nearest) == pattern {
            return Ok(1.0);
        }
        // A multiple of the pattern has a cosine of 1 too, but is not the pattern.
        Ok(cosine(end.state.view(), pattern)?.min(1.0_f64.next_down()))
    }
}
