//! File names, and the files that a folder stands for.

use std::path::{Path, PathBuf};

use crate::error::{Error, InFile, Result};

/// What desktops leave in a folder, in lower case.
const SYSTEM_FILES: [&str; 3] = ["thumbs.db", "desktop.ini", "__macosx"];

/// A path's extension in lower case, or nothing. hop chooses what to write by it.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The delimiter that the name of an output calls for.
pub(crate) fn delimiter_for(path: &Path) -> u8 {
    if extension(path) == "tsv" { b'\t' } else { b',' }
}

/// The name that a gzipped file has once it is unpacked.
pub(crate) fn unpacked(path: &Path) -> PathBuf {
    if extension(path) == "gz" { path.with_extension("") } else { path.into() }
}

pub(crate) fn stem(path: &Path) -> String {
    unpacked(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether the extension is one of an image.
pub fn is_image(path: &Path) -> bool {
    image::ImageFormat::from_path(path).is_ok()
        || matches!(extension(path).as_str(), "pnm" | "heic")
}

/// The files that these paths stand for: a folder gives its own, in natural order, without hidden ones.
///
/// # Errors
/// If a folder cannot be listed, or has no files.
pub fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(files_in(path)?);
        } else {
            files.push(path.clone());
        }
    }
    Ok(files)
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut files = Vec::new();
    for entry in folder.read_dir().in_file(folder)? {
        let path = entry.in_file(folder)?.path();
        let is_hidden = name(&path).starts_with('.') || SYSTEM_FILES.contains(&&*name(&path));
        if !is_hidden && extension(&path) != "hop" && !path.is_dir() {
            files.push(path);
        }
    }
    if files.is_empty() {
        return Err(Error::new(folder, "the folder has no files; subfolders are not searched"));
    }
    let mut named: Vec<_> = files.into_iter().map(|path| (name(&path), path)).collect();
    named.sort_by(|(a_name, a_path), (b_name, b_path)| {
        alphanumeric_sort::compare_str(a_name, b_name).then(a_path.cmp(b_path))
    });
    Ok(named.into_iter().map(|(_, path)| path).collect())
}
