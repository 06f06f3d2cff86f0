//! Taking turns to change a file.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::atomic::{drafts, refusal};
use crate::destination::Destination;
use crate::error::Result;

/// The right to read a file and write it anew, which one program has at a time.
///
/// Hold it from loading a model until saving it, and two appends at once both land.
#[derive(Debug)]
pub struct Lock(Option<Held>);

/// A locked file beside the target. The target itself cannot be locked, since saving replaces it.
#[derive(Debug)]
struct Held {
    path: PathBuf,
    _locked: Handle,
}

impl Lock {
    /// Waits until no other program holds the lock for this path. A stream needs none.
    ///
    /// # Errors
    /// If the folder cannot be written to.
    pub fn wait_for(path: &Path) -> Result<Self> {
        let held = Destination::of(path).and_then(|destination| match destination {
            Destination::File(target) => Held::wait_for(&target).map(Some),
            Destination::Stdout | Destination::Stream(_) => Ok(None),
        });
        held.map(Self).map_err(|error| refusal(path, &error))
    }
}

impl Held {
    fn wait_for(target: &Path) -> io::Result<Self> {
        let mut name = OsString::from(".");
        name.push(target.file_name().unwrap_or_default());
        name.push(".lock");
        let path = target.with_file_name(name);
        loop {
            let file = File::options().create(true).truncate(false).write(true).open(&path)?;
            file.lock()?;
            let locked = Handle::from_file(file)?;
            // The last holder deletes the file, and a lock on a deleted file keeps no one out.
            if Handle::from_path(&path).is_ok_and(|current| current == locked) {
                drafts().push(path.clone());
                return Ok(Self { path, _locked: locked });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some(held) = &self.0 {
            let mut listed = drafts();
            listed.retain(|other| *other != held.path);
            // A file that stays does no harm, since the next holder locks it again.
            let _ = fs::remove_file(&held.path);
        }
    }
}
