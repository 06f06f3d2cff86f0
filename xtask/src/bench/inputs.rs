//! Inputs that several suites write, for hop or for a peer.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use hop_core::{Coding, Random, State};
use hop_io::patterns::{Catalog, write_states};
use hop_io::quadratic::{Format, write_qubo};
use hop_opt::quadratic::Model;
use ndarray::Array2;

use super::context::Bench;

/// The size of a memory.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) patterns: usize,
    pub(super) neurons: usize,
}

/// A tiny, a usual and a large memory of square images.
pub(super) const MEMORY_SHAPES: [Shape; 3] = [
    Shape { patterns: 3, neurons: 8 * 8 },
    Shape { patterns: 50, neurons: 64 * 64 },
    Shape { patterns: 125, neurons: 128 * 128 },
];

/// The same for the rules that fit a whole matrix, whose work grows faster.
pub(super) const MATRIX_SHAPES: [Shape; 3] = [
    Shape { patterns: 3, neurons: 25 },
    Shape { patterns: 30, neurons: 256 },
    Shape { patterns: 75, neurons: 512 },
];

/// Numbers from 0 to 1.
pub(super) fn uniform_array(rows: usize, columns: usize) -> Array2<f64> {
    let mut random = Random::new(1);
    Array2::from_shape_simple_fn((rows, columns), || random.unit())
}

/// Writes cities that are uniform on the unit square, as CSV.
pub(super) fn write_cities(bench: &Bench<'_>, name: &str, cities: usize) -> Result<()> {
    let mut text = String::from("x,y\n");
    for city in uniform_array(cities, 2).outer_iter() {
        writeln!(text, "{},{}", city[0], city[1])?;
    }
    Ok(bench.shell.write_file(bench.folder.join(name), text)?)
}

/// Writes a random graph as a Gset file.
pub(super) fn write_graph(bench: &Bench<'_>, name: &str, nodes: usize, edges: usize) -> Result<()> {
    let mut random = Random::new(1);
    let mut text = format!("{nodes} {edges}\n");
    for _ in 0..edges {
        writeln!(text, "{} {} 1", 1 + random.below(nodes), 1 + random.below(nodes))?;
    }
    Ok(bench.shell.write_file(bench.folder.join(name), text)?)
}

/// A model as the peer reads it: a QUBO to minimise, with no offset.
pub(super) struct PeerModel {
    pub(super) path: String,
    sign: f64,
    network_constant: f64,
    qubo_offset: f64,
}

impl PeerModel {
    pub(super) fn write(bench: &Bench<'_>, model: &Model) -> Result<Self> {
        let (network, network_constant) = model.to_network()?;
        let qubo = Model::from_network(&network)?.to_coding(Coding::Binary)?;
        let path = bench.folder.join("model.coo");
        write_qubo(&path, &qubo, Format::Coo)?;
        Ok(Self {
            path: path.to_string_lossy().into(),
            sign: model.sense().sign(),
            network_constant,
            qubo_offset: qubo.offset(),
        })
    }

    /// The peer's energy where the model has this value.
    pub(super) fn energy_at(&self, value: f64) -> f64 {
        self.sign * (value - self.network_constant) - self.qubo_offset
    }
}

/// Writes states as an array or a table, by the file's extension.
pub(super) fn save_states(path: &Path, states: impl Iterator<Item = State>) -> Result<()> {
    let states: Vec<State> = states.collect();
    Ok(write_states(path, &vec![String::new(); states.len()], &states, &Catalog::default())?)
}
