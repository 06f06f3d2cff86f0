//! How many random patterns a rule holds: a grid over the rules and any numeric settings.
//!
//! A row depends only on its own settings and the seed. So a [`Sweep`] can be run in shards on
//! different machines, and [`merge`] gives exactly the rows of a single run.
//!
//! ```
//! use hop_memory::capacity::{Shard, Sweep, merge};
//! use hop_memory::unobserved;
//!
//! let sweep = Sweep { neurons: vec![200], loads: vec![0.02, 0.3], trials: 10, ..Sweep::default() };
//! let first = sweep.run(Shard::new(1, 2)?, &unobserved)?;
//! let second = sweep.run(Shard::new(2, 2)?, &unobserved)?;
//! let rows = merge([second, first])?;
//! assert_eq!([rows[0].exact, rows[1].exact], [Some(1.0), Some(0.0)]);
//! # Ok::<(), hop_memory::Error>(())
//! ```

mod critical;
mod grid;
mod measure;
mod row;
mod settings;
mod shards;
mod variable;

pub use critical::hebb_critical_load;
pub use hop_dynamics::analysis::theory::hebb_overlap;
pub use measure::RowCost;
pub use row::{Histogram, Row, Theory};
pub use settings::Sweep;
pub use shards::{Shard, merge};
pub use variable::Variable;
