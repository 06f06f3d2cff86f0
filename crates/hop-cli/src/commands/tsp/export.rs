//! The penalty encoding, written for other tools.

use std::path::PathBuf;

use anyhow::Result;
use hop_opt::tsp::{Constants, Instance, bytes_to_export, export_network, export_qubo};

use crate::args::{network_path, numbers_path};
use crate::commands::search::save_qubo;
use crate::session::Session;

#[derive(clap::Args)]
#[group(id = "exports")]
pub struct ExportArgs {
    /// Write W and θ: as a .hop model, as .npz, or as .npy or .csv with θ in a last column
    #[arg(long, value_name = "OUT", value_parser = network_path)]
    export_network: Option<PathBuf>,
    /// Write the QUBO with its offset: as .coo, .sparse, .npz, .csv, or else for qbsolv
    #[arg(long, value_name = "OUT", value_parser = numbers_path)]
    export_qubo: Option<PathBuf>,
}

impl ExportArgs {
    pub fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.export_network.iter().chain(&self.export_qubo)
    }

    pub fn any(&self) -> bool {
        self.outputs().next().is_some()
    }

    /// Returns the QUBO's offset, if a QUBO was written.
    pub fn write(
        &self,
        instance: &Instance,
        constants: Option<Constants>,
        session: &Session,
    ) -> Result<Option<f64>> {
        if !self.any() {
            return Ok(None);
        }
        let job = format!("exporting the network of {} cities", instance.cities());
        session.memory_limit().allow(&job, bytes_to_export(instance))?;
        let mut offset = None;
        if let Some(path) = &self.export_qubo {
            let model = export_qubo(instance, constants)?;
            save_qubo(path, &model, session)?;
            offset = Some(model.offset());
        }
        if let Some(path) = &self.export_network {
            let network = export_network(instance, constants)?;
            session.save(Some(path), |path| hop_io::write_network(path, network));
        }
        Ok(offset)
    }
}
