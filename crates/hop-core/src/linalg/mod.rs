//! Matrix products on rayon's threads, and the factorisations that need faer.

#[cfg(feature = "linalg")]
mod factor;
#[cfg(not(feature = "linalg"))]
#[path = "no_factor.rs"]
mod factor;
mod lanes;
mod panels;
mod products;
mod signed;
mod span;

pub(crate) use lanes::LinearMap;
pub(crate) use panels::Panels;
pub(crate) use products::{
    add_product, in_row_order, is_symmetric, row_products, symmetrise, times_vector, zeros,
};
pub(crate) use signed::{add_signed_product, quadratic_forms, signs_times_vector};
pub(crate) use span::{OnRange, is_semidefinite, pseudo_inverse, range_projector};
