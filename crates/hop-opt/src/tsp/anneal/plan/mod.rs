//! How a budget is spent. Everything here is arithmetic: nothing reads a clock or touches a tour.

mod stages;
mod temperature;
mod timing;

pub(super) use stages::{Pass, Plan, Stage, Start, Task, default_rounds};
pub(super) use temperature::{projected_rounds, temperature};
pub(super) use timing::{Speed, TimeShare, trial_time};
