//! How much memory solving takes.

/// Bytes for each variable. Most are the lanes of two batches that run at once; the rest are its
/// bias and row in the model and the engines.
const VARIABLE_BYTES: u64 = 250;

/// Bytes for each entry. The peak comes while the list of entries is sorted into a model, or else
/// when the model, its reduction and the engines each hold it in both directions.
const ENTRY_BYTES: u64 = 100;

/// Bytes for each entry of the list that a dense model is built from.
const LISTED_ENTRY_BYTES: u64 = 24;

/// Bytes for each cell of a dense model's matrix: eight in the model, and up to eight in an engine.
const CELL_BYTES: u64 = 16;

/// About how many bytes it takes to build and [`solve`](crate::quadratic::solve()) a model with so
/// many variables and entries (terms or edges). A reader can ask before it allocates anything.
///
/// ```
/// use hop_opt::quadratic::bytes_needed;
///
/// assert!(bytes_needed(1_000_000, 2_000_000) < 500_000_000);
/// assert_eq!(bytes_needed(usize::MAX, usize::MAX), u64::MAX);
/// ```
pub fn bytes_needed(variables: usize, entries: usize) -> u64 {
    let per_entry = |bytes: u64| bytes.saturating_mul(entries as u64);
    let as_lists = per_entry(ENTRY_BYTES).saturating_add(for_variables(variables));
    let as_matrix =
        per_entry(LISTED_ENTRY_BYTES).saturating_add(bytes_needed_for_matrix(variables));
    as_lists.min(as_matrix)
}

/// As [`bytes_needed`], for a model that takes over a full matrix. The matrix is included.
///
/// ```
/// assert!(hop_opt::quadratic::bytes_needed_for_matrix(10_000) < 2_000_000_000);
/// ```
pub fn bytes_needed_for_matrix(variables: usize) -> u64 {
    let cells = (variables as u64).saturating_mul(variables as u64);
    CELL_BYTES.saturating_mul(cells).saturating_add(for_variables(variables))
}

fn for_variables(variables: usize) -> u64 {
    VARIABLE_BYTES.saturating_mul(variables as u64)
}
