//! The flags of a discrete run.

use hop_memory::{Budget, Dynamics, Order, Tie, Updates};

use super::values::named;

pub const UPDATES: &[&str] = &["async", "sync"];
pub const TIES: &[&str] = &["keep", "low", "high"];

/// How a sweep visits the neurons.
#[derive(clap::Args, Default)]
pub struct Visits {
    /// The order of asynchronous updates [default: random]
    #[arg(long, value_parser = named::<Order>(&["random", "cyclic"]))]
    pub order: Option<Order>,
    /// What a neuron does when its field is zero [default: keep]
    #[arg(long, value_parser = named::<Tie>(TIES))]
    pub tie: Option<Tie>,
}

impl Visits {
    pub fn updates(&self, update: Option<Dynamics>) -> Updates {
        Updates { update, order: self.order, tie: self.tie, ..Updates::default() }
    }
}

/// The flags of a discrete run, other than the kind of update and the temperature.
#[derive(clap::Args, Default)]
pub struct Sweeps {
    #[command(flatten)]
    visits: Visits,
    /// The most sweeps [default: 1000; 100 at a temperature; one turn of a sequence]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub sweeps: Option<u64>,
}

impl Sweeps {
    pub fn updates(&self, update: Option<Dynamics>) -> Updates {
        self.visits.updates(update)
    }

    pub fn budget(&self) -> Budget {
        self.sweeps.map_or(Budget::Auto, Budget::Steps)
    }
}
