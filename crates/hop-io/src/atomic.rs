//! Writing a file so that it is either whole or untouched.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use crate::destination::Destination;
use crate::error::{Error, ErrorKind, Result};

const BUFFER_BYTES: usize = 1 << 16;

/// The drafts that are being written, and the locks that are held.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Deletes the drafts of the writes in progress, and holds back new ones for as long as the result
/// lives. It is for a program that is about to exit, as on Ctrl-C.
#[must_use]
pub fn abandon_writes() -> impl Sized {
    let drafts = drafts();
    for draft in drafts.iter() {
        // The program is ending, so nothing more can be done about a draft that stays.
        let _ = fs::remove_file(draft);
    }
    drafts
}

pub(crate) fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes beside `path` and then renames, so a failed or killed write leaves the old file whole.
///
/// A link is followed, and an existing file keeps its permissions. A device or a pipe is written
/// to in place, and `-` is standard output.
///
/// # Errors
/// If the folder does not exist, the file is read-only, or the system refuses.
pub fn write_bytes(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    write_atomic(path, |out| out.write_all(contents.as_ref()))
}

/// [`write_bytes`] for contents that are made as they are written.
pub(crate) fn write_atomic(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let written = Destination::of(path).and_then(|destination| match destination {
        Destination::Stdout => fill(io::stdout().lock(), write),
        Destination::Stream(stream) => fill(File::options().append(true).open(stream)?, write),
        Destination::File(target) => replace(&target, write),
    });
    match written {
        // A reader that has gone away wants no more.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(refusal(path, &error)),
        _ => Ok(()),
    }
}

/// Tries all but the writing itself, so that a long job can be refused before it starts.
///
/// # Errors
/// As for [`write_bytes`].
pub fn check_writable(path: &Path) -> Result<Destination> {
    let destination = Destination::of(path).map_err(|error| refusal(path, &error))?;
    if let Destination::File(target) = &destination {
        let _no_exit_meanwhile = drafts();
        draft_for(target).map_err(|error| refusal(path, &error))?;
    }
    Ok(destination)
}

fn fill(out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
    write(&mut out)?;
    out.flush()
}

fn replace(target: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let draft = {
        let mut listed = drafts();
        let draft = draft_for(target)?;
        listed.push(draft.path().to_owned());
        draft
    };
    let filled = fill(draft.as_file(), write).and_then(|()| draft.as_file().sync_data());
    let mut listed = drafts();
    listed.retain(|other| other != draft.path());
    filled?;
    draft.persist(target)?;
    Ok(())
}

/// A new file beside the target, with its permissions.
fn draft_for(target: &Path) -> io::Result<NamedTempFile> {
    if target.is_dir() {
        return Err(io::Error::other("it is a folder"));
    }
    let permissions = fs::metadata(target).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("the file is read-only"));
    }
    let folder = target.parent().expect("a file that is no folder has a parent");
    // An ordinary new file follows the umask, where tempfile's own would be private.
    let draft =
        tempfile::Builder::new().prefix(".hop-").make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    Ok(draft)
}

pub(crate) fn refusal(path: &Path, error: &io::Error) -> Error {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".into(),
        _ => error.to_string(),
    };
    Error {
        kind: ErrorKind::Io(error.kind()),
        ..Error::new(path, format!("cannot write: {cause}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_or_abandoned_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept");
        write_bytes(&path, "old").unwrap();
        let error = write_atomic(&path, |out| {
            out.write_all(&[0; 100_000]).and(Err(io::ErrorKind::StorageFull.into()))
        });
        assert!(error.unwrap_err().to_string().contains("cannot write"));
        assert_eq!(fs::read(&path).unwrap(), b"old");

        let files = || fs::read_dir(folder.path()).unwrap().count();
        let result = write_atomic(&folder.path().join("new"), |_| {
            assert_eq!(files(), 2);
            drop(abandon_writes());
            assert_eq!(files(), 1);
            Ok(())
        });
        assert!(result.is_err() && files() == 1);
    }
}
