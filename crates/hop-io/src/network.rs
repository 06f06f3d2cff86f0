//! A network's weights and thresholds, as hop exports them and as users bring them.

use std::path::Path;

use hop_core::{Coding, Matrix, Network};
use hop_memory::Model;
use ndarray::{Array1, Array2, ArrayView2, Axis, aview0};

use crate::error::{Error, InFile, Remedy, Result};
use crate::matrix::{self, write_matrix};
use crate::model::ModelFile;
use crate::note::Part;
use crate::npy;
use crate::paths::extension;
use crate::reader::Reader;

/// Reads a square matrix whose row j holds the weights into neuron j, or what [`write_network`] wrote.
///
/// With no `coding`, the neurons are bipolar, unless the file is the exported network of a tour
/// or [`write_weights`] has recorded otherwise.
///
/// # Errors
/// If the file cannot be read, or its matrix has another shape. A last column of thresholds is
/// taken only in a tour's network, or if the coding is given.
pub fn read_network(path: &Path, coding: Option<Coding>, reader: &Reader) -> Result<Matrix> {
    let check_shape = |[rows, columns]: [usize; 2]| {
        if columns == rows || columns == rows + 1 {
            return Ok(());
        }
        Err(Error::new(path, format!("the weights must be square, but are {rows} × {columns}")))
    };
    let file = matrix::Matrix::read(path, reader, check_shape)?;
    let table = file.values.into_finite(path, reader)?;
    let neurons = table.nrows();
    let weights = table.slice_axis(Axis(1), (..neurons).into());
    let has_extra_column = table.ncols() > neurons;
    let is_tour = (has_extra_column || file.thresholds.is_some())
        && file.low.is_none()
        && encodes_a_tour(weights);
    let mut thresholds = file.thresholds.map(Array1::from);
    if has_extra_column {
        // The extra column could as well be labels on the left, or a row could be missing.
        if !is_tour && coding.is_none() {
            let message = format!("{neurons} rows have {} numbers each", neurons + 1);
            return Err(Error::new(path, message).settled_by(Remedy::Coding));
        }
        reader.note(path, Part::Column(neurons + 1), "thresholds");
        thresholds = Some(table.column(neurons).to_owned());
    }
    if is_tour && coding.is_none() {
        reader.note(path, Part::Whole, "the network of a tour, whose neurons are binary");
    }
    let usual = if is_tour || file.low == Some(0.0) { Coding::Binary } else { Coding::Bipolar };
    let network = Matrix::new(weights, coding.unwrap_or(usual)).in_file(path)?;
    let network = network.with_scale(file.scale.unwrap_or(1.0)).in_file(path)?;
    match thresholds {
        Some(thresholds) => network.with_thresholds(thresholds.view()).in_file(path),
        None => Ok(network),
    }
}

/// A tour's network has a neuron for each city and stop, and they only inhibit each other.
fn encodes_a_tour(weights: ArrayView2<'_, f64>) -> bool {
    let neurons = weights.nrows();
    neurons.isqrt().pow(2) == neurons
        && weights.iter().all(|&weight| weight <= 0.0)
        && weights == weights.t()
}

/// Writes a model's weight matrix, as [`write_matrix`] does. For one layer, `.npz` also gets the
/// `thresholds`, the `scale` and the value of a `low` neuron, so that it reads back as the same network.
///
/// # Errors
/// If the model has no weights, or the file cannot be written.
pub fn write_weights(path: &Path, model: &Model) -> Result<()> {
    if extension(path) != "npz" || model.has_sides() {
        return write_matrix(path, model.weights().in_file(path)?.view());
    }
    let network = model.to_network().in_file(path)?;
    let thresholds = &network.thresholds() - &network.input();
    let scale = network.scale();
    let low = f64::from(network.coding().value(false));
    let arrays = [
        ("matrix", network.weights().into_dyn()),
        ("thresholds", thresholds.view().into_dyn()),
        ("scale", aview0(&scale).into_dyn()),
        ("low", aview0(&low).into_dyn()),
    ];
    npy::write_archive(path, &arrays)
}

/// Writes a network's W and θ by extension: a `.hop` model, `.npz` with `weights` and `thresholds`,
/// or else one matrix with θ as its last column.
///
/// # Errors
/// If the file cannot be written.
pub fn write_network(path: &Path, network: Matrix) -> Result<()> {
    let thresholds = &network.thresholds() - &network.input();
    match extension(path).as_str() {
        "hop" => Model::Network(network).save(path),
        "npz" => {
            let weights = network.to_array().into_dyn();
            npy::write_archive(
                path,
                &[("weights", weights.view()), ("thresholds", thresholds.view().into_dyn())],
            )
        }
        _ => {
            let neurons = network.neurons();
            let mut table = Array2::zeros((neurons, neurons + 1));
            table.slice_axis_mut(Axis(1), (..neurons).into()).assign(&network.to_array());
            table.column_mut(neurons).assign(&thresholds);
            write_matrix(path, table.view())
        }
    }
}
