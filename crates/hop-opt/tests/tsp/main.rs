//! The travelling salesman against worked examples, brute force and instances with known optima.

mod annealing;
mod awkward;
mod distances;
mod encoding;
mod front_end;
mod gaps;
mod instances;
mod routes;
mod shapes;
mod whole_networks;
