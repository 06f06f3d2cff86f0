//! `hop._hop`, the compiled part of the Python package. It converts values and calls the libraries.
//!
//! The signatures and the documentation that users see are in `python/hop`. Each function there
//! passes its arguments on as one dictionary, which `Keywords` reads by name.

mod answer;
mod arrays;
mod assignment;
mod constrained;
mod drawing;
mod error;
mod job;
mod keywords;
mod memory;
mod names;
mod outputs;
mod pools;
mod quadratic;
mod reading;
mod tours;

#[pyo3::pymodule]
mod _hop {
    #[pymodule_export]
    use crate::answer::Answer;
    #[pymodule_export]
    use crate::assignment::qap;
    #[pymodule_export]
    use crate::constrained::Constrained;
    #[pymodule_export]
    use crate::drawing::Drawing;
    #[pymodule_export]
    use crate::memory::{
        Model, Runs, StateSpace, capacity, column_places, merge_capacity, read_patterns,
    };
    #[pymodule_export]
    use crate::names::{match_columns, named_axes, weight_attribute};
    #[pymodule_export]
    use crate::quadratic::{Quadratic, QuadraticAnswer};
    #[pymodule_export]
    use crate::tours::tsp;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
