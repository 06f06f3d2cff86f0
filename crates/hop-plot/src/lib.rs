//! The figures of hop's results. The command saves them, and the Python package shows them.
//!
//! Each kind of result has a module that makes its [`Figure`]:
//!
//! ```
//! use hop_memory::{Coding, Matrix, Model};
//! use ndarray::array;
//!
//! let weights = array![[0.0, 1.0], [1.0, 0.0]];
//! let model = Model::Network(Matrix::new(weights.view(), Coding::Bipolar)?);
//! let svg = hop_plot::model::figure(&model)?.svg()?;
//! assert!(svg.contains("Weights"));
//! # Ok::<(), anyhow::Error>(())
//! ```

pub mod basins;
pub mod capacity;
pub mod constrained;
mod history;
pub mod model;
mod name_grid;
pub mod picture;
mod plot;
pub mod qap;
pub mod quadratic;
pub mod recall;
pub mod states;
pub mod text;
pub mod tsp;
mod tsp_animation;

pub use plot::Figure;
