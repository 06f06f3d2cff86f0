//! Storkey's rule.

use ndarray::{Array1, Array2, Zip};

use crate::{Coding, MAX_MATRIX_NEURONS, Matrix, Patterns, Result, check};

/// With `h = W ξ`, the rule's `h_ij` is `h_i - w_ij ξ_j`, which makes each pattern O(N²).
pub(super) fn fit(patterns: &Patterns) -> Result<Matrix> {
    let neurons = patterns.neurons();
    check::at_most("neurons in a weight matrix", neurons, MAX_MATRIX_NEURONS)?;
    let rate = 1.0 / neurons as f64;
    let mut weights = Array2::<f64>::zeros((neurons, neurons));
    let mut fields = Array1::<f64>::zeros(neurons);
    let mut vectors =
        patterns.iter().map(|pattern| pattern.to_array(Coding::Bipolar).mapv(f64::from)).peekable();
    while let Some(xi) = vectors.next() {
        let next = vectors.peek().unwrap_or(&xi);
        fields = Zip::indexed(weights.rows_mut()).par_map_collect(|i, mut row| {
            let (xi_i, h_i) = (xi[i], fields[i]);
            Zip::from(&mut row).and(&xi).and(&fields).for_each(|w, &xi_j, &h_j| {
                *w += rate * (xi_i * xi_j - (xi_i * h_j + h_i * xi_j) + 2.0 * *w);
            });
            row[i] = 0.0;
            // The row is in cache now, so this is the time to get the next pattern's field.
            row.dot(next)
        });
        // Far past capacity the weights grow without bound.
        check::that(
            fields.iter().all(|field| field.abs() < 1e100),
            "Storkey's weights diverge on this many patterns; use the dense rule",
        )?;
    }
    Matrix::new(weights.view(), Coding::Bipolar)
}
