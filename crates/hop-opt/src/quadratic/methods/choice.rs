//! Which methods suit a network, and which engine runs each.

use std::sync::Arc;

use fearless_simd::Level;
use hop_core::{Network, Result, Sparse};

use super::anneal::Cooling;
use super::anneal_bytes::ByteAnnealer;
use super::anneal_lanes::LaneAnnealer;
use super::anneal_rows::RowAnnealer;
use super::bifurcation::Bifurcation;
use super::descent::Descent;
use super::engine::Engine;
use super::hopping::Hopping;
use super::method::Method;
use super::tabu::Tabu;
use crate::quadratic::layout::lane::Lane;
use crate::quadratic::layout::rows::{Rows, is_dense, suits_rows};
use crate::quadratic::layout::scale::{LaneType, Scale};

/// A hub's links cost about three times as much as others in bytes. Up to this share of them, that
/// is still quicker than lanes of 16 bits.
const MOST_HUB_SHARE: f64 = 0.3;

/// Up to this many neurons, a walker gets `f64` rather than rounded weights. A stiff problem's
/// objective is in the last digits of its fields, and the matrix still takes only 134 MB.
const MOST_NEURONS_WALKED_IN_F64: usize = 4096;

/// A method, and its engine for one network.
pub(crate) struct Choice {
    pub(crate) method: Method,
    pub(crate) engine: Box<dyn Engine>,
    /// Whether the engine rounds the weights, so that its energies cannot be trusted.
    pub(crate) is_rounded: bool,
}

/// What the engines are for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// Low energies, at the method's own temperatures.
    Search,
    /// Exact statistics at any temperature, for which no field may be cut short.
    Sampling,
}

/// Prepares the method that is wanted. Otherwise it prepares those that may suit the network, with
/// the most promising first; for sampling, only that one.
pub(crate) fn choose(
    network: &Arc<Sparse>,
    wanted: Option<Method>,
    purpose: Purpose,
) -> Result<Vec<Choice>> {
    // Descent works on the exact weights, so it is spared the passes that find their scale.
    if wanted == Some(Method::Descent) {
        let engine = Box::new(Descent::new(network.clone()));
        return Ok(vec![Choice { method: Method::Descent, engine, is_rounded: false }]);
    }
    let level = Level::new();
    let scale = Scale::of(network);
    let cooling = Cooling::new(network, scale, level)?;
    let is_in_bytes = suits_bytes(network, scale, purpose);
    let mut methods = match wanted {
        Some(method) => vec![method],
        // Small whole weights leave no room for an objective far below the barriers.
        None if is_in_bytes && !is_dense(network) => vec![Method::Anneal],
        None if cooling.schedule.is_stiff => vec![Method::Tabu, Method::Hopping, Method::Anneal],
        None => vec![Method::Anneal, Method::Tabu, Method::Hopping],
    };
    if purpose == Purpose::Sampling {
        methods.truncate(1);
    }

    let workshop = Workshop { network, scale, cooling, is_in_bytes, level };
    Ok(match scale.lane_type {
        LaneType::I8 | LaneType::I16 => workshop.build::<i16>(&methods),
        LaneType::F32 => workshop.build::<f32>(&methods),
        LaneType::F64 => workshop.build::<f64>(&methods),
    })
}

fn suits_bytes(network: &Sparse, scale: Scale, purpose: Purpose) -> bool {
    let allows_hubs = purpose == Purpose::Search && scale.hub_share <= MOST_HUB_SHARE;
    let fits = scale.lane_type == LaneType::I8 || (scale.lane_type == LaneType::I16 && allows_hubs);
    fits && !suits_rows(network)
}

/// What the engines of one network are built from.
struct Workshop<'a> {
    network: &'a Arc<Sparse>,
    scale: Scale,
    cooling: Cooling,
    is_in_bytes: bool,
    level: Level,
}

impl Workshop<'_> {
    /// The engines that work on rows share them.
    fn build<T: Lane>(&self, methods: &[Method]) -> Vec<Choice> {
        let Self { network, scale, level, .. } = *self;
        let mut rows: Option<Arc<Rows<T>>> = None;
        let mut exact_rows: Option<Arc<Rows<f64>>> = None;
        let is_rounded = !scale.is_whole;
        let walks_in_f64 = is_rounded
            && scale.lane_type == LaneType::F32
            && network.neurons() <= MOST_NEURONS_WALKED_IN_F64;

        let mut engine = |method| -> Box<dyn Engine> {
            let cooling = self.cooling.clone();
            match method {
                Method::Anneal if self.is_in_bytes => {
                    Box::new(ByteAnnealer::new(network, scale, cooling, level))
                }
                Method::Anneal if suits_rows(network) => {
                    Box::new(RowAnnealer::new(self.shared(&mut rows), cooling))
                }
                Method::Anneal => Box::new(LaneAnnealer::<T>::new(network, scale, cooling, level)),
                Method::Tabu if walks_in_f64 => Box::new(Tabu::new(self.shared(&mut exact_rows))),
                Method::Tabu => Box::new(Tabu::new(self.shared(&mut rows))),
                Method::Hopping if walks_in_f64 => {
                    Box::new(Hopping::new(self.shared(&mut exact_rows)))
                }
                Method::Hopping => Box::new(Hopping::new(self.shared(&mut rows))),
                Method::Bifurcation => Box::new(Bifurcation::new(self.shared(&mut rows))),
                Method::Descent => Box::new(Descent::new(network.clone())),
            }
        };
        methods
            .iter()
            .map(|&method| Choice { method, engine: engine(method), is_rounded })
            .collect()
    }

    fn shared<T: Lane>(&self, rows: &mut Option<Arc<Rows<T>>>) -> Arc<Rows<T>> {
        let build = || Arc::new(Rows::new(self.network.clone(), self.scale, self.level));
        rows.get_or_insert_with(build).clone()
    }
}
