//! How much memory solving takes.

/// Bytes for each variable. Most are the lanes of two batches that run at once; the rest are its
/// bias and row in the model, the network and the engine.
const VARIABLE_BYTES: u64 = 250;

/// Bytes for each entry. The peak comes while the list of entries is sorted into a model, or else
/// when the model, the network and the engine each hold it in both directions.
const ENTRY_BYTES: u64 = 100;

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
    let for_variables = VARIABLE_BYTES.saturating_mul(variables as u64);
    let for_entries = ENTRY_BYTES.saturating_mul(entries as u64);
    for_variables.saturating_add(for_entries)
}
