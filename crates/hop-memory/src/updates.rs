//! How neurons are updated, and which of those choices a model heeds.

use hop_core::{Budget, Rule};
use hop_dynamics::{Order, Settings, Tie, Update};
use serde::{Deserialize, Serialize};

use crate::dynamics::Dynamics;
use crate::error::{Circumstance, Error, Result, Setting};
use crate::model::Model;

/// How neurons are updated. A choice that is made, and would be ignored, is refused.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Updates {
    /// The kind of update; asynchronous by default.
    pub update: Option<Dynamics>,
    /// The order of asynchronous updates; random by default.
    pub order: Option<Order>,
    /// What a neuron does when its field is zero; by default it keeps its value.
    pub tie: Option<Tie>,
    /// Above 0, updates are stochastic. Hebbian memory melts at 1.
    pub temperature: Option<f64>,
}

impl Updates {
    /// Refuses the choices that this model would ignore.
    pub(crate) fn check_for(&self, model: &Model) -> Result<()> {
        match model {
            Model::Softmax(..) => {
                if let Some(update) = self.update {
                    let setting = Setting::Update(update);
                    return Err(Error::NoEffect { setting, circumstance: Circumstance::Softmax });
                }
                self.refuse_threshold_choices(Circumstance::Softmax)
            }
            Model::Bam(bam, _) if bam.rule() == Rule::Hebb => self.check_for_hebbian_bam(),
            _ => self.check(),
        }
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
        let is_thermal = self.temperature.is_some_and(|temperature| temperature > 0.0);
        Circumstance::Thermal.refuse(Setting::Tie, is_thermal && self.tie.is_some())
    }

    fn refuse_threshold_choices(&self, circumstance: Circumstance) -> Result<()> {
        circumstance.refuse(Setting::Temperature, self.temperature.is_some())?;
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
        Ok(Settings {
            update,
            order: self.order.unwrap_or_default(),
            tie: self.tie.unwrap_or_default(),
            temperature: self.temperature.unwrap_or(0.0),
            budget,
            seed,
        })
    }
}
