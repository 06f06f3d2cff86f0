//! Hopfield's 1984 circuit: `C du/dt = -u/R + W V + I`, with outputs `V = g(λu)`.
//!
//! ```
//! use hop_dynamics::continuous::{Activation, Circuit, Integration};
//! use hop_dynamics::ndarray::array;
//! use hop_dynamics::{Coding, Matrix};
//!
//! let weights = Matrix::new(array![[0., 1.], [1., 0.]].view(), Coding::Bipolar)?;
//! let circuit = Circuit::new(&weights, Activation::Atan).with_gain(1.4)?;
//! let end = circuit.settle(&array![0.3, 0.1].into(), &Integration::default())?;
//! assert!((end.outputs[0] - 0.572873).abs() < 1e-5);
//! # Ok::<(), hop_dynamics::Error>(())
//! ```

mod activation;
mod adaptive;
mod circuit;
mod equation;
mod euler;
mod integration;
mod settle;
mod settled;
mod settling;
mod start;
mod tableau;
mod trajectory;

pub use activation::Activation;
pub use circuit::Circuit;
pub use integration::{Integration, Integrator};
pub use settled::Settled;
pub use start::Start;
