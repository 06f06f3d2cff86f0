//! The covariance rule for sparse patterns.

mod network;
mod pairs;
mod threshold;

pub use network::{Covariance, CovarianceCache};
