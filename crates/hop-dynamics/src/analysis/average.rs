//! The mean of an overlap over the sweeps of a run.

use std::sync::Mutex;

use hop_core::{Spins, Status};

use crate::relaxation::THERMAL_SWEEPS;
use crate::settings::Settings;

/// A mean over the whole sweeps that follow the burn-in. Any thread can add to it.
#[derive(Debug)]
pub struct TimeAverage {
    burn_in: u64,
    totals: Mutex<Totals>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Totals {
    sum: f64,
    sweeps: u64,
}

impl TimeAverage {
    /// An empty mean for a run with these settings.
    pub fn new(settings: &Settings) -> Self {
        let sweeps = settings.budget.steps().unwrap_or(THERMAL_SWEEPS);
        let usual = if settings.temperature > 0.0 { sweeps / 2 } else { 0 };
        Self { burn_in: settings.burn_in.unwrap_or(usual), totals: Mutex::default() }
    }

    /// Counts the value after this many sweeps, unless they are all burn-in.
    pub fn add(&self, sweeps: u64, value: impl FnOnce() -> f64) {
        if sweeps > self.burn_in {
            let mut totals = self.totals.lock().expect("a panic would have ended the run");
            totals.sum += value();
            totals.sweeps += 1;
        }
    }

    /// [`TimeAverage::add`] for what an observer is told, if that is the end of a sweep.
    pub fn observe(&self, status: Status<'_>, value: impl FnOnce(u64, &Spins) -> f64) {
        if let Some(moment) = status.moment
            && let Some(spins) = moment.spins()
            && moment.time().fract() == 0.0
        {
            let sweeps = moment.time() as u64;
            self.add(sweeps, || value(sweeps, spins));
        }
    }

    /// The mean, if any sweep has counted.
    pub fn mean(&self) -> Option<f64> {
        let totals = *self.totals.lock().expect("a panic would have ended the run");
        (totals.sweeps > 0).then(|| totals.sum / totals.sweeps as f64)
    }
}
