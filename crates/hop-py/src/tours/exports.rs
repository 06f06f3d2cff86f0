//! The penalty encoding, written for other tools.

use std::path::PathBuf;

use hop_core::MemoryLimit;
use hop_io::quadratic::{Format, write_qubo};
use hop_opt::tsp::{Constants, Instance, bytes_to_export, export_network, export_qubo};
use pyo3::prelude::*;

use crate::error::Result;
use crate::keywords::Keywords;

/// The files to write the penalty encoding to.
pub(super) struct Exports {
    qubo: Option<PathBuf>,
    network: Option<PathBuf>,
}

impl Exports {
    pub(super) fn from(keywords: &Keywords<'_>) -> Result<Self> {
        let path = |name| keywords.object(name).map(|path| path.extract()).transpose();
        let exports = Self { qubo: path("export_qubo")?, network: path("export_network")? };
        let as_numbers = exports.network.iter().filter(|path| hop_io::extension(path) != "hop");
        for path in exports.qubo.iter().chain(as_numbers) {
            hop_io::check_numbers_name(path)?;
        }
        Ok(exports)
    }

    pub(super) fn any(&self) -> bool {
        self.qubo.is_some() || self.network.is_some()
    }

    /// Returns the QUBO's offset, if a QUBO was written.
    pub(super) fn write(
        &self,
        instance: &Instance,
        constants: Option<Constants>,
        limit: MemoryLimit,
    ) -> Result<Option<f64>> {
        if self.any() {
            limit.allow("exporting this network", bytes_to_export(instance))?;
        }
        if let Some(path) = &self.network {
            hop_io::write_network(path, export_network(instance, constants)?)?;
        }
        let Some(path) = &self.qubo else { return Ok(None) };
        let model = export_qubo(instance, constants)?;
        write_qubo(path, &model, Format::for_export(path))?;
        Ok(Some(model.offset()))
    }
}
