//! Writing a file so that it is either whole or untouched.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Writes beside `path` and then renames, so a failed or killed write leaves the old file whole.
///
/// A link is followed, and an existing file keeps its permissions. Devices and pipes are written in place.
pub fn write_atomic(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    replace(path, write).map_err(|error| refusal(path, &error))
}

/// Tries all but the writing itself, so that a long job can be refused before it starts.
pub fn check_writable(path: &Path) -> Result<()> {
    draft(path).map(drop).map_err(|error| refusal(path, &error))
}

/// [`write_atomic`] for contents that are already in memory.
pub fn write_bytes(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    write_atomic(path, |out| out.write_all(contents.as_ref()))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out).and_then(|()| out.flush())
    };
    let Some((draft, target)) = draft(path)? else {
        return fill(&File::options().write(true).open(path)?);
    };
    fill(draft.as_file())?;
    draft.as_file().sync_data()?;
    draft.persist(target)?;
    Ok(())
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
    match error.kind() {
        io::ErrorKind::NotFound => Error::new(path, "cannot write: its folder does not exist"),
        _ => Error::new(path, format!("cannot write: {error}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept");
        write_bytes(&path, "old").unwrap();
        let error = write_atomic(&path, |out| {
            out.write_all(&[0; 100_000]).and(Err(io::ErrorKind::StorageFull.into()))
        });
        assert!(error.unwrap_err().to_string().contains("cannot write"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
