//! A quadratic model, with what its answers need to know of it.

use hop_core::Coding;
use hop_io::quadratic::{Graph, Names, Qubo};
use hop_opt::quadratic::{Model, Sense};

use crate::error::{Result, require};

pub struct Problem {
    pub model: Model,
    pub names: Names,
    pub is_cut: bool,
}

impl Problem {
    pub fn of_graph(graph: Graph) -> Self {
        Self { model: graph.model, names: graph.names, is_cut: true }
    }

    pub fn of_qubo(qubo: Qubo, sense: Sense) -> Self {
        Self { model: qubo.model.with_sense(sense), names: qubo.names, is_cut: false }
    }

    /// How a solution is written: in the problem's own variables, or as side 0 or 1 of a cut.
    pub fn coding(&self) -> Coding {
        if self.is_cut { Coding::Binary } else { self.model.coding() }
    }

    /// The caller's names for the variables, or else the problem's own.
    pub fn named(&self, names: Option<Vec<String>>) -> Result<Names> {
        let names = names.map_or_else(|| self.names.clone(), Names::Listed);
        require(names.count() == self.model.variables(), "each variable needs one name")?;
        Ok(names)
    }
}
