//! The names of outputs, which are refused if they promise another kind of file.

use std::path::PathBuf;

/// An output that is numbers, as text or as an array.
pub fn numbers_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let extension = hop_io::extension(&path);
    if extension == "hop" {
        return Err("this is the name of a model");
    }
    if extension == "svg" || hop_io::is_image(&path) {
        return Err("this is the name of a picture; --plot draws one");
    }
    Ok(path)
}

/// An output that is always text.
pub fn text_path(text: &str) -> Result<PathBuf, &'static str> {
    match hop_io::extension(text.as_ref()).as_str() {
        "npy" | "npz" => Err("this is written as text, not as a NumPy array"),
        _ => numbers_path(text),
    }
}
