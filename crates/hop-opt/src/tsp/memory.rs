//! Estimates of memory, so that a front end can refuse a job before it starts.

use super::encoding::MAX_ENCODED_CITIES;
use super::instance::{Distances, Instance};
use super::method::Method;

/// The bytes that annealing takes for each city: its point, its neighbours and its tours.
const CITY_BYTES: u64 = 400;

/// The bytes that annealing takes for each road of a list, which it sorts into a copy.
const ROAD_BYTES: u64 = 50;

/// The bytes that a run of the whole network takes for each neuron: some twenty arrays of `f64`.
const NEURON_BYTES: u64 = 150;

/// The bytes that an export takes for each ordered pair of neurons: a few copies of its weight,
/// with the indices that a QUBO's term has.
const PAIR_BYTES: u64 = 50;

/// A generous estimate of the memory that [`solve`](super::solve()) takes, on the present rayon pool.
pub fn bytes_to_solve(instance: &Instance, method: Method) -> u64 {
    match method {
        Method::Anneal { .. } => {
            let roads = match instance.distances() {
                Distances::Roads(roads) => roads.all().count(),
                Distances::Points(_) | Distances::Matrix(_) => 0,
            };
            CITY_BYTES * instance.cities() as u64 + ROAD_BYTES * roads as u64
        }
        Method::Tank(_) | Method::Discrete { .. } => {
            // A larger instance is refused before anything is allocated.
            let cities = instance.cities().min(MAX_ENCODED_CITIES) as u64;
            let runs_at_once = rayon::current_num_threads() as u64;
            NEURON_BYTES * cities * cities * runs_at_once
        }
    }
}

/// A generous estimate of the memory that [`export_network`](super::export_network) or
/// [`export_qubo`](super::export_qubo) takes. It grows as N⁴.
pub fn bytes_to_export(instance: &Instance) -> u64 {
    (instance.cities() as u64).saturating_pow(4).saturating_mul(PAIR_BYTES)
}
