//! The numeric settings that a sweep can vary.

use super::row::Row;

/// A numeric setting of a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Variable {
    /// The degree of dense memory.
    Degree,
    /// The β of dense or real-valued memory.
    Beta,
    /// The threshold of the covariance rule.
    Theta,
    /// The size of the network.
    Neurons,
    /// The share of high neurons.
    Activity,
    /// The share of connections that are cut.
    Dilute,
    /// The number of dreams.
    Unlearn,
    /// The limit of each run.
    Sweeps,
    /// The temperature.
    Temperature,
    /// The deviation of normal noise.
    Gaussian,
    /// The share of a cue that is noise.
    Noise,
    /// The number of patterns.
    Patterns,
    /// Patterns per neuron.
    Load,
}

impl Variable {
    /// All of them, from the one that changes slowest in a sweep's rows to the fastest.
    pub const ALL: [Self; 13] = [
        Self::Degree,
        Self::Beta,
        Self::Theta,
        Self::Neurons,
        Self::Activity,
        Self::Dilute,
        Self::Unlearn,
        Self::Sweeps,
        Self::Temperature,
        Self::Gaussian,
        Self::Noise,
        Self::Patterns,
        Self::Load,
    ];

    /// The name of its column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Degree => "degree",
            Self::Beta => "beta",
            Self::Theta => "theta",
            Self::Neurons => "neurons",
            Self::Activity => "activity",
            Self::Dilute => "dilute",
            Self::Unlearn => "unlearn",
            Self::Sweeps => "sweeps",
            Self::Temperature => "temperature",
            Self::Gaussian => "gaussian",
            Self::Noise => "noise",
            Self::Patterns => "patterns",
            Self::Load => "load",
        }
    }

    /// Its value in a row, if the row has one.
    pub fn of(self, row: &Row) -> Option<f64> {
        match self {
            Self::Degree => row.degree.map(f64::from),
            Self::Beta => row.beta,
            Self::Theta => row.theta,
            Self::Neurons => Some(row.neurons as f64),
            Self::Activity => row.activity,
            Self::Dilute => row.dilute,
            Self::Unlearn => row.unlearn.map(f64::from),
            Self::Sweeps => row.sweeps.map(|sweeps| sweeps as f64),
            Self::Temperature => Some(row.temperature),
            Self::Gaussian => row.gaussian,
            Self::Noise => Some(row.noise),
            Self::Patterns => Some(row.patterns as f64),
            Self::Load => Some(row.load),
        }
    }

    /// Its distinct values in some rows, in rising order.
    pub fn values(self, rows: &[Row]) -> Vec<f64> {
        let mut values: Vec<f64> = rows.iter().filter_map(|row| self.of(row)).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        values
    }

    /// The settings that differ among some rows. The load and the patterns follow each other, so
    /// only the one with fewer values counts.
    pub fn varying(rows: &[Row]) -> Vec<Self> {
        let has_fewer_patterns = Self::Patterns.values(rows).len() < Self::Load.values(rows).len();
        let follower = if has_fewer_patterns { Self::Load } else { Self::Patterns };
        let varies = |variable: &Self| *variable != follower && variable.values(rows).len() > 1;
        Self::ALL.into_iter().filter(varies).collect()
    }

    /// Sets it in a row, rounded if it is a count. The load and the patterns follow each other, and
    /// the patterns follow the neurons.
    pub fn set(self, row: &mut Row, value: f64) {
        match self {
            Self::Degree => {
                row.degree = Some(value.round() as u16);
                row.beta = None;
            }
            Self::Beta => {
                row.beta = Some(value);
                row.degree = None;
            }
            Self::Theta => row.theta = Some(value),
            Self::Neurons => {
                row.neurons = value.round() as usize;
                Self::Load.set(row, row.load);
            }
            Self::Activity => row.activity = Some(value),
            Self::Dilute => row.dilute = Some(value),
            Self::Unlearn => row.unlearn = Some(value.round() as u32),
            Self::Sweeps => row.sweeps = Some(value.round() as u64),
            Self::Temperature => row.temperature = value,
            Self::Gaussian => row.gaussian = Some(value),
            Self::Noise => row.noise = value,
            Self::Patterns => Self::Load.set(row, value.round() / row.neurons as f64),
            Self::Load => {
                row.load = value;
                row.patterns = ((value * row.neurons as f64).round() as usize).max(1);
            }
        }
    }
}
