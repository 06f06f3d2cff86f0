//! The choices in a recall.

use hop_bam::Side;
use hop_core::{Budget, State};
use hop_dynamics::continuous::Activation;
use ndarray::Array1;
use serde::{Deserialize, Serialize};

use crate::dynamics::Dynamics;
use crate::error::{Circumstance, Result, Setting};
use crate::scoring::Scoring;
use crate::updates::Updates;

/// How to prepare cues and run them. A setting that would be ignored is refused.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RecallSettings {
    /// The neurons that are high here are made unknown in every cue.
    pub mask: Option<State>,
    /// The value that the masked entries of real cues get, in place of being unknown.
    pub fill: Option<f64>,
    /// The share of each cue's known bits to flip, of its active neurons to move under the
    /// covariance rule, or of a softmax cue's entries to draw anew.
    pub noise: Option<f64>,
    /// The standard deviation of normal noise on real cues.
    pub gaussian: Option<f64>,
    /// Whether the known neurons are held fixed.
    pub clamp: bool,
    /// The side of a BAM that the cues are for; X by default.
    pub side: Option<Side>,
    /// How neurons are updated.
    pub updates: Updates,
    /// The constants of [`Dynamics::Ode`].
    pub circuit: CircuitSettings,
    /// Constants to use in place of the model's own.
    pub scoring: Scoring,
    /// List this many of the patterns that are most like each cue.
    pub top: Option<usize>,
    /// The overlap from which an end state is near a pattern; 0.95 by default.
    pub near: Option<f64>,
    /// The limit of each run, in sweeps or the integrator's steps. A sequence plays to its limit,
    /// which by default is one turn.
    pub budget: Budget,
    /// The seed of the noise and of the updates.
    pub seed: u64,
}

impl RecallSettings {
    /// Whether the continuous circuit is to run.
    pub fn is_continuous(&self) -> bool {
        self.updates.update == Some(Dynamics::Ode)
    }
}

/// The constants of the continuous circuit.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CircuitSettings {
    /// The gain. By default it is 1, or for a stored memory one that recalls it.
    pub gain: Option<f64>,
    /// The amplifiers' curve. By default it is tanh, or logistic for a binary network.
    pub activation: Option<Activation>,
    /// A gain to move to over the ramp.
    pub final_gain: Option<f64>,
    /// The time that the ramp takes; 10 by default.
    pub ramp: Option<f64>,
    /// Each neuron's R, or one for all; 1 by default.
    pub resistance: Option<Array1<f64>>,
    /// Each neuron's C, or one for all; 1 by default.
    pub capacitance: Option<Array1<f64>>,
    /// The time at which a run stops; by default 1000 RC after the ramp.
    pub until: Option<f64>,
    /// The integrator's relative tolerance; 1e-6 by default.
    pub tolerance: Option<f64>,
}

impl CircuitSettings {
    /// Refuses every constant, for a run that has no circuit.
    pub(super) fn refuse_all(&self) -> Result<()> {
        let refuse = |setting, is_given| Circumstance::Discrete.refuse(setting, is_given);
        refuse(Setting::Gain, self.gain.is_some())?;
        refuse(Setting::Activation, self.activation.is_some())?;
        refuse(Setting::FinalGain, self.final_gain.is_some())?;
        refuse(Setting::Ramp, self.ramp.is_some())?;
        refuse(Setting::Resistance, self.resistance.is_some())?;
        refuse(Setting::Capacitance, self.capacitance.is_some())?;
        refuse(Setting::Until, self.until.is_some())?;
        refuse(Setting::Tolerance, self.tolerance.is_some())
    }
}
