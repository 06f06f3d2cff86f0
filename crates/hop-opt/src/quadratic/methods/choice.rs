//! Which method suits a network, and which engine runs it.

use std::sync::Arc;

use fearless_simd::Level;
use hop_core::{Result, Sparse};

use super::anneal_lanes::LaneAnnealer;
use super::anneal_rows::RowAnnealer;
use super::bifurcation::Bifurcation;
use super::descent::Descent;
use super::engine::Engine;
use super::method::Method;
use crate::quadratic::layout::lane::Lane;
use crate::quadratic::layout::rows::{Rows, is_dense};
use crate::quadratic::layout::scale::{LaneType, Scale};

/// Past this many coupled pairs, a dense network anneals better as one replica on full rows than as
/// one replica in each lane. That is a complete graph of about 350 nodes.
const MOST_DENSE_PAIRS_IN_LANES: usize = 60_000;

/// Past this many coupled pairs, bifurcation does as well as annealing on a dense spin glass. That
/// is a complete graph of about 550 nodes.
const MOST_PAIRS_IN_AN_ANNEALED_GLASS: usize = 150_000;

/// A network is a spin glass if its mean coupling is within this many typical fields of 0.
/// Bifurcation falls behind once the fields lean one way by more.
const MOST_MEAN_COUPLING_IN_A_GLASS: f64 = 0.5;

/// A method, and its engine for one network.
pub(crate) struct Choice {
    pub(crate) method: Method,
    pub(crate) engine: Box<dyn Engine>,
}

/// Prepares the method that is wanted, or else the one that suits the network.
pub(crate) fn choose(network: &Arc<Sparse>, wanted: Option<Method>) -> Result<Choice> {
    // Descent works on the exact weights, so it is spared the passes that find their scale.
    if wanted == Some(Method::Descent) {
        let engine = Box::new(Descent::new(network.clone()));
        return Ok(Choice { method: Method::Descent, engine });
    }
    let scale = Scale::of(network);
    let method = wanted.unwrap_or_else(|| default_method(network, scale));
    let engine = match scale.lane_type {
        LaneType::I8 => build::<i8>(network, scale, method)?,
        LaneType::I16 => build::<i16>(network, scale, method)?,
        LaneType::F32 => build::<f32>(network, scale, method)?,
        LaneType::F64 => build::<f64>(network, scale, method)?,
    };
    Ok(Choice { method, engine })
}

fn default_method(network: &Sparse, scale: Scale) -> Method {
    let is_unbiased = network.biases().iter().all(|&bias| bias == 0.0);
    let is_glass = is_unbiased && scale.mean_coupling.abs() < MOST_MEAN_COUPLING_IN_A_GLASS;
    if is_glass && is_dense(network) && network.pair_count() > MOST_PAIRS_IN_AN_ANNEALED_GLASS {
        Method::Bifurcation
    } else {
        Method::Anneal
    }
}

fn build<T: Lane>(network: &Arc<Sparse>, scale: Scale, method: Method) -> Result<Box<dyn Engine>> {
    let level = Level::new();
    let rows = || Rows::<T>::new(network.clone(), scale, level);
    let suits_rows = is_dense(network) && network.pair_count() > MOST_DENSE_PAIRS_IN_LANES;
    Ok(match method {
        Method::Anneal if suits_rows => Box::new(RowAnnealer::new(rows())?),
        Method::Anneal => Box::new(LaneAnnealer::<T>::new(network, scale, level)?),
        Method::Bifurcation => Box::new(Bifurcation::new(rows())),
        Method::Descent => Box::new(Descent::new(network.clone())),
    })
}
