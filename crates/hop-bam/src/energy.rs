//! Energies in the coding that they are reported in.

use hop_core::Coding;
use ndarray::ArrayView2;

/// A bipolar spin moves by 2 where a binary one moves by 1, and the energy is a product of two.
const BIPOLAR_OVER_BINARY: f64 = 4.0;

/// How a bipolar network's energies are reported.
///
/// With its thresholds, the binary network has the bipolar one's fields but for a factor. So only
/// the bipolar network is ever run.
#[derive(Debug, Clone, Copy)]
pub(crate) enum EnergyScale {
    Bipolar,
    Binary { sum_of_weights: f64 },
}

impl EnergyScale {
    pub(crate) fn new(coding: Coding, sum_of_weights: impl FnOnce() -> f64) -> Self {
        match coding {
            Coding::Bipolar => Self::Bipolar,
            Coding::Binary => Self::Binary { sum_of_weights: sum_of_weights() },
        }
    }

    /// The energy to report for this energy of the bipolar network.
    pub(crate) fn energy(self, bipolar: f64) -> f64 {
        match self {
            Self::Bipolar => bipolar,
            Self::Binary { sum_of_weights } => (bipolar + sum_of_weights) / BIPOLAR_OVER_BINARY,
        }
    }

    /// The temperature at which the bipolar network runs as the reported one would at this one.
    pub(crate) fn bipolar_temperature(self, temperature: f64) -> f64 {
        match self {
            Self::Bipolar => temperature,
            Self::Binary { .. } => temperature * BIPOLAR_OVER_BINARY,
        }
    }
}

/// No pair has a lower energy under these weights.
pub(crate) fn energy_bound(weights: ArrayView2<'_, f64>, coding: Coding) -> f64 {
    let bipolar = -weights.fold(0.0, |sum, weight| sum + weight.abs());
    EnergyScale::new(coding, || weights.sum()).energy(bipolar)
}
