//! How neurons are updated, and which of those choices a model heeds.

use hop_core::{Budget, Rule};
use hop_dynamics::{Order, Settings, THERMAL_SWEEPS, Tie, Update};
use serde::{Deserialize, Serialize};

use crate::dynamics::Dynamics;
use crate::error::{Circumstance, Error, Result, Setting};
use crate::model::Model;

/// How neurons are updated. A choice that is made, and would be ignored, is refused.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Updates {
    /// The kind of update; asynchronous by default, but for a sequence.
    pub update: Option<Dynamics>,
    /// The order of asynchronous updates; random by default.
    pub order: Option<Order>,
    /// What a neuron does when its field is zero; by default it keeps its value.
    pub tie: Option<Tie>,
    /// Above 0, updates are stochastic. Hebbian memory melts at 1.
    pub temperature: Option<f64>,
    /// The first sweeps, which a time average leaves out; at a temperature, half of them by default.
    pub burn_in: Option<u64>,
}

impl Updates {
    /// Refuses the choices that this model would ignore.
    pub(crate) fn check_for(&self, model: &Model) -> Result<()> {
        match model {
            Model::Softmax(..) => self.check_for_softmax(),
            _ if model.is_sequence() => self.check_for_sequence(),
            Model::Bam(bam, _) if bam.rule() == Rule::Hebb => self.check_for_hebbian_bam(),
            _ => self.check(),
        }
    }

    pub(crate) fn check_for_softmax(&self) -> Result<()> {
        if let Some(update) = self.update {
            return Circumstance::Softmax.refuse(Setting::Update(update), true);
        }
        self.refuse_threshold_choices(Circumstance::Softmax)
    }

    /// A sequence's time average may have a burn-in at any temperature.
    pub(crate) fn check_for_sequence(&self) -> Result<()> {
        if let Some(update) = self.update {
            Circumstance::Sequence.refuse(Setting::Update(update), update != Dynamics::Sync)?;
        }
        Circumstance::Sequence.refuse(Setting::Order, self.order.is_some())?;
        Self { burn_in: None, ..*self }.check()
    }

    pub(crate) fn is_thermal(&self) -> bool {
        self.temperature.is_some_and(|temperature| temperature > 0.0)
    }

    /// The neurons of a Hebbian layer do not see each other, so their order cannot matter.
    pub(crate) fn check_for_hebbian_bam(&self) -> Result<()> {
        Circumstance::HebbianBam.refuse(Setting::Order, self.order.is_some())?;
        self.check()
    }

    /// Refuses the choices that the others make idle.
    pub(crate) fn check(&self) -> Result<()> {
        if self.update == Some(Dynamics::Ode) {
            return self.refuse_threshold_choices(Circumstance::Continuous);
        }
        let is_synchronous = self.update == Some(Dynamics::Sync);
        Circumstance::Synchronous.refuse(Setting::Order, is_synchronous && self.order.is_some())?;
        let has_idle_burn_in = self.burn_in.is_some() && !self.is_thermal();
        Circumstance::Without("temperature").refuse_named(&[("burn_in", has_idle_burn_in)])?;
        Circumstance::Thermal.refuse(Setting::Tie, self.is_thermal() && self.tie.is_some())
    }

    fn refuse_threshold_choices(&self, circumstance: Circumstance) -> Result<()> {
        circumstance.refuse(Setting::Temperature, self.temperature.is_some())?;
        circumstance.refuse_named(&[("burn_in", self.burn_in.is_some())])?;
        circumstance.refuse(Setting::Order, self.order.is_some())?;
        circumstance.refuse(Setting::Tie, self.tie.is_some())
    }

    /// The settings of a discrete run, with the defaults filled in.
    pub(crate) fn discrete(&self, budget: Budget, seed: u64) -> Result<Settings> {
        let update = match self.update {
            None | Some(Dynamics::Async) => Update::Async,
            Some(Dynamics::Sync) => Update::Sync,
            Some(Dynamics::Ode) => {
                return Err(Error::invalid(
                    "the circuit only recalls cues on a model of one layer",
                ));
            }
        };
        let sweeps = budget.steps().or(self.is_thermal().then_some(THERMAL_SWEEPS));
        if self.burn_in.zip(sweeps).is_some_and(|(burn_in, sweeps)| burn_in >= sweeps) {
            return Err(Error::invalid("the burn-in must be fewer sweeps than the run has"));
        }
        Ok(Settings {
            update,
            order: self.order.unwrap_or_default(),
            tie: self.tie.unwrap_or_default(),
            temperature: self.temperature.unwrap_or(0.0),
            budget,
            burn_in: self.burn_in,
            seed,
            ..Settings::default()
        })
    }
}
