//! What a network's energy means for the model: its value, and whether that meets the target.

use crate::sense::Sense;

/// The relative error allowed in meeting a target: some tens of `f64` roundings.
const TARGET_TOLERANCE: f64 = 1e-14;

/// The relative error of an energy from lanes, whose unit may be rounded. One this near the target is computed exactly.
const LANE_TOLERANCE: f64 = 1e-9;

#[derive(Debug, Clone, Copy)]
pub(super) struct Goal {
    /// The model's value where the network's energy is 0.
    offset: f64,
    sense: Sense,
    /// The highest energy that meets the target.
    target_energy: Option<f64>,
}

impl Goal {
    pub(super) fn new(offset: f64, sense: Sense, target: Option<f64>) -> Self {
        let target_energy = target.map(|target| {
            let energy = (target - offset) * sense.sign();
            energy + TARGET_TOLERANCE * (energy.abs() + offset.abs())
        });
        Self { offset, sense, target_energy }
    }

    /// The goal of a reduced network, to whose energy this much must be added.
    pub(super) fn above(self, energy_offset: f64) -> Self {
        Self {
            offset: self.value_at(energy_offset),
            target_energy: self.target_energy.map(|energy| energy - energy_offset),
            ..self
        }
    }

    pub(super) fn value_at(self, energy: f64) -> f64 {
        self.offset + self.sense.sign() * energy
    }

    pub(super) fn is_met(self, energy: f64) -> bool {
        self.target_energy.is_some_and(|target| energy <= target)
    }

    /// Whether a rounded energy may meet the target.
    pub(super) fn is_near(self, energy: f64) -> bool {
        self.target_energy.is_some_and(|target| energy <= target + LANE_TOLERANCE * target.abs())
    }
}
