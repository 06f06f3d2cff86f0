//! Writing a file so that it is either whole or untouched.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Error, ErrorKind, Result};

/// The drafts that are being written.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Deletes the drafts of the writes in progress, and holds back new ones for as long as the result
/// lives. It is for a program that is about to exit, as on Ctrl-C.
#[must_use]
pub fn abandon_writes() -> impl Sized {
    let drafts = drafts();
    drafts.iter().for_each(|draft| _ = fs::remove_file(draft));
    drafts
}

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// [`write_bytes`] for contents that are made as they are written.
pub(crate) fn write_atomic(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    replace(path, write).map_err(|error| refusal(path, &error))
}

/// Tries all but the writing itself, so that a long job can be refused before it starts.
pub fn check_writable(path: &Path) -> Result<()> {
    let _no_exit_meanwhile = drafts();
    draft(path).map(drop).map_err(|error| refusal(path, &error))
}

/// Writes beside `path` and then renames, so a failed or killed write leaves the old file whole.
///
/// A link is followed, and an existing file keeps its permissions. Devices and pipes are written in place.
pub fn write_bytes(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    write_atomic(path, |out| out.write_all(contents.as_ref()))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out).and_then(|()| out.flush())
    };
    let mut listed = drafts();
    let Some((draft, target)) = draft(path)? else {
        drop(listed);
        return fill(&File::options().write(true).open(path)?);
    };
    let name = draft.path().to_owned();
    listed.push(name.clone());
    drop(listed);
    let filled = fill(draft.as_file()).and_then(|()| draft.as_file().sync_data());
    let mut listed = drafts();
    listed.retain(|other| *other != name);
    filled.and_then(|()| Ok(draft.persist(target).map(drop)?))
}

/// A new file beside the target, and the target; none for a device or a pipe.
fn draft(path: &Path) -> io::Result<Option<(tempfile::NamedTempFile, PathBuf)>> {
    let old = fs::metadata(path).ok();
    let target = match &old {
        Some(old) if old.is_dir() => return Err(io::Error::other("it is a folder")),
        Some(old) if !old.is_file() => return Ok(None),
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::other("the file is read-only"));
        }
        Some(_) => fs::canonicalize(path)?,
        None => std::path::absolute(path)?,
    };
    // An ordinary new file follows the umask, where tempfile's own would be private.
    let draft = tempfile::Builder::new()
        .prefix(".hop-")
        .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?;
    old.into_iter().try_for_each(|old| draft.as_file().set_permissions(old.permissions()))?;
    Ok(Some((draft, target)))
}

fn refusal(path: &Path, error: &io::Error) -> Error {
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
