//! The names of outputs, which are refused if they promise another kind of file.

use std::path::Path;

use crate::error::{Error, Result};
use crate::paths::{extension, is_image};

/// Extensions of formats that hop writes no numbers in.
const FOREIGN: [&str; 24] = [
    "json", "jsonl", "xml", "yaml", "yml", "html", "pdf", "xls", "xlsx", "ods", "parquet",
    "feather", "pkl", "pickle", "mat", "h5", "hdf5", "gz", "zip", "lp", "mps", "opb", "mtx", "bqm",
];

/// Checks the name of an output that is numbers, as text or as an array.
///
/// # Errors
/// If its extension is that of a model, a picture, or a format that hop does not write.
pub fn check_numbers_name(path: &Path) -> Result<()> {
    let extension = extension(path);
    let message = if extension == "hop" {
        "this is the name of a model".into()
    } else if extension == "svg" || is_image(path) {
        "this is the name of a picture".into()
    } else if FOREIGN.contains(&extension.as_str()) {
        format!("hop does not write .{extension} here; choose a name such as .csv")
    } else {
        return Ok(());
    };
    Err(Error::new(path, message))
}

/// Checks the name of a solution, which is text or one array.
///
/// # Errors
/// As for [`check_numbers_name`], and if it is that of an archive of arrays.
pub fn check_solution_name(path: &Path) -> Result<()> {
    if extension(path) == "npz" {
        return Err(Error::new(path, "a solution is one array; write .npy"));
    }
    check_numbers_name(path)
}
