//! The flags of the continuous circuit.

use std::path::PathBuf;

use anyhow::Result;
use hop_io::Reader;
use hop_memory::{Activation, CircuitSettings};

use crate::args::{list_or_file, named};

#[derive(clap::Args)]
#[command(next_help_heading = "With --update ode")]
pub struct CircuitArgs {
    /// The gain [default: 1, or for a stored memory one that recalls it]
    #[arg(long, value_name = "L")]
    gain: Option<f64>,
    /// The amplifiers' curve [default: tanh, or logistic for a binary network]
    #[arg(long, value_parser = named::<Activation>(&["tanh", "logistic", "atan"]))]
    activation: Option<Activation>,
    /// Raise the gain to this over --ramp
    #[arg(long, value_name = "L")]
    final_gain: Option<f64>,
    /// The time that the gain takes to rise [default: 10]
    #[arg(long, value_name = "TIME", requires = "final_gain")]
    ramp: Option<f64>,
    /// Each neuron's R, or one for all [default: 1]
    #[arg(long, value_name = "LIST|FILE")]
    resistance: Option<PathBuf>,
    /// Each neuron's C, or one for all [default: 1]
    #[arg(long, value_name = "LIST|FILE")]
    capacitance: Option<PathBuf>,
    /// Stop at this time [default: 1000 RC]
    #[arg(long, value_name = "TIME")]
    until: Option<f64>,
    /// The integrator's relative tolerance [default: 1e-6]
    #[arg(long, value_name = "X")]
    tolerance: Option<f64>,
}

impl CircuitArgs {
    pub fn settings(&self, reader: &Reader) -> Result<CircuitSettings> {
        let read = |source| list_or_file(source, reader);
        Ok(CircuitSettings {
            gain: self.gain,
            activation: self.activation,
            final_gain: self.final_gain,
            ramp: self.ramp,
            resistance: self.resistance.as_deref().map(read).transpose()?,
            capacitance: self.capacitance.as_deref().map(read).transpose()?,
            until: self.until,
            tolerance: self.tolerance,
        })
    }
}
