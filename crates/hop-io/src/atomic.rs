//! Writing a file so that it is either whole or untouched.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::Result;
use crate::error::InFile;

/// Writes beside `path` and then renames, so a failed or killed write leaves the old file whole.
///
/// A link is followed, and an existing file keeps its permissions. Devices and pipes are written in place.
pub fn write_atomic(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    replace(path, write).map_err(|error| format!("cannot write: {}", cause(&error))).in_file(path)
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
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fill(&File::options().write(true).open(path)?);
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("the file is read-only"));
    }
    let target = if old.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    // An ordinary new file follows the umask, where tempfile's own would be private.
    let draft = tempfile::Builder::new()
        .prefix(".hop-")
        .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    fill(draft.as_file())?;
    draft.as_file().sync_data()?;
    draft.persist(target)?;
    Ok(())
}

fn cause(error: &io::Error) -> String {
    if error.kind() == io::ErrorKind::NotFound {
        "its folder does not exist".into()
    } else {
        error.to_string()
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
