//! What to sample.

use hop_core::{Budget, Result, State, check};
use serde::{Deserialize, Serialize};

/// The samples of a default call: enough to show how the values spread.
const DEFAULT_COUNT: usize = 100;

/// The most samples in one call. Even of a tiny model, this many take over a gigabyte.
const MOST_SAMPLES: usize = 1 << 24;

/// The bytes of two copies of a sample, apart from its variables.
const SAMPLE_BYTES: u64 = 160;

/// The sweeps for each sample under [`Budget::Auto`]. Other annealers have the same default.
const AUTO_SWEEPS: u64 = 1000;

/// The temperature of each sample during its run.
///
/// It is in the model's units. At a temperature T, the probability of a state tends to be in
/// proportion to `exp(-value / T)`, or to `exp(value / T)` if the model is maximised.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Temperature {
    /// The method's own course, from hot to cold, and then a descent into a local minimum. From a
    /// given start, only the cool end of the course is run, and no sample is worse than its start.
    #[default]
    Auto,
    /// One temperature throughout. Given enough sweeps, the samples follow Boltzmann's distribution.
    Fixed(f64),
    /// These temperatures in turn, each for an equal share of the run.
    Schedule(Vec<f64>),
    /// A fixed temperature for each sample. For parallel tempering, exchange the resulting states
    /// and pass them as the starts of another call, with a new seed.
    PerSample(Vec<f64>),
}

/// How many samples to draw, and how.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SampleSettings {
    /// The number of samples; by default 100.
    pub count: usize,
    /// The state that each sample starts from. A short list is repeated, and an empty one means
    /// random states.
    pub starts: Vec<State>,
    /// Anything but [`Temperature::Auto`] needs [`Method::Anneal`](crate::quadratic::Method::Anneal).
    pub temperature: Temperature,
    /// Sweeps for each sample, or time for them all. By default it is 1000 sweeps, or one for each
    /// temperature of a longer schedule.
    pub budget: Budget,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Default for SampleSettings {
    fn default() -> Self {
        Self {
            count: DEFAULT_COUNT,
            starts: Vec::new(),
            temperature: Temperature::Auto,
            budget: Budget::Auto,
            seed: 0,
        }
    }
}

impl SampleSettings {
    /// About how many bytes the samples take, with room to sort them and to list their values.
    pub fn bytes_needed(&self, variables: usize) -> u64 {
        let per_sample = SAMPLE_BYTES + variables as u64 + variables as u64 / 4;
        per_sample.saturating_mul(self.count as u64)
    }

    pub(super) fn check(&self, variables: usize) -> Result<()> {
        check::that(self.count > 0, "there must be at least one sample")?;
        check::at_most("samples", self.count, MOST_SAMPLES)?;
        check::at_most("starts", self.starts.len(), self.count)?;
        for start in &self.starts {
            check::size("variables in a start", variables, start.len())?;
        }
        let temperatures = match &self.temperature {
            Temperature::Auto => &[],
            Temperature::Fixed(temperature) => std::slice::from_ref(temperature),
            Temperature::Schedule(temperatures) => {
                check::that(!temperatures.is_empty(), "a schedule needs a temperature")?;
                temperatures
            }
            Temperature::PerSample(temperatures) => {
                check::size("temperatures, one for each sample", self.count, temperatures.len())?;
                temperatures
            }
        };
        for &temperature in temperatures {
            check::non_negative("a temperature", temperature)?;
        }
        Ok(())
    }

    /// The most sweeps for each sample.
    pub(super) fn sweeps(&self) -> u64 {
        match (self.budget, &self.temperature) {
            (Budget::Steps(sweeps), _) => sweeps,
            (Budget::Time(_), _) => u64::MAX,
            (Budget::Auto, Temperature::Schedule(stages)) => AUTO_SWEEPS.max(stages.len() as u64),
            (Budget::Auto, _) => AUTO_SWEEPS,
        }
    }
}
