//! Storkey's rule.

use ndarray::{Array1, Array2, Zip};

use crate::coding::Coding;
use crate::control::{Observer, checkpoint};
use crate::error::{Error, Result};
use crate::limits::check_matrix_size;
use crate::networks::Matrix;
use crate::patterns::Patterns;
use crate::state::State;

/// Far past capacity the weights grow without bound. A field of this size stops the fit, well
/// before anything overflows.
const DIVERGED_FIELD: f64 = 1e100;

/// With `h = W ξ`, the rule's `h_ij` is `h_i - w_ij ξ_j`, which makes each pattern O(N²).
pub(super) fn fit(patterns: &Patterns, observer: Observer<'_>) -> Result<Matrix> {
    let neurons = patterns.neurons();
    check_matrix_size(neurons)?;
    let rate = 1.0 / neurons as f64;
    let mut weights = Array2::<f64>::zeros((neurons, neurons));
    let mut fields = Array1::<f64>::zeros(neurons);
    let to_vector = |pattern: State| pattern.to_array(Coding::Bipolar).mapv(f64::from);
    let mut vectors = patterns.iter().map(to_vector).enumerate().peekable();
    while let Some((index, xi)) = vectors.next() {
        checkpoint(observer, index as f64 / patterns.count() as f64)?;
        let next = vectors.peek().map_or(&xi, |(_, next)| next);
        fields = Zip::indexed(weights.rows_mut()).par_map_collect(|i, mut row| {
            let xi_i = xi[i];
            let h_i = fields[i];
            Zip::from(&mut row).and(&xi).and(&fields).for_each(|w, &xi_j, &h_j| {
                *w += rate * (xi_i * xi_j - (xi_i * h_j + h_i * xi_j) + 2.0 * *w);
            });
            row[i] = 0.0;
            // The row is in cache now, so this is the time to get the next pattern's field.
            row.dot(next)
        });
        if !fields.iter().all(|field| field.abs() < DIVERGED_FIELD) {
            return Err(Error::Diverged);
        }
    }
    Matrix::new(weights.view(), Coding::Bipolar)
}
