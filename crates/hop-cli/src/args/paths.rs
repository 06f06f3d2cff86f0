//! The names of outputs, which are refused if they promise another kind of file.

use std::path::{Path, PathBuf};

use hop_io::{check_numbers_name, check_solution_name, extension, is_image};

/// An output that is numbers, as text or as an array.
pub fn numbers_path(text: &str) -> Result<PathBuf, String> {
    checked(text.as_ref(), check_numbers_name)
}

/// An output that is a solution, as text or as one array.
pub fn solution_path(text: &str) -> Result<PathBuf, String> {
    checked(text.as_ref(), check_solution_name)
}

/// An output that is numbers or a model.
pub fn network_path(text: &str) -> Result<PathBuf, String> {
    if extension(text.as_ref()) == "hop" { Ok(text.into()) } else { numbers_path(text) }
}

/// An output that is always text.
pub fn text_path(text: &str) -> Result<PathBuf, String> {
    match extension(text.as_ref()).as_str() {
        "npy" | "npz" => Err("this is written as text, not as a NumPy array".into()),
        _ => numbers_path(text),
    }
}

fn checked(path: &Path, check: fn(&Path) -> hop_io::Result<()>) -> Result<PathBuf, String> {
    let Err(error) = check(path) else { return Ok(path.into()) };
    let advice = match extension(path).as_str() {
        "json" => ", or print the report with --json",
        other if other == "svg" || is_image(path) => "; --plot draws one",
        _ => "",
    };
    Err(error.message + advice)
}
