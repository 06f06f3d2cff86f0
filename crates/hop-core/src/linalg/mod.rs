//! Matrix products on rayon's threads, and the factorisations that need faer.

#[cfg(feature = "linalg")]
mod factor;
#[cfg(not(feature = "linalg"))]
#[path = "no_factor.rs"]
mod factor;
mod products;
mod span;

pub(crate) use products::{is_symmetric, product, times_own_transpose, transposed};
pub(crate) use span::{is_semidefinite, orthonormalise, range_basis};
