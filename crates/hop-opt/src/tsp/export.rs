//! The penalty encoding, built for other tools.

use hop_core::{Matrix, Result};

use super::constants::Constants;
use super::encoding::Encoding;
use super::instance::Instance;
use crate::quadratic::Model;

/// The instance as weights and thresholds, with these constants or else those of [`Encoding::new`].
///
/// Neuron `city · N + stop` counts from 0. The diagonal is folded into the thresholds, and the
/// energy lacks [`Encoding::constant`]. [`bytes_to_export`](super::bytes_to_export) tells the memory.
///
/// # Errors
/// If there are too many cities for a full matrix, or a penalty is negative or not finite.
///
/// ```
/// use hop_opt::ndarray::array;
/// use hop_opt::tsp::{Instance, export_network};
///
/// let instance = Instance::from_matrix(array![[0., 3., 4.], [3., 0., 5.], [4., 5., 0.]])?;
/// assert_eq!(export_network(&instance, None)?.weights().dim(), (9, 9));
/// # Ok::<(), hop_opt::Error>(())
/// ```
pub fn export_network(instance: &Instance, constants: Option<Constants>) -> Result<Matrix> {
    encode(instance, constants)?.to_matrix()
}

/// The same energy as [`export_network`], as a QUBO whose offset is the missing constant.
///
/// # Errors
/// If there are too many cities for a full matrix, or a penalty is negative or not finite.
///
/// ```
/// use hop_opt::ndarray::array;
/// use hop_opt::tsp::{Instance, export_qubo};
///
/// let instance = Instance::from_matrix(array![[0., 3., 4.], [3., 0., 5.], [4., 5., 0.]])?;
/// let qubo = export_qubo(&instance, None)?;
/// // A tour's value is twice its length.
/// assert_eq!(qubo.value(&"100010001".parse()?)?, 24.0);
/// # Ok::<(), hop_opt::Error>(())
/// ```
pub fn export_qubo(instance: &Instance, constants: Option<Constants>) -> Result<Model> {
    encode(instance, constants)?.to_problem()?.to_model()
}

fn encode(instance: &Instance, constants: Option<Constants>) -> Result<Encoding> {
    let encoding = Encoding::new(instance)?;
    match constants {
        Some(constants) => constants.apply(encoding),
        None => Ok(encoding),
    }
}
