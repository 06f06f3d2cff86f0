//! Optimisation by energy descent: write the objective as a network's energy, and let it settle.
//!
//! [`tsp`] is the travelling salesman, and [`quadratic`] is QUBO, Ising and Max-Cut.
//!
//! ```
//! use hop_opt::{tsp, unobserved};
//! use ndarray::array;
//!
//! let corners = array![[0., 0.], [1., 1.], [1., 0.], [0., 1.]];
//! let instance = tsp::Instance::from_points(corners.view(), tsp::Metric::Euclidean)?;
//! let solution = tsp::solve(&instance, &tsp::Settings::default(), &unobserved)?;
//! assert_eq!(solution.length, Some(4.0));
//! # Ok::<(), hop_core::Error>(())
//! ```

mod limited;
pub mod quadratic;
mod search;
pub mod tsp;

pub use hop_core::{Budget, Error, Moment, Observer, Status, unobserved};
pub use ndarray;
pub use search::Improvement;
