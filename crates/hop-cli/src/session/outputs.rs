//! A command's outputs: the check before any work is done, and the record of what was written.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, bail};
use hop_io::Destination;

/// What has become of the outputs so far.
#[derive(Default)]
pub(super) struct Outputs {
    /// Whether one of them goes to standard output, which the report then stays out of.
    pub(super) takes_stdout: bool,
    written: Vec<PathBuf>,
    /// The first write that failed.
    pub(super) failure: Option<Error>,
}

impl Outputs {
    pub(super) fn record(&mut self, path: &Path, result: Result<()>) {
        match result {
            Ok(()) => self.written.push(path.into()),
            Err(error) => _ = self.failure.get_or_insert(error),
        }
    }

    /// What an error's message should add about the files that are there.
    pub(super) fn already_written(&self) -> Option<String> {
        let names: Vec<_> = self.written.iter().map(|path| path.display().to_string()).collect();
        (!names.is_empty()).then(|| format!("already written: {}", names.join(", ")))
    }
}

/// Refuses outputs that would overwrite an input or each other.
pub fn refuse_clashes<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let inputs: Vec<PathBuf> = inputs.into_iter().cloned().collect();
    let input_files = hop_io::patterns::files(&inputs)?;
    let input_files: HashSet<PathBuf> =
        input_files.iter().filter_map(|file| file.canonicalize().ok()).collect();
    let mut taken = HashSet::new();
    for output in outputs {
        let name = output.display();
        match Destination::of(output) {
            // A device, such as /dev/null, can take several outputs. A folder may be made later.
            Ok(Destination::Stream(_)) | Err(_) => {}
            Ok(Destination::File(file)) if input_files.contains(&file) => {
                bail!("{name}: this is an input, and would be overwritten; choose another name");
            }
            Ok(destination) => {
                if !taken.insert(destination) {
                    bail!("{name}: two outputs would go to this file; choose another name");
                }
            }
        }
    }
    Ok(())
}
