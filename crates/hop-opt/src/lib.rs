//! Optimisation by energy descent: write the objective as a network's energy, and let it settle.
//!
//! [`tsp`] is the travelling salesman, [`quadratic`] is QUBO, Ising and Max-Cut, [`constrained`] is
//! problems with linear rows, and [`qap`] is quadratic assignment. The types that their signatures
//! show are re-exported here, so a program needs no other crate.
//!
//! ```
//! use hop_opt::{ndarray::array, tsp, unobserved};
//!
//! let corners = array![[0., 0.], [1., 1.], [1., 0.], [0., 1.]];
//! let instance = tsp::Instance::from_points(corners.view(), tsp::Metric::Euclidean)?;
//! let solution = tsp::solve(&instance, &tsp::Settings::default(), &unobserved)?;
//! assert_eq!(solution.length, Some(4.0));
//! # Ok::<(), hop_opt::Error>(())
//! ```

pub mod constrained;
mod local;
pub mod qap;
pub mod quadratic;
mod search;
mod sense;
pub mod tsp;

pub use hop_core::{
    Budget, Coding, Error, Matrix, MemoryLimit, Moment, Network, Observer, Pairwise, Result,
    Sparse, Spins, State, Status, unobserved,
};
pub use hop_dynamics::{Stop, Update};
pub use ndarray;
pub use search::Improvement;
