//! QUBO, Ising and Max-Cut files. They look alike and mean different things, so none is guessed.

mod counted;
mod edge_table;
mod edges;
mod format;
mod graph;
mod names;
mod networkx;
mod qubo;
mod solutions;
mod write;

pub use format::{Format, GraphFormat};
pub use graph::{Graph, read_graph};
pub use names::Names;
pub use networkx::weight_attribute;
pub use qubo::{Qubo, QuboOptions, read_qubo};
pub(crate) use solutions::{Unlisted, read_rows, write_named};
pub use solutions::{read_solutions, write_found, write_solution};
pub use write::{check_qubo_fits, write_qubo};

pub(crate) use edge_table::{Weights, heads_a_list};
pub(crate) use edges::{has_header_of_entries, parse as parse_edges};
