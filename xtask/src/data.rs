//! Public instances, with their known results.

use std::path::{Path, PathBuf};

use anyhow::Result;
use hop_io::quadratic::{QuboOptions, read_graph, read_qubo};
use hop_io::tsp::read_cities;
use hop_io::{Reader, read_records};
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
        Ok(read_records(&folder.join("optima.csv"), &Reader::default())?)
    }

    pub fn path(&self, folder: &Path) -> PathBuf {
        let extension = if self.set == "asymmetric" { "atsp" } else { "tsp" };
        folder.join(&self.name).with_extension(extension)
    }

    pub fn instance(&self, folder: &Path) -> Result<Instance> {
        Ok(read_cities(&self.path(folder), &Reader::default())?.instance)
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
        Ok(read_records(&folder.join("best.csv"), &Reader::default())?)
    }

    pub fn graph(&self, folder: &Path) -> Result<Model> {
        Ok(read_graph(&folder.join(&self.name), None, &Reader::default())?.model)
    }

    pub fn qubo(&self, folder: &Path) -> Result<Model> {
        let path = folder.join(format!("{}.sparse", self.name));
        Ok(read_qubo(&path, QuboOptions::default(), &Reader::default())?.model)
    }

    /// The share of the best known value by which this one falls short.
    pub fn gap(&self, value: f64) -> f64 {
        1.0 - value / self.best
    }
}
