//! The projection onto the span of the patterns, held as an orthonormal basis.

use ndarray::{Array1, Array2, NdFloat, aview1};

use super::hebb::Hebb;
use super::ties::round_to_tie;
use crate::coding::Coding;
use crate::control::{Observer, checkpoint, unobserved};
use crate::cue::Spins;
use crate::error::{Error, Result};
use crate::limits::{MAX_MATRIX_NEURONS, check_matrix_size};
use crate::network::{Network, Pairwise};
use crate::patterns::Patterns;
use crate::state::bit;
use crate::{check, linalg};

/// Weights are at most 1 in size, and a field below this is the basis's rounding error.
const TIE_TOLERANCE: f64 = 1e-9;

/// The weights `X⁺X` with a zero diagonal. Patterns may be dependent or repeated.
///
/// Memory is one number for each neuron and independent pattern.
#[derive(Debug, Clone)]
pub struct Projection {
    /// Neurons × rank.
    basis: Array2<f64>,
    /// The diagonal that the rule removes.
    diagonal: Array1<f64>,
}

impl Projection {
    /// Stores the patterns.
    ///
    /// # Errors
    /// [`Error::FullRank`] when the patterns span the whole space, [`Error::TooLarge`], and
    /// [`Error::NeedsLinalg`] without that feature.
    pub fn new(patterns: &Patterns) -> Result<Self> {
        Self::fit(patterns, &unobserved)
    }

    /// The observer is not called during a factorisation, which is a single call of faer.
    pub(crate) fn fit(patterns: &Patterns, observer: Observer<'_>) -> Result<Self> {
        let count = patterns.count();
        let neurons = patterns.neurons();
        check::at_most("independent patterns", count.min(neurons), MAX_MATRIX_NEURONS)?;
        // Of X Xᵀ and Xᵀ X, which are both exact, factor the smaller.
        let basis = if count <= neurons {
            let columns = Array2::from_shape_fn((neurons, count), |(neuron, pattern)| {
                f64::from(Coding::Bipolar.value(bit(patterns.row(pattern), neuron)))
            });
            let gram = patterns.gram()?.mapv(f64::from);
            checkpoint(observer, 0.0)?;
            linalg::orthonormalise(columns, gram.view(), observer)?
        } else {
            let mut scatter = Hebb::new(patterns.clone()).weights::<f64>()?;
            scatter.diag_mut().fill(count as f64);
            checkpoint(observer, 0.0)?;
            linalg::range_basis(scatter.view())?.vectors
        };
        if basis.ncols() == neurons {
            return Err(Error::FullRank(neurons));
        }
        let diagonal = basis.outer_iter().map(|row| row.dot(&row)).collect();
        Ok(Self { basis, diagonal })
    }

    /// The number of linearly independent patterns.
    pub fn rank(&self) -> usize {
        self.basis.ncols()
    }

    /// Builds the matrix in `f32` or `f64`.
    ///
    /// # Errors
    /// [`Error::TooLarge`] past [`MAX_MATRIX_NEURONS`].
    pub fn weights<T: NdFloat>(&self) -> Result<Array2<T>> {
        check_matrix_size(self.neurons())?;
        let basis = self.basis.mapv(|value| T::from(value).expect("a float converts to any float"));
        let mut weights = linalg::times_own_transpose(basis.view());
        weights.diag_mut().fill(T::zero());
        Ok(weights)
    }

    fn coordinates(&self, values: impl Iterator<Item = f64>) -> Array1<f64> {
        let mut coordinates = Array1::zeros(self.rank());
        for (row, value) in self.basis.outer_iter().zip(values) {
            coordinates.scaled_add(value, &row);
        }
        coordinates
    }
}

impl Network for Projection {
    /// The coordinates of the spins in the basis.
    type Cache = Array1<f64>;

    fn neurons(&self) -> usize {
        self.basis.nrows()
    }

    fn cache(&self, spins: &Spins) -> Array1<f64> {
        self.coordinates(spins.iter().map(f64::from))
    }

    fn field(&self, coordinates: &Array1<f64>, spins: &Spins, neuron: usize) -> f64 {
        let field = self.basis.row(neuron).dot(coordinates)
            - self.diagonal[neuron] * f64::from(spins.get(neuron));
        round_to_tie(field, TIE_TOLERANCE)
    }

    fn shift(&self, coordinates: &mut Array1<f64>, spins: &Spins, neuron: usize, old: i8) {
        coordinates.scaled_add(f64::from(spins.get(neuron) - old), &self.basis.row(neuron));
    }

    fn energy(&self, coordinates: &Array1<f64>, spins: &Spins) -> f64 {
        let diagonal: f64 = spins.known().ones().map(|neuron| self.diagonal[neuron]).sum();
        (diagonal - coordinates.dot(coordinates)) / 2.0
    }
}

impl Pairwise for Projection {
    fn size(&self) -> usize {
        self.neurons()
    }

    fn apply(&self, outputs: &[f64], products: &mut [f64]) {
        let projected = self.basis.dot(&self.coordinates(outputs.iter().copied()));
        (projected - &self.diagonal * &aview1(outputs)).assign_to(products);
    }
}
