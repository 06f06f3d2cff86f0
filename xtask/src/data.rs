//! Public instances, with their known results.

use std::path::Path;

use anyhow::Result;
use hop_io::quadratic::{read_graph, read_qubo};
use hop_io::tsp::read_cities;
use hop_io::{MemoryLimit, read_records};
use hop_opt::quadratic::Model;
use hop_opt::tsp::Instance;
use serde::Deserialize;

/// A row of `tsplib/optima.csv`.
#[derive(Deserialize)]
pub struct KnownTour {
    pub name: String,
    pub set: String,
    pub optimum: f64,
    pub length_in_file_order: f64,
}

impl KnownTour {
    pub fn read_all(folder: &Path) -> Result<Vec<Self>> {
        Ok(read_records(&folder.join("optima.csv"), MemoryLimit::default())?)
    }

    pub fn instance(&self, folder: &Path) -> Result<Instance> {
        let extension = if self.set == "asymmetric" { "atsp" } else { "tsp" };
        let path = folder.join(&self.name).with_extension(extension);
        Ok(read_cities(&path, MemoryLimit::default())?.instance)
    }
}

/// A row of the `best.csv` of a folder of graphs or of QUBOs.
#[derive(Deserialize)]
pub struct KnownValue {
    pub name: String,
    pub best: f64,
}

impl KnownValue {
    pub fn read_all(folder: &Path) -> Result<Vec<Self>> {
        Ok(read_records(&folder.join("best.csv"), MemoryLimit::default())?)
    }

    pub fn graph(&self, folder: &Path) -> Result<Model> {
        let (model, _) = read_graph(&folder.join(&self.name), None, MemoryLimit::default())?;
        Ok(model)
    }

    pub fn qubo(&self, folder: &Path) -> Result<Model> {
        let path = folder.join(format!("{}.sparse", self.name));
        let (model, _) = read_qubo(&path, None, MemoryLimit::default())?;
        Ok(model)
    }

    /// The share of the best known value by which this one falls short.
    pub fn gap(&self, value: f64) -> f64 {
        1.0 - value / self.best
    }
}
