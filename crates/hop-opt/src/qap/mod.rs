//! Quadratic assignment: put each facility at a location of its own, so that the sum of flow times
//! distance is least.
//!
//! The network has a neuron for each facility at each location. Its n⁴ weights are a product of the
//! two matrices, and are never written out.
//!
//! ```
//! use hop_opt::{ndarray::array, qap, unobserved};
//!
//! // Facility 0 trades with both others, so it belongs in the middle of the row.
//! let flow = array![[0., 5., 5.], [5., 0., 0.], [5., 0., 0.]];
//! let distance = array![[0., 1., 2.], [1., 0., 1.], [2., 1., 0.]];
//! let instance = qap::Instance::new(flow.view(), distance.view())?;
//! let solution = qap::solve(&instance, &qap::Settings::default(), &unobserved)?;
//! assert_eq!(solution.assignment[0], 1);
//! assert_eq!(solution.cost, 20.0);
//! # Ok::<(), hop_opt::Error>(())
//! ```

mod instance;
mod network;
mod solve;
mod styles;
mod tabu;

pub use instance::{Instance, MAX_FACILITIES, bytes_needed};
pub use solve::{Settings, Solution, solve};
