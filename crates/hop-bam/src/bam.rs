//! Stored pairs, and recall from either side.

use hop_core::{
    Coding, Cue, Dense, Error, Network, Observer, Patterns, Random, Result, Rule, State, check,
    unobserved,
};

use hop_dynamics::analysis::{Classification, Probe, classify, no_such_pattern};
use hop_dynamics::{HebbTrial, Settings, Update};
use ndarray::Array2;
use rayon::prelude::*;

use crate::hebb::HebbPairs;
use crate::passes::Layers;
use crate::{PairRecall, Side};

/// The most entries in a matrix that [`Bam::weights`] builds.
const MAX_WEIGHTS: usize = 1 << 28;

/// A memory of pairs, under [`Rule::Hebb`] or [`Rule::Dense`].
#[derive(Debug, Clone)]
pub struct Bam {
    x: Patterns,
    y: Patterns,
    joined: Patterns,
    rule: Rule,
    coding: Coding,
    network: Kind,
}

#[derive(Debug, Clone)]
enum Kind {
    Hebb(Box<HebbPairs>),
    Dense(Dense),
}

impl Bam {
    /// Pairs the patterns by position.
    ///
    /// The coding decides only how Hebbian energies are reported: with their thresholds, both
    /// codings run alike.
    pub fn store(x: Patterns, y: Patterns, rule: Rule, coding: Coding) -> Result<Self> {
        if x.count() != y.count() {
            let (x, y) = (x.count(), y.count());
            return Err(Error::Invalid(format!(
                "X has {x} patterns but Y has {y}; each X needs one Y"
            )));
        }
        check::at_most(
            "neurons in the two layers together",
            x.neurons() + y.neurons(),
            hop_core::MAX_NEURONS,
        )?;
        let joined = Patterns::new(x.iter().zip(y.iter()).map(|(x, y)| x.join(&y)))?;
        let network = match rule {
            Rule::Hebb => Kind::Hebb(Box::new(HebbPairs::new(&x, &y, coding))),
            Rule::Dense(interaction) => Kind::Dense(Dense::new(joined.clone(), interaction)?),
            other => {
                return Err(Error::Invalid(format!(
                    "a BAM takes the hebb or dense rule, not {other}"
                )));
            }
        };
        Ok(Self { x, y, joined, rule, coding, network })
    }

    /// Uses Hebb's rule if it passes a seeded trial from both sides, and dense memory otherwise.
    pub fn store_auto(
        x: Patterns,
        y: Patterns,
        coding: Coding,
        seed: u64,
    ) -> Result<(Self, HebbTrial)> {
        let hebb = Self::store(x, y, Rule::Hebb, coding)?;
        let is_stable = |index| hebb.joined.get(index).is_some_and(|pair| hebb.is_stable(&pair));
        let returns = |index, random: &mut Random| {
            let mut probe = |side, noise| {
                hebb.probe_from(side).probe(index, noise, &Settings::default(), random) == Ok(1.0)
            };
            [Side::X, Side::Y]
                .into_iter()
                .all(|side| probe(side, 0.0) && probe(side, HebbTrial::NOISE))
        };
        let trial =
            HebbTrial::judge(hebb.x.count(), hebb.joined.neurons(), seed, is_stable, returns);
        Ok((
            if trial == HebbTrial::Passed {
                hebb
            } else {
                Self::store(hebb.x, hebb.y, Rule::DENSE, coding)?
            },
            trial,
        ))
    }

    /// The patterns of one side.
    pub fn patterns(&self, side: Side) -> &Patterns {
        side.pick(&self.x, &self.y)
    }

    /// Each pair as one pattern, X first.
    pub fn pairs(&self) -> &Patterns {
        &self.joined
    }

    /// The rule that stored the pairs.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The coding of reported energies.
    pub fn coding(&self) -> Coding {
        self.coding
    }

    /// The Hebbian matrix, with a row for each X neuron. Dense memory has none.
    pub fn weights(&self) -> Result<Array2<f64>> {
        let Kind::Hebb(network) = &self.network else {
            return Err(Error::Invalid(
                "dense memory has no pairwise weights; store the pairs with the hebb rule".into(),
            ));
        };
        check::at_most(
            "entries in a weight matrix",
            self.x.neurons() * self.y.neurons(),
            MAX_WEIGHTS,
        )?;
        Ok(network.weights())
    }

    /// The energy of a pair.
    pub fn energy_of(&self, x: &State, y: &State) -> Result<f64> {
        let pair = self.layers().join(x, y)?;
        match &self.network {
            Kind::Hebb(network) => network.energy_of(&pair),
            Kind::Dense(network) => network.energy_of(&pair),
        }
    }

    /// No pair has a lower Hebbian energy.
    pub fn energy_bound(&self) -> Result<f64> {
        Ok(crate::weights::energy_bound(self.weights()?.view(), self.coding))
    }

    /// For each pair, whether it is a fixed point.
    pub fn stable(&self) -> Vec<bool> {
        self.joined.par_iter().map(|pair| self.is_stable(&pair)).collect()
    }

    fn is_stable(&self, pair: &State) -> bool {
        let layers = [Side::X, Side::Y].map(|side| self.layers().range(side));
        match &self.network {
            Kind::Hebb(network) => network.are_stable(pair, &layers) == Ok(true),
            Kind::Dense(network) => network.are_stable(pair, &layers) == Ok(true),
        }
    }

    /// Whether the two layers together are a stored pair, its inverse, a mixture or spurious.
    pub fn classify(&self, result: &PairRecall) -> Result<Classification> {
        classify(&self.joined, &result.x.join(&result.y))
    }

    /// Runs passes from a cue for one side until both layers rest.
    ///
    /// Hebbian neurons of one layer do not see each other, so there the two updates agree.
    pub fn recall(&self, side: Side, cue: &Cue, settings: &Settings) -> Result<PairRecall> {
        self.run((side, cue), settings, 0, &unobserved)
    }

    /// Runs many cues in parallel.
    pub fn recall_batch(
        &self,
        side: Side,
        cues: &[Cue],
        settings: &Settings,
    ) -> Result<Vec<PairRecall>> {
        cues.par_iter()
            .enumerate()
            .map(|(task, cue)| self.run((side, cue), settings, task, &unobserved))
            .collect()
    }

    /// Repeats the run that a batch gives its cue number `task`.
    ///
    /// The observer sees the joined layers at the start and after each round trip.
    pub fn trace(
        &self,
        side: Side,
        cue: &Cue,
        settings: &Settings,
        task: usize,
        observer: Observer<'_>,
    ) -> Result<PairRecall> {
        self.run((side, cue), settings, task, observer)
    }

    /// This memory as the analyses of `hop-dynamics` need it, with noise on one side.
    pub fn probe_from(&self, side: Side) -> SideProbe<&Self> {
        SideProbe { bam: self, side }
    }

    fn layers(&self) -> Layers {
        Layers { x: self.x.neurons(), y: self.y.neurons() }
    }

    fn run(
        &self,
        cue: (Side, &Cue),
        settings: &Settings,
        task: usize,
        observer: Observer<'_>,
    ) -> Result<PairRecall> {
        match &self.network {
            Kind::Hebb(network) => self.layers().recall(
                &**network,
                cue,
                &Settings { update: Update::Sync, ..*settings },
                task,
                observer,
            ),
            Kind::Dense(network) => self.layers().recall(network, cue, settings, task, observer),
        }
    }
}

/// A [`Bam`], owned or borrowed, that is cued from one side and scored on the whole pair.
#[derive(Debug, Clone)]
pub struct SideProbe<B> {
    /// The memory.
    pub bam: B,
    /// The side that gets the noisy cue.
    pub side: Side,
}

impl<B: std::borrow::Borrow<Bam> + Sync> Probe for SideProbe<B> {
    fn count(&self) -> usize {
        self.bam.borrow().x.count()
    }

    fn probe(
        &self,
        pair: usize,
        noise: f64,
        settings: &Settings,
        random: &mut Random,
    ) -> Result<f64> {
        let bam = self.bam.borrow();
        let pair = bam.joined.get(pair).ok_or_else(no_such_pattern)?;
        let cue = Cue::from(pair.slice(bam.layers().range(self.side))).with_noise(noise, random)?;
        let end = bam.recall(self.side, &cue, &Settings { seed: random.bits(), ..*settings })?;
        end.x.join(&end.y).overlap(&pair)
    }
}
