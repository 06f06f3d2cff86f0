//! Stored pairs, and recall from either side.

use hop_core::{
    Coding, Cue, Dense, Distinct, Error, MAX_NEURONS, Network, Observer, Patterns, Random, Result,
    Rule, State, Status, check, unobserved,
};
use hop_dynamics::analysis::{Classification, TimeAverage, Trial, classify};
use hop_dynamics::{HebbTrial, Schedule, Settings, Update, recall_batch_scheduled, run_batch};
use ndarray::Array2;

use crate::energy::energy_bound;
use crate::hebb::HebbPairs;
use crate::passes::{PairRecall, Passes};
use crate::side::{Layers, Side};

/// The most entries in a matrix that [`Bam::weights`] builds, which then takes 2 GiB.
const MAX_WEIGHTS: usize = 1 << 28;

/// A memory of pairs, under [`Rule::Hebb`] or [`Rule::Dense`].
#[derive(Debug, Clone)]
pub struct Bam {
    x: Patterns,
    y: Patterns,
    pairs: Patterns,
    rule: Rule,
    coding: Coding,
    network: Kind,
}

#[derive(Debug, Clone)]
enum Kind {
    Hebb(Box<HebbPairs>),
    Dense(Box<Dense>),
}

impl Bam {
    /// Pairs the patterns by position.
    ///
    /// The coding decides only how Hebbian energies are reported: with their thresholds, both
    /// codings run alike.
    ///
    /// # Errors
    /// [`Error::UnequalSides`], [`Error::TooLarge`], or [`Error::NotForPairs`] if the rule is
    /// neither Hebb's nor dense memory.
    pub fn store(x: Patterns, y: Patterns, rule: Rule, coding: Coding) -> Result<Self> {
        if x.count() != y.count() {
            return Err(Error::UnequalSides { x: x.count(), y: y.count() });
        }
        let neurons = x.neurons() + y.neurons();
        check::at_most("neurons in the two layers together", neurons, MAX_NEURONS)?;
        let pairs = Patterns::new(x.iter().zip(y.iter()).map(|(x, y)| x.join(&y)))?;
        let network = match rule {
            Rule::Hebb => Kind::Hebb(Box::new(HebbPairs::new(&x, &y, coding))),
            Rule::Dense(interaction) => {
                Kind::Dense(Box::new(Dense::new(pairs.clone(), interaction)?))
            }
            other => return Err(Error::NotForPairs(other.to_string())),
        };
        Ok(Self { x, y, pairs, rule, coding, network })
    }

    /// Uses Hebb's rule if it passes a seeded trial from both sides, and dense memory otherwise.
    ///
    /// # Errors
    /// As for [`Bam::store`].
    pub fn store_auto(
        x: Patterns,
        y: Patterns,
        coding: Coding,
        seed: u64,
    ) -> Result<(Self, HebbTrial)> {
        Self::store_auto_observed(x, y, coding, seed, &unobserved)
    }

    /// [`Bam::store_auto`], with an observer that is told the share of the trial that is done.
    ///
    /// # Errors
    /// [`Error::Interrupted`] if the observer breaks, and as for [`Bam::store`].
    pub fn store_auto_observed(
        x: Patterns,
        y: Patterns,
        coding: Coding,
        seed: u64,
        observer: Observer<'_>,
    ) -> Result<(Self, HebbTrial)> {
        let hebb = Self::store(x, y, Rule::Hebb, coding)?;
        let is_stable = |pair: &State| hebb.is_stable(pair);
        let stable = |observer: Observer<'_>| hebb.stable_observed(observer);
        let returns =
            |pair: &State, random: &mut Random| hebb.returns_from_both_sides(pair, random);
        let trial = HebbTrial::judge(&hebb.pairs, seed, observer, is_stable, stable, returns)?;
        if trial == HebbTrial::Passed {
            return Ok((hebb, trial));
        }
        Ok((Self::store(hebb.x, hebb.y, trial.rule(), coding)?, trial))
    }

    /// The patterns of one side.
    pub fn patterns(&self, side: Side) -> &Patterns {
        side.pick(&self.x, &self.y)
    }

    /// Each pair as one pattern, X first.
    pub fn pairs(&self) -> &Patterns {
        &self.pairs
    }

    /// The rule that stored the pairs.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The coding of reported energies.
    pub fn coding(&self) -> Coding {
        self.coding
    }

    /// The Hebbian matrix, with a row for each X neuron.
    ///
    /// # Errors
    /// [`Error::NoWeightsBetweenLayers`] for dense memory, and [`Error::TooLarge`].
    pub fn weights(&self) -> Result<Array2<f64>> {
        let Kind::Hebb(network) = &self.network else {
            return Err(Error::NoWeightsBetweenLayers);
        };
        let entries = self.x.neurons() * self.y.neurons();
        check::at_most("entries in a weight matrix", entries, MAX_WEIGHTS)?;
        Ok(network.weights())
    }

    /// The energy of a pair.
    ///
    /// # Errors
    /// If a state is not as long as its layer.
    pub fn energy_of(&self, x: &State, y: &State) -> Result<f64> {
        let pair = self.layers().join(x, y)?;
        match &self.network {
            Kind::Hebb(network) => network.energy_of(&pair),
            Kind::Dense(network) => network.energy_of(&pair),
        }
    }

    /// No pair has a lower Hebbian energy.
    ///
    /// # Errors
    /// As for [`Bam::weights`].
    pub fn energy_bound(&self) -> Result<f64> {
        Ok(energy_bound(self.weights()?.view(), self.coding))
    }

    /// For each pair, whether it is a fixed point.
    pub fn stable(&self) -> Vec<bool> {
        self.stable_observed(&unobserved).expect("only an observer can make the check fail")
    }

    /// [`Bam::stable`], with an observer that sees the progress and can cancel.
    ///
    /// # Errors
    /// [`Error::Interrupted`] if the observer breaks.
    pub fn stable_observed(&self, observer: Observer<'_>) -> Result<Vec<bool>> {
        match &self.network {
            Kind::Hebb(network) => Distinct::new(&self.pairs).stable_under_hebb(
                |neuron| network.weights_into(neuron),
                |pair| self.is_stable(pair),
                observer,
            ),
            Kind::Dense(network) => network.stable(observer),
        }
    }

    /// Whether the two layers together are a stored pair, its inverse, a mixture or spurious.
    ///
    /// # Errors
    /// If the result is from a memory of another size.
    pub fn classify(&self, result: &PairRecall) -> Result<Classification> {
        classify(&self.pairs, &result.x.join(&result.y))
    }

    /// Runs passes from a cue for one side until both layers rest.
    ///
    /// To cue both layers, [join](Cue::join) their cues with X first. The other side than `side` is
    /// always updated first.
    ///
    /// Hebbian neurons of one layer do not see each other, so there the two updates agree.
    ///
    /// # Errors
    /// If the cue is not as long as its layer, or the temperature is negative or not finite.
    pub fn recall(&self, side: Side, cue: &Cue, settings: &Settings) -> Result<PairRecall> {
        self.trace(side, cue, settings, &unobserved)
    }

    /// Runs many cues in parallel. The observer is told the share of cues that are done.
    ///
    /// # Errors
    /// [`Error::Interrupted`] if the observer breaks, and as for [`Bam::recall`].
    pub fn recall_batch(
        &self,
        side: Side,
        cues: &[Cue],
        settings: &Settings,
        observer: Observer<'_>,
    ) -> Result<Vec<PairRecall>> {
        let Kind::Dense(network) = &self.network else {
            return run_batch(cues.len(), observer, |index, observer| {
                self.replay(side, cues, index, settings, observer)
            });
        };
        // Dense memory finds the near pairs of several cues in one scan.
        let layers = self.layers();
        let joined =
            cues.iter().map(|cue| layers.join_cue(side, cue)).collect::<Result<Vec<_>>>()?;
        let schedule = Schedule { layers: Some(&layers.order(side)), after_sweep: None };
        let ends = recall_batch_scheduled(network.as_ref(), &joined, settings, schedule, observer)?;
        Ok(ends.into_iter().map(|end| PairRecall::new(end, layers)).collect())
    }

    /// [`Bam::recall`], with an observer that can stop the run.
    ///
    /// It sees both layers, X first, at the start and after each round trip.
    ///
    /// # Errors
    /// As for [`Bam::recall`].
    pub fn trace(
        &self,
        side: Side,
        cue: &Cue,
        settings: &Settings,
        observer: Observer<'_>,
    ) -> Result<PairRecall> {
        self.replay(side, std::slice::from_ref(cue), 0, settings, observer)
    }

    /// [`Bam::trace`] for the very run that [`Bam::recall_batch`] gives `cues[index]`.
    ///
    /// # Errors
    /// If there is no such cue, and as for [`Bam::recall`].
    pub fn replay(
        &self,
        side: Side,
        cues: &[Cue],
        index: usize,
        settings: &Settings,
        observer: Observer<'_>,
    ) -> Result<PairRecall> {
        let cue = cues.get(index).ok_or(Error::NoSuch { what: "cue", index })?;
        let mut passes = Passes { side, cue, settings: *settings, task: index, observer };
        match &self.network {
            Kind::Hebb(network) => {
                // Both updates give the same result here, and this one is faster.
                passes.settings.update = Update::Sync;
                passes.run(network.as_ref(), self.layers())
            }
            Kind::Dense(network) => passes.run(network.as_ref(), self.layers()),
        }
    }

    /// Recalls a pair from a noisy copy of one side, and compares the end with the whole pair.
    pub(crate) fn probe_pair(
        &self,
        pair: &State,
        side: Side,
        noise: f64,
        settings: &Settings,
        random: &mut Random,
        observer: Observer<'_>,
    ) -> Result<Trial> {
        let cue = Cue::from(pair.slice(self.layers().range(side))).with_noise(noise, random)?;
        let settings = Settings { seed: random.bits(), ..*settings };
        let average = TimeAverage::new(&settings);
        let end = self.trace(side, &cue, &settings, &|status: Status<'_>| {
            if settings.temperature > 0.0 {
                average.observe(status, |_, spins| {
                    spins.state().overlap(pair).expect("a run is as long as its pairs")
                });
            }
            observer(status)
        })?;
        let trial = Trial::of_bits(&end.x.join(&end.y), pair)?;
        Ok(Trial { overlap: average.mean().unwrap_or(trial.overlap), ..trial })
    }

    /// A stable pair can still be lost from one clean side, so probes without noise are tried too.
    fn returns_from_both_sides(&self, pair: &State, random: &mut Random) -> Result<bool> {
        let settings = Settings::default();
        for side in [Side::X, Side::Y] {
            for noise in [0.0, HebbTrial::NOISE] {
                if !self.probe_pair(pair, side, noise, &settings, random, &unobserved)?.is_exact {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn is_stable(&self, pair: &State) -> Result<bool> {
        let layers = [self.layers().range(Side::X), self.layers().range(Side::Y)];
        match &self.network {
            Kind::Hebb(network) => network.are_stable(pair, &layers),
            Kind::Dense(network) => network.are_stable(pair, &layers),
        }
    }

    fn layers(&self) -> Layers {
        Layers { x: self.x.neurons(), y: self.y.neurons() }
    }
}
