//! The check of a command's outputs, before any work is done.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

/// Refuses outputs that would overwrite an input or each other, or cannot be written.
pub fn check_outputs<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let inputs: Vec<PathBuf> = inputs.into_iter().cloned().collect();
    let input_files: HashSet<PathBuf> =
        hop_io::patterns::files(&inputs)?.iter().map(|file| full_name(file)).collect();
    let mut earlier_outputs = HashSet::new();
    for output in outputs {
        let name = output.display();
        if output.is_file() && input_files.contains(&full_name(output)) {
            bail!("{name}: this is an input, and would be overwritten; choose another name");
        }
        // A device, such as /dev/null, can take several outputs.
        let takes_one_output = output.is_file() || !output.exists();
        let is_repeated = !earlier_outputs.insert(full_name(output));
        if is_repeated && takes_one_output {
            bail!("{name}: two outputs have this name; choose another");
        }
        hop_io::check_writable(output)?;
    }
    Ok(())
}

/// The path without links if the file exists, so that two names of one file compare equal.
fn full_name(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}
